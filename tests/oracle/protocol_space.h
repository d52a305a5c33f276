/* Every reachable state of a protocol, and what its formulae and built-in checks mean there. */
#ifndef TROTH_TESTS_ORACLE_PROTOCOL_SPACE_H
#define TROTH_TESTS_ORACLE_PROTOCOL_SPACE_H

#include "oracle/tokens.h"

typedef struct {
    Arena *arena;
    const Protocol *protocol;
    Flow flow;
    LIST(Configuration) states;
    MoveList found; /* a move for each transition */
    Kripke kripke;
    bool is_unbounded; /* and so nothing else was completed */
} ProtocolSpace;

ProtocolSpace *protocol_explore(Arena *arena, const Protocol *protocol);

Claim *protocol_claim(const ProtocolSpace *space, Scope scope, const Term *formula);

/* The built-in checks that need no fairness. */
bool protocol_never_deadlocks(const ProtocolSpace *space);
bool protocol_can_always_finish(const ProtocolSpace *space);
bool protocol_performs_every_action(const ProtocolSpace *space);
bool protocol_uses_commitments_well(const ProtocolSpace *space);
bool protocol_tokens_collide(const ProtocolSpace *space);
/* Whether two tokens each have a step over one edge. That is a collision "in passing" only if the
 * variables let one step follow the other, which is left to the tests of that check. */
bool protocol_tokens_converge(const ProtocolSpace *space);

#endif
