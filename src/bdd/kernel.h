/* The inside of the kernel, shared by the files of this folder alone.
 *
 * A Dd is a node's index, doubled, plus 1 for the complement. Node 0 is false, and a low edge is
 * never complemented. The bit at position p has its copies at levels 2p and 2p + 1. Blocks, if
 * there are any, take the first positions, and their columns take others as if they were bits.
 *
 * A public call hands its recursion to kernel_run. Nothing is collected or reordered while that
 * runs, so the recursion need not protect what it builds. The tables may move, though: no pointer
 * into one is kept across a call that can make a node or remember a result. */
#ifndef TROTH_BDD_KERNEL_H
#define TROTH_BDD_KERNEL_H

#include "bdd/dd.h"

#include <assert.h>

#define ALWAYS_INLINE [[gnu::always_inline]] static inline
#define UNLIKELY(condition) __builtin_expect(condition, 0)

typedef uint32_t Level;
#define CONSTANT_LEVEL UINT32_MAX
#define FREE_LEVEL (UINT32_MAX - 1)
#define CELL_LEVEL (UINT32_MAX - 2) /* see blocks.h */
#define LAST_CELL_LEVEL (UINT32_MAX - 3)
#define NO_DD UINT32_MAX

typedef struct {
    Level level;
    Dd low;
    Dd high;
    uint32_t link; /* chains the free nodes; in the others it is any one traversal's to use */
} Node;

typedef struct {
    Dd low;
    Dd high;
} Branches;

/* What a remembered result is the result of. */
typedef enum {
    TAG_AND,
    TAG_AND_ALIKE,
    TAG_XOR,
    TAG_ITE,
    TAG_INTERSECTS,
    TAG_RESTRICT,
    TAG_AND_EXISTS,
    TAG_SUPPORT,
    TAG_COMPILE,
    TAG_UNITE,
    TAG_LOCALS,
    TAG_RENAME,                      /* plus the copy */
    TAG_IMAGE = TAG_RENAME + 2,      /* plus the direction */
    TAG_LABEL_SWEEP = TAG_IMAGE + 2, /* plus the kind and the direction */
    TAG_FIRST_LENT = TAG_LABEL_SWEEP + 4,
} Tag;

/* A sweep over a label runs inside a sweep over a set, so each has its own tag and memo. */
typedef enum { FOR_SETS, FOR_LABELS, LENDERS } Lender;

/* No key starts with DD_FALSE, which marks an empty entry. */
typedef struct {
    Dd f, g, h;
} Key;

/* An entry lies at its key's hash plus its tag. Tags are fewer than entries, so the place tells
 * the tag, which need not be stored. */
typedef struct {
    Key key;
    Dd result;
} CacheEntry;

typedef struct {
    CacheEntry *entries;
    size_t mask;
    size_t stores_until_check;
    size_t stores_at_this_size;
    size_t stores_in_operation;
    uint32_t lent_tags[LENDERS];
} Cache;

typedef struct {
    Key key;
    uint32_t tag;
    Dd result;
} MemoEntry;

/* Unlike the cache, it keeps a result for as long as the key's nodes live and memory lasts. */
typedef struct {
    MemoEntry *entries;
    size_t capacity;
    size_t count;
} Memo;

/* What one call of a recursion that collects as it goes still needs. */
typedef struct Frame {
    struct Frame *caller;
    Dd held[4];
} Frame;

/* Some valuations of a block, and what each operand of an operation comes to under them. */
typedef struct {
    Dd label;
    Dd children[3];
} Piece;

typedef struct {
    DdBit bit;       /* of a column: that of the first block */
    uint32_t stride; /* of a column: from one block's bit to the next one's; otherwise 0 */
    Dd seen;         /* false between traversals */
} Occupant;

typedef struct {
    uint32_t position; /* of a bit in a block: the block's */
    uint32_t column;   /* the position of its variables, which outside blocks is the same */
} Place;

typedef struct {
    Dd *items;
    size_t count;
    size_t capacity;
} Handles;

struct DdRoots {
    Arena *arena;
    DdRoots *next;
    DdRoots **link;
    Handles handles;
    bool holds_moves; /* which do not survive reordering: it empties the set */
};

struct DdKernel {
    Node *nodes;
    uint32_t *slots; /* the unique table: a node's index, with bits of its hash above; 0 is empty */
    size_t capacity; /* of nodes: a power of two, and half the number of slots */
    size_t fresh;    /* no node from here on has been used */
    uint32_t free_list;
    uint64_t next_check; /* the value of nodes_made at which table_check is due */
    Cache cache;
    DdStatistics statistics;

    Arena *arena;
    Budget *budget;
    Arena *scratch;  /* see kernel_scratch */
    uint64_t *marks; /* a bit for each node, clear between traversals */
    Handles stack;
    DdRoots *roots;
    Frame *frames;
    Piece *pieces;
    size_t piece_count;
    size_t piece_capacity;
    size_t collect_above;
    size_t live_nodes; /* at the last collection */

    Memo moves; /* events compiled and merged, and what they do to labels */
    Memo sweep_memos[LENDERS];
    uint64_t sweep;         /* the latest over a set */
    uint64_t sweeps_issued; /* each arrangement of events takes a number for each kind of sweep */

    size_t block_count;
    size_t bit_count;
    size_t bit_capacity;
    Place *by_bit;
    size_t position_count;
    size_t position_capacity;
    Occupant *by_position;
    uint64_t order; /* changes whenever a node's level does */

    uint64_t work_limit;
    uint64_t stores_allowed; /* under the limit on work */
    size_t sift_above;
    uint64_t swollen_at; /* the value of nodes_made at which to abandon the operation and sift */
    bool swollen;
};

/* ---- Nodes (table.c) ---- */

ALWAYS_INLINE Level level_of(const DdKernel *kernel, Dd f)
{
    return kernel->nodes[f >> 1].level;
}

ALWAYS_INLINE Level upper_level(Level a, Level b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE Level current_level(Level level)
{
    return level & ~(Level)1;
}

ALWAYS_INLINE bool is_constant(Dd f)
{
    return f <= DD_TRUE;
}

/* The cofactors of `f` at a level that is not below its top. */
ALWAYS_INLINE Branches branches_at(const DdKernel *kernel, Dd f, Level level)
{
    const Node *node = &kernel->nodes[f >> 1];
    if (node->level != level)
        return (Branches){f, f};
    return (Branches){node->low ^ (f & 1), node->high ^ (f & 1)};
}

ALWAYS_INLINE Branches branches_of(const DdKernel *kernel, Dd f)
{
    return branches_at(kernel, f, level_of(kernel, f));
}

ALWAYS_INLINE uint64_t hash_words(uint32_t a, uint32_t b, uint32_t c)
{
    return a * UINT64_C(0x9E3779B97F4A7C15) + b * UINT64_C(0xC2B2AE3D27D4EB4F) +
           c * UINT64_C(0xD6E8FEB86659FD93);
}

/* The bit of a plain variable, or of a column in the block at the level `block`. */
ALWAYS_INLINE DdBit bit_at_level(const DdKernel *kernel, Level level, Level block)
{
    const Occupant *position = &kernel->by_position[level / 2];
    return position->bit + position->stride * (block / 2);
}

/* Finds or adds a node with exactly these fields. */
Dd table_intern(DdKernel *kernel, Level level, Dd low, Dd high);

/* Even if its branches are equal. */
ALWAYS_INLINE Dd table_node(DdKernel *kernel, Level level, Dd low, Dd high)
{
    Dd complement = low & 1;
    return table_intern(kernel, level, low ^ complement, high ^ complement) | complement;
}

ALWAYS_INLINE Dd make_node(DdKernel *kernel, Level level, Dd low, Dd high)
{
    return low == high ? low : table_node(kernel, level, low, high);
}

/* The index of an unused node, of which there must be one. */
ALWAYS_INLINE uint32_t table_take_node(DdKernel *kernel)
{
    uint32_t index = kernel->free_list;
    kernel->statistics.nodes++;
    if (index == 0)
        return (uint32_t)kernel->fresh++;
    kernel->free_list = kernel->nodes[index].link;
    return index;
}

/* Doubles the capacity, or returns false. It leaves the slots for table_rehash to fill. */
bool table_try_grow(DdKernel *kernel);
void table_rehash(DdKernel *kernel);
/* Resizes a large array of the kernel's, or returns nullptr. */
void *table_try_resize(DdKernel *kernel, void *block, size_t count, size_t size);

/* ---- Remembered results (cache.c) ---- */

ALWAYS_INLINE size_t key_hash(Key key, uint32_t tag)
{
    return (size_t)(hash_words(key.f, key.g, key.h) >> 32) + tag;
}

ALWAYS_INLINE bool keys_equal(Key a, Key b)
{
    return a.f == b.f && a.g == b.g && a.h == b.h;
}

/* NO_DD if it is not there. */
ALWAYS_INLINE Dd cache_find(const DdKernel *kernel, Key key, uint32_t tag)
{
    const CacheEntry *entry = &kernel->cache.entries[key_hash(key, tag) & kernel->cache.mask];
    return keys_equal(entry->key, key) ? entry->result : NO_DD;
}

/* Polls the budget, and grows the cache if it is busy. */
void cache_check(DdKernel *kernel);

ALWAYS_INLINE Dd cache_store(DdKernel *kernel, Key key, uint32_t tag, Dd result)
{
    kernel->cache.entries[key_hash(key, tag) & kernel->cache.mask] = (CacheEntry){key, result};
    if (UNLIKELY(--kernel->cache.stores_until_check == 0))
        cache_check(kernel);
    return result;
}

void cache_start(DdKernel *kernel);
void cache_clear(DdKernel *kernel);
/* Returns a tag under which nothing is stored. It is good until the lender takes another. */
uint32_t cache_lend_tag(DdKernel *kernel, Lender lender);
void cache_drop_unmarked(DdKernel *kernel);

Dd memo_find(const Memo *memo, Key key, uint32_t tag);
Dd memo_store(DdKernel *kernel, Memo *memo, Key key, uint32_t tag, Dd result);
void memo_clear(DdKernel *kernel, Memo *memo);
/* Marks the results whose keys are marked. */
void memo_mark(DdKernel *kernel, const Memo *memo);
void memo_drop_unmarked(const DdKernel *kernel, Memo *memo);

/* ---- Lifetime (collect.c) ---- */

ALWAYS_INLINE bool is_marked(const DdKernel *kernel, Dd f)
{
    return is_constant(f) || (kernel->marks[f >> 7] >> (f >> 1 & 63) & 1);
}

ALWAYS_INLINE void toggle_mark(DdKernel *kernel, Dd f)
{
    kernel->marks[f >> 7] ^= UINT64_C(1) << (f >> 1 & 63);
}

void mark_diagram(DdKernel *kernel, Dd f);
/* Puts `f` on the stack of valid handles. */
Dd kernel_hold(DdKernel *kernel, Dd f);
/* Frees what no handle, root or frame leads to, and grows the table if that leaves it crowded. */
void kernel_collect(DdKernel *kernel);

ALWAYS_INLINE void kernel_collect_if_due(DdKernel *kernel)
{
    if (kernel->statistics.nodes > kernel->collect_above)
        kernel_collect(kernel);
}

/* Forgets every move and every remembered result. */
void kernel_forget(DdKernel *kernel);

/* ---- Running an operation (run.c) ---- */

/* It may be abandoned and started again, after a collection or in another order. */
typedef Dd Operation(DdKernel *kernel, const void *operands);
/* Returns the operation's result as a valid handle. Operations do not nest. */
Dd kernel_run(DdKernel *kernel, Operation *operation, const void *operands);
/* An arena that lasts for this attempt at the operation. */
Arena *kernel_scratch(DdKernel *kernel);

/* ---- For use inside operations ---- */

ALWAYS_INLINE Key unordered_key(Dd f, Dd g)
{
    return f < g ? (Key){f, g, 0} : (Key){g, f, 0};
}

ALWAYS_INLINE Level top_of_both(const DdKernel *kernel, Dd f, Dd g)
{
    return upper_level(level_of(kernel, f), level_of(kernel, g));
}

/* NO_DD unless the conjunction is plain from the handles alone. */
ALWAYS_INLINE Dd obvious_conjunction(Dd f, Dd g)
{
    if (is_constant(f))
        return f == DD_TRUE ? g : DD_FALSE;
    if (is_constant(g))
        return g == DD_TRUE ? f : DD_FALSE;
    if ((f ^ g) <= 1)
        return f == g ? f : DD_FALSE;
    return NO_DD;
}

/* These take plain diagrams, without blocks. */
Dd plain_and(DdKernel *kernel, Dd f, Dd g);

ALWAYS_INLINE Dd plain_or(DdKernel *kernel, Dd f, Dd g)
{
    if (f == DD_FALSE || f == g)
        return g;
    return g == DD_FALSE ? f : dd_not(plain_and(kernel, dd_not(f), dd_not(g)));
}

bool plain_intersect(DdKernel *kernel, Dd f, Dd g);
Dd plain_xor(DdKernel *kernel, Dd f, Dd g);
Dd plain_ite(DdKernel *kernel, Dd condition, Dd then, Dd otherwise);
Dd plain_restrict(DdKernel *kernel, Dd f, Dd care);
Dd plain_and_exists(DdKernel *kernel, Dd f, Dd g, Dd cube);
/* Moves every variable to the given copy of its bit. */
Dd plain_rename(DdKernel *kernel, Dd f, Level copy);

/* Records where a bit outside the blocks is. */
void place_bit(DdKernel *kernel, DdBit bit, uint32_t position);

/* An item with the level by which it is sorted. */
typedef struct {
    Level level;
    uint32_t item;
} Ranked;

/* From the top down; items of one level keep their order. */
void sort_by_level(DdKernel *kernel, Ranked *items, size_t count);

/* An operation without operands. If memory runs short it ends early, in a valid order. */
Dd kernel_sift(DdKernel *kernel, const void *operands);

#endif
