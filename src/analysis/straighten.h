/* An action atom fixes the next step of a run, so a path quantifier beside it, as in
 * `AG (Refuse -> AF Defend)`, gets a branch of its own. Often one straight run shows both. */
#ifndef TROTH_ANALYSIS_STRAIGHTEN_H
#define TROTH_ANALYSIS_STRAIGHTEN_H

#include "analysis/analysis.h"

typedef struct {
    Claim claim; /* that the trace bears out; its verdict implies that of the claim asked about */
    const Trace *trace;
    const char *note; /* for a failure that no straight run shows; may be nullptr */
} Straightened;

/* Gives back the claim and the trace as they are if there is no such run, or no budget for one. */
Straightened straighten(const Analysis *analysis, const Claim *claim, Vouched vouched);

#endif
