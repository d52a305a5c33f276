/* Reads the activity diagrams in a file, whose format is told from its content. */
#ifndef TROTH_DIAGRAM_READ_H
#define TROTH_DIAGRAM_READ_H

#include "diagram/graph.h"

typedef struct {
    /* Folders from which `!include` may read, besides the model's own project. */
    StringList include_folders;
} ReadOptions;

/* Returns at least one graph; see also `Graph.fault`. A file with none is bad input, and the error
 * says what it holds. */
GraphList diagram_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                       const ReadOptions *options);

#endif
