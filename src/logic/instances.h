/* Removes the quantifiers over sessions that have modal operators under them, which no set of
 * states can stand for until the session is known. */
#ifndef TROTH_LOGIC_INSTANCES_H
#define TROTH_LOGIC_INSTANCES_H

#include "logic/expr.h"

/* `formula` with one such quantifier that means "for every session" wherever it stands, replaced by
 * its body about `session`. So the formula has the truth value `holds` everywhere if and only if
 * the result has, for every session. nullptr if there is no such quantifier. */
const Expr *instantiate_universal(Arena *arena, const Expr *formula, bool holds,
                                  const Expr *session);

/* `formula` with each such quantifier spelled out, session by session, unless it can be moved under
 * the modality. Sets `*spelled_out` if any was. */
const Expr *expand_quantifiers(Arena *arena, const Expr *formula, size_t session_count,
                               bool *spelled_out);

#endif
