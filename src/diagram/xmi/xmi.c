#include "diagram/xmi/xmi.h"

#include "diagram/xmi/survey.h"

#include <string.h>

static const Element *follow(const Survey *survey, const Element *element, const char *feature)
{
    return element ? element_reference(survey->tree, element, feature) : nullptr;
}

/* A feature that some tools nest and others refer to. */
static const Element *part_of(const Survey *survey, const Element *element, const char *feature)
{
    const Element *referred = follow(survey, element, feature);
    return referred || !element ? referred : element_child(element, feature);
}

/* The text of a value specification. XMI leaves out a value that is the default. */
static Value specification_text(const Survey *survey, const Element *element, const char *feature)
{
    static const char *const FEATURES[] = {"value", "body", "specification", "symbol"};
    const Element *specification = part_of(survey, element, feature);
    if (!specification)
        return xmi_value(survey, element, feature);
    for (size_t i = 0; i < COUNT_OF(FEATURES); i++) {
        Value value = xmi_value(survey, specification, FEATURES[i]);
        if (*value.text)
            return value;
    }
    Value value = xmi_value(survey, follow(survey, specification, "instance"), "name");
    if (xmi_is_a(survey, specification, "LiteralBoolean"))
        return (Value){"false", {nullptr, specification->position}};
    if (xmi_is_a(survey, specification, "LiteralInteger"))
        return (Value){"0", {nullptr, specification->position}};
    return value;
}

/* "Left=1;Top=2;Right=3;Bottom=4" from Enterprise Architect, "x,y,width,height" from others. */
static Box read_box(const char *geometry)
{
    bool gives_corners = string_starts_with(geometry, "Left=");
    Box box;
    if (!next_number(&geometry, &box.x) || !next_number(&geometry, &box.y) ||
        !next_number(&geometry, &box.width) || !next_number(&geometry, &box.height))
        return (Box){};
    if (gives_corners)
        box = (Box){box.x, box.y, box.width - box.x, box.height - box.y};
    return box.width > 0 && box.height > 0 ? box : (Box){};
}

static void read_signal(const Survey *survey, UmlNode *node)
{
    const Element *trigger = part_of(survey, node->element, "trigger");
    const Element *event = part_of(survey, trigger, "event");
    const Element *signal =
        follow(survey, node->kind == UML_SEND ? node->element : event, "signal");
    Value name = xmi_value(survey, signal, "name");
    if (node->label.count == 0)
        label_append_value(survey->model.arena, &node->label,
                           signal ? name : xmi_value(survey, event, "name"));
    size_t trigger_count = 0;
    for (const Element *child = node->element->first_child; child; child = child->next)
        trigger_count += element_is(child, "trigger");
    /* A timer, a change, or one of several events may come at any time. */
    if (trigger_count < 2 && (!event || xmi_is_a(survey, event, "SignalEvent") || signal))
        node->signal = *name.text ? name.text : xmi_value(survey, node->element, "name").text;
}

static void read_action(const Survey *survey, UmlNode *node)
{
    const Element *action = node->element;
    node->callee = follow(survey, action, "behavior");
    const Element *called = node->callee ? node->callee : follow(survey, action, "operation");
    if (called != node->callee) {
        ElementList methods = element_references(survey->tree, called, "method");
        node->callee = methods.count == 1 ? methods.items[0] : nullptr;
    }
    if (node->callee && survey->model.activity_of[node->callee->index] == NONE)
        node->callee = nullptr;
    uml_note_call(node);
    if (node->label.count == 0)
        label_append_value(survey->model.arena, &node->label, xmi_value(survey, called, "name"));
    uml_add_body(&survey->model, node, xmi_value(survey, action, "body"),
                 element_text(action, "language"));
    if (xmi_is_a(survey, action, "RaiseExceptionAction"))
        node->unmodelled = "a raised exception";
}

static void read_structured(const Survey *survey, UmlNode *node)
{
    const Element *element = node->element;
    if (survey->model.activity_of[element->index] != survey->model.activities.count - 1)
        node->callee = element;
    if (xmi_is_a(survey, element, "ExpansionRegion"))
        uml_note_expansion(node);
    node->repeats |= xmi_is_a(survey, element, "LoopNode");
    if (follow(survey, element, "test"))
        node->unmodelled = "a loop node with a test part";
    if (element_child(element, "clause"))
        node->unmodelled = "a conditional node";
}

static bool is_default_join(const char *specification)
{
    return !*specification || string_equal(specification, "and") ||
           string_equal(specification, "true");
}

static void read_node(Survey *survey, const Element *element, const char *geometry)
{
    UmlModel *model = &survey->model;
    UmlNode *node = uml_add_node(model, element, xmi_fact(survey, element)->kind);
    node->box = read_box(geometry);
    label_append_value(model->arena, &node->label, xmi_value(survey, element, "name"));
    if (node->kind == UML_PARTITION && node->label.count == 0)
        label_append_value(model->arena, &node->label,
                           xmi_value(survey, follow(survey, element, "represents"), "name"));
    else if (node->kind == UML_SEND || node->kind == UML_ACCEPT)
        read_signal(survey, node);
    else if (node->kind == UML_ACTION)
        read_action(survey, node);
    else if (node->kind == UML_STRUCTURED)
        read_structured(survey, node);
    else if (node->kind == UML_PIN)
        node->is_optional =
            string_equal(specification_text(survey, element, "lowerValue").text, "0");
    else if (node->kind == UML_BAR &&
             !is_default_join(specification_text(survey, element, "joinSpec").text))
        node->unmodelled = "a join specification";
}

static void read_nodes(Survey *survey, const Sheet *sheet, UmlActivity *activity)
{
    UmlModel *model = &survey->model;
    for (size_t i = 0; i < sheet->showings.count; i++) {
        const Showing *showing = &sheet->showings.items[i];
        const Fact *fact = xmi_fact(survey, showing->element);
        if (xmi_is_a(survey, showing->element, "Comment"))
            label_append_declarations(model->arena, &activity->declarations,
                                      xmi_value(survey, showing->element, "body"));
        if (fact->kind == UML_NOTHING || fact->kind == UML_PIN ||
            uml_find_node(model, showing->element) != NONE)
            continue;
        activity->drawn_actions += xmi_counts_as_action(survey, showing->element);
        read_node(survey, showing->element, showing->geometry.text);
        for (size_t j = 0; j < fact->pins.count; j++)
            read_node(survey, fact->pins.items[j], "");
    }
    for (size_t i = 0; i < activity->nodes.count; i++) {
        UmlNode *node = &activity->nodes.items[i];
        const Fact *fact = xmi_fact(survey, node->element);
        node->owner = node->kind == UML_PIN ? uml_find_node(model, fact->owner) : NONE;
        node->partition = uml_find_node(model, fact->partition);
        node->interruptible = uml_find_node(model, fact->interruptible);
    }
    uml_nest_nodes(model);
}

static void read_edge(Survey *survey, const Element *element, const Value *routes)
{
    const Fact *fact = xmi_fact(survey, element);
    UmlEdge *edge = uml_add_edge(&survey->model, fact->edge_kind, fact->source, fact->target,
                                 element->position);
    if (!edge)
        return;
    edge->name = xmi_value(survey, element, "name");
    edge->guard = specification_text(survey, element, "guard");
    if (routes[element->index].text)
        edge->route = routes[element->index];
    uml_note_weight(&survey->model, edge, specification_text(survey, element, "weight").text);
}

/* The order of a sequence node's children, and an action that computes a pin, are edges too. */
static void add_implied_edges(Survey *survey, const Element *element)
{
    if (element_is(element, "fromAction"))
        uml_add_edge(&survey->model, UML_OBJECT_FLOW, element, element->parent, element->position);
    const Element *previous = nullptr;
    bool is_sequence = xmi_is_a(survey, element, "SequenceNode");
    for (const Element *child = element->first_child; is_sequence && child; child = child->next) {
        if (!element_is(child, "executableNode"))
            continue;
        uml_add_edge(&survey->model, UML_CONTROL_FLOW, previous, child, child->position);
        previous = child;
    }
}

static void read_sheet(Survey *survey, const Sheet *sheet, Value *routes)
{
    UmlActivity *activity = uml_add_activity(&survey->model, sheet->name, sheet->position);
    activity->drawn_actions = sheet->undrawn_actions;
    read_nodes(survey, sheet, activity);
    /* Enterprise Architect's geometry of an edge is its settings, and no list of points. */
    for (size_t i = 0; i < sheet->showings.count; i++)
        if (!strchr(sheet->showings.items[i].geometry.text, '='))
            routes[sheet->showings.items[i].element->index] = sheet->showings.items[i].geometry;
    for (size_t i = 0; i < activity->nodes.count; i++) {
        const Element *element = activity->nodes.items[i].element;
        const ElementList *edges = &xmi_fact(survey, element)->edges_out;
        for (size_t j = 0; j < edges->count; j++)
            read_edge(survey, edges->items[j], routes);
        add_implied_edges(survey, element);
    }
}

static bool is_uml_1(const Element *root)
{
    return element_child(root, "XMI.content") || *element_attribute(root, "xmi.version");
}

[[noreturn]] static void refuse(const Survey *survey)
{
    static const struct {
        const char *metaclass;
        const char *description;
    } CONTENTS[] = {
        {"Activity", "empty activities"}, {"StateMachine", "state machines"},
        {"Interaction", "interactions"},  {"UseCase", "use cases"},
        {"Component", "components"},      {"Class", "classes"},
        {"Stereotype", "stereotypes"},
    };
    const ElementList *elements = &survey->tree->elements;
    Text holds = {.arena = survey->tree->arena};
    for (size_t kind = 0; kind < COUNT_OF(CONTENTS); kind++) {
        size_t i = 0;
        while (i < elements->count &&
               !xmi_is_a(survey, elements->items[i], CONTENTS[kind].metaclass))
            i++;
        if (i < elements->count)
            text_addf(&holds, "%s%s", holds.length ? ", " : "", CONTENTS[kind].description);
    }
    diagnostics_fail(survey->model.diagnostics, elements->items[0]->position,
                     "export the package that holds the activity",
                     "no activity diagram: the UML model holds %s",
                     holds.length ? text_string(&holds) : "no behaviour and no classes");
}

bool xmi_recognise(const Tree *tree)
{
    if (is_uml_1(tree->elements.items[0]))
        return true;
    for (size_t i = 0; i < tree->elements.count; i++) {
        const Element *element = tree->elements.items[i];
        if (strstr(element->space, "/UML") || strstr(element->space, "/uml2"))
            return true;
        if (string_starts_with(element_attribute(element, ":type"), "uml:") &&
            !*element_attribute(element, "href"))
            return true;
    }
    return false;
}

GraphList xmi_read(Arena *arena, Diagnostics *diagnostics, const Tree *tree)
{
    const Element *root = tree->elements.items[0];
    if (is_uml_1(root))
        diagnostics_fail(diagnostics, root->position,
                         "export the model as UML 2, in XMI 2.1 or later",
                         "the file holds UML 1.x, whose activity graphs troth does not read");
    Survey survey = {.model = uml_model_new(arena, diagnostics, tree), .tree = tree};
    xmi_survey_elements(&survey);
    xmi_survey_pictures(&survey);
    xmi_survey_sheets(&survey);
    xmi_warn_of_undrawn(&survey);
    Value *routes = ARENA_ARRAY(tree->arena, Value, tree->elements.count);
    for (size_t i = 0; i < survey.sheets.count; i++)
        read_sheet(&survey, &survey.sheets.items[i], routes);
    GraphList graphs = uml_graphs(&survey.model);
    if (graphs.count == 0)
        refuse(&survey);
    if (survey.is_staruml)
        diagnostics_warn(
            diagnostics, root->position, "check the .mdj file, which says what is drawn",
            "StarUML's export also holds the edges that were deleted from the picture");
    return graphs;
}
