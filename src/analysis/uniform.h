/* The models that a synchronous system becomes when agents fix one action for each of their views.
 */
#ifndef TROTH_ANALYSIS_UNIFORM_H
#define TROTH_ANALYSIS_UNIFORM_H

#include "check/check.h"

/* The checker lives until the call returns. */
typedef void UniformVisit(void *context, Checker *checker);

/* Visits each model once. Choices for views that a model never reaches make no other model. Stops
 * with STOP_LIMIT where more than a few thousand views have a choice. */
void uniform_visit_models(Arena *arena, const System *system, IndexList agents, UniformVisit *visit,
                          void *context);

#endif
