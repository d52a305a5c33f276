/* What stands behind the public header's opaque types. */
#ifndef TROTH_API_JOB_H
#define TROTH_API_JOB_H

#include "analysis/analysis.h"
#include "report/report.h"

#include <troth/troth.h>

struct troth_job {
    Budget budget;
    Arena *arena;
    Diagnostics diagnostics;

    /* Words have a budget of their own, without limits, so that they can be had after any stop. */
    Budget words_budget;
    Arena *words;
    Arena *last_text;

    double time_limit;
    size_t memory_limit;
    size_t machine_memory; /* 0 until it is needed */
    bool scrutinises;
    TextStyle style;
    SpecInputs inputs;
    StringList include_folders;
    StringList only;
    const char *diagram;

    LIST(troth_model *) models;
    Report report;
    Stop unrecorded; /* of a load that failed when there was no memory even to note that */
};

struct troth_trace {
    troth_job *job;
    const char *title;
    const Story *story;
    const troth_value *start;
    const troth_step *steps;
};

struct troth_result {
    const troth_model *model;
    size_t index;
    const troth_trace *trace;
};

struct troth_model {
    troth_job *job;
    Arena *arena;
    Chapter chapter;
    troth_result *results;
    double seconds_to_load;
    bool is_checked;
    troth_status status;
};

troth_status status_of(Stop stop);

/* Runs work on the job's budget with its limits, less the seconds that are already spent, and on a
 * stack that is deep enough for any input. */
Stop job_try_limited(troth_job *job, double seconds_spent, BudgetWork *work, void *context);

/* The size of that stack. */
size_t job_stack_bytes(void);

/* To be run through job_try_limited. */
Analysis model_analysis(troth_model *model, Outcome *outcome);

/* Runs `write` in a fresh `last_text` arena, and returns its text or nullptr. */
typedef const char *TextWriter(Arena *arena, const troth_job *job, const void *subject);
const char *job_text(troth_job *job, TextWriter *write, const void *subject);

troth_step public_step(Arena *arena, const StoryStep *step);
const troth_trace *public_trace(Arena *arena, troth_job *job, const Story *story,
                                const char *title);

#endif
