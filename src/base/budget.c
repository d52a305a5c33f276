#include "base/budget.h"

#include <assert.h>
#include <pthread.h>
#include <time.h>

Stop budget_try(Budget *budget, BudgetWork *work, void *context)
{
    jmp_buf escape;
    jmp_buf *outer = budget->escape;
    budget->escape = &escape;
    if (setjmp(escape) == 0) {
        work(context);
        budget->stop = STOP_NONE;
    }
    budget->escape = outer;
    return budget->stop;
}

typedef struct {
    Budget *budget;
    BudgetWork *work;
    void *context;
    Stop stop;
} Errand;

static void *run_errand(void *argument)
{
    Errand *errand = argument;
    errand->stop = budget_try(errand->budget, errand->work, errand->context);
    return nullptr;
}

Stop budget_try_on_stack(Budget *budget, size_t stack_bytes, BudgetWork *work, void *context)
{
    Errand errand = {budget, work, context, STOP_MEMORY};
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0)
        return STOP_MEMORY;
    if (pthread_attr_setstacksize(&attributes, stack_bytes) == 0 &&
        pthread_create(&thread, &attributes, run_errand, &errand) == 0)
        pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return errand.stop;
}

void budget_stop(Budget *budget, Stop reason)
{
    assert(budget->escape && reason != STOP_NONE);
    budget->stop = reason;
    longjmp(*budget->escape, 1);
}

void budget_poll(Budget *budget)
{
    if (atomic_load_explicit(&budget->cancelled, memory_order_relaxed))
        budget_stop(budget, STOP_CANCELLED);
    if (budget->deadline > 0 && budget_clock() > budget->deadline)
        budget_stop(budget, STOP_TIME);
}

double budget_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
