#include "check/temporal.h"

#include "check/formula.h"
#include "check/recall.h"

#include <assert.h>

/* Query.shared is keyed by one of these and two diagrams. */
typedef enum { SHARED_PROPHECY, SHARED_UNTIL, SHARED_PREVIOUSLY, SHARED_SINCE } Shared;

static size_t find_shared(const Query *query, Shared kind, Dd left, Dd right)
{
    return map_get_bytes(&query->shared, (Dd[]){kind, left, right}, 3 * sizeof(Dd));
}

static Dd share(Query *query, Shared kind, Dd left, Dd right, Dd value)
{
    Dd key[] = {kind, dd_keep(query->roots, left), dd_keep(query->roots, right)};
    map_put_bytes(query->arena, &query->shared, key, sizeof key, dd_keep(query->roots, value));
    return value;
}

static void add_prophecy(Query *query, DdBit bit, Dd value, Dd acceptance)
{
    map_put_bytes(query->arena, &query->prophecy_by_bit, &bit, sizeof bit, query->prophecies.count);
    LIST_PUSH(query->arena, &query->prophecies,
              (Prophecy){bit, value, dd_keep(query->roots, acceptance)});
    Dd guess = dd_current(query->kernel, bit);
    share(query, SHARED_PROPHECY, value, DD_TRUE, guess);
    share(query, SHARED_PROPHECY, dd_not(value), DD_TRUE, dd_not(guess));
}

/* A literal that is true exactly where the formula with this value holds. */
static Dd prophecy_of(Query *query, Dd value)
{
    if (value == DD_FALSE || value == DD_TRUE)
        return value;
    if (find_shared(query, SHARED_PROPHECY, value, DD_TRUE) == NONE)
        add_prophecy(query, query_borrow(query, value), value, DD_TRUE);
    return (Dd)find_shared(query, SHARED_PROPHECY, value, DD_TRUE);
}

/* Adds the prophecies that `f` reads to `found`, unless they are there. */
static void add_prophecies_in(Query *query, Dd f, IndexList *found)
{
    if (query->prophecies.count == 0)
        return;
    Arena *scratch = arena_new(query->arena);
    DdBitList support = dd_support(query->kernel, scratch, f);
    for (size_t i = 0; i < support.count; i++) {
        size_t index = map_get_bytes(&query->prophecy_by_bit, &support.items[i], sizeof(DdBit));
        if (index != NONE && index_list_find(found, index) == NONE)
            LIST_PUSH(query->arena, found, index);
    }
    arena_free(scratch);
}

static Dd next_value(Query *query, Dd operand)
{
    return dd_to_next(query->kernel, prophecy_of(query, operand));
}

static Dd until_value(Query *query, Dd hold, Dd goal)
{
    DdKernel *kernel = query->kernel;
    if (dd_implies(kernel, hold, goal))
        return goal;
    size_t known = find_shared(query, SHARED_UNTIL, hold, goal);
    if (known != NONE)
        return (Dd)known;
    /* A step condition cannot read next copies, so a goal that does gets a prophecy of its own. */
    IndexList inner = {};
    add_prophecies_in(query, goal, &inner);
    Dd reached = inner.count ? prophecy_of(query, goal) : goal;
    DdBit bit = query_borrow(query, dd_or(kernel, goal, dd_not(hold)));
    Dd value = dd_or(kernel, goal, dd_and(kernel, hold, dd_next(kernel, bit)));
    add_prophecy(query, bit, value, dd_or(kernel, dd_not(dd_current(kernel, bit)), reached));
    return share(query, SHARED_UNTIL, hold, goal, value);
}

/* `hold since event`, or for SHARED_PREVIOUSLY, where `hold` is false, `event` one step ago. */
static Dd past_value(Query *query, Shared kind, Dd hold, Dd event)
{
    DdKernel *kernel = query->kernel;
    size_t known = find_shared(query, kind, hold, event);
    if (known != NONE)
        return (Dd)known;
    IndexList future = {};
    add_prophecies_in(query, hold, &future);
    add_prophecies_in(query, event, &future);
    for (size_t i = 0; hold != DD_FALSE && i < future.count; i++)
        add_prophecies_in(query, query->prophecies.items[future.items[i]].value, &future);
    DdBit bit = future.count ? DD_NO_BIT : query_borrow(query, dd_xor(kernel, event, hold));
    Dd earlier = future.count ? recall_past(query, hold, event, future) : dd_current(kernel, bit);
    Dd now = dd_or(kernel, event, dd_and(kernel, hold, earlier));
    if (future.count == 0)
        query_remember(query, bit, now, kind == SHARED_SINCE);
    return share(query, kind, hold, event, kind == SHARED_SINCE ? now : earlier);
}

Dd temporal_value(Query *query, const Expr *formula)
{
    DdKernel *kernel = query->kernel;
    Dd left = formula_local_value(query, formula->operands[0]);
    Dd right = formula->count > 1 ? formula_local_value(query, formula->operands[1]) : DD_FALSE;
    switch (formula->kind) {
    case EXPR_NEXT:
        return next_value(query, left);
    case EXPR_EVENTUALLY:
        return until_value(query, DD_TRUE, left);
    case EXPR_ALWAYS:
        return dd_not(until_value(query, DD_TRUE, dd_not(left)));
    case EXPR_UNTIL:
        return until_value(query, left, right);
    case EXPR_WEAK_UNTIL:
        return dd_not(until_value(query, dd_not(right), dd_not(dd_or(kernel, left, right))));
    case EXPR_SO:
        return dd_and(kernel, left, next_value(query, dd_or(kernel, dd_not(left), right)));
    case EXPR_PREVIOUSLY:
        return past_value(query, SHARED_PREVIOUSLY, DD_FALSE, left);
    case EXPR_ONCE:
        return past_value(query, SHARED_SINCE, DD_TRUE, left);
    case EXPR_SO_FAR:
        return dd_not(past_value(query, SHARED_SINCE, DD_TRUE, dd_not(left)));
    default:
        assert(formula->kind == EXPR_SINCE);
        return past_value(query, SHARED_SINCE, left, right);
    }
}

/* Whether a step that changes nothing that the formula reads must leave the prophecies as they are,
 * and may always do so. That is so of most formulae without X. */
static bool ignores_stuttering(Query *query, const Tableau *tableau, DdBitList bits)
{
    DdKernel *kernel = query->kernel;
    DdEvent stutter = tableau->rule.event;
    Dd unchanged = DD_TRUE;
    for (size_t i = 0; i < bits.count; i++)
        unchanged = dd_and(
            kernel, unchanged,
            dd_iff(kernel, dd_current(kernel, bits.items[i]), dd_next(kernel, bits.items[i])));
    Dd stays_consistent = dd_and_exists(kernel, tableau->consistent, unchanged, stutter.writes);
    Dd steps =
        dd_and(kernel, labels_apply(&query->labels, stutter.relation, NONE, 0), stays_consistent);
    return steps == dd_and(kernel, unchanged, tableau->consistent);
}

Tableau temporal_tableau(Query *query, DdList parts)
{
    DdKernel *kernel = query->kernel;
    ConditionList assumed = query->assumption->conditions;
    Tableau tableau = {.conditions = {assumed.items, assumed.count, 0}, .start = DD_TRUE};
    for (size_t i = 0; i < parts.count; i++)
        tableau.start = dd_and(kernel, tableau.start, prophecy_of(query, parts.items[i]));
    IndexList used = {};
    DdList laws = {};
    DdBitList bits = {};
    add_prophecies_in(query, tableau.start, &used);
    for (size_t i = 0; i < used.count; i++) {
        const Prophecy *prophecy = &query->prophecies.items[used.items[i]];
        add_prophecies_in(query, prophecy->value, &used);
        add_prophecies_in(query, prophecy->acceptance, &used);
        LIST_PUSH(query->arena, &bits, prophecy->bit);
        LIST_PUSH(query->arena, &laws,
                  dd_iff(kernel, dd_current(kernel, prophecy->bit), prophecy->value));
        if (prophecy->acceptance != DD_TRUE)
            LIST_PUSH(query->arena, &tableau.conditions,
                      (Condition){DD_TRUE, prophecy->acceptance, false});
    }
    Dd relation = dd_keep(query->roots, dd_and_all(kernel, laws.items, laws.count));
    Dd writes = dd_keep(query->roots, dd_cube(kernel, bits.items, bits.count));
    Dd unknowns = dd_and(kernel, dd_to_next(kernel, writes), labels_in(&query->labels, relation));
    tableau.consistent = dd_keep(query->roots, dd_exists(kernel, relation, unknowns));
    tableau.rule = (Rule){{relation, writes}, RULE_NEVER_IDLE, DD_FALSE};
    if (ignores_stuttering(query, &tableau, bits))
        tableau.rule.watches = dd_keep(query->roots, query_bits_read(query, relation));
    dd_keep(query->roots, tableau.start);
    return tableau;
}
