/* Encodes fairness conditions, and finds the states from which they can be met. */
#ifndef TROTH_CHECK_ASSUMPTION_H
#define TROTH_CHECK_ASSUMPTION_H

#include "check/query.h"

/* `unfair` assumes nothing. The result lives as long as `arena`. */
const Assumption *assumption_new(Arena *arena, const Model *model, const Assumption *unfair,
                                 FairnessList fairness);

#endif
