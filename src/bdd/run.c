/* The frame around every operation: when to collect, when to sift, and when to try again. */
#include "bdd/kernel.h"

#include <stdckdint.h>

enum { STORES_PER_NODE = 8 };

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
    kernel->frames = nullptr;
    kernel->piece_count = 0;
    if (kernel->scratch) {
        arena_free(kernel->scratch);
        kernel->scratch = nullptr;
    }
    return stop;
}

/* Sifting is optional, so a lack of memory for it is no failure. */
void dd_sift(DdKernel *kernel)
{
    if (kernel->block_count > 0)
        return;
    Stop stop = try_attempt(kernel, &(Attempt){kernel, kernel_sift, nullptr, DD_FALSE});
    if (stop != STOP_NONE && stop != STOP_MEMORY)
        budget_stop(kernel->budget, stop);
    if (kernel->sift_above && kernel->sift_above < 2 * kernel->live_nodes)
        kernel->sift_above = 2 * kernel->live_nodes;
}

void dd_sift_above(DdKernel *kernel, size_t threshold)
{
    if (kernel->block_count > 0)
        return;
    kernel->sift_above = threshold;
    if (threshold && threshold < kernel->collect_above)
        kernel->collect_above = threshold;
}

static Stop try_without_swelling(DdKernel *kernel, Attempt *attempt)
{
    if (kernel->sift_above == 0)
        return try_attempt(kernel, attempt);
    if (kernel->live_nodes > kernel->sift_above)
        dd_sift(kernel);
    for (;;) {
        kernel->swollen_at = kernel->statistics.nodes_made + kernel->sift_above;
        if (kernel->next_check > kernel->swollen_at)
            kernel->next_check = kernel->swollen_at;
        Stop stop = try_attempt(kernel, attempt);
        kernel->swollen_at = UINT64_MAX;
        if (!kernel->swollen)
            return stop;
        kernel->sift_above *= 2;
        dd_sift(kernel);
    }
}

Dd kernel_run(DdKernel *kernel, Operation *operation, const void *operands)
{
    Attempt attempt = {kernel, operation, operands, DD_FALSE};
    kernel_collect_if_due(kernel);
    Stop stop = try_without_swelling(kernel, &attempt);
    if (stop == STOP_MEMORY) {

        kernel_collect(kernel);
        stop = try_without_swelling(kernel, &attempt);
    }
    if (stop != STOP_NONE)
        budget_stop(kernel->budget, stop);
    return kernel_hold(kernel, attempt.result);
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
    uint64_t made = kernel->statistics.nodes_made;
    kernel->work_limit = limit;
    if (ckd_mul(&kernel->stores_allowed, limit > made ? limit - made : 0, STORES_PER_NODE))
        kernel->stores_allowed = UINT64_MAX;
    kernel->next_check = made;
    return replaced;
}
