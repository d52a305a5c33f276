/* The sections of an ISPL file, which come in a fixed order. */
#include "ispl/parser.h"

#include <string.h>

static const char *const agent_order =
    "an agent has Lobsvars (the Environment: Obsvars), Vars, RedStates, Actions, Protocol and "
    "Evolution, in that order";
static const char *const file_order = "a file has the Environment, other agents, Evaluation, "
                                      "InitStates, Groups, Fairness and Formulae, in that order";

static void expect_section(IsplParser *parser, WordKind section, const char *order)
{
    if (!ispl_accept(parser, section))
        ispl_unexpected(parser, string_format(parser->arena, "`%s`", ispl_spelling(section)),
                        order);
}

/* Takes `end section` if it comes next and may. */
static bool closes(IsplParser *parser, WordKind section, bool may_close)
{
    if (parser->next->kind != WORD_END)
        return false;
    if (!may_close)
        ispl_unexpected(parser, "a line",
                        string_format(parser->arena, "this %s section cannot be empty",
                                      ispl_spelling(section)));
    parser->next++;
    ispl_expect(parser, section);
    return true;
}

static void expect_end(IsplParser *parser, WordKind section, const char *hint)
{
    if (!closes(parser, section, true))
        ispl_unexpected(parser, string_format(parser->arena, "`end %s`", ispl_spelling(section)),
                        hint);
}

/* `what` is nullptr for a set of agents. */
static WordList parse_set(IsplParser *parser, const char *what, bool may_be_empty)
{
    WordList names = {};
    ispl_expect(parser, WORD_OPEN_SET);
    if (!may_be_empty || parser->next->kind != WORD_CLOSE_SET) {
        do {
            LIST_PUSH(parser->arena, &names,
                      what ? ispl_expect_name(parser, what) : ispl_expect_agent(parser));
        } while (ispl_accept(parser, WORD_COMMA));
    }
    ispl_expect(parser, WORD_CLOSE_SET);
    return names;
}

static WordList parse_set_line(IsplParser *parser, WordKind opener, const char *what,
                               bool may_be_empty)
{
    ispl_expect(parser, opener);
    WordList names = parse_set(parser, what, may_be_empty);
    ispl_expect(parser, WORD_SEMICOLON);
    return names;
}

static const Phrase *parse_condition_line(IsplParser *parser)
{
    const Phrase *condition = ispl_parse_condition(parser);
    ispl_expect(parser, WORD_SEMICOLON);
    return condition;
}

static VariableSyntax parse_variable(IsplParser *parser, bool is_public)
{
    VariableSyntax variable = {ispl_expect_name(parser, "a variable"), .is_public = is_public};
    ispl_expect(parser, WORD_COLON);
    if (ispl_accept(parser, WORD_BOOLEAN)) {
        variable.type = TYPE_BOOL;
        variable.high = 1;
    } else if (parser->next->kind == WORD_OPEN_SET) {
        variable.type = TYPE_ENUM;
        variable.values = parse_set(parser, "a value", false);
    } else if (parser->next->kind == WORD_NUMBER || parser->next->kind == WORD_MINUS) {
        variable.type = TYPE_INT;
        variable.low = ispl_expect_integer(parser);
        ispl_expect(parser, WORD_RANGE);
        variable.high = ispl_expect_integer(parser);
    } else {
        ispl_unexpected(parser, "a type", "a type is `boolean`, a range `0..3` or a set `{a, b}`");
    }
    ispl_expect(parser, WORD_SEMICOLON);
    return variable;
}

static void parse_variables(IsplParser *parser, AgentSyntax *agent, WordKind section,
                            bool is_optional)
{
    if (is_optional && parser->next->kind != section)
        return;
    expect_section(parser, section, agent_order);
    ispl_expect(parser, WORD_COLON);
    while (!closes(parser, section, is_optional || agent->variables.count))
        LIST_PUSH(parser->arena, &agent->variables,
                  parse_variable(parser, section == WORD_OBSVARS));
}

static void parse_red_states(IsplParser *parser, AgentSyntax *agent)
{
    if (!ispl_accept(parser, WORD_RED_STATES))
        return;
    ispl_expect(parser, WORD_COLON);
    if (parser->next->kind != WORD_END)
        agent->red = parse_condition_line(parser);
    expect_end(parser, WORD_RED_STATES, "RedStates holds one condition; join several with `or`");
}

static void parse_protocol(IsplParser *parser, AgentSyntax *agent, bool may_be_empty)
{
    expect_section(parser, WORD_PROTOCOL, agent_order);
    ispl_expect(parser, WORD_COLON);
    while (!closes(parser, WORD_PROTOCOL, may_be_empty || agent->protocol.count)) {
        ProtocolLine line = {ispl_accept(parser, WORD_OTHER) ? nullptr
                                                             : ispl_parse_condition(parser),
                             .actions = {}};
        line.actions = parse_set_line(parser, WORD_COLON, "an action", false);
        LIST_PUSH(parser->arena, &agent->protocol, line);
        if (!line.condition) {
            expect_end(parser, WORD_PROTOCOL, "`Other` must be the protocol's last line");
            return;
        }
    }
}

static void parse_evolution(IsplParser *parser, AgentSyntax *agent, bool may_be_empty)
{
    expect_section(parser, WORD_EVOLUTION, agent_order);
    ispl_expect(parser, WORD_COLON);
    while (!closes(parser, WORD_EVOLUTION, may_be_empty || agent->evolution.count)) {
        EvolutionLine line = {.assignments = ispl_parse_condition(parser)};
        ispl_expect(parser, WORD_IF);
        line.guard = parse_condition_line(parser);
        LIST_PUSH(parser->arena, &agent->evolution, line);
    }
}

static AgentSyntax parse_agent(IsplParser *parser, bool is_environment)
{
    expect_section(parser, WORD_AGENT, file_order);
    if (!is_environment && parser->next->kind == WORD_ENVIRONMENT)
        ispl_unexpected(parser, "the name of an agent", "the Environment must be the first agent");
    AgentSyntax agent = {.name = ispl_expect_agent(parser)};
    if (is_environment)
        parse_variables(parser, &agent, WORD_OBSVARS, true);
    else if (ispl_accept(parser, WORD_LOBSVARS))
        agent.observed = parse_set_line(parser, WORD_EQUAL, "a variable", true);
    parse_variables(parser, &agent, WORD_VARS, is_environment);
    parse_red_states(parser, &agent);
    expect_section(parser, WORD_ACTIONS, agent_order);
    agent.actions = parse_set_line(parser, WORD_EQUAL, "an action", is_environment);
    parse_protocol(parser, &agent, is_environment);
    parse_evolution(parser, &agent, is_environment);
    expect_end(parser, WORD_AGENT, agent_order);
    return agent;
}

static void parse_semantics(IsplParser *parser, IsplSyntax *file)
{
    if (!ispl_accept(parser, WORD_SEMANTICS))
        return;
    ispl_expect(parser, WORD_EQUAL);
    file->single_assignment =
        ispl_accept(parser, WORD_SINGLE_ASSIGNMENT) || ispl_accept(parser, WORD_SA);
    if (!file->single_assignment && !ispl_accept(parser, WORD_MULTI_ASSIGNMENT) &&
        !ispl_accept(parser, WORD_MA))
        ispl_unexpected(parser, "`MultiAssignment` or `SingleAssignment`", nullptr);
    ispl_expect(parser, WORD_SEMICOLON);
}

static void parse_agents(IsplParser *parser, IsplSyntax *file)
{
    AgentSyntax environment = {};
    if (parser->next->kind == WORD_AGENT && parser->next[1].kind == WORD_ENVIRONMENT)
        environment = parse_agent(parser, true);
    LIST_PUSH(parser->arena, &file->agents, environment);
    do {
        LIST_PUSH(parser->arena, &file->agents, parse_agent(parser, false));
    } while (parser->next->kind == WORD_AGENT);
}

static void parse_evaluation(IsplParser *parser, IsplSyntax *file)
{
    expect_section(parser, WORD_EVALUATION, file_order);
    while (!closes(parser, WORD_EVALUATION, file->propositions.count)) {
        PropositionSyntax proposition = {.name = ispl_expect_name(parser, "a proposition")};
        ispl_expect(parser, WORD_IF);
        proposition.condition = parse_condition_line(parser);
        LIST_PUSH(parser->arena, &file->propositions, proposition);
    }
}

static void parse_groups(IsplParser *parser, IsplSyntax *file)
{
    while (!closes(parser, WORD_GROUPS, true)) {
        GroupSyntax group = {.name = ispl_expect_name(parser, "a group")};
        group.members = parse_set_line(parser, WORD_EQUAL, nullptr, false);
        LIST_PUSH(parser->arena, &file->groups, group);
    }
}

static FormulaSyntax parse_formula_line(IsplParser *parser, bool is_fairness)
{
    FormulaSyntax formula = ispl_parse_formula(parser, is_fairness);
    ispl_expect(parser, WORD_SEMICOLON);
    return formula;
}

const IsplSyntax *ispl_parse(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    ispl_require_clear_comments(source, diagnostics);
    IsplSyntax *file = ARENA_NEW(arena, IsplSyntax);
    file->words = ispl_split(arena, source);
    IsplParser parser = {arena, diagnostics, &file->words, .next = file->words.words.items};
    parse_semantics(&parser, file);
    parse_agents(&parser, file);
    parse_evaluation(&parser, file);
    expect_section(&parser, WORD_INIT_STATES, file_order);
    file->initial = parse_condition_line(&parser);
    expect_end(&parser, WORD_INIT_STATES, "InitStates holds one condition; join with `and`");
    if (ispl_accept(&parser, WORD_GROUPS))
        parse_groups(&parser, file);
    if (ispl_accept(&parser, WORD_FAIRNESS))
        while (!closes(&parser, WORD_FAIRNESS, true))
            LIST_PUSH(arena, &file->fairness, parse_formula_line(&parser, true));
    expect_section(&parser, WORD_FORMULAE, file_order);
    while (!closes(&parser, WORD_FORMULAE, file->formulae.count))
        LIST_PUSH(arena, &file->formulae, parse_formula_line(&parser, false));
    if (parser.next->kind != WORD_END_OF_FILE)
        ispl_unexpected(&parser, "the end of the file", "only comments may follow `end Formulae`");
    return file;
}

bool ispl_recognise(const Source *source)
{
    const char *text = source->text;
    for (;;) {
        text += strspn(text, " \t\n");
        if (!string_starts_with(text, "--"))
            break;
        text += strcspn(text, "\n");
    }
    size_t length = strcspn(text, " \t\n=-");
    return (length == strlen("Agent") && string_starts_with(text, "Agent")) ||
           (length == strlen("Semantics") && string_starts_with(text, "Semantics"));
}
