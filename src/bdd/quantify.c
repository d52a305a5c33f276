/* Cubes, quantification, and renaming between the two copies of the bits. */
#include "bdd/blocks.h"

/* The part of `cube` at and below a level. */
ALWAYS_INLINE Dd cube_from(const DdKernel *kernel, Dd cube, Level level)
{
    while (level_of(kernel, cube) < level)
        cube = kernel->nodes[cube >> 1].high;
    return cube;
}

static Dd product_of_nodes(DdKernel *kernel, Dd f, Dd g, Dd cube);

/* The conjunction of `f` and `g`, with the variables of `cube` quantified away. */
ALWAYS_INLINE Dd product(DdKernel *kernel, Dd f, Dd g, Dd cube)
{
    Dd lesser = f < g ? f : g;
    Dd greater = f < g ? g : f;
    if (lesser == DD_FALSE || lesser == dd_not(greater))
        return DD_FALSE;
    if (greater == DD_TRUE)
        return DD_TRUE;
    return product_of_nodes(kernel, greater, lesser == greater ? DD_TRUE : lesser, cube);
}

static Dd product_of_nodes(DdKernel *kernel, Dd f, Dd g, Dd cube)
{
    Level top = upper_level(level_of(kernel, f), level_of(kernel, g));
    cube = cube_from(kernel, cube, top);
    if (cube == DD_TRUE)
        return plain_and(kernel, f, g);
    Key key = {f, g, cube};
    Dd result = cache_find(kernel, key, TAG_AND_EXISTS);
    if (result != NO_DD)
        return result;
    Branches fs = branches_at(kernel, f, top);
    Branches gs = branches_at(kernel, g, top);
    Dd low = product(kernel, fs.low, gs.low, cube);
    if (level_of(kernel, cube) != top)
        result = make_node(kernel, top, low, product(kernel, fs.high, gs.high, cube));
    else if (low == DD_TRUE || low == fs.high || low == gs.high)
        result = low; /* it reads nothing that is quantified, so the high branch lies within it */
    else
        result = plain_or(kernel, low, product(kernel, fs.high, gs.high, cube));
    return cache_store(kernel, key, TAG_AND_EXISTS, result);
}

Dd plain_and_exists(DdKernel *kernel, Dd f, Dd g, Dd cube)
{
    return product(kernel, f, g, cube);
}

Dd plain_rename(DdKernel *kernel, Dd f, Level copy)
{
    if (is_constant(f))
        return f;
    Key key = {f & ~(Dd)1, 0, 0};
    uint32_t tag = TAG_RENAME + copy;
    Dd result = cache_find(kernel, key, tag);
    if (result == NO_DD) {
        Node node = kernel->nodes[f >> 1];
        Dd low = plain_rename(kernel, node.low, copy);
        Dd high = plain_rename(kernel, node.high, copy);
        Level level = current_level(node.level) + copy;
        assert(level < level_of(kernel, low) && level < level_of(kernel, high));
        result = cache_store(kernel, key, tag, make_node(kernel, level, low, high));
    }
    return result ^ (f & 1);
}

/* ---- The public calls ---- */

typedef struct {
    const DdBit *bits;
    size_t count;
} Bits;

/* The cube of variables at the levels of some items, which may repeat. */
static Dd cube_of_levels(DdKernel *kernel, const Ranked *sorted, size_t count)
{
    Dd cube = DD_TRUE;
    for (size_t i = count; i-- > 0;)
        if (sorted[i].level != level_of(kernel, cube))
            cube = table_node(kernel, sorted[i].level, DD_FALSE, cube);
    return cube;
}

/* Each item has a block's level and the level of a column. */
static Dd cube_of_blocks(DdKernel *kernel, Ranked *sorted, size_t count, Dd cube)
{
    while (count > 0) {
        Level block = sorted[count - 1].level;
        size_t end = count;
        for (; count > 0 && sorted[count - 1].level == block; count--)
            sorted[count - 1].level = sorted[count - 1].item;
        sort_by_level(kernel, sorted + count, end - count);
        cube =
            block_of_one(kernel, block, cube_of_levels(kernel, sorted + count, end - count), cube);
    }
    return cube;
}

static Dd run_cube(DdKernel *kernel, const void *operands)
{
    const Bits *given = operands;
    Ranked few[32];
    Ranked *sorted = given->count <= COUNT_OF(few)
                         ? few
                         : ARENA_ARRAY(kernel_scratch(kernel), Ranked, given->count);
    size_t in_blocks = 0;
    for (size_t i = 0; i < given->count; i++) {
        assert(given->bits[i] < kernel->bit_count);
        Place place = kernel->by_bit[given->bits[i]];
        sorted[i] = (Ranked){2 * place.position, 2 * place.column};
        in_blocks += place.position != place.column;
    }
    sort_by_level(kernel, sorted, given->count);
    Dd below = cube_of_levels(kernel, sorted + in_blocks, given->count - in_blocks);
    return cube_of_blocks(kernel, sorted, in_blocks, below);
}

Dd dd_cube(DdKernel *kernel, const DdBit *bits, size_t count)
{
    return kernel_run(kernel, run_cube, &(Bits){bits, count});
}

static Dd run_and_exists(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return blocks_and_exists(kernel, key->f, key->g, key->h);
}

Dd dd_and_exists(DdKernel *kernel, Dd f, Dd g, Dd cube)
{
    assert(cube != DD_FALSE);
    return kernel_run(kernel, run_and_exists, &(Key){f, g, cube});
}

Dd dd_exists(DdKernel *kernel, Dd f, Dd cube)
{
    return dd_and_exists(kernel, f, DD_TRUE, cube);
}

static Dd run_to_next(DdKernel *kernel, const void *operands)
{
    return blocks_rename(kernel, *(const Dd *)operands, 1);
}

Dd dd_to_next(DdKernel *kernel, Dd f)
{
    return kernel_run(kernel, run_to_next, &f);
}

static Dd run_to_current(DdKernel *kernel, const void *operands)
{
    return blocks_rename(kernel, *(const Dd *)operands, 0);
}

Dd dd_to_current(DdKernel *kernel, Dd f)
{
    return kernel_run(kernel, run_to_current, &f);
}
