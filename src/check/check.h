/* The symbolic engine: system + claim -> verdict and trace. */
#ifndef TROTH_CHECK_CHECK_H
#define TROTH_CHECK_CHECK_H

#include "system/requirement.h"

typedef struct Checker Checker;

/* Every call below must run on a stack of this size; see budget_try_on_stack. Any of them may stop
 * the budget. A checker whose construction finished stays usable after that. */
size_t checker_stack_bytes(const System *system);

/* Encodes the system, which must outlive `arena`, and finds its reachable states. */
Checker *checker_new(Arena *arena, const System *system);

/* Exact, in decimal. */
const char *checker_state_count(Checker *checker, Arena *arena);

/* The first `limit` initial states of a synchronous system. It explores nothing. */
typedef LIST(const int64_t *) StateList;
StateList checker_initial_states(Arena *arena, const System *system, size_t limit);

typedef struct {
    size_t variables;
    size_t reachable_nodes;
    size_t peak_nodes;
    uint64_t nodes_made;
} CheckerStatistics;
CheckerStatistics checker_statistics(Checker *checker);

/* Replaces the fairness conditions, which start as the system's own and must outlive their use. */
void checker_assume(Checker *checker, FairnessList fairness);

/* Whether every initial state, and whether any, starts a fair path. True with no fairness. */
bool checker_all_starts_fair(Checker *checker);
bool checker_some_start_fair(Checker *checker);

typedef struct {
    bool holds;
    /* A counterexample, or a witness of a claim that holds because a run exists. nullptr if none
     * was wanted or no run says anything. For a condition on a step, that step is the last. */
    const Trace *trace;
} Answer;

typedef enum { WANT_VERDICT, WANT_COUNTEREXAMPLE, WANT_ANY_EVIDENCE } Want;

/* The trace is allocated in `arena`. Stops with STOP_LIMIT on a past operator that has too much to
 * remember of the future ones under it. */
Answer checker_decide(Checker *checker, Arena *arena, const Claim *claim, Want want);

/* A condition on variables that agrees with a state formula in every fair reachable state. The
 * system must have one session, and the formula no past operator. */
const Expr *checker_describe(Checker *checker, Arena *arena, const Expr *formula);

#endif
