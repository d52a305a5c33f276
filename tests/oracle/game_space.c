/* The transition system of an ISPL model. */
#include "oracle/game_space.h"

#include <math.h>

static double operation_value(TermKind kind, double left, double right)
{
    switch (kind) {
    case TERM_PLUS:
        return left + right;
    case TERM_MINUS:
        return left - right;
    case TERM_TIMES:
        return left * right;
    case TERM_DIVIDED:
        if (right == 0)
            return left == 0 ? 0 : copysign(INFINITY, left);
        return left / right;
    case TERM_NOT:
    case TERM_BIT_NOT:
        return left == 0;
    case TERM_AND:
    case TERM_BIT_AND:
        return left != 0 && right != 0;
    case TERM_OR:
    case TERM_BIT_OR:
        return left != 0 || right != 0;
    case TERM_BIT_XOR:
        return left != right;
    default:
        return comparison_holds(kind, (left > right) - (left < right));
    }
}

double game_value(const Term *term, const Valuation *state, const int *choices)
{
    if (term->kind <= TERM_COLOUR)
        return term->value;
    if (term->kind == TERM_VARIABLE)
        return state->values[term->value];
    if (term->kind == TERM_CHOOSES)
        return choices[term->agent] == term->value;
    return operation_value(term->kind, game_value(term->left, state, choices),
                           term->right ? game_value(term->right, state, choices) : 0);
}

typedef struct {
    GameSpace *space;
    Map numbers;
    Valuation before;
    Play play;
} Exploration;

static size_t state_number(Exploration *exploration, const Valuation *state)
{
    GameSpace *space = exploration->space;
    size_t number = number_of_key(space->arena, &exploration->numbers, state, sizeof *state);
    if (number == MAX_STATES)
        budget_stop(arena_budget(space->arena), STOP_LIMIT);
    if (number == space->states.count)
        LIST_PUSH(space->arena, &space->states, *state);
    return number;
}

static void add_initial_states(Exploration *exploration, Valuation state, size_t variable)
{
    const Game *game = exploration->space->game;
    if (variable == game->variables.count) {
        if (game_value(game->initial, &state, nullptr) != 0)
            state_number(exploration, &state);
        return;
    }
    Domain domain = game->variables.items[variable].domain;
    for (state.values[variable] = domain.low; state.values[variable] <= domain.high;
         state.values[variable]++)
        add_initial_states(exploration, state, variable + 1);
}

unsigned game_allowed_choices(const Player *player, const Valuation *state)
{
    if (player->choice_count == 0)
        return 1;
    if (player->protocol.count == 0 && !player->other_choices)
        return (1U << player->choice_count) - 1;
    unsigned allowed = 0;
    for (size_t i = 0; i < player->protocol.count; i++)
        if (game_value(player->protocol.items[i].condition, state, nullptr) != 0)
            allowed |= player->protocol.items[i].choices;
    return allowed ? allowed : player->other_choices;
}

static bool apply_line(const Exploration *exploration, const EvolutionLine *line, Valuation *after)
{
    for (size_t i = 0; i < line->assignments.count; i++) {
        Assignment assignment = line->assignments.items[i];
        Domain domain = exploration->space->game->variables.items[assignment.variable].domain;
        double value = game_value(assignment.value, &exploration->before, nullptr);
        if (value < domain.low || value > domain.high || value != floor(value))
            return false;
        after->values[assignment.variable] = (int)value;
    }
    return true;
}

/* Each unit applies one of its enabled lines: a unit is a player, or with single assignment a
 * variable. Adds the outcomes of every way in which the units from `unit` on can do so. */
static void add_outcomes(Exploration *exploration, Valuation after, int unit)
{
    const Game *game = exploration->space->game;
    if (unit == (game->single_assignment ? (int)game->variables.count : game->end_player)) {
        size_t outcome = state_number(exploration, &after);
        LIST_PUSH(exploration->space->arena, &exploration->play.outcomes, outcome);
        return;
    }
    const Player *player =
        &game->players[game->single_assignment ? game->variables.items[unit].owner : unit];
    bool any_enabled = false;
    for (size_t i = 0; i < player->evolution.count; i++) {
        const EvolutionLine *line = &player->evolution.items[i];
        if ((game->single_assignment && line->assignments.items[0].variable != unit) ||
            game_value(line->guard, &exploration->before, exploration->play.choices) == 0)
            continue;
        any_enabled = true;
        Valuation changed = after;
        if (apply_line(exploration, line, &changed))
            add_outcomes(exploration, changed, unit + 1);
        else
            exploration->space->leaves_range = true;
    }
    if (!any_enabled)
        add_outcomes(exploration, after, unit + 1);
}

static void add_plays(Exploration *exploration, PlayList *plays, int player)
{
    GameSpace *space = exploration->space;
    if (player == space->game->end_player) {
        exploration->play.outcomes = (IndexList){};
        add_outcomes(exploration, exploration->before, 0);
        space->has_play_without_outcome |= exploration->play.outcomes.count == 0;
        LIST_PUSH(space->arena, plays, exploration->play);
        return;
    }
    unsigned allowed = game_allowed_choices(&space->game->players[player], &exploration->before);
    for (int choice = 0; choice < MAX_CHOICES; choice++) {
        exploration->play.choices[player] = choice;
        if (allowed >> choice & 1)
            add_plays(exploration, plays, player + 1);
    }
}

static void add_transitions(GameSpace *space, size_t source)
{
    IndexList targets = {};
    const PlayList *plays = &space->plays[source];
    for (size_t i = 0; i < plays->count; i++) {
        for (size_t at = 0; at < plays->items[i].outcomes.count; at++) {
            size_t target = plays->items[i].outcomes.items[at];
            if (index_list_find(&targets, target) != NONE)
                continue;
            LIST_PUSH(space->arena, &targets, target);
            LIST_PUSH(space->arena, &space->kripke.transitions,
                      (Transition){.source = source, .target = target});
        }
    }
    space->has_dead_end |= targets.count == 0;
}

void game_find_transitions(GameSpace *space)
{
    space->kripke = (Kripke){.state_count = space->states.count,
                             .initial_count = space->initial_count,
                             .requests = ARENA_ARRAY(space->arena, Marks, space->states.count)};
    for (size_t state = 0; state < space->states.count; state++)
        add_transitions(space, state);
}

GameSpace game_explore(Arena *arena, const Game *game, Reading reading)
{
    GameSpace space = {.arena = arena, .game = game, .reading = reading};
    Exploration exploration = {.space = &space};
    add_initial_states(&exploration, (Valuation){{}}, 0);
    space.initial_count = space.states.count;
    LIST(PlayList) by_state = {};
    for (size_t state = 0; state < space.states.count; state++) {
        PlayList plays = {};
        exploration.before = space.states.items[state];
        add_plays(&exploration, &plays, 0);
        LIST_PUSH(arena, &by_state, plays);
    }
    space.plays = by_state.items;
    return space;
}
