#include "report/mcmas.h"

#include "system/interpreter.h"

#include <stdlib.h>
#include <string.h>

static const char rule[] = "----------------------------------------\n";

typedef struct {
    size_t variable;
    size_t section; /* Obsvars, and then each agent's Vars */
    const char *name;
} Listed;

static int compare_listed(const void *left, const void *right)
{
    const Listed *first = left;
    const Listed *second = right;
    if (first->section != second->section)
        return first->section < second->section ? -1 : 1;
    return strcmp(first->name, second->name);
}

McmasGraph mcmas_graph_new(Arena *arena, const IsplModel *model)
{
    McmasGraph graph = {arena, .model = model};
    size_t count = model->system.variables.count;
    Listed *listed = ARENA_ARRAY(arena, Listed, count);
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = &model->system.variables.items[i];
        listed[i] = (Listed){i, i < model->obsvar_count ? 0 : 1 + variable->owner, variable->name};
    }
    qsort(listed, count, sizeof *listed, compare_listed);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, &graph.variables, listed[i].variable);
    return graph;
}

size_t mcmas_graph_add(McmasGraph *graph, const int64_t *state)
{
    size_t bytes = graph->variables.count * sizeof *state;
    size_t number = map_get_bytes(&graph->number_by_state, state, bytes);
    if (number != NONE)
        return number;
    map_put_bytes(graph->arena, &graph->number_by_state, state, bytes, graph->states.count);
    LIST_PUSH(graph->arena, &graph->states, arena_copy(graph->arena, state, bytes, 1));
    return graph->states.count - 1;
}

/* Adds the run from its state `first` on. It is reached through `doubt`, if that is not nullptr. */
static void add_run(McmasGraph *graph, const Trace *trace, size_t first, McmasEdge *doubt)
{
    Arena *arena = graph->arena;
    int64_t *state = interpreter_state_at(arena, &graph->model->system, trace, first);
    IndexList path = {};
    LIST_PUSH(arena, &path, mcmas_graph_add(graph, state));
    if (doubt) {
        doubt->to = path.items[0];
        LIST_PUSH(arena, &graph->edges, *doubt);
        size_t *ends = arena_copy(arena, (size_t[]){doubt->from, doubt->to}, 2, sizeof *ends);
        LIST_PUSH(arena, &graph->paths, (IndexList){ends, 2, 2});
    }
    for (size_t i = first; i < trace->steps.count; i++) {
        interpreter_apply(&trace->steps.items[i], state);
        McmasEdge edge = {path.items[path.count - 1], mcmas_graph_add(graph, state),
                          trace->steps.items[i].actions, NONE};
        LIST_PUSH(arena, &graph->edges, edge);
        LIST_PUSH(arena, &path, edge.to);
    }
    if (path.count > 1)
        LIST_PUSH(arena, &graph->paths, path);
    for (size_t i = 0; i < trace->remarks.count; i++) {
        const Remark *remark = &trace->remarks.items[i];
        if (!remark->branch || remark->at < first)
            continue;
        McmasEdge edge = {path.items[remark->at - first], .agent = remark->agent};
        if (remark->kind == REMARK_LOOK_ALIKE)
            add_run(graph, remark->branch, remark->branch_at, &edge);
        else
            add_run(graph, remark->branch, 0, nullptr);
    }
}

void mcmas_graph_add_trace(McmasGraph *graph, const Trace *trace)
{
    add_run(graph, trace, 0, nullptr);
    if (graph->paths.count == 0)
        LIST_PUSH(graph->arena, &graph->paths, (IndexList){ARENA_NEW(graph->arena, size_t), 1, 1});
}

bool mcmas_graph_add_model(McmasGraph *graph, size_t limit)
{
    const System *system = &graph->model->system;
    for (size_t from = 0; from < graph->states.count; from++) {
        Arena *scratch = arena_new(graph->arena);
        const int64_t *state = graph->states.items[from];
        StepList steps = interpreter_steps(scratch, system, state, limit + 1 - graph->edges.count);
        for (size_t i = 0; i < steps.count; i++) {
            int64_t *next = arena_copy(scratch, state, graph->variables.count, sizeof *next);
            interpreter_apply(&steps.items[i], next);
            McmasEdge edge = {from, mcmas_graph_add(graph, next),
                              arena_copy(graph->arena, steps.items[i].actions,
                                         system->components.count, sizeof(size_t)),
                              NONE};
            LIST_PUSH(graph->arena, &graph->edges, edge);
        }
        arena_free(scratch);
        if (graph->states.count > limit || graph->edges.count > limit)
            return false;
    }
    return true;
}

static void write_values(Text *text, const McmasGraph *graph, const int64_t *state,
                         const char *indent, const char *equals)
{
    const System *system = &graph->model->system;
    size_t next = 0;
    for (size_t agent = 0; agent < system->agents.count; agent++) {
        text_addf(text, "%sAgent %s\n", indent, system->agents.items[agent].name);
        for (; next < graph->variables.count; next++) {
            size_t slot = graph->variables.items[next];
            const Variable *variable = &system->variables.items[slot];
            if (variable->owner != agent)
                break;
            text_addf(text, "%s  %s%s%s\n", indent, variable->name, equals,
                      system_value_text(text->arena, variable, state[slot]));
        }
    }
}

void mcmas_write_state(Text *text, const McmasGraph *graph, const int64_t *state)
{
    write_values(text, graph, state, "", " = ");
}

static void write_numbered(Text *text, const McmasGraph *graph, size_t state, size_t number)
{
    text_addf(text, "------------- State: %zu -----------------\n", number);
    mcmas_write_state(text, graph, graph->states.items[state]);
    text_add(text, rule);
}

void mcmas_write_paths(Text *text, const McmasGraph *graph)
{
    for (size_t i = 0; i < graph->paths.count; i++) {
        text_add(text, "   < ");
        for (size_t j = 0; j < graph->paths.items[i].count; j++)
            text_addf(text, "%zu ", graph->paths.items[i].items[j]);
        text_add(text, "> \n");
    }
    text_add(text, "  States description: \n");
    for (size_t state = 0; state < graph->states.count; state++)
        write_numbered(text, graph, state, state);
}

void mcmas_write_arrival(Text *text, const McmasGraph *graph)
{
    const IndexList *path = &graph->paths.items[0];
    mcmas_write_state(text, graph, graph->states.items[path->items[path->count - 1]]);
    text_addf(text, "%sBelow is a witness execution leading to the state: \n", rule);
    for (size_t i = 0; i < path->count; i++)
        write_numbered(text, graph, path->items[i], i + 1);
}

static void write_label(Text *text, const System *system, const McmasEdge *edge)
{
    if (!edge->actions) {
        text_addf(text, "\"%s\", arrowhead=none, style=dotted",
                  edge->agent == NONE ? "" : system->agents.items[edge->agent].name);
        return;
    }
    text_add(text, "\"<");
    for (size_t c = 0; c < system->components.count; c++)
        text_addf(text, "%s%s", c ? ";" : "",
                  edge->actions[c] == NONE
                      ? ""
                      : system->components.items[c].actions.items[edge->actions[c]]);
    text_add(text, ">\"");
}

const char *mcmas_dot(const McmasGraph *graph, const char *name)
{
    Text text = {.arena = graph->arena};
    text_addf(&text, "digraph %s {\n", name);
    for (size_t state = 0; state < graph->states.count; state++)
        text_addf(&text, " %zu [label=\"%zu\",shape=ellipse]\n", state, state);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const McmasEdge *edge = &graph->edges.items[i];
        text_addf(&text, "    %zu -> %zu[label=", edge->from, edge->to);
        write_label(&text, &graph->model->system, edge);
        text_add(&text, "]\n");
    }
    text_add(&text, "}\n");
    return text_string(&text);
}

const char *mcmas_info(const McmasGraph *graph)
{
    Text text = {.arena = graph->arena};
    for (size_t state = 0; state < graph->states.count; state++) {
        text_addf(&text, "-- State %zu --\n", state);
        write_values(&text, graph, graph->states.items[state], "  ", "=");
        text_add_char(&text, '\n');
    }
    return text_string(&text);
}
