/* Small diagrams whose states and verdicts are worked out from the definitions. A summary is the
 * number of states, then whatever fails. */
#include "protocol/diagrams.h"

#include <string.h>

#define COUNTER "var x : 0..2 = 0\n"

static void a_token_rests_before_each_action(void **state)
{
    assert_plantuml(state, "start\n:A;\n:B;\nstop", "", "3");
    assert_plantuml(state, "start\nstop", "", "1");
}

static void a_chain_of_decisions_is_one_step_with_its_action(void **state)
{
    /* Before the first decision, and done. */
    assert_plantuml(state, "start\nif (a) then\nif (b) then\n:A;\nelse\n:B;\nendif\nendif\nstop",
                    "", "2");
    assert_plantuml(state, "start\nif (a) then\n:A;\nelse\n:B;\nendif\nstop", "property p: A or B",
                    "2");
}

static void a_chain_to_a_fork_or_an_end_is_a_silent_step(void **state)
{
    /* The decision, A and B both ahead, either done, and done. */
    assert_plantuml(state, "start\nif (a) then\nfork\n:A;\nfork again\n:B;\nend fork\nendif\nstop",
                    "property silent: not A and not B\nproperty skips: EX final", "5");
}

static void a_chain_stops_at_a_decision_that_it_has_passed(void **state)
{
    /* It returns to the `while`, so a run need never act or finish. */
    assert_plantuml(state, "start\nwhile (a)\nif (b) then\n:A;\nendif\nendwhile\nstop",
                    "property idles: EG (not A and not final)", "2");
}

static void a_choice_does_not_look_ahead(void **state)
{
    const Fit *fit = fit_plantuml(*state,
                                  "start\nif (a) then\nswitch (b)\ncase ([x = 1])\n:A;\ncase ([x = "
                                  "2])\n:B;\nendswitch\nendif\nstop",
                                  COUNTER);
    assert_string_equal(summarise(*state, fit), "3 no-deadlock can-finish no-dead-action");
    assert_string_equal(explain_deadlock(*state, fit),
                        "a token waits at the decision \"b\" at line 4, where no branch is open\n");
}

static void a_step_out_of_range_is_not_taken(void **state)
{
    const Fit *fit =
        fit_plantuml(*state, "start\nrepeat\n:x := x + 1;\nrepeat while (true)", COUNTER);
    assert_string_equal(summarise(*state, fit), "3 no-deadlock in-range");
    assert_non_null(strstr(explain_deadlock(*state, fit), "out of range"));
}

static const char *parallel(Fixture *fixture, size_t width, const char *branch, const char *closing)
{
    Text text = {.arena = fixture->arena};
    for (size_t i = 0; i < width; i++)
        text_addf(&text, "%s\n%s\n", i == 0 ? "start\nfork" : "fork again", branch);
    text_add(&text, closing);
    return text_string(&text);
}

static void a_complete_join_is_no_state(void **state)
{
    for (size_t width = 2; width <= 9; width++) {
        Fixture *fixture = *state;
        const char *body = parallel(fixture, width, ":A;", "end fork\n:B;\nstop");
        assert_plantuml(state, body, "",
                        string_format(fixture->arena, "%zu", ((size_t)1 << width) + 1));
    }
    assert_plantuml(state, parallel(*state, 70, ":A;", "end fork\nstop"), "",
                    "1180591620717411303424");
    assert_plantuml(state, parallel(*state, 100, "", "end fork\n:A;\nstop"), "", "2");
}

static void a_join_names_what_it_waits_for(void **state)
{
    const Fit *fit = fit_plantuml(*state,
                                  "start\nfork\n:A;\nfork again\n:B;\nfork again\nif (a) "
                                  "then\nend\nelse\n:C;\nendif\nend fork\nstop",
                                  "");
    /* Two places for each of A and B, three for the last branch. */
    assert_string_equal(summarise(*state, fit), "12 no-deadlock can-finish");
    assert_string_equal(explain_deadlock(*state, fit),
                        "a token waits at the join at line 13 for a token from \"C\"\n");
}

static void an_activity_final_ends_every_token(void **state)
{
    assert_plantuml(state, "start\nfork\n:A;\nstop\nfork again\n:B;\n:C;\nend fork\nstop",
                    "property p: AG (A -> X final)", "3");
}

static void a_join_awaits_only_branches_that_can_reach_it(void **state)
{
    /* A is ahead or gone, while the other token is before B, before C or gone. */
    assert_plantuml(state, "start\nfork\n:A;\ndetach\nfork again\n:B;\nend fork\n:C;\nend", "",
                    "6");
}

static void a_fork_closed_by_a_merge_is_unsafe(void **state)
{
    /* Neither acted; one did, and C is ahead or not; both did, with two, one or no C ahead. */
    assert_plantuml(state, parallel(*state, 2, ":A;", "end merge\n:C;\nend"), "", "8 safe");
    assert_plantuml(state, parallel(*state, 2, ":A;", "end merge\nstop"), "", "2 safe");
    assert_plantuml(state, parallel(*state, 2, "", "end merge\nend"), "", "1 safe");
    assert_plantuml(state, parallel(*state, 20, "", "end merge\n:C;\nend"), "", "21 safe");
}

static void two_tokens_that_rest_are_shown_resting(void **state)
{
    Fixture *fixture = *state;
    const Fit *fit = fit_plantuml(fixture, parallel(fixture, 2, ":A;", "end merge\n:C;\nstop"), "");
    const Requirement *safe = &fit->protocol->requirements.items[3];
    assert_int_equal(safe->claims.count, 1);
    assert_string_equal(safe->claims.items[0].failure, "two tokens can be before \"C\" at once");
    Vouched vouched = capacity_decide(fit, fixture->arena, safe->claims.items, WANT_COUNTEREXAMPLE);
    assert_int_equal(vouched.trace->steps.count, 2);
}

static void tokens_that_exclude_each_other_are_safe(void **state)
{
    const char *branch = "if ([x = 0]) then\n:x := 1;\nelse\nend\nendif";
    assert_plantuml(state, parallel(*state, 2, branch, "end merge\nend"), COUNTER, "4");
}

static void many_tokens_are_counted_exactly(void **state)
{
    /* With k spawned, up to k tokens are before A: the sum of k + 1 up to 20, and 21 more once the
     * loop has ended, the last of which is done. The fork's own silent step adds none. */
    assert_plantuml(state,
                    "start\nwhile (n < 20)\n:n := n + 1;\nfork\n:A;\ndetach\nfork again\nend fork\n"
                    "endwhile\nend",
                    "var n : 0..20 = 0", "252 safe");
}

static void a_diagram_with_no_end_need_not_finish(void **state)
{
    assert_plantuml(state, "start\nwhile (true)\n:A;\nendwhile", "", "1");
    assert_plantuml(state, "start\nwhile (true)\n:A;\nendwhile\nstop", "", "1 can-finish");
}

static void ways_through_nested_ifs_do_not_multiply(void **state)
{
    Text body = {.arena = ((Fixture *)*state)->arena};
    text_add(&body, "start\n");
    for (size_t i = 0; i < 40; i++)
        text_addf(&body, "if (a) then\nif (b) then\n:A%zu;\nendif\nendif\n", i);
    assert_plantuml(state, text_string(&body), "", "41");
}

static const char *optional_actions(Fixture *fixture, size_t count)
{
    Text body = {.arena = fixture->arena};
    text_add(&body, "|B|\nstart\nrepeat\n");
    for (size_t i = 0; i < count; i++)
        text_addf(&body, "if (a) then\n:A%zu;\n:B%zu;\nendif\n", i, i);
    text_add(&body, ":Last;\nrepeat while (again)\nstop");
    return text_string(&body);
}

static void any_later_optional_action_can_come_next(void **state)
{
    const char *properties = "agent B[2]\n"
                             "property far: AG (B3 -> X (E A4 and E A50 and E Last and not A3))\n"
                             "property ordered: AG (A7 -> not X- (not Last U- A8))\n"
                             "property again: AG (Last -> X E A0)";
    /* Before each decision and each B, before Last and after it, and done. */
    assert_plantuml(state, optional_actions(*state, 60), properties, "15129");
    assert_plantuml(state, optional_actions(*state, 3000), "", "6003");
}

#define AUCTION                                                                                    \
    "|Bidder|\nstart\nif (a) then\nstop\nendif\n:Bid;\n|Seller|\n:Close;\n|Bidder|\n:Leave;\nstop"

static void sessions_run_side_by_side(void **state)
{
    assert_plantuml(state, AUCTION, "agent Bidder[3]", "64");
}

static void together_waits_for_every_unfinished_session(void **state)
{
    /* Each session is at the decision, before Close or done; or, once it has closed, before Leave
     * or done. Both counts include the state in which all are done. */
    assert_plantuml(state, AUCTION,
                    "agent Bidder[3]\ntogether \"Close\"\nvar closed : 0..1 = 0\n"
                    "property once: AG (Close -> X G not exists s in Bidder: Close[s])",
                    "34");
}

static void together_can_complete_a_join_in_some_sessions(void **state)
{
    /* Before Close, A is ahead or not in each; after it, A is ahead or the session is done. */
    assert_plantuml(state, "|B|\nstart\nfork\n:A;\nfork again\n|S|\n:Close;\nend fork\nstop",
                    "agent B[2]\ntogether \"Close\"", "8");
}

static void together_needs_its_effects_in_range_in_every_session(void **state)
{
    /* Four starts, of which only the one with both at 1 has a step. */
    assert_plantuml(state, "|B|\nstart\n:Close\nx := 1 / x;\nstop",
                    "agent B[2]\nvar B.x : 0..1 = any\ntogether \"Close\"",
                    "5 no-deadlock can-finish in-range");
}

#define SPINNER "start\nfork\nwhile (true)\n:Spin;\nendwhile\nfork again\n:Work;\nend fork"

static void fair_progress_moves_a_token_that_always_can(void **state)
{
    assert_plantuml(state, SPINNER, "property p: F Work", "2 can-finish p");
    assert_plantuml(state, SPINNER, "fair progress\nproperty p: F Work", "2 can-finish");
}

static void fair_choices_take_each_branch_in_each_session(void **state)
{
    const char *loop = "|B|\nstart\nwhile (again)\n:A;\nendwhile\nstop";
    assert_plantuml(state, loop, "fair progress\nproperty p: F final", "2 p");
    assert_plantuml(state, loop, "agent B[2]\nfair choices\nproperty p: F final", "4");
}

static void expect_guess(void **state, const char *arrows, const char *declarations,
                         const char *summary, const char *warnings)
{
    Fixture *fixture = *state;
    fixture->diagnostics = (Diagnostics){.arena = fixture->arena};
    assert_plantuml(state, arrows, declarations, summary);
    assert_string_equal(warnings_given(fixture), warnings);
}

#define DIAMOND_SHAPE "\"A\" --> \"B\"\n\"A\" --> \"C\"\n\"B\" --> \"D\"\n\"C\" --> \"D\"\n"
#define FORKED "(*) --> \"A\"\n" DIAMOND_SHAPE "\"D\" --> (*)"

static void edges_that_parted_at_a_fork_join(void **state)
{
    expect_guess(state, FORKED, "", "6",
                 "the 2 edges out of \"A\" are read as a fork\n"
                 "the 2 edges into \"D\" are read as a join, because they parted at a fork\n");
    expect_guess(state, FORKED, "choice \"A\"", "4",
                 "the 2 edges into \"D\" are read as a merge\n");
    expect_guess(state, FORKED, "choice \"A\"\njoin \"D\"",
                 "4 no-deadlock can-finish no-dead-action", "");
    expect_guess(state, FORKED, "fork \"A\"\nmerge \"D\"", "6 safe", "");
}

static void an_edge_that_loops_back_merges_with_a_join(void **state)
{
    expect_guess(state,
                 "(*) --> \"A\"\n" DIAMOND_SHAPE "\"D\" --> [again] \"D\"\n\"D\" --> [enough] (*)",
                 "fork \"A\"", "7",
                 "the 2 edges out of \"D\" are read as a choice, because they are labelled\n"
                 "the 3 edges into \"D\" are read as a join of those that parted at a fork, merged "
                 "with the rest\n");
}

static void a_cycle_with_no_action_still_takes_steps(void **state)
{
    assert_plantuml(state, "start\n:A;\nlabel again\ngoto again", "", "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_token_rests_before_each_action),
        FIXTURE_TEST(a_chain_of_decisions_is_one_step_with_its_action),
        FIXTURE_TEST(a_chain_to_a_fork_or_an_end_is_a_silent_step),
        FIXTURE_TEST(a_chain_stops_at_a_decision_that_it_has_passed),
        FIXTURE_TEST(a_choice_does_not_look_ahead),
        FIXTURE_TEST(a_step_out_of_range_is_not_taken),
        FIXTURE_TEST(a_complete_join_is_no_state),
        FIXTURE_TEST(a_join_names_what_it_waits_for),
        FIXTURE_TEST(an_activity_final_ends_every_token),
        FIXTURE_TEST(a_join_awaits_only_branches_that_can_reach_it),
        FIXTURE_TEST(a_fork_closed_by_a_merge_is_unsafe),
        FIXTURE_TEST(two_tokens_that_rest_are_shown_resting),
        FIXTURE_TEST(tokens_that_exclude_each_other_are_safe),
        FIXTURE_TEST(many_tokens_are_counted_exactly),
        FIXTURE_TEST(a_diagram_with_no_end_need_not_finish),
        FIXTURE_TEST(ways_through_nested_ifs_do_not_multiply),
        FIXTURE_TEST(any_later_optional_action_can_come_next),
        FIXTURE_TEST(sessions_run_side_by_side),
        FIXTURE_TEST(together_waits_for_every_unfinished_session),
        FIXTURE_TEST(together_can_complete_a_join_in_some_sessions),
        FIXTURE_TEST(together_needs_its_effects_in_range_in_every_session),
        FIXTURE_TEST(fair_progress_moves_a_token_that_always_can),
        FIXTURE_TEST(fair_choices_take_each_branch_in_each_session),
        FIXTURE_TEST(edges_that_parted_at_a_fork_join),
        FIXTURE_TEST(an_edge_that_loops_back_merges_with_a_join),
        FIXTURE_TEST(a_cycle_with_no_action_still_takes_steps),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
