/* Tells where tokens are, and why they cannot move, in the diagram's own words. */
#include "protocol/words.h"

#include "protocol/seating.h"
#include "system/interpreter.h"

#include <inttypes.h>

enum { MAX_NAMED = 4, MAX_IMPLIED_SKIPPED = 64 };

size_t words_node_at(const Flow *flow, size_t station)
{
    const Graph *graph = flow->graph;
    size_t node = station < graph->edges.count ? graph->edges.items[station].target
                                               : flow_station(flow, station)->node;
    if (node == NONE || flow_is_place(flow, station))
        return node;
    for (size_t skipped = 0; skipped < MAX_IMPLIED_SKIPPED; skipped++) {
        const Node *here = &graph->nodes.items[node];
        if (!here->is_implied || here->out.count != 1 || here->kind == NODE_BAR)
            break;
        node = graph->edges.items[here->out.items[0]].target;
    }
    return node;
}

static const char *describe(Arena *arena, const Flow *flow, size_t station)
{
    return graph_describe_node(arena, flow->graph, words_node_at(flow, station));
}

const char *words_action(Arena *arena, const Flow *flow, size_t action)
{
    const char *name = node_name(flow_node(flow, action));
    return *name ? name : describe(arena, flow, action);
}

static const char *channel_name(const Flow *flow, size_t channel)
{
    const char *name = flow->graph->channels.items[channel].name;
    return name ? name : "";
}

static size_t channel_at(const Flow *flow, size_t place)
{
    bool is_channel = flow_station(flow, place)->kind == STATION_CHANNEL;
    return is_channel ? place - flow_channel_station(flow, 0) : NONE;
}

const char *words_place_name(Arena *arena, const Flow *flow, size_t place)
{
    static const char *const kinds[] = {[STATION_ACTION] = "action",
                                        [STATION_DECISION] = "decision",
                                        [STATION_EVENT_CHOICE] = "gateway",
                                        [STATION_INCLUSIVE_SPLIT] = "split",
                                        [STATION_WAIT] = "join",
                                        [STATION_ENTRY] = "before",
                                        [STATION_RUNNING] = "in",
                                        [STATION_CHANNEL] = "message",
                                        [STATION_SPENT] = "after"};
    StationKind kind = flow_station(flow, place)->kind;
    const char *name = kind == STATION_CHANNEL ? channel_name(flow, channel_at(flow, place))
                                               : node_name(flow_node(flow, place));
    if (!*name)
        return kinds[kind];
    return kind == STATION_ACTION ? name : string_format(arena, "%s %s", kinds[kind], name);
}

/* The edge by which tokens come to an input of a join; the first, if several merge there. */
static size_t edge_into(const Flow *flow, size_t station)
{
    while (flow_station(flow, station)->kind != STATION_EDGE)
        station = flow_station(flow, station)->previous.items[0];
    return station;
}

/* The last drawn node before an edge. */
static const char *describe_origin(Arena *arena, const Flow *flow, size_t edge)
{
    const Graph *graph = flow->graph;
    size_t node = graph->edges.items[edge].source;
    for (size_t skipped = 0; skipped < MAX_IMPLIED_SKIPPED; skipped++) {
        const Node *here = &graph->nodes.items[node];
        if (!here->is_implied || here->in.count == 0)
            break;
        node = graph->edges.items[here->in.items[0]].source;
    }
    return graph_describe_node(arena, graph, node);
}

const char *words_where(Arena *arena, const Flow *flow, size_t station)
{
    StationKind kind = flow_station(flow, station)->kind;
    const char *node = describe(arena, flow, station);
    if (kind == STATION_WAIT || kind == STATION_EDGE)
        return string_format(arena, "on the edge from %s to %s",
                             describe_origin(arena, flow, edge_into(flow, station)), node);
    bool is_ahead = flow_node(flow, station)->kind == NODE_DIAMOND ||
                    flow_node(flow, station)->kind == NODE_EVENT_CHOICE ||
                    station == flow_node_station(flow, flow_station(flow, station)->node);
    const char *relation = kind == STATION_RUNNING ? "in" : is_ahead ? "before" : "after";
    return string_format(arena, "%s %s", relation, node);
}

/* `a`, `a or b`, `a, b, c, d or 7 more`. */
static const char *enumerate(Arena *arena, StringList items, const char *conjunction)
{
    Text text = {.arena = arena};
    size_t named = items.count > MAX_NAMED + 1 ? MAX_NAMED : items.count;
    for (size_t i = 0; i < named; i++) {
        if (i > 0 && i + 1 == items.count)
            text_addf(&text, " %s ", conjunction);
        else if (i > 0)
            text_add(&text, ", ");
        text_add(&text, items.items[i]);
    }
    if (named < items.count)
        text_addf(&text, " %s %zu more", conjunction, items.count - named);
    return text_string(&text);
}

const char *words_assigned(Arena *arena, const Flow *flow, size_t node)
{
    AssignmentList effects = flow->spec->nodes[node].assignments;
    StringList names = {};
    for (size_t i = 0; i < effects.count; i++) {
        const Variable *variable = &flow->spec->base.variables.items[effects.items[i].variable];
        if (variable->role == ROLE_DATA)
            LIST_PUSH(arena, &names, variable->name);
    }
    return names.count > 0 ? enumerate(arena, names, "or") : "a value";
}

const char *words_message(Arena *arena, const Flow *flow, size_t channel)
{
    IndexList senders = flow->senders[channel];
    IndexList lanes = {};
    StringList names = {};
    for (size_t i = 0; i < senders.count; i++) {
        size_t lane = flow->graph->nodes.items[senders.items[i]].lane;
        if (lane != NONE && index_list_find(&lanes, lane) != NONE)
            continue;
        LIST_PUSH(arena, &lanes, lane);
        LIST_PUSH(arena, &names,
                  lane == NONE ? graph_describe_node(arena, flow->graph, senders.items[i])
                               : flow->graph->lanes.items[lane].name);
    }
    const char *name = channel_name(flow, channel);
    const char *message = *name ? string_format(arena, "message \"%s\"", name) : "a message";
    return names.count == 0
               ? message
               : string_format(arena, "%s from %s", message, enumerate(arena, names, "or"));
}

const char *words_pile(Arena *arena, const Flow *flow, size_t place)
{
    size_t channel = channel_at(flow, place);
    if (channel == NONE)
        return string_format(arena, "tokens can pile up %s", words_where(arena, flow, place));
    return string_format(arena, "%s can pile up unread", words_message(arena, flow, channel));
}

const char *words_ceiling(Arena *arena, const Flow *flow, size_t place, int64_t ceiling)
{
    size_t channel = channel_at(flow, place);
    const char *what =
        channel == NONE
            ? string_format(arena, "tokens %s", words_where(arena, flow, place))
            : string_format(arena, "unread copies of %s", words_message(arena, flow, channel));
    return string_format(arena, "the %s are also counted only up to %" PRId64, what, ceiling);
}

static void add_holding(Arena *arena, const Flow *flow, HoldingList *holdings, size_t place,
                        Holding holding)
{
    const Station *here = flow_station(flow, place);
    if (flow_stands_for_several(flow, place)) {
        IndexList below = flow_station(flow, here->previous.items[0])->previous;
        for (size_t i = 0; i < below.count; i++)
            add_holding(arena, flow, holdings, below.items[i], holding);
        return;
    }
    holding.node = here->node;
    holding.edge = here->kind == STATION_WAIT ? edge_into(flow, place) : NONE;
    holding.channel = channel_at(flow, place);
    holding.text =
        holding.channel == NONE
            ? words_where(arena, flow, place)
            : string_format(arena, "%s unread", words_message(arena, flow, holding.channel));
    if (holding.count > 1)
        holding.text = string_format(arena, "%s (%" PRId64 "%s)", holding.text, holding.count,
                                     holding.or_more ? " or more" : "");
    LIST_PUSH(arena, holdings, holding);
}

/* The places in which a session has tokens or messages. */
static IndexList held_places(Arena *arena, const Protocol *protocol, const int64_t *state,
                             size_t session)
{
    IndexList places = {};
    for (size_t i = 0; i < protocol->seating->stores.count; i++) {
        const Store *store = &protocol->seating->stores.items[i];
        int64_t value = state[system_slot(&protocol->system, store->variable, session)];
        if (value > 0)
            LIST_PUSH(arena, &places, store->places.items[store->is_counter ? 0 : value - 1]);
    }
    return places;
}

HoldingList protocol_holdings(Arena *arena, const Protocol *protocol, const int64_t *state,
                              size_t session)
{
    const Seating *seating = protocol->seating;
    IndexList places = held_places(arena, protocol, state, session);
    HoldingList holdings = {};
    for (size_t i = 0; i < places.count; i++) {
        int64_t count = seating_count(seating, &protocol->system, state, places.items[i], session);
        bool or_more = seating->room.saturates && count == seating->room.capacity;
        if (flow_station(protocol->net->flow, places.items[i])->kind != STATION_SPENT)
            add_holding(arena, protocol->net->flow, &holdings, places.items[i],
                        (Holding){.count = count, .or_more = or_more});
    }
    return holdings;
}

typedef struct {
    Arena *arena;
    const Protocol *protocol;
    const Flow *flow;
    const int64_t *state;
    size_t session;
} Scene;

static void list_missing(const Scene *scene, size_t join, StringList *origins)
{
    const Flow *flow = scene->flow;
    IndexList inputs = flow_station(flow, join)->previous;
    for (size_t i = 0; i < inputs.count; i++) {
        size_t input = inputs.items[i];
        if (seating_count(scene->protocol->seating, &scene->protocol->system, scene->state, input,
                          scene->session) > 0)
            continue;
        if (flow_stands_for_several(flow, input))
            list_missing(scene, flow_station(flow, input)->previous.items[0], origins);
        else
            LIST_PUSH(scene->arena, origins,
                      describe_origin(scene->arena, flow, edge_into(flow, input)));
    }
}

static size_t whole_join(const Flow *flow, size_t wait)
{
    while (flow_wait_above(flow, wait) != NONE)
        wait = flow_wait_above(flow, wait);
    return flow_station(flow, wait)->next.items[0];
}

static void list_awaited(const Scene *scene, size_t action, StringList *messages)
{
    if (flow_station(scene->flow, action)->kind != STATION_ACTION)
        return;
    IndexList receives = flow_node(scene->flow, action)->receives;
    for (size_t i = 0; i < receives.count; i++)
        LIST_PUSH(scene->arena, messages,
                  words_message(scene->arena, scene->flow, receives.items[i]));
}

static bool is_true(const Scene *scene, const Expr *condition)
{
    return interpreter_value(scene->arena, &scene->protocol->system, condition, scene->state,
                             scene->session, nullptr);
}

static bool has_open_branch(const Scene *scene, size_t decision)
{
    IndexList branches = flow_station(scene->flow, decision)->next;
    for (size_t i = 0; i < branches.count; i++)
        if (is_true(scene, flow_open(scene->flow, branches.items[i])))
            return true;
    return false;
}

/* What follows "waits at the node". */
static const char *reason_to_wait(const Scene *scene, size_t place)
{
    Arena *arena = scene->arena;
    const Station *here = flow_station(scene->flow, place);
    StringList awaited = {};
    if (here->kind == STATION_WAIT) {
        list_missing(scene, whole_join(scene->flow, place), &awaited);
        return string_format(arena, " for %s from %s", awaited.count == 1 ? "a token" : "tokens",
                             enumerate(arena, awaited, "and"));
    }
    if (here->kind == STATION_ENTRY)
        return ", which is busy";
    if (here->kind == STATION_ACTION &&
        !is_true(scene, scene->flow->spec->nodes[here->node].in_range))
        return string_format(arena, ", which would take %s out of range or divide by zero",
                             words_assigned(arena, scene->flow, here->node));
    list_awaited(scene, place, &awaited);
    for (size_t i = 0; i < here->next.count && here->kind == STATION_EVENT_CHOICE; i++)
        list_awaited(scene, flow_past_passages(scene->flow, here->next.items[i]), &awaited);
    if (awaited.count > 0)
        return string_format(arena, " for %s", enumerate(arena, awaited, "or"));
    if (here->kind == STATION_ACTION)
        return " for the other sessions to get there";
    return has_open_branch(scene, place)
               ? ", where each open branch leads to an effect out of range"
               : ", where no branch is open";
}

static Wait explain_place(const Scene *scene, size_t place)
{
    const Flow *flow = scene->flow;
    const Node *node = flow_node(flow, place);
    const Station *here = flow_station(flow, place);
    const char *who = node->lane != NONE && here->kind != STATION_WAIT
                          ? flow->graph->lanes.items[node->lane].name
                          : "a token";
    bool is_past = here->kind == STATION_DECISION && node->kind != NODE_DIAMOND;
    return (Wait){string_format(scene->arena, "%s waits %s %s%s", who, is_past ? "after" : "at",
                                describe(scene->arena, flow, place), reason_to_wait(scene, place)),
                  here->node, node->position};
}

WaitList protocol_explain_deadlock(Arena *arena, const Protocol *protocol, const int64_t *state)
{
    const Flow *flow = protocol->net->flow;
    WaitList waits = {};
    Arena *scratch = arena_new(arena);
    Map told = {};
    for (size_t session = 1; session <= protocol->system.session_count; session++) {
        Scene scene = {arena_new(scratch), protocol, flow, state, session};
        IndexList places = held_places(scene.arena, protocol, state, session);
        for (size_t i = 0; i < places.count; i++) {
            const Station *here = flow_station(flow, places.items[i]);
            if (here->is_inert || here->kind == STATION_RUNNING || here->kind == STATION_CHANNEL)
                continue;
            Wait wait = explain_place(&scene, places.items[i]);
            if (map_get(&told, wait.text) != NONE)
                continue;
            map_put(scratch, &told, wait.text, session);
            wait.text = protocol->system.session_count == 1
                            ? string_copy(arena, wait.text)
                            : string_format(arena, "in session %zu, %s", session, wait.text);
            LIST_PUSH(arena, &waits, wait);
        }
        arena_free(scene.arena);
    }
    arena_free(scratch);
    return waits;
}
