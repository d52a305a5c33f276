/* What can be said of one field, however its digits spell its value. */
#ifndef TROTH_CHECK_FIELDS_H
#define TROTH_CHECK_FIELDS_H

#include "check/layout.h"
#include "check/word.h"

/* The field, which is no pointer, holds `number`, counted from 0. */
Dd encode_field_is(Layout *layout, size_t field, uint64_t number);
Dd encode_field_bits(Layout *layout, size_t field);
Dd encode_unchanged(Layout *layout, size_t field);

/* The slot's digits spell a value of its range. The two after it assume so, and read the
 * digits nearest to `session`, which may be 0. */
Dd encode_in_range(Layout *layout, size_t slot);
Dd slot_is(Layout *layout, size_t slot, size_t session, int64_t value);
Word slot_value(Layout *layout, size_t slot, size_t session);

/* The slot's next value is `value`, which is known to lie in low..high, and that is in range. */
Dd slot_becomes(Layout *layout, size_t slot, const Word *value, int64_t low, int64_t high);

#endif
