/* The value of a formula in the extended system of a query. Quantifiers over sessions must have no
 * modality in their bodies; see instances.h. */
#ifndef TROTH_CHECK_FORMULA_H
#define TROTH_CHECK_FORMULA_H

#include "check/query.h"

/* A state formula gives a set of states, and one with EXPR_STEP a step condition. Each future
 * operator outside a path quantifier adds the next copy of a prophecy. */
Dd formula_value(Query *query, const Expr *formula);

/* The same, fit to be a part of every move: see query_localise. */
Dd formula_local_value(Query *query, const Expr *formula);

/* The states in which a formula holds, reading a path formula under A. */
Dd formula_states(Query *query, const Expr *formula);

#endif
