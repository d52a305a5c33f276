/* A set of states as a condition that a person, or another checker, can read. */
#ifndef TROTH_CHECK_DESCRIBE_H
#define TROTH_CHECK_DESCRIBE_H

#include "check/layout.h"

/* Comparisons of variables with constants under `and` and `or`, true of exactly the states of `set`
 * among those of `care`. The system must have one session. */
const Expr *describe_states(Arena *arena, Layout *layout, Dd set, Dd care);

#endif
