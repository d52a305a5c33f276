#ifndef TROTH_TESTS_ORACLE_COMPARE_PROTOCOL_H
#define TROTH_TESTS_ORACLE_COMPARE_PROTOCOL_H

#include "oracle/comparison.h"
#include "oracle/protocol.h"

/* Compares the count of states, the built-in checks, every property and the properties' traces. */
Comparison compare_protocol(Arena *arena, const Protocol *protocol, Tally *tally);

#endif
