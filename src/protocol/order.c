/* Walks over the stations: their order, what lies downstream, and cycles that need no step. */
#include "protocol/flow.h"

#include <stdlib.h>

typedef struct {
    size_t station;
    size_t successors_seen;
} Frame;
typedef LIST(Frame) Path;

typedef enum { UNSEEN, ON_PATH, FINISHED } Progress;

/* The next successor of the last station on the path, or NONE. They come last first, so that
 * reverse postorder lists them as drawn. */
static size_t advance(const Flow *flow, Path *path)
{
    Frame *frame = &path->items[path->count - 1];
    const Station *here = flow_station(flow, frame->station);
    size_t seen = frame->successors_seen++;
    if (seen < here->next.count)
        return here->next.items[here->next.count - 1 - seen];
    seen -= here->next.count;
    return seen < here->side.count ? here->side.items[here->side.count - 1 - seen] : NONE;
}

static IndexList postorder(const Flow *flow, Arena *scratch, size_t from, bool *marks)
{
    IndexList finished = {};
    Path path = {};
    if (!marks[from])
        LIST_PUSH(scratch, &path, (Frame){from, 0});
    marks[from] = true;
    while (path.count > 0) {
        size_t successor = advance(flow, &path);
        if (successor == NONE) {
            path.count--;
            LIST_PUSH(scratch, &finished, path.items[path.count].station);
        } else if (!marks[successor]) {
            marks[successor] = true;
            LIST_PUSH(scratch, &path, (Frame){successor, 0});
        }
    }
    return finished;
}

void flow_mark_downstream(const Flow *flow, Arena *scratch, size_t from, bool *marks)
{
    postorder(flow, scratch, from, marks);
}

void flow_order(Flow *flow)
{
    Arena *scratch = arena_new(flow->arena);
    size_t count = flow->stations.count;
    IndexList finished = postorder(flow, scratch, flow->areas[flow->session].start,
                                   ARENA_ARRAY(scratch, bool, count));
    for (size_t i = 0; i < count; i++) {
        flow_station(flow, i)->rank = NONE;
        flow_station(flow, i)->previous.count = 0;
    }
    flow->order.count = 0;
    while (finished.count > 0) {
        size_t station = finished.items[--finished.count];
        flow_station(flow, station)->rank = flow->order.count;
        LIST_PUSH(flow->arena, &flow->order, station);
    }
    for (size_t i = 0; i < count; i++) {
        IndexList next = flow_station(flow, i)->next;
        for (size_t j = 0; j < next.count; j++)
            LIST_PUSH(flow->arena, &flow_station(flow, next.items[j])->previous, i);
    }
    arena_free(scratch);
}

static bool needs_a_step(const Station *station)
{
    return station->kind <= STATION_INCLUSIVE_SPLIT || station->kind == STATION_INCLUSIVE_JOIN;
}

static void add_rest_after(Flow *flow, size_t edge)
{
    size_t target = flow_station(flow, edge)->next.items[0];
    if (needs_a_step(flow_station(flow, target)))
        return;
    size_t rest = flow_add_station(flow, STATION_DECISION, edge);
    flow_link(flow, rest, target);
    flow_station(flow, edge)->next.items[0] = rest;
}

/* Only edges are marked, so a cycle is always found at an edge, where a place can go. */
void flow_break_instant_cycles(Flow *flow)
{
    Arena *scratch = arena_new(flow->arena);
    size_t edge_count = flow->graph->edges.count;
    Progress *progress = ARENA_ARRAY(scratch, Progress, edge_count);
    Path path = {};
    for (size_t root = 0; root < edge_count; root++) {
        budget_poll(arena_budget(scratch));
        if (progress[root] != UNSEEN)
            continue;
        progress[root] = ON_PATH;
        LIST_PUSH(scratch, &path, (Frame){root, 0});
        while (path.count > 0) {
            size_t successor = advance(flow, &path);
            if (successor == NONE) {
                size_t left = path.items[--path.count].station;
                if (left < edge_count)
                    progress[left] = FINISHED;
            } else if (successor >= edge_count) {
                if (!needs_a_step(flow_station(flow, successor)))
                    LIST_PUSH(scratch, &path, (Frame){successor, 0});
            } else if (progress[successor] == ON_PATH) {
                add_rest_after(flow, successor);
            } else if (progress[successor] == UNSEEN) {
                progress[successor] = ON_PATH;
                LIST_PUSH(scratch, &path, (Frame){successor, 0});
            }
        }
    }
    arena_free(scratch);
}

typedef struct {
    uint64_t key;
    size_t index;
} Keyed;

static int compare_keyed(const void *left_item, const void *right_item)
{
    const Keyed *left = left_item;
    const Keyed *right = right_item;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

void flow_sort(Arena *arena, IndexList indexes, uint64_t (*key)(const void *, size_t),
               const void *context)
{
    if (indexes.count < 2)
        return;
    Keyed *keyed = arena_resize_block(arena, nullptr, indexes.count, sizeof *keyed);
    for (size_t i = 0; i < indexes.count; i++)
        keyed[i] = (Keyed){key(context, indexes.items[i]), indexes.items[i]};
    qsort(keyed, indexes.count, sizeof *keyed, compare_keyed);
    for (size_t i = 0; i < indexes.count; i++)
        indexes.items[i] = keyed[i].index;
    arena_free_block(arena, keyed);
}
