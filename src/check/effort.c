#include "check/effort.h"

#include "check/thresholds.h"

bool effort_try(DdKernel *kernel, Budget *budget, uint64_t allowance, BudgetWork *work,
                void *context)
{
    uint64_t limit = dd_statistics(kernel).nodes_made + allowance;
    uint64_t outer = dd_limit_work(kernel, limit);
    bool is_outer_sooner = outer != 0 && outer <= limit;
    if (is_outer_sooner)
        dd_limit_work(kernel, outer);
    Stop stop = budget_try(budget, work, context);
    dd_limit_work(kernel, outer);
    if (stop != STOP_NONE && (stop != STOP_LIMIT || is_outer_sooner))
        budget_stop(budget, stop);
    return stop == STOP_NONE;
}

void effort_consider_sifting(DdKernel *kernel, Sifter *sifter)
{
    enum { LARGEST_SIFTED = 500000, LOOKS_PER_DOUBLING = 3 };
    uint64_t made = dd_statistics(kernel).nodes_made;
    if (made < thresholds()->least_work_to_sift || made < sifter->next_look)
        return;
    sifter->next_look = made + made / LOOKS_PER_DOUBLING;
    dd_collect(kernel);
    size_t live = dd_statistics(kernel).nodes;
    if (live > LARGEST_SIFTED || live < 2 * sifter->sifted_size ||
        made - sifter->last_sifted < thresholds()->work_per_sifted_node * live)
        return;
    dd_sift(kernel);
    sifter->last_sifted = dd_statistics(kernel).nodes_made;
    sifter->sifted_size = dd_statistics(kernel).nodes;
}
