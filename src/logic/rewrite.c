#include "logic/rewrite.h"

static const Expr **copy_operands(Arena *arena, const Expr *expr)
{
    return arena_copy(arena, expr->operands, expr->count, sizeof *expr->operands);
}

const Expr *expr_rewrite_operands(Arena *arena, const Expr *expr, Rewrite *rewrite, void *context)
{
    const Expr **operands = nullptr;
    for (size_t i = 0; i < expr->count; i++) {
        const Expr *operand = rewrite(context, expr->operands[i]);
        if (operand == expr->operands[i])
            continue;
        operands = operands ? operands : copy_operands(arena, expr);
        operands[i] = operand;
    }
    return operands ? expr_rebuild(arena, expr, operands) : expr;
}

const Expr *expr_with_operand(Arena *arena, const Expr *expr, size_t index, const Expr *operand)
{
    const Expr **operands = copy_operands(arena, expr);
    operands[index] = operand;
    return expr_rebuild(arena, expr, operands);
}

const Expr *expr_recall(const ExprMemo *memo, const Expr *key)
{
    size_t index = map_get_bytes(&memo->indexes, &key, sizeof key);
    return index == NONE ? nullptr : memo->results.items[index];
}

const Expr *expr_remember(Arena *arena, ExprMemo *memo, const Expr *key, const Expr *result)
{
    map_put_bytes(arena, &memo->indexes, &key, sizeof key, memo->results.count);
    LIST_PUSH(arena, &memo->results, result);
    return result;
}
