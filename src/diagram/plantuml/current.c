/* An edge is made as soon as its source is, and gets its target from the next node. So edges are in
 * the order of drawing even where a branch is empty. One that never gets a target ends its token.
 */
#include "diagram/plantuml/current.h"

#include "diagram/plantuml/links.h"
#include "diagram/plantuml/statement.h"

enum { MAX_NESTING = 1000 };

static const struct {
    const char *opening;
    const char *closing;
} BLOCK_WORDS[] = {{"if", "endif"},       {"switch", "endswitch"},
                   {"while", "endwhile"}, {"repeat", "repeat while"},
                   {"fork", "end fork"},  {"split", "end split"}};

typedef struct {
    BlockKind kind;
    Position position;
    size_t split;   /* the diamond or bar that its branches leave */
    size_t head;    /* where a loop comes back to */
    IndexList ends; /* the edges that leave it */
    bool has_else;
    size_t backward; /* the action on a loop's way back */
    Span backward_label;
    size_t outer_branch;
} Block;

typedef struct {
    Reader *reader;
    Graph *graph;
    Statement statement;
    Position position; /* of the statement */
    size_t loose;      /* the edge that the next node ends; NONE after the flow has ended */
    size_t lane;
    Map lanes;
    LIST(Block) blocks;
    Links links;
    size_t starts;
    size_t branch; /* the first edge of the innermost parallel branch */
    size_t arrow;  /* the edge that `-> text;` would label */
    bool arrow_is_hidden;
} Builder;

static Node *node_at(const Builder *builder, size_t node)
{
    return &builder->graph->nodes.items[node];
}

static Edge *edge_at(const Builder *builder, size_t edge)
{
    return &builder->graph->edges.items[edge];
}

static void attach(Builder *builder, size_t edge, size_t target)
{
    if (edge != NONE)
        graph_attach_edge(builder->reader->arena, builder->graph, edge, target);
}

static size_t new_node(Builder *builder, NodeKind kind, Span text)
{
    size_t index = graph_add_node(builder->reader->arena, builder->graph, kind, builder->position);
    Node *node = node_at(builder, index);
    node->lane = builder->lane;
    node->gather = GATHER_MERGE;
    node->spread = SPREAD_FORK;
    reader_add_label(builder->reader, &node->label, text);
    return index;
}

static size_t new_implied_node(Builder *builder, NodeKind kind)
{
    size_t node = new_node(builder, kind, (Span){});
    node_at(builder, node)->is_implied = true;
    return node;
}

static void label_edge(Builder *builder, size_t index, Span text)
{
    Edge *edge = edge_at(builder, index);
    reader_add_label(builder->reader, &edge->label, text);
    if (edge->label.count > 0)
        edge->position = edge->label.items[0].position;
}

static void branch_from(Builder *builder, size_t source, Branch branch, Span label)
{
    builder->loose =
        graph_add_edge(builder->reader->arena, builder->graph, source, NONE, builder->position);
    builder->arrow = builder->loose;
    builder->arrow_is_hidden = false;
    edge_at(builder, builder->loose)->branch = branch;
    label_edge(builder, builder->loose, label);
}

static void continue_from(Builder *builder, size_t source)
{
    branch_from(builder, source, BRANCH_PLAIN, (Span){});
}

static size_t take_loose(Builder *builder)
{
    size_t edge = builder->loose;
    builder->loose = NONE;
    return edge;
}

/* Adds the node that the flow reaches next. A diagram need not say `start`. */
static size_t append(Builder *builder, NodeKind kind, Span text)
{
    if (builder->graph->nodes.count == 0 && kind != NODE_INITIAL)
        continue_from(builder, new_implied_node(builder, NODE_INITIAL));
    size_t node = new_node(builder, kind, text);
    attach(builder, take_loose(builder), node);
    return node;
}

static size_t append_implied(Builder *builder, NodeKind kind)
{
    size_t node = append(builder, kind, (Span){});
    node_at(builder, node)->is_implied = true;
    return node;
}

static void note_action(Builder *builder, size_t node)
{
    Shape shape = builder->statement.shape;
    builder->graph->drawn_actions++;
    node_at(builder, node)->awaits_outside = shape == SHAPE_TIMER;
    if (shape == SHAPE_SEND || shape == SHAPE_RECEIVE)
        LIST_PUSH(builder->reader->scratch, &builder->links.signals,
                  (Signal){node, shape == SHAPE_SEND, builder->starts, builder->branch});
}

static void add_action(Builder *builder)
{
    size_t node = append(builder, NODE_ACTION, builder->statement.text);
    note_action(builder, node);
    continue_from(builder, node);
}

/* A `start` that an arrow leads into is only a dot on the way. */
static void add_start(Builder *builder)
{
    bool is_reached = builder->loose != NONE;
    builder->starts += !is_reached;
    continue_from(builder, append(builder, is_reached ? NODE_PASSAGE : NODE_INITIAL, (Span){}));
}

/* A hidden way out of a loop that leads nowhere is PlantUML's idiom for an endless loop. */
static void detach(Builder *builder)
{
    size_t edge = take_loose(builder);
    if (edge != NONE && builder->arrow_is_hidden && edge_at(builder, edge)->branch == BRANCH_ELSE)
        edge_at(builder, edge)->is_never_taken = true;
}

static void switch_lane(Builder *builder)
{
    Reader *reader = builder->reader;
    Label key = {};
    Label title = {};
    reader_add_label(reader, &key, builder->statement.text);
    reader_add_label(reader, &title, builder->statement.yes);
    const char *name = label_joined(reader->arena, key);
    builder->lane = map_get(&builder->lanes, name);
    if (builder->lane == NONE && (*name || title.count > 0)) {
        builder->lane = builder->graph->lanes.count;
        map_put(reader->scratch, &builder->lanes, name, builder->lane);
        LIST_PUSH(reader->arena, &builder->graph->lanes,
                  (Lane){.name = name, .position = builder->position});
    }
    if (title.count > 0) {
        builder->graph->lanes.items[builder->lane].name = label_joined(reader->arena, title);
        builder->graph->lanes.items[builder->lane].alias = name;
    }
}

static Block *open_block(Builder *builder, BlockKind kind, size_t split, size_t head)
{
    if (builder->blocks.count >= MAX_NESTING)
        diagnostics_fail(builder->reader->diagnostics, builder->position,
                         "close the blocks that have ended",
                         "blocks nest deeper than the limit of %d", MAX_NESTING);
    LIST_PUSH(builder->reader->scratch, &builder->blocks,
              (Block){.kind = kind,
                      .position = builder->position,
                      .split = split,
                      .head = head,
                      .backward = NONE,
                      .outer_branch = builder->branch});
    return &builder->blocks.items[builder->blocks.count - 1];
}

static void leave_block(Builder *builder, Block *block)
{
    if (builder->loose != NONE)
        LIST_PUSH(builder->reader->scratch, &block->ends, take_loose(builder));
}

static void open_decision(Builder *builder)
{
    BlockKind kind = builder->statement.block;
    size_t head = NONE;
    if (kind == BLOCK_WHILE)
        continue_from(builder, head = append_implied(builder, NODE_DIAMOND));
    size_t diamond = append(builder, NODE_DIAMOND, builder->statement.text);
    open_block(builder, kind, diamond, head);
    if (kind != BLOCK_SWITCH)
        branch_from(builder, diamond, BRANCH_THEN, builder->statement.yes);
}

static void open_repeat(Builder *builder)
{
    size_t head = append_implied(builder, NODE_DIAMOND);
    open_block(builder, BLOCK_REPEAT, NONE, head);
    continue_from(builder, head);
    if (builder->statement.has_action)
        add_action(builder);
}

static void next_branch(Builder *builder, Block *block, Branch branch)
{
    leave_block(builder, block);
    branch_from(builder, block->split, branch, builder->statement.yes);
    block->has_else |= branch == BRANCH_ELSE;
    if (block->kind == BLOCK_FORK || block->kind == BLOCK_SPLIT)
        builder->branch = builder->loose;
}

static void open_parallel(Builder *builder)
{
    size_t bar = append(builder, NODE_BAR, (Span){});
    next_branch(builder, open_block(builder, builder->statement.block, bar, NONE), BRANCH_PLAIN);
}

static void close_loop(Builder *builder, Block *block)
{
    if (block->kind == BLOCK_REPEAT) {
        block->split = append(builder, NODE_DIAMOND, builder->statement.text);
        branch_from(builder, block->split, BRANCH_THEN, builder->statement.yes);
    }
    if (block->backward != NONE) {
        if (builder->loose != NONE && edge_at(builder, builder->loose)->label.count == 0)
            label_edge(builder, builder->loose, block->backward_label);
        attach(builder, take_loose(builder), block->backward);
        continue_from(builder, block->backward);
    }
    attach(builder, take_loose(builder), block->head);
    branch_from(builder, block->split, BRANCH_ELSE, builder->statement.no);
}

/* UML's join specification `{or}` passes each token as it comes, which is what a merge does. */
static size_t add_closing_node(Builder *builder, const Block *block)
{
    Span condition = span_trim(builder->statement.text);
    if (block->kind != BLOCK_FORK && block->kind != BLOCK_SPLIT)
        return new_implied_node(builder, NODE_DIAMOND);
    if (builder->statement.kind == STATEMENT_END_MERGE || span_is(condition, "or"))
        return new_implied_node(builder, NODE_DIAMOND);
    size_t join = new_node(builder, NODE_BAR, (Span){});
    if (span_length(condition) > 0 && !span_is(condition, "and|all"))
        node_at(builder, join)->unmodelled = "a join specification";
    return join;
}

static void close_innermost(Builder *builder)
{
    Block *block = &builder->blocks.items[--builder->blocks.count];
    bool is_loop = block->head != NONE;
    if (is_loop)
        close_loop(builder, block);
    else if (block->kind == BLOCK_IF && !block->has_else)
        next_branch(builder, block, BRANCH_ELSE);
    else if (node_at(builder, block->split)->out.count == 0)
        next_branch(builder, block, BRANCH_PLAIN);
    builder->branch = block->outer_branch;
    if (is_loop && block->ends.count == 0)
        return;
    leave_block(builder, block);
    if (block->ends.count == 0)
        return;
    size_t closing = add_closing_node(builder, block);
    for (size_t i = 0; i < block->ends.count; i++)
        attach(builder, block->ends.items[i], closing);
    continue_from(builder, closing);
    /* Though a `break` joins it, `-> no;` after a loop labels the loop's own way out. */
    if (is_loop)
        builder->arrow = block->ends.items[block->ends.count - 1];
}

/* Closes blocks, as PlantUML does at the end of a diagram, until `count` are left. */
static void close_forgotten(Builder *builder, size_t count)
{
    Statement statement = builder->statement;
    builder->statement = (Statement){};
    while (builder->blocks.count > count) {
        const Block *block = &builder->blocks.items[builder->blocks.count - 1];
        diagnostics_warn(builder->reader->diagnostics, block->position,
                         string_format(builder->reader->scratch, "add `%s` where it should end",
                                       BLOCK_WORDS[block->kind].closing),
                         "this `%s` is never closed, so it runs to the end of what encloses it",
                         BLOCK_WORDS[block->kind].opening);
        close_innermost(builder);
    }
    builder->statement = statement;
}

static Block *find_block(const Builder *builder, BlockKind kind, BlockKind other_kind)
{
    for (size_t i = builder->blocks.count; i-- > 0;)
        if (builder->blocks.items[i].kind == kind || builder->blocks.items[i].kind == other_kind)
            return &builder->blocks.items[i];
    return nullptr;
}

/* The block that the statement continues or closes, which becomes the innermost. */
static Block *enclosing(Builder *builder)
{
    BlockKind kind = builder->statement.block;
    Block *block = find_block(builder, kind, kind);
    if (!block)
        reader_refuse_stray(builder->reader, builder->position, BLOCK_WORDS[kind].opening);
    close_forgotten(builder, (size_t)(block - builder->blocks.items) + 1);
    return block;
}

static void add_branch(Builder *builder)
{
    Block *block = enclosing(builder);
    next_branch(builder, block, block->kind == BLOCK_IF ? BRANCH_ELSE : BRANCH_PLAIN);
}

static void add_else_if(Builder *builder)
{
    Block *block = enclosing(builder);
    next_branch(builder, block, BRANCH_THEN);
    node_at(builder, block->split)->tests_in_order = true;
    reader_add_label(builder->reader, &edge_at(builder, builder->loose)->test,
                     builder->statement.text);
}

static void close_block(Builder *builder)
{
    enclosing(builder);
    close_innermost(builder);
}

/* PlantUML draws only the last `backward` of a loop. */
static void add_backward(Builder *builder)
{
    Block *loop = find_block(builder, BLOCK_WHILE, BLOCK_REPEAT);
    if (!loop)
        reader_refuse_stray(builder->reader, builder->position, "repeat");
    loop->backward_label = builder->statement.no;
    if (loop->backward == NONE) {
        loop->backward = new_node(builder, NODE_ACTION, builder->statement.text);
        note_action(builder, loop->backward);
        return;
    }
    Node *action = node_at(builder, loop->backward);
    diagnostics_warn(builder->reader->diagnostics, action->position, "put both in one action",
                     "a later `backward` replaces this one");
    action->position = builder->position;
    action->lane = builder->lane;
    action->label = (Label){};
    reader_add_label(builder->reader, &action->label, builder->statement.text);
}

static void add_break(Builder *builder)
{
    Block *loop = find_block(builder, BLOCK_WHILE, BLOCK_REPEAT);
    Block *choice = find_block(builder, BLOCK_SWITCH, BLOCK_SWITCH);
    if (loop && choice && choice > loop)
        diagnostics_warn(builder->reader->diagnostics, builder->position,
                         "remove it if it should only end its `case`",
                         "this `break` leaves the loop at line %u, not just the `switch`",
                         (unsigned)loop->position.line);
    if (loop || choice)
        leave_block(builder, loop ? loop : choice);
    else if (take_loose(builder) != NONE)
        diagnostics_warn(builder->reader->diagnostics, builder->position, "write `end` or `stop`",
                         "this `break` is in no loop, so the flow ends here");
}

static void add_arrow(Builder *builder)
{
    if (builder->loose == NONE)
        return;
    label_edge(builder, builder->arrow, builder->statement.text);
    builder->arrow_is_hidden = builder->statement.is_hidden;
}

static void add_passage(Builder *builder)
{
    Span name = builder->statement.text;
    size_t node = append(builder, NODE_PASSAGE, name);
    continue_from(builder, node);
    if (builder->statement.kind == STATEMENT_CONNECTOR)
        LIST_PUSH(builder->reader->scratch, &builder->links.connectors, node);
    else
        map_put_bytes(builder->reader->scratch, &builder->links.labels, name.start,
                      span_length(name), node);
}

static void add_goto(Builder *builder)
{
    if (builder->graph->nodes.count == 0)
        add_start(builder);
    if (builder->loose != NONE)
        LIST_PUSH(builder->reader->scratch, &builder->links.gotos,
                  (Goto){builder->statement.text, take_loose(builder), builder->position});
}

static void add_final(Builder *builder)
{
    bool ends_all = builder->statement.kind == STATEMENT_STOP;
    append(builder, ends_all ? NODE_ACTIVITY_FINAL : NODE_FLOW_FINAL, (Span){});
}

static void (*const HANDLERS[])(Builder *) = {
    [STATEMENT_ACTION] = add_action,     [STATEMENT_START] = add_start,
    [STATEMENT_STOP] = add_final,        [STATEMENT_END] = add_final,
    [STATEMENT_DETACH] = detach,         [STATEMENT_DECISION] = open_decision,
    [STATEMENT_REPEAT] = open_repeat,    [STATEMENT_PARALLEL] = open_parallel,
    [STATEMENT_ELSE_IF] = add_else_if,   [STATEMENT_BRANCH] = add_branch,
    [STATEMENT_CLOSE] = close_block,     [STATEMENT_END_MERGE] = close_block,
    [STATEMENT_BACKWARD] = add_backward, [STATEMENT_BREAK] = add_break,
    [STATEMENT_LANE] = switch_lane,      [STATEMENT_ARROW] = add_arrow,
    [STATEMENT_CONNECTOR] = add_passage, [STATEMENT_LABEL] = add_passage,
    [STATEMENT_GOTO] = add_goto,
};

static void read_statement(Builder *builder)
{
    Reader *reader = builder->reader;
    Statement *statement = &builder->statement;
    builder->position = reader_position(reader, reader->at);
    if (!statement_parse(reader->at, statement))
        reader_refuse_line(reader, "an action is written `:text;`, a decision "
                                   "`if (test) then (label)`, and a comment starts with '");
    if (!statement->next)
        diagnostics_fail(reader->diagnostics, builder->position, "end its last line with `;`",
                         "this action is never closed");
    if (statement->swallowed)
        diagnostics_warn(reader->diagnostics, reader_position(reader, statement->swallowed),
                         "if it is an action of its own, end the one before it with `;`",
                         "this line is read as part of the action at line %u",
                         (unsigned)builder->position.line);
    reader->at = statement->next;
}

/* A flow that nothing leads to starts by itself if there is no `start`, or if it awaits an event.
 */
static void start_unreached_flows(Builder *builder, bool has_start)
{
    for (size_t node = builder->graph->nodes.count; node-- > 0;) {
        const Node *unreached = node_at(builder, node);
        bool awaits = unreached->awaits_outside || unreached->receives.count > 0;
        if (unreached->in.count > 0 || unreached->kind == NODE_INITIAL ||
            unreached->out.count == 0 || (has_start && !awaits))
            continue;
        builder->position = unreached->position;
        builder->lane = unreached->lane;
        continue_from(builder, new_implied_node(builder, NODE_INITIAL));
        attach(builder, take_loose(builder), node);
    }
}

static void end_loose_edges(Builder *builder)
{
    for (size_t edge = 0; edge < builder->graph->edges.count; edge++) {
        if (edge_at(builder, edge)->target != NONE)
            continue;
        builder->position = edge_at(builder, edge)->position;
        builder->lane = node_at(builder, edge_at(builder, edge)->source)->lane;
        attach(builder, edge, new_implied_node(builder, NODE_FLOW_FINAL));
    }
}

void plantuml_read_current(Reader *reader)
{
    Builder builder = {
        .reader = reader, .graph = &reader->graph, .loose = NONE, .lane = NONE, .branch = NONE};
    bool has_start = false;
    while (reader_find_statement(reader)) {
        read_statement(&builder);
        if (builder.statement.kind != STATEMENT_BOX)
            HANDLERS[builder.statement.kind](&builder);
        has_start |= builder.statement.kind == STATEMENT_START;
    }
    close_forgotten(&builder, 0);
    links_resolve(reader, &builder.links);
    start_unreached_flows(&builder, has_start);
    end_loose_edges(&builder);
}
