/* The half of a scope that deals with names; typing.c has the half that deals with operators. */
#ifndef TROTH_LOGIC_NAMES_H
#define TROTH_LOGIC_NAMES_H

#include "logic/scope.h"

typedef struct Binding {
    const char *name;
    size_t binder;
    const Token *community; /* the agent after `in` */
    const struct Binding *outer;
} Binding;

/* What a SYNTAX_NAME means; the expression is nullptr if nothing has that name. */
Term names_find(Scope *scope, const Syntax *syntax);
[[noreturn]] void names_fail_unknown(Scope *scope, const Syntax *name);

/* `<group> goal`. */
const Expr *names_coalition(Scope *scope, const Expr *goal, const Syntax *group);

/* Refuses a name that is not a replicated agent's. */
void names_require_community(Scope *scope, const Token *agent);

/* `expr` as the atom that `syntax` spells. */
const Expr *names_mark_written(Scope *scope, const Syntax *syntax, const Expr *expr);

#endif
