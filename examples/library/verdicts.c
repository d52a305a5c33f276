/* Usage: verdicts MODEL [FORMULA]...
 * Checks a model with libtroth, and prints each verdict and the steps of each counterexample. */
#include <stdio.h>
#include <troth/troth.h>

static void print_result(const troth_result *result)
{
    static const char *const words[] = {
        [TROTH_UNKNOWN] = "unknown", [TROTH_HOLDS] = "holds", [TROTH_FAILS] = "fails"};
    troth_verdict verdict = troth_result_verdict(result);
    printf("%s %s\n", troth_result_name(result), words[verdict]);
    const troth_trace *trace = verdict == TROTH_FAILS ? troth_result_trace(result) : NULL;
    for (size_t i = 0; trace && i < troth_trace_length(trace); i++) {
        const troth_step *step = troth_trace_step(trace, i);
        if (!step->is_silent)
            printf("  %s: %s\n", step->agent, step->action);
    }
}

static void check_model(troth_model *model)
{
    troth_check(model, NULL, NULL);
    const char *states = troth_model_states(model);
    printf("%s has %s states\n", troth_model_name(model), states ? states : "uncounted");
    for (size_t i = 0; i < troth_result_count(model); i++)
        print_result(troth_result_at(model, i));
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: verdicts MODEL [FORMULA]...\n", stderr);
        return 2;
    }
    troth_job *job = troth_new();
    if (!job)
        return 3;
    troth_set_time_limit(job, 60);
    troth_status status = TROTH_OK;
    for (int i = 2; i < argc && status == TROTH_OK; i++)
        status = troth_add_property(job, argv[i]);
    if (status == TROTH_OK)
        troth_load_file(job, argv[1]);
    for (size_t i = 0; i < troth_model_count(job); i++)
        check_model(troth_model_at(job, i));
    for (size_t i = 0; i < troth_diagnostic_count(job); i++)
        fprintf(stderr, "%s\n", troth_diagnostic_at(job, i).message);
    int exit_status = status == TROTH_OK ? troth_exit_status(job) : 3;
    troth_free(job);
    return exit_status;
}
