/* Jobs: their settings, their limits and their diagnostics. */
#include "api/job.h"

#include "api/machine.h"

#include <stdlib.h>

static const Stop stops[] = {
    [TROTH_OK] = STOP_NONE,
    [TROTH_BAD_INPUT] = STOP_BAD_INPUT,
    [TROTH_OUT_OF_MEMORY] = STOP_MEMORY,
    [TROTH_OUT_OF_TIME] = STOP_TIME,
    [TROTH_CANCELLED] = STOP_CANCELLED,
    [TROTH_PAST_LIMIT] = STOP_LIMIT,
};

troth_status status_of(Stop stop)
{
    troth_status status = TROTH_OK;
    while (stops[status] != stop)
        status++;
    return status;
}

const char *troth_status_text(troth_status status)
{
    return stop_text(stops[status]);
}

const char *troth_version(void)
{
    return TROTH_VERSION;
}

troth_job *troth_new(void)
{
    troth_job *job = calloc(1, sizeof *job);
    if (!job)
        return nullptr;
    job->arena = job->diagnostics.arena = arena_new_root(&job->budget);
    job->words = arena_new_root(&job->words_budget);
    job->report.diagnostics = &job->diagnostics;
    job->scrutinises = true;
    if (job->arena && job->words)
        return job;
    troth_free(job);
    return nullptr;
}

void troth_free(troth_job *job)
{
    if (!job)
        return;
    arena_free(job->words);
    arena_free(job->arena);
    free(job);
}

void troth_set_time_limit(troth_job *job, double seconds)
{
    job->time_limit = seconds;
}

void troth_set_memory_limit(troth_job *job, size_t bytes)
{
    job->memory_limit = bytes;
}

void troth_set_scrutiny(troth_job *job, bool enabled)
{
    job->scrutinises = enabled;
}

void troth_set_colour(troth_job *job, bool enabled)
{
    job->style.has_colour = enabled;
}

void troth_set_unabridged(troth_job *job, bool enabled)
{
    job->style.is_unabridged = enabled;
}

void troth_set_explaining(troth_job *job, bool enabled)
{
    job->report.has_labels = enabled;
}

void troth_cancel(troth_job *job)
{
    atomic_store(&job->budget.cancelled, true);
}

/* The least is over twice what the deepest input that is accepted takes in an optimised build. */
size_t job_stack_bytes(void)
{
    enum { LEAST = 10 << 20, ROOMY = 64 << 20, SHARE_OF_ADDRESS_SPACE = 8, PAGES = 64 << 10 };
    size_t share = machine_address_space() / SHARE_OF_ADDRESS_SPACE;
    return share < LEAST ? LEAST : share < ROOMY ? share - share % PAGES : ROOMY;
}

/* A fifth is left for stacks, for other libraries, and for the report. */
static size_t byte_limit(troth_job *job)
{
    if (job->memory_limit == 0 && job->machine_memory == 0)
        job->machine_memory = machine_memory() / 5 * 4;
    size_t wanted = job->memory_limit ? job->memory_limit : job->machine_memory;
    size_t space = machine_free_address_space();
    if (space == SIZE_MAX)
        return wanted;
    size_t stack = job_stack_bytes();
    size_t possible = job->budget.bytes + (space > 2 * stack ? space - stack : space / 2) / 5 * 4;
    return wanted < possible ? wanted : possible;
}

Stop job_try_limited(troth_job *job, double seconds_spent, BudgetWork *work, void *context)
{
    Budget *budget = &job->budget;
    budget->byte_limit = byte_limit(job);
    budget->deadline = job->time_limit > 0 ? budget_clock() + job->time_limit - seconds_spent : 0;
    Stop stop = budget_try_on_stack(budget, job_stack_bytes(), work, context);
    budget->byte_limit = 0;
    budget->deadline = 0;
    return stop;
}

typedef struct {
    troth_job *job;
    StringList *list;
    const char *text;
} Addition;

static void add_string(void *context)
{
    Addition *addition = context;
    troth_job *job = addition->job;
    const char *copy = string_copy(job->arena, addition->text);
    if (addition->list)
        LIST_PUSH(job->arena, addition->list, copy);
    else
        job->diagram = copy;
}

static troth_status remember(troth_job *job, StringList *list, const char *text)
{
    return status_of(budget_try(&job->budget, add_string, &(Addition){job, list, text}));
}

troth_status troth_define(troth_job *job, const char *definition)
{
    return remember(job, &job->inputs.definitions, definition);
}

troth_status troth_add_property(troth_job *job, const char *formula)
{
    return remember(job, &job->inputs.formulae, formula);
}

troth_status troth_allow_includes(troth_job *job, const char *folder)
{
    return remember(job, &job->include_folders, folder);
}

troth_status troth_select_result(troth_job *job, const char *name)
{
    return remember(job, &job->only, name);
}

troth_status troth_select_diagram(troth_job *job, const char *name)
{
    return remember(job, nullptr, name);
}

size_t troth_diagnostic_count(const troth_job *job)
{
    return job->diagnostics.entries.count;
}

troth_diagnostic troth_diagnostic_at(const troth_job *job, size_t index)
{
    const Diagnostic *entry = &job->diagnostics.entries.items[index];
    return (troth_diagnostic){entry->is_error,    entry->path,    entry->line, entry->column,
                              entry->source_line, entry->message, entry->hint};
}

int troth_exit_status(const troth_job *job)
{
    int status = report_status(&job->report);
    if (job->unrecorded == STOP_BAD_INPUT)
        return 2;
    return status == 0 && job->unrecorded ? 3 : status;
}
