/* A path from one state into a set. Saturating forward from the state shows where to end, and the
 * path is then retraced from there. Forward, because what one state leads to is much like the
 * reachable set, whereas the states that can reach a target may need a far larger diagram.
 *
 * Both stages go down the groups, and at each lay out layers: the first holds what the lower groups
 * reach, and each other allows one more step of this group. */
#include "bdd/sweep.h"
#include "bdd/walker.h"

#include <string.h>

static Dd seed_of_next_layer(const Sweep *sweep, Dd layer, Dd within, const Group *group)
{
    return blocks_or(sweep->kernel, layer, group_image(sweep, layer, within, group));
}

static Dd descend(const DdKernel *kernel, Dd set, Level end, const bool *valuation)
{
    while (level_of(kernel, set) < end)
        set = child_under(kernel, set, valuation);
    return set;
}

/* Changes `end` to a state of `target` that `seed` leads to, and for which each group in turn takes
 * as few steps as it can. Returns false if there is none. */
static bool choose_end(const Sweep *sweep, Dd seed, Dd target, Dd within, bool *end)
{
    DdKernel *kernel = sweep->kernel;
    Frame frame = {kernel->frames, {seed}};
    kernel->frames = &frame;
    for (const Group *group = sweep->groups; group->top != CONSTANT_LEVEL; group++) {
        seed = descend(kernel, seed, group->top, end);
        target = descend(kernel, target, group->top, end);
        within = descend(kernel, within, group->top, end);
        Dd layer = sweep_closure(sweep, seed, within, group + 1);
        while (seed != DD_FALSE && !blocks_intersect(kernel, layer, target)) {
            Dd next = seed_of_next_layer(sweep, layer, within, group);
            seed = frame.held[0] = next == layer ? DD_FALSE : next;
            layer = sweep_closure(sweep, seed, within, group + 1);
        }
        if (seed == DD_FALSE)
            break;
        pick_above(kernel, blocks_and(kernel, layer, target), group[1].top, end);
    }
    kernel->frames = frame.caller;
    return dd_holds(kernel, seed, end) && dd_holds(kernel, target, end);
}

typedef struct {
    Sweep sweep;
    Walker *walker;
    DdRoots *layers; /* a stack */
} Retracing;

/* Pushes layers until the walker is in one. */
static void push_layers(Retracing *retracing, Dd seed, Dd within, const Group *group)
{
    const Handles *layers = &retracing->layers->handles;
    for (;;) {
        dd_keep(retracing->layers, seed);
        Dd layer = sweep_closure(&retracing->sweep, seed, within, group + 1);
        layers->items[layers->count - 1] = layer;
        if (walker_is_in(retracing->walker, layer))
            return;
        seed = seed_of_next_layer(&retracing->sweep, layer, within, group);
        assert(seed != layer);
    }
}

static void retrace(Retracing *retracing, Dd seed, Dd within, const Group *group);

/* Takes the walker from the top layer back to the one at `base`, popping as it goes. */
static void descend_layers(Retracing *retracing, size_t base, Dd within, const Group *group)
{
    Handles *layers = &retracing->layers->handles;
    while (--layers->count > base) {
        Dd layer = layers->items[layers->count - 1];
        while (!walker_is_in(retracing->walker, layer) &&
               !walker_step_back(retracing->walker, group, layer))
            retrace(retracing, group_image(&retracing->sweep, layer, within, group), within,
                    group + 1);
    }
}

/* Takes the walker back into `seed`, from which the groups from `group` on lead to it. */
static void retrace(Retracing *retracing, Dd seed, Dd within, const Group *group)
{
    DdKernel *kernel = retracing->sweep.kernel;
    Frame frame = {kernel->frames, {seed, within}};
    kernel->frames = &frame;
    for (; !walker_is_in(retracing->walker, seed); group++) {
        assert(group->top != CONSTANT_LEVEL);
        seed = walker_descend(retracing->walker, seed, group->top);
        within = walker_descend(retracing->walker, within, group->top);
        size_t base = retracing->layers->handles.count;
        push_layers(retracing, seed, within, group);
        descend_layers(retracing, base, within, group);
    }
    kernel->frames = frame.caller;
}

typedef struct {
    DdEvents *events;
    Dd target;
    Dd within;
    Arena *arena;
    DdPath *path;
    bool *valuation;
} Request;

static Dd run_short_path(DdKernel *kernel, const void *operands)
{
    const Request *request = operands;
    Arena *scratch = kernel_scratch(kernel);
    Retracing retracing = {.sweep = sweep_start(request->events, SWEEP_CLOSURE, DD_FORWARD),
                           .layers = dd_roots_new(kernel, scratch)};
    Dd start = dd_keep(retracing.layers, whole_minterm(kernel, request->valuation));
    bool *end = arena_copy(scratch, request->valuation, kernel->bit_count, sizeof *end);
    if (!dd_holds(kernel, request->within, end) ||
        !choose_end(&retracing.sweep, start, request->target, request->within, end))
        return DD_FALSE;
    retracing.walker = walker_new(request->events, end);
    retrace(&retracing, start, request->within, retracing.sweep.groups);
    walker_tell(retracing.walker, request->arena, request->path);
    memcpy(request->valuation, end, kernel->bit_count * sizeof *end);
    return DD_TRUE;
}

bool dd_short_path(DdEvents *events, Dd target, Dd within, bool *valuation, Arena *arena,
                   DdPath *path)
{
    Request request = {events, target, within, arena, path, nullptr};
    request.valuation = valuation;
    return kernel_run(events->kernel, run_short_path, &request) == DD_TRUE;
}
