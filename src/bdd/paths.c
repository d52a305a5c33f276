/* Paths from one state into a set. */
#include "bdd/sweep.h"
#include "bdd/walker.h"

typedef struct {
    DdEvents *events;
    Dd target;
    Dd within;
    bool *valuation;
    Arena *arena;
    DdPath *path;
    Dd state_bits;
} Request;

/* ---- Following saturation ---- */

typedef struct {
    Sweep sweep;
    Walker *walker;
    DdRoots *layers; /* a stack */
} Guide;

/* Pushes layers on the one at the top of the stack until the state is in one. Each holds the states
 * that reach the one before by any events of lower groups and then one of `group`. */
static bool add_layers(Guide *guide, Dd within, const Group *group)
{
    DdKernel *kernel = guide->sweep.kernel;
    const Handles *layers = &guide->layers->handles;
    for (Dd layer = layers->items[layers->count - 1]; !walker_is_in(guide->walker, layer);) {
        Dd last = layer;
        dd_keep(guide->layers, layer);
        for (size_t i = group->first_move; i < group[1].first_move; i++) {
            Move move = guide->sweep.events->merged[i];
            layer = disjoin(kernel, layer,
                            sweep_fire(&guide->sweep, last, move, within, within, group + 1));
            layers->items[layers->count - 1] = layer;
        }
        if (layer == last)
            return false;
    }
    return true;
}

static Dd predecessors(const Guide *guide, Dd set, Dd within, const Group *group)
{
    DdKernel *kernel = guide->sweep.kernel;
    Dd result = DD_FALSE;
    for (size_t i = group->first_move; i < group[1].first_move; i++) {
        Move move = guide->sweep.events->merged[i];
        result = disjoin(kernel, result, image(kernel, DD_BACKWARD, set, move, within));
    }
    return result;
}

static bool lead(Guide *guide, Dd target, Dd within, const Group *group);

/* Leads the state from the top layer down to the one at `base`, popping as it goes. */
static void descend_layers(Guide *guide, size_t base, Dd within, const Group *group)
{
    Handles *layers = &guide->layers->handles;
    while (--layers->count > base) {
        Dd layer = layers->items[layers->count - 1];
        if (walker_is_in(guide->walker, layer))
            continue;
        if (walker_step(guide->walker, group, DD_FORWARD, layer))
            continue;
        bool arrived = lead(guide, predecessors(guide, layer, within, group), within, group + 1) &&
                       walker_step(guide->walker, group, DD_FORWARD, layer);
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
        dd_keep(guide->layers,
                sweep_fire(&guide->sweep, target, DD_TRUE, within, DD_FALSE, group + 1));
        if (!add_layers(guide, within, group))
            break;
        descend_layers(guide, base, within, group);
    }
    kernel->frames = frame.caller;
    return walker_is_in(guide->walker, target);
}

static Dd run_short_path(DdKernel *kernel, const void *operands)
{
    const Request *request = operands;
    Guide guide = {.sweep = sweep_start(request->events, SWEEP_SATURATE, DD_BACKWARD)};
    guide.walker = walker_new(request->events, request->valuation);
    guide.layers = dd_roots_new(kernel, kernel_scratch(kernel));
    if (!lead(&guide, request->target, request->within, request->events->groups))
        return DD_FALSE;
    walker_commit(guide.walker, DD_FORWARD, request->valuation, request->arena, request->path);
    return DD_TRUE;
}

bool dd_short_path(DdEvents *events, Dd target, Dd within, bool *valuation, Arena *arena,
                   DdPath *path)
{
    Request request = {events, target, within, NULL, arena, path, DD_TRUE};
    request.valuation = valuation;
    return kernel_run(events->kernel, run_short_path, &request) == DD_TRUE;
}

/* ---- Breadth first ---- */

/* Pushes the states at each distance from the start, until some are in the target; the last ring is
 * cut down to those. */
static bool spread(const Request *request, const Sweep *sweep, DdRoots *rings)
{
    DdKernel *kernel = sweep->kernel;
    Dd ring = minterm(kernel, request->state_bits, request->valuation);
    Frame frame = {NULL, {ring}};
    Dd *seen = &frame.held[0];
    kernel->frames = &frame;
    while (ring != DD_FALSE && !intersects(kernel, ring, request->target)) {
        dd_keep(rings, ring);
        kernel_collect_if_due(kernel);
        Dd successors = sweep_step(sweep, ring, request->events->groups);
        ring = conjoin(kernel, conjoin(kernel, successors, dd_not(*seen)), request->within);
        *seen = disjoin(kernel, *seen, ring);
    }
    kernel->frames = NULL;
    dd_keep(rings, conjoin(kernel, ring, request->target));
    return ring != DD_FALSE;
}

static void step_back_into(Walker *walker, const Group *group, Dd ring)
{
    for (;; group++) {
        assert(group->top != CONSTANT_LEVEL);
        ring = walker_descend(walker, ring, group->top);
        if (walker_step(walker, group, DD_BACKWARD, ring))
            return;
    }
}

static Dd run_shortest_path(DdKernel *kernel, const void *operands)
{
    const Request *request = operands;
    Sweep sweep = sweep_start(request->events, SWEEP_STEP, DD_FORWARD);
    DdRoots *roots = dd_roots_new(kernel, kernel_scratch(kernel));
    if (!spread(request, &sweep, roots))
        return DD_FALSE;
    Handles rings = roots->handles;
    Walker *walker = walker_new(request->events, request->valuation);
    walker_leap(walker, rings.items[--rings.count]);
    while (rings.count > 0)
        step_back_into(walker, request->events->groups, rings.items[--rings.count]);
    walker_commit(walker, DD_BACKWARD, request->valuation, request->arena, request->path);
    return DD_TRUE;
}

bool dd_shortest_path(DdEvents *events, Dd state_bits, Dd target, Dd within, bool *valuation,
                      Arena *arena, DdPath *path)
{
    Request request = {events, target, within, NULL, arena, path, state_bits};
    request.valuation = valuation;
    return kernel_run(events->kernel, run_shortest_path, &request) == DD_TRUE;
}
