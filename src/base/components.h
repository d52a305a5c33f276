/* The strongly connected components of a directed graph. */
#ifndef TROTH_BASE_COMPONENTS_H
#define TROTH_BASE_COMPONENTS_H

#include "base/list.h"

/* By vertex: a number that it shares with exactly the vertices on a cycle with it. */
size_t *strong_components(Arena *arena, const IndexList *successors, size_t vertex_count);

#endif
