/* Diagrams in which a block of bits is a single level: the set decision diagrams of Couvreur and
 * Thierry-Mieg.
 *
 * A block's node partitions the valuations of the block into labels, one for each distinct child.
 * Labels are plain diagrams over the columns, which are variables that stand for the same bit of
 * whichever block. What is worked out about labels therefore holds at every block and in every
 * context, and nearly always comes from the cache.
 *
 * The node's `low` lists its labels in ascending order, and ends in the labels of the false and the
 * true child. Its `high` lists the other children. Lists are cells in the node table, so equal
 * partitions are equal handles. As in a plain diagram, a handle is odd if it is true of all zeroes.
 *
 * The functions here take plain diagrams too. */
#ifndef TROTH_BDD_BLOCKS_H
#define TROTH_BDD_BLOCKS_H

#include "bdd/kernel.h"

ALWAYS_INLINE bool is_block(const DdKernel *kernel, Level level)
{
    return level < 2 * kernel->block_count;
}

ALWAYS_INLINE Dd make_cell(DdKernel *kernel, Dd first, Dd rest)
{
    return table_intern(kernel, CELL_LEVEL, first, rest);
}

ALWAYS_INLINE Node node_of(const DdKernel *kernel, Dd f)
{
    return kernel->nodes[f >> 1];
}

/* ---- Taking nodes apart and making them (pieces.c) ----
 *
 * An operation works on the top of the kernel's stack of pieces, from a `base` that it notes
 * first. Their labels are disjoint and cover everything. The stack may move at any push. */

void pieces_reserve(DdKernel *kernel, size_t more);

ALWAYS_INLINE void pieces_push(DdKernel *kernel, Piece piece)
{
    if (UNLIKELY(kernel->piece_count == kernel->piece_capacity))
        pieces_reserve(kernel, 1);
    kernel->pieces[kernel->piece_count++] = piece;
}

/* Sets a piece's first child. A call, unlike an assignment, finds the piece only after its argument
 * has had the chance to move the stack. */
ALWAYS_INLINE void pieces_set(DdKernel *kernel, size_t index, Dd child)
{
    kernel->pieces[index].children[0] = child;
}

/* Pushes the partition of `f` at a level that is not below its top, with its children as each
 * piece's first, and returns the base. */
size_t pieces_of(DdKernel *kernel, Dd f, Level level);
/* Splits the pieces so that `f` has one child in each, which becomes its child number `which`. */
void pieces_refine(DdKernel *kernel, size_t base, Dd f, Level level, size_t which);
/* Within `label`, unites `child` into each piece's first. */
void pieces_unite(DdKernel *kernel, size_t base, Dd label, Dd child);
/* Gives a part of a piece another first child. This may reorder the pieces. */
void pieces_assign(DdKernel *kernel, size_t base, size_t index, Dd part, Dd child);
/* Pops the pieces, and returns the diagram that has their first children. */
Dd pieces_join(DdKernel *kernel, size_t base, Level level);

/* The conjunction of a label, which is not false, and a diagram below the block. */
Dd block_of_one(DdKernel *kernel, Level level, Dd label, Dd child);

/* A handle for what `f` is at a block, which is the same whichever block that is. */
ALWAYS_INLINE Dd apart_from_block(DdKernel *kernel, Dd f, Level top)
{
    Node node = node_of(kernel, f);
    return node.level == top ? make_cell(kernel, node.low, node.high) | (f & 1) : f;
}

/* Of a cube at a level that is not below its top: the block's variables, and as `children[0]` the
 * cube of those below. */
Piece cube_at_block(const DdKernel *kernel, Dd cube, Level level);

/* Reads a block's node one piece at a time, without the stack. */
typedef struct {
    Dd labels;
    Dd children;
    Dd complement;
    Dd constant; /* the next constant child */
} PieceReader;

ALWAYS_INLINE PieceReader piece_reader(const DdKernel *kernel, Dd f)
{
    Node node = node_of(kernel, f);
    return (PieceReader){node.low, node.high, f & 1, DD_FALSE};
}

ALWAYS_INLINE bool read_piece(const DdKernel *kernel, PieceReader *reader, Piece *piece)
{
    Node labels = node_of(kernel, reader->labels);
    if (labels.level == CELL_LEVEL) {
        Dd child = reader->children;
        if (level_of(kernel, labels.high) == CELL_LEVEL) {
            reader->children = node_of(kernel, child).high;
            child = node_of(kernel, child).low;
        }
        reader->labels = labels.high;
        *piece = (Piece){labels.low, {child ^ reader->complement}};
        return true;
    }
    while (reader->constant <= DD_TRUE) {
        Dd child = reader->constant++;
        *piece = (Piece){child == DD_TRUE ? labels.high : labels.low, {child ^ reader->complement}};
        if (piece->label != DD_FALSE)
            return true;
    }
    return false;
}

/* ---- Valuations (inspect.c) ---- */

/* `f` with its top variable, or its whole top block, given its values. */
Dd child_under(const DdKernel *kernel, Dd f, const bool *valuation);
/* dd_pick for the bits above a level. */
void pick_above(const DdKernel *kernel, Dd f, Level end, bool *valuation);
/* dd_minterm for every bit. */
Dd whole_minterm(DdKernel *kernel, const bool *valuation);

/* ---- Operations (blocks.c) ---- */

Dd blocks_and(DdKernel *kernel, Dd f, Dd g);

ALWAYS_INLINE Dd blocks_or(DdKernel *kernel, Dd f, Dd g)
{
    if (f == DD_FALSE || f == g)
        return g;
    return g == DD_FALSE ? f : dd_not(blocks_and(kernel, dd_not(f), dd_not(g)));
}

/* The same, for callers that go from block to block with like operands. */
Dd blocks_and_alike(DdKernel *kernel, Dd f, Dd g);
Dd blocks_xor(DdKernel *kernel, Dd f, Dd g);
Dd blocks_ite(DdKernel *kernel, Dd condition, Dd then, Dd otherwise);
bool blocks_intersect(DdKernel *kernel, Dd f, Dd g);
Dd blocks_and_exists(DdKernel *kernel, Dd f, Dd g, Dd cube);
Dd blocks_rename(DdKernel *kernel, Dd f, Level copy);
Dd blocks_restrict(DdKernel *kernel, Dd f, Dd care);

#endif
