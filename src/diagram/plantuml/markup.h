/* Creole and HTML in labels. Only what is surely markup goes, so that guards and effects such as
 * `x < 3 and y > 2` or `a__b := c--1` stay whole. */
#ifndef TROTH_DIAGRAM_PLANTUML_MARKUP_H
#define TROTH_DIAGRAM_PLANTUML_MARKUP_H

#include "diagram/plantuml/scan.h"

/* Removes the first line from `text` and returns it. `\n`, `\l`, `\r` and `<br>` end lines too. */
Span markup_take_line(Span *text);

/* The trimmed plain text of a line. Unless that is empty, `*first` is where it starts. */
const char *markup_strip(Arena *arena, Span line, const char **first);

#endif
