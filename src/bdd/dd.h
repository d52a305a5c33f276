/* Binary decision diagrams with complement edges. The kernel knows nothing of models.
 *
 * Variables come in pairs: a bit has a current copy and, directly below it, a next copy. A set of
 * states reads current copies only; a relation reads both.
 *
 * Lifetime. Every Dd that a function returns stays valid until dd_release passes a mark that was
 * taken before the call; dd_keep makes one outlive that. So forgetting to release costs memory and
 * never correctness. Collection and sifting happen only inside calls, and change no valid Dd.
 *
 * Any call may stop the arena's budget. The kernel and every valid Dd remain usable afterwards. */
#ifndef TROTH_BDD_DD_H
#define TROTH_BDD_DD_H

#include "base/list.h"

typedef struct DdKernel DdKernel;
typedef uint32_t Dd;    /* equal functions have equal handles */
typedef uint32_t DdBit; /* numbered from 0 in order of creation, whatever their place */
typedef LIST(Dd) DdList;
typedef LIST(DdBit) DdBitList;

#define DD_FALSE ((Dd)0)
#define DD_TRUE ((Dd)1)
#define DD_NO_BIT UINT32_MAX

typedef enum { DD_FORWARD, DD_BACKWARD } DdDirection;

/* Starts small and grows. It is freed with the arena. */
DdKernel *dd_new(Arena *arena);

/* Adds `count` bits with consecutive numbers and returns the first. Bit i goes directly below
 * `anchors[i]`. With no anchors they go to the bottom in order, which touches no node. */
DdBit dd_add_bits(DdKernel *kernel, size_t count, const DdBit *anchors);
size_t dd_bit_count(const DdKernel *kernel);
/* 0 is the top of the order. The bits of a block share a position. */
size_t dd_bit_position(const DdKernel *kernel, DdBit bit);

/* Starts an empty kernel with blocks of bits, numbered from the top down. A block is one level of a
 * diagram, and work on its bits is shared with every other block, so systems of many like parts
 * cost little more for each part. It suits blocks that show those below them few distinct faces.
 * Other bits go below all blocks, without anchors, and nothing is sifted. */
void dd_add_blocks(DdKernel *kernel, size_t block_count, size_t bits_per_block);
/* Adds a last bit to each block, with consecutive numbers, and returns the first block's. */
DdBit dd_widen_blocks(DdKernel *kernel);
/* `f` reads at most one block. Returns the same function of `block` instead. */
Dd dd_copy_to_block(DdKernel *kernel, Dd f, size_t block);

/* The stack that recursion over this many bits needs, sanitizers included. Blocks count as two bits
 * each, plus the bits of one. */
size_t dd_stack_bytes(size_t bit_count);

/* ---- Lifetime ---- */

typedef size_t DdMark;
DdMark dd_mark(const DdKernel *kernel);
/* Ends the life of every Dd returned since the mark, except the survivors. */
void dd_release(DdKernel *kernel, DdMark mark, const Dd *survivors, size_t survivor_count);
/* The same with one survivor, which it returns. */
Dd dd_release_but(DdKernel *kernel, DdMark mark, Dd survivor);

/* Keeps diagrams valid until `arena`, a descendant of the kernel's or that one, is freed. */
typedef struct DdRoots DdRoots;
DdRoots *dd_roots_new(DdKernel *kernel, Arena *arena);
Dd dd_keep(DdRoots *roots, Dd f);

/* ---- Boolean algebra ---- */

static inline Dd dd_not(Dd f)
{
    return f ^ 1;
}

Dd dd_current(DdKernel *kernel, DdBit bit);
Dd dd_next(DdKernel *kernel, DdBit bit);
Dd dd_and(DdKernel *kernel, Dd f, Dd g);
Dd dd_or(DdKernel *kernel, Dd f, Dd g);
Dd dd_xor(DdKernel *kernel, Dd f, Dd g);
Dd dd_iff(DdKernel *kernel, Dd f, Dd g);
Dd dd_and_not(DdKernel *kernel, Dd f, Dd g);
Dd dd_ite(DdKernel *kernel, Dd condition, Dd then, Dd otherwise);
/* Combine from the bottom of the order up, so operands over separate stretches take linear time. */
Dd dd_and_all(DdKernel *kernel, const Dd *operands, size_t count);
Dd dd_or_all(DdKernel *kernel, const Dd *operands, size_t count);

/* These two stop at the first evidence. */
bool dd_intersects(DdKernel *kernel, Dd f, Dd g);
bool dd_implies(DdKernel *kernel, Dd f, Dd g);

/* A cube is a conjunction of variables. This one has the bits' current copies, given in any order;
 * dd_to_next gives their next copies, and dd_and joins cubes. */
Dd dd_cube(DdKernel *kernel, const DdBit *bits, size_t count);
Dd dd_exists(DdKernel *kernel, Dd f, Dd cube);
Dd dd_and_exists(DdKernel *kernel, Dd f, Dd g, Dd cube);
/* `f` must read no next copy. */
Dd dd_to_next(DdKernel *kernel, Dd f);
/* `f` must not read both copies of any bit. */
Dd dd_to_current(DdKernel *kernel, Dd f);

/* A function that equals `f` wherever `care` holds, reads no variable that `f` does not, and is
 * usually smaller. With a conjunction of literals as `care`, it is the cofactor. */
Dd dd_restrict(DdKernel *kernel, Dd f, Dd care);

/* ---- Looking inside ---- */

/* A valuation is an array indexed by bit. These read or set current copies only. */
bool dd_holds(const DdKernel *kernel, Dd f, const bool *valuation);
/* Changes `valuation` to satisfy `f`, which is not false. From the top down, each bit keeps its
 * value unless that would leave no way to satisfy `f`. */
void dd_pick(const DdKernel *kernel, Dd f, bool *valuation);
/* The conjunction of literals that gives the bits of `cube` their values. */
Dd dd_minterm(DdKernel *kernel, Dd cube, const bool *valuation);

/* The bits of which `f` reads either copy, from the top down. Takes time in the size of `f`. */
DdBitList dd_support(DdKernel *kernel, Arena *arena, Dd f);
size_t dd_size(DdKernel *kernel, Dd f);
/* DD_NO_BIT for a constant. */
DdBit dd_top_bit(const DdKernel *kernel, Dd f);
/* `f` with its top variable fixed. */
Dd dd_branch(DdKernel *kernel, Dd f, bool value);

/* The number of valuations of `cube`, which covers the support of `f`, that satisfy it: exact and
 * in decimal. */
const char *dd_count(DdKernel *kernel, Arena *arena, Dd f, Dd cube);

/* ---- Effort and order ---- */

typedef struct {
    size_t nodes;        /* in the table now, garbage included */
    size_t peak_nodes;   /* the most that it has held */
    uint64_t nodes_made; /* in all: a measure of work that is the same on every machine */
    size_t collections;
    size_t siftings;
} DdStatistics;
DdStatistics dd_statistics(const DdKernel *kernel);

/* Stops the budget with STOP_LIMIT when `nodes_made` passes `limit`, or when recursion that makes
 * few nodes has taken several times as many steps; 0 lifts it. Returns the limit that it replaces.
 */
uint64_t dd_limit_work(DdKernel *kernel, uint64_t limit);

void dd_collect(DdKernel *kernel);
/* Reorders the bits to shrink the valid diagrams. A bit's two copies stay together. */
void dd_sift(DdKernel *kernel);
/* From now on sifts whenever the live nodes pass `threshold`, which then grows with them. An
 * operation that swells past it is abandoned, and run again after sifting. 0, the default: never.
 */
void dd_sift_above(DdKernel *kernel, size_t threshold);

#endif
