#include "check/racer.h"

#include "check/encode.h"

#include <stdlib.h>

/* Up to here the relation is worked out for the reached states alone. */
static constexpr double FEW_STATES = 5000;
static constexpr size_t FEW_STEPS = 200;

enum {
    STEPS_COMPARED = 200,
    LEAST_NODES_TO_CONFINE = 1000,
    EASY_COMPLETION = 15000,

    /* An encoding that takes this much is in a hopeless order. */
    SIFT_ENCODING_AFTER = 1000000,
    SIFT_ENCODING_ABOVE = 20000,
};

static void split_if_whole(Racer *racer, const Relation *relation)
{
    Dd whole;
    if (relation_is_whole(relation, &whole))
        racer->model.moves = synchronous_moves_by_level(racer->model.synchronous, whole);
}

typedef struct {
    Racer *racer;
    Arena *scratch;
} Joining;

static void join_whole(void *context)
{
    Joining *job = context;
    size_t limit = job->racer->allowance / MINOR_SHARE;
    limit = limit < thresholds()->largest_whole ? limit : thresholds()->largest_whole;
    split_if_whole(job->racer, relation_coarsened(job->scratch, job->racer->relation, limit));
}

static void release_all_but_progress(Racer *racer)
{
    dd_release(racer->model.layout->kernel, racer->mark,
               (Dd[]){racer->model.reachable, racer->frontier, racer->steps}, 3);
}

/* Records a whole step. Nothing changes if it is stopped. */
static void advance(Racer *racer, Dd image, Dd steps)
{
    Model *model = &racer->model;
    DdKernel *kernel = model->layout->kernel;
    Dd fresh = dd_and_not(kernel, image, model->reachable);
    model->reachable = dd_or(kernel, model->reachable, fresh);
    racer->frontier = fresh;
    racer->steps = steps;
    release_all_but_progress(racer);
    if (racer->sizes.count < STEPS_COMPARED)
        LIST_PUSH(racer->arena, &racer->sizes, dd_size(kernel, model->reachable));
    if (racer->is_leading)
        effort_consider_sifting(kernel, &model->synchronous->sifter);
}

static void encode(Racer *racer)
{
    Model *model = &racer->model;
    Layout *layout = model->layout;
    if (racer->allowance >= SIFT_ENCODING_AFTER)
        dd_sift_above(layout->kernel, SIFT_ENCODING_ABOVE);
    model->initial = dd_keep(layout->roots, encode_initial(layout));
    model->reachable = racer->frontier = model->initial;
    model->synchronous = synchronous_encode(layout);
    dd_sift_above(layout->kernel, 0);
}

static bool has_few_states(const Racer *racer)
{
    const Model *model = &racer->model;
    Arena *scratch = arena_new(racer->arena);
    const char *count =
        dd_count(model->layout->kernel, scratch, model->reachable, model->layout->state_bits);
    bool are_few = strtod(count, nullptr) <= FEW_STATES;
    arena_free(scratch);
    return are_few && racer->sizes.count < FEW_STEPS;
}

static void complete(void *context)
{
    Racer *racer = context;
    DdKernel *kernel = racer->model.layout->kernel;
    if (racer->allowance >= SIFT_ENCODING_AFTER && !has_few_states(racer))
        dd_sift_above(kernel, SIFT_ENCODING_ABOVE);
    synchronous_complete(racer->model.synchronous);
}

static bool completes_within(Racer *racer, uint64_t allowance)
{
    Synchronous *synchronous = racer->model.synchronous;
    bool is_complete =
        effort_try(synchronous->kernel, arena_budget(racer->arena), allowance, complete, racer);
    dd_sift_above(synchronous->kernel, 0);
    return is_complete;
}

static void look_for_cases(Racer *racer)
{
    Synchronous *synchronous = racer->model.synchronous;
    if (racer->has_tried_cases || synchronous->pending.count > 0)
        return;
    synchronous->cases = synchronous_cases(synchronous);
    racer->has_tried_cases = true;
}

static bool is_worth_confining(const Racer *racer)
{
    const Model *model = &racer->model;
    const Synchronous *synchronous = model->synchronous;
    size_t nodes = 0;
    for (size_t i = 0; i < synchronous->factors.count; i++)
        nodes += dd_size(synchronous->kernel, synchronous->factors.items[i].relation);
    return synchronous->pending.count > 0 ||
           (racer->is_first && synchronous->cases.count == 0 && nodes >= LEAST_NODES_TO_CONFINE);
}

static void step_confined(void *context)
{
    Racer *racer = context;
    Layout *layout = racer->model.layout;
    DdKernel *kernel = layout->kernel;
    Synchronous *synchronous = racer->model.synchronous;
    Dd steps = synchronous_steps_from(synchronous, racer->frontier);
    Dd bound = synchronous->written;
    for (size_t c = layout->system->components.count; c-- > 0;)
        bound =
            dd_and(kernel, bound, encode_field_bits(layout, field_of_choice(layout->system, c)));
    Dd image = dd_to_current(kernel, dd_exists(kernel, steps, bound));
    advance(racer, image, dd_or(kernel, racer->steps, steps));
}

/* A relation over all valuations may be vast where the reachable states are few. Returns true if
 * all of them were found without it; otherwise no update is left pending. */
static bool explores_confined(Racer *racer)
{
    Synchronous *synchronous = racer->model.synchronous;
    if (racer->has_many_states)
        return false;
    bool is_cheap = is_worth_confining(racer);
    while (is_cheap && racer->frontier != DD_FALSE && has_few_states(racer))
        is_cheap = effort_try(synchronous->kernel, arena_budget(racer->arena),
                              racer->step_allowance, step_confined, racer);
    if (racer->frontier == DD_FALSE)
        return true;
    bool is_complete = completes_within(racer, racer->allowance / 2);
    while (!is_complete && racer->frontier != DD_FALSE)
        step_confined(racer);
    racer->has_many_states = is_complete;
    return !is_complete;
}

/* Cases if there are any, else one diagram if that is affordable, else clusters. */
static void prepare(Racer *racer)
{
    Model *model = &racer->model;
    Layout *layout = model->layout;
    racer->steps = DD_FALSE;
    look_for_cases(racer);
    if (!model->moves && model->synchronous->cases.count > 0) {
        model->moves = synchronous_moves_by_case(model->synchronous, nullptr);
    } else if (!model->moves) {
        racer->relation =
            relation_new(racer->arena, model->synchronous, nullptr, thresholds()->largest_cluster);
        model->moves =
            moves_of_joint(racer->arena, layout->kernel, relation_image, racer->relation);
        split_if_whole(racer, racer->relation);
    }
    if (model->moves->joint) {
        Joining job = {racer, arena_new(racer->arena)};
        effort_try(layout->kernel, arena_budget(racer->arena), racer->allowance / MINOR_SHARE,
                   join_whole, &job);
        arena_free(job.scratch);
    }
}

/* It may be stopped anywhere, and then goes on from the last whole step. */
static void explore(void *context)
{
    Racer *racer = context;
    Model *model = &racer->model;
    if (!model->synchronous) {
        encode(racer);
        completes_within(racer, EASY_COMPLETION);
    }
    look_for_cases(racer);
    if (explores_confined(racer))
        return;
    prepare(racer);
    if (!model->moves->joint) {
        model->reachable = moves_closure(model->moves, DD_FORWARD, model->reachable, DD_TRUE);
        return;
    }
    while (racer->frontier != DD_FALSE)
        advance(racer, moves_image(model->moves, DD_FORWARD, racer->frontier, DD_TRUE), DD_FALSE);
}

bool racer_finishes_within(Racer *racer, uint64_t allowance)
{
    DdKernel *kernel = racer->model.layout->kernel;
    racer->allowance = allowance;
    bool finished = effort_try(kernel, arena_budget(racer->arena), allowance, explore, racer);
    release_all_but_progress(racer);
    return finished;
}
