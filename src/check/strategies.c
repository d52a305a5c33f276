/* Games in which the coalition sees the whole state. */
#include "check/strategies.h"

#include "check/encode.h"
#include "check/formula.h"

static const Coalition *coalition_new(const Model *model, const bool *is_member)
{
    Synchronous *synchronous = model->synchronous;
    Layout *layout = model->layout;
    DdKernel *kernel = layout->kernel;
    size_t components = layout->system->components.count;
    Coalition *coalition = ARENA_NEW(layout->arena, Coalition);
    Dd choices = DD_TRUE;
    for (size_t c = 0; c < components; c++) {
        if (!is_member[c])
            continue;
        LIST_PUSH(layout->arena, &coalition->members, c);
        choices =
            dd_and(kernel, choices, encode_field_bits(layout, field_of_choice(layout->system, c)));
    }
    coalition->choices = dd_keep(layout->roots, choices);
    coalition->relation =
        relation_new(layout->arena, synchronous,
                     arena_copy(layout->arena, is_member, components, 1), DD_TRUE, CLUSTER_NODES);
    coalition->moves = dd_keep(
        layout->roots, relation_image(coalition->relation, DD_BACKWARD, DD_TRUE, model->reachable));
    LIST_PUSH(layout->arena, &synchronous->coalitions, coalition);
    map_put_bytes(layout->arena, &synchronous->coalition_by_members, is_member, components,
                  synchronous->coalitions.count - 1);
    return coalition;
}

static const Coalition *coalition_of(Query *query, const Expr *formula)
{
    Synchronous *synchronous = query->model->synchronous;
    size_t components = query->layout->system->components.count;
    bool *is_member = ARENA_ARRAY(query->arena, bool, components);
    for (size_t i = 1; i < formula->count; i++)
        is_member[expr_meaning(formula->operands[i])->id] = true;
    size_t known = map_get_bytes(&synchronous->coalition_by_members, is_member, components);
    return known == NONE ? coalition_new(query->model, is_member)
                         : synchronous->coalitions.items[known];
}

static bool occurs_under_modality(const Expr *part, const Expr *whole, bool is_under)
{
    if (whole == part)
        return is_under;
    is_under |= whole->kind >= EXPR_STEP && whole->kind <= EXPR_EVERYWHERE;
    for (size_t i = 0; i < whole->count && whole->uses & USES_MODALITY; i++)
        if (occurs_under_modality(part, whole->operands[i], is_under))
            return true;
    return false;
}

Game game_of(Query *query, const Expr *formula)
{
    DdKernel *kernel = query->kernel;
    const Expr *path = expr_meaning(formula->operands[0]);
    Dd hold = path->count > 1 ? formula_states(query, path->operands[0]) : DD_TRUE;
    Dd goal = formula_states(query, path->operands[path->count - 1]);
    query_settle(query);
    bool at_start =
        query->asked_at_start && !occurs_under_modality(formula, query->asked_at_start, false);
    return (Game){query,
                  coalition_of(query, formula),
                  path->kind == EXPR_EVENTUALLY ? EXPR_UNTIL : path->kind,
                  dd_and(kernel, hold, query->states),
                  dd_and(kernel, goal, query->states),
                  at_start ? query->initial : query->states,
                  .options = DD_TRUE};
}

Dd game_image(const Game *game, DdDirection direction, Dd set, Dd care)
{
    Query *query = game->query;
    Moves moves = {.kernel = query->kernel,
                   .joint = relation_image,
                   .context = game->coalition->relation,
                   .rules = query->rules};
    return moves_image(&moves, direction, set, care);
}

/* ---- One step ---- */

/* The moves from `sources` that have an outcome, and none in `bad`. */
static Dd moves_avoiding(const Game *game, Dd bad, Dd sources)
{
    DdKernel *kernel = game->query->kernel;
    Dd moves = dd_and(kernel, sources, game->coalition->moves);
    return dd_and_not(kernel, moves, game_image(game, DD_BACKWARD, bad, sources));
}

/* The states of `sources` in which the coalition can keep the next state out of `bad`. If
 * `records`, the moves that do so join the strategy. */
static Dd avoiding(const Game *game, Dd bad, Dd sources, bool records)
{
    DdKernel *kernel = game->query->kernel;
    Dd choices = game->coalition->choices;
    Dd safe = dd_and(kernel, moves_avoiding(game, bad, sources), game->options);
    Dd able = dd_exists(kernel, safe, choices);
    if (game->is_unlucky)
        able =
            dd_and_not(kernel, able, dd_and_exists(kernel, game->options, dd_not(safe), choices));
    if (records && game->strategy)
        *game->strategy = dd_keep(game->query->roots, dd_or(kernel, *game->strategy, safe));
    return able;
}

static Dd outside(const Game *game, Dd set)
{
    return dd_and_not(game->query->kernel, game->query->states, set);
}

/* The states of `sources` in which it can force the next state into `good`. */
static Dd forcing(const Game *game, Dd good, Dd sources, bool records)
{
    return avoiding(game, outside(game, good), sources, records);
}

/* ---- Every outcome counts ---- */

/* Ends early once it holds all of `enough`. */
static Dd force_until(const Game *game, Dd hold, Dd goal, Dd enough, bool records)
{
    DdKernel *kernel = game->query->kernel;
    DdMark mark = dd_mark(kernel);
    for (Dd fresh = goal; fresh != DD_FALSE && !dd_implies(kernel, enough, goal);) {
        fresh = forcing(game, goal, dd_and_not(kernel, hold, goal), records);
        goal = dd_or(kernel, goal, fresh);
        dd_release(kernel, mark, (Dd[]){goal, fresh}, 2);
    }
    return goal;
}

/* Besides staying in the goal, it must be able to force each of the conditions again and again. */
static Dd force_always(const Game *game, ConditionList conditions)
{
    DdKernel *kernel = game->query->kernel;
    DdMark mark = dd_mark(kernel);
    Dd won = game->goal;
    for (Dd before = DD_FALSE; won != before;) {
        if (!dd_intersects(kernel, won, game->asked))
            return DD_FALSE;
        before = won;
        won = forcing(game, won, won, false);
        for (size_t i = 0; i < conditions.count; i++) {
            Dd met = dd_and(kernel, won, conditions.items[i].response);
            won = forcing(game, force_until(game, won, met, won, false), won, false);
        }
        dd_release(kernel, mark, (Dd[]){won, before}, 2);
    }
    return game->strategy ? forcing(game, won, won, true) : won;
}

static Dd solve_for_every_outcome(const Game *game)
{
    if (game->kind == EXPR_NEXT)
        return forcing(game, game->goal, game->asked, true);
    if (game->kind == EXPR_ALWAYS)
        return force_always(game, game->query->assumption->conditions);
    return force_until(game, game->hold, game->goal, game->asked, true);
}

/* ---- Only fair outcomes count: the opponents must spoil the goal and keep the run fair ---- */

/* The states of `sources` in which the coalition cannot rule out a step into `set`. */
static Dd risking(const Game *game, Dd set, Dd sources, bool records)
{
    return dd_and_not(game->query->kernel, sources, avoiding(game, set, sources, records));
}

static Dd risk_until(const Game *game, Dd hold, Dd goal)
{
    DdKernel *kernel = game->query->kernel;
    DdMark mark = dd_mark(kernel);
    for (Dd fresh = goal; fresh != DD_FALSE && !dd_implies(kernel, hold, goal);) {
        fresh = risking(game, goal, dd_and_not(kernel, hold, goal), false);
        goal = dd_or(kernel, goal, fresh);
        dd_release(kernel, mark, (Dd[]){goal, fresh}, 2);
    }
    return goal;
}

/* The states from which it cannot rule out a fair run inside `set`. */
static Dd risk_always(const Game *game, Dd set, bool records)
{
    DdKernel *kernel = game->query->kernel;
    ConditionList conditions = game->query->assumption->conditions;
    DdMark mark = dd_mark(kernel);
    for (size_t i = 0, passed = 0; passed < conditions.count; i = (i + 1) % conditions.count) {
        Dd met = dd_and(kernel, set, conditions.items[i].response);
        Dd kept = risking(game, risk_until(game, set, met), set, records);
        passed = kept == set ? passed + 1 : 0;
        set = dd_release_but(kernel, mark, kept);
    }
    return set;
}

static Dd losses_on_fair_outcomes(const Game *game)
{
    DdKernel *kernel = game->query->kernel;
    Dd states = game->query->states;
    Dd missed = outside(game, game->goal);
    if (game->kind == EXPR_ALWAYS) {
        Dd lost = risk_until(game, states, missed);
        if (game->strategy)
            avoiding(game, lost, outside(game, lost), true);
        return lost;
    }
    if (game->kind == EXPR_UNTIL && game->hold == states)
        return risk_always(game, missed, true);
    Dd spoilt = dd_and(kernel, missed, risk_always(game, states, false));
    if (game->kind == EXPR_NEXT)
        return risking(game, spoilt, game->asked, true);
    return dd_or(kernel, risk_until(game, missed, dd_and_not(kernel, spoilt, game->hold)),
                 risk_always(game, missed, false));
}

Dd game_solve(const Game *game)
{
    Query *query = game->query;
    if (query->assumption->conditions.count == 0 ||
        query->layout->system->strategies == STRATEGIES_ENFORCE_FAIRNESS)
        return solve_for_every_outcome(game);
    return dd_and_not(query->kernel, game->kind == EXPR_NEXT ? game->asked : query->states,
                      losses_on_fair_outcomes(game));
}

Dd strategies_states(Query *query, const Expr *formula)
{
    Game game = game_of(query, formula);
    return query->layout->system->strategies == STRATEGIES_UNIFORM ? game_solve_uniformly(&game)
                                                                   : game_solve(&game);
}
