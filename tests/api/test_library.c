/* The public header, as another program would use it. */
#include "support/fixture.h"

#include <string.h>
#include <troth/troth.h>

static const char sale[] = "@startuml\n|Shop|\nstart\n:Create sale;\n|Buyer|\nrepeat\n"
                           ":Haggle\nprice := price - 1;\nrepeat while (price > FLOOR)\n"
                           ":Accept sale;\nstop\n@enduml\n";
static const char terms[] = "const FLOOR = 1\nvar price : 0..3 = 3\n"
                            "commitment sale = PC(Shop, Buyer, F final)\n"
                            "property ends: AF final\nproperty dear: AG price > FLOOR\n";

static troth_status load_sale(troth_job *job)
{
    troth_status status = troth_add_declarations_text(job, "terms", terms, strlen(terms));
    return status ? status : troth_load_text(job, "sale", sale, strlen(sale));
}

static troth_verdict verdict_of(const troth_model *model, const char *name)
{
    return troth_result_verdict(troth_result_named(model, name));
}

static void reads_verdicts_and_traces(void **)
{
    troth_job *job = troth_new();
    assert_int_equal(troth_define(job, "FLOOR=2"), TROTH_OK);
    assert_int_equal(troth_add_property(job, "idle: AG (price > 3 -> Haggle)"), TROTH_OK);
    assert_int_equal(load_sale(job), TROTH_OK);
    troth_model *model = troth_model_at(job, 0);
    assert_null(troth_model_at(job, 1));
    assert_int_equal(verdict_of(model, "ends"), TROTH_UNKNOWN);
    assert_int_equal(troth_exit_status(job), 3);

    assert_int_equal(troth_check(model, nullptr, nullptr), TROTH_OK);
    assert_string_equal(troth_model_states(model), "4");
    assert_int_equal(verdict_of(model, "ends"), TROTH_HOLDS);
    assert_true(troth_result_is_vacuous(troth_result_named(model, "idle")));
    assert_int_equal(troth_exit_status(job), 1);

    const troth_trace *trace = troth_result_trace(troth_result_named(model, "dear"));
    assert_string_equal(troth_trace_start(trace, 0)->value, "3");
    assert_int_equal(troth_trace_length(trace), 2);
    assert_true(troth_trace_loop(trace) == TROTH_NO_LOOP);
    const troth_step *step = troth_trace_step(trace, 1);
    assert_string_equal(step->agent, "Buyer");
    assert_string_equal(step->action, "Haggle");
    assert_int_equal(step->change_count, 1);
    assert_string_equal(step->changes[0].name, "price");
    assert_string_equal(step->changes[0].value, "2");
    assert_null(troth_trace_step(trace, 2));
    assert_non_null(strstr(troth_report(job, TROTH_REPORT_TEXT), "dear fails"));
    troth_free(job);
}

static void survives_bad_input(void **)
{
    troth_job *job = troth_new();
    assert_int_equal(troth_load_text(job, "empty", nullptr, 0), TROTH_BAD_INPUT);
    troth_diagnostic error = troth_diagnostic_at(job, troth_diagnostic_count(job) - 1);
    assert_true(error.is_error);
    assert_string_equal(error.path, "empty");
    assert_int_equal(load_sale(job), TROTH_OK);
    assert_int_equal(troth_check(troth_model_at(job, 0), nullptr, nullptr), TROTH_OK);
    assert_int_equal(troth_exit_status(job), 2);
    troth_free(job);
}

static void cancel_after_ends(void *job, troth_event event, const troth_model *model,
                              const troth_result *result)
{
    if (event == TROTH_EVENT_DECIDED && result == troth_result_named(model, "ends"))
        troth_cancel(job);
}

static void keeps_what_is_decided_when_cancelled(void **)
{
    troth_job *job = troth_new();
    assert_int_equal(load_sale(job), TROTH_OK);
    troth_model *model = troth_model_at(job, 0);
    assert_int_equal(troth_check(model, cancel_after_ends, job), TROTH_CANCELLED);
    assert_int_equal(verdict_of(model, "ends"), TROTH_HOLDS);
    assert_int_equal(verdict_of(model, "dear"), TROTH_UNKNOWN);
    assert_string_equal(troth_result_finding(troth_result_named(model, "dear"), 0), "interrupted");
    assert_non_null(troth_report(job, TROTH_REPORT_JSON));
    troth_free(job);
}

static void simulates(void **)
{
    troth_job *job = troth_new();
    troth_simulation *simulation;
    assert_int_equal(load_sale(job), TROTH_OK);
    assert_int_equal(troth_simulate(troth_model_at(job, 0), 7, &simulation), TROTH_OK);
    assert_string_equal(troth_choice_at(simulation, 0)->action, "Create sale");
    assert_int_equal(troth_take(simulation, 0), TROTH_OK);
    assert_int_equal(troth_wander(simulation, 100), TROTH_OK);
    assert_int_equal(troth_choice_count(simulation), 0);
    assert_int_equal(troth_trace_length(troth_simulation_trace(simulation)), 4);
    assert_int_equal(troth_go_back(simulation, 2), TROTH_OK);
    assert_string_equal(troth_choice_at(simulation, 0)->changes[0].value, "1");
    troth_free(job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_verdicts_and_traces),
        cmocka_unit_test(survives_bad_input),
        cmocka_unit_test(keeps_what_is_decided_when_cancelled),
        cmocka_unit_test(simulates),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
