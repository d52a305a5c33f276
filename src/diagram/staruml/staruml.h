/* Reads the activity diagrams of a StarUML project (.mdj): what they draw, and not what was deleted
 * from the picture but kept in the model. */
#ifndef TROTH_DIAGRAM_STARUML_STARUML_H
#define TROTH_DIAGRAM_STARUML_STARUML_H

#include "diagram/graph.h"

/* Returns at least one graph. A file with none is bad input, and the error says what it holds. */
GraphList staruml_read(Arena *arena, Diagnostics *diagnostics, const Source *source);

#endif
