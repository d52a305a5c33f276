/* Strings in an arena. Text is UTF-8 throughout the library. */
#ifndef TROTH_BASE_TEXT_H
#define TROTH_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>

/* A string under construction. Start one as `Text text = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char byte);
[[gnu::format(printf, 2, 3)]] void text_addf(Text *text, const char *format, ...);
[[gnu::format(printf, 2, 0)]] void text_vaddf(Text *text, const char *format, va_list arguments);
/* Never nullptr. Valid until the next addition. */
const char *text_string(const Text *text);

char *string_copy(Arena *arena, const char *string);
char *string_slice(Arena *arena, const char *start, size_t length);
[[gnu::format(printf, 2, 3)]] char *string_format(Arena *arena, const char *format, ...);
[[gnu::format(printf, 2, 0)]] char *string_vformat(Arena *arena, const char *format,
                                                   va_list arguments);
/* Changes ASCII letters alone, whatever the locale. */
char *string_lower_case(Arena *arena, const char *string);
bool string_equal(const char *left, const char *right);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);

/* Whether one insertion, deletion, change or swap of neighbours turns one into the other. */
bool string_one_edit_apart(const char *left, const char *right);

#endif
