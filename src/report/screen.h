/* Text for a terminal. Nothing from a model reaches it but through screen_addf, which makes it
 * plain.
 */
#ifndef TROTH_REPORT_SCREEN_H
#define TROTH_REPORT_SCREEN_H

#include "report/report.h"

enum { SCREEN_WIDTH = 100 };

typedef enum { INK_PLAIN, INK_BOLD, INK_FAINT, INK_RED, INK_GREEN, INK_YELLOW, INK_CYAN } Ink;

typedef struct {
    Arena *arena;
    TextStyle style;
    Text text;
    size_t column;
} Screen;

Screen screen_new(Arena *arena, TextStyle style);
[[gnu::format(printf, 3, 4)]] void screen_addf(Screen *screen, Ink ink, const char *format, ...);
void screen_end_line(Screen *screen);

/* Adds blanks up to a column, and at least `gap` of them. */
void screen_tab(Screen *screen, size_t column, size_t gap);

/* Adds items with commas, going on under the first where the line is full. An abridged screen gives
 * only the first few. */
void screen_add_list(Screen *screen, Ink ink, StringList items);

/* Adds words in the same way, and ends the line. */
void screen_add_paragraph(Screen *screen, Ink ink, const char *words);

/* The columns that a string takes on a terminal. */
size_t screen_width_of(const char *string);

/* "1 step" or "2 steps". */
const char *counted(Arena *arena, size_t count, const char *noun);

void screen_add_story(Screen *screen, const Story *story, size_t indent);
/* Where the tokens are when it ends. */
void screen_add_tokens(Screen *screen, const Story *story, size_t indent);

#endif
