#include "diagram/bpmn/model.h"

#include <string.h>

static const struct {
    const char *tag;
    ShapeKind kind;
} SHAPE_TAGS[] = {
    {"process", SHAPE_PROCESS},
    {"task", SHAPE_TASK},
    {"subProcess", SHAPE_SUB_PROCESS},
    {"adHocSubProcess", SHAPE_SUB_PROCESS},
    {"transaction", SHAPE_SUB_PROCESS},
    {"callActivity", SHAPE_CALL},
    {"startEvent", SHAPE_START},
    {"endEvent", SHAPE_END},
    {"intermediateCatchEvent", SHAPE_CATCH},
    {"intermediateThrowEvent", SHAPE_THROW},
    {"boundaryEvent", SHAPE_BOUNDARY},
    {"exclusiveGateway", SHAPE_EXCLUSIVE},
    {"parallelGateway", SHAPE_PARALLEL},
    {"inclusiveGateway", SHAPE_INCLUSIVE},
    {"complexGateway", SHAPE_COMPLEX},
    {"eventBasedGateway", SHAPE_EVENT_GATEWAY},
};

static const struct {
    const char *tag;
    unsigned trigger;
} TRIGGER_TAGS[] = {
    {"messageEventDefinition", TRIGGER_MESSAGE},
    {"signalEventDefinition", TRIGGER_SIGNAL},
    {"timerEventDefinition", TRIGGER_TIMER},
    {"conditionalEventDefinition", TRIGGER_CONDITION},
    {"errorEventDefinition", TRIGGER_ERROR},
    {"escalationEventDefinition", TRIGGER_ESCALATION},
    {"cancelEventDefinition", TRIGGER_CANCEL},
    {"compensateEventDefinition", TRIGGER_COMPENSATION},
    {"linkEventDefinition", TRIGGER_LINK},
    {"terminateEventDefinition", TRIGGER_TERMINATE},
};

Shape *bpmn_shape(const BpmnModel *model, const Element *element, const char *feature)
{
    const Element *target = element_reference(model->tree, element, feature);
    return target ? model->shape_of[target->index] : nullptr;
}

Box bpmn_box(const BpmnModel *model, const Element *element)
{
    const Element *layout = model->layout_of[element->index];
    const Element *bounds = layout ? element_child(layout, "Bounds") : nullptr;
    if (!bounds)
        return (Box){};
    return (Box){element_number(bounds, "x"), element_number(bounds, "y"),
                 element_number(bounds, "width"), element_number(bounds, "height")};
}

const char *bpmn_name(const BpmnModel *model, const Element *element)
{
    return element ? one_line(model->arena, element_attribute(element, "name")) : "";
}

bool bpmn_is_activity(const Shape *shape)
{
    return shape->kind == SHAPE_TASK || shape->kind == SHAPE_SUB_PROCESS ||
           shape->kind == SHAPE_CALL;
}

bool bpmn_is_gateway(const Shape *shape)
{
    return shape->kind >= SHAPE_EXCLUSIVE;
}

Value bpmn_condition(Arena *arena, const Element *element, const char *tag)
{
    Value condition = element_value(element, tag);
    const char *text = one_line(arena, condition.text);
    bool is_wrapped = (string_starts_with(text, "${") || string_starts_with(text, "#{")) &&
                      string_ends_with(text, "}");
    size_t mark = is_wrapped ? 2 : *text == '=';
    condition.text = string_slice(arena, text + mark, strlen(text) - mark - is_wrapped);
    condition.place.position.column += (uint32_t)mark;
    return condition;
}

static bool find_kind(const Element *element, const Shape *container, ShapeKind *kind)
{
    for (size_t i = 0; i < COUNT_OF(SHAPE_TAGS); i++) {
        *kind = SHAPE_TAGS[i].kind;
        if (element_is(element, SHAPE_TAGS[i].tag))
            return (*kind == SHAPE_PROCESS) == !container;
    }
    *kind = SHAPE_TASK;
    return container && string_ends_with(element->tag, "Task");
}

static void read_triggers(const BpmnModel *model, Shape *shape)
{
    for (const Element *child = shape->element->first_child; child; child = child->next) {
        const Element *definition = element_is(child, "eventDefinitionRef")
                                        ? tree_find(model->tree, child->content.text)
                                        : child;
        for (size_t i = 0; definition && i < COUNT_OF(TRIGGER_TAGS); i++) {
            if (!element_is(definition, TRIGGER_TAGS[i].tag))
                continue;
            shape->triggers |= TRIGGER_TAGS[i].trigger;
            if (!shape->definition)
                shape->definition = definition;
        }
    }
}

static void collect_shapes(BpmnModel *model, const Element *parent, Shape *container)
{
    Arena *scratch = model->tree->arena;
    for (Element *element = parent->first_child; element; element = element->next) {
        ShapeKind kind;
        if (element_is(element, "collaboration"))
            LIST_PUSH(scratch, &model->collaborations, element);
        if (!find_kind(element, container, &kind))
            continue;
        Shape *shape = ARENA_NEW(scratch, Shape);
        *shape = (Shape){.kind = kind,
                         .element = element,
                         .container = container,
                         .is_event_sub_process = element_says(element, "triggeredByEvent", "true"),
                         .compensates = element_says(element, "isForCompensation", "true"),
                         .lane = NONE,
                         .distance = NONE};
        LIST_PUSH(scratch, &model->shapes, shape);
        model->shape_of[element->index] = shape;
        model->graph->drawn_actions += kind == SHAPE_TASK;
        read_triggers(model, shape);
        if (kind == SHAPE_PROCESS || kind == SHAPE_SUB_PROCESS)
            collect_shapes(model, element, shape);
    }
}

static void add_flow(const BpmnModel *model, Shape *source, const Element *element, Shape *target)
{
    LIST_PUSH(model->tree->arena, &source->out, (SequenceFlow){element, target});
    target->in_count++;
}

static void read_flow(const BpmnModel *model, const Element *flow)
{
    Shape *source = bpmn_shape(model, flow, "sourceRef");
    Shape *target = bpmn_shape(model, flow, "targetRef");
    if (source && target && source->container && target->container)
        add_flow(model, source, flow, target);
    else
        diagnostics_warn(model->diagnostics, flow->position, "attach both of its ends",
                         "this sequence flow has no %s, so it is left out",
                         source && source->container ? "target" : "source");
}

/* A gateway tests its conditions in the order in which it lists its flows. */
static void read_flows(const BpmnModel *model)
{
    const Tree *tree = model->tree;
    bool *is_read = ARENA_ARRAY(tree->arena, bool, tree->elements.count);
    ElementList flows = {};
    for (size_t i = 0; i < model->shapes.count; i++) {
        const Shape *shape = model->shapes.items[i];
        if (shape->kind != SHAPE_EXCLUSIVE)
            continue;
        ElementList listed = element_references(tree, shape->element, "outgoing");
        for (size_t j = 0; j < listed.count; j++)
            LIST_PUSH(tree->arena, &flows, listed.items[j]);
    }
    for (size_t i = 0; i < flows.count + tree->elements.count; i++) {
        const Element *flow =
            i < flows.count ? flows.items[i] : tree->elements.items[i - flows.count];
        if (element_is(flow, "sequenceFlow") && model->shape_of[flow->parent->index] &&
            !is_read[flow->index])
            read_flow(model, flow);
        is_read[flow->index] = true;
    }
}

/* Tools put a link's name on the event or on its definition, so both are keys. */
static const char *link_key(const BpmnModel *model, const Shape *link, const Element *named)
{
    Arena *scratch = model->tree->arena;
    return string_format(scratch, "%zu %d %s", link->container->element->index,
                         named == link->element,
                         one_line(scratch, element_attribute(named, "name")));
}

static Shape *find_link_target(const BpmnModel *model, const Map *catches, const Shape *link)
{
    const Element *target = element_reference(model->tree, link->definition, "target");
    if (target && target->parent && model->shape_of[target->parent->index] &&
        model->shape_of[target->parent->index]->kind == SHAPE_CATCH)
        return model->shape_of[target->parent->index];
    size_t found = NONE;
    if (*element_attribute(link->definition, "name"))
        found = map_get(catches, link_key(model, link, link->definition));
    if (found == NONE)
        found = map_get(catches, link_key(model, link, link->element));
    return found == NONE ? nullptr : model->shapes.items[found];
}

static void read_links(const BpmnModel *model)
{
    Map catches = {};
    for (size_t i = 0; i < model->shapes.count; i++) {
        const Shape *link = model->shapes.items[i];
        if (link->kind != SHAPE_CATCH || link->triggers != TRIGGER_LINK)
            continue;
        map_put(model->tree->arena, &catches, link_key(model, link, link->definition), i);
        map_put(model->tree->arena, &catches, link_key(model, link, link->element), i);
    }
    for (size_t i = 0; i < model->shapes.count; i++) {
        Shape *link = model->shapes.items[i];
        if (link->kind != SHAPE_THROW || link->triggers != TRIGGER_LINK)
            continue;
        Shape *target = find_link_target(model, &catches, link);
        if (target)
            add_flow(model, link, link->element, target);
        else
            diagnostics_warn(model->diagnostics, link->element->position,
                             "give a catching link event the same name",
                             "nothing catches the link \"%s\", so its flow ends here",
                             bpmn_name(model, link->element));
    }
}

static void read_attachments(const BpmnModel *model)
{
    for (size_t i = 0; i < model->shapes.count; i++) {
        Shape *shape = model->shapes.items[i];
        if (shape->kind == SHAPE_CALL) {
            Shape *callee = bpmn_shape(model, shape->element, "calledElement");
            if (callee && callee->kind == SHAPE_PROCESS) {
                shape->callee = callee;
                callee->is_called = true;
            }
        } else if (shape->kind == SHAPE_BOUNDARY) {
            Shape *host = bpmn_shape(model, shape->element, "attachedToRef");
            if (host && bpmn_is_activity(host)) {
                LIST_PUSH(model->tree->arena, &host->boundaries, shape);
                shape->container = host->container; /* some tools nest it in its activity */
            } else {
                diagnostics_warn(model->diagnostics, shape->element->position,
                                 "attach it to an activity",
                                 "this boundary event is on no activity, so it never happens");
            }
        }
    }
}

static void list_members(BpmnModel *model)
{
    for (size_t i = 0; i < model->shapes.count; i++) {
        Shape *shape = model->shapes.items[i];
        ShapeList *siblings = shape->container ? &shape->container->members : &model->processes;
        shape->slot = siblings->count;
        LIST_PUSH(model->tree->arena, siblings, shape);
    }
}

/* Not every tool marks the activity that a compensation event is associated with. */
static void read_associations(const BpmnModel *model)
{
    for (size_t i = 0; i < model->tree->elements.count; i++) {
        const Element *element = model->tree->elements.items[i];
        if (!element_is(element, "association"))
            continue;
        const Shape *source = bpmn_shape(model, element, "sourceRef");
        Shape *target = bpmn_shape(model, element, "targetRef");
        if (source && target && source->triggers == TRIGGER_COMPENSATION)
            target->compensates = true;
    }
}

/* Each diagram of a file has coordinates of its own, so only the largest is used. */
static void read_layout(const BpmnModel *model)
{
    const Element *largest = nullptr;
    for (const Element *top = model->tree->elements.items[0]->first_child; top; top = top->next) {
        const Element *plane =
            element_is(top, "BPMNDiagram") ? element_child(top, "BPMNPlane") : nullptr;
        if (plane && (!largest || plane->end - plane->index > largest->end - largest->index))
            largest = plane;
    }
    for (const Element *layout = largest ? largest->first_child : nullptr; layout;
         layout = layout->next) {
        const Element *drawn = element_reference(model->tree, layout, "bpmnElement");
        if (drawn)
            model->layout_of[drawn->index] = layout;
    }
}

static void read_title_and_declarations(const BpmnModel *model)
{
    const ElementList *elements = &model->tree->elements;
    Graph *graph = model->graph;
    graph->position = elements->items[0]->position;
    graph->name = bpmn_name(model, elements->items[0]);
    if (!*graph->name && model->collaborations.count == 1)
        graph->name = bpmn_name(model, model->collaborations.items[0]);
    if (!*graph->name && model->processes.count == 1)
        graph->name = bpmn_name(model, model->processes.items[0]->element);
    if (!*graph->name)
        graph->name = source_name(model->arena, graph->position.source);
    for (size_t i = 0; i < elements->count; i++) {
        const Element *element = elements->items[i];
        if (element_is(element, "textAnnotation"))
            label_append_declarations(model->arena, &graph->declarations,
                                      element_value(element, "text"));
        else if (element_is(element, "documentation"))
            label_append_declarations(model->arena, &graph->declarations, element->content);
    }
}

void bpmn_read_shapes(BpmnModel *model)
{
    const Tree *tree = model->tree;
    model->shape_of = ARENA_ARRAY(tree->arena, Shape *, tree->elements.count);
    model->layout_of = ARENA_ARRAY(tree->arena, const Element *, tree->elements.count);
    collect_shapes(model, tree->elements.items[0], nullptr);
    read_attachments(model);
    list_members(model);
    read_flows(model);
    read_links(model);
    read_associations(model);
    read_layout(model);
    read_title_and_declarations(model);
}
