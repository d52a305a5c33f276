#include "diagram/plantuml/lines.h"

#include <string.h>
#include <strings.h>

typedef enum {
    COMMENT_NONE,
    COMMENT_EMPTY_SO_FAR,
    COMMENT_PROSE,
    COMMENT_DECLARATIONS,
    COMMENT_PAUSED
} Comment;

static const char DECLARATION_STARTS[] =
    "const|agent|together|var|act|commitment|define|fair|property|//";

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    size_t next_line;
    Section section;
    Span margin; /* what stood before `@startuml`, as in a source code comment or a quotation */
    Comment comment;
    bool is_in_block_comment;
    Position comment_position;
} Splitter;

static Span line_text(const Splitter *splitter, size_t line)
{
    return scan_line(splitter->source->text + splitter->source->line_starts.items[line]);
}

static Position position_in(const Splitter *splitter, size_t line, const char *at)
{
    Position start = {splitter->source, (uint32_t)line + 1, 1};
    return position_after(start, (Span){line_text(splitter, line).start, at});
}

static void add_line(Splitter *splitter, Span text, bool is_declaration)
{
    text = span_trim(text);
    if (span_length(text) == 0)
        return;
    bool continues = !is_declaration && span_ends_with(text, "\\") && !span_ends_with(text, "\\\\");
    text.end -= continues;
    LIST_PUSH(splitter->arena, &splitter->section.lines,
              (Line){text, position_in(splitter, splitter->next_line, text.start), is_declaration,
                     continues});
}

bool is_declarations_heading(Span line)
{
    return span_is(line, "troth :|troth");
}

/* In a run of one-line comments, declarations may start at any line. They end with the run, unless
 * only blank lines part it from one that starts like a declaration. */
static void add_comment(Splitter *splitter, Span text)
{
    text = span_trim(text);
    if (splitter->comment == COMMENT_PAUSED && scan_sees(text.start, DECLARATION_STARTS))
        splitter->comment = COMMENT_DECLARATIONS;
    if (splitter->comment == COMMENT_DECLARATIONS)
        add_line(splitter, text, true);
    else if (is_declarations_heading(text) &&
             (splitter->comment != COMMENT_PROSE || !splitter->is_in_block_comment))
        splitter->comment = COMMENT_DECLARATIONS;
    else if (span_length(text) > 0)
        splitter->comment = COMMENT_PROSE;
}

/* Returns what follows the comment on this line. */
static Span read_block_comment(Splitter *splitter, Span text)
{
    const char *end = span_find(text, "'/");
    add_comment(splitter, (Span){text.start, end ? end : text.end});
    if (end) {
        splitter->is_in_block_comment = false;
        splitter->comment = COMMENT_NONE;
    }
    return span_trim((Span){end ? end + 2 : text.end, text.end});
}

static void read_line(Splitter *splitter, Span text)
{
    text = span_trim(text);
    if (splitter->is_in_block_comment)
        text = read_block_comment(splitter, text);
    while (span_length(text) >= 2 && string_starts_with(text.start, "/'")) {
        splitter->is_in_block_comment = true;
        splitter->comment = COMMENT_EMPTY_SO_FAR;
        if (!span_find((Span){text.start + 2, text.end}, "'/"))
            splitter->comment_position = position_in(splitter, splitter->next_line, text.start);
        text = read_block_comment(splitter, (Span){text.start + 2, text.end});
    }
    if (splitter->is_in_block_comment)
        return;
    if (span_length(text) > 0 && *text.start == '\'') {
        add_comment(splitter, (Span){text.start + strspn(text.start, "'"), text.end});
        return;
    }
    bool pauses = span_length(text) == 0 && (splitter->comment == COMMENT_DECLARATIONS ||
                                             splitter->comment == COMMENT_PAUSED);
    splitter->comment = pauses ? COMMENT_PAUSED : COMMENT_NONE;
    const char *trailing = span_ends_with(text, "'/") ? span_find(text, "/'") : nullptr;
    add_line(splitter, (Span){text.start, trailing ? trailing : text.end}, false);
}

static Section finish_section(Splitter *splitter)
{
    if (splitter->is_in_block_comment)
        diagnostics_fail(splitter->diagnostics, splitter->comment_position, "close it with '/",
                         "this comment is never closed");
    splitter->comment = COMMENT_NONE;
    return splitter->section;
}

static const char *skip_margin(const char *at)
{
    at = scan_blanks(at);
    return scan_blanks(at + strspn(at, "*/#>! \t"));
}

/* What follows `@start` or `@end`; nullptr if `at` is no such mark. Doxygen has a backslash for @.
 */
static const char *after_mark(const char *at, const char *word)
{
    bool is_mark = (*at == '@' || *at == '\\') && strncasecmp(at + 1, word, strlen(word)) == 0;
    const char *tag = is_mark ? at + 1 + strlen(word) : nullptr;
    return tag && (*at == '@' || scan_sees(tag, "uml")) ? tag : nullptr;
}

static bool is_fence(const char *at)
{
    return scan_sees(at, "```|~~~");
}

static bool opens_plantuml_fence(const char *at)
{
    return is_fence(at) && scan_sees(at + strspn(at, "`~{. "), "plantuml|puml|uml");
}

/* Starts a section if this line opens one. */
static bool open_section(Splitter *splitter, Span line)
{
    const char *mark = skip_margin(line.start);
    const char *tag = after_mark(mark, "start");
    if (tag ? scan_word(tag) == tag : !opens_plantuml_fence(mark))
        return false;
    splitter->margin = span_trim((Span){line.start, mark});
    splitter->section = (Section){.tag = tag ? (Span){tag, scan_word(tag)} : span_of("uml"),
                                  .position = position_in(splitter, splitter->next_line, mark)};
    if (tag)
        splitter->section.name = span_trim((Span){scan_word(tag), line.end});
    return true;
}

static Span without_margin(const Splitter *splitter, Span line)
{
    line = span_trim(line);
    size_t width = span_length(splitter->margin);
    if (width > 0 && span_length(line) >= width &&
        memcmp(line.start, splitter->margin.start, width) == 0)
        line.start += width;
    return span_trim(line);
}

/* Reads up to the section's end. A second start discards what came before, as in PlantUML. */
static Section read_section(Splitter *splitter, bool is_fenced)
{
    while (++splitter->next_line < splitter->source->line_starts.count) {
        budget_poll(arena_budget(splitter->arena));
        Span whole = line_text(splitter, splitter->next_line);
        Span line = without_margin(splitter, whole);
        const char *end_tag = after_mark(line.start, "end");
        if ((is_fenced && is_fence(line.start)) || (end_tag && !splitter->is_in_block_comment))
            return finish_section(splitter);
        if (splitter->is_in_block_comment || !after_mark(line.start, "start") ||
            !open_section(splitter, whole))
            read_line(splitter, line);
    }
    finish_section(splitter);
    diagnostics_fail(splitter->diagnostics, splitter->section.position,
                     string_format(splitter->arena, "close it with @end%s",
                                   span_copy(splitter->arena, splitter->section.tag)),
                     "the file ends before this diagram does");
}

bool plantuml_marks_diagram(const Source *source)
{
    for (const char *line = source->text; *line; line = scan_next_line(line))
        if (after_mark(skip_margin(line), "start") || opens_plantuml_fence(skip_margin(line)))
            return true;
    return false;
}

SectionList plantuml_find_sections(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    Splitter splitter = {.arena = arena, .diagnostics = diagnostics, .source = source};
    SectionList sections = {};
    Position stray = {};
    for (; splitter.next_line < source->line_starts.count; splitter.next_line++) {
        Span line = line_text(&splitter, splitter.next_line);
        if (open_section(&splitter, line))
            LIST_PUSH(arena, &sections, read_section(&splitter, is_fence(skip_margin(line.start))));
        else if (!stray.source && scan_take(&line.start, "/'|'") && is_declarations_heading(line))
            stray = position_in(&splitter, splitter.next_line, line.start);
    }
    /* To pass over them would leave the diagram checked without its guards and properties. */
    if (stray.source && sections.count > 0)
        diagnostics_fail(diagnostics, stray, "move them between @startuml and @enduml",
                         "these declarations are outside the diagram");
    return sections;
}

Section plantuml_whole_file(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    Splitter splitter = {.arena = arena,
                         .diagnostics = diagnostics,
                         .source = source,
                         .section = {.tag = span_of("uml"), .position = {source, 1, 1}}};
    for (; splitter.next_line < source->line_starts.count; splitter.next_line++)
        read_line(&splitter, line_text(&splitter, splitter.next_line));
    return finish_section(&splitter);
}
