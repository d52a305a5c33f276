#include "system/interpreter.h"

#include "system/changes.h"
#include "system/joint_steps.h"

#include <string.h>

bool interpreter_is_initial(Arena *arena, const System *system, const int64_t *state)
{
    for (size_t slot = 0; slot < system_slot_count(system); slot++) {
        const Variable *variable = &system->variables.items[system_slot_variable(system, slot)];
        if (system_slot_is_used(system, slot) &&
            (state[slot] < variable->low || state[slot] > variable->high))
            return false;
    }
    size_t sessions = system->initial->uses & USES_SELF ? system->session_count : 1;
    for (size_t session = 1; session <= sessions; session++)
        if (!interpreter_value(arena, system, system->initial, state, session, nullptr))
            return false;
    return true;
}

static bool assign_as(Arena *arena, const System *system, const int64_t *state,
                      const Assignment *assignment, size_t self, Step *step)
{
    int64_t session = (int64_t)self;
    if (assignment->session) {
        session = interpreter_value(arena, system, assignment->session, state, self, nullptr);
        if (session < 1 || (size_t)session > system->session_count)
            return false;
    }
    return changes_add(arena, system, &step->changes,
                       system_slot(system, assignment->variable, (size_t)session),
                       interpreter_value(arena, system, assignment->value, state, self, nullptr));
}

static bool assign(Arena *arena, const System *system, const int64_t *state,
                   const Assignment *assignment, Step *step)
{
    const Event *event = &system->events.items[step->event];
    if (event->per_session || assignment->session ||
        !system->variables.items[assignment->variable].per_session)
        return assign_as(arena, system, state, assignment, step->session, step);
    for (size_t session = 1; session <= system->session_count; session++) {
        if (event->takes_part &&
            !interpreter_value(arena, system, event->takes_part, state, session, nullptr))
            continue;
        if (!assign_as(arena, system, state, assignment, session, step))
            return false;
    }
    return true;
}

bool interpreter_fire(Arena *arena, const System *system, const int64_t *state, size_t event,
                      size_t session, Step *step)
{
    const Event *fired = &system->events.items[event];
    if (!interpreter_value(arena, system, fired->guard, state, session, nullptr))
        return false;
    *step = (Step){.event = event, .session = fired->per_session ? session : 0};
    for (size_t i = 0; i < fired->assignments.count; i++)
        if (!assign(arena, system, state, &fired->assignments.items[i], step))
            return false;
    return changes_settle(&step->changes, state);
}

StepList interpreter_steps(Arena *arena, const System *system, const int64_t *state, size_t limit)
{
    if (system->composition == COMPOSE_SYNCHRONOUS)
        return joint_steps(arena, system, state, limit);
    StepList steps = {};
    for (size_t session = 0; session <= system->session_count; session++) {
        for (size_t event = 0; event < system->events.count && steps.count < limit; event++) {
            Step step;
            if (system->events.items[event].per_session == (session != 0) &&
                interpreter_fire(arena, system, state, event, session, &step))
                LIST_PUSH(arena, &steps, step);
        }
    }
    return steps;
}

bool interpreter_is_dead_end(Arena *arena, const System *system, const int64_t *state)
{
    Arena *scratch = arena_new(arena);
    bool dead = interpreter_steps(scratch, system, state, 1).count == 0;
    arena_free(scratch);
    return dead;
}

static bool allows(Arena *arena, const System *system, const int64_t *state, const Step *step)
{
    if (system->composition == COMPOSE_SYNCHRONOUS)
        return joint_step_is_allowed(arena, system, state, step);
    if (step->event == NONE)
        return system->dead_ends_repeat && step->changes.count == 0 &&
               interpreter_is_dead_end(arena, system, state);
    if (step->event >= system->events.count || step->session > system->session_count ||
        system->events.items[step->event].per_session != (step->session != 0))
        return false;
    Step fired;
    ChangeList claimed = step->changes;
    claimed.items = arena_copy(arena, claimed.items, claimed.count, sizeof(Change));
    return interpreter_fire(arena, system, state, step->event, step->session, &fired) &&
           changes_settle(&claimed, state) && changes_equal(fired.changes, claimed);
}

bool interpreter_allows(Arena *arena, const System *system, const int64_t *state, const Step *step)
{
    Arena *scratch = arena_new(arena);
    bool allowed = allows(scratch, system, state, step);
    arena_free(scratch);
    return allowed;
}

void interpreter_apply(const Step *step, int64_t *state)
{
    for (size_t i = 0; i < step->changes.count; i++)
        state[step->changes.items[i].slot] = step->changes.items[i].value;
}

int64_t *interpreter_state_at(Arena *arena, const System *system, const Trace *trace, size_t at)
{
    int64_t *state = arena_copy(arena, trace->start, system_slot_count(system), sizeof *state);
    for (size_t i = 0; i < at; i++)
        interpreter_apply(&trace->steps.items[i], state);
    return state;
}

static bool states_equal(const System *system, const int64_t *left, const int64_t *right)
{
    return memcmp(left, right, system_slot_count(system) * sizeof *left) == 0;
}

static bool look_alike(const System *system, const Remark *remark, const int64_t *left,
                       const int64_t *right)
{
    if (remark->agent == NONE)
        return true;
    const Agent *agent = &system->agents.items[remark->agent];
    for (size_t i = 0; i < agent->observes.count; i++) {
        for (size_t session = 1; session <= system->session_count; session++) {
            size_t slot = system_slot(system, agent->observes.items[i], session);
            if ((!agent->per_session || session == remark->agent_session) &&
                left[slot] != right[slot])
                return false;
        }
    }
    return true;
}

static bool runs(Arena *arena, const System *system, const Trace *trace);

static bool remark_replays(Arena *arena, const System *system, const Trace *trace,
                           const Remark *remark)
{
    const Trace *branch = remark->branch;
    if (remark->at > trace->steps.count)
        return false;
    if (!branch)
        return true;
    const int64_t *here = interpreter_state_at(arena, system, trace, remark->at);
    if (remark->kind != REMARK_LOOK_ALIKE)
        return states_equal(system, here, branch->start) && runs(arena, system, branch);
    return remark->branch_at <= branch->steps.count && interpreter_replays(arena, system, branch) &&
           look_alike(system, remark, here,
                      interpreter_state_at(arena, system, branch, remark->branch_at));
}

static bool runs(Arena *arena, const System *system, const Trace *trace)
{
    int64_t *state = interpreter_state_at(arena, system, trace, 0);
    for (size_t i = 0; i < trace->steps.count; i++) {
        if (!interpreter_allows(arena, system, state, &trace->steps.items[i]))
            return false;
        interpreter_apply(&trace->steps.items[i], state);
    }
    if (trace->loop != NONE &&
        (trace->loop >= trace->steps.count ||
         !states_equal(system, state, interpreter_state_at(arena, system, trace, trace->loop))))
        return false;
    for (size_t i = 0; i < trace->remarks.count; i++)
        if (!remark_replays(arena, system, trace, &trace->remarks.items[i]))
            return false;
    return true;
}

bool interpreter_replays(Arena *arena, const System *system, const Trace *trace)
{
    Arena *scratch = arena_new(arena);
    bool valid =
        interpreter_is_initial(scratch, system, trace->start) && runs(scratch, system, trace);
    arena_free(scratch);
    return valid;
}
