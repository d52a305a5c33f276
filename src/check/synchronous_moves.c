/* A synchronous relation as a list of moves, which saturation applies to. */
#include "check/synchronous.h"

#include "check/encode.h"

static void add_move(Arena *arena, DdKernel *kernel, MoveList *moves, DdEvent event)
{
    Dd enabled = dd_exists(kernel, event.relation, dd_to_next(kernel, event.writes));
    LIST_PUSH(arena, moves, (Move){event, enabled, moves->count, 0, true});
}

Moves *synchronous_single_move(Synchronous *synchronous, Dd whole)
{
    Arena *arena = synchronous->layout->arena;
    MoveList moves = {};
    add_move(arena, synchronous->kernel, &moves, (DdEvent){whole, synchronous->written});
    return moves_of_list(arena, synchronous->kernel, moves);
}

Moves *synchronous_moves_by_case(Synchronous *synchronous, const bool *kept)
{
    Layout *layout = synchronous->layout;
    DdKernel *kernel = synchronous->kernel;
    Dd quantified = DD_TRUE;
    for (size_t c = layout->system->components.count; c-- > 0;)
        if (!kept || !kept[c])
            quantified = dd_and(kernel, quantified,
                                encode_field_bits(layout, field_of_choice(layout->system, c)));
    MoveList moves = {};
    for (size_t i = 0; i < synchronous->cases.count; i++) {
        DdEvent event = synchronous->cases.items[i];
        event.relation = dd_exists(kernel, event.relation, quantified);
        add_move(layout->arena, kernel, &moves, event);
    }
    return moves_of_list(layout->arena, kernel, moves);
}

/* Going down the order, the steps that leave a bit alone and do not depend on it are passed on, and
 * the others become that bit's move. So an agent's own steps end up at the agent's bits, and the
 * carries of a counter each at their digit. */
Moves *synchronous_moves_by_level(Synchronous *synchronous, Dd whole)
{
    Layout *layout = synchronous->layout;
    Arena *arena = layout->arena;
    DdKernel *kernel = synchronous->kernel;
    Arena *scratch = arena_new(arena);
    DdBitList bits = dd_support(kernel, scratch, layout->state_bits);
    bool *is_begun = ARENA_ARRAY(scratch, bool, system_slot_count(layout->system));
    MoveList moves = {};
    DdEvent rest = {whole, synchronous->written};
    /* What the digits that are still to come may spell, of the variables that have begun. */
    Dd in_range = DD_TRUE;
    for (size_t i = 0; i < bits.count && rest.relation != DD_FALSE; i++) {
        size_t slot = layout_slot_of(layout, bits.items[i]);
        if (!is_begun[slot])
            in_range = dd_and(kernel, in_range, encode_in_range(layout, slot));
        is_begun[slot] = true;
        Dd current = dd_current(kernel, bits.items[i]);
        Dd next = dd_next(kernel, bits.items[i]);
        Dd writes_below = dd_exists(kernel, rest.writes, current);
        Dd idle = writes_below == rest.writes ? DD_TRUE : dd_iff(kernel, current, next);
        Dd passed = dd_not(dd_and_exists(kernel, dd_and(kernel, in_range, idle),
                                         dd_not(rest.relation), dd_and(kernel, current, next)));
        Dd own = dd_and_not(kernel, dd_and(kernel, rest.relation, in_range),
                            dd_and(kernel, idle, passed));
        if (own != DD_FALSE)
            add_move(arena, kernel, &moves, (DdEvent){own, rest.writes});
        in_range = dd_exists(kernel, in_range, current);
        rest = (DdEvent){dd_and(kernel, passed, in_range), writes_below};
    }
    if (rest.relation != DD_FALSE)
        add_move(arena, kernel, &moves, rest);
    arena_free(scratch);
    return moves_of_list(arena, kernel, moves);
}
