/* Asks Graphviz for rows, and for places within them. It is given sizes and no words. */
#include "diagram/tree.h"
#include "report/picture/layout.h"
#include "report/picture/subprocess.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 2000, MOST_ARROWS = 6000, MOST_SECONDS = 10 };
static constexpr double POINTS_PER_INCH = 72;

#define TRY_DOT "`--to dot` needs no layout, and has no limit"

/* Graphviz's decimal point is a full stop, but printf's follows the locale of the library's caller.
 */
static const char *inches(Arena *arena, double points)
{
    long hundredths = lrint(100 * points / POINTS_PER_INCH);
    return string_format(arena, "%ld.%02ld", hundredths / 100, hundredths % 100);
}

/* Graphviz breaks each cycle at the end of a search from the first node, so starts come first. */
static const char *request(const Picture *picture, const Rows *rows)
{
    const Graph *graph = picture->graph;
    Text text = {.arena = picture->arena};
    text_addf(&text,
              "digraph { splines=none nodesep=%s ranksep=0.5 nslimit=20\n"
              "node [shape=box label=\"\" fixedsize=true height=0.5]\n",
              inches(text.arena, SHAPE_SPACING));
    for (int turn = 0; turn < 2; turn++)
        for (size_t i = 0; i < graph->nodes.count; i++)
            if ((graph->nodes.items[i].in.count == 0) == (turn == 0))
                text_addf(&text, "%zu [width=%s]\n", i, inches(text.arena, rows->extent[i]));
    for (size_t i = 0; i < picture->arrows.count; i++) {
        const Arrow *arrow = &picture->arrows.items[i];
        if (arrow->kind == ARROW_MESSAGE || arrow->source == arrow->target)
            continue;
        bool is_plain = graph->nodes.items[arrow->source].out.count == 1 &&
                        graph->nodes.items[arrow->target].in.count == 1;
        text_addf(&text, "%zu -> %zu [weight=%d]\n", arrow->source, arrow->target,
                  is_plain ? 8 : 1);
    }
    text_add(&text, "}\n");
    return text_string(&text);
}

/* All nodes were given one height, so the rows are an inch apart, and count from the bottom. */
static bool read_answer(const char *answer, size_t count, Rows *rows)
{
    static const char keyword[] = "\nnode ";
    size_t placed = 0;
    for (const char *at = answer; (at = strstr(at, keyword)); placed++) {
        char *end;
        size_t node = strtoul(at + strlen(keyword), &end, 10);
        at = end;
        double x;
        double y;
        if (node >= count || !next_number(&at, &x) || !next_number(&at, &y) ||
            !(y >= 0 && y <= (double)count && fabs(x) < 1e6))
            return false;
        rows->x[node] = x * POINTS_PER_INCH;
        rows->row[node] = (size_t)y;
        rows->count = rows->row[node] >= rows->count ? rows->row[node] + 1 : rows->count;
    }
    for (size_t i = 0; i < count; i++)
        rows->row[i] = rows->count - rows->row[i];
    return placed == count;
}

LayoutFailure graphviz_place(const Picture *picture, Rows *rows)
{
    Arena *arena = picture->arena;
    size_t count = picture->graph->nodes.count;
    if (count > MOST_NODES || picture->arrows.count > MOST_ARROWS)
        return (LayoutFailure){
            string_format(arena, "it has more than %d nodes or %d edges", MOST_NODES, MOST_ARROWS),
            TRY_DOT};
    Text answer = {.arena = arena};
    char *const arguments[] = {"dot", "-Tplain", nullptr};
    FilterStatus status =
        subprocess_filter(arguments, request(picture, rows), MOST_SECONDS, &answer);
    if (status == FILTER_MISSING)
        return (LayoutFailure){"Graphviz's `dot` is not on the PATH",
                               "install Graphviz, as with `apt install graphviz`"};
    if (status == FILTER_TOO_SLOW)
        return (LayoutFailure){
            string_format(arena, "Graphviz did not lay it out in %d seconds", MOST_SECONDS),
            TRY_DOT};
    if (status == FILTER_FAILED || !read_answer(text_string(&answer), count, rows))
        return (LayoutFailure){"Graphviz's `dot` failed", "check that `dot -V` works"};
    return (LayoutFailure){};
}
