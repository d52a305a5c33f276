/* Whether renumbering the sessions, in pointers too, changes nothing. */
#ifndef TROTH_CHECK_SYMMETRY_H
#define TROTH_CHECK_SYMMETRY_H

#include "system/system.h"

/* Both take a system whose pointers are marked. */
bool system_is_symmetric(Arena *arena, const System *system, FairnessList fairness);
bool formula_is_symmetric(Arena *arena, const System *system, const Expr *formula);

#endif
