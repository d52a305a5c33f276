#include "analysis/walk.h"

#include "base/text.h"
#include "check/check.h"
#include "system/interpreter.h"

#include <string.h>

struct Walk {
    Arena *arena;
    const System *system;
    System frozen; /* nothing changes in it, so it reaches only the initial states */
    Checker *checker;
    const Candidates *candidates;
    bool has_one_start;
    uint64_t seed;
    Trace trace;
    int64_t *start;
    int64_t *state;
    LIST(ChangeList) undoing; /* by step: the values that it replaced */
};

uint64_t mix_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* SplitMix64, so that a seed gives the same run on every machine. */
static uint64_t draw_below(Walk *walk, uint64_t bound)
{
    return mix_bits(walk->seed += 0x9e3779b97f4a7c15U) % bound;
}

static System freeze(Arena *arena, const System *system)
{
    System frozen = *system;
    frozen.events.count = frozen.fairness.count = 0;
    frozen.components.items =
        arena_copy(arena, system->components.items, system->components.count, sizeof(Component));
    for (size_t i = 0; i < frozen.components.count; i++)
        frozen.components.items[i].updates.count = 0;
    return frozen;
}

typedef struct {
    Walk *walk;
    Arena *scratch;
    ChangeList values;
    const int64_t *found;
} Query;

static const Expr *has_value(Arena *arena, const System *system, Change change)
{
    const Expr *session = expr_int(arena, (int64_t)system_slot_session(system, change.slot));
    const Expr *variable =
        system_variable_expr(arena, system, system_slot_variable(system, change.slot), session);
    const Expr *value = expr_make(
        arena, (Expr){.kind = EXPR_CONSTANT, .type = variable->type, .low = change.value});
    return expr_binary(arena, EXPR_EQUAL, variable, value);
}

static void search_start(void *context)
{
    Query *query = context;
    Walk *walk = query->walk;
    if (!walk->checker) {
        walk->checker = checker_new(walk->arena, &walk->frozen);
        walk->has_one_start = string_equal(checker_state_count(walk->checker, query->scratch), "1");
    }
    ExprList conditions = {};
    for (size_t i = 0; i < query->values.count; i++)
        LIST_PUSH(query->scratch, &conditions,
                  has_value(walk->arena, walk->system, query->values.items[i]));
    Claim claim = {CLAIM_NEVER, expr_all(walk->arena, conditions.items, conditions.count),
                   .node = NONE, .agent = NONE};
    Answer answer = checker_decide(walk->checker, query->scratch, &claim, WANT_COUNTEREXAMPLE);
    query->found = answer.holds ? nullptr : answer.trace->start;
}

bool walk_restart_with(Walk *walk, ChangeList values)
{
    Budget *budget = arena_budget(walk->arena);
    Query query = {walk, arena_new(walk->arena), values, nullptr};
    Stop stop =
        budget_try_on_stack(budget, checker_stack_bytes(walk->system), search_start, &query);
    if (query.found) {
        size_t bytes = system_slot_count(walk->system) * sizeof *walk->state;
        walk_go_back(walk, SIZE_MAX);
        memcpy(walk->start, query.found, bytes);
        memcpy(walk->state, query.found, bytes);
    }
    arena_free(query.scratch);
    if (stop)
        budget_stop(budget, stop);
    return query.found;
}

/* Asks for a random value of one random variable after another, and keeps those that can be had. */
void walk_restart(Walk *walk)
{
    enum { MOST_WISHES = 64 };
    const System *system = walk->system;
    Arena *scratch = arena_new(walk->arena);
    IndexList slots = {};
    for (size_t slot = 0; slot < system_slot_count(system); slot++)
        if (system_slot_is_used(system, slot) &&
            system->variables.items[system_slot_variable(system, slot)].role == ROLE_DATA)
            LIST_PUSH(scratch, &slots, slot);
    walk_go_back(walk, SIZE_MAX);
    ChangeList wishes = {};
    for (size_t i = 0; i < MOST_WISHES && slots.count > 0 && !walk->has_one_start; i++) {
        size_t *drawn = &slots.items[draw_below(walk, slots.count)];
        const Variable *variable = &system->variables.items[system_slot_variable(system, *drawn)];
        uint64_t offset = draw_below(walk, (uint64_t)(variable->high - variable->low) + 1);
        Change wish = {*drawn, variable->low + (int64_t)offset};
        *drawn = slots.items[--slots.count];
        LIST_PUSH(scratch, &wishes, wish);
        if (walk->start[wish.slot] != wish.value && !walk_restart_with(walk, wishes))
            wishes.count--;
    }
    arena_free(scratch);
}

Walk *walk_new(Arena *arena, const System *system, uint64_t seed)
{
    Walk *walk = ARENA_NEW(arena, Walk);
    *walk = (Walk){arena, system, freeze(arena, system), .seed = seed};
    walk->candidates = candidates_new(arena, system);
    walk->trace.start = walk->start = ARENA_ARRAY(arena, int64_t, system_slot_count(system));
    walk->state = ARENA_ARRAY(arena, int64_t, system_slot_count(system));
    if (!walk_restart_with(walk, (ChangeList){}))
        return nullptr;
    walk_restart(walk);
    return walk;
}

const Trace *walk_trace(const Walk *walk)
{
    return &walk->trace;
}

const int64_t *walk_state(const Walk *walk)
{
    return walk->state;
}

const Candidates *walk_candidates(const Walk *walk)
{
    return walk->candidates;
}

StepList walk_choices(Arena *arena, const Walk *walk, size_t limit)
{
    return interpreter_steps(arena, walk->system, walk->state, limit);
}

void walk_take(Walk *walk, const Step *step)
{
    Arena *arena = walk->arena;
    if (walk->trace.steps.count == WALK_MAX_STEPS)
        budget_stop(arena_budget(arena), STOP_LIMIT);
    size_t count = step->changes.count;
    Step copy = *step;
    copy.changes =
        (ChangeList){arena_copy(arena, step->changes.items, count, sizeof(Change)), count, 0};
    if (step->actions)
        copy.actions =
            arena_copy(arena, step->actions, walk->system->components.count, sizeof(size_t));
    ChangeList undo = {ARENA_ARRAY(arena, Change, count), count, 0};
    for (size_t i = 0; i < count; i++) {
        size_t slot = step->changes.items[i].slot;
        undo.items[i] = (Change){slot, walk->state[slot]};
    }
    walk->undoing.count = walk->trace.steps.count;
    LIST_PUSH(arena, &walk->undoing, undo);
    LIST_PUSH(arena, &walk->trace.steps, copy);
    interpreter_apply(step, walk->state);
    walk->trace.loop = NONE;
}

void walk_go_back(Walk *walk, size_t steps)
{
    walk->trace.loop = NONE;
    for (; steps > 0 && walk->trace.steps.count > 0; steps--)
        interpreter_apply(&(Step){.changes = walk->undoing.items[--walk->trace.steps.count]},
                          walk->state);
}

void walk_close_loop(Walk *walk, size_t loop)
{
    walk->trace.loop = loop;
}

/* Guessing is as even as listing, and far quicker in a large community. */
static StepList guess_event(Walk *walk, Arena *arena)
{
    enum { GUESSES_PER_CANDIDATE = 16 };
    const System *system = walk->system;
    StepList steps = {};
    size_t columns = candidates_column_count(walk->candidates);
    size_t guesses = GUESSES_PER_CANDIDATE * columns * system->session_count;
    for (size_t i = 0; i < guesses && steps.count == 0; i++) {
        size_t column = draw_below(walk, columns);
        size_t session = draw_below(walk, system->session_count) + 1;
        size_t event = candidates_at(walk->candidates, column, walk->state, session);
        if (event == NONE)
            continue;
        bool per_session = system->events.items[event].per_session;
        Step step;
        if ((per_session || session == 1) &&
            interpreter_fire(arena, system, walk->state, event, per_session ? session : 0, &step))
            LIST_PUSH(arena, &steps, step);
    }
    return steps;
}

StepList steps_by_choices(Arena *arena, const System *system, const int64_t *state,
                          const size_t *actions, size_t limit)
{
    System narrowed = *system;
    narrowed.components.items =
        arena_copy(arena, system->components.items, system->components.count, sizeof(Component));
    for (size_t i = 0; i < system->components.count; i++) {
        Component *component = &narrowed.components.items[i];
        const Expr **allowed = ARENA_ARRAY(arena, const Expr *, component->actions.count);
        for (size_t action = 0; action < component->actions.count; action++)
            allowed[action] = actions[i] == action || actions[i] == NONE
                                  ? component->allowed[action]
                                  : expr_bool(false);
        component->allowed = allowed;
    }
    return interpreter_steps(arena, &narrowed, state, limit);
}

/* Each agent chooses for itself, since there may be too many joint actions to list. */
static StepList guess_joint_action(Walk *walk, Arena *arena, size_t limit)
{
    const System *system = walk->system;
    size_t *actions = ARENA_ARRAY(arena, size_t, system->components.count);
    for (size_t i = 0; i < system->components.count; i++) {
        const Component *component = &system->components.items[i];
        size_t allowed = 0;
        actions[i] = NONE;
        for (size_t action = 0; action < component->actions.count; action++)
            if (interpreter_value(arena, system, component->allowed[action], walk->state, 0,
                                  nullptr) &&
                draw_below(walk, ++allowed) == 0)
                actions[i] = action;
    }
    return steps_by_choices(arena, system, walk->state, actions, limit);
}

bool walk_take_random(Walk *walk)
{
    enum { MOST_LISTED = 10000 };
    budget_poll(arena_budget(walk->arena));
    Arena *scratch = arena_new(walk->arena);
    StepList steps = walk->system->composition == COMPOSE_SYNCHRONOUS
                         ? guess_joint_action(walk, scratch, MOST_LISTED)
                         : guess_event(walk, scratch);
    if (steps.count == 0)
        steps = walk_choices(scratch, walk, MOST_LISTED);
    if (steps.count > 0)
        walk_take(walk, &steps.items[draw_below(walk, steps.count)]);
    arena_free(scratch);
    return steps.count > 0;
}
