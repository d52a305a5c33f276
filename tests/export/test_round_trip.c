/* The export of a random protocol must have the protocol's verdicts, and lemmas that all hold:
 * under troth's own ISPL reader, and under MCMAS when the MCMAS variable names it. */
#include "oracle/peer.h"
#include "oracle/random_protocol.h"
#include "support/fixture.h"

#include <troth/troth.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(bool) Verdicts;

typedef struct {
    size_t exported;
    size_t refused;
    size_t out_of_time;
    size_t holds;
    size_t fails;
    size_t lemmas;
    size_t confirmed_by_peer;
    size_t too_slow_for_peer;
} Totals;

static void free_job(void *job)
{
    troth_free(job);
}

static troth_job *new_job(Arena *arena)
{
    troth_job *job = troth_new();
    assert_non_null(job);
    arena_defer(arena, free_job, job);
    troth_set_scrutiny(job, false);
    troth_set_time_limit(job, (double)environment_number("ORACLE_SECONDS", 0));
    return job;
}

/* Gives the case up if it ran past ORACLE_SECONDS. */
static troth_status checked(Arena *arena, troth_status status)
{
    if (status == TROTH_OUT_OF_TIME)
        budget_stop(arena_budget(arena), STOP_TIME);
    return status;
}

static Verdicts verdicts_of(Arena *arena, troth_model *model)
{
    Verdicts verdicts = {};
    assert_int_equal(checked(arena, troth_check(model, nullptr, nullptr)), TROTH_OK);
    for (size_t i = 0; i < troth_result_count(model); i++) {
        const troth_result *result = troth_result_at(model, i);
        if (!troth_result_formula(result))
            continue;
        assert_int_not_equal(troth_result_verdict(result), TROTH_UNKNOWN);
        LIST_PUSH(arena, &verdicts, troth_result_verdict(result) == TROTH_HOLDS);
    }
    return verdicts;
}

static troth_model *load_protocol(Arena *arena, ProtocolText text)
{
    troth_job *job = new_job(arena);
    troth_add_declarations_text(job, "case.troth", text.declarations, strlen(text.declarations));
    for (size_t i = 0; i < text.properties.count; i++)
        troth_add_property(job, text.properties.items[i]);
    assert_int_equal(troth_load_text(job, "case.puml", text.diagram, strlen(text.diagram)),
                     TROTH_OK);
    return troth_model_at(job, 0);
}

static void require_agreement(size_t seed, const char *checker, const char *ispl, Verdicts expected,
                              const bool *found, size_t count)
{
    for (size_t i = 0; i < count || i < expected.count; i++) {
        if (i < count && found[i] == (i >= expected.count || expected.items[i]))
            continue;
        puts(ispl);
        fail_msg("seed %zu: %s disagrees on formula %zu", seed, checker, i + 1);
    }
}

static void ask_peer(Arena *arena, size_t seed, const char *ispl, Verdicts expected,
                     size_t formulae, Totals *totals)
{
    const char *command[] = {"prlimit", "--cpu=2", getenv("MCMAS"), nullptr};
    PeerAnswer answer = peer_check(arena, command, ispl);
    if (answer.verdicts.count < formulae && !strstr(answer.output, "error")) {
        totals->too_slow_for_peer++;
        return;
    }
    if (answer.verdicts.count < formulae)
        puts(answer.output);
    require_agreement(seed, "MCMAS", ispl, expected, answer.verdicts.items, answer.verdicts.count);
    totals->confirmed_by_peer++;
}

typedef struct {
    Arena *arena;
    size_t seed;
    Totals *totals;
} Trial;

static void try_seed(void *context)
{
    const Trial *trial = context;
    Arena *arena = trial->arena;
    size_t seed = trial->seed;
    Totals *totals = trial->totals;
    ProtocolText text = random_protocol_text(arena, seed);
    /* Each property adds history variables, which multiply the states. */
    text.properties.count = 2;
    troth_model *model = load_protocol(arena, text);
    const char *ispl;
    if (checked(arena, troth_export(model, TROTH_EXPORT_ISPL, &ispl)) != TROTH_OK) {
        /* Only what has no finite verdicts may be refused. */
        assert_true(troth_check(model, nullptr, nullptr) == TROTH_BAD_INPUT ||
                    !troth_model_states(model));
        totals->refused++;
        return;
    }
    Verdicts expected = verdicts_of(arena, model);
    troth_job *job = new_job(arena);
    if (troth_load_text(job, "case.ispl", ispl, strlen(ispl)) != TROTH_OK)
        fail_msg("seed %zu: %s", seed, troth_diagnostic_text(job, troth_diagnostic_count(job) - 1));
    Verdicts found = verdicts_of(arena, troth_model_at(job, 0));
    require_agreement(seed, "troth", ispl, expected, found.items, found.count);
    if (getenv("MCMAS"))
        ask_peer(arena, seed, ispl, expected, found.count, totals);
    totals->exported++;
    totals->lemmas += found.count - expected.count;
    for (size_t i = 0; i < expected.count; i++)
        *(expected.items[i] ? &totals->holds : &totals->fails) += 1;
}

static void exports_keep_their_verdicts(void **state)
{
    Fixture *fixture = *state;
    size_t first = environment_number("ORACLE_SEED", 0);
    size_t cases = environment_number("ORACLE_CASES", 70);
    Totals totals = {};
    for (size_t seed = first; seed < first + cases; seed++) {
        Trial trial = {arena_new(fixture->arena), seed, &totals};
        totals.out_of_time += budget_try(&fixture->budget, try_seed, &trial) == STOP_TIME;
        arena_free(trial.arena);
    }
    printf("%zu exported, %zu refused, %zu out of time; %zu properties hold, %zu fail; %zu lemmas; "
           "MCMAS confirmed %zu "
           "and gave no answer in 2 s on %zu\n",
           totals.exported, totals.refused, totals.out_of_time, totals.holds, totals.fails,
           totals.lemmas, totals.confirmed_by_peer, totals.too_slow_for_peer);
    assert_true(cases < 20 ||
                (totals.holds > cases / 2 && totals.fails > cases / 2 && totals.lemmas > 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {FIXTURE_TEST(exports_keep_their_verdicts)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
