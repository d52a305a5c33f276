/* Explores a synchronous system. No static order suits every model, so several race, each in a
 * kernel of its own, and the first to finish is kept. The one in the lead gets most of the work,
 * and may sift. */
#include "check/synchronous.h"

#include "check/check.h"
#include "check/encode.h"
#include "check/order.h"
#include "check/racer.h"

#include <string.h>

enum {
    RACERS = 2 * ORDER_STYLES, /* each style, with crowds separated and with them interleaved */
    WORK_PER_CONDITION = 2,
    SHARE_PER_CONFINED_STEP = 3, /* of the first allowance */
};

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
        if (racer_finishes_within(racer, racer->is_leading ? allowance : allowance / MINOR_SHARE))
            return racer;
    }
    return nullptr;
}

/* While the states are few, one order is about as good as another, so the others may wait. */
static bool finishes_confined(Racer *racer, uint64_t first)
{
    enum { EXTENSIONS = 5 };
    for (int i = 0; i < EXTENSIONS && racer->steps != DD_FALSE; i++)
        if (racer_finishes_within(racer, first / 2))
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
        if (racer_finishes_within(racer, first) ||
            (racer->is_first && finishes_confined(racer, first)))
            return racer;
    }
    Racer *winner = nullptr;
    for (uint64_t allowance = 4 * first; !winner; allowance *= 2)
        winner = run_round(racers, allowance);
    return winner;
}

Model model_of_synchronous(Arena *arena, const System *system)
{
    Racer racers[RACERS] = {};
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
            relation_new(winner->arena, synchronous, nullptr, thresholds()->largest_cluster);
    }
    if (!model.moves || model.moves->joint)
        model.moves = relation_moves_within(winner->relation, model.reachable);
    synchronous->never_blocks = synchronous_never_blocks(synchronous, model.reachable);
    if (!synchronous->never_blocks) {
        Dd moving = moves_image(model.moves, DD_BACKWARD, DD_TRUE, model.reachable);
        model.stuck = dd_keep(model.layout->roots, dd_and_not(kernel, model.reachable, moving));
    }
    dd_release(kernel, winner->mark, nullptr, 0);
    return model;
}

StateList checker_initial_states(Arena *arena, const System *system, size_t limit)
{
    Arena *scratch = arena_new(arena);
    const OrderGraph *graph = order_graph_new(scratch, system, CROWDS_SEPARATED);
    Layout *layout = layout_new(scratch, system, order_digits(scratch, graph, ORDER_BY_TIES));
    DdKernel *kernel = layout->kernel;
    DdMark mark = dd_mark(kernel);
    StateList states = {};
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
