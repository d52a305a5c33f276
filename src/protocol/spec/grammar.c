/* The syntax of the declarations that only diagrams have. Names are looked up later. */
#include "protocol/spec/reader.h"

static NameList read_names(Parser *parser, const char *what, const char *hint)
{
    NameList names = {};
    do {
        const Token *name = parser_name(parser, what, hint);
        LIST_PUSH(parser->arena, &names, name);
    } while (parser_accept(parser, ","));
    return names;
}

static void read_agents(SpecReader *reader, Parser *parser)
{
    const char *hint = "as in `agent Slave[N]`";
    do {
        DeclaredAgent agent = {.name = parser_name(parser, "a lane's name", hint)};
        if (parser_accept(parser, "[")) {
            agent.size = parser_formula(parser);
            parser_expect(parser, "]", hint);
        }
        LIST_PUSH(reader->arena, &reader->agents, agent);
    } while (parser_accept(parser, ","));
}

static void read_type(Parser *parser, DeclaredVariable *variable)
{
    const char *hint = "a type is `bool`, a range such as `0..3`, or values such as `{open, shut}`";
    if (parser_accept(parser, "bool") || parser_accept(parser, "boolean")) {
        variable->type = TYPE_BOOL;
    } else if (parser_accept(parser, "{")) {
        variable->type = TYPE_ENUM;
        variable->values = read_names(parser, "a value's name", hint);
        parser_expect(parser, "}", hint);
    } else {
        if (parser_at_end(parser) || token_is(parser->next, "["))
            parser_fail_expecting(parser, "a type", hint);
        variable->type = TYPE_INT;
        variable->low = parser_sum(parser);
        parser_expect(parser, "..", hint);
        variable->high = parser_sum(parser);
    }
}

static void read_variable(SpecReader *reader, Parser *parser)
{
    const char *hint = "as in `var members : 0..3 = 0` or `var Slave.paid : bool = false`";
    DeclaredVariable variable = {.name = parser_name(parser, "a name", hint)};
    if (parser_accept(parser, ".")) {
        variable.owner = variable.name;
        variable.name = parser_name(parser, "a name", hint);
    }
    parser_expect(parser, ":", hint);
    read_type(parser, &variable);
    parser_expect(parser, "=", "give its initial value, or `= any` to start from every value");
    variable.initial = parser_formula(parser);
    if (syntax_is_word(variable.initial, "any"))
        variable.initial = nullptr;
    LIST_PUSH(reader->arena, &reader->variables, variable);
}

static void read_acts(SpecReader *reader, Parser *parser)
{
    const char *hint = "as in `act Bid` or `act Inspect by Assessor`";
    NameList names = read_names(parser, "the act's name", hint);
    NameList parties = {};
    if (parser_accept(parser, "by"))
        parties = read_names(parser, "an agent", hint);
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(reader->arena, &reader->acts, (DeclaredAct){names.items[i], parties});
}

static void read_commitment(SpecReader *reader, Parser *parser)
{
    const char *hint = "as in `commitment deliver = PC(Merchant, Customer, F Ship) when paid`";
    const Token *name = parser_name(parser, "the commitment's name", hint);
    DeclaredCommitment commitment = {.content.name = name, .when.name = name};
    parser->is_timeless = false;
    parser_expect(parser, "=", hint);
    parser_expect(parser, "PC", hint);
    parser_expect(parser, "(", hint);
    commitment.debtor = parser_name(parser, "the debtor", hint);
    parser_expect(parser, ",", hint);
    commitment.creditor = parser_name(parser, "the creditor", hint);
    parser_expect(parser, ",", hint);
    /* The paper's form repeats the name, as the commitment's moment. */
    if (token_is_name(parser->next) && string_equal(parser->next->value, name->value) &&
        token_is(parser->next + 1, ","))
        parser->next += 2;
    commitment.content.body = parser_formula(parser);
    parser_expect(parser, ")", hint);
    if (parser_accept(parser, "when"))
        commitment.when.body = parser_formula(parser);
    if (parser_accept(parser, "else"))
        commitment.remedy =
            parser_name(parser, "a commitment's name", "as in `when paid else refund`");
    LIST_PUSH(reader->arena, &reader->commitments, commitment);
}

static void read_nodes(SpecReader *reader, Parser *parser, const Token *keyword)
{
    const char *hint = string_format(reader->arena, "as in `%s \"Ship order\"`", keyword->text);
    NameList names = read_names(parser, "the first line of a node", hint);
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(reader->arena, &reader->nodes, (DeclaredNode){keyword, names.items[i]});
}

static bool read_token_fairness(Spec *spec, Parser *parser)
{
    const Token *word = parser->next;
    if (!token_is(word, "progress") && !token_is(word, "choices"))
        return false;
    if (!word[1].starts_line && !token_is(word + 1, ";") && !token_is(word + 1, ","))
        return false;
    do {
        if (parser_accept(parser, "progress"))
            spec->fair_progress = true;
        else if (parser_accept(parser, "choices"))
            spec->fair_choices = true;
        else
            parser_fail_expecting(parser, "`progress` or `choices`",
                                  "a condition needs a `fair` line of its own");
    } while (parser_accept(parser, ","));
    return true;
}

bool grammar_read_declaration(void *context, Parser *parser, const Token *keyword)
{
    SpecReader *reader = context;
    if (token_is(keyword, "fair"))
        return read_token_fairness(reader->spec, parser);
    parser->is_timeless = true;
    if (token_is(keyword, "agent"))
        read_agents(reader, parser);
    else if (token_is(keyword, "var"))
        read_variable(reader, parser);
    else if (token_is(keyword, "act"))
        read_acts(reader, parser);
    else if (token_is(keyword, "commitment"))
        read_commitment(reader, parser);
    else
        read_nodes(reader, parser, keyword);
    return true;
}
