/* Finds an encoding with room for all of a diagram's tokens, or shows that none has and abstracts
 * the places that overflow. It then gives only verdicts that are true of the diagram itself. */
#ifndef TROTH_ANALYSIS_CAPACITY_H
#define TROTH_ANALYSIS_CAPACITY_H

#include "analysis/outcome.h"
#include "analysis/unbounded_drain.h"

/* Where counters saturate. A higher ceiling decides more, at a cost that is exponential in their
 * number. */
enum { FEW_COUNTERS = 8, CEILING_OF_FEW = 7, SOME_COUNTERS = 12, CEILING_OF_SOME = 3 };

/* The same counters, but a step that would overfill one is left out, so that every run is real. It
 * is built when a claim first needs it. */
typedef struct {
    const Protocol *protocol;
    Checker *checker;
} Truncation;

typedef struct {
    const Protocol *protocol;
    Checker *checker;     /* of the protocol's system */
    Arena *checker_arena; /* holds only the checker, and may be freed before the rest */
    Result bounded;       /* complete but for `seconds`; its trace runs in the protocol's system */
    bool is_infinite;
    /* Why the system is not exactly the diagram, so that its state count means nothing and some
     * verdicts may be unknown. nullptr if it is exact. */
    const char *inexact;
    bool is_understood; /* no run meets a construct that is not modelled */

    /* These are used only where counters saturate. */
    Truncation *truncation;
    Draining draining;
} Fit;

/* Runs the engine on stacks of the right size by itself. May stop the budget. */
const Fit *capacity_fit(Arena *arena, const Net *net);

typedef struct {
    Verdict verdict;
    const char *reason; /* why it is unknown */
    const Trace *trace; /* as in an Answer, and always a real run of the diagram */
} Vouched;

/* checker_decide, which it is on an exact system, and with the same need of a stack. */
Vouched capacity_decide(const Fit *fit, Arena *arena, const Claim *claim, Want want);

#endif
