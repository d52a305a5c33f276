/* What several edges into one node mean. They merge as they stand; this file adds the joins. */
#include "protocol/flow.h"

enum { MAX_INCLUSIVE_EDGES = 14 };

/* The tree in which a station's parent is the last one that every way to it passes (Cooper, Harvey
 * and Kennedy's iteration). A station's subtree is `size` stations from `first` in preorder. */
typedef struct {
    size_t *parent;
    size_t *first;
    size_t *size;
} Dominators;

typedef struct {
    Flow *flow;
    Diagnostics *diagnostics;
    Arena *scratch;
    Dominators dominators; /* of the flow before any join; found at the first guess */
    size_t station_count;  /* at that time */
    size_t joined_edges;   /* of the node in hand */
} Gatherer;

static size_t common_dominator(const Gatherer *job, size_t left, size_t right)
{
    while (left != right) {
        if (flow_station(job->flow, left)->rank > flow_station(job->flow, right)->rank)
            left = job->dominators.parent[left];
        else
            right = job->dominators.parent[right];
    }
    return left;
}

static bool refine_parent(Gatherer *job, size_t station)
{
    size_t *parents = job->dominators.parent;
    const Station *here = flow_station(job->flow, station);
    size_t parent = here->host != NONE && parents[here->host] != NONE ? here->host : NONE;
    for (size_t i = here->previous.count; i-- > 0;) {
        size_t previous = here->previous.items[i];
        if (parents[previous] != NONE)
            parent = parent == NONE ? previous : common_dominator(job, parent, previous);
    }
    bool changed = parents[station] != parent;
    parents[station] = parent;
    return changed;
}

static void number_subtrees(Gatherer *job)
{
    Dominators *tree = &job->dominators;
    IndexList order = job->flow->order;
    for (size_t i = order.count; i-- > 0;) {
        tree->size[order.items[i]]++;
        if (i > 0)
            tree->size[tree->parent[order.items[i]]] += tree->size[order.items[i]];
    }
    size_t *numbered = ARENA_ARRAY(job->scratch, size_t, job->station_count);
    for (size_t i = 1; i < order.count; i++) {
        size_t station = order.items[i];
        size_t parent = tree->parent[station];
        tree->first[station] = tree->first[parent] + 1 + numbered[parent];
        numbered[parent] += tree->size[station];
    }
}

static void find_dominators(Gatherer *job)
{
    IndexList order = job->flow->order;
    job->dominators = (Dominators){ARENA_ARRAY(job->scratch, size_t, job->station_count),
                                   ARENA_ARRAY(job->scratch, size_t, job->station_count),
                                   ARENA_ARRAY(job->scratch, size_t, job->station_count)};
    for (size_t i = 0; i < job->station_count; i++)
        job->dominators.parent[i] = NONE;
    job->dominators.parent[order.items[0]] = order.items[0];
    for (bool changed = true; changed;) {
        budget_poll(arena_budget(job->scratch));
        changed = false;
        for (size_t i = 1; i < order.count; i++)
            changed |= refine_parent(job, order.items[i]);
    }
    number_subtrees(job);
}

static bool dominates(const Gatherer *job, size_t above, size_t below)
{
    const Dominators *tree = &job->dominators;
    return tree->first[below] - tree->first[above] < tree->size[above];
}

static size_t add_wait(Flow *flow, size_t join)
{
    size_t wait = flow_add_station(flow, STATION_WAIT, join);
    flow_link(flow, wait, join);
    return wait;
}

static void redirect(Flow *flow, size_t edge, size_t target)
{
    flow_station(flow, edge)->next.items[0] = target;
}

/* Builds a balanced tree of joins that leads to `target`, and lists its leaves in `inputs`. The
 * last action of a branch then looks at a few places, however wide the join is. */
static void add_join_tree(Flow *flow, size_t target, size_t *inputs, size_t count)
{
    if (count == 1) {
        inputs[0] = target;
        return;
    }
    size_t join = flow_add_station(flow, STATION_JOIN, target);
    flow_link(flow, join, target);
    add_join_tree(flow, add_wait(flow, join), inputs, count / 2);
    add_join_tree(flow, add_wait(flow, join), inputs + count / 2, count - count / 2);
}

static uint64_t rank_of(const void *flow, size_t station)
{
    return flow_station(flow, station)->rank;
}

/* Neighbours in the order become neighbours in the tree, whatever order the file lists them in. */
static void join_all(Gatherer *job, IndexList edges, size_t target)
{
    flow_sort(job->scratch, edges, rank_of, job->flow);
    size_t *inputs = ARENA_ARRAY(job->scratch, size_t, edges.count);
    add_join_tree(job->flow, target, inputs, edges.count);
    for (size_t i = 0; i < edges.count; i++)
        redirect(job->flow, edges.items[i], inputs[i]);
}

static void join_inclusively(Gatherer *job, IndexList edges, size_t target)
{
    size_t join = flow_add_station(job->flow, STATION_INCLUSIVE_JOIN, target);
    flow_link(job->flow, join, target);
    for (size_t i = 0; i < edges.count; i++)
        redirect(job->flow, edges.items[i], add_wait(job->flow, join));
}

/* Drops the edges that their own node leads back to without passing `fork` again. */
static IndexList without_retries(Gatherer *job, IndexList edges, size_t fork)
{
    const Flow *flow = job->flow;
    Arena *scratch = arena_new(job->scratch);
    bool *after = ARENA_ARRAY(scratch, bool, flow->stations.count);
    after[fork] = true;
    size_t node = flow->graph->edges.items[edges.items[0]].target;
    flow_mark_downstream(flow, scratch, flow_node_station(flow, node), after);
    IndexList kept = {};
    for (size_t i = 0; i < edges.count; i++)
        if (!after[edges.items[i]])
            LIST_PUSH(job->scratch, &kept, edges.items[i]);
    arena_free(scratch);
    return kept.count > 0 ? kept : edges;
}

typedef LIST(IndexList) Groups;

/* Splits edges, which are in preorder, by the child of `origin` that dominates them. */
static Groups group_below(Gatherer *job, IndexList edges, size_t origin)
{
    Groups groups = {};
    for (size_t first = 0, end; first < edges.count; first = end) {
        size_t child = edges.items[first];
        while (job->dominators.parent[child] != origin)
            child = job->dominators.parent[child];
        for (end = first + 1; end < edges.count && dominates(job, child, edges.items[end]);)
            end++;
        LIST_PUSH(job->scratch, &groups, (IndexList){edges.items + first, end - first, 0});
    }
    return groups;
}

/* Ways that parted at a fork join, and all others merge, at every level of nesting. */
static void gather_as_parted(Gatherer *job, IndexList edges, size_t target)
{
    budget_poll(arena_budget(job->scratch));
    for (size_t i = 0; i < edges.count; i++)
        redirect(job->flow, edges.items[i], target);
    if (edges.count < 2)
        return;
    size_t origin = common_dominator(job, edges.items[0], edges.items[edges.count - 1]);
    const Station *parting = flow_station(job->flow, origin);
    bool joins = parting->kind == STATION_FORK && parting->next.count > 1;
    IndexList forward = joins ? without_retries(job, edges, origin) : edges;
    if (forward.count < edges.count) {
        gather_as_parted(job, forward, target);
        return;
    }
    Groups groups = group_below(job, edges, origin);
    size_t *inputs = ARENA_ARRAY(job->scratch, size_t, groups.count);
    if (joins) {
        size_t passage = flow_add_station(job->flow, STATION_FORK, target);
        flow_link(job->flow, passage, target);
        add_join_tree(job->flow, passage, inputs, groups.count);
        job->joined_edges = edges.count > job->joined_edges ? edges.count : job->joined_edges;
    }
    for (size_t i = 0; i < groups.count; i++)
        gather_as_parted(job, groups.items[i], joins ? inputs[i] : target);
}

static void warn_of_guess(const Gatherer *job, size_t index)
{
    const Graph *graph = job->flow->graph;
    const Node *node = &graph->nodes.items[index];
    const char *name = node_name(node);
    const char *hint =
        *name ? string_format(job->scratch, "declare `merge \"%s\"` or `join \"%s\"`", name, name)
              : "draw a merge or a join in front of it";
    const char *reading = job->joined_edges == 0 ? "a merge"
                          : job->joined_edges == node->in.count
                              ? "a join, because they parted at a fork"
                              : "a join of those that parted at a fork, merged with the rest";
    diagnostics_warn(job->diagnostics, node->position, hint, "the %zu edges into %s are read as %s",
                     node->in.count, graph_describe_node(job->scratch, graph, index), reading);
}

static uint64_t preorder_of(const void *job, size_t station)
{
    return ((const Gatherer *)job)->dominators.first[station];
}

static void guess(Gatherer *job, IndexList edges, size_t node)
{
    size_t target = flow_node_station(job->flow, node);
    if (!job->dominators.parent)
        find_dominators(job);
    IndexList forward = {};
    for (size_t i = 0; i < edges.count; i++)
        if (!dominates(job, target, edges.items[i]))
            LIST_PUSH(job->scratch, &forward, edges.items[i]);
    flow_sort(job->scratch, forward, preorder_of, job);
    job->joined_edges = 0;
    gather_as_parted(job, forward, target);
    warn_of_guess(job, node);
}

static Gather gathering_of(const Flow *flow, size_t node)
{
    switch (flow->graph->nodes.items[node].kind) {
    case NODE_BAR:
    case NODE_INCLUSIVE:
        return GATHER_JOIN;
    case NODE_DIAMOND:
    case NODE_EVENT_CHOICE:
    case NODE_FLOW_FINAL:
    case NODE_ACTIVITY_FINAL:
        return GATHER_MERGE;
    default:
        break;
    }
    Gather gather = flow->spec->nodes[node].gather;
    return gather == GATHER_GUESS && flow->graph->is_bpmn ? GATHER_MERGE : gather;
}

static void gather_node(Gatherer *job, size_t index)
{
    Flow *flow = job->flow;
    const Node *node = &flow->graph->nodes.items[index];
    if (node->kind == NODE_INCLUSIVE &&
        (node->in.count > MAX_INCLUSIVE_EDGES || node->out.count > MAX_INCLUSIVE_EDGES))
        diagnostics_fail(job->diagnostics, node->position, "nest two narrower gateways",
                         "an inclusive gateway may have at most %d flows in, and as many out",
                         MAX_INCLUSIVE_EDGES);
    Gather gather = gathering_of(flow, index);
    if (gather == GATHER_MERGE || node->in.count < 2)
        return;
    IndexList edges = {};
    for (size_t i = 0; i < node->in.count; i++)
        if (flow->graph->is_bpmn || flow_station(flow, node->in.items[i])->rank != NONE)
            LIST_PUSH(job->scratch, &edges, node->in.items[i]);
    if (edges.count < 2)
        return;
    if (gather == GATHER_GUESS)
        guess(job, edges, index);
    else if (node->kind == NODE_INCLUSIVE)
        join_inclusively(job, edges, flow_node_station(flow, index));
    else
        join_all(job, edges, flow_node_station(flow, index));
}

void flow_gather(Flow *flow, Diagnostics *diagnostics)
{
    Gatherer job = {.flow = flow,
                    .diagnostics = diagnostics,
                    .scratch = arena_new(flow->arena),
                    .station_count = flow->stations.count};
    for (size_t node = 0; node < flow->graph->nodes.count; node++)
        gather_node(&job, node);
    arena_free(job.scratch);
}
