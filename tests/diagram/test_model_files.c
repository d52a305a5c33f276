/* What XML and JSON readers owe every file: positions, encodings, refusals and clean stops. */
#include "diagram/read.h"
#include "support/fixture.h"

#include <string.h>

#define BPMN_OPEN "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>"
#define TASK(name)                                                                                 \
    BPMN_OPEN "<process id='p'><task id='t' name='" name "'/></process></definitions>"
#define XMI_OPEN "<uml:Model xmlns:xmi='http://www.omg.org/XMI' xmlns:uml='http://www.omg.org/UML'>"

typedef struct {
    Fixture *fixture;
    const Source *source;
    GraphList graphs;
} Job;

static void run_job(void *context)
{
    Job *job = context;
    Fixture *fixture = job->fixture;
    job->graphs =
        diagram_read(fixture->arena, &fixture->diagnostics, job->source, &(ReadOptions){});
}

static const Graph *read_source(Fixture *fixture, const Source *source)
{
    Job job = {.fixture = fixture, .source = source};
    assert_int_equal(budget_try(&fixture->budget, run_job, &job), STOP_NONE);
    return &job.graphs.items[0];
}

static const Graph *read_text(Fixture *fixture, const char *text)
{
    return read_source(fixture, fixture_source(fixture, "model", text));
}

static const Diagnostic *expect_refusal(Fixture *fixture, const char *text, const char *reason)
{
    Job job = {.fixture = fixture, .source = fixture_source(fixture, "model", text)};
    const Diagnostic *error = fixture_expect_error(fixture, run_job, &job);
    if (!strstr(error->message, reason))
        fail_msg("\"%s\" does not say \"%s\"", error->message, reason);
    assert_non_null(error->hint);
    return error;
}

static void expect_line(LabelLine line, const char *text, unsigned row, unsigned column)
{
    assert_string_equal(line.text, text);
    assert_int_equal(line.position.line, row);
    assert_int_equal(line.position.column, column);
}

static void xml_labels_know_their_place(void **state)
{
    const Graph *graph = read_text(
        *state, "<?xml version='1.0'?><?tool <task>?><!-- <task> -->\r\n" BPMN_OPEN "\r\n"
                "<process id='p'><documentation><![CDATA[<task>]]></documentation>\r\n"
                "  <task xmlns:x='urn:x' x:name='>' id='é'\r\n"
                "    name='Pay &amp; go&#10;n := 1'/>\r\n"
                "<textAnnotation><text>troth\r\n\r\n  var n : 0..1 = 0</text></textAnnotation>"
                "</process></definitions>");
    const Node *task = &graph->nodes.items[0];
    assert_int_equal(task->position.line, 4);
    assert_int_equal(task->position.column, 3);
    expect_line(task->label.items[0], "Pay & go", 5, 11);
    expect_line(task->label.items[1], "n := 1", 5, 28);
    assert_int_equal(graph->declarations.count, 1);
    expect_line(graph->declarations.items[0], "var n : 0..1 = 0", 8, 3);
}

static void json_labels_know_their_place(void **state)
{
    const Graph *graph = read_text(
        *state, "{\"_type\": \"UMLActivity\", \"tags\": [\"{\\\"\", 1], \"nodes\": [\n"
                "  {\"_type\": \"UMLAction\", \"_id\": \"a\", \"name\": \"Pay\\nn := 1\"}],\n"
                "\"ownedElements\": [{\"_type\": \"UMLActivityDiagram\", \"ownedViews\": [\n"
                "  {\"model\": {\"$ref\": \"a\"}, \"left\": -8, \"top\": 20, \"width\": 30, "
                "\"height\": 40}]}]}");
    const Node *action = &graph->nodes.items[0];
    assert_int_equal(action->position.line, 2);
    assert_int_equal(action->position.column, 3);
    expect_line(action->label.items[0], "Pay", 2, 47);
    expect_line(action->label.items[1], "n := 1", 2, 52);
    assert_memory_equal(&action->box, (&(Box){-8, 20, 30, 40}), sizeof(Box));
}

static void bpmn_keeps_its_coordinates(void **state)
{
    const Graph *graph =
        read_text(*state, BPMN_OPEN
                  "<process id='p'><task id='a'/><task id='b'/>"
                  "<sequenceFlow id='f' sourceRef='a' targetRef='b'/></process>"
                  "<BPMNDiagram><BPMNPlane>"
                  "<BPMNShape bpmnElement='b'><Bounds x='1.5' y='2' width='3' height='4'/>"
                  "</BPMNShape><BPMNEdge bpmnElement='f'><waypoint x='5' y='6'/>"
                  "<waypoint x='7' y='8'/></BPMNEdge></BPMNPlane></BPMNDiagram></definitions>");
    assert_memory_equal(&graph->nodes.items[1].box, (&(Box){1.5, 2, 3, 4}), sizeof(Box));
    assert_int_equal(graph->edges.items[0].route.count, 2);
    assert_memory_equal(&graph->edges.items[0].route.items[1], (&(Point){7, 8}), sizeof(Point));
}

static void encodings_change_nothing(void **state)
{
    static const struct {
        const char *text;
        const char *name;
    } CASES[] = {
        {"\xef\xbb\xbf" TASK("café"), "café"},
        {"\n <?xml version='1.0'?>" TASK("café"), "café"},
        {"<?xml version='1.0' encoding='ISO-8859-1'?>" TASK("caf\xe9"), "café"},
        {"<?xml version='1.0' encoding='windows-1252'?>" TASK("\x80"), "€"},
        {"<?xml version='1.0' encoding='Shift_JIS'?>" TASK("\x93\xfa\x96\x7b"), "日本"},
        /* Saved again as UTF-8 by an editor that left the declaration alone. */
        {"<?xml version='1.0' encoding='UTF-16'?>" TASK("café"), "café"},
        {"<?xml version='1.0' encoding='ISO-8859-1'?>" TASK("café"), "café"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(
            label_first_line(read_text(*state, CASES[i].text)->nodes.items[0].label),
            CASES[i].name);
}

static void broken_files_are_refused_where_they_break(void **state)
{
    assert_int_equal(expect_refusal(*state, "\n<a>\n<b>\n</a>", "not well formed")->line, 4);
    assert_int_equal(expect_refusal(*state, "{\n\"a\": 1,\n]", "not well formed")->line, 3);
    assert_string_equal(expect_refusal(*state, TASK("caf\xe9"), "UTF-8")->hint,
                        "save the file as UTF-8");
    expect_refusal(*state, "<?xml version='1.0' encoding='Shift_JIS'?>" TASK("\x93\x01"),
                   "not well formed");
}

static void entities_are_never_read(void **state)
{
    expect_refusal(*state, "<!DOCTYPE a [<!ENTITY e SYSTEM 'README.md'>]><a>&e;</a>", "entities");
    expect_refusal(*state, "<!DOCTYPE a [<!ENTITY e 'text'>]>" TASK("&e;"), "entities");
    expect_refusal(*state, "<!DOCTYPE a SYSTEM 'absent.dtd'>" TASK("&e;"), "not well formed");
    assert_int_equal(read_text(*state, "<!DOCTYPE a SYSTEM 'absent.dtd'>" TASK("a"))->drawn_actions,
                     1);
}

static void other_files_are_named(void **state)
{
    expect_refusal(*state, "<mxfile><diagram/></mxfile>", "draw.io");
    expect_refusal(*state, "<XMI xmi.version='1.2'><XMI.content/></XMI>", "UML 1.x");
    expect_refusal(*state, XMI_OPEN "<packagedElement xmi:type='uml:Class'/></uml:Model>",
                   "classes");
    expect_refusal(*state, BPMN_OPEN "<choreography/></definitions>", "choreography");
    expect_refusal(*state, "<pom/>", "<pom>");
    expect_refusal(*state, "{\"name\": \"package\"}", "no StarUML project");
    expect_refusal(*state,
                   "{\"_type\": \"Project\", \"ownedElements\": "
                   "[{\"_type\": \"UMLClassDiagram\", \"ownedViews\": [{}]}]}",
                   "ClassDiagram");
}

static void limits_are_refused(void **state)
{
    Fixture *fixture = *state;
    Text xml = {.arena = fixture->arena};
    Text json = {.arena = fixture->arena};
    Text calls = {.arena = fixture->arena};
    text_add(&calls, BPMN_OPEN);
    for (int i = 0; i < 300; i++) {
        text_add(&xml, "<a>");
        text_add(&json, "{\"a\":");
        text_addf(&calls, "<process id='p%d'><callActivity calledElement='p%d'/></process>", i,
                  i + 1);
    }
    text_add(&json, "1");
    for (int i = 0; i < 300; i++)
        text_add(&json, "}");
    text_add(&calls, "</definitions>");
    expect_refusal(fixture, text_string(&xml), "nested deeper");
    expect_refusal(fixture, text_string(&json), "nested deeper");
    expect_refusal(fixture, text_string(&calls), "nested deeper");
}

/* Under the sanitizers, this shows that no stop leaks what libxml2 or Jansson holds. */
static void any_allocation_may_fail(void **state)
{
    static const char *const PATHS[] = {"examples/pnaws/formats/pnaws.uml",
                                        "examples/pnaws/formats/pnaws.mdj"};
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        Job job = {.fixture = fixture,
                   .source =
                       source_load(fixture->arena, &fixture->diagnostics, PATHS[i], (Position){})};
        size_t failures = 0;
        for (Stop stop = STOP_MEMORY; stop != STOP_NONE; failures += stop == STOP_MEMORY) {
            fixture->budget.failing_allocation = fixture->budget.allocations + failures + 1;
            stop = budget_try(&fixture->budget, run_job, &job);
            assert_true(stop == STOP_NONE || stop == STOP_MEMORY);
        }
        fixture->budget.failing_allocation = 0;
        assert_true(failures > 2);
        assert_int_equal(job.graphs.items[0].drawn_actions, 11);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(xml_labels_know_their_place),
        FIXTURE_TEST(json_labels_know_their_place),
        FIXTURE_TEST(bpmn_keeps_its_coordinates),
        FIXTURE_TEST(encodings_change_nothing),
        FIXTURE_TEST(broken_files_are_refused_where_they_break),
        FIXTURE_TEST(entities_are_never_read),
        FIXTURE_TEST(other_files_are_named),
        FIXTURE_TEST(limits_are_refused),
        FIXTURE_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
