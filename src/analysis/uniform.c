#include "analysis/uniform.h"

#include "system/interpreter.h"

/* Each fixed view deepens a protocol's conditions by a level. */
enum { MOST_VIEWS_FIXED = EXPR_MAX_DEPTH };

typedef struct {
    IndexList agents;
    UniformVisit *visit;
    void *context;
} Enumeration;

static const Expr *two_or_more(Arena *arena, const Expr *const *conditions, size_t count)
{
    if (count < 2)
        return expr_bool(false);
    size_t half = count / 2;
    const Expr *cases[] = {two_or_more(arena, conditions, half),
                           two_or_more(arena, conditions + half, count - half),
                           expr_and(arena, expr_any(arena, conditions, half),
                                    expr_any(arena, conditions + half, count - half))};
    return expr_any(arena, cases, COUNT_OF(cases));
}

static const Expr *view_in(Arena *arena, const System *system, size_t agent, const int64_t *state)
{
    const IndexList *observes = &system->agents.items[agent].observes;
    const Expr **values = ARENA_ARRAY(arena, const Expr *, observes->count);
    for (size_t i = 0; i < observes->count; i++)
        values[i] = expr_binary(arena, EXPR_EQUAL,
                                system_variable_expr(arena, system, observes->items[i], nullptr),
                                expr_int(arena, state[observes->items[i]]));
    return expr_all(arena, values, observes->count);
}

static const System *with_choice(Arena *arena, const System *system, size_t agent, const Expr *view,
                                 size_t chosen)
{
    System *fixed = arena_copy(arena, system, 1, sizeof *system);
    fixed->components.items =
        arena_copy(arena, system->components.items, system->components.count, sizeof(Component));
    Component *component = &fixed->components.items[agent];
    component->allowed =
        arena_copy(arena, component->allowed, component->actions.count, sizeof(const Expr *));
    for (size_t action = 0; action < component->actions.count; action++)
        if (action != chosen)
            component->allowed[action] =
                expr_and(arena, component->allowed[action], expr_not(arena, view));
    return fixed;
}

static void enumerate(const Enumeration *job, Arena *parent, const System *system, size_t depth);

static void branch(const Enumeration *job, Arena *arena, const System *system, size_t agent,
                   const int64_t *state, size_t depth)
{
    const Component *component = &system->components.items[agent];
    const Expr *view = view_in(arena, system, agent, state);
    for (size_t action = 0; action < component->actions.count; action++)
        if (interpreter_value(arena, system, component->allowed[action], state, 0, nullptr))
            enumerate(job, arena, with_choice(arena, system, agent, view, action), depth + 1);
}

/* Branches at the first choice along a run, which so is reached whatever is fixed later. */
static void branch_along(const Enumeration *job, Arena *arena, const System *system,
                         const Expr *const *has_choice, const Trace *trace, size_t depth)
{
    int64_t *state = interpreter_state_at(arena, system, trace, 0);
    for (size_t at = 0;; at++) {
        for (size_t i = 0; i < job->agents.count; i++) {
            if (interpreter_value(arena, system, has_choice[i], state, 0, nullptr)) {
                branch(job, arena, system, job->agents.items[i], state, depth);
                return;
            }
        }
        interpreter_apply(&trace->steps.items[at], state);
    }
}

static void enumerate(const Enumeration *job, Arena *parent, const System *system, size_t depth)
{
    if (depth > MOST_VIEWS_FIXED)
        budget_stop(arena_budget(parent), STOP_LIMIT);
    Arena *arena = arena_new(parent);
    const Expr **has_choice = ARENA_ARRAY(arena, const Expr *, job->agents.count);
    for (size_t i = 0; i < job->agents.count; i++) {
        const Component *component = &system->components.items[job->agents.items[i]];
        has_choice[i] = two_or_more(arena, component->allowed, component->actions.count);
    }
    Arena *engine = arena_new(arena);
    Checker *checker = checker_new(engine, system);
    Claim no_choice = {CLAIM_NEVER, .formula = expr_any(arena, has_choice, job->agents.count)};
    Answer answer = checker_decide(checker, arena, &no_choice, WANT_COUNTEREXAMPLE);
    if (answer.holds)
        job->visit(job->context, checker);
    arena_free(engine);
    if (!answer.holds)
        branch_along(job, arena, system, has_choice, answer.trace, depth);
    arena_free(arena);
}

void uniform_visit_models(Arena *arena, const System *system, IndexList agents, UniformVisit *visit,
                          void *context)
{
    enumerate(&(Enumeration){agents, visit, context}, arena, system, 0);
}
