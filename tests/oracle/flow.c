/* A protocol's tree as a graph, built backward from the end of each block. */
#include "oracle/tokens.h"

typedef struct {
    Arena *arena;
    Flow flow;
} Builder;

static size_t add_place(Builder *builder, PlaceKind kind, const Statement *statement)
{
    if (builder->flow.places.count == MAX_PLACES)
        budget_stop(arena_budget(builder->arena), STOP_LIMIT);
    LIST_PUSH(builder->arena, &builder->flow.places, (Place){.kind = kind, .statement = statement});
    return builder->flow.places.count - 1;
}

static void connect(Builder *builder, size_t source, size_t target)
{
    LIST_PUSH(builder->arena, &builder->flow.places.items[source].next, target);
}

static size_t block_entry(Builder *builder, const Block *block, size_t after, size_t loop_exit);

static size_t loop_entry(Builder *builder, const Statement *loop, size_t after)
{
    size_t decision = add_place(builder, PLACE_DECISION, loop);
    size_t body = block_entry(builder, &loop->branches.items[0].body, decision, after);
    connect(builder, decision, block_entry(builder, &loop->branches.items[1].body, body, NONE));
    connect(builder, decision, after);
    return loop->kind == STATEMENT_WHILE ? decision : body;
}

static size_t joined_fork_entry(Builder *builder, const Statement *statement, size_t after)
{
    size_t fork = add_place(builder, PLACE_FORK, statement);
    size_t join = add_place(builder, PLACE_JOIN, statement);
    connect(builder, join, after);
    for (size_t i = 0; i < statement->branches.count; i++) {
        const Block *body = &statement->branches.items[i].body;
        size_t edge = add_place(builder, PLACE_JOIN_EDGE, statement);
        connect(builder, edge, join);
        if (block_falls_through(body))
            builder->flow.places.items[join].awaited |= (PlaceSet)1 << edge;
        connect(builder, fork, block_entry(builder, body, edge, NONE));
    }
    return fork;
}

/* A bar that only one branch can reach gathers nothing, so it is no join. */
static bool ends_in_join(const Statement *statement)
{
    size_t arriving = 0;
    for (size_t i = 0; i < statement->branches.count; i++)
        arriving += block_falls_through(&statement->branches.items[i].body);
    return statement->kind == STATEMENT_FORK_JOIN && arriving > 1;
}

static size_t statement_entry(Builder *builder, const Statement *statement, size_t after,
                              size_t loop_exit)
{
    switch (statement->kind) {
    case STATEMENT_ACTION: {
        size_t action = add_place(builder, PLACE_ACTION, statement);
        connect(builder, action, after);
        return action;
    }
    case STATEMENT_WHILE:
    case STATEMENT_REPEAT:
        return loop_entry(builder, statement, after);
    case STATEMENT_BREAK:
        return loop_exit;
    case STATEMENT_STOP:
        return add_place(builder, PLACE_ACTIVITY_FINAL, statement);
    case STATEMENT_END:
    case STATEMENT_DETACH:
        return add_place(builder, PLACE_FLOW_FINAL, statement);
    default:
        break;
    }
    if (ends_in_join(statement))
        return joined_fork_entry(builder, statement, after);
    bool forks = statement->kind == STATEMENT_FORK_JOIN || statement->kind == STATEMENT_FORK_MERGE;
    size_t head = add_place(builder, forks ? PLACE_FORK : PLACE_DECISION, statement);
    for (size_t i = 0; i < statement->branches.count; i++)
        connect(builder, head,
                block_entry(builder, &statement->branches.items[i].body, after, loop_exit));
    return head;
}

static size_t block_entry(Builder *builder, const Block *block, size_t after, size_t loop_exit)
{
    for (size_t i = block->count; i-- > 0;)
        after = statement_entry(builder, block->items[i], after, loop_exit);
    return after;
}

Flow flow_of(Arena *arena, const Protocol *protocol)
{
    Builder builder = {arena, {.protocol = protocol}};
    size_t no_way_out = add_place(&builder, PLACE_FLOW_FINAL, nullptr);
    builder.flow.start = block_entry(&builder, &protocol->body, no_way_out, NONE);
    return builder.flow;
}
