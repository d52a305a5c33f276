/* PlantUML's preprocessor: includes, conditions, loops, variables and macros. */
#ifndef TROTH_DIAGRAM_PLANTUML_PREPROCESS_H
#define TROTH_DIAGRAM_PLANTUML_PREPROCESS_H

#include "diagram/plantuml/include.h"

/* What the diagrams of one file may read and make, beyond their own lines. */
enum { PREPROCESS_MAX_BYTES = 32 << 20 };
enum { PREPROCESS_MAX_INCLUDE_DEPTH = 32 };

/* Runs `lines` into `script`, and takes the bytes that it used from `*allowance`. */
void plantuml_preprocess(Includer *includer, LineList lines, size_t *allowance, Script *script);

#endif
