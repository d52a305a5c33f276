#include "system/declarations.h"

#include "logic/rewrite.h"

#include <string.h>

static const char *const KEYWORDS[] = {"const", "define",     "fair",  "property", "agent",
                                       "var",   "commitment", "act",   "together", "merge",
                                       "join",  "fork",       "choice"};

static bool is_keyword(const Token *token)
{
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (token_is(token, KEYWORDS[i]))
            return true;
    return false;
}

/* A formula may run over several lines, and `join` or `choice` may be one of its names. So a
 * keyword starts a declaration only at the start of a line, and if no operator follows it. */
static bool starts_declaration(const Token *token)
{
    if (!token->starts_line || !is_keyword(token))
        return false;
    const Token *next = token + 1;
    if (next->kind == TOKEN_SYMBOL)
        return token_is(token, "fair") && (token_is(next, "(") || token_is(next, "not"));
    return !next->starts_line && !token_is(next, "and") && !token_is(next, "or") &&
           !token_is(next, "so");
}

static Parser parser_of(const Scope *scope, TokenList tokens)
{
    return (Parser){.arena = scope->arena, .diagnostics = scope->diagnostics, .next = tokens.items};
}

static TokenList tokens_of(const Scope *scope, const Source *source)
{
    source_require_utf8(source, scope->diagnostics);
    TokenList tokens = {};
    Position start = {source, 1, 1};
    lexer_add(scope->arena, &tokens, source->text, start, LEX_WITH_COMMENTS);
    lexer_finish(scope->arena, &tokens, start);
    return tokens;
}

static Parser parser_of_argument(const Scope *scope, const char *option, const char *text)
{
    const Source *source =
        source_from_bytes(scope->arena, scope->diagnostics, option, text, strlen(text));
    return parser_of(scope, tokens_of(scope, source));
}

static void read_definition(Scope *scope, Parser *parser, bool is_constant)
{
    const char *hint = is_constant ? "as in `const N = 3`" : "as in `define busy = members > 0`";
    const Token *name = parser_name(parser, "a name", hint);
    parser_expect(parser, "=", hint);
    parser->is_timeless = is_constant;
    scope_define(scope, name, parser_formula(parser), is_constant);
}

/* The colon after a name such as `safety` or `no-double-payment`; nullptr if there is no name. */
static const Token *colon_after_name(const Token *first)
{
    if (first->kind == TOKEN_END || first->kind == TOKEN_SYMBOL)
        return nullptr;
    const Token *token = first + 1;
    while (!token->follows_space && (token->kind == TOKEN_WORD || token->kind == TOKEN_NUMBER ||
                                     token_is(token, "-") || token_is(token, ".")))
        token++;
    return token_is(token, ":") ? token : nullptr;
}

static const char *read_property_name(Declarations *declarations, Parser *parser,
                                      const Token *colon)
{
    const Scope *scope = declarations->scope;
    Token name = *parser->next;
    if (colon > parser->next + 1)
        name.text = name.value = tokens_text(scope->arena, parser->next, colon);
    size_t earlier = map_get(&declarations->property_by_name, name.value);
    if (earlier != NONE)
        scope_fail_repeated(scope, &name,
                            &(Token){.position = declarations->properties.items[earlier].position});
    map_put(scope->arena, &declarations->property_by_name, name.value,
            declarations->properties.count);
    parser->next = colon + 1;
    return name.value;
}

static void read_property(Declarations *declarations, Parser *parser, const char *default_name)
{
    Stated property = {.name = default_name, .position = parser->next->position};
    const Token *colon = colon_after_name(parser->next);
    if (colon)
        property.name = read_property_name(declarations, parser, colon);
    const Token *first = parser->next;
    property.formula = parser_formula(parser);
    property.text = tokens_text(parser->arena, first, parser->next);
    LIST_PUSH(parser->arena, &declarations->properties, property);
}

static void read_named_property(Declarations *declarations, Parser *parser)
{
    if (!colon_after_name(parser->next)) {
        const char *hint = "as in `property safety: AG not deadlock`";
        parser_name(parser, "the property's name", hint);
        parser_expect(parser, ":", hint);
    }
    read_property(declarations, parser, nullptr);
}

static void read_condition(Declarations *declarations, Parser *parser, const Token *keyword)
{
    Stated condition = {.position = keyword->position, .formula = parser_formula(parser)};
    condition.text = tokens_text(parser->arena, keyword, parser->next);
    LIST_PUSH(parser->arena, &declarations->conditions, condition);
}

[[noreturn]] static void fail_unknown_keyword(const Scope *scope, const Token *token)
{
    StringList keywords = {.items = arena_copy(scope->arena, KEYWORDS, 1, sizeof KEYWORDS),
                           .count = COUNT_OF(KEYWORDS)};
    scope_fail_unknown(scope, token, "declaration", keywords,
                       "a declaration starts with const, agent, var, commitment, act, define, "
                       "fair, together, merge, join, fork, choice or property; a comment with //");
}

static void read_declaration(Declarations *declarations, Parser *parser)
{
    Scope *scope = declarations->scope;
    const Token *keyword = parser->next;
    if (!is_keyword(keyword))
        fail_unknown_keyword(scope, keyword);
    parser->next++;
    parser->is_timeless = false;
    if (token_is(keyword, "const") || token_is(keyword, "define"))
        read_definition(scope, parser, token_is(keyword, "const"));
    else if (token_is(keyword, "property"))
        read_named_property(declarations, parser);
    else if (declarations->read_other &&
             declarations->read_other(declarations->context, parser, keyword))
        return;
    else if (token_is(keyword, "fair"))
        read_condition(declarations, parser, keyword);
    else
        diagnostics_fail(scope->diagnostics, keyword->position,
                         "this model takes only const, define, fair and property",
                         "`%s` declarations are for diagrams", keyword->text);
}

void declarations_read_tokens(Declarations *declarations, TokenList tokens)
{
    for (size_t i = 0; i < tokens.count; i++)
        tokens.items[i].starts_declaration = starts_declaration(&tokens.items[i]);
    Parser parser = parser_of(declarations->scope, tokens);
    while (parser.next->kind != TOKEN_END) {
        read_declaration(declarations, &parser);
        if (!parser_accept(&parser, ";") && !parser.next->starts_line)
            parser_expect_end(&parser);
    }
}

static void override_constant(Scope *scope, const char *text)
{
    const char *hint = "as in `-D N=50`";
    Parser parser = parser_of_argument(scope, "-D", text);
    parser.is_timeless = true;
    const Token *name = parser_name(&parser, "a constant", hint);
    parser_expect(&parser, "=", hint);
    Definition *definition = scope_find(scope, name->value);
    if (!definition || !definition->is_constant) {
        StringList constants = {};
        for (size_t i = 0; i < scope->definitions.count; i++)
            if (scope->definitions.items[i].is_constant)
                LIST_PUSH(scope->arena, &constants, scope->definitions.items[i].name->text);
        scope_fail_unknown(scope, name, "constant", constants,
                           "-D overrides a `const` that the model declares");
    }
    definition->body = parser_formula(&parser);
    parser_expect_end(&parser);
}

/* "p1", with primes if a declared property is called that. */
static const char *unused_name(const Declarations *declarations, size_t number)
{
    Arena *arena = declarations->scope->arena;
    const char *name = string_format(arena, "p%zu", number);
    while (map_get(&declarations->property_by_name, name) != NONE)
        name = string_format(arena, "%s'", name);
    return name;
}

void declarations_read(Declarations *declarations, const SpecInputs *inputs)
{
    Scope *scope = declarations->scope;
    for (size_t i = 0; i < inputs->files.count; i++)
        declarations_read_tokens(declarations, tokens_of(scope, inputs->files.items[i]));
    for (size_t i = 0; i < inputs->definitions.count; i++)
        override_constant(scope, inputs->definitions.items[i]);
    for (size_t i = 0; i < inputs->formulae.count; i++) {
        Parser parser = parser_of_argument(scope, "-p", inputs->formulae.items[i]);
        read_property(declarations, &parser, unused_name(declarations, i + 1));
        parser_accept(&parser, ";");
        parser_expect_end(&parser);
    }
}

/* An action formula asks that `PC` has held. In all but odd models that is so just when the
 * commitment has been made, which needs no past. */
static const Expr *without_past_of_acts(void *arena, const Expr *formula)
{
    if (!(formula->uses & USES_PAST))
        return formula;
    if (formula->kind == EXPR_WRITTEN && formula->id == WRITTEN_ACT) {
        const Expr *const *parts = formula->operands[0]->operands;
        const Expr *made = expr_meaning(parts[1]->operands[0])->operands[0];
        return expr_and(arena, parts[0], made);
    }
    return expr_rewrite_operands(arena, formula, without_past_of_acts, arena);
}

/* `F p` and `G F p` hold infinitely often just if `p` does. */
static const Expr *recurring_part(const Expr *formula)
{
    const Expr *inner = formula->kind == EXPR_ALWAYS ? formula->operands[0] : formula;
    return inner->kind == EXPR_EVENTUALLY ? inner->operands[0] : formula;
}

static Fairness resolve_condition(Scope *scope, const Stated *stated)
{
    Arena *arena = scope->arena;
    const Expr *declared = recurring_part(scope_formula(scope, stated->formula));
    Fairness condition = {.text = stated->text, .position = stated->position};
    condition.response = without_past_of_acts(arena, declared);
    if (condition.response->uses & (USES_PAST | USES_OPEN_FUTURE))
        diagnostics_fail(scope->diagnostics, stated->formula->first->position,
                         "put the assumption in the property: `A (G F p -> q)`",
                         "a fairness condition cannot look into the past or the future");
    if (condition.response != declared)
        condition.discrepancy =
            expr_not(arena, expr_binary(arena, EXPR_IFF, declared, condition.response));
    return condition;
}

static Requirement resolve_property(Scope *scope, const Stated *stated)
{
    Requirement property = {.name = stated->name, .kind = REQUIREMENT_PROPERTY};
    property.text = stated->text;
    property.position = stated->position;
    Claim claim = {.kind = CLAIM_HOLDS, .node = NONE, .agent = NONE, .position = stated->position};
    claim.formula = scope_formula(scope, stated->formula);
    LIST_PUSH(scope->arena, &property.claims, claim);
    return property;
}

void declarations_resolve(const Declarations *declarations, FairnessList *fairness,
                          RequirementList *properties)
{
    Scope *scope = declarations->scope;
    scope_check_definitions(scope);
    for (size_t i = 0; i < declarations->conditions.count; i++)
        LIST_PUSH(scope->arena, fairness,
                  resolve_condition(scope, &declarations->conditions.items[i]));
    for (size_t i = 0; i < declarations->properties.count; i++)
        LIST_PUSH(scope->arena, properties,
                  resolve_property(scope, &declarations->properties.items[i]));
}
