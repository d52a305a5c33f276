#include "logic/instances.h"

#include "logic/rewrite.h"

typedef struct {
    Arena *arena;
    const Expr *session;
    Map barren[2]; /* by truth value: shared subformulae in which nothing was found */
} Lifting;

/* Whether "for every session" in operand `index` may move in front of the operator, when that must
 * hold; or "for some session", when it must not. */
static bool lets_through(const Expr *formula, size_t index, bool holds)
{
    switch (formula->kind) {
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_IMPLIES:
    case EXPR_WRITTEN:
    case EXPR_NEXT:
    case EXPR_PREVIOUSLY:
        return true;
    case EXPR_ALL_PATHS:
    case EXPR_ALWAYS:
    case EXPR_SO_FAR:
        return holds;
    case EXPR_SOME_PATH:
    case EXPR_EVENTUALLY:
    case EXPR_ONCE:
        return !holds;
    case EXPR_UNTIL:
    case EXPR_WEAK_UNTIL:
    case EXPR_SINCE:
        return holds == (index == 0);
    case EXPR_EVERYONE_KNOWS:
    case EXPR_DISTRIBUTED_KNOWLEDGE:
    case EXPR_COMMON_KNOWLEDGE:
        return holds && index == 0;
    default:
        return false;
    }
}

static const Expr *lift(Lifting *job, const Expr *formula, bool holds)
{
    if (!(formula->uses & USES_MODALITY) ||
        map_get_bytes(&job->barren[holds], &formula, sizeof formula) != NONE)
        return nullptr;
    if (formula->kind == (holds ? EXPR_FORALL : EXPR_EXISTS))
        return expr_bind(job->arena, formula->operands[0], formula->id, job->session);
    for (size_t i = 0; i < formula->count; i++) {
        bool negates = expr_negates_operand(formula, i);
        const Expr *lifted = lets_through(formula, i, holds)
                                 ? lift(job, formula->operands[i], holds != negates)
                                 : nullptr;
        if (lifted)
            return expr_with_operand(job->arena, formula, i, lifted);
    }
    map_put_bytes(job->arena, &job->barren[holds], &formula, sizeof formula, 0);
    return nullptr;
}

const Expr *instantiate_universal(Arena *arena, const Expr *formula, bool holds,
                                  const Expr *session)
{
    return lift(&(Lifting){.arena = arena, .session = session}, formula, holds);
}

typedef struct {
    Arena *arena;
    size_t session_count;
    bool spelled_out;
    ExprMemo done;
} Expansion;

static const Expr *expand(void *context, const Expr *formula);

static const Expr *sum(Arena *arena, const Expr *const *terms, size_t count)
{
    if (count == 1)
        return expr_if(arena, terms[0], expr_int(arena, 1), expr_int(arena, 0));
    return expr_binary(arena, EXPR_ADD, sum(arena, terms, count / 2),
                       sum(arena, terms + count / 2, count - count / 2));
}

static bool commutes(ExprKind quantifier, ExprKind modality)
{
    if (quantifier == EXPR_EXISTS)
        return modality == EXPR_ONCE || modality == EXPR_EVENTUALLY;
    return quantifier == EXPR_FORALL && (modality == EXPR_SO_FAR || modality == EXPR_ALWAYS);
}

static const Expr *expand_quantifier(Expansion *job, const Expr *formula)
{
    Arena *arena = job->arena;
    const Expr *body = expr_meaning(formula->operands[0]);
    if (commutes(formula->kind, body->kind)) {
        Expr quantifier = *formula;
        quantifier.text = nullptr;
        const Expr *inner = expand(job, expr_rebuild(arena, &quantifier, body->operands));
        return expr_unary(arena, body->kind, inner);
    }
    job->spelled_out = true;
    const Expr **instances = ARENA_ARRAY(arena, const Expr *, job->session_count);
    for (size_t i = 0; i < job->session_count; i++) {
        budget_poll(arena_budget(arena));
        const Expr *session = expr_int(arena, (int64_t)i + 1);
        instances[i] = expand(job, expr_bind(arena, formula->operands[0], formula->id, session));
    }
    if (formula->kind == EXPR_COUNT)
        return sum(arena, instances, job->session_count);
    return (formula->kind == EXPR_FORALL ? expr_all : expr_any)(arena, instances,
                                                                job->session_count);
}

static const Expr *expand(void *context, const Expr *formula)
{
    Expansion *job = context;
    if (!(formula->uses & USES_MODALITY))
        return formula;
    const Expr *known = expr_recall(&job->done, formula);
    if (known)
        return known;
    bool quantifies = expr_is_binder(formula);
    const Expr *result = quantifies ? expand_quantifier(job, formula)
                                    : expr_rewrite_operands(job->arena, formula, expand, job);
    if (quantifies && formula->text)
        result = expr_written(job->arena, formula->text, formula->position, result);
    return expr_remember(job->arena, &job->done, formula, result);
}

const Expr *expand_quantifiers(Arena *arena, const Expr *formula, size_t session_count,
                               bool *spelled_out)
{
    Expansion job = {.arena = arena, .session_count = session_count};
    const Expr *result = expand(&job, formula);
    *spelled_out |= job.spelled_out;
    return result;
}
