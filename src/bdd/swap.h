/* Exchanging neighbouring bits in place, so that every node keeps its function. Between
 * shuffle_begin and shuffle_end nothing else may use the kernel. */
#ifndef TROTH_BDD_SWAP_H
#define TROTH_BDD_SWAP_H

#include "bdd/kernel.h"

typedef struct {
    uint32_t first;
    uint32_t count;
} Chain;

/* Only the bits that have nodes take part, numbered from the top as they stood at the start. Bit b
 * has the variables 2b and 2b + 1. */
typedef struct {
    DdKernel *kernel;
    size_t count;
    uint32_t *order;
    uint32_t *old_positions; /* and after them the number of all bits */
    const Occupant *old_bits;
    Chain *chains; /* the nodes of each variable */
    uint64_t
        *interactions; /* which variables share a diagram; nullptr if that was too dear to find */
    size_t row_words;
    uint64_t work; /* about the number of nodes looked at */
    uint64_t next_poll;
} Shuffle;

/* The table holds no garbage and no move. The shuffle lives in the scratch arena. */
Shuffle *shuffle_begin(DdKernel *kernel);
/* Exchanges the bits at `place` and the next. If it stops the budget, it has changed nothing. */
void shuffle_swap(Shuffle *shuffle, size_t place);
/* Makes the order the kernel's, and leaves the unique table to be rebuilt. It cannot fail. */
void shuffle_end(const Shuffle *shuffle);

static inline size_t shuffle_nodes(const Shuffle *shuffle, size_t bit)
{
    return shuffle->chains[2 * bit].count + shuffle->chains[2 * bit + 1].count;
}

static inline bool shuffle_interact(const Shuffle *shuffle, size_t bit, size_t other)
{
    if (!shuffle->interactions)
        return true;
    const uint64_t *word = &shuffle->interactions[2 * bit * shuffle->row_words + other / 32];
    return (word[0] | word[shuffle->row_words]) >> (2 * other % 64) & 3;
}

#endif
