#include "check/effort.h"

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
