#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>

int fixture_open(void **state)
{
    Fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->arena = arena_new_root(&fixture->budget);
    fixture->diagnostics.arena = fixture->arena;
    *state = fixture;
    return 0;
}

int fixture_close(void **state)
{
    Fixture *fixture = *state;
    arena_free(fixture->arena);
    bool balanced = fixture->budget.bytes == 0;
    free(fixture);
    return balanced ? 0 : -1;
}

const Source *fixture_source(Fixture *fixture, const char *path, const char *text)
{
    return source_from_bytes(fixture->arena, &fixture->diagnostics, path, text, strlen(text));
}

const Diagnostic *fixture_expect_error(Fixture *fixture, BudgetWork *work, void *context)
{
    assert_int_equal(budget_try(&fixture->budget, work, context), STOP_BAD_INPUT);
    return &fixture->diagnostics.entries.items[fixture->diagnostics.entries.count - 1];
}

size_t random_below(uint64_t *seed, size_t bound)
{
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return (mixed ^ mixed >> 31) % bound;
}

size_t environment_number(const char *name, size_t otherwise)
{
    const char *value = getenv(name);
    return value ? strtoull(value, nullptr, 10) : otherwise;
}
