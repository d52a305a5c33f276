/* Work that is optional, and so is done only as far as it is cheap beside the rest. */
#ifndef TROTH_CHECK_EFFORT_H
#define TROTH_CHECK_EFFORT_H

#include "bdd/dd.h"

/* Runs `work`, and returns false if it was abandoned for making more than `allowance` nodes. Calls
 * nest. Every other stop, an outer call's included, is passed on. */
bool effort_try(DdKernel *kernel, Budget *budget, uint64_t allowance, BudgetWork *work,
                void *context);

/* Start one as all zeroes. */
typedef struct {
    uint64_t next_look;   /* the kernel's nodes_made */
    uint64_t last_sifted; /* likewise */
    size_t sifted_size;
} Sifter;

/* Sifts if the diagrams have grown, and enough work has been done since the last time to bear the
 * cost. For use between the rounds of a fixpoint. */
void effort_consider_sifting(DdKernel *kernel, Sifter *sifter);

#endif
