#include "diagram/plantuml/links.h"

/* The connectors of one name. */
typedef struct {
    IndexList entries;   /* no arrow leads in */
    IndexList exits;     /* no arrow leads out */
    IndexList midpoints; /* the flow passes through */
} Namesakes;

/* The sends and receives of one name. */
typedef struct {
    const Signal *first;
    const Signal *first_parallel;
    bool is_sent;
    bool is_received;
    bool crosses; /* between lanes, flows or parallel branches */
    size_t channel;
} Topic;

static void resolve_gotos(Reader *reader, const Links *links)
{
    for (size_t i = 0; i < links->gotos.count; i++) {
        const Goto *jump = &links->gotos.items[i];
        size_t target = map_get_bytes(&links->labels, jump->name.start, span_length(jump->name));
        const char *name = span_copy(reader->scratch, jump->name);
        if (target != NONE)
            graph_attach_edge(reader->arena, &reader->graph, jump->edge, target);
        else
            diagnostics_warn(
                reader->diagnostics, jump->position,
                string_format(reader->scratch, "mark its target with `label %s`", name),
                "there is no label \"%s\", so the flow ends at this goto", name);
    }
}

/* The first of `nodes` that is drawn after `node`, or else the last. */
static size_t next_drawn(IndexList nodes, size_t node)
{
    size_t low = 0;
    size_t high = nodes.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (nodes.items[middle] > node)
            high = middle;
        else
            low = middle + 1;
    }
    return nodes.items[low];
}

/* An entry with no exit is reached from where the flow passes through its name. The picture does
 * not say whether the flow jumps there or goes on, so both may happen. */
static void link_midpoints(Reader *reader, const Namesakes *namesakes)
{
    for (size_t i = 0; i < namesakes->midpoints.count; i++) {
        size_t midpoint = namesakes->midpoints.items[i];
        Node *node = &reader->graph.nodes.items[midpoint];
        node->spread = SPREAD_CHOICE;
        graph_add_edge(reader->arena, &reader->graph, midpoint,
                       next_drawn(namesakes->entries, midpoint), node->position);
        if (i == 0)
            diagnostics_warn(reader->diagnostics, node->position,
                             "put `detach` after a connector at which the flow always jumps",
                             "at connector (%s) the flow may either jump or go on",
                             label_first_line(node->label));
    }
}

static void link_namesakes(Reader *reader, const Namesakes *namesakes)
{
    IndexList targets = namesakes->entries.count ? namesakes->entries : namesakes->midpoints;
    for (size_t i = 0; i < namesakes->exits.count && targets.count > 0; i++) {
        size_t exit = namesakes->exits.items[i];
        graph_attach_edge(reader->arena, &reader->graph,
                          reader->graph.nodes.items[exit].out.items[0], next_drawn(targets, exit));
    }
    if (namesakes->entries.count > 0 && namesakes->exits.count == 0)
        link_midpoints(reader, namesakes);
}

/* Numbers names in the order in which they are first seen. */
static size_t number_name(Arena *arena, Map *numbers, const char *name)
{
    if (map_get(numbers, name) == NONE)
        map_put(arena, numbers, name, numbers->count);
    return map_get(numbers, name);
}

static void resolve_connectors(Reader *reader, IndexList connectors)
{
    Map numbers = {};
    Namesakes *groups = ARENA_ARRAY(reader->scratch, Namesakes, connectors.count);
    for (size_t i = 0; i < connectors.count; i++) {
        const Node *node = &reader->graph.nodes.items[connectors.items[i]];
        Namesakes *group =
            &groups[number_name(reader->scratch, &numbers, label_first_line(node->label))];
        bool leads_on = reader->graph.edges.items[node->out.items[0]].target != NONE;
        IndexList *role = !leads_on            ? &group->exits
                          : node->in.count > 0 ? &group->midpoints
                                               : &group->entries;
        LIST_PUSH(reader->scratch, role, connectors.items[i]);
    }
    for (size_t i = 0; i < numbers.count; i++)
        link_namesakes(reader, &groups[i]);
}

/* "Send order" and "Receive Order" are both about "order". */
static const char *message_name(Arena *arena, const Node *node)
{
    const char *text = label_joined(arena, node->label);
    const char *object = text;
    scan_take(&object, "send|sends|receive|receives|await|awaits|wait for|waits for");
    return string_lower_case(arena, *object ? object : text);
}

static void add_to_topic(const Graph *graph, Topic *topic, const Signal *signal)
{
    if (!topic->first)
        *topic = (Topic){.first = signal, .channel = NONE};
    if (!topic->first_parallel && signal->branch != NONE)
        topic->first_parallel = signal;
    topic->is_sent |= signal->sends;
    topic->is_received |= !signal->sends;
    topic->crosses |=
        graph->nodes.items[signal->node].lane != graph->nodes.items[topic->first->node].lane ||
        signal->flow != topic->first->flow ||
        (signal->branch != NONE && signal->branch != topic->first_parallel->branch);
}

/* A flow chart that reads `x` and later prints `x` uses the same shapes, and sends itself nothing:
 * hence only a topic that crosses is a channel. */
static void resolve_signals(Reader *reader, const Links *links)
{
    Graph *graph = &reader->graph;
    Map numbers = {};
    Topic *topics = ARENA_ARRAY(reader->scratch, Topic, links->signals.count);
    const char **names = ARENA_ARRAY(reader->scratch, const char *, links->signals.count);
    for (size_t i = 0; i < links->signals.count; i++) {
        const Signal *signal = &links->signals.items[i];
        names[i] = message_name(reader->arena, &graph->nodes.items[signal->node]);
        add_to_topic(graph, &topics[number_name(reader->scratch, &numbers, names[i])], signal);
    }
    for (size_t i = 0; i < links->signals.count; i++) {
        const Signal *signal = &links->signals.items[i];
        Node *node = &graph->nodes.items[signal->node];
        Topic *topic = &topics[map_get(&numbers, names[i])];
        if (!topic->is_sent || !topic->is_received || !topic->crosses || !*names[i]) {
            node->awaits_outside = !signal->sends;
            continue;
        }
        if (topic->channel == NONE) {
            topic->channel = graph->channels.count;
            LIST_PUSH(reader->arena, &graph->channels,
                      (Channel){.name = names[i], .position = node->position});
        }
        IndexList *channels = signal->sends ? &node->sends : &node->receives;
        LIST_PUSH(reader->arena, channels, topic->channel);
    }
}

/* A send at which the flow stops, drawn just above a receive at which it starts again, is how UML
 * shows a request and its reply. */
static void link_replies(Reader *reader, const Links *links)
{
    Graph *graph = &reader->graph;
    for (size_t i = 1; i < links->signals.count; i++) {
        const Signal *request = &links->signals.items[i - 1];
        const Signal *reply = &links->signals.items[i];
        const Node *sender = &graph->nodes.items[request->node];
        const Node *receiver = &graph->nodes.items[reply->node];
        if (request->sends && !reply->sends && reply->node == request->node + 1 &&
            request->branch == reply->branch && sender->lane == receiver->lane &&
            receiver->in.count == 0 && graph->edges.items[sender->out.items[0]].target == NONE)
            graph_attach_edge(reader->arena, graph, sender->out.items[0], reply->node);
    }
}

void links_resolve(Reader *reader, const Links *links)
{
    resolve_gotos(reader, links);
    resolve_connectors(reader, links->connectors);
    link_replies(reader, links);
    resolve_signals(reader, links);
}
