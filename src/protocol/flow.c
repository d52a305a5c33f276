/* Turns nodes and edges into stations, and decides where tokens start. */
#include "protocol/flow.h"

Station *flow_station(const Flow *flow, size_t station)
{
    return &flow->stations.items[station];
}

size_t flow_node_station(const Flow *flow, size_t node)
{
    return flow->graph->edges.count + node;
}

size_t flow_channel_station(const Flow *flow, size_t channel)
{
    return flow_node_station(flow, flow->graph->nodes.count) + channel;
}

const Node *flow_node(const Flow *flow, size_t station)
{
    return &flow->graph->nodes.items[flow_station(flow, station)->node];
}

bool flow_is_place(const Flow *flow, size_t station)
{
    return flow_station(flow, station)->kind < STATION_EDGE;
}

IndexList flow_body(const Flow *flow, size_t running)
{
    return flow->areas[flow_node(flow, running)->body].members;
}

const Expr *flow_open(const Flow *flow, size_t station)
{
    if (flow_station(flow, station)->kind != STATION_EDGE)
        return expr_bool(true);
    const Expr *open = flow->spec->edges[station].open;
    if (flow->graph->edges.items[station].is_never_taken || expr_is_constant(open, false))
        return expr_bool(false);
    return expr_is_constant(open, true) ? expr_bool(true) : open;
}

size_t flow_partner(const Flow *flow, size_t wait)
{
    const Station *join = flow_station(flow, flow_station(flow, wait)->next.items[0]);
    if (join->kind != STATION_JOIN)
        return NONE;
    return join->previous.items[join->previous.items[0] == wait];
}

size_t flow_wait_above(const Flow *flow, size_t wait)
{
    const Station *join = flow_station(flow, flow_station(flow, wait)->next.items[0]);
    size_t above = join->next.items[0];
    return flow_station(flow, above)->kind == STATION_WAIT ? above : NONE;
}

bool flow_stands_for_several(const Flow *flow, size_t place)
{
    const Station *here = flow_station(flow, place);
    return here->kind == STATION_WAIT &&
           flow_station(flow, here->previous.items[0])->kind == STATION_JOIN;
}

const char *flow_unmodelled(const Flow *flow, size_t station)
{
    size_t node = flow_station(flow, station)->node;
    return node == NONE ? nullptr : flow_station(flow, flow_node_station(flow, node))->unmodelled;
}

bool flow_is_passage(const Flow *flow, size_t station)
{
    const Station *here = flow_station(flow, station);
    if (here->next.count != 1 || here->lapses.count > 0 ||
        flow_station(flow, here->next.items[0])->region != here->region)
        return false;
    if (here->kind == STATION_EDGE)
        return flow->graph->edges.items[station].interrupts == NONE;
    return here->kind == STATION_FORK;
}

size_t flow_past_passages(const Flow *flow, size_t station)
{
    while (flow_is_passage(flow, station))
        station = flow_station(flow, station)->next.items[0];
    return station;
}

bool node_awaits(const Node *node)
{
    return node->receives.count > 0 || node->awaits_outside;
}

static size_t realm_of(const Flow *flow, size_t region)
{
    const Region *regions = flow->graph->regions.items;
    while (region != NONE && regions[region].kind == REGION_INTERRUPTIBLE)
        region = regions[region].parent;
    return region == NONE ? flow->session : region;
}

static size_t add_station(Flow *flow, StationKind kind, size_t node, size_t region)
{
    LIST_PUSH(flow->arena, &flow->stations,
              (Station){.kind = kind,
                        .node = node,
                        .region = region,
                        .realm = realm_of(flow, region),
                        .host = NONE,
                        .spent = NONE,
                        .rank = NONE});
    return flow->stations.count - 1;
}

size_t flow_add_station(Flow *flow, StationKind kind, size_t beside)
{
    const Station *neighbour = flow_station(flow, beside);
    return add_station(flow, kind, neighbour->node, neighbour->region);
}

void flow_link(Flow *flow, size_t from, size_t to)
{
    LIST_PUSH(flow->arena, &flow_station(flow, from)->next, to);
}

static size_t add_after(Flow *flow, StationKind kind, size_t from)
{
    size_t added = flow_add_station(flow, kind, from);
    flow_link(flow, from, added);
    return added;
}

static void hang_beside(Flow *flow, size_t host, size_t station)
{
    LIST_PUSH(flow->arena, &flow_station(flow, host)->side, station);
    flow_station(flow, station)->host = host;
}

static StationKind first_station_kind(NodeKind kind)
{
    switch (kind) {
    case NODE_ACTION:
        return STATION_ACTION;
    case NODE_SCOPE:
        return STATION_ENTRY;
    case NODE_FLOW_FINAL:
        return STATION_END;
    case NODE_ACTIVITY_FINAL:
        return STATION_STOP;
    default:
        return STATION_FORK;
    }
}

static const char *unmodelled_in(const Flow *flow, size_t index)
{
    const Node *node = &flow->graph->nodes.items[index];
    bool is_joint = flow->spec->nodes[index].together && flow->spec->base.session_count > 1;
    if (is_joint && node->receives.count + node->awaits_outside > 1)
        return "a `together` action that has a choice of messages";
    return node->unmodelled;
}

static void add_drawn_stations(Flow *flow)
{
    const Graph *graph = flow->graph;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.items[i];
        add_station(flow, STATION_EDGE, edge->source, graph->nodes.items[edge->source].region);
        flow_link(flow, i, flow_node_station(flow, edge->target));
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        size_t station = add_station(flow, first_station_kind(node->kind), i, node->region);
        flow_station(flow, station)->unmodelled = unmodelled_in(flow, i);
    }
    for (size_t i = 0; i < graph->channels.count; i++) {
        size_t station = add_station(flow, STATION_CHANNEL, NONE, NONE);
        flow_station(flow, station)->is_inert = true;
    }
}

static Spread guess_spread(const Flow *flow, Diagnostics *diagnostics, size_t index)
{
    const Node *node = &flow->graph->nodes.items[index];
    bool labelled = false;
    for (size_t i = 0; i < node->out.count; i++)
        labelled |= flow->spec->edges[node->out.items[i]].has_condition;
    const char *name = node_name(node);
    const char *hint =
        *name ? string_format(flow->arena, "declare `fork \"%s\"` or `choice \"%s\"`", name, name)
              : "draw a fork or a decision after it";
    diagnostics_warn(diagnostics, node->position, hint, "the %zu edges out of %s are read as %s",
                     node->out.count, graph_describe_node(flow->arena, flow->graph, index),
                     labelled ? "a choice, because they are labelled" : "a fork");
    return labelled ? SPREAD_CHOICE : SPREAD_FORK;
}

/* What a node with several edges out does with a token. */
static StationKind spreading_kind(const Flow *flow, Diagnostics *diagnostics, size_t node)
{
    switch (flow->graph->nodes.items[node].kind) {
    case NODE_DIAMOND:
        return STATION_DECISION;
    case NODE_BAR:
        return STATION_FORK;
    case NODE_INCLUSIVE:
        return STATION_INCLUSIVE_SPLIT;
    case NODE_EVENT_CHOICE:
        return STATION_EVENT_CHOICE;
    default:
        break;
    }
    Spread spread = flow->spec->nodes[node].spread;
    if (spread == SPREAD_GUESS && !flow->graph->is_bpmn)
        spread = guess_spread(flow, diagnostics, node);
    return spread == SPREAD_CHOICE ? STATION_DECISION : STATION_FORK;
}

static void link_edge_out(Flow *flow, size_t from, size_t edge, bool is_among_several)
{
    bool chooses = is_among_several && flow_station(flow, from)->kind != STATION_FORK;
    if (is_among_several && !chooses && flow->graph->edges.items[edge].is_never_taken)
        return;
    /* A guard anywhere else makes a decision with one branch, in front of which the token waits. */
    if (!chooses && flow_open(flow, edge) != expr_bool(true)) {
        from = add_after(flow, STATION_DECISION, from);
        chooses = true;
    }
    flow_station(flow, edge)->is_branch = chooses;
    flow_link(flow, from, edge);
}

static void link_way_out(Flow *flow, Diagnostics *diagnostics, size_t index)
{
    const Node *node = &flow->graph->nodes.items[index];
    size_t last = flow_node_station(flow, index);
    if (node->kind == NODE_FLOW_FINAL || node->kind == NODE_ACTIVITY_FINAL)
        return;
    if (node->kind == NODE_SCOPE) {
        last = add_after(flow, STATION_RUNNING, last);
        flow->areas[node->body].running = last;
        hang_beside(flow, last, flow->areas[node->body].start);
    }
    if (node->out.count > 1)
        last = add_after(flow, spreading_kind(flow, diagnostics, index), last);
    for (size_t i = 0; i < node->out.count; i++)
        link_edge_out(flow, last, node->out.items[i], node->out.count > 1);
    if (flow_station(flow, last)->next.count == 0)
        add_after(flow, STATION_END, last);
}

static bool is_realm(const Flow *flow, size_t area)
{
    return area == flow->session || realm_of(flow, area) == area;
}

/* Watchers hang beside a realm's start and tokens leave by the fork after it, so that the two are
 * never taken for branches of one fork. */
static void add_realm_starts(Flow *flow)
{
    for (size_t area = 0; area <= flow->session; area++) {
        flow->areas[area] = (Area){.start = NONE, .running = NONE};
        if (!is_realm(flow, area))
            continue;
        size_t start = add_station(flow, STATION_FORK, NONE, area == flow->session ? NONE : area);
        flow->areas[area].start = start;
        add_after(flow, STATION_FORK, start);
    }
}

static size_t realm_fork(const Flow *flow, size_t realm)
{
    return flow_station(flow, flow->areas[realm].start)->next.items[0];
}

static size_t host_of(const Flow *flow, const Node *node)
{
    if (node->attached_to != NONE) {
        const Node *host = &flow->graph->nodes.items[node->attached_to];
        return host->kind == NODE_SCOPE ? flow->areas[host->body].running
                                        : flow_node_station(flow, node->attached_to);
    }
    if (node->watches_region != NONE)
        return flow->areas[realm_of(flow, node->watches_region)].start;
    if (node->starts_process && node->receives.count > 0)
        return flow->areas[realm_of(flow, node->region)].start;
    return NONE;
}

static bool could_start(const Flow *flow, size_t station)
{
    const Node *node = flow_node(flow, station);
    return flow_station(flow, station)->host == NONE && !node->unmodelled && !node->is_implied &&
           node->kind != NODE_FLOW_FINAL && node->kind != NODE_ACTIVITY_FINAL;
}

static void guess_start(Flow *flow, Diagnostics *diagnostics, size_t station, const char *reason)
{
    const Station *first = flow_station(flow, station);
    diagnostics_warn(diagnostics, flow_node(flow, station)->position, "draw an initial node",
                     "there is no initial node, so %s starts: %s",
                     graph_describe_node(flow->arena, flow->graph, first->node), reason);
    flow_link(flow, realm_fork(flow, first->realm), station);
}

static void guess_starts(Flow *flow, Diagnostics *diagnostics, const bool *has_start)
{
    const Graph *graph = flow->graph;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        size_t station = flow_node_station(flow, node);
        if (!has_start[flow_station(flow, station)->realm] && could_start(flow, station) &&
            graph->nodes.items[node].in.count == 0)
            guess_start(flow, diagnostics, station, "no edge leads to it");
    }
    for (size_t node = 0; node < graph->nodes.count; node++) {
        size_t station = flow_node_station(flow, node);
        size_t realm = flow_station(flow, station)->realm;
        if (!has_start[realm] && could_start(flow, station) &&
            flow_station(flow, realm_fork(flow, realm))->next.count == 0)
            guess_start(flow, diagnostics, station, "it is drawn first");
    }
}

static void link_starts(Flow *flow, Diagnostics *diagnostics)
{
    const Graph *graph = flow->graph;
    bool *has_start = ARENA_ARRAY(flow->arena, bool, flow->session + 1);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        size_t station = flow_node_station(flow, i);
        size_t realm = flow_station(flow, station)->realm;
        size_t host = host_of(flow, node);
        has_start[realm] |= node->kind == NODE_INITIAL || node->starts_process;
        if (host != NONE)
            hang_beside(flow, host, station);
        else if (node->kind == NODE_INITIAL || node->starts_process)
            flow_link(flow, realm_fork(flow, realm), station);
    }
    if (!graph->is_bpmn)
        guess_starts(flow, diagnostics, has_start);
    for (size_t area = 0; area < flow->session; area++)
        if (graph->regions.items[area].kind == REGION_PROCESS)
            flow_link(flow, realm_fork(flow, flow->session), flow->areas[area].start);
    for (size_t area = 0; area <= flow->session; area++)
        if (is_realm(flow, area) && flow_station(flow, realm_fork(flow, area))->next.count == 0)
            add_after(flow, STATION_END, realm_fork(flow, area));
}

static bool realm_encloses(const Flow *flow, size_t outer, size_t inner)
{
    while (inner != outer && inner != flow->session)
        inner = realm_of(flow, flow->graph->regions.items[inner].parent);
    return inner == outer;
}

/* A token that came into a body sideways would run there with no scope to end. */
static void mark_edges_into_bodies(Flow *flow)
{
    for (size_t edge = 0; edge < flow->graph->edges.count; edge++) {
        Station *target = flow_station(flow, flow_station(flow, edge)->next.items[0]);
        if (flow->areas[target->realm].running != NONE && !target->unmodelled &&
            !realm_encloses(flow, target->realm, flow_station(flow, edge)->realm))
            target->unmodelled = "an edge into the middle of a sub-activity";
    }
}

static void warn_of_unmodelled(const Flow *flow, Diagnostics *diagnostics)
{
    for (size_t node = 0; node < flow->graph->nodes.count; node++) {
        const char *construct = flow_station(flow, flow_node_station(flow, node))->unmodelled;
        if (construct)
            diagnostics_warn(diagnostics, flow->graph->nodes.items[node].position,
                             "verdicts that depend on it are unknown", "not modelled: %s, at %s",
                             construct, graph_describe_node(flow->arena, flow->graph, node));
    }
}

Flow *flow_build(Arena *arena, Diagnostics *diagnostics, const Spec *spec)
{
    Flow *flow = ARENA_NEW(arena, Flow);
    *flow = (Flow){.arena = arena, .spec = spec, .graph = spec->graph};
    flow->session = spec->graph->regions.count;
    flow->areas = ARENA_ARRAY(arena, Area, flow->session + 1);
    add_drawn_stations(flow);
    add_realm_starts(flow);
    for (size_t node = 0; node < spec->graph->nodes.count; node++)
        link_way_out(flow, diagnostics, node);
    mark_edges_into_bodies(flow);
    warn_of_unmodelled(flow, diagnostics);
    link_starts(flow, diagnostics);
    flow_order(flow);
    flow_gather(flow, diagnostics);
    flow_break_instant_cycles(flow);
    flow_order(flow);
    flow_weigh(flow);
    flow_watch(flow);
    return flow;
}
