/* Everything that checking one model finds out. Reports are written from this. */
#ifndef TROTH_ANALYSIS_OUTCOME_H
#define TROTH_ANALYSIS_OUTCOME_H

#include "check/check.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_HOLDS, VERDICT_FAILS } Verdict;

typedef struct {
    const char *text;
    size_t node; /* of the diagram, or NONE */
    Position position;
} Finding;

typedef struct {
    const char *name;
    RequirementKind kind;
    const char *text; /* a property's formula as written; NULL for a check */
    Position position;
    Verdict verdict;
    LIST(Finding) findings; /* what fails, or why the verdict is unknown */
    StringList notes;       /* vacuity, reliance on fairness, hints */
    const Trace *trace;     /* already replayed; may be NULL */
    /* For `bounded`: the steps from this one on can be repeated, adding tokens each time. */
    size_t pump_start;
    double seconds;
} Result;

typedef struct {
    const System *system;         /* the one that the traces run in */
    const char *reachable_states; /* in decimal; NULL if infinite or not known */
    bool is_infinite;
    CheckerStatistics statistics;
    LIST(Result) results;
} Outcome;

#endif
