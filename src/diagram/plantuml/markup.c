#include "diagram/plantuml/markup.h"

#include <stdlib.h>
#include <string.h>

/* Creole doubles each of these around styled text. */
static const char EMPHASES[] = "*\"/_-~";
enum { EMPHASIS_COUNT = sizeof EMPHASES - 1 };

typedef struct {
    Span line;
    Text plain;
    const char *first;
    /* The next of each closing mark, or the end of the line. Each search resumes from here, which
     * keeps a line full of opening marks linear. */
    const char *emphasis_end[EMPHASIS_COUNT];
    bool is_emphasised[EMPHASIS_COUNT];
    const char *tag_end;
    const char *link_end;
    bool is_in_link;
} Stripper;

Span markup_take_line(Span *text)
{
    const char *start = text->start;
    for (const char *at = start; at < text->end; at++) {
        const char *next = at;
        if (*at == '\n')
            next = at + 1;
        else if (*at == '\\' && at + 1 < text->end && strchr("nlr", at[1]))
            next = at + 2;
        else if (*at == '\\' && at[1] == '\\')
            next = ++at;
        else if (*at == '<')
            scan_take(&next, "<br>|<br />");
        if (next > at) {
            text->start = next < text->end ? next : text->end;
            return (Span){start, at};
        }
    }
    text->start = text->end;
    return (Span){start, text->end};
}

static void emit(Stripper *stripper, const char *from, char byte)
{
    if (stripper->plain.length == 0 && (byte == ' ' || byte == '\t'))
        return;
    if (stripper->plain.length == 0)
        stripper->first = from;
    text_add_char(&stripper->plain, byte);
}

static const char *find_closing(const Stripper *stripper, const char **cached, const char *from,
                                const char *closing)
{
    if (!*cached || *cached < from) {
        const char *found = span_find((Span){from, stripper->line.end}, closing);
        *cached = found ? found : stripper->line.end;
    }
    return *cached < stripper->line.end ? *cached : nullptr;
}

/* Stars and quotes are doubled for no other reason; the other marks also occur in names,
 * arithmetic and addresses, so they must hug their text and stand outside words. */
static bool may_close(const char *at)
{
    return strchr("*\"", *at) || (at[-1] != ' ' && !scan_is_ascii_word(at[2]));
}

static bool may_open(const Stripper *stripper, const char *at)
{
    char before = (char)(at > stripper->line.start ? at[-1] : ' ');
    return strchr("*\"", *at) ||
           (at[2] != ' ' && at[2] != *at && !scan_is_ascii_word(before) && !strchr(":)]", before));
}

/* This and the like return where the markup at `at` ends, or nullptr if it is none. */
static const char *skip_emphasis(Stripper *stripper, const char *at)
{
    const char *mark = strchr(EMPHASES, *at);
    if (!mark || at + 2 > stripper->line.end || at[1] != *at)
        return nullptr;
    const char **end = &stripper->emphasis_end[mark - EMPHASES];
    bool *is_open = &stripper->is_emphasised[mark - EMPHASES];
    if (*is_open && at <= *end) {
        *is_open = at < *end;
        return *is_open ? nullptr : at + 2;
    }
    if (!may_open(stripper, at))
        return nullptr;
    const char closing[] = {*at, *at, '\0'};
    const char *found = find_closing(stripper, end, at + 2, closing);
    while (found && !may_close(found))
        found = find_closing(stripper, end, found + 1, closing);
    *is_open = found != nullptr;
    return found ? at + 2 : nullptr;
}

static bool is_tag(Span inside)
{
    const char *at = inside.start;
    if (strchr("&$#", *at))
        return scan_is_ascii_word(at[1]);
    if (*at == ':')
        return span_ends_with(inside, ":");
    at += *at == '/';
    if (scan_take(&at, "b|i|u|s|w|em|strong|del|strike|sub|sup|plain|code|math|latex|text"))
        return (at == inside.end && at[-1] != ' ') || *at == ':';
    if (!scan_take(&at, "color|size|back|font|img|qrcode"))
        return false;
    const char *value_end = scan_word(at + (*at == '#'));
    return *at == ':' || value_end == inside.end || *value_end == '=';
}

static const char *skip_tag(Stripper *stripper, const char *at)
{
    const char *end = *at == '<' ? find_closing(stripper, &stripper->tag_end, at, ">") : nullptr;
    return end && is_tag((Span){at + 1, end}) ? end + 1 : nullptr;
}

/* `[[address{tip} text]]` shows its text, or else its address. */
static const char *skip_link(Stripper *stripper, const char *at)
{
    if (stripper->is_in_link && at <= stripper->link_end) {
        stripper->is_in_link = at < stripper->link_end;
        return stripper->is_in_link ? nullptr : at + 2;
    }
    if (at[0] != '[' || at[1] != '[' || !find_closing(stripper, &stripper->link_end, at, "]]"))
        return nullptr;
    stripper->is_in_link = true;
    bool is_in_tip = false;
    for (const char *text = scan_blanks(at + 2); text < stripper->link_end; text++) {
        is_in_tip = *text == '{' || (is_in_tip && *text != '}');
        if (*text == ' ' && !is_in_tip && scan_blanks(text) < stripper->link_end)
            return text + 1;
    }
    return at + 2;
}

static void emit_character(Stripper *stripper, const char *from, unsigned long code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    emit(stripper, from, (char)(leads[more] | code >> 6 * more));
    while (more-- > 0)
        emit(stripper, from, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* `<U+221E>` and `&#8734;` */
static const char *decode_character(Stripper *stripper, const char *at)
{
    bool is_hex = *at == '<' && string_starts_with(at, "<U+");
    if (!is_hex && (at[0] != '&' || at[1] != '#'))
        return nullptr;
    const char *digits = at + (is_hex ? 3 : 2);
    char *end = nullptr;
    unsigned long code = scan_is_ascii_word(*digits) ? strtoul(digits, &end, is_hex ? 16 : 10) : 0;
    if (code < ' ' || code > 0x10ffff || code >> 11 == 0x1b || end >= stripper->line.end ||
        *end != (is_hex ? '>' : ';'))
        return nullptr;
    emit_character(stripper, at, code);
    return end + 1;
}

static const char *decode_escape(Stripper *stripper, const char *at)
{
    if (at + 1 >= stripper->line.end)
        return nullptr;
    if (*at == '\\' && at[1] == 't')
        emit(stripper, at, ' ');
    else if ((*at == '\\' && at[1] == '\\') || (*at == '~' && strchr("*\"/_-#=<[].", at[1])))
        emit(stripper, at, at[1]);
    else
        return nullptr;
    return at + 2;
}

/* Removes a bullet, the marks of a heading, or a rule with or without a title in it. */
static Span without_line_marks(Span line)
{
    if (span_length(line) == 0 || !strchr("*#=-._", *line.start))
        return line;
    char mark = *line.start;
    Span inner = line;
    while (inner.start < inner.end && *inner.start == mark)
        inner.start++;
    size_t count = (size_t)(inner.start - line.start);
    if (mark == '*' || mark == '#') {
        bool is_bold = mark == '*' && count > 1 && span_find(inner, "**");
        return inner.start < inner.end && *inner.start == ' ' && !is_bold ? inner : line;
    }
    while (inner.end > inner.start && inner.end[-1] == mark)
        inner.end--;
    bool is_rule = count >= 2 && (inner.start == inner.end || line.end - inner.end >= 2);
    return mark == '=' || (is_rule && (mark != '.' || count != 3)) ? inner : line;
}

const char *markup_strip(Arena *arena, Span line, const char **first)
{
    static const char *(*const MARKUPS[])(Stripper *, const char *) = {
        skip_emphasis, decode_escape, decode_character, skip_tag, skip_link};
    Stripper stripper = {.line = without_line_marks(span_trim(line)), .plain.arena = arena};
    for (const char *at = stripper.line.start; at < stripper.line.end;) {
        const char *next = nullptr;
        for (size_t i = 0; i < COUNT_OF(MARKUPS) && !next && (*at == '_' || !scan_is_word(*at));
             i++)
            next = MARKUPS[i](&stripper, at);
        if (!next)
            emit(&stripper, at, *at);
        at = next ? next : at + 1;
    }
    *first = stripper.first;
    if (stripper.plain.length == 0)
        return "";
    Span plain = span_trim(span_of(stripper.plain.bytes));
    stripper.plain.bytes[plain.end - stripper.plain.bytes] = '\0';
    return plain.start;
}
