/* ATL: what a coalition can enforce. */
#ifndef TROTH_CHECK_STRATEGIES_H
#define TROTH_CHECK_STRATEGIES_H

#include "check/coalition.h"
#include "check/run.h"

/* The value of an EXPR_CAN_ENFORCE. */
Dd strategies_states(Query *query, const Expr *formula);

/* Plays a winning strategy from the run's origin, a single state in which the formula holds.
 * Returns false if no one strategy stands behind the verdict. */
bool strategies_play(Run *run, const Expr *formula);

/* The same for a state in which it does not hold: the coalition misses its goal, and passes no
 * state from which it could have won. Returns false if there is no such run, or none that is
 * affordable. */
bool strategies_lose(Run *run, const Expr *formula);

/* ---- Between the files of strategies ---- */

typedef struct {
    Query *query;
    Coalition *coalition;
    ExprKind kind; /* EXPR_NEXT, EXPR_ALWAYS or EXPR_UNTIL */
    Dd hold;
    Dd goal;
    Dd asked;        /* the states whose value is wanted; elsewhere a win may be missed */
    Dd options;      /* the choices that are open to the coalition */
    bool is_unlucky; /* each option must win, rather than one */
    /* If not nullptr, receives moves that win whichever of them are taken. */
    Dd *strategy;
} Game;

Game game_of(Query *query, const Expr *formula);

/* The states from which a coalition that sees everything wins. */
Dd game_solve(const Game *game);

/* The same for members that act on their own views alone. */
Dd game_solve_uniformly(const Game *game);

/* A front_image in the query's extended system. */
Dd game_image(const Game *game, const Front *front, DdDirection direction, Dd set, Dd care);

#endif
