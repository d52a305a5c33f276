#include "diagram/plantuml_support.h"

static void assert_well_formed(const Graph *graph)
{
    size_t actions = 0;
    size_t ends = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        actions += node->kind == NODE_ACTION;
        ends += node->in.count + node->out.count;
        assert_true(node->lane == NONE || node->lane < graph->lanes.count);
        assert_true(node->position.line > 0);
        for (size_t j = 0; j < node->in.count; j++)
            assert_int_equal(graph->edges.items[node->in.items[j]].target, i);
        for (size_t j = 0; j < node->out.count; j++)
            assert_int_equal(graph->edges.items[node->out.items[j]].source, i);
    }
    assert_int_equal(ends, 2 * graph->edges.count);
    assert_int_equal(actions, graph->drawn_actions);
    assert_non_null(graph->name);
}

void plantuml_run(void *context)
{
    PlantumlRun *run = context;
    run->graphs =
        diagram_read(run->fixture->arena, &run->fixture->diagnostics, run->source, &run->options);
    for (size_t i = 0; i < run->graphs.count; i++)
        assert_well_formed(&run->graphs.items[i]);
}

const Source *plantuml_source(Fixture *fixture, const char *body)
{
    return fixture_source(fixture, "case.puml",
                          string_format(fixture->arena, "@startuml\n%s\n@enduml\n", body));
}

static const char *last_diagnostic(Fixture *fixture)
{
    if (fixture->diagnostics.entries.count == 0)
        return "none";
    Diagnostic last = fixture->diagnostics.entries.items[fixture->diagnostics.entries.count - 1];
    return string_format(fixture->arena, "%u:%u: %s", last.line, last.column, last.message);
}

GraphList plantuml_read_source(Fixture *fixture, const Source *source)
{
    PlantumlRun run = {.fixture = fixture, .source = source};
    if (budget_try(&fixture->budget, plantuml_run, &run) != STOP_NONE)
        fail_msg("%s:%s in\n%.500s", source->path, last_diagnostic(fixture), source->text);
    return run.graphs;
}

Graph plantuml_read_body(Fixture *fixture, const char *body)
{
    GraphList graphs = plantuml_read_source(fixture, plantuml_source(fixture, body));
    assert_int_equal(graphs.count, 1);
    return graphs.items[0];
}

static void add_label(Text *text, Label label)
{
    for (size_t i = 0; i < label.count; i++)
        text_addf(text, "%s%s", i ? "/" : "", label.items[i].text);
}

static const char *kind_word(const Node *node)
{
    static const char *const words[] = {[NODE_INITIAL] = "start",      [NODE_ACTION] = "action",
                                        [NODE_DIAMOND] = "merge",      [NODE_BAR] = "bar",
                                        [NODE_PASSAGE] = "dot",        [NODE_FLOW_FINAL] = "end",
                                        [NODE_ACTIVITY_FINAL] = "stop"};
    return words[node->kind];
}

static void add_node(Text *text, const Graph *graph, size_t index)
{
    const Node *node = &graph->nodes.items[index];
    if (node->label.count > 0) {
        text_add(text, node->kind == NODE_DIAMOND ? "<" : "");
        add_label(text, node->label);
        text_add(text, node->kind == NODE_DIAMOND ? ">" : "");
        return;
    }
    size_t ordinal = 0;
    for (size_t i = 0; i <= index; i++)
        ordinal += graph->nodes.items[i].kind == node->kind && !graph->nodes.items[i].label.count;
    text_add(text, kind_word(node));
    if (ordinal > 1)
        text_addf(text, "%zu", ordinal);
}

const char *plantuml_outline(Fixture *fixture, const Graph *graph)
{
    Text text = {.arena = fixture->arena};
    for (size_t i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.items[i];
        if (i == 0 || edge[-1].target != edge->source) {
            text_add(&text, i ? "; " : "");
            add_node(&text, graph, edge->source);
        }
        text_add(&text, edge->label.count ? " (" : " > ");
        add_label(&text, edge->label);
        text_add(&text, edge->label.count ? ") " : "");
        add_node(&text, graph, edge->target);
    }
    return text_string(&text);
}

void plantuml_expect_outlines(Fixture *fixture, const PlantumlCase *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Graph graph = plantuml_read_body(fixture, cases[i].body);
        assert_string_equal(plantuml_outline(fixture, &graph), cases[i].expected);
    }
}

void plantuml_expect_diagnostics(Fixture *fixture, Stop stop, const PlantumlCase *cases,
                                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fixture->diagnostics = (Diagnostics){.arena = fixture->arena};
        PlantumlRun run = {.fixture = fixture, .source = plantuml_source(fixture, cases[i].body)};
        if (budget_try(&fixture->budget, plantuml_run, &run) != stop ||
            !string_starts_with(last_diagnostic(fixture), cases[i].expected))
            fail_msg("expected %s\nbut got %s", cases[i].expected, last_diagnostic(fixture));
    }
}
