/* The evaluation of one formula. It extends the system with the bits that the formula needs: a
 * history bit for each past operator, and mirrors of conditions that are not local. */
#ifndef TROTH_CHECK_QUERY_H
#define TROTH_CHECK_QUERY_H

#include "check/fair.h"
#include "check/model.h"
#include "check/shadows.h"
#include "check/solutions.h"

/* A bit that guesses whether a path formula holds here. A tableau makes the guesses true. */
typedef struct {
    DdBit bit;
    Dd value;      /* the formula, over the state, labels and the next copies of such bits */
    Dd acceptance; /* a step condition that must hold infinitely often */
} Prophecy;

/* What a list of fairness conditions comes to, worked out once for all queries. */
typedef struct {
    ConditionList conditions;
    Labels labels;        /* those that the conditions read */
    Dd states;            /* the reachable states from which a fair run starts */
    Shadows *shadows;     /* of `states`; may be nullptr */
    Solutions *solutions; /* shared by all assumptions */
} Assumption;

typedef struct Plan Plan;

typedef struct {
    Arena *arena;
    Arena *formula_arena; /* for formulae that a trace's remarks may point at */
    const Model *model;
    Layout *layout;
    DdKernel *kernel;
    DdRoots *roots;
    const Assumption *assumption;
    Session self;
    bool lists_sessions;        /* a quantifier was expanded into a formula for each session */
    const Expr *asked_at_start; /* the whole formula, if only initial states are asked about */
    Labels labels;

    /* The extended system. Read it through query_settle. Every set of states is meaningful only
     * within `states`, and stays so as bits are added. */
    Moves *moves;
    Dd initial;
    Dd states;
    Dd bits;
    RuleList rules; /* those that `moves` obeys */
    RuleList pending;
    DdList pending_initial;
    DdList pending_invariants;
    bool is_closed; /* no move leads out of `states` */

    Dd endless; /* DD_FALSE until needed */
    Map values; /* by modal subformula */
    Map shared; /* by what a bit stands for, so that equal subformulae share theirs */
    LIST(Prophecy) prophecies;
    Map prophecy_by_bit;
    LIST(Plan *) plans;
    Map plan_by_goal;
} Query;

/* It borrows the layout's spare bits, so only one query may be in use at a time. */
Query *query_new(Arena *arena, const Model *model, const Assumption *assumption, Session self);

/* Brings the extended system up to date with the bits added so far. */
void query_settle(Query *query);

/* Whether the extended system, which must be settled, is the model's own. */
bool query_is_plain(const Query *query);

/* Whether any state of the extended system, which must be settled, is in `set`. */
bool query_meets(const Query *query, Dd set);

/* The states from which the paths that a quantifier ranges over start. */
Dd query_alive(Query *query, PathRange range);

/* The cube of the bits of which `f` reads either copy. */
Dd query_bits_read(const Query *query, Dd f);

/* A bit for a formula's own use, placed near the bits that `near` reads. */
DdBit query_borrow(Query *query, Dd near);

/* Adds a bit that starts false and then takes the value that the step condition `update` had. If
 * `is_since`, formulae read the bit only through `update`, which lets most moves leave it be. */
void query_remember(Query *query, DdBit bit, Dd update, bool is_since);

/* The same for several bits whose updates read each other. */
void query_remember_together(Query *query, DdBitList bits, const Dd *updates);

/* `set` itself, or a bit that equals it if reading it would make every move depend on much. */
Dd query_localise(Query *query, Dd set);

/* The same set over the system's own bits. The query must have no history bits. */
Dd query_without_mirrors(Query *query, Dd set);

#endif
