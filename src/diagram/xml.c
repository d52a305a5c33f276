#include "diagram/xml.h"

#include "diagram/bpmn/bpmn.h"
#include "diagram/xmi/xmi.h"
#include "diagram/xml_tree.h"

#include <string.h>

#define EXPORT_XMI "export the model as UML 2 XMI"
#define GIVE_SOURCE "give troth the PlantUML, XMI, StarUML or BPMN file of the diagram"

/* XML that people take for a diagram, by its root element. */
static const struct {
    const char *tag;
    const char *space; /* a part of the namespace */
    const char *holds;
    const char *hint;
} OTHER_FORMATS[] = {
    {"mxfile", "", "a draw.io drawing, which does not say what its shapes mean", GIVE_SOURCE},
    {"mxGraphModel", "", "a draw.io drawing, which does not say what its shapes mean", GIVE_SOURCE},
    {"svg", "", "an SVG picture", GIVE_SOURCE},
    {"html", "", "a web page", "download the raw file, not the page that shows it"},
    {"Diagram", "notation", "the layout of a Papyrus diagram", "give troth the .uml file"},
    {"PROJECT", "staruml", "a StarUML 5 project, which is UML 1.x", EXPORT_XMI},
    {"Project", "", "a modelling tool's own project", EXPORT_XMI},
    {"Package", "XPDL", "an XPDL process", "export it as BPMN 2.0"},
    {"process", "bpel", "a BPEL process", "export it as BPMN 2.0"},
    {"definitions", "DMN", "a DMN decision model", GIVE_SOURCE},
};

[[noreturn]] static void refuse(Diagnostics *diagnostics, const Element *root)
{
    const Element *top = element_is(root, "XMI") && root->first_child ? root->first_child : root;
    for (size_t i = 0; i < COUNT_OF(OTHER_FORMATS); i++)
        if (element_is(top, OTHER_FORMATS[i].tag) && strstr(top->space, OTHER_FORMATS[i].space))
            diagnostics_fail(diagnostics, top->position, OTHER_FORMATS[i].hint,
                             "no activity diagram: the file holds %s", OTHER_FORMATS[i].holds);
    diagnostics_fail(diagnostics, top->position, GIVE_SOURCE,
                     "no activity diagram: the file holds XML whose root is <%s>, which is neither "
                     "UML 2 XMI nor BPMN 2.0",
                     root->tag);
}

GraphList xml_diagrams_read(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    Arena *scratch = arena_new(arena);
    Tree tree = xml_tree_read(scratch, diagnostics, source);
    GraphList graphs = {};
    if (bpmn_recognise(&tree))
        LIST_PUSH(arena, &graphs, bpmn_read(arena, diagnostics, &tree));
    else if (xmi_recognise(&tree))
        graphs = xmi_read(arena, diagnostics, &tree);
    else
        refuse(diagnostics, tree.elements.items[0]);
    arena_free(scratch);
    return graphs;
}
