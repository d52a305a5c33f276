/* The time and memory that a job may use, and the one way in which a job is abandoned.
 *
 * Nothing in the library returns an out-of-memory or bad-input code. It calls budget_stop, which
 * jumps to the innermost budget_try. All memory belongs to arenas, so the jump leaks nothing. */
#ifndef TROTH_BASE_BUDGET_H
#define TROTH_BASE_BUDGET_H

#include <setjmp.h>
#include <stdatomic.h>
#include <stddef.h>

/* It makes stack frames several times larger. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { UNDER_ADDRESS_SANITIZER = 1 };
#else
enum { UNDER_ADDRESS_SANITIZER = 0 };
#endif

typedef enum {
    STOP_NONE,
    STOP_BAD_INPUT, /* the diagnostics say why */
    STOP_MEMORY,
    STOP_TIME,
    STOP_CANCELLED,
    STOP_LIMIT, /* an attempt passed a limit that its caller set, or one that the manual states */
} Stop;

/* All zeroes is a budget without limits. One thread uses it at a time, `cancelled` apart. */
typedef struct {
    size_t bytes;
    size_t peak_bytes;
    size_t byte_limit; /* 0: none */
    double deadline;   /* on budget_clock; 0: none */
    atomic_bool cancelled;
    size_t allocations;
    size_t failing_allocation; /* lets tests fail the nth allocation; 0: none */
    jmp_buf *escape;
    Stop stop;
} Budget;

typedef void BudgetWork(void *context);

/* Runs `work` and returns STOP_NONE, or the reason for which it was abandoned. Calls nest. */
Stop budget_try(Budget *budget, BudgetWork *work, void *context);

/* The same on a fresh stack of `stack_bytes`, for recursion whose depth follows the model. */
Stop budget_try_on_stack(Budget *budget, size_t stack_bytes, BudgetWork *work, void *context);

[[noreturn]] void budget_stop(Budget *budget, Stop reason);

/* Stops if the time is up or the job was cancelled. Costs about 30 ns. */
void budget_poll(Budget *budget);

/* Seconds on a monotonic clock. */
double budget_clock(void);

#endif
