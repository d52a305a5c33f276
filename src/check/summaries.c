#include "check/summaries.h"

#include "check/broadcasts.h"

/* The invariant can double with each. */
enum { MOST_BITS = 24 };

typedef struct {
    Arena *arena;
    Layout *layout;
    Summaries found;
    Map visited;
    Map bit_by_value;
} Search;

static bool reads_a_session(const Layout *layout, Dd f)
{
    DdBit top = dd_top_bit(layout->kernel, f);
    return top != DD_NO_BIT && layout_session_of(layout, top) != 0;
}

static Dd stand_in_for(Search *search, Dd value)
{
    DdKernel *kernel = search->layout->kernel;
    Summaries *found = &search->found;
    size_t known = map_get_bytes(&search->bit_by_value, &value, sizeof value);
    if (known != NONE)
        return (Dd)known;
    if (!reads_a_session(search->layout, value) || found->bits.count == MOST_BITS)
        return value;
    Dd bit = dd_current(kernel, layout_borrow(search->layout, 0));
    DdBitList support = dd_support(kernel, search->arena, value);
    LIST_PUSH(search->arena, &found->bits, bit);
    LIST_PUSH(search->arena, &found->reads, dd_cube(kernel, support.items, support.count));
    found->invariant = dd_and(kernel, found->invariant, dd_iff(kernel, bit, value));
    map_put_bytes(search->arena, &search->bit_by_value, &value, sizeof value, bit);
    map_put_bytes(search->arena, &search->bit_by_value, &(Dd){dd_not(value)}, sizeof value,
                  dd_not(bit));
    return bit;
}

static void summarise(Search *search, const Expr *expr)
{
    Encoder encoder = encoder_plain(search->layout);
    Word word = encode_number(&encoder, expr);
    for (unsigned weight = word.width; weight-- > 0;)
        word.digits[weight] = stand_in_for(search, word.digits[weight]);
    StandIns *stand_ins = &search->found.stand_ins;
    map_put_bytes(search->arena, &stand_ins->indexes, &expr, sizeof expr, stand_ins->values.count);
    LIST_PUSH(search->arena, &stand_ins->values, word);
}

static void search_in(Search *search, const Expr *expr)
{
    expr = expr_meaning(expr);
    /* A pointer that is compared with `self` is read from the session's own digit of it. */
    bool is_plain_variable = expr->kind == EXPR_VARIABLE && !expr_session(expr);
    if (!(expr->uses & USES_STATE) || is_plain_variable ||
        map_get_bytes(&search->visited, &expr, sizeof expr) != NONE)
        return;
    map_put_bytes(search->arena, &search->visited, &expr, sizeof expr, 0);
    if (!(expr->uses & USES_SELF) && !broadcasts_read_by(search->layout->system, expr))
        summarise(search, expr);
    else if (expr->kind < EXPR_FORALL)
        for (size_t i = 0; i < expr->count; i++)
            search_in(search, expr->operands[i]);
}

Summaries summaries_find(Arena *arena, Layout *layout)
{
    const System *system = layout->system;
    Search search = {arena, layout, .found.invariant = DD_TRUE};
    for (size_t i = 0; system->session_count > 1 && i < system->events.count; i++) {
        const Event *event = &system->events.items[i];
        if (!event->per_session)
            continue;
        search_in(&search, event->guard);
        for (size_t j = 0; j < event->assignments.count; j++)
            search_in(&search, event->assignments.items[j].value);
    }
    layout_retire_spares(layout);
    Dd bits = dd_and_all(layout->kernel, search.found.bits.items, search.found.bits.count);
    layout->state_bits = dd_keep(layout->roots, dd_and(layout->kernel, layout->state_bits, bits));
    return search.found;
}

Dd summaries_widen(DdKernel *kernel, const Summaries *summaries, Dd writes)
{
    Dd widened = writes;
    for (size_t i = 0; i < summaries->bits.count; i++)
        if (dd_exists(kernel, writes, summaries->reads.items[i]) != writes)
            widened = dd_and(kernel, widened, summaries->bits.items[i]);
    return widened;
}
