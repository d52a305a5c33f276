#include "diagram/plantuml/legacy.h"

#include <string.h>

static const char QUOTES[] = "\"|\u201c|\u201d";

/* One end of an arrow, as written. */
typedef struct {
    NodeKind kind;
    const char *start;
    Span code; /* the same code is the same node; a decision may have none */
    Span text;
    Span partition;
} Mention;

typedef struct {
    const char *start;
    Span label; /* with its brackets */
    bool is_hidden;
} Arrow;

/* What holds the nodes that are first named between a `{` and its `}`. */
typedef struct {
    size_t lane;
    size_t region;
    size_t scope; /* the inner activity that this brace opens; NONE for a partition */
} Group;

typedef struct {
    Reader *reader;
    Map nodes;
    Map lanes;
    LIST(Group) groups;  /* the open ones */
    IndexList decisions; /* those whose `endif` is still to come */
    size_t last;         /* where an arrow with no source starts */
    Branch branch;       /* of such an arrow */
} Legacy;

static const char *scan_code(const char *at)
{
    const char *end = scan_word(at);
    while (end > at && *end == '.' && scan_is_word(end[1]))
        end = scan_word(end + 1);
    return end;
}

static bool take_code(const char **at, Span *code)
{
    *code = (Span){*at, scan_code(*at)};
    *at = scan_blanks(code->end);
    return span_length(*code) > 0;
}

/* Text in quotes may run over several lines, and `""` in it is Creole. */
static bool take_quoted(const char **at, Span *text)
{
    const char *next = *at;
    if (!scan_take(&next, QUOTES))
        return false;
    for (text->start = next; *next; next++) {
        const char *after = next;
        if (!scan_take(&after, QUOTES))
            continue;
        if (*scan_styling(after) == '\n' ||
            scan_sees(scan_styling(after), "as|in|then|if|-|.|{|[")) {
            text->end = next;
            *at = after;
            return true;
        }
    }
    return false;
}

static const char *skip_arrow_style(const char *at, Arrow *arrow)
{
    if (*at != '[')
        return at;
    Span style = {at, at + strcspn(at, "]\n")};
    arrow->is_hidden |= span_find(style, "hidden") != nullptr;
    return style.end + (*style.end == ']');
}

/* `-->`, `..>`, `-left->` or `-[#red]->` */
static bool take_arrow(const char **at, Arrow *arrow)
{
    const char *next = *at + strspn(*at, "-.");
    if (next == *at)
        return false;
    next = skip_arrow_style(next, arrow);
    scan_take(&next, "left|right|up|down|le|ri|do|l|r|u|d|*");
    next = skip_arrow_style(next, arrow);
    next += strspn(next, "-.");
    if (!scan_take(&next, ">"))
        return false;
    *at = next;
    return true;
}

static void take_arrow_label(const char **at, Arrow *arrow)
{
    size_t depth = 0;
    for (const char *next = *at; **at == '[' && *next != '\n'; next++) {
        depth += *next == '[';
        if (*next == ']' && --depth == 0) {
            arrow->label = (Span){*at, next + 1};
            *at = scan_blanks(next + 1);
            return;
        }
    }
}

static bool take_decision(const char **at, Mention *mention)
{
    const char *next = *at;
    if (!scan_take(&next, "if"))
        return false;
    *mention = (Mention){.kind = NODE_DIAMOND, .start = *at};
    if (take_quoted(&next, &mention->text)) {
        if (scan_take(&next, "as"))
            take_code(&next, &mention->code);
        scan_take(&next, "then");
    } else {
        mention->text = scan_line(next);
        next = mention->text.end;
        if (span_length(mention->text) >= 4 && scan_sees(next - 4, "then"))
            mention->text.end -= 4;
    }
    *at = next;
    return true;
}

/* `star` is what `(*)` means on this side of the arrow. */
static bool take_node(const char **at, NodeKind star, Mention *mention)
{
    *mention = (Mention){.kind = NODE_ACTION, .start = *at};
    if (scan_take(at, "(*")) {
        mention->kind = star;
        *at = scan_word(*at);
        return scan_take(at, ")");
    }
    if (scan_sees(*at, "==")) {
        mention->kind = NODE_BAR;
        *at += strspn(*at, "=");
        mention->text = mention->code = span_trim((Span){*at, *at + strcspn(*at, "=\n")});
        *at = scan_blanks(mention->code.end);
        *at += strspn(*at, "=");
        return span_length(mention->code) > 0;
    }
    if (!take_quoted(at, &mention->text)) {
        bool has_code = take_code(at, &mention->code);
        mention->text = mention->code;
        return has_code;
    }
    mention->code = mention->text;
    return !scan_take(at, "as") || take_code(at, &mention->code);
}

/* What may follow an arrow's target: styling, and `in Partition`. */
static bool take_target_suffix(const char **at, Mention *mention)
{
    const char *next = scan_styling(*at);
    Span partition = {};
    if (scan_take(&next, "in") && !take_quoted(&next, &partition) && !take_code(&next, &partition))
        return false;
    next = scan_styling(next);
    if (*next != '\n')
        return false;
    mention->partition = partition;
    *at = next;
    return true;
}

/* A target needs no quotes, and is then the rest of the line. */
static bool take_target(const char **at, Mention *mention)
{
    const char *start = *at;
    if (take_decision(at, mention))
        return **at == '\n';
    if (scan_take(at, "{")) {
        *mention = (Mention){.kind = NODE_SCOPE, .start = start};
        return **at == '\n';
    }
    if (take_node(at, NODE_ACTIVITY_FINAL, mention) && take_target_suffix(at, mention))
        return true;
    if (!scan_is_word(*start))
        return false;
    *at = start;
    while (!(strchr(" \n", **at) && take_target_suffix(at, mention)))
        mention->text.end = *at = scan_styling(*at) > *at ? scan_styling(*at) : *at + 1;
    mention->code = mention->text;
    return true;
}

static size_t find_lane(Legacy *legacy, Span text)
{
    Reader *reader = legacy->reader;
    Label label = {};
    reader_add_label(reader, &label, text);
    const char *name = label_joined(reader->arena, label);
    if (*name && map_get(&legacy->lanes, name) == NONE) {
        map_put(reader->scratch, &legacy->lanes, name, reader->graph.lanes.count);
        LIST_PUSH(reader->arena, &reader->graph.lanes,
                  (Lane){.name = name, .position = label.items[0].position});
    }
    return map_get(&legacy->lanes, name);
}

/* A line break is the same text however it is written. */
static const char *node_key(Arena *arena, Span code)
{
    Text key = {.arena = arena};
    for (const char *at = code.start; at < code.end; at++)
        text_add_bytes(&key, *at == '\n' ? "\\n" : at, *at == '\n' ? 2 : 1);
    return text_string(&key);
}

static Group innermost_group(const Legacy *legacy)
{
    size_t count = legacy->groups.count;
    return count ? legacy->groups.items[count - 1] : (Group){NONE, NONE, NONE};
}

/* A node's first mention gives its kind, its text and its group. Each inner activity has a `(*)` of
 * its own. */
static size_t find_node(Legacy *legacy, const Mention *mention)
{
    Reader *reader = legacy->reader;
    const char *key = node_key(reader->scratch, mention->code);
    Group group = innermost_group(legacy);
    if (mention->kind == NODE_INITIAL || mention->kind == NODE_ACTIVITY_FINAL)
        key = string_format(reader->scratch, "(*) %d %zu", mention->kind, group.region);
    size_t index = *key ? map_get(&legacy->nodes, key) : NONE;
    if (index != NONE)
        return index;
    index = graph_add_node(reader->arena, &reader->graph, mention->kind,
                           reader_position(reader, mention->start));
    map_put(reader->scratch, &legacy->nodes, key, index);
    Node *node = &reader->graph.nodes.items[index];
    reader_add_label(reader, &node->label, mention->text);
    node->lane = mention->partition.start ? find_lane(legacy, mention->partition) : group.lane;
    node->region = group.region;
    reader->graph.drawn_actions += mention->kind == NODE_ACTION;
    return index;
}

static void add_edge(Legacy *legacy, size_t source, size_t target, const Arrow *arrow)
{
    Reader *reader = legacy->reader;
    Position position = reader_position(reader, arrow->start);
    if (source == NONE)
        diagnostics_fail(reader->diagnostics, position, "start the first arrow with (*)",
                         "nothing comes before this arrow");
    if (arrow->is_hidden)
        return;
    size_t index = graph_add_edge(reader->arena, &reader->graph, source, target, position);
    Edge *edge = &reader->graph.edges.items[index];
    edge->branch = source == legacy->last ? legacy->branch : BRANCH_PLAIN;
    reader_add_label(reader, &edge->label, arrow->label);
}

static void open_inner_activity(Legacy *legacy, size_t scope)
{
    Reader *reader = legacy->reader;
    Graph *graph = &reader->graph;
    Group outer = innermost_group(legacy);
    graph->nodes.items[scope].body = graph->regions.count;
    LIST_PUSH(reader->scratch, &legacy->groups, (Group){outer.lane, graph->regions.count, scope});
    LIST_PUSH(reader->arena, &graph->regions, (Region){REGION_BODY, "", outer.region});
    legacy->last = NONE;
}

/* The next arrow goes on from an inner activity as a whole. */
static void close_group(Legacy *legacy)
{
    size_t scope = innermost_group(legacy).scope;
    legacy->groups.count -= legacy->groups.count > 0;
    if (scope == NONE)
        return;
    legacy->last = scope;
    legacy->branch = BRANCH_PLAIN;
}

/* `source -->[label] target`. The source is optional, and so is the arrow before an `if`. */
static bool read_arrow(Legacy *legacy, const char **at)
{
    Mention from = {};
    Mention to = {};
    bool has_source = !scan_sees(*at, "-|.|[|if");
    if (has_source && !take_node(at, NODE_INITIAL, &from))
        return false;
    *at = scan_styling(*at);
    Arrow arrow = {.start = *at};
    bool has_arrow = take_arrow(at, &arrow);
    take_arrow_label(at, &arrow);
    if (!take_target(at, &to) || (!has_arrow && to.kind != NODE_DIAMOND))
        return false;
    if (!has_source && legacy->last == NONE && innermost_group(legacy).region != NONE)
        legacy->last = find_node(legacy, &(Mention){NODE_INITIAL, .start = arrow.start});
    size_t source = has_source ? find_node(legacy, &from) : legacy->last;
    size_t target = find_node(legacy, &to);
    add_edge(legacy, source, target, &arrow);
    legacy->last = target;
    legacy->branch = to.kind == NODE_DIAMOND ? BRANCH_THEN : BRANCH_PLAIN;
    if (to.kind == NODE_DIAMOND)
        LIST_PUSH(legacy->reader->scratch, &legacy->decisions, target);
    if (to.kind == NODE_SCOPE)
        open_inner_activity(legacy, target);
    return true;
}

/* `endif` draws nothing: the next arrow goes on from the last node of the last branch. */
static void read_else_or_end(Legacy *legacy, bool is_else)
{
    Reader *reader = legacy->reader;
    if (legacy->decisions.count == 0)
        reader_refuse_stray(reader, reader_position(reader, reader->at), "if");
    if (!is_else) {
        legacy->decisions.count--;
        return;
    }
    legacy->last = legacy->decisions.items[legacy->decisions.count - 1];
    legacy->branch = BRANCH_ELSE;
}

static bool open_partition(Legacy *legacy, const char *at)
{
    Span name = {};
    if (!scan_take(&at, "partition") || scan_sees(at, "-"))
        return false;
    if (!take_quoted(&at, &name))
        name = (Span){at, at + strcspn(at, " {#\n")};
    Group group = {find_lane(legacy, name), innermost_group(legacy).region, NONE};
    LIST_PUSH(legacy->reader->scratch, &legacy->groups, group);
    return true;
}

void plantuml_read_legacy(Reader *reader)
{
    Legacy legacy = {.reader = reader, .last = NONE};
    while (reader_find_statement(reader)) {
        const char *at = reader->at;
        Span line = scan_line(at);
        if (span_is(line, "else|end if"))
            read_else_or_end(&legacy, span_is(line, "else"));
        else if (span_is(line, "}|end partition"))
            close_group(&legacy);
        else if (!span_is(line, "{") && !open_partition(&legacy, at) && !read_arrow(&legacy, &at))
            reader_refuse_line(reader, "a diagram that uses (*) is in the legacy syntax, where "
                                       "each line is like `\"From\" -->[label] \"To\"`");
        reader->at = scan_next_line(at);
    }
    reader->graph.lanes_are_boxes = true;
}
