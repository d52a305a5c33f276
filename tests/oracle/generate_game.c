/* Random ISPL models and formulae. */
#include "oracle/game.h"

enum { FORMULAE_PER_GAME = 12, FORMULAE_WITH_PAST = 2, EVERYONE = -1 };

typedef struct {
    Dice dice;
    Game *game;
    int reader; /* the player whose section is being written, or EVERYONE */
    bool may_test_actions;
    bool in_fairness;
} Generator;

bool game_player_sees(const Game *game, int player, int variable)
{
    const GameVariable *seen = &game->variables.items[variable];
    return seen->owner == player || seen->is_obsvar || (seen->watchers >> player & 1);
}

static int random_player(Generator *generator)
{
    return dice_between(&generator->dice, generator->game->first_player,
                        generator->game->end_player - 1);
}

static bool may_read(const Generator *generator, int variable)
{
    return generator->reader == EVERYONE ||
           game_player_sees(generator->game, generator->reader, variable);
}

static int readable_variable(Generator *generator)
{
    for (;;) {
        int variable = dice_below(&generator->dice, (int)generator->game->variables.count);
        if (may_read(generator, variable))
            return variable;
    }
}

/* A variable that fits the domain if the dice find one, or else a value in the domain. */
static Term *operand_in(Generator *generator, Domain domain, bool is_assigned)
{
    int number = readable_variable(generator);
    const GameVariable *variable = &generator->game->variables.items[number];
    bool overlaps = variable->domain.low <= domain.high && domain.low <= variable->domain.high;
    bool is_lobsvar = variable->owner != generator->reader && !variable->is_obsvar;
    if (variable->domain.sort == domain.sort && overlaps && dice_percent(&generator->dice, 35) &&
        !(is_assigned && is_lobsvar && generator->game->suits_mcmas))
        return dice_term(&generator->dice, TERM_VARIABLE, number);
    return dice_literal(&generator->dice, domain);
}

/* A division is always the last operation, so that its result needs no rounding to compare. */
static Term *expression_on(Generator *generator, int variable, bool is_assigned)
{
    Dice *dice = &generator->dice;
    Domain domain = generator->game->variables.items[variable].domain;
    Term *term = dice_term(dice, TERM_VARIABLE, variable);
    if (domain.sort == SORT_COLOUR)
        return term;
    if (domain.sort == SORT_BOOLEAN) {
        TermKind kind = (TermKind)dice_between(dice, TERM_BIT_NOT, TERM_BIT_XOR);
        if (kind == TERM_BIT_NOT && generator->reader == EVERYONE && generator->game->suits_mcmas)
            return term;
        term = dice_over(dice, kind, term);
        term->right = kind == TERM_BIT_NOT ? nullptr : operand_in(generator, domain, is_assigned);
        return term;
    }
    do {
        int last = dice_percent(dice, 60) ? TERM_MINUS : TERM_DIVIDED;
        term = dice_over(dice, (TermKind)dice_between(dice, TERM_PLUS, last), term);
        Domain operands =
            term->kind <= TERM_MINUS ? (Domain){SORT_INTEGER, 1, 1} : (Domain){SORT_INTEGER, -1, 2};
        term->right = operand_in(generator, operands, is_assigned);
    } while (term->kind != TERM_DIVIDED && dice_percent(dice, 15));
    return term;
}

static Term *comparison(Generator *generator)
{
    Dice *dice = &generator->dice;
    int player = random_player(generator);
    int choices = generator->game->players[player].choice_count;
    if (generator->may_test_actions && choices > 0 && dice_percent(dice, 60)) {
        Term *test = dice_term(dice, TERM_CHOOSES, dice_below(dice, choices));
        test->agent = player;
        return test;
    }
    int variable = readable_variable(generator);
    Domain domain = generator->game->variables.items[variable].domain;
    int last = domain.sort == SORT_INTEGER ? TERM_AT_LEAST : TERM_UNEQUAL;
    Term *term = dice_term(dice, (TermKind)dice_between(dice, TERM_EQUAL, last), 0);
    term->left = dice_percent(dice, 20) ? expression_on(generator, variable, false)
                                        : dice_term(dice, TERM_VARIABLE, variable);
    term->right = operand_in(generator, domain, false);
    if (term->right->kind == TERM_VARIABLE && term->right->value == variable)
        term->right = dice_literal(dice, domain);
    return term;
}

static Term *condition(Generator *generator, int depth)
{
    Dice *dice = &generator->dice;
    if (depth == 0 || dice_percent(dice, 50))
        return comparison(generator);
    TermKind kind = (TermKind)dice_between(dice, TERM_NOT, TERM_OR);
    Term *term = dice_over(dice, kind, condition(generator, depth - 1));
    term->right = kind == TERM_NOT ? nullptr : condition(generator, depth - 1);
    return term;
}

static void choose_variables(Generator *generator, bool small)
{
    Dice *dice = &generator->dice;
    Game *game = generator->game;
    int spare = small ? 0 : MAX_GAME_VARIABLES - MAX_PLAYERS;
    for (int player = game->first_player; player < game->end_player; player++) {
        do {
            GameVariable variable = {.domain = dice_domain(dice), .owner = player};
            variable.is_obsvar = player == ENVIRONMENT && dice_percent(dice, 40);
            if (player == ENVIRONMENT && !variable.is_obsvar)
                variable.watchers = (unsigned)dice_below(dice, 1 << game->end_player) & ~1U;
            LIST_PUSH(dice->arena, &game->variables, variable);
        } while (dice_percent(dice, 40) && spare-- > 0);
        game->players[player].choice_count =
            dice_percent(dice, 50) ? 2 : dice_between(dice, player != ENVIRONMENT, MAX_CHOICES);
    }
}

static unsigned random_choices(Generator *generator, const Player *player)
{
    int all = (1 << player->choice_count) - 1;
    return (unsigned)dice_between(&generator->dice, dice_percent(&generator->dice, 40) ? all : 1,
                                  all);
}

static void write_protocol(Generator *generator, Player *player)
{
    Dice *dice = &generator->dice;
    bool may_be_empty = generator->reader == ENVIRONMENT &&
                        (player->choice_count == 2 || !generator->game->suits_mcmas);
    if (player->choice_count == 0 || (may_be_empty && dice_percent(dice, 25)))
        return;
    for (int left = dice_below(dice, 3); left > 0; left--) {
        ProtocolLine line = {.condition = condition(generator, 1)};
        line.choices = random_choices(generator, player);
        LIST_PUSH(dice->arena, &player->protocol, line);
    }
    if (player->protocol.count == 0 || dice_percent(dice, 90))
        player->other_choices = random_choices(generator, player);
}

static void write_evolution(Generator *generator, Player *player)
{
    Dice *dice = &generator->dice;
    const Game *game = generator->game;
    size_t lines = (size_t)dice_between(dice, generator->reader != ENVIRONMENT, 6);
    while (player->evolution.count < lines) {
        EvolutionLine line = {};
        for (int variable = 0; variable < (int)game->variables.count; variable++) {
            const GameVariable *target = &game->variables.items[variable];
            if (target->owner != generator->reader || dice_percent(dice, 45) ||
                (game->single_assignment && line.assignments.count > 0))
                continue;
            Assignment assignment = {variable, dice_percent(dice, 25)
                                                   ? expression_on(generator, variable, true)
                                                   : operand_in(generator, target->domain, true)};
            LIST_PUSH(dice->arena, &line.assignments, assignment);
        }
        line.guard = condition(generator, 2);
        if (line.assignments.count > 0)
            LIST_PUSH(dice->arena, &player->evolution, line);
    }
}

static Term *initial_condition(Generator *generator)
{
    Dice *dice = &generator->dice;
    Term *all = nullptr;
    for (int variable = 0; variable < (int)generator->game->variables.count; variable++) {
        if (all && dice_percent(dice, 20))
            continue;
        Term *one = dice_over(dice, TERM_EQUAL, dice_term(dice, TERM_VARIABLE, variable));
        Domain domain = generator->game->variables.items[variable].domain;
        one->right = dice_percent(dice, 20) ? operand_in(generator, domain, false)
                                            : dice_literal(dice, domain);
        if (dice_percent(dice, 10))
            one = dice_over(dice, TERM_NOT, one);
        if (all) {
            all = dice_over(dice, dice_percent(dice, 96) ? TERM_AND : TERM_OR, all);
            all->right = one;
        } else {
            all = one;
        }
    }
    return all;
}

static Term *formula(Generator *generator, Logic logic, bool on_path, int depth);

static Term *atom(Generator *generator)
{
    Dice *dice = &generator->dice;
    if (generator->in_fairness)
        return dice_term(dice, TERM_PROPOSITION,
                         dice_between(dice, FORMULA_PROPOSITIONS, ALL_PROPOSITIONS - 1));
    if (dice_percent(dice, 93))
        return dice_term(dice, TERM_PROPOSITION, dice_below(dice, FORMULA_PROPOSITIONS));
    Term *term = dice_term(dice, dice_percent(dice, 50) ? TERM_RED : TERM_GREEN, 0);
    term->agent = random_player(generator);
    return term;
}

static int random_group(Generator *generator)
{
    const Game *game = generator->game;
    int members = game->end_player - game->first_player;
    return dice_between(&generator->dice, 1, (1 << members) - 1) << game->first_player;
}

static Term *temporal(Generator *generator, Logic logic, int depth)
{
    static const TermKind KINDS[] = {TERM_NEXT,       TERM_EVENTUALLY, TERM_ALWAYS, TERM_UNTIL,
                                     TERM_PREVIOUSLY, TERM_ONCE,       TERM_SO_FAR, TERM_SINCE};
    TermKind kind = KINDS[dice_below(&generator->dice, logic == LOGIC_WITH_PAST ? 8 : 4)];
    bool on_path = logic != LOGIC_CTL;
    Term *term = dice_over(&generator->dice, kind, formula(generator, logic, on_path, depth));
    if (kind >= TERM_UNTIL)
        term->right = formula(generator, logic, on_path, depth / 2);
    return term;
}

static Term *branching(Generator *generator, int depth)
{
    Dice *dice = &generator->dice;
    TermKind last = generator->in_fairness ? TERM_CTL_SOME : TERM_CAN_ENFORCE;
    TermKind kind = (TermKind)dice_between(dice, TERM_CTL_ALL, (int)last);
    Term *term = dice_term(dice, kind, random_group(generator));
    term->left = temporal(generator, LOGIC_CTL, depth);
    if (generator->in_fairness && generator->game->suits_mcmas) {
        term->left->kind = TERM_NEXT;
        term->left->right = nullptr;
    }
    return term;
}

static Term *attitude(Generator *generator, Logic logic, int depth)
{
    Dice *dice = &generator->dice;
    Term *term = dice_term(dice, (TermKind)dice_between(dice, TERM_KNOWS, TERM_COMMON), 0);
    term->agent = random_player(generator);
    term->value = term->kind == TERM_KNOWS ? 1 << term->agent : random_group(generator);
    if (logic == LOGIC_CTL && dice_percent(dice, 15))
        term->kind = TERM_OBLIGED;
    term->left = formula(generator, logic, logic == LOGIC_LTL, depth);
    return term;
}

static Term *formula(Generator *generator, Logic logic, bool on_path, int depth)
{
    Dice *dice = &generator->dice;
    if (depth-- == 0)
        return atom(generator);
    int roll = dice_below(dice, 100);
    if (roll < 30) {
        TermKind kind = (TermKind)dice_between(dice, TERM_NOT, TERM_IMPLIES);
        Term *term = dice_over(dice, kind, formula(generator, logic, on_path, depth));
        if (kind != TERM_NOT)
            term->right = formula(generator, logic, on_path, dice_between(dice, 0, depth));
        return term;
    }
    if (roll < 42)
        return attitude(generator, logic, depth);
    if (logic == LOGIC_CTL)
        return branching(generator, depth);
    if (logic == LOGIC_LTL || (on_path && roll < 85))
        return temporal(generator, logic, depth);
    TermKind quantifier = dice_percent(dice, 50) ? TERM_ALL_PATHS : TERM_SOME_PATH;
    return dice_over(dice, quantifier, formula(generator, logic, true, depth + 1));
}

static void write_formulae(Generator *generator)
{
    Dice *dice = &generator->dice;
    Game *game = generator->game;
    generator->in_fairness = true;
    for (int chance = 40; dice_percent(dice, chance); chance = 30) {
        Term *often = formula(generator, LOGIC_CTL, false, dice_percent(dice, 30));
        LIST_PUSH(dice->arena, &game->fairness, often);
    }
    generator->in_fairness = false;
    for (int left = FORMULAE_PER_GAME; left > 0; left--) {
        GameFormula entry = {dice_percent(dice, 35) ? LOGIC_CTL : (Logic)dice_below(dice, 3),
                             nullptr};
        if (left <= FORMULAE_WITH_PAST)
            entry.logic = LOGIC_WITH_PAST;
        entry.term =
            formula(generator, entry.logic, entry.logic == LOGIC_LTL, dice_between(dice, 1, 4));
        LIST_PUSH(dice->arena, &game->formulae, entry);
    }
}

Game *game_generate(Arena *arena, uint64_t seed, bool small)
{
    Game *game = ARENA_NEW(arena, Game);
    Generator generator = {.dice = {arena, seed}, .game = game};
    Dice *dice = &generator.dice;
    game->suits_mcmas = dice_percent(dice, 80);
    game->single_assignment = dice_percent(dice, 40);
    game->first_player = dice_percent(dice, 20);
    game->end_player = dice_between(dice, dice_percent(dice, 70) ? 3 : 2, MAX_PLAYERS - small);
    choose_variables(&generator, small);
    for (generator.reader = game->first_player; generator.reader < game->end_player;
         generator.reader++) {
        Player *player = &game->players[generator.reader];
        player->red = dice_percent(dice, 25) ? condition(&generator, 1) : nullptr;
        write_protocol(&generator, player);
        generator.may_test_actions = true;
        write_evolution(&generator, player);
        generator.may_test_actions = false;
    }
    generator.reader = EVERYONE;
    for (int i = 0; i < ALL_PROPOSITIONS; i++)
        game->propositions[i] = condition(&generator, 1);
    game->initial = initial_condition(&generator);
    write_formulae(&generator);
    return game;
}
