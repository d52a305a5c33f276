/* Closes a run with a fair loop. */
#ifndef TROTH_CHECK_LASSO_H
#define TROTH_CHECK_LASSO_H

#include "check/run.h"

/* The run must be in `core`, the search's fair core. */
void lasso_close(Run *run, const FairSearch *search, Dd core);

#endif
