/* One step: under a move, and under all the events. */
#include "bdd/sweep.h"

/* ---- Images of plain diagrams ---- */

static Dd image_of_nodes(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within);

ALWAYS_INLINE uint32_t image_tag(DdDirection direction)
{
    return TAG_IMAGE + (uint32_t)direction;
}

ALWAYS_INLINE Dd plain_image(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within)
{
    if (set == DD_FALSE || move == DD_FALSE || within == DD_FALSE)
        return DD_FALSE;
    if (move == DD_TRUE)
        return plain_and(kernel, set, within);
    return image_of_nodes(kernel, direction, set, move, within);
}

ALWAYS_INLINE Level top_of_image(const DdKernel *kernel, Dd set, Move move, Dd within)
{
    return upper_level(top_of_both(kernel, set, within), top_of_move(kernel, move));
}

/* Where a bit ends with some value: it had that value and stayed, or had the other and flipped. */
ALWAYS_INLINE Dd arrive(DdKernel *kernel, DdDirection direction, Dd same, Dd other, Fates fates,
                        Dd within)
{
    Dd stayed = plain_image(kernel, direction, same, fates.stay, within);
    if (stayed == within)
        return within;
    return plain_or(kernel, stayed, plain_image(kernel, direction, other, fates.flip, within));
}

static Dd image_of_nodes(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within)
{
    Key key = {set, move, within};
    Dd result = cache_find(kernel, key, image_tag(direction));
    if (result != NO_DD)
        return result;
    Level top = top_of_image(kernel, set, move, within);
    Branches sets = branches_at(kernel, set, top);
    Branches withins = branches_at(kernel, within, top);
    Arrivals to = arrivals_at(kernel, move, top, direction);
    Dd low = arrive(kernel, direction, sets.low, sets.high, to.low, withins.low);
    Dd high = arrive(kernel, direction, sets.high, sets.low, to.high, withins.high);
    return cache_store(kernel, key, image_tag(direction), make_node(kernel, top, low, high));
}

/* ---- Images at blocks ---- */

/* Unites the image of the pieces from `sources` to `base` into those from `base` on, whose second
 * children constrain it. */
static void unite_images(DdKernel *kernel, DdDirection direction, size_t sources, size_t base,
                         Clauses clauses)
{
    for (; clauses != NO_CLAUSES; clauses = next_run(kernel, clauses)) {
        Move lower = first_clause(kernel, clauses).lower;
        for (size_t i = sources; i < base; i++) {
            Piece source = kernel->pieces[i];
            if (source.children[0] == DD_FALSE)
                continue;
            Dd reached = label_step(kernel, direction, source.label, clauses);
            for (size_t j = kernel->piece_count; reached != DD_FALSE && j-- > base;) {
                Dd part;
                Dd grown = piece_with_image(kernel, direction, kernel->pieces[j], reached,
                                            source.children[0], lower, &part);
                if (grown != NO_DD)
                    pieces_assign(kernel, base, j, part, grown);
            }
        }
    }
}

Dd piece_with_image(DdKernel *kernel, DdDirection direction, Piece piece, Dd reached, Dd source,
                    Move lower, Dd *part)
{
    Dd child = piece.children[0];
    Dd within = piece.children[1];
    if (child == within || (child == source && lower == DD_TRUE))
        return NO_DD;
    *part = plain_and(kernel, piece.label, reached);
    if (*part == DD_FALSE)
        return NO_DD;
    Dd grown = blocks_or(kernel, child, move_image(kernel, direction, source, lower, within));
    return grown == child ? NO_DD : grown;
}

static Dd image_by_clauses(DdKernel *kernel, DdDirection direction, Dd set, Clauses clauses,
                           Dd within, Level top)
{
    size_t sources = pieces_of(kernel, set, top);
    size_t base = pieces_of(kernel, DD_FALSE, top);
    pieces_refine(kernel, base, within, top, 1);
    unite_images(kernel, direction, sources, base, clauses);
    Dd result = pieces_join(kernel, base, top);
    kernel->piece_count = sources;
    return result;
}

static Dd image_below_block(DdKernel *kernel, DdDirection direction, Key key, Level top)
{
    size_t base = pieces_of(kernel, key.f, top);
    pieces_refine(kernel, base, key.h, top, 1);
    for (size_t i = base; i < kernel->piece_count; i++) {
        const Dd *children = kernel->pieces[i].children;
        pieces_set(kernel, i, move_image(kernel, direction, children[0], key.g, children[1]));
    }
    return pieces_join(kernel, base, top);
}

Dd move_image(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within)
{
    if (set == DD_FALSE || move == DD_FALSE || within == DD_FALSE)
        return DD_FALSE;
    if (move == DD_TRUE)
        return blocks_and(kernel, set, within);
    Level top = top_of_image(kernel, set, move, within);
    if (!is_block(kernel, top))
        return image_of_nodes(kernel, direction, set, move, within);
    Key key = {set, move, within};
    Dd result = cache_find(kernel, key, image_tag(direction));
    if (result != NO_DD)
        return result;
    result = level_of(kernel, move) == top
                 ? image_by_clauses(kernel, direction, set, node_of(kernel, move).low, within, top)
                 : image_below_block(kernel, direction, key, top);
    return cache_store(kernel, key, image_tag(direction), result);
}

Dd group_image(const Sweep *sweep, Dd set, Dd within, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    Dd result = DD_FALSE;
    for (size_t i = group->first_move; i < group[1].first_move; i++) {
        Move move = move_at(kernel, group->top, sweep->merged[i]);
        result = blocks_or(kernel, result, move_image(kernel, sweep->direction, set, move, within));
    }
    return result;
}

/* ---- Steps ---- */

static Dd step_from(const Sweep *sweep, Dd set, const Group *group);

static Dd step_at_bit(const Sweep *sweep, Dd set, Level top, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    const Group *below = group + (group->top == top);
    Branches sets = branches_at(kernel, set, top);
    Dd low = step_from(sweep, sets.low, below);
    Dd result = make_node(kernel, top, low, step_from(sweep, sets.high, below));
    return below == group ? result
                          : plain_or(kernel, result, group_image(sweep, set, DD_TRUE, group));
}

static Dd step_at_block(const Sweep *sweep, Dd set, Level top, const Group *group)
{
    DdKernel *kernel = sweep->kernel;
    const Group *below = group + (group->top == top);
    size_t sources = pieces_of(kernel, set, top);
    size_t base = kernel->piece_count;
    for (size_t i = sources; i < base; i++) {
        Piece source = kernel->pieces[i];
        pieces_push(kernel,
                    (Piece){source.label, {step_from(sweep, source.children[0], below), DD_TRUE}});
    }
    if (below != group)
        unite_images(kernel, sweep->direction, sources, base, sweep->merged[group->first_move]);
    Dd result = pieces_join(kernel, base, top);
    kernel->piece_count = sources;
    return result;
}

static Dd step_from(const Sweep *sweep, Dd set, const Group *group)
{
    if (set == DD_FALSE || group->top == CONSTANT_LEVEL)
        return DD_FALSE;
    Key key = {set, 0, 0};
    Level top = upper_level(level_of(sweep->kernel, set), group->top);
    Dd result = sweep_find(sweep, key, top, group);
    if (result != NO_DD)
        return result;
    result = is_block(sweep->kernel, top) ? step_at_block(sweep, set, top, group)
                                          : step_at_bit(sweep, set, top, group);
    return sweep_store(sweep, key, top, group, result);
}

Dd sweep_step(const Sweep *sweep, Dd set)
{
    Dd result = step_from(sweep, set, sweep->groups);
    return sweep->can_idle ? blocks_or(sweep->kernel, result, set) : result;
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
    return move_image(kernel, asked->direction, asked->set, move_of_event(kernel, asked->event),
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

static Dd run_step(DdKernel *, const void *operands)
{
    const Step *step = operands;
    Sweep sweep = sweep_start(step->events, SWEEP_STEP, step->direction);
    return sweep_step(&sweep, step->set);
}

Dd dd_step(DdEvents *events, DdDirection direction, Dd set)
{
    return kernel_run(events->kernel, run_step, &(Step){events, direction, set});
}
