/* A part of a property does not affect the result if the property still holds with that part at its
 * worst: false where it occurs positively, true where negatively (Beer, Ben-David, Eisner and
 * Rodeh). The parts are the atoms as the user wrote them, one occurrence at a time. */
#include "analysis/scrutiny.h"

#include "analysis/evidence.h"
#include "logic/print.h"
#include "logic/rewrite.h"

typedef enum { NEGATIVE = -1, MIXED, POSITIVE } Polarity;

/* An occurrence, with the way to it from the root. */
typedef struct Occurrence {
    const struct Occurrence *parent;
    size_t operand; /* of the parent */
    const Expr *expr;
    Polarity polarity;
    bool is_assumed; /* it lies on the left of some `->` */
    bool is_in_define;
} Occurrence;
typedef LIST(const Occurrence *) OccurrenceList;

typedef struct {
    const Analysis *analysis;
    Arena *arena;
    const Claim *claim;
    OccurrenceList atoms;
    OccurrenceList premises; /* conditions whose never being true would explain a vacuity */
} Search;

static Polarity polarity_of(const Occurrence *parent, size_t operand)
{
    ExprKind kind = parent->expr->kind;
    if (kind == EXPR_IFF || (kind == EXPR_SO && operand == 0))
        return MIXED;
    return expr_negates_operand(parent->expr, operand) ? -parent->polarity : parent->polarity;
}

static bool is_atom(const Expr *expr)
{
    return expr->kind < EXPR_NOT || expr->kind == EXPR_STEP || expr->kind == EXPR_WRITTEN;
}

static bool is_left_of(const Occurrence *here, ExprKind kind)
{
    return here->parent && here->parent->expr->kind == kind && here->operand == 0;
}

static void collect(Search *search, Occurrence found)
{
    const Expr *expr = found.expr;
    budget_poll(arena_budget(search->arena));
    found.is_assumed |= is_left_of(&found, EXPR_IMPLIES);
    const Occurrence *here = arena_copy(search->arena, &found, 1, sizeof found);
    bool is_premise = is_left_of(here, EXPR_IMPLIES) || is_left_of(here, EXPR_SO);
    if (is_atom(expr) && expr->text && expr_meaning(expr)->kind != EXPR_CONSTANT) {
        LIST_PUSH(search->arena, &search->atoms, here);
        is_premise |= here->polarity == NEGATIVE;
    }
    bool is_define = expr->kind == EXPR_WRITTEN && expr->id == WRITTEN_DEFINE;
    size_t count = is_define || !is_atom(expr) ? expr->count : 0;
    for (size_t i = 0; i < count && expr->operands[i]->kind != EXPR_AGENT; i++)
        collect(search, (Occurrence){here, i, expr->operands[i], polarity_of(here, i),
                                     here->is_assumed, here->is_in_define || is_define});
    if (is_premise && evidence_can_name(expr))
        LIST_PUSH(search->arena, &search->premises, here);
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
    case EXPR_WRITTEN:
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
    if (occurrence->polarity == MIXED)
        return false;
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

/* Formulae between which a part lies, whatever one occurrence in it is replaced with. */
typedef struct {
    const Expr *worst;
    const Expr *best;
} Bounds;

/* `<->` and `so` use their operand both ways, so each use takes the bound that suits it. */
static const Expr *worst_of_parent(Arena *arena, const Occurrence *child, Bounds bounds)
{
    const Expr *parent = child->parent->expr;
    if (parent->kind == EXPR_IFF) {
        const Expr *other = parent->operands[1 - child->operand];
        return expr_and(arena, expr_or(arena, expr_not(arena, bounds.best), other),
                        expr_or(arena, expr_not(arena, other), bounds.worst));
    }
    if (is_left_of(child, EXPR_SO)) {
        const Expr *follows = expr_or(arena, expr_not(arena, bounds.best), parent->operands[1]);
        return expr_and(arena, bounds.worst, expr_unary(arena, EXPR_NEXT, follows));
    }
    bool negates = expr_negates_operand(parent, child->operand);
    return expr_with_operand(arena, parent, child->operand, negates ? bounds.best : bounds.worst);
}

static bool matters(const Search *search, const Occurrence *occurrence)
{
    if (plainly_matters(search, occurrence))
        return true;
    Bounds bounds = {expr_bool(false), expr_bool(true)};
    for (; occurrence->parent; occurrence = occurrence->parent)
        bounds = (Bounds){
            worst_of_parent(search->arena, occurrence, bounds),
            worst_of_parent(search->arena, occurrence, (Bounds){bounds.best, bounds.worst})};
    Claim claim = *search->claim;
    claim.formula = bounds.worst;
    return analysis_decide(search->analysis, search->arena, &claim, WANT_VERDICT).verdict !=
           VERDICT_HOLDS;
}

/* `condition` stands at `place`, and is tried for every session that a quantifier there binds. */
static bool is_never_true(const Search *search, const Occurrence *place, const Expr *condition)
{
    Arena *arena = search->arena;
    for (; place && place->parent; place = place->parent) {
        const Expr *above = place->parent->expr;
        if (above->kind == EXPR_FORALL || above->kind == EXPR_EXISTS)
            condition = expr_make(
                arena,
                (Expr){.kind = EXPR_EXISTS, .id = above->id, .count = 1, .operands = &condition});
    }
    Claim claim = {CLAIM_NEVER, condition, .node = NONE, .agent = NONE};
    if (condition->uses & USES_OPEN_FUTURE) {
        claim.kind = CLAIM_HOLDS;
        claim.formula = expr_unary(arena, EXPR_ALWAYS, expr_not(arena, condition));
    }
    return analysis_decide(search->analysis, arena, &claim, WANT_VERDICT).verdict == VERDICT_HOLDS;
}

/* What is promised comes before what is assumed, since it makes the plainer message. */
static const Occurrence *find_idle_atom(const Search *search, bool in_defines)
{
    for (Polarity polarity = POSITIVE; polarity >= NEGATIVE; polarity--) {
        for (size_t i = search->atoms.count; i-- > 0;) {
            const Occurrence *atom = search->atoms.items[i];
            if (atom->polarity == polarity && atom->is_in_define == in_defines &&
                !matters(search, atom))
                return atom;
        }
    }
    return nullptr;
}

static const Occurrence *find_false_premise(const Search *search)
{
    for (size_t i = 0; i < search->premises.count; i++)
        if (is_never_true(search, search->premises.items[i], search->premises.items[i]->expr))
            return search->premises.items[i];
    return nullptr;
}

static bool is_performed_nowhere(const Expr *atom)
{
    return atom->kind == EXPR_STEP && atom->ids.count == 0;
}

/* It names the cause where the diagram does not show it. */
static const char *say_never_true(const Search *search, const Occurrence *part)
{
    Arena *arena = search->analysis->arena;
    const Expr *expr = part->expr;
    const char *cause = "";
    if (is_performed_nowhere(expr))
        cause = " (no action performs that act on a declared commitment)";
    else if (expr->kind == EXPR_WRITTEN && expr->id == WRITTEN_ACT &&
             !is_never_true(search, part, expr->operands[0]->operands[0]))
        cause = " (the act happens, but the formula also needs `PC` to have held: the commitment "
                "made, and its content possible)";
    return string_format(arena, "`%s` is never true%s", expr_print(arena, expr), cause);
}

/* The `p` of a `p so q` whose `q` holds the atom, if `p` never outlasts a step. */
static const Expr *find_fleeting_argument(const Search *search, const Occurrence *atom)
{
    for (; atom->parent; atom = atom->parent) {
        const Expr *above = atom->parent->expr;
        const Expr *argument = above->operands[0];
        if (above->kind == EXPR_SO && atom->operand == 1 && evidence_can_name(argument) &&
            is_never_true(
                search, atom,
                expr_and(search->arena, argument, expr_unary(search->arena, EXPR_NEXT, argument))))
            return argument;
    }
    return nullptr;
}

static const char *describe_idle_atom(const Search *search, const Occurrence *idle,
                                      const Occurrence *premise)
{
    Arena *arena = search->analysis->arena;
    if (premise == idle)
        return say_never_true(search, premise);
    const char *effect = string_format(arena, "`%s` does not affect the result", idle->expr->text);
    if (premise)
        return string_format(arena, "%s, and %s", say_never_true(search, premise), effect);
    const Expr *argument = find_fleeting_argument(search, idle);
    if (argument)
        return string_format(arena,
                             "%s, as `p so q` asks for q only if p is still true after the step, "
                             "and `%s` never is",
                             effect, expr_print(arena, argument));
    return string_format(arena, "%s; it could as well be `%s`", effect,
                         idle->polarity == NEGATIVE ? "true" : "false");
}

/* Its never being true would be no news if it is positive, since it would have been found idle, or
 * if it is what the property denies, as in `AG not deadlock`. */
static bool should_happen(const Occurrence *atom)
{
    if (atom->polarity == POSITIVE)
        return atom->is_in_define;
    return atom->polarity == MIXED || atom->is_assumed || is_performed_nowhere(atom->expr);
}

/* A define serves many properties, so a part of it that one does not need is no fault by itself. */
static const char *find_vacuous_part(const Search *search)
{
    const Occurrence *idle = find_idle_atom(search, false);
    bool has_defines = false;
    for (size_t i = 0; i < search->atoms.count; i++)
        has_defines |= search->atoms.items[i]->is_in_define;
    const Occurrence *premise = idle || has_defines ? find_false_premise(search) : nullptr;
    if (!idle && premise)
        idle = find_idle_atom(search, true);
    if (idle)
        return describe_idle_atom(search, idle, premise);
    for (size_t i = 0; i < search->atoms.count; i++) {
        const Occurrence *atom = search->atoms.items[i];
        if (should_happen(atom) && is_never_true(search, atom, atom->expr))
            return say_never_true(search, atom);
    }
    return nullptr;
}

/* `violated(c)` and `fulfilled(c)` say nothing of a commitment that never binds. */
static const Expr *find_unbound_commitment(const Search *search, Map *seen, const Expr *expr)
{
    if (map_get_bytes(seen, &expr, sizeof expr) != NONE || expr_is_binder(expr))
        return nullptr;
    map_put_bytes(search->arena, seen, &expr, sizeof expr, 0);
    if (expr->kind == EXPR_WRITTEN && string_starts_with(expr->text, "binds(") &&
        !(expr->uses & USES_OPEN_FUTURE))
        return is_never_true(search, nullptr, expr) ? expr : nullptr;
    const Expr *found = nullptr;
    for (size_t i = 0; i < expr->count && !found; i++)
        found = find_unbound_commitment(search, seen, expr->operands[i]);
    return found;
}

static void collect_property(Search *search)
{
    /* A property that is one defined name is judged on the definition. */
    const Expr *formula = search->claim->formula;
    while (formula->kind == EXPR_WRITTEN && formula->id == WRITTEN_DEFINE)
        formula = formula->operands[0];
    collect(search, (Occurrence){.expr = formula, .polarity = POSITIVE});
}

static const char *find_vacuity(Search *search, RequirementKind kind)
{
    const Expr *unbound = find_unbound_commitment(search, &(Map){}, search->claim->formula);
    if (unbound)
        return string_format(search->analysis->arena, "`%s` is never true", unbound->text);
    if (kind != REQUIREMENT_PROPERTY)
        return nullptr;
    collect_property(search);
    return find_vacuous_part(search);
}

/* A counterexample cannot show that an action which the property asks for happens on no run. */
static void note_missing_action(Search *search, Result *result)
{
    Arena *arena = search->analysis->arena;
    collect_property(search);
    for (size_t i = 0; i < search->atoms.count; i++) {
        const Occurrence *atom = search->atoms.items[i];
        const Expr *expr = atom->expr;
        bool is_action =
            expr->kind == EXPR_STEP || (expr->kind == EXPR_WRITTEN && expr->id == WRITTEN_ACT);
        if (is_action && atom->polarity != NEGATIVE && is_never_true(search, atom, expr)) {
            LIST_PUSH(arena, &result->notes,
                      string_format(arena, "Note that %s.", say_never_true(search, atom)));
            return;
        }
    }
}

void scrutinise_vacuity(const Analysis *analysis, Arena *scratch, Result *result)
{
    const Requirement *requirement = analysis_requirement(analysis, result);
    for (size_t i = 0; i < requirement->claims.count; i++) {
        Search search = {analysis, scratch, .claim = &requirement->claims.items[i]};
        if (result->verdict == VERDICT_FAILS && result->kind == REQUIREMENT_PROPERTY)
            note_missing_action(&search, result);
        if (result->verdict != VERDICT_HOLDS || search.claim->kind != CLAIM_HOLDS)
            continue;
        const char *reason = find_vacuity(&search, result->kind);
        if (!reason)
            continue;
        LIST_PUSH(analysis->arena, &result->notes,
                  string_format(analysis->arena, VACUITY_NOTE "%s.", reason));
        result->is_vacuous = true;
    }
}
