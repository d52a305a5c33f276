#include "protocol/settle.h"

#include "protocol/ledger.h"

enum { WORK_PER_TRANSITION = 20 };

/* A body that may have emptied, since a token of this weight left it. */
typedef struct {
    size_t realm;
    uint64_t weight;
} Departure;

struct Settler {
    Arena *scratch;
    Net *net;
    const Flow *flow;
    Ledger ledger;
    Transition step;      /* its lists are reused from run to run */
    size_t *travelled_in; /* by edge: the last run in which a token did */
    bool is_disturbed;

    /* What is still to happen, in this order. */
    IndexList moving;
    IndexList waiting; /* inputs of joins that a token has come to */
    IndexList interrupts;
    IndexList stops;
    LIST(Departure) departures;
};

Settler *settler_new(Arena *scratch, Diagnostics *diagnostics, Net *net)
{
    Settler *job = ARENA_NEW(scratch, Settler);
    *job = (Settler){.scratch = scratch,
                     .net = net,
                     .flow = net->flow,
                     .ledger = ledger_new(scratch, diagnostics, net->flow),
                     .travelled_in = ARENA_ARRAY(scratch, size_t, net->flow->graph->edges.count)};
    return job;
}

static void visit(Settler *job, size_t station)
{
    ledger_spend(&job->ledger, 1);
    LIST_PUSH(job->scratch, &job->step.route, station);
    bool only_rests =
        flow_station(job->flow, station)->kind == STATION_ACTION && station != job->step.action;
    if (job->step.doubt == NONE && !only_rests && flow_unmodelled(job->flow, station))
        job->step.doubt = station;
    if (!job->is_disturbed)
        job->step.undisturbed = job->step.route.count;
}

/* Notes for `safe` that a token comes to a place, whether or not it stays. */
static void meet(Settler *job, size_t place)
{
    const PlaceUse *use = ledger_find(&job->ledger, place);
    if (use && use->change > 0)
        job->step.doubled = place;
    else if ((!use || use->change == 0) &&
             (ledger_surely_holds(&job->ledger, place) || ledger_may_hold(&job->ledger, place)))
        LIST_PUSH(job->scratch, &job->step.meetings, place);
}

static void launch(Settler *job, IndexList stations)
{
    for (size_t i = stations.count; i-- > 0;)
        LIST_PUSH(job->scratch, &job->moving, stations.items[i]);
}

static void depart(Settler *job, size_t realm, uint64_t weight)
{
    bool is_listed = false;
    for (size_t i = 0; i < job->departures.count; i++)
        is_listed |= job->departures.items[i].realm == realm;
    if (job->flow->areas[realm].running != NONE && !is_listed)
        LIST_PUSH(job->scratch, &job->departures, (Departure){realm, weight});
}

static bool is_awaited(Settler *job, size_t channel)
{
    const Flow *flow = job->flow;
    for (size_t i = 0; i < flow->receivers[channel].count; i++) {
        size_t receiver = flow_node_station(flow, flow->receivers[channel].items[i]);
        if (flow_node(flow, receiver)->starts_process ||
            ledger_any_holds(&job->ledger, flow_station(flow, receiver)->enablers, EITHER))
            return true;
    }
    return false;
}

static void send_messages(Settler *job, size_t station)
{
    const Flow *flow = job->flow;
    size_t node = flow_station(flow, station)->node;
    if (node == NONE || flow_node_station(flow, node) != station)
        return;
    IndexList sends = flow->graph->nodes.items[node].sends;
    for (size_t i = 0; i < sends.count; i++) {
        size_t place = flow_channel_station(flow, sends.items[i]);
        /* Each fleeting message starts a process, but a waiting token takes only one. */
        bool is_lost =
            flow->graph->channels.items[sends.items[i]].is_fleeting &&
            (!is_awaited(job, sends.items[i]) ||
             (flow_station(flow, place)->is_inert && ledger_holds(&job->ledger, place, EITHER)));
        if (!is_lost)
            ledger_use(&job->ledger, place)->change++;
    }
}

/* The places of a realm that can hold a token beside one of this weight. */
static IndexList places_beside(const Flow *flow, size_t realm, uint64_t weight)
{
    IndexList places = flow->areas[realm].places;
    size_t count = 0;
    while (count < places.count &&
           flow_station(flow, places.items[count])->weight <= FULL_WEIGHT - weight)
        count++;
    return (IndexList){places.items, count, 0};
}

static void enter_scope(Settler *job, size_t entry)
{
    size_t running = flow_station(job->flow, entry)->next.items[0];
    meet(job, running);
    if (ledger_holds(&job->ledger, running, EITHER))
        ledger_use(&job->ledger, entry)->change++;
    else
        LIST_PUSH(job->scratch, &job->moving, running);
}

static void start_body(Settler *job, size_t running)
{
    size_t body = flow_node(job->flow, running)->body;
    size_t kept = 0;
    for (size_t i = 0; i < job->departures.count; i++)
        if (job->departures.items[i].realm != body)
            job->departures.items[kept++] = job->departures.items[i];
    job->departures.count = kept;
    ledger_note_idle(&job->ledger, body);
    ledger_use(&job->ledger, running)->change++;
    LIST_PUSH(job->scratch, &job->moving, job->flow->areas[body].start);
}

static void leave_edge(Settler *job, size_t edge)
{
    const Station *here = flow_station(job->flow, edge);
    if (flow_station(job->flow, here->next.items[0])->realm != here->realm)
        depart(job, here->realm, here->weight);
    ledger_clear_all(&job->ledger, here->lapses);
    launch(job, here->next);
}

static void travel(Settler *job, size_t edge)
{
    if (job->travelled_in[edge] == job->ledger.run && job->step.doubled == NONE)
        job->step.doubled = edge;
    job->travelled_in[edge] = job->ledger.run;
    if (job->flow->graph->edges.items[edge].interrupts != NONE)
        LIST_PUSH(job->scratch, &job->interrupts, edge);
    else
        leave_edge(job, edge);
}

static void arrive(Settler *job, size_t station)
{
    const Station *here = flow_station(job->flow, station);
    visit(job, station);
    switch (here->kind) {
    case STATION_EDGE:
        travel(job, station);
        break;
    case STATION_FORK:
    case STATION_JOIN:
    case STATION_INCLUSIVE_JOIN:
        ledger_clear_all(&job->ledger, here->lapses);
        launch(job, here->next);
        break;
    case STATION_END:
        send_messages(job, station);
        depart(job, here->realm, here->weight);
        break;
    case STATION_STOP:
        send_messages(job, station);
        LIST_PUSH(job->scratch, &job->stops, station);
        break;
    case STATION_ENTRY:
        enter_scope(job, station);
        break;
    case STATION_RUNNING:
        start_body(job, station);
        break;
    default:
        if (!flow_stands_for_several(job->flow, station))
            meet(job, station);
        ledger_use(&job->ledger, station)->change++;
        /* It may yet complete a join and go on, so its weight rules nothing out. */
        if (here->is_inert)
            depart(job, here->realm, 0);
        if (here->kind == STATION_WAIT && flow_partner(job->flow, station) != NONE)
            LIST_PUSH(job->scratch, &job->waiting, station);
    }
}

/* Joins are tried in order, so that none asks for a token that is still on its way. Before the
 * step no join was complete, so only a token that has just come can complete one. */
static void try_first_join(Settler *job)
{
    const Flow *flow = job->flow;
    size_t *waits = job->waiting.items;
    size_t first = 0;
    size_t first_rank = NONE;
    for (size_t i = 0; i < job->waiting.count; i++) {
        size_t rank = flow_station(flow, flow_station(flow, waits[i])->next.items[0])->rank;
        if (rank < first_rank) {
            first_rank = rank;
            first = i;
        }
    }
    size_t wait = waits[first];
    waits[first] = waits[--job->waiting.count];
    if (ledger_use(&job->ledger, wait)->change > 0 &&
        ledger_holds(&job->ledger, flow_partner(flow, wait), EITHER)) {
        ledger_take(&job->ledger, wait);
        ledger_take(&job->ledger, flow_partner(flow, wait));
        launch(job, flow_station(flow, wait)->next);
    }
}

static void interrupt(Settler *job, size_t edge)
{
    const Area *area = &job->flow->areas[job->flow->graph->edges.items[edge].interrupts];
    ledger_clear_all(&job->ledger, area->members);
    if (area->running != NONE)
        ledger_clear(&job->ledger, area->running);
    leave_edge(job, edge);
}

static void stop(Settler *job, size_t station)
{
    const Station *here = flow_station(job->flow, station);
    ledger_clear_all(&job->ledger, places_beside(job->flow, here->realm, here->weight));
    depart(job, here->realm, here->weight);
}

static void end_body_if_empty(Settler *job, Departure departure)
{
    size_t running = job->flow->areas[departure.realm].running;
    const PlaceUse *use = ledger_find(&job->ledger, running);
    if (use && !ledger_surely_holds(&job->ledger, running) && (use->is_cleared || use->change < 0))
        return;
    IndexList beside = places_beside(job->flow, departure.realm, departure.weight);
    if (ledger_any_holds(&job->ledger, flow_filter_places(job->scratch, job->flow, beside, false),
                         EITHER) ||
        !ledger_holds(&job->ledger, running, YES))
        return;
    ledger_clear_all(&job->ledger,
                     flow_filter_places(job->scratch, job->flow,
                                        job->flow->areas[departure.realm].places, true));
    ledger_take(&job->ledger, running);
    launch(job, flow_station(job->flow, running)->next);
}

static void run_to_rest(Settler *job)
{
    for (;;) {
        if (job->moving.count > 0) {
            arrive(job, job->moving.items[--job->moving.count]);
            continue;
        }
        if (job->waiting.count > 0) {
            try_first_join(job);
            continue;
        }
        job->is_disturbed = true;
        if (job->interrupts.count > 0)
            interrupt(job, job->interrupts.items[--job->interrupts.count]);
        else if (job->stops.count > 0)
            stop(job, job->stops.items[--job->stops.count]);
        else if (job->departures.count > 0)
            end_body_if_empty(job, job->departures.items[--job->departures.count]);
        else
            return;
    }
}

/* What a watcher does besides being an action. */
static void react(Settler *job, size_t watcher)
{
    const Flow *flow = job->flow;
    const Station *here = flow_station(flow, watcher);
    const Station *host = flow_station(flow, here->host);
    const Node *node = flow_node(flow, watcher);
    job->is_disturbed = true;
    if (here->spent != NONE)
        ledger_use(&job->ledger, here->spent)->change++;
    if (node->attached_to != NONE) {
        if (node->interrupts && host->kind == STATION_RUNNING)
            ledger_clear_all(&job->ledger, flow_body(flow, here->host));
    } else if (node->watches_region != NONE) {
        if (node->interrupts) {
            ledger_clear_all(&job->ledger, flow->areas[node->watches_region].members);
            depart(job, host->realm, 0);
        }
    } else {
        visit(job, here->host);
        ledger_clear_all(&job->ledger, host->lapses);
        ledger_clear_all(&job->ledger, flow_filter_places(job->scratch, job->flow,
                                                          flow->areas[host->realm].places, true));
    }
}

static bool open_step(Settler *job, const Opening *opening)
{
    if (opening->needs_one_of.count > 0 &&
        !ledger_any_holds(&job->ledger, opening->needs_one_of, YES))
        return false;
    if (ledger_any_holds(&job->ledger, opening->needs_empty, NO))
        return false;
    for (size_t i = 0; i < opening->takes.count; i++)
        ledger_take(&job->ledger, opening->takes.items[i]);
    for (size_t i = 0; i < opening->passes.count; i++) {
        visit(job, opening->passes.items[i]);
        if (flow_is_place(job->flow, opening->passes.items[i]))
            meet(job, opening->passes.items[i]);
    }
    if (opening->action != NONE) {
        const Station *action = flow_station(job->flow, opening->action);
        if (opening->is_reaction)
            react(job, opening->action);
        visit(job, opening->action);
        if (opening->passes.count > 0)
            meet(job, opening->action);
        send_messages(job, opening->action);
        launch(job, action->next);
    }
    launch(job, opening->launches);
    return true;
}

static bool run(Settler *job, const Opening *opening)
{
    Transition *step = &job->step;
    ledger_begin(&job->ledger, opening->source);
    job->is_disturbed = false;
    step->source = opening->source;
    step->action = opening->action;
    step->goal = opening->goal;
    step->guard = opening->guard;
    step->route.count = step->meetings.count = 0;
    step->undisturbed = 0;
    step->doubled = step->doubt = NONE;
    ledger_spend(&job->ledger, WORK_PER_TRANSITION);
    budget_poll(arena_budget(job->scratch));
    if (!open_step(job, opening))
        return false;
    run_to_rest(job);
    return true;
}

#define KEEP_LIST(arena, list)                                                                     \
    ((list).capacity = 0,                                                                          \
     (list).items = arena_copy(arena, (list).items, (list).count, sizeof *(list).items))

static Transition keep_step(const Settler *job)
{
    Arena *arena = job->flow->arena;
    Transition kept = job->step;
    kept.uses = job->ledger.uses;
    kept.clauses = job->ledger.clauses;
    KEEP_LIST(arena, kept.uses);
    KEEP_LIST(arena, kept.clauses);
    KEEP_LIST(arena, kept.route);
    KEEP_LIST(arena, kept.meetings);
    return kept;
}

void settle_start(Settler *job)
{
    size_t root = job->flow->areas[job->flow->session].start;
    job->ledger.from_nothing = true;
    run(job, &(Opening){.guard = expr_bool(true),
                        .source = NONE,
                        .action = NONE,
                        .launches = {&root, 1, 0},
                        .goal = root});
    job->ledger.from_nothing = false;
    job->net->start = keep_step(job);
}

void settle(Settler *job, const Opening *opening)
{
    do {
        if (run(job, opening))
            LIST_PUSH(job->flow->arena, &job->net->transitions, keep_step(job));
    } while (ledger_next_variant(&job->ledger));
}
