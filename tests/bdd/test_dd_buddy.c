/* Long random chains of operations, on diagrams too large for truth tables, against BuDDy. */
#include "bdd/truth.h"

#include <bdd.h>
#include <stdlib.h>

enum { BITS = 12, VARIABLES = 2 * BITS, POOL = 24, SAMPLED_ROWS = 40, LARGEST_KEPT = 3000 };

typedef struct {
    Dd ours;
    BDD theirs;
} Pair;

static Pair literal(DdKernel *kernel, size_t variable)
{
    return (Pair){variable_diagram(kernel, variable), bdd_ithvar((int)variable)};
}

static Pair random_cube(DdKernel *kernel, uint64_t *seed, size_t one_in)
{
    int variables[VARIABLES];
    int count = 0;
    Dd cube = DD_TRUE;
    for (size_t variable = 0; variable < VARIABLES; variable++) {
        if (random_below(seed, one_in) == 0) {
            variables[count++] = (int)variable;
            cube = dd_and(kernel, cube, variable_diagram(kernel, variable));
        }
    }
    return (Pair){cube, bdd_addref(bdd_makeset(variables, count))};
}

static Pair random_operation(DdKernel *kernel, uint64_t *seed, const Pair *pool, Pair cube)
{
    Pair f = pool[random_below(seed, POOL)];
    Pair g = pool[random_below(seed, POOL)];
    Pair h = pool[random_below(seed, POOL)];
    switch (random_below(seed, 8)) {
    case 0:
        return (Pair){dd_and_not(kernel, f.ours, g.ours),
                      bdd_apply(f.theirs, g.theirs, bddop_diff)};
    case 1:
        return (Pair){dd_or(kernel, f.ours, g.ours), bdd_or(f.theirs, g.theirs)};
    case 2:
        return (Pair){dd_xor(kernel, f.ours, g.ours), bdd_xor(f.theirs, g.theirs)};
    case 3:
        return (Pair){dd_and_exists(kernel, f.ours, g.ours, cube.ours),
                      bdd_appex(f.theirs, g.theirs, bddop_and, cube.theirs)};
    case 4:
        return (Pair){dd_restrict(kernel, f.ours, cube.ours), bdd_restrict(f.theirs, cube.theirs)};
    default:
        return (Pair){dd_ite(kernel, f.ours, g.ours, h.ours),
                      bdd_ite(f.theirs, g.theirs, h.theirs)};
    }
}

static bool their_value(BDD f, uint64_t row)
{
    while (f != bddtrue && f != bddfalse)
        f = row >> bdd_var(f) & 1 ? bdd_high(f) : bdd_low(f);
    return f == bddtrue;
}

static void assert_same(DdKernel *kernel, Arena *arena, uint64_t *seed, Pair pair, Dd all)
{
    assert_int_equal(strtoul(dd_count(kernel, arena, pair.ours, all), nullptr, 10),
                     (unsigned long)bdd_satcount(pair.theirs));
    for (size_t i = 0; i < SAMPLED_ROWS; i++) {
        uint64_t row = random_below(seed, (size_t)1 << VARIABLES);
        assert_int_equal(value_in_row(kernel, pair.ours, row), their_value(pair.theirs, row));
    }
}

static void compare_with_buddy(DdKernel *kernel, Arena *arena)
{
    uint64_t seed = 3;
    Pair pool[POOL];
    Dd kept[POOL + 1] = {[POOL] = random_cube(kernel, &seed, 1).ours};
    for (size_t i = 0; i < POOL; i++)
        pool[i] = literal(kernel, i);
    for (size_t round = environment_number("TROTH_DD_ROUNDS", 500); round > 0; round--) {
        Pair cube = random_cube(kernel, &seed, VARIABLES / 2);
        Pair result = random_operation(kernel, &seed, pool, cube);
        bdd_addref(result.theirs);
        bdd_delref(cube.theirs);
        assert_same(kernel, arena, &seed, result, kept[POOL]);
        for (size_t i = 0; i < POOL; i++)
            assert_int_equal(result.ours == pool[i].ours, result.theirs == pool[i].theirs);
        int size = bdd_nodecount(result.theirs);
        if (size == 0 || size > LARGEST_KEPT) {
            bdd_delref(result.theirs);
            result = literal(kernel, random_below(&seed, VARIABLES));
        }
        Pair *replaced = &pool[random_below(&seed, POOL)];
        bdd_delref(replaced->theirs);
        *replaced = result;
        for (size_t i = 0; i < POOL; i++)
            kept[i] = pool[i].ours;
        dd_release(kernel, 0, kept, COUNT_OF(kept));
    }
    assert_sound_table(kernel);
}

static void plain_diagrams_agree(void **state)
{
    Arena *arena = ((Fixture *)*state)->arena;
    compare_with_buddy(kernel_of_shape(arena, BITS, (Shape){}), arena);
}

static void diagrams_agree_while_they_are_sifted(void **state)
{
    Arena *arena = ((Fixture *)*state)->arena;
    DdKernel *kernel = kernel_of_shape(arena, BITS, (Shape){});
    dd_sift_above(kernel, 16);
    compare_with_buddy(kernel, arena);
    assert_true(dd_statistics(kernel).siftings > 3);
}

static void blocks_agree(void **state)
{
    Arena *arena = ((Fixture *)*state)->arena;
    compare_with_buddy(kernel_of_shape(arena, BITS, (Shape){3, 2, 1}), arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(plain_diagrams_agree),
        FIXTURE_TEST(diagrams_agree_while_they_are_sifted),
        FIXTURE_TEST(blocks_agree),
    };
    bdd_init(1 << 18, 1 << 14);
    bdd_gbc_hook(nullptr);
    bdd_setvarnum(VARIABLES);
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    bdd_done();
    return failures;
}
