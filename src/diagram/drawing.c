#include "diagram/drawing.h"

#include <math.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

void drawing_check_size(Arena *arena, Diagnostics *diagnostics, size_t node_count, size_t depth,
                        Position position)
{
    budget_poll(arena_budget(arena));
    if (node_count > DRAWING_MAX_NODES)
        diagnostics_fail(diagnostics, position, "check the parts of the model one by one",
                         "with its calls inlined, the model passes the limit of %d nodes",
                         DRAWING_MAX_NODES);
    if (depth > DRAWING_MAX_DEPTH)
        diagnostics_fail(diagnostics, position, "check the parts of the model one by one",
                         "calls and sub-activities are nested deeper than the limit of %d",
                         DRAWING_MAX_DEPTH);
}

size_t drawing_imply(Arena *arena, Graph *graph, NodeKind kind, size_t beside)
{
    size_t index = graph_add_node(arena, graph, kind, graph->nodes.items[beside].position);
    Node *node = &graph->nodes.items[index];
    node->lane = graph->nodes.items[beside].lane;
    node->region = graph->nodes.items[beside].region;
    node->is_implied = true;
    node->is_event = kind == NODE_ACTION;
    node->gather = GATHER_MERGE;
    node->spread = SPREAD_FORK;
    return index;
}

size_t drawing_connect(Arena *arena, Graph *graph, size_t source, size_t target)
{
    return graph_add_edge(arena, graph, source, target, graph->nodes.items[source].position);
}

size_t drawing_add_region(Arena *arena, Graph *graph, RegionKind kind, const char *name,
                          size_t parent)
{
    LIST_PUSH(arena, &graph->regions, (Region){kind, name, parent});
    return graph->regions.count - 1;
}

Ports drawing_repeat(Arena *arena, Graph *graph, Ports body, Label condition, bool at_least_once)
{
    Ports ports;
    ports.entry = drawing_imply(arena, graph, NODE_PASSAGE, body.entry);
    ports.exit = drawing_imply(arena, graph, NODE_PASSAGE, body.entry);
    size_t test = drawing_imply(arena, graph, NODE_DIAMOND, body.entry);
    graph->nodes.items[body.entry].gather = GATHER_MERGE;
    drawing_connect(arena, graph, ports.entry, at_least_once ? body.entry : test);
    drawing_connect(arena, graph, body.exit, test);
    size_t again = drawing_connect(arena, graph, test, body.entry);
    graph->edges.items[again].label = condition;
    size_t out = drawing_connect(arena, graph, test, ports.exit);
    graph->edges.items[out].branch = BRANCH_ELSE;
    return ports;
}

size_t drawing_lane(Arena *arena, Graph *graph, Map *lanes, Lane lane)
{
    size_t index = map_get(lanes, lane.name);
    if (index != NONE)
        return index;
    map_put(arena, lanes, lane.name, graph->lanes.count);
    LIST_PUSH(arena, &graph->lanes, lane);
    return graph->lanes.count - 1;
}

double box_area(Box box)
{
    return box.width * box.height;
}

bool box_holds(Box outer, Box inner)
{
    double across = inner.x + inner.width / 2 - (outer.x + outer.width / 2);
    double down = inner.y + inner.height / 2 - (outer.y + outer.height / 2);
    return inner.width > 0 && box_area(outer) > box_area(inner) &&
           fabs(across) <= outer.width / 2 && fabs(down) <= outer.height / 2;
}

const char *one_line(Arena *arena, const char *text)
{
    char *line = arena_alloc(arena, strlen(text) + 1, 1);
    char *end = line;
    for (size_t length; (length = strcspn(text += strspn(text, BLANKS), BLANKS)); text += length) {
        if (end > line)
            *end++ = ' ';
        memcpy(end, text, length);
        end += length;
    }
    return line;
}

const char *label_whole_name(Arena *arena, Label label)
{
    size_t count = 0;
    while (count < label.count && !strstr(label.items[count].text, ":="))
        count++;
    if (count < 2)
        return nullptr;
    Text name = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        text_addf(&name, "%s%s", i ? " " : "", label.items[i].text);
    return text_string(&name);
}

void label_append_guard(Arena *arena, Label *label, Value guard)
{
    const char *text = one_line(arena, guard.text);
    Position position = guard.place.position;
    if (!*text)
        return;
    if (*text != '[' || !string_ends_with(text, "]")) {
        text = string_format(arena, "[%s]", text);
        position.column -= position.column > 1;
    }
    LIST_PUSH(arena, label, (LabelLine){text, position});
}

void label_append_declarations(Arena *arena, Label *declarations, Value note)
{
    if (!string_starts_with(note.text + strspn(note.text, BLANKS), "troth"))
        return;
    Label lines = {};
    label_append_value(arena, &lines, note);
    if (string_equal(label_first_line(lines), "troth"))
        for (size_t i = 1; i < lines.count; i++)
            LIST_PUSH(arena, declarations, lines.items[i]);
}
