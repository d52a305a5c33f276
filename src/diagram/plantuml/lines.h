/* A PlantUML file as lines: where its diagrams are, and what is left of them without comments. */
#ifndef TROTH_DIAGRAM_PLANTUML_LINES_H
#define TROTH_DIAGRAM_PLANTUML_LINES_H

#include "diagram/plantuml/script.h"

typedef struct {
    Span text; /* trimmed */
    Position position;
    bool is_declaration; /* from a comment whose first line is `troth` */
    bool continues;      /* it ended with a backslash */
} Line;
typedef LIST(Line) LineList;

/* The text between `@startuml` and `@enduml`, or in a Markdown fence that names PlantUML. */
typedef struct {
    Span tag;  /* `uml` in `@startuml` */
    Span name; /* what follows the tag */
    Position position;
    LineList lines;
} Section;
typedef LIST(Section) SectionList;

/* Whether this is the line with which a note or comment starts declarations. */
bool is_declarations_heading(Span line);

/* Whether some line would start a section. */
bool plantuml_marks_diagram(const Source *source);

/* The marked sections of a file, which may be none. */
SectionList plantuml_find_sections(Arena *arena, Diagnostics *diagnostics, const Source *source);

/* All of a file as one section. */
Section plantuml_whole_file(Arena *arena, Diagnostics *diagnostics, const Source *source);

#endif
