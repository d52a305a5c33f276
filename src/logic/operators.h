/* How each operator is spelt and how tightly it binds, for the parser and the printer alike. */
#ifndef TROTH_LOGIC_OPERATORS_H
#define TROTH_LOGIC_OPERATORS_H

#include "logic/expr.h"

/* Loosest first. */
typedef enum {
    LEVEL_QUANTIFIER,
    LEVEL_IFF,
    LEVEL_IMPLIES,
    LEVEL_SO,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_UNTIL,
    LEVEL_PREFIX,
    LEVEL_COMPARISON,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_ATOM,
} Level;

typedef enum { GROUPS_LEFT, GROUPS_RIGHT, GROUPS_FLAT, GROUPS_NEVER } Grouping;

typedef struct {
    ExprKind kind;
    const char *text;
    Level level;
    Grouping grouping;
} Operator;

/* Both return nullptr if there is none. */
const Operator *operator_spelt(const char *text);
const Operator *operator_of(ExprKind kind);

#endif
