/* Scanning PlantUML text. It ends with a NUL, and nothing here reads past the end of a line. */
#ifndef TROTH_DIAGRAM_PLANTUML_SCAN_H
#define TROTH_DIAGRAM_PLANTUML_SCAN_H

#include "base/text.h"

/* A stretch of text. All zeroes is an absent one. */
typedef struct {
    const char *start;
    const char *end;
} Span;

Span span_of(const char *string);
size_t span_length(Span span);
Span span_trim(Span span);
char *span_copy(Arena *arena, Span span);
void text_add_span(Text *text, Span span);
bool span_ends_with(Span span, const char *suffix);
/* The first occurrence, or nullptr. */
const char *span_find(Span span, const char *wanted);
/* Whether the span is exactly one of `phrases`, which are written as for scan_take. */
bool span_is(Span span, const char *phrases);

/* An ASCII letter, digit or underscore, or any byte of another script's character. */
bool scan_is_word(char byte);
bool scan_is_ascii_word(char byte);

const char *scan_blanks(const char *at);
const char *scan_word(const char *at);
/* Up to the line feed or NUL. */
Span scan_line(const char *at);
const char *scan_next_line(const char *at);
/* Whether the line ends here, or after a semicolon. */
bool scan_at_end(const char *at);

/* Steps over the first of `phrases` that stands here, and the blanks after it. Bars part the
 * phrases, which are in lower case and match any case. A space matches any blanks or none, and a
 * phrase does not match the start of a longer word. */
bool scan_take(const char **at, const char *phrases);
bool scan_sees(const char *at, const char *phrases);

/* Steps over colours, stereotypes and links: `#red <<input>> [[url]]`. */
const char *scan_styling(const char *at);

#endif
