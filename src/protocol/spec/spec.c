/* The order of the passes. Acts are read before any formula, which needs to know all of them. */
#include "protocol/spec/phrase.h"

#include <stdlib.h>

static Spec *blank_spec(Arena *arena, const Graph *graph)
{
    Spec *spec = ARENA_NEW(arena, Spec);
    spec->graph = graph;
    spec->base.session_count = 1;
    spec->nodes = ARENA_ARRAY(arena, NodeMeaning, graph->nodes.count);
    spec->edges = ARENA_ARRAY(arena, EdgeMeaning, graph->edges.count);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        spec->nodes[i].in_range = expr_bool(true);
        spec->nodes[i].gather = graph->nodes.items[i].gather;
        spec->nodes[i].spread = graph->nodes.items[i].spread;
    }
    return spec;
}

static TokenList embedded_tokens(Arena *arena, const Graph *graph)
{
    TokenList tokens = {};
    for (size_t i = 0; i < graph->declarations.count; i++) {
        const LabelLine *line = &graph->declarations.items[i];
        lexer_add(arena, &tokens, line->text, line->position, LEX_WITH_COMMENTS);
    }
    lexer_finish(arena, &tokens, graph->position);
    return tokens;
}

typedef struct {
    size_t node;
    const LabelLine *line;
} ActionLine;
typedef LIST(ActionLine) ActionLines;

/* Returns the lines that are no acts. */
static ActionLines read_acts(SpecReader *reader)
{
    ActionLines others = {};
    for (size_t i = 0; i < reader->graph->nodes.count; i++) {
        const Node *node = &reader->graph->nodes.items[i];
        budget_poll(arena_budget(reader->arena));
        for (size_t j = 0; node->kind == NODE_ACTION && j < node->label.count; j++) {
            const LabelLine *line = &node->label.items[j];
            if (reader->commitments.count == 0 || !acts_read_line(reader, i, line))
                LIST_PUSH(reader->arena, &others, (ActionLine){i, line});
        }
    }
    return others;
}

static void read_effects(SpecReader *reader, ActionLines lines)
{
    bool has_names = reader->variables.count || reader->scope.definitions.count;
    for (size_t i = 0; i < lines.count; i++) {
        const ActionLine *entry = &lines.items[i];
        if (!has_names || !effects_read_line(reader, entry->node, entry->line))
            record_reading(reader, entry->line, 1, "prose: a plain action");
    }
}

static int compare_readings(const void *left, const void *right)
{
    const Position *one = &((const Reading *)left)->position;
    const Position *another = &((const Reading *)right)->position;
    if (one->line != another->line)
        return one->line < another->line ? -1 : 1;
    return (one->column > another->column) - (one->column < another->column);
}

const Spec *spec_read(Arena *arena, Diagnostics *diagnostics, const Graph *graph,
                      const SpecInputs *inputs)
{
    Spec *spec = blank_spec(arena, graph);
    SpecReader reader = {.arena = arena, .diagnostics = diagnostics, .graph = graph, .spec = spec};
    reader.scope = (Scope){
        .arena = arena, .diagnostics = diagnostics, .vocabulary = vocabulary_of_diagram(&reader)};
    Declarations declarations = {
        .scope = &reader.scope, .read_other = grammar_read_declaration, .context = &reader};
    declarations_read_tokens(&declarations, embedded_tokens(arena, graph));
    declarations_read(&declarations, inputs);

    agents_declare(&reader);
    nodes_settle(&reader);
    acts_declare(&reader);
    commitments_declare(&reader);
    variables_declare(&reader);
    ActionLines other_lines = read_acts(&reader);
    reader.has_variables = true;

    variables_initialise(&reader);
    scope_check_definitions(&reader.scope);
    checks_add(&reader);
    read_effects(&reader, other_lines);
    for (size_t i = 0; i < graph->nodes.count; i++)
        branches_read(&reader, i);
    declarations_resolve(&declarations, &spec->base.fairness, &spec->properties);

    if (spec->readings.count)
        qsort(spec->readings.items, spec->readings.count, sizeof(Reading), compare_readings);
    return spec;
}
