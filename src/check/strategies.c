/* Games in which the coalition sees the whole state. */
#include "check/strategies.h"

#include "check/formula.h"

static Coalition *coalition_named_in(Query *query, const Expr *formula)
{
    bool *is_member = ARENA_ARRAY(query->arena, bool, query->layout->system->components.count);
    for (size_t i = 1; i < formula->count; i++)
        is_member[expr_meaning(formula->operands[i])->id] = true;
    return coalition_of(query->model, is_member);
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
                  coalition_named_in(query, formula),
                  path->kind == EXPR_EVENTUALLY ? EXPR_UNTIL : path->kind,
                  dd_and(kernel, hold, query->states),
                  dd_and(kernel, goal, query->states),
                  at_start ? query->initial : query->states,
                  .options = DD_TRUE};
}

Dd game_image(const Game *game, const Front *front, DdDirection direction, Dd set, Dd care)
{
    const Query *query = game->query;
    Moves rules = {.kernel = query->kernel, .rules = query->rules};
    if (direction == DD_FORWARD)
        return front_image(front, direction, moves_rule_image(&rules, direction, set), care);
    care = query->rules.count ? DD_TRUE : care;
    return moves_rule_image(&rules, direction, front_image(front, direction, set, care));
}

/* ---- One step ---- */

/* Nothing but the winning states is asked for, and the coalition may choose as it likes. */
static bool is_plain(const Game *game)
{
    return game->options == DD_TRUE && !game->is_unlucky && !game->strategy;
}

static Dd avoiding_on_each_front(const Game *game, Dd bad, Dd able)
{
    DdKernel *kernel = game->query->kernel;
    const Coalition *coalition = game->coalition;
    if (coalition->unopposed) {
        Front nobody = {DD_TRUE, DD_TRUE, coalition->unopposed};
        able = dd_and_not(kernel, able, game_image(game, &nobody, DD_BACKWARD, bad, able));
    }
    for (size_t i = 0; i < coalition->fronts.count && able != DD_FALSE; i++) {
        const Front *front = &coalition->fronts.items[i];
        Dd risky = game_image(game, front, DD_BACKWARD, bad, able);
        able = dd_and(kernel, able,
                      dd_and_exists(kernel, front->moves, dd_not(risky), front->choices));
    }
    return able;
}

/* The states of `sources` with a move that has an outcome, and none in `bad`. If `records`, such
 * moves join the strategy. */
static Dd avoiding(const Game *game, Dd bad, Dd sources, bool records)
{
    effort_consider_sifting(game->query->kernel, &game->query->model->synchronous->sifter);
    if (is_plain(game))
        return avoiding_on_each_front(game, bad, sources);
    DdKernel *kernel = game->query->kernel;
    const Front *front = coalition_united(game->coalition);
    Dd open = dd_and(kernel, sources, game->options);
    Dd safe = dd_and_not(kernel, dd_and(kernel, open, front->moves),
                         game_image(game, front, DD_BACKWARD, bad, sources));
    Dd able = dd_exists(kernel, safe, front->choices);
    if (game->is_unlucky)
        able = dd_and_not(kernel, able, dd_and_exists(kernel, open, dd_not(safe), front->choices));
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

/* The states of `sources` in which it cannot rule out a step into `set`. */
static Dd risking(const Game *game, Dd set, Dd sources, bool records)
{
    return dd_and_not(game->query->kernel, sources, avoiding(game, set, sources, records));
}

/* The states from which it cannot rule out a way through `hold` to `goal`, a subset of it. Ends
 * early once it has all of `enough`. Steps that the coalition has no say in are saturated. */
static Dd risk_until(const Game *game, Dd hold, Dd goal, Dd enough)
{
    DdKernel *kernel = game->query->kernel;
    Moves *unopposed = game->query->rules.count ? nullptr : game->coalition->unopposed;
    DdMark mark = dd_mark(kernel);
    for (Dd fresh = DD_TRUE; fresh != DD_FALSE && !dd_implies(kernel, enough, goal);) {
        if (unopposed)
            goal = moves_closure(unopposed, DD_BACKWARD, goal, hold);
        fresh = risking(game, goal, dd_and_not(kernel, hold, goal), false);
        goal = dd_or(kernel, goal, fresh);
        dd_release(kernel, mark, (Dd[]){goal, fresh}, 2);
    }
    return goal;
}

/* The states from which it can keep to the goal for ever. */
static Dd stay_in_goal(const Game *game)
{
    Dd lost = risk_until(game, game->query->states, outside(game, game->goal), game->asked);
    Dd won = outside(game, lost);
    if (game->strategy)
        avoiding(game, lost, won, true);
    return dd_and(game->query->kernel, won, game->asked);
}

/* ---- Every outcome counts ---- */

/* Ends early once it holds all of `enough`. No step from `hold` leaves `within`. */
static Dd force_until(const Game *game, Dd hold, Dd goal, Dd enough, bool records, Dd within)
{
    DdKernel *kernel = game->query->kernel;
    DdMark mark = dd_mark(kernel);
    for (Dd fresh = goal; fresh != DD_FALSE && !dd_implies(kernel, enough, goal);) {
        fresh = avoiding(game, dd_and_not(kernel, within, goal), dd_and_not(kernel, hold, goal),
                         records);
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
        for (size_t i = 0; i < conditions.count; i++) {
            Dd met = dd_and(kernel, won, conditions.items[i].response);
            won = forcing(game, force_until(game, won, met, won, false, game->query->states), won,
                          false);
        }
        dd_release(kernel, mark, (Dd[]){won, before}, 2);
    }
    return game->strategy ? forcing(game, won, won, true) : won;
}

/* A win that takes few steps shows among the states that near the start, which make far smaller
 * diagrams. The radius grows until the game is won or the ball is no longer much the smaller. */
static bool is_won_nearby(const Game *game)
{
    enum { LARGEST_RADIUS = 12, SHARE_OF_THE_GOAL = 2 };
    Query *query = game->query;
    DdKernel *kernel = query->kernel;
    size_t goal_size = dd_size(kernel, game->goal);
    if (game->asked == query->states || !is_plain(game) ||
        goal_size < thresholds()->least_goal_for_short_wins)
        return false;
    DdMark mark = dd_mark(kernel);
    Dd ball = game->asked;
    bool is_won = false;
    for (size_t radius = 1; !is_won && radius <= LARGEST_RADIUS; radius++) {
        Dd inner = ball;
        ball = dd_or(kernel, ball, moves_image(query->moves, DD_FORWARD, ball, query->states));
        Dd goal = dd_and(kernel, game->goal, ball);
        if (ball == inner || SHARE_OF_THE_GOAL * dd_size(kernel, goal) > goal_size)
            break;
        Dd won =
            force_until(game, dd_and(kernel, game->hold, inner), goal, game->asked, false, ball);
        is_won = dd_implies(kernel, game->asked, won);
        dd_release_but(kernel, mark, ball);
    }
    dd_release(kernel, mark, nullptr, 0);
    return is_won;
}

static Dd solve_for_every_outcome(const Game *game)
{
    if (game->kind == EXPR_NEXT)
        return forcing(game, game->goal, game->asked, true);
    if (game->kind == EXPR_ALWAYS)
        return force_always(game, game->query->assumption->conditions);
    if (is_won_nearby(game))
        return game->asked;
    return force_until(game, game->hold, game->goal, game->asked, true, game->query->states);
}

/* ---- Only fair outcomes count: the opponents must spoil the goal and keep the run fair ---- */

/* The states from which it cannot rule out a fair run inside `set`. */
static Dd risk_always(const Game *game, Dd set, bool records)
{
    DdKernel *kernel = game->query->kernel;
    ConditionList conditions = game->query->assumption->conditions;
    DdMark mark = dd_mark(kernel);
    for (size_t i = 0, passed = 0; passed < conditions.count; i = (i + 1) % conditions.count) {
        Dd met = dd_and(kernel, set, conditions.items[i].response);
        Dd kept = risking(game, risk_until(game, set, met, set), set, records);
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
    if (game->kind == EXPR_UNTIL && game->hold == states)
        return risk_always(game, missed, true);
    Dd spoilt = dd_and(kernel, missed, risk_always(game, states, false));
    if (game->kind == EXPR_NEXT)
        return risking(game, spoilt, game->asked, true);
    return dd_or(kernel, risk_until(game, missed, dd_and_not(kernel, spoilt, game->hold), missed),
                 risk_always(game, missed, false));
}

Dd game_solve(const Game *game)
{
    Query *query = game->query;
    bool is_fair = query->assumption->conditions.count > 0;
    bool enforces = query->layout->system->strategies == STRATEGIES_ENFORCE_FAIRNESS;
    if (game->kind == EXPR_ALWAYS && !(is_fair && enforces))
        return stay_in_goal(game);
    if (!is_fair || enforces)
        return solve_for_every_outcome(game);
    return dd_and_not(query->kernel, game->asked, losses_on_fair_outcomes(game));
}

static Dd solve_as_read(const Game *game)
{
    return game->query->layout->system->strategies == STRATEGIES_UNIFORM
               ? game_solve_uniformly(game)
               : game_solve(game);
}

Dd strategies_states(Query *query, const Expr *formula)
{
    Game game = game_of(query, formula);
    if (query->rules.count > 0)
        return solve_as_read(&game);
    Layout *layout = query->layout;
    uintptr_t key[] = {(uintptr_t)query->assumption, game.kind, game.hold, game.goal, game.asked};
    size_t known = map_get_bytes(&game.coalition->wins_by_game, key, sizeof key);
    if (known != NONE)
        return (Dd)known;
    Dd won = dd_keep(layout->roots, solve_as_read(&game));
    dd_keep(layout->roots, game.hold);
    dd_keep(layout->roots, game.goal);
    dd_keep(layout->roots, game.asked);
    map_put_bytes(layout->arena, &game.coalition->wins_by_game, key, sizeof key, won);
    return won;
}
