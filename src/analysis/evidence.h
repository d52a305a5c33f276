/* Checks a trace before anyone sees it. */
#ifndef TROTH_ANALYSIS_EVIDENCE_H
#define TROTH_ANALYSIS_EVIDENCE_H

#include "system/requirement.h"

/* Why a trace is no evidence that the claim `holds`, or fails; nullptr if it is. The trace must
 * replay, be fair where the claim is about fair paths, and bear the verdict out; so must each of
 * its branches, for the subformula that it explains. */
const char *evidence_flaw(Arena *arena, const System *system, const Claim *claim, bool holds,
                          const Trace *trace);

/* Whether the loop of a trace meets every condition. */
bool evidence_loop_is_fair(Arena *arena, const System *system, const Trace *trace,
                           FairnessList fairness);

/* If a counterexample turns on an X, X- or `so` about one session at which another session moves,
 * a sentence that says so. Otherwise nullptr. */
const char *evidence_intrusion(Arena *arena, const System *system, const Claim *claim,
                               const Trace *trace);

/* Whether expr_print has the user's words for every atom of a formula. */
bool evidence_can_name(const Expr *formula);

/* Whether it asks about a step outside every past operator. */
bool evidence_is_about_next_step(const Expr *formula);

#endif
