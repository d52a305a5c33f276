/* Looking inside a diagram. */
#include "bdd/blocks.h"

/* `block` is the level of the block whose label `f` is, and otherwise anything. */
static DdBit bit_of(const DdKernel *kernel, Dd f, Level block)
{
    return bit_at_level(kernel, level_of(kernel, f), block);
}

static Dd branch(const DdKernel *kernel, Dd f, bool value)
{
    Branches branches = branches_of(kernel, f);
    return value ? branches.high : branches.low;
}

static Level top_column(const DdKernel *kernel, Dd f)
{
    Level top = CONSTANT_LEVEL;
    Piece piece;
    for (PieceReader reader = piece_reader(kernel, f); read_piece(kernel, &reader, &piece);)
        top = upper_level(top, level_of(kernel, piece.label));
    return top;
}

DdBit dd_top_bit(const DdKernel *kernel, Dd f)
{
    Level top = level_of(kernel, f);
    if (is_constant(f))
        return DD_NO_BIT;
    return bit_at_level(kernel, is_block(kernel, top) ? top_column(kernel, f) : top, top);
}

static Dd run_branch(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    Level column = top_column(kernel, key->f);
    size_t base = pieces_of(kernel, key->f, level_of(kernel, key->f));
    for (Piece *piece = kernel->pieces + base; piece < kernel->pieces + kernel->piece_count;
         piece++)
        if (level_of(kernel, piece->label) == column)
            piece->label = branch(kernel, piece->label, key->g);
    return pieces_join(kernel, base, level_of(kernel, key->f));
}

Dd dd_branch(DdKernel *kernel, Dd f, bool value)
{
    if (is_block(kernel, level_of(kernel, f)))
        return kernel_run(kernel, run_branch, &(Key){f, value, 0});
    return kernel_hold(kernel, branch(kernel, f, value));
}

/* ---- Valuations ---- */

static bool plain_holds(const DdKernel *kernel, Dd f, Level block, const bool *valuation)
{
    while (!is_constant(f))
        f = branch(kernel, f, valuation[bit_of(kernel, f, block)]);
    return f == DD_TRUE;
}

Dd child_under(const DdKernel *kernel, Dd f, const bool *valuation)
{
    Level top = level_of(kernel, f);
    if (!is_block(kernel, top))
        return branch(kernel, f, valuation[bit_of(kernel, f, 0)]);
    Piece piece = {};
    for (PieceReader reader = piece_reader(kernel, f); read_piece(kernel, &reader, &piece);)
        if (plain_holds(kernel, piece.label, top, valuation))
            break;
    return piece.children[0];
}

bool dd_holds(const DdKernel *kernel, Dd f, const bool *valuation)
{
    while (!is_constant(f))
        f = child_under(kernel, f, valuation);
    return f == DD_TRUE;
}

static void plain_pick(const DdKernel *kernel, Dd f, Level end, Level block, bool *valuation)
{
    while (level_of(kernel, f) < end) {
        bool *value = &valuation[bit_of(kernel, f, block)];
        if (branch(kernel, f, *value) == DD_FALSE)
            *value = !*value;
        f = branch(kernel, f, *value);
    }
}

void pick_above(const DdKernel *kernel, Dd f, Level end, bool *valuation)
{
    assert(f != DD_FALSE);
    for (Level top; (top = level_of(kernel, f)) < end && is_block(kernel, top);) {
        Piece piece;
        for (PieceReader reader = piece_reader(kernel, f); read_piece(kernel, &reader, &piece);)
            if (piece.children[0] == DD_FALSE)
                plain_pick(kernel, dd_not(piece.label), CONSTANT_LEVEL, top, valuation);
        f = child_under(kernel, f, valuation);
    }
    plain_pick(kernel, f, end, 0, valuation);
}

void dd_pick(const DdKernel *kernel, Dd f, bool *valuation)
{
    pick_above(kernel, f, CONSTANT_LEVEL, valuation);
}

static Dd minterm(DdKernel *kernel, Dd cube, Level block, const bool *valuation)
{
    Level top = level_of(kernel, cube);
    if (is_constant(cube))
        return cube;
    if (is_block(kernel, top)) {
        Piece variables = cube_at_block(kernel, cube, top);
        Dd rest = minterm(kernel, variables.children[0], 0, valuation);
        return block_of_one(kernel, top, minterm(kernel, variables.label, top, valuation), rest);
    }
    Dd rest = minterm(kernel, branch(kernel, cube, true), block, valuation);
    bool value = valuation[bit_of(kernel, cube, block)];
    return table_node(kernel, top, value ? DD_FALSE : rest, value ? rest : DD_FALSE);
}

Dd whole_minterm(DdKernel *kernel, const bool *valuation)
{
    Dd cube = DD_TRUE;
    Dd columns = DD_TRUE;
    for (Level position = (Level)kernel->position_count; position-- > 0;) {
        if (is_block(kernel, 2 * position))
            cube = block_of_one(kernel, 2 * position, columns, cube);
        else if (kernel->by_position[position].stride > 0)
            columns = table_node(kernel, 2 * position, DD_FALSE, columns);
        else
            cube = table_node(kernel, 2 * position, DD_FALSE, cube);
    }
    return minterm(kernel, cube, 0, valuation);
}

typedef struct {
    Dd cube;
    const bool *valuation;
} Assignment;

static Dd run_minterm(DdKernel *kernel, const void *operands)
{
    const Assignment *assignment = operands;
    return minterm(kernel, assignment->cube, 0, assignment->valuation);
}

Dd dd_minterm(DdKernel *kernel, Dd cube, const bool *valuation)
{
    return kernel_run(kernel, run_minterm, &(Assignment){cube, valuation});
}

/* ---- Size and support ---- */

static uint32_t append_unmarked(DdKernel *kernel, uint32_t last, Dd f)
{
    if (is_marked(kernel, f))
        return last;
    toggle_mark(kernel, f);
    kernel->nodes[last].link = f >> 1;
    kernel->nodes[f >> 1].link = 0;
    return f >> 1;
}

/* Leaves the nodes of `f` chained through their links, starting from the constant's. */
size_t dd_size(DdKernel *kernel, Dd f)
{
    const Node *nodes = kernel->nodes;
    kernel->nodes[0].link = 0;
    uint32_t last = append_unmarked(kernel, 0, f);
    for (uint32_t index = nodes[0].link; index; index = nodes[index].link) {
        last = append_unmarked(kernel, last, nodes[index].low);
        last = append_unmarked(kernel, last, nodes[index].high);
    }
    size_t count = 0;
    for (uint32_t index = nodes[0].link; index; index = nodes[index].link) {
        toggle_mark(kernel, index << 1);
        count += nodes[index].level < LAST_CELL_LEVEL;
    }
    return count;
}

/* The cube of the columns that a label, or a list of labels, reads. */
static Dd columns_in(DdKernel *kernel, Dd labels)
{
    if (is_constant(labels))
        return DD_TRUE;
    Key key = {labels & ~(Dd)1, 0, 0};
    Dd result = cache_find(kernel, key, TAG_SUPPORT);
    if (result != NO_DD)
        return result;
    Node node = node_of(kernel, labels);
    result = columns_in(kernel, node.low);
    result = plain_and(kernel, result, columns_in(kernel, node.high));
    if (node.level < LAST_CELL_LEVEL)
        result = plain_and(kernel, result,
                           table_node(kernel, current_level(node.level), DD_FALSE, DD_TRUE));
    return cache_store(kernel, key, TAG_SUPPORT, result);
}

/* Lists each bit outside the blocks that `f` reads, and each list of labels, perhaps repeatedly.
 * The room for them is the size of `f`, whose nodes are chained. */
static size_t list_readings(DdKernel *kernel, Ranked *found)
{
    size_t count = 0;
    for (uint32_t index = kernel->nodes[0].link; index; index = kernel->nodes[index].link) {
        Node node = kernel->nodes[index];
        if (node.level >= LAST_CELL_LEVEL)
            continue;
        Occupant *position = &kernel->by_position[node.level / 2];
        Dd reading = is_block(kernel, node.level) ? node.low : DD_TRUE;
        if (position->stride == 0 && position->seen != reading)
            found[count++] = (Ranked){current_level(node.level), position->seen = reading};
    }
    for (size_t i = 0; i < count; i++)
        kernel->by_position[found[i].level / 2].seen = DD_FALSE;
    return count;
}

typedef struct {
    Dd f;
    Arena *arena;
    DdBitList *bits;
} Support;

static Dd run_support(DdKernel *kernel, const void *operands)
{
    const Support *support = operands;
    Ranked *found = arena_resize_block(kernel_scratch(kernel), nullptr, dd_size(kernel, support->f),
                                       sizeof(Ranked));
    size_t count = list_readings(kernel, found);
    sort_by_level(kernel, found, count);
    DdBitList bits = {};
    for (size_t i = 0; i < count;) {
        Level level = found[i].level;
        Dd columns = DD_TRUE;
        for (; i < count && found[i].level == level; i++)
            columns = plain_and(kernel, columns, columns_in(kernel, found[i].item));
        if (!is_block(kernel, level))
            LIST_PUSH(support->arena, &bits, bit_at_level(kernel, level, 0));
        for (; columns != DD_TRUE; columns = branch(kernel, columns, true))
            LIST_PUSH(support->arena, &bits, bit_of(kernel, columns, level));
    }
    *support->bits = bits;
    return DD_TRUE;
}

DdBitList dd_support(DdKernel *kernel, Arena *arena, Dd f)
{
    DdBitList bits = {};
    kernel_run(kernel, run_support, &(Support){f, arena, &bits});
    return bits;
}
