/* One concrete state that moves backward by events, and the record of its steps. It lives in the
 * scratch arena of an operation. */
#ifndef TROTH_BDD_WALKER_H
#define TROTH_BDD_WALKER_H

#include "bdd/moves.h"

typedef struct Walker Walker;

/* `events` are arranged. */
Walker *walker_new(const DdEvents *events, const bool *valuation);

/* `set` with the bits above `level` given the state's values. */
Dd walker_descend(Walker *walker, Dd set, Level level);
bool walker_is_in(Walker *walker, Dd set);

/* Undoes one event of `group` so as to be in `set`, which reads no bit above the group, or returns
 * false. */
bool walker_step_back(Walker *walker, const Group *group, Dd set);

/* Appends the steps in the order of time: all of them, or after a stop none. */
void walker_tell(const Walker *walker, Arena *arena, DdPath *path);

#endif
