/* Uniform strategies: each member picks one action for each of its views, and the coalition must
 * win from every state that it cannot, pooling its views, tell from the one in hand.
 *
 * The search fixes one view's action at a time. What is still open is solved with full sight twice:
 * with luck, which bounds what can be won, and without, which is won already. */
#include "check/strategies.h"

#include "check/encode.h"
#include "check/knowledge.h"

#include <assert.h>

enum { MOST_VIEWS_FIXED = 10000 };

typedef struct {
    const Game *game;
    Query *query;
    DdKernel *kernel;
    Dd *seen;  /* by member: a cube */
    Dd hidden; /* the cube of what no member sees */
    Dd won;
} Search;

static Dd look_alikes(const Search *search, Dd set)
{
    return dd_and(search->kernel, dd_exists(search->kernel, set, search->hidden),
                  search->query->states);
}

/* The states of `asked`, a union of look-alikes, whose look-alikes all win. */
static Dd wins_throughout(const Search *search, Dd asked, Dd options, bool is_unlucky)
{
    Game game = *search->game;
    game.asked = asked;
    game.options = options;
    game.is_unlucky = is_unlucky;
    game.strategy = nullptr;
    Dd lost = dd_and_not(search->kernel, asked, game_solve(&game));
    return dd_and_not(search->kernel, asked, look_alikes(search, lost));
}

static size_t choice_of(const Search *search, size_t member)
{
    return field_of_choice(search->query->layout->system,
                           search->game->coalition->members.items[member]);
}

/* The states in which a member still has several options. */
static Dd undecided_for(const Search *search, size_t member, Dd moves)
{
    DdKernel *kernel = search->kernel;
    Layout *layout = search->query->layout;
    size_t field = choice_of(search, member);
    Dd choices = coalition_united(search->game->coalition)->choices;
    Dd undecided = DD_FALSE;
    for (unsigned weight = 0; weight < layout_width(layout, field); weight++) {
        Dd digit = dd_current(kernel, layout_bit(layout, field, weight));
        undecided = dd_or(kernel, undecided,
                          dd_and(kernel, dd_and_exists(kernel, moves, digit, choices),
                                 dd_and_exists(kernel, moves, dd_not(digit), choices)));
    }
    return undecided;
}

typedef struct {
    size_t member; /* NONE: nothing that play can reach is undecided */
    Dd view;
} Question;

/* The nearest view with several options. Play ends at the goal of an until, unless what follows
 * decides whether a failure was on a fair run. */
static Question next_question(const Search *search, Dd asked, Dd options)
{
    const Game *game = search->game;
    DdKernel *kernel = search->kernel;
    bool is_fair = search->query->assumption->conditions.count > 0;
    Dd reached = asked;
    for (Dd ring = asked; ring != DD_FALSE;) {
        Dd moves = dd_and(kernel, ring, options);
        for (size_t member = 0; member < game->coalition->members.count; member++) {
            Dd undecided = undecided_for(search, member, moves);
            if (undecided == DD_FALSE)
                continue;
            Arena *scratch = arena_new(search->query->arena);
            bool *valuation = ARENA_ARRAY(scratch, bool, dd_bit_count(kernel));
            dd_pick(kernel, undecided, valuation);
            Dd view = dd_minterm(kernel, search->seen[member], valuation);
            arena_free(scratch);
            return (Question){member, view};
        }
        Dd playing = search->query->states;
        if (game->kind == EXPR_UNTIL && (game->hold == playing || !is_fair))
            playing = dd_and_not(kernel, playing, game->goal);
        ring = game_image(game, coalition_united(game->coalition), DD_FORWARD, moves, playing);
        ring = dd_and_not(kernel, dd_and(kernel, ring, playing), reached);
        reached = dd_or(kernel, reached, ring);
    }
    return (Question){NONE, DD_FALSE};
}

static void search_from(Search *search, Dd asked, Dd options, size_t depth)
{
    DdKernel *kernel = search->kernel;
    Query *query = search->query;
    if (depth > MOST_VIEWS_FIXED)
        budget_stop(arena_budget(query->arena), STOP_LIMIT);
    asked = wins_throughout(search, asked, options, false);
    Dd won = asked == DD_FALSE ? DD_FALSE : wins_throughout(search, asked, options, true);
    if (won != DD_FALSE) {
        search->won = dd_keep(query->roots, dd_or(kernel, search->won, won));
        if (search->game->strategy)
            *search->game->strategy = dd_keep(query->roots, options);
    }
    asked = dd_and_not(kernel, asked, won);
    if (asked == DD_FALSE)
        return;
    Question question = next_question(search, asked, options);
    assert(question.member != NONE);
    size_t agent = search->game->coalition->members.items[question.member];
    size_t actions = query->layout->system->components.items[agent].actions.count;
    DdMark mark = dd_mark(kernel);
    for (size_t action = 0; action < actions && !dd_implies(kernel, asked, search->won); action++) {
        Dd chosen = encode_field_is(query->layout, choice_of(search, question.member), action);
        if (dd_intersects(kernel, query->model->synchronous->protocols[agent],
                          dd_and(kernel, question.view, chosen)))
            search_from(search, dd_and_not(kernel, asked, search->won),
                        dd_and(kernel, options, dd_or(kernel, dd_not(question.view), chosen)),
                        depth + 1);
        dd_release(kernel, mark, nullptr, 0);
    }
}

Dd game_solve_uniformly(const Game *game)
{
    Query *query = game->query;
    DdKernel *kernel = query->kernel;
    const IndexList *members = &game->coalition->members;
    Search search = {game,        query,   kernel, ARENA_ARRAY(query->arena, Dd, members->count),
                     query->bits, DD_FALSE};
    Dd options = DD_TRUE;
    for (size_t i = 0; i < members->count; i++) {
        search.seen[i] = knowledge_bits_seen(query, members->items[i], 0);
        search.hidden = dd_exists(kernel, search.hidden, search.seen[i]);
        options = dd_and(kernel, options, query->model->synchronous->protocols[members->items[i]]);
    }
    search_from(&search, look_alikes(&search, game->asked), options, 0);
    return search.won;
}
