/* Writes out the variables, agents and events of each session. */
#include "export/flat.h"

static void add_agents(Flat *flat)
{
    const System *original = flat->original;
    flat->first_copy_of_agent = ARENA_ARRAY(flat->arena, size_t, original->agents.count);
    for (size_t agent = 0; agent < original->agents.count; agent++) {
        const Agent *declared = &original->agents.items[agent];
        size_t last = declared->per_session ? original->session_count : 0;
        flat->first_copy_of_agent[agent] = flat->system.agents.count;
        for (size_t session = declared->per_session; session <= last; session++) {
            LIST_PUSH(flat->arena, &flat->system.agents, (Agent){.name = declared->name});
            LIST_PUSH(flat->arena, &flat->agent_origins, (Origin){agent, session});
        }
    }
}

size_t flat_agent(const Flat *flat, size_t agent, size_t session)
{
    if (agent == NONE || !flat->original->agents.items[agent].per_session)
        return agent == NONE ? NONE : flat->first_copy_of_agent[agent];
    return session ? flat->first_copy_of_agent[agent] + session - 1 : NONE;
}

static void add_variables(Flat *flat, size_t session)
{
    const System *original = flat->original;
    for (size_t i = 0; i < original->variables.count; i++) {
        size_t index = original->variable_order.count ? original->variable_order.items[i] : i;
        Variable copy = original->variables.items[index];
        if (copy.per_session != (session != 0))
            continue;
        copy.per_session = false;
        copy.owner = flat_agent(flat, copy.owner, session);
        flat->variable_of_slot[system_slot(original, index, session)] =
            flat->system.variables.count;
        LIST_PUSH(flat->arena, &flat->system.variables, copy);
        LIST_PUSH(flat->arena, &flat->variable_origins, (Origin){index, session});
    }
}

static void add_observations(Flat *flat, size_t copy)
{
    const System *original = flat->original;
    Origin agent = flat->agent_origins.items[copy];
    for (size_t variable = 0; variable < flat->variable_origins.count; variable++) {
        Origin origin = flat->variable_origins.items[variable];
        if ((agent.session == 0 || origin.session == 0 || origin.session == agent.session) &&
            index_list_find(&original->agents.items[agent.index].observes, origin.index) != NONE)
            LIST_PUSH(flat->arena, &flat->system.agents.items[copy].observes, variable);
    }
}

/* Also narrows the guard to where the value is in range and agrees with the earlier effects. */
static void add_effect(Flat *flat, FlatEvent *event, Effect effect)
{
    Terms *terms = &flat->terms;
    if (expr_is_constant(effect.when, false))
        return;
    const Variable *variable = &flat->system.variables.items[effect.variable];
    const Expr *fits = term_and(
        terms, term_apply(terms, EXPR_GREATER_EQUAL, effect.value, term_int(terms, variable->low)),
        term_apply(terms, EXPR_LESS_EQUAL, effect.value, term_int(terms, variable->high)));
    event->guard = term_and(terms, event->guard, term_implies(terms, effect.when, fits));
    if (!expr_is_constant(fits, false) && variable->low < variable->high)
        LIST_PUSH(flat->arena, &event->effects, effect);
}

static void require_agreement(Flat *flat, FlatEvent *event, size_t first_new)
{
    Terms *terms = &flat->terms;
    for (size_t i = first_new; i < event->effects.count; i++) {
        for (size_t j = 0; j < first_new; j++) {
            const Effect *one = &event->effects.items[i];
            const Effect *other = &event->effects.items[j];
            if (one->variable != other->variable)
                continue;
            const Expr *agree = term_apply(terms, EXPR_EQUAL, one->value, other->value);
            event->guard =
                term_and(terms, event->guard,
                         term_implies(terms, term_and(terms, one->when, other->when), agree));
        }
    }
}

static void add_value(Flat *flat, FlatEvent *event, const Assignment *assignment, size_t self,
                      size_t session, const Expr *applies)
{
    size_t slot = system_slot(flat->original, assignment->variable, session);
    CaseList cases = flat_number(flat, assignment->value, self);
    for (size_t i = 0; i < cases.count; i++)
        add_effect(flat, event,
                   (Effect){flat->variable_of_slot[slot],
                            term_and(&flat->terms, applies, cases.items[i].when),
                            cases.items[i].value});
}

static void add_assignment(Flat *flat, FlatEvent *event, const Assignment *assignment)
{
    const System *original = flat->original;
    const Expr *takes_part = original->events.items[event->origin.index].takes_part;
    size_t self = event->origin.session;
    if (!original->variables.items[assignment->variable].per_session) {
        add_value(flat, event, assignment, self, 0, expr_bool(true));
    } else if (self != 0 || assignment->session) {
        CaseList targets = flat_session(flat, assignment->session, self);
        for (size_t i = 0; i < targets.count; i++) {
            Case target = targets.items[i];
            if (target.value->low != 0)
                add_value(flat, event, assignment, self, (size_t)target.value->low, target.when);
            else
                event->guard =
                    term_and(&flat->terms, event->guard, term_not(&flat->terms, target.when));
        }
    } else {
        for (size_t session = 1; session <= original->session_count; session++)
            add_value(flat, event, assignment, session, session,
                      takes_part ? flat_condition(flat, takes_part, session) : expr_bool(true));
    }
}

static void add_events(Flat *flat, size_t session, ExprList *guards)
{
    for (size_t index = 0; index < flat->original->events.count; index++) {
        const Event *declared = &flat->original->events.items[index];
        if (declared->per_session != (session != 0))
            continue;
        FlatEvent event = {.origin = {index, session},
                           .agent = flat_agent(flat, declared->agent, session),
                           .guard = flat_condition(flat, declared->guard, session)};
        for (size_t i = 0; i < declared->assignments.count; i++) {
            size_t first_new = event.effects.count;
            add_assignment(flat, &event, &declared->assignments.items[i]);
            require_agreement(flat, &event, first_new);
        }
        if (expr_is_constant(event.guard, false))
            continue;
        LIST_PUSH(flat->arena, &flat->events, event);
        LIST_PUSH(flat->arena, guards, event.guard);
    }
}

Flat *flat_new(Arena *arena, const System *original)
{
    size_t sessions = original->session_count;
    Flat *flat = ARENA_NEW(arena, Flat);
    *flat = (Flat){arena, original, .system.session_count = 1,
                   .terms = {.arena = arena, .system = &flat->system}};
    flat->variable_of_slot = ARENA_ARRAY(arena, size_t, system_slot_count(original));
    flat->translated = ARENA_ARRAY(arena, ExprMemo, sessions + 1);
    add_agents(flat);
    for (size_t session = 1; session <= sessions; session++)
        add_variables(flat, session);
    add_variables(flat, 0);
    for (size_t agent = 0; agent < flat->system.agents.count; agent++)
        add_observations(flat, agent);

    ExprList guards = {};
    ExprList initial = {};
    for (size_t session = 0; session <= sessions; session++)
        add_events(flat, session, &guards);
    for (size_t session = 1; session <= sessions; session++)
        LIST_PUSH(arena, &initial, flat_condition(flat, original->initial, session));
    flat->initial = term_all(&flat->terms, initial);
    flat->stuck = term_not(&flat->terms, term_any(&flat->terms, guards));
    LIST_PUSH(arena, &flat->events, (FlatEvent){{NONE, 0}, NONE, flat->stuck, {}});
    return flat;
}
