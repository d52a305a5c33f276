/* The declarations that mean the same for every kind of model: const, define, fair and property.
 *
 * A front end calls declarations_read, completes its vocabulary, and calls declarations_resolve. */
#ifndef TROTH_SYSTEM_DECLARATIONS_H
#define TROTH_SYSTEM_DECLARATIONS_H

#include "logic/scope.h"
#include "system/requirement.h"

typedef struct {
    LIST(const Source *) files; /* .troth files */
    StringList definitions;     /* "NAME=VALUE" */
    StringList formulae;        /* further properties */
} SpecInputs;

typedef struct {
    const char *name; /* of a property */
    const char *text;
    Position position;
    const Syntax *formula;
} Stated;

typedef struct {
    Scope *scope;
    /* Reads the rest of a declaration that only diagrams have, or returns false to leave a `fair`
     * one to be read as a condition. If nullptr, such declarations are refused. */
    bool (*read_other)(void *context, Parser *parser, const Token *keyword);
    void *context;

    LIST(Stated) conditions; /* of fairness */
    LIST(Stated) properties;
    Map property_by_name;
} Declarations;

/* Reads declarations that stand inside a model. The list must be finished. */
void declarations_read_tokens(Declarations *declarations, TokenList tokens);
void declarations_read(Declarations *declarations, const SpecInputs *inputs);

/* Appends the fairness conditions and the properties, in order. */
void declarations_resolve(const Declarations *declarations, FairnessList *fairness,
                          RequirementList *properties);

#endif
