/* Ties together the fields that are tested together, or that decide one another's next value. */
#include "check/order.h"

#include "base/map.h"

#include <math.h>

/* A larger conjunction says little about any two of its fields. */
enum { LARGEST_CLIQUE = 12 };
/* Narrower numbers are cheaper to relate one after the other than to interleave. */
enum { NARROWEST_INTERLEAVED = 5 };

typedef struct {
    size_t ends[2];
    double weight;
    bool is_behaviour; /* a protocol or an update makes it */
} FieldTie;

/* The variables that an action's protocol reads and that the lines which test it write. */
typedef struct {
    IndexList ever;
    IndexList always; /* whatever else is chosen, and whatever the state */
} Touched;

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
    size_t conditions;
    bool has_read_behaviour;
    Touched **touched;                 /* by component and action */
    const AssignmentList *assignments; /* of the line whose guard is being read */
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
    survey->conditions++;
    for (size_t i = 0; expr->kind == EXPR_CHOSEN && i < survey->assignments->count; i++)
        LIST_PUSH(survey->arena, &survey->touched[expr->id][expr->action].ever,
                  survey->assignments->items[i].variable);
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
    survey->assignments = assignments;
    for (size_t i = 0; line->guard->kind == EXPR_CHOSEN && i < assignments->count; i++)
        LIST_PUSH(survey->arena, &survey->touched[line->guard->id][line->guard->action].always,
                  assignments->items[i].variable);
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
    survey->touched = ARENA_ARRAY(survey->arena, Touched *, system->components.count);
    for (size_t c = 0; c < system->components.count; c++)
        survey->touched[c] =
            ARENA_ARRAY(survey->arena, Touched, system->components.items[c].actions.count);
    for (size_t c = 0; c < system->components.count; c++) {
        const Component *component = &system->components.items[c];
        budget_poll(arena_budget(survey->arena));
        for (size_t action = 0; action < component->actions.count; action++) {
            survey->read.count = 0;
            read_condition(survey, component->allowed[action], 1);
            tie_to_read(survey, field_of_choice(system, c), 2);
            for (size_t i = 0; i < survey->read.count; i++) {
                LIST_PUSH(survey->arena, &survey->touched[c][action].ever, survey->read.items[i]);
                LIST_PUSH(survey->arena, &survey->touched[c][action].always, survey->read.items[i]);
            }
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

/* Interleaved numbers make diagrams that are exponential in how many they are, and numbers that
 * follow one another make them exponential in their width. Returns whether there is a crowd. */
static bool separate_crowds(Survey *survey)
{
    enum { WIDEST_SEPARATED = 8 };
    size_t fields = field_count(survey->system);
    size_t *members = ARENA_ARRAY(survey->arena, size_t, fields);
    size_t *digits = ARENA_ARRAY(survey->arena, size_t, fields);
    for (size_t field = 0; field < fields; field++) {
        size_t leader = survey->leaders[field] = leader_of(survey, field);
        members[leader]++;
        digits[leader] += field_width(survey->system, field);
    }
    bool is_any = false;
    for (size_t field = 0; field < fields; field++) {
        size_t leader = survey->leaders[field];
        size_t width = digits[leader] / members[leader];
        if (width <= WIDEST_SEPARATED && members[leader] > width) {
            survey->leaders[field] = field;
            is_any = true;
        }
    }
    return is_any;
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

/* A hub has `ratio` times as many neighbours as most of its neighbours have. */
static void find_hubs(OrderGraph *graph, size_t ratio)
{
    enum { FEWEST_NEIGHBOURS = 6 };
    for (size_t i = 0; i < graph->nodes.count; i++) {
        OrderNode *node = &graph->nodes.items[i];
        size_t degree = node->degree;
        /* Only the first agent has variables that others read. */
        bool is_private = !node->is_choice && node->agent != 0;
        if (node->is_hub || is_private || degree * degree < 2 * graph->nodes.count)
            continue;
        size_t lesser = 0;
        for (size_t j = 0; j < node->ties.count; j++)
            lesser += ratio * graph->nodes.items[node->ties.items[j].node].degree <= degree;
        node->is_hub =
            ratio * lesser >= (ratio - 1) * degree && ratio * FEWEST_NEIGHBOURS <= 2 * degree;
    }
}

static bool is_shared_hub(const OrderNode *node)
{
    return node->is_hub && !node->is_choice;
}

/* How many hub variables have a neighbouring variable in common with this one, itself included. */
static size_t hubs_met_by(const OrderGraph *graph, size_t hub, size_t *met_by)
{
    const OrderNode *nodes = graph->nodes.items;
    size_t met = 1;
    met_by[hub] = hub + 1;
    for (size_t i = 0; i < nodes[hub].ties.count; i++) {
        const OrderNode *neighbour = &nodes[nodes[hub].ties.items[i].node];
        if (!nodes[hub].ties.items[i].is_behaviour || (neighbour->is_hub && neighbour->is_choice))
            continue;
        for (size_t j = 0; j < neighbour->ties.count; j++) {
            Tie onward = neighbour->ties.items[j];
            if (onward.is_behaviour && is_shared_hub(&nodes[onward.node]) &&
                met_by[onward.node] != hub + 1) {
                met_by[onward.node] = hub + 1;
                met++;
            }
        }
    }
    return met;
}

/* A hub that is a stranger to most others is only the centre of its own part of the system. */
static void demote_local_hubs(Arena *scratch, OrderGraph *graph)
{
    size_t *met_by = ARENA_ARRAY(scratch, size_t, graph->nodes.count);
    size_t hubs = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        hubs += is_shared_hub(&graph->nodes.items[i]);
    IndexList local = {};
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (is_shared_hub(&graph->nodes.items[i]) && 2 * hubs_met_by(graph, i, met_by) <= hubs)
            LIST_PUSH(scratch, &local, i);
    for (size_t i = 0; i < local.count; i++)
        graph->nodes.items[local.items[i]].is_hub = false;
}

static size_t node_index(const Survey *survey, const size_t *node_of, size_t field)
{
    return node_of[leader_of(survey, field)] - 1;
}

/* Leaves the fields that are no hubs as those read, and returns how many there are. */
static size_t read_without_hubs(Survey *survey, const OrderGraph *graph, const size_t *node_of,
                                IndexList fields)
{
    survey->read.count = 0;
    for (size_t i = 0; i < fields.count; i++)
        if (field_width(survey->system, fields.items[i]) > 0 &&
            !graph->nodes.items[node_index(survey, node_of, fields.items[i])].is_hub)
            note_read(survey, fields.items[i]);
    return distinct_since(survey, 0);
}

/* An action that touches much of the system hands the turn to someone, and the few variables that
 * keep track of that are hubs. */
static void find_turn_keepers(Survey *survey, OrderGraph *graph, const size_t *node_of,
                              const Touched *touched)
{
    enum { SHARE_OF_THE_SYSTEM = 4 };
    size_t ever = read_without_hubs(survey, graph, node_of, touched->ever);
    if (ever < LARGEST_CLIQUE || SHARE_OF_THE_SYSTEM * ever < graph->nodes.count)
        return;
    size_t always = read_without_hubs(survey, graph, node_of, touched->always);
    for (size_t i = 0; SHARE_OF_THE_SYSTEM * always <= ever && i < always; i++)
        graph->nodes.items[node_index(survey, node_of, survey->read.items[i])].is_hub = true;
}

/* Variables that one action touches belong together, even if only a hub relates them otherwise. */
static void tie_by_action(Survey *survey, const OrderGraph *graph, const size_t *node_of,
                          const Touched *touched)
{
    enum { ACTION_WEIGHT = 8 };
    read_without_hubs(survey, graph, node_of, touched->ever);
    tie_all_since(survey, 0, ACTION_WEIGHT);
}

static void copy_ties(Arena *arena, OrderGraph *graph, const Survey *survey, const size_t *node_of)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i].ties.count = graph->nodes.items[i].degree = 0;
    for (size_t i = 0; i < survey->ties.count; i++) {
        const FieldTie *found = &survey->ties.items[i];
        size_t ends[] = {node_index(survey, node_of, found->ends[0]),
                         node_index(survey, node_of, found->ends[1])};
        for (size_t end = 0; end < 2 && ends[0] != ends[1]; end++) {
            OrderNode *node = &graph->nodes.items[ends[end]];
            node->degree += found->is_behaviour && !graph->nodes.items[ends[!end]].is_hub;
            /* A hundred lines tie two fields more than one does, but not a hundred times more. */
            LIST_PUSH(arena, &node->ties,
                      (Tie){ends[!end], sqrt(found->weight), found->is_behaviour});
        }
    }
}

const OrderGraph *order_graph_new(Arena *arena, const System *system, Crowds crowds)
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
    graph->conditions = survey.conditions;
    graph->has_separated = crowds == CROWDS_SEPARATED && separate_crowds(&survey);
    size_t *node_of = ARENA_ARRAY(scratch, size_t, fields);
    add_nodes(arena, graph, &survey, node_of);
    copy_ties(arena, graph, &survey, node_of);
    find_hubs(graph, 2);
    /* Great hubs hide lesser ones, by adding to every other node's neighbours. */
    copy_ties(arena, graph, &survey, node_of);
    find_hubs(graph, 3);
    for (size_t c = 0; c < system->components.count; c++)
        for (size_t action = 0; action < system->components.items[c].actions.count; action++)
            find_turn_keepers(&survey, graph, node_of, &survey.touched[c][action]);
    demote_local_hubs(scratch, graph);
    for (size_t c = 0; c < system->components.count; c++)
        for (size_t action = 0; action < system->components.items[c].actions.count; action++)
            tie_by_action(&survey, graph, node_of, &survey.touched[c][action]);
    copy_ties(arena, graph, &survey, node_of);
    arena_free(scratch);
    return graph;
}
