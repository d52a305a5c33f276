/* Lists the ways in which a step can begin, for each place that a token can get to. */
#include "protocol/chains.h"
#include "protocol/settle.h"

#include <stdlib.h>

typedef struct {
    Arena *scratch;
    Net *net;
    const Flow *flow;
    Settler *settler;
    ChainFinder *chains;
    IndexList places; /* those found to be used, in that order */
    bool *is_joining; /* by station: an inclusive join whose steps are listed */
    IndexList passes;
} Builder;

size_t net_tag(const Net *net, size_t transition)
{
    return net->flow->graph->nodes.count + transition;
}

size_t net_guess_tag(const Net *net)
{
    return net_tag(net, net->transitions.count);
}

static Opening opening_from(size_t source)
{
    return (Opening){.guard = expr_bool(true), .source = source, .action = NONE, .goal = NONE};
}

/* An action has one step for each message that it can take, and one if it needs none. */
static void add_action(Builder *job, Opening opening, bool takes_source)
{
    const Node *node = flow_node(job->flow, opening.action);
    size_t takes[] = {NONE, opening.source};
    if (node->receives.count == 0 || node->awaits_outside) {
        opening.takes = (IndexList){takes + 1, takes_source, 0};
        settle(job->settler, &opening);
    }
    for (size_t i = 0; i < node->receives.count; i++) {
        takes[0] = flow_channel_station(job->flow, node->receives.items[i]);
        opening.takes = (IndexList){takes, 1 + (size_t)takes_source, 0};
        if (node->starts_process && !takes_source)
            opening.source = takes[0];
        settle(job->settler, &opening);
    }
}

static void add_silent(Builder *job, Opening opening, size_t goal)
{
    opening.goal = goal;
    if (opening.takes.count == 0)
        opening.takes = (IndexList){&opening.source, 1, 0};
    if (opening.launches.count == 0)
        opening.launches = (IndexList){&opening.goal, 1, 0};
    settle(job->settler, &opening);
}

static void note_used(Builder *job, size_t place)
{
    if (!job->net->is_used[place])
        LIST_PUSH(job->scratch, &job->places, place);
    job->net->is_used[place] = true;
}

static void add_decision(Builder *job, size_t decision)
{
    size_t skip = job->net->cascades[decision].skip;
    if (skip != NONE)
        note_used(job, flow_past_passages(job->flow, skip));
    ChainList chains = chains_from(job->chains, decision);
    for (size_t i = 0; i < chains.count; i++) {
        const Chain *chain = &chains.items[i];
        Opening opening = opening_from(decision);
        chain_stations(job->chains, chain, &job->passes);
        opening.passes = job->passes;
        opening.guard = chain->guard;
        if (chain->performs) {
            opening.action = chain->end;
            add_action(job, opening, true);
        } else {
            add_silent(job, opening, chain->end);
        }
    }
}

static void add_watcher(Builder *job, size_t watcher)
{
    const Station *here = flow_station(job->flow, watcher);
    const Node *node = flow_node(job->flow, watcher);
    bool takes_host = node->attached_to != NONE && node->interrupts;
    Opening opening = opening_from(takes_host ? here->host : NONE);
    opening.action = watcher;
    opening.is_reaction = true;
    if (node->attached_to == NONE && node->watches_region == NONE) {
        opening.needs_empty = flow_filter_places(job->scratch, job->flow,
                                                 job->flow->areas[here->realm].places, false);
    } else if (here->enablers.count == 0) {
        return;
    } else if (!takes_host) {
        opening.needs_one_of = here->enablers;
    }
    if (here->spent != NONE)
        LIST_PUSH(job->scratch, &opening.needs_empty, here->spent);
    add_action(job, opening, takes_host);
}

static bool is_default(const Flow *flow, size_t edge)
{
    return flow->graph->edges.items[edge].branch == BRANCH_DEFAULT;
}

/* When an inclusive split takes, or leaves, a branch that is not its default. A guard decides,
 * prose leaves it free, and a branch with no condition beside one that has is always taken. */
static const Expr *inclusive_guard(const Flow *flow, size_t edge, bool taken, bool any_conditional)
{
    if (any_conditional && !flow->spec->edges[edge].has_condition)
        return expr_bool(taken);
    const Expr *open = flow_open(flow, edge);
    return taken || open == expr_bool(true) ? open : expr_not(flow->arena, open);
}

static void add_inclusive_split(Builder *job, size_t split)
{
    const Flow *flow = job->flow;
    IndexList branches = flow_station(flow, split)->next;
    size_t defaults = 0;
    size_t conditional = 0;
    for (size_t i = 0; i < branches.count; i++) {
        if (is_default(flow, branches.items[i]))
            defaults |= (size_t)1 << i;
        else if (flow->spec->edges[branches.items[i]].has_condition)
            conditional |= (size_t)1 << i;
    }
    for (size_t taken = 1; taken < (size_t)1 << branches.count; taken++) {
        bool falls_back = !(taken & (conditional ? conditional : ~defaults));
        if ((taken & defaults) != (falls_back ? defaults : 0))
            continue;
        Opening opening = opening_from(split);
        for (size_t i = 0; i < branches.count; i++) {
            size_t edge = branches.items[i];
            if (!is_default(flow, edge))
                opening.guard = expr_and(flow->arena, opening.guard,
                                         inclusive_guard(flow, edge, taken >> i & 1, conditional));
            if (taken >> i & 1)
                LIST_PUSH(job->scratch, &opening.launches, edge);
        }
        if (!expr_is_constant(opening.guard, false))
            add_silent(job, opening, split);
    }
}

/* Gives `input`'s bit to each station that leads to it without passing its join, and lists the
 * places among them. */
static void mark_upstream(Builder *job, size_t input, size_t bit, size_t *inputs_ahead,
                          IndexList *places)
{
    size_t join = flow_station(job->flow, input)->next.items[0];
    IndexList pending = {};
    LIST_PUSH(job->scratch, &pending, input);
    while (pending.count > 0) {
        size_t station = pending.items[--pending.count];
        if (station == NONE || station == join || inputs_ahead[station] & bit)
            continue;
        if (inputs_ahead[station] == 0 && flow_is_place(job->flow, station))
            LIST_PUSH(job->scratch, places, station);
        inputs_ahead[station] |= bit;
        const Station *here = flow_station(job->flow, station);
        LIST_PUSH(job->scratch, &pending, here->host);
        for (size_t i = 0; i < here->previous.count; i++)
            LIST_PUSH(job->scratch, &pending, here->previous.items[i]);
    }
}

/* BPMN 2.0, 13.3.3: it goes on with the inputs that have a token, unless some other token can get
 * to an empty input and to none of those. */
static void add_inclusive_join(Builder *job, size_t join)
{
    IndexList inputs = flow_station(job->flow, join)->previous;
    Arena *scratch = arena_new(job->scratch);
    size_t *inputs_ahead = ARENA_ARRAY(scratch, size_t, job->flow->stations.count);
    IndexList upstream = {};
    for (size_t i = 0; i < inputs.count; i++)
        mark_upstream(job, inputs.items[i], (size_t)1 << i, inputs_ahead, &upstream);
    Opening opening = opening_from(NONE);
    for (size_t full = 1; full < (size_t)1 << inputs.count; full++) {
        opening.takes.count = opening.needs_empty.count = 0;
        for (size_t i = 0; i < inputs.count; i++)
            if (full >> i & 1)
                LIST_PUSH(scratch, &opening.takes, inputs.items[i]);
        for (size_t i = 0; i < upstream.count; i++)
            if (!(inputs_ahead[upstream.items[i]] & full))
                LIST_PUSH(scratch, &opening.needs_empty, upstream.items[i]);
        opening.source = opening.takes.items[0];
        add_silent(job, opening, join);
    }
    arena_free(scratch);
}

static void add_steps_from(Builder *job, size_t place)
{
    const Station *here = flow_station(job->flow, place);
    size_t next = here->next.count > 0 ? here->next.items[0] : NONE;
    Opening opening = opening_from(place);
    switch (here->kind) {
    case STATION_ACTION:
        opening.action = place;
        add_action(job, opening, true);
        break;
    case STATION_DECISION:
    case STATION_EVENT_CHOICE:
        add_decision(job, place);
        break;
    case STATION_INCLUSIVE_SPLIT:
        add_inclusive_split(job, place);
        break;
    case STATION_WAIT:
        if (flow_partner(job->flow, place) == NONE && !job->is_joining[next]) {
            job->is_joining[next] = true;
            add_inclusive_join(job, next);
        }
        break;
    case STATION_ENTRY:
        opening.needs_empty = (IndexList){&next, 1, 0};
        add_silent(job, opening, next);
        break;
    default:
        break;
    }
}

static void note_uses(Builder *job, const Transition *transition)
{
    Net *net = job->net;
    for (size_t i = 0; i < transition->uses.count; i++) {
        const PlaceUse *use = &transition->uses.items[i];
        int64_t count = use->at_least > llabs(use->change) ? use->at_least : llabs(use->change);
        if (count > net->largest_count)
            net->largest_count = count;
        if (use->change > 0)
            note_used(job, use->place);
    }
}

static void list_travellers(Arena *arena, Net *net)
{
    net->travellers = ARENA_ARRAY(arena, IndexList, net->flow->stations.count);
    for (size_t i = 0; i < net->transitions.count; i++) {
        IndexList route = net->transitions.items[i].route;
        for (size_t j = 0; j < route.count; j++) {
            IndexList *list = &net->travellers[route.items[j]];
            if (list->count == 0 || list->items[list->count - 1] != i)
                LIST_PUSH(arena, list, i);
        }
    }
}

static void mark_beyond_model(Arena *arena, Arena *scratch, Net *net)
{
    const Flow *flow = net->flow;
    net->is_beyond_model = ARENA_ARRAY(arena, bool, flow->stations.count);
    for (size_t i = 0; i < flow->stations.count; i++)
        if (flow_station(flow, i)->unmodelled && flow_station(flow, i)->rank == NONE)
            flow_mark_downstream(flow, scratch, i, net->is_beyond_model);
}

const Net *net_build(Arena *arena, Diagnostics *diagnostics, const Spec *spec)
{
    const Flow *flow = flow_build(arena, diagnostics, spec);
    Net *net = ARENA_NEW(arena, Net);
    *net = (Net){.flow = flow,
                 .cascades = cascades_find(arena, flow),
                 .is_used = ARENA_ARRAY(arena, bool, flow->stations.count)};
    Arena *scratch = arena_new(arena);
    Builder job = {.scratch = scratch,
                   .net = net,
                   .flow = flow,
                   .settler = settler_new(scratch, diagnostics, net),
                   .chains = chain_finder_new(scratch, diagnostics, flow, net->cascades),
                   .is_joining = ARENA_ARRAY(scratch, bool, flow->stations.count)};
    settle_start(job.settler);
    note_uses(&job, &net->start);
    for (size_t i = 0; i < flow->order.count; i++) {
        const Station *here = flow_station(flow, flow->order.items[i]);
        if (here->kind == STATION_ACTION && here->host != NONE)
            add_watcher(&job, flow->order.items[i]);
    }
    for (size_t noted = 0, explored = 0;; explored++) {
        for (; noted < net->transitions.count; noted++)
            note_uses(&job, &net->transitions.items[noted]);
        if (explored == job.places.count)
            break;
        add_steps_from(&job, job.places.items[explored]);
    }
    list_travellers(arena, net);
    mark_beyond_model(arena, scratch, net);
    arena_free(scratch);
    return net;
}
