/* Verdicts from a system that is not exactly its diagram.
 *
 * Saturating counters lose nothing until a step takes a token from one and guesses what is left. So
 * every run of the diagram is a run of the system, and every run of the system with no guess is one
 * of the diagram. A step whose meaning is not modelled is no real step either, and once one can
 * happen the diagram may have runs that the system lacks.
 *
 * Each formula therefore has a lower bound, which implies it, and an upper bound, which it implies.
 * The verdict is unknown only if the first fails and the second holds. */
#include "analysis/capacity.h"

#include "analysis/pump.h"
#include "logic/rewrite.h"
#include "protocol/seating.h"

typedef struct {
    Arena *arena;
    const Fit *fit;
    const Expr *unreal;     /* the next step guesses, or is in doubt */
    bool is_fair;           /* quantifiers range over fair paths only */
    bool drains;            /* the bounds use that tokens cannot drain for ever, which costs more */
    bool has_endless_paths; /* so that it could help */
    ExprMemo bounds[2];     /* by side */
} Bounder;

typedef enum { LOWER, UPPER } Side;

static const Expr *bound(Bounder *job, const Expr *formula, Side side);

static Side opposite(Side side)
{
    return side == LOWER ? UPPER : LOWER;
}

static const Expr *no_knowledge(Side side)
{
    return expr_bool(side == UPPER);
}

static bool has_open_future(const Expr *formula)
{
    return formula->uses & USES_OPEN_FUTURE;
}

/* Writes a path formula as `*before U *goal`, if it is one that a finite run settles. Without
 * fairness any finite run goes on somehow, so what follows it does not matter. */
static bool is_reachability(const Bounder *job, const Expr *path, const Expr **before,
                            const Expr **goal)
{
    const Expr *top = expr_meaning(path);
    bool is_negated = top->kind == EXPR_NOT;
    top = is_negated ? expr_meaning(top->operands[0]) : top;
    if (job->is_fair || (is_negated ? top->kind != EXPR_ALWAYS
                                    : top->kind != EXPR_EVENTUALLY && top->kind != EXPR_UNTIL))
        return false;
    *before = top->count == 2 ? top->operands[0] : expr_bool(true);
    *goal = top->operands[top->count - 1];
    *goal = is_negated ? expr_not(job->arena, *goal) : *goal;
    return !has_open_future(*before) && !has_open_future(*goal);
}

static const Expr *on_a_real_path(const Bounder *job, const Expr *path)
{
    Arena *arena = job->arena;
    const Expr *real = expr_not(arena, job->unreal);
    const Expr *before;
    const Expr *goal;
    if (is_reachability(job, path, &before, &goal))
        return expr_binary(arena, EXPR_UNTIL, expr_and(arena, real, before), goal);
    return expr_and(arena, expr_unary(arena, EXPR_ALWAYS, real), path);
}

/* Adds what is true of every path of the diagram, but not of every path of the system. */
static const Expr *without_endless_draining(Bounder *job, const Expr *path)
{
    const Expr *before;
    const Expr *goal;
    if (is_reachability(job, path, &before, &goal))
        return path;
    job->has_endless_paths = true;
    if (!job->drains)
        return path;
    const Expr *pause = expr_not(job->arena, job->fit->draining.drains);
    return expr_and(
        job->arena, path,
        expr_unary(job->arena, EXPR_ALWAYS, expr_unary(job->arena, EXPR_EVENTUALLY, pause)));
}

/* In these two, `path` is already a bound. */
static const Expr *bound_some_path(Bounder *job, const Expr *path, Side side)
{
    if (side == UPPER && !job->fit->is_understood)
        return no_knowledge(side);
    return expr_unary(job->arena, EXPR_SOME_PATH,
                      side == LOWER ? on_a_real_path(job, path)
                                    : without_endless_draining(job, path));
}

static const Expr *bound_all_paths(Bounder *job, const Expr *path, Side side)
{
    return expr_not(job->arena, bound_some_path(job, expr_not(job->arena, path), opposite(side)));
}

static const Expr *bound_operands(Bounder *job, const Expr *formula, Side side)
{
    const Expr **operands = ARENA_ARRAY(job->arena, const Expr *, formula->count);
    bool changed = false;
    for (size_t i = 0; i < formula->count; i++) {
        bool flips = expr_negates_operand(formula, i);
        operands[i] = bound(job, formula->operands[i], flips ? opposite(side) : side);
        changed |= operands[i] != formula->operands[i];
    }
    return changed ? expr_rebuild(job->arena, formula, operands) : formula;
}

static bool is_exact(Bounder *job, const Expr *formula)
{
    for (size_t i = 0; i < formula->count; i++)
        if (bound(job, formula->operands[i], LOWER) != formula->operands[i])
            return false;
    return true;
}

/* The operators that are neither monotone nor antitone in their operands. */
static const Expr *bound_mixed(Bounder *job, const Expr *formula, Side side)
{
    Arena *arena = job->arena;
    if (is_exact(job, formula))
        return formula;
    if (formula->kind != EXPR_IFF && formula->kind != EXPR_SO)
        return no_knowledge(side);
    const Expr *left = formula->operands[0];
    const Expr *right = formula->operands[1];
    const Expr *forth = expr_binary(arena, EXPR_IMPLIES, left, right);
    return bound(job,
                 formula->kind == EXPR_SO
                     ? expr_and(arena, left, expr_unary(arena, EXPR_NEXT, forth))
                     : expr_and(arena, forth, expr_binary(arena, EXPR_IMPLIES, right, left)),
                 side);
}

static bool stays_possible(const Expr *formula)
{
    const ExprKind operators[] = {EXPR_ALL_PATHS, EXPR_ALWAYS, EXPR_SOME_PATH, EXPR_EVENTUALLY};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (formula->kind != operators[i])
            return false;
        formula = expr_meaning(formula->operands[0]);
    }
    return true;
}

/* For AG EF p it is enough that EF p surely holds wherever draining comes to an end. */
static const Expr *stays_possible_by_draining(Bounder *job, const Expr *possible)
{
    const Expr *hope =
        expr_or(job->arena, job->fit->draining.can_drain, bound(job, possible, LOWER));
    return expr_unary(job->arena, EXPR_ALL_PATHS, expr_unary(job->arena, EXPR_ALWAYS, hope));
}

static const Expr *find_bound(Bounder *job, const Expr *formula, Side side)
{
    ExprKind kind = formula->kind;
    if (kind == EXPR_SOME_PATH)
        return bound_some_path(job, bound(job, formula->operands[0], side), side);
    if (side == LOWER && job->fit->is_understood && !job->is_fair && stays_possible(formula))
        return stays_possible_by_draining(job, expr_meaning(formula->operands[0])->operands[0]);
    if (kind == EXPR_ALL_PATHS)
        return bound_all_paths(job, bound(job, formula->operands[0], side), side);
    /* More runs only make an agent know less; and what it knows is at least true. */
    if (kind >= EXPR_EVERYONE_KNOWS && kind <= EXPR_EVERYWHERE) {
        if (side == UPPER)
            return bound_all_paths(job, bound(job, formula->operands[0], side), side);
        const Expr *known = bound_operands(job, formula, side);
        return job->fit->is_understood ? expr_rebuild(job->arena, known, known->operands)
                                       : expr_bool(false);
    }
    if (kind == EXPR_IFF || kind == EXPR_SO || kind == EXPR_COUNT || kind < EXPR_NOT)
        return bound_mixed(job, formula, side);
    return bound_operands(job, formula, side);
}

/* Returns the formula itself just if it speaks of one path alone. */
static const Expr *bound(Bounder *job, const Expr *formula, Side side)
{
    if (!(formula->uses & USES_MODALITY))
        return formula;
    const Expr *known = expr_recall(&job->bounds[side], formula);
    if (known)
        return known;
    return expr_remember(job->arena, &job->bounds[side], formula, find_bound(job, formula, side));
}

static Answer decide_as(const Bounder *job, Checker *checker, const Claim *claim,
                        const Expr *formula, Want want)
{
    Claim asked = *claim;
    asked.kind = claim->kind == CLAIM_SOMETIMES ? CLAIM_NEVER : claim->kind;
    asked.formula = formula;
    return checker_decide(checker, job->arena, &asked, want);
}

/* Leaving steps out makes dead ends, which must not pass for the diagram's. */
static const Expr *with_real_dead_ends(void *context, const Expr *condition)
{
    const Bounder *job = context;
    Arena *arena = job->arena;
    if (condition->kind != EXPR_STUCK)
        return expr_rewrite_operands(arena, condition, with_real_dead_ends, context);
    const Protocol *protocol = job->fit->protocol;
    const Expr *moves = expr_any(arena, protocol->enabled, protocol->net->transitions.count);
    return expr_not(arena, system_quantify(arena, &protocol->system, EXPR_EXISTS, moves));
}

static Answer never_while_counts_fit(Bounder *job, const Claim *claim, Want want)
{
    const Fit *fit = job->fit;
    Truncation *truncation = fit->truncation;
    if (!truncation->checker) {
        Room room = fit->protocol->seating->room;
        room.saturates = false;
        truncation->protocol = protocol_encode(fit->checker_arena, fit->protocol->net, room);
        truncation->checker = checker_new(fit->checker_arena, &truncation->protocol->system);
    }
    const Expr *condition = with_real_dead_ends(job, claim->formula);
    Answer never = decide_as(job, truncation->checker, claim, condition, want);
    if (never.trace) {
        Trace *carried = pump_carry_over(job->arena, truncation->protocol, never.trace,
                                         never.trace->steps.count, fit->protocol);
        carried->remarks = never.trace->remarks;
        never.trace = carried;
    }
    return never;
}

/* The search that covers every run with no guess has to remember the past, which is slow if the
 * counters are many, and so have a low ceiling. The run's last step only has to be possible. */
static Answer never_on_a_real_run(Bounder *job, const Claim *claim, Want want)
{
    const Fit *fit = job->fit;
    const Expr *surely = bound(job, claim->formula, LOWER);
    if (fit->is_understood && surely == claim->formula) {
        Answer never = never_while_counts_fit(job, claim, want);
        if (!never.holds || fit->protocol->seating->room.capacity < CEILING_OF_FEW)
            return never;
    }
    Arena *arena = job->arena;
    const Expr *strayed =
        expr_unary(arena, EXPR_PREVIOUSLY, expr_unary(arena, EXPR_ONCE, job->unreal));
    return decide_as(job, fit->checker, claim, expr_and(arena, surely, expr_not(arena, strayed)),
                     want);
}

/* The verdict is on whether some run meets the claim's condition. */
static Vouched decide_reachable(Bounder *job, const Claim *claim, Want want)
{
    const Expr *possibly = bound(job, claim->formula, UPPER);
    if (decide_as(job, job->fit->checker, claim, possibly, WANT_VERDICT).holds)
        return (Vouched){.verdict = job->fit->is_understood ? VERDICT_FAILS : VERDICT_UNKNOWN};
    Answer never = never_on_a_real_run(job, claim, want);
    return (Vouched){.verdict = never.holds ? VERDICT_UNKNOWN : VERDICT_HOLDS,
                     .trace = never.trace};
}

static Vouched decide_formula(Bounder *job, const Claim *claim, Want want)
{
    Checker *checker = job->fit->checker;
    const Expr *formula = claim->formula;
    if (expr_is_path_formula(formula))
        formula = expr_unary(job->arena, EXPR_ALL_PATHS, formula);
    Want witness = want == WANT_ANY_EVIDENCE ? want : WANT_VERDICT;
    Answer surely = decide_as(job, checker, claim, bound(job, formula, LOWER), witness);
    if (surely.holds)
        return (Vouched){.verdict = VERDICT_HOLDS, .trace = surely.trace};
    Answer possibly = decide_as(job, checker, claim, bound(job, formula, UPPER),
                                want == WANT_VERDICT ? want : WANT_COUNTEREXAMPLE);
    if (possibly.holds)
        return (Vouched){.verdict = VERDICT_UNKNOWN};
    return (Vouched){.verdict = VERDICT_FAILS, .trace = possibly.trace};
}

static Vouched decide_inexactly(const Fit *fit, Arena *arena, const Claim *claim, Want want)
{
    const Protocol *protocol = fit->protocol;
    if (protocol->net->start.doubt != NONE)
        return (Vouched){.verdict = VERDICT_UNKNOWN};
    const Bounder fresh = {.arena = arena,
                           .fit = fit,
                           .unreal = expr_or(arena, protocol->guesses, protocol->is_in_doubt),
                           .is_fair =
                               claim->kind == CLAIM_HOLDS && protocol->system.fairness.count > 0};
    Bounder job = fresh;
    if (claim->kind == CLAIM_SOMETIMES)
        return decide_reachable(&job, claim, want == WANT_ANY_EVIDENCE ? want : WANT_VERDICT);
    if (claim->kind == CLAIM_NEVER) {
        Vouched reached = decide_reachable(&job, claim, want);
        if (reached.verdict != VERDICT_UNKNOWN)
            reached.verdict = reached.verdict == VERDICT_HOLDS ? VERDICT_FAILS : VERDICT_HOLDS;
        return reached;
    }
    Vouched result = decide_formula(&job, claim, want);
    if (result.verdict != VERDICT_UNKNOWN || !job.has_endless_paths)
        return result;
    job = fresh;
    job.drains = true;
    return decide_formula(&job, claim, want);
}

/* A handler that only an unmodelled construct sets off is not known to be dead. */
static bool is_beyond_model(const Net *net, const Claim *claim)
{
    return claim->kind == CLAIM_SOMETIMES && claim->node != NONE &&
           net->is_beyond_model[flow_node_station(net->flow, claim->node)];
}

/* The built-in checks speak of one instance at a time. A formula speaks of every run, and the
 * system lacks those in which instances overlap. */
static const Fit *fit_for(const Fit *fit, Arena *arena, const Claim *claim)
{
    Claim apart = {CLAIM_NEVER, fit->protocol->instances_overlap, .node = NONE, .agent = NONE};
    if (claim->kind != CLAIM_HOLDS || !fit->is_understood ||
        expr_is_constant(apart.formula, false) ||
        checker_decide(fit->checker, arena, &apart, WANT_VERDICT).holds)
        return fit;
    Fit *lacking = arena_copy(arena, fit, 1, sizeof *fit);
    lacking->is_understood = false;
    lacking->inexact = "it depends on runs in which instances overlap, which are not explored";
    return lacking;
}

Vouched capacity_decide(const Fit *fit, Arena *arena, const Claim *claim, Want want)
{
    fit = fit_for(fit, arena, claim);
    Vouched result;
    if (fit->inexact) {
        result = decide_inexactly(fit, arena, claim, want);
        result.reason = fit->inexact;
    } else {
        Answer answer = checker_decide(fit->checker, arena, claim, want);
        result = (Vouched){answer.holds ? VERDICT_HOLDS : VERDICT_FAILS, nullptr, answer.trace};
    }
    const Net *net = fit->protocol->net;
    if (result.verdict == VERDICT_FAILS && is_beyond_model(net, claim))
        result = (Vouched){
            .verdict = VERDICT_UNKNOWN,
            .reason = string_format(arena, "only what is not modelled leads to %s",
                                    graph_describe_node(arena, net->flow->graph, claim->node))};
    return result;
}
