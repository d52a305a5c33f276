/* Reads BPMN 2.0. The merges, forks and handlers that its specification implies are written out. */
#ifndef TROTH_DIAGRAM_BPMN_BPMN_H
#define TROTH_DIAGRAM_BPMN_BPMN_H

#include "diagram/tree.h"

bool bpmn_recognise(const Tree *tree);

/* All the processes of a file run together, in one graph. */
Graph bpmn_read(Arena *arena, Diagnostics *diagnostics, const Tree *tree);

#endif
