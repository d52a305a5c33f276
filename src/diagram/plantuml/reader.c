#include "diagram/plantuml/reader.h"

#include "diagram/plantuml/lines.h"
#include "diagram/plantuml/markup.h"

static const char NOTES[] = "floating note|note|hnote|rnote";
static const char ALIGNMENTS[] = "left|right|center|top|bottom";
static const char SETTINGS[] =
    "skinparam|skinparamlocked|sprite|skin|scale|hide|show|mainframe|newpage|ignore newpage|rotate|"
    "minwidth|allowmixing|allow_mixing|left to right direction|top to bottom direction|"
    "set separator|set namespaceseparator|link #|url of|url for|page";

/* Each holds the rest of its line, or else the lines up to `end` and its name. */
static const char *const CAPTIONS[] = {"title", "caption", "legend", "header", "footer"};

Position reader_position(Reader *reader, const char *at)
{
    return script_position(reader->script, at);
}

const char *next_text_line(const char *at)
{
    size_t depth = 0;
    do {
        at = scan_next_line(at);
        if (scan_sees(at, "{{") && scan_at_end(scan_word(at + 2)))
            depth++;
        else if (depth > 0 && scan_sees(at, "}}"))
            depth--;
    } while (*at && depth > 0);
    return at;
}

void reader_add_label(Reader *reader, Label *label, Span text)
{
    while (span_length(text) > 0) {
        Span line = markup_take_line(&text);
        const char *first = line.start;
        const char *plain = markup_strip(reader->arena, line, &first);
        if (*plain)
            LIST_PUSH(reader->arena, label, (LabelLine){plain, reader_position(reader, first)});
    }
}

const char *label_joined(Arena *arena, Label label)
{
    Text joined = {.arena = arena};
    for (size_t i = 0; i < label.count; i++)
        text_addf(&joined, "%s%s", i ? " " : "", label.items[i].text);
    return text_string(&joined);
}

void reader_refuse_line(Reader *reader, const char *hint)
{
    diagnostics_fail(reader->diagnostics, reader_position(reader, reader->at),
                     script_hint(reader->script, hint),
                     "this line is not part of PlantUML's activity diagram syntax");
}

void reader_refuse_stray(Reader *reader, Position position, const char *opening)
{
    diagnostics_fail(reader->diagnostics, position, "remove the line, or open the block above it",
                     "this line belongs to no open `%s`", opening);
}

/* Keeps the declarations of comments and notes in the order of writing. */
static void take_earlier_comments(Reader *reader)
{
    const Script *script = reader->script;
    size_t offset = (size_t)(reader->at - text_string(&script->text));
    while (reader->comment_lines_taken < script->declarations.count &&
           script->declarations.items[reader->comment_lines_taken].offset <= offset) {
        LabelLine line = script->declarations.items[reader->comment_lines_taken++].line;
        line.text = string_copy(reader->arena, line.text);
        LIST_PUSH(reader->arena, &reader->graph.declarations, line);
    }
}

/* Declarations are taken as typed: to Creole, `//` would start italics. */
static void take_declarations(Reader *reader, Span note)
{
    const char *first = nullptr;
    Span heading = markup_take_line(&note);
    if (!is_declarations_heading(span_of(markup_strip(reader->scratch, heading, &first))))
        return;
    while (span_length(note) > 0) {
        Span line = span_trim(markup_take_line(&note));
        if (span_length(line) > 0 && !span_is(line, "<code>|</code>"))
            LIST_PUSH(
                reader->arena, &reader->graph.declarations,
                (LabelLine){span_copy(reader->arena, line), reader_position(reader, line.start)});
    }
}

/* Returns the lines between this one and the one that closes it, and steps past them all. */
static Span take_block(Reader *reader, const char *name, const char *closings)
{
    const char *end = next_text_line(reader->at);
    for (; !span_is(scan_line(end), closings); end = next_text_line(end))
        if (!*end)
            diagnostics_fail(reader->diagnostics, reader_position(reader, reader->at),
                             string_format(reader->scratch, "close it with `end %s`", name),
                             "this %s is never closed", name);
    Span body = {scan_next_line(reader->at), end};
    reader->at = scan_next_line(end);
    return body;
}

static Span take_rest_of_line(Reader *reader, const char *from)
{
    reader->at = scan_next_line(from);
    return scan_line(from);
}

static void read_note(Reader *reader, const char *at)
{
    if (*at == '"') {
        Span text = take_rest_of_line(reader, at + 1);
        while (text.end > text.start && *text.end != '"')
            text.end--;
        take_declarations(reader, text);
        return;
    }
    while (*(at = scan_styling(at)) != ':' && *at != '\n')
        at++;
    take_declarations(
        reader, *at == ':' ? take_rest_of_line(reader, at + 1)
                           : take_block(reader, "note", "end note;|end note|end hnote|end rnote"));
}

/* Returns the caption's name, and leaves `*at` after it; nullptr if none starts here. */
static const char *take_caption_name(const char **at)
{
    scan_take(at, ALIGNMENTS);
    for (size_t i = 0; i < COUNT_OF(CAPTIONS); i++)
        if (scan_take(at, CAPTIONS[i]))
            return CAPTIONS[i];
    return nullptr;
}

static void read_caption(Reader *reader, const char *name, const char *at)
{
    while (string_equal(name, "legend") && scan_take(&at, ALIGNMENTS))
        continue;
    bool is_block = *at == '\n';
    scan_take(&at, ":");
    Span text = is_block ? take_block(reader, name, string_format(reader->scratch, "end %s", name))
                         : take_rest_of_line(reader, at);
    if (!string_equal(name, "title")) {
        take_declarations(reader, text);
        return;
    }
    Label title = {};
    reader_add_label(reader, &title, text);
    reader->graph.name = title.count ? label_joined(reader->arena, title) : nullptr;
}

static void skip_through(Reader *reader, const char *closing)
{
    const char *end = reader->at;
    for (; !span_find(scan_line(end), closing); end = scan_next_line(end))
        if (!*end)
            diagnostics_fail(reader->diagnostics, reader_position(reader, reader->at),
                             string_format(reader->scratch, "close it with `%s`", closing),
                             "this block is never closed");
    reader->at = scan_next_line(end);
}

/* A line, and the block in braces that it may open. */
static void skip_setting(Reader *reader)
{
    const char *start = reader->at;
    size_t depth = 0;
    do {
        if (!*reader->at)
            diagnostics_fail(reader->diagnostics, reader_position(reader, start),
                             "close it with `}`", "this block is never closed");
        Span line = take_rest_of_line(reader, reader->at);
        if (span_ends_with(line, "{"))
            depth++;
        else if (depth > 0 && span_ends_with(line, "}") && !span_find(line, "{"))
            depth--;
    } while (depth > 0 || span_is(scan_line(reader->at), "{"));
}

bool starts_decoration(const char *at)
{
    /* In the legacy syntax, a node may be called `header` or `note`. */
    if (scan_sees(scan_blanks(scan_word(at)), "->|-->"))
        return false;
    return scan_sees(at, NOTES) || scan_sees(at, SETTINGS) || scan_sees(at, "<style>") ||
           take_caption_name(&at);
}

static void read_decoration(Reader *reader)
{
    const char *at = reader->at;
    if (scan_take(&at, NOTES))
        read_note(reader, at);
    else if (scan_sees(at, "<style>"))
        skip_through(reader, "</style>");
    else if (scan_sees(at, "sprite") && span_find(scan_line(at), "<svg"))
        skip_through(reader, "</svg>");
    else if (scan_sees(at, SETTINGS))
        skip_setting(reader);
    else {
        const char *name = take_caption_name(&at);
        read_caption(reader, name, at);
    }
}

bool reader_find_statement(Reader *reader)
{
    for (;;) {
        budget_poll(arena_budget(reader->arena));
        take_earlier_comments(reader);
        if (!starts_decoration(reader->at))
            return *reader->at != '\0';
        read_decoration(reader);
    }
}
