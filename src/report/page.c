#include "report/page.h"

#include <string.h>

Page page_new(Arena *arena, TextStyle style)
{
    return (Page){arena, style, .text = {.arena = arena}};
}

/* The lead bytes of Chinese, Japanese and Korean script and of emoji, which take two columns. */
static bool starts_wide_character(unsigned char byte)
{
    return (byte >= 0xe3 && byte <= 0xed) || byte >= 0xf0;
}

size_t page_width_of(const char *string)
{
    size_t width = 0;
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        width += starts_wide_character(*at) ? 2 : !utf8_continues((char)*at);
    return width;
}

void page_addf(Page *page, Ink ink, const char *format, ...)
{
    static const int codes[] = {0, 1, 2, 31, 32, 33, 36};
    va_list arguments;
    va_start(arguments, format);
    const char *text = string_vformat(page->arena, format, arguments);
    va_end(arguments);
    text = plain_text(page->arena, text);
    if (page->style.has_colour && ink != INK_PLAIN)
        text_addf(&page->text, "\033[%dm%s\033[0m", codes[ink], text);
    else
        text_add(&page->text, text);
    page->column += page_width_of(text);
}

void page_end_line(Page *page)
{
    text_add_char(&page->text, '\n');
    page->column = 0;
}

void page_tab(Page *page, size_t column, size_t gap)
{
    size_t blanks = column > page->column + gap ? column - page->column : gap;
    page_addf(page, INK_PLAIN, "%*s", (int)blanks, "");
}

static void add_wrapping(Page *page, Ink ink, size_t margin, const char *piece)
{
    if (page->column > margin && page->column + 1 + page_width_of(piece) > PAGE_WIDTH)
        page_end_line(page);
    page_tab(page, margin, page->column > margin);
    page_addf(page, ink, "%s", piece);
}

void page_add_list(Page *page, Ink ink, StringList items)
{
    enum { MOST_ITEMS = 24 };
    size_t margin = page->column;
    size_t shown =
        page->style.is_unabridged || items.count <= MOST_ITEMS + 1 ? items.count : MOST_ITEMS;
    for (size_t i = 0; i < shown; i++)
        add_wrapping(
            page, ink, margin,
            string_format(page->arena, "%s%s", items.items[i], i + 1 < items.count ? "," : ""));
    if (shown < items.count)
        add_wrapping(page, ink, margin,
                     string_format(page->arena, "and %zu more", items.count - shown));
}

void page_add_paragraph(Page *page, Ink ink, const char *words)
{
    static const char blanks[] = " \t\n";
    size_t margin = page->column;
    for (const char *at = words; *(at += strspn(at, blanks));) {
        size_t length = strcspn(at, blanks);
        add_wrapping(page, ink, margin, string_slice(page->arena, at, length));
        at += length;
    }
    page_end_line(page);
}

const char *counted(Arena *arena, size_t count, const char *noun)
{
    return string_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}
