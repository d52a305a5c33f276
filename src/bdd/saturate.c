/* Saturation (Ciardo, Luettgen and Siminiceanu), with Zhao and Ciardo's constraint.
 *
 * An image is closed under each group of events as the recursion returns through the group's top
 * bit, so the unclosed image is never built. A union of closed sets is closed. Results at the top
 * of a group go into the memo, since losing one would repeat a fixpoint; those between are cheap
 * to redo from them, and go into the cache. */
#include "bdd/sweep.h"

static Dd fire_nodes(const Sweep *sweep, Dd set, Move move, Dd within, Dd closed_in,
                     const Group *group);

ALWAYS_INLINE Dd fire(const Sweep *sweep, Dd set, Move move, Dd within, Dd closed_in,
                      const Group *group)
{
    if (set == DD_FALSE || move == DD_FALSE || within == DD_FALSE)
        return DD_FALSE;
    if (move == DD_TRUE) {
        if (closed_in == within)
            return set;
        if (set == within || set == DD_TRUE)
            return within;
    }
    return fire_nodes(sweep, set, move, within, closed_in, group);
}

/* Fires on both sides of the bit at `top`, which is above `group`. */
ALWAYS_INLINE Dd fire_branches(const Sweep *sweep, Key key, Dd closed_in, Level top,
                               const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    Branches sets = branches_at(kernel, key.f, top);
    Arrivals to = arrivals_at(kernel, key.g, top, sweep->direction);
    Branches withins = branches_at(kernel, key.h, top);
    /* A bit that only `closed_in` reads has been skipped; what is known is then let go. */
    Branches closed =
        branches_at(kernel, level_of(kernel, closed_in) < top ? DD_FALSE : closed_in, top);
    Frame frame = {kernel->frames, {DD_FALSE, DD_FALSE}};
    kernel->frames = &frame;
    Dd low = frame.held[0] = fire(sweep, sets.low, to.low.stay, withins.low, closed.low, group);
    if (low != withins.low)
        low = frame.held[0] = disjoin(
            kernel, low, fire(sweep, sets.high, to.low.flip, withins.low, closed.high, group));
    Dd high = frame.held[1] =
        fire(sweep, sets.high, to.high.stay, withins.high, closed.high, group);
    if (high != withins.high)
        high = disjoin(kernel, high,
                       fire(sweep, sets.low, to.high.flip, withins.high, closed.low, group));
    kernel->frames = frame.caller;
    if (low == withins.low && high == withins.high)
        return key.h;
    if (low == sets.low && high == sets.high)
        return key.f;
    return make_node(kernel, top, low, high);
}

/* `set` is closed under the groups below this one. */
static Dd close_under_group(const Sweep *sweep, Dd set, Dd within, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    const Move *moves = sweep->events->merged + group->first_move;
    size_t count = group[1].first_move - group->first_move;
    Frame frame = {kernel->frames, {set, DD_FALSE}};
    kernel->frames = &frame;
    for (size_t i = 0, fruitless = 0; fruitless < count && set != within;) {
        kernel_collect_if_due(kernel);
        set = disjoin(kernel, set, fire(sweep, set, moves[i], within, within, group + 1));
        if (set != frame.held[0]) {
            frame.held[0] = set;
            fruitless = 0;
        } else {
            fruitless++;
            i = (i + 1) % count;
        }
    }
    kernel->frames = frame.caller;
    return set;
}

static Dd fire_at_group(const Sweep *sweep, Key key, Dd closed_in, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    Dd result = memo_find(&kernel->closures, key, group->first_event);
    if (result != NO_DD)
        return result;
    result = fire(sweep, key.f, key.g, key.h, closed_in, group + 1);
    result = result == DD_FALSE ? result : close_under_group(sweep, result, key.h, group);
    return memo_store(kernel, &kernel->closures, key, group->first_event, result);
}

/* Above its top, `group` is the first one below the operands' top, so a key need not name it. */
static Dd fire_nodes(const Sweep *sweep, Dd set, Move move, Dd within, Dd closed_in,
                     const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    if (group->top == CONSTANT_LEVEL)
        return image(kernel, sweep->direction, set, move, within);
    Key key = {set, move, within};
    Level top = top_of_image(kernel, key);
    if (top >= group->top)
        return fire_at_group(sweep, key, closed_in, group);
    Dd result = cache_find(kernel, key, kernel->cache.lent_tag);
    if (result != NO_DD)
        return result;
    result = fire_branches(sweep, key, closed_in, top, group);
    return cache_store(kernel, key, kernel->cache.lent_tag, result);
}

Dd sweep_fire(const Sweep *sweep, Dd set, Move move, Dd within, Dd closed_in, const Group *group)
{
    return fire(sweep, set, move, within, closed_in, group);
}

typedef struct {
    DdEvents *events;
    DdDirection direction;
    Dd set;
    Dd within;
} Saturation;

static Dd run_saturate(DdKernel *kernel, const void *operands)
{
    (void)kernel;
    const Saturation *asked = operands;
    Sweep sweep = sweep_start(asked->events, SWEEP_SATURATE, asked->direction);
    return fire(&sweep, asked->set, DD_TRUE, asked->within, DD_FALSE, asked->events->groups);
}

Dd dd_saturate(DdEvents *events, DdDirection direction, Dd set, Dd within)
{
    if (set == DD_FALSE || set == within)
        return kernel_hold(events->kernel, set);
    return kernel_run(events->kernel, run_saturate, &(Saturation){events, direction, set, within});
}
