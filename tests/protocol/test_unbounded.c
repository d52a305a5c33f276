/* Diagrams in which tokens pile up, or only seem to. */
#include "protocol/diagrams.h"

#include "analysis/pump.h"
#include "system/interpreter.h"

/* Each round leaves a token before Serve. */
#define SPAWNER(after_serve, after_loop)                                                           \
    "start\nwhile (more)\n:Order;\nfork\n:Serve;\n" after_serve "\nfork again\nend fork\n"         \
    "endwhile\n:Close;\n" after_loop

static int64_t tokens_in(Fixture *fixture, const Protocol *protocol, const int64_t *state)
{
    int64_t total = 0;
    for (size_t session = 1; session <= protocol->system.session_count; session++) {
        HoldingList holdings = protocol_holdings(fixture->arena, protocol, state, session);
        for (size_t i = 0; i < holdings.count; i++)
            total += holdings.items[i].count;
    }
    return total;
}

/* Takes a step like `like` in a system of the same net. */
static void repeat_step(Arena *arena, const Protocol *from, const Step *like, const Protocol *to,
                        int64_t *state)
{
    StepList steps = interpreter_steps(arena, &to->system, state, NONE);
    for (size_t i = 0; i < steps.count; i++) {
        if (steps.items[i].session == like->session &&
            protocol_transition(to, steps.items[i].event) ==
                protocol_transition(from, like->event)) {
            interpreter_apply(&steps.items[i], state);
            return;
        }
    }
    fail_msg("the pump cannot be repeated");
}

/* Runs the pump many times over with exact counts. */
static void expect_pump(Fixture *fixture, const Fit *fit, const char *finding)
{
    enum { ROUNDS = 50 };
    Arena *arena = fixture->arena;
    const Result *bounded = &fit->bounded;
    assert_true(fit->is_infinite);
    assert_string_equal(bounded->findings.items[0].text, finding);
    const Net *net = fit->protocol->net;
    const Protocol *ample = protocol_encode(arena, net, protocol_ample_room(arena, net));
    const Trace *stem =
        pump_carry_over(arena, fit->protocol, bounded->trace, bounded->pump_start, ample);
    int64_t *state = interpreter_state_at(arena, &ample->system, stem, stem->steps.count);
    for (size_t round = 0; round < ROUNDS; round++) {
        int64_t before = tokens_in(fixture, ample, state);
        for (size_t i = bounded->pump_start; i < bounded->trace->steps.count; i++)
            repeat_step(arena, fit->protocol, &bounded->trace->steps.items[i], ample, state);
        assert_true(tokens_in(fixture, ample, state) > before);
    }
}

static void a_pump_proves_a_node_unbounded(void **state)
{
    const Fit *fit = fit_plantuml(*state, SPAWNER("detach", "stop"), "");
    assert_string_equal(summarise(*state, fit), "? safe bounded");
    expect_pump(*state, fit, "tokens can pile up before \"Serve\"");
}

static void a_pump_is_found_in_a_community(void **state)
{
    const Fit *fit =
        fit_plantuml(*state, "|Client|\n" SPAWNER("detach", "stop"), "agent Client[3]");
    assert_string_equal(summarise(*state, fit), "? safe bounded");
    expect_pump(*state, fit, "tokens can pile up before \"Serve\"");
}

static void a_pump_leaves_the_variables_as_they_were(void **state)
{
    const Fit *fit =
        fit_plantuml(*state,
                     "start\nwhile (more)\n:x := (x + 1) % 10;\nfork\n:Serve;\ndetach\n"
                     "fork again\nend fork\nendwhile\nstop",
                     "var x : 0..9 = 0");
    assert_int_equal(fit->bounded.trace->steps.count - fit->bounded.pump_start, 10);
    expect_pump(*state, fit, "tokens can pile up before \"Serve\"");
}

static void safety_and_reachability_are_decided(void **state)
{
    assert_plantuml(state, SPAWNER("detach", "stop"),
                    "property ordered: AG (Serve -> F- Order)\n"
                    "property last: AG (Close -> X final)\n"
                    "property twice: EF (Serve and X Serve)\n"
                    "property endless: E G F Order\n"
                    "property alternates: AG (Serve -> X not Serve)\n"
                    "property served: AG (Order -> F Serve)",
                    "? safe bounded alternates served");
}

static void a_pile_that_only_shrinks_comes_to_an_end(void **state)
{
    assert_plantuml(state, SPAWNER("detach", "end"), "property drains: AG (Close -> F final)",
                    "? safe bounded");
}

static void a_pile_may_grow_for_ever(void **state)
{
    /* B takes one order, so none is a deadlock and two leave one unread. */
    assert_plantuml(
        state, "|A|\nstart\nwhile (more)\n:order>\nendwhile\n:Close;\n|B|\n:order<\nstop",
        "property closes: F Close", "? no-deadlock can-finish bounded messages-read closes");
}

static void new_arrivals_are_no_progress_for_a_pile(void **state)
{
    assert_plantuml(state, SPAWNER("detach", "end"),
                    "fair progress\nproperty served: AG (Order -> F Serve)", "? safe bounded");
}

static void endless_draining_makes_no_run_fair(void **state)
{
    /* After Close only so many can be served, so no fair run has it. */
    assert_plantuml(state, SPAWNER("detach", "end"), "fair Serve\nproperty closes: EF Close",
                    "? safe bounded closes");
}

static void what_depends_on_a_large_count_is_not_guessed(void **state)
{
    /* All that is unknown here is true, but the system forgets how many wait to be served. */
    assert_plantuml(
        state,
        "start\nwhile (n < 9)\n:n := n + 1;\nfork\n:Serve\nserved := served + 1;\ndetach\n"
        "fork again\nend fork\nendwhile\nwhile (more)\nfork\n:Idle;\ndetach\nfork again\n"
        "end fork\nendwhile\nend",
        "var n : 0..9 = 0\nvar served : 0..9 = 0\nproperty p: AG served <= n",
        "? no-deadlock? can-finish? safe bounded in-range? p?");
}

static void a_real_deadlock_is_found_beside_a_pile(void **state)
{
    assert_plantuml(state, SPAWNER("detach", ":x := x + 1;\nstop"), "var x : 0..0 = 0",
                    "? no-deadlock can-finish no-dead-action safe bounded in-range");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_pump_proves_a_node_unbounded),
        FIXTURE_TEST(a_pump_is_found_in_a_community),
        FIXTURE_TEST(a_pump_leaves_the_variables_as_they_were),
        FIXTURE_TEST(safety_and_reachability_are_decided),
        FIXTURE_TEST(a_pile_that_only_shrinks_comes_to_an_end),
        FIXTURE_TEST(a_pile_may_grow_for_ever),
        FIXTURE_TEST(new_arrivals_are_no_progress_for_a_pile),
        FIXTURE_TEST(endless_draining_makes_no_run_fair),
        FIXTURE_TEST(what_depends_on_a_large_count_is_not_guessed),
        FIXTURE_TEST(a_real_deadlock_is_found_beside_a_pile),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
