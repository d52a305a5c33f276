/* Every operation on diagrams against truth tables, while the table is being disturbed. */
#include "bdd/truth.h"

#include <stdlib.h>

enum { ALL_VARIABLES = TRUTH_ROWS - 1, CURRENT_VARIABLES = 0x55 };

typedef struct {
    Arena *arena;
    DdKernel *kernel;
    uint64_t seed;
    Dd f, g, h;
    Truth fs, gs, hs;
} Trial;

#define ASSERT_ROWS(trial, diagram, expression)                                                    \
    do {                                                                                           \
        Truth expected;                                                                            \
        for (size_t row = 0; row < TRUTH_ROWS; row++)                                              \
            expected.rows[row] = (expression);                                                     \
        Dd result = (diagram);                                                                     \
        disturb((trial)->kernel, &(trial)->seed);                                                  \
        assert_truth((trial)->kernel, result, &expected);                                          \
    } while (0)

static void run_trials_on(DdKernel *kernel, Arena *arena, uint64_t variables,
                          void (*check)(Trial *))
{
    Trial trial = {.arena = arena, .kernel = kernel, .seed = 1};
    for (size_t round = environment_number("TROTH_DD_ROUNDS", 150); round > 0; round--) {
        DdMark mark = dd_mark(kernel);
        trial.f = random_diagram(kernel, &trial.seed, variables, random_below(&trial.seed, 5));
        trial.g = random_diagram(kernel, &trial.seed, variables, random_below(&trial.seed, 5));
        trial.h = random_diagram(kernel, &trial.seed, variables, random_below(&trial.seed, 5));
        trial.fs = truth_of(kernel, trial.f);
        trial.gs = truth_of(kernel, trial.g);
        trial.hs = truth_of(kernel, trial.h);
        check(&trial);
        assert_truth(kernel, trial.f, &trial.fs);
        assert_sound_table(kernel);
        dd_release(kernel, mark, nullptr, 0);
    }
}

static void run_trials(void **state, uint64_t variables, void (*check)(Trial *))
{
    const Shape shapes[] = {{}, {2, 2, 0}, {3, 1, 0}, {1, 1, 1}, {2, 1, 1}};
    Arena *arena = ((Fixture *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        run_trials_on(kernel_of_shape(arena, TRUTH_BITS, shapes[i]), arena, variables, check);
}

static size_t rows_that_hold(const Truth *truth)
{
    size_t count = 0;
    for (size_t row = 0; row < TRUTH_ROWS; row++)
        count += truth->rows[row];
    return count;
}

static bool depends_on(const Truth *truth, size_t variable)
{
    for (size_t row = 0; row < TRUTH_ROWS; row++)
        if (truth->rows[row] != truth->rows[row ^ (size_t)1 << variable])
            return true;
    return false;
}

static Dd cube_of(DdKernel *kernel, size_t variables)
{
    DdBitList copies[2] = {{(DdBit[TRUTH_BITS]){}, 0, 0}, {(DdBit[TRUTH_BITS]){}, 0, 0}};
    for (DdBit variable = 0; variable < TRUTH_VARIABLES; variable++)
        if (variables >> variable & 1)
            copies[variable % 2].items[copies[variable % 2].count++] = variable / 2;
    return dd_and(kernel, dd_cube(kernel, copies[0].items, copies[0].count),
                  dd_to_next(kernel, dd_cube(kernel, copies[1].items, copies[1].count)));
}

static void check_connectives(Trial *trial)
{
    DdKernel *kernel = trial->kernel;
    const bool *f = trial->fs.rows, *g = trial->gs.rows, *h = trial->hs.rows;
    Dd all[] = {trial->f, trial->g, trial->h};
    ASSERT_ROWS(trial, dd_and(kernel, all[0], all[1]), f[row] && g[row]);
    ASSERT_ROWS(trial, dd_or(kernel, all[0], all[1]), f[row] || g[row]);
    ASSERT_ROWS(trial, dd_xor(kernel, all[0], all[1]), f[row] != g[row]);
    ASSERT_ROWS(trial, dd_iff(kernel, all[0], all[1]), f[row] == g[row]);
    ASSERT_ROWS(trial, dd_and_not(kernel, all[0], all[1]), f[row] && !g[row]);
    ASSERT_ROWS(trial, dd_ite(kernel, all[0], all[1], all[2]), f[row] ? g[row] : h[row]);
    ASSERT_ROWS(trial, dd_and_all(kernel, all, 3), f[row] && g[row] && h[row]);
    ASSERT_ROWS(trial, dd_or_all(kernel, all, 3), f[row] || g[row] || h[row]);
    assert_int_equal(dd_intersects(kernel, all[0], all[1]),
                     dd_and(kernel, all[0], all[1]) != DD_FALSE);
    assert_int_equal(dd_implies(kernel, all[0], all[1]), dd_or(kernel, all[0], all[1]) == all[1]);
}

static void connectives_match_truth_tables(void **state)
{
    run_trials(state, ALL_VARIABLES, check_connectives);
}

static void check_laws(Trial *trial)
{
    DdKernel *kernel = trial->kernel;
    Dd f = trial->f, g = trial->g, h = trial->h;
    Dd distributed = dd_or(kernel, dd_and(kernel, f, g), dd_and(kernel, f, h));
    disturb(kernel, &trial->seed);
    assert_int_equal(dd_and(kernel, f, dd_or(kernel, g, h)), distributed);
    assert_int_equal(dd_xor(kernel, dd_xor(kernel, f, g), f), g);
    assert_int_equal(dd_ite(kernel, f, dd_not(g), g), dd_xor(kernel, f, g));
    if (dd_top_bit(kernel, f) != DD_NO_BIT) {
        Dd top = dd_current(kernel, dd_top_bit(kernel, f));
        Dd low = dd_branch(kernel, f, false);
        assert_int_equal(dd_ite(kernel, top, dd_branch(kernel, f, true), low), f);
    }
}

static void equal_functions_have_equal_handles(void **state)
{
    run_trials(state, CURRENT_VARIABLES, check_laws);
}

static bool holds_for_some(const bool *f, const bool *g, size_t row, size_t variables)
{
    for (size_t choice = variables;; choice = (choice - 1) & variables) {
        size_t other = (row & ~variables) | choice;
        if (f[other] && g[other])
            return true;
        if (choice == 0)
            return false;
    }
}

static void check_quantification(Trial *trial)
{
    DdKernel *kernel = trial->kernel;
    const bool *f = trial->fs.rows, *g = trial->gs.rows;
    size_t variables = random_below(&trial->seed, TRUTH_ROWS);
    Dd cube = cube_of(kernel, variables);
    ASSERT_ROWS(trial, cube, (row & variables) == variables);
    ASSERT_ROWS(trial, dd_exists(kernel, trial->f, cube), holds_for_some(f, f, row, variables));
    ASSERT_ROWS(trial, dd_and_exists(kernel, trial->f, trial->g, cube),
                holds_for_some(f, g, row, variables));
}

static void quantification_matches_truth_tables(void **state)
{
    run_trials(state, ALL_VARIABLES, check_quantification);
}

static void check_restriction(Trial *trial)
{
    Truth restricted = truth_of(trial->kernel, dd_restrict(trial->kernel, trial->f, trial->g));
    for (size_t row = 0; row < TRUTH_ROWS; row++)
        assert_true(!trial->gs.rows[row] || restricted.rows[row] == trial->fs.rows[row]);
    for (size_t variable = 0; variable < TRUTH_VARIABLES; variable++)
        assert_true(depends_on(&trial->fs, variable) || !depends_on(&restricted, variable));
    size_t variables = random_below(&trial->seed, TRUTH_ROWS);
    ASSERT_ROWS(trial, dd_restrict(trial->kernel, trial->f, cube_of(trial->kernel, variables)),
                trial->fs.rows[row | variables]);
}

static void restriction_agrees_where_it_must(void **state)
{
    run_trials(state, ALL_VARIABLES, check_restriction);
}

static void check_count_and_support(Trial *trial)
{
    DdKernel *kernel = trial->kernel;
    const char *count = dd_count(kernel, trial->arena, trial->f, cube_of(kernel, ALL_VARIABLES));
    assert_int_equal(strtoul(count, nullptr, 10), rows_that_hold(&trial->fs));
    size_t counted = random_below(&trial->seed, TRUTH_ROWS);
    for (size_t variable = 0; variable < TRUTH_VARIABLES; variable++)
        counted |= (size_t)depends_on(&trial->fs, variable) << variable;
    count = dd_count(kernel, trial->arena, trial->f, cube_of(kernel, counted));
    assert_int_equal(strtoul(count, nullptr, 10)
                         << (TRUTH_VARIABLES - __builtin_popcountl(counted)),
                     rows_that_hold(&trial->fs));
    DdBitList support = dd_support(kernel, trial->arena, trial->f);
    size_t found = 0;
    for (size_t i = 0; i < support.count; i++) {
        assert_false(found >> support.items[i] & 1);
        found |= (size_t)1 << support.items[i];
        assert_true(i == 0 || dd_bit_position(kernel, support.items[i - 1]) <=
                                  dd_bit_position(kernel, support.items[i]));
    }
    for (size_t bit = 0; bit < TRUTH_BITS; bit++)
        assert_int_equal(found >> bit & 1,
                         depends_on(&trial->fs, 2 * bit) || depends_on(&trial->fs, 2 * bit + 1));
    disturb(kernel, &trial->seed);
}

static void counts_and_supports_match_truth_tables(void **state)
{
    run_trials(state, ALL_VARIABLES, check_count_and_support);
}

static size_t row_of(const bool *valuation)
{
    size_t row = 0;
    for (size_t bit = 0; bit < TRUTH_BITS; bit++)
        row |= (size_t)valuation[bit] << 2 * bit;
    return row;
}

static void check_states(Trial *trial)
{
    DdKernel *kernel = trial->kernel;
    const bool *f = trial->fs.rows;
    ASSERT_ROWS(trial, dd_to_next(kernel, trial->f), f[row >> 1]);
    assert_int_equal(dd_to_current(kernel, dd_to_next(kernel, trial->f)), trial->f);
    bool valuation[TRUTH_BITS];
    for (size_t bit = 0; bit < TRUTH_BITS; bit++)
        valuation[bit] = random_below(&trial->seed, 2);
    size_t start = row_of(valuation);
    assert_int_equal(dd_holds(kernel, trial->f, valuation), f[start]);
    ASSERT_ROWS(trial, dd_minterm(kernel, cube_of(kernel, CURRENT_VARIABLES), valuation),
                (row & CURRENT_VARIABLES) == start);
    if (trial->f != DD_FALSE) {
        dd_pick(kernel, trial->f, valuation);
        assert_true(f[row_of(valuation)]);
        assert_true(!f[start] || row_of(valuation) == start);
    }
}

static void valuations_and_renaming_match_truth_tables(void **state)
{
    run_trials(state, CURRENT_VARIABLES, check_states);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(connectives_match_truth_tables),
        FIXTURE_TEST(equal_functions_have_equal_handles),
        FIXTURE_TEST(quantification_matches_truth_tables),
        FIXTURE_TEST(restriction_agrees_where_it_must),
        FIXTURE_TEST(counts_and_supports_match_truth_tables),
        FIXTURE_TEST(valuations_and_renaming_match_truth_tables),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
