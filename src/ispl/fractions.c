/* ISPL divides exactly and the engine knows only integers, so a quotient becomes a fraction. */
#include "ispl/translator.h"

/* Each one repeats its operands several times, which a pass that walks the tree pays for. */
enum { MAX_DIVISIONS = 12 };

typedef struct {
    Translator *translator;
    const Phrase *at;
} Calculation;

static const Expr *number(Calculation job, int64_t value)
{
    return ispl_share(job.translator, job.at,
                      (Expr){.kind = EXPR_CONSTANT, .type = TYPE_INT, .low = value});
}

static const Expr *apply(Calculation job, ExprKind kind, const Expr *left, const Expr *right)
{
    const Expr *result = ispl_binary(job.translator, job.at, kind, left, right);
    if (left->kind != EXPR_CONSTANT || right->kind != EXPR_CONSTANT)
        return result;
    int64_t value = expr_apply(kind, left->low, right->low);
    return result->type == TYPE_BOOL ? expr_bool(value) : number(job, value);
}

/* nullptr stands for 1. */
static const Expr *times(Calculation job, const Expr *left, const Expr *right)
{
    return left && right ? apply(job, EXPR_MULTIPLY, left, right) : left ? left : right;
}

static const Expr *choose(Calculation job, const Expr *condition, const Expr *then,
                          const Expr *otherwise)
{
    return ispl_within_limits(job.translator, job.at,
                              expr_if(job.translator->arena, condition, then, otherwise));
}

static const Expr *is_zero(Calculation job, const Expr *value)
{
    if (!value || value->low > 0 || value->high < 0)
        return expr_bool(false);
    return apply(job, EXPR_EQUAL, value, number(job, 0));
}

static const Expr *is_negative(Calculation job, const Expr *value)
{
    if (value->low >= 0 || value->high < 0)
        return expr_bool(value->high < 0);
    return apply(job, EXPR_LESS, value, number(job, 0));
}

static const Expr *negated_where(Calculation job, const Expr *condition, const Expr *value)
{
    if (expr_is_constant(condition, false))
        return value;
    return choose(job, condition, apply(job, EXPR_SUBTRACT, number(job, 0), value), value);
}

static const Expr *both_infinite(Calculation job, Fraction left, Fraction right)
{
    return expr_and(job.translator->arena, is_zero(job, left.denominator),
                    is_zero(job, right.denominator));
}

/* The numerator over the common denominator. Two infinities keep their signs. */
static const Expr *widened(Calculation job, Fraction value, Fraction other)
{
    return choose(job, both_infinite(job, value, other), value.numerator,
                  times(job, value.numerator, other.denominator));
}

static Fraction normalised(Calculation job, Fraction value)
{
    const Expr *is_infinite = is_zero(job, value.denominator);
    if (expr_is_constant(is_infinite, false))
        return value;
    if (++value.divisions > MAX_DIVISIONS)
        ispl_fail(job.translator, job.at->word, "give the divisors ranges that start above 0",
                  "more than %d operations here may meet a division by zero", MAX_DIVISIONS);
    const Expr *is_nought = is_zero(job, value.numerator);
    const Expr *sign = negated_where(job, is_negative(job, value.numerator), number(job, 1));
    value.numerator =
        choose(job, is_infinite, choose(job, is_nought, number(job, 0), sign), value.numerator);
    value.denominator = choose(job, is_nought, number(job, 1), value.denominator);
    return value;
}

Fraction ispl_calculate(Translator *translator, const Phrase *phrase, Fraction left, Fraction right)
{
    Calculation job = {translator, phrase};
    Fraction result = {.divisions = left.divisions + right.divisions};
    const Expr *factor = right.denominator;
    if (phrase->kind == WORD_DIVIDE) {
        const Expr *flips = is_negative(job, right.numerator);
        factor = negated_where(job, flips, right.numerator);
        result.numerator = negated_where(job, flips, times(job, left.numerator, right.denominator));
    } else if (phrase->kind == WORD_TIMES) {
        result.numerator = times(job, left.numerator, right.numerator);
    } else {
        result.numerator = apply(job, phrase->kind == WORD_PLUS ? EXPR_ADD : EXPR_SUBTRACT,
                                 widened(job, left, right), widened(job, right, left));
    }
    result.denominator = times(job, left.denominator, factor);
    return normalised(job, result);
}

const Expr *ispl_compare_fractions(Translator *translator, const Phrase *at, ExprKind kind,
                                   Fraction left, Fraction right)
{
    Calculation job = {translator, at};
    return apply(job, kind, widened(job, left, right), widened(job, right, left));
}

const Expr *ispl_whole_value(Translator *translator, const Phrase *at, Fraction value,
                             const Expr **is_whole)
{
    Calculation job = {translator, at};
    *is_whole = expr_bool(true);
    if (!value.denominator)
        return value.numerator;
    const Expr *remainder = apply(job, EXPR_REMAINDER, value.numerator, value.denominator);
    *is_whole = expr_and(translator->arena, is_zero(job, remainder),
                         expr_not(translator->arena, is_zero(job, value.denominator)));
    return apply(job, EXPR_DIVIDE, value.numerator, value.denominator);
}
