/* Knowledge: what holds in every state that an observer cannot tell from this one. The history bits
 * are hidden from everyone, so that is also after every run to such a state. */
#ifndef TROTH_CHECK_KNOWLEDGE_H
#define TROTH_CHECK_KNOWLEDGE_H

#include "check/query.h"

/* The value of a knowledge operator, or of EXPR_EVERYWHERE. */
Dd knowledge_states(Query *query, const Expr *formula);

/* Why a knowledge formula fails in a state. */
typedef struct {
    size_t agent; /* NONE for pooled views */
    size_t session;
    Dd states;     /* which look like it to the agent, and are nearer to where the operand fails */
    bool is_final; /* the operand fails in them */
} Doubt;

Doubt knowledge_doubt(Query *query, const Expr *formula, const bool *valuation);

/* The cube of the bits that an agent sees. Session 0 is an agent that is not per session. */
Dd knowledge_bits_seen(Query *query, size_t agent, size_t session);

#endif
