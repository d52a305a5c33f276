/* Graphviz has no swimlanes. Shapes that arrows connect within one lane form a block, which keeps
 * the outline that Graphviz gave it, less the gaps that other lanes' shapes leave. The blocks of a
 * lane are then packed side by side. */
#include "report/picture/caption.h"
#include "report/picture/layout.h"

#include <math.h>
#include <stdlib.h>

static constexpr double LANE_PADDING = 20;
static constexpr double WIDEST_GAP = 24;
static constexpr double NEAR_ENOUGH = 10;
static constexpr double BAR_OVERHANG = 16;

typedef struct {
    size_t lane;
    double block_left; /* where Graphviz put the block */
    size_t block;
    double left;
    size_t node;
} Member;

typedef struct {
    Picture *picture;
    Rows *rows;
    double *filled;     /* by row: how far the lane is filled, from its left */
    size_t *population; /* by row: how many shapes the lane has there */
} Packer;

static int compare_members(const void *left_item, const void *right_item)
{
    const Member *left = left_item;
    const Member *right = right_item;
    const double differences[] = {
        (double)left->lane - (double)right->lane, left->block_left - right->block_left,
        (double)left->block - (double)right->block, left->left - right->left,
        (double)left->node - (double)right->node};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static size_t find_block(Member *members, size_t node)
{
    while (members[node].block != node)
        node = members[node].block = members[members[node].block].block;
    return node;
}

/* By lane, then by block, then from the left. */
static const Member *sorted_members(const Picture *picture, const Rows *rows)
{
    size_t count = picture->graph->nodes.count;
    Member *members = ARENA_ARRAY(picture->arena, Member, count);
    for (size_t i = 0; i < count; i++) {
        double left = rows->x[i] - rows->extent[i] / 2;
        members[i] = (Member){picture->shapes[i].lane, left, i, left, i};
    }
    for (size_t i = 0; i < picture->arrows.count; i++) {
        Member *source = &members[find_block(members, picture->arrows.items[i].source)];
        Member *target = &members[find_block(members, picture->arrows.items[i].target)];
        if (source->lane == target->lane) {
            target->block = source->block;
            source->block_left = fmin(source->block_left, target->block_left);
        }
    }
    for (size_t i = 0; i < count; i++) {
        members[i].block = find_block(members, i);
        members[i].block_left = members[members[i].block].block_left;
    }
    qsort(members, count, sizeof *members, compare_members);
    return members;
}

static size_t block_size(const Member *members, size_t count)
{
    size_t size = 1;
    while (size < count && members[size].block == members[0].block)
        size++;
    return size;
}

/* Closes the block's gaps, and puts it as far left as it goes. Returns its right edge. */
static double pack_block(const Packer *packer, const Member *block, size_t size)
{
    Rows *rows = packer->rows;
    double removed = block[0].left;
    double width = 0;
    double shift = 0;
    for (size_t i = 0; i < size; i++) {
        size_t node = block[i].node;
        removed += fmax(0, block[i].left - removed - width - WIDEST_GAP);
        rows->x[node] -= removed;
        width = fmax(width, rows->x[node] + rows->extent[node] / 2);
        shift = fmax(shift, packer->filled[rows->row[node]] - (block[i].left - removed));
    }
    for (size_t i = 0; i < size; i++) {
        size_t node = block[i].node;
        double *filled = &packer->filled[rows->row[node]];
        rows->x[node] += shift;
        *filled = fmax(*filled, rows->x[node] + rows->extent[node] / 2 + SHAPE_SPACING);
        packer->population[rows->row[node]]++;
    }
    return shift + width;
}

/* How far a block may move to the middle of its lane: not at all if it shares a row. */
static double centring_shift(const Packer *packer, const Member *block, size_t size, double width)
{
    const Rows *rows = packer->rows;
    double right = 0;
    bool is_alone = true;
    for (size_t i = 0; i < size; i++)
        packer->population[rows->row[block[i].node]]--;
    for (size_t i = 0; i < size; i++) {
        is_alone &= packer->population[rows->row[block[i].node]] == 0;
        right = fmax(right, rows->x[block[i].node] + rows->extent[block[i].node] / 2);
    }
    for (size_t i = 0; i < size; i++)
        packer->population[rows->row[block[i].node]]++;
    return is_alone ? (width - right) / 2 : 0;
}

static void fill_lane(const Packer *packer, const Member *members, size_t count, double left)
{
    Swimlane *lane = &packer->picture->lanes.items[members[0].lane];
    for (size_t i = 0; i <= packer->rows->count; i++) {
        packer->filled[i] = 0;
        packer->population[i] = 0;
    }
    double width = 0;
    for (size_t i = 0, size; i < count; i += size) {
        size = block_size(members + i, count - i);
        width = fmax(width, pack_block(packer, members + i, size));
    }
    lane->box.x = left;
    lane->box.width = round(fmax(width, caption_text_width(lane->title ? lane->title : "", 15))) +
                      2 * LANE_PADDING;
    for (size_t i = 0, size; i < count; i += size) {
        size = block_size(members + i, count - i);
        double shift =
            left + (lane->box.width - width) / 2 + centring_shift(packer, members + i, size, width);
        for (size_t j = i; j < i + size; j++)
            packer->rows->x[members[j].node] = round(packer->rows->x[members[j].node] + shift);
    }
}

/* An arrow that is nearly straight looks like a mistake. The spacing has room for this much. */
static void straighten(const Picture *picture, Rows *rows)
{
    bool *is_fixed = ARENA_ARRAY(picture->arena, bool, picture->graph->nodes.count);
    for (size_t i = 0; i < picture->graph->edges.count; i++) {
        const Arrow *arrow = &picture->arrows.items[i];
        if (is_fixed[arrow->target] ||
            fabs(rows->x[arrow->source] - rows->x[arrow->target]) > NEAR_ENOUGH)
            continue;
        rows->x[arrow->target] = rows->x[arrow->source];
        is_fixed[arrow->source] = is_fixed[arrow->target] = true;
    }
}

/* A bar reaches towards `x`, as far as its row has room. */
static void stretch_bar(Picture *picture, const Rows *rows, size_t bar, double x)
{
    if (picture->shapes[bar].figure != FIGURE_BAR)
        return;
    Box *box = &picture->shapes[bar].box;
    double left = x - BAR_OVERHANG;
    double right = x + BAR_OVERHANG;
    for (size_t i = 0; i < picture->graph->nodes.count; i++) {
        Box other = picture->shapes[i].box;
        if (i != bar && rows->row[i] == rows->row[bar] && other.x < box->x)
            left = fmax(left, other.x + other.width + SHAPE_SPACING);
        else if (i != bar && rows->row[i] == rows->row[bar])
            right = fmin(right, other.x - SHAPE_SPACING);
    }
    right = fmax(right, box->x + box->width);
    box->x = fmin(left, box->x);
    box->width = right - box->x;
}

void rows_fill_lanes(Picture *picture, Rows *rows)
{
    Arena *arena = picture->arena;
    size_t count = picture->graph->nodes.count;
    const Member *members = sorted_members(picture, rows);
    Packer packer = {picture, rows, ARENA_ARRAY(arena, double, rows->count + 1),
                     ARENA_ARRAY(arena, size_t, rows->count + 1)};
    double left = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].lane == members[first].lane)
            end++;
        fill_lane(&packer, members + first, end - first, left);
        left += picture->lanes.items[members[first].lane].box.width;
    }
    straighten(picture, rows);
    for (size_t i = 0; i < count; i++)
        picture->shapes[i].box.x = rows->x[i] - picture->shapes[i].box.width / 2;
    for (size_t i = 0; i < picture->graph->edges.count; i++) {
        const Arrow *arrow = &picture->arrows.items[i];
        if (picture->graph->nodes.items[arrow->source].out.count > 1)
            stretch_bar(picture, rows, arrow->source, rows->x[arrow->target]);
        if (picture->graph->nodes.items[arrow->target].in.count > 1)
            stretch_bar(picture, rows, arrow->target, rows->x[arrow->source]);
    }
}
