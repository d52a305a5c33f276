/* Finds, from their text alone, events that no run can take infinitely often. */
#ifndef TROTH_CHECK_CYCLES_H
#define TROTH_CHECK_CYCLES_H

#include "system/system.h"

/* By event: false only if it lies on no cycle of the system's states. */
bool *events_on_cycles(Arena *arena, const System *system);

#endif
