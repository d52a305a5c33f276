/* An ISPL model as a syntax tree: what the generator builds, and the naive checker interprets. */
#ifndef TROTH_TESTS_ORACLE_GAME_H
#define TROTH_TESTS_ORACLE_GAME_H

#include "oracle/term.h"

enum { ENVIRONMENT, MAX_PLAYERS = 4, MAX_GAME_VARIABLES = 6, MAX_CHOICES = 3 };

/* The propositions after these serve only fairness conditions. */
enum { FORMULA_PROPOSITIONS = 4, ALL_PROPOSITIONS = 6 };

typedef struct {
    Domain domain;
    int owner;
    bool is_obsvar;
    unsigned watchers; /* a mask of the agents that list it in Lobsvars */
} GameVariable;

typedef struct {
    Term *condition;
    unsigned choices; /* a mask of actions */
} ProtocolLine;

typedef struct {
    int variable;
    Term *value;
} Assignment;

typedef struct {
    LIST(Assignment) assignments;
    Term *guard;
} EvolutionLine;

typedef struct {
    int choice_count;
    Term *red; /* may be nullptr */
    LIST(ProtocolLine) protocol;
    unsigned other_choices; /* 0: no `Other` line */
    LIST(EvolutionLine) evolution;
} Player;

typedef enum {
    LOGIC_CTL, /* with ATL and O */
    LOGIC_LTL,
    LOGIC_CTL_STAR,
    LOGIC_WITH_PAST, /* given beside the file */
} Logic;

typedef struct {
    Logic logic;
    Term *term;
} GameFormula;

typedef struct {
    bool suits_mcmas; /* it keeps clear of valid ISPL that MCMAS rejects or mishandles */
    bool single_assignment;
    bool has_ballast; /* the text gets an agent that never moves, but whose relation is vast */
    int first_player; /* 1 if the file has no environment */
    int end_player;
    Player players[MAX_PLAYERS];
    LIST(GameVariable) variables;
    Term *propositions[ALL_PROPOSITIONS];
    Term *initial;
    TermList fairness;
    LIST(GameFormula) formulae; /* those with past come last */
} Game;

/* A small game has few enough local states for its strategies to be enumerated. */
Game *game_generate(Arena *arena, uint64_t seed, bool small);

typedef struct {
    const char *file;
    StringList further_formulae;
} GameText;

GameText game_text(Arena *arena, const Game *game);

bool game_player_sees(const Game *game, int player, int variable);

#endif
