/* Expressions as decision diagrams. Where a variable's digits spell no value of its range, the
 * result means nothing. */
#ifndef TROTH_CHECK_ENCODE_H
#define TROTH_CHECK_ENCODE_H

#include "base/map.h"
#include "check/fields.h"

/* A session by its number or, where that is 0, the one that bears a mark. */
typedef struct {
    size_t number;
    MarkKind mark;
} Session;

/* Gives the value of a condition, or returns false to leave it to the encoder. It must answer for
 * every modal operator. */
typedef bool EncodeHook(void *context, const Expr *condition, Dd *value);

/* Values to use for some expressions, in place of what they say. */
typedef struct {
    Map indexes;
    LIST(Word) values;
} StandIns;

typedef struct {
    Layout *layout;
    Session self;
    EncodeHook *hook; /* may be nullptr; never asked under a quantifier over sessions */
    void *context;
    Dd stuck;                  /* the value of EXPR_STUCK */
    const StandIns *stand_ins; /* may be nullptr */
} Encoder;

/* An encoder for expressions that belong to no session. */
Encoder encoder_plain(Layout *layout);

Dd encode_condition(const Encoder *encoder, const Expr *condition);
Word encode_number(const Encoder *encoder, const Expr *expr);

/* Where `session`, an expression or nullptr for `self`, is session `number`. */
Dd encode_session_is(const Encoder *encoder, const Expr *session, size_t number);

/* The next value of `slot` is `value`, and that is in range. */
Dd encode_assignment(const Encoder *encoder, size_t slot, const Expr *value);

/* The system's initial states, with every variable in range. */
Dd encode_initial(Layout *layout);

#endif
