/* Follows the tokens that a step sets moving until all of them rest. */
#ifndef TROTH_PROTOCOL_SETTLE_H
#define TROTH_PROTOCOL_SETTLE_H

#include "protocol/net.h"

/* How a step begins. The parts apply in this order. */
typedef struct {
    const Expr *guard;
    size_t source;
    IndexList needs_one_of; /* places; empty: no such need */
    IndexList needs_empty;
    IndexList takes;    /* one token from each */
    IndexList passes;   /* the stations of a chain of decisions */
    size_t action;      /* or NONE */
    bool is_reaction;   /* the action happens as a watcher, with no token in front of it */
    IndexList launches; /* the stations at which further tokens set out */
    size_t goal;
} Opening;

typedef struct Settler Settler;

/* The settler lives in `scratch`, and what it adds to the net in the flow's arena. */
Settler *settler_new(Arena *scratch, Diagnostics *diagnostics, Net *net);

/* Sets the net's start. */
void settle_start(Settler *job);

/* Adds a transition for each way in which the step can go. Refuses a diagram that has too many. */
void settle(Settler *job, const Opening *opening);

#endif
