/* A model with every state and transition written out, and graphs that annotate its runs. */
#ifndef TROTH_TESTS_ORACLE_KRIPKE_H
#define TROTH_TESTS_ORACLE_KRIPKE_H

#include "base/list.h"

/* Past these sizes the naive checker gives a case up, with STOP_LIMIT. */
enum { MAX_STATES = 4000, MAX_NODES = 40000, MARK_WORDS = 3 };

/* A set of fairness conditions. A path is fair when every condition that its states request
 * infinitely often is granted infinitely often by its transitions. */
typedef struct {
    uint64_t words[MARK_WORDS];
} Marks;

void marks_add(Arena *arena, Marks *marks, size_t condition);
void marks_add_all(Marks *marks, const Marks *more);
bool marks_has(const Marks *marks, size_t condition);

typedef struct {
    size_t source;
    size_t target;
    Marks grants;
} Transition;

typedef struct {
    size_t state_count;
    size_t initial_count;         /* the initial states come first */
    LIST(Transition) transitions; /* ordered by source */
    Marks *requests;              /* by state */
} Kripke;

/* Makes only those paths fair that visit `states` infinitely often. */
void kripke_require_often(Arena *arena, Kripke *kripke, size_t condition, const bool *states);

typedef struct {
    size_t target;
    size_t transition;
} Arc;

typedef struct {
    size_t state;
    size_t parent; /* the node of the parent graph that this one copies */
    size_t tag;    /* what tells it from the other copies */
    size_t earlier_copy;
    bool initial;
    uint64_t waiting; /* eventualities put off here; a fair path puts none off for ever */
    size_t first_arc;
    size_t end_arc;
} Vertex;

/* Every vertex is reachable, and every path is a path of the Kripke structure. */
typedef struct RunGraph {
    const Kripke *kripke;
    const struct RunGraph *parent;
    LIST(Vertex) vertices;
    LIST(Arc) arcs;
    size_t eventuality_count;
} RunGraph;

RunGraph *run_graph_of(Arena *arena, const Kripke *kripke);

/* A run arrives at a vertex of the parent graph: at the start (`source` is NONE), or by a
 * transition from the copy of `source` that has `tag`. */
typedef struct {
    size_t source;
    size_t tag;
    size_t transition;
    size_t target;
} Arrival;

/* Writes the tags, two at most, that the target may have, and returns their number. */
typedef size_t TagRule(void *context, Arrival arrival, size_t *tags);

/* The product of a graph with the automaton that `rule` describes. */
RunGraph *run_graph_refine(Arena *arena, const RunGraph *parent, TagRule *rule, void *context);

/* The part of the graph in which a fair, infinite path starts at every vertex. */
const RunGraph *run_graph_fair_part(Arena *arena, const RunGraph *graph);

/* Adds to `reached` the vertices that have a path to it. */
void run_graph_close_backward(const RunGraph *graph, bool *reached);

/* Where a formula holds. It keeps its meaning in every graph refined from `graph`. */
typedef struct {
    const RunGraph *graph;
    const bool *at;
} Truth;

const bool *truth_in(Arena *arena, Truth truth, const RunGraph *graph);

#endif
