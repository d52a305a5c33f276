/* A stretch of a run that ends with more tokens than it began with, and all else equal, can be
 * repeated provided that none of its steps minds the extra tokens. A step minds them if it needs
 * their place to be empty, as at a join or the end of a scope, or if it clears that place, as an
 * interrupt or a final node does. */
#include "analysis/pump.h"

#include "protocol/seating.h"
#include "system/interpreter.h"

#include <assert.h>

typedef struct {
    Arena *arena;
    const Protocol *protocol;
    const Trace *trace;
    int64_t **amounts; /* by step and change: how much the slot rose */
    int64_t *gain;     /* by slot, over the stretch in hand */
    size_t gaining;    /* slots of counters that have risen */
    size_t spoiled;    /* other slots that differ */
} Search;

/* nullptr for a variable that is no counter. */
static const Store *counter_at(const Protocol *protocol, size_t slot)
{
    size_t variable = system_slot_variable(&protocol->system, slot);
    size_t declared = protocol->spec->base.variables.count;
    if (variable < declared)
        return nullptr;
    const Store *store = &protocol->seating->stores.items[variable - declared];
    return store->is_counter ? store : nullptr;
}

static size_t *tally_for(Search *search, size_t slot)
{
    bool rises = search->gain[slot] > 0 && counter_at(search->protocol, slot);
    return rises ? &search->gaining : &search->spoiled;
}

static void add_step(Search *search, size_t step, int64_t sign)
{
    ChangeList changes = search->trace->steps.items[step].changes;
    for (size_t i = 0; i < changes.count; i++) {
        size_t slot = changes.items[i].slot;
        *tally_for(search, slot) -= search->gain[slot] != 0;
        search->gain[slot] += sign * search->amounts[step][i];
        *tally_for(search, slot) += search->gain[slot] != 0;
    }
}

static bool minds_gain_in(const Search *search, const Transition *transition, size_t session)
{
    const Protocol *protocol = search->protocol;
    for (size_t i = 0; i < transition->uses.count; i++) {
        const PlaceUse *use = &transition->uses.items[i];
        const Store *store = seating_store(protocol->seating, use->place);
        if (store && (use->is_cleared || use->at_most != ANY_COUNT) &&
            search->gain[system_slot(&protocol->system, store->variable, session)] > 0)
            return true;
    }
    return false;
}

static bool minds_gain(const Search *search, const Step *step)
{
    const Net *net = search->protocol->net;
    const System *system = &search->protocol->system;
    IndexList tags = system->events.items[step->event].tags;
    size_t last = step->session ? step->session : system->session_count;
    for (size_t i = 0; i < tags.count; i++) {
        size_t transition = tags.items[i] - net_tag(net, 0);
        if (transition >= net->transitions.count)
            continue;
        for (size_t session = step->session ? step->session : 1; session <= last; session++)
            if (minds_gain_in(search, &net->transitions.items[transition], session))
                return true;
    }
    return false;
}

static bool is_repeatable(const Search *search, size_t first, size_t end)
{
    if (search->spoiled > 0 || search->gaining == 0)
        return false;
    for (size_t step = first; step < end; step++)
        if (minds_gain(search, &search->trace->steps.items[step]))
            return false;
    return true;
}

static IndexList gaining_places(Arena *arena, const Search *search)
{
    IndexList places = {};
    for (size_t slot = 0; slot < system_slot_count(&search->protocol->system); slot++) {
        if (search->gain[slot] == 0)
            continue;
        size_t place = counter_at(search->protocol, slot)->places.items[0];
        if (index_list_find(&places, place) == NONE)
            LIST_PUSH(arena, &places, place);
    }
    return places;
}

static void measure_steps(Search *search)
{
    const Trace *trace = search->trace;
    int64_t *state = interpreter_state_at(search->arena, &search->protocol->system, trace, 0);
    search->amounts = ARENA_ARRAY(search->arena, int64_t *, trace->steps.count);
    for (size_t step = 0; step < trace->steps.count; step++) {
        ChangeList changes = trace->steps.items[step].changes;
        search->amounts[step] = ARENA_ARRAY(search->arena, int64_t, changes.count);
        for (size_t i = 0; i < changes.count; i++)
            search->amounts[step][i] = changes.items[i].value - state[changes.items[i].slot];
        interpreter_apply(&trace->steps.items[step], state);
    }
}

static bool find_ending_at(Arena *arena, Search *search, size_t end, Pump *pump)
{
    for (size_t first = end; first-- > 0;) {
        add_step(search, first, 1);
        if (is_repeatable(search, first, end)) {
            *pump = (Pump){first, end, gaining_places(arena, search)};
            return true;
        }
    }
    for (size_t step = 0; step < end; step++)
        add_step(search, step, -1);
    return false;
}

bool pump_find(Arena *arena, const Protocol *protocol, const Trace *trace, Pump *pump)
{
    Search search = {.arena = arena_new(arena), .protocol = protocol, .trace = trace};
    search.gain = ARENA_ARRAY(search.arena, int64_t, system_slot_count(&protocol->system));
    measure_steps(&search);
    bool found = false;
    for (size_t end = 1; end <= trace->steps.count && !found; end++) {
        budget_poll(arena_budget(arena));
        found = find_ending_at(arena, &search, end, pump);
    }
    arena_free(search.arena);
    return found;
}

static int64_t *carry_start(Arena *arena, const Protocol *from, const int64_t *start,
                            const Protocol *to)
{
    const System *system = &to->system;
    int64_t *state = ARENA_ARRAY(arena, int64_t, system_slot_count(system));
    for (size_t session = 1; session <= system->session_count; session++) {
        for (size_t variable = 0; variable < to->spec->base.variables.count; variable++)
            state[system_slot(system, variable, session)] =
                start[system_slot(&from->system, variable, session)];
        for (size_t i = 0; i < to->seating->stores.count; i++) {
            const Store *store = &to->seating->stores.items[i];
            state[system_slot(system, store->variable, session)] = store->initial;
        }
    }
    return state;
}

Trace *pump_carry_over(Arena *arena, const Protocol *from, const Trace *trace, size_t length,
                       const Protocol *to)
{
    const System *system = &to->system;
    Trace *carried = ARENA_NEW(arena, Trace);
    *carried = (Trace){.start = carry_start(arena, from, trace->start, to),
                       .loop = NONE,
                       .session = trace->session};
    int64_t *state = interpreter_state_at(arena, system, carried, 0);
    for (size_t i = 0; i < length; i++) {
        const Step *original = &trace->steps.items[i];
        size_t transition = protocol_transition(from, original->event);
        Step step = {};
        size_t event = 0;
        while (protocol_transition(to, event) != transition ||
               !interpreter_fire(arena, system, state, event, original->session, &step)) {
            event++;
            assert(event < system->events.count);
        }
        interpreter_apply(&step, state);
        LIST_PUSH(arena, &carried->steps, step);
    }
    return carried;
}
