/* What most tests need: cmocka, an arena with diagnostics, and seeded random numbers. */
#ifndef TROTH_TESTS_FIXTURE_H
#define TROTH_TESTS_FIXTURE_H

#include "base/diagnostics.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

typedef struct {
    Budget budget;
    Arena *arena;
    Diagnostics diagnostics;
} Fixture;

/* A test declared with this finds a fresh Fixture in its `*state`. */
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_open, fixture_close)
int fixture_open(void **state);
int fixture_close(void **state);

const Source *fixture_source(Fixture *fixture, const char *path, const char *text);

/* Runs `work`, which must refuse its input, and returns the error. */
const Diagnostic *fixture_expect_error(Fixture *fixture, BudgetWork *work, void *context);

/* Advances `*seed` and returns a number below `bound`. */
size_t random_below(uint64_t *seed, size_t bound);

/* The number in an environment variable, by which a longer run of a random test is asked for. */
size_t environment_number(const char *name, size_t otherwise);

#endif
