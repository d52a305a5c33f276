/* The diagram with nothing left to guess: a graph of stations, each of which does one thing to a
 * token. A station where tokens can rest is also called a place. */
#ifndef TROTH_PROTOCOL_FLOW_H
#define TROTH_PROTOCOL_FLOW_H

#include "protocol/spec.h"

typedef enum {
    /* Places. */
    STATION_ACTION,
    STATION_DECISION,        /* takes one open branch */
    STATION_EVENT_CHOICE,    /* a decision that waits for one of its successors to be ready */
    STATION_INCLUSIVE_SPLIT, /* takes several branches */
    STATION_WAIT,            /* one input of the join that follows it */
    STATION_ENTRY,           /* of a scope; a token rests here only while the scope is busy */
    STATION_RUNNING,         /* holds a scope's own token while its body runs */
    STATION_CHANNEL,
    STATION_SPENT, /* marked once a watcher that happens only once has happened */

    /* Tokens pass these at once. */
    STATION_EDGE,
    STATION_FORK, /* with one successor, a mere passage */
    STATION_JOIN, /* of two inputs; a wider one is a balanced tree of these */
    STATION_INCLUSIVE_JOIN,
    STATION_END,  /* of one token */
    STATION_STOP, /* of all tokens in its realm */
} StationKind;

/* The weights of the tokens in one realm never add up to more than this. */
#define FULL_WEIGHT (UINT64_C(1) << 62)

/* A guess at which thread of control a station belongs to. A fork cuts its interval into pieces and
 * a join glues them, so tokens that exist together tend to have different offsets. A token that
 * comes from nowhere gets a space of its own, listed at `anchor` in the first space. */
typedef struct {
    uint64_t anchor;
    size_t space;
    uint64_t offset;
    uint64_t width;
} Span;

typedef struct {
    StationKind kind;
    size_t node; /* that it is part of; an edge is part of its source. May be NONE. */
    size_t region;
    size_t realm; /* the area of the nearest body or process, or the session's */
    IndexList next;
    IndexList previous;
    /* What a token here makes possible without going there: watchers, and the start of a body. */
    IndexList side;
    size_t host; /* the station that lists it under `side`, or NONE */

    IndexList enablers; /* of an action: the places from which a token lets it happen */
    IndexList lapses;   /* places that are emptied when a token leaves this station */
    size_t spent;       /* of a watcher that happens once, or NONE */
    bool is_inert;      /* a token here keeps nothing from ending */
    bool is_branch;     /* it is chosen among others */
    const char *unmodelled;

    size_t rank; /* in `order`; NONE if no token can come here */
    uint64_t weight;
    Span span;
} Station;

/* A region of the graph, or the session. Bodies, processes and the session are realms: each runs
 * one instance at a time. */
typedef struct {
    size_t start;      /* of a realm */
    size_t running;    /* of a body, or NONE */
    IndexList places;  /* of a realm, without those of the realms below; lightest first */
    IndexList members; /* the places in it at any depth; not filled for the session */
} Area;

/* Station i is edge i. Then come one station for each node, and one for each channel. */
typedef struct {
    Arena *arena;
    const Spec *spec;
    const Graph *graph;
    LIST(Station) stations;
    Area *areas;        /* by region, then the session */
    size_t session;     /* its area */
    IndexList *senders; /* by channel: nodes */
    IndexList *receivers;
    IndexList order; /* reverse postorder, with the branches of a fork in the order of drawing */
} Flow;

Flow *flow_build(Arena *arena, Diagnostics *diagnostics, const Spec *spec);

Station *flow_station(const Flow *flow, size_t station);
size_t flow_node_station(const Flow *flow, size_t node);
size_t flow_channel_station(const Flow *flow, size_t channel);
/* The node that a station is part of, which must exist. */
const Node *flow_node(const Flow *flow, size_t station);
bool flow_is_place(const Flow *flow, size_t station);
/* The places in the body of a running scope, at any depth. */
IndexList flow_body(const Flow *flow, size_t running);
/* When a decision may send a token to this successor. */
const Expr *flow_open(const Flow *flow, size_t station);
/* The other input of a binary join, or NONE if the place waits for an inclusive one. */
size_t flow_partner(const Flow *flow, size_t wait);
/* The place one level up in a tree of joins, which stands for "all below wait"; or NONE. */
size_t flow_wait_above(const Flow *flow, size_t wait);
bool flow_stands_for_several(const Flow *flow, size_t place);
/* The construct that is not modelled in the node that a station is part of, or nullptr. */
const char *flow_unmodelled(const Flow *flow, size_t station);
/* Whether a token goes straight through, changing nothing and staying in its region. */
bool flow_is_passage(const Flow *flow, size_t station);
/* The first station from this one on that is no passage. */
size_t flow_past_passages(const Flow *flow, size_t station);
/* Whether an action waits for a message, a timer or the outside world. */
bool node_awaits(const Node *node);

/* The steps of flow_build. */

/* Adds a station in the same node and region as `beside`. Pointers to stations do not survive. */
size_t flow_add_station(Flow *flow, StationKind kind, size_t beside);
void flow_link(Flow *flow, size_t from, size_t to);
/* Fills `order`, `rank` and `previous`. */
void flow_order(Flow *flow);
/* Sets `marks` of every station that `from` leads to, itself included, by way of unmarked ones. */
void flow_mark_downstream(const Flow *flow, Arena *scratch, size_t from, bool *marks);
/* Puts joins in front of the nodes that await several edges. Needs the order. */
void flow_gather(Flow *flow, Diagnostics *diagnostics);
/* Gives every cycle a place from which only a step moves a token, so that each step is finite. */
void flow_break_instant_cycles(Flow *flow);
/* Fills weights and spans. Needs the order. */
void flow_weigh(Flow *flow);
/* Fills the areas' places, and the enablers and lapses. Needs the weights. */
void flow_watch(Flow *flow);

/* The places that are inert, or those that are not. */
IndexList flow_filter_places(Arena *arena, const Flow *flow, IndexList places, bool inert);

/* Sorts indexes by a key, ties by index. */
void flow_sort(Arena *arena, IndexList indexes, uint64_t (*key)(const void *, size_t),
               const void *context);

#endif
