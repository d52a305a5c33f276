/* A picture as SVG. Lengths are whole pixels, and picture.css gives the colours. */
#include "report/picture/caption.h"
#include "report/picture/layout.h"
#include "report/report.h"

#include <math.h>

static const unsigned char STYLE[] = {
#embed "picture.css" suffix(, )
    0};

enum { MARGIN = 6, CORNER = 7, HEAD_LENGTH = 8 };

static void add_rectangle(Text *svg, const char *class, Box box, int corner)
{
    text_addf(svg,
              "<rect class=\"%s\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" rx=\"%d\"/>",
              class, box.x, box.y, box.width, box.height, corner);
}

static void add_circle(Text *svg, const char *class, Point centre, double radius)
{
    text_addf(svg, "<circle class=\"%s\" cx=\"%.0f\" cy=\"%.0f\" r=\"%.0f\"/>", class, centre.x,
              centre.y, radius);
}

/* A diamond is a hexagon whose slopes meet. */
static void add_hexagon(Text *svg, Box box, double slope)
{
    double middle = box_centre(box).y;
    double right = box.x + box.width;
    text_addf(svg,
              "<path class=\"body\" d=\"M%.0f %.0fL%.0f %.0fH%.0fL%.0f %.0fL%.0f %.0fH%.0fZ\"/>",
              box.x, middle, box.x + slope, box.y, right - slope, right, middle, right - slope,
              box.y + box.height, box.x + slope);
}

static void add_text(Text *svg, const char *class, Point centre, double size, const char *words)
{
    text_addf(svg, "<text class=\"%s\" x=\"%.0f\" y=\"%.0f\" font-size=\"%.0f\">", class, centre.x,
              centre.y + size * 0.35, size);
    text_add_markup_safe(svg, words);
    text_add(svg, "</text>");
}

static void add_caption(Text *svg, const Caption *caption, Point centre)
{
    double step = caption_line_height(caption->font_size);
    for (size_t i = 0; i < caption->lines.count; i++) {
        bool is_effect = i >= caption->first_effect;
        Point at = {centre.x, centre.y - caption->height / 2 + ((double)i + 0.5) * step};
        add_text(svg, is_effect ? "effect" : "words", at, caption_font_size(caption, i),
                 caption->lines.items[i]);
    }
}

static void add_figure(Text *svg, const Shape *shape)
{
    Box box = shape->box;
    Point centre = box_centre(box);
    double radius = fmin(box.width, box.height) / 2;
    double arm = radius * 0.68;
    switch (shape->figure) {
    case FIGURE_DIAMOND:
        add_hexagon(svg, box, box.width / 2);
        break;
    case FIGURE_QUESTION:
        add_hexagon(svg, box, 12);
        break;
    case FIGURE_INITIAL:
    case FIGURE_EVENT:
    case FIGURE_END_EVENT:
        add_circle(svg, "body", centre, radius - 1);
        break;
    case FIGURE_FINAL:
        add_circle(svg, "body", centre, radius);
        add_circle(svg, "core", centre, radius * 0.6);
        break;
    case FIGURE_FLOW_FINAL:
        add_circle(svg, "body", centre, radius);
        text_addf(svg, "<path class=\"line\" d=\"M%.0f %.0fL%.0f %.0fM%.0f %.0fL%.0f %.0f\"/>",
                  centre.x - arm, centre.y - arm, centre.x + arm, centre.y + arm, centre.x - arm,
                  centre.y + arm, centre.x + arm, centre.y - arm);
        break;
    default:
        add_rectangle(svg, "body", box,
                      shape->figure == FIGURE_BAR || shape->figure == FIGURE_OBJECT ? 2 : 9);
    }
    if (shape->sign)
        add_text(svg, "words", centre, radius * 1.3, shape->sign);
}

static void add_shape(Text *svg, const Picture *picture, size_t node)
{
    static const char *const classes[] = {
        [FIGURE_POINT] = "point",      [FIGURE_INITIAL] = "solid",
        [FIGURE_ACTION] = "action",    [FIGURE_EVENT] = "action",
        [FIGURE_DIAMOND] = "decision", [FIGURE_QUESTION] = "decision",
        [FIGURE_BAR] = "solid",        [FIGURE_OBJECT] = "object",
        [FIGURE_SCOPE] = "scope",      [FIGURE_FLOW_FINAL] = "end",
        [FIGURE_FINAL] = "end",        [FIGURE_END_EVENT] = "end-event",
    };
    const Shape *shape = &picture->shapes[node];
    text_addf(svg, "<g class=\"node %s\" data-node=\"%zu\">", classes[shape->figure], node);
    if (shape->figure != FIGURE_POINT) {
        text_add(svg, "<title>");
        text_add_markup_safe(svg, graph_describe_node(svg->arena, picture->graph, node));
        text_add(svg, "</title>");
    }
    add_figure(svg, shape);
    add_caption(svg, &shape->caption, shape->caption_at);
    text_add(svg, "</g>\n");
}

static double distance(Point from, Point to)
{
    return hypot(to.x - from.x, to.y - from.y);
}

static Point along(Point from, Point to, double length)
{
    double part = length / fmax(distance(from, to), 1);
    return (Point){from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part};
}

static void add_line(Text *svg, const Point *points, size_t count)
{
    text_addf(svg, "<path class=\"line\" d=\"M%.0f %.0f", points[0].x, points[0].y);
    for (size_t i = 1; i + 1 < count; i++) {
        double room = fmin(distance(points[i], points[i - 1]), distance(points[i], points[i + 1]));
        Point before = along(points[i], points[i - 1], fmin(CORNER, room / 2));
        Point after = along(points[i], points[i + 1], fmin(CORNER, room / 2));
        text_addf(svg, "L%.0f %.0fQ%.0f %.0f %.0f %.0f", before.x, before.y, points[i].x,
                  points[i].y, after.x, after.y);
    }
    text_addf(svg, "L%.0f %.0f\"/>", points[count - 1].x, points[count - 1].y);
}

static void add_head(Text *svg, Point from, Point tip)
{
    Point base = along(tip, from, HEAD_LENGTH);
    Point wing = {(tip.y - base.y) / 2, (base.x - tip.x) / 2};
    text_addf(svg, "<path class=\"head\" d=\"M%.0f %.0fL%.0f %.0fL%.0f %.0fZ\"/>", tip.x, tip.y,
              base.x + wing.x, base.y + wing.y, base.x - wing.x, base.y - wing.y);
}

static void add_arrow(Text *svg, const Picture *picture, size_t index)
{
    const Arrow *arrow = &picture->arrows.items[index];
    size_t count = arrow->route.count;
    if (count < 2)
        return;
    if (arrow->kind == ARROW_FLOW)
        text_addf(svg, "<g class=\"edge\" data-edge=\"%zu\" data-from=\"%zu\" data-to=\"%zu\">",
                  index, arrow->source, arrow->target);
    else
        text_addf(svg, "<g class=\"edge %s\">", arrow->kind == ARROW_MESSAGE ? "message" : "bond");
    add_line(svg, arrow->route.items, count);
    const Shape *target = &picture->shapes[arrow->target];
    if (target->box.height > 0)
        add_head(svg, arrow->route.items[count - 2], arrow->route.items[count - 1]);
    text_add(svg, "</g>\n");
}

static Box caption_box(const Caption *caption, Point centre)
{
    return caption->lines.count ? box_around(centre, caption->width + 4, caption->height) : (Box){};
}

static void add_guard(Text *svg, const Arrow *arrow)
{
    if (arrow->route.count < 2 || arrow->caption.lines.count == 0)
        return;
    text_add(svg, "<g class=\"guard\">");
    add_rectangle(svg, "backing", caption_box(&arrow->caption, arrow->caption_at), 3);
    add_caption(svg, &arrow->caption, arrow->caption_at);
    text_add(svg, "</g>\n");
}

static void add_lane(Text *svg, const Swimlane *lane)
{
    Box band = lane->box;
    *(lane->is_lying ? &band.width : &band.height) = LANE_TITLE_DEPTH - 4;
    Point centre = box_centre(band);
    double room = (lane->is_lying ? band.height : band.width) - 8;
    text_add(svg, "<g class=\"lane\">");
    add_rectangle(svg, "area", lane->box, 0);
    add_rectangle(svg, "band", band, 0);
    text_addf(svg, "<g transform=\"translate(%.0f %.0f) rotate(%d)\">", centre.x, centre.y,
              lane->is_lying ? -90 : 0);
    double fitting = room / fmax(caption_text_width(lane->title, 1.1), 1);
    add_text(svg, "words", (Point){}, fmax(fmin(FONT_SIZE, fitting), 7), lane->title);
    text_add(svg, "</g></g>\n");
}

static bool is_drawn(const Swimlane *lane)
{
    return lane->title && lane->box.width > 0;
}

static Box bounds(const Picture *picture)
{
    Box all = {};
    for (size_t i = 0; i < picture->lanes.count; i++)
        if (is_drawn(&picture->lanes.items[i]))
            all = box_union(all, picture->lanes.items[i].box);
    for (size_t i = 0; i < picture->graph->nodes.count; i++) {
        const Shape *shape = &picture->shapes[i];
        all = box_union(all, box_around(box_centre(shape->box), shape->box.width + 2 * MARGIN,
                                        shape->box.height + 2 * MARGIN));
        all = box_union(all, caption_box(&shape->caption, shape->caption_at));
    }
    for (size_t i = 0; i < picture->arrows.count; i++) {
        const Arrow *arrow = &picture->arrows.items[i];
        for (size_t j = 0; j < arrow->route.count; j++)
            all = box_union(all, box_around(arrow->route.items[j], MARGIN, MARGIN));
        if (arrow->route.count > 0)
            all = box_union(all, caption_box(&arrow->caption, arrow->caption_at));
    }
    return box_around(box_centre(all), all.width + 2 * MARGIN, all.height + 2 * MARGIN);
}

/* Scopes lie under the arrows within them, and all other shapes over. */
static void add_shapes(Text *svg, const Picture *picture, bool scopes)
{
    for (size_t i = 0; i < picture->graph->nodes.count; i++)
        if ((picture->shapes[i].figure == FIGURE_SCOPE) == scopes)
            add_shape(svg, picture, i);
}

const char *picture_svg(const Picture *picture)
{
    Text svg = {.arena = picture->arena};
    Box all = bounds(picture);
    text_addf(&svg,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"picture\" role=\"img\" "
              "width=\"%.0f\" height=\"%.0f\" viewBox=\"%.0f %.0f %.0f %.0f\" aria-label=\"",
              all.width, all.height, all.x, all.y, all.width, all.height);
    text_add_markup_safe(&svg, picture->graph->name);
    text_addf(&svg, "\">\n<style>\n%s</style>\n", STYLE);
    add_rectangle(&svg, "paper", all, 0);
    for (size_t i = 0; i < picture->lanes.count; i++)
        if (is_drawn(&picture->lanes.items[i]))
            add_lane(&svg, &picture->lanes.items[i]);
    add_shapes(&svg, picture, true);
    for (size_t i = 0; i < picture->arrows.count; i++)
        add_arrow(&svg, picture, i);
    add_shapes(&svg, picture, false);
    for (size_t i = 0; i < picture->arrows.count; i++)
        add_guard(&svg, &picture->arrows.items[i]);
    text_add(&svg, "</svg>\n");
    return text_string(&svg);
}
