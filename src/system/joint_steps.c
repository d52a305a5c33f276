#include "system/joint_steps.h"

#include "system/changes.h"
#include "system/interpreter.h"

typedef LIST(ChangeList) Results;

typedef struct {
    Arena *arena;
    const System *system;
    const int64_t *state;
    Step choice; /* only its actions */
} Joint;

static int64_t value_of(const Joint *joint, const Expr *expr)
{
    return interpreter_value(joint->arena, joint->system, expr, joint->state, 0, &joint->choice);
}

static bool apply_line(const Joint *joint, const UpdateLine *line, ChangeList *changes)
{
    if (line->defined && !value_of(joint, line->defined))
        return false;
    for (size_t i = 0; i < line->assignments.count; i++) {
        const Assignment *assignment = &line->assignments.items[i];
        if (!changes_add(joint->arena, joint->system, changes, assignment->variable,
                         value_of(joint, assignment->value)))
            return false;
    }
    return changes_settle(changes, joint->state);
}

static bool contains(const Results *results, ChangeList changes)
{
    for (size_t i = 0; i < results->count; i++)
        if (changes_equal(results->items[i], changes))
            return true;
    return false;
}

/* The different things that an update can do; none if it blocks the joint action. */
static Results results_of(const Joint *joint, const Update *update)
{
    Results results = {};
    bool enabled = false;
    for (size_t i = 0; i < update->lines.count; i++) {
        const UpdateLine *line = &update->lines.items[i];
        ChangeList changes = {};
        if (!value_of(joint, line->guard))
            continue;
        enabled = true;
        if (apply_line(joint, line, &changes) && !contains(&results, changes))
            LIST_PUSH(joint->arena, &results, changes);
    }
    if (!enabled)
        LIST_PUSH(joint->arena, &results, (ChangeList){});
    return results;
}

bool joint_step_is_allowed(Arena *arena, const System *system, const int64_t *state,
                           const Step *step)
{
    Joint joint = {arena, system, state, *step};
    size_t accounted = 0;
    if (!step->actions)
        return false;
    for (size_t c = 0; c < system->components.count; c++) {
        const Component *component = &system->components.items[c];
        size_t action = step->actions[c];
        if (component->actions.count > 0 &&
            (action >= component->actions.count || !value_of(&joint, component->allowed[action])))
            return false;
        for (size_t u = 0; u < component->updates.count; u++) {
            const Update *update = &component->updates.items[u];
            ChangeList own = {};
            for (size_t i = 0; i < step->changes.count; i++)
                if (index_list_find(&update->variables, step->changes.items[i].slot) != NONE)
                    LIST_PUSH(arena, &own, step->changes.items[i]);
            Results results = results_of(&joint, update);
            if (!changes_settle(&own, state) || !contains(&results, own))
                return false;
            accounted += own.count;
        }
    }
    return accounted == step->changes.count;
}

static void mark_choosers(const Expr *expr, bool *choosers)
{
    if (expr->kind == EXPR_CHOSEN)
        choosers[expr->id] = true;
    for (size_t i = 0; i < expr->count; i++)
        mark_choosers(expr->operands[i], choosers);
}

static void mark_update_choosers(const Update *update, bool *choosers)
{
    for (size_t i = 0; i < update->lines.count; i++) {
        const UpdateLine *line = &update->lines.items[i];
        mark_choosers(line->guard, choosers);
        if (line->defined)
            mark_choosers(line->defined, choosers);
        for (size_t j = 0; j < line->assignments.count; j++)
            mark_choosers(line->assignments.items[j].value, choosers);
    }
}

typedef struct {
    Results results;
    size_t taken;
} Dial;

/* Adds a step for each combination of the updates' results. If an update blocks, returns it. */
static const Update *add_steps(Arena *arena, const Joint *joint, StepList *steps, size_t limit)
{
    const System *system = joint->system;
    LIST(Dial) dials = {};
    for (size_t c = 0; c < system->components.count; c++) {
        const Component *component = &system->components.items[c];
        for (size_t u = 0; u < component->updates.count; u++) {
            Dial dial = {results_of(joint, &component->updates.items[u]), 0};
            if (dial.results.count == 0)
                return &component->updates.items[u];
            LIST_PUSH(joint->arena, &dials, dial);
        }
    }
    const size_t *actions =
        arena_copy(arena, joint->choice.actions, system->components.count, sizeof *actions);
    for (bool turning = true; turning && steps->count < limit;) {
        Step step = {.event = NONE, .actions = actions};
        turning = false;
        for (size_t d = 0; d < dials.count; d++) {
            Dial *dial = &dials.items[d];
            ChangeList part = dial->results.items[dial->taken];
            for (size_t i = 0; i < part.count; i++)
                LIST_PUSH(arena, &step.changes, part.items[i]);
            if (!turning) {
                dial->taken = (dial->taken + 1) % dial->results.count;
                turning = dial->taken != 0;
            }
        }
        changes_settle(&step.changes, joint->state);
        LIST_PUSH(arena, steps, step);
    }
    return nullptr;
}

/* The first allowed action at or after `from`, or NONE. */
static size_t allowed_from(const Joint *joint, size_t component, size_t from)
{
    const Component *chooser = &joint->system->components.items[component];
    for (size_t action = from; action < chooser->actions.count; action++)
        if (value_of(joint, chooser->allowed[action]))
            return action;
    return NONE;
}

/* Counts through the joint actions, the last component fastest. Only a component marked in
 * `matters` is advanced: another choice by the rest would be blocked for the same reason. */
static bool advance(const Joint *joint, size_t *actions, const bool *matters)
{
    for (size_t c = joint->system->components.count; c-- > 0;) {
        size_t next =
            matters[c] && actions[c] != NONE ? allowed_from(joint, c, actions[c] + 1) : NONE;
        actions[c] = next != NONE ? next : allowed_from(joint, c, 0);
        if (next != NONE)
            return true;
    }
    return false;
}

StepList joint_steps(Arena *arena, const System *system, const int64_t *state, size_t limit)
{
    size_t count = system->components.count;
    size_t *actions = ARENA_ARRAY(arena, size_t, count);
    bool *matters = ARENA_ARRAY(arena, bool, count);
    Joint joint = {arena, system, state, {.event = NONE, .actions = actions}};
    StepList steps = {};
    for (size_t c = 0; c < count; c++) {
        actions[c] = allowed_from(&joint, c, 0);
        if (actions[c] == NONE && system->components.items[c].actions.count > 0)
            return steps;
    }
    for (bool more = true; more && steps.count < limit;) {
        budget_poll(arena_budget(arena));
        joint.arena = arena_new(arena);
        const Update *blocker = add_steps(arena, &joint, &steps, limit);
        if (blocker)
            mark_update_choosers(blocker, matters);
        for (size_t c = 0; !blocker && c < count; c++)
            matters[c] = true;
        more = advance(&joint, actions, matters);
        arena_free(joint.arena);
    }
    return steps;
}
