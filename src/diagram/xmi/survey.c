#include "diagram/xmi/survey.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* XMI leaves out a type that the tag implies. */
static const struct {
    const char *tag;
    const char *metaclass;
} IMPLIED_TYPES[] = {
    {"ownedComment", "Comment"},
    {"partition", "ActivityPartition"},
    {"subpartition", "ActivityPartition"},
    {"structuredNode", "StructuredActivityNode"},
    {"edge", "ControlFlow"},
    {"handler", "ExceptionHandler"},
};

/* Visual Paradigm writes control nodes as the pseudostates that look like them. */
static const struct {
    const char *name;
    UmlKind kind;
} PSEUDOSTATES[] = {
    {"initial", UML_INITIAL},
    {"", UML_INITIAL},
    {"final", UML_ACTIVITY_FINAL},
    {"fork", UML_BAR},
    {"join", UML_BAR},
    {"junction", UML_DIAMOND},
    {"choice", UML_DIAMOND},
    {"terminate", UML_ACTIVITY_FINAL},
};

Fact *xmi_fact(const Survey *survey, const Element *element)
{
    return &survey->facts[element->index];
}

bool xmi_is_a(const Survey *survey, const Element *element, const char *metaclass)
{
    return element && string_equal(xmi_fact(survey, element)->metaclass, metaclass);
}

bool xmi_counts_as_action(const Survey *survey, const Element *element)
{
    const Fact *fact = xmi_fact(survey, element);
    return uml_is_action(fact->kind) && string_ends_with(fact->metaclass, "Action");
}

static const char *percent_decoded(Arena *arena, const char *text)
{
    char *decoded = arena_alloc(arena, strlen(text) + 1, 1);
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        bool is_escape =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        decoded[length++] =
            (char)(is_escape ? strtol((char[]){at[1], at[2], 0}, nullptr, 16) : *at);
        at += is_escape ? 2 : 0;
    }
    return utf8_valid_prefix(decoded, length) == length ? decoded : text;
}

Value xmi_value(const Survey *survey, const Element *element, const char *feature)
{
    Value value = element ? element_value(element, feature) : (Value){.text = ""};
    if (survey->is_staruml)
        value.text = percent_decoded(survey->tree->arena, value.text);
    return value;
}

const char *xmi_describe_action(const Survey *survey, const Element *action)
{
    const char *name = one_line(survey->tree->arena, xmi_value(survey, action, "name").text);
    return *name ? string_format(survey->tree->arena, "\"%s\"", name) : "this action";
}

static const char *metaclass_of(const Element *element)
{
    if (*element_attribute(element, ":idref") || *element_attribute(element, "href"))
        return "";
    const char *type = element_attribute(element, ":type");
    if (*type)
        return strchr(type, ':') ? strchr(type, ':') + 1 : type;
    for (size_t i = 0; i < COUNT_OF(IMPLIED_TYPES); i++)
        if (element_is(element, IMPLIED_TYPES[i].tag))
            return IMPLIED_TYPES[i].metaclass;
    bool is_top = !element->parent || element_is(element->parent, "XMI");
    return is_top && strstr(element->space, "UML") && *element_attribute(element, ":id") &&
                   uml_kind(element->tag) == UML_NOTHING
               ? element->tag
               : "";
}

/* An interaction owns the actions that its lifelines execute, and Visual Paradigm gives each
 * message an action as its signature. */
static bool is_in_sequence_diagram(const Survey *survey, const Element *element)
{
    return element_is(element, "signature") ||
           (element_is(element, "action") && xmi_is_a(survey, element->parent, "Interaction"));
}

static void classify(Survey *survey, const Element *element)
{
    Fact *fact = xmi_fact(survey, element);
    const Element *parent = element->parent;
    fact->metaclass = metaclass_of(element);
    fact->kind = is_in_sequence_diagram(survey, element) ? UML_NOTHING : uml_kind(fact->metaclass);
    fact->home = element;
    if (parent) {
        const Element *above = xmi_fact(survey, parent)->home;
        bool is_package = xmi_is_a(survey, parent, "Package") || xmi_is_a(survey, parent, "Model");
        fact->home = is_package || xmi_is_a(survey, parent, "Activity") ? parent : above;
    }
    bool is_data = xmi_is_a(survey, element, "ObjectFlow");
    fact->is_edge = is_data || xmi_is_a(survey, element, "ControlFlow") ||
                    xmi_is_a(survey, element, "InterruptFlow");
    fact->edge_kind = is_data ? UML_OBJECT_FLOW : UML_CONTROL_FLOW;
}

static UmlKind pseudostate_kind(const Element *element)
{
    const Element *extension = element_child(element, "Extension");
    if (extension && element_child(extension, "flowFinalNode"))
        return UML_FLOW_FINAL;
    for (size_t i = 0; i < COUNT_OF(PSEUDOSTATES); i++)
        if (element_says(element, "kind", PSEUDOSTATES[i].name))
            return PSEUDOSTATES[i].kind;
    return UML_DIAMOND;
}

/* Tools let flows end at elements that are no activity nodes. */
static void admit_end(const Survey *survey, const Element *end)
{
    Fact *fact = xmi_fact(survey, end);
    fact->is_linked = true;
    if (fact->kind != UML_NOTHING)
        return;
    if (xmi_is_a(survey, end, "Pseudostate"))
        fact->kind = pseudostate_kind(end);
    else if (xmi_is_a(survey, end, "FinalState"))
        fact->kind = UML_ACTIVITY_FINAL;
    else if (xmi_is_a(survey, end, "Activity"))
        fact->kind = UML_STRUCTURED;
    else if (xmi_is_a(survey, end, "UseCase") || xmi_is_a(survey, end, "State") ||
             xmi_is_a(survey, end, "Interaction") || xmi_is_a(survey, end, "InteractionUse"))
        fact->kind = UML_ACTION;
    else if (!*fact->metaclass && end->parent && uml_is_action(xmi_fact(survey, end->parent)->kind))
        fact->kind = UML_PIN;
    else
        fact->kind = UML_OBJECT;
}

/* A parameter that is joined to the outside of its activity is a pin of that activity, as a step.
 */
static void admit_parameter(const Survey *survey, const Element *end, const Element *other)
{
    if (xmi_fact(survey, end)->kind != UML_PARAMETER ||
        !xmi_is_a(survey, end->parent, "Activity") || element_holds(end->parent, other))
        return;
    xmi_fact(survey, end)->kind = UML_PIN;
    admit_end(survey, end->parent);
}

static void link_edge(const Survey *survey, Element *edge)
{
    Fact *fact = xmi_fact(survey, edge);
    if (!fact->source || !fact->target) {
        uml_warn_of_loose_edge(&survey->model, edge);
        return;
    }
    admit_end(survey, fact->source);
    admit_end(survey, fact->target);
    admit_parameter(survey, fact->source, fact->target);
    admit_parameter(survey, fact->target, fact->source);
    LIST_PUSH(survey->tree->arena, &xmi_fact(survey, fact->source)->edges_out, edge);
}

static void read_edge(const Survey *survey, const Element *edge)
{
    Fact *fact = xmi_fact(survey, edge);
    fact->source = element_reference(survey->tree, edge, "source");
    fact->target = element_reference(survey->tree, edge, "target");
    const Element *region = element_reference(survey->tree, edge, "interrupts");
    if (region || xmi_is_a(survey, edge, "InterruptFlow"))
        fact->edge_kind = UML_INTERRUPT;
    if (xmi_is_a(survey, fact->target, "DecisionNode") &&
        element_reference(survey->tree, fact->target, "decisionInputFlow") == edge)
        fact->edge_kind = UML_DECISION_INPUT;
}

static void read_handler(const Survey *survey, const Element *handler)
{
    Fact *fact = xmi_fact(survey, handler);
    const Element *protected = element_reference(survey->tree, handler, "protectedNode");
    fact->source = protected ? protected : handler->parent;
    fact->target = element_reference(survey->tree, handler, "handlerBody");
    fact->edge_kind = UML_HANDLER;
    fact->is_edge = fact->source && fact->target;
}

/* Of two groups that list a node, the inner one holds it. */
static void enrol(const Survey *survey, const Element *node, const Element *group)
{
    Fact *fact = xmi_fact(survey, node);
    UmlKind kind = xmi_fact(survey, group)->kind;
    const Element **current = kind == UML_PARTITION ? &fact->partition : &fact->interruptible;
    if ((kind == UML_PARTITION || kind == UML_INTERRUPTIBLE) &&
        (!*current || element_holds(*current, group)))
        *current = group;
}

static void read_group(const Survey *survey, const Element *group)
{
    static const char *const FEATURES[] = {"node", "containedNode"};
    for (size_t i = 0; i < COUNT_OF(FEATURES); i++) {
        ElementList members = element_references(survey->tree, group, FEATURES[i]);
        for (size_t j = 0; j < members.count; j++)
            enrol(survey, members.items[j], group);
    }
    ElementList edges = element_references(survey->tree, group, "interruptingEdge");
    for (size_t i = 0; i < edges.count; i++)
        xmi_fact(survey, edges.items[i])->edge_kind = UML_INTERRUPT;
}

static void read_node(const Survey *survey, const Element *node)
{
    static const char *const FEATURES[] = {"inPartition", "inInterruptibleRegion", "inGroup"};
    for (size_t i = 0; i < COUNT_OF(FEATURES); i++) {
        ElementList groups = element_references(survey->tree, node, FEATURES[i]);
        for (size_t j = 0; j < groups.count; j++)
            enrol(survey, node, groups.items[j]);
    }
    static const char *const BORDERS[] = {"inputElement", "outputElement"};
    for (size_t i = 0; xmi_is_a(survey, node, "ExpansionRegion") && i < COUNT_OF(BORDERS); i++) {
        ElementList pins = element_references(survey->tree, node, BORDERS[i]);
        for (size_t j = 0; j < pins.count; j++)
            xmi_fact(survey, pins.items[j])->owner = node;
    }
}

static void read_pin(const Survey *survey, Element *pin)
{
    Fact *fact = xmi_fact(survey, pin);
    const Element *candidates[] = {
        fact->owner, element_reference(survey->tree, pin, "regionAsInput"),
        element_reference(survey->tree, pin, "regionAsOutput"), pin->parent};
    fact->owner = nullptr;
    for (size_t i = 0; !fact->owner && i < COUNT_OF(candidates); i++)
        if (candidates[i] && uml_is_action(xmi_fact(survey, candidates[i])->kind))
            fact->owner = candidates[i];
    if (fact->owner) {
        LIST_PUSH(survey->tree->arena, &xmi_fact(survey, fact->owner)->pins, pin);
        xmi_fact(survey, fact->owner)->is_linked |= fact->is_linked;
    } else {
        fact->kind = UML_OBJECT;
    }
}

void xmi_survey_elements(Survey *survey)
{
    const ElementList *elements = &survey->tree->elements;
    survey->facts = ARENA_ARRAY(survey->tree->arena, Fact, elements->count);
    size_t extension_end = 0;
    for (size_t i = 0; i < elements->count; i++) {
        const Element *element = elements->items[i];
        if (i >= extension_end &&
            (element_is(element, "Extension") || element_is(element, "eAnnotations")))
            extension_end = element->end;
        if (i < extension_end)
            survey->facts[i] = (Fact){.metaclass = "", .home = element};
        else
            classify(survey, element);
        survey->is_staruml |=
            element_is(element, "Documentation") && element_says(element, "exporter", "StarUML");
    }
    for (size_t i = 0; i < elements->count; i++) {
        if (survey->facts[i].is_edge)
            read_edge(survey, elements->items[i]);
        else if (xmi_is_a(survey, elements->items[i], "ExceptionHandler"))
            read_handler(survey, elements->items[i]);
        if (survey->facts[i].is_edge)
            link_edge(survey, elements->items[i]);
    }
    for (size_t i = 0; i < elements->count; i++) {
        if (uml_is_node(survey->facts[i].kind))
            read_node(survey, elements->items[i]);
        else if (survey->facts[i].kind != UML_NOTHING)
            read_group(survey, elements->items[i]);
    }
    for (size_t i = 0; i < elements->count; i++)
        if (survey->facts[i].kind == UML_PIN)
            read_pin(survey, elements->items[i]);
}
