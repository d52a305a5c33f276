/* XML to a tree, through libxml2, which is loaded when the first such file is read. */
#ifndef TROTH_DIAGRAM_XML_TREE_H
#define TROTH_DIAGRAM_XML_TREE_H

#include "diagram/tree.h"

/* Reads nothing but the source: no DTD, no entity and no URL. Attributes of XMI and of XML Schema
 * instances are named with a bare colon, as in ":type"; those of other namespaces are left out. */
Tree xml_tree_read(Arena *arena, Diagnostics *diagnostics, const Source *source);

#endif
