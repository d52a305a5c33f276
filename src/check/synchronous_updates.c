/* Encodes an update, in full or only for some moves. */
#include "check/synchronous.h"

#include "check/encode.h"

#define UNENCODED UINT32_MAX

/* Each piece is encoded on first use and kept, so work that is stopped is not lost. */
struct Lines {
    Arena *arena;
    Synchronous *synchronous;
    const Update *update;
    DdRoots *roots;
    Dd *guards;
    Dd *effects; /* by line, and last the effect of no line */
    Dd *parts;
};

Lines *lines_new(Arena *parent, Synchronous *synchronous, const Update *update)
{
    Arena *arena = arena_new(parent);
    size_t count = update->lines.count;
    Lines *lines = ARENA_NEW(arena, Lines);
    *lines = (Lines){arena,
                     synchronous,
                     update,
                     dd_roots_new(synchronous->kernel, arena),
                     ARENA_ARRAY(arena, Dd, count + 1),
                     ARENA_ARRAY(arena, Dd, count + 1),
                     ARENA_ARRAY(arena, Dd, update->variables.count)};
    for (size_t i = 0; i <= count; i++)
        lines->guards[i] = lines->effects[i] = UNENCODED;
    return lines;
}

void lines_free(Lines *lines)
{
    arena_free(lines->arena);
}

static Dd guard_of(Lines *lines, size_t index)
{
    Encoder encoder = encoder_plain(lines->synchronous->layout);
    if (lines->guards[index] == UNENCODED)
        lines->guards[index] = dd_keep(
            lines->roots, encode_condition(&encoder, lines->update->lines.items[index].guard));
    return lines->guards[index];
}

static Dd encode_effect(Lines *lines, const UpdateLine *line)
{
    Synchronous *synchronous = lines->synchronous;
    Encoder encoder = encoder_plain(synchronous->layout);
    const IndexList *variables = &lines->update->variables;
    const AssignmentList *assignments = &line->assignments;
    for (size_t i = 0; i < variables->count; i++)
        lines->parts[i] = synchronous->frames[variables->items[i]];
    for (size_t i = 0; i < assignments->count; i++)
        lines->parts[index_list_find(variables, assignments->items[i].variable)] =
            encode_assignment(&encoder, assignments->items[i].variable,
                              assignments->items[i].value);
    Dd effect = dd_and_all(synchronous->kernel, lines->parts, variables->count);
    if (!line->defined)
        return effect;
    return dd_and(synchronous->kernel, effect, encode_condition(&encoder, line->defined));
}

static Dd effect_of(Lines *lines, size_t index)
{
    if (lines->effects[index] == UNENCODED) {
        DdMark mark = dd_mark(lines->synchronous->kernel);
        const Update *update = lines->update;
        Dd effect = encode_effect(lines, index < update->lines.count ? &update->lines.items[index]
                                                                     : &(UpdateLine){0});
        lines->effects[index] = dd_keep(lines->roots, effect);
        dd_release(lines->synchronous->kernel, mark, NULL, 0);
    }
    return lines->effects[index];
}

Dd lines_applied(Lines *lines, Dd moves)
{
    DdKernel *kernel = lines->synchronous->kernel;
    DdMark mark = dd_mark(kernel);
    Arena *scratch = arena_new(lines->arena);
    size_t count = lines->update->lines.count;
    DdList guards = {0};
    DdList outcomes = {0};
    for (size_t i = 0; i < count; i++) {
        if (!dd_intersects(kernel, moves, guard_of(lines, i)))
            continue;
        Dd enabled = dd_and(kernel, moves, guard_of(lines, i));
        LIST_PUSH(scratch, &guards, enabled);
        LIST_PUSH(scratch, &outcomes, dd_and(kernel, enabled, effect_of(lines, i)));
    }
    Dd resting = dd_and_not(kernel, moves, dd_or_all(kernel, guards.items, guards.count));
    LIST_PUSH(scratch, &outcomes, dd_and(kernel, resting, effect_of(lines, count)));
    Dd applied = dd_release_but(kernel, mark, dd_or_all(kernel, outcomes.items, outcomes.count));
    arena_free(scratch);
    return applied;
}

Factor lines_factor(Lines *lines)
{
    Layout *layout = lines->synchronous->layout;
    DdKernel *kernel = layout->kernel;
    const Update *update = lines->update;
    Factor factor = {lines_applied(lines, DD_TRUE), DD_TRUE, effect_of(lines, update->lines.count),
                     .is_update = true, .place = NONE};
    for (size_t i = 0; i < update->variables.count; i++) {
        size_t place = synchronous_place_of(layout, update->variables.items[i]);
        factor.place = place < factor.place ? place : factor.place;
        lines->parts[i] = encode_field_bits(layout, update->variables.items[i]);
    }
    factor.writes = dd_and_all(kernel, lines->parts, update->variables.count);
    factor.blocked = dd_not(dd_exists(kernel, factor.relation, dd_to_next(kernel, factor.writes)));
    return factor;
}
