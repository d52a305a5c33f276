/* Rudell's sifting: each bit in turn is tried at every place that might be better, and left at the
 * best. The bounds are those of Drechsler, Guenther and Somenzi. */
#include "bdd/swap.h"

#include <stdlib.h>

enum {
    GROWTH_DIVISOR = 5, /* a bit goes no further once the nodes exceed the best by this fraction */
    WORK_PER_NODE = 400,
    LEAST_WORK = 1 << 20,
};

typedef struct {
    size_t size;
    size_t place;
} Best;

/* The nodes that could vanish as the bit at `place` moves to one end of the order: its own, and
 * those of the bits on the way that share a diagram with it. */
static size_t nodes_at_stake(Shuffle *shuffle, size_t place, bool downward)
{
    uint32_t bit = shuffle->order[place];
    size_t first = downward ? place + 1 : 0;
    size_t end = downward ? shuffle->count : place;
    size_t nodes = 0;
    for (size_t other = first; other < end; other++)
        if (shuffle_interact(shuffle, bit, shuffle->order[other]))
            nodes += shuffle_nodes(shuffle, shuffle->order[other]);
    shuffle->work += (end - first) / 4;
    return nodes;
}

static size_t move_once(Shuffle *shuffle, size_t place, bool downward)
{
    shuffle_swap(shuffle, downward ? place : place - 1);
    return downward ? place + 1 : place - 1;
}

static size_t move_to(Shuffle *shuffle, size_t place, size_t goal)
{
    while (place != goal)
        place = move_once(shuffle, place, goal > place);
    return place;
}

/* Moves the bit at `place` one way while that might pay, and returns where it stops. */
static size_t explore(Shuffle *shuffle, size_t place, bool downward, Best *best)
{
    const size_t *size = &shuffle->kernel->statistics.nodes;
    uint32_t bit = shuffle->order[place];
    size_t ahead = nodes_at_stake(shuffle, place, downward);
    size_t least = *size;
    while (ahead > 0 && *size < best->size + ahead + shuffle_nodes(shuffle, bit) &&
           *size <= least + least / GROWTH_DIVISOR) {
        uint32_t other = shuffle->order[downward ? place + 1 : place - 1];
        if (shuffle_interact(shuffle, bit, other))
            ahead -= shuffle_nodes(shuffle, other);
        place = move_once(shuffle, place, downward);
        least = *size < least ? *size : least;
        if (*size < best->size)
            *best = (Best){*size, place};
    }
    return place;
}

static void sift_bit(Shuffle *shuffle, uint32_t bit)
{
    size_t start = 0;
    while (shuffle->order[start] != bit)
        start++;
    Best best = {shuffle->kernel->statistics.nodes, start};
    bool downward = 2 * start > shuffle->count;
    move_to(shuffle, explore(shuffle, start, downward, &best), start);
    size_t place = explore(shuffle, start, !downward, &best);
    move_to(shuffle, place, best.place);
}

typedef struct {
    size_t nodes;
    uint32_t bit;
} Turn;

/* The bits with the most nodes go first, since the work may run out. */
static int compare_turns(const void *left, const void *right)
{
    const Turn *first = left;
    const Turn *second = right;
    if (first->nodes != second->nodes)
        return first->nodes > second->nodes ? -1 : 1;
    return (first->bit > second->bit) - (first->bit < second->bit);
}

static void sift_bits(void *context)
{
    Shuffle *shuffle = context;
    DdKernel *kernel = shuffle->kernel;
    uint64_t most_work = LEAST_WORK + (uint64_t)WORK_PER_NODE * kernel->statistics.nodes;
    Turn *turns = ARENA_ARRAY(kernel_scratch(kernel), Turn, shuffle->count);
    for (uint32_t bit = 0; bit < shuffle->count; bit++)
        turns[bit] = (Turn){shuffle_nodes(shuffle, bit), bit};
    qsort(turns, shuffle->count, sizeof *turns, compare_turns);
    for (size_t turn = 0; turn < shuffle->count && shuffle->work < most_work; turn++)
        sift_bit(shuffle, turns[turn].bit);
}

Dd kernel_sift(DdKernel *kernel, const void *)
{
    kernel_forget(kernel);
    kernel_collect(kernel);
    Shuffle *shuffle = shuffle_begin(kernel);
    Stop stop = budget_try(kernel->budget, sift_bits, shuffle);
    shuffle_end(shuffle);
    kernel->statistics.siftings++;
    kernel_collect(kernel);
    if (stop != STOP_NONE && stop != STOP_MEMORY)
        budget_stop(kernel->budget, stop);
    return DD_TRUE;
}
