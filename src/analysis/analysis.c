#include "analysis/analysis.h"

#include "analysis/evidence.h"
#include "analysis/scrutiny.h"
#include "analysis/straighten.h"
#include "system/interpreter.h"

const char *stop_text(Stop stop)
{
    static const char *const texts[] = {
        [STOP_NONE] = "done",
        [STOP_BAD_INPUT] = "the input was refused",
        [STOP_MEMORY] = "out of memory",
        [STOP_TIME] = "out of time",
        [STOP_CANCELLED] = "interrupted",
        [STOP_LIMIT] = "past one of the limits that the manual states",
    };
    return texts[stop];
}

static bool is_named(const StringList *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (string_equal(names->items[i], name))
            return true;
    return false;
}

static Result blank_result(const Requirement *requirement, size_t index)
{
    return (Result){requirement->name,     requirement->kind,         requirement->text,
                    requirement->position, .obstacle = "not checked", .pump_start = NONE,
                    .requirement = index};
}

Outcome outcome_prepare(Arena *arena, Diagnostics *diagnostics, const LoadedModel *model,
                        const StringList *only)
{
    Outcome outcome = {.protocol = model->protocol, .system = model->system};
    StringList names = {};
    for (size_t i = 0; i < model->requirements->count; i++) {
        const Requirement *requirement = &model->requirements->items[i];
        if (requirement->kind == REQUIREMENT_ADVICE)
            continue;
        LIST_PUSH(arena, &names, requirement->name);
        if (only->count == 0 || is_named(only, requirement->name))
            LIST_PUSH(arena, &outcome.results, blank_result(requirement, i));
    }
    for (size_t i = 0; i < only->count; i++)
        if (!is_named(&names, only->items[i]))
            diagnostics_fail(diagnostics, (Position){}, "use a name from the table of verdicts",
                             "%s has no check or property named `%s`", model->file, only->items[i]);
    return outcome;
}

const Requirement *analysis_requirement(const Analysis *analysis, const Result *result)
{
    return &analysis->requirements->items[result->requirement];
}

Vouched analysis_decide(const Analysis *analysis, Arena *arena, const Claim *claim, Want want)
{
    budget_poll(arena_budget(arena));
    if (analysis->fit)
        return capacity_decide(analysis->fit, arena, claim, want);
    Answer answer = checker_decide(analysis->checker, arena, claim, want);
    return (Vouched){answer.holds ? VERDICT_HOLDS : VERDICT_FAILS, nullptr, answer.trace};
}

static void note_stop(Analysis *analysis, Stop stop)
{
    if (analysis->stop == STOP_NONE)
        analysis->stop = stop;
}

/* The work on one claim of one result. */
typedef struct {
    Analysis *analysis;
    Result *result;
    const Claim *claim;
    Want want;
    Verdict verdict;
    const char *reason; /* why it is unknown */
} Attempt;

/* Where tokens wait says more than that they do. */
static bool explain_dead_end(const Analysis *analysis, Result *result)
{
    const Outcome *outcome = analysis->outcome;
    if (analysis_requirement(analysis, result)->treatment != TREATMENT_DEAD_ENDS)
        return false;
    Arena *arena = analysis->arena;
    const int64_t *last =
        interpreter_state_at(arena, outcome->system, result->trace, result->trace->steps.count);
    if (!interpreter_is_dead_end(arena, outcome->system, last))
        return false;
    WaitList waits = protocol_explain_deadlock(arena, outcome->protocol, last);
    for (size_t i = 0; i < waits.count; i++)
        LIST_PUSH(arena, &result->findings,
                  (Finding){waits.items[i].text, waits.items[i].node, waits.items[i].position});
    return waits.count > 0;
}

static void record_failure(const Attempt *attempt, const Claim *claim, const Trace *trace)
{
    Arena *arena = attempt->analysis->arena;
    const System *system = attempt->analysis->outcome->system;
    Result *result = attempt->result;
    if (claim->agent != NONE && result->kind == REQUIREMENT_CHECK && (trace || !result->blamed))
        result->blamed = system_agent_text(arena, system, claim->agent, trace ? trace->session : 0);
    if (trace && explain_dead_end(attempt->analysis, result))
        return;
    if (claim->failure)
        LIST_PUSH(arena, &result->findings,
                  (Finding){claim->failure, claim->node, claim->position});
    const char *intrusion = trace ? evidence_intrusion(arena, system, claim, trace) : nullptr;
    if (intrusion)
        LIST_PUSH(arena, &result->findings, (Finding){.text = intrusion, .node = NONE});
}

static void try_claim(void *context)
{
    Attempt *attempt = context;
    Arena *arena = attempt->analysis->arena;
    Vouched vouched = analysis_decide(attempt->analysis, arena, attempt->claim, attempt->want);
    attempt->verdict = vouched.verdict;
    attempt->reason = vouched.reason;
    Straightened shown = straighten(attempt->analysis, attempt->claim, vouched);
    if (shown.trace) {
        const char *flaw = evidence_flaw(arena, attempt->analysis->outcome->system, &shown.claim,
                                         vouched.verdict == VERDICT_HOLDS, shown.trace);
        if (flaw) {
            attempt->verdict = VERDICT_UNKNOWN;
            attempt->reason = flaw;
            return;
        }
        attempt->result->trace = shown.trace;
        attempt->result->formula = shown.claim.formula;
    }
    if (shown.note)
        LIST_PUSH(arena, &attempt->result->notes, shown.note);
    if (vouched.verdict == VERDICT_FAILS)
        record_failure(attempt, &shown.claim, shown.trace);
}

static void try_verdict(void *context)
{
    Attempt *attempt = context;
    Analysis *analysis = attempt->analysis;
    attempt->verdict =
        analysis_decide(analysis, analysis->arena, attempt->claim, WANT_VERDICT).verdict;
}

static void record_bare_failure(void *context)
{
    const Attempt *attempt = context;
    record_failure(attempt, attempt->claim, nullptr);
}

/* A verdict must not be lost for want of a trace. Memory comes back after a failed attempt but time
 * does not, so under a time limit the verdict is sought first. */
static Stop settle_claim(Attempt *attempt)
{
    Budget *budget = arena_budget(attempt->analysis->arena);
    if (budget->deadline > 0 && attempt->want != WANT_VERDICT) {
        Stop stop = budget_try(budget, try_verdict, attempt);
        if (stop || (attempt->verdict == VERDICT_HOLDS && attempt->want == WANT_COUNTEREXAMPLE))
            return stop;
    }
    size_t findings = attempt->result->findings.count;
    Stop stop = budget_try(budget, try_claim, attempt);
    if ((stop == STOP_MEMORY || stop == STOP_LIMIT) && attempt->verdict == VERDICT_UNKNOWN)
        budget_try(budget, try_verdict, attempt);
    if (stop && attempt->verdict == VERDICT_FAILS && attempt->result->findings.count == findings)
        budget_try(budget, record_bare_failure, attempt);
    return stop;
}

/* Returns the first stop that cost a verdict or a trace. */
static Stop decide_claims(Analysis *analysis, Result *result)
{
    const Requirement *requirement = analysis_requirement(analysis, result);
    Stop first_stop = STOP_NONE;
    result->verdict = VERDICT_HOLDS;
    result->obstacle = nullptr;
    for (size_t i = 0; i < requirement->claims.count; i++) {
        Attempt attempt = {analysis, result, .claim = &requirement->claims.items[i]};
        attempt.want = result->kind == REQUIREMENT_PROPERTY ? WANT_ANY_EVIDENCE
                       : result->trace                      ? WANT_VERDICT
                                                            : WANT_COUNTEREXAMPLE;
        Stop stop = settle_claim(&attempt);
        first_stop = first_stop ? first_stop : stop;
        if (attempt.verdict == VERDICT_FAILS) {
            result->verdict = VERDICT_FAILS;
            result->obstacle = stop && !result->trace ? stop_text(stop) : nullptr;
        } else if (attempt.verdict == VERDICT_UNKNOWN && result->verdict == VERDICT_HOLDS) {
            result->verdict = VERDICT_UNKNOWN;
            result->obstacle = stop ? stop_text(stop) : attempt.reason;
        }
    }
    return first_stop;
}

static void take_bounded(void *context)
{
    const Attempt *attempt = context;
    const Fit *fit = attempt->analysis->fit;
    const Result *bounded = &fit->bounded;
    Result *result = attempt->result;
    if (bounded->trace &&
        !interpreter_replays(attempt->analysis->arena, &fit->protocol->system, bounded->trace)) {
        result->obstacle = "internal error: the run that piles tokens up does not replay";
        return;
    }
    result->verdict = bounded->verdict;
    result->findings = bounded->findings;
    result->notes = bounded->notes;
    result->trace = bounded->trace;
    result->pump_start = result->trace ? bounded->pump_start : NONE;
    result->obstacle = result->verdict == VERDICT_UNKNOWN ? fit->inexact : nullptr;
}

static Stop decide_bounded(Analysis *analysis, Result *result)
{
    Stop stop = budget_try(arena_budget(analysis->arena), take_bounded,
                           &(Attempt){analysis, .result = result});
    if (stop)
        result->obstacle = stop_text(stop);
    return stop;
}

/* Works on a result from the beginning, for at most `seconds` unless that is 0. What an earlier try
 * has found is replaced only by as much. */
static void try_result(Analysis *analysis, size_t index, double seconds)
{
    Budget *budget = arena_budget(analysis->arena);
    Result *result = &analysis->outcome->results.items[index];
    Result fresh = blank_result(analysis_requirement(analysis, result), result->requirement);
    analysis->announce(analysis->context, STAGE_DECIDING, index);
    double start = budget_clock();
    double deadline = budget->deadline;
    if (seconds > 0 && start + seconds < deadline)
        budget->deadline = start + seconds;
    bool is_bounded = analysis_requirement(analysis, result)->treatment == TREATMENT_CAPACITY;
    fresh.stop = is_bounded ? decide_bounded(analysis, &fresh) : decide_claims(analysis, &fresh);
    budget->deadline = deadline;
    double spent = result->seconds + budget_clock() - start;
    if (result->verdict == VERDICT_UNKNOWN ||
        (fresh.verdict != VERDICT_UNKNOWN && (fresh.trace || !result->trace)))
        *result = fresh;
    result->seconds = spent;
}

static void conclude(Analysis *analysis, size_t index)
{
    const Result *result = &analysis->outcome->results.items[index];
    if (result->verdict == VERDICT_UNKNOWN)
        note_stop(analysis, result->stop);
    analysis->announce(analysis->context, STAGE_DECIDED, index);
}

/* 0 if there is no time limit. */
static double seconds_left(const Analysis *analysis)
{
    double deadline = arena_budget(analysis->arena)->deadline;
    return deadline > 0 ? deadline - budget_clock() : 0;
}

/* Under a time limit a hard result must not starve those after it. So each first gets a short try,
 * all of them a third of the time. Each that needs more then gets half of what is left, and the
 * last all of it. Results are announced in their order. */
static void decide_results(Analysis *analysis)
{
    const Result *results = analysis->outcome->results.items;
    size_t count = analysis->outcome->results.count;
    double short_try = count ? seconds_left(analysis) / 3 / (double)count : 0;
    size_t concluded = 0;
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_alone = i + 1 == count && waiting == 0;
        try_result(analysis, i, is_alone ? 0 : short_try);
        waiting += results[i].stop == STOP_TIME;
        if (waiting == 0)
            conclude(analysis, concluded++);
    }
    for (size_t i = concluded; i < count; i++) {
        if (results[i].stop == STOP_TIME)
            try_result(analysis, i, --waiting ? seconds_left(analysis) / 2 : 0);
        conclude(analysis, i);
    }
}

static bool is_exact(const Analysis *analysis)
{
    return !analysis->fit || !analysis->fit->inexact;
}

static void count_states(void *context)
{
    Analysis *analysis = context;
    if (is_exact(analysis))
        analysis->outcome->reachable_states =
            checker_state_count(analysis->checker, analysis->arena);
}

static void require_faithful_fairness(const Analysis *analysis)
{
    FairnessList fairness = analysis->outcome->system->fairness;
    for (size_t i = 0; i < fairness.count; i++) {
        Claim claim = {CLAIM_NEVER, fairness.items[i].discrepancy, .node = NONE, .agent = NONE};
        if (claim.formula &&
            analysis_decide(analysis, analysis->arena, &claim, WANT_VERDICT).verdict !=
                VERDICT_HOLDS)
            diagnostics_fail(analysis->diagnostics, fairness.items[i].position,
                             "name the act without arguments, as in `fair Accept`",
                             "this condition depends on the past, since its act may come when the "
                             "commitment's content has never been possible");
    }
}

/* With no fair path every A would hold. */
static void require_fair_starts(const Analysis *analysis)
{
    const System *system = analysis->outcome->system;
    if (system->fairness.count == 0 || checker_all_starts_fair(analysis->checker))
        return;
    Position position = system->fairness.items[0].position;
    const char *hint = "weaken or remove a fairness condition";
    if (system->unfair_start_is_error && is_exact(analysis))
        diagnostics_fail(analysis->diagnostics, position, hint,
                         "no run from an initial state of %s is fair", analysis->model->name);
    if (checker_some_start_fair(analysis->checker))
        diagnostics_warn(analysis->diagnostics, position, hint,
                         "some initial states start no fair run, and are not checked");
    else
        diagnostics_warn(analysis->diagnostics, position, hint,
                         "no initial state starts a fair run, so properties hold vacuously");
}

/* It never stops the budget. */
static void decide_all(void *context)
{
    Analysis *analysis = context;
    budget_try(arena_budget(analysis->arena), count_states, analysis);
    analysis->announce(analysis->context, STAGE_EXPLORED, NONE);
    decide_results(analysis);
    analysis->outcome->statistics = checker_statistics(analysis->checker);
    if (analysis->scrutinises) {
        analysis->announce(analysis->context, STAGE_SCRUTINISING, NONE);
        scrutinise(analysis);
    }
}

typedef struct {
    Analysis *analysis;
    BudgetWork *work;
    void *context;
} Errand;

static void run_errand(void *context)
{
    const Errand *errand = context;
    Analysis *analysis = errand->analysis;
    if (!analysis->checker)
        analysis->checker = checker_new(analysis->engine, analysis->outcome->system);
    require_faithful_fairness(analysis);
    require_fair_starts(analysis);
    errand->work(errand->context);
}

static void explore(void *context)
{
    Analysis *analysis = ((Errand *)context)->analysis;
    Outcome *outcome = analysis->outcome;
    Budget *budget = arena_budget(analysis->arena);
    budget_poll(budget);
    analysis->requirements = analysis->model->requirements;
    analysis->engine = arena_new(analysis->arena);
    outcome->system = analysis->model->system;
    if (analysis->model->protocol) {
        const Fit *fit = capacity_fit(analysis->engine, analysis->model->protocol->net);
        analysis->fit = fit;
        analysis->engine = fit->checker_arena;
        analysis->checker = fit->checker;
        analysis->requirements = &fit->protocol->requirements;
        outcome->protocol = fit->protocol;
        outcome->system = &fit->protocol->system;
        outcome->is_infinite = fit->is_infinite;
    }
    size_t stack_bytes = checker_stack_bytes(outcome->system);
    Stop stop = stack_bytes <= analysis->stack_bytes
                    ? budget_try(budget, run_errand, context)
                    : budget_try_on_stack(budget, stack_bytes, run_errand, context);
    if (stop)
        budget_stop(budget, stop);
}

Stop analysis_explore(Analysis *analysis, BudgetWork *work, void *context)
{
    Stop stop =
        budget_try(arena_budget(analysis->arena), explore, &(Errand){analysis, work, context});
    arena_free(analysis->engine);
    return stop;
}

void analysis_abandon(Analysis *analysis, Stop stop)
{
    Outcome *outcome = analysis->outcome;
    note_stop(analysis, stop);
    outcome->is_refused = stop == STOP_BAD_INPUT;
    for (size_t i = 0; i < outcome->results.count; i++)
        outcome->results.items[i].obstacle = stop_text(stop);
    if (outcome->is_refused)
        return;
    analysis->announce(analysis->context, STAGE_EXPLORED, NONE);
    for (size_t i = 0; i < outcome->results.count; i++)
        analysis->announce(analysis->context, STAGE_DECIDED, i);
}

void analysis_run(Analysis *analysis)
{
    analysis->started = budget_clock();
    analysis->announce(analysis->context, STAGE_EXPLORING, NONE);
    Stop stop = analysis_explore(analysis, decide_all, analysis);
    if (stop)
        analysis_abandon(analysis, stop);
    analysis->outcome->seconds = budget_clock() - analysis->started;
}
