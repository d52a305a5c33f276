/* A picture in Graphviz's language, with a cluster for each lane. */
#include "report/picture/picture.h"

#include "report/report.h"

/* Within quotes, a backslash starts an escape and an ampersand an entity. */
static void add_escaped(Text *dot, const char *text)
{
    for (const char *at = plain_text(dot->arena, text); *at; at++) {
        if (*at == '"' || *at == '\\')
            text_add_char(dot, '\\');
        text_add_char(dot, *at);
        if (*at == '&')
            text_add(dot, "amp;");
    }
}

static void add_label(Text *dot, StringList lines)
{
    text_add(dot, "label=\"");
    for (size_t i = 0; i < lines.count; i++) {
        text_add(dot, i ? "\\n" : "");
        add_escaped(dot, lines.items[i]);
    }
    text_add(dot, "\"");
}

static void add_shape(Text *dot, const Shape *shape, size_t node)
{
    static const char *const looks[] = {
        [FIGURE_POINT] = "shape=point width=0.02",
        [FIGURE_INITIAL] = "shape=circle width=0.25 fixedsize=true fillcolor=black",
        [FIGURE_ACTION] = "shape=box style=\"rounded,filled\" fillcolor=\"#f4f8fe\"",
        [FIGURE_EVENT] = "shape=ellipse",
        [FIGURE_DIAMOND] = "shape=diamond width=0.3 height=0.3 fillcolor=\"#fffaeb\"",
        [FIGURE_QUESTION] = "shape=hexagon height=0.3 margin=0 fillcolor=\"#fffaeb\"",
        [FIGURE_BAR] = "shape=box width=1.5 height=0.06 fixedsize=true fillcolor=black",
        [FIGURE_OBJECT] = "shape=box",
        [FIGURE_SCOPE] = "shape=box style=\"rounded,bold\"",
        [FIGURE_FLOW_FINAL] = "shape=circle width=0.25 fixedsize=true",
        [FIGURE_FINAL] = "shape=doublecircle width=0.2 fixedsize=true fillcolor=black",
    };
    const char *sign = shape->figure == FIGURE_FLOW_FINAL ? "×" : shape->sign;
    text_addf(dot, "    n%zu [%s ", node, looks[shape->figure]);
    add_label(dot, sign ? (StringList){&sign, 1, 0} : shape->caption.lines);
    text_add(dot, "];\n");
}

static void add_lane(Text *dot, const Picture *picture, size_t lane, IndexList members)
{
    const char *title = picture->lanes.items[lane].title;
    if (title) {
        text_addf(dot, "  subgraph cluster_%zu {\n    ", lane);
        add_label(dot, (StringList){&title, 1, 0});
        text_addf(dot, ";\n    {node [shape=point style=invis]; top%zu; bottom%zu}\n", lane, lane);
    }
    for (size_t i = 0; i < members.count; i++)
        add_shape(dot, &picture->shapes[members.items[i]], members.items[i]);
    if (title)
        text_add(dot, "  }\n");
}

/* Unseen nodes, above all starts and below all ends, stretch each cluster to the full height. */
static void add_posts(Text *dot, const Picture *picture, const IndexList *members, bool is_top)
{
    text_add(dot, "  {rank=same;");
    for (size_t i = 0; i < picture->lanes.count; i++)
        if (members[i].count > 0)
            text_addf(dot, " %s%zu;", is_top ? "top" : "bottom", i);
    text_add(dot, "}\n");
    for (size_t i = 0; i < picture->graph->nodes.count; i++) {
        const Node *node = &picture->graph->nodes.items[i];
        size_t lane = picture->shapes[i].lane;
        if (is_top && node->in.count == 0)
            text_addf(dot, "  top%zu -> n%zu [style=invis];\n", lane, i);
        if (!is_top && node->out.count == 0)
            text_addf(dot, "  n%zu -> bottom%zu [style=invis];\n", i, lane);
    }
}

/* Words are a node in the middle of their arrow: with `newrank`, which lanes need, Graphviz leaves
 * no room for the label of an edge. */
static void add_arrow(Text *dot, const Picture *picture, size_t index)
{
    static const char *const looks[] = {
        [ARROW_FLOW] = "style=solid",
        [ARROW_MESSAGE] = "style=dashed arrowhead=empty",
        [ARROW_BOND] = "style=dotted",
        [ARROW_ORDER] = "style=invis",
    };
    const Arrow *arrow = &picture->arrows.items[index];
    const char *from = string_format(dot->arena, "n%zu", arrow->source);
    if (arrow->caption.lines.count > 0) {
        const char *words = string_format(dot->arena, "words%zu", index);
        text_addf(dot, "  subgraph %s_%zu { %s [shape=plain fontsize=10 ",
                  picture->graph->lanes.count ? "cluster" : "lane",
                  picture->shapes[arrow->source].lane, words);
        add_label(dot, arrow->caption.lines);
        text_addf(dot, "]; }\n  %s -> %s [arrowhead=none];\n", from, words);
        from = words;
    }
    text_addf(dot, "  %s -> n%zu [%s%s];\n", from, arrow->target, looks[arrow->kind],
              picture->shapes[arrow->target].figure == FIGURE_POINT ? " arrowhead=none" : "");
}

const char *picture_dot(const Picture *picture)
{
    Arena *arena = picture->arena;
    IndexList *members = ARENA_ARRAY(arena, IndexList, picture->lanes.count);
    for (size_t i = 0; i < picture->graph->nodes.count; i++)
        LIST_PUSH(arena, &members[picture->shapes[i].lane], i);
    Text dot = {.arena = arena};
    text_add(&dot, "digraph activity {\n  ");
    const char *name = picture->graph->name;
    add_label(&dot, (StringList){&name, 1, 0});
    text_add(&dot, ";\n  graph [labelloc=t newrank=true ranksep=0.25 "
                   "fontname=Helvetica color=gray];\n"
                   "  node [fontname=Helvetica fontsize=11 style=filled fillcolor=white];\n"
                   "  edge [arrowsize=0.7];\n");
    for (size_t i = 0; i < picture->lanes.count; i++)
        if (members[i].count > 0)
            add_lane(&dot, picture, i, members[i]);
    if (picture->graph->lanes.count > 0) {
        add_posts(&dot, picture, members, true);
        add_posts(&dot, picture, members, false);
    }
    for (size_t i = 0; i < picture->arrows.count; i++)
        add_arrow(&dot, picture, i);
    text_add(&dot, "}\n");
    return text_string(&dot);
}
