/* The preprocessor's built-in functions. None reads the clock or the environment, so a file means
 * the same wherever it is checked. */
#include "diagram/plantuml/macro.h"

#include "base/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef Value Builtin(Preprocessor *preprocessor, ValueList arguments);

static int64_t count_characters(Span text)
{
    return (int64_t)utf8_count(text.start, span_length(text));
}

static const char *skip_characters(const char *at, int64_t count)
{
    return count > 0 ? utf8_skip(at, (size_t)count) : at;
}

static int64_t integer(Value value)
{
    return strtoll(value.text, nullptr, 10);
}

static Value length_of(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(preprocessor, count_characters(span_of(arguments.items[0].text)));
}

static Value size_of(Preprocessor *preprocessor, ValueList arguments)
{
    const json_t *json = arguments.items[0].json;
    if (!json)
        return length_of(preprocessor, arguments);
    return value_number(preprocessor, (int64_t)(json_array_size(json) + json_object_size(json)));
}

static Value substring(Preprocessor *preprocessor, ValueList arguments)
{
    const char *start = skip_characters(arguments.items[0].text, integer(arguments.items[1]));
    int64_t length = arguments.count > 2 ? integer(arguments.items[2]) : INT64_MAX;
    return value_text(preprocessor, (Span){start, skip_characters(start, length)});
}

static Value position_of(Preprocessor *preprocessor, ValueList arguments)
{
    const char *text = arguments.items[0].text;
    const char *found = strstr(text, arguments.items[1].text);
    return value_number(preprocessor, found ? count_characters((Span){text, found}) : -1);
}

static Value change_case(Preprocessor *preprocessor, Value value, int (*change)(int))
{
    char *text = string_copy(preprocessor->arena, value.text);
    for (char *at = text; *at; at++)
        if (scan_is_ascii_word(*at))
            *at = (char)change(*at);
    return (Value){.text = text};
}

static Value upper_case(Preprocessor *preprocessor, ValueList arguments)
{
    return change_case(preprocessor, arguments.items[0], toupper);
}

static Value lower_case(Preprocessor *preprocessor, ValueList arguments)
{
    return change_case(preprocessor, arguments.items[0], tolower);
}

static Value as_text(Preprocessor *preprocessor, ValueList arguments)
{
    return value_text(preprocessor, span_of(arguments.items[0].text));
}

static Value as_number(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(preprocessor, integer(arguments.items[0]));
}

static Value as_truth(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(preprocessor, span_is(span_of(arguments.items[0].text), "true|1"));
}

static Value negation(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(preprocessor, !value_is_true(arguments.items[0]));
}

static Value modulo(Preprocessor *preprocessor, ValueList arguments)
{
    if (arguments.items[1].number == 0)
        macro_fail(preprocessor, "test the divisor with `!if`", "this divides by zero");
    return value_number(preprocessor,
                        integer(arguments.items[0]) % llabs(arguments.items[1].number));
}

static Value character(Preprocessor *preprocessor, ValueList arguments)
{
    int64_t code = integer(arguments.items[0]);
    const char *text = code >= ' ' && code < 0x7f
                           ? string_format(preprocessor->arena, "%c", (int)code)
                           : string_format(preprocessor->arena, "&#%lld;", (long long)code);
    return (Value){.text = code == '\n' ? "\\n" : text};
}

static Value variable_exists(Preprocessor *preprocessor, ValueList arguments)
{
    Value value = macro_variable(preprocessor, span_of(arguments.items[0].text));
    return value_number(preprocessor, value.text != nullptr);
}

static Value function_exists(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(preprocessor, macro_exists(preprocessor, span_of(arguments.items[0].text)));
}

static Value file_exists(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(
        preprocessor,
        include_exists(preprocessor->includer, arguments.items[0].text, preprocessor->position));
}

static Value get_variable(Preprocessor *preprocessor, ValueList arguments)
{
    Value value = macro_variable(preprocessor, span_of(arguments.items[0].text));
    return value.text ? value : (Value){.text = ""};
}

static Value set_variable(Preprocessor *preprocessor, ValueList arguments)
{
    macro_assign(preprocessor, &preprocessor->globals, span_of(arguments.items[0].text),
                 arguments.items[1]);
    return (Value){.text = ""};
}

static Value invoke(Preprocessor *preprocessor, ValueList arguments)
{
    return macro_apply(preprocessor, span_of(arguments.items[0].text),
                       (ValueList){arguments.items + 1, arguments.count - 1, 0});
}

/* Each character of the second argument parts pieces, and empty pieces are dropped. */
static Value split(Preprocessor *preprocessor, ValueList arguments)
{
    const char *separators = arguments.items[1].text;
    json_t *pieces = arena_keep_json(preprocessor->arena, json_array());
    for (const char *at = arguments.items[0].text; *(at += strspn(at, separators));) {
        size_t length = strcspn(at, separators);
        json_array_append_new(pieces, json_stringn(at, length));
        at += length;
    }
    return value_new_json(preprocessor, pieces);
}

static Value parse_json(Preprocessor *preprocessor, ValueList arguments)
{
    const char *text = arguments.items[0].text;
    json_error_t error;
    return value_new_json(preprocessor, arena_parse_json(preprocessor->arena, text, strlen(text),
                                                         JSON_DECODE_ANY, &error));
}

static Value load_json(Preprocessor *preprocessor, ValueList arguments)
{
    const Source *source =
        include_load(preprocessor->includer, arguments.items[0].text, preprocessor->position);
    macro_charge(preprocessor, source->length);
    json_error_t error;
    json_t *json = arena_parse_json(preprocessor->arena, source->text, source->length,
                                    JSON_DECODE_ANY, &error);
    if (!json)
        macro_fail(preprocessor, "mend that file", "%s is not JSON", source->path);
    return value_new_json(preprocessor, json);
}

static Value has_key(Preprocessor *preprocessor, ValueList arguments)
{
    return value_number(
        preprocessor, json_object_get(arguments.items[0].json, arguments.items[1].text) != nullptr);
}

static Value file_name(Preprocessor *preprocessor, ValueList)
{
    return value_text(preprocessor, path_file_name(preprocessor->includer->model->path));
}

/* Colours are only drawn, so any will do. */
static const struct {
    const char *names;
    size_t least_arguments;
    Builtin *compute;
    Value constant;
} BUILTINS[] = {
    {"%strlen", 1, length_of, {}},
    {"%size", 1, size_of, {}},
    {"%substr", 2, substring, {}},
    {"%strpos", 2, position_of, {}},
    {"%upper", 1, upper_case, {}},
    {"%lower", 1, lower_case, {}},
    {"%string", 1, as_text, {}},
    {"%intval", 1, as_number, {}},
    {"%boolval", 1, as_truth, {}},
    {"%not", 1, negation, {}},
    {"%mod", 2, modulo, {}},
    {"%chr", 1, character, {}},
    {"%variable_exists", 1, variable_exists, {}},
    {"%function_exists", 1, function_exists, {}},
    {"%file_exists", 1, file_exists, {}},
    {"%get_variable_value", 1, get_variable, {}},
    {"%set_variable_value", 2, set_variable, {}},
    {"%invoke_procedure|%call_user_func", 1, invoke, {}},
    {"%splitstr", 2, split, {}},
    {"%str2json", 1, parse_json, {}},
    {"%load_json", 1, load_json, {}},
    {"%json_key_exists", 2, has_key, {}},
    {"%filename", 0, file_name, {}},
    {"%true|%is_light", 0, nullptr, {"1", true, 1, nullptr}},
    {"%false|%is_dark|%feature|%now", 0, nullptr, {"0", true, 0, nullptr}},
    {"%n|%newline|%left_align|%right_align", 0, nullptr, {.text = "\\n"}},
    {"%breakline", 0, nullptr, {.text = "\n"}},
    {"%tab", 0, nullptr, {.text = "\t"}},
    {"%dollar", 0, nullptr, {.text = "$"}},
    {"%percent", 0, nullptr, {.text = "%"}},
    {"%backslash", 0, nullptr, {.text = "\\\\"}},
    {"%dirpath", 0, nullptr, {.text = "."}},
    {"%date|%filedate|%version|%getenv", 0, nullptr, {.text = ""}},
    {"%darken|%lighten|%hsl_color|%reverse_color|%reverse_hsluv_color",
     0,
     nullptr,
     {.text = "#888888"}},
};

static size_t find_builtin(Span name)
{
    for (size_t i = 0; *name.start == '%' && i < COUNT_OF(BUILTINS); i++)
        if (span_is(name, BUILTINS[i].names))
            return i;
    return NONE;
}

bool builtin_exists(Span name)
{
    return find_builtin(name) != NONE;
}

Value builtin_apply(Preprocessor *preprocessor, Span name, ValueList arguments)
{
    size_t index = find_builtin(name);
    if (arguments.count < BUILTINS[index].least_arguments)
        macro_fail(preprocessor, "add the missing arguments", "%s takes at least %zu",
                   span_copy(preprocessor->arena, name), BUILTINS[index].least_arguments);
    for (size_t i = 0; i < arguments.count; i++)
        macro_charge(preprocessor, strlen(arguments.items[i].text));
    return BUILTINS[index].compute ? BUILTINS[index].compute(preprocessor, arguments)
                                   : BUILTINS[index].constant;
}
