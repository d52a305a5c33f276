/* Reads the diagrams in an XML file: UML 2 XMI or BPMN 2.0. */
#ifndef TROTH_DIAGRAM_XML_H
#define TROTH_DIAGRAM_XML_H

#include "diagram/graph.h"

/* Returns at least one graph. A file with none is bad input, and the error says what it holds. */
GraphList xml_diagrams_read(Arena *arena, Diagnostics *diagnostics, const Source *source);

#endif
