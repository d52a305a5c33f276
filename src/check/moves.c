#include "check/moves.h"

Moves *moves_of_list(Arena *arena, DdKernel *kernel, MoveList list)
{
    Moves *moves = ARENA_NEW(arena, Moves);
    *moves = (Moves){.arena = arena, .kernel = kernel, .list = list};
    DdRoots *roots = dd_roots_new(kernel, arena);
    for (size_t i = 0; i < list.count; i++) {
        dd_keep(roots, list.items[i].transition.relation);
        dd_keep(roots, list.items[i].transition.writes);
        dd_keep(roots, list.items[i].enabled);
    }
    return moves;
}

Moves *moves_of_joint(Arena *arena, DdKernel *kernel, JointImage *image, void *context)
{
    Moves *moves = ARENA_NEW(arena, Moves);
    *moves = (Moves){.arena = arena, .kernel = kernel, .joint = image, .context = context};
    return moves;
}

size_t moves_find(const Moves *moves, size_t event, size_t session)
{
    size_t low = 0;
    size_t high = moves->list.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Move *move = &moves->list.items[middle];
        if (move->event < event || (move->event == event && move->session < session))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Moves *moves_on_cycles(Moves *moves)
{
    if (moves->cyclic)
        return moves->cyclic;
    MoveList kept = {};
    for (size_t i = 0; i < moves->list.count; i++)
        if (moves->list.items[i].on_cycle)
            LIST_PUSH(moves->arena, &kept, moves->list.items[i]);
    moves->cyclic =
        kept.count == moves->list.count ? moves : moves_of_list(moves->arena, moves->kernel, kept);
    return moves->cyclic;
}

/* A repeating dead end tests every session, and adds nothing to a closure unless a rule makes it
 * write, so it is kept out of saturation. It is last in the list. */
static const Move *plain_repetition(const Moves *moves)
{
    const Move *last = moves->list.count ? &moves->list.items[moves->list.count - 1] : nullptr;
    return last && last->event == NONE && last->transition.writes == DD_TRUE ? last : nullptr;
}

DdEvents *moves_events(Moves *moves)
{
    if (moves->events)
        return moves->events;
    size_t count = moves->list.count - (plain_repetition(moves) != nullptr);
    DdEvent *events = arena_resize_block(moves->arena, nullptr, count, sizeof *events);
    for (size_t i = 0; i < count; i++)
        events[i] = moves->list.items[i].transition;
    moves->events = dd_events_new(moves->kernel, moves->arena, events, count);
    arena_free_block(moves->arena, events);
    return moves->events;
}

Dd moves_rule_image(const Moves *moves, DdDirection direction, Dd set)
{
    /* A rule reads the old values of the bits that earlier rules write, so it goes before them. */
    for (size_t i = 0; i < moves->rules.count; i++) {
        size_t rule = direction == DD_FORWARD ? moves->rules.count - 1 - i : i;
        set = dd_image(moves->kernel, moves->rules.items[rule].event, direction, set);
    }
    return set;
}

static Dd joint_image(const Moves *moves, DdDirection direction, Dd set, Dd within)
{
    if (direction == DD_FORWARD)
        return moves->joint(moves->context, direction, moves_rule_image(moves, direction, set),
                            within);
    Dd care = moves->rules.count ? DD_TRUE : within;
    return moves_rule_image(moves, direction, moves->joint(moves->context, direction, set, care));
}

static Dd list_image(Moves *moves, DdDirection direction, Dd set)
{
    Dd image = dd_step(moves_events(moves), direction, set);
    const Move *repetition = plain_repetition(moves);
    if (!repetition)
        return image;
    return dd_or(moves->kernel, image, dd_and(moves->kernel, set, repetition->transition.relation));
}

Dd moves_image(Moves *moves, DdDirection direction, Dd set, Dd within)
{
    if (set == DD_FALSE || within == DD_FALSE)
        return DD_FALSE;
    DdMark mark = dd_mark(moves->kernel);
    Dd image = moves->joint ? joint_image(moves, direction, set, within)
                            : list_image(moves, direction, set);
    return dd_release_but(moves->kernel, mark, dd_and(moves->kernel, image, within));
}

Dd moves_closure(Moves *moves, DdDirection direction, Dd set, Dd within)
{
    DdKernel *kernel = moves->kernel;
    if (set == DD_FALSE || set == within)
        return set;
    if (!moves->joint)
        return dd_saturate(moves_events(moves), direction, set, within);
    DdMark mark = dd_mark(kernel);
    for (Dd frontier = set; frontier != DD_FALSE && set != within;) {
        Dd image = moves_image(moves, direction, frontier, within);
        frontier = dd_and_not(kernel, image, set);
        set = dd_or(kernel, set, frontier);
        dd_release(kernel, mark, (Dd[]){set, frontier}, 2);
    }
    return set;
}
