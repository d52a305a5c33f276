#include "diagram/plantuml_support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void other_diagrams_are_named(void **state)
{
    static const PlantumlCase cases[] = {
        {"A -> B : hello\ngroup g\nelse\nend",
         "0:0: no activity diagram: the file holds a sequence diagram"},
        {"class A {\nstart\n}", "0:0: no activity diagram: the file holds a class diagram"},
        {"[*] --> A", "0:0: no activity diagram: the file holds a state diagram"},
        {":User: as u <<human>>\nu --> (Pay)",
         "0:0: no activity diagram: the file holds a use case diagram"},
        {"title nothing",
         "0:0: no activity diagram: the file holds PlantUML text that draws no activity"},
    };
    plantuml_expect_diagnostics(*state, STOP_BAD_INPUT, cases, COUNT_OF(cases));
}

static void other_files_are_named(void **state)
{
    static const PlantumlCase cases[] = {
        {"\n", "holds nothing"},
        {"Dear reader", "text with no @startuml"},
        {"start\nif (x) then\nendif", "PlantUML with no @startuml"},
        {"flowchart TD\na --> b", "Mermaid"},
        {"@startmindmap\n* a\n@endmindmap", "a mind map"},
        {"<mxfile><diagram/></mxfile>", "draw.io"},
        {"@startuml\nstart\n:a;", "the file ends before this diagram does"},
        {"' troth\n' const A = 1\n@startuml\nstart\n@enduml",
         "declarations are outside the diagram"},
        {"PK\3\4", "a ZIP archive"},
        {"@startuml\n:caf\xe9;\n@enduml", "not UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        PlantumlRun run = {.fixture = *state, .source = fixture_source(*state, "f", cases[i].body)};
        const char *message = fixture_expect_error(*state, plantuml_run, &run)->message;
        if (!strstr(message, cases[i].expected))
            fail_msg("expected %s in: %s", cases[i].expected, message);
    }
}

static void a_file_may_hold_many_diagrams(void **state)
{
    const char *text = "<p>Markdown</p>\n"
                       "```plantuml\n:fenced;\n```\n"
                       "```puml\n  @startuml named\n  title unused\n  :both;\n  @enduml\n```\n"
                       "@startuml\nA -> B\n@enduml\n"
                       " * @startuml\n * title **Two**\\nlines\n * :commented;\n * @enduml\n"
                       "@startuml\n@startuml\n(*) --> restarted\n@enduml\n@enduml";
    const char *const names[] = {"guide", "named", "Two lines", "guide 2"};
    const char *const actions[] = {"fenced", "both", "commented", "restarted"};
    GraphList graphs = plantuml_read_source(*state, fixture_source(*state, "docs/guide.md", text));
    assert_int_equal(graphs.count, COUNT_OF(names));
    for (size_t i = 0; i < graphs.count; i++) {
        assert_string_equal(graphs.items[i].name, names[i]);
        assert_string_equal(label_first_line(graphs.items[i].nodes.items[1].label), actions[i]);
    }
}

static void the_way_of_saving_changes_nothing(void **state)
{
    const char *text =
        "\xef\xbb\xbf@startuml \r\n\u00a0start\t\r\n\u3000:a\r\nb; \r\nstop\u00a0\r\n@enduml";
    Graph graph = plantuml_read_source(*state, fixture_source(*state, "f", text)).items[0];
    assert_string_equal(plantuml_outline(*state, &graph), "start > a/b > stop");
}

static const char *take_field(Arena *arena, const char **at)
{
    size_t length = strcspn(*at, "\t\n");
    const char *field = string_slice(arena, *at, length);
    *at += length + ((*at)[length] != '\0');
    return field;
}

/* Where the table has a note, PlantUML misreads old terminators and counts too few actions. */
static void the_corpus_has_the_counts_that_plantuml_gives(void **state)
{
    Fixture *fixture = *state;
    const char *folder = "../shared/corpus/plantuml";
    const char *table = string_format(fixture->arena, "%s/expected.tsv", folder);
    if (access(table, R_OK) != 0)
        skip();
    const char *at = source_load(fixture->arena, &fixture->diagnostics, table, (Position){})->text;
    for (at = strchr(at, '\n') + 1; *at;) {
        enum { FILE_NAME, SYNTAX, DIAGRAMS, ACTIONS, LANES, NOTE, FIELD_COUNT };
        const char *fields[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = take_field(fixture->arena, &at);
        const char *path = string_format(fixture->arena, "%s/%s", folder, fields[FILE_NAME]);
        GraphList graphs = plantuml_read_source(
            fixture, source_load(fixture->arena, &fixture->diagnostics, path, (Position){}));
        size_t actions = 0;
        size_t lanes = 0;
        for (size_t i = 0; i < graphs.count; i++) {
            actions += graphs.items[i].drawn_actions;
            lanes += graphs.items[i].lanes_are_boxes ? 0 : graphs.items[i].lanes.count;
        }
        size_t expected = strtoul(fields[ACTIONS], nullptr, 10);
        if (graphs.count != strtoul(fields[DIAGRAMS], nullptr, 10) ||
            lanes != strtoul(fields[LANES], nullptr, 10) ||
            (string_equal(fields[NOTE], "-") ? actions != expected : actions <= expected))
            fail_msg("%s: %zu diagrams, %zu actions, %zu lanes", path, graphs.count, actions,
                     lanes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(other_diagrams_are_named),
        FIXTURE_TEST(other_files_are_named),
        FIXTURE_TEST(a_file_may_hold_many_diagrams),
        FIXTURE_TEST(the_way_of_saving_changes_nothing),
        FIXTURE_TEST(the_corpus_has_the_counts_that_plantuml_gives),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
