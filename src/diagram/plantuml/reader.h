/* What the two activity syntaxes share: a place in the script, and all that is not control flow. */
#ifndef TROTH_DIAGRAM_PLANTUML_READER_H
#define TROTH_DIAGRAM_PLANTUML_READER_H

#include "diagram/plantuml/script.h"

typedef struct {
    Arena *arena; /* the graph's */
    Arena *scratch;
    Diagnostics *diagnostics;
    Script *script;
    const char *at; /* the start of the next line to read */
    size_t comment_lines_taken;
    Graph graph; /* its name is the title, or nullptr */
} Reader;

/* Steps over notes, titles and styling, and keeps their declarations. False at the end. */
bool reader_find_statement(Reader *reader);

/* Whether a note, a title or styling starts here. */
bool starts_decoration(const char *at);

/* The next line of a label or note, which passes over a diagram embedded in `{{` and `}}`. */
const char *next_text_line(const char *at);

Position reader_position(Reader *reader, const char *at);

/* Appends the lines of `text`, without their markup. */
void reader_add_label(Reader *reader, Label *label, Span text);

/* The lines of a label as one. */
const char *label_joined(Arena *arena, Label label);

/* Refuses the line at `reader->at`. */
[[noreturn]] void reader_refuse_line(Reader *reader, const char *hint);

/* Refuses a line that continues or closes a block that is not open. */
[[noreturn]] void reader_refuse_stray(Reader *reader, Position position, const char *opening);

#endif
