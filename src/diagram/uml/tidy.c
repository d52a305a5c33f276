#include "diagram/uml/draft.h"

size_t uml_actor(const UmlActivity *activity, size_t node)
{
    const UmlNode *drawn = &activity->nodes.items[node];
    return drawn->kind == UML_PIN ? drawn->owner : node;
}

bool uml_is_within(const UmlActivity *activity, size_t node, size_t outer)
{
    node = uml_actor(activity, node);
    do
        node = activity->nodes.items[node].owner;
    while (node != NONE && node != outer);
    return node != NONE;
}

static void settle_owners(UmlActivity *activity)
{
    for (size_t i = 0; i < activity->nodes.count; i++) {
        UmlNode *node = &activity->nodes.items[i];
        if (node->kind == UML_PIN && node->owner == NONE)
            node->kind = UML_OBJECT;
    }
}

/* The smallest group of a kind around a box, or else `listed`. */
static size_t group_around(const UmlActivity *activity, IndexList groups, UmlKind kind, Box box,
                           size_t listed)
{
    const UmlNode *nodes = activity->nodes.items;
    size_t found = NONE;
    for (size_t i = 0; i < groups.count; i++) {
        const UmlNode *group = &nodes[groups.items[i]];
        if (group->kind == kind && box_holds(group->box, box) &&
            (found == NONE || box_area(group->box) < box_area(nodes[found].box)))
            found = groups.items[i];
    }
    return found == NONE ? listed : found;
}

static void place_in_groups(Arena *arena, UmlActivity *activity)
{
    IndexList groups = {};
    for (size_t i = 0; i < activity->nodes.count; i++)
        if (activity->nodes.items[i].box.width > 0 &&
            (!uml_is_node(activity->nodes.items[i].kind) ||
             activity->nodes.items[i].kind == UML_STRUCTURED))
            LIST_PUSH(arena, &groups, i);
    for (size_t i = 0; groups.count > 0 && i < activity->nodes.count; i++) {
        UmlNode *node = &activity->nodes.items[i];
        budget_poll(arena_budget(arena));
        node->partition = group_around(activity, groups, UML_PARTITION, node->box, node->partition);
        node->interruptible =
            group_around(activity, groups, UML_INTERRUPTIBLE, node->box, node->interruptible);
        if (node->owner != NONE || !uml_is_node(node->kind))
            continue;
        size_t around = group_around(activity, groups, UML_STRUCTURED, node->box, NONE);
        if (around != NONE && !uml_is_within(activity, around, i))
            node->owner = around;
    }
}

static void join_connectors(Arena *arena, UmlActivity *activity)
{
    const UmlNode *nodes = activity->nodes.items;
    Map continuations = {};
    bool *goes_on = ARENA_ARRAY(arena, bool, activity->nodes.count);
    for (size_t i = 0; i < activity->edges.count; i++) {
        size_t source = activity->edges.items[i].source;
        goes_on[source] = true;
        if (nodes[source].kind == UML_CONNECTOR)
            map_put(arena, &continuations, label_first_line(nodes[source].label), source);
    }
    for (size_t i = 0; i < activity->nodes.count; i++) {
        if (nodes[i].kind != UML_CONNECTOR || goes_on[i])
            continue;
        size_t target = map_get(&continuations, label_first_line(nodes[i].label));
        Value blank = {.text = ""};
        if (target != NONE)
            LIST_PUSH(arena, &activity->edges,
                      (UmlEdge){UML_CONTROL_FLOW, i, target, nodes[i].element->position, blank,
                                blank, blank});
    }
}

/* A data store can always be read, and so can an object that nothing produces. */
static void drop_reads(Arena *arena, UmlActivity *activity)
{
    const UmlNode *nodes = activity->nodes.items;
    bool *is_fed = ARENA_ARRAY(arena, bool, activity->nodes.count);
    bool *is_read = ARENA_ARRAY(arena, bool, activity->edges.count);
    bool *has_other_way_in = ARENA_ARRAY(arena, bool, activity->nodes.count);
    for (size_t i = 0; i < activity->edges.count; i++)
        is_fed[activity->edges.items[i].target] = true;
    for (size_t i = 0; i < activity->edges.count; i++) {
        const UmlEdge *edge = &activity->edges.items[i];
        UmlKind kind = nodes[edge->source].kind;
        is_read[i] = kind == UML_STORE || (kind == UML_OBJECT && !is_fed[edge->source]);
        has_other_way_in[uml_actor(activity, edge->target)] |= !is_read[i];
    }
    size_t kept = 0;
    for (size_t i = 0; i < activity->edges.count; i++)
        if (!is_read[i] || !has_other_way_in[uml_actor(activity, activity->edges.items[i].target)])
            activity->edges.items[kept++] = activity->edges.items[i];
    activity->edges.count = kept;
}

/* An edge from an initial node to itself is a slip of the mouse. */
static void drop_slips(UmlActivity *activity)
{
    size_t kept = 0;
    for (size_t i = 0; i < activity->edges.count; i++) {
        UmlEdge edge = activity->edges.items[i];
        if (edge.source != edge.target || activity->nodes.items[edge.source].kind != UML_INITIAL)
            activity->edges.items[kept++] = edge;
    }
    activity->edges.count = kept;
}

/* A structured node that no edge starts or ends at only draws a box around its nodes. */
static void dissolve_boxes(Arena *arena, UmlActivity *activity)
{
    UmlNode *nodes = activity->nodes.items;
    bool *is_used = ARENA_ARRAY(arena, bool, activity->nodes.count);
    bool *is_entered = ARENA_ARRAY(arena, bool, activity->nodes.count);
    for (size_t i = 0; i < activity->edges.count; i++) {
        const UmlEdge *edge = &activity->edges.items[i];
        size_t target = uml_actor(activity, edge->target);
        is_used[uml_actor(activity, edge->source)] = is_used[target] = true;
        if (edge->kind == UML_CONTROL_FLOW && nodes[target].owner != NONE &&
            !uml_is_within(activity, edge->source, nodes[target].owner))
            is_entered[nodes[target].owner] = true;
    }
    for (size_t i = 0; i < activity->nodes.count; i++) {
        for (size_t owner; nodes[i].kind != UML_PIN && (owner = nodes[i].owner) != NONE;) {
            bool has_rules = nodes[owner].repeats || nodes[owner].unmodelled;
            if (is_used[owner] || (has_rules && !is_entered[owner]))
                break;
            nodes[owner].kind = UML_NOTHING;
            nodes[i].owner = nodes[owner].owner;
            if (nodes[i].partition == NONE)
                nodes[i].partition = nodes[owner].partition;
            if (nodes[i].interruptible == NONE)
                nodes[i].interruptible = nodes[owner].interruptible;
            if (!nodes[i].unmodelled)
                nodes[i].unmodelled = nodes[owner].unmodelled;
        }
    }
}

void uml_tidy(const UmlModel *model, UmlActivity *activity)
{
    Arena *scratch = model->tree->arena;
    settle_owners(activity);
    place_in_groups(scratch, activity);
    join_connectors(scratch, activity);
    drop_slips(activity);
    drop_reads(scratch, activity);
    dissolve_boxes(scratch, activity);
}
