/* Inlines calls, and pairs the actions that send a signal with those that accept it. */
#include "diagram/uml/draft.h"

typedef struct {
    const UmlModel *model;
    const Draft *drafts; /* by activity */
    bool *is_running;    /* by activity: a call of it would be recursive */
    size_t *declared_in; /* by activity: the last graph that took its declarations, plus one */
    size_t graph_number;
    size_t copied_nodes; /* in all the graphs */
    Draft whole;
    Map lanes;
} Linker;

static size_t shifted(size_t index, size_t offset)
{
    return index == NONE ? NONE : index + offset;
}

/* Only the caller's coordinates are kept, since each diagram has its own. */
static void copy_graph(Linker *linker, const Graph *part, size_t body, size_t lane)
{
    Arena *arena = linker->model->arena;
    Graph *graph = &linker->whole.graph;
    size_t first_node = graph->nodes.count;
    size_t first_region = graph->regions.count;
    size_t *lanes = ARENA_ARRAY(linker->model->tree->arena, size_t, part->lanes.count);
    for (size_t i = 0; i < part->lanes.count; i++) {
        Lane copy = part->lanes.items[i];
        copy.box = body == NONE ? copy.box : (Box){};
        lanes[i] = drawing_lane(arena, graph, &linker->lanes, copy);
    }
    for (size_t i = 0; i < part->regions.count; i++) {
        Region region = part->regions.items[i];
        region.parent = region.parent == NONE ? body : region.parent + first_region;
        LIST_PUSH(arena, &graph->regions, region);
    }
    for (size_t i = 0; i < part->nodes.count; i++) {
        Node node = part->nodes.items[i];
        node.label.capacity = 0;
        node.in = node.out = (IndexList){};
        node.lane = node.lane == NONE ? lane : lanes[node.lane];
        node.region = node.region == NONE ? body : node.region + first_region;
        node.box = body == NONE ? node.box : (Box){};
        node.body = shifted(node.body, first_region);
        node.watches_region = shifted(node.watches_region, first_region);
        node.attached_to = shifted(node.attached_to, first_node);
        LIST_PUSH(arena, &graph->nodes, node);
    }
    for (size_t i = 0; i < part->edges.count; i++) {
        Edge edge = part->edges.items[i];
        edge.source += first_node;
        edge.target += first_node;
        edge.interrupts = shifted(edge.interrupts, first_region);
        edge.route.count = body == NONE ? edge.route.count : 0;
        size_t index = graph_add_edge(arena, graph, edge.source, edge.target, edge.position);
        graph->edges.items[index] = edge;
    }
}

static bool has_action(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].kind == NODE_ACTION)
            return true;
    return false;
}

static void add_activity(Linker *linker, size_t activity, size_t scope, size_t depth);

/* A call of an activity that has no action stays a step of its own. */
static void inline_call(Linker *linker, size_t call, size_t callee, size_t depth)
{
    Graph *graph = &linker->whole.graph;
    Node *node = &graph->nodes.items[call];
    if (callee == NONE || node->unmodelled || !has_action(&linker->drafts[callee].graph))
        return;
    if (linker->is_running[callee]) {
        node->unmodelled = "a recursive call";
        return;
    }
    node->kind = NODE_SCOPE;
    node->body = drawing_add_region(linker->model->arena, graph, REGION_BODY,
                                    linker->drafts[callee].graph.name, node->region);
    add_activity(linker, callee, call, depth + 1);
}

static void add_activity(Linker *linker, size_t activity, size_t scope, size_t depth)
{
    const UmlModel *model = linker->model;
    const Draft *part = &linker->drafts[activity];
    Graph *graph = &linker->whole.graph;
    size_t first_node = graph->nodes.count;
    linker->copied_nodes += part->graph.nodes.count;
    drawing_check_size(model->arena, model->diagnostics, linker->copied_nodes, depth,
                       scope == NONE ? part->graph.position : graph->nodes.items[scope].position);
    copy_graph(linker, &part->graph, scope == NONE ? NONE : graph->nodes.items[scope].body,
               scope == NONE ? NONE : graph->nodes.items[scope].lane);
    if (linker->declared_in[activity] != linker->graph_number)
        for (size_t i = 0; i < part->graph.declarations.count; i++)
            LIST_PUSH(model->arena, &graph->declarations, part->graph.declarations.items[i]);
    linker->declared_in[activity] = linker->graph_number;
    linker->is_running[activity] = true;
    for (size_t i = 0; i < part->contacts.count; i++) {
        Contact contact = {part->contacts.items[i].node + first_node,
                           part->contacts.items[i].drawn};
        if (contact.drawn->callee)
            inline_call(linker, contact.node, model->activity_of[contact.drawn->callee->index],
                        depth);
        else
            LIST_PUSH(model->tree->arena, &linker->whole.contacts, contact);
    }
    linker->is_running[activity] = false;
}

static const char *signal_key(Arena *arena, const Contact *contact)
{
    return string_lower_case(arena, one_line(arena, contact->drawn->signal));
}

/* A signal has a channel for each lane that accepts it. Within a lane, one action takes it. */
static void pair_signals(const UmlModel *model, Draft *whole)
{
    Arena *scratch = model->tree->arena;
    Graph *graph = &whole->graph;
    const Contact *contacts = whole->contacts.items;
    IndexList *channels = ARENA_ARRAY(scratch, IndexList, whole->contacts.count);
    Map sent = {};
    Map channel_by_signal_and_lane = {};
    for (size_t i = 0; i < whole->contacts.count; i++)
        if (contacts[i].drawn->kind == UML_SEND && *contacts[i].drawn->signal)
            map_put(scratch, &sent, signal_key(scratch, &contacts[i]), i);
    for (size_t i = 0; i < whole->contacts.count; i++) {
        Node *node = &graph->nodes.items[contacts[i].node];
        size_t key[] = {map_get(&sent, signal_key(scratch, &contacts[i])), node->lane};
        if (contacts[i].drawn->kind != UML_ACCEPT || key[0] == NONE)
            continue;
        size_t channel = map_get_bytes(&channel_by_signal_and_lane, key, sizeof key);
        if (channel == NONE) {
            channel = graph->channels.count;
            map_put_bytes(scratch, &channel_by_signal_and_lane, key, sizeof key, channel);
            LIST_PUSH(model->arena, &channels[key[0]], channel);
            LIST_PUSH(model->arena, &graph->channels,
                      (Channel){one_line(model->arena, contacts[i].drawn->signal), node->position,
                                false});
        }
        LIST_PUSH(model->arena, &node->receives, channel);
        node->awaits_outside = false;
    }
    for (size_t i = 0; i < whole->contacts.count; i++) {
        size_t signal = map_get(&sent, signal_key(scratch, &contacts[i]));
        if (contacts[i].drawn->kind == UML_SEND && signal != NONE)
            graph->nodes.items[contacts[i].node].sends = channels[signal];
    }
}

GraphList uml_graphs(UmlModel *model)
{
    Arena *scratch = model->tree->arena;
    size_t count = model->activities.count;
    Draft *drafts = ARENA_ARRAY(scratch, Draft, count);
    for (size_t i = 0; i < count; i++) {
        uml_tidy(model, &model->activities.items[i]);
        drafts[i] = uml_draft(model, &model->activities.items[i]);
    }
    Linker linker = {.model = model,
                     .drafts = drafts,
                     .is_running = ARENA_ARRAY(scratch, bool, count),
                     .declared_in = ARENA_ARRAY(scratch, size_t, count)};
    GraphList graphs = {};
    for (size_t i = 0; i < count; i++) {
        const Graph *own = &drafts[i].graph;
        if (own->nodes.count == 0)
            continue;
        linker.graph_number++;
        linker.lanes = (Map){};
        linker.whole = (Draft){.graph = {.name = own->name,
                                         .position = own->position,
                                         .declarations = model->declarations,
                                         .drawn_actions = own->drawn_actions}};
        linker.whole.graph.declarations.capacity = 0;
        add_activity(&linker, i, NONE, 0);
        pair_signals(model, &linker.whole);
        LIST_PUSH(model->arena, &graphs, linker.whole.graph);
    }
    return graphs;
}
