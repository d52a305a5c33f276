/* Setting up a sweep: over the events, or over the columns for a block's label. */
#include "bdd/sweep.h"

static Sweep start_afresh(DdKernel *kernel, DdDirection direction, Lender lender)
{
    memo_clear(kernel, &kernel->sweep_memos[lender]);
    return (Sweep){kernel, direction, .memo = &kernel->sweep_memos[lender],
                   .tag = cache_lend_tag(kernel, lender)};
}

Sweep sweep_start(DdEvents *events, SweepKind kind, DdDirection direction)
{
    DdKernel *kernel = events->kernel;
    events_arrange(events);
    uint64_t number = events->first_sweep + (uint64_t)(2 * kind + direction);
    if (kernel->sweep != number)
        start_afresh(kernel, direction, FOR_SETS);
    kernel->sweep = number;
    return (Sweep){kernel,
                   direction,
                   events->groups,
                   events->merged,
                   events->can_idle,
                   &kernel->sweep_memos[FOR_SETS],
                   kernel->cache.lent_tags[FOR_SETS]};
}

/* Lists the local moves of a run. Unlike the clauses, that names nothing below the block. */
static Dd locals_of_run(DdKernel *kernel, Clauses clauses)
{
    Key key = {clauses, 0, 0};
    Dd locals = cache_find(kernel, key, TAG_LOCALS);
    if (locals != NO_DD)
        return locals;
    size_t base = kernel->piece_count;
    for (Clauses end = next_run(kernel, clauses); clauses != end;
         clauses = next_clause(kernel, clauses))
        pieces_push(kernel, (Piece){.label = first_clause(kernel, clauses).local});
    for (locals = DD_FALSE; kernel->piece_count > base;)
        locals = make_cell(kernel, kernel->pieces[--kernel->piece_count].label, locals);
    return cache_store(kernel, key, TAG_LOCALS, locals);
}

static Sweep sweep_of_locals(DdKernel *kernel, Arena *arena, DdDirection direction, Dd locals)
{
    Sweep sweep = start_afresh(kernel, direction, FOR_LABELS);
    LIST(Ranked) sorted = {};
    for (; locals != DD_FALSE; locals = node_of(kernel, locals).high) {
        Move local = node_of(kernel, locals).low;
        if (local == DD_TRUE)
            sweep.can_idle = true;
        else
            LIST_PUSH(arena, &sorted, (Ranked){top_of_move(kernel, local), local});
    }
    sort_by_level(kernel, sorted.items, sorted.count);
    Group *group = ARENA_ARRAY(arena, Group, sorted.count + 1);
    Body *merged = ARENA_ARRAY(arena, Body, sorted.count);
    sweep.groups = group;
    sweep.merged = merged;
    for (uint32_t i = 0; i < sorted.count; i++) {
        if (i == 0 || sorted.items[i].level != sorted.items[i - 1].level)
            *group++ = (Group){sorted.items[i].level, i, i};
        merged[i] = sorted.items[i].item;
    }
    *group = (Group){CONSTANT_LEVEL, 0, (uint32_t)sorted.count};
    return sweep;
}

static Dd sweep_label(DdKernel *kernel, SweepKind kind, DdDirection direction, Key key)
{
    uint32_t tag = TAG_LABEL_SWEEP + 2 * kind + direction;
    Dd result = memo_find(&kernel->moves, key, tag);
    if (result != NO_DD)
        return result;
    Arena *arena = arena_new(kernel_scratch(kernel));
    Sweep sweep = sweep_of_locals(kernel, arena, direction, key.h);
    Frame frame = {kernel->frames, {key.h}};
    kernel->frames = &frame;
    result = kind == SWEEP_STEP ? sweep_step(&sweep, key.f)
                                : sweep_closure(&sweep, key.f, key.g, sweep.groups);
    kernel->frames = frame.caller;
    arena_free(arena);
    return memo_store(kernel, &kernel->moves, key, tag, result);
}

Dd label_step(DdKernel *kernel, DdDirection direction, Dd label, Clauses clauses)
{
    if (next_clause(kernel, clauses) == next_run(kernel, clauses))
        return move_image(kernel, direction, label, first_clause(kernel, clauses).local, DD_TRUE);
    return sweep_label(kernel, SWEEP_STEP, direction,
                       (Key){label, DD_TRUE, locals_of_run(kernel, clauses)});
}

Dd label_closure(DdKernel *kernel, DdDirection direction, Dd label, Dd within, Clauses clauses)
{
    if (label == within)
        return label;
    return sweep_label(kernel, SWEEP_CLOSURE, direction,
                       (Key){label, within, locals_of_run(kernel, clauses)});
}
