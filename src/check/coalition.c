#include "check/coalition.h"

#include "check/encode.h"

Dd front_image(const Front *front, DdDirection direction, Dd set, Dd care)
{
    Moves *steps = front->steps;
    if (steps->joint)
        return steps->joint(steps->context, direction, set, care);
    Dd image = dd_step(moves_events(steps), direction, set);
    return direction == DD_FORWARD ? dd_exists(steps->kernel, image, front->choices) : image;
}

static Dd choices_of(Layout *layout, IndexList components)
{
    Dd cube = DD_TRUE;
    for (size_t i = components.count; i-- > 0;)
        cube =
            dd_and(layout->kernel, cube,
                   encode_field_bits(layout, field_of_choice(layout->system, components.items[i])));
    return cube;
}

static Front front_new(const Model *model, IndexList members, Moves *steps)
{
    Layout *layout = model->layout;
    DdKernel *kernel = layout->kernel;
    Front front = {dd_keep(layout->roots, choices_of(layout, members)), DD_TRUE, steps};
    if (!model->synchronous->never_blocks)
        front.moves = front_image(&front, DD_BACKWARD, DD_TRUE, model->reachable);
    for (size_t i = members.count; i-- > 0;)
        front.moves = dd_and(kernel, front.moves, model->synchronous->protocols[members.items[i]]);
    dd_keep(layout->roots, front.moves);
    return front;
}

const Front *coalition_united(Coalition *coalition)
{
    if (coalition->united.choices == DD_FALSE)
        coalition->united =
            front_new(coalition->model, coalition->members, coalition->united.steps);
    return &coalition->united;
}

/* The one member whose choice a step reads; NONE for none, and the number of components for
 * several. */
static size_t member_behind(const Synchronous *synchronous, Arena *scratch, Dd relation)
{
    DdBitList support = dd_support(synchronous->kernel, scratch, relation);
    size_t member = NONE;
    for (size_t i = 0; i < support.count; i++) {
        size_t chooser = synchronous_chooser_of(synchronous, support.items[i]);
        if (chooser != NONE && member != NONE && chooser != member)
            return synchronous->layout->system->components.count;
        member = chooser == NONE ? member : chooser;
    }
    return member;
}

static void arrange_fronts(Coalition *coalition, MoveList steps)
{
    const Model *model = coalition->model;
    Arena *arena = model->layout->arena;
    DdKernel *kernel = model->layout->kernel;
    size_t several = model->layout->system->components.count;
    Arena *scratch = arena_new(arena);
    MoveList *by_member = ARENA_ARRAY(scratch, MoveList, several + 1);
    MoveList unopposed = {};
    MoveList opposed = {};
    for (size_t i = 0; i < steps.count; i++) {
        size_t member =
            member_behind(model->synchronous, scratch, steps.items[i].transition.relation);
        LIST_PUSH(arena, member == NONE ? &unopposed : &opposed, steps.items[i]);
        if (member != NONE)
            LIST_PUSH(arena, &by_member[member], steps.items[i]);
    }
    if (unopposed.count > 0)
        coalition->unopposed = moves_of_list(arena, kernel, unopposed);
    /* Whether a move has any outcome is a question about all of the members at once. */
    if (by_member[several].count > 0 || !model->synchronous->never_blocks) {
        LIST_PUSH(arena, &coalition->fronts, *coalition_united(coalition));
        coalition->fronts.items[0].steps = moves_of_list(arena, kernel, opposed);
    } else {
        for (size_t member = 0; member < several; member++)
            if (by_member[member].count > 0)
                LIST_PUSH(arena, &coalition->fronts,
                          front_new(model, (IndexList){&member, 1, 0},
                                    moves_of_list(arena, kernel, by_member[member])));
    }
    arena_free(scratch);
}

static Coalition *coalition_new(const Model *model, const bool *is_member)
{
    Synchronous *synchronous = model->synchronous;
    Arena *arena = model->layout->arena;
    size_t components = model->layout->system->components.count;
    Coalition *coalition = ARENA_NEW(arena, Coalition);
    coalition->model = model;
    for (size_t c = 0; c < components; c++)
        if (is_member[c])
            LIST_PUSH(arena, &coalition->members, c);
    const bool *kept = arena_copy(arena, is_member, components, sizeof *kept);
    if (synchronous->cases.count > 0) {
        coalition->united.steps = synchronous_moves_by_case(synchronous, kept);
        arrange_fronts(coalition, coalition->united.steps->list);
    } else {
        Relation *relation = relation_new(arena, synchronous, kept, thresholds()->largest_cluster);
        coalition->united.steps = relation_moves_within(relation, model->reachable);
        LIST_PUSH(arena, &coalition->fronts, *coalition_united(coalition));
    }
    return coalition;
}

Coalition *coalition_of(const Model *model, const bool *is_member)
{
    Synchronous *synchronous = model->synchronous;
    Arena *arena = model->layout->arena;
    size_t key_bytes = model->layout->system->components.count * sizeof *is_member;
    size_t known = map_get_bytes(&synchronous->coalition_by_members, is_member, key_bytes);
    if (known != NONE)
        return synchronous->coalitions.items[known];
    Coalition *coalition = coalition_new(model, is_member);
    LIST_PUSH(arena, &synchronous->coalitions, coalition);
    map_put_bytes(arena, &synchronous->coalition_by_members, is_member, key_bytes,
                  synchronous->coalitions.count - 1);
    return coalition;
}
