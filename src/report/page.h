/* Text for a terminal. Nothing from a model reaches it but through page_addf, which makes it plain.
 */
#ifndef TROTH_REPORT_PAGE_H
#define TROTH_REPORT_PAGE_H

#include "report/report.h"

enum { PAGE_WIDTH = 100 };

typedef enum { INK_PLAIN, INK_BOLD, INK_FAINT, INK_RED, INK_GREEN, INK_YELLOW, INK_CYAN } Ink;

typedef struct {
    Arena *arena;
    TextStyle style;
    Text text;
    size_t column;
} Page;

Page page_new(Arena *arena, TextStyle style);
PRINTF_LIKE(3, 4) void page_addf(Page *page, Ink ink, const char *format, ...);
void page_end_line(Page *page);

/* Adds blanks up to a column, and at least `gap` of them. */
void page_tab(Page *page, size_t column, size_t gap);

/* Adds items with commas, going on under the first where the line is full. An abridged page gives
 * only the first few. */
void page_add_list(Page *page, Ink ink, StringList items);

/* Adds words in the same way, and ends the line. */
void page_add_paragraph(Page *page, Ink ink, const char *words);

/* The columns that a string takes on a terminal. */
size_t page_width_of(const char *string);

/* "1 step" or "2 steps". */
const char *counted(Arena *arena, size_t count, const char *noun);

void page_add_story(Page *page, const Story *story, size_t indent);
/* Where the tokens are when it ends. */
void page_add_tokens(Page *page, const Story *story, size_t indent);

#endif
