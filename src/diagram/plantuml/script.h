/* One diagram's text after preprocessing, which remembers where each part of it was written. */
#ifndef TROTH_DIAGRAM_PLANTUML_SCRIPT_H
#define TROTH_DIAGRAM_PLANTUML_SCRIPT_H

#include "diagram/graph.h"
#include "diagram/plantuml/scan.h"

/* The text from `offset` to the next origin was written at `position`. */
typedef struct {
    size_t offset;
    Position position;
    bool is_computed; /* a macro's value: all of it stands at the macro's name */
} Origin;

/* A line of declarations from a comment that stood at `offset`. */
typedef struct {
    size_t offset;
    LabelLine line;
} CommentLine;

/* Start one as `Script script = {.text.arena = arena}`. */
typedef struct {
    Text text; /* trimmed lines, none blank, each with its line feed */
    LIST(Origin) origins;
    LIST(CommentLine) declarations;
    const char *skipped_include; /* the last that was not fetched */
    Origin last_found;           /* spares script_position a second walk along a long line */
} Script;

/* Only computed text holds line feeds. */
void script_add(Script *script, Span text, Position position, bool is_computed);
void script_add_declaration(Script *script, Span text, Position position);

/* The hint for a line that cannot be read: `otherwise`, unless a skipped include may be why. */
const char *script_hint(const Script *script, const char *otherwise);

Position script_position(Script *script, const char *at);

/* The position just after `text`, which stands at `position` and holds no line feed. */
Position position_after(Position position, Span text);

#endif
