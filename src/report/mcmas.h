/* States and traces in the layouts of MCMAS. */
#ifndef TROTH_REPORT_MCMAS_H
#define TROTH_REPORT_MCMAS_H

#include "ispl/ispl.h"

typedef struct {
    size_t from;
    size_t to;
    const size_t *actions; /* nullptr: no step, but two states that `agent` cannot tell apart */
    size_t agent;          /* or NONE */
} McmasEdge;

/* Numbered states, each once, with edges and paths among them. */
typedef struct {
    Arena *arena;
    const IsplModel *model;
    IndexList variables; /* in the order in which they are printed */
    LIST(const int64_t *) states;
    Map number_by_state;
    LIST(McmasEdge) edges;
    LIST(IndexList) paths;
} McmasGraph;

McmasGraph mcmas_graph_new(Arena *arena, const IsplModel *model);
/* The state's number. It is copied if it is new. */
size_t mcmas_graph_add(McmasGraph *graph, const int64_t *state);
/* The trace becomes the next path, followed by those of its remarks. */
void mcmas_graph_add_trace(McmasGraph *graph, const Trace *trace);
/* Adds all that its states lead to. Returns false if that is more than `limit` states or steps. */
bool mcmas_graph_add_model(McmasGraph *graph, size_t limit);

void mcmas_write_state(Text *text, const McmasGraph *graph, const int64_t *state);
/* What -c 1 prints. */
void mcmas_write_paths(Text *text, const McmasGraph *graph);
/* What -k and -a print: the end of the first path, and then all of it. */
void mcmas_write_arrival(Text *text, const McmasGraph *graph);

const char *mcmas_dot(const McmasGraph *graph, const char *name);
const char *mcmas_info(const McmasGraph *graph);

#endif
