/* Message flows, messages and signals as channels. */
#include "diagram/bpmn/model.h"

typedef struct {
    BpmnModel *model;
    bool *has_flow; /* by element: a message flow starts or ends at it */
    /* By element: of the shapes that it exchanges messages with, the first in their process. */
    const Shape **first_sender;
    const Shape **first_recipient;
} Messages;

static bool throws(const Shape *shape)
{
    return shape->kind == SHAPE_THROW || shape->kind == SHAPE_END ||
           element_is(shape->element, "sendTask");
}

static bool catches(const Shape *shape)
{
    return shape->kind == SHAPE_CATCH || shape->kind == SHAPE_START ||
           shape->kind == SHAPE_BOUNDARY || element_is(shape->element, "receiveTask");
}

static size_t add_channel(const BpmnModel *model, Shape *receiver, Channel channel)
{
    LIST_PUSH(model->arena, &receiver->receives, model->graph->channels.count);
    LIST_PUSH(model->arena, &model->graph->channels, channel);
    return model->graph->channels.count - 1;
}

static void reach(Arena *arena, ShapeList *queue, Shape *shape, size_t distance)
{
    if (shape->distance != NONE)
        return;
    shape->distance = distance;
    LIST_PUSH(arena, queue, shape);
}

static void reach_starts(Arena *arena, ShapeList *queue, const Shape *container, size_t distance)
{
    for (size_t i = 0; i < container->members.count; i++) {
        Shape *member = container->members.items[i];
        if (member->in_count == 0 && member->kind != SHAPE_BOUNDARY)
            reach(arena, queue, member, distance);
    }
}

static void measure_distances(const BpmnModel *model)
{
    Arena *scratch = model->tree->arena;
    ShapeList queue = {};
    for (size_t i = 0; i < model->processes.count; i++)
        reach_starts(scratch, &queue, model->processes.items[i], 0);
    for (size_t next = 0; next < queue.count; next++) {
        const Shape *shape = queue.items[next];
        reach_starts(scratch, &queue, shape, shape->distance);
        for (size_t i = 0; i < shape->boundaries.count; i++)
            reach(scratch, &queue, shape->boundaries.items[i], shape->distance + 1);
        for (size_t i = 0; i < shape->out.count; i++)
            reach(scratch, &queue, shape->out.items[i].target, shape->distance + 1);
    }
}

/* Whether a token gets to `left` first, judged in the innermost container that holds both. */
static bool comes_before(const Shape *left, const Shape *right)
{
    for (; left->container; left = left->container)
        for (const Shape *other = right; other->container; other = other->container)
            if (other->container == left->container)
                return left->distance < other->distance;
    return false;
}

static void keep_first(const Shape **first, const Shape *shape)
{
    if (!*first || comes_before(shape, *first))
        *first = shape;
}

static const Element *named_message(const BpmnModel *model, const Shape *shape)
{
    return element_reference(model->tree, shape->definition ? shape->definition : shape->element,
                             "messageRef");
}

static const char *flow_name(const BpmnModel *model, const Element *flow, const Shape *sender,
                             const Shape *receiver)
{
    const Element *named[] = {flow, element_reference(model->tree, flow, "messageRef"),
                              named_message(model, receiver), receiver->element, sender->element};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        const char *name = bpmn_name(model, named[i]);
        if (*name)
            return name;
    }
    return "message";
}

/* A flow from a pool's edge, or from a black box, may bring its message at any time. */
static void read_message_flow(const Messages *messages, const Element *flow)
{
    const BpmnModel *model = messages->model;
    Shape *sender = bpmn_shape(model, flow, "sourceRef");
    Shape *receiver = bpmn_shape(model, flow, "targetRef");
    if (sender && !bpmn_is_activity(sender) && !throws(sender))
        sender = nullptr;
    if (receiver && !bpmn_is_activity(receiver) && !catches(receiver))
        receiver = nullptr;
    if (sender)
        messages->has_flow[sender->element->index] = true;
    if (!receiver)
        return;
    messages->has_flow[receiver->element->index] = true;
    receiver->awaits_outside |= !sender;
    if (!sender)
        return;
    Channel channel = {flow_name(model, flow, sender, receiver), flow->position, false};
    size_t index = add_channel(model, receiver, channel);
    LIST_PUSH(model->arena, &sender->sends, index);
    keep_first(&messages->first_sender[receiver->element->index], sender);
    keep_first(&messages->first_recipient[sender->element->index], receiver);
}

/* What pairs a thrower with a catcher where no flow is drawn; "" for nothing. */
static const char *pairing_name(const Messages *messages, const Shape *shape, unsigned trigger)
{
    const BpmnModel *model = messages->model;
    if (trigger == TRIGGER_MESSAGE)
        return messages->has_flow[shape->element->index]
                   ? ""
                   : bpmn_name(model, named_message(model, shape));
    if (!(shape->triggers & TRIGGER_SIGNAL))
        return "";
    const Element *definition = element_child(shape->element, "signalEventDefinition");
    const Element *signal =
        element_reference(model->tree, definition ? definition : shape->definition, "signalRef");
    if (!signal)
        return bpmn_name(model, shape->element);
    const char *name = bpmn_name(model, signal);
    return *name ? name : string_copy(model->arena, element_attribute(signal, "id"));
}

/* A signal reaches every catcher that waits, and a message one of them. */
static void pair_by_name(const Messages *messages, unsigned trigger)
{
    const BpmnModel *model = messages->model;
    Arena *scratch = model->tree->arena;
    Map thrown = {};
    IndexList *channels = ARENA_ARRAY(scratch, IndexList, model->shapes.count);
    const char **names = ARENA_ARRAY(scratch, const char *, model->shapes.count);
    for (size_t i = 0; i < model->shapes.count; i++) {
        const Shape *shape = model->shapes.items[i];
        names[i] = throws(shape) || catches(shape) ? pairing_name(messages, shape, trigger) : "";
        if (*names[i] && throws(shape))
            map_put(scratch, &thrown, names[i], i);
    }
    for (size_t i = 0; i < model->shapes.count; i++) {
        Shape *shape = model->shapes.items[i];
        if (!catches(shape))
            continue;
        size_t key = map_get(&thrown, names[i]);
        if (key == NONE) {
            shape->awaits_outside |= (shape->triggers & trigger) && shape->receives.count == 0;
        } else if (trigger == TRIGGER_MESSAGE && channels[key].count > 0) {
            LIST_PUSH(model->arena, &shape->receives, channels[key].items[0]);
        } else {
            Channel channel = {names[i], shape->element->position, trigger == TRIGGER_SIGNAL};
            size_t index = add_channel(model, shape, channel);
            LIST_PUSH(scratch, &channels[key], index);
        }
    }
    for (size_t i = 0; i < model->shapes.count; i++) {
        Shape *shape = model->shapes.items[i];
        size_t key = throws(shape) ? map_get(&thrown, names[i]) : NONE;
        for (size_t j = 0; key != NONE && j < channels[key].count; j++)
            LIST_PUSH(model->arena, &shape->sends, channels[key].items[j]);
    }
}

static void settle(const Messages *messages, Shape *shape)
{
    const Shape *sender = messages->first_sender[shape->element->index];
    const Shape *recipient = messages->first_recipient[shape->element->index];
    shape->receives_first = catches(shape) || (sender && recipient && !throws(shape) &&
                                               comes_before(sender, recipient));
    bool needs_cause = catches(shape) && shape->triggers != TRIGGER_LINK &&
                       (shape->kind != SHAPE_START || shape->triggers != 0);
    if (needs_cause &&
        (shape->receives.count == 0 || (shape->triggers & (TRIGGER_TIMER | TRIGGER_CONDITION))))
        shape->awaits_outside = true;
}

void bpmn_read_messages(BpmnModel *model)
{
    Arena *scratch = model->tree->arena;
    size_t count = model->tree->elements.count;
    Messages messages = {model, ARENA_ARRAY(scratch, bool, count),
                         ARENA_ARRAY(scratch, const Shape *, count),
                         ARENA_ARRAY(scratch, const Shape *, count)};
    measure_distances(model);
    for (size_t i = 0; i < model->collaborations.count; i++)
        for (const Element *flow = model->collaborations.items[i]->first_child; flow;
             flow = flow->next)
            if (element_is(flow, "messageFlow"))
                read_message_flow(&messages, flow);
    pair_by_name(&messages, TRIGGER_MESSAGE);
    pair_by_name(&messages, TRIGGER_SIGNAL);
    for (size_t i = 0; i < model->shapes.count; i++)
        settle(&messages, model->shapes.items[i]);
}
