/* Every step that tokens can take, as a test and a change of the counts in places. A step includes
 * all that follows at once, so one action has a transition for each way in which that can go: a
 * join may or may not be complete, a body may or may not have emptied. */
#ifndef TROTH_PROTOCOL_NET_H
#define TROTH_PROTOCOL_NET_H

#include "protocol/cascades.h"
#include "protocol/protocol.h"

#define ANY_COUNT INT64_MAX

typedef struct {
    size_t place;
    int64_t at_least; /* before the step */
    int64_t at_most;
    bool is_cleared; /* afterwards it holds `change` tokens, whatever it held */
    int64_t change;
} PlaceUse;
typedef LIST(PlaceUse) PlaceUseList;

/* One of these places at least holds its `at_least` before the step. */
typedef PlaceUseList Clause;
typedef LIST(Clause) ClauseList;

typedef struct {
    size_t source; /* the place whose token moves; NONE if a watcher leaves all where they are */
    size_t action; /* its station; NONE in a silent step */
    size_t goal;   /* the station that a silent step leads to */
    const Expr *guard; /* on the variables */
    PlaceUseList uses;
    ClauseList clauses;

    IndexList route;    /* the stations that tokens come to, in order */
    size_t undisturbed; /* how many of them come before any token is taken away by force */
    IndexList meetings; /* places where a token comes upon any that was there before the step */
    size_t doubled;     /* a station that two of the step's own tokens come to, or NONE */
    size_t doubt;       /* a station on the route whose meaning is not modelled, or NONE */
} Transition;

struct Net {
    const Flow *flow;
    const CascadeLink *cascades;
    Transition start; /* from no tokens to those of an initial state */
    LIST(Transition) transitions;
    bool *is_used;         /* by station: some transition leaves a token there, or starts there */
    IndexList *travellers; /* by station: the transitions with it on their route */
    /* By station: something leads to it that is not modelled and that no token comes to. */
    bool *is_beyond_model;
    int64_t largest_count; /* that any transition tests for, adds or takes */
};

/* An action's events carry its node as a tag, and each transition has a tag of its own. */
size_t net_tag(const Net *net, size_t transition);
/* Of the events that guess how many tokens a saturated counter stood for. */
size_t net_guess_tag(const Net *net);

#endif
