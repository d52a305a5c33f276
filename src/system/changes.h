/* Turns assignments into the changes that they make to a concrete state. */
#ifndef TROTH_SYSTEM_CHANGES_H
#define TROTH_SYSTEM_CHANGES_H

#include "system/trace.h"

/* Returns false if the value is out of the variable's range. */
bool changes_add(Arena *arena, const System *system, ChangeList *changes, size_t slot,
                 int64_t value);

/* Sorts by slot, and drops repetitions and what changes nothing. Returns false if one slot is given
 * two values. */
bool changes_settle(ChangeList *changes, const int64_t *state);

/* Both must be settled. */
bool changes_equal(ChangeList left, ChangeList right);

#endif
