/* Running the real MCMAS, which the environment variable MCMAS names. */
#ifndef TROTH_TESTS_ORACLE_PEER_H
#define TROTH_TESTS_ORACLE_PEER_H

#include "base/arena.h"

/* All that it prints for a model. Its exit status is ignored, since it often crashes on the way
 * out, and it is given `-atlk 1`, without which it crashes on ATL's until. */
const char *mcmas_output(Arena *arena, const char *model);

#endif
