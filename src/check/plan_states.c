/* Solves plans. */
#include "check/plan.h"

enum { FEW_MOVES = 32 };

Terrain plan_terrain(Query *query, Arena *arena, const Plan *plan)
{
    DdKernel *kernel = query->kernel;
    query_settle(query);
    if (plan->kind == PLAN_TABLEAU)
        return (Terrain){moves_obeying(arena, &query->labels, query->moves, &plan->tableau.rule, 1),
                         dd_and(kernel, query->states, plan->tableau.consistent),
                         plan->tableau.conditions};
    Terrain terrain = {query->moves, query->states, query->assumption->conditions};
    Dd labels = labels_in(&query->labels, plan->hold);
    Dd sources = dd_exists(kernel, plan->hold, labels);
    terrain.within = dd_and(kernel, terrain.within, sources);
    if (labels != DD_TRUE) {
        Dd allowed = dd_restrict(kernel, plan->hold, sources == DD_TRUE ? sources : terrain.within);
        Rule rule = {{allowed, DD_TRUE}, DD_TRUE, DD_FALSE};
        terrain.moves = moves_obeying(arena, &query->labels, query->moves, &rule, 1);
    }
    return terrain;
}

static Dd solve_until(Query *query, Arena *scratch, Plan *plan)
{
    Dd goal = dd_and(query->kernel, plan_states(query, plan->next), query->states);
    if (goal == DD_FALSE)
        return goal;
    Terrain terrain = plan_terrain(query, scratch, plan);
    return moves_closure(terrain.moves, DD_BACKWARD, goal,
                         dd_or(query->kernel, terrain.within, goal));
}

static Dd solve_cycles(Query *query, Arena *scratch, Plan *plan)
{
    Terrain terrain = plan_terrain(query, scratch, plan);
    FairSearch search = fair_search_new(scratch, &query->labels, terrain.moves, terrain.fairness);
    plan->core = dd_keep(query->roots, fair_core(&search, terrain.within));
    Dd states = fair_approaches(&search, terrain.moves, plan->core, terrain.within);
    if (plan->kind == PLAN_ALWAYS)
        return states;
    plan->approaches = dd_keep(query->roots, states);
    return dd_and_exists(query->kernel, states, plan->tableau.start,
                         plan->tableau.rule.event.writes);
}

static Dd solve_fixpoint(Query *query, Arena *scratch, Plan *plan)
{
    return (plan->kind == PLAN_UNTIL ? solve_until : solve_cycles)(query, scratch, plan);
}

static Dd solve_once(Query *query, Arena *scratch, Plan *plan)
{
    if (plan->kind == PLAN_TABLEAU || !query_is_plain(query))
        return solve_fixpoint(query, scratch, plan);
    Solution solution = {plan->hold, plan->next ? plan_states(query, plan->next) : DD_FALSE, 0, 0};
    size_t header[] = {plan->kind, solution.hold, solution.goal, (size_t)query->assumption};
    Text problem = {.arena = scratch};
    text_add_bytes(&problem, (const char *)header, sizeof header);
    labels_describe(&query->labels, plan->hold, &problem);
    const Solution *known = solutions_find(query->assumption->solutions, &problem);
    if (known) {
        plan->core = dd_keep(query->roots, known->core);
        return known->states;
    }
    solution.states = solve_fixpoint(query, scratch, plan);
    solution.core = plan->core;
    solutions_add(query->assumption->solutions, &problem, solution);
    return solution.states;
}

static Dd solve_step(Query *query, Arena *scratch, Plan *plan)
{
    Dd goal = plan_states(query, plan->next);
    PieceList pieces = moves_meeting(scratch, &query->labels, query->moves, plan->hold);
    /* A few local moves are best kept apart from the set of all states, which is far larger. */
    bool is_local = query->is_closed;
    for (size_t i = 0; i < pieces.count; i++)
        is_local &= !pieces.items[i].moves->joint && pieces.items[i].moves->list.count <= FEW_MOVES;
    Dd within = is_local ? DD_TRUE : query->states;
    return pieces_into(query->kernel, pieces, dd_and(query->kernel, goal, within), within);
}

static Dd solve(Query *query, Arena *scratch, Plan *plan)
{
    if (plan->kind == PLAN_HERE)
        return DD_TRUE;
    query_settle(query);
    if (plan->kind != PLAN_CHOICE)
        return (plan->kind == PLAN_STEP ? solve_step : solve_once)(query, scratch, plan);
    Dd any = DD_FALSE;
    for (size_t i = 0; i < plan->options.count; i++)
        any = dd_or(query->kernel, any, plan_states(query, plan->options.items[i]));
    return any;
}

Dd plan_states(Query *query, Plan *plan)
{
    if (plan->is_solved)
        return plan->states;
    DdMark mark = dd_mark(query->kernel);
    Arena *scratch = arena_new(query->arena);
    Dd states = dd_and(query->kernel, plan->here, solve(query, scratch, plan));
    plan->states = dd_keep(query->roots, states);
    plan->is_solved = true;
    arena_free(scratch);
    dd_release(query->kernel, mark, nullptr, 0);
    return states;
}

/* Whether one of the moves that a step condition names can meet it. */
static bool some_case_is_possible(Query *query, const MoveCases *found)
{
    DdKernel *kernel = query->kernel;
    for (size_t i = 0; i < found->cases.count; i++) {
        const MoveCase *entry = &found->cases.items[i];
        Dd sources = dd_and(kernel, query->moves->list.items[entry->move].enabled,
                            dd_ite(kernel, entry->mark, entry->marked, entry->unmarked));
        if (query_meets(query, sources))
            return true;
    }
    return false;
}

/* Whether the plan can be followed from any state. */
static bool is_possible(Query *query, Plan *plan)
{
    query_settle(query);
    bool ends_with_step = plan->kind == PLAN_STEP && plan->here == DD_TRUE &&
                          plan->next->kind == PLAN_HERE && plan->next->here == DD_TRUE;
    if (ends_with_step && query->assumption->states == query->model->reachable) {
        MoveCases found = labels_cases(&query->labels, query->arena, query->moves, plan->hold);
        if (found.otherwise == DD_FALSE)
            return some_case_is_possible(query, &found);
    }
    return query_meets(query, plan_states(query, plan));
}

bool plan_can_start(Query *query, Plan *plan)
{
    /* Every state of the extended system is reached from an initial one. */
    if (plan->here == DD_TRUE && plan->kind == PLAN_UNTIL && plan->hold == DD_TRUE)
        return is_possible(query, plan->next);
    if (plan->here == DD_TRUE && plan->kind == PLAN_CHOICE) {
        for (size_t i = 0; i < plan->options.count; i++)
            if (plan_can_start(query, plan->options.items[i]))
                return true;
        return false;
    }
    query_settle(query);
    return dd_intersects(query->kernel, plan_states(query, plan), query->initial);
}
