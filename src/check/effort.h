/* Attempts that are given up once they have cost too much. */
#ifndef TROTH_CHECK_EFFORT_H
#define TROTH_CHECK_EFFORT_H

#include "bdd/dd.h"

/* Runs `work`, and returns false if it was abandoned for making more than `allowance` nodes. Calls
 * nest. Every other stop, an outer call's included, is passed on. */
bool effort_try(DdKernel *kernel, Budget *budget, uint64_t allowance, BudgetWork *work,
                void *context);

#endif
