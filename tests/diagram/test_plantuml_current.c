#include "diagram/plantuml_support.h"

static void flows_start_and_end(void **state)
{
    static const PlantumlCase cases[] = {
        {"start\n:a;\nstop", "start > a > stop"},
        {"START;\n:a;\nEnd;", "start > a > end"},
        {":a;\n:b;", "start > a > b > end"},
        {"start\n:a;\nkill\n:b;\nstop", "start > a > end; b > stop"},
        {":a;\ndetach\n:b;\nstop", "start > a > end; b > stop; start2 > b"},
        {":a;\nstart\n:b;\nstop", "start > a > dot > b > stop"},
        {"start\nstop\nstart\n:b;\nstop", "start > stop; start2 > b > stop2"},
        {"start\n:ask>\ndetach\n:reply<\nstop", "start > ask > reply > stop"},
        {"start\nend\n:cancel<\nstop", "start > end; cancel > stop; start2 > cancel"},
        {"* a\n** b\n- c", "start > a > b > c > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void decisions_branch_and_merge(void **state)
{
    static const PlantumlCase cases[] = {
        {"if (x) then (yes)\n:a;\nelse (no)\n:b;\nendif\nstop",
         "start > <x> (yes) a > merge; <x> (no) b > merge > stop"},
        {"if(x)then(yes)\nend if\nstop", "start > <x> (yes) merge; <x> > merge > stop"},
        {"if (x) is (red) then\nstop\nelse\nend\nendif", "start > <x> (red) stop; <x> > end"},
        {"if (f(x) is (y)) then (1) ok)\nstop\nendif",
         "start > <f(x) is (y)> (1) ok) stop; <f(x) is (y)> > merge > end"},
        {"#red:if (a\nb) then (c\nd)\nstop\nelse\nstop\nendif",
         "start > <a/b> (c/d) stop; <a/b> > stop2"},
        {"if (x) then\n-> yes;\nstop\nelse\n-[#red]-> not\nyet;\nstop\nendif",
         "start > <x> (yes) stop; <x> (not/yet) stop2"},
        {"switch (x)\ncase (1)\n:a;\nbreak\ncase (2)\nendswitch\nstop",
         "start > <x> (1) a > merge; <x> (2) merge > stop"},
        {":a;\n-> done\n:b;", "start > a (done) b > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void loops_come_back(void **state)
{
    static const PlantumlCase cases[] = {
        {"while (x) is (yes)\n:a;\nendwhile (no)\nstop",
         "start > merge > <x> (yes) a > merge; <x> (no) stop"},
        {"while (x)\n:a;\nbackward :b;\nend while\nstop",
         "start > merge > <x> > a > b > merge; <x> > stop"},
        {"repeat :a;\nbackward:b;\nrepeat while (x) is (yes) not (no)\nstop",
         "start > merge > a > <x> (yes) b > merge; <x> (no) stop"},
        {"#red:repeat :a;\n(again) backward :b; (back)\nrepeatwhile (x) -> out;\nstop",
         "start > merge > a > <x> (again) b > merge; <x> (out) stop"},
        {"repeat\nif (y) then\nbreak\nendif\nrepeat while (x)\n-> no;\nstop",
         "start > merge > <y> > merge3; <y> > merge2 > <x> > merge; <x> (no) merge3 > stop"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void parallel_branches_join_or_merge(void **state)
{
    static const PlantumlCase cases[] = {
        {"fork\n:a;\nfork again\n:b;\nend fork", "start > bar > a > bar2; bar > b > bar2 > end"},
        {"split\n:a;\nsplit again\n:b;\nend split", "start > bar > a > bar2; bar > b > bar2 > end"},
        {"fork\n:a;\nforkagain\n:b;\nend merge", "start > bar > a > merge; bar > b > merge > end"},
        {"fork\n:a;\nfork again\n:b;\nend fork {or}",
         "start > bar > a > merge; bar > b > merge > end"},
        {"fork\n:a;\ndetach\nfork again\nend fork\nstop",
         "start > bar > a > end; bar > bar2 > stop"},
        {"fork\nstop\nfork again\nend\nendfork", "start > bar > stop; bar > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void connectors_and_gotos_jump(void **state)
{
    static const PlantumlCase cases[] = {
        {"start\n(A)\ndetach\n(A)\n:b;\nstop", "start > A > A > b > stop"},
        {"start\n#red:(A)\n:b;\n(A)", "start > A > b > A > A"},
        {"start\n(A)\n:b;\nstop", "start > A > b > stop"},
        {"start\n(A)\nstop\n(A)\n:b;\nend", "start > A > stop; A > b > end; A > A"},
        {"start\nlabel top\n:a;\ngoto top", "start > top > a > top"},
        {"start\ngoto out\n:a;\nlabel out\nstop", "start > out; a > out > stop"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void actions_end_where_their_author_meant(void **state)
{
    static const PlantumlCase cases[] = {
        {":a; b;\n:c\nelse\nstop\n;", "start > a; b > c/else/stop > end"},
        {"#pink:a;\n:b; <<#red>>\n#red/white:c;", "start > a > b > c > end"},
        {"#red:(maybe)\na;", "start > (maybe)/a > end"},
        {":a|\n:b]\n:c/\n:d}\n:e>\n:f<\nstop", "start > a > b > c > d > e > f > stop"},
        {":x := y[1]\nz := 2;", "start > x := y[1]/z := 2 > end"},
        {":x := y[1]\n:b;", "start > x := y[1] > b > end"},
        {"partition p {\n:a]\n}\n:b;", "start > a > b > end"},
        {":{\nk: [1]\n};\nstop", "start > {/k: [1]/} > stop"},
        {":a\\\nb;", "start > ab > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void decoration_is_passed_over(void **state)
{
    static const PlantumlCase cases[] = {
        {"title t\nheader\n:no;\nendheader\ncenter footer f\n:a;\nlegend top left\nstop\nend "
         "legend",
         "start > a > end"},
        {"skinparam activity {\nStart x\n}\n<style>\na {\n}\n</style>\nskin rose\nscale 2\n:a;",
         "start > a > end"},
        {":a;\nnote right #red\n:no;\nend note\nfloating note left: stop", "start > a > end"},
        {"' :no;\n/' :no;\n:no; '/\n/' c '/ :a; /' c '/\n:b\n' no\nc;", "start > a > b/c > end"},
        {"partition \"p q\" #red {\ngroup g\n:a;\nend group\n}", "start > a > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void faults_are_refused_with_a_position(void **state)
{
    static const PlantumlCase cases[] = {
        {"start\n  frobnicate", "3:3: this line is not part of"},
        {"start\n:never closed", "3:1: this action is never closed"},
        {"start\nendif", "3:1: this line belongs to no open `if`"},
        {"start\nbackward :a;", "3:1: this line belongs to no open `repeat`"},
        {"start\nif (x then", "3:1: this line is not part of"},
        {"start\nnote left\nstop", "3:1: this note is never closed"},
        {"start\n/' stop", "3:1: this comment is never closed"},
        {"start\nskinparam x {\nstop", "3:1: this block is never closed"},
    };
    plantuml_expect_diagnostics(*state, STOP_BAD_INPUT, cases, COUNT_OF(cases));
}

static void guesses_are_warned_of(void **state)
{
    static const PlantumlCase cases[] = {
        {"start\nif (x) then\n:a;", "3:1: this `if` is never closed"},
        {"while (x)\nfork\nendwhile", "3:1: this `fork` is never closed"},
        {":a\n:b;", "3:1: this line is read as part of the action at line 2"},
        {"start\ngoto nowhere", "3:1: there is no label \"nowhere\""},
        {"start\nbreak", "3:1: this `break` is in no loop"},
        {"repeat\nswitch (x)\ncase (1)\nbreak\nendswitch\nrepeat while",
         "5:1: this `break` leaves the loop at line 2"},
        {"start\n(A)\nstop\n(A)\nend", "3:1: at connector (A) the flow may either jump or go on"},
        {"repeat\nbackward :a;\nbackward :b;\nrepeat while", "3:1: a later `backward` replaces"},
        {"start\n:a;\nstop", "none"},
    };
    plantuml_expect_diagnostics(*state, STOP_NONE, cases, COUNT_OF(cases));
}

static void else_if_tests_in_the_order_of_drawing(void **state)
{
    Graph graph = plantuml_read_body(*state, "if (a) then\n(no) elseif (b) then (yes)\n:x;\nendif");
    const Node *diamond = &graph.nodes.items[1];
    assert_true(diamond->tests_in_order);
    assert_int_equal(diamond->out.count, 3);
    const Branch branches[] = {BRANCH_THEN, BRANCH_THEN, BRANCH_ELSE};
    const char *const tests[] = {"", "b", ""};
    for (size_t i = 0; i < 3; i++) {
        const Edge *edge = &graph.edges.items[diamond->out.items[i]];
        assert_int_equal(edge->branch, branches[i]);
        assert_string_equal(label_first_line(edge->test), tests[i]);
    }
}

static void a_hidden_exit_makes_a_loop_endless(void **state)
{
    Graph graph = plantuml_read_body(*state, "while (x)\n:a;\nendwhile\n-[hidden]->\ndetach");
    assert_true(graph.edges.items[graph.edges.count - 1].is_never_taken);
    graph = plantuml_read_body(*state, "while (x)\n:a;\nendwhile\ndetach");
    assert_false(graph.edges.items[graph.edges.count - 1].is_never_taken);
}

static void only_plain_join_specifications_are_modelled(void **state)
{
    assert_null(plantuml_read_body(*state, "fork\nend fork {and}").nodes.items[2].unmodelled);
    assert_non_null(
        plantuml_read_body(*state, "fork\nend fork {2 of 3}").nodes.items[2].unmodelled);
}

static void a_lane_lasts_until_the_next(void **state)
{
    Graph graph = plantuml_read_body(
        *state,
        "|#red|c| **Claims**\\nhandler\n|Bank|\nif (x) then\n|c|\n:a;\nendif\n:b;\n|Bank|\n:c;");
    assert_int_equal(graph.lanes.count, 2);
    assert_string_equal(graph.lanes.items[0].name, "Claims handler");
    assert_string_equal(graph.lanes.items[0].alias, "c");
    assert_null(graph.lanes.items[1].alias);
    const size_t lanes[] = {1, 1, 0, 0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        assert_int_equal(graph.nodes.items[i].lane, lanes[i]);
}

static void signals_pair_up_by_name(void **state)
{
    Graph graph = plantuml_read_body(
        *state, "|A|\n:Send Order>\n|B|\n:receive order; <<input>>\n:reply<\n:tick; <<timeEvent>>");
    const Node *nodes = graph.nodes.items;
    assert_int_equal(graph.channels.count, 1);
    assert_int_equal(nodes[1].sends.count, 1);
    assert_int_equal(nodes[2].receives.count, 1);
    assert_false(nodes[2].awaits_outside);
    assert_true(nodes[3].awaits_outside && nodes[4].awaits_outside);
    assert_int_equal(
        plantuml_read_body(*state, "fork\n:x<\nfork again\n:x>\nend fork").channels.count, 1);
    assert_int_equal(plantuml_read_body(*state, ":x; <<input>>\n:x; <<output>>").channels.count, 0);
}

static void nesting_has_a_limit(void **state)
{
    Fixture *fixture = *state;
    Text body = {.arena = fixture->arena};
    for (size_t i = 0; i <= 1000; i++)
        text_add(&body, "fork\n");
    PlantumlCase deep = {text_string(&body), "1002:1: blocks nest deeper than the limit of 1000"};
    plantuml_expect_diagnostics(fixture, STOP_BAD_INPUT, &deep, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(flows_start_and_end),
        FIXTURE_TEST(decisions_branch_and_merge),
        FIXTURE_TEST(loops_come_back),
        FIXTURE_TEST(parallel_branches_join_or_merge),
        FIXTURE_TEST(connectors_and_gotos_jump),
        FIXTURE_TEST(actions_end_where_their_author_meant),
        FIXTURE_TEST(decoration_is_passed_over),
        FIXTURE_TEST(faults_are_refused_with_a_position),
        FIXTURE_TEST(guesses_are_warned_of),
        FIXTURE_TEST(else_if_tests_in_the_order_of_drawing),
        FIXTURE_TEST(a_hidden_exit_makes_a_loop_endless),
        FIXTURE_TEST(only_plain_join_specifications_are_modelled),
        FIXTURE_TEST(a_lane_lasts_until_the_next),
        FIXTURE_TEST(signals_pair_up_by_name),
        FIXTURE_TEST(nesting_has_a_limit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
