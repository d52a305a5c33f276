/* A system in decision diagrams, explored. */
#ifndef TROTH_CHECK_MODEL_H
#define TROTH_CHECK_MODEL_H

#include "check/layout.h"
#include "check/moves.h"

typedef struct Synchronous Synchronous;

/* The diagrams live as long as the layout. */
typedef struct {
    Layout *layout;
    Moves *moves; /* with the repetition of dead ends, where they repeat */
    Dd initial;
    Dd reachable;
    Dd stuck;                 /* right within the reachable states */
    Synchronous *synchronous; /* nullptr for an interleaved system */
    bool has_summaries;       /* so moves also lead to valuations that are no states */
} Model;

Model model_of_interleaved(Arena *arena, const System *system);
Model model_of_synchronous(Arena *arena, const System *system);

#endif
