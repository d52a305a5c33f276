/* The public face of a simulation. */
#include "api/job.h"

#include "analysis/walk.h"
#include "report/replay.h"

struct troth_simulation {
    troth_model *model;
    Walk *walk;
    Setting setting;
    /* All that describes the run as it stands. */
    Arena *view;
    const StoryStep *told_choices;
    const troth_step *choices;
    size_t choice_count;
    const troth_trace *trace;
};

/* One call of a function that changes the run. */
typedef struct Request {
    troth_simulation *simulation;
    void (*make)(struct Request *);
    uint64_t number;
    const char *path;
    const char *obstacle;
    Arena *scratch;
} Request;

static void describe_choices(void *context)
{
    troth_simulation *simulation = context;
    Arena *arena = simulation->view = arena_new(simulation->model->job->words);
    StepList steps = walk_choices(arena, simulation->walk, TROTH_MAX_CHOICES);
    StoryStep *told = ARENA_ARRAY(arena, StoryStep, steps.count);
    troth_step *choices = ARENA_ARRAY(arena, troth_step, steps.count);
    for (size_t i = 0; i < steps.count; i++) {
        told[i] = story_step(arena, simulation->setting, &steps.items[i]);
        choices[i] = public_step(arena, &told[i]);
    }
    simulation->told_choices = told;
    simulation->choices = choices;
    simulation->choice_count = steps.count;
}

static void serve(void *context)
{
    Request *request = context;
    request->make(request);
}

static troth_status change_run(Request *request)
{
    troth_simulation *simulation = request->simulation;
    troth_job *job = simulation->model->job;
    Stop stop = job_try_limited(job, 0, serve, request);
    arena_free(simulation->view);
    *simulation =
        (troth_simulation){simulation->model, simulation->walk, .setting = simulation->setting};
    Stop view_stop = simulation->walk ? budget_try_on_stack(&job->words_budget, job_stack_bytes(),
                                                            describe_choices, simulation)
                                      : STOP_NONE;
    return status_of(stop ? stop : view_stop);
}

static void begin(Request *request)
{
    troth_simulation *simulation = request->simulation;
    const troth_model *model = simulation->model;
    const Protocol *protocol = model->chapter.model.protocol;
    if (protocol && protocol->overflows.count > 0)
        protocol = protocol_encode(model->arena, protocol->net,
                                   protocol_ample_room(model->arena, protocol->net));
    simulation->setting =
        (Setting){protocol ? &protocol->system : model->chapter.model.system, protocol};
    simulation->walk = walk_new(model->arena, simulation->setting.system, request->number);
    if (!simulation->walk)
        diagnostics_fail(&model->job->diagnostics, (Position){}, "weaken the initial condition",
                         "%s has no initial state", model->chapter.model.file);
}

static void allocate(void *context)
{
    troth_simulation **simulation = context;
    troth_simulation *pattern = *simulation;
    *simulation = arena_copy(pattern->model->arena, pattern, 1, sizeof *pattern);
}

troth_status troth_simulate(troth_model *model, uint64_t seed, troth_simulation **simulation)
{
    troth_simulation *made = &(troth_simulation){.model = model};
    troth_status status = status_of(budget_try(&model->job->budget, allocate, &made));
    if (status == TROTH_OK)
        status = change_run(&(Request){made, begin, .number = seed});
    *simulation = status == TROTH_OK ? made : nullptr;
    return status;
}

static void restart(Request *request)
{
    walk_restart(request->simulation->walk);
}

troth_status troth_restart(troth_simulation *simulation)
{
    return change_run(&(Request){simulation, .make = restart});
}

size_t troth_choice_count(const troth_simulation *simulation)
{
    return simulation->choice_count;
}

const troth_step *troth_choice_at(const troth_simulation *simulation, size_t index)
{
    return index < simulation->choice_count ? &simulation->choices[index] : nullptr;
}

static void take(Request *request)
{
    const troth_simulation *simulation = request->simulation;
    if (request->number < simulation->choice_count)
        walk_take(simulation->walk, simulation->told_choices[request->number].step);
}

troth_status troth_take(troth_simulation *simulation, size_t index)
{
    return change_run(&(Request){simulation, take, .number = index});
}

static void wander(Request *request)
{
    for (uint64_t i = 0; i < request->number; i++)
        if (!walk_take_random(request->simulation->walk))
            break;
}

troth_status troth_wander(troth_simulation *simulation, size_t count)
{
    return change_run(&(Request){simulation, wander, .number = count});
}

static void go_back(Request *request)
{
    walk_go_back(request->simulation->walk, request->number);
}

troth_status troth_go_back(troth_simulation *simulation, size_t count)
{
    return change_run(&(Request){simulation, go_back, .number = count});
}

static void replay(Request *request)
{
    const troth_simulation *simulation = request->simulation;
    Arena *arena = request->scratch = arena_new(simulation->model->arena);
    Diagnostics *diagnostics = &simulation->model->job->diagnostics;
    const Source *source = source_load(arena, diagnostics, request->path, (Position){});
    SavedTrace saved = saved_trace_read(arena, diagnostics, source);
    const char *obstacle = replay_saved(arena, &saved, simulation->setting, simulation->walk);
    request->obstacle = obstacle ? plain_text(simulation->model->arena, obstacle) : nullptr;
}

troth_status troth_replay_file(troth_simulation *simulation, const char *path,
                               const char **obstacle)
{
    Request request = {simulation, replay, .path = path, .obstacle = "it was not replayed"};
    troth_status status = change_run(&request);
    arena_free(request.scratch);
    *obstacle = request.obstacle;
    return status;
}

static void tell_run(void *context)
{
    troth_simulation *simulation = context;
    const troth_model *model = simulation->model;
    const Story *story =
        story_tell(simulation->view, simulation->setting, walk_trace(simulation->walk), nullptr);
    simulation->trace =
        public_trace(simulation->view, model->job, story, model->chapter.model.name);
}

const troth_trace *troth_simulation_trace(troth_simulation *simulation)
{
    if (!simulation->trace && simulation->choices)
        budget_try_on_stack(&simulation->model->job->words_budget, job_stack_bytes(), tell_run,
                            simulation);
    return simulation->trace;
}

static const char *write_crossroads(Arena *arena, const troth_job *job, const void *subject)
{
    const troth_simulation *simulation = subject;
    return crossroads_text(arena, job->style, simulation->trace->story, simulation->told_choices,
                           simulation->choice_count);
}

const char *troth_simulation_text(troth_simulation *simulation)
{
    return troth_simulation_trace(simulation)
               ? job_text(simulation->model->job, write_crossroads, simulation)
               : nullptr;
}
