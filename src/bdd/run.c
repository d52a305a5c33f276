/* The frame around every operation: when to collect, when to sift, and when to try again. */
#include "bdd/kernel.h"

typedef struct {
    DdKernel *kernel;
    Operation *operation;
    const void *operands;
    Dd result;
} Attempt;

Arena *kernel_scratch(DdKernel *kernel)
{
    if (!kernel->scratch)
        kernel->scratch = arena_new(kernel->arena);
    return kernel->scratch;
}

static void run_attempt(void *context)
{
    Attempt *attempt = context;
    attempt->result = attempt->operation(attempt->kernel, attempt->operands);
}

static Stop try_attempt(DdKernel *kernel, Attempt *attempt)
{
    kernel->swollen = false;
    kernel->cache.stores_in_operation = 0;
    Stop stop = budget_try(kernel->budget, run_attempt, attempt);
    kernel->frames = NULL;
    if (kernel->scratch) {
        arena_free(kernel->scratch);
        kernel->scratch = NULL;
    }
    return stop;
}

Dd kernel_run(DdKernel *kernel, Operation *operation, const void *operands)
{
    Attempt attempt = {kernel, operation, operands, DD_FALSE};
    if (kernel->statistics.nodes > kernel->collect_above)
        kernel_collect(kernel);
    for (bool has_made_room = false;;) {
        Stop stop = try_attempt(kernel, &attempt);
        if (stop == STOP_NONE)
            return kernel_hold(kernel, attempt.result);
        if (stop != STOP_MEMORY || has_made_room)
            budget_stop(kernel->budget, stop);
        memo_clear(kernel, &kernel->closures);
        kernel_collect(kernel);
        has_made_room = true;
    }
}

DdStatistics dd_statistics(const DdKernel *kernel)
{
    DdStatistics statistics = kernel->statistics;
    if (statistics.nodes > statistics.peak_nodes)
        statistics.peak_nodes = statistics.nodes;
    return statistics;
}

uint64_t dd_limit_work(DdKernel *kernel, uint64_t limit)
{
    uint64_t replaced = kernel->work_limit;
    kernel->work_limit = limit;
    kernel->next_check = kernel->statistics.nodes_made;
    return replaced;
}
