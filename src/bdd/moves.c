/* From events to moves, arranged in groups. */
#include "bdd/moves.h"

enum { FREE_UNION_STEPS = 256, KINDS_OF_SWEEP = 4 };

static Move make_flip(DdKernel *kernel, Level level, Move stay, Move flip)
{
    return flip == DD_FALSE ? stay : table_node(kernel, level, stay, flip);
}

static Move compile(DdKernel *kernel, Dd relation, Dd writes);

/* `relation` has the current copy of a written bit fixed to `value`. */
static Move compile_write(DdKernel *kernel, Dd relation, Level level, bool value, Dd later_writes)
{
    Branches nexts = branches_at(kernel, relation, level);
    Move stay = compile(kernel, value ? nexts.high : nexts.low, later_writes);
    Move flip = compile(kernel, value ? nexts.low : nexts.high, later_writes);
    return make_flip(kernel, level, stay, flip);
}

/* Below the last written bit, a relation is its own move. */
static Move compile(DdKernel *kernel, Dd relation, Dd writes)
{
    if (relation == DD_FALSE || writes == DD_TRUE)
        return relation;
    Key key = {relation, writes, 0};
    Move result = cache_find(kernel, key, TAG_COMPILE);
    if (result != NO_DD)
        return result;
    Level top = upper_level(level_of(kernel, relation), level_of(kernel, writes));
    assert(top == current_level(top));
    Branches values = branches_at(kernel, relation, top);
    Move low, high;
    if (level_of(kernel, writes) == top) {
        Dd later_writes = branches_of(kernel, writes).high;
        low = compile_write(kernel, values.low, top + 1, false, later_writes);
        high = compile_write(kernel, values.high, top + 1, true, later_writes);
    } else {
        low = compile(kernel, values.low, writes);
        high = compile(kernel, values.high, writes);
    }
    return cache_store(kernel, key, TAG_COMPILE, make_node(kernel, top, low, high));
}

Move move_of_event(DdKernel *kernel, DdEvent event)
{
    if (event.relation == DD_FALSE)
        return DD_FALSE;
    Key key = {event.relation, event.writes, 0};
    Move move = memo_find(&kernel->moves, key, TAG_COMPILE);
    if (move != NO_DD)
        return move;
    move = compile(kernel, event.relation, event.writes);
    return memo_store(kernel, &kernel->moves, key, TAG_COMPILE, move);
}

/* NO_DD if it takes more than the steps that are left. */
static Move unite(DdKernel *kernel, Move a, Move b, size_t *steps)
{
    if (a == DD_FALSE || a == b)
        return b;
    if (b == DD_FALSE)
        return a;
    Key key = {a, b, 0};
    Move result = cache_find(kernel, key, TAG_UNITE);
    if (result != NO_DD || *steps == 0)
        return result;
    --*steps;
    Level top = upper_level(level_of(kernel, a), level_of(kernel, b));
    bool flips = top != current_level(top);
    Branches as = branches_at(kernel, a, top);
    Branches bs = branches_at(kernel, b, top);
    if (flips) {
        as.high = fates_at(kernel, a, top).flip;
        bs.high = fates_at(kernel, b, top).flip;
    }
    Move low = unite(kernel, as.low, bs.low, steps);
    Move high = unite(kernel, as.high, bs.high, steps);
    if (low == NO_DD || high == NO_DD)
        return NO_DD;
    result = flips ? make_flip(kernel, top, low, high) : make_node(kernel, top, low, high);
    return cache_store(kernel, key, TAG_UNITE, result);
}

Move move_try_unite(DdKernel *kernel, Move a, Move b)
{
    Key key = {a, b, 0};
    Move result = memo_find(&kernel->moves, key, TAG_UNITE);
    if (result != NO_DD)
        return result;
    size_t steps = FREE_UNION_STEPS;
    result = unite(kernel, a, b, &steps);
    if (result == NO_DD) {
        steps = dd_size(kernel, a) + dd_size(kernel, b);
        result = unite(kernel, a, b, &steps);
    }
    return memo_store(kernel, &kernel->moves, key, TAG_UNITE, result == NO_DD ? DD_FALSE : result);
}

/* Appends the largest unions of a range to the `count` moves merged so far; returns how many
 * there are then. */
static uint32_t merge_range(DdEvents *events, size_t first, size_t end, uint32_t count)
{
    if (end - first == 1) {
        events->merged[count] = events_union(events, first, end);
        return count + 1;
    }
    size_t middle = (first + end) / 2;
    uint32_t total = merge_range(events, middle, end, merge_range(events, first, middle, count));
    Move *halves = &events->merged[count];
    Move whole =
        total == count + 2 ? move_try_unite(events->kernel, halves[0], halves[1]) : DD_FALSE;
    events->unions[middle] = dd_keep(events->roots, whole);
    if (whole == DD_FALSE)
        return total;
    halves[0] = whole;
    return count + 1;
}

/* Returns the number of events that can fire. */
static uint32_t compile_and_sort(DdEvents *events)
{
    DdKernel *kernel = events->kernel;
    uint32_t count = 0;
    for (uint32_t i = 0; i < events->count; i++) {
        Move move = dd_keep(events->roots, move_of_event(kernel, events->given[i]));
        Level top = level_of(kernel, move);
        events->moves[i] = move;
        if (move != DD_FALSE)
            events->sorted[count++] = (Ranked){move == DD_TRUE ? top : current_level(top), i};
    }
    sort_by_level(kernel, events->sorted, count);
    return count;
}

void events_arrange(DdEvents *events)
{
    DdKernel *kernel = events->kernel;
    if (events->arranged && events->order == kernel->order)
        return;
    events->roots->handles.count = 0;
    uint32_t count = compile_and_sort(events);
    Group *group = events->groups;
    uint32_t first = 0;
    uint32_t merged = 0;
    while (first < count && events->sorted[first].level != CONSTANT_LEVEL) {
        uint32_t end = first;
        while (end < count && events->sorted[end].level == events->sorted[first].level)
            end++;
        *group++ = (Group){events->sorted[first].level, first, merged};
        merged = merge_range(events, first, end, merged);
        first = end;
    }
    *group = (Group){CONSTANT_LEVEL, first, merged};
    events->can_idle = first < count;
    events->first_sweep = kernel->sweeps_issued + 1;
    kernel->sweeps_issued += KINDS_OF_SWEEP;
    events->order = kernel->order;
    events->arranged = true;
}

static void *uncleared(Arena *arena, size_t count, size_t size)
{
    return arena_resize_block(arena, NULL, count, size);
}

DdEvents *dd_events_new(DdKernel *kernel, Arena *arena, const DdEvent *events, size_t count)
{
    if (count >= UINT32_MAX)
        budget_stop(kernel->budget, STOP_MEMORY);
    DdEvents *made = ARENA_NEW(arena, DdEvents);
    *made = (DdEvents){
        .kernel = kernel,
        .count = count,
        .given = uncleared(arena, count, sizeof(DdEvent)),
        .roots = dd_roots_new(kernel, arena),
        .moves = uncleared(arena, count, sizeof(Move)),
        .sorted = uncleared(arena, count, sizeof(Ranked)),
        .unions = uncleared(arena, count, sizeof(Move)),
        .merged = uncleared(arena, count, sizeof(Move)),
        .groups = uncleared(arena, count + 1, sizeof(Group)),
    };
    made->roots->holds_moves = true;
    DdRoots *relations = dd_roots_new(kernel, arena);
    for (size_t i = 0; i < count; i++)
        made->given[i] =
            (DdEvent){dd_keep(relations, events[i].relation), dd_keep(relations, events[i].writes)};
    return made;
}
