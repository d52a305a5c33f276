/* troth against the naive checker on random protocols. See docs/testing.md. */
#include "oracle/compare_protocol.h"
#include "oracle/ways.h"
#include "support/fixture.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    Protocol *protocol;
    const char *subject;
} Failure;

static bool still_disagrees(void *context)
{
    const Failure *failure = context;
    Arena *arena = arena_new(failure->arena);
    Tally ignored = {};
    const char *subject = compare_protocol(arena, failure->protocol, &ignored).subject;
    bool same = subject && string_equal(subject, failure->subject);
    arena_free(arena);
    return same;
}

static bool shrink_block(Failure *failure, Block *block)
{
    bool shrank = SHRINK_LIST(block, 0, still_disagrees, failure);
    for (size_t i = 0; i < block->count; i++) {
        Statement *statement = block->items[i];
        shrank |= SHRINK_LIST(&statement->effects, 0, still_disagrees, failure);
        shrank |=
            SHRINK_LIST(&statement->acts, statement->title == TITLE_NONE, still_disagrees, failure);
        shrank |= shrink_term(&statement->condition, still_disagrees, failure);
        for (size_t at = 0; at < statement->branches.count; at++) {
            Branch *branch = &statement->branches.items[at];
            shrank |= shrink_term(&branch->guard, still_disagrees, failure);
            shrank |= shrink_block(failure, &branch->body);
        }
    }
    return shrank;
}

static void try_without(Failure *failure, bool *assumption)
{
    if (*assumption) {
        *assumption = false;
        *assumption = !still_disagrees(failure);
    }
}

static void shrink(Failure *failure)
{
    Protocol *protocol = failure->protocol;
    for (bool shrank = true; shrank;) {
        shrank = SHRINK_LIST(&protocol->properties, 0, still_disagrees, failure);
        shrank |= SHRINK_LIST(&protocol->fair_conditions, 0, still_disagrees, failure);
        try_without(failure, &protocol->fair_progress);
        try_without(failure, &protocol->fair_choices);
        for (size_t i = 0; i < protocol->properties.count; i++)
            shrank |= shrink_term(&protocol->properties.items[i], still_disagrees, failure);
        shrank |= shrink_block(failure, &protocol->body);
    }
}

static void report(Failure failure, size_t seed)
{
    announce_shrinking(seed, failure.subject);
    shrink(&failure);
    Tally ignored = {};
    Comparison comparison = compare_protocol(failure.arena, failure.protocol, &ignored);
    ProtocolText text = protocol_text(failure.arena, failure.protocol);
    printf("==== seed %zu: %s: %s\n", seed, comparison.subject, comparison.details);
    print_case("case.puml", text.diagram, text.declarations, text.properties);
}

static bool troth_agrees(void *, Arena *arena, size_t seed, Tally *tally)
{
    engine_take_way(seed % 3 == 0 ? WAY_OF_HASTE : WAY_USUAL);
    Protocol *protocol = protocol_generate(arena, seed);
    const char *subject = compare_protocol(arena, protocol, tally).subject;
    if (subject)
        report((Failure){arena, protocol, subject}, seed);
    return !subject;
}

static void random_protocols_agree_with_the_naive_checker(void **state)
{
    Fixture *fixture = *state;
    try_seeds(fixture->arena, "random protocols", 150, troth_agrees, nullptr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(random_protocols_agree_with_the_naive_checker),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
