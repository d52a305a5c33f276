#include "check/broadcasts.h"

/* Looks no deeper than people write, since shared subexpressions are met once for each use. */
enum { DEEPEST = 12, FEWEST_VALUES = 4 };

typedef bool VariableTest(const System *system, const Expr *variable);

static bool reads(const System *system, const Expr *expr, VariableTest *test, unsigned depth)
{
    if (expr->kind == EXPR_VARIABLE)
        return test(system, expr);
    if (depth == 0 || expr_is_binder(expr))
        return false;
    for (size_t i = 0; i < expr->count; i++)
        if (reads(system, expr->operands[i], test, depth - 1))
            return true;
    return false;
}

static bool is_broadcast(const System *system, const Expr *variable)
{
    return system->variables.items[variable->id].is_broadcast;
}

bool broadcasts_read_by(const System *system, const Expr *expr)
{
    return reads(system, expr, is_broadcast, DEEPEST);
}

static bool has_many_values(const Variable *variable)
{
    return variable->role == ROLE_DATA && variable->high - variable->low >= FEWEST_VALUES - 1;
}

static bool is_own_data(const System *system, const Expr *variable)
{
    return variable->per_session && has_many_values(&system->variables.items[variable->id]);
}

static bool mark(Variable *variable)
{
    variable->is_broadcast =
        !variable->per_session && !variable->is_pointer && has_many_values(variable);
    return variable->is_broadcast;
}

/* Marks the shared variables that are `related` to a session's data, or compared with it. Returns
 * whether there are any. */
static bool mark_in(System *system, const Expr *expr, bool related, unsigned depth)
{
    if (expr->kind == EXPR_VARIABLE)
        return related && mark(&system->variables.items[expr->id]);
    if (expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_GREATER_EQUAL)
        related = reads(system, expr, is_own_data, DEEPEST);
    bool found = false;
    for (size_t i = 0; depth > 0 && i < expr->count; i++)
        found |= mark_in(system, expr->operands[i], related, depth - 1);
    return found;
}

const System *with_broadcasts_marked(Arena *arena, const System *system)
{
    if (system->session_count < 2)
        return nullptr;
    System *marked = system_with_own_variables(arena, system);
    bool found = false;
    for (size_t event = 0; event < system->events.count; event++) {
        AssignmentList assignments = system->events.items[event].assignments;
        found |= mark_in(marked, system->events.items[event].guard, false, DEEPEST);
        for (size_t i = 0; i < assignments.count; i++) {
            Variable *target = &marked->variables.items[assignments.items[i].variable];
            const Expr *value = assignments.items[i].value;
            found |=
                mark_in(marked, value, target->per_session && has_many_values(target), DEEPEST);
            found |= reads(system, value, is_own_data, DEEPEST) && mark(target);
        }
    }
    return found ? marked : nullptr;
}
