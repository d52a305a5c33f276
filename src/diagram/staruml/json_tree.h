/* StarUML's JSON to a tree, through Jansson. */
#ifndef TROTH_DIAGRAM_STARUML_JSON_TREE_H
#define TROTH_DIAGRAM_STARUML_JSON_TREE_H

#include "diagram/tree.h"

/* Each object is an element, named by its "_id". Its strings, numbers and references, which are
 * spelt {"$ref": id}, are attributes. The root stands for the whole text. */
Tree json_tree_read(Arena *arena, Diagnostics *diagnostics, const Source *source);

#endif
