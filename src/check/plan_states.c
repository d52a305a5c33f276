/* Solves plans. */
#include "check/plan.h"

Terrain plan_terrain(Query *query, Arena *arena, const Plan *plan)
{
    DdKernel *kernel = query->kernel;
    query_settle(query);
    if (plan->kind == PLAN_TABLEAU)
        return (Terrain){moves_obeying(arena, &query->labels, query->moves, &plan->tableau.rule, 1),
                         query->states, plan->tableau.conditions};
    Terrain terrain = {query->moves, query->states, query->assumption->conditions};
    Dd labels = labels_in(&query->labels, plan->hold);
    Dd sources = dd_exists(kernel, plan->hold, labels);
    terrain.within = dd_and(kernel, terrain.within, sources);
    if (labels != DD_TRUE) {
        Dd allowed = dd_restrict(kernel, plan->hold, sources == DD_TRUE ? sources : terrain.within);
        Rule rule = {{allowed, DD_TRUE}, DD_TRUE};
        terrain.moves = moves_obeying(arena, &query->labels, query->moves, &rule, 1);
    }
    return terrain;
}

static Dd solve_until(Query *query, Arena *scratch, const Plan *plan)
{
    Dd goal = plan_states(query, plan->next);
    if (goal == DD_FALSE)
        return goal;
    Terrain terrain = plan_terrain(query, scratch, plan);
    goal = dd_and(query->kernel, goal, query->states);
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

static Dd solve(Query *query, Arena *scratch, Plan *plan)
{
    DdKernel *kernel = query->kernel;
    switch (plan->kind) {
    case PLAN_HERE:
        return DD_TRUE;
    case PLAN_CHOICE: {
        Dd any = DD_FALSE;
        for (size_t i = 0; i < plan->options.count; i++)
            any = dd_or(kernel, any, plan_states(query, plan->options.items[i]));
        return any;
    }
    case PLAN_STEP: {
        Dd goal = plan_states(query, plan->next);
        query_settle(query);
        PieceList pieces = moves_meeting(scratch, &query->labels, query->moves, plan->hold);
        return pieces_into(kernel, pieces, dd_and(kernel, goal, query->states), query->states);
    }
    case PLAN_UNTIL:
        return solve_until(query, scratch, plan);
    default:
        return solve_cycles(query, scratch, plan);
    }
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
    dd_release(query->kernel, mark, NULL, 0);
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
