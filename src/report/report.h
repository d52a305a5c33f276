/* What the writers are given, and the writers. Each returns a whole text. */
#ifndef TROTH_REPORT_REPORT_H
#define TROTH_REPORT_REPORT_H

#include "analysis/outcome.h"
#include "report/story.h"

/* One model of a report. */
typedef struct {
    LoadedModel model;
    Outcome outcome;
    const Story **stories; /* by result; nullptr where there is none */
} Chapter;

/* A file, or a diagram in it, that gave no model. */
typedef struct {
    const char *file;
    bool is_refused; /* otherwise a limit was reached first */
    const char *reason;
} Unread;

typedef struct {
    LIST(const Chapter *) chapters;
    LIST(Unread) unread;
    const Diagnostics *diagnostics;
    bool has_labels;  /* the JSON lists how the labels were read */
    bool lost_output; /* a file could not be written */
} Report;

typedef struct {
    bool has_colour;
    bool is_unabridged;
} TextStyle;

typedef struct {
    size_t verdicts[VERDICT_FAILS + 1]; /* by verdict */
    size_t vacuous;
} Tally;

Tally chapter_tally(const Chapter *chapter);

/* The file, and the diagram's name where the file has several. */
const char *model_title(Arena *arena, const LoadedModel *model);

/* The command line's exit status. */
int report_status(const Report *report);

/* "holds", "fails" or "unknown". */
const char *verdict_name(Verdict verdict);

/* The agents that a user would count. */
StringList model_agents(Arena *arena, const LoadedModel *model);

/* "file:line:column", as far as it is known; nullptr if not even the file is. */
const char *place_text(Arena *arena, const char *path, uint32_t line, uint32_t column);
const char *position_text(Arena *arena, Position position);

/* With `?` for each control character but newline and tab, and each byte that is not UTF-8. */
const char *plain_text(Arena *arena, const char *text);

/* Adds text to XML or HTML, as content or as a quoted attribute. */
void text_add_markup_safe(Text *markup, const char *text);

const char *report_text(Arena *arena, TextStyle style, const Report *report);
const char *report_json(Arena *arena, const Report *report);
const char *report_junit(Arena *arena, const Report *report);
const char *report_html(Arena *arena, const Report *report);

/* The parts of report_text. */
const char *heading_text(Arena *arena, TextStyle style, const Chapter *chapter);
const char *verdict_text(Arena *arena, TextStyle style, const Chapter *chapter, size_t index);
const char *details_text(Arena *arena, TextStyle style, const Chapter *chapter);
const char *summary_text(Arena *arena, TextStyle style, const Report *report);
/* The part of details_text that is about one result. */
const char *result_text(Arena *arena, TextStyle style, const Chapter *chapter, size_t index);

const char *diagnostic_text(Arena *arena, TextStyle style, const Diagnostic *diagnostic);
const char *readings_text(Arena *arena, const LoadedModel *model);

const char *story_text(Arena *arena, TextStyle style, const Story *story);
/* A PlantUML sequence diagram. */
const char *story_sequence(Arena *arena, const Story *story, const char *title);
/* For replay_saved. */
const char *story_saved(Arena *arena, const Story *story, const char *title);

/* The state at the end of a story, and the steps that can follow. */
const char *crossroads_text(Arena *arena, TextStyle style, const Story *story,
                            const StoryStep *choices, size_t choice_count);

#endif
