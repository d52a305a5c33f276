#include "check/query.h"

Query *query_new(Arena *arena, const Model *model, const Assumption *assumption, Session self)
{
    Layout *layout = model->layout;
    DdKernel *kernel = layout->kernel;
    Query *query = ARENA_NEW(arena, Query);
    *query = (Query){.arena = arena,
                     .formula_arena = arena,
                     .model = model,
                     .layout = layout,
                     .kernel = kernel,
                     .roots = dd_roots_new(kernel, arena),
                     .assumption = assumption,
                     .self = self,
                     .labels = labels_extending(arena, &assumption->labels),
                     .moves = model->moves,
                     .initial = model->initial,
                     .states = assumption->states,
                     .bits = layout->state_bits,
                     .is_closed = assumption->states == model->reachable && !model->has_summaries};
    layout_return_spares(layout);
    if (self.number == 0) {
        query->states = dd_and(kernel, query->states, layout_one_mark(layout, self.mark));
        query->bits = dd_and(kernel, query->bits, layout_mark_bits(layout, self.mark));
    }
    if (query->states != model->reachable)
        query->initial = dd_and(kernel, query->initial, query->states);
    dd_keep(query->roots, query->initial);
    dd_keep(query->roots, query->states);
    dd_keep(query->roots, query->bits);
    return query;
}

void query_settle(Query *query)
{
    if (query->pending.count == 0)
        return;
    DdKernel *kernel = query->kernel;
    DdMark mark = dd_mark(kernel);
    query->moves = moves_obeying(query->arena, &query->labels, query->moves, query->pending.items,
                                 query->pending.count);
    DdList cubes = {};
    for (size_t i = 0; i < query->pending.count; i++) {
        LIST_PUSH(query->arena, &cubes, query->pending.items[i].event.writes);
        LIST_PUSH(query->arena, &query->rules, query->pending.items[i]);
    }
    Dd bits = dd_and(kernel, query->bits, dd_and_all(kernel, cubes.items, cubes.count));
    DdList invariants = query->pending_invariants;
    DdList starts = query->pending_initial;
    Dd states =
        dd_and(kernel, query->states, dd_and_all(kernel, invariants.items, invariants.count));
    Dd initial = dd_and(kernel, dd_and_all(kernel, starts.items, starts.count), query->initial);
    initial = dd_and(kernel, initial, states);
    if (starts.count > 0)
        states = moves_closure(query->moves, DD_FORWARD, initial, states);
    query->bits = dd_keep(query->roots, bits);
    query->initial = dd_keep(query->roots, initial);
    query->states = dd_keep(query->roots, states);
    query->pending.count = query->pending_initial.count = query->pending_invariants.count = 0;
    dd_release(kernel, mark, nullptr, 0);
}

bool query_is_plain(const Query *query)
{
    return query->moves == query->model->moves && query->self.number != 0;
}

bool query_meets(const Query *query, Dd set)
{
    Shadows *shadows = query->assumption->shadows;
    if (shadows && query_is_plain(query))
        return shadows_meet(shadows, set);
    return dd_intersects(query->kernel, set, query->states);
}

Dd query_alive(Query *query, PathRange range)
{
    if (range == PATHS_MAY_END || query->layout->system->dead_ends_repeat ||
        query->assumption->conditions.count > 0 || query->model->stuck == DD_FALSE)
        return DD_TRUE;
    if (query->endless == DD_FALSE)
        query->endless =
            dd_keep(query->roots, fair_states(&query->labels, query->model->moves,
                                              (ConditionList){}, query->model->reachable));
    return query->endless;
}

/* Where the bits that a diagram reads lie. */
typedef struct {
    size_t bits;
    size_t top_session; /* 0 if it reads none above the bottom sessions */
    bool spans_sessions;
} Extent;

static Extent extent_of(Query *query, Dd f)
{
    Arena *scratch = arena_new(query->arena);
    DdBitList support = dd_support(query->kernel, scratch, f);
    Extent extent = {.bits = support.count};
    for (size_t i = 0; i < support.count; i++) {
        size_t session = layout_session_of(query->layout, support.items[i]);
        if (session <= BOTTOM_SESSIONS)
            continue;
        extent.spans_sessions |= extent.top_session != 0 && extent.top_session != session;
        extent.top_session = session;
    }
    arena_free(scratch);
    return extent;
}

Dd query_bits_read(const Query *query, Dd f)
{
    Arena *scratch = arena_new(query->arena);
    DdBitList support = dd_support(query->kernel, scratch, f);
    Dd cube = dd_cube(query->kernel, support.items, support.count);
    arena_free(scratch);
    return cube;
}

DdBit query_borrow(Query *query, Dd near)
{
    Extent extent = extent_of(query, near);
    return layout_borrow(query->layout, extent.spans_sessions ? 0 : extent.top_session);
}

/* With no `updates`, the bits are left free. */
static void add_rule(Query *query, DdBitList bits, const Dd *updates, Dd watches)
{
    DdKernel *kernel = query->kernel;
    Rule rule = {{DD_TRUE, dd_cube(kernel, bits.items, bits.count)}, DD_TRUE, watches};
    for (size_t i = 0; i < bits.count; i++) {
        Dd current = dd_current(kernel, bits.items[i]);
        Dd next = dd_next(kernel, bits.items[i]);
        rule.idle = dd_and(kernel, rule.idle, dd_iff(kernel, current, next));
        if (!updates)
            continue;
        rule.event.relation = dd_and(kernel, rule.event.relation, dd_iff(kernel, next, updates[i]));
        LIST_PUSH(query->arena, &query->pending_initial, dd_keep(query->roots, dd_not(current)));
    }
    dd_keep(query->roots, rule.event.relation);
    dd_keep(query->roots, rule.event.writes);
    dd_keep(query->roots, rule.idle);
    dd_keep(query->roots, rule.watches);
    LIST_PUSH(query->arena, &query->pending, rule);
}

/* If updating the bit makes no difference to `update` until something else that it reads changes,
 * the cube of that; otherwise DD_FALSE. */
static Dd bits_to_watch(Query *query, DdBit bit, Dd update)
{
    DdKernel *kernel = query->kernel;
    Dd own = dd_current(kernel, bit);
    Dd updated = dd_ite(kernel, labels_apply(&query->labels, update, NONE, 0),
                        dd_restrict(kernel, update, own), dd_restrict(kernel, update, dd_not(own)));
    if (updated != update)
        return DD_FALSE;
    return query_bits_read(query, update);
}

void query_remember(Query *query, DdBit bit, Dd update, bool is_since)
{
    add_rule(query, (DdBitList){&bit, 1, 0}, &update,
             is_since ? bits_to_watch(query, bit, update) : DD_FALSE);
}

void query_remember_together(Query *query, DdBitList bits, const Dd *updates)
{
    add_rule(query, bits, updates, DD_FALSE);
}

/* One session's condition may stay where it is if the formula has one for each: as many mirrors at
 * the bottom would have to tell every combination of their values apart. */
static bool is_local(Query *query, Dd set)
{
    enum { MOST_LOCAL_BITS = 48 };
    Extent extent = extent_of(query, set);
    return extent.bits <= MOST_LOCAL_BITS && !extent.spans_sessions &&
           (extent.top_session == 0 || query->lists_sessions);
}

Dd query_localise(Query *query, Dd set)
{
    DdKernel *kernel = query->kernel;
    if (query->moves->joint || is_local(query, set))
        return set;
    set = dd_restrict(kernel, set, query->states);
    if (is_local(query, set))
        return set;
    size_t known = map_get_bytes(&query->shared, &set, sizeof set);
    if (known != NONE)
        return (Dd)known;
    /* Moves leave a mirror free, and the invariant then picks its value. */
    DdBit bit = layout_borrow(query->layout, 0);
    Dd mirror = dd_current(kernel, bit);
    add_rule(query, (DdBitList){&bit, 1, 0}, nullptr, DD_FALSE);
    query->is_closed = false;
    LIST_PUSH(query->arena, &query->pending_invariants,
              dd_keep(query->roots, dd_iff(kernel, mirror, dd_keep(query->roots, set))));
    map_put_bytes(query->arena, &query->shared, &set, sizeof set, mirror);
    return mirror;
}

Dd query_without_mirrors(Query *query, Dd set)
{
    query_settle(query);
    if (query->moves == query->model->moves)
        return set;
    return dd_and_exists(query->kernel, set, query->states,
                         dd_exists(query->kernel, query->bits, query->layout->state_bits));
}
