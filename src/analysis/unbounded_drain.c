/* Each place has a height: how far a token there is from an end. A step drains if all the tokens
 * that it makes are lower than one that it takes. That lowers the multiset of heights, which cannot
 * go on for ever, whatever the heights are. */
#include "analysis/unbounded_drain.h"

#include "protocol/net.h"

static size_t higher(size_t left, size_t right)
{
    return left > right ? left : right;
}

/* NONE, for no way to an end, is the greatest height. */
static size_t height_above_successors(const Flow *flow, const size_t *heights, size_t station)
{
    const Station *here = flow_station(flow, station);
    bool chooses = here->kind == STATION_DECISION || here->kind == STATION_EVENT_CHOICE ||
                   here->kind == STATION_INCLUSIVE_SPLIT;
    size_t height = chooses ? NONE : 0;
    for (size_t i = 0; i < here->next.count; i++) {
        size_t next = heights[here->next.items[i]];
        height = chooses ? (next < height ? next : height) : higher(height, next);
    }
    if (here->kind == STATION_RUNNING)
        height = higher(height, heights[flow->areas[flow_node(flow, station)->body].start]);
    if (here->node != NONE && station == flow_node_station(flow, here->node)) {
        IndexList sends = flow_node(flow, station)->sends;
        for (size_t i = 0; i < sends.count; i++)
            height = higher(height, heights[flow_channel_station(flow, sends.items[i])]);
    }
    return height == NONE ? NONE : height + 1;
}

/* A message is as high as the process that it starts. */
static size_t channel_height(const Flow *flow, const size_t *heights, size_t channel)
{
    size_t height = 0;
    for (size_t i = 0; i < flow->receivers[channel].count; i++) {
        size_t receiver = flow_node_station(flow, flow->receivers[channel].items[i]);
        if (flow_node(flow, receiver)->starts_process)
            height = higher(height, heights[receiver]);
    }
    return height;
}

static const size_t *find_heights(Arena *arena, const Flow *flow)
{
    size_t *heights = ARENA_ARRAY(arena, size_t, flow->stations.count);
    for (size_t i = 0; i < flow->stations.count; i++)
        heights[i] = NONE;
    for (bool changed = true; changed;) {
        budget_poll(arena_budget(arena));
        changed = false;
        for (size_t channel = 0; channel < flow->graph->channels.count; channel++)
            heights[flow_channel_station(flow, channel)] = channel_height(flow, heights, channel);
        for (size_t i = flow->order.count; i-- > 0;) {
            size_t station = flow->order.items[i];
            size_t height = height_above_successors(flow, heights, station);
            changed |= height != heights[station];
            heights[station] = height;
        }
    }
    return heights;
}

static bool drains(const Protocol *protocol, const size_t *heights, const Transition *transition)
{
    const Flow *flow = protocol->net->flow;
    if (transition->action != NONE && protocol->system.session_count > 1 &&
        protocol->spec->nodes[flow_station(flow, transition->action)->node].together)
        return false;
    /* The token may be at an earlier decision, which can be the lower one. */
    if (transition->source != NONE && protocol->net->cascades[transition->source].first != NONE)
        return false;
    size_t taken = 0;
    size_t made = 0;
    for (size_t i = 0; i < transition->uses.count; i++) {
        const PlaceUse *use = &transition->uses.items[i];
        if (use->change > 0)
            made = higher(made, heights[use->place]);
        else if (use->change < 0 || (use->is_cleared && use->at_least > 0))
            taken = higher(taken, heights[use->place]);
    }
    return made < taken;
}

Draining draining_steps(Arena *arena, const Protocol *protocol)
{
    const Net *net = protocol->net;
    const size_t *heights = find_heights(arena, net->flow);
    IndexList transitions = {};
    IndexList tags = {};
    for (size_t i = 0; i < net->transitions.count; i++) {
        if (drains(protocol, heights, &net->transitions.items[i])) {
            LIST_PUSH(arena, &transitions, i);
            LIST_PUSH(arena, &tags, net_tag(net, i));
        }
    }
    const Expr *can_drain = protocol_can_take(arena, protocol, transitions);
    return (Draining){system_quantify(arena, &protocol->system, EXPR_EXISTS, can_drain),
                      expr_make(arena, (Expr){.kind = EXPR_STEP, .ids = tags})};
}
