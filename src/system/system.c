#include "system/system.h"

#include "base/text.h"

#include <inttypes.h>

System *system_with_own_variables(Arena *arena, const System *system)
{
    System *copy = arena_copy(arena, system, 1, sizeof *system);
    copy->variables.items =
        arena_copy(arena, system->variables.items, system->variables.count, sizeof(Variable));
    copy->variables.capacity = 0;
    return copy;
}

/* Slots form a table with a row per session. A variable that is not per session uses the first. */
size_t system_slot_count(const System *system)
{
    return system->variables.count * system->session_count;
}

size_t system_slot(const System *system, size_t variable, size_t session)
{
    bool per_session = system->variables.items[variable].per_session;
    return variable + (per_session ? (session - 1) * system->variables.count : 0);
}

size_t system_slot_variable(const System *system, size_t slot)
{
    return slot % system->variables.count;
}

size_t system_slot_session(const System *system, size_t slot)
{
    bool per_session = system->variables.items[system_slot_variable(system, slot)].per_session;
    return per_session ? slot / system->variables.count + 1 : 0;
}

bool system_slot_is_used(const System *system, size_t slot)
{
    return slot < system->variables.count || system_slot_session(system, slot) != 0;
}

const Expr *system_variable_expr(Arena *arena, const System *system, size_t variable,
                                 const Expr *session)
{
    const Variable *declared = &system->variables.items[variable];
    return expr_make(arena, (Expr){.kind = EXPR_VARIABLE,
                                   .type = declared->type,
                                   .low = declared->low,
                                   .high = declared->high,
                                   .id = variable,
                                   .per_session = declared->per_session,
                                   .count = session && declared->per_session,
                                   .operands = &session});
}

const Expr *system_self_expr(Arena *arena, const System *system)
{
    int64_t last = (int64_t)system->session_count;
    return expr_make(arena, (Expr){.kind = EXPR_SELF, .low = 1, .high = last});
}

const Expr *system_quantify(Arena *arena, const System *system, ExprKind kind, const Expr *body)
{
    /* An inner quantifier made here has a shallower body, so the depth tells them apart. */
    size_t binder = SIZE_MAX / 2 + body->depth;
    int64_t last = (int64_t)system->session_count;
    const Expr *bound =
        expr_make(arena, (Expr){.kind = EXPR_BOUND, .id = binder, .low = 1, .high = last});
    body = expr_in_session(arena, body, bound);
    return expr_make(
        arena, (Expr){.kind = kind, .id = binder, .high = last, .count = 1, .operands = &body});
}

bool system_event_matches(const Event *event, const Expr *step)
{
    for (size_t i = 0; i < event->tags.count; i++)
        if (index_list_find(&step->ids, event->tags.items[i]) != NONE)
            return true;
    return false;
}

const char *system_value_text(Arena *arena, const Variable *variable, int64_t value)
{
    if (variable->type == TYPE_BOOL)
        return value ? "true" : "false";
    if (variable->type == TYPE_ENUM)
        return variable->value_names.items[value];
    return string_format(arena, "%" PRId64, value);
}

const char *system_agent_text(Arena *arena, const System *system, size_t agent, size_t session)
{
    const Agent *declared = &system->agents.items[agent];
    if (!declared->per_session || session == 0)
        return declared->name;
    return string_format(arena, "%s[%zu]", declared->name, session);
}
