/* Saturation (Ciardo, Luettgen and Siminiceanu), with Zhao and Ciardo's constraint: a set is closed
 * under each group of events as the recursion returns through the group's top.
 *
 * An image is united with the set first, and closed under the lower groups only if it added
 * something. Closing the image itself would fire the lower groups on sets that are no part of the
 * answer, and their images in turn: with a shared counter, a cubic number of them. */
#include "bdd/sweep.h"

static Dd close_branches(const Sweep *sweep, Dd set, Dd within, Level top, const Group *below)
{
    DdKernel *kernel = sweep->kernel;
    Branches sets = branches_at(kernel, set, top);
    Branches withins = branches_at(kernel, within, top);
    Frame frame = {kernel->frames, {sweep_closure(sweep, sets.low, withins.low, below)}};
    kernel->frames = &frame;
    Dd high = sweep_closure(sweep, sets.high, withins.high, below);
    kernel->frames = frame.caller;
    if (frame.held[0] == sets.low && high == sets.high)
        return set;
    return make_node(kernel, top, frame.held[0], high);
}

static Dd close_at_bit(const Sweep *sweep, Dd set, Dd within, Level top, const Group *group)
{
    if (group->top != top)
        return close_branches(sweep, set, within, top, group);
    DdKernel *kernel = sweep->kernel;
    const Move *moves = sweep->merged + group->first_move;
    size_t count = group[1].first_move - group->first_move;
    set = close_branches(sweep, set, within, top, group + 1);
    Frame frame = {kernel->frames, {set}};
    kernel->frames = &frame;
    for (size_t i = 0, fruitless = 0; fruitless < count && set != within;) {
        Dd grown =
            plain_or(kernel, set, move_image(kernel, sweep->direction, set, moves[i], within));
        if (grown == set) {
            fruitless++;
            i = (i + 1) % count;
            continue;
        }
        fruitless = 0;
        frame.held[0] = grown;
        kernel_collect_if_due(kernel);
        set = frame.held[0] = close_branches(sweep, grown, within, top, group + 1);
    }
    kernel->frames = frame.caller;
    return set;
}

/* A block that is being closed. Its pieces have the set's child first and the constraint's second.
 */
typedef struct {
    const Sweep *sweep;
    size_t base;
    Clauses local; /* the run that leaves the lower levels alone, if there is one */
    const Group *below;
} Closing;

/* Fires one run of clauses from a piece, and returns whether that added anything. */
static bool fire_from(const Closing *closing, Piece source, Clauses run)
{
    const Sweep *sweep = closing->sweep;
    DdKernel *kernel = sweep->kernel;
    Move lower = first_clause(kernel, run).lower;
    Dd reached = label_step(kernel, sweep->direction, source.label, run);
    bool grew = false;
    for (size_t i = kernel->piece_count; reached != DD_FALSE && i-- > closing->base;) {
        Piece piece = kernel->pieces[i];
        Dd part;
        Dd grown = piece_with_image(kernel, sweep->direction, piece, reached, source.children[0],
                                    lower, &part);
        if (grown == NO_DD)
            continue;
        Frame frame = {kernel->frames, {grown, part, reached, source.children[0]}};
        kernel->frames = &frame;
        kernel_collect_if_due(kernel);
        grown = frame.held[0] = sweep_closure(sweep, grown, piece.children[1], closing->below);
        if (closing->local != NO_CLAUSES)
            part = label_closure(kernel, sweep->direction, part, piece.label, closing->local);
        kernel->frames = frame.caller;
        pieces_assign(kernel, closing->base, i, part, grown);
        grew = true;
    }
    return grew;
}

static bool fire_run(const Closing *closing, Clauses run)
{
    const DdKernel *kernel = closing->sweep->kernel;
    bool grew = false;
    for (size_t i = closing->base; i < kernel->piece_count; i++)
        if (kernel->pieces[i].children[0] != DD_FALSE)
            grew |= fire_from(closing, kernel->pieces[i], run);
    return grew;
}

/* Local moves are exhausted before any other is tried, since they build nothing below. */
static bool fire_clauses(Closing *closing, Clauses clauses)
{
    const DdKernel *kernel = closing->sweep->kernel;
    if (first_clause(kernel, clauses).lower == DD_TRUE) {
        closing->local = clauses;
        clauses = next_run(kernel, clauses);
    }
    bool ever_grew = false;
    for (bool grew = true; grew; ever_grew |= grew) {
        while (closing->local != NO_CLAUSES && fire_run(closing, closing->local))
            ever_grew = true;
        grew = false;
        for (Clauses run = clauses; run != NO_CLAUSES; run = next_run(kernel, run))
            grew |= fire_run(closing, run);
    }
    return ever_grew;
}

static Dd close_at_block(const Sweep *sweep, Dd set, Dd within, Level top, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    Closing closing = {sweep, pieces_of(kernel, set, top), NO_CLAUSES, group + (group->top == top)};
    pieces_refine(kernel, closing.base, within, top, 1);
    bool grew = false;
    for (size_t i = closing.base; i < kernel->piece_count; i++) {
        Piece piece = kernel->pieces[i];
        Dd closed = sweep_closure(sweep, piece.children[0], piece.children[1], closing.below);
        grew |= closed != piece.children[0];
        pieces_set(kernel, i, closed);
    }
    if (closing.below != group)
        grew |= fire_clauses(&closing, sweep->merged[group->first_move]);
    Dd result = grew ? pieces_join(kernel, closing.base, top) : set;
    kernel->piece_count = closing.base;
    return result;
}

Dd sweep_closure(const Sweep *sweep, Dd set, Dd within, const Group *group)
{
    if (set == DD_FALSE || set == within || group->top == CONSTANT_LEVEL)
        return set;
    Key key = {set, within, 0};
    Level top = upper_level(top_of_both(sweep->kernel, set, within), group->top);
    Dd result = sweep_find(sweep, key, top, group);
    if (result != NO_DD)
        return result;
    result = is_block(sweep->kernel, top) ? close_at_block(sweep, set, within, top, group)
                                          : close_at_bit(sweep, set, within, top, group);
    if (result != set && result != within)
        sweep_store(sweep, (Key){result, within, 0},
                    upper_level(top_of_both(sweep->kernel, result, within), group->top), group,
                    result);
    return sweep_store(sweep, key, top, group, result);
}

typedef struct {
    DdEvents *events;
    DdDirection direction;
    Dd set;
    Dd within;
} Saturation;

static Dd run_saturate(DdKernel *, const void *operands)
{
    const Saturation *asked = operands;
    Sweep sweep = sweep_start(asked->events, SWEEP_CLOSURE, asked->direction);
    return sweep_closure(&sweep, asked->set, asked->within, sweep.groups);
}

Dd dd_saturate(DdEvents *events, DdDirection direction, Dd set, Dd within)
{
    if (set == DD_FALSE || set == within)
        return kernel_hold(events->kernel, set);
    return kernel_run(events->kernel, run_saturate, &(Saturation){events, direction, set, within});
}
