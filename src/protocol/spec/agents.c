/* Agents: the lanes, `System`, and those that only a declaration names. */
#include "protocol/spec/reader.h"

#include <inttypes.h>

static const char OUTSIDE_LANES[] = "System";

static size_t add_agent(SpecReader *reader, const char *name)
{
    System *system = &reader->spec->base;
    size_t agent = map_get(&reader->agent_by_name, name);
    if (agent != NONE)
        return agent;
    map_put(reader->arena, &reader->agent_by_name, name, system->agents.count);
    LIST_PUSH(reader->arena, &system->agents, (Agent){.name = name});
    return system->agents.count - 1;
}

static void note_name(Arena *arena, Map *names, const Token *name)
{
    if (name)
        map_put(arena, names, name->value, 0);
}

static bool declarations_name_a_lane(const SpecReader *reader)
{
    Arena *arena = reader->arena;
    Map names = {};
    for (size_t i = 0; i < reader->agents.count; i++)
        note_name(arena, &names, reader->agents.items[i].name);
    for (size_t i = 0; i < reader->variables.count; i++)
        note_name(arena, &names, reader->variables.items[i].owner);
    for (size_t i = 0; i < reader->commitments.count; i++) {
        note_name(arena, &names, reader->commitments.items[i].debtor);
        note_name(arena, &names, reader->commitments.items[i].creditor);
    }
    for (size_t i = 0; i < reader->acts.count; i++)
        for (size_t j = 0; j < reader->acts.items[i].third_parties.count; j++)
            note_name(arena, &names, reader->acts.items[i].third_parties.items[j]);
    for (size_t i = 0; i < reader->graph->lanes.count; i++)
        if (map_get(&names, reader->graph->lanes.items[i].name) != NONE)
            return true;
    return false;
}

static void add_lanes(SpecReader *reader)
{
    const Graph *graph = reader->graph;
    size_t lane_count =
        !graph->lanes_are_boxes || declarations_name_a_lane(reader) ? graph->lanes.count : 0;
    size_t *agent_of_lane = ARENA_ARRAY(reader->arena, size_t, lane_count);
    for (size_t i = 0; i < lane_count; i++)
        agent_of_lane[i] = add_agent(reader, graph->lanes.items[i].name);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        size_t *agent = &reader->spec->nodes[i].agent;
        if (node->lane < lane_count)
            *agent = agent_of_lane[node->lane];
        else
            *agent = node->kind == NODE_ACTION ? add_agent(reader, OUTSIDE_LANES) : NONE;
    }
    for (size_t i = 0; i < lane_count; i++) {
        const char *alias = graph->lanes.items[i].alias;
        if (alias && map_get(&reader->agent_by_name, alias) == NONE)
            map_put(reader->arena, &reader->agent_by_name, alias, agent_of_lane[i]);
    }
}

const char *agents_name(const SpecReader *reader, size_t agent)
{
    return reader->spec->base.agents.items[agent].name;
}

bool agents_is_replicated(const SpecReader *reader, size_t agent)
{
    return agent != NONE && reader->spec->base.agents.items[agent].per_session;
}

size_t agents_require(const SpecReader *reader, const Token *name)
{
    enum { MOST_SHOWN = 8 };
    size_t agent = map_get(&reader->agent_by_name, name->value);
    if (agent != NONE)
        return agent;
    StringList names = {};
    Text hint = {.arena = reader->arena};
    text_add(&hint, "an agent is a lane of the diagram");
    for (size_t i = 0; i < reader->spec->base.agents.count; i++) {
        const char *written = name_as_written(reader->arena, agents_name(reader, i));
        LIST_PUSH(reader->arena, &names, written);
        if (i <= MOST_SHOWN)
            text_addf(&hint, "%s%s", i ? ", " : ": ", i < MOST_SHOWN ? written : "...");
    }
    scope_fail_unknown(&reader->scope, name, "agent", names, text_string(&hint));
}

static size_t community_size(SpecReader *reader, const DeclaredAgent *declared)
{
    int64_t size = scope_constant_number(&reader->scope, declared->size);
    if (size < 1 || size > SYSTEM_MAX_SESSIONS)
        diagnostics_fail(
            reader->diagnostics, declared->size->first->position,
            string_format(reader->arena, "a community has 1 to %d members", SYSTEM_MAX_SESSIONS),
            "there cannot be %" PRId64 " of `%s`", size, declared->name->text);
    return (size_t)size;
}

static void replicate(SpecReader *reader, const DeclaredAgent *declared)
{
    Spec *spec = reader->spec;
    size_t agent = agents_require(reader, declared->name);
    size_t size = community_size(reader, declared);
    if (spec->has_community && size != spec->base.session_count)
        diagnostics_fail(reader->diagnostics, declared->size->first->position,
                         "replicated lanes pair up by index, so give them all one size",
                         "there are %zu of `%s`, but %zu of an earlier agent", size,
                         declared->name->text, spec->base.session_count);
    spec->base.agents.items[agent].per_session = true;
    spec->base.session_count = size;
    spec->has_community = true;
}

void agents_declare(SpecReader *reader)
{
    add_lanes(reader);
    Map declared_by_name = {};
    for (size_t i = 0; i < reader->agents.count; i++) {
        const DeclaredAgent *declared = &reader->agents.items[i];
        size_t earlier = map_get(&declared_by_name, declared->name->value);
        if (earlier != NONE)
            scope_fail_repeated(&reader->scope, declared->name, reader->agents.items[earlier].name);
        map_put(reader->arena, &declared_by_name, declared->name->value, i);
        if (declared->size)
            replicate(reader, declared);
        else
            add_agent(reader, declared->name->value);
    }
    if (reader->spec->has_community)
        reader->scope.session_count = reader->spec->base.session_count;
}
