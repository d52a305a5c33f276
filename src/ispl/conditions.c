/* Types the conditions and assignments of agents, Evaluation and InitStates. */
#include "ispl/translator.h"

#include <inttypes.h>

typedef struct {
    Type type;
    Fraction value;     /* only an integer has a denominator */
    size_t enumeration; /* or NONE */
} Typed;

static const char *const type_names[] = {
    [TYPE_BOOL] = "a Boolean", [TYPE_INT] = "an integer", [TYPE_ENUM] = "an enumeration"};

static Typed typed_value(Translator *translator, Site site, const Phrase *phrase);

static Typed typed_boolean(const Expr *expr)
{
    return (Typed){TYPE_BOOL, {.numerator = expr}, NONE};
}

static Typed typed_variable(const Translator *translator, size_t variable)
{
    const VariableFacts *facts = &translator->variables.items[variable];
    return (Typed){facts->expr->type, {.numerator = facts->expr}, facts->enumeration};
}

static size_t find_variable(Translator *translator, Site site, const Phrase *name)
{
    if (!name->owner) {
        if (site.agent == NONE)
            ispl_fail(translator, name->word, "outside an agent, write `Agent.variable`",
                      "`%s` needs its agent's name", ispl_text(translator, name));
        return ispl_require(translator, NAMES_VARIABLE, site.agent, name->word);
    }
    size_t owner = ispl_require(translator, NAMES_AGENT, 0, name->owner);
    if (owner == site.agent)
        ispl_fail(translator, name->owner, "leave the prefix out",
                  "an agent names its own variables without a prefix");
    size_t variable = ispl_require(translator, NAMES_VARIABLE, owner, name->word);
    if (site.agent != NONE && variable >= translator->model->obsvar_count &&
        (owner != ENVIRONMENT ||
         ispl_find(translator, NAMES_LOBSVAR, site.agent, name->word) == NONE))
        ispl_fail(translator, name->owner,
                  owner == ENVIRONMENT ? "list it in this agent's Lobsvars, or move it to Obsvars"
                                       : "test that agent's Action, or go through the Environment",
                  "%s cannot see `%s`", translator->system->agents.items[site.agent].name,
                  ispl_text(translator, name));
    return variable;
}

static Typed expect_type(Translator *translator, Site site, const Phrase *phrase, Type type)
{
    Typed typed = typed_value(translator, site, phrase);
    if (typed.type != type)
        ispl_fail(translator, phrase->first,
                  "+ - * / and < > take integers, ~ & | ^ take Booleans, and both sides of = are "
                  "of one type",
                  "`%s` is %s, where %s is needed", ispl_text(translator, phrase),
                  type_names[typed.type], type_names[type]);
    return typed;
}

static const Expr *boolean_operand(Translator *translator, Site site, const Phrase *phrase,
                                   size_t index)
{
    return expect_type(translator, site, phrase->operands[index], TYPE_BOOL).value.numerator;
}

static Typed typed_bit_operation(Translator *translator, Site site, const Phrase *phrase)
{
    const Expr *left = boolean_operand(translator, site, phrase, 0);
    if (phrase->kind == WORD_BIT_NOT)
        return typed_boolean(expr_not(translator->arena, left));
    ExprKind kind = phrase->kind == WORD_BIT_AND  ? EXPR_AND
                    : phrase->kind == WORD_BIT_OR ? EXPR_OR
                                                  : EXPR_NOT_EQUAL;
    return typed_boolean(
        ispl_binary(translator, phrase, kind, left, boolean_operand(translator, site, phrase, 1)));
}

static Typed typed_arithmetic(Translator *translator, Site site, const Phrase *phrase)
{
    Fraction left = expect_type(translator, site, phrase->operands[0], TYPE_INT).value;
    Fraction right = expect_type(translator, site, phrase->operands[1], TYPE_INT).value;
    return (Typed){TYPE_INT, ispl_calculate(translator, phrase, left, right), NONE};
}

static Typed typed_value(Translator *translator, Site site, const Phrase *phrase)
{
    switch (phrase->kind) {
    case WORD_TRUE:
    case WORD_FALSE:
        return typed_boolean(expr_bool(phrase->kind == WORD_TRUE));
    case WORD_NUMBER: {
        Expr shape = {.kind = EXPR_CONSTANT, .type = TYPE_INT, .low = phrase->number};
        return (Typed){TYPE_INT, {.numerator = ispl_share(translator, phrase, shape)}, NONE};
    }
    case WORD_NAME:
        return typed_variable(translator, find_variable(translator, site, phrase));
    case WORD_BIT_NOT:
    case WORD_BIT_AND:
    case WORD_BIT_OR:
    case WORD_BIT_XOR:
        return typed_bit_operation(translator, site, phrase);
    case WORD_PLUS:
    case WORD_MINUS:
    case WORD_TIMES:
    case WORD_DIVIDE:
        return typed_arithmetic(translator, site, phrase);
    case WORD_ACTION:
        ispl_fail(translator, phrase->first, "write `Action = a` or `!(Action = a)`",
                  "an action can only be tested with `=`, and from the left");
    default:
        ispl_fail(translator, phrase->first, "combine Boolean values with ~ & | ^",
                  "a condition stands where a value is needed");
    }
}

static bool is_value_name(const Translator *translator, Site site, const Phrase *phrase)
{
    return phrase->kind == WORD_NAME && !phrase->owner &&
           (site.agent == NONE ||
            ispl_find(translator, NAMES_VARIABLE, site.agent, phrase->word) == NONE);
}

static bool is_literal(const Phrase *phrase)
{
    return phrase->kind == WORD_NUMBER || phrase->kind == WORD_TRUE || phrase->kind == WORD_FALSE;
}

static const Expr *enumeration_value(Translator *translator, const Phrase *at, size_t enumeration,
                                     size_t value)
{
    const Word *name = translator->enumerations.items[enumeration].items[value];
    return ispl_share(translator, at,
                      (Expr){.kind = EXPR_CONSTANT,
                             .type = TYPE_ENUM,
                             .low = (int64_t)value,
                             .text = ispl_name(&translator->syntax->words, name)});
}

/* The other side of `like`, which `like_phrase` denotes, in a comparison or an assignment. */
static Typed typed_like(Translator *translator, Site site, const Phrase *phrase, Typed like,
                        const Phrase *like_phrase)
{
    if (like.type == TYPE_ENUM && is_value_name(translator, site, phrase)) {
        size_t value = ispl_require(translator, NAMES_VALUE, like.enumeration, phrase->word);
        like.value.numerator = enumeration_value(translator, phrase, like.enumeration, value);
        return like;
    }
    Typed typed = expect_type(translator, site, phrase, like.type);
    const Expr *range = like.value.numerator;
    if (phrase->kind == WORD_NUMBER && like_phrase->kind == WORD_NAME &&
        (phrase->number < range->low || phrase->number > range->high))
        ispl_fail(translator, phrase->first, "use a number in the range, or widen the range",
                  "%" PRId64 " is outside %" PRId64 "..%" PRId64 ", the range of `%s`",
                  phrase->number, range->low, range->high, ispl_text(translator, like_phrase));
    return typed;
}

static const Expr *equal_by_name(Translator *translator, const Phrase *phrase, Typed left,
                                 Typed right)
{
    const WordList *enumerations = translator->enumerations.items;
    if (enumerations[left.enumeration].count > enumerations[right.enumeration].count)
        return equal_by_name(translator, phrase, right, left);
    const WordList *values = &enumerations[left.enumeration];
    const Expr **cases = ARENA_ARRAY(translator->scratch, const Expr *, values->count);
    for (size_t i = 0; i < values->count; i++) {
        size_t twin = ispl_find(translator, NAMES_VALUE, right.enumeration, values->items[i]);
        if (twin == NONE || translator->inputs->equal_enums_only)
            ispl_fail(translator, phrase->word,
                      translator->inputs->equal_enums_only
                          ? "declare both with the same values"
                          : "the values of one must all be values of the other",
                      "the enumerations in `%s` do not match", ispl_text(translator, phrase));
        const Expr *own = enumeration_value(translator, phrase, left.enumeration, i);
        const Expr *other = enumeration_value(translator, phrase, right.enumeration, twin);
        cases[i] =
            expr_and(translator->arena,
                     ispl_binary(translator, phrase, EXPR_EQUAL, left.value.numerator, own),
                     ispl_binary(translator, phrase, EXPR_EQUAL, right.value.numerator, other));
    }
    return expr_any(translator->arena, cases, values->count);
}

static const Expr *action_test(Translator *translator, Site site, const Phrase *phrase)
{
    const Phrase *subject = phrase->operands[0];
    const Phrase *action = phrase->operands[1];
    if (!site.sees_actions)
        ispl_fail(translator, subject->first, "record the action in a variable, and test that",
                  "actions can be tested only in the conditions of an Evolution");
    if (action->kind != WORD_NAME || action->owner)
        ispl_fail(translator, action->first, "write `Action = name`", "expected an action's name");
    if (site.agent == ENVIRONMENT && subject->owner && subject->owner->kind == WORD_ENVIRONMENT)
        ispl_fail(translator, subject->owner, "leave the prefix out",
                  "the Environment names its own action without a prefix");
    size_t agent =
        subject->owner ? ispl_require(translator, NAMES_AGENT, 0, subject->owner) : site.agent;
    return ispl_share(
        translator, phrase,
        (Expr){.kind = EXPR_CHOSEN,
               .id = agent,
               .action = ispl_require(translator, NAMES_ACTION, agent, action->word)});
}

static const Expr *comparison(Translator *translator, Site site, const Phrase *phrase,
                              ExprKind kind)
{
    const Phrase *first = phrase->operands[0];
    const Phrase *second = phrase->operands[1];
    if (site.only_equates && kind != EXPR_EQUAL)
        ispl_fail(translator, phrase->word, "combine equalities with `!`, `and` and `or`",
                  "InitStates compares only with `=`");
    if (first->kind == WORD_ACTION && kind == EXPR_EQUAL)
        return action_test(translator, site, phrase);
    if (is_literal(first) && is_literal(second))
        ispl_fail(translator, first->first, "for a condition that always holds, write `x = x`",
                  "ISPL does not compare two constants");
    bool swapped =
        is_literal(first) || (is_value_name(translator, site, first) && second->kind == WORD_NAME &&
                              !is_value_name(translator, site, second));
    const Phrase *leader = swapped ? second : first;
    Typed like = kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL
                     ? typed_value(translator, site, leader)
                     : expect_type(translator, site, leader, TYPE_INT);
    Typed other = typed_like(translator, site, swapped ? first : second, like, leader);
    if (like.enumeration == other.enumeration)
        return ispl_compare_fractions(translator, phrase, kind, swapped ? other.value : like.value,
                                      swapped ? like.value : other.value);
    const Expr *equal = equal_by_name(translator, phrase, like, other);
    return kind == EXPR_EQUAL ? equal : expr_not(translator->arena, equal);
}

static const Expr *junction(Translator *translator, Site site, const Phrase *phrase)
{
    PhraseList links = ispl_links(translator, phrase, phrase->kind);
    const Expr **operands = ARENA_ARRAY(translator->scratch, const Expr *, links.count);
    for (size_t i = 0; i < links.count; i++)
        operands[i] = ispl_condition(translator, site, links.items[i]);
    Expr shape = {.kind = phrase->kind == WORD_AND ? EXPR_AND : EXPR_OR,
                  .count = links.count,
                  .operands = operands};
    return links.count == 2
               ? ispl_share(translator, phrase, shape)
               : ispl_within_limits(translator, phrase, expr_make(translator->arena, shape));
}

const Expr *ispl_condition(Translator *translator, Site site, const Phrase *phrase)
{
    switch (phrase->kind) {
    case WORD_NOT:
        return expr_not(translator->arena, ispl_condition(translator, site, phrase->operands[0]));
    case WORD_AND:
    case WORD_OR:
        return junction(translator, site, phrase);
    case WORD_EQUAL:
        return comparison(translator, site, phrase, EXPR_EQUAL);
    case WORD_NOT_EQUAL:
    case WORD_BANG_EQUAL:
        return comparison(translator, site, phrase, EXPR_NOT_EQUAL);
    case WORD_LESS:
        return comparison(translator, site, phrase, EXPR_LESS);
    case WORD_LESS_EQUAL:
        return comparison(translator, site, phrase, EXPR_LESS_EQUAL);
    case WORD_GREATER:
        return comparison(translator, site, phrase, EXPR_GREATER);
    case WORD_GREATER_EQUAL:
        return comparison(translator, site, phrase, EXPR_GREATER_EQUAL);
    default:
        ispl_fail(translator, phrase->first,
                  "a condition is a comparison: `b = true`, or `x = x` for one that always holds",
                  "`%s` is a value, where a condition is needed", ispl_text(translator, phrase));
    }
}

Assignment ispl_assignment(Translator *translator, size_t agent, const Phrase *phrase,
                           const Expr **defined)
{
    if (phrase->kind != WORD_EQUAL || phrase->operands[0]->kind != WORD_NAME ||
        phrase->operands[0]->owner)
        ispl_fail(translator, phrase->first, "write `variable = value`, and join these with `and`",
                  "expected an assignment to one of this agent's own variables");
    Site site = {.agent = agent};
    const Phrase *target = phrase->operands[0];
    const Phrase *source = phrase->operands[1];
    size_t variable = find_variable(translator, site, target);
    Typed like = typed_variable(translator, variable);
    Typed typed = typed_like(translator, site, source, like, target);
    const Expr *is_whole;
    const Expr *value = ispl_whole_value(translator, phrase, typed.value, &is_whole);
    const Expr *range = like.value.numerator;
    if (typed.enumeration != like.enumeration)
        ispl_fail(translator, source->first, "declare both with the same values",
                  "the enumerations in `%s` differ", ispl_text(translator, phrase));
    if (source->kind == WORD_NAME && (value->high < range->low || value->low > range->high))
        ispl_fail(translator, source->first, "let the two ranges overlap",
                  "the ranges in `%s` have no value in common", ispl_text(translator, phrase));
    *defined = expr_and(translator->arena, *defined, is_whole);
    return (Assignment){.variable = variable, .value = value};
}
