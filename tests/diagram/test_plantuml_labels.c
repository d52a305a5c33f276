#include "diagram/plantuml_support.h"

static void expect_label(Fixture *fixture, const char *written, const char *plain)
{
    Graph graph = plantuml_read_body(fixture, string_format(fixture->arena, ":%s;", written));
    assert_string_equal(plantuml_outline(fixture, &graph),
                        string_format(fixture->arena, "start > %s > end", plain));
}

static void expect_line(LabelLine line, const char *text, uint32_t line_number, uint32_t column)
{
    assert_string_equal(line.text, text);
    assert_int_equal(line.position.line, line_number);
    assert_int_equal(line.position.column, column);
}

static void markup_is_removed(void **state)
{
    static const PlantumlCase cases[] = {
        {"**a** //b// \"\"c\"\" __d__ --e-- ~~f~~", "a b c d e f"},
        {"**//x// := 1**", "x := 1"},
        {"<b>a</b> <color:red>b</color> <size:9>c <font color=red>d", "a b c d"},
        {"<&heart> a <$sprite>", "a"},
        {"a\\nb\\lc<br>d\\te", "a/b/c/d e"},
        {"a\\\\nb", "a\\nb"},
        {"= Title\n----\n* x := 1\n# two\n== part ==", "Title/x := 1/two/part"},
        {"[[http://a.b{a tip} go on]] [[c.d]]", "go on c.d"},
        {"<U+221E> &#233;", "∞ é"},
        {"~**a~**", "**a**"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_label(*state, cases[i].body, cases[i].expected);
}

static void guards_effects_and_quotes_stay_whole(void **state)
{
    static const char *const texts[] = {
        "x < 3 and y > 2",
        "a<b and c>d",
        "i<size and j>0",
        "a * b * c",
        "x[y[1]] := 2",
        "a__b := c__d",
        "x := a--1 + b--1",
        "x := (a)--1 - (b)--1",
        "a <-> b",
        "\"x := 1\"",
        "http://a.b and ftp://c.d",
        "-1 < x",
        "2 ** 3",
        "...",
        "支払う",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_label(*state, texts[i], texts[i]);
}

static void each_line_knows_where_it_was_written(void **state)
{
    Graph graph = plantuml_read_body(*state, "!define LONG_NAME x\n"
                                             "  :éé\\n <b>second\n"
                                             "' a comment\n"
                                             "\n"
                                             "\t LONG_NAME\\nfourth\\n\\\n"
                                             "fifth;\n"
                                             "if (a) then ( [b < 1] )");
    const LabelLine *lines = graph.nodes.items[1].label.items;
    expect_line(lines[0], "éé", 3, 4);
    expect_line(lines[1], "second", 3, 12);
    expect_line(lines[2], "x", 6, 3);
    expect_line(lines[3], "fourth", 6, 14);
    expect_line(lines[4], "fifth", 7, 1);
    expect_line(graph.edges.items[2].label.items[0], "[b < 1]", 8, 15);
}

static void declarations_come_from_notes_and_comments_in_order(void **state)
{
    Graph graph = plantuml_read_body(*state, "' prose\n"
                                             "' troth\n"
                                             "' const A = 1 // a // b\n"
                                             "\n"
                                             "' const B = 2\n"
                                             "\n"
                                             "' more prose\n"
                                             "start\n"
                                             "note right\n"
                                             "  **troth**\n"
                                             "  const C = 3\n"
                                             "end note\n"
                                             "note left: troth\\nconst D = 4\n"
                                             "note left: about troth\\nconst X = 0\n"
                                             "/'\n"
                                             "troth\n"
                                             "  const E = 5 '/");
    const LabelLine *lines = graph.declarations.items;
    assert_int_equal(graph.declarations.count, 5);
    expect_line(lines[0], "const A = 1 // a // b", 4, 3);
    expect_line(lines[1], "const B = 2", 6, 3);
    expect_line(lines[2], "const C = 3", 12, 3);
    expect_line(lines[3], "const D = 4", 14, 19);
    expect_line(lines[4], "const E = 5", 18, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(markup_is_removed),
        FIXTURE_TEST(guards_effects_and_quotes_stay_whole),
        FIXTURE_TEST(each_line_knows_where_it_was_written),
        FIXTURE_TEST(declarations_come_from_notes_and_comments_in_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
