/* MCMAS decides CTL several times faster than CTL*, so quantifiers are moved inward where that is
 * exact: `A G (X a -> F X b)` becomes `AX AG (a -> AF b)`. */
#ifndef TROTH_EXPORT_CTL_H
#define TROTH_EXPORT_CTL_H

#include "export/terms.h"

/* A path quantifier over `path`, which has no past operator and no EXPR_STEP. */
const Expr *term_quantified(Terms *terms, ExprKind quantifier, const Expr *path);

#endif
