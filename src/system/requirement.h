/* What a front end wants decided about its system: built-in checks and the user's properties. */
#ifndef TROTH_SYSTEM_REQUIREMENT_H
#define TROTH_SYSTEM_REQUIREMENT_H

#include "system/trace.h"

/* A formula that uses `self` is about each session: all must pass, except under CLAIM_SOMETIMES,
 * where one is enough. A condition is a formula with no open future operator. */
typedef enum {
    CLAIM_NEVER,     /* no reachable state or step meets the condition; ignores fairness */
    CLAIM_SOMETIMES, /* some reachable state or step does; ignores fairness */
    CLAIM_HOLDS,     /* the formula holds in every initial state; a path formula is read under A */
    CLAIM_HOLDS_WITHOUT_FAIRNESS,
} ClaimKind;

typedef struct {
    ClaimKind kind;
    const Expr *formula;
    const char *failure; /* a sentence for when it fails; may be nullptr for a property */
    size_t node;         /* of the diagram, to blame; or NONE */
    size_t agent;        /* to blame; or NONE */
    Position position;
} Claim;

typedef enum {
    REQUIREMENT_CHECK,
    REQUIREMENT_PROPERTY, /* has one claim */
    REQUIREMENT_ADVICE,   /* a claim that fails is a warning, and there is no verdict */
} RequirementKind;

/* What a check needs of the analysis besides a verdict on each claim. */
typedef enum {
    TREATMENT_PLAIN,
    TREATMENT_DEAD_ENDS, /* where its counterexample ends in one, say what each token waits for */
    TREATMENT_CAPACITY,  /* it has no claims: the search for room for the tokens decides it */
} Treatment;

/* It holds if all of its claims do. */
typedef struct {
    const char *name;
    RequirementKind kind;
    const char *text; /* a property's formula as written */
    Position position;
    LIST(Claim) claims;
    Treatment treatment;
} Requirement;
typedef LIST(Requirement) RequirementList;

#endif
