#ifndef TROTH_LOGIC_SAME_H
#define TROTH_LOGIC_SAME_H

#include "logic/expr.h"

/* Whether two trees differ only in their text, in EXPR_WRITTEN and in the ids of their binders. */
bool expr_same(const Expr *left, const Expr *right);

#endif
