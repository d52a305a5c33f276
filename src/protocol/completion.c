/* `proper-completion`: no end event takes two tokens in one run of its process or sub-process. The
 * claim speaks of the past, so that the state need not remember which end events were reached. */
#include "protocol/checks.h"

/* How one step deals with an end event and with the start of its realm. */
typedef struct {
    bool restarts;
    bool ends_first; /* before any restart */
    bool ends_last;  /* after any restart */
    bool ends_twice;
} Passing;

typedef struct {
    Arena *scratch;
    const Flow *flow;
    size_t *seen_for; /* by station: the end event whose search last came to it, plus 1 */
    IndexList pending;
} Search;

/* Returns whether the station has now been come to by way of two of its branches. */
static bool step_back(Search *search, size_t end, size_t station)
{
    const Station *here = flow_station(search->flow, station);
    if (search->seen_for[station] == end + 1)
        return here->kind == STATION_FORK || here->kind == STATION_INCLUSIVE_SPLIT;
    search->seen_for[station] = end + 1;
    LIST_PUSH(search->scratch, &search->pending, station);
    return false;
}

/* Two tokens need a common origin: a fork, a watcher that leaves its host, or another realm. */
static bool may_take_two(Search *search, size_t end)
{
    const Flow *flow = search->flow;
    if (flow_station(flow, end)->weight > FULL_WEIGHT / 2)
        return false;
    search->pending.count = 0;
    step_back(search, end, end);
    while (search->pending.count > 0) {
        size_t station = search->pending.items[--search->pending.count];
        const Station *here = flow_station(flow, station);
        if (here->realm != flow_station(flow, end)->realm)
            return true;
        if (station == flow->areas[here->realm].start)
            continue;
        if (here->host != NONE && !flow_node(flow, station)->starts_process) {
            const Node *watcher = flow_node(flow, station);
            if (!watcher->interrupts || watcher->attached_to == NONE)
                return true;
            step_back(search, end, here->host);
        }
        for (size_t i = 0; i < here->previous.count; i++)
            if (step_back(search, end, here->previous.items[i]))
                return true;
    }
    return false;
}

static Passing passing_of(const Flow *flow, const Transition *transition, size_t end)
{
    size_t start = flow->areas[flow_station(flow, end)->realm].start;
    bool counts = flow_station(flow, end)->kind != STATION_ACTION || transition->action == end;
    Passing passing = {};
    for (size_t i = 0; i < transition->route.count; i++) {
        if (transition->route.items[i] == start) {
            passing.restarts = true;
            passing.ends_last = false;
        } else if (transition->route.items[i] == end && counts) {
            passing.ends_twice |= passing.ends_last;
            passing.ends_first |= !passing.restarts;
            passing.ends_last = true;
            counts = transition->action != end;
        }
    }
    return passing;
}

static const Expr *takes_a_second_token(Arena *arena, const Protocol *protocol, size_t end)
{
    const Net *net = protocol->net;
    Passing at_start = passing_of(net->flow, &net->start, end);
    if (at_start.ends_twice)
        return expr_bool(true);
    IndexList first = {};
    IndexList last = {};
    IndexList twice = {};
    for (size_t i = 0; i < net->travellers[end].count; i++) {
        size_t transition = net->travellers[end].items[i];
        Passing passing = passing_of(net->flow, &net->transitions.items[transition], end);
        if (passing.ends_first)
            LIST_PUSH(arena, &first, transition);
        if (passing.ends_last)
            LIST_PUSH(arena, &last, transition);
        if (passing.ends_twice)
            LIST_PUSH(arena, &twice, transition);
    }
    size_t start = net->flow->areas[flow_station(net->flow, end)->realm].start;
    const Expr *restarts = protocol_takes(arena, protocol, net->travellers[start]);
    const Expr *ended = expr_binary(arena, EXPR_SINCE, expr_not(arena, restarts),
                                    protocol_takes(arena, protocol, last));
    const Expr *has_ended = expr_unary(arena, EXPR_PREVIOUSLY, ended);
    if (at_start.ends_last) {
        const Expr *restarted = expr_unary(arena, EXPR_ONCE, restarts);
        has_ended = expr_or(arena, has_ended,
                            expr_not(arena, expr_unary(arena, EXPR_PREVIOUSLY, restarted)));
    }
    return expr_or(arena, protocol_takes(arena, protocol, twice),
                   expr_and(arena, protocol_takes(arena, protocol, first), has_ended));
}

Requirement check_proper_completion(Arena *arena, const Protocol *protocol)
{
    const Flow *flow = protocol->net->flow;
    Requirement check = {.name = "proper-completion"};
    Search search = {.scratch = arena_new(arena), .flow = flow};
    search.seen_for = ARENA_ARRAY(search.scratch, size_t, flow->stations.count);
    for (size_t node = 0; node < flow->graph->nodes.count; node++) {
        size_t end = flow_node_station(flow, node);
        if (flow->graph->nodes.items[node].end_event == NONE || !may_take_two(&search, end))
            continue;
        check_forbid(arena, protocol, &check, takes_a_second_token(arena, protocol, end), node,
                     string_format(arena, "%s can take two tokens in one run of its process",
                                   graph_describe_node(arena, flow->graph, node)));
    }
    check_leave_open(arena, protocol, &check);
    arena_free(search.scratch);
    return check;
}
