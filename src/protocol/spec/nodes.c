/* Nodes by name, and the declarations about them: together, merge, join, fork and choice. */
#include "protocol/spec/reader.h"

#include <string.h>

static void index_node(SpecReader *reader, const char *name, size_t node)
{
    size_t index = map_get(&reader->nodes_by_name, name);
    if (index == NONE) {
        index = reader->namesakes.count;
        map_put(reader->arena, &reader->nodes_by_name, name, index);
        LIST_PUSH(reader->arena, &reader->namesakes, (IndexList){});
    }
    LIST_PUSH(reader->arena, &reader->namesakes.items[index], node);
}

/* A line that is quoted to make it prose is also found without its quotes. */
static void index_nodes(SpecReader *reader)
{
    for (size_t i = 0; i < reader->graph->nodes.count; i++) {
        const Node *node = &reader->graph->nodes.items[i];
        const char *name = label_first_line(node->label);
        if (!string_equal(node_name(node), name))
            index_node(reader, node_name(node), i);
        size_t length = strlen(name);
        index_node(reader, name, i);
        if (length > 2 && name[0] == '"' && name[length - 1] == '"')
            index_node(reader, string_slice(reader->arena, name + 1, length - 2), i);
    }
}

IndexList nodes_named(SpecReader *reader, const char *name)
{
    if (reader->namesakes.count == 0)
        index_nodes(reader);
    size_t index = *name ? map_get(&reader->nodes_by_name, name) : NONE;
    return index == NONE ? (IndexList){} : reader->namesakes.items[index];
}

void nodes_list_actions(const SpecReader *reader, StringList *names)
{
    for (size_t i = 0; i < reader->graph->nodes.count; i++) {
        const Node *node = &reader->graph->nodes.items[i];
        if (node->kind == NODE_ACTION && node->label.count)
            LIST_PUSH(reader->arena, names, name_as_written(reader->arena, node_name(node)));
    }
}

static bool can_settle(const Token *keyword, NodeKind kind)
{
    if (token_is(keyword, "together"))
        return kind == NODE_ACTION;
    return kind == NODE_ACTION || kind == NODE_PASSAGE || kind == NODE_SCOPE ||
           kind == NODE_INITIAL;
}

/* `earlier` is the declaration that has already settled the same side of the node, if any. */
static void settle_side(const SpecReader *reader, const DeclaredNode *declared,
                        const Token **earlier)
{
    if (*earlier && !token_is(*earlier, declared->keyword->value))
        diagnostics_fail(reader->diagnostics, declared->keyword->position, "keep one of the two",
                         "%s is already declared a `%s`", declared->name->text, (*earlier)->text);
    *earlier = declared->keyword;
}

typedef struct {
    const Token *in;
    const Token *out;
} Settled;

static void settle(const SpecReader *reader, const DeclaredNode *declared, NodeMeaning *meaning,
                   Settled *settled)
{
    const Token *keyword = declared->keyword;
    if (token_is(keyword, "together")) {
        meaning->together = true;
    } else if (token_is(keyword, "merge") || token_is(keyword, "join")) {
        settle_side(reader, declared, &settled->in);
        meaning->gather = token_is(keyword, "merge") ? GATHER_MERGE : GATHER_JOIN;
    } else {
        settle_side(reader, declared, &settled->out);
        meaning->spread = token_is(keyword, "fork") ? SPREAD_FORK : SPREAD_CHOICE;
    }
}

void nodes_settle(SpecReader *reader)
{
    const Graph *graph = reader->graph;
    Settled *settled =
        ARENA_ARRAY(reader->arena, Settled, reader->nodes.count ? graph->nodes.count : 0);
    for (size_t i = 0; i < reader->nodes.count; i++) {
        const DeclaredNode *declared = &reader->nodes.items[i];
        IndexList nodes = nodes_named(reader, declared->name->value);
        bool is_found = false;
        for (size_t j = 0; j < nodes.count; j++) {
            size_t node = nodes.items[j];
            if (can_settle(declared->keyword, graph->nodes.items[node].kind)) {
                settle(reader, declared, &reader->spec->nodes[node], &settled[node]);
                is_found = true;
            }
        }
        if (!is_found) {
            StringList names = {};
            nodes_list_actions(reader, &names);
            scope_fail_unknown(&reader->scope, declared->name, "action", names,
                               "quote the action's first line, exactly as it is drawn");
        }
    }
}
