/* Characters in UTF-8 text. */
#ifndef TROTH_BASE_UTF8_H
#define TROTH_BASE_UTF8_H

#include <stddef.h>

/* Whether a byte belongs to a character that an earlier byte starts. */
static inline bool utf8_continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The characters in `length` bytes. */
size_t utf8_count(const char *text, size_t length);
/* What follows the first `count` characters; the end of the string if it has fewer. */
const char *utf8_skip(const char *string, size_t count);

/* The length of the longest prefix that is UTF-8 with no NUL. */
size_t utf8_valid_prefix(const char *text, size_t length);
/* Overwrites each byte that is not UTF-8 with `?`, and returns `string`. */
char *utf8_mend(char *string);

#endif
