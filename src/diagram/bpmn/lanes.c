/* Who performs each shape: its innermost named lane, or else its pool. */
#include "diagram/bpmn/model.h"

typedef struct {
    BpmnModel *model;
    const Element **pool_of; /* by process */
    const Element **lane_of; /* by element */
    size_t *agent_of;        /* by lane or pool element: one more than its index in the graph */
    Map pool_by_lane_name;
} Lanes;

static size_t add_agent(Lanes *lanes, const Element *element, const char *name)
{
    BpmnModel *model = lanes->model;
    Lane lane = {.name = name, .position = element->position, .box = bpmn_box(model, element)};
    lanes->agent_of[element->index] =
        1 + drawing_lane(model->arena, model->graph, &model->lanes, lane);
    return lanes->agent_of[element->index] - 1;
}

/* Lanes of one name in two pools are two agents. */
static size_t lane_agent(Lanes *lanes, const Shape *process, const Element *lane)
{
    if (lanes->agent_of[lane->index])
        return lanes->agent_of[lane->index] - 1;
    const BpmnModel *model = lanes->model;
    const char *name = bpmn_name(model, lane);
    size_t first = map_get(&lanes->pool_by_lane_name, name);
    if (lanes->pool_of[process->slot] && first == NONE)
        map_put(model->tree->arena, &lanes->pool_by_lane_name, name, process->slot);
    else if (lanes->pool_of[process->slot] && first != process->slot)
        name = string_format(model->arena, "%s (%s)", name, process->pool);
    return add_agent(lanes, lane, name);
}

/* Some tools list no nodes in a lane, and leave it to the picture. */
static const Element *lane_around(const Lanes *lanes, ElementList unlisted, const Shape *shape)
{
    const Element *found = nullptr;
    for (size_t i = 0; i < unlisted.count; i++)
        if (box_holds(bpmn_box(lanes->model, unlisted.items[i]),
                      bpmn_box(lanes->model, shape->element)))
            found = unlisted.items[i];
    return found;
}

/* Inner lanes come later in the document, so they win. Returns the lanes that list nothing. */
static ElementList read_lane_sets(const Lanes *lanes, const Shape *process)
{
    const Tree *tree = lanes->model->tree;
    ElementList unlisted = {};
    for (size_t i = process->element->index; i < process->element->end; i++) {
        Element *lane = tree->elements.items[i];
        if (!element_is(lane, "lane") || !*bpmn_name(lanes->model, lane))
            continue;
        ElementList members = element_references(tree, lane, "flowNodeRef");
        for (size_t j = 0; j < members.count; j++)
            lanes->lane_of[members.items[j]->index] = lane;
        if (members.count == 0)
            LIST_PUSH(tree->arena, &unlisted, lane);
    }
    return unlisted;
}

static void assign_members(Lanes *lanes, const Shape *process, const Shape *container,
                           ElementList unlisted)
{
    const Element *pool = lanes->pool_of[process->slot];
    for (size_t i = 0; i < container->members.count; i++) {
        Shape *shape = container->members.items[i];
        const Element *lane = lanes->lane_of[shape->element->index];
        if (!lane)
            lane = lane_around(lanes, unlisted, shape);
        if (lane)
            shape->lane = lane_agent(lanes, process, lane);
        else if (container != process)
            shape->lane = container->lane;
        else if (process->pool && shape->kind != SHAPE_BOUNDARY)
            shape->lane = add_agent(lanes, pool ? pool : process->element, process->pool);
        assign_members(lanes, process, shape, unlisted);
    }
}

static void read_participants(Lanes *lanes, const Element *collaboration, ElementList *black_boxes)
{
    const BpmnModel *model = lanes->model;
    for (Element *child = collaboration->first_child; child; child = child->next) {
        if (!element_is(child, "participant"))
            continue;
        const Shape *process = bpmn_shape(model, child, "processRef");
        if (process && process->kind == SHAPE_PROCESS && process->members.count > 0)
            lanes->pool_of[process->slot] = child;
        else if (model->layout_of[child->index] && *bpmn_name(model, child))
            LIST_PUSH(model->tree->arena, black_boxes, child);
    }
}

/* A process with no pool needs a name only to tell it from others that run beside it. */
static void name_pools(const Lanes *lanes)
{
    const BpmnModel *model = lanes->model;
    size_t running = 0;
    for (size_t i = 0; i < model->processes.count; i++)
        running +=
            !model->processes.items[i]->is_called && model->processes.items[i]->members.count > 0;
    for (size_t i = 0; i < model->processes.count; i++) {
        Shape *process = model->processes.items[i];
        if (!lanes->pool_of[i] && (process->is_called || running < 2))
            continue;
        process->pool = bpmn_name(model, lanes->pool_of[i]);
        if (!*process->pool)
            process->pool = bpmn_name(model, process->element);
        if (!*process->pool)
            process->pool = string_format(model->arena, "Pool %zu", i + 1);
    }
}

void bpmn_read_lanes(BpmnModel *model)
{
    Arena *scratch = model->tree->arena;
    size_t element_count = model->tree->elements.count;
    Lanes lanes = {.model = model,
                   .pool_of = ARENA_ARRAY(scratch, const Element *, model->processes.count),
                   .lane_of = ARENA_ARRAY(scratch, const Element *, element_count),
                   .agent_of = ARENA_ARRAY(scratch, size_t, element_count)};
    ElementList black_boxes = {};
    for (size_t i = 0; i < model->collaborations.count; i++)
        read_participants(&lanes, model->collaborations.items[i], &black_boxes);
    name_pools(&lanes);
    for (size_t i = 0; i < model->processes.count; i++) {
        const Shape *process = model->processes.items[i];
        assign_members(&lanes, process, process, read_lane_sets(&lanes, process));
    }
    for (size_t i = 0; i < black_boxes.count; i++)
        add_agent(&lanes, black_boxes.items[i], bpmn_name(model, black_boxes.items[i]));
}
