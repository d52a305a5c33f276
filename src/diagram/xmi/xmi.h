/* Reads the activities in UML 2 XMI, in the dialects of the tools that write it. */
#ifndef TROTH_DIAGRAM_XMI_XMI_H
#define TROTH_DIAGRAM_XMI_XMI_H

#include "diagram/tree.h"

/* Whether it is UML in XMI, of any version. */
bool xmi_recognise(const Tree *tree);

/* Returns at least one graph. A file with none is bad input, and the error says what it holds. */
GraphList xmi_read(Arena *arena, Diagnostics *diagnostics, const Tree *tree);

#endif
