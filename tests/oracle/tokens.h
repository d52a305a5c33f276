/* The token rules, applied to a protocol's tree one state at a time. */
#ifndef TROTH_TESTS_ORACLE_TOKENS_H
#define TROTH_TESTS_ORACLE_TOKENS_H

#include "oracle/protocol.h"

enum { MAX_PLACES = 64 };

typedef uint64_t PlaceSet;

typedef enum {
    PLACE_ACTION,
    PLACE_DECISION,
    PLACE_JOIN_EDGE, /* leads to its join */
    PLACE_JOIN,      /* from here on, no token rests */
    PLACE_FORK,
    PLACE_ACTIVITY_FINAL,
    PLACE_FLOW_FINAL,
} PlaceKind;

/* The diagram without its merges, which only pass a token on. */
typedef struct {
    PlaceKind kind;
    const Statement *statement;
    IndexList next; /* by branch */
    PlaceSet awaited;
} Place;

typedef struct {
    const Protocol *protocol;
    LIST(Place) places;
    size_t start;
} Flow;

Flow flow_of(Arena *arena, const Protocol *protocol);

/* What is not per session is kept under session 0. It has no padding, so it can be a key. */
typedef struct {
    unsigned char tokens[MAX_SESSIONS][MAX_PLACES];
    int values[MAX_VARIABLES][MAX_SESSIONS];
    int made[MAX_COMMITMENTS][MAX_SESSIONS];
} Configuration;

bool session_is_done(const Configuration *configuration, int session);
bool all_sessions_done(const Configuration *configuration);

/* The session in hand, and those that enclosing quantifiers have chosen. */
typedef struct {
    int session;
    int bound[MAX_QUANTIFIERS];
} Scope;

int indexed_session(Scope scope, SessionIndex index);
/* -1 while the pointer names no session. */
int pointed_session(const Configuration *configuration);
/* Sets `*undefined` on a division by zero, or on reading through such a pointer. */
int value_of_term(const Protocol *protocol, const Configuration *configuration, Scope scope,
                  const Term *term, bool *undefined);

enum { MAX_BRANCHES = 3 };

typedef struct {
    const Statement *action;         /* nullptr: silent */
    unsigned sessions;               /* a mask of those that move; 0 for the stay in a dead end */
    size_t origin;                   /* where the token rested */
    PlaceSet branches[MAX_BRANCHES]; /* the decisions that it left by each branch */
    PlaceSet entered;
    bool collides; /* two tokens are on one edge */
    Configuration after;
} Move;

typedef struct {
    LIST(Move) moves;
    bool leaves_range; /* some step is not taken for that reason */
} MoveList;

/* The step that puts every session's first tokens in place. */
Move opening_move(const Flow *flow);
void find_moves(Arena *arena, const Flow *flow, const Configuration *before, MoveList *found);

#endif
