/* PlantUML does not say which kind of diagram a text is; its first telling line does. */
#ifndef TROTH_DIAGRAM_PLANTUML_KIND_H
#define TROTH_DIAGRAM_PLANTUML_KIND_H

#include "diagram/plantuml/reader.h"

typedef enum { DIALECT_CURRENT, DIALECT_LEGACY, DIALECT_OTHER } Dialect;

/* For DIALECT_OTHER, `*holds` becomes a phrase such as "a class diagram", or nullptr. */
Dialect plantuml_tell_dialect(Reader reader, const char **holds);

/* The same phrase for what follows `@start`; nullptr for `uml`. */
const char *plantuml_describe_tag(Arena *arena, Span tag);

#endif
