#include "check/pointers.h"

static void mark(System *system, const Expr *expr)
{
    expr = expr_meaning(expr);
    if (expr->kind != EXPR_VARIABLE)
        return;
    Variable *variable = &system->variables.items[expr->id];
    variable->is_pointer = !variable->per_session && variable->type == TYPE_INT &&
                           (variable->low == 0 || variable->low == 1) &&
                           variable->high == (int64_t)system->session_count;
}

static void mark_indexes(System *system, const Expr *expr)
{
    if (!(expr->uses & USES_IDENTITY))
        return;
    if (expr->per_session && expr_session(expr))
        mark(system, expr_session(expr));
    bool is_equality = expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL;
    for (size_t i = 0; i < expr->count; i++) {
        if (is_equality && expr_meaning(expr->operands[i])->kind == EXPR_SELF)
            mark(system, expr->operands[1 - i]);
        mark_indexes(system, expr->operands[i]);
    }
}

const System *with_pointers_marked(Arena *arena, const System *system)
{
    if (system->session_count < 2)
        return system;
    System *marked = system_with_own_variables(arena, system);
    for (size_t event = 0; event < system->events.count; event++) {
        AssignmentList assignments = system->events.items[event].assignments;
        mark_indexes(marked, system->events.items[event].guard);
        for (size_t i = 0; i < assignments.count; i++) {
            const Assignment *assignment = &assignments.items[i];
            mark_indexes(marked, assignment->value);
            if (assignment->session)
                mark(marked, assignment->session);
            if (expr_meaning(assignment->value)->kind == EXPR_SELF)
                mark(marked, system_variable_expr(arena, system, assignment->variable, nullptr));
        }
    }
    return marked;
}
