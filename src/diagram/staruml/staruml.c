#include "diagram/staruml/staruml.h"

#include "diagram/staruml/json_tree.h"
#include "diagram/uml/activity.h"

#include <string.h>

/* Without the "UML" that StarUML puts before it. */
static const char *metaclass_of(const Element *element)
{
    const char *type = element ? element_attribute(element, "_type") : "";
    return string_starts_with(type, "UML") ? type + strlen("UML") : type;
}

static bool is_a(const Element *element, const char *metaclass)
{
    return string_equal(metaclass_of(element), metaclass);
}

static const Element *follow(const UmlModel *model, const Element *element, const char *name)
{
    return element ? tree_find(model->tree, element_attribute(element, name)) : nullptr;
}

static void read_action(const UmlModel *model, UmlNode *node)
{
    const Element *action = node->element;
    const char *kind = element_attribute(action, "kind");
    bool sends = string_equal(kind, "sendSignal") || string_equal(kind, "triggerEvent");
    if (sends || string_starts_with(kind, "accept")) {
        const Element *target = follow(model, action, "target");
        node->kind = sends ? UML_SEND : UML_ACCEPT;
        node->signal = element_attribute(is_a(target, "Signal") ? target : action, "name");
    } else if (string_equal(kind, "timeEvent")) {
        node->kind = UML_ACCEPT;
    } else {
        node->callee = follow(model, action, "subactivity");
        uml_note_call(node);
    }
    uml_add_body(model, node, element_value(action, "body"), element_attribute(action, "language"));
}

static void read_node(UmlModel *model, const Element *view, const Element *shown)
{
    UmlKind kind = uml_kind(metaclass_of(shown));
    if (kind == UML_NOTHING || uml_find_node(model, shown) != NONE)
        return;
    UmlNode *node = uml_add_node(model, shown, kind);
    node->box = (Box){element_number(view, "left"), element_number(view, "top"),
                      element_number(view, "width"), element_number(view, "height")};
    label_append_value(model->arena, &node->label, element_value(shown, "name"));
    if (is_a(shown, "ExpansionRegion"))
        uml_note_expansion(node);
    if (kind == UML_ACTION)
        read_action(model, node);
}

/* The ends of the line that is drawn count, should the model's differ. */
static void read_edge(UmlModel *model, const Element *view, const Element *shown)
{
    static const struct {
        const char *metaclass;
        UmlEdgeKind kind;
    } KINDS[] = {{"ControlFlow", UML_CONTROL_FLOW},
                 {"ObjectFlow", UML_OBJECT_FLOW},
                 {"ActivityInterrupt", UML_INTERRUPT},
                 {"ExceptionHandler", UML_HANDLER}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!is_a(shown, KINDS[i].metaclass))
            continue;
        const Element *tail = follow(model, follow(model, view, "tail"), "model");
        const Element *head = follow(model, follow(model, view, "head"), "model");
        UmlEdge *edge =
            uml_add_edge(model, KINDS[i].kind, tail ? tail : follow(model, shown, "source"),
                         head ? head : follow(model, shown, "target"), shown->position);
        if (!edge) {
            uml_warn_of_loose_edge(model, shown);
            return;
        }
        edge->name = element_value(shown, "name");
        edge->guard = element_value(shown, "guard");
        edge->route = element_value(view, "points");
        uml_note_weight(model, edge, element_attribute(shown, "weight"));
    }
}

static bool touches(Box box, Point point)
{
    constexpr double SLACK = 8; /* StarUML's grid, to which the ends of a line snap */
    return point.x >= box.x - SLACK && point.x <= box.x + box.width + SLACK &&
           point.y >= box.y - SLACK && point.y <= box.y + box.height + SLACK;
}

/* A free line looks like an edge but is attached to nothing, so one that ends at a node may be a
 * flow that the model lacks. */
static void read_free_line(const UmlModel *model, const UmlActivity *activity, const Element *view)
{
    const char *points = element_attribute(view, "points");
    Point first;
    if (!next_number(&points, &first.x) || !next_number(&points, &first.y))
        return;
    Point last = first;
    for (Point point; next_number(&points, &point.x) && next_number(&points, &point.y);)
        last = point;
    budget_poll(arena_budget(model->arena));
    for (size_t i = 0; i < activity->nodes.count; i++) {
        UmlNode *node = &activity->nodes.items[i];
        if (!uml_is_node(node->kind) || (!touches(node->box, first) && !touches(node->box, last)))
            continue;
        if (node->kind == UML_PIN && node->owner != NONE)
            node = &activity->nodes.items[node->owner];
        node->unmodelled = "a free line in place of an edge";
    }
}

/* The labels and compartments within a view point at its model too, but are no shapes. */
static const Element *shown_by(const UmlModel *model, const Element *view)
{
    const Element *shown = follow(model, view, "model");
    return shown && shown != follow(model, view->parent, "model") ? shown : nullptr;
}

static void read_diagram(UmlModel *model, const Element *diagram)
{
    Element *const *elements = model->tree->elements.items;
    const Element *owner = diagram->parent;
    bool has_default_name =
        string_starts_with(element_attribute(diagram, "name"), "ActivityDiagram");
    const Element *named = has_default_name && is_a(owner, "Activity") ? owner : diagram;
    UmlActivity *activity =
        uml_add_activity(model, element_attribute(named, "name"), diagram->position);
    for (size_t i = diagram->index + 1; i < diagram->end; i++) {
        const Element *shown = shown_by(model, elements[i]);
        if (shown)
            read_node(model, elements[i], shown);
        else if (is_a(elements[i], "NoteView") || is_a(elements[i], "TextView"))
            label_append_declarations(model->arena, &activity->declarations,
                                      element_value(elements[i], "text"));
    }
    uml_nest_nodes(model);
    Map seen = {}; /* an edge may have several views */
    for (size_t i = diagram->index + 1; i < diagram->end; i++) {
        if (is_a(elements[i], "FreelineEdgeView"))
            read_free_line(model, activity, elements[i]);
        const Element *shown = shown_by(model, elements[i]);
        if (!shown || uml_find_node(model, shown) != NONE ||
            map_get_bytes(&seen, &shown->index, sizeof shown->index) != NONE)
            continue;
        map_put_bytes(model->tree->arena, &seen, &shown->index, sizeof shown->index, i);
        read_edge(model, elements[i], shown);
    }
    for (size_t i = 0; i < activity->nodes.count; i++) {
        UmlNode *node = &activity->nodes.items[i];
        activity->drawn_actions += is_a(node->element, "Action");
        /* A shape that is dragged out of a swimlane stays its child in the model. */
        node->partition = NONE;
    }
    if (model->activity_of[owner->index] == NONE && activity->nodes.count > 0)
        model->activity_of[owner->index] = model->activities.count - 1;
    label_append_declarations(model->arena, &activity->declarations,
                              element_value(diagram, "documentation"));
}

[[noreturn]] static void refuse(const UmlModel *model)
{
    const ElementList *elements = &model->tree->elements;
    Position position = elements->items[0]->position;
    if (elements->count < 2 || !*metaclass_of(elements->items[1]))
        diagnostics_fail(model->diagnostics, position,
                         "give troth the PlantUML, XMI, StarUML or BPMN file of the diagram",
                         "no activity diagram: the file holds JSON that is no StarUML project");
    Map seen = {};
    Text kinds = {.arena = model->tree->arena};
    for (size_t i = 0; i < elements->count; i++) {
        const char *metaclass = metaclass_of(elements->items[i]);
        if (!string_ends_with(metaclass, "Diagram") || !elements->items[i]->first_child ||
            map_get(&seen, metaclass) != NONE)
            continue;
        map_put(kinds.arena, &seen, metaclass, i);
        text_addf(&kinds, "%s%s%s", kinds.length ? ", " : "",
                  string_equal(metaclass, "ActivityDiagram") ? "an empty " : "", metaclass);
    }
    diagnostics_fail(model->diagnostics, position, "add an activity diagram to the project",
                     "no activity diagram: the StarUML project holds %s",
                     kinds.length ? text_string(&kinds) : "no drawing");
}

GraphList staruml_read(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    Arena *scratch = arena_new(arena);
    Tree tree = json_tree_read(scratch, diagnostics, source);
    UmlModel model = uml_model_new(arena, diagnostics, &tree);
    for (size_t i = 1; i < tree.elements.count; i++) {
        if (is_a(tree.elements.items[i], "ActivityDiagram")) {
            read_diagram(&model, tree.elements.items[i]);
            i = tree.elements.items[i]->end - 1;
        }
    }
    GraphList graphs = uml_graphs(&model);
    if (graphs.count == 0)
        refuse(&model);
    arena_free(scratch);
    return graphs;
}
