/* A run of a query's extended system, under construction. */
#ifndef TROTH_CHECK_RUN_H
#define TROTH_CHECK_RUN_H

#include "check/query.h"
#include "system/trace.h"

typedef struct {
    size_t event;
    size_t session;
    DdBitList flipped;
    const size_t *actions; /* of a synchronous step; nullptr: any that fit */
} RunStep;

typedef struct {
    Query *query;
    Arena *arena;
    /* Until the run has started, the states that it may start in. Putting the choice off lets a
     * search pick the one nearest to its target. */
    Dd origins;
    bool *start; /* nullptr until it has started */
    bool *now;
    Dd bits; /* the cube of the bits that make up a state */
    LIST(RunStep) steps;
    size_t loop;
    LIST(Remark) remarks;
} Run;

/* The query must be settled, and add no bits while the run is built. */
Run *run_new(Query *query, Arena *arena, Dd origins);

/* Starts the run in a state of `set`, unless it has started. */
void run_start(Run *run, Dd set);

/* The present state or, before the start, the origins. */
Dd run_here(const Run *run);

bool *run_copy_valuation(const Run *run, const bool *valuation);

/* Extends the run through `within` to a state of `target`, a subset of it, by the fewest steps if
 * finding them is affordable. Returns false, changing nothing, if there is no way. */
bool run_reach(Run *run, Moves *moves, Dd target, Dd within);

/* Takes a step of one of the pieces into `target`. There must be one. */
void run_step(Run *run, PieceList pieces, Dd target);

/* Takes back all but the first `count` steps. */
void run_truncate(Run *run, size_t count);

void run_flip(const RunStep *step, bool *valuation);

/* The run in the system's own terms, allocated in `arena`. */
Trace *run_trace(const Run *run, Arena *arena);

#endif
