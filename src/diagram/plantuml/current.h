/* PlantUML's current activity syntax, in which nested blocks imply the arrows. */
#ifndef TROTH_DIAGRAM_PLANTUML_CURRENT_H
#define TROTH_DIAGRAM_PLANTUML_CURRENT_H

#include "diagram/plantuml/reader.h"

void plantuml_read_current(Reader *reader);

#endif
