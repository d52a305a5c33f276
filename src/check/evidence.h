/* Runs that show why a formula has its value. */
#ifndef TROTH_CHECK_EVIDENCE_H
#define TROTH_CHECK_EVIDENCE_H

#include "check/plan.h"
#include "system/trace.h"

/* A run from an initial state that follows the plan, which must be able to start in one. */
Trace *evidence_for(Query *query, Arena *arena, Plan *plan);

#endif
