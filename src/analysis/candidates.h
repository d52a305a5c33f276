/* Finds the events that may be possible in a state, without trying every guard.
 *
 * Most guards need some variable to have one value, as a token's place is. Events that need
 * different values of one variable exclude each other, so they can share a column. A sequence of
 * any length has one column. */
#ifndef TROTH_ANALYSIS_CANDIDATES_H
#define TROTH_ANALYSIS_CANDIDATES_H

#include "system/system.h"

typedef struct Candidates Candidates;

const Candidates *candidates_new(Arena *arena, const System *system);

size_t candidates_column_count(const Candidates *candidates);

/* An event or NONE. Each event that is possible in this session, or that is possible and is not per
 * session, comes from exactly one column. */
size_t candidates_at(const Candidates *candidates, size_t column, const int64_t *state,
                     size_t session);

#endif
