/* Turns syntax into typed expressions. A scope knows the logic's own words, constants and defines,
 * and asks a front end's vocabulary about every other name. */
#ifndef TROTH_LOGIC_SCOPE_H
#define TROTH_LOGIC_SCOPE_H

#include "logic/parser.h"

/* Of one formula, with its defines and commitments written out. */
enum { SCOPE_MAX_NODES = 1000000 };

typedef struct {
    const Expr *expr;
    const StringList *values; /* of an enumeration */
} Term;

typedef struct Scope Scope;

/* Each callback may call back into the scope, and may refuse what it is given. */
typedef struct {
    void *context;
    /* What a SYNTAX_NAME means, or a nullptr expression if it is not known. The scope applies the
     * name's index and records its text. */
    Term (*name)(void *context, Scope *scope, const Syntax *name);
    /* Appends an EXPR_AGENT for the agent of this name, or for each member of the group, as session
     * `self` has them. Returns false if the name is neither. */
    bool (*agents)(void *context, Scope *scope, const char *name, ExprList *agents);
    /* Appends what a misspelt name may have meant, as a user would write it. */
    void (*list_names)(void *context, Scope *scope, StringList *names);
    bool has_strategies; /* whether `<group> F p` means anything */
    /* A hint for a name that means nothing where it stands, or nullptr. May itself be nullptr. */
    const char *(*advise)(void *context, Scope *scope, const Syntax *name);
} Vocabulary;

/* A formula that is declared under a name and used elsewhere. Start one with its first fields. */
typedef struct {
    const Token *name;
    const Syntax *body;
    bool is_constant;

    bool is_expanding;
    Term known;
    size_t node_count;
} Definition;

/* Start one with its first three fields, and the rest zero. */
struct Scope {
    Arena *arena;
    Diagnostics *diagnostics;
    Vocabulary vocabulary;
    size_t session_count; /* 0: there is no community */

    LIST(Definition) definitions;
    Map definition_by_name;
    const struct Binding *bindings;
    size_t binder_count;
    size_t depth;
    size_t node_count;
};

/* Adds a constant or a define. Its body is read when it is used, so order does not matter. */
void scope_define(Scope *scope, const Token *name, const Syntax *body, bool is_constant);
/* nullptr if there is none. */
Definition *scope_find(const Scope *scope, const char *name);
/* Reads every constant and define, so that a fault is found even in one that nothing uses. */
void scope_check_definitions(Scope *scope);

/* Makes a scope usable again after it has refused a formula, if its definitions are sound. */
void scope_recover(Scope *scope);

Term scope_term(Scope *scope, const Syntax *syntax);
/* Something true or false. */
const Expr *scope_formula(Scope *scope, const Syntax *syntax);
/* A value of the same type as `like`, for comparing with it or assigning to it. A value of another
 * enumeration is matched by name, and is -1 where `like` has no such name. */
const Expr *scope_value_like(Scope *scope, const Syntax *syntax, Term like);
/* An EXPR_CONSTANT: a number, or true or false. */
const Expr *scope_constant(Scope *scope, const Syntax *syntax);
int64_t scope_constant_number(Scope *scope, const Syntax *syntax);

/* The meaning of a definition's body, which sees no enclosing quantifier's variable. */
Term scope_expand(Scope *scope, Definition *definition);

/* `Slave[s]` for the `s` of an enclosing `forall s in Slave`; any other syntax as it is. */
const Syntax *scope_spell_out_agent(const Scope *scope, const Syntax *agent);

/* The session that an index names. */
const Expr *scope_session(Scope *scope, const Syntax *index);
/* `expr`, which is about session `self`, for the session that `index` names instead. */
const Expr *scope_in_session(Scope *scope, const Expr *expr, const Syntax *index);

/* `A formula` or `E formula`, over the range of paths that its shape calls for. */
const Expr *scope_quantify_paths(Scope *scope, ExprKind kind, const Expr *formula);

/* Refuses a term, written as `syntax`, that has another type. */
const Expr *scope_require_type(const Scope *scope, const Syntax *syntax, Term term, Type type);
/* Refuses `syntax` if what it stands for is too deep or too large. */
void scope_require_depth(const Scope *scope, const Syntax *syntax, size_t depth);
/* Refuses a name that is one of the logic's own words. */
void scope_require_unreserved(const Scope *scope, const Token *name);

/* Refuses a name that is not a known `what`, with the nearest of `candidates` as the hint. */
[[noreturn]] void scope_fail_unknown(const Scope *scope, const Token *name, const char *what,
                                     StringList candidates, const char *other_hint);
[[noreturn]] void scope_fail_repeated(const Scope *scope, const Token *name, const Token *earlier);

#endif
