/* The operations of algebra.c and quantify.c at the levels of blocks. Each splits the block into
 * pieces on which every operand has one child, and goes on below in each. */
#include "bdd/blocks.h"

static size_t pieces_of_both(DdKernel *kernel, Dd f, Dd g, Level level)
{
    size_t base = pieces_of(kernel, f, level);
    pieces_refine(kernel, base, g, level, 1);
    return base;
}

typedef Dd Connective(DdKernel *kernel, Dd f, Dd g);

ALWAYS_INLINE Dd combine(DdKernel *kernel, Connective *connective, Tag tag, Dd f, Dd g)
{
    Key key = unordered_key(f, g);
    Dd result = cache_find(kernel, key, tag);
    if (result != NO_DD)
        return result;
    Level top = top_of_both(kernel, f, g);
    size_t base = pieces_of_both(kernel, f, g, top);
    bool is_f = true, is_g = true;
    for (size_t i = base; i < kernel->piece_count; i++) {
        Piece piece = kernel->pieces[i];
        Dd child = connective(kernel, piece.children[0], piece.children[1]);
        is_f &= child == piece.children[0];
        is_g &= child == piece.children[1];
        pieces_set(kernel, i, child);
    }
    result = is_f ? f : is_g ? g : pieces_join(kernel, base, top);
    kernel->piece_count = base;
    return cache_store(kernel, key, tag, result);
}

Dd blocks_and(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = obvious_conjunction(f, g);
    if (result != NO_DD)
        return result;
    if (!is_block(kernel, top_of_both(kernel, f, g)))
        return plain_and(kernel, f, g);
    return combine(kernel, blocks_and, TAG_AND, f, g);
}

Dd blocks_and_alike(DdKernel *kernel, Dd f, Dd g)
{
    Level top = top_of_both(kernel, f, g);
    if (!is_block(kernel, top))
        return plain_and(kernel, f, g);
    Key key = {apart_from_block(kernel, f, top), 0, 0};
    key.g = apart_from_block(kernel, g, top);
    Dd result = cache_find(kernel, key, TAG_AND_ALIKE);
    if (result == NO_DD) {
        result = blocks_and(kernel, f, g);
        cache_store(kernel, key, TAG_AND_ALIKE, apart_from_block(kernel, result, top));
        return result;
    }
    Node node = node_of(kernel, result);
    if (node.level != CELL_LEVEL)
        return result;
    return table_intern(kernel, top, node.low, node.high) | (result & 1);
}

Dd blocks_xor(DdKernel *kernel, Dd f, Dd g)
{
    if (obvious_conjunction(f, g) != NO_DD || !is_block(kernel, top_of_both(kernel, f, g)))
        return plain_xor(kernel, f, g);
    return combine(kernel, blocks_xor, TAG_XOR, f & ~(Dd)1, g & ~(Dd)1) ^ ((f ^ g) & 1);
}

Dd blocks_ite(DdKernel *kernel, Dd condition, Dd then, Dd otherwise)
{
    if (is_constant(condition) || then == otherwise)
        return condition == DD_TRUE ? then : otherwise;
    Level top = upper_level(level_of(kernel, condition), top_of_both(kernel, then, otherwise));
    if (!is_block(kernel, top))
        return plain_ite(kernel, condition, then, otherwise);
    if (is_constant(then))
        return blocks_and(kernel, dd_not(condition), otherwise ^ then) ^ then;
    if (is_constant(otherwise))
        return blocks_and(kernel, condition, then ^ otherwise) ^ otherwise;
    Key key = {condition, then, otherwise};
    Dd result = cache_find(kernel, key, TAG_ITE);
    if (result != NO_DD)
        return result;
    size_t base = pieces_of_both(kernel, condition, then, top);
    pieces_refine(kernel, base, otherwise, top, 2);
    for (size_t i = base; i < kernel->piece_count; i++) {
        const Dd *children = kernel->pieces[i].children;
        pieces_set(kernel, i, blocks_ite(kernel, children[0], children[1], children[2]));
    }
    return cache_store(kernel, key, TAG_ITE, pieces_join(kernel, base, top));
}

bool blocks_intersect(DdKernel *kernel, Dd f, Dd g)
{
    Level top = top_of_both(kernel, f, g);
    if (obvious_conjunction(f, g) != NO_DD || !is_block(kernel, top))
        return plain_intersect(kernel, f, g);
    Key key = unordered_key(f, g);
    Dd result = cache_find(kernel, key, TAG_INTERSECTS);
    if (result != NO_DD)
        return result;
    size_t base = pieces_of_both(kernel, f, g, top);
    bool found = false;
    for (size_t i = base; i < kernel->piece_count && !found; i++)
        found =
            blocks_intersect(kernel, kernel->pieces[i].children[0], kernel->pieces[i].children[1]);
    kernel->piece_count = base;
    return cache_store(kernel, key, TAG_INTERSECTS, found);
}

/* The labels may overlap once `variables` are taken out of them. */
static Dd join_quantified(DdKernel *kernel, size_t base, Level level, Dd variables)
{
    size_t united = pieces_of(kernel, DD_FALSE, level);
    for (size_t i = base; i < united; i++) {
        Piece piece = kernel->pieces[i];
        if (piece.children[0] != DD_FALSE)
            pieces_unite(kernel, united, plain_and_exists(kernel, piece.label, DD_TRUE, variables),
                         piece.children[0]);
    }
    Dd result = pieces_join(kernel, united, level);
    kernel->piece_count = base;
    return result;
}

Dd blocks_and_exists(DdKernel *kernel, Dd f, Dd g, Dd cube)
{
    Dd plain = obvious_conjunction(f, g);
    if (is_constant(plain) || cube == DD_TRUE)
        return blocks_and(kernel, f, g);
    Level top = upper_level(top_of_both(kernel, f, g), level_of(kernel, cube));
    if (!is_block(kernel, top))
        return plain_and_exists(kernel, f, g, cube);
    Key key = plain == NO_DD ? unordered_key(f, g) : (Key){plain, DD_TRUE, 0};
    key.h = cube;
    Dd result = cache_find(kernel, key, TAG_AND_EXISTS);
    if (result != NO_DD)
        return result;
    Piece variables = cube_at_block(kernel, cube, top);
    size_t base = pieces_of_both(kernel, key.f, key.g, top);
    for (size_t i = base; i < kernel->piece_count; i++) {
        const Dd *children = kernel->pieces[i].children;
        pieces_set(kernel, i,
                   blocks_and_exists(kernel, children[0], children[1], variables.children[0]));
    }
    result = variables.label == DD_TRUE ? pieces_join(kernel, base, top)
                                        : join_quantified(kernel, base, top, variables.label);
    return cache_store(kernel, key, TAG_AND_EXISTS, result);
}

Dd blocks_rename(DdKernel *kernel, Dd f, Level copy)
{
    Level top = level_of(kernel, f);
    if (!is_block(kernel, top))
        return plain_rename(kernel, f, copy);
    Key key = {f, 0, 0};
    Dd result = cache_find(kernel, key, TAG_RENAME + copy);
    if (result != NO_DD)
        return result;
    size_t base = pieces_of(kernel, f, top);
    for (size_t i = base; i < kernel->piece_count; i++) {
        pieces_set(kernel, i, blocks_rename(kernel, kernel->pieces[i].children[0], copy));
        kernel->pieces[i].label = plain_rename(kernel, kernel->pieces[i].label, copy);
    }
    return cache_store(kernel, key, TAG_RENAME + copy, pieces_join(kernel, base, top));
}

/* Pushes a piece for each child of `f` that matters somewhere, simplified for all the places where
 * it does. Returns the union of those places. */
static Dd push_restricted(DdKernel *kernel, Dd f, Dd care, Level top)
{
    size_t base = pieces_of(kernel, f, top);
    size_t cares = pieces_of(kernel, care, top);
    size_t kept = base;
    Dd domain = DD_TRUE;
    for (size_t i = base; i < cares; i++) {
        Piece piece = kernel->pieces[i];
        Dd below = DD_FALSE;
        for (size_t j = cares; j < kernel->piece_count; j++) {
            Piece cared = kernel->pieces[j];
            if (cared.children[0] == DD_FALSE)
                domain = dd_not(cared.label);
            else if (plain_intersect(kernel, piece.label, cared.label))
                below = blocks_or(kernel, below, cared.children[0]);
        }
        if (below == DD_FALSE)
            continue;
        piece.children[0] = blocks_restrict(kernel, piece.children[0], below);
        size_t twin = base;
        while (twin < kept && kernel->pieces[twin].children[0] != piece.children[0])
            twin++;
        if (twin < kept)
            piece.label = plain_or(kernel, piece.label, kernel->pieces[twin].label);
        kernel->pieces[twin] = piece;
        kept += twin == kept;
    }
    kernel->piece_count = kept;
    return domain;
}

Dd blocks_restrict(DdKernel *kernel, Dd f, Dd care)
{
    Level top = top_of_both(kernel, f, care);
    if (obvious_conjunction(f, care) != NO_DD || !is_block(kernel, top))
        return plain_restrict(kernel, f, care);
    Key key = {f, care, 0};
    Dd result = cache_find(kernel, key, TAG_RESTRICT);
    if (result != NO_DD)
        return result;
    size_t base = kernel->piece_count;
    Dd domain = push_restricted(kernel, f, care, top);
    Dd unclaimed = DD_TRUE;
    for (size_t i = base; i + 1 < kernel->piece_count; i++) {
        Dd *label = &kernel->pieces[i].label;
        *label = plain_and(kernel, unclaimed, plain_restrict(kernel, *label, domain));
        unclaimed = plain_and(kernel, unclaimed, dd_not(*label));
    }
    kernel->pieces[kernel->piece_count - 1].label = unclaimed;
    return cache_store(kernel, key, TAG_RESTRICT, pieces_join(kernel, base, top));
}

typedef struct {
    Dd f;
    Level level;
} Copy;

static Dd run_copy(DdKernel *kernel, const void *operands)
{
    const Copy *copy = operands;
    Piece piece;
    for (PieceReader reader = piece_reader(kernel, copy->f); read_piece(kernel, &reader, &piece);)
        assert(!is_block(kernel, level_of(kernel, piece.children[0])));
    Node node = node_of(kernel, copy->f);
    return table_intern(kernel, copy->level, node.low, node.high) | (copy->f & 1);
}

Dd dd_copy_to_block(DdKernel *kernel, Dd f, size_t block)
{
    assert(block < kernel->block_count);
    if (!is_block(kernel, level_of(kernel, f)))
        return kernel_hold(kernel, f);
    return kernel_run(kernel, run_copy, &(Copy){f, 2 * (Level)block});
}
