/* Where a token in front of a decision can get in one step, by way of further decisions. */
#ifndef TROTH_PROTOCOL_CHAINS_H
#define TROTH_PROTOCOL_CHAINS_H

#include "protocol/cascades.h"

typedef struct Turn {
    size_t branch; /* the successor that a decision chooses */
    const struct Turn *next;
} Turn;

typedef struct {
    const Turn *turns;
    const Expr *guard;
    size_t end;    /* a station */
    bool performs; /* `end` is an action that happens in the same step */
} Chain;
typedef LIST(Chain) ChainList;

typedef struct ChainFinder ChainFinder;

/* Chains live in `scratch`, and their guards in the flow's arena. */
ChainFinder *chain_finder_new(Arena *scratch, Diagnostics *diagnostics, const Flow *flow,
                              const CascadeLink *cascades);

/* Leaves out the chains that go on from a later decision of the same cascade. */
ChainList chains_from(ChainFinder *job, size_t decision);

/* Replaces `stations` with those that a chain passes between its decision and its end. */
void chain_stations(const ChainFinder *job, const Chain *chain, IndexList *stations);

#endif
