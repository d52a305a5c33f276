/* Expressions and formulae: one immutable tree, with shared subtrees, for every input language.
 *
 * Every value is an integer: false and true are 0 and 1, and an enumeration's values count from 0.
 * Every operator is total, so a language with partial ones adds its own guards. */
#ifndef TROTH_LOGIC_EXPR_H
#define TROTH_LOGIC_EXPR_H

#include "base/source.h"

/* Readers refuse deeper trees, so that passes may recurse. Long chains of `and` and `or` are flat.
 */
enum { EXPR_MAX_DEPTH = 5000 };

/* Readers refuse an expression whose bounds reach this magnitude, so arithmetic cannot overflow. */
#define EXPR_MAX_MAGNITUDE (INT64_C(1) << 62)

typedef enum { TYPE_BOOL, TYPE_INT, TYPE_ENUM } Type;

/* Where an operator takes a session, that is an integer from 1. Leaving it out means `self`. */
typedef enum {
    EXPR_CONSTANT,  /* `low`; `text` names an enumeration's value */
    EXPR_VARIABLE,  /* variable `id` [of a session]; its lowest value if there is no such session */
    EXPR_PREDICATE, /* the system's predicate `id` [in a session] */
    EXPR_SELF,      /* the session that an event, a fairness condition or a property is about */
    EXPR_BOUND,     /* the session that the enclosing quantifier with this `id` has reached */
    EXPR_CHOSEN, /* component `id` chose action `action`; only in a synchronous system's updates */
    EXPR_STUCK,  /* the system has no step from this state */

    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,    /* rounds down; x / 0 is 0 */
    EXPR_REMAINDER, /* x - y * (x / y), except that x % 0 is 0 */
    EXPR_IF,        /* condition, then, otherwise; over values that are not formulae */

    EXPR_EQUAL, /* comparisons take values that are not formulae; see EXPR_IFF */
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,

    EXPR_NOT,
    EXPR_AND, /* any number of operands */
    EXPR_OR,
    EXPR_IMPLIES,
    EXPR_IFF,

    EXPR_FORALL, /* over all sessions; binds `id` in its operand */
    EXPR_EXISTS,
    EXPR_COUNT,

    /* The next step is an event with one of `ids` among its tags [, of a session]. An event that is
     * not per session counts for every session in which its `takes_part` holds. */
    EXPR_STEP,
    EXPR_NEXT,
    EXPR_EVENTUALLY,
    EXPR_ALWAYS,
    EXPR_UNTIL,
    EXPR_WEAK_UNTIL,
    EXPR_SO,
    EXPR_PREVIOUSLY,
    EXPR_ONCE,
    EXPR_SO_FAR,
    EXPR_SINCE,

    EXPR_ALL_PATHS, /* `id` is a PathRange */
    EXPR_SOME_PATH,

    /* The formula, then EXPR_AGENT operands. A path formula is read under A. */
    EXPR_EVERYONE_KNOWS, /* K is this with one agent */
    EXPR_DISTRIBUTED_KNOWLEDGE,
    EXPR_COMMON_KNOWLEDGE,
    /* ATL: X, F, G or U over state formulae, then EXPR_AGENT operands. */
    EXPR_CAN_ENFORCE,
    /* Its operand holds in every reachable fair state. ISPL's O(i, f) is this of `green -> f`. */
    EXPR_EVERYWHERE,
    /* Agent `id` [of a session]. For a replicated agent, session 0 means all of its copies. */
    EXPR_AGENT,

    /* Means its operand. It marks an atom as the user wrote it, `text`, around its expansion. `id`
     * is a WrittenKind. */
    EXPR_WRITTEN,
} ExprKind;

typedef enum {
    WRITTEN_ATOM,
    WRITTEN_DEFINE, /* its operand is in the user's words too */
    WRITTEN_ACT,    /* an action formula; its operand is `step and F- (made and E content)` */
} WrittenKind;

/* The two differ only where a dead end has no successor. */
typedef enum {
    PATHS_INFINITE,
    PATHS_MAY_END, /* CTL's reading of one future operator over state formulae */
} PathRange;

/* What occurs anywhere in a tree, except where noted. */
typedef enum {
    USES_STATE = 1 << 0,    /* a variable, a predicate or EXPR_STUCK */
    USES_SELF = 1 << 1,     /* `self`, or a session's name with no session given */
    USES_IDENTITY = 1 << 2, /* a session's number in any role but as the index `self` or `s` */
    USES_PAST = 1 << 3,
    USES_MODALITY = 1 << 4,    /* any operator from EXPR_STEP to EXPR_EVERYWHERE */
    USES_OPEN_STEP = 1 << 5,   /* EXPR_STEP outside every path quantifier and knowledge operator */
    USES_OPEN_FUTURE = 1 << 6, /* likewise X, F, G, U, W or `so` */
    USES_BRANCHING = 1 << 7,   /* any operator from EXPR_ALL_PATHS to EXPR_EVERYWHERE */
    USES_CHOICE = 1 << 8,      /* EXPR_CHOSEN */
} ExprUses;

typedef struct Expr Expr;
typedef LIST(const Expr *) ExprList;

struct Expr {
    ExprKind kind;
    Type type;
    unsigned uses;
    unsigned depth;
    int64_t low; /* the value always lies in low..high */
    int64_t high;
    size_t id;
    size_t action;
    bool per_session; /* a variable, predicate, step or agent that belongs to a session */
    IndexList ids;
    size_t count;
    const Expr *const *operands;
    const char *text; /* as the user wrote it; may be nullptr */
    Position position;
};

/* Copies `shape` and its operand array, and works out `uses` and `depth`; also `type`, `low` and
 * `high`, except that constants, variables, sessions and EXPR_COUNT bring their own. It simplifies
 * nothing. Bounds saturate at EXPR_MAX_MAGNITUDE. */
const Expr *expr_make(Arena *arena, Expr shape);

/* `original` with other operands, as many as it has. */
const Expr *expr_rebuild(Arena *arena, const Expr *original, const Expr *const *operands);

const Expr *expr_bool(bool value);
const Expr *expr_int(Arena *arena, int64_t value);
const Expr *expr_unary(Arena *arena, ExprKind kind, const Expr *operand);
const Expr *expr_binary(Arena *arena, ExprKind kind, const Expr *left, const Expr *right);
const Expr *expr_written(Arena *arena, const char *text, Position position, const Expr *meaning);

/* These fold constants away, for formulae that a program builds. */
const Expr *expr_not(Arena *arena, const Expr *operand);
const Expr *expr_and(Arena *arena, const Expr *left, const Expr *right);
const Expr *expr_or(Arena *arena, const Expr *left, const Expr *right);
const Expr *expr_all(Arena *arena, const Expr *const *operands, size_t count);
const Expr *expr_any(Arena *arena, const Expr *const *operands, size_t count);
const Expr *expr_if(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise);

/* Skips EXPR_WRITTEN. */
const Expr *expr_meaning(const Expr *expr);

bool expr_is_constant(const Expr *expr, int64_t value);

/* `forall`, `exists` or `count`. */
bool expr_is_binder(const Expr *expr);
bool expr_is_past_operator(const Expr *expr);
/* Whether the truth of a formula depends on the path taken from here. */
bool expr_is_path_formula(const Expr *expr);

/* Whether this is the operand of `not`, or the left of `->`. */
bool expr_negates_operand(const Expr *expr, size_t index);

/* The session operand of a variable, predicate, step or agent; nullptr for `self` or for none. */
const Expr *expr_session(const Expr *expr);

/* The value of an arithmetic operator or a comparison. */
int64_t expr_apply(ExprKind kind, int64_t left, int64_t right);

/* `expr` with `session` for `self`, written or implied. Binders that occur free in `session` must
 * not be bound in `expr`. */
const Expr *expr_in_session(Arena *arena, const Expr *expr, const Expr *session);

/* `expr` with `session` for the sessions that quantifier `binder` binds. */
const Expr *expr_bind(Arena *arena, const Expr *expr, size_t binder, const Expr *session);

#endif
