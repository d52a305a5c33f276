/* Arrows of horizontal and vertical lines, among shapes that stand in rows.
 *
 * The picture is a stack of levels, four to a row: the shapes, the tracks on which arrows leave
 * them, the words on arrows, and the tracks on which arrows arrive at the next row. An arrow has
 * one trunk, a vertical line for which a free place is sought, and reaches it along a track or
 * straight from the side of a shape. */
#include "report/picture/layout.h"

#include <math.h>
#include <stdlib.h>

enum { LEVEL_SHAPES, LEVEL_LEAVING, LEVEL_WORDS, LEVEL_ARRIVING, LEVELS_PER_ROW };
static constexpr double CLEARANCE = 14;
static constexpr double TRACK_DEPTH = 9;
static constexpr double BAR_INSET = 10;
static constexpr double ARROWHEAD_ROOM = 12;
static constexpr double MARGIN = 16;

/* A part of a level that is taken. Arrows that have its source or its target may share it. */
typedef struct {
    double left, right;
    size_t source, target;
    size_t track;
} Span;
typedef LIST(Span) SpanList;

typedef struct {
    SpanList obstacles; /* to trunks */
    SpanList runs;      /* horizontal lines, which trunks may cross */
    double top, depth;
} Level;

/* How an arrow gets between one of its shapes and its trunk. */
typedef struct {
    double x; /* where it touches the shape */
    size_t level;
    size_t track;
} Branching;

typedef struct {
    double trunk;
    size_t words_level;
    Branching leaving, arriving;
} Plan;

typedef struct {
    Picture *picture;
    const Rows *rows;
    Level *levels;
    SpanList blocked; /* scratch */
} Router;

static size_t level_of(const Router *router, size_t node)
{
    return router->rows->row[node] * LEVELS_PER_ROW;
}

static bool is_bar(const Router *router, size_t node)
{
    return router->picture->shapes[node].figure == FIGURE_BAR;
}

static bool may_share(Span taken, Span wanted)
{
    return (taken.source != NONE && taken.source == wanted.source) ||
           (taken.target != NONE && taken.target == wanted.target);
}

static bool collides(SpanList taken, Span wanted)
{
    for (size_t i = 0; i < taken.count; i++)
        if (taken.items[i].track == wanted.track && taken.items[i].left < wanted.right &&
            wanted.left < taken.items[i].right && !may_share(taken.items[i], wanted))
            return true;
    return false;
}

static void obstruct(Router *router, size_t level, Span span)
{
    LIST_PUSH(router->picture->arena, &router->levels[level].obstacles, span);
}

/* Each shape keeps the places above and below its middle for its own arrows. */
static void add_shapes(Router *router)
{
    const Picture *picture = router->picture;
    for (size_t i = 0; i < picture->graph->nodes.count; i++) {
        Box box = picture->shapes[i].box;
        double x = router->rows->x[i];
        size_t level = level_of(router, i);
        obstruct(router, level, (Span){box.x - 4, box.x + box.width + 4, NONE, NONE, 0});
        router->levels[level].depth = fmax(router->levels[level].depth, box.height);
        if (!is_bar(router, i) && picture->graph->nodes.items[i].out.count > 0)
            obstruct(router, level + 1, (Span){x, x, i, NONE, 0});
        if (!is_bar(router, i) && picture->graph->nodes.items[i].in.count > 0)
            obstruct(router, level - 1, (Span){x, x, NONE, i, 0});
    }
}

static void block(Router *router, Span span, double clearance)
{
    span.left -= clearance;
    span.right += clearance;
    LIST_PUSH(router->picture->arena, &router->blocked, span);
}

static int compare_spans(const void *left, const void *right)
{
    double difference = ((const Span *)left)->left - ((const Span *)right)->left;
    return (difference > 0) - (difference < 0);
}

/* `blocked` is sorted. */
static double nearest_free(SpanList blocked, double x)
{
    for (size_t i = 0; i < blocked.count && blocked.items[i].left < x;) {
        Span merged = blocked.items[i++];
        for (; i < blocked.count && blocked.items[i].left < merged.right; i++)
            merged.right = fmax(merged.right, blocked.items[i].right);
        if (x < merged.right)
            return x - merged.left < merged.right - x - 1 ? floor(merged.left) : ceil(merged.right);
    }
    return x;
}

/* A bar may be touched anywhere, and any other shape only in its middle. */
static double port(const Router *router, size_t node, double towards)
{
    Box box = router->picture->shapes[node].box;
    return is_bar(router, node)
               ? fmin(fmax(towards, box.x + BAR_INSET), box.x + box.width - BAR_INSET)
               : router->rows->x[node];
}

/* Under the target where arrows part, and under the source where they meet. */
static double choose_trunk(const Router *router, const Arrow *arrow)
{
    const Node *nodes = router->picture->graph->nodes.items;
    double from = port(router, arrow->source, router->rows->x[arrow->target]);
    double to = port(router, arrow->target, from);
    bool meets = nodes[arrow->source].out.count == 1 && nodes[arrow->target].in.count > 1;
    double first = meets ? from : to;
    double second = meets ? to : from;
    double near_first = nearest_free(router->blocked, first);
    double near_second = nearest_free(router->blocked, second);
    if (near_first == first || near_second == second)
        return near_first == first ? first : second;
    return fabs(near_first - from) + fabs(near_first - to) <=
                   fabs(near_second - from) + fabs(near_second - to)
               ? near_first
               : near_second;
}

static void place_trunk(Router *router, const Arrow *arrow, Plan *plan)
{
    size_t below_source = level_of(router, arrow->source) + 1;
    size_t above_target = level_of(router, arrow->target) - 1;
    bool descends = below_source < above_target;
    size_t first = descends ? below_source : above_target;
    size_t last = descends ? above_target : below_source;
    plan->words_level = descends ? below_source + 1 : below_source - 3;
    Span own = {.source = arrow->source, .target = arrow->target};
    router->blocked.count = 0;
    for (size_t level = first; level <= last; level++) {
        SpanList obstacles = router->levels[level].obstacles;
        double words = level == plan->words_level ? arrow->caption.width / 2 - 6 : 0;
        for (size_t i = 0; i < obstacles.count; i++)
            if (words > 0 || !may_share(obstacles.items[i], own))
                block(router, obstacles.items[i], CLEARANCE + fmax(words, 0));
    }
    for (size_t i = 0; i < router->picture->lanes.count; i++) {
        Box lane = router->picture->lanes.items[i].box;
        if (lane.x > 0)
            block(router, (Span){.left = lane.x, .right = lane.x}, CLEARANCE / 2);
    }
    if (router->blocked.count > 0)
        qsort(router->blocked.items, router->blocked.count, sizeof(Span), compare_spans);
    double x = plan->trunk = choose_trunk(router, arrow);
    bool may_merge = arrow->kind == ARROW_FLOW && !is_bar(router, arrow->target);
    for (size_t level = first; level <= last; level++)
        obstruct(router, level, (Span){x, x, NONE, may_merge ? arrow->target : NONE, 0});
    double half = arrow->caption.width / 2;
    Level *words = &router->levels[plan->words_level];
    words->depth = fmax(words->depth, half > 0 ? arrow->caption.height + 3 : 0);
    if (half > 0)
        obstruct(router, plan->words_level, (Span){x - half + 6, x + half - 6, NONE, NONE, 0});
}

/* `owner` says who may share the line. */
static bool try_side(Router *router, size_t node, double trunk, Span owner, Branching *branching)
{
    Box box = router->picture->shapes[node].box;
    Level *level = &router->levels[level_of(router, node)];
    bool is_left = trunk < box.x;
    double side = is_left ? box.x : box.x + box.width;
    Span line = {is_left ? trunk - 6 : side + 5, is_left ? side - 5 : trunk + 6, owner.source,
                 owner.target, 0};
    if (is_bar(router, node) || line.right - line.left < CLEARANCE || collides(level->runs, line))
        return false;
    for (size_t i = 0; i < level->obstacles.count; i++) {
        Span other = level->obstacles.items[i];
        bool is_in_the_way =
            other.left < other.right
                ? other.left < line.right && line.left < other.right
                : fabs(other.left - trunk) < 6 && !may_share(other, owner) && other.left != trunk;
        if (is_in_the_way)
            return false;
    }
    LIST_PUSH(router->picture->arena, &level->runs, line);
    *branching = (Branching){side, level_of(router, node), 0};
    return true;
}

static Branching take_track(Router *router, size_t node, size_t level, double trunk, Span owner)
{
    Branching branching = {port(router, node, trunk), level, 0};
    if (branching.x == trunk)
        return branching;
    Span line = {fmin(branching.x, trunk) - 4, fmax(branching.x, trunk) + 4, owner.source,
                 owner.target, 0};
    Level *tracks = &router->levels[level];
    while (collides(tracks->runs, line))
        line.track++;
    LIST_PUSH(router->picture->arena, &tracks->runs, line);
    tracks->depth = fmax(tracks->depth, (double)(line.track + 1) * TRACK_DEPTH);
    branching.track = line.track;
    return branching;
}

static bool is_decision(const Router *router, size_t node)
{
    Figure figure = router->picture->shapes[node].figure;
    return figure == FIGURE_DIAMOND || figure == FIGURE_QUESTION;
}

static void plan_branchings(Router *router, const Arrow *arrow, Plan *plan)
{
    size_t source = arrow->source;
    size_t target = arrow->target;
    bool climbs = level_of(router, target) < level_of(router, source);
    bool is_flow = arrow->kind == ARROW_FLOW;
    Span leaving = {.source = is_flow ? source : NONE, .target = NONE};
    Span arriving = {.source = NONE, .target = is_flow ? target : NONE};
    bool may_use_sides = source != target;
    if (!(may_use_sides && (climbs || is_decision(router, source)) &&
          try_side(router, source, plan->trunk, leaving, &plan->leaving)))
        plan->leaving =
            take_track(router, source, level_of(router, source) + 1, plan->trunk, leaving);
    bool is_merge =
        is_decision(router, target) && router->picture->graph->nodes.items[target].out.count <= 1;
    if (!(may_use_sides && (climbs || is_merge) &&
          try_side(router, target, plan->trunk, arriving, &plan->arriving)))
        plan->arriving =
            take_track(router, target, level_of(router, target) - 1, plan->trunk, arriving);
}

/* Returns the bottom. */
static double stack_levels(Router *router, size_t count)
{
    static const double gaps[LEVELS_PER_ROW] = {[LEVEL_SHAPES] = 6,
                                                [LEVEL_ARRIVING] = ARROWHEAD_ROOM};
    double top = LANE_TITLE_DEPTH - 6;
    for (size_t i = 0; i < count; i++) {
        router->levels[i].top = top;
        top += router->levels[i].depth + gaps[i % LEVELS_PER_ROW];
    }
    return top;
}

static double middle_of(const Router *router, size_t level)
{
    return round(router->levels[level].top + router->levels[level].depth / 2);
}

/* From the shape to the trunk. */
static void trace_branching(const Router *router, size_t node, Branching branching, double trunk,
                            Point points[3])
{
    Box box = router->picture->shapes[node].box;
    size_t kind = branching.level % LEVELS_PER_ROW;
    double track =
        router->levels[branching.level].top + ((double)branching.track + 0.5) * TRACK_DEPTH;
    double y = kind == LEVEL_SHAPES ? middle_of(router, branching.level) : round(track);
    double edge = kind == LEVEL_SHAPES ? y : kind == LEVEL_LEAVING ? box.y + box.height : box.y;
    points[0] = (Point){branching.x, edge};
    points[1] = (Point){branching.x, branching.x == trunk ? edge : y};
    points[2] = (Point){trunk, points[1].y};
}

static void trace_arrow(const Router *router, Arrow *arrow, const Plan *plan)
{
    Point ends[2][3];
    trace_branching(router, arrow->source, plan->leaving, plan->trunk, ends[0]);
    trace_branching(router, arrow->target, plan->arriving, plan->trunk, ends[1]);
    for (size_t i = 0; i < 6; i++) {
        Point point = i < 3 ? ends[0][i] : ends[1][5 - i];
        const Point *last = i ? &arrow->route.items[arrow->route.count - 1] : nullptr;
        if (!last || last->x != point.x || last->y != point.y)
            LIST_PUSH(router->picture->arena, &arrow->route, point);
    }
    arrow->caption_at = (Point){plan->trunk, middle_of(router, plan->words_level) + 1};
}

/* The outer lanes grow to hold the arrows that go round the outside. */
static void finish_lanes(Picture *picture, const Plan *plans, double bottom)
{
    Box *first = nullptr;
    Box *last = nullptr;
    for (size_t i = 0; i < picture->lanes.count; i++) {
        Box *box = &picture->lanes.items[i].box;
        box->height = bottom;
        last = box->width > 0 ? box : last;
        first = first ? first : last;
    }
    for (size_t i = 0; i < picture->arrows.count && last; i++) {
        if (picture->arrows.items[i].kind == ARROW_ORDER)
            continue;
        double reach = picture->arrows.items[i].caption.width / 2 + MARGIN;
        double growth = fmax(0, first->x - (plans[i].trunk - reach));
        first->x -= growth;
        first->width += growth;
        last->width = fmax(last->width, plans[i].trunk + reach - last->x);
    }
}

/* Arrows to the next row choose first, and those that climb last. */
static int turn_of(const Router *router, const Arrow *arrow)
{
    size_t from = router->rows->row[arrow->source];
    size_t to = router->rows->row[arrow->target];
    if (arrow->kind == ARROW_ORDER)
        return -1;
    return arrow->kind == ARROW_MESSAGE || to <= from ? 2 : to > from + 1;
}

void routes_draw(Picture *picture, const Rows *rows)
{
    size_t level_count = (rows->count + 1) * LEVELS_PER_ROW;
    Router router = {picture, rows, .levels = ARENA_ARRAY(picture->arena, Level, level_count)};
    Plan *plans = ARENA_ARRAY(picture->arena, Plan, picture->arrows.count);
    Arrow *arrows = picture->arrows.items;
    add_shapes(&router);
    for (int turn = 0; turn <= 2; turn++) {
        for (size_t i = 0; i < picture->arrows.count; i++) {
            if (turn_of(&router, &arrows[i]) != turn)
                continue;
            budget_poll(arena_budget(picture->arena));
            place_trunk(&router, &arrows[i], &plans[i]);
            plan_branchings(&router, &arrows[i], &plans[i]);
        }
    }
    finish_lanes(picture, plans, stack_levels(&router, level_count));
    for (size_t i = 0; i < picture->graph->nodes.count; i++) {
        Shape *shape = &picture->shapes[i];
        shape->box.y = middle_of(&router, level_of(&router, i)) - shape->box.height / 2;
        shape->caption_at = box_centre(shape->box);
    }
    for (size_t i = 0; i < picture->arrows.count; i++)
        if (arrows[i].kind != ARROW_ORDER)
            trace_arrow(&router, &arrows[i], &plans[i]);
}
