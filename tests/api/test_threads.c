/* Jobs in several threads. `make test-threads` runs this under ThreadSanitizer. */
#include "support/fixture.h"

#include <pthread.h>
#include <string.h>
#include <troth/troth.h>

/* Goes through every reader that uses another library, and returns the JSON report. */
static void *use_pnaws(void *job)
{
    static const char *const files[] = {"examples/pnaws/formats/pnaws.uml",
                                        "examples/pnaws/formats/pnaws.mdj",
                                        "examples/pnaws/pnaws.puml"};
    const char *ispl;
    troth_simulation *simulation;
    troth_add_declarations_file(job, "examples/pnaws/pnaws.troth");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (troth_load_file(job, files[i]) || troth_check(troth_model_at(job, i), nullptr, nullptr))
            return nullptr;
    troth_model *model = troth_model_at(job, 0);
    if (troth_simulate(model, 1, &simulation) || troth_wander(simulation, 10) ||
        troth_export(model, TROTH_EXPORT_ISPL, &ispl))
        return nullptr;
    return (void *)troth_report(job, TROTH_REPORT_JSON);
}

static void checks_two_models_in_two_threads(void **)
{
    static const char *const sizes[] = {"N=2", "N=3"};
    static const char *const counts[] = {"\"19321\"", "\"2685619\""};
    troth_job *jobs[2];
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++) {
        jobs[i] = troth_new();
        assert_int_equal(troth_define(jobs[i], sizes[i]), TROTH_OK);
        assert_int_equal(pthread_create(&threads[i], nullptr, use_pnaws, jobs[i]), 0);
    }
    for (size_t i = 0; i < 2; i++) {
        void *report;
        assert_int_equal(pthread_join(threads[i], &report), 0);
        assert_non_null(report);
        assert_non_null(strstr(report, counts[i]));
        assert_null(strstr(report, counts[1 - i]));
        troth_free(jobs[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_two_models_in_two_threads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
