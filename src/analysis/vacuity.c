/* A part of a property does not affect the result if the property still holds with that part at its
 * worst: false where it occurs positively, true where negatively (Beer, Ben-David, Eisner and
 * Rodeh). The parts are the atoms as the user wrote them, one occurrence at a time. */
#include "analysis/scrutiny.h"

#include "analysis/evidence.h"
#include "logic/print.h"

typedef enum { NEGATIVE = -1, MIXED, POSITIVE } Polarity;

/* An occurrence, with the way to it from the root. */
typedef struct Occurrence {
    const struct Occurrence *parent;
    size_t operand; /* of the parent */
    const Expr *expr;
    Polarity polarity;
} Occurrence;

typedef struct {
    const Analysis *analysis;
    Arena *arena;
    const Claim *claim;
    LIST(const Occurrence *) atoms;
    ExprList premises; /* conditions whose never being true would explain a vacuity */
} Search;

static Polarity polarity_of(const Occurrence *parent, size_t operand)
{
    ExprKind kind = parent->expr->kind;
    if (kind == EXPR_IFF || (kind == EXPR_SO && operand == 0))
        return MIXED;
    if (kind == EXPR_NOT || (kind == EXPR_IMPLIES && operand == 0))
        return -parent->polarity;
    return parent->polarity;
}

static bool is_atom(const Expr *expr)
{
    return expr->kind < EXPR_NOT || expr->kind == EXPR_STEP || expr->kind == EXPR_WRITTEN;
}

static void collect(Search *search, const Occurrence *here, bool is_bound)
{
    const Expr *expr = here->expr;
    budget_poll(arena_budget(search->arena));
    bool is_premise = here->parent && here->parent->expr->kind == EXPR_IMPLIES && !here->operand;
    if (!is_atom(expr)) {
        is_bound |= expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS;
        for (size_t i = 0; i < expr->count && expr->operands[i]->kind != EXPR_AGENT; i++) {
            Occurrence below = {here, i, expr->operands[i], polarity_of(here, i)};
            collect(search, arena_copy(search->arena, &below, 1, sizeof below), is_bound);
        }
    } else if (expr->text && expr->kind != EXPR_CONSTANT && here->polarity != MIXED &&
               !string_equal(expr->text, "true") && !string_equal(expr->text, "false")) {
        LIST_PUSH(search->arena, &search->atoms, here);
        is_premise |= here->polarity == NEGATIVE;
    }
    if (is_premise && !is_bound && !(expr->uses & USES_OPEN_FUTURE) && evidence_can_name(expr))
        LIST_PUSH(search->arena, &search->premises, expr);
}

static const Expr *with_operand(Arena *arena, const Expr *parent, size_t index, const Expr *operand)
{
    const Expr **operands = arena_copy(arena, parent->operands, parent->count, sizeof *operands);
    operands[index] = operand;
    return expr_rebuild(arena, parent, operands);
}

/* Whether an operator has this value whenever one operand has it everywhere. */
static bool passes_on(const System *system, ExprKind kind, bool value)
{
    switch (kind) {
    case EXPR_AND:
        return !value;
    case EXPR_OR:
        return value;
    case EXPR_FORALL:
    case EXPR_EXISTS:
        return true;
    case EXPR_NEXT:
    case EXPR_EVENTUALLY:
    case EXPR_ALWAYS:
    case EXPR_ALL_PATHS:
    case EXPR_SOME_PATH:
        return system->dead_ends_repeat;
    default:
        return false;
    }
}

/* At its worst it makes the whole formula false, which takes no search to see. */
static bool plainly_matters(const Search *search, const Occurrence *occurrence)
{
    bool value = occurrence->polarity == NEGATIVE;
    for (; occurrence->parent; occurrence = occurrence->parent) {
        ExprKind kind = occurrence->parent->expr->kind;
        if (kind == EXPR_NOT)
            value = !value;
        else if (!passes_on(search->analysis->outcome->system, kind, value))
            return false;
    }
    return true;
}

static bool matters(const Search *search, const Occurrence *occurrence)
{
    if (plainly_matters(search, occurrence))
        return true;
    Claim claim = *search->claim;
    claim.formula = expr_bool(occurrence->polarity == NEGATIVE);
    for (; occurrence->parent; occurrence = occurrence->parent)
        claim.formula = with_operand(search->arena, occurrence->parent->expr, occurrence->operand,
                                     claim.formula);
    return analysis_decide(search->analysis, search->arena, &claim, WANT_VERDICT).verdict !=
           VERDICT_HOLDS;
}

static bool is_never_true(const Search *search, const Expr *condition)
{
    Claim claim = {CLAIM_NEVER, condition, .node = NONE, .agent = NONE};
    return analysis_decide(search->analysis, search->arena, &claim, WANT_VERDICT).verdict ==
           VERDICT_HOLDS;
}

/* What is promised comes before what is assumed, since it makes the plainer message. */
static const Occurrence *find_idle_atom(const Search *search)
{
    for (Polarity polarity = POSITIVE; polarity >= NEGATIVE; polarity--)
        for (size_t i = search->atoms.count; i-- > 0;)
            if (search->atoms.items[i]->polarity == polarity &&
                !matters(search, search->atoms.items[i]))
                return search->atoms.items[i];
    return NULL;
}

static const char *describe_idle_atom(const Search *search, const Occurrence *idle)
{
    Arena *arena = search->analysis->arena;
    for (size_t i = 0; i < search->premises.count; i++) {
        const Expr *premise = search->premises.items[i];
        if (!is_never_true(search, premise))
            continue;
        const char *cause = string_format(arena, "`%s` is never true", expr_print(arena, premise));
        return premise == idle->expr
                   ? cause
                   : string_format(arena, "%s, and `%s` does not affect the result", cause,
                                   idle->expr->text);
    }
    return string_format(arena, "`%s` does not affect the result; it could as well be `%s`",
                         idle->expr->text, idle->polarity == POSITIVE ? "false" : "true");
}

/* `violated(c)` and `fulfilled(c)` say nothing of a commitment that never binds. */
static const Expr *find_unbound_commitment(const Search *search, Map *seen, const Expr *expr)
{
    if (map_get_bytes(seen, &expr, sizeof expr) != NONE || expr->kind == EXPR_FORALL ||
        expr->kind == EXPR_EXISTS || expr->kind == EXPR_COUNT)
        return NULL;
    map_put_bytes(search->arena, seen, &expr, sizeof expr, 0);
    if (expr->kind == EXPR_WRITTEN && string_starts_with(expr->text, "binds(") &&
        !(expr->uses & USES_OPEN_FUTURE))
        return is_never_true(search, expr) ? expr : NULL;
    const Expr *found = NULL;
    for (size_t i = 0; i < expr->count && !found; i++)
        found = find_unbound_commitment(search, seen, expr->operands[i]);
    return found;
}

static const char *find_vacuity(Search *search, RequirementKind kind)
{
    const Expr *formula = search->claim->formula;
    const Expr *unbound = find_unbound_commitment(search, &(Map){0}, formula);
    if (unbound)
        return string_format(search->analysis->arena, "`%s` is never true", unbound->text);
    if (kind != REQUIREMENT_PROPERTY)
        return NULL;
    /* A property that is one defined name is judged on the definition. */
    while (formula->kind == EXPR_WRITTEN && evidence_can_name(formula->operands[0]))
        formula = formula->operands[0];
    Occurrence root = {.expr = formula, .polarity = POSITIVE};
    collect(search, &root, false);
    const Occurrence *idle = find_idle_atom(search);
    return idle ? describe_idle_atom(search, idle) : NULL;
}

void scrutinise_vacuity(const Analysis *analysis, Arena *scratch, Result *result)
{
    const Requirement *requirement = analysis_requirement(analysis, result);
    for (size_t i = 0; i < requirement->claims.count && result->verdict == VERDICT_HOLDS; i++) {
        Search search = {analysis, scratch, .claim = &requirement->claims.items[i]};
        const char *reason =
            search.claim->kind == CLAIM_HOLDS ? find_vacuity(&search, result->kind) : NULL;
        if (!reason)
            continue;
        LIST_PUSH(analysis->arena, &result->notes,
                  string_format(analysis->arena, "Vacuity: %s holds vacuously, as %s.",
                                result->name, reason));
        result->is_vacuous = true;
    }
}
