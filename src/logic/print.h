/* Formulae as text, for explanations. */
#ifndef TROTH_LOGIC_PRINT_H
#define TROTH_LOGIC_PRINT_H

#include "logic/expr.h"

/* In the grammar of parser.h, with atoms as the user wrote them and only the parentheses that are
 * needed. A leaf that a program made with no `text` is shown by its number, as in `variable#3`. */
const char *expr_print(Arena *arena, const Expr *expr);

#endif
