#include "report/screen.h"

#include <string.h>

Screen screen_new(Arena *arena, TextStyle style)
{
    return (Screen){arena, style, .text = {.arena = arena}};
}

/* The lead bytes of Chinese, Japanese and Korean script and of emoji, which take two columns. */
static bool starts_wide_character(unsigned char byte)
{
    return (byte >= 0xe3 && byte <= 0xed) || byte >= 0xf0;
}

size_t screen_width_of(const char *string)
{
    size_t width = 0;
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        width += starts_wide_character(*at) ? 2 : !utf8_continues((char)*at);
    return width;
}

void screen_addf(Screen *screen, Ink ink, const char *format, ...)
{
    static const int codes[] = {0, 1, 2, 31, 32, 33, 36};
    va_list arguments;
    va_start(arguments, format);
    const char *text = string_vformat(screen->arena, format, arguments);
    va_end(arguments);
    text = plain_text(screen->arena, text);
    if (screen->style.has_colour && ink != INK_PLAIN)
        text_addf(&screen->text, "\033[%dm%s\033[0m", codes[ink], text);
    else
        text_add(&screen->text, text);
    screen->column += screen_width_of(text);
}

void screen_end_line(Screen *screen)
{
    text_add_char(&screen->text, '\n');
    screen->column = 0;
}

void screen_tab(Screen *screen, size_t column, size_t gap)
{
    size_t blanks = column > screen->column + gap ? column - screen->column : gap;
    screen_addf(screen, INK_PLAIN, "%*s", (int)blanks, "");
}

static void add_wrapping(Screen *screen, Ink ink, size_t margin, const char *piece)
{
    if (screen->column > margin && screen->column + 1 + screen_width_of(piece) > SCREEN_WIDTH)
        screen_end_line(screen);
    screen_tab(screen, margin, screen->column > margin);
    screen_addf(screen, ink, "%s", piece);
}

void screen_add_list(Screen *screen, Ink ink, StringList items)
{
    enum { MOST_ITEMS = 24 };
    size_t margin = screen->column;
    size_t shown =
        screen->style.is_unabridged || items.count <= MOST_ITEMS + 1 ? items.count : MOST_ITEMS;
    for (size_t i = 0; i < shown; i++)
        add_wrapping(
            screen, ink, margin,
            string_format(screen->arena, "%s%s", items.items[i], i + 1 < items.count ? "," : ""));
    if (shown < items.count)
        add_wrapping(screen, ink, margin,
                     string_format(screen->arena, "and %zu more", items.count - shown));
}

void screen_add_paragraph(Screen *screen, Ink ink, const char *words)
{
    static const char blanks[] = " \t\n";
    size_t margin = screen->column;
    for (const char *at = words; *(at += strspn(at, blanks));) {
        size_t length = strcspn(at, blanks);
        add_wrapping(screen, ink, margin, string_slice(screen->arena, at, length));
        at += length;
    }
    screen_end_line(screen);
}

const char *counted(Arena *arena, size_t count, const char *noun)
{
    return string_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}
