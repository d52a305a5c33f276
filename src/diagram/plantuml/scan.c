#include "diagram/plantuml/scan.h"

#include <string.h>

/* Text pasted from a page or typed with an input method holds these in place of spaces. */
static const char *const BLANKS[] = {" ", "\t", "\u00a0", "\u3000", "\u200b", "\ufeff"};

Span span_of(const char *string)
{
    return (Span){string, string + strlen(string)};
}

size_t span_length(Span span)
{
    return span.start ? (size_t)(span.end - span.start) : 0;
}

static size_t leading_blank(const char *at)
{
    if ((unsigned char)*at < 0x80)
        return *at == ' ' || *at == '\t';
    for (size_t i = 0; i < COUNT_OF(BLANKS); i++)
        if (string_starts_with(at, BLANKS[i]))
            return strlen(BLANKS[i]);
    return 0;
}

static size_t trailing_blank(Span span)
{
    for (size_t width = 1; width <= 3 && width <= span_length(span); width++)
        if (leading_blank(span.end - width) == width)
            return width;
    return 0;
}

Span span_trim(Span span)
{
    while (span_length(span) > 0 && leading_blank(span.start))
        span.start += leading_blank(span.start);
    while (trailing_blank(span))
        span.end -= trailing_blank(span);
    return span;
}

char *span_copy(Arena *arena, Span span)
{
    return string_slice(arena, span.start ? span.start : "", span_length(span));
}

void text_add_span(Text *text, Span span)
{
    if (span.start)
        text_add_bytes(text, span.start, span_length(span));
}

bool span_ends_with(Span span, const char *suffix)
{
    size_t length = strlen(suffix);
    return span_length(span) >= length && memcmp(span.end - length, suffix, length) == 0;
}

const char *span_find(Span span, const char *wanted)
{
    size_t length = strlen(wanted);
    for (; span_length(span) >= length && span.start; span.start++)
        if (*span.start == *wanted && memcmp(span.start, wanted, length) == 0)
            return span.start;
    return nullptr;
}

bool span_is(Span span, const char *phrases)
{
    return span.start && scan_take(&span.start, phrases) && span.start == scan_blanks(span.end);
}

static char lower_case(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

bool scan_is_ascii_word(char byte)
{
    char lower = lower_case(byte);
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_';
}

bool scan_is_word(char byte)
{
    return scan_is_ascii_word(byte) || (unsigned char)byte >= 0x80;
}

const char *scan_blanks(const char *at)
{
    while (leading_blank(at))
        at += leading_blank(at);
    return at;
}

const char *scan_word(const char *at)
{
    while (scan_is_word(*at) && !leading_blank(at))
        at++;
    return at;
}

Span scan_line(const char *at)
{
    const char *end = at;
    while (*end && *end != '\n')
        end++;
    return (Span){at, end};
}

const char *scan_next_line(const char *at)
{
    at = scan_line(at).end;
    return *at ? at + 1 : at;
}

bool scan_at_end(const char *at)
{
    at = scan_blanks(at);
    if (*at == ';')
        at = scan_blanks(at + 1);
    return *at == '\n' || *at == '\0';
}

/* Returns the end of the match, or nullptr. */
static const char *match_phrase(const char *at, const char *phrase)
{
    for (; *phrase && *phrase != '|'; phrase++) {
        if (*phrase == ' ')
            at = scan_blanks(at);
        else if (lower_case(*at++) != *phrase)
            return nullptr;
    }
    return scan_is_ascii_word(phrase[-1]) && scan_is_ascii_word(*at) ? nullptr : at;
}

bool scan_take(const char **at, const char *phrases)
{
    for (;;) {
        const char *end = match_phrase(*at, phrases);
        if (end) {
            *at = scan_blanks(end);
            return true;
        }
        phrases = strchr(phrases, '|');
        if (!phrases)
            return false;
        phrases++;
    }
}

bool scan_sees(const char *at, const char *phrases)
{
    return scan_take(&at, phrases);
}

/* A name or hex digits, a gradient of two, or a list such as `#pink;line:red;line.dashed`. */
static const char *skip_colour(const char *at)
{
    for (;;) {
        const char *part = at + 1 + (at[1] == '#');
        at = scan_word(part);
        bool names_property = span_is((Span){part, at}, "back|line|text|header|shadowing");
        bool continues = *at && (strchr("-\\/|;.", *at) || (*at == ':' && names_property));
        if (!continues || !(scan_is_ascii_word(at[1]) || at[1] == '#'))
            return at;
    }
}

/* Gives up at a second opening, so that a line full of them is searched once. */
static const char *skip_enclosed(const char *at, const char *opening, const char *closing)
{
    if (!string_starts_with(at, opening))
        return nullptr;
    const char *end = at + strlen(opening);
    while (*end && *end != '\n' && !string_starts_with(end, closing) &&
           !string_starts_with(end, opening))
        end++;
    return *end == *closing ? end + strlen(closing) : nullptr;
}

const char *scan_styling(const char *at)
{
    for (;;) {
        at = scan_blanks(at);
        const char *end = skip_enclosed(at, "<<", ">>");
        if (!end)
            end = skip_enclosed(at, "[[", "]]");
        if (!end && *at == '#' && scan_is_ascii_word(at[1]))
            end = skip_colour(at);
        if (!end)
            return at;
        at = end;
    }
}
