/* Truth tables over a few bits, and what ties them to a kernel, for the kernel's tests. */
#ifndef TROTH_TESTS_TRUTH_H
#define TROTH_TESTS_TRUTH_H

#include "bdd/dd.h"
#include "support/fixture.h"

/* Bit 2b of a row is the current copy of bit b, and bit 2b + 1 its next copy. */
enum { TRUTH_BITS = 4, TRUTH_VARIABLES = 2 * TRUTH_BITS, TRUTH_ROWS = 1 << TRUTH_VARIABLES };

typedef struct {
    bool rows[TRUTH_ROWS];
} Truth;

/* How the first bits of a kernel are put in blocks. */
typedef struct {
    size_t blocks;
    size_t width;
    size_t widenings;
} Shape;

DdKernel *kernel_of_shape(Arena *arena, size_t bits, Shape shape);

Dd variable_diagram(DdKernel *kernel, size_t variable);
/* A random formula over the variables whose bits are set in `variables`. */
Dd random_diagram(DdKernel *kernel, uint64_t *seed, uint64_t variables, size_t depth);

/* Reads the nodes directly, so it relies on none of the kernel's operations. */
bool value_in_row(const DdKernel *kernel, Dd f, uint64_t row);
Truth truth_of(const DdKernel *kernel, Dd f);
void assert_truth(const DdKernel *kernel, Dd f, const Truth *truth);

/* Sometimes collects, sifts, or adds a bit between others. None of it may change an answer. */
void disturb(DdKernel *kernel, uint64_t *seed);
/* The nodes are ordered, unique and counted, and no mark is left behind. */
void assert_sound_table(DdKernel *kernel);

#endif
