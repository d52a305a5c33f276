/* Sequence flows, and how a process or a sub-process starts. */
#include "diagram/bpmn/instance.h"

static void read_route(const BpmnModel *model, const Element *flow, Edge *edge)
{
    const Element *layout = model->layout_of[flow->index];
    for (const Element *point = layout ? layout->first_child : nullptr; point; point = point->next)
        if (element_is(point, "waypoint"))
            LIST_PUSH(model->arena, &edge->route,
                      (Point){element_number(point, "x"), element_number(point, "y")});
}

/* Only one token ever passes an end that stops its process, so each flow gets a copy of it: tokens
 * that wait on different flows are not in one place. */
static size_t entry_of(const Instance *instance, const Shape *target)
{
    const Placed *placed = &instance->placed[target->slot];
    if (target->kind == SHAPE_END &&
        (target->triggers & (TRIGGER_TERMINATE | TRIGGER_ERROR | TRIGGER_CANCEL)) &&
        instance_node(instance, placed->core)->in.count > 0)
        bpmn_place_throw(instance, target);
    return placed->ports.entry;
}

static void connect_flow(const Instance *instance, size_t source, SequenceFlow flow, Branch branch)
{
    const BpmnModel *model = instance->model;
    if (flow.target->container != instance->container) {
        instance_node(instance, source)->unmodelled =
            "a sequence flow that crosses the edge of a pool or a sub-process";
        return;
    }
    size_t target = entry_of(instance, flow.target);
    if (target == NONE)
        return;
    size_t index =
        graph_add_edge(model->arena, model->graph, source, target, flow.element->position);
    Edge *edge = &model->graph->edges.items[index];
    edge->branch = branch;
    if (!element_is(flow.element, "sequenceFlow"))
        return;
    const char *name = bpmn_name(model, flow.element);
    label_append(model->arena, &edge->label, name,
                 element_value(flow.element, "name").place.position);
    NodeKind kind = instance_node(instance, source)->kind;
    Value condition = bpmn_condition(model->tree->arena, flow.element, "conditionExpression");
    if (branch != BRANCH_DEFAULT && (kind == NODE_DIAMOND || kind == NODE_INCLUSIVE)) {
        if (string_equal(name, condition.text))
            edge->label.count = 0;
        label_append_guard(model->arena, &edge->label, condition);
    }
    if (instance_node(instance, target)->box.width > 0)
        read_route(model, flow.element, edge);
}

/* Beside a default flow, a condition that was left empty is still a condition. */
static bool is_conditional(const BpmnModel *model, const Element *flow, bool all_are,
                           bool any_empty)
{
    return all_are ||
           (any_empty
                ? element_child(flow, "conditionExpression") != nullptr
                : *bpmn_condition(model->tree->arena, flow, "conditionExpression").text != '\0');
}

/* Returns the node that chooses among the conditional flows out of an activity or an event. Where
 * another flow is always taken, none of them need be. */
static size_t add_split(const Instance *instance, size_t exit, size_t count, bool may_take_none)
{
    size_t split = instance_imply(instance, count > 1 ? NODE_INCLUSIVE : NODE_DIAMOND, exit);
    instance_node(instance, split)->region = instance->region;
    instance_connect(instance, exit, split);
    if (may_take_none) {
        size_t end = instance_imply(instance, NODE_FLOW_FINAL, split);
        size_t edge = instance_connect(instance, split, end);
        instance->model->graph->edges.items[edge].branch = BRANCH_DEFAULT;
    }
    return split;
}

static const SequenceFlow *default_flow(const BpmnModel *model, const Shape *source)
{
    const Element *named = tree_find(model->tree, element_attribute(source->element, "default"));
    for (size_t i = 0; named && source->out.count > 1 && i < source->out.count; i++)
        if (source->out.items[i].element == named)
            return &source->out.items[i];
    return nullptr;
}

void bpmn_connect_flows(const Instance *instance, const Shape *source)
{
    const BpmnModel *model = instance->model;
    size_t exit = instance->placed[source->slot].ports.exit;
    if (exit == NONE)
        return;
    const SequenceFlow *fallback = default_flow(model, source);
    size_t count = 0;
    for (size_t i = 0; !bpmn_is_gateway(source) && i < source->out.count; i++)
        count += &source->out.items[i] != fallback &&
                 is_conditional(model, source->out.items[i].element, false, fallback);
    bool all_are = !bpmn_is_gateway(source) && fallback && count == 0;
    if (all_are)
        count = source->out.count - 1;
    size_t split =
        count ? add_split(instance, exit, count, !fallback && count < source->out.count) : exit;
    for (size_t i = 0; i < source->out.count; i++) {
        const SequenceFlow *flow = &source->out.items[i];
        if (flow != fallback)
            connect_flow(instance,
                         is_conditional(model, flow->element, all_are, fallback) ? split : exit,
                         *flow, BRANCH_PLAIN);
    }
    if (fallback)
        connect_flow(instance, split, *fallback, BRANCH_DEFAULT);
}

bool bpmn_is_starting_gateway(const Instance *instance, const Shape *shape)
{
    if (instance->outer || shape->kind != SHAPE_EVENT_GATEWAY || shape->in_count > 0 ||
        element_says(shape->element, "eventGatewayType", "Parallel"))
        return false;
    for (size_t i = 0; i < shape->out.count; i++) {
        const Shape *target = shape->out.items[i].target;
        if (target->container != shape->container || target->in_count > 1 ||
            (target->kind != SHAPE_CATCH && !element_is(target->element, "receiveTask")))
            return false;
    }
    return true;
}

static ShapeList explicit_starts(const Instance *instance)
{
    Arena *scratch = instance->model->tree->arena;
    ShapeList starts = {};
    for (size_t i = 0; i < instance->container->members.count; i++) {
        Shape *member = instance->container->members.items[i];
        if (bpmn_is_starting_gateway(instance, member))
            for (size_t j = 0; j < member->out.count; j++)
                LIST_PUSH(scratch, &starts, member->out.items[j].target);
        else if (member->kind == SHAPE_START ||
                 (member->in_count == 0 && element_says(member->element, "instantiate", "true")))
            LIST_PUSH(scratch, &starts, member);
    }
    return starts;
}

/* With no start event, whatever no flow leads to starts. */
static IndexList implicit_starts(const Instance *instance)
{
    IndexList entries = {};
    for (size_t i = 0; i < instance->container->members.count; i++) {
        const Shape *member = instance->container->members.items[i];
        if (member->in_count == 0 && member->kind != SHAPE_BOUNDARY &&
            member->triggers != TRIGGER_LINK && !member->is_event_sub_process &&
            instance->placed[i].core != NONE)
            LIST_PUSH(instance->model->tree->arena, &entries, instance->placed[i].ports.entry);
    }
    return entries;
}

static size_t add_initial(const Instance *instance, size_t beside)
{
    size_t initial = instance_imply(instance, NODE_INITIAL, beside);
    instance_node(instance, initial)->region = instance->region;
    return initial;
}

static void start_all(const Instance *instance, IndexList entries)
{
    for (size_t i = 0; i < entries.count; i++) {
        Node *node = instance_node(instance, entries.items[i]);
        if (node->kind == NODE_PASSAGE && node->in.count == 0 && !node->is_implied)
            node->kind = NODE_INITIAL;
        else
            instance_connect(instance, add_initial(instance, entries.items[i]), entries.items[i]);
    }
}

static void start_one(const Instance *instance, IndexList entries)
{
    bool all_wait = true;
    for (size_t i = 0; i < entries.count; i++)
        all_wait &= instance_node(instance, entries.items[i])->kind == NODE_ACTION;
    size_t initial = add_initial(instance, entries.items[0]);
    size_t choice = instance_imply(instance, all_wait ? NODE_EVENT_CHOICE : NODE_DIAMOND, initial);
    instance_connect(instance, initial, choice);
    for (size_t i = 0; i < entries.count; i++)
        instance_connect(instance, choice, entries.items[i]);
}

/* The starts of a process are alternatives. One that others send to starts it on each message;
 * of the rest, one happens, once. */
void bpmn_connect_starts(const Instance *instance)
{
    Arena *scratch = instance->model->tree->arena;
    ShapeList starts = explicit_starts(instance);
    IndexList entries = starts.count == 0 ? implicit_starts(instance) : (IndexList){};
    bool is_started_by_others = false;
    for (size_t i = 0; i < starts.count; i++) {
        size_t entry = instance->placed[starts.items[i]->slot].ports.entry;
        Node *node = entry == NONE ? nullptr : instance_node(instance, entry);
        if (node && !instance->outer && node->receives.count > 0 && !node->awaits_outside &&
            node->in.count == 0)
            is_started_by_others = node->starts_process = true;
        else if (node)
            LIST_PUSH(scratch, &entries, entry);
    }
    if (is_started_by_others && entries.count > 0) {
        size_t not_started = instance_imply(instance, NODE_FLOW_FINAL, entries.items[0]);
        LIST_PUSH(scratch, &entries, not_started);
    }
    const Shape *container = instance->container;
    if (starts.count > 0 && entries.count > 1 &&
        (container->kind == SHAPE_PROCESS || container->is_event_sub_process))
        start_one(instance, entries);
    else
        start_all(instance, entries);
}
