#include "check/evidence.h"

#include "check/formula.h"
#include "check/knowledge.h"
#include "check/lasso.h"
#include "check/strategies.h"

#include <assert.h>

/* More side runs than this explain nothing to a reader. */
enum { MOST_BRANCHES = 16, MOST_REMARKS_AT_A_POSITION = 32 };

typedef struct {
    Query *query;
    Arena *output;
    Arena *scratch;
    size_t branches;
} Evidence;

/* A position of a run, and what is said of it. */
typedef struct {
    Evidence *evidence;
    Run *run;
    size_t at;
    const bool *valuation;
    size_t remarks;
    bool is_free; /* nothing has fixed how the run goes on from here */
} Spot;

static void follow(Evidence *evidence, Run *run, Plan *plan);
static void explain(Spot *spot, Goal goal);

static Remark *remark(Spot *spot, RemarkKind kind, Goal goal)
{
    Run *run = spot->run;
    spot->remarks++;
    LIST_PUSH(run->arena, &run->remarks,
              (Remark){kind, spot->at, goal.formula, goal.holds, .agent = NONE});
    return &run->remarks.items[run->remarks.count - 1];
}

static bool holds_at(const Spot *spot, Goal goal)
{
    Query *query = spot->evidence->query;
    Dd value = formula_value(query, goal.formula);
    if (goal.formula->uses & USES_OPEN_STEP) {
        RunStep step = spot->run->steps.items[spot->at];
        value = labels_apply(&query->labels, value, step.event, step.session);
    }
    return dd_holds(query->kernel, value, spot->valuation) == goal.holds;
}

/* `goal` holds because some path meets `reason`. The run itself shows that path if it can. */
static void show_path(Spot *spot, Goal goal, Goal reason, PathRange range)
{
    Evidence *evidence = spot->evidence;
    Query *query = evidence->query;
    Plan *plan = plan_for(query, reason, range);
    if (spot->is_free || evidence->branches == MOST_BRANCHES) {
        remark(spot, REMARK_VALUE, goal);
        if (spot->is_free)
            follow(evidence, spot->run, plan);
        spot->is_free = false;
        return;
    }
    evidence->branches++;
    Run *branch =
        run_new(query, evidence->scratch, dd_minterm(query->kernel, query->bits, spot->valuation));
    follow(evidence, branch, plan);
    remark(spot, REMARK_BRANCH, goal)->branch = run_trace(branch, evidence->output);
}

static Spot end_of(Evidence *evidence, Run *run)
{
    return (Spot){evidence, run, run->steps.count, run_copy_valuation(run, run->now), 0, true};
}

static void show_doubt(Spot *spot, Goal goal)
{
    Evidence *evidence = spot->evidence;
    Query *query = evidence->query;
    if (evidence->branches == MOST_BRANCHES) {
        remark(spot, REMARK_VALUE, goal);
        return;
    }
    evidence->branches++;
    Doubt doubt = knowledge_doubt(query, goal.formula, spot->valuation);
    Run *branch = run_new(query, evidence->scratch, query->initial);
    bool reached = run_reach(branch, query->moves, doubt.states, query->states);
    assert(reached);
    Spot there = end_of(evidence, branch);
    const Expr *operand = goal.formula->operands[0];
    if (!doubt.is_final)
        show_doubt(&there, goal);
    else if (expr_is_path_formula(operand))
        follow(evidence, branch, plan_for(query, (Goal){operand, false}, PATHS_INFINITE));
    else
        explain(&there, (Goal){operand, false});
    const Trace *trace = run_trace(branch, evidence->output);
    Remark *said = remark(spot, REMARK_LOOK_ALIKE, goal);
    said->agent = doubt.agent;
    said->agent_session = doubt.session;
    said->branch = trace;
    said->branch_at = there.at;
}

static void show_strategy(Spot *spot, Goal goal)
{
    Evidence *evidence = spot->evidence;
    Query *query = evidence->query;
    Run *play =
        run_new(query, evidence->scratch, dd_minterm(query->kernel, query->bits, spot->valuation));
    if (evidence->branches == MOST_BRANCHES ||
        !(goal.holds ? strategies_play : strategies_lose)(play, goal.formula)) {
        remark(spot, REMARK_VALUE, goal);
        return;
    }
    evidence->branches++;
    remark(spot, REMARK_STRATEGY, goal)->branch = run_trace(play, evidence->output);
}

/* Explains every operand where all are needed, and otherwise the first that settles the matter. */
static void explain_operands(Spot *spot, Goal goal)
{
    const Expr *formula = goal.formula;
    bool needs_all = goal.holds == (formula->kind == EXPR_AND);
    for (size_t i = 0; i < formula->count; i++) {
        Goal part = {formula->operands[i], goal.holds != expr_negates_operand(formula, i)};
        if (formula->kind == EXPR_IFF) {
            part.holds = holds_at(spot, (Goal){part.formula, true});
            explain(spot, part);
        } else if (needs_all || holds_at(spot, part)) {
            explain(spot, part);
            if (!needs_all)
                return;
        }
    }
}

static void explain_quantifier(Spot *spot, Goal goal)
{
    const Expr *formula = goal.formula;
    Goal operand = {formula->operands[0], goal.holds};
    if (!expr_is_path_formula(operand.formula))
        explain(spot, operand);
    else if (goal.holds == (formula->kind == EXPR_SOME_PATH))
        show_path(spot, goal, operand, (PathRange)formula->id);
    else
        remark(spot, REMARK_VALUE, goal);
}

static void explain(Spot *spot, Goal goal)
{
    const Expr *formula = goal.formula;
    if (spot->remarks >= MOST_REMARKS_AT_A_POSITION || formula->kind == EXPR_CONSTANT)
        return;
    switch (formula->uses & USES_OPEN_FUTURE ? EXPR_NEXT : formula->kind) {
    case EXPR_NOT:
        explain(spot, (Goal){formula->operands[0], !goal.holds});
        break;
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_IMPLIES:
    case EXPR_IFF:
        explain_operands(spot, goal);
        break;
    case EXPR_WRITTEN:
        remark(spot, REMARK_VALUE, goal);
        if (formula->uses & USES_MODALITY)
            explain(spot, (Goal){formula->operands[0], goal.holds});
        break;
    case EXPR_ALL_PATHS:
    case EXPR_SOME_PATH:
        explain_quantifier(spot, goal);
        break;
    case EXPR_EVERYONE_KNOWS:
    case EXPR_DISTRIBUTED_KNOWLEDGE:
    case EXPR_COMMON_KNOWLEDGE:
    case EXPR_EVERYWHERE:
        if (goal.holds)
            remark(spot, REMARK_VALUE, goal);
        else
            show_doubt(spot, goal);
        break;
    case EXPR_CAN_ENFORCE:
        show_strategy(spot, goal);
        break;
    default:
        remark(spot, REMARK_VALUE, goal);
    }
}

static Plan *choose(Query *query, Run *run, const Plan *plan)
{
    for (size_t i = 0;; i++) {
        assert(i < plan->options.count);
        Plan *option = plan->options.items[i];
        if (!run->start && run->origins == query->initial
                ? plan_can_start(query, option)
                : dd_intersects(query->kernel, plan_states(query, option), run_here(run)))
            return option;
    }
}

static void follow_cycles(Evidence *evidence, Run *run, Plan *plan)
{
    Query *query = evidence->query;
    DdKernel *kernel = query->kernel;
    Dd able = plan_states(query, plan);
    Terrain terrain = plan_terrain(query, evidence->scratch, plan);
    if (plan->kind == PLAN_TABLEAU) {
        run_start(run, able);
        Dd guesses = dd_and(kernel, plan->approaches, plan->tableau.start);
        dd_pick(kernel, dd_and(kernel, guesses, run_here(run)), run->now);
        run->bits = dd_and(kernel, run->bits, plan->tableau.rule.event.writes);
    }
    Dd core = dd_and(kernel, plan->core, terrain.within);
    bool reached = run_reach(run, terrain.moves, core, terrain.within);
    assert(reached);
    FairSearch search =
        fair_search_new(evidence->scratch, &query->labels, terrain.moves, terrain.fairness);
    lasso_close(run, &search, core);
}

static void follow_until(Evidence *evidence, Run *run, Plan *plan)
{
    Query *query = evidence->query;
    Dd goal = dd_and(query->kernel, plan_states(query, plan->next), query->states);
    Terrain terrain = plan_terrain(query, evidence->scratch, plan);
    bool reached = run_reach(run, terrain.moves, goal, dd_or(query->kernel, terrain.within, goal));
    assert(reached);
    follow(evidence, run, plan->next);
}

static void follow_step(Evidence *evidence, Run *run, Plan *plan)
{
    Query *query = evidence->query;
    if (!run->start)
        run_start(run, plan_states(query, plan));
    run_step(run, moves_meeting(evidence->scratch, &query->labels, query->moves, plan->hold),
             dd_and(query->kernel, plan_states(query, plan->next), query->states));
    follow(evidence, run, plan->next);
}

static bool is_said(const Run *run, size_t at, Goal goal)
{
    for (size_t i = 0; i < run->remarks.count; i++)
        if (run->remarks.items[i].at == at && run->remarks.items[i].formula == goal.formula)
            return true;
    return false;
}

static void follow(Evidence *evidence, Run *run, Plan *plan)
{
    Query *query = evidence->query;
    size_t at = run->steps.count;
    const bool *valuation = run->start ? run_copy_valuation(run, run->now) : nullptr;
    if (!run->start)
        run->origins = dd_and(query->kernel, run->origins, plan->here);
    if (plan->kind == PLAN_HERE)
        run_start(run, DD_TRUE);
    else if (plan->kind == PLAN_CHOICE)
        follow(evidence, run, choose(query, run, plan));
    else if (plan->kind == PLAN_STEP)
        follow_step(evidence, run, plan);
    else if (plan->kind == PLAN_UNTIL)
        follow_until(evidence, run, plan);
    else
        follow_cycles(evidence, run, plan);

    /* The facts come last, since some are about the step that was taken from here. */
    Spot spot = {evidence, run, at, valuation ? valuation : run->start, 0, plan->kind == PLAN_HERE};
    for (size_t i = 0; i < plan->facts.count; i++)
        if (!is_said(run, at, plan->facts.items[i]))
            explain(&spot, plan->facts.items[i]);
}

Trace *evidence_for(Query *query, Arena *arena, Plan *plan)
{
    Evidence evidence = {query, arena, arena_new(query->arena), 0};
    query_settle(query);
    Run *run = run_new(query, evidence.scratch, query->initial);
    follow(&evidence, run, plan);
    Trace *trace = run_trace(run, arena);
    arena_free(evidence.scratch);
    return trace;
}
