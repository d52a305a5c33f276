/* Looking inside a diagram. */
#include "bdd/kernel.h"

static DdBit bit_of(const DdKernel *kernel, Dd f)
{
    return kernel->bit_at[level_of(kernel, f) / 2];
}

DdBit dd_top_bit(const DdKernel *kernel, Dd f)
{
    return is_constant(f) ? DD_NO_BIT : bit_of(kernel, f);
}

static Dd branch(const DdKernel *kernel, Dd f, bool value)
{
    Branches branches = branches_of(kernel, f);
    return value ? branches.high : branches.low;
}

Dd dd_branch(DdKernel *kernel, Dd f, bool value)
{
    return kernel_hold(kernel, branch(kernel, f, value));
}

bool dd_holds(const DdKernel *kernel, Dd f, const bool *valuation)
{
    while (!is_constant(f))
        f = branch(kernel, f, valuation[bit_of(kernel, f)]);
    return f == DD_TRUE;
}

void dd_pick(const DdKernel *kernel, Dd f, bool *valuation)
{
    assert(f != DD_FALSE);
    while (f != DD_TRUE) {
        bool *value = &valuation[bit_of(kernel, f)];
        if (branch(kernel, f, *value) == DD_FALSE)
            *value = !*value;
        f = branch(kernel, f, *value);
    }
}

Dd minterm(DdKernel *kernel, Dd cube, const bool *valuation)
{
    if (is_constant(cube))
        return cube;
    Dd rest = minterm(kernel, branch(kernel, cube, true), valuation);
    bool value = valuation[bit_of(kernel, cube)];
    return table_node(kernel, level_of(kernel, cube), value ? DD_FALSE : rest,
                      value ? rest : DD_FALSE);
}

typedef struct {
    Dd cube;
    const bool *valuation;
} Assignment;

static Dd run_minterm(DdKernel *kernel, const void *operands)
{
    const Assignment *assignment = operands;
    return minterm(kernel, assignment->cube, assignment->valuation);
}

Dd dd_minterm(DdKernel *kernel, Dd cube, const bool *valuation)
{
    return kernel_run(kernel, run_minterm, &(Assignment){cube, valuation});
}

static uint32_t append_unmarked(DdKernel *kernel, uint32_t last, Dd f)
{
    if (is_marked(kernel, f))
        return last;
    toggle_mark(kernel, f);
    kernel->nodes[last].link = f >> 1;
    kernel->nodes[f >> 1].link = 0;
    return f >> 1;
}

/* Chains the nodes of `f` through their links, starting from the constant's, and counts them. */
static size_t chain_nodes(DdKernel *kernel, Dd f)
{
    const Node *nodes = kernel->nodes;
    kernel->nodes[0].link = 0;
    uint32_t last = append_unmarked(kernel, 0, f);
    for (uint32_t index = nodes[0].link; index; index = nodes[index].link) {
        last = append_unmarked(kernel, last, nodes[index].low);
        last = append_unmarked(kernel, last, nodes[index].high);
    }
    size_t count = 0;
    for (uint32_t index = nodes[0].link; index; index = nodes[index].link, count++)
        toggle_mark(kernel, index << 1);
    return count;
}

size_t dd_size(DdKernel *kernel, Dd f)
{
    return chain_nodes(kernel, f);
}

typedef struct {
    Dd f;
    Arena *arena;
    DdBitList *bits;
} Support;

static Dd run_support(DdKernel *kernel, const void *operands)
{
    const Support *support = operands;
    size_t size = chain_nodes(kernel, support->f);
    size_t most = size < kernel->bit_count ? size : kernel->bit_count;
    Ranked *found = ARENA_ARRAY(kernel_scratch(kernel), Ranked, most);
    size_t count = 0;
    for (uint32_t index = kernel->nodes[0].link; index; index = kernel->nodes[index].link) {
        DdBit bit = bit_of(kernel, index << 1);
        if (!kernel->bit_seen[bit])
            found[count++] = (Ranked){kernel->nodes[index].level, bit};
        kernel->bit_seen[bit] = true;
    }
    for (size_t i = 0; i < count; i++)
        kernel->bit_seen[found[i].item] = false;
    sort_by_level(kernel, found, count);
    *support->bits = (DdBitList){ARENA_ARRAY(support->arena, DdBit, count), count, count};
    for (size_t i = 0; i < count; i++)
        support->bits->items[i] = found[i].item;
    return DD_TRUE;
}

DdBitList dd_support(DdKernel *kernel, Arena *arena, Dd f)
{
    DdBitList bits = {0};
    kernel_run(kernel, run_support, &(Support){f, arena, &bits});
    return bits;
}
