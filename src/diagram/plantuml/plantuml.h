/* Reads the activity diagrams in PlantUML text. docs/plantuml.md says what each construct means. */
#ifndef TROTH_DIAGRAM_PLANTUML_PLANTUML_H
#define TROTH_DIAGRAM_PLANTUML_PLANTUML_H

#include "diagram/read.h"

/* If there are none, `*holds` says what the text holds instead. */
GraphList plantuml_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                        const ReadOptions *options, const char **holds);

#endif
