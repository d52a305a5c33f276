#include "protocol/firings.h"

/* What the transition in hand does to one store. */
typedef struct {
    bool is_touched;
    size_t held;       /* the place in which it needs the thread's token, or NONE */
    int64_t left;      /* tokens that it leaves in the thread */
    size_t left_in;    /* and one place in which it does */
    IndexList empty;   /* places that it needs empty */
    IndexList vacated; /* those, and the ones that it clears */
    bool clears;
    const PlaceUse *counter;
} Tally;

/* A saturating counter that loses tokens. */
typedef struct {
    const Store *store;
    int64_t taken;
    size_t assignment;
} Drain;

struct FiringWriter {
    Arena *arena;
    Arena *scratch;
    const Seating *seating;
    Tally *tallies; /* by store */
    IndexList touched;
    ExprList needs;
    ExprList fits;
    AssignmentList assignments;
    LIST(Drain) drained;
    Encoded result;
};

FiringWriter *firing_writer_new(Arena *arena, Arena *scratch, const Seating *seating)
{
    FiringWriter *job = ARENA_NEW(scratch, FiringWriter);
    *job = (FiringWriter){.arena = arena,
                          .scratch = scratch,
                          .seating = seating,
                          .tallies = ARENA_ARRAY(scratch, Tally, seating->stores.count)};
    return job;
}

static void need(FiringWriter *job, const Expr *condition)
{
    LIST_PUSH(job->scratch, &job->needs, condition);
}

static void must_fit(FiringWriter *job, size_t place, const Expr *fits)
{
    if (expr_is_constant(fits, true))
        return;
    LIST_PUSH(job->scratch, &job->fits, fits);
    LIST_PUSH(job->arena, &job->result.overflows, (Overflow){place, expr_not(job->arena, fits)});
}

static void assign(FiringWriter *job, const Store *store, const Expr *value)
{
    LIST_PUSH(job->scratch, &job->assignments, (Assignment){store->variable, nullptr, value});
}

static Tally *tally_of(FiringWriter *job, size_t store)
{
    Tally *tally = &job->tallies[store];
    if (!tally->is_touched) {
        tally->empty.count = tally->vacated.count = 0;
        *tally = (Tally){
            .is_touched = true, .held = NONE, .empty = tally->empty, .vacated = tally->vacated};
        LIST_PUSH(job->scratch, &job->touched, store);
    }
    return tally;
}

static void tally_use(FiringWriter *job, const PlaceUse *use, bool is_source)
{
    const Expr *within_reach =
        is_source ? job->seating->seats[use->place].is_within_reach : nullptr;
    need(job, within_reach ? within_reach
                           : seating_at_least(job->arena, job->seating, use->place, use->at_least));
    const Store *store = seating_store(job->seating, use->place);
    if (!store)
        return;
    Tally *tally = tally_of(job, job->seating->seats[use->place].store);
    if (store->is_counter) {
        tally->counter = use;
        return;
    }
    if (use->at_least > 0 && tally->held != NONE)
        need(job, expr_bool(false));
    if (use->at_least > 0)
        tally->held = use->place;
    if (use->at_most == 0)
        LIST_PUSH(job->scratch, &tally->empty, use->place);
    if (use->at_most == 0 || use->is_cleared)
        LIST_PUSH(job->scratch, &tally->vacated, use->place);
    tally->clears |= use->is_cleared;
    int64_t left = (use->is_cleared ? 0 : use->at_least) + use->change;
    tally->left += left;
    if (left > 0 && (tally->left == left || use->change > 0))
        tally->left_in = use->place;
}

/* The condition that a thread's token, if it has one, is in one of these places. */
static const Expr *is_nowhere_else(const FiringWriter *job, const Store *store, IndexList places)
{
    if (places.count == store->places.count)
        return expr_bool(true);
    const Expr *is_in_one =
        expr_not(job->arena, seating_all_empty(job->arena, job->seating, places));
    return places.count == 0 ? store->is_empty : expr_or(job->arena, store->is_empty, is_in_one);
}

static void write_thread(FiringWriter *job, const Store *store, const Tally *tally)
{
    bool is_known = tally->held != NONE;
    if (!is_known)
        need(job, seating_all_empty(job->arena, job->seating, tally->empty));
    if (tally->left > 1) {
        must_fit(job, tally->left_in, expr_bool(false));
    } else if (tally->left == 1) {
        if (!is_known)
            must_fit(job, tally->left_in, is_nowhere_else(job, store, tally->vacated));
        const Seat *seat = &job->seating->seats[tally->left_in];
        if (tally->left_in != tally->held || seat->is_within_reach)
            assign(job, store, seat->value);
    } else if (is_known) {
        assign(job, store, store->zero);
    } else if (tally->clears) {
        const Expr *empties = is_nowhere_else(job, store, tally->vacated);
        assign(job, store, expr_if(job->arena, empties, store->zero, store->expr));
    }
}

static const Expr *with_count(const FiringWriter *job, ExprKind kind, const Store *store,
                              int64_t count)
{
    return expr_binary(job->arena, kind, store->expr, expr_int(job->arena, count));
}

static void write_counter(FiringWriter *job, const Store *store, const PlaceUse *use)
{
    Room room = job->seating->room;
    if (use->at_most != ANY_COUNT)
        need(job,
             with_count(job, use->at_most ? EXPR_LESS_EQUAL : EXPR_EQUAL, store, use->at_most));
    if (use->is_cleared) {
        assign(job, store, expr_int(job->arena, use->change));
    } else if (use->change < 0) {
        if (room.saturates && use->at_most == ANY_COUNT)
            LIST_PUSH(job->scratch, &job->drained,
                      (Drain){store, -use->change, job->assignments.count});
        assign(job, store, with_count(job, EXPR_SUBTRACT, store, -use->change));
    } else if (use->change > 0) {
        const Expr *fits = with_count(job, EXPR_LESS_EQUAL, store, room.capacity - use->change);
        const Expr *more = with_count(job, EXPR_ADD, store, use->change);
        if (room.saturates)
            more = expr_if(job->arena, fits, more, expr_int(job->arena, room.capacity));
        else
            must_fit(job, use->place, fits);
        assign(job, store, more);
    }
}

static const Expr *clause_holds(FiringWriter *job, Clause clause)
{
    IndexList places = {};
    ExprList ways = {};
    for (size_t i = 0; i < clause.count; i++) {
        const PlaceUse *use = &clause.items[i];
        if (use->at_least == 1)
            LIST_PUSH(job->scratch, &places, use->place);
        else
            LIST_PUSH(job->scratch, &ways,
                      seating_at_least(job->arena, job->seating, use->place, use->at_least));
    }
    LIST_PUSH(job->scratch, &ways,
              expr_not(job->arena, seating_all_empty(job->arena, job->seating, places)));
    return expr_any(job->arena, ways.items, ways.count);
}

static void add_firing(FiringWriter *job, const Expr *guard, bool guesses)
{
    size_t count = job->assignments.count;
    Assignment *kept = arena_copy(job->arena, job->assignments.items, count, sizeof *kept);
    LIST_PUSH(job->arena, &job->result.firings, (Firing){guard, {kept, count, 0}, guesses});
}

/* Adds a firing for each way in which the drained counters from `first` on may lose less than was
 * taken, because they stood for more than they say. */
static void add_guesses(FiringWriter *job, size_t first, const Expr *guard)
{
    if (first == job->drained.count) {
        add_firing(job, guard, true);
        return;
    }
    budget_poll(arena_budget(job->arena));
    const Drain *drain = &job->drained.items[first];
    Assignment *assignment = &job->assignments.items[drain->assignment];
    const Expr *exact = assignment->value;
    int64_t capacity = job->seating->room.capacity;
    add_guesses(job, first + 1, guard);
    guard = expr_and(job->arena, guard, with_count(job, EXPR_EQUAL, drain->store, capacity));
    for (int64_t left = capacity - drain->taken + 1; left <= capacity; left++) {
        assignment->value = expr_int(job->arena, left);
        add_guesses(job, first + 1, guard);
    }
    assignment->value = exact;
}

static void add_firings(FiringWriter *job, const Expr *guard)
{
    if (job->drained.count == 0) {
        add_firing(job, guard, false);
        return;
    }
    const Expr **below = ARENA_ARRAY(job->scratch, const Expr *, job->drained.count);
    for (size_t i = 0; i < job->drained.count; i++)
        below[i] =
            with_count(job, EXPR_LESS, job->drained.items[i].store, job->seating->room.capacity);
    const Expr *is_exact = expr_all(job->arena, below, job->drained.count);
    add_firing(job, expr_and(job->arena, guard, is_exact), false);
    add_guesses(job, 0, expr_and(job->arena, guard, expr_not(job->arena, is_exact)));
}

Encoded firings_of(FiringWriter *job, const Transition *transition)
{
    job->touched.count = job->needs.count = job->fits.count = 0;
    job->assignments.count = job->drained.count = 0;
    job->result = (Encoded){};
    for (size_t i = 0; i < transition->uses.count; i++)
        tally_use(job, &transition->uses.items[i],
                  transition->uses.items[i].place == transition->source);
    for (size_t i = 0; i < job->touched.count; i++) {
        size_t store = job->touched.items[i];
        Tally *tally = &job->tallies[store];
        if (tally->counter)
            write_counter(job, &job->seating->stores.items[store], tally->counter);
        else
            write_thread(job, &job->seating->stores.items[store], tally);
        tally->is_touched = false;
    }
    for (size_t i = 0; i < transition->clauses.count; i++)
        need(job, clause_holds(job, transition->clauses.items[i]));
    need(job, transition->guard);
    const Expr *guard = job->result.ready =
        expr_all(job->arena, job->needs.items, job->needs.count);
    if (job->fits.count > 0)
        guard = expr_and(job->arena, guard, expr_all(job->arena, job->fits.items, job->fits.count));
    if (!expr_is_constant(guard, false))
        add_firings(job, guard);
    return job->result;
}
