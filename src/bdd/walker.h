/* One concrete state that moves by events, and the record of its steps. It lives in the scratch
 * arena of an operation, and changes nothing of the caller's until walker_commit. */
#ifndef TROTH_BDD_WALKER_H
#define TROTH_BDD_WALKER_H

#include "bdd/moves.h"

typedef struct Walker Walker;

/* `events` are arranged. */
Walker *walker_new(const DdEvents *events, const bool *valuation);

/* `set` with the bits above `level` given the state's values. */
Dd walker_descend(Walker *walker, Dd set, Level level);
bool walker_is_in(Walker *walker, Dd set);

/* Takes one step by an event of `group` to a state of `set`, which reads no bit above the group,
 * or returns false. */
bool walker_step(Walker *walker, const Group *group, Dd set);

/* Appends the steps, and takes `valuation` along. */
void walker_commit(const Walker *walker, bool *valuation, Arena *arena, DdPath *path);

#endif
