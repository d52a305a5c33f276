/* What the passes from an ISPL file's syntax to its system share. */
#ifndef TROTH_ISPL_TRANSLATOR_H
#define TROTH_ISPL_TRANSLATOR_H

#include "ispl/syntax.h"

enum { ENVIRONMENT = 0 };

typedef enum {
    NAMES_AGENT,
    NAMES_GROUP,
    NAMES_PROPOSITION,
    NAMES_VARIABLE,  /* of an agent */
    NAMES_ACTION,    /* of an agent */
    NAMES_LOBSVAR,   /* of an agent */
    NAMES_OWN_VALUE, /* of any of an agent's enumerations */
    NAMES_VALUE,     /* of one enumeration */
} Namespace;

typedef struct {
    const Expr *expr;
    size_t enumeration; /* or NONE */
} VariableFacts;

typedef struct {
    Arena *arena;
    Arena *scratch; /* for what the model does not keep */
    Diagnostics *diagnostics;
    const IsplSyntax *syntax;
    const IsplInputs *inputs;
    IsplModel *model;
    System *system;

    Map names;
    LIST(VariableFacts) variables;
    /* Variables with the same set of values share one enumeration, and so number them alike. */
    LIST(WordList) enumerations;
    Map enumeration_by_values;
    const Expr **red;        /* by agent */
    StringList propositions; /* by predicate */

    /* Equal atoms are one Expr, so that the engine encodes each once. */
    Map shared_by_shape;
    ExprList shared;
} Translator;

/* Where a condition stands decides what it may read. */
typedef struct {
    size_t agent; /* NONE: everything, always with a prefix */
    bool sees_actions;
    bool only_equates;
} Site;

/* ---- names.c ---- */

/* `owner` is an agent or an enumeration where the namespace has one, and otherwise 0. */
size_t ispl_find(const Translator *translator, Namespace space, size_t owner, const Word *name);
void ispl_declare(Translator *translator, Namespace space, size_t owner, const Word *name,
                  size_t meaning);
/* The same as ispl_find, but an unknown name is an error. */
size_t ispl_require(Translator *translator, Namespace space, size_t owner, const Word *name);

[[gnu::format(printf, 4, 5)]] [[noreturn]] void
ispl_fail(Translator *translator, const Word *at, const char *hint, const char *format, ...);
const char *ispl_text(const Translator *translator, const Phrase *phrase);

/* For a shape with at most two operands. Refuses what passes the limits of an Expr. */
const Expr *ispl_share(Translator *translator, const Phrase *at, Expr shape);
const Expr *ispl_binary(Translator *translator, const Phrase *at, ExprKind kind, const Expr *left,
                        const Expr *right);
const Expr *ispl_within_limits(Translator *translator, const Phrase *at, const Expr *expr);

/* The operands of a chain of `and` or of `or`, however it is parenthesised. */
typedef LIST(const Phrase *) PhraseList;
PhraseList ispl_links(Translator *translator, const Phrase *chain, WordKind connective);

/* ---- fractions.c ---- */

/* An exact quotient. The denominator is never negative; where it is 0 the numerator is 1 or -1,
 * and the value is that infinity. What has no value, such as 0/0, is 0. */
typedef struct {
    const Expr *numerator;
    const Expr *denominator; /* nullptr: 1 */
    unsigned divisions;      /* operations so far that had to provide for infinity */
} Fraction;

/* Applies the arithmetic operator of `phrase`. */
Fraction ispl_calculate(Translator *translator, const Phrase *phrase, Fraction left,
                        Fraction right);
const Expr *ispl_compare_fractions(Translator *translator, const Phrase *at, ExprKind kind,
                                   Fraction left, Fraction right);
/* The value as an integer, which it is where `*is_whole` holds. */
const Expr *ispl_whole_value(Translator *translator, const Phrase *at, Fraction value,
                             const Expr **is_whole);

/* ---- conditions.c ---- */

const Expr *ispl_condition(Translator *translator, Site site, const Phrase *phrase);
/* Reads `variable = value`, and narrows `*defined` to where the value is a whole number. */
Assignment ispl_assignment(Translator *translator, size_t agent, const Phrase *phrase,
                           const Expr **defined);

/* ---- The passes, in order ---- */

void ispl_declare_agents(Translator *translator);
void ispl_translate_behaviour(Translator *translator);
void ispl_translate_formulae(Translator *translator);
void ispl_translate_further(Translator *translator);

/* ---- formulae.c ---- */

const Expr *ispl_agent_expr(Translator *translator, size_t agent);
const Expr *ispl_proposition_expr(Translator *translator, size_t predicate);
/* O(agent, formula). */
const Expr *ispl_obligation(Translator *translator, size_t agent, const Expr *formula);

#endif
