/* Tries for a fair loop through the present state. If its component has none, the run goes on to
 * what was missing, which lies in a lower component. The lowest ones in the core are all fair. */
#include "check/lasso.h"

#include <assert.h>

/* What the loop so far has seen of a condition, as sets of marked sessions. */
typedef struct {
    Dd requested;
    Dd answered;
} Tally;

typedef struct {
    Run *run;
    const FairSearch *search;
    DdKernel *kernel;
    Dd state_bits;  /* without the marks */
    Dd one_mark;    /* true if no condition is per session */
    size_t first;   /* the loop's first step */
    size_t counted; /* the steps before this one are in the tallies */
    Tally *tallies;
} Loop;

static void count_new_steps(Loop *loop)
{
    DdKernel *kernel = loop->kernel;
    Run *run = loop->run;
    ConditionList conditions = loop->search->conditions;
    bool *valuation = run_copy_valuation(run, run->now);
    for (size_t at = run->steps.count; conditions.count > 0 && at-- > loop->counted;) {
        const RunStep *step = &run->steps.items[at];
        run_flip(step, valuation);
        Dd state = dd_minterm(kernel, loop->state_bits, valuation);
        for (size_t i = 0; i < conditions.count; i++) {
            const Condition *condition = &conditions.items[i];
            Tally *tally = &loop->tallies[i];
            if (dd_implies(kernel, loop->one_mark, tally->answered))
                continue;
            Dd response =
                labels_apply(loop->search->labels, dd_restrict(kernel, condition->response, state),
                             step->event, step->session);
            tally->answered = dd_or(kernel, tally->answered, dd_restrict(kernel, response, state));
            tally->requested =
                dd_or(kernel, tally->requested, dd_restrict(kernel, condition->request, state));
        }
    }
    loop->counted = run->steps.count;
}

/* The steps that the loop still needs, with the run's marks set on the session that needs them.
 * Returns false if it needs none. */
static bool find_missing(Loop *loop, PieceList *missing)
{
    count_new_steps(loop);
    for (size_t i = 0; i < loop->search->conditions.count; i++) {
        const Tally *tally = &loop->tallies[i];
        Dd owed = dd_and_not(loop->kernel, tally->requested, tally->answered);
        owed = dd_and(loop->kernel, owed, loop->one_mark);
        if (owed != DD_FALSE) {
            dd_pick(loop->kernel, owed, loop->run->now);
            *missing = loop->search->responses[i];
            return true;
        }
    }
    return false;
}

static bool visit(const Loop *loop, PieceList wanted, Dd within)
{
    DdKernel *kernel = loop->kernel;
    DdMark mark = dd_mark(kernel);
    Dd marks = dd_exists(kernel, loop->run->bits, loop->state_bits);
    within = dd_and(kernel, within, dd_minterm(kernel, marks, loop->run->now));
    bool found = run_reach(loop->run, loop->search->moves,
                           pieces_into(kernel, wanted, within, within), within);
    if (found)
        run_step(loop->run, wanted, within);
    dd_release(kernel, mark, nullptr, 0);
    return found;
}

/* Returns false, with the steps that cannot be had in `*wanted`, if there is no fair loop here. */
static bool try_loop(Loop *loop, Dd core, PieceList *wanted)
{
    Run *run = loop->run;
    Moves *moves = loop->search->moves;
    Dd home = dd_minterm(loop->kernel, loop->state_bits, run->now);
    Dd returning = moves_closure(moves, DD_BACKWARD, home, core);
    do {
        do {
            if (!visit(loop, *wanted, returning))
                return false;
        } while (find_missing(loop, wanted));
        bool closed = run_reach(run, moves, home, returning);
        assert(closed);
    } while (find_missing(loop, wanted));
    return true;
}

void lasso_close(Run *run, const FairSearch *search, Dd core)
{
    Layout *layout = run->query->layout;
    DdKernel *kernel = layout->kernel;
    Loop loop = {run, search, kernel, run->bits, .one_mark = DD_TRUE};
    for (size_t i = 0; i < search->conditions.count; i++) {
        if (search->conditions.items[i].per_session) {
            loop.one_mark = layout_one_mark(layout, MARK_FAIRNESS);
            run->bits = dd_and(kernel, run->bits, layout_mark_bits(layout, MARK_FAIRNESS));
        }
    }
    for (bool closed = false; !closed;) {
        DdMark mark = dd_mark(kernel);
        PieceList wanted = {&(Piece){DD_TRUE, search->moves}, 1, 0};
        loop.first = loop.counted = run->steps.count;
        loop.tallies = ARENA_ARRAY(run->arena, Tally, search->conditions.count);
        closed = try_loop(&loop, core, &wanted);
        if (!closed) {
            run_truncate(run, loop.first);
            bool descended = visit(&loop, wanted, core);
            assert(descended);
        }
        dd_release(kernel, mark, nullptr, 0);
    }
    run->loop = loop.first;
}
