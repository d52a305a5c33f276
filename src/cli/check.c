/* `troth check`. */
#include "console.h"
#include "progress.h"

#include <stdio.h>

static bool prints_json(const Console *console)
{
    return arguments_value(console->arguments, OPTION_JSON);
}

static void follow(void *context, troth_event event, const troth_model *model,
                   const troth_result *result)
{
    Console *console = context;
    progress_end();
    if (event == TROTH_EVENT_EXPLORING)
        progress_begin("finding", "the reachable states");
    else if (event == TROTH_EVENT_DECIDING)
        progress_begin("deciding", troth_result_name(result));
    else if (event == TROTH_EVENT_SCRUTINISING)
        progress_begin("looking for", "vacuity");
    else if (!prints_json(console))
        console_print(console, result ? troth_verdict_text(result) : troth_heading_text(model));
}

static void check_model(Console *console, troth_model *model)
{
    if (arguments_value(console->arguments, OPTION_EXPLAIN) && !prints_json(console))
        console_print(console, troth_explanation_text(model));
    troth_check(model, follow, console);
    progress_end();
    if (!prints_json(console))
        console_print(console, troth_details_text(model));
    console_show_diagnostics(console);
}

static void check_file(Console *console, const char *path)
{
    size_t first = troth_model_count(console->job);
    progress_begin("reading", "the model");
    troth_load_file(console->job, path);
    progress_end();
    console_show_diagnostics(console);
    for (size_t i = first; i < troth_model_count(console->job); i++)
        check_model(console, troth_model_at(console->job, i));
}

static const troth_trace *first_trace(troth_job *job, troth_verdict verdict)
{
    for (size_t i = 0; i < troth_model_count(job); i++) {
        const troth_model *model = troth_model_at(job, i);
        for (size_t j = 0; j < troth_result_count(model); j++) {
            const troth_result *result = troth_result_at(model, j);
            if (troth_result_verdict(result) == verdict && troth_result_trace(result))
                return troth_result_trace(result);
        }
    }
    return nullptr;
}

static void write_files(Console *console)
{
    troth_job *job = console->job;
    const char *junit = arguments_value(console->arguments, OPTION_JUNIT);
    if (junit)
        console_write_file(console, junit, troth_report(job, TROTH_REPORT_JUNIT));
    const char *html = arguments_value(console->arguments, OPTION_HTML);
    if (html)
        console_write_file(console, html, troth_report(job, TROTH_REPORT_HTML));
    const troth_trace *counterexample = first_trace(job, TROTH_FAILS);
    console_save_trace(console, counterexample ? counterexample : first_trace(job, TROTH_HOLDS));
}

int run_check(Console *console)
{
    troth_job *job = console->job;
    progress_start();
    for (size_t i = 0; i < console->arguments->count; i++)
        if (is_model_operand(console->arguments->items[i]))
            check_file(console, console->arguments->items[i].value);
    progress_stop();
    /* Verdicts that were cut short by a failed write are not worth a file. */
    if (!ferror(stdout))
        write_files(console);
    console_print(console, prints_json(console) ? troth_report(job, TROTH_REPORT_JSON)
                                                : troth_summary_text(job));
    return troth_exit_status(job);
}
