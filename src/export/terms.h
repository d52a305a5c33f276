/* Expressions in the forms that ISPL has: sums and products of integer variables, comparisons of
 * those, `variable = value` for the other types, connectives and modalities. They are simplified as
 * they are built, and equal ones are one pointer. */
#ifndef TROTH_EXPORT_TERMS_H
#define TROTH_EXPORT_TERMS_H

#include "logic/rewrite.h"
#include "system/system.h"

/* Start one with the first two members. */
typedef struct {
    Arena *arena;
    const System *system; /* with one session; its variables may grow */
    Map by_shape;
    ExprList all;
    Map meaning_by_term;
    StringList meanings;
} Terms;

const Expr *term_make(Terms *terms, Expr shape);
const Expr *term_int(Terms *terms, int64_t value);
const Expr *term_variable(Terms *terms, size_t variable);
const Expr *term_is(Terms *terms, size_t variable, int64_t value);
/* A sum, difference, product or comparison. */
const Expr *term_apply(Terms *terms, ExprKind kind, const Expr *left, const Expr *right);

const Expr *term_not(Terms *terms, const Expr *operand);
const Expr *term_all(Terms *terms, ExprList operands);
const Expr *term_any(Terms *terms, ExprList operands);
const Expr *term_and(Terms *terms, const Expr *left, const Expr *right);
const Expr *term_or(Terms *terms, const Expr *left, const Expr *right);
const Expr *term_implies(Terms *terms, const Expr *left, const Expr *right);
const Expr *term_if(Terms *terms, const Expr *condition, const Expr *then, const Expr *otherwise);

/* A temporal operator or a path quantifier; `right` is nullptr for one that takes one operand. */
const Expr *term_modal(Terms *terms, ExprKind kind, const Expr *left, const Expr *right);
const Expr *term_infinitely_often(Terms *terms, const Expr *formula);
/* `original`, a connective or a modality, with other operands. */
const Expr *term_rebuild(Terms *terms, const Expr *original, ExprList operands);

const Expr *term_rewrite_operands(Terms *terms, const Expr *term, Rewrite *rewrite, void *context);

/* `condition`, given the truth of one of the atoms that its connectives join. */
const Expr *term_assuming(Terms *terms, const Expr *condition, const Expr *atom, bool holds);

/* What a term stands for, in the user's words. The first that is given stays; nullptr if none was.
 */
const Expr *term_explain(Terms *terms, const Expr *term, const char *meaning);
const char *term_meaning(const Terms *terms, const Expr *term);

#endif
