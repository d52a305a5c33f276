#include "fuzz/targets.h"

#include "base/source.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <troth/troth.h>
#include <unistd.h>

enum { MEMORY_LIMIT = 24 << 20, MOST_MODELS = 2, RANDOM_STEPS = 6 };
/* Pictures start Graphviz, so they are drawn only for inputs whose length is a multiple of this. */
enum { PICTURE_PERIOD = 16 };
static const double TIME_LIMIT = 0.25;
/* Of CPU. An input that takes longer has found a loop that does not watch the time limit. */
static const double MOST_SECONDS = 8;

/* What declarations, formulae and traces are about. Like tests, this runs in the project's root. */
static const char DIAGRAM[] = "tests/fuzz/subject.puml";

static void require(bool is_kept, const char *promise, const char *text)
{
    if (is_kept)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", promise, text ? text : "");
    abort();
}

/* There is no limit on the memory for words, so there is always text. */
static const char *require_text(const char *text)
{
    require(text, "text is written", nullptr);
    require(utf8_valid_prefix(text, strlen(text)) == strlen(text), "text is UTF-8", text);
    return text;
}

static void require_json(const char *text)
{
    json_t *root = json_loads(require_text(text), 0, nullptr);
    require(root, "JSON can be read", text);
    json_decref(root);
}

static troth_job *limited_job(void)
{
    troth_job *job = troth_new();
    troth_set_time_limit(job, TIME_LIMIT);
    troth_set_memory_limit(job, MEMORY_LIMIT);
    troth_set_explaining(job, true);
    return job;
}

/* Returns what stood in the way, or nullptr if that was nothing, or a limit. */
static const char *replay(troth_simulation *simulation, const char *bytes, size_t length)
{
    char path[32];
    const char *obstacle;
    FILE *file = tmpfile();
    require(file && fwrite(bytes, 1, length, file) == length && fflush(file) == 0,
            "there is room for a temporary file", nullptr);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    troth_status status = troth_replay_file(simulation, path, &obstacle);
    fclose(file);
    return status == TROTH_OK || status == TROTH_BAD_INPUT ? obstacle : nullptr;
}

static void write_trace(const troth_trace *trace)
{
    require_text(troth_trace_text(trace, TROTH_TRACE_TEXT));
    require_text(troth_trace_text(trace, TROTH_TRACE_SEQUENCE));
    require_json(troth_trace_text(trace, TROTH_TRACE_SAVED));
}

static void describe_run(troth_simulation *simulation)
{
    require_text(troth_simulation_text(simulation));
    write_trace(troth_simulation_trace(simulation));
}

static void simulate(troth_model *model)
{
    troth_simulation *simulation;
    if (troth_simulate(model, 1, &simulation) != TROTH_OK ||
        troth_wander(simulation, RANDOM_STEPS) != TROTH_OK)
        return;
    describe_run(simulation);
    const char *saved = troth_trace_text(troth_simulation_trace(simulation), TROTH_TRACE_SAVED);
    const char *obstacle = replay(simulation, saved, strlen(saved));
    require(!obstacle, "a saved run can be replayed", obstacle);
}

static void export_and_read_back(troth_model *model)
{
    const char *ispl;
    if (troth_export(model, TROTH_EXPORT_ISPL, &ispl) != TROTH_OK)
        return;
    troth_job *reader = limited_job();
    if (troth_load_text(reader, "export.ispl", require_text(ispl), strlen(ispl)) == TROTH_BAD_INPUT)
        require(false, "an export can be read",
                troth_diagnostic_text(reader, troth_diagnostic_count(reader) - 1));
    troth_free(reader);
}

static void export_picture(troth_model *model, troth_export_format format)
{
    const char *picture;
    if (troth_export(model, format, &picture) == TROTH_OK)
        require_text(picture);
}

static void use_result(const troth_result *result)
{
    const char *reason = troth_result_finding(result, 0);
    if (reason && troth_result_verdict(result) == TROTH_UNKNOWN)
        require(strstr(reason, "internal error") != reason, "there is no internal error", reason);
    if (troth_result_trace(result))
        write_trace(troth_result_trace(result));
}

static void use_model(troth_model *model)
{
    troth_check(model, nullptr, nullptr);
    require_text(troth_explanation_text(model));
    for (size_t i = 0; i < troth_result_count(model); i++)
        use_result(troth_result_at(model, i));
    export_and_read_back(model);
    export_picture(model, TROTH_EXPORT_DOT);
    simulate(model);
}

static void write_reports(troth_job *job)
{
    for (size_t i = 0; i < troth_diagnostic_count(job); i++)
        require_text(troth_diagnostic_text(job, i));
    require_text(troth_report(job, TROTH_REPORT_TEXT));
    require_text(troth_report(job, TROTH_REPORT_JUNIT));
    require_json(troth_report(job, TROTH_REPORT_JSON));
}

static void load(troth_job *job, const char *target, const char *bytes, size_t length)
{
    if (strcmp(target, "declarations") == 0) {
        if (troth_add_declarations_text(job, "fuzz.troth", bytes, length) == TROTH_OK)
            troth_load_file(job, DIAGRAM);
    } else if (strcmp(target, "formulae") == 0) {
        char *formula = strndup(bytes, length);
        troth_add_property(job, formula);
        free(formula);
        troth_load_file(job, DIAGRAM);
    } else {
        /* The content chooses among the other readers. The folder does not exist, so there is
         * nothing that `!include` may read. */
        troth_load_text(job, strcmp(target, "ispl") == 0 ? "nowhere/fuzz.ispl" : "nowhere/fuzz",
                        bytes, length);
    }
}

static void replay_on_own_model(troth_job *job, const char *bytes, size_t length)
{
    troth_simulation *simulation;
    require(troth_load_file(job, DIAGRAM) != TROTH_BAD_INPUT, "the subject is read", DIAGRAM);
    troth_model *model = troth_model_at(job, 0);
    if (!model || troth_simulate(model, 1, &simulation) != TROTH_OK)
        return;
    const char *obstacle = replay(simulation, bytes, length);
    require_text(obstacle ? obstacle : "");
    describe_run(simulation);
}

void fuzz_target(const char *target, const char *bytes, size_t length)
{
    clock_t start = clock();
    troth_job *job = limited_job();
    if (strcmp(target, "traces") == 0) {
        replay_on_own_model(job, bytes, length);
    } else {
        load(job, target, bytes, length);
        for (size_t i = 0; i < troth_model_count(job) && i < MOST_MODELS; i++)
            use_model(troth_model_at(job, i));
    }
    write_reports(job);
    if (length % PICTURE_PERIOD == 0 && troth_model_count(job) == 1) {
        export_picture(troth_model_at(job, 0), TROTH_EXPORT_SVG);
        require_text(troth_report(job, TROTH_REPORT_HTML));
    }
    troth_free(job);
    require((double)(clock() - start) / CLOCKS_PER_SEC < MOST_SECONDS, "the time limit holds",
            nullptr);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *target = getenv("FUZZ_TARGET");
    require(target, "FUZZ_TARGET names a target", nullptr);
    fuzz_target(target, (const char *)bytes, length);
    return 0;
}
