#include "oracle/comparison.h"

#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAIVE_BYTES = 400 << 20, NAIVE_STACK_BYTES = 64 << 20 };

enum { MAX_REPORTS = 10, ENOUGH_FOR_VARIETY = 50 };

static void tally_print(const char *title, const Tally *tally)
{
    printf("%s: %zu models of %zu states in all, %zu too large, %zu out of time\n", title,
           tally->models, tally->states, tally->models_skipped, tally->models_out_of_time);
    printf("  formulae: %zu agree (%zu hold, %zu fail), and %zu skipped\n",
           tally->holds + tally->fails, tally->holds, tally->fails, tally->formulae_skipped);
    printf("  built-in checks: %zu hold, %zu fail; traces confirmed: %zu; models rightly refused: "
           "%zu\n",
           tally->checks_hold, tally->checks_fail, tally->traces, tally->models_refused);
}

static void tally_require_variety(const Tally *tally)
{
    size_t compared = tally->holds + tally->fails;
    assert_true((tally->models_skipped + tally->models_out_of_time) * 5 < tally->models);
    assert_true(tally->formulae_skipped * 5 < compared);
    assert_true(tally->holds * 4 > compared);
    assert_true(tally->fails * 4 > compared);
}

void try_seeds(Arena *arena, const char *title, size_t usual_cases, SeedTrial *trial, void *context)
{
    size_t first = environment_number("ORACLE_SEED", 1);
    size_t cases = environment_number("ORACLE_CASES", usual_cases);
    size_t disagreements = 0;
    Tally tally = {};
    for (size_t seed = first; seed < first + cases && disagreements < MAX_REPORTS; seed++) {
        Arena *memory = arena_new(arena);
        size_t late = tally.models_out_of_time;
        disagreements += !trial(context, memory, seed, &tally);
        if (tally.models_out_of_time > late)
            printf("==== seed %zu: troth ran out of time\n", seed);
        fflush(stdout);
        arena_free(memory);
    }
    tally_print(title, &tally);
    assert_int_equal(disagreements, 0);
    if (cases >= ENOUGH_FOR_VARIETY)
        tally_require_variety(&tally);
}

void print_case(const char *file_name, const char *model, const char *declarations,
                StringList formulae)
{
    printf("---- %s\n%s---- case.troth\n%s", file_name, model, declarations ? declarations : "");
    for (size_t i = 0; i < formulae.count; i++)
        printf("property p%zu: %s\n", i + 1, formulae.items[i]);
    fflush(stdout);
}

size_t comparison_seconds(void)
{
    return environment_number("ORACLE_SECONDS", 0);
}

static void free_job(void *job)
{
    troth_free(job);
}

Comparison comparison_start(Arena *arena, Tally *tally, const char *file_name, const char *model,
                            const char *declarations, StringList formulae)
{
    troth_job *job = troth_new();
    assert_non_null(job);
    arena_defer(arena, free_job, job);
    troth_set_scrutiny(job, getenv("ORACLE_SCRUTINY"));
    troth_set_time_limit(job, (double)comparison_seconds());
    if (getenv("ORACLE_SHOW"))
        print_case(file_name, model, declarations, formulae);
    if (declarations)
        troth_add_declarations_text(job, "case.troth", declarations, strlen(declarations));
    for (size_t i = 0; i < formulae.count; i++)
        troth_add_property(job, formulae.items[i]);
    Comparison comparison = {.arena = arena, .tally = tally, .job = job};
    troth_status status = troth_load_text(job, file_name, model, strlen(model));
    if (status == TROTH_OK)
        status = troth_check(troth_model_at(job, 0), nullptr, nullptr);
    comparison.is_out_of_time = status == TROTH_OUT_OF_TIME;
    tally->models_out_of_time += comparison.is_out_of_time;
    if (status != TROTH_BAD_INPUT)
        comparison.model = troth_model_at(job, 0);
    return comparison;
}

void comparison_disagree(Comparison *comparison, const char *subject, const char *format, ...)
{
    if (comparison->subject)
        return;
    va_list arguments;
    va_start(arguments, format);
    comparison->subject = string_copy(comparison->arena, subject);
    comparison->details = string_vformat(comparison->arena, format, arguments);
    va_end(arguments);
}

bool comparison_require_model(Comparison *comparison)
{
    if (comparison->model)
        return true;
    size_t count = troth_diagnostic_count(comparison->job);
    assert_true(count > 0);
    comparison_disagree(comparison, troth_diagnostic_at(comparison->job, count - 1).message,
                        "troth refuses the model\n%s",
                        troth_diagnostic_text(comparison->job, count - 1));
    return false;
}

void compare_state_count(Comparison *comparison, size_t states)
{
    const char *counted = troth_model_states(comparison->model);
    if (!counted || strtoull(counted, nullptr, 10) != states)
        comparison_disagree(comparison, "states", "troth counts %s, not %zu",
                            counted ? counted : "none", states);
    comparison->tally->models++;
    comparison->tally->states += states;
}

static void compare_verdict(Comparison *comparison, const char *subject, const troth_result *result,
                            bool holds)
{
    static const char *const VERDICTS[] = {"unknown", "holds", "fails"};
    troth_verdict expected = holds ? TROTH_HOLDS : TROTH_FAILS;
    if (!result) {
        comparison_disagree(comparison, subject, "troth leaves it out");
    } else if (troth_result_verdict(result) != expected) {
        const char *finding = troth_result_finding(result, 0);
        comparison_disagree(comparison, subject, "troth says %s, the naive checker %s. %s",
                            VERDICTS[troth_result_verdict(result)], VERDICTS[expected],
                            finding ? finding : "");
    }
}

void compare_check(Comparison *comparison, const char *name, bool holds)
{
    compare_verdict(comparison, name, troth_result_named(comparison->model, name), holds);
    ++*(holds ? &comparison->tally->checks_hold : &comparison->tally->checks_fail);
}

const troth_result *comparison_result(const Comparison *comparison, size_t formula, size_t count)
{
    return troth_result_at(comparison->model,
                           troth_result_count(comparison->model) - count + formula);
}

void compare_formula(Comparison *comparison, const troth_result *result, bool holds)
{
    compare_verdict(comparison, "formula", result, holds);
    ++*(holds ? &comparison->tally->holds : &comparison->tally->fails);
}

bool naive_attempt(Arena *arena, BudgetWork *work, void *context)
{
    Budget *budget = arena_budget(arena);
    budget->byte_limit = budget->bytes + NAIVE_BYTES;
    Stop stop = budget_try_on_stack(budget, NAIVE_STACK_BYTES, work, context);
    budget->byte_limit = 0;
    return stop == STOP_NONE;
}

void announce_shrinking(size_t seed, const char *subject)
{
    printf("shrinking seed %zu (%s)\n", seed, subject);
    fflush(stdout);
}

/* An operand can stand for a term of these kinds without changing its sort or losing a binding. */
static bool has_operands_of_its_sort(const Term *term)
{
    bool compares = term->kind >= TERM_EQUAL && term->kind <= TERM_AT_LEAST;
    bool binds = term->kind >= TERM_FORALL && term->kind <= TERM_COUNT;
    return !compares && !binds && term->kind < TERM_CTL_ALL;
}

bool shrink_term(Term **term, StillDisagrees *still_disagrees, void *context)
{
    Term *whole = *term;
    if (!whole)
        return false;
    Term *parts = whole->kind >= TERM_CTL_ALL ? whole->left : whole;
    Term *operands[] = {parts->left, parts->right};
    for (size_t i = 0; has_operands_of_its_sort(parts) && i < 2 && operands[i]; i++) {
        *term = operands[i];
        if (still_disagrees(context))
            return true;
    }
    *term = whole;
    bool shrank = shrink_term(&parts->left, still_disagrees, context);
    return shrink_term(&parts->right, still_disagrees, context) || shrank;
}

static void swap_bytes(char *left, char *right, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char kept = left[i];
        left[i] = right[i];
        right[i] = kept;
    }
}

bool shrink_items(void *items, size_t *count, size_t size, size_t least,
                  StillDisagrees *still_disagrees, void *context)
{
    char *bytes = items;
    size_t before = *count;
    for (size_t dropped = *count; dropped-- > 0 && *count > least;) {
        for (size_t i = dropped; i + 1 < *count; i++)
            swap_bytes(bytes + i * size, bytes + (i + 1) * size, size);
        --*count;
        if (still_disagrees(context))
            continue;
        for (size_t i = (*count)++; i > dropped; i--)
            swap_bytes(bytes + (i - 1) * size, bytes + i * size, size);
    }
    return *count < before;
}
