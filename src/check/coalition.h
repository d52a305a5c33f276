/* The steps of a synchronous system as a coalition sees them: with its members' choices kept and
 * the others' quantified. A move is a state with a choice by each member. */
#ifndef TROTH_CHECK_COALITION_H
#define TROTH_CHECK_COALITION_H

#include "check/synchronous.h"

/* Some members, and the steps that depend on their choices. */
typedef struct {
    Dd choices; /* a cube */
    Dd moves;   /* those that the protocols allow and that have some outcome */
    Moves *steps;
} Front;

typedef struct Coalition {
    const Model *model;
    IndexList members;
    /* Where members take turns, each makes a front of its own, and the steps that depend on no
     * member are `unopposed`. The coalition avoids an outcome if it does so on every front. */
    LIST(Front) fronts;
    Moves *unopposed; /* may be nullptr */
    Front united;     /* see coalition_united */

    Map wins_by_game;
} Coalition;

/* It is made once, and lives as long as the model. `is_member` is by component. */
Coalition *coalition_of(const Model *model, const bool *is_member);

/* All of the members and all of the steps. */
const Front *coalition_united(Coalition *coalition);

/* The outcomes of a set of moves, or the moves with an outcome in a set of states. It is right
 * only on `care`, and backward only on the front's moves. */
Dd front_image(const Front *front, DdDirection direction, Dd set, Dd care);

#endif
