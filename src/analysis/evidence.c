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

/* The run is itself the path that the outermost quantifier asks for. */
static bool bears_out(Arena *arena, const System *system, const Trace *trace, const Expr *formula,
                      bool holds)
{
    for (formula = expr_meaning(formula); formula->kind == EXPR_NOT; holds = !holds)
        formula = expr_meaning(formula->operands[0]);
    if (formula->kind == (holds ? EXPR_SOME_PATH : EXPR_ALL_PATHS))
        formula = formula->operands[0];
    Shown shown = timeline_shows(timeline_new(arena, system, trace, formula), formula)[0];
    return shown & (holds ? SHOWS_TRUE : SHOWS_FALSE);
}

const char *evidence_flaw(Arena *arena, const System *system, const Claim *claim, bool holds,
                          const Trace *trace)
{
    if (!interpreter_replays(arena, system, trace))
        return "internal error: the engine gave a trace that the model does not allow";
    if (claim->kind == CLAIM_HOLDS && trace->loop != NONE &&
        !evidence_loop_is_fair(arena, system, trace, system->fairness))
        return "internal error: the engine gave a trace whose loop is not fair";
    Arena *scratch = arena_new(arena);
    bool shows = claim->kind == CLAIM_NEVER || claim->kind == CLAIM_SOMETIMES
                     ? ends_in(scratch, system, trace, claim->formula)
                     : bears_out(scratch, system, trace, claim->formula, holds);
    arena_free(scratch);
    return shows ? NULL : "internal error: the engine gave a trace that does not bear it out";
}

bool evidence_can_name(const Expr *formula)
{
    bool is_binder = formula->kind >= EXPR_FORALL && formula->kind <= EXPR_COUNT;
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
    if (!(formula->uses & USES_OPEN_STEP) ||
        (formula->kind >= EXPR_PREVIOUSLY && formula->kind <= EXPR_SINCE))
        return false;
    for (size_t i = 0; i < formula->count; i++)
        if (evidence_is_about_next_step(formula->operands[i]))
            return true;
    return formula->kind == EXPR_STEP;
}
