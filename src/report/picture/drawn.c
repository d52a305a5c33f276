/* Places from the file's own coordinates. A node that the file does not place hides in one that it
 * does: an implied node in the shape that implies it, and the contents of a call or of a collapsed
 * sub-process in that. */
#include "diagram/drawing.h"
#include "report/picture/caption.h"
#include "report/picture/layout.h"

#include <math.h>

static constexpr double FARTHEST = 1000000;
static constexpr double SLACK = 30;
static constexpr double LARGEST_SYMBOL = 64;
static constexpr double WIDEST_NAME = 100;
static constexpr double LANE_PADDING = 40;

static bool is_given(Box box)
{
    return box.width > 0 && box.height > 0 && box.width < FARTHEST && box.height < FARTHEST &&
           fabs(box.x) < FARTHEST && fabs(box.y) < FARTHEST;
}

/* Negative inside the box. */
static double distance_from(Box box, Point point)
{
    Point centre = box_centre(box);
    return fmax(fabs(point.x - centre.x) - box.width / 2,
                fabs(point.y - centre.y) - box.height / 2);
}

static size_t neighbour_host(const Graph *graph, const size_t *hosts, const Node *node)
{
    for (size_t i = 0; i < node->in.count + node->out.count; i++) {
        size_t other = i < node->in.count
                           ? graph->edges.items[node->in.items[i]].source
                           : graph->edges.items[node->out.items[i - node->in.count]].target;
        if (hosts[other] != NONE)
            return hosts[other];
    }
    return NONE;
}

/* By node: the one whose shape stands for it; nullptr if some node has none. */
static const size_t *find_hosts(const Picture *picture)
{
    enum { ROUNDS = 4 };
    const Graph *graph = picture->graph;
    const Node *nodes = graph->nodes.items;
    const size_t *scopes = picture_scopes(picture);
    size_t *hosts = ARENA_ARRAY(picture->arena, size_t, graph->nodes.count);
    Map host_by_position = {};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        size_t scope = scopes[i] < i ? hosts[scopes[i]] : NONE;
        hosts[i] = is_given(nodes[i].box) ? i : NONE;
        if (scope != NONE && (scope != scopes[i] || !box_holds(nodes[scope].box, nodes[i].box)) &&
            (hosts[i] == i || !nodes[i].is_implied))
            hosts[i] = scope;
        if (hosts[i] != NONE)
            map_put_bytes(picture->arena, &host_by_position, &nodes[i].position, sizeof(Position),
                          hosts[i]);
    }
    for (int round = 0; round < ROUNDS; round++) {
        bool is_complete = true;
        for (size_t i = 0; i < graph->nodes.count; i++) {
            if (hosts[i] == NONE && nodes[i].is_implied)
                hosts[i] = map_get_bytes(&host_by_position, &nodes[i].position, sizeof(Position));
            if (hosts[i] == NONE && (nodes[i].is_implied || nodes[i].kind == NODE_PASSAGE))
                hosts[i] = neighbour_host(graph, hosts, &nodes[i]);
            is_complete &= hosts[i] != NONE;
        }
        if (is_complete)
            return hosts;
    }
    return nullptr;
}

/* BPMN draws small symbols, with their names beside them. */
static void choose_symbol(const Node *node, Shape *shape)
{
    Box box = node->box;
    if (box.width > LARGEST_SYMBOL || fabs(box.width - box.height) > box.width / 3)
        return;
    if (node->is_event || node->kind == NODE_PASSAGE || node->kind == NODE_INITIAL)
        shape->figure = FIGURE_EVENT;
    if (node->kind == NODE_FLOW_FINAL)
        shape->figure = FIGURE_END_EVENT;
    if (node->kind == NODE_BAR) {
        shape->figure = FIGURE_DIAMOND;
        shape->sign = "+";
    }
}

static bool holds_its_words(const Shape *shape)
{
    return shape->figure == FIGURE_ACTION || shape->figure == FIGURE_OBJECT ||
           shape->figure == FIGURE_SCOPE;
}

static void place_shape(Picture *picture, size_t index, bool is_open)
{
    const Node *node = &picture->graph->nodes.items[index];
    Shape *shape = &picture->shapes[index];
    Box box = shape->box = node->box;
    if (shape->figure == FIGURE_QUESTION)
        shape->figure = FIGURE_DIAMOND;
    if (picture->graph->is_bpmn)
        choose_symbol(node, shape);
    if (holds_its_words(shape))
        shape->caption = caption_fitted(picture->arena, node->label, box.width - 6, box.height - 2);
    else if (picture->graph->is_bpmn || shape->figure == FIGURE_DIAMOND)
        shape->caption = caption_new(picture->arena, node->label, SMALL_FONT_SIZE, WIDEST_NAME);
    shape->caption_at = box_centre(box);
    if (is_open)
        shape->caption_at.y = box.y + shape->caption.height / 2 + 4;
}

/* Whether arrows touch a shape at its top, and at its bottom. */
typedef struct {
    bool above, below;
} Contacts;

static void note_contact(Contacts *contacts, Box box, Point point)
{
    Point centre = box_centre(box);
    if (fabs(point.y - centre.y) > fabs(point.x - centre.x))
        *(point.y < centre.y ? &contacts->above : &contacts->below) = true;
}

/* A symbol's name goes where no arrow is: below it, above it, or else at its upper right. */
static void place_names(Picture *picture, const size_t *hosts)
{
    const Graph *graph = picture->graph;
    Contacts *contacts = ARENA_ARRAY(picture->arena, Contacts, graph->nodes.count);
    for (size_t i = 0; i < picture->arrows.count; i++) {
        const Arrow *arrow = &picture->arrows.items[i];
        if (arrow->route.count == 0)
            continue;
        size_t source = hosts[arrow->source];
        size_t target = hosts[arrow->target];
        note_contact(&contacts[source], picture->shapes[source].box, arrow->route.items[0]);
        note_contact(&contacts[target], picture->shapes[target].box,
                     arrow->route.items[arrow->route.count - 1]);
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Shape *shape = &picture->shapes[i];
        if (holds_its_words(shape))
            continue;
        bool is_above = contacts[i].below && graph->nodes.items[i].attached_to == NONE;
        double offset = (shape->box.height + shape->caption.height) / 2 + 3;
        shape->caption_at.y += is_above ? -offset : offset;
        if (is_above ? contacts[i].above : contacts[i].below)
            shape->caption_at.x += shape->caption.width / 2 + 6;
    }
}

/* Where the line from a point inside a shape towards another point leaves it. */
static Point leave(const Shape *shape, Point inside, Point towards)
{
    Box box = shape->box;
    double across = towards.x - inside.x;
    double down = towards.y - inside.y;
    double sideways = across != 0 ? (box.x + (across > 0 ? box.width : 0) - inside.x) / across : 1;
    double upright = down != 0 ? (box.y + (down > 0 ? box.height : 0) - inside.y) / down : 1;
    double part = fmin(fmin(sideways, upright), 1);
    if (shape->figure == FIGURE_DIAMOND && sideways > 0 && upright > 0 && across * down != 0)
        part = 1 / (1 / sideways + 1 / upright);
    return (Point){inside.x + part * across, inside.y + part * down};
}

static bool route_fits(const Edge *edge, Box from, Box to)
{
    for (size_t i = 0; i < edge->route.count; i++)
        if (!(fabs(edge->route.items[i].x) < FARTHEST && fabs(edge->route.items[i].y) < FARTHEST))
            return false;
    return edge->route.count >= 2 && distance_from(from, edge->route.items[0]) < SLACK &&
           distance_from(to, edge->route.items[edge->route.count - 1]) < SLACK;
}

/* Messages go up or down between pools, with a step halfway. */
static void route_freely(Arena *arena, Arrow *arrow, Box source, Box target)
{
    Point from = box_centre(source);
    Point to = box_centre(target);
    LIST_PUSH(arena, &arrow->route, from);
    if (arrow->kind == ARROW_MESSAGE && fabs(from.y - to.y) > source.height + target.height) {
        LIST_PUSH(arena, &arrow->route, (Point){from.x, (from.y + to.y) / 2});
        LIST_PUSH(arena, &arrow->route, (Point){to.x, (from.y + to.y) / 2});
    }
    LIST_PUSH(arena, &arrow->route, to);
}

/* The words go beside the first stretch that has room for them. */
static void place_words(Arrow *arrow)
{
    const Point *points = arrow->route.items;
    size_t i = 0;
    while (i + 2 < arrow->route.count &&
           hypot(points[i + 1].x - points[i].x, points[i + 1].y - points[i].y) < 2 * SLACK)
        i++;
    arrow->caption_at =
        (Point){(points[i].x + points[i + 1].x) / 2, (points[i].y + points[i + 1].y) / 2};
    if (fabs(points[i].y - points[i + 1].y) < 2)
        arrow->caption_at.y -= arrow->caption.height / 2 + 3;
}

static void place_arrow(Picture *picture, size_t index, const size_t *hosts)
{
    Arrow *arrow = &picture->arrows.items[index];
    const Shape *source = &picture->shapes[hosts[arrow->source]];
    const Shape *target = &picture->shapes[hosts[arrow->target]];
    const Edge *edge = arrow->kind == ARROW_FLOW ? &picture->graph->edges.items[index] : nullptr;
    bool is_hidden = source == target && (hosts[arrow->source] != arrow->source ||
                                          hosts[arrow->target] != arrow->target);
    bool is_link = picture->graph->is_bpmn && edge && edge->route.count == 0 &&
                   picture->graph->nodes.items[arrow->source].kind == NODE_PASSAGE &&
                   hosts[arrow->source] == arrow->source;
    if (is_link)
        return;
    if (edge && route_fits(edge, source->box, target->box) &&
        !(is_hidden && distance_from(source->box, edge->route.items[1]) < 0)) {
        for (size_t i = 0; i < edge->route.count; i++)
            LIST_PUSH(picture->arena, &arrow->route, edge->route.items[i]);
    } else if ((edge || arrow->kind == ARROW_MESSAGE) && !box_holds(source->box, target->box) &&
               !box_holds(target->box, source->box) && source != target) {
        route_freely(picture->arena, arrow, source->box, target->box);
    } else {
        return;
    }
    Point *first = arrow->route.items;
    Point *last = first + arrow->route.count - 1;
    if (distance_from(source->box, *first) < -2)
        *first = leave(source, *first, first[1]);
    if (distance_from(target->box, *last) < -2)
        *last = leave(target, *last, last[-1]);
    place_words(arrow);
}

/* A lane that the file does not place goes round its shapes. */
static void place_lanes(Picture *picture)
{
    const Graph *graph = picture->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Box box = picture->shapes[i].box;
        size_t lane = graph->nodes.items[i].lane;
        if (lane != NONE)
            picture->lanes.items[lane].box =
                box_union(picture->lanes.items[lane].box,
                          box_around(box_centre(box), box.width + 2 * LANE_PADDING,
                                     box.height + 2 * LANE_PADDING));
    }
    for (size_t i = 0; i < graph->lanes.count; i++) {
        Swimlane *lane = &picture->lanes.items[i];
        if (is_given(graph->lanes.items[i].box))
            lane->box = graph->lanes.items[i].box;
        lane->is_lying = lane->box.width > lane->box.height;
    }
}

bool drawn_place(Picture *picture)
{
    const Graph *graph = picture->graph;
    const size_t *hosts = find_hosts(picture);
    if (!hosts)
        return false;
    const size_t *scopes = picture_scopes(picture);
    bool *is_open = ARENA_ARRAY(picture->arena, bool, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (hosts[i] == i && scopes[i] != NONE)
            is_open[scopes[i]] = true;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        if (hosts[i] == i)
            place_shape(picture, i, is_open[i]);
        else
            picture->shapes[i] = (Shape){FIGURE_POINT, .box = graph->nodes.items[hosts[i]].box};
    }
    for (size_t i = 0; i < picture->arrows.count; i++)
        place_arrow(picture, i, hosts);
    place_names(picture, hosts);
    place_lanes(picture);
    return true;
}
