/* A loaded model, and everything that checking it finds out. Reports are written from these. */
#ifndef TROTH_ANALYSIS_OUTCOME_H
#define TROTH_ANALYSIS_OUTCOME_H

#include "check/check.h"
#include "protocol/protocol.h"

typedef struct {
    const char *file;
    const char *name;
    const Protocol *protocol; /* with the least room for tokens; nullptr for ISPL */
    const System *system;
    const RequirementList *requirements;
    size_t actions;     /* as drawn or declared */
    size_t first_agent; /* those before it are not the user's */
    bool has_siblings;  /* its file holds other diagrams */
} LoadedModel;

typedef enum { VERDICT_UNKNOWN, VERDICT_HOLDS, VERDICT_FAILS } Verdict;

typedef struct {
    const char *text;
    size_t node; /* of the diagram, or NONE */
    Position position;
} Finding;

/* How a note on vacuity starts. */
#define VACUITY_NOTE "Vacuity: "

typedef struct {
    const char *name;
    RequirementKind kind;
    const char *text; /* a property's formula as written; nullptr for a check */
    Position position;
    Verdict verdict;
    const char *obstacle;   /* why the verdict is unknown, or why a failure has no trace */
    LIST(Finding) findings; /* what fails */
    StringList notes;       /* vacuity first, then reliance on fairness, then hints */
    bool is_vacuous;
    bool relies_on_fairness;
    const char *remedy;  /* fairness declarations under which a failure would hold, or nullptr */
    const char *blamed;  /* the agent that a failed check holds responsible, or nullptr */
    const Trace *trace;  /* already replayed; may be nullptr */
    const Expr *formula; /* that the trace is about; may be nullptr */
    /* For `bounded`: the steps from this one on can be repeated, adding tokens each time. */
    size_t pump_start;
    size_t requirement; /* its index among the model's */
    double seconds;
    Stop stop; /* that cut the work on it short */
} Result;

typedef struct {
    const Protocol *protocol;     /* nullptr for ISPL */
    const System *system;         /* the one that the traces run in */
    const char *reachable_states; /* in decimal; nullptr if infinite or not known */
    bool is_infinite;
    bool is_refused; /* checking showed the model to be bad input */
    CheckerStatistics statistics;
    LIST(Result) results;
    double seconds;
} Outcome;

#endif
