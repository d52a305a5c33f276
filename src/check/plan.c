/* Builds plans. */
#include "check/plan.h"

#include "check/formula.h"

typedef enum {
    SHAPE_PRESENT, /* has no open future operator */
    SHAPE_ALL,     /* of `first` */
    SHAPE_ANY,     /* of `first` */
    SHAPE_NEXT,    /* all of `then` */
    SHAPE_UNTIL,   /* all of `first` until all of `then` */
    SHAPE_UNLESS,  /* the same, or all of `first` for ever */
    SHAPE_ALWAYS,  /* all of `first` for ever */
    SHAPE_OTHER,
} ShapeKind;

/* A goal with its negation pushed one level in. */
typedef struct {
    ShapeKind kind;
    GoalList first;
    GoalList then;
} Shape;

static GoalList goals_of(Query *query, const Expr *const *formulae, size_t count, bool holds)
{
    GoalList goals = {};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(query->arena, &goals, (Goal){formulae[i], holds});
    return goals;
}

static GoalList joined(Query *query, GoalList left, GoalList right)
{
    left.capacity = 0;
    for (size_t i = 0; i < right.count; i++)
        LIST_PUSH(query->arena, &left, right.items[i]);
    return left;
}

static const Expr *spell_out_so(Arena *arena, const Expr *so)
{
    const Expr *argued = expr_binary(arena, EXPR_IMPLIES, so->operands[0], so->operands[1]);
    return expr_binary(arena, EXPR_AND, so->operands[0], expr_unary(arena, EXPR_NEXT, argued));
}

static Shape shape_of(Query *query, Goal goal)
{
    const Expr *formula = goal.formula;
    bool holds = goal.holds;
    if (!(formula->uses & USES_OPEN_FUTURE))
        return (Shape){.kind = SHAPE_PRESENT};
    const Expr *const *operands = formula->operands;
    GoalList all = goals_of(query, operands, formula->count, holds);
    GoalList last = {all.items + all.count - 1, 1, 0};
    switch (formula->kind) {
    case EXPR_NOT:
        all.items[0].holds = !holds;
        return (Shape){.kind = SHAPE_ALL, .first = all};
    case EXPR_WRITTEN:
        return (Shape){.kind = SHAPE_ALL, .first = all};
    case EXPR_AND:
        return (Shape){.kind = holds ? SHAPE_ALL : SHAPE_ANY, .first = all};
    case EXPR_IMPLIES:
        all.items[0].holds = !holds;
        return (Shape){.kind = holds ? SHAPE_ANY : SHAPE_ALL, .first = all};
    case EXPR_OR:
        return (Shape){.kind = holds ? SHAPE_ANY : SHAPE_ALL, .first = all};
    case EXPR_SO:
        return shape_of(query, (Goal){spell_out_so(query->formula_arena, formula), holds});
    case EXPR_NEXT:
        return (Shape){.kind = SHAPE_NEXT, .then = all};
    case EXPR_EVENTUALLY:
    case EXPR_ALWAYS:
        if (holds == (formula->kind == EXPR_EVENTUALLY))
            return (Shape){.kind = SHAPE_UNTIL, .then = all};
        return (Shape){.kind = SHAPE_ALWAYS, .first = all};
    case EXPR_UNTIL:
    case EXPR_WEAK_UNTIL: {
        ShapeKind kind = holds == (formula->kind == EXPR_UNTIL) ? SHAPE_UNTIL : SHAPE_UNLESS;
        return holds ? (Shape){kind, {all.items, 1, 0}, last} : (Shape){kind, last, all};
    }
    default:
        return (Shape){.kind = SHAPE_OTHER};
    }
}

/* A conjunction of goals, sorted by whether they look beyond the next step's label. */
typedef struct {
    GoalList facts; /* all of them, and the conjunctions that they came from */
    GoalList present;
    GoalList future;
} Conjunction;

static void add_goals(Query *query, Conjunction *conjunction, GoalList goals)
{
    for (size_t i = 0; i < goals.count; i++) {
        Goal goal = goals.items[i];
        Shape shape = shape_of(query, goal);
        if (shape.kind != SHAPE_ALL || goal.formula->kind == EXPR_WRITTEN ||
            goal.formula->kind == EXPR_SO)
            LIST_PUSH(query->arena, &conjunction->facts, goal);
        if (shape.kind == SHAPE_ALL)
            add_goals(query, conjunction, shape.first);
        else if (shape.kind == SHAPE_PRESENT)
            LIST_PUSH(query->arena, &conjunction->present, goal);
        else
            LIST_PUSH(query->arena, &conjunction->future, goal);
    }
}

static bool any_uses(GoalList goals, ExprUses what)
{
    for (size_t i = 0; i < goals.count; i++)
        if (goals.items[i].formula->uses & what)
            return true;
    return false;
}

static Dd value_of_all(Query *query, GoalList goals)
{
    Dd all = DD_TRUE;
    for (size_t i = 0; i < goals.count; i++) {
        Dd value = formula_value(query, goals.items[i].formula);
        all = dd_and(query->kernel, all, goals.items[i].holds ? value : dd_not(value));
    }
    return dd_keep(query->roots, all);
}

static Plan *new_plan(Query *query, PlanKind kind, Dd hold, Plan *next)
{
    Plan *plan = ARENA_NEW(query->arena, Plan);
    *plan = (Plan){.kind = kind, .here = DD_TRUE, .hold = hold, .next = next};
    return plan;
}

static Plan *either(Query *query, Plan *first, Plan *second)
{
    Plan *plan = new_plan(query, PLAN_CHOICE, DD_TRUE, nullptr);
    LIST_PUSH(query->arena, &plan->options, first);
    LIST_PUSH(query->arena, &plan->options, second);
    return plan;
}

static Plan *plan_for_all(Query *query, GoalList goals, PathRange range);

static Plan *plan_tableau(Query *query, GoalList goals)
{
    DdList parts = {};
    for (size_t i = 0; i < goals.count; i++) {
        Dd value = formula_local_value(query, goals.items[i].formula);
        LIST_PUSH(query->arena, &parts, goals.items[i].holds ? value : dd_not(value));
    }
    Plan *plan = new_plan(query, PLAN_TABLEAU, DD_TRUE, nullptr);
    plan->tableau = temporal_tableau(query, parts);
    return plan;
}

static bool has_a_plain_plan(Shape shape)
{
    return shape.kind == SHAPE_ANY ||
           (shape.kind != SHAPE_OTHER && !any_uses(shape.first, USES_OPEN_FUTURE));
}

static Plan *plan_choice(Query *query, GoalList options, GoalList present, PathRange range)
{
    Plan *plan = new_plan(query, PLAN_CHOICE, DD_TRUE, nullptr);
    for (size_t i = 0; i < options.count; i++) {
        GoalList goals = joined(query, present, (GoalList){&options.items[i], 1, 0});
        LIST_PUSH(query->arena, &plan->options, plan_for_all(query, goals, range));
    }
    return plan;
}

/* A plan for one goal about the future, which leaves the first step free. */
static Plan *plan_operator(Query *query, Shape shape, PathRange range)
{
    if (shape.kind == SHAPE_ANY)
        return plan_choice(query, shape.first, (GoalList){}, range);
    Dd hold = value_of_all(query, shape.first);
    if (shape.kind == SHAPE_ALWAYS)
        return new_plan(query, PLAN_ALWAYS, hold, nullptr);
    Plan *then = plan_for_all(query, shape.then, range);
    Plan *plan = new_plan(query, shape.kind == SHAPE_NEXT ? PLAN_STEP : PLAN_UNTIL, hold, then);
    return shape.kind == SHAPE_UNLESS
               ? either(query, plan, new_plan(query, PLAN_ALWAYS, hold, nullptr))
               : plan;
}

/* The same where `present` says what the first step is: the operator is unrolled by that step. */
static Plan *plan_unrolled(Query *query, Goal goal, Shape shape, GoalList present, PathRange range)
{
    if (shape.kind == SHAPE_ANY)
        return plan_choice(query, shape.first, present, range);
    Plan *rest = shape.kind == SHAPE_NEXT ? plan_for_all(query, shape.then, range)
                                          : plan_for(query, goal, range);
    Dd first_step = value_of_all(query, joined(query, present, shape.first));
    Plan *later = new_plan(query, PLAN_STEP, first_step, rest);
    if (shape.kind == SHAPE_NEXT || shape.kind == SHAPE_ALWAYS)
        return later;
    return either(query, plan_for_all(query, joined(query, present, shape.then), range), later);
}

static Plan *plan_anywhere(Query *query, PathRange range)
{
    Plan *plan = new_plan(query, PLAN_HERE, DD_TRUE, nullptr);
    plan->here = query_alive(query, range);
    return plan;
}

static Plan *plan_conjunction(Query *query, const Conjunction *all, PathRange range)
{
    Dd present = value_of_all(query, all->present);
    bool names_step = any_uses(all->present, USES_OPEN_STEP);
    Plan *plan;
    if (all->future.count == 0) {
        plan = plan_anywhere(query, range);
        if (names_step)
            return new_plan(query, PLAN_STEP, present, plan);
    } else {
        Shape shape = shape_of(query, all->future.items[0]);
        if (all->future.count > 1 || !has_a_plain_plan(shape))
            plan = plan_tableau(query, names_step ? joined(query, all->present, all->future)
                                                  : all->future);
        else if (names_step)
            plan = plan_unrolled(query, all->future.items[0], shape, all->present, range);
        else
            plan = plan_operator(query, shape, range);
    }
    if (!names_step)
        plan->here = dd_keep(query->roots, dd_and(query->kernel, plan->here, present));
    return plan;
}

static Plan *plan_for_all(Query *query, GoalList goals, PathRange range)
{
    size_t key[] = {(size_t)goals.items[0].formula, goals.items[0].holds, range};
    size_t known = goals.count == 1 ? map_get_bytes(&query->plan_by_goal, key, sizeof key) : NONE;
    if (known != NONE)
        return query->plans.items[known];
    budget_poll(arena_budget(query->arena));
    Conjunction all = {};
    add_goals(query, &all, goals);
    Plan *plan = plan_conjunction(query, &all, range);
    plan->facts = all.facts;
    if (goals.count == 1) {
        map_put_bytes(query->arena, &query->plan_by_goal, key, sizeof key, query->plans.count);
        LIST_PUSH(query->arena, &query->plans, plan);
    }
    return plan;
}

Plan *plan_for(Query *query, Goal goal, PathRange range)
{
    return plan_for_all(query, (GoalList){&goal, 1, 0}, range);
}

Plan *plan_to_reach(Query *query, Goal goal)
{
    return new_plan(query, PLAN_UNTIL, DD_TRUE, plan_for(query, goal, PATHS_MAY_END));
}
