/* PlantUML's legacy activity syntax: a free graph, written arrow by arrow. */
#ifndef TROTH_DIAGRAM_PLANTUML_LEGACY_H
#define TROTH_DIAGRAM_PLANTUML_LEGACY_H

#include "diagram/plantuml/reader.h"

void plantuml_read_legacy(Reader *reader);

#endif
