/* Questions the verdicts once they are all in. It adds notes and warnings, and changes none. */
#ifndef TROTH_ANALYSIS_SCRUTINY_H
#define TROTH_ANALYSIS_SCRUTINY_H

#include "analysis/analysis.h"

/* Takes at most twice as long as the analysis has so far, or a moment if that is longer. What it
 * has no time for gets a note that says so. It never stops the budget. */
void scrutinise(Analysis *analysis);

/* Its passes, each on one result. They may stop the budget. */
void scrutinise_vacuity(const Analysis *analysis, Arena *scratch, Result *result);
void scrutinise_fairness(const Analysis *analysis, Arena *scratch, Result *result);

#endif
