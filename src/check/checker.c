#include "check/check.h"

#include "check/assumption.h"
#include "check/describe.h"
#include "check/evidence.h"
#include "check/formula.h"
#include "check/symmetry.h"
#include "logic/instances.h"

/* A list of fairness conditions that has been assumed. Analyses go back and forth between a few. */
typedef struct {
    FairnessList fairness;
    bool is_symmetric;
    const Assumption *assumption; /* nullptr until a claim needs it */
} Premise;

struct Checker {
    Arena *arena;
    const System *system;
    Model model;
    TagIndex tags;
    Assumption unfair;
    Shadows shadows;
    Solutions solutions;
    LIST(Premise) premises; /* the first assumes nothing */
    size_t assumed;

    /* What the call in progress holds, or one that was stopped. */
    Arena *work;
    DdMark mark;
};

size_t checker_stack_bytes(const System *system)
{
    enum { FORMULA_BYTES = (UNDER_ADDRESS_SANITIZER ? 24 : 6) << 20, SPARE_BITS = 4096 };
    return FORMULA_BYTES + dd_stack_bytes(SPARE_BITS + layout_depth(system));
}

static bool same_fairness(FairnessList left, FairnessList right)
{
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i].request != right.items[i].request ||
            left.items[i].response != right.items[i].response)
            return false;
    return left.count == right.count;
}

void checker_assume(Checker *checker, FairnessList fairness)
{
    size_t index = 0;
    while (index < checker->premises.count &&
           !same_fairness(checker->premises.items[index].fairness, fairness))
        index++;
    if (index == checker->premises.count) {
        fairness.items =
            arena_copy(checker->arena, fairness.items, fairness.count, sizeof(Fairness));
        LIST_PUSH(checker->arena, &checker->premises,
                  (Premise){fairness,
                            system_is_symmetric(checker->arena, checker->system, fairness),
                            fairness.count ? nullptr : &checker->unfair});
    }
    checker->assumed = index;
}

Checker *checker_new(Arena *arena, const System *system)
{
    Checker *checker = ARENA_NEW(arena, Checker);
    checker->arena = arena;
    checker->model = system->composition == COMPOSE_SYNCHRONOUS
                         ? model_of_synchronous(arena, system)
                         : model_of_interleaved(arena, system);
    checker->system = checker->model.layout->system;
    checker->tags = tag_index_new(arena, system);
    checker->unfair.labels = (Labels){arena, checker->model.layout, .tags = &checker->tags};
    checker->unfair.states = checker->model.reachable;
    checker->solutions =
        (Solutions){checker->model.layout->arena, .kernel = checker->model.layout->kernel};
    checker->unfair.solutions = &checker->solutions;
    checker->shadows = (Shadows){checker->model.layout, checker->model.reachable, {}};
    checker->unfair.shadows = checker->model.synchronous ? nullptr : &checker->shadows;
    checker->mark = dd_mark(checker->model.layout->kernel);
    checker_assume(checker, (FairnessList){});
    checker_assume(checker, system->fairness);
    return checker;
}

/* Drops what the last piece of work held, and returns an arena for the next. */
static Arena *fresh_work(Checker *checker)
{
    arena_free(checker->work);
    checker->work = nullptr;
    dd_release(checker->model.layout->kernel, checker->mark, nullptr, 0);
    checker->work = arena_new(checker->model.layout->arena);
    return checker->work;
}

static const Assumption *assumption_of(Checker *checker, Premise *premise)
{
    if (!premise->assumption) {
        premise->assumption = assumption_new(fresh_work(checker), &checker->model, &checker->unfair,
                                             premise->fairness);
        checker->work = nullptr;
    }
    return premise->assumption;
}

const char *checker_state_count(Checker *checker, Arena *arena)
{
    const Layout *layout = checker->model.layout;
    return dd_count(layout->kernel, arena, checker->model.reachable, layout->state_bits);
}

CheckerStatistics checker_statistics(Checker *checker)
{
    const Layout *layout = checker->model.layout;
    DdKernel *kernel = layout->kernel;
    DdStatistics effort = dd_statistics(kernel);
    return (CheckerStatistics){2 * layout->first[system_slot_count(checker->system)],
                               dd_size(kernel, checker->model.reachable), effort.peak_nodes,
                               effort.nodes_made};
}

static Dd fair_states_assumed(Checker *checker)
{
    return assumption_of(checker, &checker->premises.items[checker->assumed])->states;
}

bool checker_all_starts_fair(Checker *checker)
{
    return dd_implies(checker->model.layout->kernel, checker->model.initial,
                      fair_states_assumed(checker));
}

bool checker_some_start_fair(Checker *checker)
{
    return checker->assumed == 0 ||
           dd_intersects(checker->model.layout->kernel, checker->model.initial,
                         fair_states_assumed(checker));
}

const Expr *checker_describe(Checker *checker, Arena *arena, const Expr *formula)
{
    const Assumption *assumption =
        assumption_of(checker, &checker->premises.items[checker->assumed]);
    Query *query =
        query_new(fresh_work(checker), &checker->model, assumption, (Session){.number = 1});
    Dd states = query_without_mirrors(query, formula_states(query, formula));
    return describe_states(arena, query->layout, states, assumption->states);
}

/* A claim on its way to a verdict. Every kind is decided by looking for a run: one that refutes it
 * or, for CLAIM_SOMETIMES, one that confirms it. */
typedef struct {
    Checker *checker;
    Arena *arena;
    const Claim *claim;
    const Assumption *assumption;
    bool is_about_start; /* the formula must hold initially; otherwise a run to it is sought */
    bool wants_run;
    bool wants_witness;
    const Trace *trace;
} Job;

/* The plan that shows, from a state, that a formula has a truth value there. */
static Plan *plan_to_show(Query *query, const Expr *formula, bool holds)
{
    const Expr *bare = expr_meaning(formula);
    if (bare->kind == EXPR_NOT && !expr_is_path_formula(bare))
        return plan_to_show(query, bare->operands[0], !holds);
    if (bare->kind == (holds ? EXPR_SOME_PATH : EXPR_ALL_PATHS) &&
        expr_is_path_formula(bare->operands[0]))
        return plan_for(query, (Goal){bare->operands[0], holds}, (PathRange)bare->id);
    return plan_for(query, (Goal){formula, holds},
                    expr_is_path_formula(formula) ? PATHS_INFINITE : PATHS_MAY_END);
}

/* A plan that refutes the formula from some initial state, or nullptr. */
static Plan *refutation(Query *query, const Expr *formula)
{
    const Expr *bare = expr_meaning(formula);
    if (bare->kind != EXPR_AND || expr_is_path_formula(bare)) {
        Plan *plan = plan_to_show(query, formula, false);
        return plan_can_start(query, plan) ? plan : nullptr;
    }
    Plan *plan = nullptr;
    for (size_t i = 0; !plan && i < bare->count; i++)
        plan = refutation(query, bare->operands[i]);
    return plan;
}

/* Whether a formula has this truth value because some path exists. */
static bool has_witness(const Expr *formula, bool holds)
{
    formula = expr_meaning(formula);
    if (!(formula->uses & USES_MODALITY) || expr_is_path_formula(formula))
        return false;
    if (formula->kind == EXPR_CAN_ENFORCE)
        return holds;
    if (formula->kind == EXPR_SOME_PATH || formula->kind == EXPR_ALL_PATHS)
        return holds == (formula->kind == EXPR_SOME_PATH);
    for (size_t i = 0;
         formula->kind >= EXPR_NOT && formula->kind <= EXPR_IMPLIES && i < formula->count; i++) {
        bool negates = expr_negates_operand(formula, i);
        if (has_witness(formula->operands[i], holds != negates))
            return true;
    }
    return false;
}

static void record(Job *job, Query *query, Plan *plan)
{
    Trace *trace = evidence_for(query, job->arena, plan);
    if (query->self.number != 0 && !(job->claim->formula->uses & USES_SELF))
        trace->session = 0;
    job->trace = trace;
}

static bool finds_run_in(Job *job, const Expr *formula, Session self)
{
    Checker *checker = job->checker;
    Query *query = query_new(fresh_work(checker), &checker->model, job->assumption, self);
    if (job->wants_run)
        query->formula_arena = job->arena;
    formula = expand_quantifiers(query->formula_arena, formula, checker->system->session_count,
                                 &query->lists_sessions);
    query->asked_at_start = job->is_about_start ? formula : nullptr;
    Plan *plan = job->is_about_start ? refutation(query, formula)
                                     : plan_to_reach(query, (Goal){formula, true});
    bool found = plan && (job->is_about_start || plan_can_start(query, plan));
    if (found && job->wants_run)
        record(job, query, plan);
    if (!found && job->wants_witness && !job->trace && query->initial != DD_FALSE &&
        has_witness(formula, true))
        record(job, query, plan_to_show(query, formula, true));
    return found;
}

/* Where nothing tells sessions apart, "every session" is each one that the formula has singled out
 * so far, and one more. */
static bool finds_run_by_symmetry(Job *job, const Expr *formula, size_t singled_out, unsigned depth)
{
    enum { DEEPEST = 3 };
    size_t sessions = job->checker->system->session_count;
    for (size_t session = 1; depth < DEEPEST && session <= singled_out + 1; session++) {
        const Expr *instance = instantiate_universal(job->arena, formula, job->is_about_start,
                                                     expr_int(job->arena, (int64_t)session));
        if (!instance)
            break;
        if (finds_run_by_symmetry(job, instance, session > singled_out ? session : singled_out,
                                  depth + 1))
            return true;
        if (session > singled_out || session == sessions)
            return false;
    }
    return finds_run_in(job, formula, (Session){.number = 1});
}

static bool finds_run(Job *job, bool is_symmetric)
{
    const System *system = job->checker->system;
    const Expr *formula = job->claim->formula;
    bool has_self = formula->uses & USES_SELF;
    if (system->session_count == 1)
        return finds_run_in(job, formula, (Session){.number = 1});
    if (is_symmetric && formula_is_symmetric(job->arena, system, formula))
        return finds_run_by_symmetry(job, formula, has_self, 0);
    const Expr *instance = has_self
                               ? formula
                               : instantiate_universal(job->arena, formula, job->is_about_start,
                                                       system_self_expr(job->arena, system));
    return instance ? finds_run_in(job, instance, (Session){.mark = MARK_FOCUS})
                    : finds_run_in(job, formula, (Session){.number = 1});
}

Answer checker_decide(Checker *checker, Arena *arena, const Claim *claim, Want want)
{
    Premise *premise = &checker->premises.items[claim->kind == CLAIM_HOLDS ? checker->assumed : 0];
    bool confirms = claim->kind == CLAIM_SOMETIMES;
    bool is_about_start = claim->kind == CLAIM_HOLDS || claim->kind == CLAIM_HOLDS_WITHOUT_FAIRNESS;
    Job job = {checker,
               arena,
               claim,
               assumption_of(checker, premise),
               is_about_start,
               .wants_run = want >= (confirms ? WANT_ANY_EVIDENCE : WANT_COUNTEREXAMPLE),
               .wants_witness = is_about_start && want == WANT_ANY_EVIDENCE};
    bool found = finds_run(&job, premise->is_symmetric);
    fresh_work(checker);
    return (Answer){found == confirms, job.trace};
}
