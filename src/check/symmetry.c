/* A session's number may be an index, be stored in a pointer, and be compared with another or with
 * something that all sessions compare alike with. Any other use tells sessions apart. */
#include "check/symmetry.h"

#include "base/map.h"

typedef struct {
    Arena *scratch;
    const System *system;
    bool has_pointers;
    Map passed;
} Survey;

static bool is_session(const Survey *survey, const Expr *expr)
{
    expr = expr_meaning(expr);
    if (expr->kind == EXPR_VARIABLE)
        return survey->system->variables.items[expr->id].is_pointer;
    return expr->kind == EXPR_SELF || expr->kind == EXPR_BOUND;
}

static bool is_session_or_none(const Survey *survey, const Expr *expr)
{
    return is_session(survey, expr) || expr_is_constant(expr, 0);
}

static bool compares_sessions_alike(const Survey *survey, const Expr *comparison)
{
    const Expr *left = comparison->operands[0];
    const Expr *right = comparison->operands[1];
    ExprKind kind = comparison->kind;
    int64_t last = (int64_t)survey->system->session_count;
    bool session_first = is_session(survey, left);
    if (session_first && is_session(survey, right))
        return kind <= EXPR_NOT_EQUAL;
    const Expr *other = session_first ? right : left;
    if (other->low != other->high || !is_session(survey, session_first ? left : right))
        return false;
    if (kind <= EXPR_NOT_EQUAL)
        return other->low < 1 || other->low > last;
    return session_first ? expr_apply(kind, 1, other->low) == expr_apply(kind, last, other->low)
                         : expr_apply(kind, other->low, 1) == expr_apply(kind, other->low, last);
}

static bool is_symmetric(Survey *survey, const Expr *expr)
{
    if (!expr || (!survey->has_pointers && !(expr->uses & USES_IDENTITY)) ||
        map_get_bytes(&survey->passed, &expr, sizeof expr) != NONE)
        return true;
    if (is_session(survey, expr))
        return false;
    if (expr->per_session && expr_session(expr))
        return is_session_or_none(survey, expr_session(expr));
    if (expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_GREATER_EQUAL &&
        compares_sessions_alike(survey, expr))
        return true;
    for (size_t i = 0; i < expr->count; i++)
        if (!is_symmetric(survey, expr->operands[i]))
            return false;
    map_put_bytes(survey->scratch, &survey->passed, &expr, sizeof expr, 0);
    return true;
}

static bool event_is_symmetric(Survey *survey, const Event *event)
{
    for (size_t i = 0; i < event->assignments.count; i++) {
        const Assignment *assignment = &event->assignments.items[i];
        if (assignment->session && !is_session(survey, assignment->session))
            return false;
        if (survey->system->variables.items[assignment->variable].is_pointer
                ? !is_session_or_none(survey, assignment->value)
                : !is_symmetric(survey, assignment->value))
            return false;
    }
    return is_symmetric(survey, event->guard) && is_symmetric(survey, event->takes_part);
}

static Survey survey_of(Arena *arena, const System *system)
{
    Survey survey = {.scratch = arena_new(arena), .system = system};
    for (size_t i = 0; i < system->variables.count; i++)
        survey.has_pointers |= system->variables.items[i].is_pointer;
    return survey;
}

bool system_is_symmetric(Arena *arena, const System *system, FairnessList fairness)
{
    Survey survey = survey_of(arena, system);
    bool symmetric = is_symmetric(&survey, system->initial);
    for (size_t i = 0; symmetric && i < system->predicates.count; i++)
        symmetric = is_symmetric(&survey, system->predicates.items[i]);
    for (size_t i = 0; symmetric && i < system->events.count; i++)
        symmetric = event_is_symmetric(&survey, &system->events.items[i]);
    for (size_t i = 0; symmetric && i < fairness.count; i++)
        symmetric = is_symmetric(&survey, fairness.items[i].request) &&
                    is_symmetric(&survey, fairness.items[i].response);
    arena_free(survey.scratch);
    return symmetric;
}

bool formula_is_symmetric(Arena *arena, const System *system, const Expr *formula)
{
    Survey survey = survey_of(arena, system);
    bool symmetric = is_symmetric(&survey, formula);
    arena_free(survey.scratch);
    return symmetric;
}
