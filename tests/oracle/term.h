/* Expressions and formulae as the generators build them, for protocols and for ISPL alike. */
#ifndef TROTH_TESTS_ORACLE_TERM_H
#define TROTH_TESTS_ORACLE_TERM_H

#include "base/map.h"
#include "base/text.h"
#include "oracle/claim.h"

/* The order matters: every kind from TERM_ALL_PATHS on makes a term more than a condition. */
typedef enum {
    TERM_NUMBER,   /* `value` */
    TERM_BOOLEAN,  /* `value` */
    TERM_COLOUR,   /* `value`, of the one enumeration */
    TERM_VARIABLE, /* number `value` */
    TERM_SESSION,  /* `index` as a number: `self`, or a quantifier's variable */
    TERM_PLUS,
    TERM_MINUS,
    TERM_TIMES,
    TERM_DIVIDED,
    TERM_REMAINDER,
    TERM_BIT_NOT,
    TERM_BIT_AND,
    TERM_BIT_OR,
    TERM_BIT_XOR,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_IMPLIES,
    TERM_IFF,
    TERM_FORALL, /* these three bind the variable of nesting depth `value` */
    TERM_EXISTS,
    TERM_COUNT,
    TERM_CHOOSES, /* in ISPL, `agent` takes action `value` */

    TERM_ALL_PATHS,
    TERM_SOME_PATH,
    TERM_NEXT,
    TERM_EVENTUALLY,
    TERM_ALWAYS,
    TERM_PREVIOUSLY,
    TERM_ONCE,
    TERM_SO_FAR,
    TERM_UNTIL,
    TERM_WEAK_UNTIL,
    TERM_SINCE,
    TERM_SO,
    TERM_KNOWS, /* these four concern the group `value`, a mask of agents */
    TERM_EVERYONE_KNOWS,
    TERM_DISTRIBUTED,
    TERM_COMMON,

    TERM_COMMITTED, /* these five concern commitment `value` */
    TERM_BINDS,
    TERM_VIOLATED,
    TERM_FULFILLED,
    TERM_ACT_ON, /* `act` by `agent` */
    TERM_ACT,    /* `act` by anyone */
    TERM_ACTION, /* with first line number `value` */
    TERM_DEFINED,
    TERM_DONE,
    TERM_FINAL,
    TERM_DEADLOCK,

    TERM_PROPOSITION, /* number `value` */
    TERM_RED,         /* these three concern `agent` */
    TERM_GREEN,
    TERM_OBLIGED,
    TERM_CTL_ALL, /* these three stand over one temporal operator */
    TERM_CTL_SOME,
    TERM_CAN_ENFORCE, /* by the group `value` */
} TermKind;

typedef enum { INDEX_NONE, INDEX_FIXED, INDEX_BOUND, INDEX_POINTER, INDEX_ALL } IndexKind;

/* Which session a name refers to: the one in hand, number `value` from 0, or the one chosen by the
 * quantifier of depth `value`. It may be the one that the protocol's pointer names, and a group can
 * name them all. */
typedef struct {
    IndexKind kind;
    int value;
} SessionIndex;

typedef struct Term {
    TermKind kind;
    struct Term *left;
    struct Term *right;
    int value;
    int agent;
    int act;
    SessionIndex index;
    int spelling; /* chooses among ways of writing it that mean the same */
} Term;

typedef LIST(Term *) TermList;

typedef enum { SORT_INTEGER, SORT_BOOLEAN, SORT_COLOUR } Sort;

/* A variable's values are the numbers from `low` to `high`, whatever its sort. */
typedef struct {
    Sort sort;
    int low;
    int high;
} Domain;

/* The source of a generator's memory and choices. */
typedef struct {
    Arena *arena;
    uint64_t seed;
} Dice;

int dice_below(Dice *dice, int bound);
int dice_between(Dice *dice, int low, int high);
bool dice_percent(Dice *dice, int percent);
/* Adds operands afterwards, one statement each: C leaves the order of arguments open. */
Term *dice_term(Dice *dice, TermKind kind, int value);
Term *dice_over(Dice *dice, TermKind kind, Term *operand);
Domain dice_domain(Dice *dice);
Term *dice_literal(Dice *dice, Domain domain);

/* Both languages write these alike. */
const char *literal_text(Arena *arena, Sort sort, int value);
const char *domain_text(Arena *arena, Domain domain, const char *boolean_name);

/* Whether a comparison holds, given the sign of left minus right. */
bool comparison_holds(TermKind kind, long difference);

/* What a connective, a temporal operator or a path quantifier means, given its operands. */
Claim *operator_claim(Arena *arena, TermKind kind, Claim *left, Claim *right);

/* What a knowledge operator means, given the views of its group's members. */
Claim *knowledge_claim(Arena *arena, TermKind kind, Views members, size_t state_count, Claim *fact);

/* The view of one who sees all that any of the members sees. */
const size_t *pooled_view(Arena *arena, Views members, size_t state_count);

/* Numbers keys from 0 in the order in which they are first seen. */
size_t number_of_key(Arena *arena, Map *numbers, const void *key, size_t size);

#endif
