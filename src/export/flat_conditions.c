/* Translates conditions and formulae. */
#include "export/flat.h"

#include "base/text.h"

static const Expr *compare(Flat *flat, ExprKind kind, const Expr *left, const Expr *right,
                           size_t self)
{
    Terms *terms = &flat->terms;
    if (kind == EXPR_NOT_EQUAL)
        return term_not(terms, compare(flat, EXPR_EQUAL, left, right, self));
    left = expr_meaning(left);
    if (left->kind == EXPR_VARIABLE && !expr_session(left) && right->low == right->high) {
        size_t slot = system_slot(flat->original, left->id, self ? self : 1);
        return term_apply(terms, kind, term_variable(terms, flat->variable_of_slot[slot]),
                          term_int(terms, right->low));
    }
    CaseList first = flat_number(flat, left, self);
    CaseList second = flat_number(flat, right, self);
    ExprList ways = {};
    for (size_t i = 0; i < first.count; i++) {
        for (size_t j = 0; j < second.count; j++) {
            const Expr *holds =
                term_apply(terms, kind, first.items[i].value, second.items[j].value);
            if (!expr_is_constant(holds, false))
                LIST_PUSH(flat->arena, &ways,
                          term_and(terms,
                                   term_and(terms, first.items[i].when, second.items[j].when),
                                   holds));
        }
    }
    return term_any(terms, ways);
}

static const Expr *step_of(Flat *flat, IndexList events)
{
    return events.count ? term_make(&flat->terms, (Expr){.kind = EXPR_STEP, .ids = events})
                        : expr_bool(false);
}

static const Expr *step_in_session(Flat *flat, const Expr *step, size_t session)
{
    ExprList ways = {};
    IndexList events = {};
    for (size_t i = 0; i < flat->events.count; i++) {
        Origin origin = flat->events.items[i].origin;
        if (origin.index == NONE ||
            (step->per_session && origin.session && origin.session != session))
            continue;
        const Event *event = &flat->original->events.items[origin.index];
        if (!system_event_matches(event, step))
            continue;
        if (step->per_session && !event->per_session && event->takes_part) {
            IndexList alone = {arena_copy(flat->arena, &i, 1, sizeof i), 1, 1};
            LIST_PUSH(flat->arena, &ways,
                      term_and(&flat->terms, flat_condition(flat, event->takes_part, session),
                               step_of(flat, alone)));
        } else {
            LIST_PUSH(flat->arena, &events, i);
        }
    }
    LIST_PUSH(flat->arena, &ways, step_of(flat, events));
    return term_any(&flat->terms, ways);
}

/* A predicate or a step, in whichever session it names. */
static const Expr *in_named_session(Flat *flat, const Expr *expr, size_t self)
{
    CaseList sessions = flat_session(flat, expr_session(expr), self);
    ExprList ways = {};
    for (size_t i = 0; i < sessions.count; i++) {
        size_t session = (size_t)sessions.items[i].value->low;
        if (session == 0)
            continue;
        const Expr *there =
            expr->kind == EXPR_STEP
                ? step_in_session(flat, expr, session)
                : flat_condition(flat, flat->original->predicates.items[expr->id], session);
        LIST_PUSH(flat->arena, &ways, term_and(&flat->terms, sessions.items[i].when, there));
    }
    return term_any(&flat->terms, ways);
}

static ExprList with_agent(Flat *flat, ExprList operands, size_t agent, size_t session)
{
    Expr shape = {.kind = EXPR_AGENT, .id = flat_agent(flat, agent, session)};
    operands.capacity = 0;
    LIST_PUSH(flat->arena, &operands, term_make(&flat->terms, shape));
    return operands;
}

/* `operands` holds the translated formula and the agents before operand `next`. */
static const Expr *knowledge(Flat *flat, const Expr *formula, size_t self, size_t next,
                             ExprList operands)
{
    Terms *terms = &flat->terms;
    if (next == formula->count)
        return operands.count > 1 ? term_rebuild(terms, formula, operands) : expr_bool(true);
    const Expr *agent = expr_meaning(formula->operands[next]);
    const Expr *named = expr_session(agent);
    if (named && expr_is_constant(named, 0)) {
        for (size_t session = 1; session <= flat->original->session_count; session++)
            operands = with_agent(flat, operands, agent->id, session);
        return knowledge(flat, formula, self, next + 1, operands);
    }
    CaseList sessions = flat_session(flat, named, self);
    ExprList ways = {};
    for (size_t i = 0; i < sessions.count; i++) {
        size_t session = (size_t)sessions.items[i].value->low;
        ExprList more = session ? with_agent(flat, operands, agent->id, session) : operands;
        LIST_PUSH(flat->arena, &ways,
                  term_and(terms, sessions.items[i].when,
                           knowledge(flat, formula, self, next + 1, more)));
    }
    return term_any(terms, ways);
}

static const Expr *translate(Flat *flat, const Expr *expr, size_t self)
{
    Terms *terms = &flat->terms;
    ExprList operands = {};
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return expr_bool(expr->low);
    case EXPR_VARIABLE:
        return compare(flat, EXPR_EQUAL, expr, expr_bool(true), self);
    case EXPR_PREDICATE:
    case EXPR_STEP:
        return in_named_session(flat, expr, self);
    case EXPR_STUCK:
        return term_explain(terms, flat->stuck, "stuck");
    case EXPR_WRITTEN:
        return flat_condition(flat, expr->operands[0], self);
    case EXPR_FORALL:
    case EXPR_EXISTS:
        for (size_t session = 1; session <= flat->original->session_count; session++) {
            const Expr *body = expr_bind(flat->arena, expr->operands[0], expr->id,
                                         expr_int(flat->arena, (int64_t)session));
            LIST_PUSH(flat->arena, &operands, flat_condition(flat, body, self));
        }
        return (expr->kind == EXPR_FORALL ? term_all : term_any)(terms, operands);
    case EXPR_EVERYONE_KNOWS:
    case EXPR_DISTRIBUTED_KNOWLEDGE:
    case EXPR_COMMON_KNOWLEDGE:
        LIST_PUSH(flat->arena, &operands,
                  term_modal(terms, EXPR_ALL_PATHS, flat_condition(flat, expr->operands[0], self),
                             nullptr));
        return knowledge(flat, expr, self, 1, operands);
    default:
        if (expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_GREATER_EQUAL)
            return compare(flat, expr->kind, expr->operands[0], expr->operands[1], self);
        for (size_t i = 0; i < expr->count; i++)
            LIST_PUSH(flat->arena, &operands, flat_condition(flat, expr->operands[i], self));
        return term_rebuild(terms, expr, operands);
    }
}

/* The one session that an expression is about; 0 if none, and NONE if several. */
static size_t session_named_in(const Expr *expr, size_t self, unsigned depth)
{
    if (expr->per_session && expr->kind != EXPR_WRITTEN) {
        const Expr *named = expr_session(expr);
        return !named ? self : named->low == named->high ? (size_t)named->low : NONE;
    }
    size_t found = 0;
    for (size_t i = 0; depth > 0 && i < expr->count; i++) {
        size_t session = session_named_in(expr->operands[i], self, depth - 1);
        if (session != 0)
            found = found == 0 || found == session ? session : NONE;
    }
    return found;
}

static const char *meaning_of(Flat *flat, const Expr *expr, size_t self)
{
    enum { DEEPEST_LOOK = 8 };
    size_t session = session_named_in(expr, self, DEEPEST_LOOK);
    if (flat->original->session_count == 1 || session == 0 || session == NONE)
        return expr->text;
    return string_format(flat->arena, "%s [%zu]", expr->text, session);
}

const Expr *flat_condition(Flat *flat, const Expr *condition, size_t self)
{
    if (!(condition->uses & USES_SELF))
        self = 0;
    const Expr *term = expr_recall(&flat->translated[self], condition);
    if (term)
        return term;
    term = translate(flat, condition, self);
    if (condition->text)
        term_explain(&flat->terms, term, meaning_of(flat, condition, self));
    return expr_remember(flat->arena, &flat->translated[self], condition, term);
}
