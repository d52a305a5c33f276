#include "protocol/checks.h"

#include "protocol/words.h"

static void add_claim(Arena *arena, const Protocol *protocol, Requirement *check, Claim claim)
{
    const Graph *graph = protocol->spec->graph;
    claim.agent = NONE;
    claim.position = claim.node == NONE ? graph->position : graph->nodes.items[claim.node].position;
    LIST_PUSH(arena, &check->claims, claim);
}

void check_forbid(Arena *arena, const Protocol *protocol, Requirement *check, const Expr *condition,
                  size_t node, const char *failure)
{
    if (!expr_is_constant(condition, false))
        add_claim(
            arena, protocol, check,
            (Claim){.kind = CLAIM_NEVER, .formula = condition, .failure = failure, .node = node});
}

void check_leave_open(Arena *arena, const Protocol *protocol, Requirement *check)
{
    if (check->claims.count == 0)
        add_claim(
            arena, protocol, check,
            (Claim){.kind = CLAIM_NEVER, .formula = expr_bool(false), .failure = "", .node = NONE});
}

static const Expr *is_final(Arena *arena)
{
    return expr_make(arena, (Expr){.kind = EXPR_PREDICATE, .id = PREDICATE_FINAL});
}

static Requirement no_deadlock(Arena *arena, const Protocol *protocol)
{
    Requirement check = {.name = "no-deadlock", .treatment = TREATMENT_DEAD_ENDS};
    const Expr *stuck = expr_make(arena, (Expr){.kind = EXPR_STUCK});
    check_forbid(arena, protocol, &check, expr_and(arena, stuck, expr_not(arena, is_final(arena))),
                 NONE, "tokens can be left with no step to take");
    return check;
}

static bool is_on_route(IndexList route, size_t station)
{
    return index_list_find(&route, station) != NONE;
}

/* The way out that a reader adds after `repeat while (true)` is no end. */
static bool has_end(const Net *net)
{
    const Flow *flow = net->flow;
    for (size_t i = 0; i < flow->stations.count; i++) {
        const Station *here = flow_station(flow, i);
        if ((here->kind != STATION_END && here->kind != STATION_STOP) || here->node == NONE ||
            flow->areas[here->realm].running != NONE)
            continue;
        const Node *node = flow_node(flow, i);
        bool is_drawn = !node->is_implied && node->kind != NODE_DIAMOND;
        if (is_drawn || net->travellers[i].count > 0 || is_on_route(net->start.route, i))
            return true;
    }
    return false;
}

static Requirement can_finish(Arena *arena, const Protocol *protocol)
{
    Requirement check = {.name = "can-finish", .treatment = TREATMENT_DEAD_ENDS};
    const Expr *formula = is_final(arena);
    const ExprKind operators[] = {EXPR_EVENTUALLY, EXPR_SOME_PATH, EXPR_ALWAYS, EXPR_ALL_PATHS};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        formula = expr_unary(arena, operators[i], formula);
    add_claim(arena, protocol, &check,
              (Claim){.kind = CLAIM_HOLDS_WITHOUT_FAIRNESS,
                      .formula = formula,
                      .failure = "a state can be reached from which no run finishes",
                      .node = NONE});
    return check;
}

static Requirement no_dead_action(Arena *arena, const Protocol *protocol)
{
    Requirement check = {.name = "no-dead-action"};
    const Graph *graph = protocol->spec->graph;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        if (graph->nodes.items[node].kind != NODE_ACTION || graph->nodes.items[node].is_event)
            continue;
        IndexList tags = {arena_copy(arena, &node, 1, sizeof node), 1, 0};
        add_claim(arena, protocol, &check,
                  (Claim){.kind = CLAIM_SOMETIMES,
                          .formula = expr_make(arena, (Expr){.kind = EXPR_STEP, .ids = tags}),
                          .failure = string_format(arena, "%s can never be performed",
                                                   graph_describe_node(arena, graph, node)),
                          .node = node});
    }
    return check;
}

static Requirement in_range(Arena *arena, const Protocol *protocol)
{
    Requirement check = {.name = "in-range"};
    const Net *net = protocol->net;
    const Graph *graph = protocol->spec->graph;
    bool has_effects = false;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        const Expr *fits = protocol->spec->nodes[node].in_range;
        if (graph->nodes.items[node].kind != NODE_ACTION || expr_is_constant(fits, true))
            continue;
        has_effects = true;
        size_t action = flow_node_station(net->flow, node);
        ExprList ready = {};
        for (size_t i = 0; i < net->travellers[action].count; i++) {
            size_t transition = net->travellers[action].items[i];
            if (net->transitions.items[transition].action == action)
                LIST_PUSH(arena, &ready, protocol->ready[transition]);
        }
        check_forbid(
            arena, protocol, &check,
            expr_and(arena, expr_any(arena, ready.items, ready.count), expr_not(arena, fits)), node,
            string_format(arena, "%s can take %s out of range, or divide by zero",
                          graph_describe_node(arena, graph, node),
                          words_assigned(arena, net->flow, node)));
    }
    if (has_effects)
        check_leave_open(arena, protocol, &check);
    return check;
}

static size_t first_sender(const Flow *flow, size_t channel)
{
    IndexList senders = flow->senders[channel];
    return senders.count > 0 ? senders.items[0] : NONE;
}

static Requirement messages_read(Arena *arena, const Protocol *protocol)
{
    Requirement advice = {.name = "messages-read", .kind = REQUIREMENT_ADVICE};
    const Flow *flow = protocol->net->flow;
    const Expr *done =
        expr_make(arena, (Expr){.kind = EXPR_PREDICATE, .id = PREDICATE_DONE, .per_session = true});
    for (size_t channel = 0; channel < flow->graph->channels.count; channel++) {
        const Expr *is_held = protocol->seating->seats[flow_channel_station(flow, channel)].is_held;
        if (!flow->graph->channels.items[channel].is_fleeting)
            check_forbid(arena, protocol, &advice, expr_and(arena, is_held, done),
                         first_sender(flow, channel),
                         string_format(arena, "%s can be left unread at the end",
                                       words_message(arena, flow, channel)));
    }
    return advice;
}

/* An engine would start a second instance at once, so say where troth makes it wait. */
static Requirement one_instance(Arena *arena, const Protocol *protocol)
{
    Requirement advice = {.name = "one-instance", .kind = REQUIREMENT_ADVICE};
    const Flow *flow = protocol->net->flow;
    for (size_t index = 0; index < flow->graph->nodes.count; index++) {
        const Node *node = &flow->graph->nodes.items[index];
        if (!node->starts_process)
            continue;
        IndexList channels = {};
        for (size_t i = 0; i < node->receives.count; i++)
            LIST_PUSH(arena, &channels, flow_channel_station(flow, node->receives.items[i]));
        size_t realm = flow_station(flow, flow_node_station(flow, index))->realm;
        IndexList live = flow_filter_places(arena, flow, flow->areas[realm].places, false);
        const Expr *at_ease = expr_or(arena, seating_all_empty(arena, protocol->seating, channels),
                                      seating_all_empty(arena, protocol->seating, live));
        check_forbid(arena, protocol, &advice, expr_not(arena, at_ease), index,
                     string_format(arena,
                                   "a message for %s can come while its process runs; the next "
                                   "instance is taken to wait until that one has ended",
                                   graph_describe_node(arena, flow->graph, index)));
    }
    return advice;
}

const Expr *checks_instances_overlap(Arena *arena, const Protocol *protocol)
{
    const Graph *graph = protocol->spec->graph;
    for (size_t node = 0; node < graph->nodes.count; node++)
        if (graph->nodes.items[node].stands_for_several)
            return expr_bool(true);
    Requirement waits = one_instance(arena, protocol);
    const Expr *any = expr_bool(false);
    for (size_t i = 0; i < waits.claims.count; i++)
        any = expr_or(arena, any, waits.claims.items[i].formula);
    return any;
}

RequirementList checks_list(Arena *arena, const Protocol *protocol)
{
    const Spec *spec = protocol->spec;
    RequirementList list = {};
    LIST_PUSH(arena, &list, no_deadlock(arena, protocol));
    if (has_end(protocol->net))
        LIST_PUSH(arena, &list, can_finish(arena, protocol));
    LIST_PUSH(arena, &list, no_dead_action(arena, protocol));
    LIST_PUSH(arena, &list, check_safe(arena, protocol));
    LIST_PUSH(arena, &list, (Requirement){.name = "bounded", .treatment = TREATMENT_CAPACITY});
    LIST_PUSH(arena, &list, in_range(arena, protocol));
    LIST_PUSH(arena, &list, spec->commitments_well_used);
    LIST_PUSH(arena, &list, spec->commitments_kept);
    if (spec->graph->is_bpmn)
        LIST_PUSH(arena, &list, check_proper_completion(arena, protocol));
    LIST_PUSH(arena, &list, messages_read(arena, protocol));
    LIST_PUSH(arena, &list, one_instance(arena, protocol));
    for (size_t i = 0; i < spec->properties.count; i++)
        LIST_PUSH(arena, &list, spec->properties.items[i]);
    return list;
}
