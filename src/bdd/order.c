/* The bits and their order. */
#include "bdd/kernel.h"

#include <string.h>

enum { MOST_BITS = 1 << 30, LONGEST_INSERTION_SORT = 32, BASE_STACK_BYTES = 1 << 20 };

/* The deepest recursion is a path search over a saturation with a group at every bit. */
#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES_PER_BIT = 2048 };
#else
enum { STACK_BYTES_PER_BIT = 512 };
#endif

size_t dd_stack_bytes(size_t bit_count)
{
    return BASE_STACK_BYTES + bit_count * STACK_BYTES_PER_BIT;
}

size_t dd_bit_count(const DdKernel *kernel)
{
    return kernel->bit_count;
}

size_t dd_bit_position(const DdKernel *kernel, DdBit bit)
{
    assert(bit < kernel->bit_count);
    return kernel->positions[bit];
}

static void reserve_bits(DdKernel *kernel, size_t count)
{
    if (count > MOST_BITS - kernel->bit_count)
        budget_stop(kernel->budget, STOP_MEMORY);
    if (kernel->bit_count + count <= kernel->bit_capacity)
        return;
    size_t capacity = 2 * kernel->bit_count + count;
    kernel->bit_at = arena_resize_block(kernel->arena, kernel->bit_at, capacity, sizeof(DdBit));
    kernel->positions =
        arena_resize_block(kernel->arena, kernel->positions, capacity, sizeof(uint32_t));
    kernel->bit_seen = arena_resize_block(kernel->arena, kernel->bit_seen, capacity, sizeof(bool));
    memset(kernel->bit_seen, 0, capacity * sizeof(bool));
    kernel->bit_capacity = capacity;
}

/* Gives the new bits their positions and moves the old ones down, but leaves `bit_at` as it was.
 * Bits with one anchor follow it in order; an anchor may itself be an earlier new bit. */
static void position_below_anchors(DdKernel *kernel, size_t count, const DdBit *anchors)
{
    size_t first = kernel->bit_count;
    uint32_t *spans = arena_resize_block(kernel->arena, NULL, first + count, sizeof *spans);
    for (size_t bit = 0; bit < first + count; bit++)
        spans[bit] = 1;
    for (size_t i = count; i-- > 0;) {
        assert(anchors[i] < first + i);
        spans[anchors[i]] += spans[first + i];
    }
    /* Once a bit is placed, its span gives way to the next free position below it. */
    uint32_t position = 0;
    for (size_t old = 0; old < first; old++) {
        DdBit bit = kernel->bit_at[old];
        kernel->positions[bit] = position;
        position += spans[bit];
        spans[bit] = kernel->positions[bit] + 1;
    }
    for (size_t i = 0; i < count; i++) {
        kernel->positions[first + i] = spans[anchors[i]];
        spans[anchors[i]] += spans[first + i];
        spans[first + i] = kernel->positions[first + i] + 1;
    }
    arena_free_block(kernel->arena, spans);
}

/* The old bits keep their relative order, so every diagram keeps its shape. */
static void insert_bits(DdKernel *kernel, size_t count, const DdBit *anchors)
{
    position_below_anchors(kernel, count, anchors);
    for (size_t index = 1; index < kernel->fresh; index++) {
        Level level = kernel->nodes[index].level;
        if (level != FREE_LEVEL)
            kernel->nodes[index].level =
                2 * kernel->positions[kernel->bit_at[level / 2]] + level % 2;
    }
    for (DdBit bit = 0; bit < kernel->bit_count + count; bit++)
        kernel->bit_at[kernel->positions[bit]] = bit;
    table_rehash(kernel);
    kernel->order++;
}

DdBit dd_add_bits(DdKernel *kernel, size_t count, const DdBit *anchors)
{
    DdBit first = (DdBit)kernel->bit_count;
    reserve_bits(kernel, count);
    if (anchors && count > 0)
        insert_bits(kernel, count, anchors);
    else
        for (DdBit bit = first; bit < first + count; bit++)
            kernel->bit_at[bit] = kernel->positions[bit] = bit;
    kernel->bit_count += count;
    return first;
}

static void insertion_sort(Ranked *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        Ranked item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].level > item.level; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* Takes linear time on items that are nearly in order, as most are. */
static void merge_sort(Ranked *items, size_t count, Ranked *spare)
{
    if (count <= LONGEST_INSERTION_SORT) {
        insertion_sort(items, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(items, half, spare);
    merge_sort(items + half, count - half, spare);
    size_t settled = half;
    while (settled > 0 && items[settled - 1].level > items[half].level)
        settled--;
    size_t waiting = half - settled;
    memcpy(spare, items + settled, waiting * sizeof *items);
    for (size_t left = 0, right = half; left < waiting; settled++)
        items[settled] = right < count && items[right].level < spare[left].level ? items[right++]
                                                                                 : spare[left++];
}

void sort_by_level(DdKernel *kernel, Ranked *items, size_t count)
{
    if (count <= LONGEST_INSERTION_SORT)
        insertion_sort(items, count);
    else
        merge_sort(items, count, ARENA_ARRAY(kernel_scratch(kernel), Ranked, count / 2));
}
