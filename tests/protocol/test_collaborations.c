/* Scopes, watchers, messages and gateways, drawn in BPMN. */
#include "protocol/diagrams.h"

#define FLOW(from, to)                                                                             \
    "<sequenceFlow id='" #from "_" #to "' sourceRef='" #from "' targetRef='" #to "'/>"
#define FLOW_IF(from, to, condition)                                                               \
    "<sequenceFlow id='" #from "_" #to "' sourceRef='" #from "' targetRef='" #to "'>"              \
    "<conditionExpression>" condition "</conditionExpression></sequenceFlow>"
#define NODE(kind, id, more, inside)                                                               \
    "<" #kind " id='" #id "' name='" #id "' " more ">" inside "</" #kind ">"
#define TASK(id) NODE(task, id, "", "")
#define START(id) NODE(startEvent, id, "", "")
#define END(id) NODE(endEvent, id, "", "")
#define PARALLEL(id) NODE(parallelGateway, id, "", "")
#define EXCLUSIVE(id) NODE(exclusiveGateway, id, "", "")
#define MESSAGE "<messageEventDefinition/>"
#define TIMER "<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>"
#define SIGNAL "<signalEventDefinition signalRef='go'/>"
#define MESSAGE_FLOW(name, from, to)                                                               \
    "<messageFlow id='" #name "' name='" #name "' sourceRef='" #from "' targetRef='" #to "'/>"

static const Fit *fit_definitions(Fixture *fixture, const char *content, const char *declarations)
{
    const char *text =
        string_format(fixture->arena,
                      "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><signal "
                      "id='go'/>%s</definitions>",
                      content);
    return fit_source(fixture, fixture_source(fixture, "test.bpmn", text), declarations);
}

static const Fit *fit_pools(Fixture *fixture, const char *client, const char *server,
                            const char *messages)
{
    return fit_definitions(
        fixture,
        string_format(
            fixture->arena,
            "<collaboration id='all'><participant id='c' name='Client' processRef='client'/>"
            "<participant id='b' name='Server' processRef='server'/>%s</collaboration>"
            "<process id='client'>%s</process><process id='server'>%s</process>",
            messages, client, server),
        "");
}

static void expect_process(void **state, const char *process, const char *declarations,
                           const char *summary)
{
    Fixture *fixture = *state;
    const char *content = string_format(fixture->arena, "<process id='p'>%s</process>", process);
    assert_string_equal(summarise(fixture, fit_definitions(fixture, content, declarations)),
                        summary);
}

/* clang-format off */

#define TWO_IN_A_SCOPE(second_end)                                                                 \
    START(s) TASK(After) END(e) FLOW(s, Sub) FLOW(Sub, After) FLOW(After, e)                       \
    NODE(subProcess, Sub, "",                                                                      \
         START(s2) PARALLEL(f) TASK(A) TASK(B) END(e1) NODE(endEvent, e2, "", second_end)          \
         FLOW(s2, f) FLOW(f, A) FLOW(f, B) FLOW(A, e1) FLOW(B, e2))

static void a_scope_goes_on_when_its_last_token_has_ended(void **state)
{
    expect_process(state, TWO_IN_A_SCOPE(""), "property p: AG (After -> F- A and F- B)", "5");
}

static void terminate_ends_only_its_own_scope(void **state)
{
    expect_process(state, TWO_IN_A_SCOPE("<terminateEventDefinition/>"),
                   "property p: EF (After and not F- A)", "6");
}

static void an_interrupting_boundary_event_empties_the_scope(void **state)
{
    expect_process(state,
                   TWO_IN_A_SCOPE("") NODE(boundaryEvent, Late, "attachedToRef='Sub'", TIMER)
                   TASK(Undo) END(e3) FLOW(Late, Undo) FLOW(Undo, e3),
                   "property p: AG (Late -> X (Undo and X final))", "6");
}

static void an_error_end_leaves_by_its_boundary_event(void **state)
{
    expect_process(state,
                   TWO_IN_A_SCOPE("<errorEventDefinition/>") TASK(Undo) END(e3)
                   NODE(boundaryEvent, Caught, "attachedToRef='Sub'", "<errorEventDefinition/>")
                   FLOW(Caught, Undo) FLOW(Undo, e3),
                   "property p: AF Undo", "7 no-dead-action");
}

static void a_choice_stops_before_an_action_that_is_watched(void **state)
{
    expect_process(state,
                   START(s) EXCLUSIVE(x) TASK(A) TASK(Undo) END(e) END(e2) END(e3)
                   NODE(boundaryEvent, Late, "attachedToRef='A'", TIMER)
                   FLOW(s, x) FLOW(x, A) FLOW(x, e2) FLOW(A, e) FLOW(Late, Undo) FLOW(Undo, e3),
                   "", "4");
}

#define WATCHED_TASK(trigger)                                                                      \
    START(s) TASK(A) TASK(Remind) END(e) END(e2) FLOW(s, A) FLOW(A, e) FLOW(Due, Remind)           \
    FLOW(Remind, e2) NODE(boundaryEvent, Due, "attachedToRef='A' cancelActivity='false'", trigger)

static void an_event_that_does_not_interrupt_may_repeat(void **state)
{
    /* A alone; A with the reminder ahead, or sent; the reminder alone; done. */
    expect_process(state, WATCHED_TASK(TIMER), "", "5");
    expect_process(state, WATCHED_TASK(MESSAGE), "", "? safe bounded proper-completion");
}

static void an_event_sub_process_interrupts_once(void **state)
{
    expect_process(state,
                   START(s) TASK(A) TASK(B) END(e) FLOW(s, A) FLOW(A, B) FLOW(B, e)
                   NODE(subProcess, Handler, "triggeredByEvent='true'",
                        NODE(startEvent, Late, "", TIMER) TASK(Undo) END(e2)
                        FLOW(Late, Undo) FLOW(Undo, e2)),
                   "property p: AG (Late -> X (Undo and X final))", "4");
}

#define INCLUSIVE_BLOCK(first, second)                                                             \
    START(s) NODE(inclusiveGateway, i, "default='i_C'", "") NODE(inclusiveGateway, j, "", "")      \
    TASK(A) TASK(B) TASK(C) TASK(After) END(e) FLOW(s, i) FLOW_IF(i, A, first)                     \
    FLOW_IF(i, B, second) FLOW(i, C) FLOW(A, j) FLOW(B, j) FLOW(C, j) FLOW(j, After) FLOW(After, e)

static void an_inclusive_join_awaits_the_branches_that_were_taken(void **state)
{
    /* The split; two states for each branch alone and four for both; After; done. */
    expect_process(state, INCLUSIVE_BLOCK("urgent", "large"),
                   "property both: EF (A and X B)\nproperty otherwise: AG (C -> not F- (A or B))\n"
                   "property once: AG (After -> X final)", "13");
    expect_process(state, INCLUSIVE_BLOCK("x = 0", "x &lt; 1"),
                   "var x : 0..1 = 0\nproperty p: F A and F B", "7 no-dead-action");
}

#define ANSWERS(gateway)                                                                           \
    START(s) NODE(gateway, x, "", "") NODE(receiveTask, Yes, "", "") NODE(receiveTask, No, "", "") \
    END(e) FLOW(s, x) FLOW(x, Yes) FLOW(x, No) FLOW(Yes, e) FLOW(No, e)
#define ANSWERER                                                                                   \
    START(s2) EXCLUSIVE(x2) TASK(Agree) TASK(Decline) END(e2) FLOW(s2, x2) FLOW(x2, Agree)         \
    FLOW(x2, Decline) FLOW(Agree, e2) FLOW(Decline, e2)
#define ANSWER_FLOWS MESSAGE_FLOW(yes, Agree, Yes) MESSAGE_FLOW(no, Decline, No)

static void only_an_event_based_gateway_looks_ahead(void **state)
{
    const Fit *waiting = fit_pools(*state, ANSWERS(eventBasedGateway), ANSWERER, ANSWER_FLOWS);
    assert_string_equal(summarise(*state, waiting), "4");
    const Fit *guessing = fit_pools(*state, ANSWERS(exclusiveGateway), ANSWERER, ANSWER_FLOWS);
    assert_string_equal(summarise(*state, guessing), "10 no-deadlock can-finish");
}

static void a_deadlock_says_who_waits_for_whom(void **state)
{
    const Fit *fit = fit_pools(
        *state,
        START(s) NODE(receiveTask, Unpack, "", "") TASK(Pay) END(e)
        FLOW(s, Unpack) FLOW(Unpack, Pay) FLOW(Pay, e),
        START(s2) NODE(receiveTask, Book, "", "") TASK(Ship) END(e2)
        FLOW(s2, Book) FLOW(Book, Ship) FLOW(Ship, e2),
        MESSAGE_FLOW(goods, Ship, Unpack) MESSAGE_FLOW(money, Pay, Book));
    assert_string_equal(explain_deadlock(*state, fit),
                        "Client waits at \"Unpack\" for message \"goods\" from Server\n"
                        "Server waits at \"Book\" for message \"money\" from Client\n");
}

#define SERVER                                                                                     \
    NODE(startEvent, Called, "", MESSAGE) TASK(Serve) END(e2) FLOW(Called, Serve) FLOW(Serve, e2)

static void a_pool_that_never_starts_does_not_block_the_end(void **state)
{
    const Fit *fit = fit_pools(
        *state,
        START(s) EXCLUSIVE(x) TASK(Call) END(e) FLOW(s, x) FLOW(x, Call) FLOW(x, e) FLOW(Call, e),
        SERVER, MESSAGE_FLOW(request, Call, Called));
    assert_string_equal(summarise(*state, fit), "4");
}

static void each_message_starts_a_run_of_its_own(void **state)
{
    const Fit *fit = fit_pools(
        *state, START(s) TASK(Call) TASK(Again) END(e) FLOW(s, Call) FLOW(Call, Again) FLOW(Again, e),
        SERVER, MESSAGE_FLOW(first, Call, Called) MESSAGE_FLOW(second, Again, Called));
    /* One state before the first call, three after it, and seven after the second. */
    assert_string_equal(summarise(*state, fit), "11 one-instance");
}

static void a_message_left_at_the_end_is_only_advice(void **state)
{
    const Fit *fit = fit_pools(
        *state, START(s) TASK(Call) END(e) FLOW(s, Call) FLOW(Call, e),
        START(s2) EXCLUSIVE(x) NODE(receiveTask, Hear, "", "") END(e2)
        FLOW(s2, x) FLOW(x, Hear) FLOW(x, e2) FLOW(Hear, e2),
        MESSAGE_FLOW(request, Call, Hear));
    assert_string_equal(summarise(*state, fit), "7 messages-read");
}

static void a_signal_is_lost_if_nobody_waits(void **state)
{
    const char *thrower =
        START(s) NODE(intermediateThrowEvent, Shout, "", SIGNAL) END(e) FLOW(s, Shout) FLOW(Shout, e);
#define CATCHER START(s2) NODE(intermediateCatchEvent, Hear, "", SIGNAL) END(e2) FLOW(Hear, e2)
    assert_string_equal(summarise(*state, fit_pools(*state, thrower, CATCHER FLOW(s2, Hear), "")), "3");
    const Fit *late = fit_pools(*state, thrower, CATCHER TASK(Dress) FLOW(s2, Dress) FLOW(Dress, Hear), "");
    assert_string_equal(summarise(*state, late), "6 no-deadlock can-finish");
}

static void a_waiting_token_takes_only_one_signal(void **state)
{
    const Fit *fit = fit_pools(
        *state,
        START(s) NODE(intermediateThrowEvent, Shout, "", SIGNAL) EXCLUSIVE(x) END(e)
        FLOW(s, Shout) FLOW(Shout, x) FLOW(x, Shout) FLOW(x, e),
        CATCHER FLOW(s2, Hear), "");
    /* The start; then the thrower may go on or has ended, and the catcher has heard or not. */
    assert_string_equal(summarise(*state, fit), "5");
}

static void an_end_event_takes_one_token_in_each_run(void **state)
{
#define FORKED START(s2) PARALLEL(f) TASK(A) TASK(B) END(e1) FLOW(s2, f) FLOW(f, A) FLOW(f, B) FLOW(A, e1)
    expect_process(state, FORKED FLOW(B, e1), "", "4 proper-completion");
    /* The join lets one token through, and the loop starts the scope afresh. */
    expect_process(state,
                   START(s) EXCLUSIVE(x) END(e) FLOW(s, Sub) FLOW(Sub, x) FLOW(x, Sub) FLOW(x, e)
                   NODE(subProcess, Sub, "",
                        START(s2) PARALLEL(f) PARALLEL(j) PARALLEL(f2) TASK(A) TASK(B) END(e1) END(e2)
                        FLOW(s2, f) FLOW(f, A) FLOW(f, B) FLOW(A, j) FLOW(B, j) FLOW(j, f2)
                        FLOW(f2, e1) FLOW(f2, e2)),
                   "", "5");
}

static void a_finished_session_takes_no_part_in_together(void **state)
{
    /* In each session `e` takes one token: from Close if `late`, and otherwise from the other branch. */
    const Fit *fit = fit_definitions(
        *state,
        "<collaboration id='all'><participant id='b' name='Bidder' processRef='p'/></collaboration>"
        "<process id='p'>"
        START(s) PARALLEL(f) EXCLUSIVE(x) EXCLUSIVE(y) TASK(Close) END(e) END(e2) END(e3)
        FLOW(s, f) FLOW(f, x) FLOW(f, y) FLOW_IF(x, Close, "late") FLOW_IF(x, e2, "not late")
        FLOW(Close, e) FLOW_IF(y, e, "not late") FLOW_IF(y, e3, "late") "</process>",
        "agent Bidder[2]\nvar Bidder.late : bool = any\ntogether \"Close\"");
    /* Neither is late: 4 * 4. One is: 4 * 4 before Close and 2 after. Both are: 4 * 4 and 2 * 2. */
    assert_string_equal(summarise(*state, fit), "72");
}

static void tokens_meet_before_the_join_ahead_of_them_fires(void **state)
{
    /* A token waits behind the merge. A's step brings both its partner and, by way of another join,
     * a second token behind the merge, which is left over. */
    expect_process(state,
                   START(s) PARALLEL(f) PARALLEL(f2) PARALLEL(inner) PARALLEL(outer) EXCLUSIVE(m)
                   EXCLUSIVE(one) EXCLUSIVE(two) TASK(A) END(e)
                   FLOW(s, f) FLOW(f, m) FLOW(f, A) FLOW(A, f2) FLOW(f2, outer) FLOW(f2, one)
                   FLOW(f2, two) FLOW(one, inner) FLOW(two, inner) FLOW(inner, m) FLOW(m, outer)
                   FLOW(outer, e),
                   "", "2 no-deadlock can-finish safe");
}

static void what_depends_on_an_unmodelled_construct_is_unknown(void **state)
{
    expect_process(state,
                   START(s) TASK(A) TASK(B) TASK(C) NODE(complexGateway, g, "", "") END(e) END(e2)
                   FLOW(s, A) FLOW(A, B) FLOW(B, g) FLOW(g, C) FLOW(g, e2) FLOW(C, e),
                   "property before: EF B\nproperty refuted: AG not B\nproperty after: EF C",
                   "? no-deadlock? can-finish? no-dead-action? safe? bounded? proper-completion? "
                   "refuted after?");
}

/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_scope_goes_on_when_its_last_token_has_ended),
        FIXTURE_TEST(terminate_ends_only_its_own_scope),
        FIXTURE_TEST(an_interrupting_boundary_event_empties_the_scope),
        FIXTURE_TEST(an_error_end_leaves_by_its_boundary_event),
        FIXTURE_TEST(a_choice_stops_before_an_action_that_is_watched),
        FIXTURE_TEST(an_event_that_does_not_interrupt_may_repeat),
        FIXTURE_TEST(an_event_sub_process_interrupts_once),
        FIXTURE_TEST(an_inclusive_join_awaits_the_branches_that_were_taken),
        FIXTURE_TEST(only_an_event_based_gateway_looks_ahead),
        FIXTURE_TEST(a_deadlock_says_who_waits_for_whom),
        FIXTURE_TEST(a_pool_that_never_starts_does_not_block_the_end),
        FIXTURE_TEST(each_message_starts_a_run_of_its_own),
        FIXTURE_TEST(a_message_left_at_the_end_is_only_advice),
        FIXTURE_TEST(a_signal_is_lost_if_nobody_waits),
        FIXTURE_TEST(a_waiting_token_takes_only_one_signal),
        FIXTURE_TEST(an_end_event_takes_one_token_in_each_run),
        FIXTURE_TEST(a_finished_session_takes_no_part_in_together),
        FIXTURE_TEST(tokens_meet_before_the_join_ahead_of_them_fires),
        FIXTURE_TEST(what_depends_on_an_unmodelled_construct_is_unknown),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
