/* Events: what they wait for, and where what they throw is caught. */
#include "diagram/bpmn/instance.h"

static size_t draw_event(const Instance *instance, const Shape *event)
{
    size_t index = instance_draw(instance, event, NODE_ACTION);
    Node *node = instance_node(instance, index);
    node->is_event = true;
    if (event->triggers & TRIGGER_COMPENSATION)
        node->unmodelled = "compensation";
    bool has_several = (event->triggers & (event->triggers - 1)) || event->receives.count > 1;
    if (has_several && element_says(event->element, "parallelMultiple", "true"))
        node->unmodelled = "an event that waits for several triggers at once";
    return index;
}

void bpmn_place_catch(const Instance *instance, const Shape *event)
{
    bool waits = event->receives.count > 0 || event->awaits_outside;
    /* The start of an event sub-process has happened outside it, as a handler. */
    if (event->kind == SHAPE_START && instance->container->is_event_sub_process)
        waits = false;
    size_t node =
        waits ? draw_event(instance, event) : instance_draw(instance, event, NODE_PASSAGE);
    instance->placed[event->slot] = (Placed){{node, node}, node};
}

static bool interrupts(const Shape *event)
{
    const char *flag = event->kind == SHAPE_START ? "isInterrupting" : "cancelActivity";
    return (event->triggers & (TRIGGER_ERROR | TRIGGER_CANCEL)) ||
           !element_says(event->element, flag, "false");
}

static void place_boundaries(const Instance *instance, const Shape *activity)
{
    size_t host = instance->placed[activity->slot].core;
    for (size_t i = 0; i < activity->boundaries.count; i++) {
        const Shape *event = activity->boundaries.items[i];
        bool is_ornament = event->triggers == 0 || event->triggers == TRIGGER_COMPENSATION;
        if (is_ornament && event->out.count == 0)
            continue;
        size_t node = draw_event(instance, event);
        if (event->lane == NONE)
            instance_node(instance, node)->lane = instance_node(instance, host)->lane;
        instance->placed[event->slot] = (Placed){{node, node}, node};
        LIST_PUSH(instance->model->tree->arena, &instance->boundaries[activity->slot],
                  (Handler){event, node, host, instance_node(instance, host)->region});
    }
}

/* An interrupting handler runs outside the region that handlers watch, so none follows it. */
static void place_starts(Instance *instance, const Shape *sub_process)
{
    size_t scope = instance->placed[sub_process->slot].core;
    for (size_t i = 0; i < sub_process->members.count; i++) {
        const Shape *event = sub_process->members.items[i];
        if (event->kind != SHAPE_START)
            continue;
        size_t node = draw_event(instance, event);
        if (interrupts(event)) {
            instance_node(instance, node)->region = instance->body;
            instance_node(instance, scope)->region = instance->body;
        }
        instance_connect(instance, node, instance->placed[sub_process->slot].ports.entry);
        LIST_PUSH(instance->model->tree->arena, &instance->handlers,
                  (Handler){event, node, NONE, instance->region});
    }
}

void bpmn_place_handlers(Instance *instance, const Shape *activity)
{
    place_boundaries(instance, activity);
    if (activity->is_event_sub_process)
        place_starts(instance, activity);
}

void bpmn_arm_handlers(const Instance *instance, HandlerList handlers)
{
    for (size_t i = 0; i < handlers.count; i++) {
        const Handler *handler = &handlers.items[i];
        Node *node = instance_node(instance, handler->node);
        if (node->in.count > 0) {
            node->awaits_outside = false;
            continue;
        }
        node->attached_to = handler->host;
        node->watches_region = handler->host == NONE ? handler->region : NONE;
        node->interrupts = interrupts(handler->event);
        node->happens_once = !node->interrupts && handler->event->triggers == TRIGGER_TIMER &&
                             !element_child(handler->event->definition, "timeCycle");
    }
}

/* An error or an escalation is known by its code, or else by its id. "" catches any. */
static const char *raised_code(const Tree *tree, const Shape *event)
{
    bool is_error = event->triggers & TRIGGER_ERROR;
    const Element *raised =
        element_reference(tree, event->definition, is_error ? "errorRef" : "escalationRef");
    if (!raised)
        return "";
    const char *code = element_attribute(raised, is_error ? "errorCode" : "escalationCode");
    return *code ? code : element_attribute(raised, "id");
}

static const Handler *match(const Tree *tree, HandlerList handlers, const Shape *thrower)
{
    const char *thrown = raised_code(tree, thrower);
    const Handler *general = nullptr;
    for (size_t i = 0; i < handlers.count; i++) {
        const Handler *handler = &handlers.items[i];
        if (!(handler->event->triggers & thrower->triggers & TRIGGERS_RAISED))
            continue;
        const char *caught = raised_code(tree, handler->event);
        if (string_equal(caught, thrown))
            return handler;
        if (!general && (!*caught || !*thrown))
            general = handler;
    }
    return general;
}

/* What an event sub-process throws is not caught by its siblings. */
static const Handler *find_handler(const Instance *instance, const Shape *thrower)
{
    const Tree *tree = instance->model->tree;
    const Handler *handler = match(tree, instance->handlers, thrower);
    for (; !handler && instance->outer; instance = instance->outer) {
        handler = match(tree, instance->outer->boundaries[instance->host->slot], thrower);
        if (!handler && !instance->host->is_event_sub_process)
            handler = match(tree, instance->outer->handlers, thrower);
    }
    return handler;
}

static bool compensates(const Shape *transaction)
{
    for (size_t i = 0; i < transaction->members.count; i++)
        if (transaction->members.items[i]->triggers & TRIGGER_COMPENSATION)
            return true;
    return false;
}

static void end_instance(const Instance *instance, size_t node)
{
    size_t end = instance_imply(instance, NODE_ACTIVITY_FINAL, node);
    instance_node(instance, end)->region = instance->body;
    instance_connect(instance, node, end);
}

/* Returns whether the thrower's own token goes on. */
static bool raise_event(const Instance *instance, const Shape *event, size_t node)
{
    if ((event->triggers & TRIGGER_CANCEL) && compensates(instance->container))
        instance_node(instance, node)->unmodelled = "compensation";
    const Handler *handler = find_handler(instance, event);
    if (handler) {
        size_t edge = instance_connect(instance, node, handler->node);
        if (interrupts(handler->event))
            instance->model->graph->edges.items[edge].interrupts = handler->region;
        return !interrupts(handler->event);
    }
    if (!(event->triggers & (TRIGGER_ERROR | TRIGGER_CANCEL)))
        return true;
    while (instance->outer)
        instance = instance->outer;
    end_instance(instance, node);
    return false;
}

/* An event that throws something takes a step, so that others can act before it does. */
void bpmn_place_throw(const Instance *instance, const Shape *event)
{
    bool is_end = event->kind == SHAPE_END;
    bool is_silent =
        is_end ? event->triggers == 0 && event->sends.count == 0 : event->triggers == TRIGGER_LINK;
    size_t node = is_silent
                      ? instance_draw(instance, event, is_end ? NODE_FLOW_FINAL : NODE_PASSAGE)
                      : draw_event(instance, event);
    bool goes_on = !(event->triggers & TRIGGERS_RAISED) || raise_event(instance, event, node);
    if (goes_on && (event->triggers & TRIGGER_TERMINATE)) {
        end_instance(instance, node);
    } else if (goes_on && is_end) {
        size_t end = is_silent ? node : instance_imply(instance, NODE_FLOW_FINAL, node);
        if (!is_silent) {
            instance_connect(instance, node, end);
            LIST_PUSH(
                instance->model->arena, &instance_node(instance, end)->label,
                (LabelLine){bpmn_name(instance->model, event->element), event->element->position});
        }
        instance_node(instance, end)->end_event = (*instance->end_event_count)++;
    }
    instance->placed[event->slot] = (Placed){{node, goes_on && !is_end ? node : NONE}, node};
}
