/* Feeds any bytes to one of the readers, and what it accepts on through checking to every writer.
 * Aborts if the library breaks a promise that holds for all input. */
#ifndef TROTH_TESTS_FUZZ_TARGETS_H
#define TROTH_TESTS_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

/* `target` is plantuml, declarations, formulae, ispl, traces, xmi, bpmn or staruml. */
void fuzz_target(const char *target, const char *bytes, size_t length);

/* For libFuzzer. The environment variable FUZZ_TARGET names the target. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#endif
