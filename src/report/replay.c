/* Finds a run of the model that reads as the saved one does. Several steps may bear one label, and
 * edits add and remove silent steps, so this is a depth-first search. */
#include "report/replay.h"

#include "system/interpreter.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OUTCOMES = 10000, MOST_DETOURS = 1000000 };

/* A point of the search: `matched` saved steps are behind it. */
typedef struct Visit {
    const struct Visit *parent;
    const Step *step; /* that led here; nullptr if a silent one was passed over */
    size_t matched;
    size_t length; /* of the run */
    uint64_t hash; /* of the state */
    size_t loop_start;
    uint64_t loop_hash;
} Visit;

typedef struct {
    Arena *arena;
    const SavedTrace *saved;
    Setting setting;
    Walk *walk;
    Map slot_by_name;
    bool *is_compared; /* by slot: the saved trace knows of it */
    LIST(const Visit *) open;
    Map seen;
    const Visit *furthest;
    const char *mismatch; /* why a step with the right label did not do, at the furthest visit */
} Replay;

static uint64_t hash_value(size_t slot, int64_t value)
{
    return mix_bits(mix_bits(slot + 1) + (uint64_t)value);
}

static Fact fact_at(const Replay *replay, size_t slot, int64_t value)
{
    return story_fact(replay->arena, replay->setting, slot, value);
}

/* Returns false if the variable has no such value. */
static bool read_value(const Replay *replay, const char *text, Change *change)
{
    const System *system = replay->setting.system;
    const Variable *variable = &system->variables.items[system_slot_variable(system, change->slot)];
    change->value = variable->type == TYPE_INT ? strtoll(text, nullptr, 10) : variable->low;
    while (variable->type != TYPE_INT && change->value < variable->high &&
           !string_equal(system_value_text(replay->arena, variable, change->value), text))
        change->value++;
    return change->value >= variable->low && change->value <= variable->high &&
           string_equal(system_value_text(replay->arena, variable, change->value), text);
}

static const char *restart(Replay *replay)
{
    const System *system = replay->setting.system;
    const int64_t *state = walk_state(replay->walk);
    for (size_t slot = 0; slot < system_slot_count(system); slot++)
        if (story_shows_slot(system, slot))
            map_put(replay->arena, &replay->slot_by_name, fact_at(replay, slot, state[slot]).name,
                    slot);
    ChangeList values = {};
    const Fact *differing = nullptr;
    for (size_t i = 0; i < replay->saved->start.count; i++) {
        const Fact *fact = &replay->saved->start.items[i];
        Change change = {.slot = map_get(&replay->slot_by_name, fact->name)};
        if (change.slot == NONE)
            continue;
        if (!read_value(replay, fact->value, &change))
            return string_format(replay->arena, "%s cannot be %s", fact->name, fact->value);
        if (!differing && change.value != state[change.slot])
            differing = fact;
        replay->is_compared[change.slot] = true;
        LIST_PUSH(replay->arena, &values, change);
    }
    if (!differing || walk_restart_with(replay->walk, values))
        return nullptr;
    return string_format(replay->arena, "no initial state has its values, such as %s = %s",
                         differing->name, differing->value);
}

/* nullptr if the step leaves every variable that both sides know as the saved one did. */
static const char *compare_effects(const Replay *replay, const Step *step, FactList wanted)
{
    const int64_t *state = walk_state(replay->walk);
    Map changed = {};
    Map expected = {};
    for (size_t i = 0; i < step->changes.count; i++)
        map_put_bytes(replay->arena, &changed, &step->changes.items[i].slot, sizeof(size_t), i);
    for (size_t i = 0; i < wanted.count; i++) {
        size_t slot = map_get(&replay->slot_by_name, wanted.items[i].name);
        if (slot == NONE)
            continue;
        map_put_bytes(replay->arena, &expected, &slot, sizeof slot, i);
        size_t change = map_get_bytes(&changed, &slot, sizeof slot);
        Fact fact =
            fact_at(replay, slot, change == NONE ? state[slot] : step->changes.items[change].value);
        if (!string_equal(fact.value, wanted.items[i].value))
            return string_format(replay->arena, "now leaves %s = %s, not %s", fact.name, fact.value,
                                 wanted.items[i].value);
    }
    for (size_t i = 0; i < step->changes.count; i++) {
        Change change = step->changes.items[i];
        if (!replay->is_compared[change.slot] ||
            map_get_bytes(&expected, &change.slot, sizeof change.slot) != NONE)
            continue;
        Fact fact = fact_at(replay, change.slot, change.value);
        return string_format(replay->arena, "now also sets %s = %s", fact.name, fact.value);
    }
    return nullptr;
}

static void offer(Replay *replay, const Visit *from, const Step *step, bool matches)
{
    const int64_t *state = walk_state(replay->walk);
    Visit next = *from;
    next.parent = from;
    next.step = step ? arena_copy(replay->arena, step, 1, sizeof *step) : nullptr;
    next.matched += matches;
    next.length += step != nullptr;
    for (size_t i = 0; step && i < step->changes.count; i++) {
        Change change = step->changes.items[i];
        next.hash ^=
            hash_value(change.slot, state[change.slot]) ^ hash_value(change.slot, change.value);
    }
    if (matches && from->matched == replay->saved->loop) {
        next.loop_start = from->length;
        next.loop_hash = from->hash;
    }
    LIST_PUSH(replay->arena, &replay->open, arena_copy(replay->arena, &next, 1, sizeof next));
}

static void offer_if_alike(Replay *replay, const Visit *from, const Step *step,
                           const StoryStep *wanted)
{
    const char *mismatch = compare_effects(replay, step, wanted->changes);
    if (!mismatch)
        offer(replay, from, step, true);
    else if (from->matched == replay->furthest->matched)
        replay->mismatch = mismatch;
}

static void offer_joint_steps(Replay *replay, const Visit *from, const StoryStep *wanted)
{
    const System *system = replay->setting.system;
    size_t *actions = ARENA_ARRAY(replay->arena, size_t, system->components.count);
    Map move_by_agent = {};
    for (size_t i = 0; i < wanted->moves.count; i++)
        map_put(replay->arena, &move_by_agent, wanted->moves.items[i].agent, i);
    size_t known_agents = 0;
    for (size_t i = 0; i < system->components.count; i++) {
        const StringList *names = &system->components.items[i].actions;
        size_t move = map_get(&move_by_agent, system->agents.items[i].name);
        actions[i] = move == NONE ? NONE : 0;
        while (actions[i] < names->count &&
               !string_equal(names->items[actions[i]], wanted->moves.items[move].action))
            actions[i]++;
        known_agents += actions[i] < names->count;
    }
    if (known_agents < wanted->moves.count || (known_agents == 0 && *wanted->agent))
        return;
    StepList steps =
        steps_by_choices(replay->arena, system, walk_state(replay->walk), actions, MOST_OUTCOMES);
    if (steps.count == MOST_OUTCOMES)
        budget_stop(arena_budget(replay->arena), STOP_LIMIT);
    for (size_t i = 0; i < steps.count; i++)
        offer_if_alike(replay, from, &steps.items[i], wanted);
}

static bool bears_label(const Replay *replay, const Event *event, const StoryStep *wanted)
{
    if (event->silent || wanted->is_silent)
        return event->silent && wanted->is_silent && string_ends_with(wanted->action, event->text);
    const char *agent =
        event->agent == NONE ? "" : replay->setting.system->agents.items[event->agent].name;
    const char *rest =
        string_starts_with(wanted->agent, agent) ? wanted->agent + strlen(agent) : "?";
    return string_equal(event->text, wanted->action) && (*rest == '\0' || *rest == '[');
}

/* Offers the silent steps of one session, or the steps that read as `wanted` does. */
static void offer_events(Replay *replay, const Visit *from, size_t session, const StoryStep *wanted)
{
    const System *system = replay->setting.system;
    const Candidates *candidates = walk_candidates(replay->walk);
    size_t columns = session <= system->session_count ? candidates_column_count(candidates) : 0;
    for (size_t column = 0; column < columns; column++) {
        size_t i = candidates_at(candidates, column, walk_state(replay->walk), session);
        if (i == NONE)
            continue;
        const Event *event = &system->events.items[i];
        Step step;
        if (!(wanted ? bears_label(replay, event, wanted) : event->silent) ||
            !interpreter_fire(replay->arena, system, walk_state(replay->walk), i,
                              event->per_session ? session : 0, &step))
            continue;
        if (wanted)
            offer_if_alike(replay, from, &step, wanted);
        else
            offer(replay, from, &step, false);
    }
}

/* What is offered last is tried first. */
static void expand(Replay *replay, const Visit *from)
{
    const System *system = replay->setting.system;
    const SavedTrace *saved = replay->saved;
    const StoryStep *wanted =
        from->matched < saved->steps.count ? &saved->steps.items[from->matched] : nullptr;
    if (system->composition == COMPOSE_SYNCHRONOUS) {
        if (wanted)
            offer_joint_steps(replay, from, wanted);
        return;
    }
    size_t own = wanted ? wanted->session : 0;
    if (wanted && wanted->is_silent)
        offer(replay, from, nullptr, true);
    else
        for (size_t session = own ? own : 1; session <= (own ? own : system->session_count);
             session++)
            offer_events(replay, from, session, nullptr);
    if (wanted)
        offer_events(replay, from, own ? own : 1, wanted);
}

static bool completes(const Replay *replay, const Visit *visit)
{
    const SavedTrace *saved = replay->saved;
    if (visit->matched < saved->steps.count)
        return false;
    if (saved->ending == ENDING_LOOP)
        return visit->length > visit->loop_start && visit->hash == visit->loop_hash;
    return saved->ending == ENDING_OPEN ||
           story_ending_in(replay->arena, replay->setting, walk_state(replay->walk)) ==
               saved->ending;
}

static bool is_new(Replay *replay, const Visit *visit)
{
    const uint64_t key[] = {visit->matched, visit->hash, visit->loop_hash,
                            visit->length > visit->loop_start};
    if (map_get_bytes(&replay->seen, key, sizeof key) != NONE)
        return false;
    if (replay->seen.count > replay->saved->steps.count + MOST_DETOURS)
        budget_stop(arena_budget(replay->arena), STOP_LIMIT);
    map_put_bytes(replay->arena, &replay->seen, key, sizeof key, 0);
    return true;
}

/* In a depth-first search the parent of the next visit is always on the present run. */
static const Visit *search(Replay *replay)
{
    while (replay->open.count > 0) {
        budget_poll(arena_budget(replay->arena));
        const Visit *visit = replay->open.items[--replay->open.count];
        if (!is_new(replay, visit))
            continue;
        size_t kept = visit->parent ? visit->parent->length : 0;
        walk_go_back(replay->walk, walk_trace(replay->walk)->steps.count - kept);
        if (visit->step)
            walk_take(replay->walk, visit->step);
        if (visit->matched > replay->furthest->matched) {
            replay->furthest = visit;
            replay->mismatch = nullptr;
        }
        if (completes(replay, visit))
            return visit;
        expand(replay, visit);
    }
    return nullptr;
}

static void return_to_furthest(const Replay *replay)
{
    const Step **steps = ARENA_ARRAY(replay->arena, const Step *, replay->furthest->length);
    for (const Visit *visit = replay->furthest; visit; visit = visit->parent)
        if (visit->step)
            steps[visit->length - 1] = visit->step;
    walk_go_back(replay->walk, SIZE_MAX);
    for (size_t i = 0; i < replay->furthest->length; i++)
        walk_take(replay->walk, steps[i]);
}

/* A step that the model lacks altogether may only have been renamed, which the user must know. */
static const char *why_not(const Replay *replay, const StoryStep *step)
{
    const System *system = replay->setting.system;
    bool is_known = system->composition == COMPOSE_SYNCHRONOUS;
    for (size_t i = 0; i < system->events.count && !is_known; i++)
        is_known = bears_label(replay, &system->events.items[i], step);
    /* An action behind a guard that is constantly false has no event. */
    const Graph *graph = is_known ? nullptr : replay->setting.protocol->spec->graph;
    for (size_t i = 0; !is_known && i < graph->nodes.count; i++)
        is_known = string_equal(node_name(&graph->nodes.items[i]), step->action);
    if (step->session > system->session_count)
        return string_format(replay->arena, "is of session %zu, which the model does not have",
                             step->session);
    return is_known ? "cannot happen there" : "is nowhere in the model";
}

static const char *describe_obstacle(const Replay *replay)
{
    const SavedTrace *saved = replay->saved;
    size_t matched = replay->furthest->matched;
    if (matched == saved->steps.count)
        return saved->ending == ENDING_LOOP    ? "its loop no longer comes back to the same state"
               : saved->ending == ENDING_FINAL ? "it no longer ends with all sessions done"
                                               : "it no longer ends in a deadlock";
    const StoryStep *step = &saved->steps.items[matched];
    return string_format(replay->arena, "its step %zu, \"%s\"%s%s, %s", matched + 1, step->action,
                         *step->agent && !step->moves.count ? " by " : "",
                         step->moves.count ? "" : step->agent,
                         replay->mismatch ? replay->mismatch : why_not(replay, step));
}

const char *replay_saved(Arena *arena, const SavedTrace *saved, Setting setting, Walk *walk)
{
    Replay replay = {arena, saved, setting, .walk = walk};
    replay.is_compared = ARENA_ARRAY(arena, bool, system_slot_count(setting.system));
    walk_go_back(walk, SIZE_MAX);
    const char *obstacle = restart(&replay);
    if (obstacle)
        return obstacle;
    Visit start = {.loop_start = NONE};
    LIST_PUSH(arena, &replay.open, replay.furthest = &start);
    const Visit *end = search(&replay);
    if (!end) {
        return_to_furthest(&replay);
        return describe_obstacle(&replay);
    }
    if (saved->ending == ENDING_LOOP)
        walk_close_loop(walk, end->loop_start);
    return nullptr;
}
