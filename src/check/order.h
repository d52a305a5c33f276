/* Static orders of a synchronous system's digits, from what its text relates to what. */
#ifndef TROTH_CHECK_ORDER_H
#define TROTH_CHECK_ORDER_H

#include "check/layout.h"

typedef struct {
    size_t node;
    double weight;
    bool is_behaviour; /* a protocol or an update makes it */
} Tie;

/* A field, or wide numbers that are related to each other and so have their digits interleaved. */
typedef struct {
    IndexList fields;
    size_t agent;
    bool is_choice;
    bool is_hub; /* tied to much of the system, so that no place is near its neighbours */
    unsigned width;
    size_t degree; /* its ties through protocols and updates to nodes that are no hubs */
    LIST(Tie) ties;
} OrderNode;

/* The nodes are listed by agent, each with its choice first. */
typedef struct {
    const System *system;
    LIST(OrderNode) nodes;
    size_t conditions;  /* in the text, parts included */
    bool has_separated; /* some crowd */
} OrderGraph;

/* A crowd is a group of related numbers that are more than each has digits. */
typedef enum { CROWDS_SEPARATED, CROWDS_INTERLEAVED } Crowds;

const OrderGraph *order_graph_new(Arena *arena, const System *system, Crowds crowds);

typedef enum {
    ORDER_BY_TIES,         /* hubs first; then tied nodes near each other */
    ORDER_BY_AGENT,        /* as declared, but shared variables with the agent that uses them */
    ORDER_WITH_HUBS_BELOW, /* as the first, with shared variables last, which suits saturation */
    ORDER_STYLES,
} OrderStyle;

DigitOrder order_digits(Arena *arena, const OrderGraph *graph, OrderStyle style);

#endif
