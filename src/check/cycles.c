/* On a cycle every variable returns to its value. So an event lies on none if it always takes some
 * variable where the remaining events cannot bring it back from. Dropping one event can strand
 * others, so the test is repeated. */
#include "check/cycles.h"

#include "base/components.h"
#include "base/map.h"

/* What one assignment does to its variable, as far as its text tells. */
typedef struct {
    size_t event;
    bool certain; /* the event always makes this assignment, to some session's copy */
    bool from_known;
    bool to_known;
    int64_t from;
    int64_t to;
    int64_t least_gain;
    int64_t most_gain;
} Shift;
typedef LIST(Shift) ShiftList;

static bool is_own(const Expr *expr, size_t variable)
{
    expr = expr_meaning(expr);
    return expr->kind == EXPR_VARIABLE && expr->id == variable && !expr_session(expr);
}

/* Finds a value that the condition requires of the variable. */
static bool pins(const Expr *condition, size_t variable, int64_t *value)
{
    condition = expr_meaning(condition);
    if (condition->kind == EXPR_EQUAL) {
        *value = condition->operands[1]->low;
        return is_own(condition->operands[0], variable) && *value == condition->operands[1]->high;
    }
    if (condition->kind == EXPR_AND) {
        for (size_t i = 0; i < condition->count; i++)
            if (pins(condition->operands[i], variable, value))
                return true;
        return false;
    }
    *value = condition->kind != EXPR_NOT;
    return is_own(*value ? condition : condition->operands[0], variable);
}

static void bound_gain(const Variable *variable, size_t index, const Expr *value, Shift *shift)
{
    value = expr_meaning(value);
    if (is_own(value, index)) {
        shift->least_gain = shift->most_gain = 0;
    } else if (value->kind == EXPR_ADD && is_own(value->operands[0], index)) {
        shift->least_gain = value->operands[1]->low;
        shift->most_gain = value->operands[1]->high;
    } else if (value->kind == EXPR_SUBTRACT && is_own(value->operands[0], index)) {
        shift->least_gain = -value->operands[1]->high;
        shift->most_gain = -value->operands[1]->low;
    } else {
        shift->least_gain = value->low - (shift->from_known ? shift->from : variable->high);
        shift->most_gain = value->high - (shift->from_known ? shift->from : variable->low);
    }
}

static void add_shifts(Arena *arena, const System *system, size_t variable, const Expr *value,
                       Shift shift, ShiftList *shifts)
{
    value = expr_meaning(value);
    if (value->kind == EXPR_IF) {
        shift.certain = false;
        Shift then = shift;
        then.from_known = shift.from_known || pins(value->operands[0], variable, &then.from);
        add_shifts(arena, system, variable, value->operands[1], then, shifts);
        add_shifts(arena, system, variable, value->operands[2], shift, shifts);
        return;
    }
    shift.to_known = value->low == value->high;
    shift.to = value->low;
    bound_gain(&system->variables.items[variable], variable, value, &shift);
    if (shift.least_gain != 0 || shift.most_gain != 0)
        LIST_PUSH(arena, shifts, shift);
}

static void add_assignment(Arena *arena, const System *system, size_t index,
                           const Assignment *assignment, ShiftList *shifts)
{
    const Event *event = &system->events.items[index];
    size_t variable = assignment->variable;
    if (assignment->session) {
        LIST_PUSH(arena, shifts, (Shift){.event = index, .least_gain = -1, .most_gain = 1});
        return;
    }
    Shift shift = {.event = index, .certain = true};
    const Expr *condition = event->guard;
    if (!event->per_session && system->variables.items[variable].per_session) {
        condition = event->takes_part ? event->takes_part : expr_bool(true);
    }
    shift.from_known = pins(condition, variable, &shift.from);
    add_shifts(arena, system, variable, assignment->value, shift, shifts);
}

/* A variable that only ever rises, or only ever falls, cannot come back. */
static bool drop_monotone(ShiftList shifts, bool *on_cycle)
{
    bool rises = false;
    bool falls = false;
    bool dropped = false;
    for (size_t i = 0; i < shifts.count; i++) {
        rises |= on_cycle[shifts.items[i].event] && shifts.items[i].most_gain > 0;
        falls |= on_cycle[shifts.items[i].event] && shifts.items[i].least_gain < 0;
    }
    for (size_t i = 0; i < shifts.count && !(rises && falls); i++) {
        const Shift *shift = &shifts.items[i];
        if (on_cycle[shift->event] && shift->certain &&
            (shift->least_gain > 0 || shift->most_gain < 0)) {
            on_cycle[shift->event] = false;
            dropped = true;
        }
    }
    return dropped;
}

typedef struct {
    Arena *arena;
    Map vertices;
    LIST(IndexList) successors;
} ValueGraph;

/* Every value leads to FROM_ANY, and TO_ANY leads to every value. */
enum { FROM_ANY, TO_ANY };

static size_t vertex_of(ValueGraph *graph, int64_t value)
{
    size_t vertex = map_get_bytes(&graph->vertices, &value, sizeof value);
    if (vertex != NONE)
        return vertex;
    vertex = graph->successors.count;
    map_put_bytes(graph->arena, &graph->vertices, &value, sizeof value, vertex);
    LIST_PUSH(graph->arena, &graph->successors, (IndexList){});
    LIST_PUSH(graph->arena, &graph->successors.items[vertex], FROM_ANY);
    LIST_PUSH(graph->arena, &graph->successors.items[TO_ANY], vertex);
    return vertex;
}

static bool drop_between_components(Arena *arena, ShiftList shifts, bool *on_cycle)
{
    ValueGraph graph = {.arena = arena_new(arena)};
    LIST_PUSH(graph.arena, &graph.successors, (IndexList){});
    LIST_PUSH(graph.arena, &graph.successors, (IndexList){});
    LIST_PUSH(graph.arena, &graph.successors.items[TO_ANY], FROM_ANY);
    for (size_t i = 0; i < shifts.count; i++) {
        const Shift *shift = &shifts.items[i];
        size_t from = shift->from_known ? vertex_of(&graph, shift->from) : FROM_ANY;
        size_t to = shift->to_known ? vertex_of(&graph, shift->to) : TO_ANY;
        if (on_cycle[shift->event])
            LIST_PUSH(graph.arena, &graph.successors.items[from], to);
    }
    const size_t *component =
        strong_components(graph.arena, graph.successors.items, graph.successors.count);
    bool dropped = false;
    for (size_t i = 0; i < shifts.count; i++) {
        const Shift *shift = &shifts.items[i];
        if (on_cycle[shift->event] && shift->certain && shift->from_known && shift->to_known &&
            component[vertex_of(&graph, shift->from)] != component[vertex_of(&graph, shift->to)]) {
            on_cycle[shift->event] = false;
            dropped = true;
        }
    }
    arena_free(graph.arena);
    return dropped;
}

bool *events_on_cycles(Arena *arena, const System *system)
{
    /* Stopping early is safe, and keeps the time linear on deeply nested diagrams. */
    enum { MOST_ROUNDS = 16 };
    bool *on_cycle = ARENA_ARRAY(arena, bool, system->events.count);
    ShiftList *shifts = ARENA_ARRAY(arena, ShiftList, system->variables.count);
    for (size_t event = 0; event < system->events.count; event++) {
        AssignmentList assignments = system->events.items[event].assignments;
        on_cycle[event] = true;
        for (size_t i = 0; i < assignments.count; i++)
            add_assignment(arena, system, event, &assignments.items[i],
                           &shifts[assignments.items[i].variable]);
    }
    bool dropped = true;
    for (unsigned round = 0; dropped && round < MOST_ROUNDS; round++) {
        dropped = false;
        for (size_t variable = 0; variable < system->variables.count; variable++) {
            dropped |= drop_monotone(shifts[variable], on_cycle);
            dropped |= drop_between_components(arena, shifts[variable], on_cycle);
        }
    }
    return on_cycle;
}
