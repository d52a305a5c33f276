/* Whether a local condition is ever met. The reachable states are projected onto the bits from the
 * condition's top down, once for each such top, so that thousands of these tests stay cheap. */
#ifndef TROTH_CHECK_SHADOWS_H
#define TROTH_CHECK_SHADOWS_H

#include "base/map.h"
#include "check/layout.h"

/* Start one with the first two members. The layout's order must never change. */
typedef struct {
    Layout *layout;
    Dd reachable;
    Map by_top;
} Shadows;

bool shadows_meet(Shadows *shadows, Dd condition);

#endif
