/* From events to moves, and unions of moves. */
#include "bdd/moves.h"

enum { FREE_UNION_STEPS = 256, UNION_STEPS_PER_BLOCK = 8 };

static Move make_flip(DdKernel *kernel, Level level, Move stay, Move flip)
{
    return flip == DD_FALSE ? stay : table_node(kernel, level, stay, flip);
}

static Move compile(DdKernel *kernel, Dd relation, Dd writes);

/* `relation` has the current copy of a written bit fixed to `value`. */
static Move compile_write(DdKernel *kernel, Dd relation, Level level, bool value, Dd later_writes)
{
    Branches nexts = branches_at(kernel, relation, level);
    Move stay = compile(kernel, value ? nexts.high : nexts.low, later_writes);
    Move flip = compile(kernel, value ? nexts.low : nexts.high, later_writes);
    return make_flip(kernel, level, stay, flip);
}

/* Below the last written bit, a relation is its own move. */
static Move compile(DdKernel *kernel, Dd relation, Dd writes)
{
    if (relation == DD_FALSE || writes == DD_TRUE)
        return relation;
    Key key = {relation, writes, 0};
    Move result = cache_find(kernel, key, TAG_COMPILE);
    if (result != NO_DD)
        return result;
    Level top = upper_level(level_of(kernel, relation), level_of(kernel, writes));
    assert(top == current_level(top));
    Branches values = branches_at(kernel, relation, top);
    Move low, high;
    if (level_of(kernel, writes) == top) {
        Dd later_writes = branches_of(kernel, writes).high;
        low = compile_write(kernel, values.low, top + 1, false, later_writes);
        high = compile_write(kernel, values.high, top + 1, true, later_writes);
    } else {
        low = compile(kernel, values.low, writes);
        high = compile(kernel, values.high, writes);
    }
    return cache_store(kernel, key, TAG_COMPILE, make_node(kernel, top, low, high));
}

static Move compile_plain(DdKernel *kernel, DdEvent event)
{
    if (event.relation == DD_FALSE)
        return DD_FALSE;
    Key key = {event.relation, event.writes, 0};
    Move move = memo_find(&kernel->moves, key, TAG_COMPILE);
    if (move != NO_DD)
        return move;
    move = compile(kernel, event.relation, event.writes);
    return memo_store(kernel, &kernel->moves, key, TAG_COMPILE, move);
}

/* NO_DD if it takes more than the steps that are left. */
static Move unite(DdKernel *kernel, Move a, Move b, size_t *steps)
{
    if (a == DD_FALSE || a == b)
        return b;
    if (b == DD_FALSE)
        return a;
    Key key = {a, b, 0};
    Move result = cache_find(kernel, key, TAG_UNITE);
    if (result != NO_DD || *steps == 0)
        return result;
    --*steps;
    Level top = upper_level(level_of(kernel, a), level_of(kernel, b));
    bool flips = top != current_level(top);
    Branches as = branches_at(kernel, a, top);
    Branches bs = branches_at(kernel, b, top);
    if (flips) {
        as.high = fates_at(kernel, a, top).flip;
        bs.high = fates_at(kernel, b, top).flip;
    }
    Move low = unite(kernel, as.low, bs.low, steps);
    Move high = unite(kernel, as.high, bs.high, steps);
    if (low == NO_DD || high == NO_DD)
        return NO_DD;
    result = flips ? make_flip(kernel, top, low, high) : make_node(kernel, top, low, high);
    return cache_store(kernel, key, TAG_UNITE, result);
}

static Move try_unite_plain(DdKernel *kernel, Move a, Move b)
{
    Key key = {a, b, 0};
    Move result = memo_find(&kernel->moves, key, TAG_UNITE);
    if (result != NO_DD)
        return result;
    size_t steps = FREE_UNION_STEPS;
    result = unite(kernel, a, b, &steps);
    if (result == NO_DD) {
        steps = dd_size(kernel, a) + dd_size(kernel, b);
        result = unite(kernel, a, b, &steps);
    }
    return memo_store(kernel, &kernel->moves, key, TAG_UNITE, result == NO_DD ? DD_FALSE : result);
}

/* ---- Blocks ---- */

/* While clauses are on the stack of pieces, `local` is the label and `lower` the first child. */
static void push_clause(DdKernel *kernel, size_t base, Clause clause)
{
    Piece *last = kernel->piece_count > base ? &kernel->pieces[kernel->piece_count - 1] : nullptr;
    Move united = DD_FALSE;
    if (last && last->children[0] == clause.lower &&
        top_of_move(kernel, last->label) == top_of_move(kernel, clause.local))
        united = try_unite_plain(kernel, last->label, clause.local);
    if (united != DD_FALSE)
        last->label = united;
    else
        pieces_push(kernel, (Piece){clause.local, {clause.lower}});
}

static Clauses prepend_clause(DdKernel *kernel, Clause clause, Clauses rest)
{
    return make_cell(kernel, make_cell(kernel, clause.local, clause.lower), rest);
}

static bool comes_first(const DdKernel *kernel, Clauses a, Clauses b)
{
    if (a == NO_CLAUSES || b == NO_CLAUSES)
        return b == NO_CLAUSES;
    Clause first = first_clause(kernel, a);
    Clause second = first_clause(kernel, b);
    if (first.lower != second.lower)
        return first.lower < second.lower;
    return top_of_move(kernel, first.local) <= top_of_move(kernel, second.local);
}

static Clauses unite_clauses(DdKernel *kernel, Clauses a, Clauses b, size_t *steps);

static Clauses clauses_at(DdKernel *kernel, Move move, Level top)
{
    Node node = node_of(kernel, move);
    return node.level == top ? node.low
                             : prepend_clause(kernel, (Clause){DD_TRUE, move}, NO_CLAUSES);
}

/* Takes out of the clauses on the stack one that does the same at this block and goes
 * on to another, and returns the union of their lower moves; or false if there is none. This keeps
 * short the list for events that each pass every block and act in one. */
static Move absorb_twin(DdKernel *kernel, size_t base, Clause clause, size_t *steps)
{
    if (*steps == 0 || !is_block(kernel, level_of(kernel, clause.lower)))
        return DD_FALSE;
    for (size_t i = base; i < kernel->piece_count; i++) {
        Move other = kernel->pieces[i].children[0];
        if (kernel->pieces[i].label != clause.local || !is_block(kernel, level_of(kernel, other)))
            continue;
        kernel->pieces[i].label = DD_FALSE;
        --*steps;
        Level top = top_of_both(kernel, clause.lower, other);
        Clauses first = clauses_at(kernel, clause.lower, top);
        return move_at(kernel, top,
                       unite_clauses(kernel, first, clauses_at(kernel, other, top), steps));
    }
    return DD_FALSE;
}

/* Once the steps run out, lower moves are no longer united. */
static Clauses unite_clauses(DdKernel *kernel, Clauses a, Clauses b, size_t *steps)
{
    if (a == NO_CLAUSES || b == NO_CLAUSES || a == b)
        return a == NO_CLAUSES ? b : a;
    Key key = {a, b, 0};
    Clauses result = cache_find(kernel, key, TAG_UNITE);
    if (result != NO_DD)
        return result;
    size_t base = kernel->piece_count;
    while (a != NO_CLAUSES || b != NO_CLAUSES) {
        Clauses *next = comes_first(kernel, a, b) ? &a : &b;
        push_clause(kernel, base, first_clause(kernel, *next));
        *next = next_clause(kernel, *next);
    }
    Clauses twins = NO_CLAUSES;
    for (result = NO_CLAUSES; kernel->piece_count > base;) {
        Piece piece = kernel->pieces[--kernel->piece_count];
        Clause clause = {piece.label, piece.children[0]};
        if (clause.local == DD_FALSE)
            continue;
        Clause both = {clause.local, absorb_twin(kernel, base, clause, steps)};
        if (both.lower == DD_FALSE)
            result = prepend_clause(kernel, clause, result);
        else
            twins = unite_clauses(kernel, twins, prepend_clause(kernel, both, NO_CLAUSES), steps);
    }
    return cache_store(kernel, key, TAG_UNITE, unite_clauses(kernel, result, twins, steps));
}

static Clauses compile_clauses(DdKernel *kernel, DdEvent event, Level top)
{
    Key key = {apart_from_block(kernel, event.relation, top), 0, 0};
    key.g = apart_from_block(kernel, event.writes, top);
    Clauses result = cache_find(kernel, key, TAG_COMPILE);
    if (result != NO_DD)
        return result;
    Piece writes = cube_at_block(kernel, event.writes, top);
    size_t base = pieces_of(kernel, event.relation, top);
    for (result = NO_CLAUSES; kernel->piece_count > base;) {
        Piece piece = kernel->pieces[--kernel->piece_count];
        Move lower = move_of_event(kernel, (DdEvent){piece.children[0], writes.children[0]});
        if (lower == DD_FALSE)
            continue;
        Clause clause = {compile(kernel, piece.label, writes.label), lower};
        result =
            unite_clauses(kernel, result, prepend_clause(kernel, clause, NO_CLAUSES), &(size_t){});
    }
    return cache_store(kernel, key, TAG_COMPILE, result);
}

Body body_of_event(DdKernel *kernel, DdEvent event, Level *top)
{
    *top = top_of_both(kernel, event.relation, event.writes);
    if (event.relation != DD_FALSE && is_block(kernel, *top))
        return compile_clauses(kernel, event, *top);
    Move move = compile_plain(kernel, event);
    *top = top_of_move(kernel, move);
    return move;
}

Move move_of_event(DdKernel *kernel, DdEvent event)
{
    Level top;
    Body body = body_of_event(kernel, event, &top);
    return move_at(kernel, top, body);
}

Body try_unite_bodies(DdKernel *kernel, Level top, Body a, Body b)
{
    size_t steps = UNION_STEPS_PER_BLOCK * kernel->block_count;
    return is_block(kernel, top) ? unite_clauses(kernel, a, b, &steps)
                                 : try_unite_plain(kernel, a, b);
}
