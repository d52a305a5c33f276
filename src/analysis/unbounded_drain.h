/* Steps that bring tokens nearer to an end. No run of a diagram consists of them alone, however
 * many tokens it starts with, which is what a saturated counter has forgotten. */
#ifndef TROTH_ANALYSIS_UNBOUNDED_DRAIN_H
#define TROTH_ANALYSIS_UNBOUNDED_DRAIN_H

#include "protocol/protocol.h"

typedef struct {
    const Expr *can_drain; /* some session can take such a step */
    const Expr *drains;    /* the next step is one */
} Draining;

Draining draining_steps(Arena *arena, const Protocol *protocol);

#endif
