/* Seeded random protocols, as the files that a user would write. */
#ifndef TROTH_TESTS_ORACLE_RANDOM_PROTOCOL_H
#define TROTH_TESTS_ORACLE_RANDOM_PROTOCOL_H

#include "base/list.h"

typedef struct {
    const char *diagram;      /* PlantUML */
    const char *declarations; /* a .troth file with no properties */
    StringList properties;    /* formulae */
} ProtocolText;

/* The same seed always gives the same text. Every protocol is well formed, but a few are unbounded,
 * and a few have an initial state with no fair path, which troth refuses. */
ProtocolText random_protocol_text(Arena *arena, uint64_t seed);

#endif
