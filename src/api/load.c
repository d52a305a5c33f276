/* From files to models: the one place that knows both languages. */
#include "api/job.h"

#include "diagram/read.h"
#include "ispl/ispl.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    troth_job *job;
    const char *path;
    const char *bytes; /* nullptr: read the file */
    size_t length;
    Arena *arena;
    const Source *source;
    SpecInputs inputs;
    double started;
    /* The diagram at hand. */
    const Graph *graph;
    bool has_siblings;
    Arena *model_arena;
    Stop stop;
    Stop worst;
} Load;

static const Source *read_source(const Load *load, Arena *arena)
{
    Diagnostics *diagnostics = &load->job->diagnostics;
    return load->bytes
               ? source_from_bytes(arena, diagnostics, load->path, load->bytes, load->length)
               : source_load(arena, diagnostics, load->path, (Position){});
}

static void add_model(const Load *load, Arena *arena, LoadedModel model)
{
    troth_job *job = load->job;
    troth_model *added = ARENA_NEW(arena, troth_model);
    Chapter *chapter = &added->chapter;
    model.file = load->source->path;
    *added = (troth_model){job, arena, .chapter.model = model};
    chapter->outcome = outcome_prepare(arena, &job->diagnostics, &model, &job->only);
    size_t count = chapter->outcome.results.count;
    chapter->stories = ARENA_ARRAY(arena, const Story *, count);
    added->results = ARENA_ARRAY(arena, troth_result, count);
    for (size_t i = 0; i < count; i++)
        added->results[i] = (troth_result){added, i, nullptr};
    added->seconds_to_load = budget_clock() - load->started;
    /* The two lists stay alike even if the second cannot grow. */
    LIST_PUSH(job->arena, &job->models, added);
    job->models.count--;
    LIST_PUSH(job->arena, &job->report.chapters, chapter);
    job->models.count++;
}

/* The path without its extension. */
static const char *stem_of(Arena *arena, const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? string_slice(arena, path, (size_t)(dot - path)) : path;
}

static void load_ispl(const Load *load)
{
    const IsplModel *read = ispl_read(load->arena, &load->job->diagnostics, load->source,
                                      &(IsplInputs){.further = load->inputs});
    LoadedModel model = {.name = source_name(load->arena, load->source),
                         .system = &read->system,
                         .requirements = &read->requirements,
                         .first_agent = !read->has_environment};
    for (size_t i = 0; i < read->system.components.count; i++)
        model.actions += read->system.components.items[i].actions.count;
    add_model(load, load->arena, model);
}

static void load_diagram(void *context)
{
    Load *load = context;
    Diagnostics *diagnostics = &load->job->diagnostics;
    if (load->graph->fault) {
        LIST_PUSH(diagnostics->arena, &diagnostics->entries, *load->graph->fault);
        budget_stop(&load->job->budget, STOP_BAD_INPUT);
    }
    Arena *arena = load->model_arena = arena_new(load->arena);
    const Spec *spec = spec_read(arena, diagnostics, load->graph, &load->inputs);
    const Protocol *protocol =
        protocol_encode(arena, net_build(arena, diagnostics, spec), (Room){});
    add_model(load, arena,
              (LoadedModel){.name = load->graph->name,
                            .protocol = protocol,
                            .system = &protocol->system,
                            .requirements = &protocol->requirements,
                            .actions = load->graph->drawn_actions,
                            .has_siblings = load->has_siblings});
}

static void record_unread(void *context)
{
    const Load *load = context;
    troth_job *job = load->job;
    Unread unread = {.is_refused = load->stop == STOP_BAD_INPUT};
    unread.file = load->has_siblings
                      ? string_format(job->arena, "%s (%s)", load->path, load->graph->name)
                      : string_copy(job->arena, load->path);
    unread.reason = unread.is_refused
                        ? job->diagnostics.entries.items[job->diagnostics.entries.count - 1].message
                        : stop_text(load->stop);
    LIST_PUSH(job->arena, &job->report.unread, unread);
}

static void note_failure(Load *load, Stop stop)
{
    troth_job *job = load->job;
    size_t byte_limit = job->budget.byte_limit;
    load->stop = stop;
    if (load->worst != STOP_BAD_INPUT)
        load->worst = stop;
    job->budget.byte_limit = 0;
    if (budget_try(&job->budget, record_unread, load) && job->unrecorded != STOP_BAD_INPUT)
        job->unrecorded = stop;
    job->budget.byte_limit = byte_limit;
}

/* A name outranks a number, and the exact name one that differs in case. */
static size_t select_diagram(const Load *load, GraphList graphs)
{
    const char *wanted = load->job->diagram;
    for (size_t i = 0; i < graphs.count; i++)
        if (string_equal(graphs.items[i].name, wanted))
            return i;
    Text choices = {.arena = load->arena};
    for (size_t i = 0; i < graphs.count; i++) {
        if (strcasecmp(graphs.items[i].name, wanted) == 0 ||
            string_equal(string_format(load->arena, "%zu", i + 1), wanted))
            return i;
        text_addf(&choices, "%s%zu \"%s\"", i ? ", " : "it has ", i + 1, graphs.items[i].name);
    }
    diagnostics_fail(&load->job->diagnostics, (Position){.source = load->source},
                     text_string(&choices), "there is no diagram \"%s\"", wanted);
}

static void find_declarations(Load *load)
{
    if (load->bytes || load->inputs.files.count > 0)
        return;
    const char *path = string_format(load->arena, "%s.troth", stem_of(load->arena, load->path));
    if (access(path, F_OK) != 0)
        return;
    load->inputs.files.capacity = 0;
    LIST_PUSH(load->arena, &load->inputs.files,
              source_load(load->arena, &load->job->diagnostics, path, (Position){}));
}

static void load_diagrams(Load *load)
{
    troth_job *job = load->job;
    GraphList graphs = diagram_read(load->arena, &job->diagnostics, load->source,
                                    &(ReadOptions){.include_folders = job->include_folders});
    size_t selected = job->diagram ? select_diagram(load, graphs) : NONE;
    find_declarations(load);
    /* Each diagram is charged for the file and for itself, but not for the others. */
    double read_until = budget_clock();
    double deadline = job->budget.deadline;
    double started = load->started;
    for (size_t i = 0; i < graphs.count; i++) {
        if (selected != NONE && i != selected)
            continue;
        load->graph = &graphs.items[i];
        load->has_siblings = graphs.count > 1;
        load->model_arena = nullptr;
        double others = budget_clock() - read_until;
        load->started = started + others;
        job->budget.deadline = deadline > 0 ? deadline + others : 0;
        Stop stop = budget_try(&job->budget, load_diagram, load);
        if (stop) {
            arena_free(load->model_arena);
            note_failure(load, stop);
        }
    }
}

static void load_models(void *context)
{
    Load *load = context;
    troth_job *job = load->job;
    budget_poll(&job->budget);
    load->arena = arena_new(job->arena);
    load->source = read_source(load, load->arena);
    if (string_ends_with(load->path, ".ispl") || ispl_recognise(load->source))
        load_ispl(load);
    else
        load_diagrams(load);
}

/* Even a file that a stop keeps from being read is an input. */
static void protect_input(void *context)
{
    const Load *load = context;
    troth_job *job = load->job;
    if (!load->bytes)
        LIST_PUSH(job->arena, &job->diagnostics.files_read, string_copy(job->arena, load->path));
}

static troth_status load_input(troth_job *job, const char *name, const char *bytes, size_t length)
{
    Load load = {job, name, bytes, length, .inputs = job->inputs, .started = budget_clock()};
    size_t earlier_models = job->models.count;
    Stop stop = budget_try(&job->budget, protect_input, &load);
    if (!stop)
        stop = job_try_limited(job, 0, load_models, &load);
    if (job->models.count == earlier_models)
        arena_free(load.arena);
    if (stop)
        note_failure(&load, stop);
    return status_of(load.worst);
}

troth_status troth_load_file(troth_job *job, const char *path)
{
    return load_input(job, path, nullptr, 0);
}

troth_status troth_load_text(troth_job *job, const char *name, const char *bytes, size_t length)
{
    return load_input(job, name, length ? bytes : "", length);
}

static void add_declarations(void *context)
{
    const Load *load = context;
    troth_job *job = load->job;
    const Source *source = read_source(load, job->arena);
    LIST_PUSH(job->arena, &job->inputs.files, source);
}

static troth_status take_declarations(troth_job *job, const char *name, const char *text,
                                      size_t length)
{
    Load load = {job, name, text, .length = length};
    Stop stop = budget_try(&job->budget, add_declarations, &load);
    if (stop)
        note_failure(&load, stop);
    return status_of(stop);
}

troth_status troth_add_declarations_file(troth_job *job, const char *path)
{
    return take_declarations(job, path, nullptr, 0);
}

troth_status troth_add_declarations_text(troth_job *job, const char *name, const char *text,
                                         size_t length)
{
    return take_declarations(job, name, length ? text : "", length);
}
