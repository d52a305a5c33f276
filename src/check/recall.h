/* A past operator with future ones under it.
 *
 * Whether it held one step ago depends on the future, but only through the prophecies as they turn
 * out here. So what must be remembered is a function of those. The functions that can arise are the
 * states of a deterministic automaton, which history bits number. */
#ifndef TROTH_CHECK_RECALL_H
#define TROTH_CHECK_RECALL_H

#include "check/query.h"

/* Whether `hold since event` held one step ago; with `hold` false, that is `event` one step ago.
 * `future` has the prophecies that the two read and, unless `hold` is false, all that those read.
 * Stops with STOP_LIMIT if the automaton is too large. */
Dd recall_past(Query *query, Dd hold, Dd event, IndexList future);

#endif
