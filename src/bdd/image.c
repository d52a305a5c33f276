/* One step: under a move, and under all the events. */
#include "bdd/sweep.h"

Sweep sweep_start(DdEvents *events, SweepKind kind, DdDirection direction)
{
    DdKernel *kernel = events->kernel;
    events_arrange(events);
    uint64_t number = events->first_sweep + (uint64_t)(2 * kind + direction);
    if (kernel->sweep != number) {
        kernel->sweep = number;
        memo_clear(kernel, &kernel->closures);
        cache_lend_tag(kernel);
    }
    return (Sweep){kernel, events, direction};
}

static Dd image_of_nodes(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within);

ALWAYS_INLINE Dd image_of_branch(DdKernel *kernel, DdDirection direction, Dd set, Move move,
                                 Dd within)
{
    if (set == DD_FALSE || move == DD_FALSE || within == DD_FALSE)
        return DD_FALSE;
    if (move == DD_TRUE)
        return conjoin(kernel, set, within);
    return image_of_nodes(kernel, direction, set, move, within);
}

static Dd image_of_nodes(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within)
{
    Key key = {set, move, within};
    Dd result = cache_find(kernel, key, TAG_IMAGE + direction);
    if (result != NO_DD)
        return result;
    Level top = top_of_image(kernel, key);
    Branches sets = branches_at(kernel, set, top);
    Branches withins = branches_at(kernel, within, top);
    Arrivals to = arrivals_at(kernel, move, top, direction);
    Dd low = image_of_branch(kernel, direction, sets.low, to.low.stay, withins.low);
    if (low != withins.low)
        low = disjoin(kernel, low,
                      image_of_branch(kernel, direction, sets.high, to.low.flip, withins.low));
    Dd high = image_of_branch(kernel, direction, sets.high, to.high.stay, withins.high);
    if (high != withins.high)
        high = disjoin(kernel, high,
                       image_of_branch(kernel, direction, sets.low, to.high.flip, withins.high));
    return cache_store(kernel, key, TAG_IMAGE + direction, make_node(kernel, top, low, high));
}

Dd image(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within)
{
    return image_of_branch(kernel, direction, set, move, within);
}

static Dd step_branches(const Sweep *sweep, Dd set, Level top, const Group *group)
{
    Branches sets = branches_at(sweep->kernel, set, top);
    Dd low = sweep_step(sweep, sets.low, group);
    return make_node(sweep->kernel, top, low, sweep_step(sweep, sets.high, group));
}

Dd sweep_step(const Sweep *sweep, Dd set, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    if (set == DD_FALSE || group->top == CONSTANT_LEVEL)
        return DD_FALSE;
    Key key = {set, 0, 0};
    Level top = level_of(kernel, set);
    if (top < group->top) {
        uint32_t tag = kernel->cache.lent_tag;
        Dd result = cache_find(kernel, key, tag);
        if (result != NO_DD)
            return result;
        return cache_store(kernel, key, tag, step_branches(sweep, set, top, group));
    }
    Dd result = memo_find(&kernel->closures, key, group->first_event);
    if (result != NO_DD)
        return result;
    result = step_branches(sweep, set, group->top, group + 1);
    for (size_t i = group->first_move; i < group[1].first_move; i++)
        result = disjoin(kernel, result,
                         image(kernel, sweep->direction, set, sweep->events->merged[i], DD_TRUE));
    return memo_store(kernel, &kernel->closures, key, group->first_event, result);
}

/* ---- The public calls ---- */

typedef struct {
    DdEvent event;
    DdDirection direction;
    Dd set;
} Image;

static Dd run_image(DdKernel *kernel, const void *operands)
{
    const Image *asked = operands;
    return image(kernel, asked->direction, asked->set, move_of_event(kernel, asked->event),
                 DD_TRUE);
}

Dd dd_image(DdKernel *kernel, DdEvent event, DdDirection direction, Dd set)
{
    return kernel_run(kernel, run_image, &(Image){event, direction, set});
}

typedef struct {
    DdEvents *events;
    DdDirection direction;
    Dd set;
} Step;

static Dd run_step(DdKernel *kernel, const void *operands)
{
    const Step *step = operands;
    Sweep sweep = sweep_start(step->events, SWEEP_STEP, step->direction);
    Dd result = sweep_step(&sweep, step->set, step->events->groups);
    return step->events->can_idle ? disjoin(kernel, result, step->set) : result;
}

Dd dd_step(DdEvents *events, DdDirection direction, Dd set)
{
    return kernel_run(events->kernel, run_step, &(Step){events, direction, set});
}
