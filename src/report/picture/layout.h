/* The stages that give a picture its places. */
#ifndef TROTH_REPORT_PICTURE_LAYOUT_H
#define TROTH_REPORT_PICTURE_LAYOUT_H

#include "report/picture/picture.h"

static constexpr double SHAPE_SPACING = 22;

static inline Point box_centre(Box box)
{
    return (Point){box.x + box.width / 2, box.y + box.height / 2};
}

static inline Box box_around(Point centre, double width, double height)
{
    return (Box){centre.x - width / 2, centre.y - height / 2, width, height};
}

/* The least box that holds both. One of width 0 is empty. */
Box box_union(Box left, Box right);

/* By node: the innermost scope that runs it, or NONE. */
const size_t *picture_scopes(const Picture *picture);

/* Takes the places from the file. Returns false, with nothing changed, if it gives too few. */
bool drawn_place(Picture *picture);

/* Shapes in rows, from the top. The first row is 1, which leaves room for arrows above it. */
typedef struct {
    size_t count;
    size_t *row;    /* by node */
    double *x;      /* by node: its centre */
    double *extent; /* by node: the width of its shape, or of the words above it */
} Rows;

/* Fills in the rest of `rows` from its extents, with no regard to the borders of lanes. */
LayoutFailure graphviz_place(const Picture *picture, Rows *rows);

/* Moves each shape sideways into its lane. Sets the left and the width of shapes and lanes. */
void rows_fill_lanes(Picture *picture, Rows *rows);

/* Routes the arrows, and sets the tops and heights, which depend on the room that they take. */
void routes_draw(Picture *picture, const Rows *rows);

#endif
