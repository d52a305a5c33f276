/* A pointer is a shared variable that holds the number of a session, or 0: an auction's winner, the
 * holder of a lock. At the bottom of the order, a diagram would have to carry down to it the set of
 * sessions that it might name, of which there are 2^N. So it gets a bit in each session instead. */
#ifndef TROTH_CHECK_POINTERS_H
#define TROTH_CHECK_POINTERS_H

#include "system/system.h"

/* A shallow copy of an interleaved system, with Variable.is_pointer set. */
const System *with_pointers_marked(Arena *arena, const System *system);

#endif
