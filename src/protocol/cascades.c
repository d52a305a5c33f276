#include "protocol/cascades.h"

#include "base/components.h"

/* A step of a cascade does not know which edges its token skipped along, so a run that is short
 * enough to be drawn keeps a step for each decision. */
enum { SHORTEST_CASCADE = 40 };

typedef struct {
    const Flow *flow;
    const size_t *components; /* of the graph of decisions */
    size_t *lengths;          /* by decision: of the run that starts there */
    bool *is_skipped_to;
    CascadeLink *links;
} Finder;

static bool is_decision(const Flow *flow, size_t station)
{
    return flow_station(flow, station)->kind == STATION_DECISION;
}

static const size_t *decision_components(Arena *scratch, const Flow *flow)
{
    IndexList *successors = ARENA_ARRAY(scratch, IndexList, flow->stations.count);
    for (size_t station = 0; station < flow->stations.count; station++) {
        IndexList branches = flow_station(flow, station)->next;
        for (size_t i = 0; i < branches.count && is_decision(flow, station); i++) {
            size_t reached = flow_past_passages(flow, branches.items[i]);
            LIST_PUSH(scratch, &successors[station], reached);
        }
    }
    return strong_components(scratch, successors, flow->stations.count);
}

static bool is_lone_decision(const Flow *flow, size_t station)
{
    return is_decision(flow, station) && flow_station(flow, station)->weight > FULL_WEIGHT / 2;
}

static bool is_modelled_up_to(const Flow *flow, size_t station, size_t last)
{
    while (station != last && !flow_unmodelled(flow, station))
        station = flow_station(flow, station)->next.items[0];
    return !flow_unmodelled(flow, station);
}

/* A chain that can come back to a decision stops there, so it matters where it began. */
static bool can_skip(const Finder *job, size_t decision, size_t branch, size_t next)
{
    const Flow *flow = job->flow;
    return is_lone_decision(flow, next) && !job->is_skipped_to[next] &&
           flow_open(flow, branch) == expr_bool(true) &&
           flow_station(flow, next)->rank > flow_station(flow, decision)->rank &&
           job->components[next] != job->components[decision] &&
           is_modelled_up_to(flow, branch, next);
}

static void choose_skip(Finder *job, size_t decision)
{
    IndexList branches = flow_station(job->flow, decision)->next;
    size_t chosen = NONE;
    job->lengths[decision] = 1;
    for (size_t i = 0; i < branches.count; i++) {
        size_t next = flow_past_passages(job->flow, branches.items[i]);
        if (job->lengths[next] >= job->lengths[decision] &&
            can_skip(job, decision, branches.items[i], next)) {
            job->lengths[decision] = job->lengths[next] + 1;
            job->links[decision].skip = branches.items[i];
            chosen = next;
        }
    }
    if (chosen != NONE)
        job->is_skipped_to[chosen] = true;
}

const CascadeLink *cascades_find(Arena *arena, const Flow *flow)
{
    size_t count = flow->stations.count;
    CascadeLink *links = ARENA_ARRAY(arena, CascadeLink, count);
    for (size_t i = 0; i < count; i++)
        links[i] = (CascadeLink){NONE, NONE};
    /* Fairness to a branch has to know when it is taken. */
    if (flow->spec->fair_choices)
        return links;
    Arena *scratch = arena_new(arena);
    Finder job = {flow, decision_components(scratch, flow), ARENA_ARRAY(scratch, size_t, count),
                  ARENA_ARRAY(scratch, bool, count), links};
    for (size_t i = flow->order.count; i-- > 0;)
        if (is_lone_decision(flow, flow->order.items[i]))
            choose_skip(&job, flow->order.items[i]);
    for (size_t i = 0; i < flow->order.count; i++) {
        size_t station = flow->order.items[i];
        CascadeLink *link = &links[station];
        if (!job.is_skipped_to[station] && job.lengths[station] >= SHORTEST_CASCADE)
            link->first = station;
        if (link->first == NONE)
            link->skip = NONE;
        else if (link->skip != NONE)
            links[flow_past_passages(flow, link->skip)].first = link->first;
    }
    arena_free(scratch);
    return links;
}
