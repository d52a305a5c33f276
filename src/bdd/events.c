/* Events arranged in groups by their top. */
#include "bdd/moves.h"

enum { KINDS_OF_SWEEP = 4 };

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
    Body *halves = &events->merged[count];
    Level top = events->sorted[first].level;
    Body whole =
        total == count + 2 ? try_unite_bodies(events->kernel, top, halves[0], halves[1]) : DD_FALSE;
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
        Level top;
        events->bodies[i] = dd_keep(events->roots, body_of_event(kernel, events->given[i], &top));
        if (events->bodies[i] != DD_FALSE)
            events->sorted[count++] = (Ranked){top, i};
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
    return arena_resize_block(arena, nullptr, count, size);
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
        .bodies = uncleared(arena, count, sizeof(Body)),
        .sorted = uncleared(arena, count, sizeof(Ranked)),
        .unions = uncleared(arena, count, sizeof(Body)),
        .merged = uncleared(arena, count, sizeof(Body)),
        .groups = uncleared(arena, count + 1, sizeof(Group)),
    };
    made->roots->holds_moves = true;
    DdRoots *relations = dd_roots_new(kernel, arena);
    for (size_t i = 0; i < count; i++)
        made->given[i] =
            (DdEvent){dd_keep(relations, events[i].relation), dd_keep(relations, events[i].writes)};
    return made;
}
