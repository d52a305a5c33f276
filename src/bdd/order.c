/* The bits and their order. */
#include "bdd/kernel.h"

#include <string.h>

enum { MOST_BITS = 1 << 30, LONGEST_INSERTION_SORT = 32, BASE_STACK_BYTES = 1 << 20 };

/* The deepest recursion is a path search over a saturation with a group at every bit. */
enum { STACK_BYTES_PER_BIT = UNDER_ADDRESS_SANITIZER ? 2048 : 512 };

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
    return kernel->by_bit[bit].position;
}

static void *reserve(DdKernel *kernel, void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return items;
    items = arena_resize_block(kernel->arena, items, count + count / 2, size);
    *capacity = count + count / 2;
    return items;
}

static void reserve_bits(DdKernel *kernel, size_t bits, size_t positions)
{
    if (bits > MOST_BITS - kernel->bit_count || positions > MOST_BITS - kernel->position_count)
        budget_stop(kernel->budget, STOP_MEMORY);
    kernel->by_bit = reserve(kernel, kernel->by_bit, &kernel->bit_capacity,
                             kernel->bit_count + bits, sizeof(Place));
    kernel->by_position = reserve(kernel, kernel->by_position, &kernel->position_capacity,
                                  kernel->position_count + positions, sizeof(Occupant));
}

void place_bit(DdKernel *kernel, DdBit bit, uint32_t position)
{
    kernel->by_bit[bit] = (Place){position, position};
    kernel->by_position[position] = (Occupant){.bit = bit};
}

/* Gives the new bits their positions and moves the old ones down, but leaves `by_position` as it
 * was. Bits with one anchor follow it in order; an anchor may itself be an earlier new bit. */
static void position_below_anchors(DdKernel *kernel, size_t count, const DdBit *anchors)
{
    size_t first = kernel->bit_count;
    uint32_t *spans = arena_resize_block(kernel->arena, nullptr, first + count, sizeof *spans);
    for (size_t bit = 0; bit < first + count; bit++)
        spans[bit] = 1;
    for (size_t i = count; i-- > 0;) {
        assert(anchors[i] < first + i);
        spans[anchors[i]] += spans[first + i];
    }
    /* Once a bit is placed, its span gives way to the next free position below it. */
    uint32_t position = 0;
    for (size_t old = 0; old < first; old++) {
        DdBit bit = kernel->by_position[old].bit;
        kernel->by_bit[bit].position = position;
        position += spans[bit];
        spans[bit] = kernel->by_bit[bit].position + 1;
    }
    for (size_t i = 0; i < count; i++) {
        kernel->by_bit[first + i].position = spans[anchors[i]];
        spans[anchors[i]] += spans[first + i];
        spans[first + i] = kernel->by_bit[first + i].position + 1;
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
                2 * kernel->by_bit[bit_at_level(kernel, level, 0)].position + level % 2;
    }
    for (DdBit bit = 0; bit < kernel->bit_count + count; bit++)
        place_bit(kernel, bit, kernel->by_bit[bit].position);
    table_rehash(kernel);
    kernel->order++;
}

DdBit dd_add_bits(DdKernel *kernel, size_t count, const DdBit *anchors)
{
    DdBit first = (DdBit)kernel->bit_count;
    assert(!anchors || kernel->block_count == 0);
    reserve_bits(kernel, count, count);
    if (anchors && count > 0)
        insert_bits(kernel, count, anchors);
    else
        for (uint32_t i = 0; i < count; i++)
            place_bit(kernel, first + i, (uint32_t)kernel->position_count + i);
    kernel->bit_count += count;
    kernel->position_count += count;
    return first;
}

static DdBit add_columns(DdKernel *kernel, size_t count)
{
    DdBit first = (DdBit)kernel->bit_count;
    uint32_t column = (uint32_t)kernel->position_count;
    for (uint32_t i = 0; i < count; i++)
        kernel->by_position[column + i] = (Occupant){first + i, (uint32_t)count, DD_FALSE};
    for (uint32_t block = 0; block < kernel->block_count; block++)
        for (uint32_t i = 0; i < count; i++)
            kernel->by_bit[kernel->bit_count++] = (Place){block, column + i};
    kernel->position_count += count;
    return first;
}

void dd_add_blocks(DdKernel *kernel, size_t block_count, size_t bits_per_block)
{
    assert(kernel->position_count == 0 && kernel->sift_above == 0);
    if (block_count > MOST_BITS || bits_per_block > MOST_BITS)
        budget_stop(kernel->budget, STOP_MEMORY);
    reserve_bits(kernel, block_count * bits_per_block, block_count + bits_per_block);
    for (size_t block = 0; block < block_count; block++)
        kernel->by_position[block] = (Occupant){};
    kernel->block_count = kernel->position_count = block_count;
    add_columns(kernel, bits_per_block);
}

DdBit dd_widen_blocks(DdKernel *kernel)
{
    assert(kernel->block_count > 0);
    reserve_bits(kernel, kernel->block_count, 1);
    return add_columns(kernel, 1);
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

static void counting_sort(Arena *arena, Ranked *items, size_t count, size_t level_count)
{
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, level_count + 2);
    const Ranked *given = arena_copy(arena, items, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        starts[upper_level(given[i].level, (Level)level_count) + 1]++;
    for (size_t level = 1; level <= level_count; level++)
        starts[level] += starts[level - 1];
    for (size_t i = 0; i < count; i++)
        items[starts[upper_level(given[i].level, (Level)level_count)]++] = given[i];
}

void sort_by_level(DdKernel *kernel, Ranked *items, size_t count)
{
    if (count <= LONGEST_INSERTION_SORT)
        insertion_sort(items, count);
    else if (count > 2 * kernel->position_count && count < UINT32_MAX)
        counting_sort(kernel_scratch(kernel), items, count, 2 * kernel->position_count);
    else
        merge_sort(items, count, ARENA_ARRAY(kernel_scratch(kernel), Ranked, count / 2));
}
