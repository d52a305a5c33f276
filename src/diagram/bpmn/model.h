/* What a BPMN file says, with its references followed. A called process is here once, however often
 * it is inlined. */
#ifndef TROTH_DIAGRAM_BPMN_MODEL_H
#define TROTH_DIAGRAM_BPMN_MODEL_H

#include "diagram/drawing.h"

typedef enum {
    SHAPE_PROCESS,
    SHAPE_TASK,
    SHAPE_SUB_PROCESS,
    SHAPE_CALL,
    SHAPE_START,
    SHAPE_END,
    SHAPE_CATCH,
    SHAPE_THROW,
    SHAPE_BOUNDARY,
    SHAPE_EXCLUSIVE, /* the gateways come last */
    SHAPE_PARALLEL,
    SHAPE_INCLUSIVE,
    SHAPE_COMPLEX,
    SHAPE_EVENT_GATEWAY,
} ShapeKind;

/* What an event throws or catches: a set of these. */
enum {
    TRIGGER_MESSAGE = 1 << 0,
    TRIGGER_SIGNAL = 1 << 1,
    TRIGGER_TIMER = 1 << 2,
    TRIGGER_CONDITION = 1 << 3,
    TRIGGER_ERROR = 1 << 4,
    TRIGGER_ESCALATION = 1 << 5,
    TRIGGER_CANCEL = 1 << 6,
    TRIGGER_COMPENSATION = 1 << 7,
    TRIGGER_LINK = 1 << 8,
    TRIGGER_TERMINATE = 1 << 9,
    /* Those that travel outward from where they are thrown to the nearest handler. */
    TRIGGERS_RAISED = TRIGGER_ERROR | TRIGGER_ESCALATION | TRIGGER_CANCEL,
};

typedef struct Shape Shape;
typedef LIST(Shape *) ShapeList;

typedef struct {
    const Element *element;
    Shape *target;
} SequenceFlow;

/* A process or a flow node. */
struct Shape {
    ShapeKind kind;
    const Element *element;
    Shape *container;
    size_t slot; /* among its container's members */
    ShapeList members;
    Shape *callee;
    ShapeList boundaries;
    LIST(SequenceFlow) out;
    size_t in_count;

    unsigned triggers;
    const Element *definition; /* of its first trigger */
    bool is_event_sub_process;
    bool is_called;
    bool compensates; /* an activity that only compensation runs */

    const char *pool; /* of a process: the agent that runs it; nullptr if there is none */
    size_t lane;
    IndexList sends;
    IndexList receives;
    bool awaits_outside;
    bool receives_first; /* an activity that does both answers a request, and makes none */
    size_t distance;     /* in flows from the start of its process */
};

typedef struct {
    Arena *arena; /* the graph's; all else is in the tree's */
    Diagnostics *diagnostics;
    const Tree *tree;
    Graph *graph;
    ShapeList shapes; /* in document order */
    ShapeList processes;
    Shape **shape_of;          /* by element */
    const Element **layout_of; /* by element: its BPMNShape or BPMNEdge on the main diagram */
    ElementList collaborations;
    Map lanes;
} BpmnModel;

/* Fills in the model, with the graph's name, declarations and count of actions. */
void bpmn_read_shapes(BpmnModel *model);
/* Adds the graph's lanes. */
void bpmn_read_lanes(BpmnModel *model);
/* Adds the graph's channels. */
void bpmn_read_messages(BpmnModel *model);

/* The shape that a feature refers to, or nullptr. */
Shape *bpmn_shape(const BpmnModel *model, const Element *element, const char *feature);
Box bpmn_box(const BpmnModel *model, const Element *element);
/* The name on one line, in the graph's arena; "" if there is none or `element` is nullptr. */
const char *bpmn_name(const BpmnModel *model, const Element *element);
/* A condition, without the `${ }` or `=` by which engines mark an expression. */
Value bpmn_condition(Arena *arena, const Element *element, const char *tag);
bool bpmn_is_activity(const Shape *shape);
bool bpmn_is_gateway(const Shape *shape);

#endif
