/* Takes the past out of formulae, by adding history variables to a flat system. */
#ifndef TROTH_EXPORT_HISTORY_H
#define TROTH_EXPORT_HISTORY_H

#include "check/check.h"
#include "export/flat.h"

/* A Boolean variable that starts false, and after each step says whether that step met `update`. */
typedef struct {
    size_t variable;
    const Expr *update; /* its only modality is EXPR_STEP */
    bool is_tracked;    /* by the checker */
} Record;

/* A history variable reads `condition` where the formula has `formula`, so they must agree. */
typedef struct {
    const Expr *condition;
    const Expr *formula;
} Lemma;

/* Start one with the first two members. */
typedef struct {
    Flat *flat;
    FairnessList fairness; /* in terms */
    LIST(Record) records;
    LIST(Lemma) lemmas;
    ExprMemo without_past;
    ExprMemo recorded;
    ExprMemo described;

    Arena *checker_arena;
    Checker *checker;
} History;

/* An equivalent formula with no past operator. */
const Expr *history_remove_past(History *history, const Expr *formula);

/* The variable that says whether the last step met a step condition. */
const Expr *history_last_step(History *history, const Expr *condition);

#endif
