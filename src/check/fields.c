#include "check/fields.h"

static const Variable *variable_in(const Layout *layout, size_t slot)
{
    return &layout->system->variables.items[system_slot_variable(layout->system, slot)];
}

static Dd digit_of(Layout *layout, size_t field, unsigned weight)
{
    return dd_current(layout->kernel, layout_bit(layout, field, weight));
}

static Dd next_digit_of(Layout *layout, size_t field, unsigned weight)
{
    return dd_next(layout->kernel, layout_bit(layout, field, weight));
}

/* Loops go from the least significant digit, which lies lowest, so each step adds one node. */

static Dd digits_spell(Layout *layout, size_t field, size_t session, uint64_t number)
{
    DigitRange digits = field_digits_for(layout->system, field, session);
    Dd result = DD_TRUE;
    for (unsigned weight = 0; weight < digits.count; weight++) {
        Dd digit = digit_of(layout, field, digits.first + weight);
        result = dd_and(layout->kernel, number >> weight & 1 ? digit : dd_not(digit), result);
    }
    return result;
}

Dd encode_field_is(Layout *layout, size_t field, uint64_t number)
{
    return digits_spell(layout, field, 0, number);
}

Dd encode_field_bits(Layout *layout, size_t field)
{
    return dd_cube(layout->kernel, layout->bits + layout->first[field],
                   layout_width(layout, field));
}

Dd encode_unchanged(Layout *layout, size_t field)
{
    DdKernel *kernel = layout->kernel;
    Dd result = DD_TRUE;
    for (unsigned weight = 0; weight < layout_width(layout, field); weight++)
        result = dd_and(
            kernel, result,
            dd_iff(kernel, digit_of(layout, field, weight), next_digit_of(layout, field, weight)));
    return result;
}

static Word binary_digits(Layout *layout, size_t field, size_t session)
{
    DigitRange digits = field_digits_for(layout->system, field, session);
    Word word = {.width = digits.count + 1};
    for (unsigned weight = 0; weight + 1 < word.width; weight++)
        word.digits[weight] = digit_of(layout, field, digits.first + weight);
    return word;
}

/* Where a pointer names no session, and where it names exactly one. */
static void count_pointed(Layout *layout, size_t slot, Dd *none, Dd *one)
{
    *none = DD_TRUE;
    *one = DD_FALSE;
    for (unsigned weight = 0; weight < layout_width(layout, slot); weight++) {
        Dd digit = digit_of(layout, slot, weight);
        *one = dd_ite(layout->kernel, digit, *none, *one);
        *none = dd_and_not(layout->kernel, *none, digit);
    }
}

Dd encode_in_range(Layout *layout, size_t slot)
{
    const Variable *variable = variable_in(layout, slot);
    if (field_is_pointer(layout->system, slot)) {
        Dd none;
        Dd one;
        count_pointed(layout, slot, &none, &one);
        return variable->low == 0 ? dd_or(layout->kernel, none, one) : one;
    }
    Word digits = binary_digits(layout, slot, 1);
    Word largest = word_constant(variable->high - variable->low);
    Dd valid = dd_not(word_less(layout->kernel, &largest, &digits));
    for (size_t session = 2; variable->is_broadcast && session <= layout->system->session_count;
         session++) {
        Word copy = binary_digits(layout, slot, session);
        valid = dd_and(layout->kernel, valid, word_equal(layout->kernel, &copy, &digits));
        digits = copy;
    }
    return valid;
}

Dd slot_is(Layout *layout, size_t slot, size_t session, int64_t value)
{
    const Variable *variable = variable_in(layout, slot);
    if (value < variable->low || value > variable->high)
        return DD_FALSE;
    if (!variable->is_pointer)
        return digits_spell(layout, slot, session, (uint64_t)value - (uint64_t)variable->low);
    if (value > 0)
        return digit_of(layout, slot, (unsigned)value - 1);
    Dd none;
    Dd one;
    count_pointed(layout, slot, &none, &one);
    return none;
}

Word slot_value(Layout *layout, size_t slot, size_t session)
{
    const Variable *variable = variable_in(layout, slot);
    Word value = word_constant(variable->low);
    if (variable->is_pointer) {
        for (unsigned weight = 0; weight < layout_width(layout, slot); weight++) {
            Word named = word_constant(weight + 1);
            value = word_if(layout->kernel, digit_of(layout, slot, weight), &named, &value);
        }
        return value;
    }
    Word digits = binary_digits(layout, slot, session);
    if (variable->low == 0)
        return digits;
    return word_add(layout->kernel, &digits, &value, word_width(variable->low, variable->high));
}

Dd slot_becomes(Layout *layout, size_t slot, const Word *value, int64_t low, int64_t high)
{
    DdKernel *kernel = layout->kernel;
    const Variable *variable = variable_in(layout, slot);
    Word lowest = word_constant(variable->low);
    unsigned width = field_digits_for(layout->system, slot, 1).count;
    Word offset = variable->is_pointer || variable->low == 0
                      ? *value
                      : word_subtract(kernel, value, &lowest, width + 1);
    Dd result = DD_TRUE;
    for (unsigned weight = 0; weight < layout_width(layout, slot); weight++) {
        Dd digit = variable->is_pointer ? word_is(kernel, value, weight + 1)
                                        : word_digit(&offset, weight % width);
        result = dd_and(kernel, dd_iff(kernel, next_digit_of(layout, slot, weight), digit), result);
    }
    if (low >= variable->low && high <= variable->high)
        return result;
    return dd_and(kernel, result, word_between(kernel, value, variable->low, variable->high));
}
