/* Labels that may be conditions: a decision's own text, and the label of a branch. */
#ifndef TROTH_PROTOCOL_SPEC_GUARDS_H
#define TROTH_PROTOCOL_SPEC_GUARDS_H

#include "protocol/spec/reader.h"

typedef enum { SAYS_NOTHING, SAYS_PROSE, SAYS_YES, SAYS_NO, SAYS_ELSE, SAYS_GUARD } Saying;

typedef struct {
    Saying says;
    const Expr *guard; /* may be nullptr */
} BranchLabel;

BranchLabel guards_read_branch(SpecReader *reader, Label label);

/* The condition that a decision tests; nullptr if its text is prose or absent. Records the reading.
 * `has_guards`: its branches have guards of their own, so that its text is just a heading. */
const Expr *guards_read_decision(SpecReader *reader, Label label, bool has_guards);

#endif
