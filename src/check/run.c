#include "check/run.h"

#include "check/synchronous.h"
#include "check/thresholds.h"

#include <assert.h>

Run *run_new(Query *query, Arena *arena, Dd origins)
{
    Run *run = ARENA_NEW(arena, Run);
    *run = (Run){query, arena, origins, .bits = query->bits, .loop = NONE};
    run->now = ARENA_ARRAY(arena, bool, dd_bit_count(query->kernel));
    return run;
}

bool *run_copy_valuation(const Run *run, const bool *valuation)
{
    return arena_copy(run->arena, valuation, dd_bit_count(run->query->kernel), sizeof *valuation);
}

void run_start(Run *run, Dd set)
{
    if (run->start)
        return;
    dd_pick(run->query->kernel, dd_and(run->query->kernel, run->origins, set), run->now);
    run->start = run_copy_valuation(run, run->now);
}

Dd run_here(const Run *run)
{
    return run->start ? dd_minterm(run->query->kernel, run->bits, run->now) : run->origins;
}

void run_flip(const RunStep *step, bool *valuation)
{
    for (size_t i = 0; i < step->flipped.count; i++)
        valuation[step->flipped.items[i]] ^= true;
}

void run_truncate(Run *run, size_t count)
{
    while (run->steps.count > count)
        run_flip(&run->steps.items[--run->steps.count], run->now);
}

/* Finds a move that leads from one valuation to the other. The search goes down the list from
 * `*near`, since a path that is traced backward tends to meet its moves in that order. */
static RunStep step_between(const Run *run, const Moves *moves, const bool *before,
                            const bool *after, size_t *near)
{
    DdKernel *kernel = moves->kernel;
    RunStep step = {.event = NONE};
    for (DdBit bit = 0, count = (DdBit)dd_bit_count(kernel); bit < count; bit++)
        if (before[bit] != after[bit])
            LIST_PUSH(run->arena, &step.flipped, bit);
    if (moves->joint)
        return step;
    Dd flipped = dd_cube(kernel, step.flipped.items, step.flipped.count);
    for (size_t tried = 0;; tried++) {
        assert(tried < moves->list.count);
        *near = (*near ? *near : moves->list.count) - 1;
        const Move *move = &moves->list.items[*near];
        if (!dd_holds(kernel, move->enabled, before) ||
            !dd_implies(kernel, move->transition.writes, flipped))
            continue;
        Dd written = dd_minterm(kernel, move->transition.writes, after);
        if (dd_holds(kernel, dd_image(kernel, move->transition, DD_BACKWARD, written), before)) {
            step.event = move->event;
            step.session = move->session;
            return step;
        }
    }
}

void run_step(Run *run, PieceList pieces, Dd target)
{
    DdKernel *kernel = run->query->kernel;
    DdMark mark = dd_mark(kernel);
    Dd here = run_here(run);
    for (size_t i = 0;; i++) {
        assert(i < pieces.count);
        if (!dd_holds(kernel, pieces.items[i].sources, run->now))
            continue;
        Dd successors = moves_image(pieces.items[i].moves, DD_FORWARD, here, target);
        if (successors == DD_FALSE)
            continue;
        bool *before = run->now;
        size_t near = 0;
        run->now = run_copy_valuation(run, before);
        dd_pick(kernel, successors, run->now);
        RunStep step = step_between(run, pieces.items[i].moves, before, run->now, &near);
        LIST_PUSH(run->arena, &run->steps, step);
        break;
    }
    dd_release(kernel, mark, nullptr, 0);
}

typedef struct {
    Run *run;
    Moves *moves;
    Dd target;
    Dd within;
    DdList rings; /* the states first reached after each number of steps */
    bool found;
} Search;

static void spread_rings(void *context)
{
    Search *search = context;
    DdKernel *kernel = search->moves->kernel;
    Dd ring = dd_and(kernel, run_here(search->run), search->within);
    Dd seen = ring;
    DdRoots *roots = dd_roots_new(kernel, search->run->arena);
    DdMark mark = dd_mark(kernel);
    while (ring != DD_FALSE) {
        LIST_PUSH(search->run->arena, &search->rings, dd_keep(roots, ring));
        search->found = dd_intersects(kernel, ring, search->target);
        if (search->found)
            return;
        ring =
            dd_and_not(kernel, moves_image(search->moves, DD_FORWARD, ring, search->within), seen);
        seen = dd_or(kernel, seen, ring);
        dd_release(kernel, mark, (Dd[]){ring, seen}, 2);
    }
}

static void trace_rings_back(const Search *search)
{
    Run *run = search->run;
    DdKernel *kernel = search->moves->kernel;
    size_t length = search->rings.count - 1;
    size_t first = run->steps.count;
    size_t near = 0;
    for (size_t i = 0; i < length; i++)
        LIST_PUSH(run->arena, &run->steps, (RunStep){});
    dd_pick(kernel, dd_and(kernel, search->rings.items[length], search->target), run->now);
    bool *after = run_copy_valuation(run, run->now);
    bool *before = run_copy_valuation(run, run->now);
    for (size_t i = length; i-- > 0;) {
        DdMark mark = dd_mark(kernel);
        Dd reached = dd_minterm(kernel, run->bits, after);
        dd_pick(kernel, moves_image(search->moves, DD_BACKWARD, reached, search->rings.items[i]),
                before);
        run->steps.items[first + i] = step_between(run, search->moves, before, after, &near);
        run_flip(&run->steps.items[first + i], after);
        dd_release(kernel, mark, nullptr, 0);
    }
    if (!run->start)
        run->start = before;
}

/* Returns false if the search was given up as too costly. */
static bool search_breadth_first(Search *search)
{
    /* Among many sessions only a run of a few steps is within reach, so a long try is wasted. */
    enum { MANY_SESSIONS = 8, AMONG_MANY = 10000, FOR_EACH_OF_MANY = 100 };
    DdKernel *kernel = search->moves->kernel;
    Budget *budget = arena_budget(search->run->arena);
    uint64_t made = dd_statistics(kernel).nodes_made;
    size_t sessions = search->run->query->layout->system->session_count;
    uint64_t limit = made + (sessions < MANY_SESSIONS ? thresholds()->shortest_run_allowance
                                                      : AMONG_MANY + FOR_EACH_OF_MANY * sessions);
    uint64_t outer = dd_limit_work(kernel, search->moves->joint ? 0 : limit);
    Stop stop = budget_try(budget, spread_rings, search);
    dd_limit_work(kernel, outer);
    if (stop != STOP_NONE && stop != STOP_LIMIT)
        budget_stop(budget, stop);
    return stop == STOP_NONE;
}

static bool follow_saturation(Run *run, Moves *moves, Dd target, Dd within)
{
    DdKernel *kernel = moves->kernel;
    if (!run->start) {
        dd_pick(kernel, run->origins, run->now);
        bool is_single = dd_minterm(kernel, run->bits, run->now) == run->origins;
        Dd able = is_single ? within : moves_closure(moves, DD_BACKWARD, target, within);
        if (!dd_intersects(kernel, able, run->origins))
            return false;
        run_start(run, able);
    }
    DdPath path = {};
    if (!dd_short_path(moves_events(moves), target, within, run_copy_valuation(run, run->now),
                       run->arena, &path))
        return false;
    for (size_t i = 0; i < path.count && !dd_holds(kernel, target, run->now); i++) {
        const Move *move = &moves->list.items[path.items[i].event];
        RunStep step = {move->event, move->session, path.items[i].flipped, nullptr};
        LIST_PUSH(run->arena, &run->steps, step);
        run_flip(&step, run->now);
    }
    return true;
}

bool run_reach(Run *run, Moves *moves, Dd target, Dd within)
{
    if (target == DD_FALSE)
        return false;
    if (run->start && dd_holds(moves->kernel, target, run->now))
        return true;
    DdMark mark = dd_mark(moves->kernel);
    Search search = {run, moves, target, within, {}, false};
    if (!search_breadth_first(&search))
        search.found = follow_saturation(run, moves, target, within);
    else if (search.found)
        trace_rings_back(&search);
    dd_release(moves->kernel, mark, nullptr, 0);
    return search.found;
}

static ChangeList changes_of(const Run *run, Arena *arena, const RunStep *step, const bool *after,
                             int64_t *state)
{
    const Layout *layout = run->query->layout;
    ChangeList changes = {};
    for (size_t i = 0; i < step->flipped.count; i++) {
        size_t slot = layout_slot_of(layout, step->flipped.items[i]);
        if (slot == NONE)
            continue;
        int64_t value = layout_value(layout, slot, after);
        if (value != state[slot])
            LIST_PUSH(arena, &changes, (Change){slot, value});
        state[slot] = value;
    }
    return changes;
}

static const size_t *actions_of(const Run *run, Arena *arena, const RunStep *step,
                                const bool *before, const bool *after)
{
    if (!step->actions)
        return synchronous_actions(run->query->model->synchronous, arena, before, after, DD_TRUE);
    size_t components = run->query->layout->system->components.count;
    return arena_copy(arena, step->actions, components, sizeof *step->actions);
}

static size_t focus_of(const Run *run)
{
    const Query *query = run->query;
    size_t session = query->self.number;
    for (size_t i = 1; session == 0; i++)
        if (run->start[layout_mark(query->layout, query->self.mark, i)])
            session = i;
    return session;
}

static void insert_remark(Arena *arena, Trace *trace, Remark remark)
{
    size_t place = trace->remarks.count;
    LIST_PUSH(arena, &trace->remarks, remark);
    for (; place > 0 && trace->remarks.items[place - 1].at > remark.at; place--)
        trace->remarks.items[place] = trace->remarks.items[place - 1];
    trace->remarks.items[place] = remark;
}

Trace *run_trace(const Run *run, Arena *arena)
{
    const Layout *layout = run->query->layout;
    bool synchronous = run->query->model->synchronous;
    Trace *trace = ARENA_NEW(arena, Trace);
    *trace = (Trace){layout_state(layout, arena, run->start), .loop = run->loop,
                     .session = focus_of(run)};
    int64_t *state = layout_state(layout, run->arena, run->start);
    bool *before = run_copy_valuation(run, run->start);
    bool *after = run_copy_valuation(run, run->start);
    for (size_t i = 0; i < run->steps.count; i++) {
        const RunStep *taken = &run->steps.items[i];
        run_flip(taken, after);
        Step step = {taken->event, taken->session, nullptr,
                     changes_of(run, arena, taken, after, state)};
        if (synchronous)
            step = (Step){NONE, 0, actions_of(run, arena, taken, before, after), step.changes};
        run_flip(taken, before);
        LIST_PUSH(arena, &trace->steps, step);
    }
    for (size_t i = 0; i < run->remarks.count; i++)
        insert_remark(arena, trace, run->remarks.items[i]);
    return trace;
}
