/* Lines up the nodes of an order graph. */
#include "check/order.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    const OrderNode *nodes;
    size_t count;
    IndexList line; /* the nodes that are no hubs */
} Lineup;

static bool counts(const Lineup *lineup, Tie tie)
{
    return !lineup->nodes[tie.node].is_hub;
}

static double total_weight(const Lineup *lineup, size_t node)
{
    double total = 0;
    for (size_t i = 0; i < lineup->nodes[node].ties.count; i++)
        if (counts(lineup, lineup->nodes[node].ties.items[i]))
            total += lineup->nodes[node].ties.items[i].weight;
    return total;
}

/* Takes next the node that has the largest share of its ties among those already taken. */
static void line_up_by_ties(Lineup *lineup)
{
    double *shares = ARENA_ARRAY(lineup->arena, double, lineup->count);
    double *totals = ARENA_ARRAY(lineup->arena, double, lineup->count);
    bool *is_taken = ARENA_ARRAY(lineup->arena, bool, lineup->count);
    for (size_t node = 0; node < lineup->count; node++)
        totals[node] = total_weight(lineup, node);
    IndexList frontier = {};
    for (size_t seed = 0; seed < lineup->count; seed++) {
        if (!is_taken[seed] && !lineup->nodes[seed].is_hub)
            LIST_PUSH(lineup->arena, &frontier, seed);
        while (frontier.count > 0) {
            size_t best = 0;
            for (size_t i = 1; i < frontier.count; i++)
                best = shares[frontier.items[i]] > shares[frontier.items[best]] ? i : best;
            size_t node = frontier.items[best];
            frontier.items[best] = frontier.items[--frontier.count];
            is_taken[node] = true;
            LIST_PUSH(lineup->arena, &lineup->line, node);
            for (size_t i = 0; i < lineup->nodes[node].ties.count; i++) {
                Tie tie = lineup->nodes[node].ties.items[i];
                if (!counts(lineup, tie) || is_taken[tie.node])
                    continue;
                if (shares[tie.node] == 0)
                    LIST_PUSH(lineup->arena, &frontier, tie.node);
                shares[tie.node] += tie.weight / totals[tie.node];
            }
        }
    }
}

/* Moves single nodes to shorten the ties, each weighed by its length in digits. */
typedef struct {
    Lineup *lineup;
    size_t *places; /* by node */
    double *pulls;  /* by node: the weight of its ties below it, less that of those above */
    double *links;  /* by node: the weight of its tie to the node that is being moved */
} Tightening;

/* Swaps the moving node with its neighbour, and returns how much longer that makes the ties. */
static double step_past(Tightening *job, size_t node, bool downward)
{
    size_t *line = job->lineup->line.items;
    size_t place = job->places[node] - !downward;
    size_t upper = line[place];
    size_t lower = line[place + 1];
    double link = job->links[downward ? lower : upper];
    double change = (job->pulls[lower] + link) * job->lineup->nodes[upper].width -
                    (job->pulls[upper] - link) * job->lineup->nodes[lower].width;
    job->pulls[upper] -= 2 * link;
    job->pulls[lower] += 2 * link;
    line[job->places[lower] = place] = lower;
    line[job->places[upper] = place + 1] = upper;
    return change;
}

static bool move_to_best_place(Tightening *job, size_t node)
{
    enum { FARTHEST_MOVE = 64 };
    const double noticeable = 1e-6;
    const OrderNode *moving = &job->lineup->nodes[node];
    for (size_t i = 0; i < moving->ties.count; i++)
        job->links[moving->ties.items[i].node] += moving->ties.items[i].weight;
    size_t home = job->places[node];
    size_t best = home;
    double length = 0;
    double least = 0;
    for (int downward = 0; downward < 2; downward++) {
        size_t end = downward ? job->lineup->line.count - 1 : 0;
        size_t farthest = downward ? home + FARTHEST_MOVE : home - FARTHEST_MOVE;
        while (job->places[node] != end && job->places[node] != farthest) {
            length += step_past(job, node, downward);
            if (length < least - noticeable) {
                least = length;
                best = job->places[node];
            }
        }
    }
    while (job->places[node] != best)
        step_past(job, node, false);
    for (size_t i = 0; i < moving->ties.count; i++)
        job->links[moving->ties.items[i].node] = 0;
    return best != home;
}

static void tighten(Lineup *lineup)
{
    enum { MOST_PASSES = 8 };
    Tightening job = {lineup, ARENA_ARRAY(lineup->arena, size_t, lineup->count),
                      ARENA_ARRAY(lineup->arena, double, lineup->count),
                      ARENA_ARRAY(lineup->arena, double, lineup->count)};
    for (size_t place = 0; place < lineup->line.count; place++)
        job.places[lineup->line.items[place]] = place;
    for (size_t node = 0; node < lineup->count; node++) {
        for (size_t i = 0; i < lineup->nodes[node].ties.count; i++) {
            Tie tie = lineup->nodes[node].ties.items[i];
            if (counts(lineup, tie))
                job.pulls[node] +=
                    job.places[tie.node] > job.places[node] ? tie.weight : -tie.weight;
        }
    }
    bool moved = true;
    for (size_t pass = 0; moved && pass < MOST_PASSES; pass++) {
        budget_poll(arena_budget(lineup->arena));
        moved = false;
        for (size_t node = 0; node < lineup->count; node++)
            moved |= !lineup->nodes[node].is_hub && move_to_best_place(&job, node);
    }
}

/* The other agent that has most of a variable's ties, or else its owner. */
static size_t user_of(const Lineup *lineup, const OrderNode *node, double *by_agent)
{
    size_t user = node->agent;
    double most = 0;
    for (size_t i = 0; i < node->ties.count; i++) {
        size_t agent = lineup->nodes[node->ties.items[i].node].agent;
        if (agent == node->agent || agent == NONE || !counts(lineup, node->ties.items[i]))
            continue;
        by_agent[agent] += node->ties.items[i].weight;
        user = by_agent[agent] > most ? agent : user;
        most = by_agent[agent] > most ? by_agent[agent] : most;
    }
    for (size_t i = 0; i < node->ties.count; i++)
        if (lineup->nodes[node->ties.items[i].node].agent != NONE)
            by_agent[lineup->nodes[node->ties.items[i].node].agent] = 0;
    return user;
}

/* The first agent is the one that holds what is shared. */
static void line_up_by_agent(Lineup *lineup, size_t agents)
{
    IndexList *members = ARENA_ARRAY(lineup->arena, IndexList, agents);
    double *by_agent = ARENA_ARRAY(lineup->arena, double, agents);
    for (size_t i = 0; i < lineup->count; i++) {
        const OrderNode *node = &lineup->nodes[i];
        size_t agent =
            node->agent == 0 && !node->is_choice ? user_of(lineup, node, by_agent) : node->agent;
        if (!node->is_hub)
            LIST_PUSH(lineup->arena, &members[agent == NONE ? 0 : agent], i);
    }
    for (size_t agent = 0; agent < agents; agent++)
        for (size_t i = 0; i < members[agent].count; i++)
            LIST_PUSH(lineup->arena, &lineup->line, members[agent].items[i]);
}

static void add_digits(Arena *arena, const System *system, DigitOrder *order, const OrderNode *node)
{
    for (unsigned weight = node->width < 64 ? node->width : 64; weight-- > 0;)
        for (size_t i = 0; i < node->fields.count; i++)
            if (weight < field_width(system, node->fields.items[i]))
                LIST_PUSH(arena, order, (Digit){(uint32_t)node->fields.items[i], weight});
}

static void add_hubs(Arena *arena, const OrderGraph *graph, DigitOrder *order, bool choices)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].is_hub && graph->nodes.items[i].is_choice == choices)
            add_digits(arena, graph->system, order, &graph->nodes.items[i]);
}

DigitOrder order_digits(Arena *arena, const OrderGraph *graph, OrderStyle style)
{
    Lineup lineup = {arena_new(arena), graph->nodes.items, .count = graph->nodes.count};
    if (style == ORDER_BY_AGENT) {
        line_up_by_agent(&lineup, graph->system->components.count);
    } else {
        line_up_by_ties(&lineup);
        tighten(&lineup);
    }
    DigitOrder order = {};
    if (style != ORDER_WITH_HUBS_BELOW)
        add_hubs(arena, graph, &order, false);
    add_hubs(arena, graph, &order, true);
    for (size_t i = 0; i < lineup.line.count; i++)
        add_digits(arena, graph->system, &order, &lineup.nodes[lineup.line.items[i]]);
    if (style == ORDER_WITH_HUBS_BELOW)
        add_hubs(arena, graph, &order, false);
    arena_free(lineup.arena);
    return order;
}
