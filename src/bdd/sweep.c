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

static Sweep sweep_of_run(DdKernel *kernel, Arena *arena, DdDirection direction, Clauses clauses)
{
    Sweep sweep = start_afresh(kernel, direction, FOR_LABELS);
    LIST(Group) groups = {0};
    DdList merged = {0};
    for (Clauses end = next_run(kernel, clauses); clauses != end;
         clauses = next_clause(kernel, clauses)) {
        Move local = first_clause(kernel, clauses).local;
        Level top = top_of_move(kernel, local);
        uint32_t count = (uint32_t)merged.count;
        sweep.can_idle |= local == DD_TRUE;
        if (local == DD_TRUE)
            continue;
        if (count == 0 || groups.items[groups.count - 1].top != top)
            LIST_PUSH(arena, &groups, (Group){top, count, count});
        LIST_PUSH(arena, &merged, local);
    }
    LIST_PUSH(arena, &groups, (Group){CONSTANT_LEVEL, 0, (uint32_t)merged.count});
    sweep.groups = groups.items;
    sweep.merged = merged.items;
    return sweep;
}

static Dd sweep_label(DdKernel *kernel, SweepKind kind, DdDirection direction, Key key)
{
    uint32_t tag = TAG_LABEL_SWEEP + 2 * kind + direction;
    Dd result = memo_find(&kernel->moves, key, tag);
    if (result != NO_DD)
        return result;
    Arena *arena = arena_new(kernel_scratch(kernel));
    Sweep sweep = sweep_of_run(kernel, arena, direction, key.h);
    result = kind == SWEEP_STEP ? sweep_step(&sweep, key.f)
                                : sweep_closure(&sweep, key.f, key.g, sweep.groups);
    arena_free(arena);
    return memo_store(kernel, &kernel->moves, key, tag, result);
}

Dd label_step(DdKernel *kernel, DdDirection direction, Dd label, Clauses clauses)
{
    return sweep_label(kernel, SWEEP_STEP, direction, (Key){label, DD_TRUE, clauses});
}

Dd label_closure(DdKernel *kernel, DdDirection direction, Dd label, Dd within, Clauses clauses)
{
    if (label == within)
        return label;
    return sweep_label(kernel, SWEEP_CLOSURE, direction, (Key){label, within, clauses});
}
