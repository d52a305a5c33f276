/* Every reachable state of an ISPL model, and what its formulae mean there. */
#ifndef TROTH_TESTS_ORACLE_GAME_SPACE_H
#define TROTH_TESTS_ORACLE_GAME_SPACE_H

#include "oracle/game.h"

typedef struct {
    int values[MAX_GAME_VARIABLES];
} Valuation;

/* An allowed joint action, with the states that it can lead to. */
typedef struct {
    int choices[MAX_PLAYERS];
    IndexList outcomes;
} Play;

typedef LIST(Play) PlayList;

typedef struct {
    Arena *arena;
    const Game *game;
    LIST(Valuation) states;
    LIST(PlayList) plays; /* by state */
    Kripke kripke;
    bool has_dead_end;
    bool has_play_without_outcome;
    LIST(const bool *) fair_sets;
    const RunGraph *runs; /* only the fair ones, if the model has fairness conditions */
    const bool *in_runs;  /* by state */
} GameSpace;

/* `choices` may be NULL where the term tests no action. */
double game_value(const Term *term, const Valuation *state, const int *choices);

/* Fills in all but the last three fields. */
GameSpace *game_explore(Arena *arena, const Game *game);
/* Fills in those. */
void game_apply_fairness(GameSpace *space);

bool game_formula_holds(const GameSpace *space, const Term *formula);

#endif
