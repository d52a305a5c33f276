/* The checks that need no formula, as claims about a protocol's system. */
#ifndef TROTH_PROTOCOL_CHECKS_H
#define TROTH_PROTOCOL_CHECKS_H

#include "protocol/seating.h"

RequirementList checks_list(Arena *arena, const Protocol *protocol);
/* See Protocol.instances_overlap. */
const Expr *checks_instances_overlap(Arena *arena, const Protocol *protocol);

Requirement check_safe(Arena *arena, const Protocol *protocol);
Requirement check_proper_completion(Arena *arena, const Protocol *protocol);

/* Adds the claim that `condition` is never met, unless it is false as it stands. `node` may be
 * NONE. */
void check_forbid(Arena *arena, const Protocol *protocol, Requirement *check, const Expr *condition,
                  size_t node, const char *failure);

/* Gives a check that the structure alone settles one claim, which is true as it stands, so that it
 * is still unknown where the diagram is not fully modelled. */
void check_leave_open(Arena *arena, const Protocol *protocol, Requirement *check);

#endif
