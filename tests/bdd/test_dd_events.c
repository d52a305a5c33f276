/* Images, saturation and paths against a search of every state of small random systems. */
#include "bdd/events.h"

#include "bdd/truth.h"

enum { BITS = 6, STATES = 1 << BITS, MOST_EVENTS = 9 };

/* A bit for each state. */
typedef uint64_t States;

typedef struct {
    Arena *arena;
    DdKernel *kernel;
    uint64_t seed;
    size_t count;
    DdEvent given[MOST_EVENTS];
    States successors[MOST_EVENTS][STATES];
    DdEvents *events;
    Dd set;
    Dd within;
} Trial;

static uint64_t as_current(size_t state)
{
    uint64_t row = 0;
    for (size_t bit = 0; bit < BITS; bit++)
        row |= (uint64_t)(state >> bit & 1) << 2 * bit;
    return row;
}

static States states_of(const Trial *trial, Dd set)
{
    States states = 0;
    for (size_t state = 0; state < STATES; state++)
        states |= (States)value_in_row(trial->kernel, set, as_current(state)) << state;
    return states;
}

static size_t few_bits(Trial *trial)
{
    size_t bits = random_below(&trial->seed, STATES);
    return bits & random_below(&trial->seed, STATES);
}

static Dd cube_of(DdKernel *kernel, size_t bits)
{
    Dd cube = DD_TRUE;
    for (DdBit bit = 0; bit < BITS; bit++)
        if (bits >> bit & 1)
            cube = dd_and(kernel, cube, dd_current(kernel, bit));
    return cube;
}

static Dd random_conjunction(Trial *trial, uint64_t variables, size_t most_parts)
{
    Dd result = DD_TRUE;
    for (size_t parts = random_below(&trial->seed, most_parts + 1); parts > 0; parts--) {
        size_t depth = random_below(&trial->seed, 3);
        result = dd_and(trial->kernel, result,
                        random_diagram(trial->kernel, &trial->seed, variables, depth));
    }
    return result;
}

static void add_event(Trial *trial, Dd relation, size_t writes)
{
    for (size_t from = 0; from < STATES; from++) {
        States successors = 0;
        for (size_t to = 0; to < STATES; to++)
            if (((from ^ to) & ~writes) == 0 &&
                value_in_row(trial->kernel, relation, as_current(from) | as_current(to) << 1))
                successors |= (States)1 << to;
        trial->successors[trial->count][from] = successors;
    }
    trial->given[trial->count++] = (DdEvent){relation, cube_of(trial->kernel, writes)};
}

/* Sometimes split in two by a guard, so that the union of the halves reads less than either. */
static void add_random_event(Trial *trial)
{
    size_t writes = few_bits(trial);
    uint64_t variables = as_current(writes | few_bits(trial)) | as_current(writes) << 1;
    Dd relation = random_conjunction(trial, variables, 4);
    if (trial->count + 2 <= MOST_EVENTS && random_below(&trial->seed, 3) == 0) {
        Dd guard = dd_current(trial->kernel, (DdBit)random_below(&trial->seed, BITS));
        add_event(trial, dd_and(trial->kernel, relation, guard), writes);
        relation = dd_and_not(trial->kernel, relation, guard);
    }
    add_event(trial, relation, writes);
}

static States naive_image(const Trial *trial, size_t event, DdDirection direction, States set)
{
    States image = 0;
    for (size_t from = 0; from < STATES; from++) {
        States successors = trial->successors[event][from];
        if (direction == DD_FORWARD && set >> from & 1)
            image |= successors;
        if (direction == DD_BACKWARD && successors & set)
            image |= (States)1 << from;
    }
    return image;
}

static States naive_step(const Trial *trial, DdDirection direction, States set)
{
    States image = 0;
    for (size_t event = 0; event < trial->count; event++)
        image |= naive_image(trial, event, direction, set);
    return image;
}

/* What `steps` steps reach from the trial's set without leaving its constraint. */
static States naive_closure(const Trial *trial, DdDirection direction, size_t steps)
{
    States set = states_of(trial, trial->set);
    States within = states_of(trial, trial->within);
    for (States before = 0; steps > 0 && before != set; steps--) {
        before = set;
        set |= naive_step(trial, direction, set) & within;
    }
    return set;
}

static void ask_about_random_sets(Trial *trial, void (*check)(Trial *))
{
    uint64_t variables = as_current(STATES - 1);
    for (size_t question = 0; question < 4; question++) {
        trial->within = dd_not(random_conjunction(trial, variables, 3));
        trial->within = trial->within == DD_FALSE ? DD_TRUE : trial->within;
        trial->set = dd_and(trial->kernel, trial->within, random_conjunction(trial, variables, 8));
        disturb(trial->kernel, &trial->seed);
        check(trial);
    }
}

static void run_trials_on(DdKernel *kernel, Arena *arena, void (*check)(Trial *))
{
    Trial trial = {.kernel = kernel, .seed = 2};
    for (size_t round = environment_number("TROTH_DD_ROUNDS", 200); round > 0; round--) {
        DdMark mark = dd_mark(trial.kernel);
        size_t count = random_below(&trial.seed, MOST_EVENTS + 1);
        for (trial.count = 0; trial.count < count;)
            add_random_event(&trial);
        trial.arena = arena_new(arena);
        trial.events = dd_events_new(trial.kernel, trial.arena, trial.given, trial.count);
        dd_release(trial.kernel, mark, nullptr, 0);
        ask_about_random_sets(&trial, check);
        assert_sound_table(trial.kernel);
        dd_release(trial.kernel, mark, nullptr, 0);
        arena_free(trial.arena);
    }
}

static void run_trials(void **state, void (*check)(Trial *))
{
    const Shape shapes[] = {{}, {2, 2, 0}, {2, 3, 0}, {4, 1, 0}, {1, 6, 0}, {3, 1, 1}};
    Arena *arena = ((Fixture *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        run_trials_on(kernel_of_shape(arena, BITS, shapes[i]), arena, check);
}

static void check_images(Trial *trial)
{
    States set = states_of(trial, trial->set);
    for (DdDirection direction = DD_FORWARD; direction <= DD_BACKWARD; direction++) {
        for (size_t event = 0; event < trial->count; event++) {
            Dd image = dd_image(trial->kernel, trial->given[event], direction, trial->set);
            assert_int_equal(states_of(trial, image), naive_image(trial, event, direction, set));
        }
        assert_int_equal(states_of(trial, dd_step(trial->events, direction, trial->set)),
                         naive_step(trial, direction, set));
    }
}

static void images_match_explicit_steps(void **state)
{
    run_trials(state, check_images);
}

static void check_saturation(Trial *trial)
{
    DdDirection direction = random_below(&trial->seed, 2) ? DD_FORWARD : DD_BACKWARD;
    Dd closure = dd_saturate(trial->events, direction, trial->set, trial->within);
    assert_int_equal(states_of(trial, closure), naive_closure(trial, direction, STATES));
}

static void saturation_matches_explicit_search(void **state)
{
    run_trials(state, check_saturation);
}

/* Follows the path from `state`, checking each step, and returns where it ends. */
static size_t replay(const Trial *trial, size_t state, const DdPath *path)
{
    for (size_t i = 0; i < path->count; i++) {
        const DdPathStep *step = &path->items[i];
        size_t next = state;
        for (size_t j = 0; j < step->flipped.count; j++)
            next ^= (size_t)1 << step->flipped.items[j];
        assert_in_range(step->event, 0, trial->count - 1);
        assert_true(trial->successors[step->event][state] >> next & 1);
        assert_true(value_in_row(trial->kernel, trial->within, as_current(next)));
        state = next;
    }
    return state;
}

static void check_path(Trial *trial)
{
    size_t start = random_below(&trial->seed, STATES);
    if (!value_in_row(trial->kernel, trial->within, as_current(start)))
        return;
    bool *valuation = ARENA_ARRAY(trial->arena, bool, dd_bit_count(trial->kernel));
    for (size_t bit = 0; bit < BITS; bit++)
        valuation[bit] = start >> bit & 1;
    DdPath path = {};
    bool found =
        dd_short_path(trial->events, trial->set, trial->within, valuation, trial->arena, &path);
    assert_int_equal(found, naive_closure(trial, DD_BACKWARD, STATES) >> start & 1);
    size_t end = replay(trial, start, &path);
    for (size_t bit = 0; bit < BITS; bit++)
        assert_int_equal(valuation[bit], end >> bit & 1);
    assert_true(found ? dd_holds(trial->kernel, trial->set, valuation) : path.count == 0);
}

static void check_paths(Trial *trial)
{
    for (size_t i = 0; i < 6; i++)
        check_path(trial);
}

static void paths_are_real_and_found_whenever_they_exist(void **state)
{
    run_trials(state, check_paths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(images_match_explicit_steps),
        FIXTURE_TEST(saturation_matches_explicit_search),
        FIXTURE_TEST(paths_are_real_and_found_whenever_they_exist),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
