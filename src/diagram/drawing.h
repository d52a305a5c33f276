/* What the readers of modelling tools' files share as they turn a drawing into a graph. */
#ifndef TROTH_DIAGRAM_DRAWING_H
#define TROTH_DIAGRAM_DRAWING_H

#include "diagram/tree.h"

/* Limits on inlining, by which a small file can stand for a huge graph. */
enum { DRAWING_MAX_NODES = 500000, DRAWING_MAX_DEPTH = 100 };

/* Refuses a graph that has passed those limits. */
void drawing_check_size(Arena *arena, Diagnostics *diagnostics, size_t node_count, size_t depth,
                        Position position);

/* Where edges enter and leave the nodes that stand for one drawn shape. */
typedef struct {
    size_t entry;
    size_t exit;
} Ports;

/* Adds a node that the file does not draw, in the lane and region of `beside`. */
size_t drawing_imply(Arena *arena, Graph *graph, NodeKind kind, size_t beside);
size_t drawing_connect(Arena *arena, Graph *graph, size_t source, size_t target);
size_t drawing_add_region(Arena *arena, Graph *graph, RegionKind kind, const char *name,
                          size_t parent);

/* Makes `body` repeat while `condition`, which may be empty, allows it. */
Ports drawing_repeat(Arena *arena, Graph *graph, Ports body, Label condition, bool at_least_once);

/* The lane of that name, which is added if `lanes` does not have it. `lanes` is in `arena`. */
size_t drawing_lane(Arena *arena, Graph *graph, Map *lanes, Lane lane);

/* Whether the centre of `inner` lies in `outer`, and `outer` is the larger. */
bool box_holds(Box outer, Box inner);
double box_area(Box box);

/* A copy with each run of blanks and line breaks as one space, and none at the ends. */
const char *one_line(Arena *arena, const char *text);
/* The lines of a label that come before its first effect, as one; nullptr unless they are several.
 */
const char *label_whole_name(Arena *arena, Label label);
/* Appends a guard as one line, in brackets. A blank one adds nothing. */
void label_append_guard(Arena *arena, Label *label, Value guard);
/* Appends the rest of a note whose first line is `troth`. */
void label_append_declarations(Arena *arena, Label *declarations, Value note);

#endif
