/* What the current syntax joins by name: connectors, `goto` and signals. Each list is in the order
 * of drawing. */
#ifndef TROTH_DIAGRAM_PLANTUML_LINKS_H
#define TROTH_DIAGRAM_PLANTUML_LINKS_H

#include "diagram/plantuml/reader.h"

typedef struct {
    Span name;
    size_t edge; /* has no target yet */
    Position position;
} Goto;

typedef struct {
    size_t node;
    bool sends;
    size_t flow;   /* counts the `start`s before it */
    size_t branch; /* numbers the innermost parallel branch; NONE outside all */
} Signal;

typedef struct {
    IndexList connectors; /* nodes; where the flow stops at one, its edge out has no target yet */
    Map labels;           /* name -> node */
    LIST(Goto) gotos;
    LIST(Signal) signals;
} Links;

/* Gives a target to each of those edges that has a partner, and makes the channels. */
void links_resolve(Reader *reader, const Links *links);

#endif
