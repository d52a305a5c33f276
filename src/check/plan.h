/* Whether some path meets a goal. A plan takes the goal apart into the steps, closures and cycles
 * of CTL as far as that is exact, and leaves the rest to a tableau. Evidence follows the same plan.
 */
#ifndef TROTH_CHECK_PLAN_H
#define TROTH_CHECK_PLAN_H

#include "check/temporal.h"

/* That a formula has a truth value. */
typedef struct {
    const Expr *formula;
    bool holds;
} Goal;
typedef LIST(Goal) GoalList;

typedef enum {
    PLAN_HERE,    /* any path from here will do */
    PLAN_CHOICE,  /* follow one of `options` */
    PLAN_STEP,    /* take a step that meets `hold`, then follow `next` */
    PLAN_UNTIL,   /* take any number of such steps, then follow `next` */
    PLAN_ALWAYS,  /* take such steps for ever, fairly */
    PLAN_TABLEAU, /* take a fair run of `tableau` */
} PlanKind;

struct Plan {
    PlanKind kind;
    Dd here;        /* the state must be one of these */
    GoalList facts; /* what the plan shows of its first position */
    Dd hold;
    Plan *next;
    LIST(Plan *) options;
    Tableau tableau;

    bool is_solved;
    Dd states;
    Dd core;       /* of the fair cycles */
    Dd approaches; /* the states of a tableau from which the core can be reached */
};

Plan *plan_for(Query *query, Goal goal, PathRange range);

/* The plan to reach, by any steps, a position that meets a goal. */
Plan *plan_to_reach(Query *query, Goal goal);

/* The states from which the plan can be followed. */
Dd plan_states(Query *query, Plan *plan);

/* Whether an initial state is among them, which often takes no fixpoint. */
bool plan_can_start(Query *query, Plan *plan);

/* The moves of a plan that is neither PLAN_HERE nor PLAN_CHOICE nor PLAN_STEP, and the states that
 * they may start in. */
typedef struct {
    Moves *moves;
    Dd within;
    ConditionList fairness;
} Terrain;

Terrain plan_terrain(Query *query, Arena *arena, const Plan *plan);

#endif
