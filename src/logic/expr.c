#include "logic/expr.h"

#include "logic/rewrite.h"

#include <assert.h>
#include <stdckdint.h>

static int64_t clamp(int64_t value)
{
    return value > EXPR_MAX_MAGNITUDE    ? EXPR_MAX_MAGNITUDE
           : value < -EXPR_MAX_MAGNITUDE ? -EXPR_MAX_MAGNITUDE
                                         : value;
}

int64_t expr_apply(ExprKind kind, int64_t left, int64_t right)
{
    int64_t result;
    bool rounds_up = (kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && right != 0 &&
                     left % right != 0 && (left < 0) != (right < 0);
    switch (kind) {
    case EXPR_ADD:
        return ckd_add(&result, left, right) ? clamp(left) : clamp(result);
    case EXPR_SUBTRACT:
        return ckd_sub(&result, left, right) ? clamp(left) : clamp(result);
    case EXPR_MULTIPLY:
        if (ckd_mul(&result, left, right))
            return (left < 0) == (right < 0) ? EXPR_MAX_MAGNITUDE : -EXPR_MAX_MAGNITUDE;
        return clamp(result);
    case EXPR_DIVIDE:
        return right == 0 ? 0 : left / right - rounds_up;
    case EXPR_REMAINDER:
        return right == 0 ? 0 : left % right + (rounds_up ? right : 0);
    case EXPR_EQUAL:
        return left == right;
    case EXPR_NOT_EQUAL:
        return left != right;
    case EXPR_LESS:
        return left < right;
    case EXPR_LESS_EQUAL:
        return left <= right;
    case EXPR_GREATER:
        return left > right;
    default:
        assert(kind == EXPR_GREATER_EQUAL);
        return left >= right;
    }
}

static void widen(Expr *expr, int64_t value)
{
    if (value < expr->low)
        expr->low = value;
    if (value > expr->high)
        expr->high = value;
}

/* Each operator is monotone in both operands on either side of a zero divisor, so its extremes lie
 * at the corners or next to that zero. */
static void bound_arithmetic(Expr *expr)
{
    const Expr *left = expr->operands[0];
    const Expr *right = expr->operands[1];
    expr->type = TYPE_INT;
    expr->low = expr->high = expr_apply(expr->kind, left->low, right->low);
    if (expr->kind == EXPR_REMAINDER && (left->low < left->high || right->low < right->high)) {
        expr->low = right->low < 0 ? right->low + 1 : 0;
        expr->high = right->high > 0 ? right->high - 1 : 0;
        return;
    }
    const int64_t corners[] = {right->low, right->high, -1, 0, 1};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        if (corners[i] < right->low || corners[i] > right->high)
            continue;
        widen(expr, expr_apply(expr->kind, left->low, corners[i]));
        widen(expr, expr_apply(expr->kind, left->high, corners[i]));
    }
}

static void take_type(Expr *expr, const Expr *from)
{
    expr->type = from->type;
    expr->low = from->low;
    expr->high = from->high;
}

static void derive_type(Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
        expr->high = expr->low = clamp(expr->low);
        break;
    case EXPR_VARIABLE:
        break;
    case EXPR_SELF:
    case EXPR_BOUND:
    case EXPR_COUNT:
        expr->type = TYPE_INT;
        break;
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_REMAINDER:
        bound_arithmetic(expr);
        break;
    case EXPR_IF:
        take_type(expr, expr->operands[1]);
        widen(expr, expr->operands[2]->low);
        widen(expr, expr->operands[2]->high);
        break;
    case EXPR_WRITTEN:
        take_type(expr, expr->operands[0]);
        break;
    default:
        expr->type = TYPE_BOOL;
        expr->low = 0;
        expr->high = 1;
    }
}

static bool takes_session(ExprKind kind)
{
    return kind == EXPR_VARIABLE || kind == EXPR_PREDICATE || kind == EXPR_STEP ||
           kind == EXPR_AGENT;
}

static bool is_plain_session(const Expr *expr)
{
    ExprKind kind = expr_meaning(expr)->kind;
    return kind == EXPR_SELF || kind == EXPR_BOUND;
}

static unsigned derive_session_uses(const Expr *expr, unsigned uses)
{
    if (expr->count == 0)
        return expr->per_session ? uses | USES_SELF : uses;
    const Expr *session = expr->operands[0];
    if (is_plain_session(session) || (expr->kind == EXPR_AGENT && expr_is_constant(session, 0)))
        return uses & ~(unsigned)USES_IDENTITY;
    return uses | USES_IDENTITY;
}

static unsigned derive_uses(const Expr *expr)
{
    ExprKind kind = expr->kind;
    unsigned uses = 0;
    for (size_t i = 0; i < expr->count; i++)
        uses |= expr->operands[i]->uses;
    if (takes_session(kind))
        uses = derive_session_uses(expr, uses);
    if (kind == EXPR_VARIABLE || kind == EXPR_PREDICATE || kind == EXPR_STUCK)
        uses |= USES_STATE;
    if (kind == EXPR_CHOSEN)
        uses |= USES_CHOICE;
    if (kind == EXPR_SELF)
        uses |= USES_SELF;
    if (is_plain_session(expr))
        uses |= USES_IDENTITY;
    if ((kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL) && is_plain_session(expr->operands[0]) &&
        is_plain_session(expr->operands[1]))
        uses &= ~(unsigned)USES_IDENTITY;
    if (kind >= EXPR_STEP && kind <= EXPR_EVERYWHERE)
        uses |= USES_MODALITY;
    if (kind == EXPR_STEP)
        uses |= USES_OPEN_STEP;
    if (kind >= EXPR_NEXT && kind <= EXPR_SO)
        uses |= USES_OPEN_FUTURE;
    if (expr_is_past_operator(expr))
        uses |= USES_PAST;
    if (kind >= EXPR_ALL_PATHS && kind <= EXPR_EVERYWHERE)
        uses = (uses | USES_BRANCHING) & ~(unsigned)(USES_OPEN_STEP | USES_OPEN_FUTURE);
    return uses;
}

const Expr *expr_make(Arena *arena, Expr shape)
{
    Expr *expr = arena_copy(arena, &shape, 1, sizeof shape);
    expr->operands = arena_copy(arena, shape.operands, shape.count, sizeof *shape.operands);
    expr->depth = 1;
    for (size_t i = 0; i < expr->count; i++)
        if (expr->operands[i]->depth >= expr->depth)
            expr->depth = expr->operands[i]->depth + 1;
    expr->uses = derive_uses(expr);
    derive_type(expr);
    return expr;
}

const Expr *expr_rebuild(Arena *arena, const Expr *original, const Expr *const *operands)
{
    Expr shape = *original;
    shape.operands = operands;
    return expr_make(arena, shape);
}

const Expr *expr_bool(bool value)
{
    static const Expr constants[] = {
        {.kind = EXPR_CONSTANT, .type = TYPE_BOOL, .depth = 1, .low = 0, .high = 0},
        {.kind = EXPR_CONSTANT, .type = TYPE_BOOL, .depth = 1, .low = 1, .high = 1},
    };
    return &constants[value];
}

const Expr *expr_int(Arena *arena, int64_t value)
{
    return expr_make(arena, (Expr){.kind = EXPR_CONSTANT, .type = TYPE_INT, .low = value});
}

const Expr *expr_unary(Arena *arena, ExprKind kind, const Expr *operand)
{
    return expr_make(arena, (Expr){.kind = kind, .count = 1, .operands = &operand});
}

const Expr *expr_binary(Arena *arena, ExprKind kind, const Expr *left, const Expr *right)
{
    const Expr *operands[] = {left, right};
    return expr_make(arena, (Expr){.kind = kind, .count = 2, .operands = operands});
}

const Expr *expr_written(Arena *arena, const char *text, Position position, const Expr *meaning)
{
    Expr shape = {.kind = EXPR_WRITTEN, .count = 1, .operands = &meaning};
    shape.text = text;
    shape.position = position;
    return expr_make(arena, shape);
}

const Expr *expr_not(Arena *arena, const Expr *operand)
{
    if (operand->kind == EXPR_CONSTANT)
        return expr_bool(!operand->low);
    return operand->kind == EXPR_NOT ? operand->operands[0] : expr_unary(arena, EXPR_NOT, operand);
}

static const Expr *junction(Arena *arena, ExprKind kind, const Expr *const *operands, size_t count)
{
    /* Only short operands are spliced in, so that growing a chain pairwise is not quadratic. */
    enum { LONGEST_SPLICED = 64 };
    bool neutral = kind == EXPR_AND;
    ExprList kept = {};
    for (size_t i = 0; i < count; i++) {
        const Expr *operand = operands[i];
        if (operand->kind == EXPR_CONSTANT && operand->low != neutral)
            return expr_bool(!neutral);
        if (operand->kind == kind && operand->count <= LONGEST_SPLICED && !operand->text)
            for (size_t j = 0; j < operand->count; j++)
                LIST_PUSH(arena, &kept, operand->operands[j]);
        else if (operand->kind != EXPR_CONSTANT)
            LIST_PUSH(arena, &kept, operand);
    }
    if (kept.count < 2)
        return kept.count ? kept.items[0] : expr_bool(neutral);
    return expr_make(arena, (Expr){.kind = kind, .count = kept.count, .operands = kept.items});
}

const Expr *expr_all(Arena *arena, const Expr *const *operands, size_t count)
{
    return junction(arena, EXPR_AND, operands, count);
}

const Expr *expr_any(Arena *arena, const Expr *const *operands, size_t count)
{
    return junction(arena, EXPR_OR, operands, count);
}

const Expr *expr_and(Arena *arena, const Expr *left, const Expr *right)
{
    return expr_all(arena, (const Expr *[]){left, right}, 2);
}

const Expr *expr_or(Arena *arena, const Expr *left, const Expr *right)
{
    return expr_any(arena, (const Expr *[]){left, right}, 2);
}

const Expr *expr_if(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise)
{
    if (condition->kind == EXPR_CONSTANT || then == otherwise)
        return condition->low ? then : otherwise;
    const Expr *operands[] = {condition, then, otherwise};
    return expr_make(arena, (Expr){.kind = EXPR_IF, .count = 3, .operands = operands});
}

const Expr *expr_meaning(const Expr *expr)
{
    while (expr->kind == EXPR_WRITTEN)
        expr = expr->operands[0];
    return expr;
}

bool expr_is_constant(const Expr *expr, int64_t value)
{
    expr = expr_meaning(expr);
    return expr->kind == EXPR_CONSTANT && expr->low == value;
}

bool expr_is_binder(const Expr *expr)
{
    return expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS || expr->kind == EXPR_COUNT;
}

bool expr_is_past_operator(const Expr *expr)
{
    return expr->kind >= EXPR_PREVIOUSLY && expr->kind <= EXPR_SINCE;
}

bool expr_is_path_formula(const Expr *expr)
{
    return expr->uses & (USES_OPEN_STEP | USES_OPEN_FUTURE);
}

bool expr_negates_operand(const Expr *expr, size_t index)
{
    return expr->kind == EXPR_NOT || (expr->kind == EXPR_IMPLIES && index == 0);
}

const Expr *expr_session(const Expr *expr)
{
    return expr->count ? expr->operands[0] : nullptr;
}

typedef struct {
    Arena *arena;
    Arena *scratch;
    size_t binder; /* NONE: `self` is what is replaced */
    const Expr *session;
    ExprMemo done;
} Substitution;

static const Expr *substitute(void *context, const Expr *expr)
{
    Substitution *job = context;
    if (job->binder == NONE) {
        if (!(expr->uses & USES_SELF))
            return expr;
        if (expr->kind == EXPR_SELF)
            return job->session;
        if (expr->count == 0) {
            Expr shape = *expr;
            shape.count = 1;
            return expr_rebuild(job->arena, &shape, &job->session);
        }
    } else if (expr->id == job->binder) {
        if (expr->kind == EXPR_BOUND)
            return job->session;
        if (expr_is_binder(expr))
            return expr;
    }
    const Expr *known = expr_recall(&job->done, expr);
    if (known)
        return known;
    return expr_remember(job->scratch, &job->done, expr,
                         expr_rewrite_operands(job->arena, expr, substitute, job));
}

const Expr *expr_bind(Arena *arena, const Expr *expr, size_t binder, const Expr *session)
{
    Substitution job = {arena, arena_new(arena), binder, .session = session};
    const Expr *result = substitute(&job, expr);
    arena_free(job.scratch);
    return result;
}

const Expr *expr_in_session(Arena *arena, const Expr *expr, const Expr *session)
{
    return expr_bind(arena, expr, NONE, session);
}
