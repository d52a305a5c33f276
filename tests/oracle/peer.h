/* Running a program that has MCMAS's command line: MCMAS itself, or `troth mcmas`. */
#ifndef TROTH_TESTS_ORACLE_PEER_H
#define TROTH_TESTS_ORACLE_PEER_H

#include "base/list.h"

typedef struct {
    const char *output; /* stdout and stderr */
    LIST(bool) verdicts;
} PeerAnswer;

/* Adds the name of a file that holds `model` to `command`, which ends with nullptr, and runs it.
 * The exit status is ignored, since MCMAS often crashes on its way out. */
PeerAnswer peer_check(Arena *arena, const char *const *command, const char *model);

#endif
