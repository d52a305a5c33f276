/* Enumerates the ways of fixing one action for each local state of each member of a group. */
#include "oracle/game_space.h"

enum { MAX_STRATEGIES = 256 };

const size_t *game_view_of(const GameSpace *space, int player)
{
    size_t *view = ARENA_ARRAY(space->arena, size_t, space->states.count);
    Map numbers = {};
    for (size_t state = 0; state < space->states.count; state++) {
        Valuation seen = space->states.items[state];
        for (int variable = 0; variable < (int)space->game->variables.count; variable++)
            if (!game_player_sees(space->game, player, variable))
                seen.values[variable] = 0;
        view[state] = number_of_key(space->arena, &numbers, &seen, sizeof seen);
    }
    return view;
}

/* One player's choices by state. Each local state with a choice to make takes a digit of `*code`,
 * and multiplies `*total`. */
static const int *decode_choices(const GameSpace *space, int player, size_t *code, size_t *total)
{
    const size_t *view = game_view_of(space, player);
    int *by_view = ARENA_ARRAY(space->arena, int, space->states.count);
    int *by_state = ARENA_ARRAY(space->arena, int, space->states.count);
    for (size_t state = 0, views_seen = 0; state < space->states.count; state++) {
        if (view[state] == views_seen) {
            unsigned allowed =
                game_allowed_choices(&space->game->players[player], &space->states.items[state]);
            int options[MAX_CHOICES] = {};
            size_t count = 0;
            for (int choice = 0; choice < MAX_CHOICES; choice++)
                if (allowed >> choice & 1)
                    options[count++] = choice;
            count += count == 0; /* a player with no allowed action is in no play */
            *total *= count;
            if (*total > MAX_STRATEGIES)
                budget_stop(arena_budget(space->arena), STOP_LIMIT);
            by_view[views_seen++] = options[*code % count];
            *code /= count;
        }
        by_state[state] = by_view[view[state]];
    }
    return by_state;
}

bool game_follow_strategy(const GameSpace *space, int group, size_t number, GameSpace *followed)
{
    const int *choices[MAX_PLAYERS] = {};
    size_t total = 1;
    for (int player = 0; player < MAX_PLAYERS; player++)
        if (group >> player & 1)
            choices[player] = decode_choices(space, player, &number, &total);
    *followed = *space;
    followed->plays = ARENA_ARRAY(space->arena, PlayList, space->states.count);
    for (size_t state = 0; state < space->states.count; state++) {
        for (size_t i = 0; i < space->plays[state].count; i++) {
            const Play *play = &space->plays[state].items[i];
            bool follows = true;
            for (int player = 0; player < MAX_PLAYERS; player++)
                follows &= !choices[player] || choices[player][state] == play->choices[player];
            if (follows)
                LIST_PUSH(space->arena, &followed->plays[state], *play);
        }
    }
    return number == 0;
}
