#include "report/picture/caption.h"

#include "report/report.h"

#include <math.h>
#include <string.h>

enum { MOST_LINES = 8, LEAST_FONT_SIZE = 8 };

/* In ems. A character's whole width goes to its first byte. */
static double byte_width(unsigned char byte)
{
    if (byte >= 0x80)
        return byte < 0xc0 ? 0 : byte < 0xe3 ? 0.62 : 1;
    if (strchr(" !'(),-./:;I[]fijlrt|", byte))
        return 0.3;
    if (strchr("%@MWmw", byte))
        return 0.9;
    return byte >= 'A' && byte <= 'Z' ? 0.71 : 0.57;
}

double caption_text_width(const char *text, double font_size)
{
    double ems = 0;
    for (; *text; text++)
        ems += byte_width((unsigned char)*text);
    return ems * font_size;
}

double caption_line_height(double font_size)
{
    return round(font_size * 1.25);
}

double caption_font_size(const Caption *caption, size_t line)
{
    return line < caption->first_effect ? caption->font_size : caption->font_size - 2;
}

/* How many bytes go on one line. A word is broken only if it is far too long. */
static size_t line_length(const char *text, double ems)
{
    size_t last_blank = 0;
    size_t length = 0;
    for (double used = 0; text[length]; length++) {
        double width = byte_width((unsigned char)text[length]);
        used += width;
        if (text[length] == ' ')
            last_blank = length;
        if (used > ems && last_blank)
            return last_blank;
        if (length > 0 && width > 0 && used > (width < 1 ? 1.5 * ems : ems))
            break;
    }
    return length;
}

/* Of the next line. */
static double line_font_size(const Caption *caption)
{
    return caption_font_size(caption, caption->lines.count);
}

static void add_line(Arena *arena, Caption *caption, const char *line)
{
    caption->width = fmax(caption->width, caption_text_width(line, line_font_size(caption)));
    LIST_PUSH(arena, &caption->lines, line);
    caption->height += caption_line_height(caption->font_size);
}

Caption caption_new(Arena *arena, Label label, double font_size, double width)
{
    Caption caption = {.first_effect = NONE, .font_size = font_size};
    for (size_t i = 0; i < label.count; i++) {
        const char *text = plain_text(arena, label.items[i].text);
        if (i > 0 && caption.first_effect == NONE && strstr(text, ":="))
            caption.first_effect = caption.lines.count;
        while (*text) {
            if (caption.lines.count == MOST_LINES) {
                add_line(arena, &caption, "…");
                return caption;
            }
            size_t length = line_length(text, width / line_font_size(&caption));
            add_line(arena, &caption, string_slice(arena, text, length));
            text += length + strspn(text + length, " ");
        }
    }
    return caption;
}

Caption caption_fitted(Arena *arena, Label label, double width, double height)
{
    for (int size = FONT_SIZE;; size--) {
        Caption caption = caption_new(arena, label, size, width);
        if (size == LEAST_FONT_SIZE || (caption.width <= width && caption.height <= height))
            return caption;
    }
}
