/* The exploration of a synchronous system in one order, which can be stopped and taken up again. */
#ifndef TROTH_CHECK_RACER_H
#define TROTH_CHECK_RACER_H

#include "check/synchronous.h"

/* A racer that is behind, or a try for one diagram, gets one part in this of the work. */
enum { MINOR_SHARE = 8 };

typedef struct {
    Arena *arena; /* nullptr: not in the race */
    Model model;
    DdMark mark;
    uint64_t allowance;
    uint64_t step_allowance; /* for a step that is confined to the frontier */
    bool is_first;
    bool is_leading;
    bool has_tried_cases;
    Relation *relation; /* nullptr if there are cases */
    Dd frontier;
    Dd steps; /* from the states behind the frontier, as long as those are few */
    bool has_many_states;
    IndexList sizes; /* of the reachable states after each step */
} Racer;

/* Explores further, and returns whether it has found every state. `model.moves` is then nullptr if
 * `steps` is the whole relation. */
bool racer_finishes_within(Racer *racer, uint64_t allowance);

#endif
