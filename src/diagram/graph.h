/* The activity graph: what a diagram draws, in the same terms for every file format. Readers build
 * it and know no token rules; src/protocol gives it its meaning. Indexes are NONE where absent. */
#ifndef TROTH_DIAGRAM_GRAPH_H
#define TROTH_DIAGRAM_GRAPH_H

#include "base/diagnostics.h"

/* One line of plain text, without markup or surrounding blanks. */
typedef struct {
    const char *text;
    Position position; /* of its first character */
} LabelLine;
typedef LIST(LabelLine) Label;

typedef struct {
    double x, y, width, height; /* in the file's units, from the top left; width 0: not given */
} Box;

typedef struct {
    double x, y;
} Point;

typedef enum {
    NODE_INITIAL,
    NODE_ACTION,
    NODE_DIAMOND,      /* merges its edges in, and chooses one edge out */
    NODE_BAR,          /* joins its edges in, and forks to all edges out */
    NODE_INCLUSIVE,    /* BPMN's inclusive gateway */
    NODE_EVENT_CHOICE, /* BPMN's event-based gateway: the first of its successors to happen */
    NODE_PASSAGE,      /* a connector, label or object node: no step of its own */
    NODE_SCOPE,        /* runs the nodes of region `body`, and goes on when they have ended */
    NODE_FLOW_FINAL,
    NODE_ACTIVITY_FINAL, /* ends the nearest REGION_BODY or REGION_PROCESS, or else the session */
} NodeKind;

/* What several edges into, or out of, an action, a passage, a scope or an initial node mean. */
typedef enum { GATHER_GUESS, GATHER_MERGE, GATHER_JOIN } Gather;
typedef enum { SPREAD_GUESS, SPREAD_FORK, SPREAD_CHOICE } Spread;

typedef struct {
    NodeKind kind;
    Label label; /* an action's lines, a decision's own text, or a name */
    /* Its lines of prose as one, where a tool's user breaks lines to fit a box; or nullptr. */
    const char *whole_name;
    Position position;
    size_t lane;
    size_t region; /* the innermost one that holds it */
    Box box;
    Gather gather;
    Spread spread;
    bool is_implied; /* the file does not draw it, as with the merge at PlantUML's `endif` */
    bool is_event;   /* an action that BPMN draws as an event, which need never happen */
    /* A diamond whose edges are tested in order, as with `elseif`: an edge is closed while the
     * guard of an earlier one is true. */
    bool tests_in_order;

    /* Messages and signals, for an action or a final node. */
    IndexList sends;     /* channels: one message into each */
    IndexList receives;  /* channels: waits for a message in any one of them */
    bool awaits_outside; /* a timer, or a receive that nothing in the model sends to */

    size_t body; /* of a scope */
    /* An action with no edge in that can happen while this action or scope holds a token (BPMN's
     * boundary event), or while this region does (the start of an event sub-process, or UML's
     * accept-event action in a region). */
    size_t attached_to;
    size_t watches_region;
    bool interrupts;   /* and it takes those tokens away */
    bool happens_once; /* or it leaves them, but happens at most once until they have gone */
    /* An action with no edge in that can happen with no token, and so starts its process: BPMN's
     * message, signal or timer start. */
    bool starts_process;
    size_t end_event; /* numbers the BPMN end events, for `proper-completion` */

    bool stands_for_several; /* instances that may overlap, of which one runs at a time */
    const char *unmodelled;  /* names a construct here whose meaning troth does not model */

    IndexList in; /* edges, in the order of drawing */
    IndexList out;
} Node;

/* Which way a branch is drawn from a decision that has a text of its own. */
typedef enum {
    BRANCH_PLAIN,
    BRANCH_THEN,    /* `then`, `is`, or the way into or back round a loop */
    BRANCH_ELSE,    /* `else`, a missing else, or the way out of a loop */
    BRANCH_DEFAULT, /* BPMN's default flow */
} Branch;

typedef struct {
    size_t source;
    size_t target;
    Label label; /* brackets included; a reader adds them to what its format calls a guard */
    Position position;
    Branch branch;
    /* The test that this branch answers, where that is not its source's text: `elseif (test)`. */
    Label test;
    bool is_never_taken; /* its guard is the format's own literal false */
    /* A UML object flow from a pin. A token that is left on it, waiting for others, keeps no
     * session or scope from ending. */
    bool carries_data;
    size_t interrupts; /* a region whose tokens vanish when a token travels this edge */
    LIST(Point) route;
} Edge;

typedef enum {
    REGION_BODY,          /* of a scope: a sub-process, a structured node or an inlined call */
    REGION_PROCESS,       /* a BPMN process */
    REGION_INTERRUPTIBLE, /* only a set of nodes, for edges that interrupt */
} RegionKind;

typedef struct {
    RegionKind kind;
    const char *name;
    size_t parent;
} Region;

typedef struct {
    const char *name;
    const char *alias; /* another name that declarations may use; may be nullptr */
    Position position;
    Box box;
} Lane;

/* A buffer of messages. A BPMN message flow is one, and so is a signal for each of its receivers.
 */
typedef struct {
    const char *name;
    Position position;
    bool is_fleeting; /* a message is lost unless a receiver is waiting, as with BPMN's signals */
} Channel;

typedef struct {
    const char *name; /* never nullptr */
    Position position;
    LIST(Node) nodes;
    LIST(Edge) edges;
    LIST(Lane) lanes;
    LIST(Region) regions;
    LIST(Channel) channels;
    /* Declarations from notes and comments whose first line is `troth`, without that line. */
    Label declarations;
    size_t drawn_actions; /* as the file's own tool would count them; inlining adds none */
    /* The lanes are the legacy syntax's partitions: agents only if the declarations name one. */
    bool lanes_are_boxes;
    /* The error, not yet reported, that kept this one of a file's several diagrams from being read.
     * It then has only a name and a position. */
    const Diagnostic *fault;
    bool is_bpmn; /* nothing is guessed, a bar awaits every edge, and end events count */
} Graph;
typedef LIST(Graph) GraphList;

/* Each returns the new item's index, with its other indexes NONE. Pointers into the lists do not
 * survive an addition. */
size_t graph_add_node(Arena *arena, Graph *graph, NodeKind kind, Position position);
size_t graph_add_edge(Arena *arena, Graph *graph, size_t source, size_t target, Position position);
/* Completes an edge that was added with NONE for its target. A reader leaves no edge so. */
void graph_attach_edge(Arena *arena, Graph *graph, size_t edge, size_t target);

/* Splits `text` into lines, and appends those that are not blank, trimmed. */
void label_append(Arena *arena, Label *label, const char *text, Position position);

/* The first line; "" if there is none. */
const char *label_first_line(Label label);

/* What users call a node: its whole name, or else its first line. */
const char *node_name(const Node *node);

/* How messages refer to a node: `"Ship order"`, or `the join at line 12`. */
const char *graph_describe_node(Arena *arena, const Graph *graph, size_t node);

#endif
