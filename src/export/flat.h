/* A system with its sessions written out, as ISPL needs it, and the means to translate expressions
 * about the original into terms about it. */
#ifndef TROTH_EXPORT_FLAT_H
#define TROTH_EXPORT_FLAT_H

#include "export/terms.h"

/* What something in the flat system is a copy of. */
typedef struct {
    size_t index;   /* in the original; NONE for what the export added */
    size_t session; /* 0 if the original is not per session */
} Origin;
typedef LIST(Origin) OriginList;

typedef struct {
    const Expr *when;
    const Expr *value;
} Case;
/* Exactly one case applies in any state. A value is a constant unless it is an integer. */
typedef LIST(Case) CaseList;

/* Where `when` holds, the variable takes the value; where none of its effects applies, it stays. */
typedef struct {
    size_t variable;
    const Expr *when;
    const Expr *value;
} Effect;
typedef LIST(Effect) EffectList;

typedef struct {
    Origin origin; /* NONE for the repetition of a dead end, which is the last */
    size_t agent;
    const Expr *guard;
    EffectList effects;
} FlatEvent;

typedef struct {
    Arena *arena;
    const System *original;
    /* Variables and agents only. In terms, a step's tags are indexes into `events`. */
    System system;
    Terms terms;
    OriginList variable_origins;
    OriginList agent_origins;
    size_t *variable_of_slot;
    size_t *first_copy_of_agent;
    LIST(FlatEvent) events;
    const Expr *initial;
    const Expr *stuck;
    ExprMemo *translated; /* by session */
} Flat;

Flat *flat_new(Arena *arena, const System *original);

/* `self` is a session, or 0 if the expression does not use it. */
const Expr *flat_condition(Flat *flat, const Expr *condition, size_t self);
CaseList flat_number(Flat *flat, const Expr *number, size_t self);
/* Which session an operand names, or 0 for none. nullptr is `self`. */
CaseList flat_session(Flat *flat, const Expr *session, size_t self);

size_t flat_agent(const Flat *flat, size_t agent, size_t session);

#endif
