#include "export/ctl.h"

/* Written for E, which passes through `or` and F, and lets state formulae out of `and`. A is its
 * dual. A function returns nullptr where the formula has no such form. */
typedef struct {
    Terms *terms;
    ExprKind quantifier;
    ExprKind passed_junction;
    ExprKind passed_operator;
    size_t splits_left;
} Mover;

/* The operands of the junction that the quantifier does not pass through. */
typedef struct {
    ExprList now;
    ExprList next; /* each without its X */
    ExprList others;
} Parts;

static const Expr *move_into(Mover *mover, ExprList operands);

/* The same formula with a junction or a temporal operator on top, if a negation can move below it.
 */
static const Expr *exposed(Terms *terms, const Expr *path)
{
    if (path->kind == EXPR_IMPLIES)
        return term_or(terms, term_not(terms, path->operands[0]), path->operands[1]);
    if (path->kind != EXPR_NOT || path->operands[0]->kind == EXPR_UNTIL)
        return path;
    const Expr *inner = exposed(terms, path->operands[0]);
    ExprList negated = {};
    for (size_t i = 0; i < inner->count; i++)
        LIST_PUSH(terms->arena, &negated, term_not(terms, inner->operands[i]));
    switch (inner->kind) {
    case EXPR_AND:
        return term_any(terms, negated);
    case EXPR_OR:
        return term_all(terms, negated);
    case EXPR_NEXT:
        return term_modal(terms, EXPR_NEXT, negated.items[0], nullptr);
    case EXPR_ALWAYS:
        return term_modal(terms, EXPR_EVENTUALLY, negated.items[0], nullptr);
    case EXPR_EVENTUALLY:
        return term_modal(terms, EXPR_ALWAYS, negated.items[0], nullptr);
    default:
        return path;
    }
}

/* The `p` for which the formula means `X p`. */
static const Expr *one_step_on(Terms *terms, const Expr *path)
{
    if (path->kind == EXPR_NEXT)
        return path->operands[0];
    if (!expr_is_path_formula(path))
        return nullptr;
    ExprList operands = {};
    for (size_t i = 0; i < path->count; i++) {
        const Expr *operand = one_step_on(terms, path->operands[i]);
        if (!operand)
            return nullptr;
        LIST_PUSH(terms->arena, &operands, operand);
    }
    return term_rebuild(terms, path, operands);
}

static void sort_into(const Mover *mover, const Expr *path, Parts *parts)
{
    Terms *terms = mover->terms;
    if (expr_is_path_formula(path))
        path = exposed(terms, path);
    const Expr *later = one_step_on(terms, path);
    if (!expr_is_path_formula(path))
        LIST_PUSH(terms->arena, &parts->now, path);
    else if (later)
        LIST_PUSH(terms->arena, &parts->next, later);
    else if (path->kind != (mover->passed_junction == EXPR_OR ? EXPR_AND : EXPR_OR))
        LIST_PUSH(terms->arena, &parts->others, path);
    else
        for (size_t i = 0; i < path->count; i++)
            sort_into(mover, path->operands[i], parts);
}

static const Expr *quantify(const Mover *mover, ExprKind kind, const Expr *left, const Expr *right)
{
    if (!left || (kind == EXPR_UNTIL && !right))
        return nullptr;
    return term_modal(mover->terms, mover->quantifier, term_modal(mover->terms, kind, left, right),
                      nullptr);
}

static const Expr *move_into_one(Mover *mover, const Expr *path)
{
    return move_into(mover, (ExprList){&path, 1, 0});
}

static const Expr *move_through_operator(Mover *mover, const Expr *path)
{
    if (path->kind < EXPR_EVENTUALLY)
        return nullptr;
    const Expr *first = path->operands[0];
    if (path->kind == mover->passed_operator)
        return quantify(mover, path->kind, move_into_one(mover, first), nullptr);
    const Expr *goal = path->kind == EXPR_UNTIL ? path->operands[1] : nullptr;
    if (goal && mover->quantifier == EXPR_SOME_PATH)
        goal = move_into_one(mover, goal);
    if (expr_is_path_formula(first) || (goal && expr_is_path_formula(goal)))
        return nullptr;
    return quantify(mover, path->kind, first, goal);
}

/* Takes each operand of the first of the other parts in turn. */
static const Expr *split(Mover *mover, const Parts *parts)
{
    Terms *terms = mover->terms;
    const Expr *junction = parts->others.items[0];
    ExprList cases = {};
    for (size_t i = 0; i < junction->count; i++) {
        ExprList operands = {};
        LIST_PUSH(terms->arena, &operands, junction->operands[i]);
        for (size_t j = 1; j < parts->others.count; j++)
            LIST_PUSH(terms->arena, &operands, parts->others.items[j]);
        for (size_t j = 0; j < parts->next.count; j++)
            LIST_PUSH(terms->arena, &operands,
                      term_modal(terms, EXPR_NEXT, parts->next.items[j], nullptr));
        const Expr *moved = move_into(mover, operands);
        if (!moved)
            return nullptr;
        LIST_PUSH(terms->arena, &cases, moved);
    }
    return term_rebuild(terms, junction, cases);
}

static const Expr *move_into_future(Mover *mover, const Parts *parts)
{
    if (parts->others.count == 0)
        return quantify(mover, EXPR_NEXT, move_into(mover, parts->next), nullptr);
    bool is_alone = parts->others.count == 1 && parts->next.count == 0;
    if (parts->others.items[0]->kind != mover->passed_junction)
        return is_alone ? move_through_operator(mover, parts->others.items[0]) : nullptr;
    if (!is_alone && mover->splits_left == 0)
        return nullptr;
    mover->splits_left -= !is_alone;
    return split(mover, parts);
}

static const Expr *move_into(Mover *mover, ExprList operands)
{
    Parts parts = {};
    for (size_t i = 0; i < operands.count; i++)
        sort_into(mover, operands.items[i], &parts);
    if (parts.next.count + parts.others.count > 0) {
        const Expr *future = move_into_future(mover, &parts);
        if (!future)
            return nullptr;
        LIST_PUSH(mover->terms->arena, &parts.now, future);
    }
    return (mover->passed_junction == EXPR_OR ? term_all : term_any)(mover->terms, parts.now);
}

const Expr *term_quantified(Terms *terms, ExprKind quantifier, const Expr *path)
{
    /* Each split copies the rest of the formula. */
    enum { MOST_SPLITS = 4 };
    bool exists = quantifier == EXPR_SOME_PATH;
    Mover mover = {terms, quantifier, exists ? EXPR_OR : EXPR_AND,
                   exists ? EXPR_EVENTUALLY : EXPR_ALWAYS, MOST_SPLITS};
    const Expr *moved = move_into_one(&mover, path);
    return moved ? moved : term_modal(terms, quantifier, path, nullptr);
}
