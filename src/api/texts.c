/* The public functions that return text. */
#include "api/job.h"

typedef struct {
    troth_job *job;
    TextWriter *write;
    const void *subject;
    const char *text;
} Writing;

static void write_text(void *context)
{
    Writing *writing = context;
    troth_job *job = writing->job;
    job->last_text = arena_new(job->words);
    writing->text = writing->write(job->last_text, job, writing->subject);
}

const char *job_text(troth_job *job, TextWriter *write, const void *subject)
{
    Writing writing = {job, write, subject, nullptr};
    arena_free(job->last_text);
    job->last_text = nullptr;
    budget_try(&job->words_budget, write_text, &writing);
    return writing.text;
}

static const char *write_report(Arena *arena, const troth_job *job, const void *format)
{
    switch (*(const troth_report_format *)format) {
    case TROTH_REPORT_JSON:
        return report_json(arena, &job->report);
    case TROTH_REPORT_JUNIT:
        return report_junit(arena, &job->report);
    case TROTH_REPORT_HTML:
        return report_html(arena, &job->report);
    default:
        return report_text(arena, job->style, &job->report);
    }
}

const char *troth_report(troth_job *job, troth_report_format format)
{
    return job_text(job, write_report, &format);
}

static const char *write_heading(Arena *arena, const troth_job *job, const void *chapter)
{
    return heading_text(arena, job->style, chapter);
}

const char *troth_heading_text(const troth_model *model)
{
    return job_text(model->job, write_heading, &model->chapter);
}

static const char *write_verdict(Arena *arena, const troth_job *job, const void *subject)
{
    const troth_result *result = subject;
    return verdict_text(arena, job->style, &result->model->chapter, result->index);
}

const char *troth_verdict_text(const troth_result *result)
{
    return job_text(result->model->job, write_verdict, result);
}

static const char *write_details(Arena *arena, const troth_job *job, const void *chapter)
{
    return details_text(arena, job->style, chapter);
}

const char *troth_details_text(const troth_model *model)
{
    return job_text(model->job, write_details, &model->chapter);
}

static const char *write_summary(Arena *arena, const troth_job *job, const void *report)
{
    return summary_text(arena, job->style, report);
}

const char *troth_summary_text(troth_job *job)
{
    return job_text(job, write_summary, &job->report);
}

static const char *write_diagnostic(Arena *arena, const troth_job *job, const void *diagnostic)
{
    return diagnostic_text(arena, job->style, diagnostic);
}

const char *troth_diagnostic_text(troth_job *job, size_t index)
{
    if (index >= job->diagnostics.entries.count)
        return nullptr;
    return job_text(job, write_diagnostic, &job->diagnostics.entries.items[index]);
}

static const char *write_readings(Arena *arena, const troth_job *, const void *model)
{
    return readings_text(arena, model);
}

const char *troth_explanation_text(const troth_model *model)
{
    return job_text(model->job, write_readings, &model->chapter.model);
}

typedef struct {
    const troth_trace *trace;
    troth_trace_format format;
} TraceRequest;

static const char *write_trace(Arena *arena, const troth_job *job, const void *subject)
{
    const TraceRequest *request = subject;
    const troth_trace *trace = request->trace;
    switch (request->format) {
    case TROTH_TRACE_SAVED:
        return story_saved(arena, trace->story, trace->title);
    case TROTH_TRACE_SEQUENCE:
        return story_sequence(arena, trace->story, trace->title);
    default:
        return story_text(arena, job->style, trace->story);
    }
}

const char *troth_trace_text(const troth_trace *trace, troth_trace_format format)
{
    return job_text(trace->job, write_trace, &(TraceRequest){trace, format});
}
