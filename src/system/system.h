/* The neutral model. Front ends build one; the engine never learns from which language.
 *
 * A system is a template: what is `per_session` exists once in each of `session_count` sessions.
 * Sessions count from 1, and 0 stands for "no session". */
#ifndef TROTH_SYSTEM_SYSTEM_H
#define TROTH_SYSTEM_SYSTEM_H

#include "logic/expr.h"

enum { SYSTEM_MAX_SESSIONS = 1000000 };

typedef enum {
    ROLE_DATA,
    ROLE_COMMITMENT, /* true once the commitment of this name has been made */
    ROLE_CONTROL,    /* where tokens and messages rest */
} VariableRole;

typedef struct {
    const char *name;
    size_t owner; /* an agent, or NONE */
    VariableRole role;
    bool per_session;
    Type type;
    int64_t low;
    int64_t high;
    StringList value_names; /* of an enumeration */
    /* For the engine's own use; see check/pointers.h and check/broadcasts.h. */
    bool is_pointer;
    bool is_broadcast;
} Variable;

typedef struct {
    const char *name;
    bool per_session;
    /* Variables. Of those that are per session, an agent that is per session sees its own
     * session's, and any other agent sees all. */
    IndexList observes;
} Agent;

/* All of a step's assignments read the state before it. If a value is out of its variable's range,
 * or two assignments give one variable different values, the step does not exist. */
typedef struct {
    size_t variable;
    /* For a variable that is per session: whose copy, where no such session means no step. nullptr
     * is the event's own session or, for an event that is not per session, each session that takes
     * part, with `self` in `value` meaning that session. */
    const Expr *session;
    const Expr *value;
} Assignment;
typedef LIST(Assignment) AssignmentList;

/* One kind of step of an interleaved system. Expressions use no modality and not EXPR_STUCK. */
typedef struct {
    bool per_session;
    const Expr *guard;
    AssignmentList assignments;
    /* If it is not per session: whether session `self` is involved, as some session is wherever
     * the guard holds. nullptr: all are. */
    const Expr *takes_part;
    IndexList tags; /* what EXPR_STEP matches */

    /* For people. */
    size_t agent;     /* or NONE */
    const char *text; /* the action's first line, or where a silent step leads */
    bool silent;
    size_t node;     /* of the diagram: the action, or where a silent step ends; or NONE */
    IndexList edges; /* of the diagram: those that the step's tokens travel, in order */
} Event;

/* In a synchronous system every component chooses an allowed action, and then all updates happen
 * at once. Component i is agent i. */
typedef struct {
    const Expr *guard;   /* may use EXPR_CHOSEN, as may the rest */
    const Expr *defined; /* where false the line is enabled but yields nothing; nullptr: true */
    AssignmentList assignments;
    Position position;
} UpdateLine;

/* Applies any one enabled line, or changes nothing if none is enabled. A variable belongs to at
 * most one update, and one that belongs to none never changes. */
typedef struct {
    IndexList variables;
    LIST(UpdateLine) lines;
} Update;

typedef struct {
    StringList actions;   /* none: the component has no choice to make and never blocks */
    const Expr **allowed; /* by action: the states in which it may be chosen */
    LIST(Update) updates;
} Component;

/* A path is fair if `response` holds infinitely often, or `request` only finitely often. One that
 * uses `self` stands for one condition per session. Neither has past or open future operators;
 * only `response` may use EXPR_STEP. Nested path quantifiers ignore fairness. */
typedef struct {
    const Expr *request; /* nullptr: always */
    const Expr *response;
    const char *text; /* the declaration that it comes from */
    Position position;
    /* Where `response` differs from what was declared, which must be nowhere; may be nullptr. */
    const Expr *discrepancy;
} Fairness;
typedef LIST(Fairness) FairnessList;

typedef enum { COMPOSE_INTERLEAVED, COMPOSE_SYNCHRONOUS } Composition;

/* How ATL reads strategies; these are MCMAS's -atlk 1, 0 and 2. */
typedef enum {
    STRATEGIES_FAIR_OUTCOMES,
    STRATEGIES_ENFORCE_FAIRNESS,
    STRATEGIES_UNIFORM,
} StrategyReading;

typedef struct {
    size_t session_count; /* at least 1 */
    /* An interleaved system's are encoded in this order, so related ones should be neighbours and
     * those that most events test should come first. See `variable_order` to depart from it. */
    LIST(Variable) variables;
    IndexList variable_order; /* a permutation of the variables; empty: as listed */
    LIST(Agent) agents;
    ExprList predicates; /* state conditions; one that is per session uses `self` */
    const Expr *initial; /* if it uses `self`, it holds of every session */
    FairnessList fairness;

    Composition composition;
    LIST(Event) events;
    LIST(Component) components;

    bool dead_ends_repeat;      /* with no action; otherwise they have no successor */
    bool unfair_start_is_error; /* otherwise an initial state with no fair path is not checked */
    StrategyReading strategies;
} System;

/* A copy that shares everything but its list of variables. */
System *system_with_own_variables(Arena *arena, const System *system);

/* A state is an array with one value per slot. */
size_t system_slot_count(const System *system);
/* `session` is ignored for a variable that is not per session. */
size_t system_slot(const System *system, size_t variable, size_t session);
size_t system_slot_variable(const System *system, size_t slot);
size_t system_slot_session(const System *system, size_t slot);
/* A variable that is not per session has spare slots, which hold 0. */
bool system_slot_is_used(const System *system, size_t slot);

/* `session` may be nullptr. */
const Expr *system_variable_expr(Arena *arena, const System *system, size_t variable,
                                 const Expr *session);
const Expr *system_self_expr(Arena *arena, const System *system);
/* EXPR_FORALL, EXPR_EXISTS or EXPR_COUNT over the session `self` of `body`. */
const Expr *system_quantify(Arena *arena, const System *system, ExprKind kind, const Expr *body);

/* Whether the event has one of the tags that an EXPR_STEP asks for. */
bool system_event_matches(const Event *event, const Expr *step);

/* "true", "3" or "joined". */
const char *system_value_text(Arena *arena, const Variable *variable, int64_t value);
/* "Master" or "Slave[2]". */
const char *system_agent_text(Arena *arena, const System *system, size_t agent, size_t session);

#endif
