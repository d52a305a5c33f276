/* Precedence climbing. No letter is reserved: `A` and `F` are operators only in front of an
 * operand, since lanes and actions are often called that. */
#include "logic/parser.h"

#include "logic/operators.h"

#include <string.h>

static const Syntax *parse_level(Parser *parser, Level level);

static bool ends_here(const Token *token)
{
    return token->kind == TOKEN_END || token->starts_declaration;
}

bool parser_at_end(const Parser *parser)
{
    return ends_here(parser->next);
}

bool parser_accept(Parser *parser, const char *value)
{
    bool found = !parser_at_end(parser) && token_is(parser->next, value);
    parser->next += found;
    return found;
}

/* What someone who knows another notation probably meant by this token. */
static const char *hint_for_stray(const Token *token)
{
    static const char *const HINTS[][2] = {
        {"&", "write `and` or `&&`"},
        {"|", "write `or` or `||`"},
        {"~", "write `not` or `!`"},
        {"AND", "write `and`"},
        {"OR", "write `or`"},
        {"implies", "write `->`"},
        {"=>", "implication is `->`, and at least is `>=`"},
        {"in", "compare with each value: `x = 1 or x = 2`"},
        {"until", "write `U`"},
        {"since", "write `U-`"},
        {"S", "since is written `U-`"},
        {"mod", "write `%`"},
        {"\"", "close the quote on the same line"},
        {"'", "quote a name with double quotes"},
        {"#", "a comment starts with `//`"},
    };
    for (size_t i = 0; i < COUNT_OF(HINTS); i++)
        if (token_is(token, HINTS[i][0]))
            return HINTS[i][1];
    return nullptr;
}

void parser_fail_expecting(const Parser *parser, const char *what, const char *hint)
{
    const Token *token = parser->next;
    if (ends_here(token))
        diagnostics_fail(parser->diagnostics,
                         token->kind == TOKEN_END ? token->position : token_end(token - 1), hint,
                         "expected %s here", what);
    const char *stray = hint_for_stray(token);
    diagnostics_fail(parser->diagnostics, token->position, stray ? stray : hint,
                     "expected %s, but found `%s`", what, token->text);
}

void parser_expect(Parser *parser, const char *value, const char *hint)
{
    if (!parser_accept(parser, value))
        parser_fail_expecting(parser, string_format(parser->arena, "`%s`", value), hint);
}

/* Why a complete operand is followed by something that cannot follow it. */
static const char *hint_after_operand(const Parser *parser, const char *otherwise)
{
    const Token *token = parser->next;
    if (token_is(token, ":="))
        return "`:=` assigns, in an action; compare with `=`";
    if (token_is(token - 1, "Y") || token_is(token - 1, "O") || token_is(token - 1, "H"))
        return "previously is `X-`, once is `F-`, and so far is `G-`";
    if (!ends_here(token) && token_is_name(token) && token[-1].kind == TOKEN_WORD)
        return string_format(parser->arena,
                             "put an operator between them, or quote a name of several words: "
                             "\"%s %s\"",
                             token[-1].value, token->value);
    return otherwise;
}

void parser_expect_end(Parser *parser)
{
    if (!parser_at_end(parser))
        parser_fail_expecting(parser, "an operator or the end",
                              hint_after_operand(parser, token_is(parser->next, ")")
                                                             ? "nothing opens this parenthesis"
                                                             : "remove it, or add an operator"));
}

static void expect_closing(Parser *parser, const char *closing, const Token *opening)
{
    if (parser_accept(parser, closing))
        return;
    const char *hint =
        string_format(parser->arena, "close the `%s` that opens at %u:%u", opening->text,
                      opening->position.line, opening->position.column);
    parser_expect(parser, closing, hint_after_operand(parser, hint));
}

const Token *parser_name(Parser *parser, const char *what, const char *hint)
{
    if (parser_at_end(parser) || !token_is_name(parser->next))
        parser_fail_expecting(parser, what, hint);
    return parser->next++;
}

static void require_depth(const Parser *parser, unsigned depth, const Token *token)
{
    if (depth > PARSER_MAX_DEPTH)
        diagnostics_fail(parser->diagnostics, token->position, "split it into several properties",
                         "this is nested more than %d deep", PARSER_MAX_DEPTH);
}

static Syntax *start(const Parser *parser, SyntaxKind kind, const Token *first)
{
    Syntax *syntax = ARENA_NEW(parser->arena, Syntax);
    *syntax = (Syntax){.kind = kind, .depth = 1, .first = first, .end = parser->next};
    return syntax;
}

static void add_operand(const Parser *parser, Syntax *syntax, const Syntax *operand)
{
    LIST_PUSH(parser->arena, &syntax->operands, operand);
    if (operand->depth >= syntax->depth)
        syntax->depth = operand->depth + 1;
    syntax->end = parser->next;
    require_depth(parser, syntax->depth, syntax->first);
}

static Syntax *apply(const Parser *parser, ExprKind kind, const Token *first, const Syntax *operand)
{
    Syntax *syntax = start(parser, SYNTAX_OPERATOR, first);
    syntax->operation = kind;
    add_operand(parser, syntax, operand);
    return syntax;
}

static const Operator *operator_at(const Token *token)
{
    return token->kind == TOKEN_QUOTED || ends_here(token) ? nullptr : operator_spelt(token->value);
}

static bool is_infix(const Operator *operation)
{
    return operation && operation->level != LEVEL_QUANTIFIER && operation->level != LEVEL_PREFIX &&
           operation->level != LEVEL_ATOM;
}

static bool is_attached_sign(const Token *token)
{
    return !token->follows_space && (token_is(token, "-") || token_is(token, "+"));
}

/* `<group>`, `<A, B>` or `<{`, as against a comparison. */
static bool starts_coalition(const Token *token)
{
    return token_is(token, "<") &&
           (token_is(token + 1, "{") ||
            (token_is_name(token + 1) && (token_is(token + 2, ">") || token_is(token + 2, ","))));
}

static bool may_start_operand(const Token *token)
{
    if (ends_here(token) || token_is(token, "and") || token_is(token, "or") ||
        token_is(token, "so"))
        return false;
    if (token_is(token, "-"))
        return token->follows_space && !token[1].follows_space;
    return token->kind != TOKEN_SYMBOL || token_is(token, "(") || token_is(token, "not") ||
           starts_coalition(token);
}

/* In `F U` the second word is an operand, and in `F U p` the first. */
static bool starts_operand(const Token *token)
{
    if (token_is(token, "U") || token_is(token, "W"))
        return !may_start_operand(token + 1) && !is_attached_sign(token + 1);
    return may_start_operand(token);
}

/* `A[p U q]`, as against the index in `A[s]`. */
static bool starts_bracketed_until(const Token *token)
{
    if (!token_is(token, "["))
        return false;
    size_t open = 1;
    for (token++; open && !ends_here(token); token++) {
        if ((token_is(token, "U") || token_is(token, "W")) && !token_is(token + 1, "]"))
            return true;
        open += token_is(token, "[");
        open -= token_is(token, "]");
    }
    return false;
}

bool token_is_operator_letters(const Token *token)
{
    return token->kind == TOKEN_WORD && !token->value[strspn(token->value, "AEXFG")];
}

static bool has_direction(const Token *letters)
{
    return strchr("XFG", letters->value[strlen(letters->value) - 1]) &&
           is_attached_sign(letters + 1) &&
           (letters[2].kind != TOKEN_NUMBER || letters[2].follows_space);
}

static bool starts_temporal(const Parser *parser)
{
    const Token *token = parser->next;
    return !parser->is_timeless && token_is_operator_letters(token) &&
           (has_direction(token) || starts_operand(token + 1) || starts_bracketed_until(token + 1));
}

static const Syntax *parse_enclosed(Parser *parser, const char *closing)
{
    const Token *opening = parser->next++;
    Syntax *syntax = arena_copy(parser->arena, parser_formula(parser), 1, sizeof *syntax);
    expect_closing(parser, closing, opening);
    syntax->is_enclosed = true;
    return syntax;
}

static const Syntax *parse_temporal(Parser *parser)
{
    const Token *letters = parser->next++;
    bool is_past = false;
    if (has_direction(letters))
        is_past = token_is(parser->next++, "-");
    const Syntax *syntax = token_is(parser->next, "[") ? parse_enclosed(parser, "]")
                                                       : parse_level(parser, LEVEL_PREFIX);
    for (size_t i = strlen(letters->value); i-- > 0; is_past = false) {
        const char spelling[] = {letters->value[i], is_past ? '-' : '\0', '\0'};
        syntax = apply(parser, operator_spelt(spelling)->kind, letters, syntax);
    }
    return syntax;
}

static void parse_index(Parser *parser, Syntax *name)
{
    if (name->index || !token_is(parser->next, "["))
        return;
    if (token_is(parser->next + 1, "*") && token_is(parser->next + 2, "]")) {
        parser->next += 2;
        name->index = start(parser, SYNTAX_EVERY, parser->next - 1);
        parser->next++;
    } else {
        name->index = parse_enclosed(parser, "]");
    }
}

static const Syntax *parse_group(Parser *parser, const char *closing);

static void parse_arguments(Parser *parser, Syntax *call)
{
    const Token *opening = parser->next++;
    call->is_call = true;
    do {
        bool is_group = token_is(parser->next, "{");
        add_operand(parser, call, is_group ? parse_group(parser, "}") : parser_formula(parser));
    } while (parser_accept(parser, ","));
    expect_closing(parser, ")", opening);
}

const Syntax *parser_name_with_index(Parser *parser)
{
    Syntax *syntax = start(parser, SYNTAX_NAME, parser->next);
    syntax->name = parser_name(parser, "a name", "a name that is not one word needs quotes");
    parse_index(parser, syntax);
    if (token_is(parser->next, ".") && token_is_name(parser->next + 1) &&
        !parser->next[1].starts_line) {
        syntax->owner = syntax->name;
        syntax->name = parser->next + 1;
        parser->next += 2;
        parse_index(parser, syntax);
    }
    if (token_is(parser->next, "(")) {
        parse_arguments(parser, syntax);
        parse_index(parser, syntax);
    }
    syntax->end = parser->next;
    return syntax;
}

static const Syntax *parse_group(Parser *parser, const char *closing)
{
    const Token *opening = parser->next++;
    require_depth(parser, ++parser->depth, opening);
    Syntax *group = start(parser, SYNTAX_GROUP, opening);
    do {
        bool is_nested = token_is(parser->next, "{") && token_is(opening, "<");
        add_operand(parser, group,
                    is_nested ? parse_group(parser, "}") : parser_name_with_index(parser));
    } while (parser_accept(parser, ","));
    expect_closing(parser, closing, opening);
    group->end = parser->next;
    parser->depth--;
    return group;
}

static const Syntax *parse_strategy(Parser *parser)
{
    const Syntax *group = parse_group(parser, ">");
    Syntax *syntax =
        apply(parser, EXPR_CAN_ENFORCE, group->first, parse_level(parser, LEVEL_PREFIX));
    add_operand(parser, syntax, group);
    return syntax;
}

/* `s in Slave: p`, and `s, t in Slave: p` as one quantifier inside another. */
static Syntax *parse_binding(Parser *parser, ExprKind kind, const Token *first)
{
    const char *hint = kind == EXPR_COUNT ? "as in `count(s in Slave: paid[s])`"
                                          : "as in `forall s in Slave: paid[s]`";
    require_depth(parser, ++parser->depth, first);
    Syntax *syntax = start(parser, SYNTAX_QUANTIFIER, first);
    syntax->operation = kind;
    syntax->name = parser_name(parser, "a name for the session", hint);
    if (kind != EXPR_COUNT && parser_accept(parser, ",")) {
        const Syntax *inner = parse_binding(parser, kind, first);
        syntax->owner = inner->owner;
        add_operand(parser, syntax, inner);
    } else {
        parser_expect(parser, "in", hint);
        syntax->owner = parser_name(parser, "an agent", hint);
        parser_expect(parser, ":", hint);
        add_operand(parser, syntax, parser_formula(parser));
    }
    parser->depth--;
    return syntax;
}

static const Syntax *parse_quantifier(Parser *parser, ExprKind kind)
{
    const Token *first = parser->next++;
    bool is_enclosed = parser_accept(parser, "(");
    Syntax *syntax = parse_binding(parser, kind, first);
    if (is_enclosed)
        expect_closing(parser, ")", first + 1);
    syntax->end = parser->next;
    return syntax;
}

static const Syntax *parse_number(Parser *parser)
{
    const Token *token = parser->next++;
    Syntax *syntax = start(parser, SYNTAX_NUMBER, token);
    for (const char *digit = token->value; *digit; digit++) {
        int64_t tens = expr_apply(EXPR_MULTIPLY, syntax->number, 10);
        syntax->number = expr_apply(EXPR_ADD, tens, *digit - '0');
    }
    return syntax;
}

static const Syntax *parse_negative(Parser *parser)
{
    const Token *sign = parser->next++;
    Syntax *syntax = apply(parser, EXPR_SUBTRACT, sign, start(parser, SYNTAX_NUMBER, sign));
    add_operand(parser, syntax, parse_level(parser, LEVEL_ATOM));
    return syntax;
}

static const Syntax *parse_operand(Parser *parser)
{
    const Token *token = parser->next;
    const Operator *operation = operator_at(token);
    if (token->kind == TOKEN_NUMBER)
        return parse_number(parser);
    if (token_is(token, "("))
        return parse_enclosed(parser, ")");
    if (token_is(token, "-"))
        return parse_negative(parser);
    if (parser_accept(parser, "not"))
        return apply(parser, EXPR_NOT, token, parse_level(parser, LEVEL_PREFIX));
    if (operation && (operation->level == LEVEL_QUANTIFIER ||
                      (operation->kind == EXPR_COUNT && token_is(token + 1, "("))))
        return parse_quantifier(parser, operation->kind);
    if (starts_coalition(token))
        return parse_strategy(parser);
    if (starts_temporal(parser))
        return parse_temporal(parser);
    if (!token_is_name(token) || !may_start_operand(token))
        parser_fail_expecting(
            parser, "a value or a formula",
            token_is(token, "[") || token_is(token, "!=")
                ? "always is `G` and eventually is `F`; group with round parentheses"
                : "an operator lacks its operand");
    return parser_name_with_index(parser);
}

/* The operator between two operands, if one stands here, and how many tokens spell it. */
static const Operator *infix_at(const Token *token, size_t *length)
{
    const Operator *operation = operator_at(token);
    *length = 1;
    if (!is_infix(operation))
        return nullptr;
    if (operation->kind == EXPR_UNTIL && is_attached_sign(token + 1)) {
        *length = 2;
        return token_is(token + 1, "-") ? operator_of(EXPR_SINCE) : operation;
    }
    return operation;
}

static const Syntax *parse_level(Parser *parser, Level level)
{
    const Token *first = parser->next;
    require_depth(parser, ++parser->depth, first);
    const Syntax *left = parse_operand(parser);
    Syntax *chain = nullptr;
    size_t length;
    for (const Operator *infix;
         (infix = infix_at(parser->next, &length)) && infix->level >= level;) {
        if (chain && infix->grouping == GROUPS_NEVER &&
            operator_of(chain->operation)->level == infix->level)
            diagnostics_fail(parser->diagnostics, parser->next->position, "write `a < b and b < c`",
                             "comparisons cannot be chained");
        parser->next += length;
        const Syntax *right = parse_level(
            parser, infix->grouping == GROUPS_RIGHT ? infix->level : (Level)(infix->level + 1));
        if (!chain || infix->grouping != GROUPS_FLAT || chain->operation != infix->kind)
            left = chain = apply(parser, infix->kind, first, left);
        add_operand(parser, chain, right);
    }
    parser->depth--;
    return left;
}

const Syntax *parser_formula(Parser *parser)
{
    return parse_level(parser, LEVEL_QUANTIFIER);
}

const Syntax *parser_sum(Parser *parser)
{
    return parse_level(parser, LEVEL_SUM);
}

bool syntax_is_plain_name(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_NAME && !syntax->owner && !syntax->index && !syntax->is_call;
}

bool syntax_is_word(const Syntax *syntax, const char *word)
{
    return syntax_is_plain_name(syntax) && token_is(syntax->name, word);
}

const char *syntax_text(Arena *arena, const Syntax *syntax)
{
    return tokens_text(arena, syntax->first, syntax->end);
}
