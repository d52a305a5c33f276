/* Systems with known answers at some scale, and what the kernel does when it is stopped. */
#include "bdd/events.h"
#include "bdd/kernel.h"
#include "bdd/truth.h"

#include <gmp.h>
#include <string.h>

enum { MEMBER_BITS = 2, WAITING = 0, SEATED = 1, GONE = 2, ASKING = 3 };

/* Each member waits, asks, and then is seated or goes. A counter of seats lies at the bottom. */
typedef struct {
    Arena *arena;
    DdKernel *kernel;
    size_t members;
    size_t seats;
    size_t counter_bits;
    bool in_blocks;
    const char *count; /* of the reachable states */
    size_t steps;      /* on a path that fills the seats */
} Club;

static Dd spells(DdKernel *kernel, size_t first, size_t width, size_t value, size_t copy)
{
    Dd result = DD_TRUE;
    for (size_t i = 0; i < width; i++) {
        Dd digit = variable_diagram(kernel, 2 * (first + width - 1 - i) + copy);
        result = dd_and(kernel, result, value >> i & 1 ? digit : dd_not(digit));
    }
    return result;
}

static DdEvent change(DdKernel *kernel, size_t first, size_t width, size_t from, size_t to)
{
    Dd before = spells(kernel, first, width, from, 0);
    return (DdEvent){dd_and(kernel, before, spells(kernel, first, width, to, 1)),
                     spells(kernel, first, width, SIZE_MAX, 0)};
}

static DdEvent taking_a_seat(const Club *club)
{
    DdEvent taking = {DD_FALSE, DD_TRUE};
    for (size_t taken = 0; taken < club->seats; taken++) {
        DdEvent one =
            change(club->kernel, MEMBER_BITS * club->members, club->counter_bits, taken, taken + 1);
        taking = (DdEvent){dd_or(club->kernel, taking.relation, one.relation), one.writes};
    }
    return taking;
}

static DdEvents *events_of(const Club *club, Arena *arena)
{
    DdKernel *kernel = club->kernel;
    DdEvent taking = taking_a_seat(club);
    LIST(DdEvent) events = {};
    for (size_t first = 0; first < MEMBER_BITS * club->members; first += MEMBER_BITS) {
        DdEvent sitting = change(kernel, first, MEMBER_BITS, ASKING, SEATED);
        sitting.relation = dd_and(kernel, sitting.relation, taking.relation);
        sitting.writes = dd_and(kernel, sitting.writes, taking.writes);
        LIST_PUSH(arena, &events, sitting);
        LIST_PUSH(arena, &events, change(kernel, first, MEMBER_BITS, WAITING, ASKING));
        LIST_PUSH(arena, &events, change(kernel, first, MEMBER_BITS, ASKING, GONE));
    }
    return dd_events_new(kernel, arena, events.items, events.count);
}

static void open_club(Club *club, Arena *arena)
{
    club->arena = arena;
    while (club->seats >> club->counter_bits)
        club->counter_bits++;
    Shape shape = {club->in_blocks ? club->members : 0, MEMBER_BITS, 0};
    club->kernel = kernel_of_shape(arena, MEMBER_BITS * club->members + club->counter_bits, shape);
}

static void explore(void *context)
{
    Club *club = context;
    DdKernel *kernel = club->kernel;
    size_t bit_count = dd_bit_count(kernel);
    dd_release(kernel, 0, nullptr, 0);
    Arena *arena = arena_new(club->arena);
    DdEvents *events = events_of(club, arena);
    DdBit *bits = ARENA_ARRAY(arena, DdBit, bit_count);
    for (DdBit bit = 0; bit < bit_count; bit++)
        bits[bit] = bit;
    bool *valuation = ARENA_ARRAY(arena, bool, bit_count);
    Dd all = dd_cube(kernel, bits, bit_count);
    Dd reachable = dd_saturate(events, DD_FORWARD, dd_minterm(kernel, all, valuation), DD_TRUE);
    club->count = dd_count(kernel, club->arena, reachable, all);
    Dd full = spells(kernel, MEMBER_BITS * club->members, club->counter_bits, club->seats, 0);
    DdPath path = {};
    assert_true(dd_short_path(events, full, reachable, valuation, arena, &path));
    assert_true(dd_holds(kernel, full, valuation));
    club->steps = path.count;
    arena_free(arena);
}

/* The sum over the number seated of the ways to choose them, with three states for each other. */
static void assert_explored(const Club *club)
{
    mpz_t expected, ways, others, found;
    mpz_inits(expected, ways, others, found, nullptr);
    for (size_t seated = 0; seated <= club->seats; seated++) {
        mpz_bin_uiui(ways, club->members, seated);
        mpz_ui_pow_ui(others, 3, club->members - seated);
        mpz_addmul(expected, ways, others);
    }
    assert_int_equal(mpz_set_str(found, club->count, 10), 0);
    assert_int_equal(mpz_cmp(found, expected), 0);
    assert_int_equal(club->steps, 2 * club->seats);
    mpz_clears(expected, ways, others, found, nullptr);
}

static void large_systems_have_their_closed_forms(void **state)
{
    Fixture *fixture = *state;
    const size_t sizes[][2] = {{120, 60}, {5000, 0}, {3000, 2}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        Club club = {.members = sizes[i / 2][0], .seats = sizes[i / 2][1], .in_blocks = i % 2};
        open_club(&club, fixture->arena);
        size_t depth = (club.in_blocks ? 2 : MEMBER_BITS) * club.members;
        assert_int_equal(
            budget_try_on_stack(&fixture->budget, dd_stack_bytes(depth), explore, &club),
            STOP_NONE);
        assert_explored(&club);
    }
}

/* After any stop the same kernel must give the right answers. */
static void assert_recovers(Club *club, Stop stop, Stop expected)
{
    if (stop != STOP_NONE) {
        assert_int_equal(stop, expected);
        explore(club);
    }
    assert_explored(club);
    assert_sound_table(club->kernel);
}

static void any_allocation_may_fail(void **state)
{
    Fixture *fixture = *state;
    Budget *budget = &fixture->budget;
    for (size_t kind = 0; kind < 3; kind++) {
        size_t stops = 0;
        for (size_t nth = 1, allocations = NONE; nth <= allocations; nth += 1 + nth / 100) {
            Club club = {.members = 9, .seats = 4, .in_blocks = kind == 1};
            open_club(&club, arena_new(fixture->arena));
            dd_sift_above(club.kernel, kind == 2 ? 100 : 0);
            size_t before = budget->allocations;
            budget->failing_allocation = before + nth;
            Stop stop = budget_try(budget, explore, &club);
            budget->failing_allocation = 0;
            allocations = budget->allocations - before + (stop != STOP_NONE ? nth : 0);
            stops += stop != STOP_NONE;
            assert_recovers(&club, stop, STOP_MEMORY);
            arena_free(club.arena);
        }
        assert_true(stops > 0);
    }
}

static void work_stops_at_its_limit(void **state)
{
    Fixture *fixture = *state;
    for (uint64_t limit = 1; limit < 1000; limit += 7) {
        Club club = {.members = 24, .seats = 12, .in_blocks = limit % 2};
        open_club(&club, arena_new(fixture->arena));
        assert_int_equal(dd_limit_work(club.kernel, limit), 0);
        assert_int_equal(budget_try(&fixture->budget, explore, &club), STOP_LIMIT);
        assert_true(dd_statistics(club.kernel).nodes_made <= limit);
        assert_int_equal(dd_limit_work(club.kernel, 0), limit);
        assert_recovers(&club, STOP_LIMIT, STOP_LIMIT);
        arena_free(club.arena);
    }
}

static void cancellation_is_noticed(void **state)
{
    Fixture *fixture = *state;
    Club club = {.members = 40, .seats = 20};
    open_club(&club, fixture->arena);
    fixture->budget.cancelled = true;
    assert_int_equal(budget_try(&fixture->budget, explore, &club), STOP_CANCELLED);
    fixture->budget.cancelled = false;
    assert_recovers(&club, STOP_CANCELLED, STOP_CANCELLED);
}

static void garbage_gives_way_under_a_memory_limit(void **state)
{
    Fixture *fixture = *state;
    Club club = {.members = 250, .seats = 125};
    fixture->budget.byte_limit = 6 << 20;
    open_club(&club, fixture->arena);
    assert_int_equal(budget_try(&fixture->budget, explore, &club), STOP_NONE);
    assert_explored(&club);
    DdStatistics statistics = dd_statistics(club.kernel);
    assert_true(statistics.collections > 0 && statistics.nodes_made > statistics.peak_nodes);
}

/* The first half of the bits equals the second, which in that order takes exponential space. */
static Dd halves_are_equal(DdKernel *kernel, DdBit half)
{
    DdMark mark = dd_mark(kernel);
    Dd equal = DD_TRUE;
    for (DdBit bit = 0; bit < half; bit++) {
        Dd same = dd_iff(kernel, dd_current(kernel, bit), dd_next(kernel, half + bit));
        equal = dd_release_but(kernel, mark, dd_and(kernel, equal, same));
    }
    return equal;
}

static void sifting_finds_the_linear_order(void **state)
{
    enum { HALF = 9 };
    DdKernel *kernel = kernel_of_shape(((Fixture *)*state)->arena, (size_t)2 * HALF, (Shape){});
    Dd equal = halves_are_equal(kernel, HALF);
    assert_true(dd_size(kernel, equal) > 1 << HALF);
    dd_sift(kernel);
    assert_int_equal(dd_size(kernel, equal), 3 * HALF - 1);
    assert_int_equal(halves_are_equal(kernel, HALF), equal);
}

static void automatic_sifting_prevents_an_explosion(void **state)
{
    enum { HALF = 50, THRESHOLD = 1000 };
    DdKernel *kernel = kernel_of_shape(((Fixture *)*state)->arena, (size_t)2 * HALF, (Shape){});
    dd_sift_above(kernel, THRESHOLD);
    assert_true(dd_size(kernel, halves_are_equal(kernel, HALF)) < (size_t)100 * THRESHOLD);
}

enum { NUMBER_BITS = 20, LARGEST_DIVISOR = 37 };

/* That the number in the first bits is a multiple of `divisor`. */
static Dd is_multiple(DdKernel *kernel, size_t divisor)
{
    Dd by_remainder[LARGEST_DIVISOR] = {DD_TRUE};
    for (DdBit bit = NUMBER_BITS; bit-- > 0;) {
        Dd above[LARGEST_DIVISOR] = {DD_FALSE};
        for (size_t i = 0; i < divisor; i++)
            above[i] = dd_ite(kernel, dd_current(kernel, bit), by_remainder[(2 * i + 1) % divisor],
                              by_remainder[2 * i % divisor]);
        memcpy(by_remainder, above, sizeof above);
    }
    return by_remainder[0];
}

/* Two events with one top, whose guards make their union too large, count to 7 by turns. */
static void events_that_stay_apart_are_saturated_together(void **state)
{
    enum { WIDTH = 3 };
    Arena *arena = ((Fixture *)*state)->arena;
    DdKernel *kernel = kernel_of_shape(arena, NUMBER_BITS + WIDTH, (Shape){});
    Dd guards[] = {is_multiple(kernel, 31), is_multiple(kernel, LARGEST_DIVISOR)};
    DdEvent turns[2] = {{DD_FALSE, DD_TRUE}, {DD_FALSE, DD_TRUE}};
    for (size_t from = 0; from + 1 < 1 << WIDTH; from++) {
        DdEvent one = change(kernel, NUMBER_BITS, WIDTH, from, from + 1);
        Dd guarded = dd_and(kernel, one.relation, guards[from % 2]);
        turns[from % 2] = (DdEvent){dd_or(kernel, turns[from % 2].relation, guarded), one.writes};
    }
    DdEvents *events = dd_events_new(kernel, arena, turns, COUNT_OF(turns));
    Dd start = spells(kernel, 0, NUMBER_BITS + WIDTH, 0, 0);
    assert_int_equal(dd_saturate(events, DD_FORWARD, start, DD_TRUE),
                     spells(kernel, 0, NUMBER_BITS, 0, 0));
}

static void nothing_is_stored_under_a_tag_that_is_lent_again(void **state)
{
    DdKernel *kernel = kernel_of_shape(((Fixture *)*state)->arena, 1, (Shape){});
    Key key = {dd_current(kernel, 0), DD_TRUE, 0};
    /* There are fewer tags than entries, so they start over. */
    for (size_t left = kernel->cache.mask + 1; left > 0; left--) {
        uint32_t tag = cache_lend_tag(kernel, FOR_SETS);
        assert_int_equal(cache_find(kernel, key, tag), NO_DD);
        cache_store(kernel, key, tag, DD_TRUE);
    }
}

static void bits_go_below_their_anchors(void **state)
{
    DdKernel *kernel = kernel_of_shape(((Fixture *)*state)->arena, 3, (Shape){});
    assert_int_equal(dd_add_bits(kernel, 4, (DdBit[]){1, 0, 1, 3}), 3);
    const DdBit order[] = {0, 4, 1, 3, 6, 5, 2};
    for (size_t position = 0; position < COUNT_OF(order); position++)
        assert_int_equal(dd_bit_position(kernel, order[position]), position);
}

static void a_copy_reads_the_other_block(void **state)
{
    DdKernel *kernel = kernel_of_shape(((Fixture *)*state)->arena, 7, (Shape){3, 2, 0});
    Dd shared = dd_current(kernel, 6);
    Dd first = dd_not(dd_ite(kernel, dd_current(kernel, 0), shared, dd_next(kernel, 1)));
    Dd last = dd_not(dd_ite(kernel, dd_current(kernel, 4), shared, dd_next(kernel, 5)));
    assert_int_equal(dd_copy_to_block(kernel, first, 2), last);
    assert_int_equal(dd_copy_to_block(kernel, shared, 1), shared);
}

static void roots_last_as_long_as_their_arena(void **state)
{
    Arena *arena = ((Fixture *)*state)->arena;
    DdKernel *kernel = kernel_of_shape(arena, 8, (Shape){});
    Arena *inner = arena_new(arena);
    size_t size =
        dd_size(kernel, dd_keep(dd_roots_new(kernel, inner), halves_are_equal(kernel, 4)));
    dd_release(kernel, 0, nullptr, 0);
    dd_collect(kernel);
    assert_int_equal(dd_statistics(kernel).nodes, size);
    arena_free(inner);
    dd_collect(kernel);
    assert_int_equal(dd_statistics(kernel).nodes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(large_systems_have_their_closed_forms),
        FIXTURE_TEST(any_allocation_may_fail),
        FIXTURE_TEST(work_stops_at_its_limit),
        FIXTURE_TEST(cancellation_is_noticed),
        FIXTURE_TEST(garbage_gives_way_under_a_memory_limit),
        FIXTURE_TEST(sifting_finds_the_linear_order),
        FIXTURE_TEST(automatic_sifting_prevents_an_explosion),
        FIXTURE_TEST(events_that_stay_apart_are_saturated_together),
        FIXTURE_TEST(nothing_is_stored_under_a_tag_that_is_lent_again),
        FIXTURE_TEST(bits_go_below_their_anchors),
        FIXTURE_TEST(a_copy_reads_the_other_block),
        FIXTURE_TEST(roots_last_as_long_as_their_arena),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
