/* Checking a model, and reading what was found. */
#include "api/job.h"

size_t troth_model_count(const troth_job *job)
{
    return job->models.count;
}

troth_model *troth_model_at(troth_job *job, size_t index)
{
    return index < job->models.count ? job->models.items[index] : nullptr;
}

const char *troth_model_file(const troth_model *model)
{
    return model->chapter.model.file;
}

const char *troth_model_name(const troth_model *model)
{
    return model->chapter.model.name;
}

const char *troth_model_states(const troth_model *model)
{
    return model->chapter.outcome.reachable_states;
}

typedef struct {
    troth_model *model;
    troth_listener *listener;
    void *context;
    size_t result;
} Check;

static void tell_story(void *context)
{
    const Check *check = context;
    troth_model *model = check->model;
    const Outcome *outcome = &model->chapter.outcome;
    const Result *result = &outcome->results.items[check->result];
    Arena *arena = model->job->words;
    Story *story = story_tell(arena, (Setting){outcome->system, outcome->protocol}, result->trace,
                              result->formula);
    story->pump_start = result->pump_start;
    const char *title = string_format(arena, "%s: %s %s", model->chapter.model.name, result->name,
                                      verdict_name(result->verdict));
    model->results[check->result].trace = public_trace(arena, model->job, story, title);
    model->chapter.stories[check->result] = story;
}

static void announce(void *context, Stage stage, size_t index)
{
    static const troth_event events[] = {
        [STAGE_EXPLORING] = TROTH_EVENT_EXPLORING,       [STAGE_EXPLORED] = TROTH_EVENT_EXPLORED,
        [STAGE_DECIDING] = TROTH_EVENT_DECIDING,         [STAGE_DECIDED] = TROTH_EVENT_DECIDED,
        [STAGE_SCRUTINISING] = TROTH_EVENT_SCRUTINISING,
    };
    Check *check = context;
    troth_model *model = check->model;
    Result *result = index == NONE ? nullptr : &model->chapter.outcome.results.items[index];
    check->result = index;
    if (stage == STAGE_DECIDED && result && result->trace &&
        budget_try(&model->job->words_budget, tell_story, check))
        result->obstacle = stop_text(STOP_MEMORY);
    if (check->listener)
        check->listener(check->context, events[stage], model, troth_result_at(model, index));
}

Analysis model_analysis(troth_model *model, Outcome *outcome)
{
    enum { CALLERS_STACK_BYTES = 256 << 10 };
    return (Analysis){.arena = model->arena,
                      .diagnostics = &model->job->diagnostics,
                      .model = &model->chapter.model,
                      .outcome = outcome,
                      .scrutinises = model->job->scrutinises,
                      .stack_bytes = job_stack_bytes() - CALLERS_STACK_BYTES};
}

static void analyse(void *analysis)
{
    analysis_run(analysis);
}

troth_status troth_check(troth_model *model, troth_listener *listener, void *context)
{
    if (model->is_checked)
        return model->status;
    model->is_checked = true;
    troth_job *job = model->job;
    Check check = {model, listener, context, NONE};
    Analysis analysis = model_analysis(model, &model->chapter.outcome);
    analysis.announce = announce;
    analysis.context = &check;
    Stop stop = job_try_limited(job, model->seconds_to_load, analyse, &analysis);
    if (stop)
        analysis_abandon(&analysis, stop);
    return model->status = status_of(analysis.stop);
}

size_t troth_result_count(const troth_model *model)
{
    return model->chapter.outcome.results.count;
}

const troth_result *troth_result_at(const troth_model *model, size_t index)
{
    return index < troth_result_count(model) ? &model->results[index] : nullptr;
}

static const Result *inner(const troth_result *result)
{
    return &result->model->chapter.outcome.results.items[result->index];
}

const troth_result *troth_result_named(const troth_model *model, const char *name)
{
    for (size_t i = 0; i < troth_result_count(model); i++)
        if (string_equal(inner(&model->results[i])->name, name))
            return &model->results[i];
    return nullptr;
}

const char *troth_result_name(const troth_result *result)
{
    return inner(result)->name;
}

const char *troth_result_formula(const troth_result *result)
{
    return inner(result)->text;
}

troth_verdict troth_result_verdict(const troth_result *result)
{
    Verdict verdict = inner(result)->verdict;
    return verdict == VERDICT_HOLDS   ? TROTH_HOLDS
           : verdict == VERDICT_FAILS ? TROTH_FAILS
                                      : TROTH_UNKNOWN;
}

const char *troth_result_finding(const troth_result *result, size_t index)
{
    const Result *found = inner(result);
    if (index < found->findings.count)
        return found->findings.items[index].text;
    return index == found->findings.count ? found->obstacle : nullptr;
}

const char *troth_result_note(const troth_result *result, size_t index)
{
    return index < inner(result)->notes.count ? inner(result)->notes.items[index] : nullptr;
}

bool troth_result_is_vacuous(const troth_result *result)
{
    return inner(result)->is_vacuous;
}

const troth_trace *troth_result_trace(const troth_result *result)
{
    return result->trace;
}

static const troth_value *public_values(Arena *arena, FactList facts)
{
    troth_value *values = ARENA_ARRAY(arena, troth_value, facts.count);
    for (size_t i = 0; i < facts.count; i++)
        values[i] = (troth_value){facts.items[i].name, facts.items[i].value};
    return values;
}

troth_step public_step(Arena *arena, const StoryStep *step)
{
    return (troth_step){step->agent,
                        step->action,
                        step->session,
                        step->is_silent,
                        public_values(arena, step->changes),
                        step->changes.count};
}

const troth_trace *public_trace(Arena *arena, troth_job *job, const Story *story, const char *title)
{
    troth_step *steps = ARENA_ARRAY(arena, troth_step, story->steps.count);
    for (size_t i = 0; i < story->steps.count; i++)
        steps[i] = public_step(arena, &story->steps.items[i]);
    troth_trace trace = {job, title, story, public_values(arena, story->start), steps};
    return arena_copy(arena, &trace, 1, sizeof trace);
}

const troth_value *troth_trace_start(const troth_trace *trace, size_t index)
{
    return index < trace->story->start.count ? &trace->start[index] : nullptr;
}

size_t troth_trace_length(const troth_trace *trace)
{
    return trace->story->steps.count;
}

const troth_step *troth_trace_step(const troth_trace *trace, size_t index)
{
    return index < troth_trace_length(trace) ? &trace->steps[index] : nullptr;
}

size_t troth_trace_loop(const troth_trace *trace)
{
    return trace->story->trace->loop;
}
