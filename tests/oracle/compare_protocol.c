#include "oracle/compare_protocol.h"

#include "oracle/protocol_space.h"

#include <string.h>

typedef struct {
    Comparison comparison;
    const Protocol *protocol;
    ProtocolSpace *space;
    const RunGraph *fair_runs;
} Trial;

static void explore(void *context)
{
    Trial *trial = context;
    Arena *arena = trial->comparison.arena;
    trial->space = protocol_explore(arena, trial->protocol);
    if (!trial->space->is_unbounded)
        trial->fair_runs = run_graph_fair_part(arena, run_graph_of(arena, &trial->space->kripke));
}

static bool every_start_is_fair(const Trial *trial)
{
    size_t fair_starts = 0;
    for (size_t i = 0; i < trial->fair_runs->vertices.count; i++)
        fair_starts += trial->fair_runs->vertices.items[i].initial;
    return fair_starts == trial->space->kripke.initial_count;
}

/* One formula, with memory of its own. */
typedef struct {
    const Trial *trial;
    ProtocolSpace space;
    const Term *formula;
    const troth_trace *trace;
    bool holds;
    bool trace_is_right;
} Question;

static Question question_of(const Trial *trial, const Term *formula)
{
    Question question = {.trial = trial, .space = *trial->space, .formula = formula};
    question.space.arena = arena_new(trial->comparison.arena);
    return question;
}

static void answer(void *context)
{
    Question *question = context;
    Arena *arena = question->space.arena;
    question->holds = true;
    for (Scope scope = {}; question->holds && scope.session < question->trial->protocol->sessions;
         scope.session++) {
        Judge judge = {arena, question->trial->fair_runs};
        Claim *claim = protocol_claim(&question->space, scope, question->formula);
        question->holds = judge_holds(&judge, claim_all_paths(arena, claim));
    }
}

static bool changes_match(const ProtocolSpace *space, const troth_step *step,
                          const Configuration *before, const Configuration *after)
{
    const Protocol *protocol = space->protocol;
    for (int variable = 0; variable < (int)protocol->variables.count; variable++) {
        Sort sort = protocol->variables.items[variable].domain.sort;
        for (int session = 0; session < protocol->sessions; session++) {
            int value = after->values[variable][session];
            if (value == before->values[variable][session])
                continue;
            const char *name = protocol_variable_name(space->arena, protocol, variable, session);
            bool told = false;
            for (size_t i = 0; i < step->change_count; i++)
                told |=
                    string_ends_with(step->changes[i].name, name) &&
                    string_equal(step->changes[i].value, literal_text(space->arena, sort, value));
            if (!told)
                return false;
        }
    }
    return true;
}

static bool step_matches(const ProtocolSpace *space, const troth_step *step, size_t transition)
{
    const Move *move = &space->found.moves.items[transition];
    int session = step->session > 0 ? (int)step->session - 1 : 0;
    if (step->is_silent != !move->action || (step->session > 0 && move->sessions != 1U << session))
        return false;
    if (move->action &&
        !(string_equal(step->action, protocol_first_line(space->arena, move->action)) &&
          string_equal(step->agent, protocol_agent_name(space->arena, space->protocol,
                                                        move->action->lane, session))))
        return false;
    size_t source = space->kripke.transitions.items[transition].source;
    return changes_match(space, step, &space->states.items[source], &move->after);
}

static ToldRun told_run(const ProtocolSpace *space, const troth_trace *trace)
{
    ToldRun run = {.loop = troth_trace_loop(trace)};
    for (size_t step = 0; step < troth_trace_length(trace); step++) {
        bool *matches = ARENA_ARRAY(space->arena, bool, space->found.moves.count);
        for (size_t i = 0; i < space->found.moves.count; i++)
            matches[i] = step_matches(space, troth_trace_step(trace, step), i);
        LIST_PUSH(space->arena, &run.matches, matches);
    }
    return run;
}

/* A counterexample to `A p` must refute p, and a witness to `E p` must satisfy it. */
static void follow_trace(void *context)
{
    Question *question = context;
    const ProtocolSpace *space = &question->space;
    ToldRun run = told_run(space, question->trace);
    const Term *path = question->formula;
    if (path->kind == (question->holds ? TERM_SOME_PATH : TERM_ALL_PATHS))
        path = path->left;
    for (Scope scope = {}; !question->trace_is_right && scope.session < space->protocol->sessions;
         scope.session++) {
        Judge judge = {space->arena, question->trial->fair_runs};
        Claim *claim = protocol_claim(space, scope, path);
        question->trace_is_right =
            judge_run_shows(&judge, &run, question->holds ? claim : claim_not(space->arena, claim));
    }
}

static void compare_trace(Comparison *comparison, Question *question, const troth_result *result)
{
    question->trace = troth_result_trace(result);
    if (!question->trace) {
        /* Under a time limit troth may keep a verdict and give up on its trace. */
        if (!comparison_seconds() &&
            question->formula->kind == (question->holds ? TERM_SOME_PATH : TERM_ALL_PATHS))
            comparison_disagree(comparison, "missing trace", "troth gives no run");
    } else if (naive_attempt(question->space.arena, follow_trace, question)) {
        if (!question->trace_is_right)
            comparison_disagree(comparison, "trace", "the run does not show the verdict\n%s",
                                troth_details_text(comparison->model));
        comparison->tally->traces++;
    }
}

static void compare_properties(Trial *trial)
{
    Comparison *comparison = &trial->comparison;
    const TermList *properties = &trial->protocol->properties;
    for (size_t i = 0; i < properties->count && !comparison->subject; i++) {
        Question question = question_of(trial, properties->items[i]);
        const troth_result *result = comparison_result(comparison, i, properties->count);
        if (naive_attempt(question.space.arena, answer, &question)) {
            compare_formula(comparison, result, question.holds);
            compare_trace(comparison, &question, result);
        } else {
            comparison->tally->formulae_skipped++;
        }
        arena_free(question.space.arena);
    }
}

static void compare_commitments_kept(Trial *trial)
{
    bool kept = true;
    for (int i = 0; i < (int)trial->protocol->commitments.count; i++) {
        Term violated = {.kind = TERM_VIOLATED, .value = i};
        Term sometime = {.kind = TERM_EVENTUALLY, .left = &violated};
        Term never = {.kind = TERM_NOT, .left = &sometime};
        Question question = question_of(trial, &never);
        bool answered = naive_attempt(question.space.arena, answer, &question);
        arena_free(question.space.arena);
        if (!answered)
            return;
        kept &= question.holds;
    }
    compare_check(&trial->comparison, "commitments-kept", kept);
}

static void compare_checks(Trial *trial)
{
    Comparison *comparison = &trial->comparison;
    const ProtocolSpace *space = trial->space;
    compare_check(comparison, "bounded", true);
    compare_check(comparison, "no-deadlock", protocol_never_deadlocks(space));
    compare_check(comparison, "can-finish", protocol_can_always_finish(space));
    compare_check(comparison, "no-dead-action", protocol_performs_every_action(space));
    compare_check(comparison, "in-range", !space->found.leaves_range);
    bool collide = protocol_tokens_collide(space);
    if (collide || !protocol_tokens_converge(space))
        compare_check(comparison, "safe", !collide);
    if (trial->protocol->commitments.count > 0) {
        compare_check(comparison, "commitments-well-used", protocol_uses_commitments_well(space));
        compare_commitments_kept(trial);
    }
}

static void expect_refusal_as_unfair(Comparison *comparison)
{
    size_t count = troth_diagnostic_count(comparison->job);
    if (comparison->model)
        comparison_disagree(comparison, "unfair start", "troth accepts the model");
    else if (!strstr(troth_diagnostic_at(comparison->job, count - 1).message, "fair"))
        comparison_require_model(comparison);
    else
        comparison->tally->models_refused++;
}

Comparison compare_protocol(Arena *arena, const Protocol *protocol, Tally *tally)
{
    Trial trial = {.comparison = {.arena = arena}, .protocol = protocol};
    if (!naive_attempt(arena, explore, &trial)) {
        tally->models_skipped++;
        return trial.comparison;
    }
    ProtocolText text = protocol_text(arena, protocol);
    if (trial.space->is_unbounded)
        text.properties.count = 0;
    trial.comparison = comparison_start(arena, tally, "case.puml", text.diagram, text.declarations,
                                        text.properties);
    if (trial.comparison.is_out_of_time)
        return trial.comparison;
    if (trial.space->is_unbounded) {
        if (trial.comparison.model)
            compare_check(&trial.comparison, "bounded", false);
        else
            expect_refusal_as_unfair(&trial.comparison);
    } else if (!every_start_is_fair(&trial)) {
        expect_refusal_as_unfair(&trial.comparison);
    } else if (comparison_require_model(&trial.comparison)) {
        compare_state_count(&trial.comparison, trial.space->states.count);
        compare_checks(&trial);
        compare_properties(&trial);
    }
    return trial.comparison;
}
