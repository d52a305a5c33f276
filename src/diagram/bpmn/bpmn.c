#include "diagram/bpmn/bpmn.h"

#include "diagram/bpmn/instance.h"

#include <string.h>

Node *instance_node(const Instance *instance, size_t node)
{
    return &instance->model->graph->nodes.items[node];
}

/* The copy can be extended without touching the shape's own list. */
static IndexList shared(IndexList list)
{
    list.capacity = 0;
    return list;
}

size_t instance_draw(const Instance *instance, const Shape *shape, NodeKind kind)
{
    const BpmnModel *model = instance->model;
    size_t index = graph_add_node(model->arena, model->graph, kind, shape->element->position);
    Node *node = instance_node(instance, index);
    label_append_value(model->arena, &node->label, element_value(shape->element, "name"));
    node->whole_name = label_whole_name(model->arena, node->label);
    node->lane = shape->lane == NONE ? instance->lane : shape->lane;
    node->region = instance->region;
    node->box = bpmn_box(model, shape->element);
    node->gather = GATHER_MERGE;
    node->spread = SPREAD_FORK;
    if (kind == NODE_ACTION) {
        node->sends = shared(shape->sends);
        node->receives = shared(shape->receives);
        node->awaits_outside = shape->awaits_outside;
    }
    return index;
}

size_t instance_imply(const Instance *instance, NodeKind kind, size_t beside)
{
    return drawing_imply(instance->model->arena, instance->model->graph, kind, beside);
}

size_t instance_connect(const Instance *instance, size_t source, size_t target)
{
    return drawing_connect(instance->model->arena, instance->model->graph, source, target);
}

static size_t add_region(const Instance *instance, RegionKind kind, const Shape *shape,
                         size_t parent)
{
    const BpmnModel *model = instance->model;
    const char *name = shape->pool ? shape->pool : bpmn_name(model, shape->element);
    return drawing_add_region(model->arena, model->graph, kind, name, parent);
}

static bool is_running(const Instance *instance, const Shape *process)
{
    for (; instance; instance = instance->outer)
        if (instance->container == process)
            return true;
    return false;
}

/* The process or sub-process that an activity runs; nullptr if it is a single step. */
static const Shape *contents(const Instance *instance, const Shape *activity)
{
    const Shape *inner = activity->callee ? activity->callee : activity;
    return inner->members.count > 0 && !is_running(instance, inner) ? inner : nullptr;
}

/* An event that takes over the sending or the receiving of the activity drawn by `beside`. */
static size_t add_exchange(const Instance *instance, const Shape *activity, size_t beside,
                           bool receives)
{
    const BpmnModel *model = instance->model;
    size_t index = instance_imply(instance, NODE_ACTION, beside);
    Node *node = instance_node(instance, index);
    label_append(model->arena, &node->label,
                 string_format(model->arena, "message %s %s", receives ? "to" : "from",
                               bpmn_name(model, activity->element)),
                 node->position);
    if (receives) {
        node->receives = shared(activity->receives);
        node->awaits_outside = activity->awaits_outside;
    } else {
        node->sends = shared(activity->sends);
    }
    return index;
}

/* A task that sends a request and waits for the answer is two steps. */
static Placed place_task(const Instance *instance, const Shape *task)
{
    size_t node = instance_draw(instance, task, NODE_ACTION);
    if (task->callee && task->callee->members.count > 0)
        instance_node(instance, node)->unmodelled = "a recursive call";
    if (task->sends.count == 0 || task->receives.count == 0 || task->receives_first)
        return (Placed){{node, node}, node};
    instance_node(instance, node)->receives = (IndexList){};
    instance_node(instance, node)->awaits_outside = false;
    size_t answer = add_exchange(instance, task, node, true);
    instance_connect(instance, node, answer);
    return (Placed){{node, answer}, answer};
}

/* What is thrown to a boundary event takes away the region that holds the scope alone. */
static Placed place_scope(const Instance *instance, const Shape *activity)
{
    size_t node = instance_draw(instance, activity, NODE_SCOPE);
    if (activity->boundaries.count > 0)
        instance_node(instance, node)->region =
            add_region(instance, REGION_INTERRUPTIBLE, activity, instance->region);
    if (element_is(activity->element, "adHocSubProcess"))
        instance_node(instance, node)->unmodelled = "an ad-hoc sub-process";
    return (Placed){{node, node}, node};
}

static bool exchanges_messages(const Shape *shape)
{
    for (size_t i = 0; i < shape->members.count; i++)
        if (exchanges_messages(shape->members.items[i]))
            return true;
    return shape->sends.count > 0 || shape->receives.count > 0;
}

static Ports repeat_instances(const Instance *instance, const Shape *activity, Ports ports,
                              const Element *marker)
{
    const BpmnModel *model = instance->model;
    const char *name = bpmn_name(model, activity->element);
    bool has_partners = exchanges_messages(activity->callee ? activity->callee : activity) ||
                        exchanges_messages(activity);
    bool overlaps = contents(instance, activity) && !element_says(marker, "isSequential", "true");
    instance_node(instance, ports.entry)->stands_for_several = has_partners || overlaps;
    if (has_partners) {
        diagnostics_warn(model->diagnostics, marker->position, nullptr,
                         "the instances of \"%s\" each have a partner of their own; one is checked",
                         name);
        return ports;
    }
    if (overlaps)
        diagnostics_warn(model->diagnostics, marker->position, nullptr,
                         "the parallel instances of \"%s\" are checked one after another", name);
    return drawing_repeat(model->arena, model->graph, ports, (Label){}, false);
}

static Ports repeat_as_marked(const Instance *instance, const Shape *activity, Ports ports)
{
    const BpmnModel *model = instance->model;
    const Element *marker = element_child(activity->element, "multiInstanceLoopCharacteristics");
    if (marker)
        return repeat_instances(instance, activity, ports, marker);
    marker = element_child(activity->element, "standardLoopCharacteristics");
    if (!marker)
        return ports;
    Label condition = {};
    label_append_guard(model->arena, &condition,
                       bpmn_condition(model->tree->arena, marker, "loopCondition"));
    return drawing_repeat(model->arena, model->graph, ports, condition,
                          !element_says(marker, "testBefore", "true"));
}

static bool is_for_compensation(const Shape *activity)
{
    for (size_t i = 0; activity->is_event_sub_process && i < activity->members.count; i++)
        if (activity->members.items[i]->kind == SHAPE_START)
            return activity->members.items[i]->triggers == TRIGGER_COMPENSATION;
    return activity->in_count == 0 && activity->compensates;
}

static void place_activity(Instance *instance, const Shape *activity)
{
    if (is_for_compensation(activity))
        return;
    Placed placed = contents(instance, activity) ? place_scope(instance, activity)
                                                 : place_task(instance, activity);
    if (element_number(activity->element, "startQuantity") > 1 ||
        element_number(activity->element, "completionQuantity") > 1)
        instance_node(instance, placed.core)->unmodelled = "a start or completion quantity";
    placed.ports = repeat_as_marked(instance, activity, placed.ports);
    instance->placed[activity->slot] = placed;
    bpmn_place_handlers(instance, activity);
}

static void place_gateway(const Instance *instance, const Shape *gateway)
{
    if (bpmn_is_starting_gateway(instance, gateway))
        return;
    NodeKind kind = gateway->kind == SHAPE_EXCLUSIVE       ? NODE_DIAMOND
                    : gateway->kind == SHAPE_PARALLEL      ? NODE_BAR
                    : gateway->kind == SHAPE_EVENT_GATEWAY ? NODE_EVENT_CHOICE
                                                           : NODE_INCLUSIVE;
    size_t index = instance_draw(instance, gateway, kind);
    Node *node = instance_node(instance, index);
    node->tests_in_order = kind == NODE_DIAMOND;
    if (gateway->kind == SHAPE_COMPLEX)
        node->unmodelled = "a complex gateway";
    if (element_says(gateway->element, "eventGatewayType", "Parallel"))
        node->unmodelled = "a parallel event-based gateway";
    instance->placed[gateway->slot] = (Placed){{index, index}, index};
}

static void place_members(Instance *instance)
{
    const ShapeList *members = &instance->container->members;
    for (size_t i = 0; i < members->count; i++)
        instance->placed[i] = (Placed){{NONE, NONE}, NONE};
    for (size_t i = 0; i < members->count; i++) {
        const Shape *member = members->items[i];
        if (bpmn_is_activity(member))
            place_activity(instance, member);
        else if (bpmn_is_gateway(member))
            place_gateway(instance, member);
        else if (member->kind == SHAPE_START || member->kind == SHAPE_CATCH)
            bpmn_place_catch(instance, member);
    }
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i]->kind == SHAPE_THROW || members->items[i]->kind == SHAPE_END)
            bpmn_place_throw(instance, members->items[i]);
}

/* Messages drawn to or from the edge of a sub-process are exchanged while it runs. */
static void exchange_beside(const Instance *inner, size_t scope)
{
    const Shape *host = inner->host;
    size_t last = NONE;
    for (size_t turn = 0; turn < 2; turn++) {
        bool receives = (turn == 0) == host->receives_first;
        if ((receives ? host->receives : host->sends).count == 0)
            continue;
        if (last == NONE) {
            last = instance_imply(inner, NODE_INITIAL, scope);
            instance_node(inner, last)->region = inner->body;
        }
        size_t next = add_exchange(inner, host, last, receives);
        instance_connect(inner, last, next);
        last = next;
    }
}

static void build_instance(Instance *instance, bool *is_built);

static void build_body(const Instance *instance, const Shape *activity, bool *is_built)
{
    size_t scope = instance->placed[activity->slot].core;
    if (scope == NONE || instance_node(instance, scope)->kind != NODE_SCOPE)
        return;
    Instance inner = {
        .model = instance->model,
        .container = contents(instance, activity),
        .outer = instance,
        .host = activity,
        .depth = instance->depth + 1,
        .lane = instance_node(instance, scope)->lane,
        .body = add_region(instance, REGION_BODY, activity, instance_node(instance, scope)->region),
        .end_event_count = instance->end_event_count};
    instance_node(instance, scope)->body = inner.body;
    build_instance(&inner, is_built);
    exchange_beside(&inner, scope);
}

static void build_instance(Instance *instance, bool *is_built)
{
    const BpmnModel *model = instance->model;
    const Shape *container = instance->container;
    const ShapeList *members = &container->members;
    drawing_check_size(model->arena, model->diagnostics, model->graph->nodes.count, instance->depth,
                       container->element->position);
    if (container->kind == SHAPE_PROCESS)
        is_built[container->slot] = true;
    instance->placed = ARENA_ARRAY(model->tree->arena, Placed, members->count);
    instance->boundaries = ARENA_ARRAY(model->tree->arena, HandlerList, members->count);
    instance->region = instance->body;
    for (size_t i = 0; i < members->count && instance->region == instance->body; i++)
        if (members->items[i]->is_event_sub_process)
            instance->region =
                add_region(instance, REGION_INTERRUPTIBLE, container, instance->body);
    place_members(instance);
    for (size_t i = 0; i < members->count; i++) {
        build_body(instance, members->items[i], is_built);
        bpmn_connect_flows(instance, members->items[i]);
    }
    bpmn_connect_starts(instance);
    for (size_t i = 0; i < members->count; i++)
        bpmn_arm_handlers(instance, instance->boundaries[i]);
    bpmn_arm_handlers(instance, instance->handlers);
}

/* A process that is called runs only there, unless nothing else calls it into being. */
static void build_processes(const BpmnModel *model)
{
    size_t end_event_count = 0;
    size_t count = model->processes.count;
    bool *is_built = ARENA_ARRAY(model->tree->arena, bool, count);
    for (size_t i = 0; i < 2 * count; i++) {
        const Shape *process = model->processes.items[i % count];
        if (process->members.count == 0 || is_built[process->slot] ||
            (i < count && process->is_called))
            continue;
        Instance instance = {.model = model,
                             .container = process,
                             .lane = NONE,
                             .end_event_count = &end_event_count};
        instance.body = add_region(&instance, REGION_PROCESS, process, NONE);
        build_instance(&instance, is_built);
    }
}

bool bpmn_recognise(const Tree *tree)
{
    const Element *root = tree->elements.items[0];
    return element_is(root, "definitions") &&
           (strstr(root->space, "BPMN") || strstr(root->space, "bpmn") || !*root->space);
}

Graph bpmn_read(Arena *arena, Diagnostics *diagnostics, const Tree *tree)
{
    Graph graph = {.is_bpmn = true};
    BpmnModel model = {.arena = arena, .diagnostics = diagnostics, .tree = tree, .graph = &graph};
    bpmn_read_shapes(&model);
    bpmn_read_lanes(&model);
    bpmn_read_messages(&model);
    build_processes(&model);
    if (graph.nodes.count == 0)
        diagnostics_fail(diagnostics, graph.position, "draw a process, with tasks and events",
                         "no process to check: the file holds %s",
                         element_child(tree->elements.items[0], "choreography")
                             ? "a BPMN choreography"
                             : "a BPMN model with no tasks, events or gateways");
    return graph;
}
