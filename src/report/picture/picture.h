/* A diagram as it is to be drawn. Lengths are pixels, from the top left.
 *
 * picture.c chooses the figures and their words. Their places come from the file (drawn.c) or, if
 * it gives none, from Graphviz (graphviz.c); rows.c then sorts them into swimlanes, and routes.c
 * leads the arrows round them. */
#ifndef TROTH_REPORT_PICTURE_PICTURE_H
#define TROTH_REPORT_PICTURE_PICTURE_H

#include "protocol/spec.h"

enum { LANE_TITLE_DEPTH = 32, FONT_SIZE = 13, SMALL_FONT_SIZE = 11 };

typedef enum {
    FIGURE_POINT, /* nothing is drawn */
    FIGURE_INITIAL,
    FIGURE_ACTION,
    FIGURE_EVENT,
    FIGURE_END_EVENT,
    FIGURE_DIAMOND,
    FIGURE_QUESTION, /* a decision that is wide enough for its text */
    FIGURE_BAR,
    FIGURE_OBJECT,
    FIGURE_SCOPE,
    FIGURE_FLOW_FINAL,
    FIGURE_FINAL,
} Figure;

/* Text that is broken into lines. */
typedef struct {
    StringList lines;
    size_t first_effect; /* the lines from this one on are effects, or NONE */
    double font_size;
    double width;
    double height;
} Caption;

typedef struct {
    Figure figure;
    const char *sign; /* inside a gateway, or nullptr */
    Caption caption;
    Point caption_at; /* its centre */
    Box box;
    size_t lane;
} Shape;

typedef enum {
    ARROW_FLOW,
    ARROW_MESSAGE,
    ARROW_BOND,  /* from a scope to its start, or from an action to its boundary event */
    ARROW_ORDER, /* not drawn: what follows a scope stands below its body */
} ArrowKind;

typedef struct {
    ArrowKind kind;
    size_t source;
    size_t target;
    Caption caption;
    Point caption_at;
    LIST(Point) route; /* empty: not drawn */
} Arrow;

typedef struct {
    const char *title;
    Box box;       /* width 0: not drawn */
    bool is_lying; /* its title is at the left, not on top */
} Swimlane;

typedef struct {
    Arena *arena;
    const Graph *graph;
    Shape *shapes;      /* by node */
    LIST(Arrow) arrows; /* by edge, and then those that are no edge */
    LIST(Swimlane) lanes;
} Picture;

/* Everything but the places. */
Picture *picture_new(Arena *arena, const Spec *spec);

/* Why a picture has no places. `reason` is nullptr if it has. */
typedef struct {
    const char *reason;
    const char *hint;
} LayoutFailure;

LayoutFailure picture_lay_out(Picture *picture);

/* Needs no places. */
const char *picture_dot(const Picture *picture);

/* An <svg> element, with its style inside. Each node's group has the attribute data-node, and each
 * edge's data-edge. */
const char *picture_svg(const Picture *picture);

#endif
