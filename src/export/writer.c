/* Names, and conditions as text. */
#include "export/writer.h"

#include "export/names.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

void writer_check_length(const Writer *writer, const Text *text)
{
    enum { LONGEST = 64 << 20 };
    if (text->length > LONGEST)
        budget_stop(arena_budget(writer->arena), STOP_LIMIT);
}

static void name_events(Writer *writer, Map *environment_actions)
{
    const Flat *flat = writer->flat;
    Map *taken = ARENA_ARRAY(writer->arena, Map, flat->system.agents.count);
    writer->actions = ARENA_ARRAY(writer->arena, const char *, flat->events.count);
    for (size_t i = 0; i < flat->events.count; i++) {
        const FlatEvent *event = &flat->events.items[i];
        if (event->origin.index == NONE) {
            writer->actions[i] = "idle";
            continue;
        }
        Map *scope = event->agent == NONE ? environment_actions : &taken[event->agent];
        bool is_own = event->agent != NONE && flat->agent_origins.items[event->agent].session != 0;
        if (map_get(scope, "idle") == NONE)
            map_put(writer->arena, scope, "idle", 1);
        writer->actions[i] = ispl_identifier(
            writer->arena, scope, flat->original->events.items[event->origin.index].text,
            is_own || flat->original->session_count == 1 ? 0 : event->origin.session, "step");
        if (event->agent != NONE)
            LIST_PUSH(writer->arena, &writer->agents[event->agent].events, i);
    }
}

void writer_name_agents(Writer *writer)
{
    const Flat *flat = writer->flat;
    Arena *arena = writer->arena;
    Map environment_actions = {};
    writer->agents = ARENA_ARRAY(arena, AgentName, flat->system.agents.count);
    for (size_t i = 0; i < flat->system.agents.count; i++) {
        AgentName *agent = &writer->agents[i];
        agent->name =
            ispl_identifier(arena, &writer->agent_names, flat->system.agents.items[i].name,
                            flat->agent_origins.items[i].session, "Lane");
        agent->turn = ispl_identifier(arena, &environment_actions,
                                      string_format(arena, "turn %s", agent->name), 0, "turn");
    }
    name_events(writer, &environment_actions);
}

static size_t debtor_of(const Writer *writer, size_t variable)
{
    Origin origin = writer->flat->variable_origins.items[variable];
    for (size_t i = 0; i < writer->spec->commitments.count; i++)
        if (writer->spec->commitments.items[i].made == origin.index)
            return flat_agent(writer->flat, writer->spec->commitments.items[i].debtor,
                              origin.session);
    return READER_ENVIRONMENT;
}

void writer_name_variables(Writer *writer)
{
    const Flat *flat = writer->flat;
    Arena *arena = writer->arena;
    size_t first = writer->variables.count;
    /* Values are named first: they may repeat, but no variable may be named like one. */
    for (size_t i = first; i < flat->system.variables.count; i++) {
        StringList values = flat->system.variables.items[i].value_names;
        VariableName named = {.keeper = debtor_of(writer, i)};
        Map taken = {};
        for (size_t v = 0; v < values.count; v++) {
            LIST_PUSH(arena, &named.values,
                      ispl_identifier(arena, &taken, values.items[v], 0, "value"));
            map_put(arena, &writer->variable_names, named.values.items[v], 1);
        }
        LIST_PUSH(arena, &writer->variables, named);
    }
    for (size_t i = first; i < flat->system.variables.count; i++) {
        Origin origin = flat->variable_origins.items[i];
        size_t session =
            flat->original->session_count > 1 && origin.index != NONE ? origin.session : 0;
        writer->variables.items[i].name =
            ispl_identifier(arena, &writer->variable_names, flat->system.variables.items[i].name,
                            session, "variable");
    }
    if (!writer->placeholder)
        writer->placeholder = ispl_identifier(arena, &writer->variable_names, "present", 0, "");
}

void writer_lets_read(Writer *writer, size_t reader, size_t variable)
{
    size_t pair[] = {reader, variable};
    VariableName *named = &writer->variables.items[variable];
    named->is_duplicated |= named->keeper != READER_ENVIRONMENT;
    if (reader == READER_ENVIRONMENT || map_get_bytes(&writer->reads, pair, sizeof pair) != NONE)
        return;
    map_put_bytes(writer->arena, &writer->reads, pair, sizeof pair, 0);
    LIST_PUSH(writer->arena, &writer->agents[reader].reads, variable);
}

static void add_variable(Writer *writer, Text *text, size_t variable, size_t reader)
{
    const VariableName *named = &writer->variables.items[variable];
    if (reader == READER_NAMING)
        reader = named->keeper;
    bool is_outside = reader == READER_OUTSIDE || reader == READER_INITIAL;
    if (is_outside && named->keeper != READER_ENVIRONMENT)
        text_addf(text, "%s.", writer->agents[named->keeper].name);
    else if (reader != READER_ENVIRONMENT && reader != named->keeper)
        text_add(text, "Environment.");
    if (!is_outside && reader != named->keeper)
        writer_lets_read(writer, reader, variable);
    text_add(text, named->name);
}

static const char *action_test(Writer *writer, size_t chooser, const char *action, size_t reader)
{
    if (chooser == reader)
        return string_format(writer->arena, "Action = %s", action);
    return string_format(
        writer->arena, "%s.Action = %s",
        chooser == READER_ENVIRONMENT ? "Environment" : writer->agents[chooser].name, action);
}

const char *writer_event(Writer *writer, size_t event, size_t reader)
{
    size_t agent = writer->flat->events.items[event].agent;
    const char *chosen = action_test(writer, agent, writer->actions[event], reader);
    if (agent == READER_ENVIRONMENT)
        return chosen;
    return string_format(
        writer->arena, "%s and %s",
        action_test(writer, READER_ENVIRONMENT, writer->agents[agent].turn, reader), chosen);
}

/* How tightly what is written for a term holds together. */
typedef enum { GRIP_OR, GRIP_AND, GRIP_COMPARISON, GRIP_SUM, GRIP_PRODUCT, GRIP_ATOM } Grip;

static Grip grip_of(const Expr *term)
{
    switch (term->kind) {
    case EXPR_STEP:
        return term->ids.count > 1 ? GRIP_OR : GRIP_AND;
    case EXPR_OR:
    case EXPR_IMPLIES:
        return GRIP_OR;
    case EXPR_AND:
        return GRIP_AND;
    case EXPR_ADD:
    case EXPR_SUBTRACT:
        return GRIP_SUM;
    case EXPR_MULTIPLY:
        return GRIP_PRODUCT;
    default:
        return GRIP_ATOM;
    }
}

static void add_term(Writer *writer, Text *text, const Expr *term, size_t reader, Grip needed);

static void add_equality(Writer *writer, Text *text, const Expr *term, bool holds, size_t reader)
{
    const Expr *left = term->operands[0];
    add_term(writer, text, left, reader, GRIP_SUM);
    if (left->type == TYPE_BOOL) {
        text_add(text, holds ? " = true" : " = false");
        return;
    }
    text_add(text, holds ? " = " : " <> ");
    if (left->type == TYPE_ENUM)
        text_add(text, writer_value(writer, left->id, term->operands[1], reader));
    else
        add_term(writer, text, term->operands[1], reader, GRIP_SUM);
}

static void add_negation(Writer *writer, Text *text, const Expr *term, size_t reader)
{
    if (term->kind == EXPR_NOT) {
        add_term(writer, text, term->operands[0], reader, GRIP_AND);
    } else if (term->kind == EXPR_EQUAL &&
               (reader != READER_INITIAL || term->operands[0]->type == TYPE_BOOL)) {
        add_equality(writer, text, term, false, reader);
    } else {
        text_add(text, "!(");
        add_term(writer, text, term, reader, GRIP_OR);
        text_add_char(text, ')');
    }
}

static void add_operator(Writer *writer, Text *text, const Expr *term, size_t reader)
{
    static const char *const symbols[] = {
        [EXPR_ADD] = " + ",   [EXPR_SUBTRACT] = " - ",    [EXPR_MULTIPLY] = " * ",
        [EXPR_LESS] = " < ",  [EXPR_LESS_EQUAL] = " <= ", [EXPR_GREATER] = " > ",
        [EXPR_AND] = " and ", [EXPR_OR] = " or ",         [EXPR_GREATER_EQUAL] = " >= ",
    };
    bool is_junction = term->kind == EXPR_AND || term->kind == EXPR_OR;
    for (size_t i = 0; i < term->count; i++) {
        Grip needed = is_junction ? GRIP_COMPARISON : GRIP_SUM;
        if (is_junction && grip_of(term->operands[i]) == grip_of(term))
            needed = grip_of(term);
        if (term->type == TYPE_INT)
            needed = (Grip)(grip_of(term) + (i > 0));
        text_add(text, i > 0 ? symbols[term->kind] : "");
        add_term(writer, text, term->operands[i], reader, needed);
    }
}

/* ISPL has no truth values as conditions, so they are said of a variable that is always true. */
static void add_constant(Writer *writer, Text *text, const Expr *term, size_t reader)
{
    if (term->type == TYPE_INT)
        text_addf(text, "%" PRId64, term->low);
    else
        text_addf(text, "%s%s = %s",
                  reader == READER_OUTSIDE || reader == READER_INITIAL ? "Environment." : "",
                  writer->placeholder, term->low ? "true" : "false");
}

static void add_term(Writer *writer, Text *text, const Expr *term, size_t reader, Grip needed)
{
    writer_check_length(writer, text);
    bool brackets = grip_of(term) < needed;
    text_add(text, brackets ? "(" : "");
    if (term->kind == EXPR_CONSTANT) {
        add_constant(writer, text, term, reader);
    } else if (term->kind == EXPR_VARIABLE) {
        add_variable(writer, text, term->id, reader);
    } else if (term->kind == EXPR_EQUAL) {
        add_equality(writer, text, term, true, reader);
    } else if (term->kind == EXPR_NOT) {
        add_negation(writer, text, term->operands[0], reader);
    } else if (term->kind == EXPR_IMPLIES) {
        add_negation(writer, text, term->operands[0], reader);
        text_add(text, " or ");
        add_term(writer, text, term->operands[1], reader, GRIP_COMPARISON);
    } else if (term->kind == EXPR_STEP) {
        for (size_t i = 0; i < term->ids.count; i++)
            text_addf(text, term->ids.count > 1 ? "%s(%s)" : "%s%s", i > 0 ? " or " : "",
                      writer_event(writer, term->ids.items[i], reader));
    } else {
        add_operator(writer, text, term, reader);
    }
    text_add(text, brackets ? ")" : "");
}

const char *writer_term(Writer *writer, const Expr *term, size_t reader)
{
    Text text = {.arena = writer->arena};
    add_term(writer, &text, term, reader, GRIP_OR);
    return text_string(&text);
}

const char *writer_value(Writer *writer, size_t variable, const Expr *value, size_t reader)
{
    Type type = writer->flat->system.variables.items[variable].type;
    if (type == TYPE_ENUM)
        return writer->variables.items[variable].values.items[value->low];
    return type == TYPE_BOOL ? (value->low ? "true" : "false") : writer_term(writer, value, reader);
}

static bool is_joint(const char *at)
{
    return string_starts_with(at, " and ") || string_starts_with(at, " or ") ||
           string_starts_with(at, " if ") || string_starts_with(at, " -> ") || at[-1] == ',';
}

/* Where to fold a line that is longer than `room`: a comment at its last blank, and code at the
 * operator that lies in the fewest brackets. 0 if it has no blank. */
static size_t fold_point(const char *line, size_t room, bool is_comment)
{
    size_t best = 0;
    int best_depth = INT_MAX;
    int depth = 0;
    for (size_t at = 0; line[at] && (at <= room || best == 0); at++) {
        depth += (line[at] == '(') - (line[at] == ')');
        if (line[at] != ' ' || at < room / 4)
            continue;
        int cost = !is_comment && is_joint(line + at) ? depth : INT_MAX;
        if (cost <= best_depth) {
            best = at;
            best_depth = cost;
        }
    }
    return best;
}

void writer_line(Text *text, unsigned indent, const char *format, ...)
{
    enum { WIDTH = 100, HANGING = 4 };
    va_list arguments;
    va_start(arguments, format);
    const char *line = string_vformat(text->arena, format, arguments);
    va_end(arguments);
    const char *end = line + strlen(line);
    bool is_comment = string_starts_with(line, "--");
    text_addf(text, "%*s", (int)indent, "");
    for (size_t room = WIDTH - indent; (size_t)(end - line) > room;
         room = WIDTH - indent - HANGING) {
        size_t fold = fold_point(line, room, is_comment);
        if (fold == 0)
            break;
        text_add_bytes(text, line, fold);
        text_addf(text, "\n%*s%s", (int)indent, "", is_comment ? "-- " : "    ");
        line += fold + 1;
    }
    text_add(text, line);
    text_add_char(text, '\n');
}
