/* One transition of the net as tests and assignments of the seating's variables. */
#ifndef TROTH_PROTOCOL_FIRINGS_H
#define TROTH_PROTOCOL_FIRINGS_H

#include "protocol/seating.h"

typedef struct {
    const Expr *guard; /* includes that every token fits */
    AssignmentList assignments;
    bool guesses;
} Firing;
typedef LIST(Firing) FiringList;

typedef struct {
    const Expr *ready;        /* the tokens are there, and the branches open */
    LIST(Overflow) overflows; /* each condition is besides `ready` */
    /* One, or none if it never fits, except that a saturated counter that loses tokens may then
     * hold any count that it could have been left with. */
    FiringList firings;
} Encoded;

typedef struct FiringWriter FiringWriter;

FiringWriter *firing_writer_new(Arena *arena, Arena *scratch, const Seating *seating);
Encoded firings_of(FiringWriter *job, const Transition *transition);

#endif
