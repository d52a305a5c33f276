#include "diagram/graph.h"

#include <string.h>

size_t graph_add_node(Arena *arena, Graph *graph, NodeKind kind, Position position)
{
    LIST_PUSH(arena, &graph->nodes,
              (Node){.kind = kind,
                     .position = position,
                     .lane = NONE,
                     .region = NONE,
                     .body = NONE,
                     .attached_to = NONE,
                     .watches_region = NONE,
                     .end_event = NONE});
    return graph->nodes.count - 1;
}

size_t graph_add_edge(Arena *arena, Graph *graph, size_t source, size_t target, Position position)
{
    size_t edge = graph->edges.count;
    LIST_PUSH(arena, &graph->edges,
              (Edge){.source = source, .target = target, .position = position, .interrupts = NONE});
    LIST_PUSH(arena, &graph->nodes.items[source].out, edge);
    if (target != NONE)
        graph_attach_edge(arena, graph, edge, target);
    return edge;
}

void graph_attach_edge(Arena *arena, Graph *graph, size_t edge, size_t target)
{
    graph->edges.items[edge].target = target;
    LIST_PUSH(arena, &graph->nodes.items[target].in, edge);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

void label_append(Arena *arena, Label *label, const char *text, Position position)
{
    while (*text) {
        const char *line_end = text + strcspn(text, "\n");
        const char *end = line_end;
        while (text < end && is_blank(*text))
            text++;
        while (end > text && is_blank(end[-1]))
            end--;
        if (text < end)
            LIST_PUSH(arena, label,
                      (LabelLine){string_slice(arena, text, (size_t)(end - text)), position});
        text = *line_end ? line_end + 1 : line_end;
    }
}

const char *label_first_line(Label label)
{
    return label.count > 0 ? label.items[0].text : "";
}

const char *node_name(const Node *node)
{
    return node->whole_name ? node->whole_name : label_first_line(node->label);
}

static const char *describe_kind(const Node *node)
{
    switch (node->kind) {
    case NODE_INITIAL:
        return "start";
    case NODE_ACTION:
        return node->is_event ? "event" : "action";
    case NODE_DIAMOND:
        return node->out.count > 1 ? "decision" : "merge";
    case NODE_BAR:
        return node->in.count > 1 || (node->in.count == 1 && node->out.count < 2) ? "join" : "fork";
    case NODE_INCLUSIVE:
        return "inclusive gateway";
    case NODE_EVENT_CHOICE:
        return "event-based gateway";
    case NODE_PASSAGE:
        return "node";
    case NODE_SCOPE:
        return "sub-activity";
    case NODE_FLOW_FINAL:
    case NODE_ACTIVITY_FINAL:
        break;
    }
    return "end";
}

const char *graph_describe_node(Arena *arena, const Graph *graph, size_t node)
{
    const Node *described = &graph->nodes.items[node];
    const char *name = node_name(described);
    const char *kind = describe_kind(described);
    if (*name && (described->kind == NODE_ACTION || described->kind == NODE_SCOPE))
        return string_format(arena, "\"%s\"", name);
    if (*name)
        kind = string_format(arena, "%s \"%s\"", kind, name);
    if (described->position.line > 0)
        return string_format(arena, "the %s at line %u", kind, (unsigned)described->position.line);
    return string_format(arena, *name ? "the %s" : "an unnamed %s", kind);
}
