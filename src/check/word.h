/* Integers whose digits are decision diagrams, in two's complement. */
#ifndef TROTH_CHECK_WORD_H
#define TROTH_CHECK_WORD_H

#include "bdd/dd.h"

enum { WORD_MAX_WIDTH = 66 };

/* The least significant digit comes first, and the last is the sign. */
typedef struct {
    unsigned width;
    Dd digits[WORD_MAX_WIDTH];
} Word;

/* The width that holds every number in low..high. */
unsigned word_width(int64_t low, int64_t high);

/* Any digit, the sign repeating above the width. */
Dd word_digit(const Word *word, unsigned weight);

Word word_constant(int64_t value);
/* 1 where `condition` holds and 0 elsewhere. */
Word word_of_truth(Dd condition);

/* Each result is exact wherever it fits in `width`. */
Word word_add(DdKernel *kernel, const Word *left, const Word *right, unsigned width);
Word word_subtract(DdKernel *kernel, const Word *left, const Word *right, unsigned width);
Word word_multiply(DdKernel *kernel, const Word *left, const Word *right, unsigned width);
/* These round as EXPR_DIVIDE and EXPR_REMAINDER do. */
Word word_divide(DdKernel *kernel, const Word *left, const Word *right, unsigned width);
Word word_remainder(DdKernel *kernel, const Word *left, const Word *right, unsigned width);

Word word_if(DdKernel *kernel, Dd condition, const Word *then, const Word *otherwise);
Dd word_equal(DdKernel *kernel, const Word *left, const Word *right);
Dd word_is(DdKernel *kernel, const Word *word, int64_t value);
Dd word_less(DdKernel *kernel, const Word *left, const Word *right);
Dd word_between(DdKernel *kernel, const Word *word, int64_t low, int64_t high);

#endif
