/* Translates numbers. What ISPL lacks (choice, counting, whole division) is split into cases. */
#include "export/flat.h"

typedef struct {
    Terms *terms;
    ExprMemo by_value;
    ExprList values;
} Collector;

static void collect(Collector *collector, const Expr *when, const Expr *value)
{
    Terms *terms = collector->terms;
    if (expr_is_constant(when, false))
        return;
    const Expr *earlier = expr_recall(&collector->by_value, value);
    if (!earlier)
        LIST_PUSH(terms->arena, &collector->values, value);
    expr_remember(terms->arena, &collector->by_value, value,
                  earlier ? term_or(terms, earlier, when) : when);
}

static CaseList collected(const Collector *collector)
{
    CaseList cases = {};
    for (size_t i = 0; i < collector->values.count; i++) {
        const Expr *value = collector->values.items[i];
        const Expr *when = collector->values.count == 1 ? expr_bool(true)
                                                        : expr_recall(&collector->by_value, value);
        LIST_PUSH(collector->terms->arena, &cases, (Case){when, value});
    }
    return cases;
}

static void collect_all(Collector *collector, const Expr *when, CaseList cases)
{
    for (size_t i = 0; i < cases.count; i++)
        collect(collector, term_and(collector->terms, when, cases.items[i].when),
                cases.items[i].value);
}

static CaseList always(Terms *terms, const Expr *value)
{
    CaseList cases = {};
    LIST_PUSH(terms->arena, &cases, (Case){expr_bool(true), value});
    return cases;
}

static CaseList each_value(Terms *terms, const Expr *number)
{
    Collector collector = {.terms = terms};
    for (int64_t value = number->low; value <= number->high; value++)
        collect(&collector, term_apply(terms, EXPR_EQUAL, number, term_int(terms, value)),
                term_int(terms, value));
    return collected(&collector);
}

static CaseList truth_value(Terms *terms, const Expr *condition)
{
    Collector collector = {.terms = terms};
    collect(&collector, condition, term_int(terms, 1));
    collect(&collector, term_not(terms, condition), term_int(terms, 0));
    return collected(&collector);
}

static CaseList divide_by_constant(Terms *terms, ExprKind kind, const Expr *dividend,
                                   int64_t divisor)
{
    if (divisor == 0)
        return always(terms, term_int(terms, 0));
    Collector collector = {.terms = terms};
    int64_t first = expr_apply(EXPR_DIVIDE, divisor > 0 ? dividend->low : dividend->high, divisor);
    int64_t last = expr_apply(EXPR_DIVIDE, divisor > 0 ? dividend->high : dividend->low, divisor);
    for (int64_t quotient = first; quotient <= last; quotient++) {
        const Expr *multiple = term_int(terms, quotient * divisor);
        const Expr *next = term_int(terms, quotient * divisor + divisor);
        const Expr *when =
            term_and(terms,
                     term_apply(terms, divisor > 0 ? EXPR_GREATER_EQUAL : EXPR_LESS_EQUAL, dividend,
                                multiple),
                     term_apply(terms, divisor > 0 ? EXPR_LESS : EXPR_GREATER, dividend, next));
        collect(&collector, when,
                kind == EXPR_DIVIDE ? term_int(terms, quotient)
                                    : term_apply(terms, EXPR_SUBTRACT, dividend, multiple));
    }
    return collected(&collector);
}

static CaseList apply(Terms *terms, ExprKind kind, const Expr *left, const Expr *right)
{
    if (kind != EXPR_DIVIDE && kind != EXPR_REMAINDER)
        return always(terms, term_apply(terms, kind, left, right));
    Collector collector = {.terms = terms};
    CaseList divisors = each_value(terms, right);
    for (size_t i = 0; i < divisors.count; i++)
        collect_all(&collector, divisors.items[i].when,
                    divide_by_constant(terms, kind, left, divisors.items[i].value->low));
    return collected(&collector);
}

static CaseList combine(Terms *terms, ExprKind kind, CaseList left, CaseList right)
{
    Collector collector = {.terms = terms};
    for (size_t i = 0; i < left.count; i++)
        for (size_t j = 0; j < right.count; j++)
            collect_all(&collector, term_and(terms, left.items[i].when, right.items[j].when),
                        apply(terms, kind, left.items[i].value, right.items[j].value));
    return collected(&collector);
}

/* By halves, since ISPL cannot name a partial count and one session at a time would write out every
 * subset of them. */
static CaseList count_sessions(Flat *flat, const Expr *count, size_t self, size_t first,
                               size_t last)
{
    if (first == last) {
        const Expr *session = expr_int(flat->arena, (int64_t)first);
        return flat_number(flat, expr_bind(flat->arena, count->operands[0], count->id, session),
                           self);
    }
    size_t middle = (first + last) / 2;
    CaseList lower = count_sessions(flat, count, self, first, middle);
    return combine(&flat->terms, EXPR_ADD, lower,
                   count_sessions(flat, count, self, middle + 1, last));
}

CaseList flat_session(Flat *flat, const Expr *session, size_t self)
{
    Terms *terms = &flat->terms;
    if (!session)
        return always(terms, term_int(terms, self ? (int64_t)self : 1));
    Collector collector = {.terms = terms};
    CaseList numbers = flat_number(flat, session, self);
    for (size_t i = 0; i < numbers.count; i++) {
        CaseList values = each_value(terms, numbers.items[i].value);
        for (size_t j = 0; j < values.count; j++) {
            int64_t value = values.items[j].value->low;
            bool exists = value >= 1 && (size_t)value <= flat->original->session_count;
            collect(&collector, term_and(terms, numbers.items[i].when, values.items[j].when),
                    term_int(terms, exists ? value : 0));
        }
    }
    return collected(&collector);
}

static CaseList read_variable(Flat *flat, const Expr *variable, size_t self)
{
    Terms *terms = &flat->terms;
    Collector collector = {.terms = terms};
    CaseList sessions = flat_session(flat, expr_session(variable), self);
    for (size_t i = 0; i < sessions.count; i++) {
        size_t session = (size_t)sessions.items[i].value->low;
        const Expr *copy = term_int(terms, variable->low);
        if (session != 0)
            copy = term_variable(
                terms, flat->variable_of_slot[system_slot(flat->original, variable->id, session)]);
        collect_all(&collector, sessions.items[i].when,
                    variable->type == TYPE_INT ? always(terms, copy) : each_value(terms, copy));
    }
    return collected(&collector);
}

CaseList flat_number(Flat *flat, const Expr *number, size_t self)
{
    Terms *terms = &flat->terms;
    number = expr_meaning(number);
    if (number->low == number->high)
        return always(terms, term_int(terms, number->low));
    if (number->kind == EXPR_VARIABLE)
        return read_variable(flat, number, self);
    if (number->type == TYPE_BOOL)
        return truth_value(terms, flat_condition(flat, number, self));
    if (number->kind == EXPR_SELF)
        return flat_session(flat, nullptr, self);
    if (number->kind == EXPR_COUNT)
        return count_sessions(flat, number, self, 1, flat->original->session_count);
    if (number->kind != EXPR_IF) {
        CaseList left = flat_number(flat, number->operands[0], self);
        return combine(terms, number->kind, left, flat_number(flat, number->operands[1], self));
    }
    Collector collector = {.terms = terms};
    const Expr *condition = flat_condition(flat, number->operands[0], self);
    collect_all(&collector, condition, flat_number(flat, number->operands[1], self));
    collect_all(&collector, term_not(terms, condition),
                flat_number(flat, number->operands[2], self));
    return collected(&collector);
}
