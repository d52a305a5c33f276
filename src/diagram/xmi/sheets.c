/* Enterprise Architect and Visual Paradigm put the nodes of many diagrams into one invented
 * activity, or into none, and list each diagram apart. The other tools write true activities. */
#include "diagram/xmi/survey.h"

typedef struct {
    Survey *survey;
    bool *is_shown;   /* by element */
    size_t *leader;   /* by element: homes that an edge joins are one set, with one leader */
    size_t *sheet_of; /* by leader: the first sheet that shows a node of the set, or NONE */
} Sorter;

static size_t leader_of(const Sorter *sorter, const Element *element)
{
    size_t *leader = sorter->leader;
    size_t at = xmi_fact(sorter->survey, element)->home->index;
    while (leader[at] != at)
        at = leader[at] = leader[leader[at]];
    return at;
}

static void join_homes(const Sorter *sorter)
{
    const Survey *survey = sorter->survey;
    for (size_t i = 0; i < survey->tree->elements.count; i++) {
        sorter->leader[i] = i;
        sorter->sheet_of[i] = NONE;
    }
    for (size_t i = 0; i < survey->tree->elements.count; i++) {
        const Fact *edge = &survey->facts[i];
        if (!edge->is_edge || !edge->source || !edge->target)
            continue;
        const Element *source = xmi_fact(survey, edge->source)->owner;
        const Element *target = xmi_fact(survey, edge->target)->owner;
        size_t left = leader_of(sorter, source ? source : edge->source);
        size_t right = leader_of(sorter, target ? target : edge->target);
        sorter->leader[left > right ? left : right] = left > right ? right : left;
    }
}

static void show(const Sorter *sorter, size_t sheet, const Element *element, Value geometry)
{
    Survey *survey = sorter->survey;
    const Fact *fact = xmi_fact(survey, element);
    LIST_PUSH(survey->tree->arena, &survey->sheets.items[sheet].showings,
              (Showing){element, geometry});
    sorter->is_shown[element->index] = true;
    if (!uml_is_node(fact->kind) || fact->kind == UML_PIN || fact->kind == UML_OBJECT)
        return;
    size_t *slots[] = {&sorter->sheet_of[leader_of(sorter, element)],
                       &survey->model.activity_of[fact->home->index],
                       &survey->model.activity_of[element->parent ? element->parent->index : 0]};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (*slots[i] == NONE)
            *slots[i] = sheet;
}

static size_t add_sheet(Survey *survey, const char *name, Position position)
{
    LIST_PUSH(survey->tree->arena, &survey->sheets, (Sheet){.name = name, .position = position});
    return survey->sheets.count - 1;
}

static const Element *subject_of(const Survey *survey, const Element *shape)
{
    return tree_find(survey->tree, element_attribute(shape, "subject"));
}

static bool shows_activity(const Survey *survey, const Element *diagram)
{
    for (size_t i = diagram->index + 1; i < diagram->end; i++) {
        const Element *subject = subject_of(survey, survey->tree->elements.items[i]);
        if (subject && (xmi_counts_as_action(survey, subject) ||
                        xmi_fact(survey, subject)->kind == UML_INITIAL ||
                        xmi_is_a(survey, subject, "ControlFlow")))
            return true;
    }
    return false;
}

static void read_diagram(const Sorter *sorter, const Element *diagram)
{
    Survey *survey = sorter->survey;
    const Element *properties = element_child(diagram, "properties");
    const Element *named =
        *element_attribute(diagram, "name") || !properties ? diagram : properties;
    size_t sheet = add_sheet(survey, element_attribute(named, "name"), diagram->position);
    for (size_t i = diagram->index + 1; i < diagram->end; i++) {
        const Element *shape = survey->tree->elements.items[i];
        const Element *subject = subject_of(survey, shape);
        if (subject)
            show(sorter, sheet, subject, element_value(shape, "geometry"));
    }
}

static const char *home_name(const Survey *survey, const Element *home)
{
    const char *name = xmi_value(survey, home, "name").text;
    bool is_invented = !*name || string_starts_with(name, "EA_Activity");
    return is_invented && home->parent ? xmi_value(survey, home->parent, "name").text : name;
}

static void leave_out(const Sorter *sorter, size_t sheet, const Element *element)
{
    Survey *survey = sorter->survey;
    if (!xmi_counts_as_action(survey, element))
        return;
    survey->sheets.items[sheet].undrawn_actions++;
    diagnostics_warn(survey->model.diagnostics, element->position,
                     "connect it in the diagram, or delete it from the model",
                     "%s is %s, so it is taken to be deleted and is not checked",
                     xmi_describe_action(survey, element),
                     survey->is_staruml ? "connected to nothing" : "in no diagram");
}

/* No edge touches it, and no picture is known to show it. */
static bool is_stray(const Survey *survey, const Element *element)
{
    const Fact *fact = xmi_fact(survey, element);
    return uml_is_node(fact->kind) && !fact->is_linked &&
           (survey->is_staruml ||
            (fact->kind != UML_STRUCTURED && xmi_is_undrawn(survey, element)));
}

static void gather_the_rest(const Sorter *sorter)
{
    Survey *survey = sorter->survey;
    size_t diagram_count = survey->sheets.count;
    for (size_t i = 0; i < survey->tree->elements.count; i++) {
        const Element *element = survey->tree->elements.items[i];
        const Fact *fact = &survey->facts[i];
        if (fact->kind == UML_NOTHING || fact->kind == UML_PIN || sorter->is_shown[i])
            continue;
        size_t leader = leader_of(sorter, element);
        const Element *home = survey->tree->elements.items[leader];
        if (sorter->sheet_of[leader] == NONE)
            sorter->sheet_of[leader] = add_sheet(survey, home_name(survey, home), home->position);
        size_t sheet = sorter->sheet_of[leader];
        if (sheet < diagram_count || is_stray(survey, element))
            leave_out(sorter, sheet, element);
        else
            show(sorter, sheet, element, (Value){.text = ""});
    }
}

/* A comment that no diagram shows belongs to the activity that owns it, or else to the file. */
static void place_comments(const Sorter *sorter)
{
    Survey *survey = sorter->survey;
    for (size_t i = 0; i < survey->tree->elements.count; i++) {
        const Element *comment = survey->tree->elements.items[i];
        if (sorter->is_shown[i] || !xmi_is_a(survey, comment, "Comment"))
            continue;
        const Element *home = survey->facts[i].home;
        if (xmi_is_a(survey, home, "Activity") && survey->model.activity_of[home->index] != NONE)
            show(sorter, survey->model.activity_of[home->index], comment, (Value){.text = ""});
        else
            label_append_declarations(survey->model.arena, &survey->model.declarations,
                                      xmi_value(survey, comment, "body"));
    }
}

void xmi_survey_sheets(Survey *survey)
{
    Arena *scratch = survey->tree->arena;
    const ElementList *elements = &survey->tree->elements;
    Sorter sorter = {survey, ARENA_ARRAY(scratch, bool, elements->count),
                     ARENA_ARRAY(scratch, size_t, elements->count),
                     ARENA_ARRAY(scratch, size_t, elements->count)};
    join_homes(&sorter);
    for (size_t i = 0; i < elements->count; i++) {
        const Element *element = elements->items[i];
        if (!element_is(element, "diagram") && !element_is(element, "Diagram"))
            continue;
        if (shows_activity(survey, element))
            read_diagram(&sorter, element);
        i = element->end - 1;
    }
    gather_the_rest(&sorter);
    place_comments(&sorter);
}
