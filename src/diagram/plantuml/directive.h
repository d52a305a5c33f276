/* How the preprocessor's directives take the lines that belong to them. */
#ifndef TROTH_DIAGRAM_PLANTUML_DIRECTIVE_H
#define TROTH_DIAGRAM_PLANTUML_DIRECTIVE_H

#include "diagram/plantuml/macro.h"

/* What a line is charged besides its text. */
enum { LINE_COST = 16 };

typedef struct {
    const char *openings;
    const char *closing;
    const char *closing_shown;
} BlockWords;

Line take_line(LineList *lines);

/* What follows the `!`; nullptr if the line is no directive. */
const char *directive_of(const Line *line);

void append_line(Preprocessor *preprocessor, Text *text, Line line);

/* The line with those that continue it, as a string. */
const char *join_continued(Preprocessor *preprocessor, Line line, LineList *rest);

/* Takes the lines before the block's end, or before one of `dividers` at its own level. That line
 * stays in `rest`. As in PlantUML, a block with dividers may lack its end. */
LineList take_until(Preprocessor *preprocessor, LineList *rest, const BlockWords *words,
                    const char *dividers);

/* Returns the lines before the block's end, and takes the end too. */
LineList take_block(Preprocessor *preprocessor, LineList *rest, const BlockWords *words);

/* `!include` and its relatives, in inclusion.c. */
void directive_include(Preprocessor *preprocessor, const char *at, LineList *rest);

#endif
