/* The bitwise encoder against the concrete interpreter, on random expressions in every state. */
#include "check/encode.h"
#include "support/fixture.h"
#include "system/interpreter.h"

typedef struct {
    Arena *arena;
    System system;
    uint64_t seed;
} Maker;

static int64_t small_number(Maker *maker)
{
    return (int64_t)random_below(&maker->seed, 15) - 7;
}

static const Expr *random_number(Maker *maker, unsigned depth);

static const Expr *random_condition(Maker *maker, unsigned depth)
{
    ExprKind kind = (ExprKind)(EXPR_EQUAL + random_below(&maker->seed, 6));
    const Expr *left = random_number(maker, depth);
    return expr_binary(maker->arena, kind, left, random_number(maker, depth));
}

static const Expr *random_number(Maker *maker, unsigned depth)
{
    Arena *arena = maker->arena;
    size_t choice = random_below(&maker->seed, depth ? 12 : 4);
    if (choice == 0)
        return expr_int(arena, small_number(maker));
    if (choice == 1)
        return system_self_expr(arena, &maker->system);
    if (choice < 4)
        return system_variable_expr(arena, &maker->system, choice - 2, nullptr);
    const Expr *first = random_number(maker, depth - 1);
    if (choice == 4)
        return system_variable_expr(arena, &maker->system, 1, first);
    if (choice == 5)
        return system_quantify(arena, &maker->system, EXPR_COUNT, random_condition(maker, 0));
    const Expr *second = random_number(maker, depth - 1);
    if (choice == 6)
        return expr_if(arena, random_condition(maker, depth - 1), first, second);
    return expr_binary(arena, (ExprKind)(EXPR_ADD + choice - 7), first, second);
}

static void add_variable(Maker *maker, bool per_session, size_t most_values)
{
    int64_t low = small_number(maker);
    int64_t high = low + (int64_t)random_below(&maker->seed, most_values);
    LIST_PUSH(maker->arena, &maker->system.variables,
              (Variable){.per_session = per_session, .type = TYPE_INT, .low = low, .high = high});
}

static int64_t word_value(DdKernel *kernel, const Word *word, const bool *valuation)
{
    int64_t value = -(int64_t)dd_holds(kernel, word->digits[word->width - 1], valuation);
    for (unsigned i = word->width - 1; i-- > 0;)
        value = 2 * value + dd_holds(kernel, word->digits[i], valuation);
    return value;
}

static void compare_in_every_state(Maker *maker, const Expr *expr)
{
    Arena *arena = maker->arena;
    const System *system = &maker->system;
    Layout *layout = layout_new(arena, system, digit_order_by_session(arena, system));
    DdKernel *kernel = layout->kernel;
    Word word = encode_number(&(Encoder){.layout = layout, .self = {0, MARK_FOCUS}}, expr);
    Dd bits = dd_and(kernel, layout->state_bits, layout_mark_bits(layout, MARK_FOCUS));
    Dd untried = dd_and(kernel, encode_initial(layout), layout_one_mark(layout, MARK_FOCUS));
    bool *valuation = ARENA_ARRAY(arena, bool, dd_bit_count(kernel));
    while (untried != DD_FALSE) {
        dd_pick(kernel, untried, valuation);
        size_t self = 1;
        while (!valuation[layout_mark(layout, MARK_FOCUS, self)])
            self++;
        int64_t expected = interpreter_value(arena, system, expr,
                                             layout_state(layout, arena, valuation), self, nullptr);
        assert_int_equal(word_value(kernel, &word, valuation), expected);
        assert_true(expr->low <= expected && expected <= expr->high);
        untried = dd_and_not(kernel, untried, dd_minterm(kernel, bits, valuation));
    }
}

static void encoded_numbers_equal_interpreted_ones(void **state)
{
    Fixture *fixture = *state;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Maker maker = {arena_new(fixture->arena), {.session_count = 2 + seed % 2}, seed};
        maker.system.initial = expr_bool(true);
        add_variable(&maker, false, 11);
        add_variable(&maker, true, 4);
        compare_in_every_state(&maker,
                               seed % 3 ? random_number(&maker, 3) : random_condition(&maker, 2));
        arena_free(maker.arena);
    }
}

static void division_rounds_down(void **)
{
    assert_int_equal(expr_apply(EXPR_DIVIDE, 7, 2), 3);
    assert_int_equal(expr_apply(EXPR_DIVIDE, -7, 2), -4);
    assert_int_equal(expr_apply(EXPR_DIVIDE, 7, -2), -4);
    assert_int_equal(expr_apply(EXPR_DIVIDE, -7, -2), 3);
    assert_int_equal(expr_apply(EXPR_REMAINDER, -7, 2), 1);
    assert_int_equal(expr_apply(EXPR_REMAINDER, 7, -2), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(encoded_numbers_equal_interpreted_ones),
        cmocka_unit_test(division_rounds_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
