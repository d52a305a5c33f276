/* ATL: what a coalition can enforce. */
#ifndef TROTH_CHECK_STRATEGIES_H
#define TROTH_CHECK_STRATEGIES_H

#include "check/run.h"
#include "check/synchronous.h"

/* The value of an EXPR_CAN_ENFORCE. */
Dd strategies_states(Query *query, const Expr *formula);

/* Plays a winning strategy from the run's origin, a single state in which the formula holds.
 * Returns false if no one strategy stands behind the verdict. */
bool strategies_play(Run *run, const Expr *formula);

/* ---- Between the files of strategies. A move is a state with a choice by each member. ---- */

typedef struct Coalition {
    IndexList members;
    Dd choices;         /* a cube */
    Relation *relation; /* which keeps them */
    Dd moves;           /* those that the protocols allow and that have some outcome */
} Coalition;

typedef struct {
    Query *query;
    const Coalition *coalition;
    ExprKind kind; /* EXPR_NEXT, EXPR_ALWAYS or EXPR_UNTIL */
    Dd hold;
    Dd goal;
    Dd asked;        /* the states whose value is wanted; elsewhere a win may be missed */
    Dd options;      /* the choices that are open to the coalition */
    bool is_unlucky; /* each option must win, rather than one */
    /* If not NULL, receives moves that win whichever of them are taken. */
    Dd *strategy;
} Game;

Game game_of(Query *query, const Expr *formula);

/* The states from which a coalition that sees everything wins. */
Dd game_solve(const Game *game);

/* The same for members that act on their own views alone. */
Dd game_solve_uniformly(const Game *game);

/* The outcomes of a set of moves, or the moves with an outcome in a set of states. */
Dd game_image(const Game *game, DdDirection direction, Dd set, Dd care);

#endif
