#include "diagram/uml/activity.h"

#include <strings.h>

static const struct {
    const char *metaclass;
    UmlKind kind;
} METACLASSES[] = {
    {"ActivityPartition", UML_PARTITION},
    {"InterruptibleActivityRegion", UML_INTERRUPTIBLE},
    {"InitialNode", UML_INITIAL},
    {"DecisionNode", UML_DIAMOND},
    {"MergeNode", UML_DIAMOND},
    {"ForkNode", UML_BAR},
    {"JoinNode", UML_BAR},
    {"FlowFinalNode", UML_FLOW_FINAL},
    {"ActivityFinalNode", UML_ACTIVITY_FINAL},
    {"FinalNode", UML_ACTIVITY_FINAL},
    {"ActivityEdgeConnector", UML_CONNECTOR},
    {"ObjectNode", UML_OBJECT},
    {"CentralBufferNode", UML_OBJECT},
    {"DataStoreNode", UML_STORE},
    {"ActivityParameterNode", UML_PARAMETER},
    {"ExpansionNode", UML_PIN},
    {"SendSignalAction", UML_SEND},
    {"BroadcastSignalAction", UML_SEND},
    {"AcceptEventAction", UML_ACCEPT},
    {"StructuredActivityNode", UML_STRUCTURED},
    {"ExpansionRegion", UML_STRUCTURED},
    {"LoopNode", UML_STRUCTURED},
    {"ConditionalNode", UML_STRUCTURED},
    {"SequenceNode", UML_STRUCTURED},
};

UmlKind uml_kind(const char *metaclass)
{
    for (size_t i = 0; *metaclass && i < COUNT_OF(METACLASSES); i++)
        if (*metaclass == *METACLASSES[i].metaclass &&
            string_equal(metaclass, METACLASSES[i].metaclass))
            return METACLASSES[i].kind;
    if (string_ends_with(metaclass, "Action"))
        return UML_ACTION;
    return string_ends_with(metaclass, "Pin") ? UML_PIN : UML_NOTHING;
}

bool uml_is_node(UmlKind kind)
{
    return kind >= UML_INITIAL;
}

bool uml_is_action(UmlKind kind)
{
    return kind >= UML_ACTION;
}

UmlModel uml_model_new(Arena *arena, Diagnostics *diagnostics, const Tree *tree)
{
    size_t count = tree->elements.count;
    UmlModel model = {.arena = arena,
                      .diagnostics = diagnostics,
                      .tree = tree,
                      .activity_of = ARENA_ARRAY(tree->arena, size_t, count),
                      .node_of = ARENA_ARRAY(tree->arena, size_t, count)};
    for (size_t i = 0; i < count; i++)
        model.activity_of[i] = NONE;
    return model;
}

static UmlActivity *last_activity(const UmlModel *model)
{
    return &model->activities.items[model->activities.count - 1];
}

UmlActivity *uml_add_activity(UmlModel *model, const char *name, Position position)
{
    budget_poll(arena_budget(model->arena));
    name = one_line(model->arena, name);
    if (!*name)
        name = source_name(model->arena, position.source);
    LIST_PUSH(model->tree->arena, &model->activities,
              (UmlActivity){.name = name, .position = position});
    return last_activity(model);
}

UmlNode *uml_add_node(UmlModel *model, const Element *element, UmlKind kind)
{
    UmlActivity *activity = last_activity(model);
    model->node_of[element->index] = activity->nodes.count;
    LIST_PUSH(model->tree->arena, &activity->nodes,
              (UmlNode){.kind = kind,
                        .element = element,
                        .owner = NONE,
                        .partition = NONE,
                        .interruptible = NONE});
    return &activity->nodes.items[activity->nodes.count - 1];
}

size_t uml_find_node(const UmlModel *model, const Element *element)
{
    const UmlActivity *activity = last_activity(model);
    size_t node = element ? model->node_of[element->index] : NONE;
    return node < activity->nodes.count && activity->nodes.items[node].element == element ? node
                                                                                          : NONE;
}

void uml_nest_nodes(const UmlModel *model)
{
    const UmlActivity *activity = last_activity(model);
    for (size_t i = 0; i < activity->nodes.count; i++) {
        UmlNode *node = &activity->nodes.items[i];
        for (const Element *above = node->element->parent; above; above = above->parent) {
            size_t outer = uml_find_node(model, above);
            UmlKind kind = outer == NONE ? UML_NOTHING : activity->nodes.items[outer].kind;
            if (node->owner == NONE &&
                (node->kind == UML_PIN ? uml_is_action(kind) : kind == UML_STRUCTURED))
                node->owner = outer;
            if (node->partition == NONE && kind == UML_PARTITION)
                node->partition = outer;
            if (node->interruptible == NONE && kind == UML_INTERRUPTIBLE)
                node->interruptible = outer;
        }
    }
}

UmlEdge *uml_add_edge(UmlModel *model, UmlEdgeKind kind, const Element *source,
                      const Element *target, Position position)
{
    UmlActivity *activity = last_activity(model);
    Value blank = {"", {nullptr, position}};
    UmlEdge edge = {
        kind, uml_find_node(model, source), uml_find_node(model, target), position, blank, blank,
        blank};
    if (edge.source == NONE || !uml_is_node(activity->nodes.items[edge.source].kind) ||
        edge.target == NONE || !uml_is_node(activity->nodes.items[edge.target].kind))
        return nullptr;
    LIST_PUSH(model->tree->arena, &activity->edges, edge);
    return &activity->edges.items[activity->edges.count - 1];
}

void uml_warn_of_loose_edge(const UmlModel *model, const Element *edge)
{
    diagnostics_warn(model->diagnostics, edge->position, "attach both of its ends to nodes",
                     "this edge does not join two nodes of the activity, so it is left out");
}

void uml_add_body(const UmlModel *model, UmlNode *node, Value body, const char *language)
{
    static const char *const PLAIN[] = {"", "troth", "Natural language", "English"};
    const char *name = label_first_line(node->label);
    for (size_t i = 0; i < COUNT_OF(PLAIN); i++)
        if ((!*name || strcasecmp(language, PLAIN[i]) == 0) && !string_equal(body.text, name)) {
            node->has_body = *name && *body.text;
            label_append_value(model->arena, &node->label, body);
            return;
        }
}

void uml_note_call(UmlNode *node)
{
    if (node->callee && element_says(node->element, "isSynchronous", "false"))
        node->unmodelled = "an asynchronous call";
}

void uml_note_expansion(UmlNode *node)
{
    node->repeats = true;
    if (element_says(node->element, "mode", "parallel"))
        node->unmodelled = "a parallel expansion region";
}

/* Editors write weights of 0 and 1 that nobody chose, and some tools keep probabilities there. */
void uml_note_weight(const UmlModel *model, const UmlEdge *edge, const char *weight)
{
    double number = 0;
    const UmlActivity *activity = last_activity(model);
    UmlNode *target = &activity->nodes.items[edge->target];
    if (target->kind == UML_PIN && target->owner != NONE)
        target = &activity->nodes.items[target->owner];
    if (next_number(&weight, &number) && number >= 2 && !*weight)
        target->unmodelled = "an edge whose weight is more than one";
}
