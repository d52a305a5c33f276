/* The sizes at which the engine turns to the methods that large models need. No verdict depends on
 * them. Tests link a `thresholds` of their own, so that small models go the ways of large ones. */
#ifndef TROTH_CHECK_THRESHOLDS_H
#define TROTH_CHECK_THRESHOLDS_H

#include <stddef.h>
#include <stdint.h>

/* Work is counted in nodes made, and sizes in nodes. */
typedef struct {
    uint64_t first_allowance; /* for each order in a race */
    unsigned least_tangle;    /* of a case that is worth dividing */
    size_t largest_cluster;
    size_t largest_whole; /* relation in one diagram */
    bool joins_within_states;
    size_t least_goal_for_short_wins;
    uint64_t least_work_to_sift;
    uint64_t work_per_sifted_node;
    uint64_t shortest_run_allowance;
} Thresholds;

/* Sifting costs as much for each live node as making 15 to 150 does, the more the larger. */
static constexpr Thresholds USUAL_THRESHOLDS = {
    .first_allowance = 100000,
    .least_tangle = 200,
    .largest_cluster = 2500,
    .largest_whole = 400000,
    .joins_within_states = true,
    .least_goal_for_short_wins = 3000,
    .least_work_to_sift = 200000,
    .work_per_sifted_node = 80,
    .shortest_run_allowance = 200000,
};

const Thresholds *thresholds(void);

#endif
