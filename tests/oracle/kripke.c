#include "oracle/kripke.h"

#include <assert.h>
#include <string.h>

void marks_add(Arena *arena, Marks *marks, size_t condition)
{
    if (condition / 64 >= MARK_WORDS)
        budget_stop(arena_budget(arena), STOP_LIMIT);
    marks->words[condition / 64] |= UINT64_C(1) << condition % 64;
}

void marks_add_all(Marks *marks, const Marks *more)
{
    for (size_t i = 0; i < MARK_WORDS; i++)
        marks->words[i] |= more->words[i];
}

bool marks_has(const Marks *marks, size_t condition)
{
    return condition / 64 < MARK_WORDS && (marks->words[condition / 64] >> condition % 64 & 1);
}

static bool marks_within(const Marks *some, const Marks *all)
{
    for (size_t i = 0; i < MARK_WORDS; i++)
        if (some->words[i] & ~all->words[i])
            return false;
    return true;
}

void kripke_require_often(Arena *arena, Kripke *kripke, size_t condition, const bool *states)
{
    for (size_t state = 0; state < kripke->state_count; state++)
        marks_add(arena, &kripke->requests[state], condition);
    for (size_t i = 0; i < kripke->transitions.count; i++) {
        Transition *transition = &kripke->transitions.items[i];
        if (states[transition->source])
            marks_add(arena, &transition->grants, condition);
    }
}

static size_t tag_if_kept(void *context, Arrival arrival, size_t *tags)
{
    const bool *kept = context;
    tags[0] = 0;
    return !kept || kept[arrival.target];
}

RunGraph *run_graph_of(Arena *arena, const Kripke *kripke)
{
    RunGraph *graph = ARENA_NEW(arena, RunGraph);
    graph->kripke = kripke;
    size_t next = 0;
    for (size_t state = 0; state < kripke->state_count; state++) {
        Vertex vertex = {
            .state = state, .initial = state < kripke->initial_count, .first_arc = next};
        for (; next < kripke->transitions.count && kripke->transitions.items[next].source == state;
             next++)
            LIST_PUSH(arena, &graph->arcs, (Arc){kripke->transitions.items[next].target, next});
        vertex.end_arc = next;
        LIST_PUSH(arena, &graph->vertices, vertex);
    }
    assert(next == kripke->transitions.count);
    return run_graph_refine(arena, graph, tag_if_kept, nullptr);
}

typedef struct {
    Arena *arena;
    RunGraph *graph;
    size_t *latest_copy; /* by vertex of the parent; NONE if it has none */
} Refinement;

static size_t copy_of(Refinement *refinement, size_t original, size_t tag)
{
    RunGraph *graph = refinement->graph;
    size_t *latest = &refinement->latest_copy[original];
    for (size_t copy = *latest; copy != NONE; copy = graph->vertices.items[copy].earlier_copy)
        if (graph->vertices.items[copy].tag == tag)
            return copy;
    if (graph->vertices.count >= MAX_NODES)
        budget_stop(arena_budget(refinement->arena), STOP_LIMIT);
    const Vertex *model = &graph->parent->vertices.items[original];
    Vertex copy = {.state = model->state,
                   .parent = original,
                   .tag = tag,
                   .earlier_copy = *latest,
                   .waiting = model->waiting};
    *latest = graph->vertices.count;
    LIST_PUSH(refinement->arena, &graph->vertices, copy);
    return graph->vertices.count - 1;
}

/* Reserves room for two copies of everything, which most refinements stay within. */
static Refinement refinement_of(Arena *arena, const RunGraph *parent)
{
    RunGraph *graph = ARENA_NEW(arena, RunGraph);
    *graph = (RunGraph){
        .kripke = parent->kripke, .parent = parent, .eventuality_count = parent->eventuality_count};
    graph->vertices.capacity = 2 * parent->vertices.count + 1;
    graph->vertices.items =
        arena_resize_block(arena, nullptr, graph->vertices.capacity, sizeof(Vertex));
    graph->arcs.capacity = 2 * parent->arcs.count + 1;
    graph->arcs.items = arena_resize_block(arena, nullptr, graph->arcs.capacity, sizeof(Arc));
    Refinement refinement = {arena, graph, ARENA_ARRAY(arena, size_t, parent->vertices.count)};
    for (size_t i = 0; i < parent->vertices.count; i++)
        refinement.latest_copy[i] = NONE;
    return refinement;
}

RunGraph *run_graph_refine(Arena *arena, const RunGraph *parent, TagRule *rule, void *context)
{
    Refinement refinement = refinement_of(arena, parent);
    RunGraph *graph = refinement.graph;
    size_t tags[2];
    for (size_t start = 0; start < parent->vertices.count; start++) {
        if (!parent->vertices.items[start].initial)
            continue;
        size_t count = rule(context, (Arrival){NONE, NONE, NONE, start}, tags);
        for (size_t i = 0; i < count; i++) {
            size_t copy = copy_of(&refinement, start, tags[i]);
            graph->vertices.items[copy].initial = true;
        }
    }
    for (size_t next = 0; next < graph->vertices.count; next++) {
        Vertex vertex = graph->vertices.items[next];
        const Vertex *original = &parent->vertices.items[vertex.parent];
        vertex.first_arc = graph->arcs.count;
        for (size_t at = original->first_arc; at < original->end_arc; at++) {
            Arc arc = parent->arcs.items[at];
            Arrival arrival = {vertex.parent, vertex.tag, arc.transition, arc.target};
            size_t count = rule(context, arrival, tags);
            for (size_t i = 0; i < count; i++) {
                size_t copy = copy_of(&refinement, arc.target, tags[i]);
                LIST_PUSH(arena, &graph->arcs, (Arc){copy, arc.transition});
            }
        }
        vertex.end_arc = graph->arcs.count;
        graph->vertices.items[next] = vertex;
    }
    return graph;
}

/* Tarjan's search for strongly connected components, each named by one of its vertices. */
typedef struct {
    const RunGraph *graph;
    const bool *kept;
    size_t *order; /* 0: not yet visited */
    size_t *component;
    size_t *stack;
    size_t height;
    size_t visited;
} ComponentSearch;

static size_t search_from(ComponentSearch *search, size_t root)
{
    size_t lowest = search->order[root] = ++search->visited;
    search->component[root] = NONE;
    search->stack[search->height++] = root;
    const Vertex *vertex = &search->graph->vertices.items[root];
    for (size_t at = vertex->first_arc; at < vertex->end_arc; at++) {
        size_t target = search->graph->arcs.items[at].target;
        if (!search->kept[target] || (search->order[target] && search->component[target] != NONE))
            continue;
        size_t reached =
            search->order[target] ? search->order[target] : search_from(search, target);
        lowest = reached < lowest ? reached : lowest;
    }
    if (lowest == search->order[root])
        while (search->component[root] == NONE)
            search->component[search->stack[--search->height]] = root;
    return lowest;
}

static const size_t *components_within(Arena *arena, const RunGraph *graph, const bool *kept)
{
    size_t count = graph->vertices.count;
    ComponentSearch search = {.graph = graph,
                              .kept = kept,
                              .order = ARENA_ARRAY(arena, size_t, count),
                              .component = ARENA_ARRAY(arena, size_t, count),
                              .stack = ARENA_ARRAY(arena, size_t, count)};
    for (size_t i = 0; i < count; i++)
        if (kept[i] && !search.order[i])
            search_from(&search, i);
    return search.component;
}

/* What a path that takes every arc of a component again and again achieves. */
typedef struct {
    bool cycles;
    Marks grants;
    uint64_t eventualities_met;
} Tour;

/* Drops the vertices that no fair path can visit infinitely often within their component. */
static bool drop_unfair_vertices(Arena *arena, const RunGraph *graph, bool *kept)
{
    Arena *scratch = arena_new(arena);
    const size_t *component = components_within(scratch, graph, kept);
    Tour *tours = ARENA_ARRAY(scratch, Tour, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++) {
        const Vertex *vertex = &graph->vertices.items[i];
        for (size_t at = vertex->first_arc; kept[i] && at < vertex->end_arc; at++) {
            Arc arc = graph->arcs.items[at];
            if (!kept[arc.target] || component[arc.target] != component[i])
                continue;
            Tour *tour = &tours[component[i]];
            tour->cycles = true;
            tour->eventualities_met |= ~vertex->waiting;
            marks_add_all(&tour->grants, &graph->kripke->transitions.items[arc.transition].grants);
        }
    }
    bool dropped = false;
    for (size_t i = 0; i < graph->vertices.count; i++) {
        if (!kept[i])
            continue;
        const Tour *tour = &tours[component[i]];
        const Marks *requests = &graph->kripke->requests[graph->vertices.items[i].state];
        kept[i] = tour->cycles && tour->eventualities_met == UINT64_MAX &&
                  marks_within(requests, &tour->grants);
        dropped |= !kept[i];
    }
    arena_free(scratch);
    return dropped;
}

void run_graph_close_backward(const RunGraph *graph, bool *reached)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = graph->vertices.count; i-- > 0;) {
            const Vertex *vertex = &graph->vertices.items[i];
            for (size_t at = vertex->first_arc; !reached[i] && at < vertex->end_arc; at++)
                if (reached[graph->arcs.items[at].target])
                    reached[i] = grew = true;
        }
    }
}

const RunGraph *run_graph_fair_part(Arena *arena, const RunGraph *graph)
{
    bool *kept = ARENA_ARRAY(arena, bool, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++)
        kept[i] = true;
    while (drop_unfair_vertices(arena, graph, kept))
        continue;
    run_graph_close_backward(graph, kept);
    if (!memchr(kept, false, graph->vertices.count))
        return graph;
    return run_graph_refine(arena, graph, tag_if_kept, kept);
}

const bool *truth_in(Arena *arena, Truth truth, const RunGraph *graph)
{
    if (graph == truth.graph)
        return truth.at;
    const bool *in_parent = truth_in(arena, truth, graph->parent);
    bool *at = ARENA_ARRAY(arena, bool, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++)
        at[i] = in_parent[graph->vertices.items[i].parent];
    return at;
}
