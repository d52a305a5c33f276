/* A cascade is a long run of decisions, each with a branch that skips freely to the next: a list of
 * optional actions, or of early exits. A token at any of them can take the other branches of all
 * later ones, so listing its steps would take quadratic time. Each step is listed once instead, and
 * serves a token at its own decision or at any earlier one. */
#ifndef TROTH_PROTOCOL_CASCADES_H
#define TROTH_PROTOCOL_CASCADES_H

#include "protocol/flow.h"

typedef struct {
    size_t first; /* decision of the cascade; NONE for a station that is in none */
    size_t skip;  /* the branch to the next decision; NONE at the last */
} CascadeLink;

/* By station. No two decisions in the cascades of one realm ever hold a token at once. */
const CascadeLink *cascades_find(Arena *arena, const Flow *flow);

#endif
