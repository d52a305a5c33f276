/* Encodes protocols and updates, and answers questions about single joint actions. */
#include "check/synchronous.h"

#include "check/encode.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    Arena *scratch;
    Synchronous *synchronous;
    Layout *layout;
    DdKernel *kernel;
    Encoder encoder;
    Dd *effects; /* by variable: what the line in hand does to it */
    Dd *unchanged;
} Builder;

size_t synchronous_chooser_of(const Synchronous *synchronous, DdBit bit)
{
    const Layout *layout = synchronous->layout;
    if (bit >= layout->digits.count || layout_slot_of(layout, bit) != NONE)
        return NONE;
    return layout->digits.items[bit].field - field_of_choice(layout->system, 0);
}

static Dd choice_bits(Layout *layout, size_t component)
{
    return encode_field_bits(layout, field_of_choice(layout->system, component));
}

/* Where the variables that `f` reads spell values of their ranges. */
static Dd in_range_for(Builder *builder, Dd f)
{
    DdBitList support = dd_support(builder->kernel, builder->scratch, f);
    DdList ranges = {0};
    for (size_t i = 0; i < support.count; i++) {
        size_t slot = layout_slot_of(builder->layout, support.items[i]);
        if (slot != NONE)
            LIST_PUSH(builder->scratch, &ranges, encode_in_range(builder->layout, slot));
    }
    return dd_and_all(builder->kernel, ranges.items, ranges.count);
}

static size_t place_of(const Layout *layout, size_t field)
{
    unsigned width = layout_width(layout, field);
    return width ? layout_bit(layout, field, width - 1) : NONE;
}

static void add_factor(Builder *builder, Factor factor)
{
    Layout *layout = builder->layout;
    if (factor.relation == DD_TRUE && factor.writes == DD_TRUE &&
        builder->synchronous->factors.count > 0)
        return;
    if (factor.place == NONE)
        factor.place = dd_top_bit(builder->kernel, factor.relation);
    dd_keep(layout->roots, factor.relation);
    dd_keep(layout->roots, factor.writes);
    dd_keep(layout->roots, factor.idle);
    dd_keep(layout->roots, factor.blocked);
    LIST_PUSH(layout->arena, &builder->synchronous->factors, factor);
}

/* Returns where the component can choose. Digits that spell no value are given a choice too: or
 * else every step would have to read them, however idle the component. */
static Dd add_protocol(Builder *builder, size_t index)
{
    Layout *layout = builder->layout;
    DdKernel *kernel = builder->kernel;
    const Component *component = &layout->system->components.items[index];
    size_t field = field_of_choice(layout->system, index);
    Dd *cases = ARENA_ARRAY(builder->scratch, Dd, component->actions.count);
    for (size_t action = 0; action < component->actions.count; action++)
        cases[action] = dd_and(kernel, encode_field_is(layout, field, action),
                               encode_condition(&builder->encoder, component->allowed[action]));
    Dd protocol =
        component->actions.count ? dd_or_all(kernel, cases, component->actions.count) : DD_TRUE;
    Dd able = dd_exists(kernel, protocol, choice_bits(layout, index));
    if (able != DD_TRUE && dd_implies(kernel, in_range_for(builder, able), able)) {
        protocol = dd_ite(kernel, able, protocol, encode_field_is(layout, field, 0));
        able = DD_TRUE;
    }
    builder->synchronous->protocols[index] = dd_keep(layout->roots, protocol);
    add_factor(builder, (Factor){protocol, DD_TRUE, DD_TRUE, .place = place_of(layout, field)});
    return able;
}

static Dd effect_of(Builder *builder, const Update *update, const UpdateLine *line, Dd *parts)
{
    const AssignmentList *assignments = &line->assignments;
    for (size_t i = 0; i < update->variables.count; i++)
        builder->effects[update->variables.items[i]] =
            builder->unchanged[update->variables.items[i]];
    for (size_t i = 0; i < assignments->count; i++)
        builder->effects[assignments->items[i].variable] = encode_assignment(
            &builder->encoder, assignments->items[i].variable, assignments->items[i].value);
    for (size_t i = 0; i < update->variables.count; i++)
        parts[i] = builder->effects[update->variables.items[i]];
    Dd effect = dd_and_all(builder->kernel, parts, update->variables.count);
    if (!line->defined)
        return effect;
    return dd_and(builder->kernel, effect, encode_condition(&builder->encoder, line->defined));
}

static void add_update(Builder *builder, const Update *update)
{
    DdKernel *kernel = builder->kernel;
    DdMark mark = dd_mark(kernel);
    size_t lines = update->lines.count;
    Dd *guards = ARENA_ARRAY(builder->scratch, Dd, lines);
    Dd *cases = ARENA_ARRAY(builder->scratch, Dd, lines + 1);
    Dd *parts = ARENA_ARRAY(builder->scratch, Dd, update->variables.count);
    for (size_t i = 0; i < lines; i++) {
        const UpdateLine *line = &update->lines.items[i];
        guards[i] = encode_condition(&builder->encoder, line->guard);
        DdMark before = dd_mark(kernel);
        cases[i] = dd_release_but(
            kernel, before, dd_and(kernel, guards[i], effect_of(builder, update, line, parts)));
    }
    Dd idle = effect_of(builder, update, &(UpdateLine){0}, parts);
    cases[lines] = dd_and_not(kernel, idle, dd_or_all(kernel, guards, lines));
    size_t place = NONE;
    DdBitList written = {0};
    for (size_t i = 0; i < update->variables.count; i++) {
        size_t slot = update->variables.items[i];
        if (place_of(builder->layout, slot) < place)
            place = place_of(builder->layout, slot);
        for (unsigned weight = 0; weight < layout_width(builder->layout, slot); weight++)
            LIST_PUSH(builder->scratch, &written, layout_bit(builder->layout, slot, weight));
    }
    Dd relation = dd_or_all(kernel, cases, lines + 1);
    Dd writes = dd_cube(kernel, written.items, written.count);
    Dd blocked = dd_not(dd_exists(kernel, relation, dd_to_next(kernel, writes)));
    add_factor(builder, (Factor){relation, writes, idle, blocked, true, place});
    dd_release(kernel, mark, NULL, 0);
}

static int compare_places(const void *left, const void *right)
{
    const Factor *first = left;
    const Factor *second = right;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return (first->relation > second->relation) - (first->relation < second->relation);
}

static void note_written(Builder *builder)
{
    Layout *layout = builder->layout;
    DdList cubes = {0};
    DdList frames = {0};
    for (size_t c = 0; c < layout->system->components.count; c++) {
        const Component *component = &layout->system->components.items[c];
        for (size_t u = 0; u < component->updates.count; u++) {
            const IndexList *variables = &component->updates.items[u].variables;
            for (size_t i = 0; i < variables->count; i++) {
                size_t slot = variables->items[i];
                builder->unchanged[slot] = encode_unchanged(layout, slot);
                LIST_PUSH(builder->scratch, &frames, builder->unchanged[slot]);
                LIST_PUSH(builder->scratch, &cubes, encode_field_bits(layout, slot));
            }
        }
    }
    builder->synchronous->written =
        dd_keep(layout->roots, dd_and_all(builder->kernel, cubes.items, cubes.count));
    builder->synchronous->unchanged =
        dd_keep(layout->roots, dd_and_all(builder->kernel, frames.items, frames.count));
}

Synchronous *synchronous_encode(Layout *layout)
{
    const System *system = layout->system;
    DdKernel *kernel = layout->kernel;
    DdMark mark = dd_mark(kernel);
    Synchronous *synchronous = ARENA_NEW(layout->arena, Synchronous);
    *synchronous = (Synchronous){layout, .kernel = kernel};
    synchronous->protocols = ARENA_ARRAY(layout->arena, Dd, system->components.count);
    Arena *scratch = arena_new(layout->arena);
    Builder builder = {scratch,
                       synchronous,
                       layout,
                       kernel,
                       encoder_plain(layout),
                       ARENA_ARRAY(scratch, Dd, system->variables.count),
                       ARENA_ARRAY(scratch, Dd, system->variables.count)};
    note_written(&builder);
    Dd *able = ARENA_ARRAY(scratch, Dd, system->components.count);
    for (size_t c = 0; c < system->components.count; c++) {
        able[c] = add_protocol(&builder, c);
        for (size_t u = 0; u < system->components.items[c].updates.count; u++)
            add_update(&builder, &system->components.items[c].updates.items[u]);
    }
    synchronous->all_can_choose =
        dd_keep(layout->roots, dd_and_all(kernel, able, system->components.count));
    if (synchronous->factors.count > 1)
        qsort(synchronous->factors.items, synchronous->factors.count, sizeof(Factor),
              compare_places);
    arena_free(scratch);
    dd_release(kernel, mark, NULL, 0);
    return synchronous;
}

Dd synchronous_some_choice(Synchronous *synchronous, Dd condition)
{
    DdKernel *kernel = synchronous->kernel;
    Arena *scratch = arena_new(synchronous->layout->arena);
    DdBitList support = dd_support(kernel, scratch, condition);
    for (size_t i = 0; i < support.count; i++) {
        size_t chooser = synchronous_chooser_of(synchronous, support.items[i]);
        if (chooser != NONE)
            condition = dd_and_exists(kernel, condition, synchronous->protocols[chooser],
                                      choice_bits(synchronous->layout, chooser));
    }
    arena_free(scratch);
    return dd_and(kernel, condition, synchronous->all_can_choose);
}

bool synchronous_never_blocks(Synchronous *synchronous, Dd states)
{
    DdKernel *kernel = synchronous->kernel;
    for (size_t i = 0; i < synchronous->factors.count; i++) {
        Dd blocked = synchronous->factors.items[i].blocked;
        if (blocked != DD_FALSE &&
            dd_intersects(kernel, states, synchronous_some_choice(synchronous, blocked)))
            return false;
    }
    return dd_implies(kernel, states, synchronous->all_can_choose);
}

const size_t *synchronous_actions(Synchronous *synchronous, Arena *arena, const bool *before,
                                  const bool *after, Dd wanted)
{
    Layout *layout = synchronous->layout;
    DdKernel *kernel = synchronous->kernel;
    const System *system = layout->system;
    DdMark mark = dd_mark(kernel);
    Arena *scratch = arena_new(arena);
    Dd step = dd_and(kernel, dd_minterm(kernel, layout->state_bits, before),
                     dd_to_next(kernel, dd_minterm(kernel, synchronous->written, after)));
    size_t count = synchronous->factors.count;
    Dd *demands = ARENA_ARRAY(scratch, Dd, count + 1);
    for (size_t i = 0; i < count; i++)
        demands[i] = dd_restrict(kernel, synchronous->factors.items[i].relation, step);
    demands[count] = wanted;
    Dd fitting = dd_and_all(kernel, demands, count + 1);
    assert(fitting != DD_FALSE);
    bool *choices = ARENA_ARRAY(scratch, bool, dd_bit_count(kernel));
    dd_pick(kernel, fitting, choices);
    size_t *actions = ARENA_ARRAY(arena, size_t, system->components.count);
    for (size_t c = 0; c < system->components.count; c++)
        actions[c] = system->components.items[c].actions.count
                         ? layout_read(layout, field_of_choice(system, c), choices)
                         : NONE;
    arena_free(scratch);
    dd_release(kernel, mark, NULL, 0);
    return actions;
}
