#include "analysis/evidence.h"

#include "analysis/timeline.h"
#include "system/interpreter.h"

static bool somewhere(Timeline *run, const Expr *formula, Shown wanted, Shown mask)
{
    const Shown *values = timeline_shows(run, formula);
    for (size_t i = 0; i < run->length; i++)
        if ((values[i] & mask) == wanted)
            return true;
    return false;
}

static bool loop_meets(Arena *arena, const System *system, const Trace *loop, int64_t *state,
                       const Fairness *condition)
{
    Timeline run = {arena_new(arena), system, loop, .length = loop->steps.count};
    run.state = state;
    bool met = somewhere(&run, condition->response, SHOWS_TRUE, SHOWS_TRUE) ||
               (condition->request && !somewhere(&run, condition->request, 0, SHOWS_FALSE));
    arena_free(run.arena);
    return met;
}

bool evidence_loop_is_fair(Arena *arena, const System *system, const Trace *trace,
                           FairnessList fairness)
{
    Arena *scratch = arena_new(arena);
    Trace loop = {.start = interpreter_state_at(scratch, system, trace, trace->loop)};
    loop.steps.items = trace->steps.items + trace->loop;
    loop.steps.count = trace->steps.count - trace->loop;
    int64_t *state = interpreter_state_at(scratch, system, &loop, 0);
    bool fair = true;
    for (size_t i = 0; i < fairness.count && fair; i++) {
        const Fairness *condition = &fairness.items[i];
        unsigned uses =
            condition->response->uses | (condition->request ? condition->request->uses : 0);
        size_t sessions = uses & USES_SELF ? system->session_count : 1;
        for (loop.session = 1; loop.session <= sessions && fair; loop.session++)
            fair = loop_meets(scratch, system, &loop, state, condition);
    }
    arena_free(scratch);
    return fair;
}

/* The condition is met by the last state or by the last step. */
static bool ends_in(Arena *arena, const System *system, const Trace *trace, const Expr *condition)
{
    Timeline *run = timeline_new(arena, system, trace, condition);
    if (trace->loop != NONE)
        return somewhere(run, condition, SHOWS_TRUE, SHOWS_TRUE);
    const Shown *values = timeline_shows(run, condition);
    size_t last = trace->steps.count;
    return values[last] & SHOWS_TRUE ||
           (last > 0 && condition->uses & USES_OPEN_STEP && values[last - 1] & SHOWS_TRUE);
}

static bool shows_at(Arena *arena, const System *system, const Trace *trace, size_t at,
                     const Expr *formula, bool holds)
{
    Shown shown = timeline_shows(timeline_new(arena, system, trace, formula), formula)[at];
    return shown & (holds ? SHOWS_TRUE : SHOWS_FALSE);
}

/* The run is itself the path that the outermost quantifier asks for. */
static bool bears_out(Arena *arena, const System *system, const Trace *trace, const Expr *formula,
                      bool holds)
{
    for (formula = expr_meaning(formula); formula->kind == EXPR_NOT; holds = !holds)
        formula = expr_meaning(formula->operands[0]);
    if (formula->kind == (holds ? EXPR_SOME_PATH : EXPR_ALL_PATHS))
        formula = formula->operands[0];
    return shows_at(arena, system, trace, 0, formula, holds);
}

/* The first `at` steps of `run`, and then `branch`: a branch keeps the past that led to it. */
static const Trace *with_its_past(Arena *arena, const Trace *run, size_t at, const Trace *branch)
{
    Trace *whole = ARENA_NEW(arena, Trace);
    *whole = trace_continued(arena, run, at, branch);
    for (size_t i = 0; i < branch->remarks.count; i++) {
        LIST_PUSH(arena, &whole->remarks, branch->remarks.items[i]);
        whole->remarks.items[i].at += at;
    }
    return whole;
}

/* Common knowledge fails along a chain of look-alike states, and only the last refutes its operand.
 */
static bool passes_doubt_on(const Remark *doubt)
{
    for (size_t i = 0; i < doubt->branch->remarks.count; i++) {
        const Remark *next = &doubt->branch->remarks.items[i];
        if (next->formula == doubt->formula && next->at == doubt->branch_at && !next->holds)
            return doubt->formula->kind == EXPR_COMMON_KNOWLEDGE;
    }
    return false;
}

/* Each branch must give its operator's operand the value that the remark claims for the operator. A
 * strategy that keeps to its goal on every outcome may be shown on an unfair one. */
static bool branches_bear_out(Arena *arena, const System *system, const Trace *trace, bool is_fair)
{
    for (size_t i = 0; i < trace->remarks.count; i++) {
        const Remark *remark = &trace->remarks.items[i];
        if (!remark->branch)
            continue;
        bool is_doubt = remark->kind == REMARK_LOOK_ALIKE;
        size_t at = is_doubt ? remark->branch_at : remark->at;
        const Trace *whole = with_its_past(
            arena, is_doubt ? &(Trace){remark->branch->start, .session = trace->session} : trace,
            is_doubt ? 0 : at, remark->branch);
        bool is_win = remark->kind == REMARK_STRATEGY && remark->holds;
        if (is_fair && !is_win && whole->loop != NONE &&
            !evidence_loop_is_fair(arena, system, whole, system->fairness))
            return false;
        if (!passes_doubt_on(remark) &&
            !shows_at(arena, system, whole, at, remark->formula->operands[0], remark->holds))
            return false;
        if (!branches_bear_out(arena, system, whole, is_fair))
            return false;
    }
    return true;
}

const char *evidence_flaw(Arena *arena, const System *system, const Claim *claim, bool holds,
                          const Trace *trace)
{
    bool is_fair = claim->kind == CLAIM_HOLDS;
    if (!interpreter_replays(arena, system, trace))
        return "internal error: the engine gave a trace that the model does not allow";
    if (is_fair && trace->loop != NONE &&
        !evidence_loop_is_fair(arena, system, trace, system->fairness))
        return "internal error: the engine gave a trace whose loop is not fair";
    Arena *scratch = arena_new(arena);
    const char *flaw = nullptr;
    if (claim->kind == CLAIM_NEVER || claim->kind == CLAIM_SOMETIMES
            ? !ends_in(scratch, system, trace, claim->formula)
            : !bears_out(scratch, system, trace, claim->formula, holds))
        flaw = "internal error: the engine gave a trace that does not bear it out";
    else if (!branches_bear_out(scratch, system, trace, is_fair))
        flaw = "internal error: the engine gave a branch that does not bear its formula out";
    arena_free(scratch);
    return flaw;
}

bool evidence_can_name(const Expr *formula)
{
    bool is_binder = expr_is_binder(formula);
    if (formula->kind == EXPR_CONSTANT || (formula->text && !is_binder))
        return true;
    if (formula->kind < EXPR_ADD || formula->kind == EXPR_STEP || formula->kind == EXPR_AGENT ||
        (is_binder && !formula->text))
        return false;
    for (size_t i = 0; i < formula->count; i++)
        if (!evidence_can_name(formula->operands[i]))
            return false;
    return true;
}

bool evidence_is_about_next_step(const Expr *formula)
{
    if (!(formula->uses & USES_OPEN_STEP) || expr_is_past_operator(formula))
        return false;
    for (size_t i = 0; i < formula->count; i++)
        if (evidence_is_about_next_step(formula->operands[i]))
            return true;
    return formula->kind == EXPR_STEP;
}
