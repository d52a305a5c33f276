/* Explores a synchronous system. No static order suits every model, so several race, each in a
 * kernel of its own, and the first to finish is kept. The one in the lead gets most of the work,
 * and may sift. */
#include "check/synchronous.h"

#include "check/check.h"
#include "check/effort.h"
#include "check/encode.h"
#include "check/order.h"

#include <stdlib.h>
#include <string.h>

enum {
    RACERS = 2 * ORDER_STYLES, /* each style, with crowds separated and with them interleaved */
    WORK_PER_CONDITION = 2,
    MINOR_SHARE = 8, /* a racer that is behind, or a try for one diagram, gets one part in this */
    STEPS_COMPARED = 200,

    /* Up to here the relation is worked out for the reached states alone. */
    FEW_STATES = 5000,
    FEW_STEPS = 200,
    LEAST_NODES_TO_CONFINE = 1000,
    SHARE_PER_CONFINED_STEP = 3, /* of the first allowance */
    EASY_COMPLETION = 15000,

    /* An encoding that takes this much is in a hopeless order. */
    SIFT_ENCODING_AFTER = 1000000,
    SIFT_ENCODING_ABOVE = 20000,
};

typedef struct {
    Arena *arena; /* NULL: not in the race */
    Model model;
    DdMark mark;
    uint64_t allowance;
    uint64_t step_allowance;
    bool is_first;
    bool is_leading;
    bool has_tried_cases;
    Relation *relation; /* NULL if there are cases */
    Dd frontier;
    Dd steps; /* from the states behind the frontier, as long as those are few */
    bool has_many_states;
    IndexList sizes; /* of the reachable states after each step */
} Racer;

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
    bool are_few = strtod(count, NULL) <= FEW_STATES;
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
        model->moves = synchronous_moves_by_case(model->synchronous, NULL);
    } else if (!model->moves) {
        racer->relation =
            relation_new(racer->arena, model->synchronous, NULL, thresholds()->largest_cluster);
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

static bool finishes_within(Racer *racer, uint64_t allowance)
{
    DdKernel *kernel = racer->model.layout->kernel;
    racer->allowance = allowance;
    bool finished = effort_try(kernel, arena_budget(racer->arena), allowance, explore, racer);
    release_all_but_progress(racer);
    return finished;
}

static bool is_same_order(DigitOrder left, DigitOrder right)
{
    return left.count == 0 || memcmp(left.items, right.items, left.count * sizeof(Digit)) == 0;
}

static void enter(Arena *arena, const OrderGraph *graph, Racer *racers, size_t lane)
{
    DigitOrder order = order_digits(arena, graph, (OrderStyle)(lane % ORDER_STYLES));
    for (size_t i = 0; i < lane; i++)
        if (racers[i].arena && is_same_order(order, racers[i].model.layout->digits))
            return;
    Racer *racer = &racers[lane];
    racer->arena = arena_new(arena);
    racer->model.layout = layout_new(racer->arena, graph->system, order);
    racer->mark = dd_mark(racer->model.layout->kernel);
}

typedef enum { STAGE_ABSENT, STAGE_PREPARING, STAGE_STEPPING, STAGE_SATURATING } Stage;

static Stage stage_of(const Racer *racer)
{
    if (racer->model.moves && !racer->model.moves->joint)
        return STAGE_SATURATING;
    if (racer->sizes.count > 0 && (racer->model.moves || !racer->has_many_states))
        return STAGE_STEPPING;
    return racer->arena ? STAGE_PREPARING : STAGE_ABSENT;
}

/* Only a search by steps says how well it is doing: by the size of the same set in each order. */
static bool is_behind(const Racer *racer, const Racer *other)
{
    if (stage_of(racer) != STAGE_STEPPING || stage_of(other) != STAGE_STEPPING)
        return stage_of(racer) < stage_of(other);
    size_t steps =
        racer->sizes.count < other->sizes.count ? racer->sizes.count : other->sizes.count;
    return racer->sizes.items[steps - 1] > other->sizes.items[steps - 1];
}

static bool leads(const Racer *racer, const Racer *racers)
{
    for (const Racer *other = racers; other < racers + RACERS; other++)
        if (is_behind(racer, other))
            return false;
    return true;
}

static Racer *run_round(Racer *racers, uint64_t allowance)
{
    for (Racer *racer = racers; racer < racers + RACERS; racer++)
        racer->is_leading = leads(racer, racers);
    for (Racer *racer = racers; racer < racers + RACERS; racer++) {
        if (!racer->arena)
            continue;
        if (finishes_within(racer, racer->is_leading ? allowance : allowance / MINOR_SHARE))
            return racer;
    }
    return NULL;
}

/* While the states are few, one order is about as good as another, so the others may wait. */
static bool finishes_confined(Racer *racer, uint64_t first)
{
    enum { EXTENSIONS = 5 };
    for (int i = 0; i < EXTENSIONS && racer->steps != DD_FALSE; i++)
        if (finishes_within(racer, first / 2))
            return true;
    return false;
}

static Racer *race(Arena *arena, const System *system, Racer *racers)
{
    const OrderGraph *graph = order_graph_new(arena, system, CROWDS_SEPARATED);
    size_t lanes = graph->has_separated ? RACERS : ORDER_STYLES;
    uint64_t first = thresholds()->first_allowance + WORK_PER_CONDITION * graph->conditions;
    for (size_t lane = 0; lane < lanes; lane++) {
        Racer *racer = &racers[lane];
        if (lane == ORDER_STYLES)
            graph = order_graph_new(arena, system, CROWDS_INTERLEAVED);
        enter(arena, graph, racers, lane);
        if (!racer->arena)
            continue;
        racer->is_first = lane == 0;
        racer->step_allowance = first / SHARE_PER_CONFINED_STEP;
        if (finishes_within(racer, first) || (racer->is_first && finishes_confined(racer, first)))
            return racer;
    }
    Racer *winner = NULL;
    for (uint64_t allowance = 4 * first; !winner; allowance *= 2)
        winner = run_round(racers, allowance);
    return winner;
}

Model model_of_synchronous(Arena *arena, const System *system)
{
    Racer racers[RACERS] = {0};
    Racer *winner = race(arena, system, racers);
    for (size_t i = 0; i < RACERS; i++)
        if (&racers[i] != winner)
            arena_free(racers[i].arena);
    Model model = winner->model;
    Synchronous *synchronous = model.synchronous;
    DdKernel *kernel = model.layout->kernel;
    dd_keep(model.layout->roots, model.reachable);
    synchronous->work_to_explore = thresholds()->first_allowance + dd_statistics(kernel).nodes_made;
    if (!model.moves) {
        synchronous_confine(synchronous, model.reachable, winner->steps);
        winner->relation =
            relation_new(winner->arena, synchronous, NULL, thresholds()->largest_cluster);
    }
    if (!model.moves || model.moves->joint)
        model.moves = relation_moves_within(winner->relation, model.reachable);
    synchronous->never_blocks = synchronous_never_blocks(synchronous, model.reachable);
    if (!synchronous->never_blocks) {
        Dd moving = moves_image(model.moves, DD_BACKWARD, DD_TRUE, model.reachable);
        model.stuck = dd_keep(model.layout->roots, dd_and_not(kernel, model.reachable, moving));
    }
    dd_release(kernel, winner->mark, NULL, 0);
    return model;
}

StateList checker_initial_states(Arena *arena, const System *system, size_t limit)
{
    Arena *scratch = arena_new(arena);
    const OrderGraph *graph = order_graph_new(scratch, system, CROWDS_SEPARATED);
    Layout *layout = layout_new(scratch, system, order_digits(scratch, graph, ORDER_BY_TIES));
    DdKernel *kernel = layout->kernel;
    DdMark mark = dd_mark(kernel);
    StateList states = {0};
    for (Dd left = encode_initial(layout); left != DD_FALSE && states.count < limit;) {
        bool *valuation = ARENA_ARRAY(scratch, bool, dd_bit_count(kernel));
        dd_pick(kernel, left, valuation);
        LIST_PUSH(arena, &states, layout_state(layout, arena, valuation));
        left = dd_release_but(
            kernel, mark,
            dd_and_not(kernel, left, dd_minterm(kernel, layout->state_bits, valuation)));
    }
    arena_free(scratch);
    return states;
}
