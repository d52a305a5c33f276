/* What is drawn for each node, edge and lane. */
#include "report/picture/caption.h"
#include "report/picture/layout.h"

#include <math.h>

enum {
    WIDEST_ACTION_TEXT = 170,
    WIDEST_ARROW_TEXT = 130,
    /* Beyond this, a signal would bury the diagram under arrows. */
    MOST_ARROWS_PER_CHANNEL = 16,
};

Box box_union(Box left, Box right)
{
    if (left.width == 0 || right.width == 0)
        return left.width == 0 ? right : left;
    double x = fmin(left.x, right.x);
    double y = fmin(left.y, right.y);
    return (Box){x, y, fmax(left.x + left.width, right.x + right.width) - x,
                 fmax(left.y + left.height, right.y + right.height) - y};
}

static Figure figure_of(const Node *node)
{
    static const Figure figures[] = {
        [NODE_INITIAL] = FIGURE_INITIAL,       [NODE_ACTION] = FIGURE_ACTION,
        [NODE_DIAMOND] = FIGURE_DIAMOND,       [NODE_BAR] = FIGURE_BAR,
        [NODE_INCLUSIVE] = FIGURE_DIAMOND,     [NODE_EVENT_CHOICE] = FIGURE_DIAMOND,
        [NODE_PASSAGE] = FIGURE_OBJECT,        [NODE_SCOPE] = FIGURE_SCOPE,
        [NODE_FLOW_FINAL] = FIGURE_FLOW_FINAL, [NODE_ACTIVITY_FINAL] = FIGURE_FINAL,
    };
    bool is_mere_bend = node->is_implied && node->in.count == 1 && node->out.count == 1;
    if (node->label.count == 0 &&
        (node->kind == NODE_PASSAGE || (node->kind == NODE_DIAMOND && is_mere_bend)))
        return FIGURE_POINT;
    return node->kind == NODE_DIAMOND && node->label.count ? FIGURE_QUESTION : figures[node->kind];
}

static Shape shape_of(Arena *arena, const Node *node)
{
    Shape shape = {figure_of(node), .lane = node->lane};
    shape.sign = node->kind == NODE_INCLUSIVE      ? "○"
                 : node->kind == NODE_EVENT_CHOICE ? "◎"
                                                   : nullptr;
    switch (shape.figure) {
    case FIGURE_ACTION:
    case FIGURE_OBJECT:
    case FIGURE_SCOPE:
        shape.caption = caption_new(arena, node->label, FONT_SIZE, WIDEST_ACTION_TEXT);
        shape.box = (Box){.width = fmax(shape.caption.width + 18, 64),
                          .height = fmax(shape.caption.height + 14, 32)};
        break;
    case FIGURE_QUESTION:
        shape.caption = caption_new(arena, node->label, FONT_SIZE - 1, WIDEST_ACTION_TEXT);
        shape.box = (Box){.width = shape.caption.width + 36, .height = shape.caption.height + 11};
        break;
    case FIGURE_BAR:
        shape.box =
            (Box){.width = 30 * (double)(node->in.count + node->out.count + 1), .height = 6};
        break;
    case FIGURE_POINT:
        shape.box = (Box){.width = 1};
        break;
    default:
        shape.box = (Box){.width = 22, .height = 22};
    }
    return shape;
}

static void add_arrow(Picture *picture, ArrowKind kind, size_t source, size_t target)
{
    LIST_PUSH(picture->arena, &picture->arrows, (Arrow){kind, source, .target = target});
}

static void add_flows(Picture *picture)
{
    Arena *arena = picture->arena;
    for (size_t i = 0; i < picture->graph->edges.count; i++) {
        const Edge *edge = &picture->graph->edges.items[i];
        Label words = edge->test;
        words.capacity = 0;
        for (size_t j = 0; j < edge->label.count; j++)
            LIST_PUSH(arena, &words, edge->label.items[j]);
        add_arrow(picture, ARROW_FLOW, edge->source, edge->target);
        picture->arrows.items[i].caption =
            caption_new(arena, words, SMALL_FONT_SIZE, WIDEST_ARROW_TEXT);
    }
}

static void add_bonds(Picture *picture)
{
    const Graph *graph = picture->graph;
    const Node *nodes = graph->nodes.items;
    const size_t *scopes = picture_scopes(picture);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        size_t scope = scopes[i];
        if (nodes[i].attached_to != NONE)
            add_arrow(picture, ARROW_BOND, nodes[i].attached_to, i);
        else if (scope != NONE && nodes[i].in.count == 0)
            add_arrow(picture, ARROW_BOND, scope, i);
        if (scope != NONE && nodes[i].out.count == 0 && nodes[scope].out.count > 0)
            add_arrow(picture, ARROW_ORDER, i,
                      graph->edges.items[nodes[scope].out.items[0]].target);
    }
}

static void add_messages(Picture *picture)
{
    Arena *arena = picture->arena;
    const Graph *graph = picture->graph;
    IndexList *senders = ARENA_ARRAY(arena, IndexList, graph->channels.count);
    size_t *drawn = ARENA_ARRAY(arena, size_t, graph->channels.count);
    for (size_t node = 0; node < graph->nodes.count; node++) {
        IndexList sends = graph->nodes.items[node].sends;
        for (size_t i = 0; i < sends.count; i++)
            LIST_PUSH(arena, &senders[sends.items[i]], node);
    }
    for (size_t node = 0; node < graph->nodes.count; node++) {
        IndexList receives = graph->nodes.items[node].receives;
        for (size_t i = 0; i < receives.count; i++) {
            size_t channel = receives.items[i];
            for (size_t j = 0;
                 j < senders[channel].count && drawn[channel]++ < MOST_ARROWS_PER_CHANNEL; j++)
                add_arrow(picture, ARROW_MESSAGE, senders[channel].items[j], node);
        }
    }
}

static const char *lane_title(Arena *arena, const System *system, const Lane *lane)
{
    for (size_t i = 0; i < system->agents.count; i++)
        if (system->agents.items[i].per_session &&
            string_equal(system->agents.items[i].name, lane->name))
            return string_format(arena, "%s × %zu", lane->name, system->session_count);
    return lane->name;
}

/* A node that is in no lane joins a neighbour's, unless it is an action, which is the System's. */
static void add_lanes(Picture *picture, const System *system)
{
    Arena *arena = picture->arena;
    const Graph *graph = picture->graph;
    for (size_t i = 0; i < graph->lanes.count; i++)
        LIST_PUSH(arena, &picture->lanes,
                  (Swimlane){.title = lane_title(arena, system, &graph->lanes.items[i])});
    size_t rest = picture->lanes.count;
    LIST_PUSH(arena, &picture->lanes, (Swimlane){.title = rest ? "System" : nullptr});
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (picture->shapes[i].lane == NONE && graph->nodes.items[i].kind == NODE_ACTION)
            picture->shapes[i].lane = rest;
    for (size_t i = 0; i < 2 * graph->edges.count; i++) {
        bool is_forward = i < graph->edges.count;
        const Edge *edge = &graph->edges.items[is_forward ? i : 2 * graph->edges.count - 1 - i];
        Shape *shape = &picture->shapes[is_forward ? edge->target : edge->source];
        if (shape->lane == NONE)
            shape->lane = picture->shapes[is_forward ? edge->source : edge->target].lane;
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (picture->shapes[i].lane == NONE)
            picture->shapes[i].lane = 0;
}

const size_t *picture_scopes(const Picture *picture)
{
    const Graph *graph = picture->graph;
    size_t *runners = ARENA_ARRAY(picture->arena, size_t, graph->regions.count);
    size_t *scopes = ARENA_ARRAY(picture->arena, size_t, graph->nodes.count);
    for (size_t i = 0; i < graph->regions.count; i++)
        runners[i] = NONE;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].kind == NODE_SCOPE && graph->nodes.items[i].body != NONE)
            runners[graph->nodes.items[i].body] = i;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        size_t region = graph->nodes.items[i].region;
        while (region != NONE && runners[region] == NONE)
            region = graph->regions.items[region].parent;
        scopes[i] = region == NONE ? NONE : runners[region];
    }
    return scopes;
}

Picture *picture_new(Arena *arena, const Spec *spec)
{
    const Graph *graph = spec->graph;
    Picture *picture = ARENA_NEW(arena, Picture);
    *picture = (Picture){arena, graph, .shapes = ARENA_ARRAY(arena, Shape, graph->nodes.count)};
    for (size_t i = 0; i < graph->nodes.count; i++)
        picture->shapes[i] = shape_of(arena, &graph->nodes.items[i]);
    add_flows(picture);
    add_bonds(picture);
    add_messages(picture);
    add_lanes(picture, &spec->base);
    return picture;
}

static Rows rows_new(const Picture *picture)
{
    Arena *arena = picture->arena;
    size_t count = picture->graph->nodes.count;
    Rows rows = {0, ARENA_ARRAY(arena, size_t, count), ARENA_ARRAY(arena, double, count),
                 ARENA_ARRAY(arena, double, count)};
    for (size_t i = 0; i < count; i++)
        rows.extent[i] = picture->shapes[i].box.width;
    for (size_t i = 0; i < picture->arrows.count; i++) {
        const Arrow *arrow = &picture->arrows.items[i];
        rows.extent[arrow->target] = fmax(rows.extent[arrow->target], arrow->caption.width);
    }
    return rows;
}

LayoutFailure picture_lay_out(Picture *picture)
{
    if (drawn_place(picture))
        return (LayoutFailure){};
    Rows rows = rows_new(picture);
    LayoutFailure failure = graphviz_place(picture, &rows);
    if (!failure.reason) {
        rows_fill_lanes(picture, &rows);
        routes_draw(picture, &rows);
    }
    return failure;
}
