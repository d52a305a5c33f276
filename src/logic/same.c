#include "logic/same.h"

#include <string.h>

/* The quantifiers that enclose both trees, innermost first. */
typedef struct Pairing {
    size_t left;
    size_t right;
    const struct Pairing *outer;
} Pairing;

static bool same_binder(size_t left, size_t right, const Pairing *pairing)
{
    for (; pairing; pairing = pairing->outer)
        if (pairing->left == left || pairing->right == right)
            return pairing->left == left && pairing->right == right;
    return left == right;
}

static bool same_node(const Expr *left, const Expr *right)
{
    size_t count = left->ids.count;
    return left->id == right->id && left->action == right->action && left->low == right->low &&
           left->per_session == right->per_session && count == right->ids.count &&
           (count == 0 || memcmp(left->ids.items, right->ids.items, count * sizeof(size_t)) == 0);
}

static bool same_under(const Expr *left, const Expr *right, const Pairing *pairing)
{
    left = expr_meaning(left);
    right = expr_meaning(right);
    if (left->kind != right->kind || left->count != right->count)
        return false;
    if (left->kind == EXPR_BOUND)
        return same_binder(left->id, right->id, pairing);
    if (expr_is_binder(left))
        return same_under(left->operands[0], right->operands[0],
                          &(Pairing){left->id, right->id, pairing});
    if (!same_node(left, right))
        return false;
    for (size_t i = 0; i < left->count; i++)
        if (!same_under(left->operands[i], right->operands[i], pairing))
            return false;
    return true;
}

bool expr_same(const Expr *left, const Expr *right)
{
    return same_under(left, right, nullptr);
}
