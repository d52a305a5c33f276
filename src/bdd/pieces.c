/* A block's node as a list of pieces, and back. */
#include "bdd/blocks.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_PIECES = 64, FEW_PIECES = 8 };

void pieces_reserve(DdKernel *kernel, size_t more)
{
    size_t capacity = 2 * kernel->piece_capacity + more + FIRST_PIECES;
    kernel->pieces = arena_resize_block(kernel->arena, kernel->pieces, capacity, sizeof(Piece));
    kernel->piece_capacity = capacity;
}

size_t pieces_of(DdKernel *kernel, Dd f, Level level)
{
    size_t base = kernel->piece_count;
    Piece piece = {DD_TRUE, {f}};
    if (level_of(kernel, f) != level)
        pieces_push(kernel, piece);
    else
        for (PieceReader reader = piece_reader(kernel, f); read_piece(kernel, &reader, &piece);)
            pieces_push(kernel, piece);
    return base;
}

/* Pushes the parts of `whole` that lie in each of the pieces from `first` to `end`. */
static void push_parts(DdKernel *kernel, Piece whole, size_t first, size_t end, size_t which)
{
    for (size_t i = first; i < end; i++) {
        if (kernel->pieces[i].label == whole.label) {
            first = i;
            break;
        }
    }
    Piece part = whole;
    for (size_t i = first; i < end; i++) {
        part.label = plain_and(kernel, whole.label, kernel->pieces[i].label);
        part.children[which] = kernel->pieces[i].children[0];
        if (part.label != DD_FALSE)
            pieces_push(kernel, part);
        if (part.label == whole.label)
            return;
    }
}

/* Many pieces are searched through a tree of their labels' unions. Its node number n > 0 lies at
 * `tree + n`, with the children 2n and 2n + 1, and its leaves are the `count` pieces themselves. */
static size_t push_tree(DdKernel *kernel, size_t first, size_t count)
{
    size_t tree = kernel->piece_count;
    for (size_t i = 0; i < 2 * count; i++)
        pieces_push(kernel, kernel->pieces[first + i % count]);
    Piece *nodes = kernel->pieces + tree;
    for (size_t n = count - 1; n > 0; n--)
        nodes[n].label = plain_or(kernel, nodes[2 * n].label, nodes[2 * n + 1].label);
    return tree;
}

static void push_parts_by_tree(DdKernel *kernel, Piece part, size_t tree, size_t count, size_t n,
                               size_t which)
{
    for (; part.label != DD_FALSE; n = 2 * n + 1) {
        if (n >= count) {
            part.children[which] = kernel->pieces[tree + n].children[0];
            pieces_push(kernel, part);
            return;
        }
        Dd left_label = kernel->pieces[tree + 2 * n].label;
        Piece left = part;
        left.label = plain_and(kernel, part.label, left_label);
        part.label = plain_and(kernel, part.label, dd_not(left_label));
        push_parts_by_tree(kernel, left, tree, count, 2 * n, which);
    }
}

void pieces_refine(DdKernel *kernel, size_t base, Dd f, Level level, size_t which)
{
    if (level_of(kernel, f) != level) {
        for (size_t i = base; i < kernel->piece_count; i++)
            kernel->pieces[i].children[which] = f;
        return;
    }
    size_t others = pieces_of(kernel, f, level);
    size_t other_count = kernel->piece_count - others;
    bool are_many = others - base > FEW_PIECES && other_count > FEW_PIECES;
    size_t tree = are_many ? push_tree(kernel, others, other_count) : 0;
    size_t parts = kernel->piece_count;
    for (size_t i = base; i < others; i++) {
        if (are_many)
            push_parts_by_tree(kernel, kernel->pieces[i], tree, other_count, 1, which);
        else
            push_parts(kernel, kernel->pieces[i], others, parts, which);
    }
    size_t count = kernel->piece_count - parts;
    for (size_t i = 0; i < count; i++)
        kernel->pieces[base + i] = kernel->pieces[parts + i];
    kernel->piece_count = base + count;
}

void pieces_assign(DdKernel *kernel, size_t base, size_t index, Dd part, Dd child)
{
    Piece changed = kernel->pieces[index];
    Dd rest = plain_and(kernel, changed.label, dd_not(part));
    changed.label = part;
    changed.children[0] = child;
    size_t twin = base;
    while (twin < kernel->piece_count &&
           memcmp(kernel->pieces[twin].children, changed.children, sizeof changed.children) != 0)
        twin++;
    if (twin == kernel->piece_count)
        pieces_push(kernel, changed);
    else
        kernel->pieces[twin].label = plain_or(kernel, kernel->pieces[twin].label, part);
    kernel->pieces[index].label = rest;
    if (rest == DD_FALSE)
        kernel->pieces[index] = kernel->pieces[--kernel->piece_count];
}

/* Going down the stack, what is pushed or moved has been seen already. */
void pieces_unite(DdKernel *kernel, size_t base, Dd label, Dd child)
{
    for (size_t i = kernel->piece_count; child != DD_FALSE && i-- > base;) {
        Piece piece = kernel->pieces[i];
        if (piece.children[0] == child || piece.children[0] == DD_TRUE)
            continue;
        Dd part = plain_and(kernel, piece.label, label);
        Dd united =
            part == DD_FALSE ? piece.children[0] : blocks_or(kernel, piece.children[0], child);
        if (united != piece.children[0])
            pieces_assign(kernel, base, i, part, united);
    }
}

static int compare_handles(Dd a, Dd b)
{
    return (a > b) - (a < b);
}

static int compare_children(const void *left, const void *right)
{
    return compare_handles(((const Piece *)left)->children[0], ((const Piece *)right)->children[0]);
}

static int compare_labels(const void *left, const void *right)
{
    return compare_handles(((const Piece *)left)->label, ((const Piece *)right)->label);
}

ALWAYS_INLINE void sort_pieces(Piece *pieces, size_t count,
                               int (*compare)(const void *, const void *))
{
    if (count > FEW_PIECES) {
        qsort(pieces, count, sizeof *pieces, compare);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Piece piece = pieces[i];
        size_t place = i;
        for (; place > 0 && compare(&pieces[place - 1], &piece) > 0; place--)
            pieces[place] = pieces[place - 1];
        pieces[place] = piece;
    }
}

/* Leaves one piece for each child that is not constant, and returns their number. */
static size_t merge_pieces(DdKernel *kernel, Piece *pieces, size_t count, Dd *constant_labels)
{
    size_t kept = 0;
    sort_pieces(pieces, count, compare_children);
    for (size_t i = 0; i < count; i++) {
        Dd label = pieces[i].label;
        Dd child = pieces[i].children[0];
        if (is_constant(child))
            constant_labels[child] = plain_or(kernel, constant_labels[child], label);
        else if (kept > 0 && pieces[kept - 1].children[0] == child)
            pieces[kept - 1].label = plain_or(kernel, pieces[kept - 1].label, label);
        else if (label != DD_FALSE)
            pieces[kept++] = pieces[i];
    }
    return kept;
}

/* Nothing here pushes, so the pieces stay where they are. */
Dd pieces_join(DdKernel *kernel, size_t base, Level level)
{
    Piece *pieces = kernel->pieces + base;
    Dd constant_labels[2] = {DD_FALSE, DD_FALSE};
    size_t count = merge_pieces(kernel, pieces, kernel->piece_count - base, constant_labels);
    kernel->piece_count = base;
    if (count == 0 && is_constant(constant_labels[DD_TRUE]))
        return constant_labels[DD_TRUE];
    if (count == 1 && pieces[0].label == DD_TRUE)
        return pieces[0].children[0];
    sort_pieces(pieces, count, compare_labels);
    Dd complement = constant_labels[DD_TRUE] & 1;
    for (size_t i = 0; i < count; i++)
        complement |= pieces[i].label & pieces[i].children[0] & 1;
    Dd labels = table_intern(kernel, LAST_CELL_LEVEL, constant_labels[complement],
                             constant_labels[!complement]);
    Dd children = DD_FALSE;
    for (size_t i = count; i-- > 0;) {
        Dd child = pieces[i].children[0] ^ complement;
        labels = make_cell(kernel, pieces[i].label, labels);
        children = children == DD_FALSE ? child : make_cell(kernel, child, children);
    }
    return table_intern(kernel, level, labels, children) | complement;
}

Dd block_of_one(DdKernel *kernel, Level level, Dd label, Dd child)
{
    size_t base = kernel->piece_count;
    pieces_push(kernel, (Piece){label, {child}});
    pieces_push(kernel, (Piece){dd_not(label), {DD_FALSE}});
    return pieces_join(kernel, base, level);
}

Piece cube_at_block(const DdKernel *kernel, Dd cube, Level level)
{
    Piece piece = {DD_TRUE, {cube}};
    if (level_of(kernel, cube) == level)
        for (PieceReader reader = piece_reader(kernel, cube);
             read_piece(kernel, &reader, &piece) && piece.children[0] == DD_FALSE;)
            continue;
    return piece;
}
