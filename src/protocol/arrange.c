/* Stores are listed by span, which is right for properly nested forks. Other diagrams gain from
 * FORCE (Aloul, Markov and Sakallah): again and again, move each store to the average centre of the
 * transitions that use it. The order is kept in which transitions stretch least. */
#include "protocol/arrange.h"

enum { ROUNDS = 40, WIDEST_GROUP = 6, PRECISION = 1024 };

typedef LIST(IndexList) Groups;

/* The stores of each transition that tests or moves tokens in several, but not in very many. */
static Groups list_groups(Arena *arena, const Net *net, const Seating *seating)
{
    Groups groups = {};
    Map listed = {};
    for (size_t i = 0; i < net->transitions.count; i++) {
        const Transition *transition = &net->transitions.items[i];
        size_t stores[WIDEST_GROUP + 1];
        IndexList group = {stores, 0, 0};
        for (size_t j = 0; j < transition->uses.count && group.count <= WIDEST_GROUP; j++) {
            const PlaceUse *use = &transition->uses.items[j];
            size_t store = seating->seats[use->place].store;
            if (store != NONE && (use->at_least > 0 || use->change > 0) &&
                index_list_find(&group, store) == NONE)
                stores[group.count++] = store;
        }
        size_t bytes = group.count * sizeof(size_t);
        if (group.count < 2 || group.count > WIDEST_GROUP ||
            map_get_bytes(&listed, stores, bytes) != NONE)
            continue;
        map_put_bytes(arena, &listed, stores, bytes, groups.count);
        group.items = arena_copy(arena, stores, group.count, sizeof(size_t));
        LIST_PUSH(arena, &groups, group);
    }
    return groups;
}

static size_t total_stretch(Groups groups, const size_t *positions)
{
    size_t total = 0;
    for (size_t i = 0; i < groups.count; i++) {
        size_t first = NONE;
        size_t last = 0;
        for (size_t j = 0; j < groups.items[i].count; j++) {
            size_t position = positions[groups.items[i].items[j]];
            first = position < first ? position : first;
            last = position > last ? position : last;
        }
        total += last - first;
    }
    return total;
}

typedef struct {
    uint64_t sum;
    uint64_t count;
} Pull;

static uint64_t average_pull(const void *pulls, size_t store)
{
    const Pull *pull = &((const Pull *)pulls)[store];
    return pull->sum / pull->count;
}

static void move_to_centres(Arena *scratch, Groups groups, IndexList order, size_t *positions)
{
    Pull *pulls = arena_resize_block(scratch, nullptr, order.count, sizeof(Pull));
    for (size_t store = 0; store < order.count; store++)
        pulls[store] = (Pull){positions[store] * PRECISION, 1};
    for (size_t i = 0; i < groups.count; i++) {
        IndexList group = groups.items[i];
        uint64_t sum = 0;
        for (size_t j = 0; j < group.count; j++)
            sum += positions[group.items[j]] * PRECISION;
        for (size_t j = 0; j < group.count; j++) {
            pulls[group.items[j]].sum += sum / group.count;
            pulls[group.items[j]].count++;
        }
    }
    flow_sort(scratch, order, average_pull, pulls);
    for (size_t i = 0; i < order.count; i++)
        positions[order.items[i]] = i;
    arena_free_block(scratch, pulls);
}

IndexList arrange_stores(Arena *arena, const Net *net, const Seating *seating)
{
    Arena *scratch = arena_new(arena);
    size_t count = seating->stores.count;
    IndexList best = {ARENA_ARRAY(arena, size_t, count), count, 0};
    for (size_t store = 0; store < count; store++)
        best.items[store] = store;
    IndexList order = {arena_copy(scratch, best.items, count, sizeof(size_t)), count, 0};
    size_t *positions = arena_copy(scratch, best.items, count, sizeof(size_t));
    Groups groups = list_groups(scratch, net, seating);
    /* A small gain is not worth giving up the nesting. */
    size_t least = total_stretch(groups, positions) * 3 / 4;
    for (size_t round = 0; round < ROUNDS; round++) {
        move_to_centres(scratch, groups, order, positions);
        size_t stretch = total_stretch(groups, positions);
        for (size_t i = 0; i < count && stretch < least; i++)
            best.items[i] = order.items[i];
        least = stretch < least ? stretch : least;
    }
    arena_free(scratch);
    return best;
}
