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
    DdList ranges = {};
    for (size_t i = 0; i < support.count; i++) {
        size_t slot = layout_slot_of(builder->layout, support.items[i]);
        if (slot != NONE)
            LIST_PUSH(builder->scratch, &ranges, encode_in_range(builder->layout, slot));
    }
    return dd_and_all(builder->kernel, ranges.items, ranges.count);
}

size_t synchronous_place_of(const Layout *layout, size_t field)
{
    unsigned width = layout_width(layout, field);
    return width ? layout_bit(layout, field, width - 1) : NONE;
}

static void add_factor(Synchronous *synchronous, Factor factor)
{
    Layout *layout = synchronous->layout;
    if (factor.relation == DD_TRUE && factor.writes == DD_TRUE && synchronous->factors.count > 0)
        return;
    if (factor.place == NONE)
        factor.place = dd_top_bit(layout->kernel, factor.relation);
    dd_keep(layout->roots, factor.relation);
    dd_keep(layout->roots, factor.writes);
    dd_keep(layout->roots, factor.idle);
    dd_keep(layout->roots, factor.blocked);
    LIST_PUSH(layout->arena, &synchronous->factors, factor);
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
    add_factor(builder->synchronous,
               (Factor){protocol, DD_TRUE, DD_TRUE, .place = synchronous_place_of(layout, field)});
    return able;
}

typedef struct {
    Synchronous *synchronous;
    Lines *lines;
} Addition;

static void add_lines(void *context)
{
    const Addition *job = context;
    add_factor(job->synchronous, lines_factor(job->lines));
    lines_free(job->lines);
}

/* Every line repeats the frame of every variable, and most of that may be for no reachable state.
 * So an update of many lines and variables waits, and so does one that proves hard. */
static void add_update(Synchronous *synchronous, const Update *update)
{
    enum { LEAST_FRAMES_PENDING = 500, EASY_UPDATE = 30000 };
    Arena *arena = synchronous->layout->arena;
    DdMark mark = dd_mark(synchronous->kernel);
    Addition job = {synchronous, lines_new(arena, synchronous, update)};
    if (update->variables.count <= 1)
        add_lines(&job);
    else if (update->lines.count * (update->variables.count - 1) >= LEAST_FRAMES_PENDING ||
             !effort_try(synchronous->kernel, arena_budget(arena), EASY_UPDATE, add_lines, &job))
        LIST_PUSH(arena, &synchronous->pending, job.lines);
    dd_release(synchronous->kernel, mark, nullptr, 0);
}

static int compare_places(const void *left, const void *right)
{
    const Factor *first = left;
    const Factor *second = right;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return (first->relation > second->relation) - (first->relation < second->relation);
}

static void sort_factors(Synchronous *synchronous)
{
    if (synchronous->factors.count > 1)
        qsort(synchronous->factors.items, synchronous->factors.count, sizeof(Factor),
              compare_places);
}

static void note_written(Builder *builder)
{
    Layout *layout = builder->layout;
    DdList cubes = {};
    DdList frames = {};
    for (size_t c = 0; c < layout->system->components.count; c++) {
        const Component *component = &layout->system->components.items[c];
        for (size_t u = 0; u < component->updates.count; u++) {
            const IndexList *variables = &component->updates.items[u].variables;
            for (size_t i = 0; i < variables->count; i++) {
                size_t slot = variables->items[i];
                Dd frame = dd_keep(layout->roots, encode_unchanged(layout, slot));
                builder->synchronous->frames[slot] = frame;
                LIST_PUSH(builder->scratch, &frames, frame);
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
    synchronous->frames = ARENA_ARRAY(layout->arena, Dd, system->variables.count);
    Arena *scratch = arena_new(layout->arena);
    Builder builder = {scratch, synchronous, layout, kernel, encoder_plain(layout)};
    note_written(&builder);
    Dd *able = ARENA_ARRAY(scratch, Dd, system->components.count);
    for (size_t c = 0; c < system->components.count; c++) {
        able[c] = add_protocol(&builder, c);
        for (size_t u = 0; u < system->components.items[c].updates.count; u++)
            add_update(synchronous, &system->components.items[c].updates.items[u]);
    }
    synchronous->all_can_choose =
        dd_keep(layout->roots, dd_and_all(kernel, able, system->components.count));
    sort_factors(synchronous);
    arena_free(scratch);
    dd_release(kernel, mark, nullptr, 0);
    return synchronous;
}

void synchronous_complete(Synchronous *synchronous)
{
    for (size_t *left = &synchronous->pending.count; *left > 0; --*left)
        add_lines(&(Addition){synchronous, synchronous->pending.items[*left - 1]});
    sort_factors(synchronous);
}

static Dd moves_from(Synchronous *synchronous, Dd states)
{
    for (size_t c = synchronous->layout->system->components.count; c-- > 0;)
        states = dd_and(synchronous->kernel, states, synchronous->protocols[c]);
    return states;
}

Dd synchronous_steps_from(Synchronous *synchronous, Dd states)
{
    enum { GROUP_SHARE = 32 };
    DdKernel *kernel = synchronous->kernel;
    DdMark mark = dd_mark(kernel);
    Dd steps = moves_from(synchronous, states);
    for (size_t i = 0; i < synchronous->pending.count; i++)
        steps = lines_applied(synchronous->pending.items[i], steps);
    /* Most updates have little to do in these states, so several are conjoined at a time. */
    Dd group = DD_TRUE;
    size_t most = GROUP_SHARE * dd_size(kernel, steps);
    for (size_t i = synchronous->factors.count; i-- > 0;) {
        if (!synchronous->factors.items[i].is_update)
            continue;
        Dd part = dd_restrict(kernel, synchronous->factors.items[i].relation, steps);
        if (dd_size(kernel, group) * dd_size(kernel, part) > most) {
            steps = dd_and(kernel, steps, group);
            most = GROUP_SHARE * dd_size(kernel, steps);
            dd_release(kernel, mark, (Dd[]){steps, part}, 2);
            group = DD_TRUE;
        }
        group = dd_and(kernel, group, part);
    }
    return dd_release_but(kernel, mark, dd_and(kernel, steps, group));
}

void synchronous_confine(Synchronous *synchronous, Dd reachable, Dd steps)
{
    DdKernel *kernel = synchronous->kernel;
    Dd moving = dd_exists(kernel, steps, dd_to_next(kernel, synchronous->written));
    Dd blocked = dd_and_not(kernel, moves_from(synchronous, reachable), moving);
    while (synchronous->pending.count > 0)
        lines_free(synchronous->pending.items[--synchronous->pending.count]);
    synchronous->factors.count = 0;
    add_factor(synchronous,
               (Factor){steps, synchronous->written, synchronous->unchanged, blocked, true, 0});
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
    dd_release(kernel, mark, nullptr, 0);
    return actions;
}
