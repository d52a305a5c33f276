/* Ties together the fields that are tested together, or that decide one another's next value. */
#include "check/order.h"

#include "base/map.h"

#include <math.h>

/* A larger conjunction says little about any two of its fields. */
enum { LARGEST_CLIQUE = 8 };
/* Narrower numbers are cheaper to relate one after the other than to interleave. */
enum { NARROWEST_INTERLEAVED = 5 };

typedef struct {
    size_t ends[2];
    double weight;
    bool is_behaviour; /* a protocol or an update makes it */
} FieldTie;

typedef struct {
    Arena *arena;
    const System *system;
    size_t *leaders; /* by field: a union-find forest of interleaved numbers */
    size_t *stamps;  /* by field: the last gathering that took it */
    size_t stamp;
    Map stamp_by_branch;
    IndexList read; /* a stack of fields, with repetitions */
    LIST(FieldTie) ties;
    Map tie_by_ends;
    bool has_read_behaviour;
} Survey;

static size_t leader_of(const Survey *survey, size_t field)
{
    while (survey->leaders[field] != field)
        field = survey->leaders[field] = survey->leaders[survey->leaders[field]];
    return field;
}

static void tie(Survey *survey, size_t one, size_t other, double weight)
{
    if (one == other)
        return;
    FieldTie fresh = {
        {one < other ? one : other, one < other ? other : one}, 0, !survey->has_read_behaviour};
    size_t index = map_get_bytes(&survey->tie_by_ends, fresh.ends, sizeof fresh.ends);
    if (index == NONE) {
        index = survey->ties.count;
        map_put_bytes(survey->arena, &survey->tie_by_ends, fresh.ends, sizeof fresh.ends, index);
        LIST_PUSH(survey->arena, &survey->ties, fresh);
    }
    survey->ties.items[index].weight += weight;
}

/* Drops the repetitions among the fields read since `start`, and returns how many are left. */
static size_t distinct_since(Survey *survey, size_t start)
{
    IndexList *read = &survey->read;
    size_t end = start;
    survey->stamp++;
    for (size_t i = start; i < read->count; i++) {
        if (survey->stamps[read->items[i]] != survey->stamp)
            read->items[end++] = read->items[i];
        survey->stamps[read->items[i]] = survey->stamp;
    }
    read->count = end;
    return end - start;
}

static void tie_all_since(Survey *survey, size_t start, double weight)
{
    size_t count = distinct_since(survey, start);
    const size_t *fields = survey->read.items;
    for (size_t i = start; count <= LARGEST_CLIQUE && i < start + count; i++)
        for (size_t j = start; j < i; j++)
            tie(survey, fields[i], fields[j], weight / (double)(count * (count - 1)));
}

static void interleave_since(Survey *survey, size_t start)
{
    size_t first = NONE;
    for (size_t i = start; i < survey->read.count; i++) {
        size_t field = survey->read.items[i];
        if (field_width(survey->system, field) < NARROWEST_INTERLEAVED ||
            field >= survey->system->variables.count)
            continue;
        first = first == NONE ? field : first;
        survey->leaders[leader_of(survey, field)] = leader_of(survey, first);
    }
}

static void note_read(Survey *survey, size_t field)
{
    if (field_width(survey->system, field) > 0)
        LIST_PUSH(survey->arena, &survey->read, field);
}

/* Exact division shares its branches, so walking them as a tree would take exponential time. */
static bool is_first_visit(Survey *survey, const Expr *branch)
{
    bool is_first =
        map_get_bytes(&survey->stamp_by_branch, &branch, sizeof branch) != survey->stamp;
    map_put_bytes(survey->arena, &survey->stamp_by_branch, &branch, sizeof branch, survey->stamp);
    return is_first;
}

static void read_value(Survey *survey, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        note_read(survey, expr->id);
    else if (expr->kind == EXPR_CHOSEN)
        note_read(survey, field_of_choice(survey->system, expr->id));
    else if (expr->kind != EXPR_IF || is_first_visit(survey, expr))
        for (size_t i = 0; i < expr->count; i++)
            read_value(survey, expr->operands[i]);
}

static void read_condition(Survey *survey, const Expr *expr, double weight)
{
    size_t start = survey->read.count;
    if (expr->kind < EXPR_NOT) {
        read_value(survey, expr);
        interleave_since(survey, start);
        tie_all_since(survey, start, 4 * weight);
        return;
    }
    for (size_t i = 0; i < expr->count; i++)
        read_condition(survey, expr->operands[i], weight);
    if (expr->kind == EXPR_AND)
        tie_all_since(survey, start, 2 * weight);
}

static void tie_to_read(Survey *survey, size_t field, double weight)
{
    size_t count = distinct_since(survey, 0);
    for (size_t i = 0; i < count && field_width(survey->system, field) > 0; i++)
        tie(survey, field, survey->read.items[i], weight / (double)count);
}

static void survey_line(Survey *survey, const UpdateLine *line)
{
    const AssignmentList *assignments = &line->assignments;
    survey->read.count = 0;
    read_condition(survey, line->guard, 1);
    for (size_t i = 0; i < assignments->count; i++)
        tie_to_read(survey, assignments->items[i].variable, 2);
    for (size_t i = 0; i < assignments->count; i++) {
        survey->read.count = 0;
        read_value(survey, assignments->items[i].value);
        note_read(survey, assignments->items[i].variable);
        interleave_since(survey, 0);
        tie_to_read(survey, assignments->items[i].variable, 8);
    }
    survey->read.count = 0;
    for (size_t i = 0; i < assignments->count; i++)
        note_read(survey, assignments->items[i].variable);
    tie_all_since(survey, 0, 1);
}

static void survey_system(Survey *survey)
{
    const System *system = survey->system;
    for (size_t c = 0; c < system->components.count; c++) {
        const Component *component = &system->components.items[c];
        budget_poll(arena_budget(survey->arena));
        for (size_t action = 0; action < component->actions.count; action++) {
            survey->read.count = 0;
            read_condition(survey, component->allowed[action], 1);
            tie_to_read(survey, field_of_choice(system, c), 2);
        }
        for (size_t u = 0; u < component->updates.count; u++)
            for (size_t i = 0; i < component->updates.items[u].lines.count; i++)
                survey_line(survey, &component->updates.items[u].lines.items[i]);
    }
    survey->has_read_behaviour = true;
    for (size_t i = 0; i <= system->predicates.count; i++) {
        survey->read.count = 0;
        read_condition(survey, i ? system->predicates.items[i - 1] : system->initial, 0.25);
    }
}

/* `node_of` is by field, and counts from 1. */
static void add_field(Arena *arena, OrderGraph *graph, const Survey *survey, size_t *node_of,
                      size_t field, size_t agent)
{
    unsigned width = field_width(graph->system, field);
    size_t leader = leader_of(survey, field);
    if (width == 0)
        return;
    if (node_of[leader] == 0) {
        LIST_PUSH(
            arena, &graph->nodes,
            (OrderNode){.agent = agent, .is_choice = field >= graph->system->variables.count});
        node_of[leader] = graph->nodes.count;
    }
    OrderNode *node = &graph->nodes.items[node_of[leader] - 1];
    LIST_PUSH(arena, &node->fields, field);
    node->width += width;
}

static void add_nodes(Arena *arena, OrderGraph *graph, const Survey *survey, size_t *node_of)
{
    const System *system = graph->system;
    size_t chosen = 0;
    for (size_t field = 0; field <= system->variables.count; field++) {
        size_t owner =
            field < system->variables.count ? system->variables.items[field].owner : NONE;
        for (; chosen <= owner && chosen < system->components.count; chosen++)
            add_field(arena, graph, survey, node_of, field_of_choice(system, chosen), chosen);
        if (field < system->variables.count)
            add_field(arena, graph, survey, node_of, field, owner);
    }
}

/* A hub has far more neighbours than its neighbours have. */
static void find_hubs(OrderGraph *graph)
{
    enum { FEWEST_NEIGHBOURS = 6 };
    for (size_t i = 0; i < graph->nodes.count; i++) {
        OrderNode *node = &graph->nodes.items[i];
        size_t degree = node->degree;
        size_t lesser = 0;
        for (size_t j = 0; j < node->ties.count; j++)
            lesser += 2 * graph->nodes.items[node->ties.items[j].node].degree <= degree;
        node->is_hub = degree >= FEWEST_NEIGHBOURS && 2 * lesser >= degree &&
                       degree * degree >= 2 * graph->nodes.count;
    }
}

const OrderGraph *order_graph_new(Arena *arena, const System *system)
{
    Arena *scratch = arena_new(arena);
    size_t fields = field_count(system);
    Survey survey = {scratch, system, ARENA_ARRAY(scratch, size_t, fields),
                     .stamps = ARENA_ARRAY(scratch, size_t, fields)};
    for (size_t field = 0; field < fields; field++)
        survey.leaders[field] = field;
    survey_system(&survey);
    OrderGraph *graph = ARENA_NEW(arena, OrderGraph);
    graph->system = system;
    size_t *node_of = ARENA_ARRAY(scratch, size_t, fields);
    add_nodes(arena, graph, &survey, node_of);
    for (size_t i = 0; i < survey.ties.count; i++) {
        const FieldTie *found = &survey.ties.items[i];
        size_t one = node_of[leader_of(&survey, found->ends[0])] - 1;
        size_t other = node_of[leader_of(&survey, found->ends[1])] - 1;
        if (one == other)
            continue;
        graph->nodes.items[one].degree += found->is_behaviour;
        graph->nodes.items[other].degree += found->is_behaviour;
        /* A hundred lines about two fields tie them more than one does, but not a hundred times. */
        LIST_PUSH(arena, &graph->nodes.items[one].ties, (Tie){other, sqrt(found->weight)});
        LIST_PUSH(arena, &graph->nodes.items[other].ties, (Tie){one, sqrt(found->weight)});
    }
    find_hubs(graph);
    arena_free(scratch);
    return graph;
}
