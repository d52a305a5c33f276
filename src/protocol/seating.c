#include "protocol/seating.h"

#include "protocol/arrange.h"
#include "protocol/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t keys[5];
    size_t place;
} Ranked;

static int compare_ranked(const void *left_item, const void *right_item)
{
    const Ranked *left = left_item;
    const Ranked *right = right_item;
    for (size_t i = 0; i < COUNT_OF(left->keys); i++)
        if (left->keys[i] != right->keys[i])
            return left->keys[i] < right->keys[i] ? -1 : 1;
    return (left->place > right->place) - (left->place < right->place);
}

static size_t add_store(Arena *arena, Seating *seating, bool is_counter)
{
    LIST_PUSH(arena, &seating->stores, (Store){.is_counter = is_counter});
    return seating->stores.count - 1;
}

/* Places with the same first three keys make one thread. The order of the spans keeps the branches
 * of a fork together, and a channel by its sender. The cascades of a realm are a thread apart, so
 * that each is a range of its values. */
static Ranked rank_place(const Net *net, size_t place)
{
    const Station *here = flow_station(net->flow, place);
    size_t first = net->cascades[place].first;
    if (first == NONE)
        return (Ranked){{here->span.anchor, here->span.space, here->span.offset, 0, here->rank},
                        place};
    return (Ranked){{0, UINT64_MAX, here->realm, first, here->rank}, place};
}

static void seat_places(Arena *arena, Arena *scratch, const Net *net, Seating *seating)
{
    const Flow *flow = net->flow;
    LIST(Ranked) ranked = {};
    for (size_t place = 0; place < flow->stations.count; place++) {
        seating->seats[place] = (Seat){.store = NONE, .is_held = expr_bool(false)};
        if (net->is_used[place])
            LIST_PUSH(scratch, &ranked, rank_place(net, place));
    }
    if (ranked.count > 0)
        qsort(ranked.items, ranked.count, sizeof(Ranked), compare_ranked);
    size_t thread = NONE;
    for (size_t i = 0; i < ranked.count; i++) {
        size_t place = ranked.items[i].place;
        StationKind kind = flow_station(flow, place)->kind;
        if (i > 0 &&
            memcmp(ranked.items[i].keys, ranked.items[i - 1].keys, 3 * sizeof(uint64_t)) != 0)
            thread = NONE;
        bool is_counter = seating->room.counted && seating->room.counted[place] &&
                          net->cascades[place].first == NONE;
        size_t store;
        if (is_counter || kind == STATION_CHANNEL || kind == STATION_SPENT)
            store = add_store(arena, seating, is_counter);
        else
            store = thread = thread == NONE ? add_store(arena, seating, false) : thread;
        seating->seats[place].store = store;
        LIST_PUSH(arena, &seating->stores.items[store].places, place);
    }
}

static const char *unique_name(Arena *arena, Arena *scratch, Map *taken, const char *name)
{
    size_t earlier = map_get(taken, name);
    map_put(scratch, taken, name, earlier == NONE ? 1 : earlier + 1);
    if (earlier == NONE)
        return name;
    return unique_name(arena, scratch, taken, string_format(arena, "%s %zu", name, earlier + 1));
}

static bool holds_cascades(const Net *net, const Store *store)
{
    return store->places.count > 0 && net->cascades[store->places.items[0]].first != NONE;
}

static Variable describe_store(Arena *arena, Arena *scratch, const Net *net, const Seating *seating,
                               const Store *store)
{
    Variable variable = {.owner = NONE, .role = ROLE_CONTROL, .per_session = true};
    if (store->is_counter) {
        variable.name = string_format(arena, "tokens %s",
                                      words_place_name(arena, net->flow, store->places.items[0]));
        variable.type = TYPE_INT;
        variable.high = seating->room.capacity;
        return variable;
    }
    variable.name = "thread";
    variable.type = holds_cascades(net, store) ? TYPE_INT : TYPE_ENUM;
    variable.high = (int64_t)store->places.count;
    if (variable.type == TYPE_INT)
        return variable;
    Map taken = {};
    LIST_PUSH(arena, &variable.value_names, unique_name(arena, scratch, &taken, "nowhere"));
    for (size_t i = 0; i < store->places.count; i++) {
        const char *name = words_place_name(arena, net->flow, store->places.items[i]);
        LIST_PUSH(arena, &variable.value_names, unique_name(arena, scratch, &taken, name));
    }
    return variable;
}

static const Expr *value_of(Arena *arena, const Variable *variable, size_t value)
{
    const char *name = variable->type == TYPE_ENUM ? variable->value_names.items[value] : nullptr;
    return expr_make(
        arena,
        (Expr){.kind = EXPR_CONSTANT, .type = variable->type, .low = (int64_t)value, .text = name});
}

static void bind_store(Arena *arena, const System *system, Seating *seating, Store *store)
{
    const Variable *variable = &system->variables.items[store->variable];
    store->expr = system_variable_expr(arena, system, store->variable, nullptr);
    store->zero = value_of(arena, variable, 0);
    store->is_empty = expr_binary(arena, EXPR_EQUAL, store->expr, store->zero);
    for (size_t i = 0; i < store->places.count; i++) {
        Seat *seat = &seating->seats[store->places.items[i]];
        seat->value = store->is_counter ? nullptr : value_of(arena, variable, i + 1);
        seat->is_held = store->is_counter
                            ? expr_binary(arena, EXPR_GREATER, store->expr, store->zero)
                            : expr_binary(arena, EXPR_EQUAL, store->expr, seat->value);
    }
}

static void bind_cascades(Arena *arena, const Net *net, Seating *seating, const Store *store)
{
    const size_t *places = store->places.items;
    const Expr *from_first = nullptr;
    for (size_t i = 0; i < store->places.count; i++) {
        Seat *seat = &seating->seats[places[i]];
        if (i == 0 || net->cascades[places[i]].first != net->cascades[places[i - 1]].first)
            from_first = expr_binary(arena, EXPR_GREATER_EQUAL, store->expr, seat->value);
        seat->is_within_reach = expr_and(
            arena, from_first, expr_binary(arena, EXPR_LESS_EQUAL, store->expr, seat->value));
    }
}

static void add_variables(Arena *arena, Arena *scratch, const Net *net, Seating *seating,
                          System *system)
{
    size_t declared = system->variables.count;
    Map taken = {};
    for (size_t i = 0; i < declared; i++)
        map_put(scratch, &taken, system->variables.items[i].name, 1);
    system->variables.capacity = 0;
    for (size_t i = 0; i < seating->stores.count; i++) {
        Store *store = &seating->stores.items[i];
        Variable variable = describe_store(arena, scratch, net, seating, store);
        variable.name = unique_name(arena, scratch, &taken, variable.name);
        store->variable = system->variables.count;
        LIST_PUSH(arena, &system->variables, variable);
        bind_store(arena, system, seating, store);
        if (holds_cascades(net, store))
            bind_cascades(arena, net, seating, store);
    }
    IndexList order = arrange_stores(arena, net, seating);
    for (size_t i = 0; i < order.count; i++)
        order.items[i] += declared;
    for (size_t i = 0; i < declared; i++)
        LIST_PUSH(arena, &order,
                  system->variable_order.count ? system->variable_order.items[i] : i);
    system->variable_order = order;
}

static void place_first_tokens(Arena *arena, const Net *net, Seating *seating, System *system)
{
    for (size_t i = 0; i < net->start.uses.count; i++) {
        const PlaceUse *use = &net->start.uses.items[i];
        if (use->change == 0)
            continue;
        const Seat *seat = &seating->seats[use->place];
        Store *store = &seating->stores.items[seat->store];
        if (store->is_counter)
            store->initial = use->change;
        else if (use->change == 1 && store->initial == 0)
            store->initial = seat->value->low;
        else
            LIST_PUSH(arena, &seating->overfilled, use->place);
    }
    ExprList parts = {};
    for (size_t i = 0; i < seating->stores.count; i++) {
        const Store *store = &seating->stores.items[i];
        const Variable *variable = &system->variables.items[store->variable];
        const Expr *first = value_of(arena, variable, (size_t)store->initial);
        LIST_PUSH(arena, &parts, expr_binary(arena, EXPR_EQUAL, store->expr, first));
    }
    LIST_PUSH(arena, &parts, system->initial);
    system->initial = expr_all(arena, parts.items, parts.count);
}

const Seating *seating_new(Arena *arena, const Net *net, Room room, System *system)
{
    Seating *seating = ARENA_NEW(arena, Seating);
    seating->room = room;
    seating->seats = ARENA_ARRAY(arena, Seat, net->flow->stations.count);
    Arena *scratch = arena_new(arena);
    seat_places(arena, scratch, net, seating);
    /* A system has at least one variable, even if every token ends at once. */
    if (seating->stores.count == 0)
        add_store(arena, seating, false);
    add_variables(arena, scratch, net, seating, system);
    place_first_tokens(arena, net, seating, system);
    arena_free(scratch);
    return seating;
}

const Store *seating_store(const Seating *seating, size_t place)
{
    size_t store = seating->seats[place].store;
    return store == NONE ? nullptr : &seating->stores.items[store];
}

const Expr *seating_at_least(Arena *arena, const Seating *seating, size_t place, int64_t count)
{
    if (count <= 1)
        return count < 1 ? expr_bool(true) : seating->seats[place].is_held;
    const Store *store = seating_store(seating, place);
    if (!store || !store->is_counter)
        return expr_bool(false);
    return expr_binary(arena, EXPR_GREATER_EQUAL, store->expr, expr_int(arena, count));
}

static int compare_seats(const void *left_item, const void *right_item)
{
    const Seat *left = *(const Seat *const *)left_item;
    const Seat *right = *(const Seat *const *)right_item;
    if (left->store != right->store)
        return left->store < right->store ? -1 : 1;
    return (left > right) - (left < right);
}

const Expr *seating_all_empty(Arena *arena, const Seating *seating, IndexList places)
{
    if (places.count == 0)
        return expr_bool(true);
    const Seat **seats = ARENA_ARRAY(arena, const Seat *, places.count);
    for (size_t i = 0; i < places.count; i++)
        seats[i] = &seating->seats[places.items[i]];
    qsort(seats, places.count, sizeof *seats, compare_seats);
    ExprList parts = {};
    for (size_t i = 0; i < places.count && seats[i]->store != NONE;) {
        const Store *store = &seating->stores.items[seats[i]->store];
        size_t end = i;
        while (end < places.count && seats[end]->store == seats[i]->store)
            end++;
        if (end - i == store->places.count) {
            LIST_PUSH(arena, &parts, store->is_empty);
            i = end;
        }
        for (; i < end; i++)
            LIST_PUSH(arena, &parts,
                      expr_binary(arena, EXPR_NOT_EQUAL, store->expr, seats[i]->value));
    }
    return expr_all(arena, parts.items, parts.count);
}

int64_t seating_count(const Seating *seating, const System *system, const int64_t *state,
                      size_t place, size_t session)
{
    const Store *store = seating_store(seating, place);
    if (!store)
        return 0;
    int64_t value = state[system_slot(system, store->variable, session)];
    return store->is_counter ? value : value == seating->seats[place].value->low;
}
