/* The token rules: a diagram and its declarations become a system and its built-in checks.
 *
 * flow.c settles what the drawing means, net.c works out every step that tokens can take, and
 * encode.c writes those steps over variables that have a given amount of room. Whether the room is
 * enough takes a search to tell; see analysis/capacity.h. */
#ifndef TROTH_PROTOCOL_PROTOCOL_H
#define TROTH_PROTOCOL_PROTOCOL_H

#include "protocol/spec.h"

typedef struct Net Net;
typedef struct Seating Seating;

/* Warns of each guess and of each construct that is not modelled. Part of loading a model. */
const Net *net_build(Arena *arena, Diagnostics *diagnostics, const Spec *spec);

/* How many tokens the variables can hold. All zeroes: one token for each thread of control. */
typedef struct {
    const bool *counted; /* by place: it has a counter of its own; nullptr: none has */
    int64_t capacity;    /* of each counter */
    bool saturates;      /* a counter at its capacity means "that many or more" */
} Room;

/* A step that would overfill a place is left out of the system, and meets this condition. */
typedef struct {
    size_t place;
    const Expr *condition;
} Overflow;

typedef struct {
    const Spec *spec;
    const Net *net;
    const Seating *seating;
    System system;
    /* The built-in checks, advice, then the properties. `bounded` is there with no claims. */
    RequirementList requirements;
    LIST(Overflow) overflows;

    /* By transition of the net: when it can happen in session `self`, and when it could but for the
     * range of its effects. */
    const Expr **enabled;
    const Expr **ready;
    /* Conditions on the next step. It guesses how many tokens a saturated counter stood for; it
     * does something whose meaning is not modelled. */
    const Expr *guesses;
    const Expr *is_in_doubt;
    /* If this condition is ever met, the diagram also has runs in which instances overlap. */
    const Expr *instances_overlap;
} Protocol;

/* A counter for every place, too large for anyone to fill by hand. */
Room protocol_ample_room(Arena *arena, const Net *net);

/* The capacity must be more than the net's largest count. The names and the order of the
 * requirements do not depend on the room. */
const Protocol *protocol_encode(Arena *arena, const Net *net, Room room);

/* What `fair progress` and `fair choices` stand for, whether or not they are declared. */
FairnessList protocol_fairness(Arena *arena, const Protocol *protocol, bool progress, bool choices);

/* The transition of the net that an event stands for; for a `together` action, the first. */
size_t protocol_transition(const Protocol *protocol, size_t event);

/* The condition that the next step is one of these transitions, in session `self`. */
const Expr *protocol_takes(Arena *arena, const Protocol *protocol, IndexList transitions);
/* The condition that one of them can happen there. */
const Expr *protocol_can_take(Arena *arena, const Protocol *protocol, IndexList transitions);

/* Tokens that rest in one place, or the messages in one channel. Absent indexes are NONE. */
typedef struct {
    size_t node; /* that they are in front of, or the scope that is running */
    size_t edge; /* on which they wait for a join */
    size_t channel;
    int64_t count;
    bool or_more;
    const char *text; /* `before "Ship order"`, `2 messages "Invoice" unread` */
} Holding;
typedef LIST(Holding) HoldingList;

/* What one session holds in a state. Reports show this in place of ROLE_CONTROL variables. */
HoldingList protocol_holdings(Arena *arena, const Protocol *protocol, const int64_t *state,
                              size_t session);

typedef struct {
    const char *text; /* a sentence: who waits where, and for what */
    size_t node;
    Position position;
} Wait;
typedef LIST(Wait) WaitList;

/* Why each token of a state with no step cannot move. Sessions that wait alike are told once. */
WaitList protocol_explain_deadlock(Arena *arena, const Protocol *protocol, const int64_t *state);

#endif
