/* Cubes, quantification, and renaming between the two copies of the bits. */
#include "bdd/kernel.h"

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
        return conjoin(kernel, f, g);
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
        result = disjoin(kernel, low, product(kernel, fs.high, gs.high, cube));
    return cache_store(kernel, key, TAG_AND_EXISTS, result);
}

/* Moves every variable to the given copy of its bit. */
static Dd rename_copies(DdKernel *kernel, Dd f, Level copy)
{
    if (is_constant(f))
        return f;
    Key key = {f & ~(Dd)1, 0, 0};
    uint32_t tag = copy ? TAG_TO_NEXT : TAG_TO_CURRENT;
    Dd result = cache_find(kernel, key, tag);
    if (result == NO_DD) {
        Node node = kernel->nodes[f >> 1];
        Dd low = rename_copies(kernel, node.low, copy);
        Dd high = rename_copies(kernel, node.high, copy);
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

static Dd run_cube(DdKernel *kernel, const void *operands)
{
    const Bits *given = operands;
    Ranked few[32];
    Ranked *sorted = given->count <= COUNT_OF(few)
                         ? few
                         : ARENA_ARRAY(kernel_scratch(kernel), Ranked, given->count);
    for (size_t i = 0; i < given->count; i++)
        sorted[i] = (Ranked){2 * (Level)dd_bit_position(kernel, given->bits[i]), 0};
    sort_by_level(kernel, sorted, given->count);
    Dd cube = DD_TRUE;
    for (size_t i = given->count; i-- > 0;)
        if (sorted[i].level != level_of(kernel, cube))
            cube = table_node(kernel, sorted[i].level, DD_FALSE, cube);
    return cube;
}

Dd dd_cube(DdKernel *kernel, const DdBit *bits, size_t count)
{
    return kernel_run(kernel, run_cube, &(Bits){bits, count});
}

static Dd run_and_exists(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return product(kernel, key->f, key->g, key->h);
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
    return rename_copies(kernel, *(const Dd *)operands, 1);
}

Dd dd_to_next(DdKernel *kernel, Dd f)
{
    return kernel_run(kernel, run_to_next, &f);
}

static Dd run_to_current(DdKernel *kernel, const void *operands)
{
    return rename_copies(kernel, *(const Dd *)operands, 0);
}

Dd dd_to_current(DdKernel *kernel, Dd f)
{
    return kernel_run(kernel, run_to_current, &f);
}
