/* UML activities as XMI and StarUML both describe them, and their way to graphs. */
#ifndef TROTH_DIAGRAM_UML_ACTIVITY_H
#define TROTH_DIAGRAM_UML_ACTIVITY_H

#include "diagram/drawing.h"

typedef enum {
    UML_NOTHING,
    UML_PARTITION,
    UML_INTERRUPTIBLE,
    UML_INITIAL, /* the nodes start here */
    UML_DIAMOND,
    UML_BAR,
    UML_FLOW_FINAL,
    UML_ACTIVITY_FINAL,
    UML_CONNECTOR, /* goes on at the connector of the same name */
    UML_OBJECT,
    UML_STORE,
    UML_PARAMETER,
    UML_PIN,
    UML_ACTION, /* and the actions here */
    UML_SEND,
    UML_ACCEPT,
    UML_STRUCTURED,
} UmlKind;

/* The kind of a metaclass, such as "ForkNode". */
UmlKind uml_kind(const char *metaclass);
bool uml_is_node(UmlKind kind);
bool uml_is_action(UmlKind kind);

/* Indexes are into the activity's nodes, and NONE where absent. */
typedef struct {
    UmlKind kind;
    const Element *element;
    Label label;
    Box box;
    size_t owner;         /* a pin's action, or the structured node around any other */
    size_t partition;     /* where the file says so; the picture overrules it */
    size_t interruptible; /* likewise */
    const char *signal;   /* what pairs a send with an accept; nullptr for a timer */
    const Element *callee;
    bool has_body;    /* its label is more than its name */
    bool is_optional; /* a pin for which its action does not wait */
    bool repeats;
    const char *unmodelled;
} UmlNode;

typedef enum {
    UML_CONTROL_FLOW,
    UML_OBJECT_FLOW,
    UML_DECISION_INPUT,
    UML_INTERRUPT, /* of the region around its source */
    UML_HANDLER,   /* from a protected node to the body of its exception handler */
} UmlEdgeKind;

typedef struct {
    UmlEdgeKind kind;
    size_t source;
    size_t target;
    Position position;
    Value name;
    Value guard;
    Value route; /* x and y of each point, with anything between them */
} UmlEdge;

typedef struct {
    const char *name;
    Position position;
    LIST(UmlNode) nodes; /* with the partitions and regions */
    LIST(UmlEdge) edges;
    Label declarations;
    size_t drawn_actions;
} UmlActivity;

/* The activities of one file. Labels and names are in `arena`, and all else in the tree's. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Tree *tree;
    LIST(UmlActivity) activities; /* additions go to the last */
    Label declarations;           /* that belong to no one activity, and so to all */
    size_t *activity_of;          /* by element: what a call of it runs, or NONE */
    size_t *node_of;              /* by element; see uml_find_node */
} UmlModel;

UmlModel uml_model_new(Arena *arena, Diagnostics *diagnostics, const Tree *tree);
UmlActivity *uml_add_activity(UmlModel *model, const char *name, Position position);
/* The pointer does not survive the next addition. */
UmlNode *uml_add_node(UmlModel *model, const Element *element, UmlKind kind);
/* NONE if `element` is nullptr or is not in the last activity. */
size_t uml_find_node(const UmlModel *model, const Element *element);
/* Gives each node of the last activity the owner and the groups that hold its element. */
void uml_nest_nodes(const UmlModel *model);
/* Returns nullptr, and adds nothing, unless both ends are nodes of the last activity. */
UmlEdge *uml_add_edge(UmlModel *model, UmlEdgeKind kind, const Element *source,
                      const Element *target, Position position);

void uml_warn_of_loose_edge(const UmlModel *model, const Element *edge);

/* Adds an opaque action's body to its label, unless it is code and the action has a name. */
void uml_add_body(const UmlModel *model, UmlNode *node, Value body, const char *language);
/* Each reads the features of its construct that both formats spell alike. */
void uml_note_call(UmlNode *node);
void uml_note_expansion(UmlNode *node);
void uml_note_weight(const UmlModel *model, const UmlEdge *edge, const char *weight);

/* One graph for each activity that has an action or an edge, with its calls inlined. */
GraphList uml_graphs(UmlModel *model);

#endif
