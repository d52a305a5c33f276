/* troth against the naive checker on random ISPL models, and the naive checker against MCMAS when
 * the environment variable MCMAS names it. See docs/testing.md. */
#include "oracle/comparison.h"
#include "oracle/game_space.h"
#include "oracle/peer.h"
#include "oracle/ways.h"
#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Contest Contest;
typedef Comparison Rival(const Contest *contest, const GameSpace *space, Tally *tally);

struct Contest {
    Rival *rival;
    Reading reading;
    const char *const *command; /* for a rival that is a program */
    bool has_mcmas_bugs;
    bool adds_ballast;
    Way way;
    Arena *arena;
    Game *game;
    const char *subject; /* of the disagreement that is being shrunk */
};

static void explore(void *context)
{
    GameSpace *space = context;
    *space = game_explore(space->arena, space->game, space->reading);
    game_find_runs(space);
    /* This gives up on a game with too many strategies before a rival spends time on it. */
    GameSpace followed;
    if (space->reading == READING_UNIFORM)
        game_follow_strategy(space, (1 << space->game->end_player) - 1, 0, &followed);
}

typedef struct {
    GameSpace space;
    const Term *formula;
    bool holds;
} Question;

static void answer(void *context)
{
    Question *question = context;
    question->holds = game_formula_holds(&question->space, question->formula);
}

static bool naive_verdict(const GameSpace *space, const Term *formula, bool *holds)
{
    Question question = {*space, formula, false};
    question.space.arena = arena_new(space->arena);
    bool answered = naive_attempt(question.space.arena, answer, &question);
    arena_free(question.space.arena);
    *holds = question.holds;
    return answered;
}

static Comparison compare_with_library(const Contest *contest, const GameSpace *space, Tally *tally)
{
    const Game *game = contest->game;
    GameText text = game_text(space->arena, game);
    Comparison comparison = comparison_start(space->arena, tally, "case.ispl", text.file, nullptr,
                                             text.further_formulae);
    if (comparison.is_out_of_time || !comparison_require_model(&comparison))
        return comparison;
    compare_state_count(&comparison, space->states.count);
    compare_check(&comparison, "no-deadlock", !space->has_dead_end);
    /* troth also judges the lines of a state in which some agent has no allowed action. */
    if (space->leaves_range || !space->has_dead_end)
        compare_check(&comparison, "in-range", !space->leaves_range);
    for (size_t i = 0; i < game->formulae.count; i++) {
        GameFormula formula = game->formulae.items[i];
        /* Beside the file nothing says whether `A G p` is CTL, which matters only at dead ends. */
        if (formula.logic == LOGIC_WITH_PAST && space->has_dead_end && game->fairness.count == 0)
            continue;
        bool holds = false;
        if (naive_verdict(space, formula.term, &holds))
            compare_formula(&comparison, comparison_result(&comparison, i, game->formulae.count),
                            holds);
        else
            tally->formulae_skipped++;
    }
    return comparison;
}

/* Under fairness MCMAS lets an unfair state refute A(p U q), and in ATL it lets a joint action with
 * no outcome win every goal. */
static bool meets_mcmas_bug(const GameSpace *space, const Term *term)
{
    if (!term)
        return false;
    return (term->kind == TERM_CTL_ALL && term->left->kind == TERM_UNTIL &&
            space->game->fairness.count > 0) ||
           (term->kind == TERM_CAN_ENFORCE && space->has_play_without_outcome) ||
           meets_mcmas_bug(space, term->left) || meets_mcmas_bug(space, term->right);
}

static Comparison compare_with_program(const Contest *contest, const GameSpace *space, Tally *tally)
{
    const Game *game = contest->game;
    Comparison comparison = {.arena = space->arena, .tally = tally};
    GameText text = game_text(space->arena, game);
    PeerAnswer told = peer_check(space->arena, contest->command, text.file);
    if (told.verdicts.count + text.further_formulae.count != game->formulae.count) {
        comparison_disagree(&comparison, "no verdict", "the program says\n%s", told.output);
        return comparison;
    }
    tally->models++;
    tally->states += space->states.count;
    for (size_t i = 0; i < told.verdicts.count; i++) {
        const Term *formula = game->formulae.items[i].term;
        bool holds = false;
        if ((contest->has_mcmas_bugs && meets_mcmas_bug(space, formula)) ||
            !naive_verdict(space, formula, &holds)) {
            tally->formulae_skipped++;
            continue;
        }
        if (holds != told.verdicts.items[i])
            comparison_disagree(&comparison, "formula", "the naive checker says that it %s",
                                holds ? "holds" : "fails");
        ++*(holds ? &tally->holds : &tally->fails);
    }
    return comparison;
}

static Comparison compare_game(Arena *arena, const Contest *contest, Tally *tally)
{
    GameSpace space = {.arena = arena, .game = contest->game, .reading = contest->reading};
    if (naive_attempt(arena, explore, &space))
        return contest->rival(contest, &space, tally);
    tally->models_skipped++;
    return (Comparison){};
}

static bool still_disagrees(void *context)
{
    const Contest *contest = context;
    Arena *arena = arena_new(contest->arena);
    Tally ignored = {};
    const char *subject = compare_game(arena, contest, &ignored).subject;
    bool same = subject && string_equal(subject, contest->subject);
    arena_free(arena);
    return same;
}

static bool shrink_player(Contest *contest, Player *player)
{
    bool shrank = SHRINK_LIST(&player->protocol, !player->other_choices, still_disagrees, contest);
    shrank |= SHRINK_LIST(&player->evolution, 1, still_disagrees, contest);
    for (size_t i = 0; i < player->evolution.count; i++) {
        EvolutionLine *line = &player->evolution.items[i];
        shrank |= SHRINK_LIST(&line->assignments, 1, still_disagrees, contest);
        shrank |= shrink_term(&line->guard, still_disagrees, contest);
    }
    return shrank;
}

static void report(Contest *contest, size_t seed)
{
    Game *game = contest->game;
    announce_shrinking(seed, contest->subject);
    for (bool shrank = true; shrank;) {
        shrank = SHRINK_LIST(&game->formulae, 1, still_disagrees, contest);
        shrank |= SHRINK_LIST(&game->fairness, 0, still_disagrees, contest);
        for (size_t i = 0; i < game->formulae.count; i++)
            shrank |= shrink_term(&game->formulae.items[i].term, still_disagrees, contest);
        for (int player = game->first_player; player < game->end_player; player++)
            shrank |= shrink_player(contest, &game->players[player]);
    }
    Tally ignored = {};
    Comparison comparison = compare_game(contest->arena, contest, &ignored);
    GameText text = game_text(contest->arena, game);
    printf("==== seed %zu: %s: %s\n", seed, comparison.subject, comparison.details);
    print_case("case.ispl", text.file, nullptr, text.further_formulae);
}

static bool has_coalition(const Term *term)
{
    return term && (term->kind == TERM_CAN_ENFORCE || has_coalition(term->left) ||
                    has_coalition(term->right));
}

/* ISPL gives `-atlk 2` no meaning under fairness, and it changes only formulae with a coalition. */
static bool adapt_to_atlk_2(Game *game)
{
    size_t kept = 0;
    for (size_t i = 0; i < game->formulae.count; i++)
        if (has_coalition(game->formulae.items[i].term))
            game->formulae.items[kept++] = game->formulae.items[i];
    game->formulae.count = kept;
    game->fairness.count = 0;
    return kept > 0;
}

/* Each agent's lines fire only under one action of the Environment. */
static void add_scheduler(Arena *arena, Game *game)
{
    Dice dice = {arena, 0};
    int turns = game->players[ENVIRONMENT].choice_count;
    for (int player = 1; turns > 0 && player < game->end_player; player++) {
        for (size_t i = 0; i < game->players[player].evolution.count; i++) {
            Term **guard = &game->players[player].evolution.items[i].guard;
            *guard = dice_over(&dice, TERM_AND, *guard);
            (*guard)->right = dice_term(&dice, TERM_CHOOSES, player % turns);
        }
    }
}

static bool rival_agrees(void *context, Arena *arena, size_t seed, Tally *tally)
{
    Contest *contest = context;
    contest->arena = arena;
    contest->game = game_generate(arena, seed, contest->reading != READING_PERFECT);
    contest->game->has_ballast = contest->adds_ballast;
    if (contest->way == WAY_OF_CASES && seed % 4 != 0)
        add_scheduler(arena, contest->game);
    if ((contest->has_mcmas_bugs && !contest->game->suits_mcmas) ||
        (contest->adds_ballast && contest->game->single_assignment) ||
        (contest->reading == READING_ATLK_2 && !adapt_to_atlk_2(contest->game)))
        return true;
    contest->subject = compare_game(arena, contest, tally).subject;
    if (contest->subject)
        report(contest, seed);
    return !contest->subject;
}

static void try_contest(void **state, const char *title, size_t usual_cases, Contest contest)
{
    Fixture *fixture = *state;
    if (contest.command && !contest.command[0])
        skip();
    contest.rival = contest.command ? compare_with_program : compare_with_library;
    engine_take_way(contest.way);
    try_seeds(fixture->arena, title, usual_cases, rival_agrees, &contest);
}

static void troth_agrees(void **state)
{
    try_contest(state, "ISPL", 400, (Contest){});
}

/* With ballast, troth works out the relation for the reached states alone. */
static void troth_agrees_with_ballast(void **state)
{
    try_contest(state, "ISPL, with ballast", 80, (Contest){.adds_ballast = true});
}

static void troth_agrees_by_cases(void **state)
{
    try_contest(state, "ISPL, by cases", 250, (Contest){.way = WAY_OF_CASES});
}

static void troth_agrees_by_clusters(void **state)
{
    try_contest(state, "ISPL, by clusters", 150, (Contest){.way = WAY_OF_CLUSTERS});
}

static void troth_agrees_in_a_race(void **state)
{
    try_contest(state, "ISPL, in a race", 150, (Contest){.way = WAY_OF_HASTE});
}

static void troth_agrees_on_atlk_2(void **state)
{
    const char *command[] = {getenv("TROTH"), "mcmas", "-atlk", "2", nullptr};
    try_contest(state, "ISPL, -atlk 2", 60,
                (Contest){.reading = READING_ATLK_2, .command = command});
}

static void troth_agrees_on_uniform(void **state)
{
    const char *command[] = {getenv("TROTH"), "mcmas", "-uniform", nullptr};
    try_contest(state, "ISPL, -uniform", 30,
                (Contest){.reading = READING_UNIFORM, .command = command});
}

/* Without `-atlk 1` MCMAS crashes on ATL's until. */
static void mcmas_agrees(void **state)
{
    const char *command[] = {getenv("MCMAS"), "-atlk", "1", nullptr};
    try_contest(state, "ISPL, MCMAS", 100, (Contest){.command = command, .has_mcmas_bugs = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(troth_agrees),
        FIXTURE_TEST(troth_agrees_with_ballast),
        FIXTURE_TEST(troth_agrees_by_cases),
        FIXTURE_TEST(troth_agrees_by_clusters),
        FIXTURE_TEST(troth_agrees_in_a_race),
        FIXTURE_TEST(troth_agrees_on_atlk_2),
        FIXTURE_TEST(troth_agrees_on_uniform),
        FIXTURE_TEST(mcmas_agrees),
    };
    const char *only = getenv("ORACLE_ONLY");
    if (only)
        cmocka_set_test_filter(only);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
