/* One copy in the graph of a process or a sub-process. */
#ifndef TROTH_DIAGRAM_BPMN_INSTANCE_H
#define TROTH_DIAGRAM_BPMN_INSTANCE_H

#include "diagram/bpmn/model.h"

/* The nodes that stand for a shape. All are NONE for one that is left out. */
typedef struct {
    Ports ports;
    size_t core; /* the node that is busy while the shape is active */
} Placed;

/* A boundary event, or the start of an event sub-process. */
typedef struct {
    const Shape *event;
    size_t node;
    size_t host;   /* the node that it is attached to, or NONE */
    size_t region; /* whose tokens it takes when it interrupts */
} Handler;
typedef LIST(Handler) HandlerList;

typedef struct Instance Instance;
struct Instance {
    const BpmnModel *model;
    const Shape *container;
    const Instance *outer; /* nullptr for a process that runs by itself */
    const Shape *host;     /* the member of `outer` that runs this */
    size_t depth;
    size_t lane; /* of the members that have none */
    size_t body;
    size_t region;  /* of the normal flow: the body, or a part of it for handlers to watch */
    Placed *placed; /* by slot */
    HandlerList *boundaries; /* by slot */
    HandlerList handlers;    /* of its event sub-processes */
    size_t *end_event_count; /* in the whole graph */
};

Node *instance_node(const Instance *instance, size_t node);
/* Adds the node that draws a shape, with its label and its messages. */
size_t instance_draw(const Instance *instance, const Shape *shape, NodeKind kind);
size_t instance_imply(const Instance *instance, NodeKind kind, size_t beside);
size_t instance_connect(const Instance *instance, size_t source, size_t target);

/* Each of these fills in `placed` for a member. A throwing event comes after every handler. */
void bpmn_place_catch(const Instance *instance, const Shape *event);
void bpmn_place_throw(const Instance *instance, const Shape *event);
/* Adds the boundary events of an activity, or the starts of an event sub-process. */
void bpmn_place_handlers(Instance *instance, const Shape *activity);
/* Lets each handler to which nothing was thrown watch its host. */
void bpmn_arm_handlers(const Instance *instance, HandlerList handlers);

void bpmn_connect_flows(const Instance *instance, const Shape *source);
void bpmn_connect_starts(const Instance *instance);
/* Whether it is an event-based gateway whose successors each start the process. */
bool bpmn_is_starting_gateway(const Instance *instance, const Shape *shape);

#endif
