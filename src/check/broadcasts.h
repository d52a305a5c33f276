/* A broadcast is a shared variable that sessions compare with their own data, such as the best bid
 * so far. At the bottom of the order, every session would pass each value of that data down to it.
 * So each session gets a copy of the variable instead, and an assignment writes them all. */
#ifndef TROTH_CHECK_BROADCASTS_H
#define TROTH_CHECK_BROADCASTS_H

#include "system/system.h"

/* A shallow copy of an interleaved system, with Variable.is_broadcast set; nullptr if it has none.
 */
const System *with_broadcasts_marked(Arena *arena, const System *system);

/* Whether an expression reads a broadcast, and outside any quantifier. */
bool broadcasts_read_by(const System *system, const Expr *expr);

#endif
