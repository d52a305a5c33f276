#include "oracle/protocol.h"

const Statement *branch_elseif(const Branch *branch)
{
    return branch->body.count > 0 && branch->body.items[0]->is_elseif ? branch->body.items[0]
                                                                      : nullptr;
}

int act_line_creates(ActLine line)
{
    if (line.act == ACT_DELEGATE || line.act == ACT_ASSIGN)
        return line.successor;
    return line.act == ACT_CREATE ? line.commitment : NO_COMMITMENT;
}

bool protocol_is_community(const Protocol *protocol)
{
    return protocol->replicated[SLAVE];
}

bool protocol_variable_per_session(const Protocol *protocol, int variable)
{
    int owner = protocol->variables.items[variable].owner;
    return owner != PUBLIC && protocol->replicated[owner];
}

bool protocol_commitment_per_session(const Protocol *protocol, int commitment)
{
    const Promise *promise = &protocol->commitments.items[commitment];
    return protocol->replicated[promise->debtor] || protocol->replicated[promise->creditor];
}

static bool block_breaks(const Block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        const Statement *statement = block->items[i];
        if (statement->kind == STATEMENT_BREAK)
            return true;
        if (statement->kind != STATEMENT_IF && statement->kind != STATEMENT_SWITCH)
            continue;
        for (size_t branch = 0; branch < statement->branches.count; branch++)
            if (block_breaks(&statement->branches.items[branch].body))
                return true;
    }
    return false;
}

static bool statement_falls_through(const Statement *statement)
{
    if (statement->kind == STATEMENT_ACTION || statement->kind == STATEMENT_WHILE)
        return true;
    if (statement->kind == STATEMENT_REPEAT) {
        const Block *body = &statement->branches.items[0].body;
        return block_falls_through(body) || block_breaks(body);
    }
    for (size_t i = 0; i < statement->branches.count; i++)
        if (block_falls_through(&statement->branches.items[i].body))
            return true;
    return false;
}

bool block_falls_through(const Block *block)
{
    for (size_t i = 0; i < block->count; i++)
        if (!statement_falls_through(block->items[i]))
            return false;
    return true;
}

void block_collect_actions(Arena *arena, const Block *block, ActionList *actions)
{
    for (size_t i = 0; i < block->count; i++) {
        const Statement *statement = block->items[i];
        if (statement->kind == STATEMENT_ACTION)
            LIST_PUSH(arena, actions, statement);
        for (size_t branch = 0; branch < statement->branches.count; branch++)
            block_collect_actions(arena, &statement->branches.items[branch].body, actions);
    }
}

ProtocolText random_protocol_text(Arena *arena, uint64_t seed)
{
    return protocol_text(arena, protocol_generate(arena, seed));
}
