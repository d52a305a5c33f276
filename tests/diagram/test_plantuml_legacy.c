#include "diagram/plantuml_support.h"

static void arrows_name_their_nodes(void **state)
{
    static const PlantumlCase cases[] = {
        {"(*) --> \"a b\"\n--> c\nc -> (*)", "start > a b > c > stop"},
        {"(*top)-->\"a\" as x\nx -right-> Log on now\n..> \"Log on now\"",
         "start > a > Log on now > Log on now"},
        {"(*) --> \"a\n  b\" <<s>> #red\n--> c\n-[#red]->[again] \"a\\nb\"",
         "start > a/b > c ([again]) a/b"},
        {"(*) --> a\n-[hidden]-> b\n--> (*)", "start > a; b > stop"},
        {"(*) --> ===B===\n--> a\n=== B === --> b", "start > B > a; B > b"},
        {"(*) --> note\nnote --> “b”\nnote right: c", "start > note > b"},
        {"(*) -->[x[1] < 3] a", "start ([x[1] < 3]) a"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void endif_draws_no_merge(void **state)
{
    static const PlantumlCase cases[] = {
        {"(*) --> a\nIf \"x\" then\n-->[yes] b\nelse\n-->[no] c\nEndif\n--> (*)",
         "start > a > <x> ([yes]) b; <x> ([no]) c > stop"},
        {"(*) --> if x then\n--> if \"y\" as d then\n--> a\nendif\nelse\n--> d\nendif",
         "start > <x> > <y> > a; <x> > <y>"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void faults_are_refused_with_a_position(void **state)
{
    static const PlantumlCase cases[] = {
        {"(*) --> a\nelse", "3:1: this line belongs to no open `if`"},
        {"--> (*)", "2:1: nothing comes before this arrow"},
        {"(*) --> a\n:b;", "3:1: this line is not part of"},
        {"(*) --> \"a", "2:1: this line is not part of"},
    };
    plantuml_expect_diagnostics(*state, STOP_BAD_INPUT, cases, COUNT_OF(cases));
}

static void then_and_else_mark_their_first_arrows(void **state)
{
    Graph graph = plantuml_read_body(
        *state, "(*) --> if \"x\" as d then\n--> a\nelse\n--> b\nendif\nd --> c");
    const Branch branches[] = {BRANCH_PLAIN, BRANCH_THEN, BRANCH_ELSE, BRANCH_PLAIN};
    assert_int_equal(graph.edges.count, COUNT_OF(branches));
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        assert_int_equal(graph.edges.items[i].branch, branches[i]);
    assert_int_equal(graph.nodes.items[2].gather, GATHER_GUESS);
    assert_int_equal(graph.nodes.items[2].spread, SPREAD_GUESS);
}

static void a_node_lies_where_it_is_first_named(void **state)
{
    Graph graph = plantuml_read_body(
        *state, "(*) --> a\npartition \"P q\" #red {\n--> b\n--> a\n--> \"c\" in R\n}\n--> d");
    const size_t lanes[] = {NONE, NONE, 0, 1, NONE};
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        assert_int_equal(graph.nodes.items[i].lane, lanes[i]);
    assert_string_equal(graph.lanes.items[0].name, "P q");
    assert_true(graph.lanes_are_boxes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(arrows_name_their_nodes),
        FIXTURE_TEST(endif_draws_no_merge),
        FIXTURE_TEST(faults_are_refused_with_a_position),
        FIXTURE_TEST(then_and_else_mark_their_first_arrows),
        FIXTURE_TEST(a_node_lies_where_it_is_first_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
