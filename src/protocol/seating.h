/* Which variable holds the tokens of which place. Places that are thought never to hold a token at
 * the same time share a variable, a thread, whose value says which of them does. Any other place
 * has a counter. */
#ifndef TROTH_PROTOCOL_SEATING_H
#define TROTH_PROTOCOL_SEATING_H

#include "protocol/net.h"

typedef struct {
    size_t variable;
    const Expr *expr;
    bool is_counter;
    IndexList places; /* a thread's value i + 1 stands for item i, and 0 for no token */
    const Expr *is_empty;
    const Expr *zero;
    int64_t initial;
} Store;

typedef struct {
    size_t store;      /* NONE if no token ever rests in the place */
    const Expr *value; /* of its thread; nullptr if it has a counter */
    const Expr *is_held;
    /* In a cascade: a token is here or at an earlier decision. Otherwise nullptr. */
    const Expr *is_within_reach;
} Seat;

struct Seating {
    Room room;
    LIST(Store) stores;
    Seat *seats;          /* by station */
    IndexList overfilled; /* places whose first tokens do not fit */
};

/* Appends the variables to the system, orders them first, and extends its initial condition. */
const Seating *seating_new(Arena *arena, const Net *net, Room room, System *system);

/* nullptr if no token ever rests in the place. */
const Store *seating_store(const Seating *seating, size_t place);

const Expr *seating_at_least(Arena *arena, const Seating *seating, size_t place, int64_t count);
/* The places must differ from each other. */
const Expr *seating_all_empty(Arena *arena, const Seating *seating, IndexList places);

int64_t seating_count(const Seating *seating, const System *system, const int64_t *state,
                      size_t place, size_t session);

#endif
