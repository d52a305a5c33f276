/* Decides a model's requirements one by one, so that running out of time or memory loses only what
 * is undecided. */
#ifndef TROTH_ANALYSIS_ANALYSIS_H
#define TROTH_ANALYSIS_ANALYSIS_H

#include "analysis/capacity.h"

typedef enum {
    STAGE_EXPLORING,
    STAGE_EXPLORED,
    STAGE_DECIDING,
    STAGE_DECIDED,
    STAGE_SCRUTINISING,
} Stage;

typedef struct {
    Arena *arena; /* of the outcome */
    Diagnostics *diagnostics;
    const LoadedModel *model;
    Outcome *outcome;
    bool scrutinises;
    size_t stack_bytes; /* that the calling thread has to spare */
    /* `result` is an index, or NONE. It must not stop the budget. */
    void (*announce)(void *context, Stage stage, size_t result);
    void *context;

    /* The analysis fills these in. */
    Arena *engine;
    const Fit *fit; /* nullptr for ISPL */
    Checker *checker;
    const RequirementList *requirements;
    double started;
    Stop stop; /* the first reason for which something was left undecided */
} Analysis;

/* An outcome in which all is unknown. If `only` has names, other requirements get no result. */
Outcome outcome_prepare(Arena *arena, Diagnostics *diagnostics, const LoadedModel *model,
                        const StringList *only);

/* Announces every result, unless the model is refused. It never stops the budget. */
void analysis_run(Analysis *analysis);

/* In place of analysis_run, if that could not be started. */
void analysis_abandon(Analysis *analysis, Stop stop);

/* Finds the reachable states, refuses a model with an unfair start, runs `work` on a stack that
 * suits the checker, and frees the checker. It announces nothing. */
Stop analysis_explore(Analysis *analysis, BudgetWork *work, void *context);

/* "out of memory", and so on. */
const char *stop_text(Stop stop);

/* For the passes that question verdicts. */
Vouched analysis_decide(const Analysis *analysis, Arena *arena, const Claim *claim, Want want);
const Requirement *analysis_requirement(const Analysis *analysis, const Result *result);

#endif
