/* Temporal operators as bits: history for the past and prophecies for the future. */
#ifndef TROTH_CHECK_TEMPORAL_H
#define TROTH_CHECK_TEMPORAL_H

#include "check/query.h"

/* The value of a past or future operator; see formula_value. */
Dd temporal_value(Query *query, const Expr *formula);

/* The product of the system with the prophecies of a path formula. On its fair runs each prophecy
 * is true exactly where its formula holds. */
typedef struct {
    Rule rule;
    ConditionList conditions; /* the assumed ones and the prophecies' own */
    Dd start;                 /* the formula holds */
    Dd consistent;            /* the prophecies could be true of some future */
} Tableau;

/* `parts` are the values of the formula's conjuncts. */
Tableau temporal_tableau(Query *query, DdList parts);

#endif
