/* PlantUML does not say which kind of diagram a text is; its first telling line does. */
#ifndef TROTH_DIAGRAM_PLANTUML_KIND_H
#define TROTH_DIAGRAM_PLANTUML_KIND_H

#include "diagram/plantuml/reader.h"

typedef enum { SYNTAX_CURRENT, SYNTAX_LEGACY, SYNTAX_OTHER } Syntax;

/* For SYNTAX_OTHER, `*holds` becomes a phrase such as "a class diagram", or NULL. */
Syntax plantuml_tell_syntax(Reader reader, const char **holds);

/* The same phrase for what follows `@start`; NULL for `uml`. */
const char *plantuml_describe_tag(Arena *arena, Span tag);

#endif
