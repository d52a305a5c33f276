/* A chain stops at a decision that it has already passed, so where it can go from a decision
 * depends on the way there, but only on those passed decisions that it could run into. The chains
 * from a decision are kept under that set, and the many ways through a run of nested `if`s share
 * them. */
#include "protocol/chains.h"

enum {
    MAX_DECISIONS_IN_A_CHAIN = 20000,
    MAX_CHAINS = 4000000,
    /* Further ways to one end become one step, whose guard is that any of them is open. */
    WAYS_TOLD_APART = 8,
};

struct ChainFinder {
    Arena *scratch;
    Diagnostics *diagnostics;
    const Flow *flow;
    const CascadeLink *cascades;
    size_t cascades_entered; /* by the chain in hand */
    Map known;               /* from a decision and the passed ones ahead of it, into `results` */
    LIST(ChainList) results;
    size_t chain_count;
    size_t depth;
    bool is_too_deep; /* some guard is */
    bool *is_passed;
    size_t *leads_to; /* by branch: the first station that is no passage, plus 1 */
    size_t *seen_in;  /* by station: the last search that came to it */
    size_t searches;
    size_t *ways;     /* by station: how many chains of the list in hand end there */
    size_t *last_way; /* and the last of them */
    IndexList key;
    IndexList frontier;
};

ChainFinder *chain_finder_new(Arena *scratch, Diagnostics *diagnostics, const Flow *flow,
                              const CascadeLink *cascades)
{
    size_t count = flow->stations.count;
    ChainFinder *job = ARENA_NEW(scratch, ChainFinder);
    *job = (ChainFinder){.scratch = scratch,
                         .diagnostics = diagnostics,
                         .flow = flow,
                         .cascades = cascades,
                         .is_passed = ARENA_ARRAY(scratch, bool, count),
                         .leads_to = ARENA_ARRAY(scratch, size_t, count),
                         .seen_in = ARENA_ARRAY(scratch, size_t, count),
                         .ways = ARENA_ARRAY(scratch, size_t, count),
                         .last_way = ARENA_ARRAY(scratch, size_t, count)};
    return job;
}

static size_t leads_to(ChainFinder *job, size_t branch)
{
    if (job->leads_to[branch] == 0)
        job->leads_to[branch] = flow_past_passages(job->flow, branch) + 1;
    return job->leads_to[branch] - 1;
}

static bool is_decision(const ChainFinder *job, size_t station)
{
    return flow_station(job->flow, station)->kind == STATION_DECISION;
}

static void write_key(ChainFinder *job, size_t decision)
{
    job->searches++;
    job->key.count = job->frontier.count = 0;
    LIST_PUSH(job->scratch, &job->key, decision);
    LIST_PUSH(job->scratch, &job->frontier, decision);
    job->seen_in[decision] = job->searches;
    for (size_t i = 0; i < job->frontier.count; i++) {
        IndexList branches = flow_station(job->flow, job->frontier.items[i])->next;
        for (size_t j = 0; j < branches.count; j++) {
            size_t reached = leads_to(job, branches.items[j]);
            if (!is_decision(job, reached) || job->seen_in[reached] == job->searches)
                continue;
            job->seen_in[reached] = job->searches;
            IndexList *list = job->is_passed[reached] ? &job->key : &job->frontier;
            LIST_PUSH(job->scratch, list, reached);
        }
    }
}

static const Expr *no_branch_open(const ChainFinder *job, size_t decision)
{
    IndexList branches = flow_station(job->flow, decision)->next;
    const Expr **closed = ARENA_ARRAY(job->scratch, const Expr *, branches.count);
    for (size_t i = 0; i < branches.count; i++) {
        const Expr *open = flow_open(job->flow, branches.items[i]);
        if (i > 0 && open->kind == EXPR_NOT &&
            open->operands[0] == flow_open(job->flow, branches.items[0]))
            return expr_bool(false);
        closed[i] = expr_not(job->flow->arena, open);
    }
    return expr_all(job->flow->arena, closed, branches.count);
}

/* A choice never looks ahead, unless that is what it is for. An action with a watcher stops the
 * chain too, or there would be no moment at which the watcher could happen. */
static bool can_perform(const Flow *flow, size_t decision, size_t end)
{
    const Station *action = flow_station(flow, end);
    if (action->kind != STATION_ACTION || flow->spec->nodes[action->node].together)
        return false;
    return flow_station(flow, decision)->kind == STATION_EVENT_CHOICE ||
           (!node_awaits(flow_node(flow, end)) && action->side.count == 0);
}

static void add_chain(ChainFinder *job, ChainList *chains, size_t branch, Chain rest)
{
    const Expr *open = flow_open(job->flow, branch);
    if (open != expr_bool(true))
        rest.guard = expr_and(job->flow->arena, open, rest.guard);
    if (expr_is_constant(rest.guard, false))
        return;
    job->is_too_deep |= rest.guard->depth > EXPR_MAX_DEPTH;
    Turn *turn = ARENA_NEW(job->scratch, Turn);
    *turn = (Turn){branch, rest.turns};
    rest.turns = turn;
    LIST_PUSH(job->scratch, chains, rest);
}

static ChainList recall_chains(ChainFinder *job, size_t decision);

static bool skips_ahead(const ChainFinder *job, size_t decision, size_t branch, size_t end)
{
    size_t cascade = job->cascades[decision].first;
    return cascade != NONE && job->cascades[end].first == cascade &&
           flow_station(job->flow, end)->rank > flow_station(job->flow, decision)->rank &&
           flow_open(job->flow, branch) == expr_bool(true);
}

static void follow_branch(ChainFinder *job, ChainList *chains, size_t decision, size_t branch,
                          bool follows_skips)
{
    size_t end = leads_to(job, branch);
    Chain last = {nullptr, expr_bool(true), end, can_perform(job->flow, decision, end)};
    if (is_decision(job, end) && !job->is_passed[end]) {
        bool goes_on = follows_skips || !skips_ahead(job, decision, branch, end);
        ChainList further = goes_on ? recall_chains(job, end) : (ChainList){};
        for (size_t i = 0; i < further.count; i++)
            add_chain(job, chains, branch, further.items[i]);
        last.guard = no_branch_open(job, end);
    }
    add_chain(job, chains, branch, last);
}

static void merge_ways(ChainFinder *job, ChainList *chains)
{
    size_t kept = 0;
    for (size_t i = 0; i < chains->count; i++) {
        Chain chain = chains->items[i];
        Chain *last = &chains->items[job->ways[chain.end] ? job->last_way[chain.end] : 0];
        if (job->ways[chain.end] >= WAYS_TOLD_APART && last->performs == chain.performs) {
            last->guard = expr_or(job->flow->arena, last->guard, chain.guard);
            continue;
        }
        job->ways[chain.end]++;
        job->last_way[chain.end] = kept;
        chains->items[kept++] = chain;
    }
    chains->count = kept;
    for (size_t i = 0; i < kept; i++)
        job->ways[chains->items[i].end] = 0;
}

static void refuse_excess(const ChainFinder *job, size_t decision)
{
    budget_poll(arena_budget(job->scratch));
    if (job->depth > MAX_DECISIONS_IN_A_CHAIN || job->chain_count > MAX_CHAINS || job->is_too_deep)
        diagnostics_fail(job->diagnostics, flow_node(job->flow, decision)->position,
                         "put an action that cannot be skipped among them",
                         "too many decisions follow each other with no action between");
}

static ChainList list_chains(ChainFinder *job, size_t decision, bool follows_skips)
{
    size_t is_in_cascade = job->cascades[decision].first != NONE;
    job->is_passed[decision] = true;
    job->depth++;
    job->cascades_entered += is_in_cascade;
    refuse_excess(job, decision);
    ChainList chains = {};
    IndexList branches = flow_station(job->flow, decision)->next;
    for (size_t i = 0; i < branches.count; i++)
        if (flow_open(job->flow, branches.items[i]) != expr_bool(false))
            follow_branch(job, &chains, decision, branches.items[i], follows_skips);
    job->chain_count += chains.count;
    refuse_excess(job, decision);
    job->cascades_entered -= is_in_cascade;
    job->depth--;
    job->is_passed[decision] = false;

    /* Fairness to each branch needs a step of its own for each way. */
    if (!job->flow->spec->fair_choices)
        merge_ways(job, &chains);
    return chains;
}

ChainList chains_from(ChainFinder *job, size_t decision)
{
    return list_chains(job, decision, false);
}

/* A chain that comes into a cascade from outside goes on from any of its later decisions. Any other
 * decision is a cascade of one. */
static ChainList chains_along_cascade(ChainFinder *job, size_t decision)
{
    ChainList chains = {};
    while (decision != NONE) {
        ChainList own = chains_from(job, decision);
        for (size_t i = 0; i < own.count; i++)
            LIST_PUSH(job->scratch, &chains, own.items[i]);
        size_t skip = job->cascades[decision].skip;
        decision = skip == NONE ? NONE : leads_to(job, skip);
    }
    return chains;
}

static ChainList recall_chains(ChainFinder *job, size_t decision)
{
    write_key(job, decision);
    size_t key_bytes = job->key.count * sizeof(size_t);
    size_t index = map_get_bytes(&job->known, job->key.items, key_bytes);
    if (index == NONE) {
        index = job->results.count;
        map_put_bytes(job->scratch, &job->known, job->key.items, key_bytes, index);
        LIST_PUSH(job->scratch, &job->results, (ChainList){});
        ChainList chains = job->cascades_entered == 0 ? chains_along_cascade(job, decision)
                                                      : list_chains(job, decision, true);
        job->results.items[index] = chains;
    }
    return job->results.items[index];
}

void chain_stations(const ChainFinder *job, const Chain *chain, IndexList *stations)
{
    stations->count = 0;
    for (const Turn *turn = chain->turns; turn; turn = turn->next) {
        size_t station = turn->branch;
        for (; flow_is_passage(job->flow, station);
             station = flow_station(job->flow, station)->next.items[0])
            LIST_PUSH(job->scratch, stations, station);
        if (turn->next)
            LIST_PUSH(job->scratch, stations, station);
    }
}
