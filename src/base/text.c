#include "base/text.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

static char *reserve(Text *text, size_t extra)
{
    if (text->length + extra >= text->capacity) {
        size_t capacity = 2 * text->length + extra + 32;
        text->bytes = arena_resize_block(text->arena, text->bytes, capacity, 1);
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    char *end = reserve(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char byte)
{
    text_add_bytes(text, &byte, 1);
}

[[gnu::format(printf, 1, 0)]] static size_t formatted_length(const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(nullptr, 0, format, copy);
    va_end(copy);
    return length < 0 ? 0 : (size_t)length;
}

void text_vaddf(Text *text, const char *format, va_list arguments)
{
    size_t length = formatted_length(format, arguments);
    vsnprintf(reserve(text, length), length + 1, format, arguments);
    text->length += length;
}

void text_addf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->length ? text->bytes : "";
}

char *string_copy(Arena *arena, const char *string)
{
    return string_slice(arena, string, strlen(string));
}

char *string_slice(Arena *arena, const char *start, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

char *string_vformat(Arena *arena, const char *format, va_list arguments)
{
    size_t size = formatted_length(format, arguments) + 1;
    char *string = arena_alloc(arena, size, 1);
    vsnprintf(string, size, format, arguments);
    return string;
}

char *string_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = string_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

char *string_lower_case(Arena *arena, const char *string)
{
    char *lower = string_copy(arena, string);
    for (char *letter = lower; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter = (char)(*letter - 'A' + 'a');
    return lower;
}

bool string_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && string_equal(string + length - suffix_length, suffix);
}

static size_t character_bytes(const char *string)
{
    return (size_t)(utf8_skip(string, 1) - string);
}

bool string_one_edit_apart(const char *left, const char *right)
{
    size_t first = character_bytes(left);
    while (first && strncmp(left, right, first) == 0) {
        left += first;
        right += first;
        first = character_bytes(left);
    }
    size_t second = character_bytes(right);
    if (first + second == 0)
        return false;
    if (string_equal(left + first, right) || string_equal(left, right + second) ||
        string_equal(left + first, right + second))
        return true;
    return strncmp(left + first, right, second) == 0 && strncmp(left, right + second, first) == 0 &&
           string_equal(left + first + second, right + first + second);
}
