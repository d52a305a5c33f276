/* Papyrus, Rational Software Architect and MagicDraw keep in an activity what was deleted from its
 * picture. Each records what its pictures show, though not in a form that could replace the model:
 * a picture may leave out part of an activity on purpose. */
#include "diagram/xmi/survey.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void mark_drawn(const Survey *survey, const char *id)
{
    const Element *element = *id ? tree_find(survey->tree, id) : nullptr;
    if (!element)
        return;
    xmi_fact(survey, element)->is_drawn = true;
    if (element->parent && uml_is_node(xmi_fact(survey, element)->kind))
        xmi_fact(survey, element->parent)->has_drawn_node = true;
}

/* The id of what a part of a picture shows, or "". */
static const char *id_shown_by(const Element *view)
{
    if (element_is(view, "children") || element_is(view, "edges"))
        return element_attribute(view, "element");
    if (element_is(view, "usedElements"))
        return view->content.text;
    if (element_is(view, "elementID"))
        return element_attribute(view, ":idref");
    const char *link = element_is(view, "usedObjects") ? element_attribute(view, "href") : "";
    return *link == '#' ? link + 1 : "";
}

/* A model that the caller gave as text has a name, but nothing beside it. */
static bool is_from_file(const Diagnostics *diagnostics, const Source *model)
{
    for (size_t i = diagnostics->files_read.count; i > 0; i--)
        if (string_equal(diagnostics->files_read.items[i - 1], model->path))
            return true;
    return false;
}

/* nullptr unless a plain file `x.notation` lies beside `x.uml`. A link could lead anywhere. */
static const Source *load_notation(const Survey *survey)
{
    Arena *scratch = survey->tree->arena;
    Diagnostics *diagnostics = survey->model.diagnostics;
    Position position = survey->tree->elements.items[0]->position;
    const char *model = position.source->path;
    if (!string_ends_with(model, ".uml") || !is_from_file(diagnostics, position.source))
        return nullptr;
    const char *path = string_format(scratch, "%s.notation",
                                     string_slice(scratch, model, strlen(model) - strlen(".uml")));
    struct stat status;
    bool is_readable = lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                       status.st_size <= SOURCE_MAX_BYTES && access(path, R_OK) == 0;
    return is_readable ? source_load(scratch, diagnostics, path, position) : nullptr;
}

/* Each shape has an <element href="x.uml#id"/>. The text is searched and not parsed, so that a
 * fault in the layout is no reason to refuse the model. */
static void read_notation(const Survey *survey, const char *text)
{
    while ((text = strstr(text, "<element ")) != nullptr) {
        budget_poll(arena_budget(survey->tree->arena));
        text += strcspn(text, "#>");
        if (*text != '#')
            continue;
        size_t length = strcspn(++text, "\"'?");
        mark_drawn(survey, string_slice(survey->tree->arena, text, length));
        text += length;
    }
}

void xmi_survey_pictures(const Survey *survey)
{
    for (size_t i = 0; i < survey->tree->elements.count; i++)
        mark_drawn(survey, id_shown_by(survey->tree->elements.items[i]));
    const Source *notation = load_notation(survey);
    if (notation)
        read_notation(survey, notation->text);
}

/* An activity may have no picture, and a structured node may be drawn closed. */
static bool has_drawn_neighbour(const Survey *survey, const Element *node)
{
    return node->parent && xmi_fact(survey, node->parent)->has_drawn_node;
}

bool xmi_is_undrawn(const Survey *survey, const Element *node)
{
    return (element_is(node, "node") || element_is(node, "ownedNode")) &&
           !xmi_fact(survey, node)->is_drawn && has_drawn_neighbour(survey, node);
}

static const Element *actor_of(const Survey *survey, const Element *end)
{
    const Element *owner = xmi_fact(survey, end)->owner;
    return owner ? owner : end;
}

static bool is_undrawn_action(const Survey *survey, const Element *node)
{
    return xmi_counts_as_action(survey, node) && xmi_is_undrawn(survey, node);
}

/* The warning about an action does for its edges too. */
static bool is_undrawn_edge(const Survey *survey, const Fact *edge)
{
    if (!edge->is_edge || edge->is_drawn || !edge->source || !edge->target)
        return false;
    const Element *source = actor_of(survey, edge->source);
    const Element *target = actor_of(survey, edge->target);
    return has_drawn_neighbour(survey, source) && has_drawn_neighbour(survey, target) &&
           !is_undrawn_action(survey, source) && !is_undrawn_action(survey, target);
}

void xmi_warn_of_undrawn(const Survey *survey)
{
    for (size_t i = 0; i < survey->tree->elements.count; i++) {
        const Element *element = survey->tree->elements.items[i];
        const Fact *fact = &survey->facts[i];
        bool is_action = fact->is_linked && is_undrawn_action(survey, element);
        if (is_action || is_undrawn_edge(survey, fact))
            diagnostics_warn(survey->model.diagnostics, element->position,
                             "show it in the diagram, or delete it from the model",
                             "%s is in no diagram, but is part of the activity and is checked",
                             is_action ? xmi_describe_action(survey, element) : "this edge");
    }
}
