#include "base/components.h"
#include "support/fixture.h"

#include <string.h>

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void freeing_an_arena_frees_all_below_it(void **state)
{
    Fixture *fixture = *state;
    size_t before = fixture->budget.bytes;
    int calls = 0;
    Arena *parent = arena_new(fixture->arena);
    Arena *child = arena_new(parent);
    arena_defer(child, count_call, &calls);
    char *block = arena_resize_block(child, nullptr, 3, 1);
    memcpy(block, "ab", 3);
    assert_string_equal(arena_resize_block(child, block, 1 << 20, 1), "ab");
    arena_free(parent);
    assert_int_equal(calls, 1);
    assert_int_equal(fixture->budget.bytes, before);
}

static void allocate_a_mebibyte(void *arena)
{
    arena_alloc(arena, 1 << 20, 1);
}

static void allocate_past_the_address_space(void *arena)
{
    arena_alloc(arena, SIZE_MAX / 2, 4);
}

static void poll(void *budget)
{
    budget_poll(budget);
}

static void budgets_stop_the_work(void **state)
{
    Fixture *fixture = *state;
    Budget *budget = &fixture->budget;
    assert_int_equal(budget_try(budget, allocate_a_mebibyte, fixture->arena), STOP_NONE);
    assert_int_equal(budget_try(budget, allocate_past_the_address_space, fixture->arena),
                     STOP_MEMORY);
    budget->byte_limit = budget->bytes + 1000;
    assert_int_equal(budget_try_on_stack(budget, 1 << 20, allocate_a_mebibyte, fixture->arena),
                     STOP_MEMORY);
    budget->deadline = budget_clock() - 1e-6;
    assert_int_equal(budget_try(budget, poll, budget), STOP_TIME);
    budget->cancelled = true;
    assert_int_equal(budget_try(budget, poll, budget), STOP_CANCELLED);
}

static void a_map_agrees_with_an_array(void **state)
{
    enum { KEYS = 500 };
    Fixture *fixture = *state;
    Map map = {};
    size_t expected[KEYS];
    uint64_t seed = 1;
    for (size_t i = 0; i < KEYS; i++)
        expected[i] = NONE;
    for (size_t round = 0; round < 2000; round++) {
        size_t key = random_below(&seed, KEYS);
        const char *name = string_format(fixture->arena, "a long common prefix %zu", key);
        assert_int_equal(map_get(&map, name), expected[key]);
        map_put(fixture->arena, &map, name, round);
        expected[key] = round;
    }
}

static void one_edit_is_counted_in_characters(void **)
{
    assert_true(string_one_edit_apart("join", "jion"));
    assert_true(string_one_edit_apart("challenges", "chalenges"));
    assert_true(string_one_edit_apart("seat", "seats"));
    assert_true(string_one_edit_apart("größe", "grüße"));
    assert_false(string_one_edit_apart("join", "join"));
    assert_false(string_one_edit_apart("join", "nioj"));
    assert_false(string_one_edit_apart("seat", "seated"));
}

static void every_way_of_saving_gives_one_text(void **state)
{
    static const struct {
        const char *bytes;
        size_t count;
    } saved[] = {
        {"a\n\xc3\xa9z", 5},
        {"\xef\xbb\xbf"
         "a\r\n\xc3\xa9z",
         9},
        {"a\r\xc3\xa9z", 5},
        {"\xff\xfe"
         "a\0\r\0\n\0\xe9\0z\0",
         12},
        {"\xfe\xff\0a\0\n\0\xe9\0z", 10},
    };
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        const Source *source = source_from_bytes(fixture->arena, &fixture->diagnostics, "file",
                                                 saved[i].bytes, saved[i].count);
        assert_string_equal(source->text, "a\n\xc3\xa9z");
        Position last = source_position(source, source->length - 1);
        assert_int_equal(last.line, 2);
        assert_int_equal(last.column, 2);
    }
}

static void require_utf8_of_latin1(void *context)
{
    Fixture *fixture = context;
    source_require_utf8(fixture_source(fixture, "file", "ok\ncaf\xe9!"), &fixture->diagnostics);
}

static void other_encodings_are_refused_where_they_show(void **state)
{
    const Diagnostic *error = fixture_expect_error(*state, require_utf8_of_latin1, *state);
    assert_int_equal(error->line, 2);
    assert_int_equal(error->column, 4);
    assert_string_equal(error->source_line, "caf?!");
}

enum { VERTICES = 9 };

static void close_transitively(bool reaches[VERTICES][VERTICES])
{
    for (size_t via = 0; via < VERTICES; via++)
        for (size_t from = 0; from < VERTICES; from++)
            for (size_t to = 0; to < VERTICES; to++)
                reaches[from][to] |= from == to || (reaches[from][via] && reaches[via][to]);
}

static void components_are_the_mutually_reachable(void **state)
{
    Fixture *fixture = *state;
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round;
        IndexList successors[VERTICES] = {};
        bool reaches[VERTICES][VERTICES] = {};
        for (size_t edges = random_below(&seed, 18); edges > 0; edges--) {
            size_t from = random_below(&seed, VERTICES);
            size_t to = random_below(&seed, VERTICES);
            LIST_PUSH(fixture->arena, &successors[from], to);
            reaches[from][to] = true;
        }
        close_transitively(reaches);
        const size_t *component = strong_components(fixture->arena, successors, VERTICES);
        for (size_t a = 0; a < VERTICES; a++)
            for (size_t b = 0; b < VERTICES; b++)
                assert_int_equal(component[a] == component[b], reaches[a][b] && reaches[b][a]);
    }
}

static void characters_are_counted_skipped_and_mended(void **)
{
    const char *text = "aé∴😀z";
    assert_int_equal(utf8_count(text, strlen(text)), 5);
    assert_string_equal(utf8_skip(text, 3), "😀z");
    assert_string_equal(utf8_skip(text, 9), "");
    char broken[] = "é\xff\xe2\x88 \xc0\xaf";
    assert_string_equal(utf8_mend(broken), "é??? ??");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(freeing_an_arena_frees_all_below_it),
        FIXTURE_TEST(budgets_stop_the_work),
        FIXTURE_TEST(a_map_agrees_with_an_array),
        cmocka_unit_test(one_edit_is_counted_in_characters),
        cmocka_unit_test(characters_are_counted_skipped_and_mended),
        FIXTURE_TEST(every_way_of_saving_gives_one_text),
        FIXTURE_TEST(other_encodings_are_refused_where_they_show),
        FIXTURE_TEST(components_are_the_mutually_reachable),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
