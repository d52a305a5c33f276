/* Encodes an update, in full or only for some moves. */
#include "check/synchronous.h"

#include "check/encode.h"

#define UNENCODED UINT32_MAX

/* Assignments that read other variables can be vast together, as when a line shuffles a deck. So
 * they meet the moves one at a time. */
typedef struct {
    Dd local; /* the frames, and the assignments that read only their own variable */
    DdList others;
} Effect;

/* Each piece is encoded on first use and kept, so work that is stopped is not lost. */
struct Lines {
    Arena *arena;
    Synchronous *synchronous;
    const Update *update;
    DdRoots *roots;
    Dd *guards;
    Effect *effects; /* by line, and last the effect of no line */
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
                     ARENA_ARRAY(arena, Effect, count + 1),
                     ARENA_ARRAY(arena, Dd, update->variables.count)};
    for (size_t i = 0; i <= count; i++)
        lines->guards[i] = lines->effects[i].local = UNENCODED;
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

static bool reads_only(const Expr *value, size_t variable)
{
    if (value->kind == EXPR_VARIABLE)
        return value->id == variable;
    /* Exact division shares its branches, so they are not walked. */
    bool is_local = value->kind != EXPR_IF && value->kind != EXPR_CHOSEN;
    for (size_t i = 0; is_local && i < value->count; i++)
        is_local = reads_only(value->operands[i], variable);
    return is_local;
}

static Effect encode_effect(Lines *lines, const UpdateLine *line)
{
    Synchronous *synchronous = lines->synchronous;
    Encoder encoder = encoder_plain(synchronous->layout);
    const IndexList *variables = &lines->update->variables;
    Effect effect = {};
    if (line->defined)
        LIST_PUSH(lines->arena, &effect.others,
                  dd_keep(lines->roots, encode_condition(&encoder, line->defined)));
    for (size_t i = 0; i < variables->count; i++)
        lines->parts[i] = synchronous->frames[variables->items[i]];
    for (size_t i = 0; i < line->assignments.count; i++) {
        const Assignment *assignment = &line->assignments.items[i];
        Dd part = encode_assignment(&encoder, assignment->variable, assignment->value);
        bool is_local = reads_only(assignment->value, assignment->variable);
        lines->parts[index_list_find(variables, assignment->variable)] = is_local ? part : DD_TRUE;
        if (!is_local)
            LIST_PUSH(lines->arena, &effect.others, dd_keep(lines->roots, part));
    }
    effect.local =
        dd_keep(lines->roots, dd_and_all(synchronous->kernel, lines->parts, variables->count));
    return effect;
}

static Dd with_effect(Lines *lines, size_t index, Dd moves)
{
    DdKernel *kernel = lines->synchronous->kernel;
    DdMark mark = dd_mark(kernel);
    const Update *update = lines->update;
    Effect *effect = &lines->effects[index];
    if (effect->local == UNENCODED)
        *effect = encode_effect(lines, index < update->lines.count ? &update->lines.items[index]
                                                                   : &(UpdateLine){});
    for (size_t i = 0; i < effect->others.count; i++)
        moves = dd_and(kernel, moves, effect->others.items[i]);
    return dd_release_but(kernel, mark, dd_and(kernel, moves, effect->local));
}

Dd lines_applied(Lines *lines, Dd moves)
{
    DdKernel *kernel = lines->synchronous->kernel;
    DdMark mark = dd_mark(kernel);
    Arena *scratch = arena_new(lines->arena);
    size_t count = lines->update->lines.count;
    DdList guards = {};
    DdList outcomes = {};
    for (size_t i = 0; i < count; i++) {
        if (!dd_intersects(kernel, moves, guard_of(lines, i)))
            continue;
        Dd enabled = dd_and(kernel, moves, guard_of(lines, i));
        LIST_PUSH(scratch, &guards, enabled);
        LIST_PUSH(scratch, &outcomes, with_effect(lines, i, enabled));
    }
    Dd resting = dd_and_not(kernel, moves, dd_or_all(kernel, guards.items, guards.count));
    LIST_PUSH(scratch, &outcomes, with_effect(lines, count, resting));
    Dd applied = dd_release_but(kernel, mark, dd_or_all(kernel, outcomes.items, outcomes.count));
    arena_free(scratch);
    return applied;
}

Factor lines_factor(Lines *lines)
{
    Layout *layout = lines->synchronous->layout;
    DdKernel *kernel = layout->kernel;
    const Update *update = lines->update;
    Factor factor = {lines_applied(lines, DD_TRUE), DD_TRUE,
                     with_effect(lines, update->lines.count, DD_TRUE), .is_update = true,
                     .place = NONE};
    for (size_t i = 0; i < update->variables.count; i++) {
        size_t place = synchronous_place_of(layout, update->variables.items[i]);
        factor.place = place < factor.place ? place : factor.place;
        lines->parts[i] = encode_field_bits(layout, update->variables.items[i]);
    }
    factor.writes = dd_and_all(kernel, lines->parts, update->variables.count);
    factor.blocked = dd_not(dd_exists(kernel, factor.relation, dd_to_next(kernel, factor.writes)));
    return factor;
}
