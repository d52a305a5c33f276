/* Which tokens can exist together, told from the structure alone.
 *
 * Weights are certain: a fork shares out its token's weight, a join adds up, and no step raises the
 * total of a realm. So two places whose weights exceed FULL_WEIGHT never hold tokens at once, and a
 * final node need not look at them. Spans are only a guess, which the search for capacity tests. */
#include "protocol/flow.h"

static bool comes_before(const Flow *flow, size_t station, size_t later)
{
    return flow_station(flow, station)->rank < flow_station(flow, later)->rank;
}

static bool divides(const Station *station)
{
    return station->kind == STATION_FORK || station->kind == STATION_INCLUSIVE_SPLIT;
}

/* The first branch of a fork also gets what is left over. */
static uint64_t piece_of(uint64_t whole, size_t branch, size_t branches)
{
    return whole / branches + (branch == 0 ? whole % branches : 0);
}

static uint64_t weight_given(const Flow *flow, size_t from, size_t to)
{
    const Station *giver = flow_station(flow, from);
    if (giver->realm != flow_station(flow, to)->realm)
        return 0;
    return divides(giver) ? piece_of(giver->weight, giver->next.items[0] != to, giver->next.count)
                          : giver->weight;
}

static uint64_t weight_from_host(const Flow *flow, size_t watcher)
{
    const Node *node = flow_node(flow, watcher);
    const Station *here = flow_station(flow, watcher);
    const Station *host = flow_station(flow, here->host);
    bool takes_over = node->attached_to != NONE ? node->interrupts
                      : node->watches_region != NONE
                          ? node->interrupts && node->watches_region == here->realm
                          : true;
    return takes_over && host->realm == here->realm ? host->weight : 0;
}

/* The most that a station may weigh. With `forward_only`, loops are not yet looked at. */
static uint64_t weight_allowed(const Flow *flow, size_t station, bool forward_only)
{
    const Station *here = flow_station(flow, station);
    if (flow->areas[here->realm].start == station)
        return FULL_WEIGHT;
    uint64_t least = FULL_WEIGHT;
    uint64_t sum = 0;
    if (here->host != NONE && (!forward_only || comes_before(flow, here->host, station)))
        least = weight_from_host(flow, station);
    for (size_t i = 0; i < here->previous.count; i++) {
        size_t previous = here->previous.items[i];
        if (forward_only ? !comes_before(flow, previous, station)
                         : flow_station(flow, previous)->rank == NONE)
            continue;
        uint64_t given = weight_given(flow, previous, station);
        least = given < least ? given : least;
        sum = given < FULL_WEIGHT - sum ? sum + given : FULL_WEIGHT;
    }
    return here->kind == STATION_JOIN ? sum : least;
}

/* A loop that comes back lighter than it left weighs nothing, nor does what follows it. */
static void weigh(Flow *flow, Arena *scratch)
{
    IndexList order = flow->order;
    for (size_t i = 0; i < order.count; i++)
        flow_station(flow, order.items[i])->weight = weight_allowed(flow, order.items[i], true);
    bool *weightless = ARENA_ARRAY(scratch, bool, flow->stations.count);
    for (size_t i = 0; i < order.count; i++)
        if (flow_station(flow, order.items[i])->weight >
            weight_allowed(flow, order.items[i], false))
            flow_mark_downstream(flow, scratch, order.items[i], weightless);
    for (size_t i = 0; i < order.count; i++)
        if (weightless[order.items[i]])
            flow_station(flow, order.items[i])->weight = 0;
}

static Span new_space(Span beside, size_t *spaces)
{
    uint64_t anchor = beside.space == 0 ? beside.offset : beside.anchor;
    return (Span){.anchor = anchor, .space = ++*spaces, .width = FULL_WEIGHT};
}

static Span span_piece(Span whole, size_t branch, size_t branches, size_t *spaces)
{
    if (whole.width < branches)
        return branch == 0 ? whole : new_space(whole, spaces);
    if (branch > 0)
        whole.offset += whole.width - (branches - branch) * (whole.width / branches);
    whole.width = piece_of(whole.width, branch, branches);
    whole.anchor = whole.space == 0 ? whole.offset : whole.anchor;
    return whole;
}

/* A span of width 0 is none yet. */
static void offer_span(Station *station, Span offered)
{
    Span held = station->span;
    bool glues = station->kind == STATION_JOIN || station->kind == STATION_INCLUSIVE_JOIN;
    if (held.width > 0 && held.space == offered.space && glues) {
        station->span = offered.offset < held.offset ? offered : held;
        station->span.width =
            offered.width < FULL_WEIGHT - held.width ? offered.width + held.width : FULL_WEIGHT;
    } else if (held.width == 0 || offered.space < held.space ||
               (offered.space == held.space && offered.width < held.width)) {
        station->span = offered;
    }
}

static Span span_beside(const Flow *flow, const Station *host, size_t station, size_t *spaces)
{
    if (flow_station(flow, station)->kind != STATION_ACTION)
        return span_piece(host->span, 1, 2, spaces);
    const Node *node = flow_node(flow, station);
    bool takes_over = node->attached_to != NONE ? node->interrupts : node->starts_process;
    return takes_over ? host->span : new_space(host->span, spaces);
}

static void pass_span_on(Flow *flow, size_t station, size_t *spaces)
{
    const Station *here = flow_station(flow, station);
    for (size_t i = 0; i < here->next.count; i++)
        if (comes_before(flow, station, here->next.items[i]))
            offer_span(flow_station(flow, here->next.items[i]),
                       divides(here) ? span_piece(here->span, i, here->next.count, spaces)
                                     : here->span);
    for (size_t i = 0; i < here->side.count; i++) {
        Station *beside = flow_station(flow, here->side.items[i]);
        if (comes_before(flow, station, here->side.items[i]))
            offer_span(beside, span_beside(flow, here, here->side.items[i], spaces));
    }
    if (here->node == NONE || station != flow_node_station(flow, here->node))
        return;
    IndexList sends = flow_node(flow, station)->sends;
    for (size_t i = 0; i < sends.count; i++)
        offer_span(flow_station(flow, flow_channel_station(flow, sends.items[i])),
                   new_space(here->span, spaces));
}

void flow_weigh(Flow *flow)
{
    Arena *scratch = arena_new(flow->arena);
    weigh(flow, scratch);
    arena_free(scratch);
    size_t spaces = 0;
    flow_station(flow, flow->order.items[0])->span.width = FULL_WEIGHT;
    for (size_t i = 0; i < flow->order.count; i++)
        pass_span_on(flow, flow->order.items[i], &spaces);
}
