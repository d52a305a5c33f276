/* Memory and time run out at one point after another, in every kind of model. Nothing may crash or
 * leak, and whatever is still answered must be what it is without the shortage. Each kind of
 * shortage is tried at about POINTS points; a large number tries them all. */
#include "support/fixture.h"

#include "api/job.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SUBJECTS "tests/api/subjects/"

typedef enum { WORK_MEMORY, WORDS_MEMORY, JANSSON_MEMORY, TIME, SHORTAGE_COUNT } Shortage;

/* Counts the chances that a shortage has, and takes the one numbered `at`. */
typedef struct {
    size_t seen;
    size_t at;
} Chances;

static Chances jansson_allocations;
static Chances clock_readings;

static void *jansson_allocate(size_t bytes)
{
    return ++jansson_allocations.seen == jansson_allocations.at ? nullptr : malloc(bytes);
}

/* Time stands still but for one leap, which outlasts a result's first try and not the limit. */
enum { TIME_LIMIT = 1000, LEAP = 400 };

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int clock_gettime(clockid_t, struct timespec *now)
{
    bool has_leapt = ++clock_readings.seen >= clock_readings.at && clock_readings.at > 0;
    *now = (struct timespec){.tv_sec = has_leapt ? 1 + LEAP : 1};
    return 0;
}

/* nullptr for what could not be had. */
typedef struct {
    troth_job *job;
    troth_model *model;
    const char *export;
    const char *json;
    char *saved_run;
    size_t chances[SHORTAGE_COUNT];
} Answers;

static void replay(troth_simulation *simulation, const char *saved_run)
{
    char path[32];
    const char *obstacle;
    FILE *file = tmpfile();
    assert_true(file && fputs(saved_run, file) >= 0 && fflush(file) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    troth_status status = troth_replay_file(simulation, path, &obstacle);
    assert_true(status != TROTH_OK || !obstacle);
    fclose(file);
}

static void simulate(Answers *answers)
{
    troth_simulation *simulation;
    if (troth_simulate(answers->model, 1, &simulation) || troth_wander(simulation, 4))
        return;
    troth_simulation_text(simulation);
    const troth_trace *trace = troth_simulation_trace(simulation);
    const char *saved_run = trace ? troth_trace_text(trace, TROTH_TRACE_SAVED) : nullptr;
    if (!saved_run)
        return;
    answers->saved_run = strdup(saved_run);
    replay(simulation, answers->saved_run);
    troth_go_back(simulation, 1);
    troth_take(simulation, 0);
}

/* `at` counts from 1, and 0 is no shortage. */
static Answers use_every_part(const char *path, Shortage shortage, size_t at)
{
    troth_job *job = troth_new();
    Answers answers = {.job = job};
    job->budget.allocations = job->words_budget.allocations = 0;
    job->budget.failing_allocation = shortage == WORK_MEMORY ? at : 0;
    job->words_budget.failing_allocation = shortage == WORDS_MEMORY ? at : 0;
    jansson_allocations.at = 0;
    clock_readings = (Chances){.at = shortage == TIME ? at : 0};
    troth_set_time_limit(job, TIME_LIMIT);
    if (troth_load_file(job, path) == TROTH_OK) {
        answers.model = troth_model_at(job, 0);
        troth_check(answers.model, nullptr, nullptr);
        answers.chances[TIME] = clock_readings.seen;
        if (!string_ends_with(path, ".ispl"))
            troth_export(answers.model, TROTH_EXPORT_ISPL, &answers.export);
        simulate(&answers);
    } else {
        assert_int_equal(troth_exit_status(job), 3);
    }
    troth_report(job, TROTH_REPORT_TEXT);
    troth_report(job, TROTH_REPORT_JUNIT);
    /* Jansson's parser is not run short of memory: see base/json.c. */
    jansson_allocations = (Chances){.at = shortage == JANSSON_MEMORY ? at : 0};
    answers.json = troth_report(job, TROTH_REPORT_JSON);
    answers.chances[WORK_MEMORY] = job->budget.allocations;
    answers.chances[WORDS_MEMORY] = job->words_budget.allocations;
    answers.chances[JANSSON_MEMORY] = jansson_allocations.seen;
    return answers;
}

static void forget(Answers *answers)
{
    free(answers->saved_run);
    troth_free(answers->job);
}

static void compare(const Answers *got, const Answers *right, bool may_be_unknown)
{
    assert_true(got->model || may_be_unknown);
    for (size_t i = 0; got->model && i < troth_result_count(right->model); i++) {
        troth_verdict verdict = troth_result_verdict(troth_result_at(got->model, i));
        if (verdict != TROTH_UNKNOWN || !may_be_unknown)
            assert_int_equal(verdict, troth_result_verdict(troth_result_at(right->model, i)));
    }
    if (got->model && troth_model_states(got->model))
        assert_string_equal(troth_model_states(got->model), troth_model_states(right->model));
    if (got->export)
        assert_string_equal(got->export, right->export);
    if (got->saved_run)
        assert_string_equal(got->saved_run, right->saved_run);
}

static void answers_rightly_or_not_at_all(void **state)
{
    const char *path = *state;
    Answers right = use_every_part(path, TIME, 0);
    assert_int_equal(troth_exit_status(right.job), 1);
    assert_true(right.saved_run && (right.export || string_ends_with(path, ".ispl")));
    for (Shortage shortage = 0; shortage < SHORTAGE_COUNT; shortage++) {
        size_t stride = 1 + right.chances[shortage] / environment_number("POINTS", 12);
        for (size_t at = 1 + stride / 2; at <= right.chances[shortage]; at += stride) {
            Answers got = use_every_part(path, shortage, at);
            compare(&got, &right, shortage != TIME);
            if (shortage == JANSSON_MEMORY && got.json)
                assert_string_equal(got.json, right.json);
            forget(&got);
        }
    }
    forget(&right);
}

#define SUBJECT(file) {file, answers_rightly_or_not_at_all, .initial_state = SUBJECTS file}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SUBJECT("sale.puml"), SUBJECT("light.ispl"), SUBJECT("order.bpmn"),
        SUBJECT("order.xmi"), SUBJECT("order.mdj"),
    };
    json_set_alloc_funcs(jansson_allocate, free);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
