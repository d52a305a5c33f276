#include "analysis/straighten.h"

#include "analysis/evidence.h"
#include "logic/print.h"

/* Whether showing this value of an operator takes its operands at one point each, and not at all.
 */
static bool asks_for_one_point(const Expr *formula, bool holds)
{
    switch (formula->kind) {
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_IMPLIES:
    case EXPR_NEXT:
        return true;
    case EXPR_FORALL:
    case EXPR_ALWAYS:
        return !holds;
    case EXPR_EXISTS:
    case EXPR_EVENTUALLY:
        return holds;
    default:
        return formula->kind == EXPR_WRITTEN && formula->id == WRITTEN_DEFINE;
    }
}

/* Drops the path quantifiers for which the run itself may be the path. A run on which the result
 * has the value `holds` gives `formula` that value too. */
static const Expr *on_one_run(Arena *arena, const Expr *formula, bool holds)
{
    if (formula->kind == (holds ? EXPR_SOME_PATH : EXPR_ALL_PATHS))
        return on_one_run(arena, formula->operands[0], holds);
    if (!(formula->uses & USES_BRANCHING) || !asks_for_one_point(formula, holds))
        return formula;
    budget_poll(arena_budget(arena));
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, formula->count);
    for (size_t i = 0; i < formula->count; i++)
        operands[i] =
            on_one_run(arena, formula->operands[i], holds != expr_negates_operand(formula, i));
    return formula->kind == EXPR_WRITTEN ? operands[0] : expr_rebuild(arena, formula, operands);
}

static bool has_one_branch(const Trace *trace)
{
    size_t branches = 0;
    for (size_t i = 0; i < trace->remarks.count; i++)
        branches += trace->remarks.items[i].kind == REMARK_BRANCH;
    return branches == 1 && trace->loop == NONE;
}

typedef struct {
    const Analysis *analysis;
    Verdict verdict;
    Straightened found;
} Search;

static void seek_straight_run(void *context)
{
    Search *search = context;
    Arena *arena = search->analysis->arena;
    bool holds = search->verdict == VERDICT_HOLDS;
    Claim claim = search->found.claim;
    claim.formula = expr_unary(arena, holds ? EXPR_SOME_PATH : EXPR_ALL_PATHS,
                               on_one_run(arena, claim.formula, holds));
    if (!expr_is_path_formula(claim.formula->operands[0]))
        return;
    Vouched vouched = analysis_decide(search->analysis, arena, &claim, WANT_ANY_EVIDENCE);
    if (vouched.verdict == search->verdict && vouched.trace)
        search->found = (Straightened){claim, vouched.trace, nullptr};
    else if (!holds && vouched.verdict == VERDICT_HOLDS && evidence_can_name(claim.formula))
        search->found.note = string_format(
            arena,
            "No single run shows this failure: an inner `A` or `E` chooses the next step anew. "
            "`%s` speaks of one run at a time, and holds.",
            expr_print(arena, claim.formula));
}

Straightened straighten(const Analysis *analysis, const Claim *claim, Vouched vouched)
{
    Search search = {analysis, vouched.verdict, {*claim, vouched.trace, nullptr}};
    if (analysis->fit && claim->kind == CLAIM_HOLDS && vouched.trace &&
        has_one_branch(vouched.trace))
        budget_try(arena_budget(analysis->arena), seek_straight_run, &search);
    return search.found;
}
