#include "bdd/truth.h"

#include "bdd/blocks.h"

enum { MOST_ADDED_BITS = 24 };

Dd variable_diagram(DdKernel *kernel, size_t variable)
{
    return (variable % 2 ? dd_next : dd_current)(kernel, (DdBit)(variable / 2));
}

Dd random_diagram(DdKernel *kernel, uint64_t *seed, uint64_t variables, size_t depth)
{
    if (variables == 0)
        return (Dd)random_below(seed, 2);
    if (depth == 0) {
        size_t variable = random_below(seed, 64);
        while (!(variables >> variable & 1))
            variable = random_below(seed, 64);
        return variable_diagram(kernel, variable) ^ (Dd)random_below(seed, 2);
    }
    DdMark mark = dd_mark(kernel);
    Dd f = random_diagram(kernel, seed, variables, depth - 1);
    Dd g = random_diagram(kernel, seed, variables, depth - 1);
    Dd (*const connectives[])(DdKernel *, Dd, Dd) = {dd_and, dd_or, dd_and, dd_or, dd_xor};
    Dd result = connectives[random_below(seed, COUNT_OF(connectives))](kernel, f, g);
    return dd_release_but(kernel, mark, result);
}

DdKernel *kernel_of_shape(Arena *arena, size_t bits, Shape shape)
{
    DdKernel *kernel = dd_new(arena);
    if (shape.blocks > 0)
        dd_add_blocks(kernel, shape.blocks, shape.width);
    while (dd_bit_count(kernel) + shape.blocks <= bits && shape.widenings-- > 0)
        dd_widen_blocks(kernel);
    dd_add_bits(kernel, bits - dd_bit_count(kernel), nullptr);
    return kernel;
}

static bool value_in_block(const DdKernel *kernel, Dd f, Level block, uint64_t row)
{
    while (f > DD_TRUE) {
        Node node = kernel->nodes[f / 2];
        if (is_block(kernel, node.level)) {
            Piece piece;
            size_t holding = 0;
            for (PieceReader reader = piece_reader(kernel, f);
                 read_piece(kernel, &reader, &piece);) {
                if (value_in_block(kernel, piece.label, node.level, row)) {
                    f = piece.children[0];
                    holding++;
                }
            }
            assert_int_equal(holding, 1);
        } else {
            size_t variable = 2 * bit_at_level(kernel, node.level, block) + node.level % 2;
            f = (row >> variable & 1 ? node.high : node.low) ^ (f % 2);
        }
    }
    return f == DD_TRUE;
}

bool value_in_row(const DdKernel *kernel, Dd f, uint64_t row)
{
    return value_in_block(kernel, f, 0, row);
}

Truth truth_of(const DdKernel *kernel, Dd f)
{
    Truth truth;
    for (size_t row = 0; row < TRUTH_ROWS; row++)
        truth.rows[row] = value_in_row(kernel, f, row);
    return truth;
}

void assert_truth(const DdKernel *kernel, Dd f, const Truth *truth)
{
    Truth found = truth_of(kernel, f);
    assert_memory_equal(found.rows, truth->rows, sizeof found.rows);
}

void disturb(DdKernel *kernel, uint64_t *seed)
{
    size_t choice = random_below(seed, 16);
    DdBit anchor = (DdBit)random_below(seed, dd_bit_count(kernel));
    if (choice == 0)
        dd_collect(kernel);
    else if (choice == 1)
        dd_sift(kernel);
    else if (choice == 2 && dd_bit_count(kernel) < MOST_ADDED_BITS && kernel->block_count > 0)
        dd_widen_blocks(kernel);
    else if (choice == 2 && dd_bit_count(kernel) < MOST_ADDED_BITS)
        dd_add_bits(kernel, 1, &anchor);
    else if (choice < 6)
        kernel->collect_above = kernel->statistics.nodes + random_below(seed, 20);
}

void assert_sound_table(DdKernel *kernel)
{
    size_t count = 0;
    for (Dd f = 2; f < 2 * kernel->fresh; f += 2) {
        Node node = kernel->nodes[f / 2];
        assert_false(is_marked(kernel, f));
        if (node.level == FREE_LEVEL)
            continue;
        count++;

        assert_true(level_of(kernel, node.low) != FREE_LEVEL);
        assert_true(level_of(kernel, node.high) != FREE_LEVEL);
        assert_int_equal(table_intern(kernel, node.level, node.low, node.high), f);
        if (node.level >= LAST_CELL_LEVEL)
            continue;
        assert_true(node.low % 2 == 0);
        assert_true(node.level < level_of(kernel, node.low));
        assert_true(node.level < level_of(kernel, node.high));
    }
    assert_int_equal(count, dd_statistics(kernel).nodes);
    for (uint32_t index = kernel->free_list; index; index = kernel->nodes[index].link)
        count++;
    assert_int_equal(count + 1, kernel->fresh);
    for (DdBit bit = 0; bit < dd_bit_count(kernel); bit++)
        assert_int_equal(
            bit_at_level(kernel, 2 * kernel->by_bit[bit].column, 2 * kernel->by_bit[bit].position),
            bit);
}
