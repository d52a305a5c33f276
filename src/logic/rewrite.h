/* The parts of a pass that turns one tree into another. */
#ifndef TROTH_LOGIC_REWRITE_H
#define TROTH_LOGIC_REWRITE_H

#include "base/map.h"
#include "logic/expr.h"

typedef const Expr *Rewrite(void *context, const Expr *expr);

/* `expr` with each operand rewritten; `expr` itself if none changes. */
const Expr *expr_rewrite_operands(Arena *arena, const Expr *expr, Rewrite *rewrite, void *context);
const Expr *expr_with_operand(Arena *arena, const Expr *expr, size_t index, const Expr *operand);

/* One tree for another, by address, so that a shared subtree is rewritten once. All zeroes is an
 * empty memo. */
typedef struct {
    Map indexes;
    ExprList results;
} ExprMemo;

/* nullptr if nothing was remembered. */
const Expr *expr_recall(const ExprMemo *memo, const Expr *key);
/* Returns `result`. Every call on one memo takes the same arena. */
const Expr *expr_remember(Arena *arena, ExprMemo *memo, const Expr *key, const Expr *result);

#endif
