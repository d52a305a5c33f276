/* The concrete value of an expression. */
#include "system/interpreter.h"

#include <assert.h>

typedef struct Binding {
    const struct Binding *outer;
    size_t binder;
    size_t session;
} Binding;

typedef struct {
    Arena *arena;
    const System *system;
    const int64_t *state;
    size_t self;
    const Step *step;
    const Binding *bindings;
} Scope;

static int64_t value_of(const Scope *scope, const Expr *expr);

/* 0 if the operand names no session. */
static size_t session_of(const Scope *scope, const Expr *expr)
{
    if (!expr_session(expr))
        return scope->self ? scope->self : 1;
    int64_t session = value_of(scope, expr_session(expr));
    return session >= 1 && (size_t)session <= scope->system->session_count ? (size_t)session : 0;
}

static bool holds_in_session(const Scope *scope, const Expr *condition, size_t session)
{
    Scope inner = *scope;
    inner.self = session;
    return session != 0 && value_of(&inner, condition);
}

static bool step_matches(const Scope *scope, const Expr *expr)
{
    if (!scope->step || scope->step->event == NONE)
        return false;
    const Event *event = &scope->system->events.items[scope->step->event];
    bool tagged = system_event_matches(event, expr);
    if (!tagged || !expr->per_session)
        return tagged;
    size_t session = session_of(scope, expr);
    if (event->per_session)
        return session == scope->step->session;
    return holds_in_session(scope, event->takes_part ? event->takes_part : expr_bool(true),
                            session);
}

static int64_t count_sessions(const Scope *scope, const Expr *expr)
{
    Binding binding = {scope->bindings, expr->id, 0};
    Scope inner = *scope;
    inner.bindings = &binding;
    int64_t count = 0;
    for (binding.session = 1; binding.session <= scope->system->session_count; binding.session++)
        count += value_of(&inner, expr->operands[0]);
    return count;
}

static int64_t bound_session(const Scope *scope, size_t binder)
{
    const Binding *binding = scope->bindings;
    while (binding->binder != binder)
        binding = binding->outer;
    return (int64_t)binding->session;
}

static bool some_operand_is(const Scope *scope, const Expr *expr, int64_t value)
{
    for (size_t i = 0; i < expr->count; i++)
        if (value_of(scope, expr->operands[i]) == value)
            return true;
    return false;
}

static int64_t value_of(const Scope *scope, const Expr *expr)
{
    const System *system = scope->system;
    const Expr *const *operands = expr->operands;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return expr->low;
    case EXPR_VARIABLE: {
        size_t session = session_of(scope, expr);
        return session ? scope->state[system_slot(system, expr->id, session)] : expr->low;
    }
    case EXPR_PREDICATE:
        return holds_in_session(scope, system->predicates.items[expr->id], session_of(scope, expr));
    case EXPR_SELF:
        return (int64_t)session_of(scope, expr);
    case EXPR_BOUND:
        return bound_session(scope, expr->id);
    case EXPR_CHOSEN:
        return scope->step && scope->step->actions &&
               scope->step->actions[expr->id] == expr->action;
    case EXPR_STUCK:
        return interpreter_is_dead_end(scope->arena, system, scope->state);
    case EXPR_STEP:
        return step_matches(scope, expr);
    case EXPR_IF:
        return value_of(scope, operands[value_of(scope, operands[0]) ? 1 : 2]);
    case EXPR_NOT:
        return !value_of(scope, operands[0]);
    case EXPR_AND:
        return !some_operand_is(scope, expr, false);
    case EXPR_OR:
        return some_operand_is(scope, expr, true);
    case EXPR_IMPLIES:
        return !value_of(scope, operands[0]) || value_of(scope, operands[1]);
    case EXPR_IFF:
        return value_of(scope, operands[0]) == value_of(scope, operands[1]);
    case EXPR_FORALL:
        return count_sessions(scope, expr) == (int64_t)system->session_count;
    case EXPR_EXISTS:
        return count_sessions(scope, expr) > 0;
    case EXPR_COUNT:
        return count_sessions(scope, expr);
    case EXPR_WRITTEN:
        return value_of(scope, operands[0]);
    default:
        assert(expr->kind >= EXPR_ADD && expr->kind <= EXPR_GREATER_EQUAL);
        return expr_apply(expr->kind, value_of(scope, operands[0]), value_of(scope, operands[1]));
    }
}

int64_t interpreter_value(Arena *arena, const System *system, const Expr *expr,
                          const int64_t *state, size_t self, const Step *step)
{
    return value_of(&(Scope){arena, system, state, self, step, nullptr}, expr);
}
