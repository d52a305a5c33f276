/* Encodes an interleaved system, one local relation per event and session, and saturates it. */
#include "check/model.h"

#include "check/broadcasts.h"
#include "check/cycles.h"
#include "check/encode.h"
#include "check/pointers.h"
#include "check/summaries.h"
#include "check/symmetry.h"

#include <stdlib.h>

/* Where `applies` holds, the slot's next value obeys `effect`. */
typedef struct {
    size_t slot;
    Dd applies;
    Dd effect;
} Write;

/* Its lists are reused from one event to the next. */
typedef struct {
    Arena *scratch;
    Layout *layout;
    const Summaries *summaries;
    LIST(Write) writes;
    DdList parts;
    DdBitList written;
} Builder;

static Encoder encoder_for(const Builder *builder, size_t session)
{
    return (Encoder){builder->layout,
                     {.number = session ? session : 1},
                     .stand_ins = &builder->summaries->stand_ins};
}

static void add_write(Builder *builder, const Encoder *encoder, const Assignment *assignment,
                      size_t session, Dd applies)
{
    if (applies == DD_FALSE)
        return;
    size_t slot = system_slot(builder->layout->system, assignment->variable, session);
    Write write = {slot, applies, encode_assignment(encoder, slot, assignment->value)};
    LIST_PUSH(builder->scratch, &builder->writes, write);
}

static void add_assignment(Builder *builder, const Event *event, size_t own_session,
                           const Assignment *assignment)
{
    Layout *layout = builder->layout;
    const System *system = layout->system;
    Encoder own = encoder_for(builder, own_session);
    const Expr *named = assignment->session;
    if (named && expr_meaning(named)->kind == EXPR_SELF)
        named = nullptr;
    if (!system->variables.items[assignment->variable].per_session ||
        (event->per_session && !named)) {
        add_write(builder, &own, assignment, own_session, DD_TRUE);
    } else if (named) {
        Word session = encode_number(&own, named);
        LIST_PUSH(builder->scratch, &builder->parts,
                  word_between(layout->kernel, &session, 1, (int64_t)system->session_count));
        for (size_t target = 1; target <= system->session_count; target++)
            add_write(builder, &own, assignment, target, encode_session_is(&own, named, target));
    } else {
        for (size_t session = 1; session <= system->session_count; session++) {
            Encoder each = encoder_for(builder, session);
            add_write(builder, &each, assignment, session,
                      event->takes_part ? encode_condition(&each, event->takes_part) : DD_TRUE);
        }
    }
}

static int compare_writes(const void *left, const void *right)
{
    size_t first = ((const Write *)left)->slot;
    size_t second = ((const Write *)right)->slot;
    return (first > second) - (first < second);
}

static void add_effects(Builder *builder)
{
    Layout *layout = builder->layout;
    DdKernel *kernel = layout->kernel;
    Write *writes = builder->writes.items;
    size_t count = builder->writes.count;
    if (count > 1)
        qsort(writes, count, sizeof *writes, compare_writes);
    for (size_t i = 0; i < count;) {
        size_t slot = writes[i].slot;
        Dd assigned = DD_FALSE;
        Dd effect = DD_TRUE;
        for (; i < count && writes[i].slot == slot; i++) {
            assigned = dd_or(kernel, assigned, writes[i].applies);
            effect = dd_and(kernel, effect,
                            dd_ite(kernel, writes[i].applies, writes[i].effect, DD_TRUE));
        }
        if (assigned != DD_TRUE)
            effect = dd_ite(kernel, assigned, effect, encode_unchanged(layout, slot));
        LIST_PUSH(builder->scratch, &builder->parts, effect);
        for (unsigned weight = 0; weight < layout_width(layout, slot); weight++)
            LIST_PUSH(builder->scratch, &builder->written, layout_bit(layout, slot, weight));
    }
}

static Move encode_move(Builder *builder, size_t index, size_t session)
{
    DdKernel *kernel = builder->layout->kernel;
    const Event *event = &builder->layout->system->events.items[index];
    Encoder encoder = encoder_for(builder, session);
    DdMark mark = dd_mark(kernel);
    builder->writes.count = builder->parts.count = builder->written.count = 0;
    LIST_PUSH(builder->scratch, &builder->parts, encode_condition(&encoder, event->guard));
    for (size_t i = 0; i < event->assignments.count; i++)
        add_assignment(builder, event, session, &event->assignments.items[i]);
    add_effects(builder);
    Dd relation = dd_and_all(kernel, builder->parts.items, builder->parts.count);
    Dd writes = dd_cube(kernel, builder->written.items, builder->written.count);
    Dd enabled = dd_exists(kernel, relation, dd_to_next(kernel, writes));
    writes = summaries_widen(kernel, builder->summaries, writes);
    dd_release(kernel, mark, (Dd[]){relation, writes, enabled}, 3);
    return (Move){{relation, writes}, enabled, index, (uint32_t)session, true};
}

static bool can_copy(const Layout *layout, const Move *first)
{
    return layout_can_copy(layout, first->transition.relation) &&
           layout_can_copy(layout, first->transition.writes);
}

static Move copy_move(const Layout *layout, Move move, size_t session)
{
    move.transition.relation = layout_copy(layout, move.transition.relation, session);
    move.transition.writes = layout_copy(layout, move.transition.writes, session);
    move.enabled = layout_copy(layout, move.enabled, session);
    move.session = (uint32_t)session;
    return move;
}

/* Leaves room for one more. */
static MoveList encode_moves(Arena *arena, Layout *layout, const Summaries *summaries)
{
    const System *system = layout->system;
    Builder builder = {.scratch = arena_new(arena), .layout = layout, .summaries = summaries};
    const bool *on_cycle = events_on_cycles(builder.scratch, system);
    bool is_symmetric = system_is_symmetric(arena, system, (FairnessList){});
    MoveList moves = {.capacity = 1};
    for (size_t event = 0; event < system->events.count; event++)
        moves.capacity += system->events.items[event].per_session ? system->session_count : 1;
    moves.items = ARENA_ARRAY(arena, Move, moves.capacity);
    for (size_t event = 0; event < system->events.count; event++) {
        bool per_session = system->events.items[event].per_session;
        size_t last = per_session ? system->session_count : 0;
        Move first = encode_move(&builder, event, per_session);
        bool copies = per_session && is_symmetric && can_copy(layout, &first);
        for (size_t session = per_session; session <= last; session++) {
            Move move = session <= 1 ? first
                        : copies     ? copy_move(layout, first, session)
                                     : encode_move(&builder, event, session);
            move.on_cycle = on_cycle[event];
            if (move.enabled != DD_FALSE)
                moves.items[moves.count++] = move;
        }
    }
    arena_free(builder.scratch);
    return moves;
}

/* Taken within the reachable states, since elsewhere the guards of many threads tangle. */
static Dd stuck_states(Arena *arena, DdKernel *kernel, MoveList moves, Dd reachable)
{
    Arena *scratch = arena_new(arena);
    DdEvent *tests = ARENA_ARRAY(scratch, DdEvent, moves.count);
    for (size_t i = 0; i < moves.count; i++)
        tests[i] = (DdEvent){moves.items[i].enabled, DD_TRUE};
    Dd moving = dd_step(dd_events_new(kernel, scratch, tests, moves.count), DD_FORWARD, reachable);
    arena_free(scratch);
    return dd_and_not(kernel, reachable, moving);
}

/* One try at exploring a system. */
typedef struct {
    Arena *arena;
    const System *system;
    uint64_t work_limit;
    Model model;
} Attempt;

static void explore(void *context)
{
    Attempt *attempt = context;
    Arena *arena = attempt->arena;
    const System *system = attempt->system;
    Layout *layout = layout_by_session(arena, system);
    DdKernel *kernel = layout->kernel;
    dd_limit_work(kernel, attempt->work_limit);
    DdMark mark = dd_mark(kernel);
    Summaries summaries = summaries_find(arena, layout);
    MoveList list = encode_moves(arena, layout, &summaries);
    Model model = {.layout = layout, .moves = moves_of_list(arena, kernel, list)};
    model.has_summaries = summaries.bits.count > 0;
    model.initial =
        dd_keep(layout->roots, dd_and(kernel, encode_initial(layout), summaries.invariant));
    model.reachable = dd_keep(
        layout->roots, moves_closure(model.moves, DD_FORWARD, model.initial, summaries.invariant));
    model.stuck = dd_keep(layout->roots, stuck_states(arena, kernel, list, model.reachable));
    if (system->dead_ends_repeat && model.stuck != DD_FALSE)
        LIST_PUSH(arena, &model.moves->list,
                  (Move){{model.stuck, DD_TRUE}, model.stuck, NONE, 0, true});
    dd_release(kernel, mark, nullptr, 0);
    dd_limit_work(kernel, 0);
    attempt->model = model;
}

Model model_of_interleaved(Arena *arena, const System *system)
{
    enum { FIRST_WORK_FOR_A_SESSION = 5000, GROWTH = 3 };
    system = with_pointers_marked(arena, system);
    const System *rivals[] = {with_broadcasts_marked(arena, system), system};
    uint64_t limit = rivals[0] ? FIRST_WORK_FOR_A_SESSION * system->session_count : 0;
    /* Nothing in the text tells which encoding is the better, so they race. */
    for (size_t turn = !rivals[0];; turn = !turn) {
        Attempt attempt = {arena_new(arena), rivals[turn], .work_limit = limit};
        Stop stop = budget_try(arena_budget(arena), explore, &attempt);
        if (stop == STOP_NONE)
            return attempt.model;
        arena_free(attempt.arena);
        if (stop != STOP_LIMIT || limit == 0 || limit > UINT64_MAX / GROWTH)
            budget_stop(arena_budget(arena), stop);
        limit *= turn ? GROWTH : 1;
    }
}
