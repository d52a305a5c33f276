/* `safe`: two tokens are never on one edge, or in front of one node, if only in passing. That can
 * happen in three ways: one step sends two along, a token comes to where another rests, or two
 * tokens are both about to cross a merge. */
#include "protocol/checks.h"
#include "protocol/words.h"

typedef struct {
    Arena *arena;
    Arena *scratch;
    const Protocol *protocol;
    const Net *net;
    const Flow *flow;
    const Seating *seating;
} Judge;

/* Whether some of a set of tokens can cross a station, and whether two can. */
typedef struct {
    const Expr *one;
    const Expr *one_freely; /* by a step that can come before or after any other */
    const Expr *two;
} Crossing;

static bool is_merge(const Station *station)
{
    bool gathers = station->kind == STATION_JOIN || station->kind == STATION_INCLUSIVE_JOIN;
    bool ends = station->kind == STATION_END || station->kind == STATION_STOP;
    return !gathers && !ends && station->previous.count > 1;
}

static bool share_a_thread(const Judge *job, size_t source, size_t place)
{
    const Store *store = seating_store(job->seating, place);
    return source != NONE && store && !store->is_counter &&
           store == seating_store(job->seating, source);
}

static const PlaceUse *use_in(const Transition *transition, size_t place)
{
    for (size_t i = 0; i < transition->uses.count; i++)
        if (transition->uses.items[i].place == place)
            return &transition->uses.items[i];
    return nullptr;
}

static bool needs_token_in(const Transition *transition, size_t place)
{
    const PlaceUse *use = use_in(transition, place);
    return use && use->at_least > 0;
}

static const Expr *arrives_while_held(const Judge *job, IndexList arrivals, IndexList places)
{
    if (arrivals.count == 0)
        return expr_bool(false);
    const Expr *held = expr_not(job->arena, seating_all_empty(job->arena, job->seating, places));
    return expr_and(job->arena, held, protocol_takes(job->arena, job->protocol, arrivals));
}

/* A token that waits at a join may be counted in a place further up its tree. A step that finds the
 * partner waiting need not look there: the partner's edge would already have had two tokens. */
static const Expr *comes_upon_another(const Judge *job, size_t place, IndexList arrivals)
{
    IndexList above = {};
    bool waits = flow_station(job->flow, place)->kind == STATION_WAIT;
    for (size_t wait = place; waits && (wait = flow_wait_above(job->flow, wait)) != NONE;)
        LIST_PUSH(job->scratch, &above, wait);
    IndexList from_elsewhere = {};
    IndexList unpartnered = {};
    for (size_t i = 0; i < arrivals.count; i++) {
        const Transition *transition = &job->net->transitions.items[arrivals.items[i]];
        if (!share_a_thread(job, transition->source, place))
            LIST_PUSH(job->scratch, &from_elsewhere, arrivals.items[i]);
        if (above.count > 0 && !needs_token_in(transition, flow_partner(job->flow, place)))
            LIST_PUSH(job->scratch, &unpartnered, arrivals.items[i]);
    }
    return expr_or(job->arena, arrives_while_held(job, from_elsewhere, (IndexList){&place, 1, 0}),
                   arrives_while_held(job, unpartnered, above));
}

/* A step that has no effect closes no other's branch, and one that tests nothing is not closed. */
static bool is_free(const Judge *job, const Transition *transition)
{
    if (transition->action == NONE)
        return true;
    const NodeMeaning *meaning =
        &job->flow->spec->nodes[flow_station(job->flow, transition->action)->node];
    bool tests =
        !expr_is_constant(transition->guard, true) || !expr_is_constant(meaning->in_range, true);
    return flow_node(job->flow, transition->action)->receives.count == 0 &&
           (!tests || meaning->assignments.count == 0);
}

static size_t source_of(const Judge *job, size_t transition)
{
    return job->net->transitions.items[transition].source;
}

static Crossing crossing_by_one_token(const Judge *job, IndexList transitions)
{
    IndexList free_ones = {};
    for (size_t i = 0; i < transitions.count; i++)
        if (is_free(job, &job->net->transitions.items[transitions.items[i]]))
            LIST_PUSH(job->scratch, &free_ones, transitions.items[i]);
    return (Crossing){protocol_can_take(job->arena, job->protocol, transitions),
                      protocol_can_take(job->arena, job->protocol, free_ones), expr_bool(false)};
}

/* Halves the tokens, so that the condition does not list every pair. */
static Crossing crossing_by(const Judge *job, const IndexList *tokens, size_t count)
{
    if (count == 1)
        return crossing_by_one_token(job, tokens[0]);
    Arena *arena = job->arena;
    Crossing left = crossing_by(job, tokens, count / 2);
    Crossing right = crossing_by(job, tokens + count / 2, count - count / 2);
    const Expr *pairs[] = {left.two, right.two, expr_and(arena, left.one_freely, right.one),
                           expr_and(arena, left.one, right.one_freely)};
    return (Crossing){expr_or(arena, left.one, right.one),
                      expr_or(arena, left.one_freely, right.one_freely),
                      expr_any(arena, pairs, COUNT_OF(pairs))};
}

/* Places of one thread never hold two tokens between them, so they count as one. */
static uint64_t token_of(const void *context, size_t transition)
{
    const Judge *job = context;
    return job->seating->seats[source_of(job, transition)].store;
}

/* If every token that crosses then rests in one place, the second comes upon the first there, which
 * makes the plainer counterexample. */
static bool all_come_to_rest(const Judge *job, IndexList transitions, size_t place)
{
    for (size_t i = 0; i < transitions.count; i++) {
        const Transition *transition = &job->net->transitions.items[transitions.items[i]];
        const PlaceUse *use = use_in(transition, place);
        if (!use || use->change <= 0 || transition->undisturbed < transition->route.count)
            return false;
    }
    return true;
}

static const Expr *two_can_cross(const Judge *job, size_t merge)
{
    IndexList travellers = job->net->travellers[merge];
    IndexList crossing = {};
    for (size_t i = 0; i < travellers.count; i++) {
        const Transition *transition = &job->net->transitions.items[travellers.items[i]];
        if (transition->source != NONE && transition->doubt == NONE &&
            index_list_find(&transition->route, merge) < transition->undisturbed)
            LIST_PUSH(job->scratch, &crossing, travellers.items[i]);
    }
    if (all_come_to_rest(job, crossing, flow_past_passages(job->flow, merge)))
        return expr_bool(false);
    flow_sort(job->scratch, crossing, token_of, job);
    LIST(IndexList) tokens = {};
    for (size_t i = 0; i < crossing.count; i++) {
        if (i == 0 || token_of(job, crossing.items[i]) != token_of(job, crossing.items[i - 1]))
            LIST_PUSH(job->scratch, &tokens, (IndexList){crossing.items + i, 0, 0});
        tokens.items[tokens.count - 1].count++;
    }
    return tokens.count < 2 ? expr_bool(false) : crossing_by(job, tokens.items, tokens.count).two;
}

/* By station: the transitions that bring two tokens to it, and those that may meet one there. */
static void list_arrivals(const Judge *job, IndexList *doublings, IndexList *meetings)
{
    for (size_t i = 0; i < job->net->transitions.count; i++) {
        const Transition *transition = &job->net->transitions.items[i];
        if (transition->doubt != NONE)
            continue;
        if (transition->doubled != NONE)
            LIST_PUSH(job->scratch, &doublings[transition->doubled], i);
        for (size_t j = 0; j < transition->meetings.count; j++)
            LIST_PUSH(job->scratch, &meetings[transition->meetings.items[j]], i);
    }
}

/* Until a merge, an inclusive join or a watcher, each station sees one token at most. */
static const bool *mark_shared_stations(const Judge *job)
{
    bool *is_shared = ARENA_ARRAY(job->scratch, bool, job->flow->stations.count);
    for (size_t i = 0; i < job->flow->order.count; i++) {
        size_t station = job->flow->order.items[i];
        const Station *here = flow_station(job->flow, station);
        if (is_merge(here) || here->kind == STATION_INCLUSIVE_JOIN ||
            (here->kind == STATION_ACTION && here->host != NONE))
            flow_mark_downstream(job->flow, job->scratch, station, is_shared);
    }
    return is_shared;
}

static const Expr *crowding_at(const Judge *job, size_t station, IndexList doublings,
                               IndexList meetings)
{
    const Station *here = flow_station(job->flow, station);
    if (job->net->start.doubled == station && job->net->start.doubt == NONE)
        return expr_bool(true);
    if (here->weight > FULL_WEIGHT / 2)
        return expr_bool(false);
    const Expr *ways[] = {
        protocol_takes(job->arena, job->protocol, doublings),
        comes_upon_another(job, station, meetings),
        is_merge(here) ? two_can_cross(job, station) : expr_bool(false),
    };
    return expr_any(job->arena, ways, COUNT_OF(ways));
}

/* A merge that is not drawn and the node after it are one spot to the user, and get one claim. */
static void forbid_crowding(const Judge *job, Requirement *check, size_t station,
                            const Expr *crowding)
{
    size_t node = words_node_at(job->flow, station);
    const char *failure = string_format(job->arena, "two tokens can be %s at once",
                                        words_where(job->arena, job->flow, station));
    Claim *last = check->claims.count > 0 ? &check->claims.items[check->claims.count - 1] : nullptr;
    if (last && last->node == node && string_equal(last->failure, failure))
        last->formula = expr_or(job->arena, last->formula, crowding);
    else
        check_forbid(job->arena, job->protocol, check, crowding, node, failure);
}

Requirement check_safe(Arena *arena, const Protocol *protocol)
{
    const Flow *flow = protocol->net->flow;
    Judge job = {arena, arena_new(arena), protocol, protocol->net, flow, protocol->seating};
    IndexList *doublings = ARENA_ARRAY(job.scratch, IndexList, flow->stations.count);
    IndexList *meetings = ARENA_ARRAY(job.scratch, IndexList, flow->stations.count);
    list_arrivals(&job, doublings, meetings);
    const bool *is_shared = mark_shared_stations(&job);
    Requirement check = {.name = "safe"};
    for (size_t i = 0; i < flow->order.count; i++) {
        size_t station = flow->order.items[i];
        if (!is_shared[station])
            continue;
        budget_poll(arena_budget(arena));
        const Expr *crowding = crowding_at(&job, station, doublings[station], meetings[station]);
        if (!expr_is_constant(crowding, false))
            forbid_crowding(&job, &check, station, crowding);
    }
    check_leave_open(arena, protocol, &check);
    arena_free(job.scratch);
    return check;
}
