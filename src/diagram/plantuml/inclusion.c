/* `!include` and its relatives: which lines of which file they run. */
#include "diagram/plantuml/directive.h"
#include "diagram/plantuml/preprocess.h"

#include <stdlib.h>
#include <string.h>

enum { INCLUDE_COST = 4096 };

static const BlockWords PART = {"startsub", "end sub", "!endsub"};

static bool is_named(const Section *section, size_t index, const char *selector)
{
    const char *id = section->name.start;
    if (strspn(selector, "0123456789") == strlen(selector))
        return strtoul(selector, nullptr, 10) == index;
    return id && scan_take(&id, "( id =") && string_starts_with(id, selector) &&
           id[strlen(selector)] == ')';
}

/* The diagram that `file!selector` means; all of the file if it marks none. */
static LineList select_lines(Preprocessor *preprocessor, const Source *source, const char *selector)
{
    SectionList sections =
        plantuml_find_sections(preprocessor->arena, preprocessor->diagnostics, source);
    if (sections.count == 0)
        return plantuml_whole_file(preprocessor->arena, preprocessor->diagnostics, source).lines;
    for (size_t i = 0; i < sections.count; i++)
        if (is_named(&sections.items[i], i, selector))
            return sections.items[i].lines;
    macro_fail(preprocessor, "give its number from 0, or the id in `@startuml(id=...)`",
               "%s has no diagram %s", source->path, selector);
}

/* Runs what stands between `!startsub name` and `!endsub`. */
static void run_parts(Preprocessor *preprocessor, const Source *source, const char *name)
{
    LineList lines =
        plantuml_whole_file(preprocessor->arena, preprocessor->diagnostics, source).lines;
    bool is_found = false;
    while (lines.count > 0) {
        Line line = take_line(&lines);
        const char *at = directive_of(&line);
        if (at && scan_take(&at, "startsub") &&
            string_equal(span_copy(preprocessor->arena, (Span){at, line.text.end}), name)) {
            macro_run(preprocessor, take_block(preprocessor, &lines, &PART));
            is_found = true;
        }
    }
    if (!is_found)
        macro_fail(preprocessor, "mark it with `!startsub`", "%s has no part %s", source->path,
                   name);
}

static void skip_include(Preprocessor *preprocessor, const char *path)
{
    preprocessor->script->skipped_include = path;
    if (*path != '<')
        diagnostics_warn(preprocessor->diagnostics, preprocessor->position,
                         "if it holds more than styling, include a local copy",
                         "%s is never fetched, so this line is skipped", path);
}

/* A file that is being included is not entered again, and `!include_once` never repeats one. */
static void run_file(Preprocessor *preprocessor, const Source *source, const char *selector)
{
    enum { RUNNING, FINISHED };
    const char *key = string_format(preprocessor->arena, "%s!%s", source->path, selector);
    size_t state = map_get(&preprocessor->included, key);
    if (state == RUNNING || (state == FINISHED && scan_sees(preprocessor->line, "!include_once")))
        return;
    if (++preprocessor->include_depth > PREPROCESS_MAX_INCLUDE_DEPTH)
        macro_fail(preprocessor, "include the files side by side",
                   "includes nest deeper than the limit of %d", PREPROCESS_MAX_INCLUDE_DEPTH);
    map_put(preprocessor->arena, &preprocessor->included, key, RUNNING);
    macro_charge(preprocessor, source->length + LINE_COST * source->line_starts.count);
    if (scan_sees(preprocessor->line, "!includesub"))
        run_parts(preprocessor, source, selector);
    else
        macro_run(preprocessor, select_lines(preprocessor, source, selector));
    map_put(preprocessor->arena, &preprocessor->included, key, FINISHED);
    preprocessor->include_depth--;
}

void directive_include(Preprocessor *preprocessor, const char *at, LineList *)
{
    Span written = span_trim(span_of(macro_expand(preprocessor, span_of(at))));
    if (span_length(written) >= 2 && *written.start == '"' && span_ends_with(written, "\""))
        written = (Span){written.start + 1, written.end - 1};
    char *path = span_copy(preprocessor->arena, written);
    if (*path == '<' || strstr(path, "://") ||
        scan_sees(preprocessor->line, "!import|!includedef")) {
        skip_include(preprocessor, path);
        return;
    }
    char *mark = strrchr(path, '!');
    if (mark)
        *mark = '\0';
    macro_charge(preprocessor, INCLUDE_COST);
    const Source *source = *path
                               ? include_load(preprocessor->includer, path, preprocessor->position)
                               : preprocessor->position.source;
    run_file(preprocessor, source, mark ? mark + 1 : "");
}
