/* What names mean in a diagram's formulae: variables, then the logic's words, then actions. */
#include "protocol/spec/reader.h"

const Expr *vocabulary_step(const SpecReader *reader, IndexList nodes, bool in_own_session)
{
    size_t *sorted = arena_copy(reader->arena, nodes.items, nodes.count, sizeof *nodes.items);
    index_list_sort(&(IndexList){sorted, nodes.count, 0});
    Expr shape = {.kind = EXPR_STEP, .ids.items = sorted};
    for (size_t i = 0; i < nodes.count; i++)
        if (i == 0 || sorted[i] != sorted[i - 1])
            sorted[shape.ids.count++] = sorted[i];
    shape.per_session = in_own_session && reader->spec->has_community;
    return expr_make(reader->arena, shape);
}

/* The actions with this first line, and those that perform the act of this name. */
static const Expr *action_named(SpecReader *reader, const char *name)
{
    size_t index = acts_find_kind(reader, name);
    ActKind *kind = index == NONE ? nullptr : &reader->act_kinds.items[index];
    IndexList nodes = kind ? kind->nodes : (IndexList){};
    nodes.capacity = 0;
    IndexList named = nodes_named(reader, name);
    for (size_t i = 0; i < named.count; i++)
        if (reader->graph->nodes.items[named.items[i]].kind == NODE_ACTION)
            LIST_PUSH(reader->arena, &nodes, named.items[i]);
    if (!kind || nodes.count > kind->nodes.count)
        return nodes.count ? vocabulary_step(reader, nodes, true) : nullptr;
    if (!kind->step)
        kind->step = vocabulary_step(reader, nodes, true);
    return kind->step;
}

static const Expr *ending_named(const SpecReader *reader, const Token *name)
{
    Arena *arena = reader->arena;
    if (token_is(name, "done") && reader->spec->has_community)
        return expr_make(arena,
                         (Expr){.kind = EXPR_PREDICATE, .id = PREDICATE_DONE, .per_session = true});
    if (!token_is(name, "done") && !token_is(name, "final") && !token_is(name, "deadlock"))
        return nullptr;
    const Expr *final = expr_make(arena, (Expr){.kind = EXPR_PREDICATE, .id = PREDICATE_FINAL});
    if (!token_is(name, "deadlock"))
        return final;
    return expr_and(arena, expr_make(arena, (Expr){.kind = EXPR_STUCK}), expr_not(arena, final));
}

static Term find_name(void *context, Scope *, const Syntax *syntax)
{
    SpecReader *reader = context;
    const Token *name = syntax->name;
    if (!reader->has_variables)
        return (Term){};
    if (syntax->is_call)
        return (Term){calls_formula(reader, syntax), nullptr};
    bool prefers_action = name->kind == TOKEN_QUOTED && !syntax->owner;
    const Expr *expr = prefers_action ? action_named(reader, name->value) : nullptr;
    size_t variable = expr ? NONE : variables_find(reader, syntax);
    if (variable != NONE)
        return variables_term(reader, variable);
    if (!expr && !syntax->owner)
        expr = ending_named(reader, name);
    if (!expr && !syntax->owner)
        expr = action_named(reader, name->value);
    return (Term){expr, nullptr};
}

static bool find_agents(void *context, Scope *scope, const char *name, ExprList *agents)
{
    const SpecReader *reader = context;
    size_t agent = map_get(&reader->agent_by_name, name);
    if (agent == NONE)
        return false;
    Expr shape = {
        .kind = EXPR_AGENT, .id = agent, .per_session = agents_is_replicated(reader, agent)};
    LIST_PUSH(scope->arena, agents, expr_make(scope->arena, shape));
    return true;
}

static void list_names(void *context, Scope *scope, StringList *names)
{
    static const char *const WORDS[] = {"done",  "final",    "deadlock",  "self",     "PC",
                                        "binds", "violated", "fulfilled", "progress", "choices"};
    const SpecReader *reader = context;
    Arena *arena = scope->arena;
    for (size_t i = 0; i < reader->variables.count; i++) {
        const DeclaredVariable *variable = &reader->variables.items[i];
        LIST_PUSH(arena, names, variable->name->text);
        if (variable->owner)
            LIST_PUSH(arena, names,
                      string_format(arena, "%s.%s", variable->owner->text, variable->name->text));
    }
    for (size_t i = 0; i < reader->act_kinds.count; i++)
        LIST_PUSH(arena, names, name_as_written(arena, reader->act_kinds.items[i].name));
    nodes_list_actions(reader, names);
    for (size_t i = 0; i < reader->spec->base.agents.count; i++)
        LIST_PUSH(arena, names, name_as_written(arena, agents_name(reader, i)));
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        LIST_PUSH(arena, names, WORDS[i]);
}

static const char *advise(void *context, Scope *scope, const Syntax *syntax)
{
    SpecReader *reader = context;
    Arena *arena = scope->arena;
    const Token *name = syntax->name;
    size_t variable = map_get(&reader->variable_by_name, name->value);
    if (variable != NONE && !reader->has_variables)
        return "only numbers and constants can stand here";
    if (variable != NONE && syntax->is_call)
        return "a variable takes no arguments; an index goes in square brackets";
    if (variable != NONE) {
        const Token *owner = reader->variables.items[variable].owner;
        return owner ? string_format(arena, "it is declared as `%s.%s`", owner->text, name->text)
                     : "it is public, so write it with no agent";
    }
    if ((syntax->owner || syntax->is_call) && nodes_named(reader, name->value).count)
        return string_format(
            arena,
            "an action goes by its name alone; to make it an act on commitments, declare `act %s`",
            name->text);
    if (syntax->owner)
        return nullptr;
    variable = map_get(&reader->value_names, name->value);
    if (variable != NONE)
        return string_format(arena, "it is a value, so compare with it: `%s = %s`",
                             reader->variables.items[variable].name->text, name->text);
    if (map_get(&reader->commitment_by_name, name->value) != NONE)
        return string_format(arena, "it is a commitment: write `PC(%s)` or `binds(%s)`", name->text,
                             name->text);
    if (map_get(&reader->agent_by_name, name->value) != NONE)
        return "it is an agent: it can stand in `K(agent, p)` or `Accept(agent, commitment)`";
    if (token_is(name, "any"))
        return "`any` is only an initial value; to choose in mid-run, draw a decision";
    return nullptr;
}

Vocabulary vocabulary_of_diagram(SpecReader *reader)
{
    return (Vocabulary){.context = reader,
                        .name = find_name,
                        .agents = find_agents,
                        .list_names = list_names,
                        .advise = advise};
}
