/* Explores a synchronous system. No static order suits every model, so several race, each in a
 * kernel of its own, and the first to finish is kept. The one in the lead gets most of the work,
 * and may sift. */
#include "check/synchronous.h"

#include "check/check.h"
#include "check/effort.h"
#include "check/encode.h"
#include "check/order.h"

#include <string.h>

enum {
    FIRST_ALLOWANCE = 100000,
    MINOR_SHARE = 8, /* a racer that is behind, or a try for one diagram, gets one part in this */
    LARGEST_WHOLE = 400000,
    STEPS_COMPARED = 200,

    /* An encoding that takes this much is in a hopeless order. */
    SIFT_ENCODING_AFTER = 1000000,
    SIFT_ENCODING_ABOVE = 20000,
};

typedef struct {
    Arena *arena; /* NULL: not in the race */
    Model model;
    DdMark mark;
    uint64_t allowance;
    bool is_leading;
    bool has_tried_cases;
    Relation *relation; /* NULL if there are cases */
    Dd frontier;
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
    limit = limit < LARGEST_WHOLE ? limit : LARGEST_WHOLE;
    split_if_whole(job->racer, relation_coarsened(job->scratch, job->racer->relation, limit));
}

/* Cases if there are any, else one diagram if that is affordable, else clusters. */
static void prepare(Racer *racer)
{
    Model *model = &racer->model;
    Layout *layout = model->layout;
    if (!model->synchronous) {
        if (racer->allowance >= SIFT_ENCODING_AFTER)
            dd_sift_above(layout->kernel, SIFT_ENCODING_ABOVE);
        model->initial = dd_keep(layout->roots, encode_initial(layout));
        model->reachable = racer->frontier = model->initial;
        model->synchronous = synchronous_encode(layout);
        dd_sift_above(layout->kernel, 0);
    }
    if (!racer->has_tried_cases)
        model->synchronous->cases = synchronous_cases(model->synchronous);
    racer->has_tried_cases = true;
    if (!model->moves && model->synchronous->cases.count > 0) {
        model->moves = synchronous_moves_by_case(model->synchronous, NULL);
    } else if (!model->moves) {
        racer->relation = relation_new(racer->arena, model->synchronous, NULL, CLUSTER_NODES);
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
    DdKernel *kernel = model->layout->kernel;
    prepare(racer);
    if (!model->moves->joint) {
        model->reachable = moves_closure(model->moves, DD_FORWARD, model->reachable, DD_TRUE);
        return;
    }
    while (racer->frontier != DD_FALSE) {
        Dd image = moves_image(model->moves, DD_FORWARD, racer->frontier, DD_TRUE);
        Dd fresh = dd_and_not(kernel, image, model->reachable);
        model->reachable = dd_or(kernel, model->reachable, fresh);
        racer->frontier = fresh;
        dd_release(kernel, racer->mark, (Dd[]){model->reachable, fresh}, 2);
        if (racer->sizes.count < STEPS_COMPARED)
            LIST_PUSH(racer->arena, &racer->sizes, dd_size(kernel, model->reachable));
        if (racer->is_leading)
            effort_consider_sifting(kernel, &model->synchronous->sifter);
    }
}

static bool finishes_within(Racer *racer, uint64_t allowance)
{
    DdKernel *kernel = racer->model.layout->kernel;
    racer->allowance = allowance;
    bool finished = effort_try(kernel, arena_budget(racer->arena), allowance, explore, racer);
    dd_release(kernel, racer->mark, (Dd[]){racer->model.reachable, racer->frontier}, 2);
    return finished;
}

static bool is_same_order(DigitOrder left, DigitOrder right)
{
    return left.count == 0 || memcmp(left.items, right.items, left.count * sizeof(Digit)) == 0;
}

static void enter(Arena *arena, const OrderGraph *graph, Racer *racers, OrderStyle style)
{
    DigitOrder order = order_digits(arena, graph, style);
    for (size_t i = 0; i < style; i++)
        if (racers[i].arena && is_same_order(order, racers[i].model.layout->digits))
            return;
    Racer *racer = &racers[style];
    racer->arena = arena_new(arena);
    racer->model.layout = layout_new(racer->arena, graph->system, order);
    racer->mark = dd_mark(racer->model.layout->kernel);
}

typedef enum { STAGE_ABSENT, STAGE_PREPARING, STAGE_STEPPING, STAGE_SATURATING } Stage;

static Stage stage_of(const Racer *racer)
{
    if (racer->model.moves && !racer->model.moves->joint)
        return STAGE_SATURATING;
    return racer->sizes.count > 0 ? STAGE_STEPPING : racer->arena ? STAGE_PREPARING : STAGE_ABSENT;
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
    for (const Racer *other = racers; other < racers + ORDER_STYLES; other++)
        if (is_behind(racer, other))
            return false;
    return true;
}

static Racer *run_round(Racer *racers, uint64_t allowance)
{
    for (OrderStyle style = 0; style < ORDER_STYLES; style++)
        racers[style].is_leading = leads(&racers[style], racers);
    for (OrderStyle style = 0; style < ORDER_STYLES; style++) {
        Racer *racer = &racers[style];
        if (!racer->arena)
            continue;
        if (finishes_within(racer, racer->is_leading ? allowance : allowance / MINOR_SHARE))
            return racer;
    }
    return NULL;
}

static Racer *race(Arena *arena, const OrderGraph *graph, Racer *racers)
{
    for (OrderStyle style = 0; style < ORDER_STYLES; style++) {
        enter(arena, graph, racers, style);
        if (racers[style].arena && finishes_within(&racers[style], FIRST_ALLOWANCE))
            return &racers[style];
    }
    Racer *winner = NULL;
    for (uint64_t allowance = UINT64_C(4) * FIRST_ALLOWANCE; !winner; allowance *= 2)
        winner = run_round(racers, allowance);
    return winner;
}

Model model_of_synchronous(Arena *arena, const System *system)
{
    Racer racers[ORDER_STYLES] = {0};
    Racer *winner = race(arena, order_graph_new(arena, system), racers);
    for (size_t i = 0; i < ORDER_STYLES; i++)
        if (&racers[i] != winner)
            arena_free(racers[i].arena);
    Model model = winner->model;
    Synchronous *synchronous = model.synchronous;
    DdKernel *kernel = model.layout->kernel;
    dd_keep(model.layout->roots, model.reachable);
    synchronous->work_to_explore = FIRST_ALLOWANCE + dd_statistics(kernel).nodes_made;
    if (model.moves->joint)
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
    Layout *layout = layout_new(
        scratch, system, order_digits(scratch, order_graph_new(scratch, system), ORDER_BY_TIES));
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
