/* The interpreter's steps of a synchronous system. */
#ifndef TROTH_SYSTEM_JOINT_STEPS_H
#define TROTH_SYSTEM_JOINT_STEPS_H

#include "system/trace.h"

StepList joint_steps(Arena *arena, const System *system, const int64_t *state, size_t limit);

bool joint_step_is_allowed(Arena *arena, const System *system, const int64_t *state,
                           const Step *step);

#endif
