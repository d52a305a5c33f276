/* Writes the Environment, the agents and the initial states. */
#include "export/writer.h"

#include "export/names.h"

#include <inttypes.h>

/* An agent's sections. Its declarations come last, when it is known what the rest reads. */
typedef struct {
    StringList actions;
    Text protocol;
    Text evolution;
} Body;

static const char *listed(Arena *arena, StringList names)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < names.count; i++)
        text_addf(&text, "%s%s", i ? ", " : "", names.items[i]);
    return text_string(&text);
}

static void comment_on_event(Writer *writer, Text *text, size_t index)
{
    Origin origin = writer->flat->events.items[index].origin;
    const Event *event = &writer->flat->original->events.items[origin.index];
    Text comment = {.arena = writer->arena};
    text_addf(&comment, event->silent ? "silent step: %s" : "\"%s\"", event->text);
    if (origin.session != 0 && writer->flat->original->session_count > 1)
        text_addf(&comment, " in session %zu", origin.session);
    uint32_t line =
        event->node == NONE ? 0 : writer->spec->graph->nodes.items[event->node].position.line;
    if (line != 0 && !event->silent)
        text_addf(&comment, " (line %" PRIu32 ")", line);
    writer_line(text, 4, "-- %s", ispl_comment(writer->arena, text_string(&comment)));
}

static void allow(Writer *writer, Body *body, const Expr *guard, const char *action, size_t reader)
{
    LIST_PUSH(writer->arena, &body->actions, action);
    writer_line(&body->protocol, 4, "%s : {%s};", writer_term(writer, guard, reader), action);
}

static void allow_event(Writer *writer, Body *body, size_t event, size_t reader)
{
    comment_on_event(writer, &body->protocol, event);
    allow(writer, body, writer->flat->events.items[event].guard, writer->actions[event], reader);
}

static void write_effect(Writer *writer, Text *text, size_t event, const Effect *effect,
                         size_t keeper)
{
    const char *when = "";
    if (effect->when->kind != EXPR_CONSTANT)
        when = string_format(writer->arena, " and (%s)", writer_term(writer, effect->when, keeper));
    writer_line(text, 4, "%s = %s if %s%s;", writer->variables.items[effect->variable].name,
                writer_value(writer, effect->variable, effect->value, keeper),
                writer_event(writer, event, keeper), when);
}

static Body *agent_bodies(Writer *writer)
{
    const Flat *flat = writer->flat;
    Body *bodies = ARENA_ARRAY(writer->arena, Body, flat->system.agents.count);
    for (size_t agent = 0; agent < flat->system.agents.count; agent++) {
        bodies[agent].protocol.arena = bodies[agent].evolution.arena = writer->arena;
        for (size_t i = 0; i < writer->agents[agent].events.count; i++)
            allow_event(writer, &bodies[agent], writer->agents[agent].events.items[i], agent);
    }
    for (size_t event = 0; event < flat->events.count; event++) {
        EffectList effects = flat->events.items[event].effects;
        for (size_t i = 0; i < effects.count; i++) {
            size_t keeper = writer->variables.items[effects.items[i].variable].keeper;
            if (keeper != READER_ENVIRONMENT)
                write_effect(writer, &bodies[keeper].evolution, event, &effects.items[i], keeper);
        }
    }
    return bodies;
}

static void write_turns(Writer *writer, Body *body)
{
    Flat *flat = writer->flat;
    for (size_t agent = 0; agent < flat->system.agents.count; agent++) {
        IndexList events = writer->agents[agent].events;
        ExprList guards = {};
        for (size_t i = 0; i < events.count; i++)
            LIST_PUSH(writer->arena, &guards, flat->events.items[events.items[i]].guard);
        if (guards.count > 0)
            allow(writer, body, term_any(&flat->terms, guards), writer->agents[agent].turn,
                  READER_ENVIRONMENT);
    }
    for (size_t event = 0; event + 1 < flat->events.count; event++)
        if (flat->events.items[event].agent == NONE)
            allow_event(writer, body, event, READER_ENVIRONMENT);
}

/* A line is only needed where the variable changes. */
static void write_flip(Writer *writer, Text *text, const Record *record, bool value)
{
    Terms *terms = &writer->flat->terms;
    const Expr *own = term_is(terms, record->variable, true);
    const Expr *if_true = term_assuming(terms, record->update, own, true);
    const Expr *if_false = term_assuming(terms, record->update, own, false);
    const Expr *when = value ? if_false : term_not(terms, if_true);
    if (if_true != if_false && !expr_is_constant(value ? if_true : if_false, value))
        when = term_and(terms, term_is(terms, record->variable, !value), when);
    if (!expr_is_constant(when, false))
        writer_line(text, 4, "%s = %s if %s;", writer->variables.items[record->variable].name,
                    value ? "true" : "false", writer_term(writer, when, READER_ENVIRONMENT));
}

static void write_history(Writer *writer, Text *text)
{
    if (writer->history.records.count > 0)
        writer_line(text, 4, "-- History, for the formulae about steps and about the past.");
    for (size_t i = 0; i < writer->history.records.count; i++) {
        write_flip(writer, text, &writer->history.records.items[i], true);
        write_flip(writer, text, &writer->history.records.items[i], false);
    }
}

static bool environment_keeps(const Writer *writer, size_t variable)
{
    const VariableName *named = &writer->variables.items[variable];
    return named->keeper == READER_ENVIRONMENT || named->is_duplicated;
}

static Body environment_body(Writer *writer)
{
    const Flat *flat = writer->flat;
    Body body = {.protocol.arena = writer->arena, .evolution.arena = writer->arena};
    Text history = {.arena = writer->arena};
    write_turns(writer, &body);
    write_history(writer, &history);
    for (size_t event = 0; event + 1 < flat->events.count; event++) {
        EffectList effects = flat->events.items[event].effects;
        comment_on_event(writer, &body.evolution, event);
        for (size_t i = 0; i < effects.count; i++)
            if (environment_keeps(writer, effects.items[i].variable))
                write_effect(writer, &body.evolution, event, &effects.items[i], READER_ENVIRONMENT);
    }
    text_add(&body.evolution, text_string(&history));
    return body;
}

static void declare(Writer *writer, Text *text, size_t index)
{
    const Variable *variable = &writer->flat->system.variables.items[index];
    const VariableName *named = &writer->variables.items[index];
    if (variable->low == variable->high)
        return;
    if (variable->type == TYPE_BOOL)
        writer_line(text, 4, "%s : boolean;", named->name);
    else if (variable->type == TYPE_ENUM)
        writer_line(text, 4, "%s : {%s};", named->name, listed(writer->arena, named->values));
    else
        writer_line(text, 4, "%s : %" PRId64 " .. %" PRId64 ";", named->name, variable->low,
                    variable->high);
}

static void open_agent(Writer *writer, Text *text, const char *name, IndexList reads)
{
    StringList names = {};
    for (size_t i = 0; i < reads.count; i++) {
        const Variable *variable = &writer->flat->system.variables.items[reads.items[i]];
        if (variable->low < variable->high)
            LIST_PUSH(writer->arena, &names, writer->variables.items[reads.items[i]].name);
    }
    writer_line(text, 0, "Agent %s", name);
    if (names.count > 0)
        writer_line(text, 2, "Lobsvars = {%s};", listed(writer->arena, names));
    writer_line(text, 2, "Vars:");
    writer_line(text, 4, "%s : boolean;", writer->placeholder);
}

static void close_agent(Writer *writer, Text *text, Body body)
{
    LIST_PUSH(writer->arena, &body.actions, "idle");
    writer_line(text, 2, "end Vars");
    writer_line(text, 2, "Actions = {%s};", listed(writer->arena, body.actions));
    text_addf(text, "  Protocol:\n%s    Other : {idle};\n  end Protocol\n",
              text_string(&body.protocol));
    text_addf(text, "  Evolution:\n%s", text_string(&body.evolution));
    writer_line(text, 4, "%s = true if %s = true;", writer->placeholder, writer->placeholder);
    text_add(text, "  end Evolution\nend Agent\n\n");
}

/* MCMAS starts from the order of declaration, so what belongs together is declared together. */
static void declare_session(Writer *writer, Text *text, size_t session)
{
    for (size_t i = 0; i < writer->variables.count; i++) {
        if (writer->flat->variable_origins.items[i].session != session ||
            !environment_keeps(writer, i))
            continue;
        if (writer->variables.items[i].is_duplicated)
            writer_line(text, 4, "-- A copy of the debtor's, which no one else can read.");
        declare(writer, text, i);
    }
}

static void write_environment(Writer *writer, Text *text)
{
    Body body = environment_body(writer);
    open_agent(writer, text, "Environment", (IndexList){});
    for (size_t session = 0; session <= writer->flat->original->session_count; session++)
        declare_session(writer, text, session);
    close_agent(writer, text, body);
}

static void write_observers(Writer *writer, Text *text)
{
    const System *system = &writer->flat->system;
    for (size_t agent = 0; agent < system->agents.count; agent++) {
        if (!writer->agents[agent].observer)
            continue;
        writer_line(text, 0,
                    "-- %s must see where the tokens are in order to act, which is more than it "
                    "knows. So, departing from the paper's rules, knowledge formulae ask this "
                    "observer, who sees only what it knows.",
                    writer->agents[agent].name);
        open_agent(writer, text, writer->agents[agent].observer,
                   system->agents.items[agent].observes);
        close_agent(writer, text, (Body){});
    }
}

void write_agents(Writer *writer, Text *text)
{
    const System *system = &writer->flat->system;
    const Body *bodies = agent_bodies(writer);
    for (size_t agent = 0; agent < system->agents.count; agent++) {
        IndexList observes = system->agents.items[agent].observes;
        for (size_t i = 0; writer->agents[agent].observer && i < observes.count; i++)
            writer_lets_read(writer, READER_ENVIRONMENT, observes.items[i]);
    }
    write_environment(writer, text);
    for (size_t agent = 0; agent < system->agents.count; agent++) {
        open_agent(writer, text, writer->agents[agent].name, writer->agents[agent].reads);
        for (size_t i = 0; i < writer->variables.count; i++)
            if (writer->variables.items[i].keeper == agent)
                declare(writer, text, i);
        close_agent(writer, text, bodies[agent]);
    }
    write_observers(writer, text);
}

void write_initial_states(Writer *writer, Text *text)
{
    Flat *flat = writer->flat;
    Text condition = {.arena = writer->arena};
    text_addf(&condition, "Environment.%s = true", writer->placeholder);
    for (size_t i = 0; i < flat->system.agents.count; i++) {
        const AgentName *agent = &writer->agents[i];
        text_addf(&condition, " and %s.%s = true", agent->name, writer->placeholder);
        if (agent->observer)
            text_addf(&condition, " and %s.%s = true", agent->observer, writer->placeholder);
    }
    if (!expr_is_constant(flat->initial, true))
        text_addf(&condition, flat->initial->kind == EXPR_OR ? " and (%s)" : " and %s",
                  writer_term(writer, flat->initial, READER_INITIAL));
    for (size_t i = 0; i < writer->variables.count; i++)
        if (writer->variables.items[i].is_duplicated ||
            flat->variable_origins.items[i].index == NONE)
            text_addf(&condition, " and Environment.%s = false", writer->variables.items[i].name);
    writer_line(text, 0, "InitStates");
    writer_line(text, 2, "%s;", text_string(&condition));
    writer_line(text, 0, "end InitStates\n");
}
