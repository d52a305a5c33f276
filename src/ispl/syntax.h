/* An ISPL file as written, before any name is looked up. */
#ifndef TROTH_ISPL_SYNTAX_H
#define TROTH_ISPL_SYNTAX_H

#include "ispl/ispl.h"
#include "ispl/tokens.h"

typedef LIST(const Word *) WordList;

/* An expression, a condition or a formula. Its kind is that of its operator's word, or else:
 * WORD_NAME, WORD_ACTION, WORD_RED_STATES or WORD_GREEN_STATES, with or without an owner;
 * WORD_NUMBER, WORD_TRUE or WORD_FALSE. A temporal operator with an owner is ATL's. */
typedef struct Phrase Phrase;
struct Phrase {
    WordKind kind;
    unsigned depth;
    const Word *word;
    const Word *owner; /* before the dot, or the agent or group of a modality; may be nullptr */
    const Word *first;
    const Word *last;
    int64_t number;
    size_t count; /* `and` and `or` take a whole chain */
    const Phrase *const *operands;
};

typedef struct {
    const Word *name;
    Type type;
    int64_t low;
    int64_t high;
    WordList values;
    bool is_public; /* declared in Obsvars */
} VariableSyntax;

typedef struct {
    const Phrase *condition; /* nullptr: Other */
    WordList actions;
} ProtocolLine;

typedef struct {
    const Phrase *assignments;
    const Phrase *guard;
} EvolutionLine;

typedef struct {
    const Word *name; /* nullptr for an Environment that the file leaves out */
    WordList observed;
    LIST(VariableSyntax) variables;
    const Phrase *red; /* may be nullptr */
    WordList actions;
    LIST(ProtocolLine) protocol;
    LIST(EvolutionLine) evolution;
} AgentSyntax;

typedef struct {
    const Word *name;
    const Phrase *condition;
} PropositionSyntax;

typedef struct {
    const Word *name;
    WordList members;
} GroupSyntax;

typedef enum { LOGIC_CTL, LOGIC_FAIRNESS, LOGIC_LTL, LOGIC_CTL_STAR } Logic;

typedef struct {
    Logic logic;
    const Word *first; /* its prefix, if it has one */
    const Phrase *body;
} FormulaSyntax;

struct IsplSyntax {
    Words words;
    bool single_assignment;
    LIST(AgentSyntax) agents; /* the Environment is first */
    LIST(PropositionSyntax) propositions;
    const Phrase *initial;
    LIST(GroupSyntax) groups;
    LIST(FormulaSyntax) fairness;
    LIST(FormulaSyntax) formulae;
};

#endif
