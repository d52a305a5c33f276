/* Which places belong to which region, and which of them let an action happen. */
#include "protocol/flow.h"

static void add_member(Flow *flow, size_t place)
{
    const Station *here = flow_station(flow, place);
    LIST_PUSH(flow->arena, &flow->areas[here->realm].places, place);
    for (size_t region = here->region; region != NONE;
         region = flow->graph->regions.items[region].parent)
        LIST_PUSH(flow->arena, &flow->areas[region].members, place);
}

/* A place above others in a tree of joins is inert if all of them are. */
static bool holds_only_data(const Flow *flow, size_t station)
{
    const Station *here = flow_station(flow, station);
    if (here->kind == STATION_EDGE)
        return flow->graph->edges.items[station].carries_data;
    for (size_t i = 0; i < here->previous.count; i++)
        if (!holds_only_data(flow, here->previous.items[i]))
            return false;
    return true;
}

static bool is_within(const Flow *flow, size_t station, size_t region)
{
    size_t around = flow_station(flow, station)->region;
    while (around != NONE && around != region)
        around = flow->graph->regions.items[around].parent;
    return around == region;
}

/* In BPMN what a watcher sets off is a handler, whose tokens do not keep the region's watchers
 * armed. In UML it may be the region's own flow. */
static IndexList watched_places(const Flow *flow, size_t watcher, size_t region)
{
    Arena *scratch = arena_new(flow->arena);
    bool *handles = ARENA_ARRAY(scratch, bool, flow->stations.count);
    IndexList watchers = flow_station(flow, flow_station(flow, watcher)->host)->side;
    for (size_t i = 0; i < flow->stations.count; i++)
        handles[i] = !is_within(flow, i, region);
    for (size_t i = 0; i < watchers.count && flow->graph->is_bpmn; i++)
        if (flow_node(flow, watchers.items[i])->watches_region == region)
            flow_mark_downstream(flow, scratch, watchers.items[i], handles);
    IndexList members = flow->areas[region].members;
    IndexList watched = {};
    for (size_t i = 0; i < members.count; i++)
        if (!handles[members.items[i]] && !flow_station(flow, members.items[i])->is_inert)
            LIST_PUSH(flow->arena, &watched, members.items[i]);
    arena_free(scratch);
    return watched;
}

/* `place` is emptied when a watcher's host is left, or when its region is entered afresh. */
static void lapse_with_host(Flow *flow, size_t watcher, size_t place)
{
    size_t region = flow_node(flow, watcher)->watches_region;
    LIST_PUSH(flow->arena, &flow_station(flow, flow_station(flow, watcher)->host)->lapses, place);
    if (region == NONE || flow->areas[region].start != NONE)
        return;
    for (size_t edge = 0; edge < flow->graph->edges.count; edge++)
        if (!is_within(flow, edge, region) &&
            is_within(flow, flow_station(flow, edge)->next.items[0], region))
            LIST_PUSH(flow->arena, &flow_station(flow, edge)->lapses, place);
}

static void add_spent_place(Flow *flow, size_t watcher)
{
    size_t spent = flow_add_station(flow, STATION_SPENT, watcher);
    flow_station(flow, spent)->is_inert = true;
    flow_station(flow, spent)->span = flow_station(flow, watcher)->span;
    flow_station(flow, watcher)->spent = spent;
    lapse_with_host(flow, watcher, spent);
}

static void arm_watcher(Flow *flow, size_t watcher)
{
    const Node *node = flow_node(flow, watcher);
    Station *here = flow_station(flow, watcher);
    here->is_branch = node->interrupts;
    if (node->attached_to != NONE)
        LIST_PUSH(flow->arena, &here->enablers, here->host);
    else if (node->watches_region != NONE)
        here->enablers = watched_places(flow, watcher, node->watches_region);
    if (node->happens_once && !node->interrupts)
        add_spent_place(flow, watcher);
    /* A message that will start a process keeps the session from being done. */
    for (size_t i = 0; i < node->receives.count && node->starts_process; i++)
        flow_station(flow, flow_channel_station(flow, node->receives.items[i]))->is_inert = false;
}

static void list_event_choice(Flow *flow, size_t choice)
{
    IndexList branches = flow_station(flow, choice)->next;
    for (size_t i = 0; i < branches.count; i++) {
        size_t station = flow_past_passages(flow, branches.items[i]);
        if (flow_station(flow, station)->kind == STATION_ACTION)
            LIST_PUSH(flow->arena, &flow_station(flow, station)->enablers, choice);
    }
}

/* A fleeting message is lost when the token that waited for it goes elsewhere. */
static void let_messages_lapse(Flow *flow, size_t action)
{
    const Node *node = flow_node(flow, action);
    const Station *here = flow_station(flow, action);
    for (size_t i = 0; i < node->receives.count && !node->starts_process; i++) {
        size_t channel = flow_channel_station(flow, node->receives.items[i]);
        if (!flow->graph->channels.items[node->receives.items[i]].is_fleeting)
            continue;
        if (here->host != NONE)
            lapse_with_host(flow, action, channel);
        for (size_t j = 0; j < here->enablers.count && here->host == NONE; j++)
            LIST_PUSH(flow->arena, &flow_station(flow, here->enablers.items[j])->lapses, channel);
    }
}

IndexList flow_filter_places(Arena *arena, const Flow *flow, IndexList places, bool inert)
{
    IndexList kept = {};
    for (size_t i = 0; i < places.count; i++)
        if (flow_station(flow, places.items[i])->is_inert == inert)
            LIST_PUSH(arena, &kept, places.items[i]);
    return kept;
}

static void list_correspondents(Flow *flow)
{
    const Graph *graph = flow->graph;
    flow->senders = ARENA_ARRAY(flow->arena, IndexList, graph->channels.count);
    flow->receivers = ARENA_ARRAY(flow->arena, IndexList, graph->channels.count);
    for (size_t index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        for (size_t i = 0; i < node->sends.count; i++)
            LIST_PUSH(flow->arena, &flow->senders[node->sends.items[i]], index);
        for (size_t i = 0; i < node->receives.count; i++)
            LIST_PUSH(flow->arena, &flow->receivers[node->receives.items[i]], index);
    }
}

static uint64_t weight_of(const void *flow, size_t station)
{
    return flow_station(flow, station)->weight;
}

void flow_watch(Flow *flow)
{
    IndexList order = flow->order;
    list_correspondents(flow);
    for (size_t i = 0; i < order.count; i++) {
        Station *here = flow_station(flow, order.items[i]);
        if (flow_is_place(flow, order.items[i]))
            add_member(flow, order.items[i]);
        if (here->kind == STATION_WAIT)
            here->is_inert = holds_only_data(flow, order.items[i]);
        if (here->kind == STATION_EVENT_CHOICE)
            list_event_choice(flow, order.items[i]);
    }
    for (size_t area = 0; area <= flow->session; area++)
        flow_sort(flow->arena, flow->areas[area].places, weight_of, flow);
    for (size_t i = 0; i < order.count; i++) {
        size_t station = order.items[i];
        if (flow_station(flow, station)->kind != STATION_ACTION)
            continue;
        if (flow_station(flow, station)->host != NONE)
            arm_watcher(flow, station);
        else
            LIST_PUSH(flow->arena, &flow_station(flow, station)->enablers, station);
        let_messages_lapse(flow, station);
    }
}
