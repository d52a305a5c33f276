#include "analysis/candidates.h"

#include "base/map.h"

/* The events that need `variable` to have one value are ranked from 0. Those that need no value
 * have NONE for a variable. It has no padding, so it can be a key. */
typedef struct {
    uint64_t variable;
    int64_t value;
    uint64_t rank;
} Place;

struct Candidates {
    const System *system;
    LIST(Place) columns; /* the state gives the value */
    Map event_by_place;
};

/* Of the values that a guard needs, keeps the one of the widest variable, which says the most. */
static void find_need(const Event *event, const Expr *guard, const Expr **best)
{
    for (size_t i = 0; guard->kind == EXPR_AND && i < guard->count; i++)
        find_need(event, guard->operands[i], best);
    if (guard->kind != EXPR_EQUAL || guard->operands[1]->kind != EXPR_CONSTANT)
        return;
    const Expr *variable = guard->operands[0];
    if (variable->kind != EXPR_VARIABLE || variable->count > 0 ||
        (variable->per_session && !event->per_session))
        return;
    const Expr *rival = *best ? (*best)->operands[0] : nullptr;
    if (!rival || variable->high - variable->low > rival->high - rival->low)
        *best = guard;
}

static Place first_place(const Event *event)
{
    const Expr *need = nullptr;
    find_need(event, event->guard, &need);
    return need ? (Place){need->operands[0]->id, need->operands[1]->low, 0} : (Place){NONE, 0, 0};
}

const Candidates *candidates_new(Arena *arena, const System *system)
{
    Candidates *candidates = ARENA_NEW(arena, Candidates);
    candidates->system = system;
    Arena *scratch = arena_new(arena);
    Map last_ranks = {};
    Map columns = {};
    for (size_t event = 0; event < system->events.count; event++) {
        Place place = first_place(&system->events.items[event]);
        size_t last_rank = map_get_bytes(&last_ranks, &place, sizeof place);
        size_t rank = last_rank == NONE ? 0 : last_rank + 1;
        map_put_bytes(scratch, &last_ranks, &place, sizeof place, rank);
        place.rank = rank;
        map_put_bytes(arena, &candidates->event_by_place, &place, sizeof place, event);
        place.value = 0;
        if (map_get_bytes(&columns, &place, sizeof place) == NONE) {
            map_put_bytes(scratch, &columns, &place, sizeof place, 0);
            LIST_PUSH(arena, &candidates->columns, place);
        }
    }
    arena_free(scratch);
    return candidates;
}

size_t candidates_column_count(const Candidates *candidates)
{
    return candidates->columns.count;
}

size_t candidates_at(const Candidates *candidates, size_t column, const int64_t *state,
                     size_t session)
{
    Place place = candidates->columns.items[column];
    if (place.variable != NONE)
        place.value = state[system_slot(candidates->system, place.variable, session)];
    return map_get_bytes(&candidates->event_by_place, &place, sizeof place);
}
