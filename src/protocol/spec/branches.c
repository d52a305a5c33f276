/* When each edge out of a node is open: its guard, the decision's condition, else, and order. */
#include "protocol/spec/guards.h"
#include "protocol/spec/phrase.h"

typedef struct {
    const Edge *edge;
    BranchLabel label;
    const Expr *guard; /* all that this branch itself asks; nullptr: nothing */
    const char *reading;
} Way;

static bool is_else(const Way *way)
{
    return way->label.says == SAYS_ELSE || way->edge->branch == BRANCH_DEFAULT ||
           (way->edge->branch == BRANCH_ELSE && way->label.says == SAYS_NOTHING);
}

static void add_guard(Arena *arena, Way *way, const Expr *condition, bool is_yes)
{
    const Expr *guard = is_yes ? condition : expr_not(arena, condition);
    way->guard = way->guard ? expr_and(arena, guard, way->guard) : guard;
    if (is_yes)
        way->reading = way->label.guard ? "guard, on the yes-branch of the condition"
                                        : "the yes-branch: open while the condition holds";
    else
        way->reading = way->label.guard ? "guard, on the no-branch of the condition"
                                        : "the no-branch: open while the condition does not hold";
}

/* What a branch's label, or else the way it is drawn, says of its side. */
static Saying side_of(const Way *way, bool by_label)
{
    Saying says = way->label.says;
    if (by_label)
        return says == SAYS_YES || says == SAYS_NO ? says : SAYS_NOTHING;
    if (is_else(way) || way->edge->branch == BRANCH_ELSE)
        return SAYS_NO;
    return way->edge->branch == BRANCH_THEN ? SAYS_YES : SAYS_NOTHING;
}

static size_t count_side(const Way *ways, size_t count, bool by_label, Saying side)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += side_of(&ways[i], by_label) == side;
    return found;
}

/* A bare `true` needs no declaration, and a diagram with none must stay checkable. */
static void report_no_sides(const SpecReader *reader, Position position, const Expr *condition)
{
    const char *hint =
        "label one branch `yes` and the other `no`; if this text is prose, put it in double quotes";
    const char *message = "this condition does not say which branch it guards";
    if (condition->kind != EXPR_CONSTANT)
        diagnostics_fail(reader->diagnostics, position, hint, "%s", message);
    diagnostics_warn(reader->diagnostics, position, hint, "%s, so it guards none", message);
}

/* Where only one side is marked, every other branch is on the other side. Where both are, a further
 * branch does not depend on the condition. */
static void apply_condition(SpecReader *reader, Label text, const Expr *condition, Way *ways,
                            size_t count)
{
    bool by_label = count_side(ways, count, true, SAYS_NOTHING) < count;
    size_t yes = count_side(ways, count, by_label, SAYS_YES);
    size_t no = count_side(ways, count, by_label, SAYS_NO);
    if (count > 1 && (yes == count || no == count || yes + no == 0)) {
        report_no_sides(reader, text.items[0].position, condition);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Saying side = side_of(&ways[i], by_label);
        if (side != SAYS_NOTHING || !yes || !no)
            add_guard(reader->arena, &ways[i], condition,
                      side == SAYS_NOTHING ? !yes : side == SAYS_YES);
    }
}

/* In an `elseif` chain each test has one branch, and the last test shares the else. */
static void apply_tests(SpecReader *reader, const Node *node, Way *ways, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Way *way = &ways[i];
        Label text = i == 0 && way->edge->test.count == 0 ? node->label : way->edge->test;
        const Expr *test = guards_read_decision(reader, text, way->label.guard);
        if (!test)
            continue;
        bool else_says_yes = i + 2 == count && ways[i + 1].edge->test.count == 0 &&
                             ways[i + 1].label.says == SAYS_YES;
        add_guard(reader->arena, way, test,
                  way->label.says == SAYS_YES || (way->label.says != SAYS_NO && !else_says_yes));
    }
}

/* A diamond that only merges may bear the name of the decision that it closes. */
static bool is_decision(const Node *node, const Way *ways)
{
    if (node->kind != NODE_DIAMOND && node->kind != NODE_INCLUSIVE)
        return false;
    return node->out.count > 1 || node->in.count < 2 || ways->edge->branch != BRANCH_PLAIN ||
           side_of(ways, true) != SAYS_NOTHING;
}

static void apply_own_text(SpecReader *reader, const Node *node, Way *ways)
{
    size_t count = node->out.count;
    bool has_guards = false;
    for (size_t i = 0; i < count; i++)
        has_guards |= ways[i].guard != nullptr;
    const Expr *condition = guards_read_decision(reader, node->label, has_guards);
    if (condition)
        apply_condition(reader, node->label, condition, ways, count);
}

static const char *reading_of(const Way *way, bool follows_guard)
{
    if (way->edge->is_never_taken)
        return "never taken";
    if (way->reading)
        return way->reading;
    if (way->guard)
        return "guard: open while it holds";
    if (is_else(way))
        return "else: closed while a sibling's guard is true";
    return follows_guard ? "prose: open unless an earlier test holds" : "prose: always open";
}

static void write_meanings(SpecReader *reader, const Node *node, const Way *ways)
{
    Arena *arena = reader->arena;
    ExprList guards = {};
    for (size_t i = 0; i < node->out.count; i++)
        if (ways[i].guard && !is_else(&ways[i]))
            LIST_PUSH(arena, &guards, ways[i].guard);
    const Expr *no_guard_holds = expr_not(arena, expr_any(arena, guards.items, guards.count));
    const Expr *earlier_holds = expr_bool(false);
    for (size_t i = 0; i < node->out.count; i++) {
        const Way *way = &ways[i];
        const Edge *edge = way->edge;
        const Expr *open = way->guard ? way->guard : expr_bool(true);
        open =
            expr_and(arena, open, is_else(way) ? no_guard_holds : expr_not(arena, earlier_holds));
        bool has_condition = edge->label.count || way->guard || edge->branch == BRANCH_DEFAULT;
        reader->spec->edges[node->out.items[i]] = (EdgeMeaning){open, has_condition};
        if (edge->label.count)
            record_reading(reader, edge->label.items, edge->label.count,
                           reading_of(way, !expr_is_constant(earlier_holds, false)));
        if (node->tests_in_order && way->guard)
            earlier_holds = expr_or(arena, earlier_holds, way->guard);
    }
}

void branches_read(SpecReader *reader, size_t index)
{
    const Node *node = &reader->graph->nodes.items[index];
    if (node->out.count == 0)
        return;
    Way *ways = ARENA_ARRAY(reader->arena, Way, node->out.count);
    for (size_t i = 0; i < node->out.count; i++) {
        Way *way = &ways[i];
        way->edge = &reader->graph->edges.items[node->out.items[i]];
        way->label = guards_read_branch(reader, way->edge->label);
        way->guard = way->edge->is_never_taken ? expr_bool(false) : way->label.guard;
    }
    if (node->tests_in_order)
        apply_tests(reader, node, ways, node->out.count);
    else if (is_decision(node, ways))
        apply_own_text(reader, node, ways);
    write_meanings(reader, node, ways);
}
