/* A step is run on a state that is not known. Whenever the run needs to know whether a place holds
 * a token, it takes an answer from a list and notes what that implies. Running again with each
 * other list of answers gives every variant of the step. */
#include "protocol/settle.h"

/* Stations visited and places touched, over all the steps of a diagram. */
enum { MAX_WORK = 30000000, WORK_PER_TRANSITION = 20 };

typedef enum { EITHER, YES, NO } Wanted;

/* A body that may have emptied, since a token of this weight left it. */
typedef struct {
    size_t realm;
    uint64_t weight;
} Departure;

struct Settler {
    Arena *scratch;
    Diagnostics *diagnostics;
    Net *net;
    const Flow *flow;
    size_t work;
    bool from_nothing;

    LIST(bool) answers;
    size_t answers_used;

    size_t run;           /* counts runs, so that the tables below need no clearing */
    size_t *used_in;      /* by station: the last run that gave it a use */
    size_t *use_index;    /* by station */
    size_t *travelled_in; /* by station */
    size_t *started_in;   /* by area: the last run in which it began with no tokens */
    Transition step;      /* its lists are reused from run to run */
    bool is_disturbed;

    /* What is still to happen, in this order. */
    IndexList moving;
    IndexList waiting; /* inputs of joins that a token has come to */
    IndexList interrupts;
    IndexList stops;
    LIST(Departure) departures;
    IndexList candidates;
};

Settler *settler_new(Arena *scratch, Diagnostics *diagnostics, Net *net)
{
    size_t count = net->flow->stations.count;
    Settler *job = ARENA_NEW(scratch, Settler);
    *job = (Settler){.scratch = scratch,
                     .diagnostics = diagnostics,
                     .net = net,
                     .flow = net->flow,
                     .used_in = ARENA_ARRAY(scratch, size_t, count),
                     .use_index = ARENA_ARRAY(scratch, size_t, count),
                     .started_in = ARENA_ARRAY(scratch, size_t, net->flow->session + 1),
                     .travelled_in = ARENA_ARRAY(scratch, size_t, count)};
    return job;
}

static void spend(Settler *job, size_t work)
{
    job->work += work;
    if (job->work <= MAX_WORK)
        return;
    size_t source = job->step.source;
    bool is_drawn = source != NONE && flow_station(job->flow, source)->node != NONE;
    diagnostics_fail(job->diagnostics,
                     is_drawn ? flow_node(job->flow, source)->position : job->flow->graph->position,
                     "put an action into long runs of decisions, or of forks and joins",
                     "the diagram has too many different steps to list");
}

static const PlaceUse *find_use(const Settler *job, size_t place)
{
    return job->used_in[place] == job->run ? &job->step.uses.items[job->use_index[place]] : NULL;
}

static PlaceUse *use_of(Settler *job, size_t place)
{
    if (job->used_in[place] != job->run) {
        job->used_in[place] = job->run;
        job->use_index[place] = job->step.uses.count;
        LIST_PUSH(job->scratch, &job->step.uses, (PlaceUse){.place = place, .at_most = ANY_COUNT});
    }
    return &job->step.uses.items[job->use_index[place]];
}

static bool surely_holds(const Settler *job, size_t place)
{
    const PlaceUse *use = find_use(job, place);
    return use && (use->is_cleared ? 0 : use->at_least) + use->change > 0;
}

/* Whether a token that was there before the step may still be, beyond those that it counts on. */
static bool may_hold(const Settler *job, size_t place)
{
    const PlaceUse *use = find_use(job, place);
    if (job->from_nothing || (use && (use->is_cleared || use->at_most <= -use->change)))
        return false;
    const Station *other = flow_station(job->flow, place);
    if (job->started_in[other->realm] == job->run)
        return false;
    if (job->step.source == NONE)
        return true;
    const Station *source = flow_station(job->flow, job->step.source);
    return source->realm != other->realm || other->weight <= FULL_WEIGHT - source->weight;
}

static bool next_answer(Settler *job)
{
    if (job->answers_used == job->answers.count)
        LIST_PUSH(job->scratch, &job->answers, false);
    return job->answers.items[job->answers_used++];
}

static void note_one_holds(Settler *job, IndexList places)
{
    if (places.count == 1) {
        PlaceUse *use = use_of(job, places.items[0]);
        use->at_least = 1 - use->change;
        return;
    }
    Clause clause = {ARENA_ARRAY(job->flow->arena, PlaceUse, places.count), places.count, 0};
    for (size_t i = 0; i < places.count; i++) {
        const PlaceUse *use = find_use(job, places.items[i]);
        clause.items[i] = (PlaceUse){.place = places.items[i],
                                     .at_least = 1 - (use ? use->change : 0),
                                     .at_most = ANY_COUNT};
    }
    LIST_PUSH(job->scratch, &job->step.clauses, clause);
}

/* Whether any of the places holds a token now. Where that is open, the answer is `wanted`. */
static bool any_holds(Settler *job, IndexList places, Wanted wanted)
{
    spend(job, places.count);
    IndexList *open = &job->candidates;
    open->count = 0;
    for (size_t i = 0; i < places.count; i++) {
        if (surely_holds(job, places.items[i]))
            return true;
        if (may_hold(job, places.items[i]))
            LIST_PUSH(job->scratch, open, places.items[i]);
    }
    if (open->count == 0)
        return false;
    if (wanted == EITHER ? next_answer(job) : wanted == YES) {
        note_one_holds(job, *open);
        return true;
    }
    for (size_t i = 0; i < open->count; i++) {
        PlaceUse *use = use_of(job, open->items[i]);
        use->at_most = -use->change;
    }
    return false;
}

static bool holds(Settler *job, size_t place, Wanted wanted)
{
    return any_holds(job, (IndexList){&place, 1, 0}, wanted);
}

static void clear(Settler *job, size_t place);

static void clear_all(Settler *job, IndexList places)
{
    spend(job, places.count);
    for (size_t i = 0; i < places.count; i++)
        clear(job, places.items[i]);
}

static IndexList body_of(const Flow *flow, size_t running)
{
    return flow->areas[flow_node(flow, running)->body].members;
}

static void clear(Settler *job, size_t place)
{
    PlaceUse *use = use_of(job, place);
    if (use->is_cleared && use->change == 0)
        return;
    use->is_cleared = true;
    use->change = 0;
    const Station *here = flow_station(job->flow, place);
    clear_all(job, here->lapses);
    if (here->kind == STATION_RUNNING)
        clear_all(job, body_of(job->flow, place));
}

/* The place must hold a token. */
static void take(Settler *job, size_t place)
{
    PlaceUse *use = use_of(job, place);
    use->change--;
    if (!use->is_cleared && use->at_least < -use->change)
        use->at_least = -use->change;
    clear_all(job, flow_station(job->flow, place)->lapses);
}

static void visit(Settler *job, size_t station)
{
    spend(job, 1);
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
    const PlaceUse *use = find_use(job, place);
    if (use && use->change > 0)
        job->step.doubled = place;
    else if ((!use || use->change == 0) && (surely_holds(job, place) || may_hold(job, place)))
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
            any_holds(job, flow_station(flow, receiver)->enablers, EITHER))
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
        bool is_lost = flow->graph->channels.items[sends.items[i]].is_fleeting &&
                       (!is_awaited(job, sends.items[i]) ||
                        (flow_station(flow, place)->is_inert && holds(job, place, EITHER)));
        if (!is_lost)
            use_of(job, place)->change++;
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
    if (holds(job, running, EITHER))
        use_of(job, entry)->change++;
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
    job->started_in[body] = job->run;
    use_of(job, running)->change++;
    LIST_PUSH(job->scratch, &job->moving, job->flow->areas[body].start);
}

static void leave_edge(Settler *job, size_t edge)
{
    const Station *here = flow_station(job->flow, edge);
    if (flow_station(job->flow, here->next.items[0])->realm != here->realm)
        depart(job, here->realm, here->weight);
    clear_all(job, here->lapses);
    launch(job, here->next);
}

static void travel(Settler *job, size_t edge)
{
    if (job->travelled_in[edge] == job->run && job->step.doubled == NONE)
        job->step.doubled = edge;
    job->travelled_in[edge] = job->run;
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
        clear_all(job, here->lapses);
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
        use_of(job, station)->change++;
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
    if (use_of(job, wait)->change > 0 && holds(job, flow_partner(flow, wait), EITHER)) {
        take(job, wait);
        take(job, flow_partner(flow, wait));
        launch(job, flow_station(flow, wait)->next);
    }
}

static void interrupt(Settler *job, size_t edge)
{
    const Area *area = &job->flow->areas[job->flow->graph->edges.items[edge].interrupts];
    clear_all(job, area->members);
    if (area->running != NONE)
        clear(job, area->running);
    leave_edge(job, edge);
}

static void stop(Settler *job, size_t station)
{
    const Station *here = flow_station(job->flow, station);
    clear_all(job, places_beside(job->flow, here->realm, here->weight));
    depart(job, here->realm, here->weight);
}

static void end_body_if_empty(Settler *job, Departure departure)
{
    size_t running = job->flow->areas[departure.realm].running;
    const PlaceUse *use = find_use(job, running);
    if (use && !surely_holds(job, running) && (use->is_cleared || use->change < 0))
        return;
    IndexList beside = places_beside(job->flow, departure.realm, departure.weight);
    if (any_holds(job, flow_filter_places(job->scratch, job->flow, beside, false), EITHER) ||
        !holds(job, running, YES))
        return;
    clear_all(job, flow_filter_places(job->scratch, job->flow,
                                      job->flow->areas[departure.realm].places, true));
    take(job, running);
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
        use_of(job, here->spent)->change++;
    if (node->attached_to != NONE) {
        if (node->interrupts && host->kind == STATION_RUNNING)
            clear_all(job, body_of(flow, here->host));
    } else if (node->watches_region != NONE) {
        if (node->interrupts) {
            clear_all(job, flow->areas[node->watches_region].members);
            depart(job, host->realm, 0);
        }
    } else {
        visit(job, here->host);
        clear_all(job, host->lapses);
        clear_all(job, flow_filter_places(job->scratch, job->flow, flow->areas[host->realm].places,
                                          true));
    }
}

static bool open_step(Settler *job, const Opening *opening)
{
    if (opening->needs_one_of.count > 0 && !any_holds(job, opening->needs_one_of, YES))
        return false;
    if (any_holds(job, opening->needs_empty, NO))
        return false;
    for (size_t i = 0; i < opening->takes.count; i++)
        take(job, opening->takes.items[i]);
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
    job->run++;
    job->answers_used = 0;
    job->is_disturbed = false;
    step->source = opening->source;
    step->action = opening->action;
    step->goal = opening->goal;
    step->guard = opening->guard;
    step->uses.count = step->clauses.count = step->route.count = step->meetings.count = 0;
    step->undisturbed = 0;
    step->doubled = step->doubt = NONE;
    spend(job, WORK_PER_TRANSITION);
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
    KEEP_LIST(arena, kept.uses);
    KEEP_LIST(arena, kept.clauses);
    KEEP_LIST(arena, kept.route);
    KEEP_LIST(arena, kept.meetings);
    return kept;
}

void settle_start(Settler *job)
{
    size_t root = job->flow->areas[job->flow->session].start;
    job->from_nothing = true;
    run(job, &(Opening){.guard = expr_bool(true),
                        .source = NONE,
                        .action = NONE,
                        .launches = {&root, 1, 0},
                        .goal = root});
    job->from_nothing = false;
    job->net->start = keep_step(job);
}

void settle(Settler *job, const Opening *opening)
{
    job->answers.count = 0;
    while (run(job, opening)) {
        LIST_PUSH(job->flow->arena, &job->net->transitions, keep_step(job));
        while (job->answers.count > 0 && job->answers.items[job->answers.count - 1])
            job->answers.count--;
        if (job->answers.count == 0)
            return;
        job->answers.items[job->answers.count - 1] = true;
    }
}
