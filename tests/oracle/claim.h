/* The few operators to which the naive checker reduces both logics, and their evaluation. */
#ifndef TROTH_TESTS_ORACLE_CLAIM_H
#define TROTH_TESTS_ORACLE_CLAIM_H

#include "oracle/kripke.h"

typedef enum {
    CLAIM_TRUE,
    CLAIM_STATE, /* the state is in `set` */
    CLAIM_STEP,  /* the next transition is in `set` */
    CLAIM_GIVEN, /* `truth` says where */
    CLAIM_NOT,
    CLAIM_AND,
    CLAIM_NEXT,
    CLAIM_UNTIL,
    CLAIM_PREVIOUS,
    CLAIM_SINCE,
    CLAIM_SOME_PATH,
    CLAIM_KNOWN, /* to each of `views` */
    CLAIM_COMMONLY_KNOWN,
} ClaimKind;

/* An observer gives each state a number below the count of states, equal where they look alike. */
typedef LIST(const size_t *) Views;

typedef struct Claim {
    ClaimKind kind;
    struct Claim *left;
    struct Claim *right;
    const bool *set;
    Views views;
    bool is_path;  /* it has a step or a temporal operator outside every quantifier */
    bool has_past; /* and one of those looks back */
    Truth truth;   /* once evaluated, so a claim serves one Judge only */
} Claim;

Claim *claim_new(Arena *arena, ClaimKind kind, Claim *left, Claim *right);
Claim *claim_of_set(Arena *arena, ClaimKind kind, const bool *set);
Claim *claim_true(Arena *arena);
Claim *claim_not(Arena *arena, Claim *claim);
Claim *claim_and(Arena *arena, Claim *left, Claim *right);
Claim *claim_or(Arena *arena, Claim *left, Claim *right);
Claim *claim_eventually(Arena *arena, Claim *claim);
Claim *claim_always(Arena *arena, Claim *claim);
Claim *claim_once(Arena *arena, Claim *claim);
Claim *claim_some_path(Arena *arena, Claim *claim);
Claim *claim_all_paths(Arena *arena, Claim *claim);

/* Each run from an initial state is one path of `histories`, whose last vertex remembers enough of
 * the run to decide every claim evaluated so far. Evaluating a claim may refine it. */
typedef struct {
    Arena *arena;
    const RunGraph *histories;
} Judge;

/* Where a claim that is no path formula holds. */
Truth judge_evaluate(Judge *judge, Claim *claim);

/* Whether such a claim holds at every initial vertex. */
bool judge_holds(Judge *judge, Claim *claim);

/* A run as the product tells it: `matches[i]` is the set of transitions that its step i may be. */
typedef struct {
    LIST(const bool *) matches;
    size_t loop; /* the step that follows the last, or NONE for a finite run */
} ToldRun;

/* Whether the model has such a run and it shows `claim`: a lasso is fair and satisfies the claim,
 * and after a finite run every fair continuation does. */
bool judge_run_shows(Judge *judge, const ToldRun *run, Claim *claim);

#endif
