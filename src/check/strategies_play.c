/* Evidence for ATL: one play in which the coalition follows a winning strategy, or loses without
 * ever having had one. */
#include "check/strategies.h"

#include "check/lasso.h"

typedef struct {
    Game game;
    Dd strategy;
} Play;

static Dd image_under_strategy(void *context, DdDirection direction, Dd set, Dd care)
{
    Play *play = context;
    DdKernel *kernel = play->game.query->kernel;
    const Front *front = coalition_united(play->game.coalition);
    if (direction == DD_FORWARD)
        return game_image(&play->game, front, direction, dd_and(kernel, set, play->strategy), care);
    return dd_and_exists(kernel, game_image(&play->game, front, direction, set, care),
                         play->strategy, front->choices);
}

/* Where the strategy wins by ruling fair runs out, the play may have nothing to show. */
static void take_steps(Run *run, const Play *play, Moves *moves)
{
    Query *query = run->query;
    if (play->game.kind == EXPR_UNTIL) {
        run_reach(run, moves, play->game.goal, query->states);
    } else if (play->game.kind == EXPR_NEXT) {
        if (moves_image(moves, DD_FORWARD, run_here(run), play->game.goal) != DD_FALSE)
            run_step(run, (PieceList){&(Piece){DD_TRUE, moves}, 1, 0}, play->game.goal);
    } else {
        FairSearch search = fair_search_new(run->arena, &query->labels, moves, (ConditionList){});
        Dd core = fair_core(&search, play->game.goal);
        if (run_reach(run, moves, core, play->game.goal))
            lasso_close(run, &search, core);
    }
}

static void name_actions(Run *run, const Play *play)
{
    Query *query = run->query;
    DdKernel *kernel = query->kernel;
    bool *before = run_copy_valuation(run, run->start);
    bool *after = run_copy_valuation(run, run->start);
    for (size_t i = 0; i < run->steps.count; i++) {
        RunStep *step = &run->steps.items[i];
        run_flip(step, after);
        Dd wanted = dd_restrict(kernel, play->strategy, dd_minterm(kernel, run->bits, before));
        step->actions =
            synchronous_actions(query->model->synchronous, run->arena, before, after, wanted);
        run_flip(step, before);
    }
}

bool strategies_play(Run *run, const Expr *formula)
{
    Query *query = run->query;
    Play play = {game_of(query, formula), DD_FALSE};
    play.game.asked = run->origins;
    play.game.strategy = &play.strategy;
    if (query->layout->system->strategies == STRATEGIES_UNIFORM)
        game_solve_uniformly(&play.game);
    else
        game_solve(&play.game);
    run_start(run, DD_TRUE);
    take_steps(run, &play, moves_of_joint(run->arena, query->kernel, image_under_strategy, &play));
    name_actions(run, &play);
    return run->steps.count > 0;
}

typedef struct {
    Game game;
    Dd lost;
} Defeat;

static void find_losses(void *context)
{
    Defeat *defeat = context;
    Query *query = defeat->game.query;
    defeat->lost = dd_and_not(query->kernel, query->states, game_solve(&defeat->game));
}

/* A loss that is only for want of a move has no run to show. */
static void miss_the_goal(Run *run, const Defeat *defeat)
{
    Query *query = run->query;
    DdKernel *kernel = query->kernel;
    const Game *game = &defeat->game;
    Dd missed = dd_and_not(kernel, query->states, game->goal);
    if (game->kind == EXPR_NEXT) {
        if (moves_image(query->moves, DD_FORWARD, run_here(run), missed) != DD_FALSE)
            run_step(run, (PieceList){&(Piece){DD_TRUE, query->moves}, 1, 0}, missed);
        return;
    }
    Dd spoilt = game->kind == EXPR_ALWAYS ? missed : dd_and_not(kernel, missed, game->hold);
    if (run_reach(run, query->moves, dd_and(kernel, spoilt, defeat->lost), defeat->lost) ||
        game->kind == EXPR_ALWAYS)
        return;
    FairSearch search =
        fair_search_new(run->arena, &query->labels, query->moves, query->assumption->conditions);
    Dd within = dd_and(kernel, missed, defeat->lost);
    Dd core = fair_core(&search, within);
    if (run_reach(run, query->moves, core, within))
        lasso_close(run, &search, core);
}

bool strategies_lose(Run *run, const Expr *formula)
{
    Query *query = run->query;
    DdKernel *kernel = query->kernel;
    if (query->layout->system->strategies != STRATEGIES_FAIR_OUTCOMES)
        return false;
    /* The verdict may have needed only the initial states, so all of them can cost far more. */
    Defeat defeat = {game_of(query, formula), DD_FALSE};
    defeat.game.asked = query->states;
    uint64_t allowance =
        query->model->synchronous->work_to_explore + dd_statistics(kernel).nodes_made;
    if (!effort_try(kernel, arena_budget(run->arena), allowance, find_losses, &defeat))
        return false;
    run_start(run, DD_TRUE);
    miss_the_goal(run, &defeat);
    return run->steps.count > 0;
}
