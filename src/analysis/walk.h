/* A run that is built one step at a time, for simulation. The engine only finds initial states. */
#ifndef TROTH_ANALYSIS_WALK_H
#define TROTH_ANALYSIS_WALK_H

#include "analysis/candidates.h"
#include "system/trace.h"

enum { WALK_MAX_STEPS = 1000000 };

typedef struct Walk Walk;

/* Starts in an initial state that the seed picks. nullptr if the system has none. */
Walk *walk_new(Arena *arena, const System *system, uint64_t seed);

/* Forgets the steps, and picks an initial state again. */
void walk_restart(Walk *walk);

/* Forgets the steps, and starts in an initial state that has these values. Returns false, and
 * changes nothing, if there is none. */
bool walk_restart_with(Walk *walk, ChangeList values);

/* These two live until the walk changes. */
const Trace *walk_trace(const Walk *walk);
const int64_t *walk_state(const Walk *walk);

const Candidates *walk_candidates(const Walk *walk);
StepList walk_choices(Arena *arena, const Walk *walk, size_t limit);

/* Copies the step, which must be possible. Stops with STOP_LIMIT past WALK_MAX_STEPS. */
void walk_take(Walk *walk, const Step *step);

/* Returns false in a dead end. */
bool walk_take_random(Walk *walk);

void walk_go_back(Walk *walk, size_t steps);

/* Marks the run as a lasso until its next change. The state must be the one before step `loop`. */
void walk_close_loop(Walk *walk, size_t loop);

/* The steps of a synchronous system in which each component chooses this action, or any for NONE.
 */
StepList steps_by_choices(Arena *arena, const System *system, const int64_t *state,
                          const size_t *actions, size_t limit);

/* A one-to-one scrambling, for random numbers and for hashes of states. */
uint64_t mix_bits(uint64_t bits);

#endif
