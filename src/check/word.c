#include "check/word.h"

Dd word_digit(const Word *word, unsigned weight)
{
    return word->digits[weight < word->width ? weight : word->width - 1];
}

static Dd sign(const Word *word)
{
    return word->digits[word->width - 1];
}

static unsigned wider(const Word *left, const Word *right)
{
    return left->width > right->width ? left->width : right->width;
}

unsigned word_width(int64_t low, int64_t high)
{
    uint64_t magnitudes = (uint64_t)(low < 0 ? ~low : low) | (uint64_t)(high < 0 ? ~high : high);
    return magnitudes ? 65 - (unsigned)__builtin_clzll(magnitudes) : 1;
}

Word word_constant(int64_t value)
{
    Word word = {.width = word_width(value, value)};
    for (unsigned i = 0; i < word.width; i++)
        word.digits[i] = (uint64_t)value >> i & 1 ? DD_TRUE : DD_FALSE;
    return word;
}

Word word_of_truth(Dd condition)
{
    return (Word){2, {condition, DD_FALSE}};
}

/* left + right, or left - right where `subtract` holds. */
static Word add_or_subtract(DdKernel *kernel, const Word *left, const Word *right, Dd subtract,
                            unsigned width)
{
    Word sum = {.width = width};
    Dd carry = subtract;
    for (unsigned i = 0; i < width; i++) {
        Dd differ =
            dd_xor(kernel, word_digit(left, i), dd_xor(kernel, word_digit(right, i), subtract));
        sum.digits[i] = dd_xor(kernel, differ, carry);
        if (i + 1 < width)
            carry = dd_ite(kernel, differ, carry, word_digit(left, i));
    }
    return sum;
}

Word word_add(DdKernel *kernel, const Word *left, const Word *right, unsigned width)
{
    return add_or_subtract(kernel, left, right, DD_FALSE, width);
}

Word word_subtract(DdKernel *kernel, const Word *left, const Word *right, unsigned width)
{
    return add_or_subtract(kernel, left, right, DD_TRUE, width);
}

Word word_multiply(DdKernel *kernel, const Word *left, const Word *right, unsigned width)
{
    Word product = word_constant(0);
    for (unsigned shift = 0; shift < right->width && shift < width; shift++) {
        Word term = {.width = width};
        for (unsigned i = shift; i < width; i++)
            term.digits[i] = dd_and(kernel, word_digit(left, i - shift), right->digits[shift]);
        /* The sign digit has a negative weight. */
        Dd subtract = shift + 1 == right->width ? DD_TRUE : DD_FALSE;
        product = add_or_subtract(kernel, &product, &term, subtract, width);
    }
    return product;
}

static Word negate_where(DdKernel *kernel, Dd condition, const Word *word, unsigned width)
{
    Word zero = word_constant(0);
    return add_or_subtract(kernel, &zero, word, condition, width);
}

typedef struct {
    Word quotient;
    Word remainder;
} Division;

/* Long division of numbers that are not negative. */
static Division divide_magnitudes(DdKernel *kernel, const Word *dividend, const Word *divisor)
{
    Division result = {{.width = dividend->width}, {.width = divisor->width + 1}};
    Word *rest = &result.remainder;
    for (unsigned i = dividend->width - 1; i-- > 0;) {
        for (unsigned j = rest->width - 1; j > 0; j--)
            rest->digits[j] = rest->digits[j - 1];
        rest->digits[0] = dividend->digits[i];
        Word reduced = word_subtract(kernel, rest, divisor, rest->width);
        result.quotient.digits[i] = dd_not(sign(&reduced));
        *rest = word_if(kernel, sign(&reduced), rest, &reduced);
    }
    return result;
}

static Division divide(DdKernel *kernel, const Word *left, const Word *right, unsigned width)
{
    Word zero = word_constant(0);
    Word dividend = negate_where(kernel, sign(left), left, left->width + 1);
    Word divisor = negate_where(kernel, sign(right), right, right->width + 1);
    Division exact = divide_magnitudes(kernel, &dividend, &divisor);
    Dd negative = dd_xor(kernel, sign(left), sign(right));
    Dd rounded_up = dd_and_not(kernel, negative, word_equal(kernel, &exact.remainder, &zero));
    Dd by_zero = word_equal(kernel, right, &zero);

    Word quotient = negate_where(kernel, negative, &exact.quotient, width);
    Word correction = word_of_truth(rounded_up);
    quotient = word_subtract(kernel, &quotient, &correction, width);
    Word remainder = negate_where(kernel, sign(left), &exact.remainder, width);
    correction = word_if(kernel, rounded_up, right, &zero);
    remainder = word_add(kernel, &remainder, &correction, width);
    return (Division){word_if(kernel, by_zero, &zero, &quotient),
                      word_if(kernel, by_zero, &zero, &remainder)};
}

Word word_divide(DdKernel *kernel, const Word *left, const Word *right, unsigned width)
{
    return divide(kernel, left, right, width).quotient;
}

Word word_remainder(DdKernel *kernel, const Word *left, const Word *right, unsigned width)
{
    return divide(kernel, left, right, width).remainder;
}

Word word_if(DdKernel *kernel, Dd condition, const Word *then, const Word *otherwise)
{
    Word result = {.width = wider(then, otherwise)};
    for (unsigned i = 0; i < result.width; i++)
        result.digits[i] = dd_ite(kernel, condition, word_digit(then, i), word_digit(otherwise, i));
    return result;
}

Dd word_equal(DdKernel *kernel, const Word *left, const Word *right)
{
    Dd equal = DD_TRUE;
    for (unsigned i = 0; i < wider(left, right); i++)
        equal = dd_and(kernel, dd_iff(kernel, word_digit(left, i), word_digit(right, i)), equal);
    return equal;
}

Dd word_is(DdKernel *kernel, const Word *word, int64_t value)
{
    Word constant = word_constant(value);
    return word_equal(kernel, word, &constant);
}

Dd word_less(DdKernel *kernel, const Word *left, const Word *right)
{
    unsigned width = wider(left, right);
    Dd less = DD_FALSE;
    for (unsigned i = 0; i < width; i++) {
        Dd differ = dd_xor(kernel, word_digit(left, i), word_digit(right, i));
        less = dd_ite(kernel, differ, word_digit(i + 1 < width ? right : left, i), less);
    }
    return less;
}

Dd word_between(DdKernel *kernel, const Word *word, int64_t low, int64_t high)
{
    Word lowest = word_constant(low);
    Word highest = word_constant(high);
    return dd_not(
        dd_or(kernel, word_less(kernel, word, &lowest), word_less(kernel, &highest, word)));
}
