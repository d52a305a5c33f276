/* The preprocessor's values and expressions. */
#include "diagram/plantuml/macro.h"

#include "base/json.h"

#include <stdlib.h>
#include <string.h>

enum { VALUE_COST = 16, JSON_COST_PER_BYTE = 8 };

/* The operators of each level of binding, loosest first; a longer one before its prefix. */
static const char *const LEVELS[][4] = {
    {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/"},
};

Value value_number(Preprocessor *preprocessor, int64_t number)
{
    if (number < INT32_MIN || number > INT32_MAX)
        macro_fail(preprocessor, "use smaller numbers", "a number here does not fit in 32 bits");
    macro_charge(preprocessor, VALUE_COST);
    return (Value){.text = string_format(preprocessor->arena, "%d", (int)number),
                   .is_number = true,
                   .number = (int32_t)number};
}

Value value_text(Preprocessor *preprocessor, Span text)
{
    macro_charge(preprocessor, VALUE_COST + span_length(text));
    return (Value){.text = span_copy(preprocessor->arena, text)};
}

Value value_json(Preprocessor *preprocessor, const json_t *json)
{
    if (!json)
        return (Value){.text = ""};
    if (json_is_string(json))
        return value_text(preprocessor, span_of(json_string_value(json)));
    if (json_is_integer(json) && json_integer_value(json) == (int32_t)json_integer_value(json))
        return value_number(preprocessor, json_integer_value(json));
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15);
    const char *text = arena_dump_json(preprocessor->arena, json, flags);
    macro_charge(preprocessor, VALUE_COST + strlen(text));
    return (Value){.text = text, .json = json};
}

Value value_new_json(Preprocessor *preprocessor, json_t *json)
{
    Value value = value_json(preprocessor, json);
    macro_charge(preprocessor, JSON_COST_PER_BYTE * strlen(value.text));
    return value;
}

Value value_keys(Preprocessor *preprocessor, const json_t *object)
{
    json_t *keys = arena_keep_json(preprocessor->arena, json_array());
    json_t *members = (json_t *)object;
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
        json_array_append_new(keys, json_string(json_object_iter_key(at)));
    return value_new_json(preprocessor, keys);
}

bool value_is_true(Value value)
{
    return value.is_number ? value.number != 0 : *value.text != '\0';
}

static void expect(Preprocessor *preprocessor, const char **at, char wanted)
{
    if (**at != wanted)
        macro_fail(preprocessor, string_format(preprocessor->arena, "add the missing %c", wanted),
                   "this expression is malformed");
    ++*at;
}

Value value_select(Preprocessor *preprocessor, Value value, const char **at)
{
    const json_t *json = value.json;
    while (json_is_object(json) || json_is_array(json)) {
        Value key;
        if (**at == '.' && scan_word(*at + 1) > *at + 1) {
            key = value_text(preprocessor, (Span){*at + 1, scan_word(*at + 1)});
            *at = scan_word(*at + 1);
        } else if (scan_take(at, "[")) {
            key = value_evaluate(preprocessor, at);
            expect(preprocessor, at, ']');
        } else {
            break;
        }
        json = json_is_array(json) ? json_array_get(json, strtoul(key.text, nullptr, 10))
                                   : json_object_get(json, key.text);
    }
    return json == value.json ? value : value_json(preprocessor, json);
}

static Value take_json(Preprocessor *preprocessor, const char **at)
{
    json_error_t error;
    size_t length = span_length(scan_line(*at));
    json_t *json =
        arena_parse_json(preprocessor->arena, *at, length, JSON_DISABLE_EOF_CHECK, &error);
    if (!json)
        macro_fail(preprocessor, "write it as JSON, with double quotes", "this data is malformed");
    *at += error.position;
    return value_new_json(preprocessor, json);
}

static Value take_string(Preprocessor *preprocessor, const char **at)
{
    char quote = **at;
    Span text = {*at + 1, *at + 1 + strcspn(*at + 1, quote == '"' ? "\"\n" : "'\n")};
    *at = text.end;
    expect(preprocessor, at, quote);
    return value_text(preprocessor, text);
}

/* A word that names nothing stands for itself, as does a colour. */
static Value take_word(Preprocessor *preprocessor, const char **at)
{
    Span name = **at == '#' ? (Span){*at, scan_word(*at + 1)} : macro_name_at(*at);
    if (span_length(name) == 0)
        macro_fail(preprocessor, "put text in quotes", "a value is missing in this expression");
    *at = name.end;
    if (strspn(name.start, "0123456789") == span_length(name) && **at != '.')
        return value_number(preprocessor, strtoll(name.start, nullptr, 10));
    if (**at == '(') {
        Value result = macro_call(preprocessor, name, at);
        return result.text ? value_select(preprocessor, result, at) : (Value){.text = ""};
    }
    Value variable = macro_variable(preprocessor, name);
    if (variable.text)
        return value_select(preprocessor, variable, at);
    while (**at == '.')
        name.end = *at = scan_word(*at + 1);
    return value_text(preprocessor, name);
}

static Value take_operand(Preprocessor *preprocessor, const char **at)
{
    Value value;
    macro_descend(preprocessor);
    if (scan_take(at, "!")) {
        value = value_number(preprocessor, !value_is_true(take_operand(preprocessor, at)));
    } else if (scan_take(at, "-")) {
        value = value_number(preprocessor, -(int64_t)take_operand(preprocessor, at).number);
    } else if (scan_take(at, "(")) {
        value = value_evaluate(preprocessor, at);
        expect(preprocessor, at, ')');
    } else if (**at == '"' || **at == '\'') {
        value = take_string(preprocessor, at);
    } else {
        value = scan_sees(*at, "[|{") ? take_json(preprocessor, at) : take_word(preprocessor, at);
    }
    preprocessor->depth--;
    *at = scan_blanks(*at);
    return value;
}

static bool compare(const char *symbol, Value left, Value right)
{
    int order = left.is_number && right.is_number
                    ? (left.number > right.number) - (left.number < right.number)
                    : strcmp(left.text, right.text);
    if (*symbol == '!')
        return order != 0;
    return order == 0 ? strchr(symbol, '=') != nullptr : *symbol == (order < 0 ? '<' : '>');
}

static Value combine(Preprocessor *preprocessor, const char *symbol, Value left, Value right)
{
    if (*symbol == '|')
        return value_number(preprocessor, value_is_true(left) || value_is_true(right));
    if (*symbol == '&')
        return value_number(preprocessor, value_is_true(left) && value_is_true(right));
    macro_charge(preprocessor, strlen(left.text) + strlen(right.text));
    if (strchr("=!<>", *symbol))
        return value_number(preprocessor, compare(symbol, left, right));
    if (!left.is_number || !right.is_number)
        return (Value){.text = string_format(preprocessor->arena, "%s%s%s", left.text,
                                             strchr("+-", *symbol) ? "" : symbol, right.text)};
    int64_t first = left.number;
    if (*symbol == '/' && right.number == 0)
        macro_fail(preprocessor, "test the divisor with `!if`", "this divides by zero");
    return value_number(preprocessor, *symbol == '+'   ? first + right.number
                                      : *symbol == '-' ? first - right.number
                                      : *symbol == '*' ? first * right.number
                                                       : first / right.number);
}

static const char *take_operator(const char **at, size_t level)
{
    for (size_t i = 0; i < COUNT_OF(LEVELS[level]) && LEVELS[level][i]; i++)
        if (string_starts_with(*at, LEVELS[level][i])) {
            *at = scan_blanks(*at + strlen(LEVELS[level][i]));
            return LEVELS[level][i];
        }
    return nullptr;
}

static Value take_level(Preprocessor *preprocessor, const char **at, size_t level)
{
    if (level == COUNT_OF(LEVELS))
        return take_operand(preprocessor, at);
    Value value = take_level(preprocessor, at, level + 1);
    for (const char *symbol; (symbol = take_operator(at, level)) != nullptr;)
        value = combine(preprocessor, symbol, value, take_level(preprocessor, at, level + 1));
    return value;
}

Value value_evaluate(Preprocessor *preprocessor, const char **at)
{
    *at = scan_blanks(*at);
    return take_level(preprocessor, at, 0);
}
