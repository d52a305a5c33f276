/* The paper's transformation: an agent hypergraph and its properties, as an ISPL file. */
#ifndef TROTH_EXPORT_ISPL_H
#define TROTH_EXPORT_ISPL_H

#include "check/check.h"
#include "protocol/protocol.h"

/* `checker` is of the protocol's system, which must be exact; this needs the stack that it does.
 * Stops with STOP_LIMIT if a condition is too long to write out. */
const char *export_ispl(Arena *arena, const Protocol *protocol, Checker *checker);

#endif
