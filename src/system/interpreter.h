/* Runs a system one concrete state at a time, for simulation and to replay traces. It shares no
 * code with the symbolic engine. */
#ifndef TROTH_SYSTEM_INTERPRETER_H
#define TROTH_SYSTEM_INTERPRETER_H

#include "system/trace.h"

/* The value of an expression whose only modality is EXPR_STEP. `step` is what EXPR_STEP and
 * EXPR_CHOSEN ask about; nullptr is no step. `arena` is for scratch. */
int64_t interpreter_value(Arena *arena, const System *system, const Expr *expr,
                          const int64_t *state, size_t self, const Step *step);

bool interpreter_is_initial(Arena *arena, const System *system, const int64_t *state);

/* Whether an event can happen; if so, describes it in `*step`. */
bool interpreter_fire(Arena *arena, const System *system, const int64_t *state, size_t event,
                      size_t session, Step *step);

/* The first `limit` steps from a state, in a fixed order. A dead end has none. */
StepList interpreter_steps(Arena *arena, const System *system, const int64_t *state, size_t limit);

bool interpreter_is_dead_end(Arena *arena, const System *system, const int64_t *state);

/* Whether the system can take this step with exactly these changes. */
bool interpreter_allows(Arena *arena, const System *system, const int64_t *state, const Step *step);

void interpreter_apply(const Step *step, int64_t *state);

/* The state that a trace reaches after `at` steps. */
int64_t *interpreter_state_at(Arena *arena, const System *system, const Trace *trace, size_t at);

/* Whether the trace starts in an initial state, takes only allowed steps and closes its loop, and
 * likewise every branch among its remarks. */
bool interpreter_replays(Arena *arena, const System *system, const Trace *trace);

#endif
