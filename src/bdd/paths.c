/* A path from one state into a set, found by retracing saturation. */
#include "bdd/sweep.h"
#include "bdd/walker.h"

typedef struct {
    Sweep sweep;
    Walker *walker;
    DdRoots *layers; /* a stack */
} Guide;

/* Pushes layers, starting from `target`, until the state is in one. The first holds the states that
 * the lower groups can take to the target, and each other allows one more step of `group`. */
static bool push_layers(Guide *guide, Dd target, Dd within, const Group *group)
{
    const Handles *layers = &guide->layers->handles;
    for (Dd layer = DD_FALSE; target != layer;) {
        dd_keep(guide->layers, target);
        layer = sweep_closure(&guide->sweep, target, within, group + 1);
        layers->items[layers->count - 1] = layer;
        if (walker_is_in(guide->walker, layer))
            return true;
        target =
            blocks_or(guide->sweep.kernel, layer, group_image(&guide->sweep, layer, within, group));
    }
    return false;
}

static bool lead(Guide *guide, Dd target, Dd within, const Group *group);

/* Leads the state from the top layer down to the one at `base`, popping as it goes. */
static void descend_layers(Guide *guide, size_t base, Dd within, const Group *group)
{
    Handles *layers = &guide->layers->handles;
    while (--layers->count > base) {
        Dd layer = layers->items[layers->count - 1];
        if (walker_is_in(guide->walker, layer) || walker_step(guide->walker, group, layer))
            continue;
        Dd sources = group_image(&guide->sweep, layer, within, group);
        bool arrived =
            lead(guide, sources, within, group + 1) && walker_step(guide->walker, group, layer);
        assert(arrived);
        (void)arrived;
    }
}

/* Leads the state into `target` by the groups from `group` on, if they can take it there. Each
 * group brings it to where those below can finish. */
static bool lead(Guide *guide, Dd target, Dd within, const Group *group)
{
    DdKernel *kernel = guide->sweep.kernel;
    Frame frame = {kernel->frames, {target, within}};
    kernel->frames = &frame;
    for (; group->top != CONSTANT_LEVEL && !walker_is_in(guide->walker, target); group++) {
        target = walker_descend(guide->walker, target, group->top);
        within = walker_descend(guide->walker, within, group->top);
        size_t base = guide->layers->handles.count;
        if (!push_layers(guide, target, within, group))
            break;
        descend_layers(guide, base, within, group);
    }
    kernel->frames = frame.caller;
    return walker_is_in(guide->walker, target);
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
    Guide guide = {.sweep = sweep_start(request->events, SWEEP_CLOSURE, DD_BACKWARD)};
    guide.walker = walker_new(request->events, request->valuation);
    guide.layers = dd_roots_new(kernel, kernel_scratch(kernel));
    Dd target = blocks_and(kernel, request->target, request->within);
    if (!lead(&guide, target, request->within, guide.sweep.groups))
        return DD_FALSE;
    walker_commit(guide.walker, request->valuation, request->arena, request->path);
    return DD_TRUE;
}

bool dd_short_path(DdEvents *events, Dd target, Dd within, bool *valuation, Arena *arena,
                   DdPath *path)
{
    Request request = {events, target, within, arena, path, NULL};
    request.valuation = valuation;
    return kernel_run(events->kernel, run_short_path, &request) == DD_TRUE;
}
