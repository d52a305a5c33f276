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

/* How far strategies must make do with what their players see. */
typedef enum {
    READING_PERFECT, /* not at all */
    READING_ATLK_2,  /* a coalition's must */
    READING_UNIFORM, /* a formula must hold once everyone has fixed such a strategy */
} Reading;

typedef struct {
    Arena *arena;
    const Game *game;
    Reading reading;
    LIST(Valuation) states; /* the initial ones first */
    size_t initial_count;
    PlayList *plays; /* by state */
    bool has_play_without_outcome;
    bool leaves_range; /* some enabled line yields nothing */
    /* The rest follows from the plays. */
    Kripke kripke;
    bool has_dead_end;
    const bool **fair_sets; /* by fairness condition */
    const RunGraph *runs;   /* only the fair ones, if the model has such conditions */
    const bool *in_runs;    /* by state */
} GameSpace;

/* `choices` may be nullptr where the term tests no action. */
double game_value(const Term *term, const Valuation *state, const int *choices);
/* A mask of actions. */
unsigned game_allowed_choices(const Player *player, const Valuation *state);

/* Finds the states and the plays. */
GameSpace game_explore(Arena *arena, const Game *game, Reading reading);
/* Fills in `kripke` and `has_dead_end`. */
void game_find_transitions(GameSpace *space);
/* Fills in all that follows from the plays. */
void game_find_runs(GameSpace *space);

/* Numbers a player's local states in the order in which they first occur. */
const size_t *game_view_of(const GameSpace *space, int player);
/* Copies the space with only the plays that follow the group's uniform strategy of that number.
 * Returns false once the number is past the last. */
bool game_follow_strategy(const GameSpace *space, int group, size_t number, GameSpace *followed);

bool game_formula_holds(const GameSpace *space, const Term *formula);

#endif
