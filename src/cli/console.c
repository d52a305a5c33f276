#include "console.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static troth_job *_Atomic interruptible_job;

static void interrupt(int)
{
    troth_job *job = interruptible_job;
    if (job)
        troth_cancel(job); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only sets an atomic
}

/* A second Ctrl-C ends the process at once. A failed write is an error, not a signal. */
static void handle_signals(troth_job *job)
{
    interruptible_job = job;
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static bool wants_colour(const Arguments *arguments, int descriptor)
{
    const char *when = arguments_value(arguments, OPTION_COLOR);
    if (when && strcmp(when, "auto") != 0)
        return strcmp(when, "always") == 0;
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

/* The length of a path without its extension. */
static size_t stem_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
}

static bool is_declarations_operand(Argument argument)
{
    return argument.id == OPTION_OPERAND &&
           strcasecmp(argument.value + stem_length(argument.value), ".troth") == 0;
}

bool is_model_operand(Argument argument)
{
    return argument.id == OPTION_OPERAND && !is_declarations_operand(argument);
}

static bool stands_beside_a_model(const Arguments *arguments, const char *path)
{
    size_t length = stem_length(path);
    for (size_t i = 0; i < arguments->count; i++) {
        Argument model = arguments->items[i];
        if (is_model_operand(model) && stem_length(model.value) == length &&
            strncmp(model.value, path, length) == 0)
            return access(path, F_OK) == 0;
    }
    return false;
}

/* A wildcard names each model's own declarations along with it, and they are then not for all. */
static bool declarations_are_paired(const Arguments *arguments)
{
    size_t count = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        if (!is_declarations_operand(arguments->items[i]))
            continue;
        if (!stands_beside_a_model(arguments, arguments->items[i].value))
            return false;
        count++;
    }
    return count > 1;
}

static troth_status apply(troth_job *job, Argument argument)
{
    switch (argument.id) {
    case OPTION_DEFINE:
        return troth_define(job, argument.value);
    case OPTION_PROPERTY:
        return troth_add_property(job, argument.value);
    case OPTION_ALLOW_INCLUDE:
        return troth_allow_includes(job, argument.value);
    case OPTION_DIAGRAM:
        return troth_select_diagram(job, argument.value);
    case OPTION_ONLY:
        return troth_select_result(job, argument.value);
    default:
        return is_declarations_operand(argument) ? troth_add_declarations_file(job, argument.value)
                                                 : TROTH_OK;
    }
}

static bool names_a_model(const Arguments *arguments)
{
    for (size_t i = 0; i < arguments->count; i++)
        if (is_model_operand(arguments->items[i]))
            return true;
    return false;
}

bool console_open(Console *console, const Arguments *arguments)
{
    *console = (Console){.arguments = arguments,
                         .colour_out = wants_colour(arguments, STDOUT_FILENO),
                         .colour_errors = wants_colour(arguments, STDERR_FILENO)};
    if (!names_a_model(arguments)) {
        console->failure = usage_error("name a diagram or an ISPL file");
        return false;
    }
    troth_job *job = console->job = troth_new();
    if (!job)
        return console_expect(console, TROTH_OUT_OF_MEMORY);
    handle_signals(job);
    troth_set_colour(job, console->colour_out);
    troth_set_unabridged(job, arguments_value(arguments, OPTION_FULL));
    troth_set_explaining(job, arguments_value(arguments, OPTION_EXPLAIN));
    troth_set_scrutiny(job, !arguments_value(arguments, OPTION_NO_VACUITY));
    bool paired = declarations_are_paired(arguments);
    for (size_t i = 0; i < arguments->count; i++)
        if (!(paired && is_declarations_operand(arguments->items[i])) &&
            !console_expect(console, apply(job, arguments->items[i])))
            return false;
    troth_set_time_limit(job, arguments_number(arguments, OPTION_TIMEOUT, 0));
    troth_set_memory_limit(job, (size_t)(arguments_number(arguments, OPTION_MEMORY, 0) + 0.999));
    return true;
}

int console_close(Console *console, int status)
{
    interruptible_job = nullptr;
    troth_free(console->job);
    return console->failure == EXIT_BAD_INPUT || status == 0 ? console->failure : status;
}

troth_model *console_load_one(Console *console)
{
    const char *path = nullptr;
    for (size_t i = 0; i < console->arguments->count; i++) {
        Argument argument = console->arguments->items[i];
        if (is_model_operand(argument) && path) {
            console->failure = usage_error("name one model, not %s and %s", path, argument.value);
            return nullptr;
        }
        if (is_model_operand(argument))
            path = argument.value;
    }
    if (!console_expect(console, troth_load_file(console->job, path)))
        return nullptr;
    size_t count = troth_model_count(console->job);
    if (count == 1)
        return troth_model_at(console->job, 0);
    console->failure = usage_error(
        "%s has %zu diagrams; pick one with --diagram NAME or --diagram 1", path, count);
    return nullptr;
}

void console_show_diagnostics(Console *console)
{
    if (!console->job)
        return;
    troth_set_colour(console->job, console->colour_errors);
    while (console->diagnostics_shown < troth_diagnostic_count(console->job)) {
        size_t index = console->diagnostics_shown++;
        const char *text = troth_diagnostic_text(console->job, index);
        fputs(text ? text : troth_diagnostic_at(console->job, index).message, stderr);
    }
    troth_set_colour(console->job, console->colour_out);
}

bool console_expect(Console *console, troth_status status)
{
    console_show_diagnostics(console);
    if (status == TROTH_BAD_INPUT)
        console->failure = EXIT_BAD_INPUT;
    if (status == TROTH_OK || status == TROTH_BAD_INPUT)
        return status == TROTH_OK;
    fprintf(stderr, "troth: %s\n", troth_status_text(status));
    if (!console->failure)
        console->failure = EXIT_UNKNOWN;
    return false;
}

bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    fprintf(stderr, "troth: error: cannot write to standard output: %s\n", strerror(errno));
    return false;
}

void console_print(Console *console, const char *text)
{
    if (!text) {
        console_expect(console, TROTH_OUT_OF_MEMORY);
    } else if (!ferror(stdout)) {
        fputs(text, stdout);
        if (!flush_output()) {
            console->failure = EXIT_BAD_INPUT;
            troth_cancel(console->job);
        }
    }
}

void console_write_file(Console *console, const char *path, const char *text)
{
    console_expect(console,
                   text ? troth_write_file(console->job, path, text) : TROTH_OUT_OF_MEMORY);
}

static void save_as(Console *console, OptionId option, const troth_trace *trace,
                    troth_trace_format format)
{
    const char *path = arguments_value(console->arguments, option);
    if (path && trace)
        console_write_file(console, path, troth_trace_text(trace, format));
    else if (path)
        fprintf(stderr, "troth: there is no trace, so %s was not written\n", path);
}

void console_save_trace(Console *console, const troth_trace *trace)
{
    save_as(console, OPTION_SAVE_TRACE, trace, TROTH_TRACE_SAVED);
    save_as(console, OPTION_SEQUENCE, trace, TROTH_TRACE_SEQUENCE);
}
