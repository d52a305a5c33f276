/* What a diagram's declarations and labels say, with every name resolved. It knows no token rules,
 * so one spec serves every encoding of the tokens. */
#ifndef TROTH_PROTOCOL_SPEC_H
#define TROTH_PROTOCOL_SPEC_H

#include "diagram/graph.h"
#include "system/declarations.h"

/* The predicates that formulae refer to and the token rules define, in this order. */
enum {
    PREDICATE_DONE,  /* per session */
    PREDICATE_FINAL, /* every session is done */
    PREDICATE_COUNT,
};

/* In formulae, an action is EXPR_STEP with its node's index as the tag. Higher tags are free. */
typedef struct {
    size_t agent;
    bool together;
    /* Effects, and the commitments that its acts make. In a `together` action, a value that is
     * assigned to a shared variable does not use `self`. */
    AssignmentList assignments;
    /* No effect leaves its range, divides by zero or names a session that does not exist. In a
     * `together` action it may use `self`, and must hold of every session that takes part. */
    const Expr *in_range;
    Gather gather; /* the node's own, unless a declaration settles it */
    Spread spread;
} NodeMeaning;

typedef struct {
    /* When the branch is open, with else, negation and order worked in. Never nullptr. */
    const Expr *open;
    bool has_condition; /* whether a guard or a label was drawn on it */
} EdgeMeaning;

typedef struct {
    const char *name;
    size_t debtor;
    size_t creditor;
    size_t made; /* its variable */
    const char *content_text;
    /* For reports: it starts to bind here; its content holds from here; that, or it is excused. */
    const Expr *binds;
    const Expr *content;
    const Expr *honoured;
} Commitment;

/* One act by one action. */
typedef struct {
    size_t node;
    const char *name; /* as declared: "Accept" */
    size_t commitment;
} Act;

/* One line of `--explain`. */
typedef struct {
    Position position;
    const char *text;
    const char *reading;
} Reading;

typedef struct {
    const Graph *graph;
    /* Sessions, agents, data and commitment variables with their initial values, and the declared
     * fairness conditions. No events, control variables or predicates yet. */
    System base;
    bool has_community; /* some agent is replicated, if only once */
    NodeMeaning *nodes; /* by node */
    EdgeMeaning *edges; /* by edge */
    LIST(Commitment) commitments;
    LIST(Act) acts;
    bool fair_progress;
    bool fair_choices;
    Requirement commitments_well_used;
    Requirement commitments_kept;
    RequirementList properties;
    LIST(Reading) readings;
} Spec;

const Spec *spec_read(Arena *arena, Diagnostics *diagnostics, const Graph *graph,
                      const SpecInputs *inputs);

#endif
