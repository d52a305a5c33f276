#include "base/utf8.h"

#include <stdint.h>
#include <string.h>

size_t utf8_count(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += !utf8_continues(text[i]);
    return count;
}

const char *utf8_skip(const char *string, size_t count)
{
    for (; count > 0 && *string; count--)
        for (string++; utf8_continues(*string);)
            string++;
    return string;
}

size_t utf8_valid_prefix(const char *text, size_t length)
{
    static const uint32_t smallest[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    size_t at = 0;
    while (at < length) {
        unsigned lead = bytes[at];
        size_t width = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        if (utf8_continues(text[at]) || lead > 0xf4 || width > length - at)
            break;
        uint32_t code = width == 1 ? lead : lead & (0x7fU >> width);
        size_t read = 1;
        for (; read < width && utf8_continues(text[at + read]); read++)
            code = code << 6 | (bytes[at + read] & 0x3fU);
        if (read < width || code < smallest[width] || code > 0x10ffff || code >> 11 == 0x1b)
            break;
        at += width;
    }
    return at;
}

char *utf8_mend(char *string)
{
    size_t length = strlen(string);
    for (size_t at = 0; (at += utf8_valid_prefix(string + at, length - at)) < length;)
        string[at] = '?';
    return string;
}
