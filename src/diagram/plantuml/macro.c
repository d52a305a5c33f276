/* Variables and macros, and their replacement in text. */
#include "diagram/plantuml/macro.h"

#include "diagram/plantuml/preprocess.h"

#include <string.h>

enum { CALL_COST = 256 };

typedef struct {
    Span keyword; /* of `$name = value` */
    Value value;
} Argument;
typedef LIST(Argument) ArgumentList;

void macro_fail(Preprocessor *preprocessor, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_vformat(preprocessor->arena, format, arguments);
    va_end(arguments);
    diagnostics_fail(preprocessor->diagnostics, preprocessor->position, hint, "%s", message);
}

void macro_charge(Preprocessor *preprocessor, size_t bytes)
{
    if (bytes > *preprocessor->allowance)
        macro_fail(preprocessor, "look for a loop or macro that never ends",
                   "the preprocessor's work passes the limit of %d MiB of text",
                   PREPROCESS_MAX_BYTES >> 20);
    *preprocessor->allowance -= bytes;
}

void macro_descend(Preprocessor *preprocessor)
{
    if (++preprocessor->depth > MACRO_MAX_DEPTH)
        macro_fail(preprocessor, "look for a macro that calls itself without end",
                   "macros, conditions and expressions nest deeper than the limit of %d",
                   MACRO_MAX_DEPTH);
}

Span macro_name_at(const char *at)
{
    const char *word = at + (*at == '$' || *at == '%');
    const char *end = scan_word(word);
    return (Span){at, end > word ? end : at};
}

Value scope_get(const Scope *scope, Span name)
{
    size_t index = scope ? map_get_bytes(&scope->names, name.start, span_length(name)) : NONE;
    return index == NONE ? (Value){} : scope->values.items[index];
}

Value macro_variable(const Preprocessor *preprocessor, Span name)
{
    Value local = scope_get(preprocessor->locals, name);
    return local.text ? local : scope_get(&preprocessor->globals, name);
}

void macro_assign(Preprocessor *preprocessor, Scope *scope, Span name, Value value)
{
    size_t index = map_get_bytes(&scope->names, name.start, span_length(name));
    if (index != NONE) {
        scope->values.items[index] = value;
        return;
    }
    map_put_bytes(preprocessor->arena, &scope->names, name.start, span_length(name),
                  scope->values.count);
    LIST_PUSH(preprocessor->arena, &scope->values, value);
}

static size_t newest_macro(const Preprocessor *preprocessor, Span name)
{
    return map_get_bytes(&preprocessor->macro_names, name.start, span_length(name));
}

bool macro_exists(const Preprocessor *preprocessor, Span name)
{
    return newest_macro(preprocessor, name) != NONE || builtin_exists(name);
}

void macro_define(Preprocessor *preprocessor, Span name, Macro *macro)
{
    macro->overload = newest_macro(preprocessor, name);
    map_put_bytes(preprocessor->arena, &preprocessor->macro_names, name.start, span_length(name),
                  preprocessor->macros.count);
    LIST_PUSH(preprocessor->arena, &preprocessor->macros, macro);
}

/* Text in quotes, or else up to the comma or parenthesis that ends the argument. */
static Value take_unquoted(Preprocessor *preprocessor, const char **at)
{
    Span text = {*at, *at};
    if (**at == '"' || **at == '\'') {
        const char *end = span_find(scan_line(*at + 1), **at == '"' ? "\"" : "'");
        if (end && scan_sees(scan_blanks(end + 1), ",|)")) {
            *at = scan_blanks(end + 1);
            return (Value){.text = macro_expand(preprocessor, (Span){text.start + 1, end})};
        }
    }
    for (long depth = 0; !strchr(depth > 0 ? "\n" : ",)\n", *text.end); text.end++)
        depth += (*text.end == '(') - (*text.end == ')');
    *at = text.end;
    return (Value){.text = macro_expand(preprocessor, span_trim(text))};
}

static size_t find_parameter(const Macro *macro, Span name)
{
    for (size_t i = 0; macro && i < macro->parameters.count; i++) {
        Span parameter = macro->parameters.items[i].name;
        if (span_length(parameter) == span_length(name) &&
            memcmp(parameter.start, name.start, span_length(name)) == 0)
            return i;
    }
    return NONE;
}

static ArgumentList take_arguments(Preprocessor *preprocessor, const Macro *macro, const char **at)
{
    ArgumentList arguments = {};
    scan_take(at, "(");
    while (**at != ')') {
        if (arguments.count > 0 && !scan_take(at, ","))
            macro_fail(preprocessor, "part the arguments with commas, and end them with `)`",
                       "this call is malformed");
        Argument argument = {};
        Span name = macro_name_at(*at);
        const char *after = scan_blanks(name.end);
        if (after[0] == '=' && after[1] != '=' && find_parameter(macro, name) != NONE) {
            argument.keyword = name;
            *at = scan_blanks(after + 1);
        }
        argument.value = macro && macro->is_unquoted ? take_unquoted(preprocessor, at)
                                                     : value_evaluate(preprocessor, at);
        macro_charge(preprocessor, sizeof argument);
        LIST_PUSH(preprocessor->arena, &arguments, argument);
    }
    ++*at;
    return arguments;
}

/* Gives each parameter its value, if the arguments suit this macro. */
static bool bind(Preprocessor *preprocessor, const Macro *macro, ArgumentList arguments,
                 Scope *scope)
{
    macro_charge(preprocessor, CALL_COST * (1 + macro->parameters.count));
    *scope = (Scope){};
    size_t next = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        Span keyword = arguments.items[i].keyword;
        size_t parameter = keyword.start ? find_parameter(macro, keyword) : next++;
        if (parameter >= macro->parameters.count)
            return false;
        macro_assign(preprocessor, scope, macro->parameters.items[parameter].name,
                     arguments.items[i].value);
    }
    for (size_t i = 0; i < macro->parameters.count; i++) {
        Parameter parameter = macro->parameters.items[i];
        if (scope_get(scope, parameter.name).text)
            continue;
        if (!parameter.preset.text)
            return false;
        macro_assign(preprocessor, scope, parameter.name, parameter.preset);
    }
    return true;
}

static Value run_body(Preprocessor *preprocessor, const Macro *macro, Scope *scope)
{
    Preprocessor caller = *preprocessor;
    Text discarded = {.arena = preprocessor->arena};
    preprocessor->locals = scope;
    preprocessor->capture = macro->has_result ? &discarded : caller.capture;
    preprocessor->owes_line_break = false;
    preprocessor->result = (Value){};
    macro_run(preprocessor, macro->body);
    Value result = preprocessor->is_returning ? preprocessor->result : (Value){};
    preprocessor->is_returning = false;
    preprocessor->locals = caller.locals;
    preprocessor->capture = caller.capture;
    preprocessor->owes_line_break = caller.owes_line_break;
    preprocessor->line = caller.line;
    return result;
}

static Value apply(Preprocessor *preprocessor, Span name, ArgumentList arguments)
{
    for (size_t index = newest_macro(preprocessor, name); index != NONE;) {
        const Macro *macro = preprocessor->macros.items[index];
        Scope scope;
        if (bind(preprocessor, macro, arguments, &scope))
            return run_body(preprocessor, macro, &scope);
        index = macro->overload;
    }
    if (builtin_exists(name)) {
        ValueList values = {};
        for (size_t i = 0; i < arguments.count; i++)
            LIST_PUSH(preprocessor->arena, &values, arguments.items[i].value);
        return builtin_apply(preprocessor, name, values);
    }
    macro_fail(
        preprocessor, script_hint(preprocessor->script, "compare the call with the definition"),
        "no function or procedure %s takes these arguments", span_copy(preprocessor->arena, name));
}

Value macro_call(Preprocessor *preprocessor, Span name, const char **at)
{
    size_t index = newest_macro(preprocessor, name);
    macro_descend(preprocessor);
    const Macro *macro = index == NONE ? nullptr : preprocessor->macros.items[index];
    Value result = apply(preprocessor, name, take_arguments(preprocessor, macro, at));
    preprocessor->depth--;
    return result;
}

Value macro_apply(Preprocessor *preprocessor, Span name, ValueList arguments)
{
    ArgumentList positional = {};
    for (size_t i = 0; i < arguments.count; i++)
        LIST_PUSH(preprocessor->arena, &positional, (Argument){.value = arguments.items[i]});
    macro_descend(preprocessor);
    Value result = apply(preprocessor, name, positional);
    preprocessor->depth--;
    return result;
}

static void output(Preprocessor *preprocessor, Span text, Position position, bool is_computed)
{
    macro_charge(preprocessor, span_length(text));
    if (preprocessor->capture)
        text_add_span(preprocessor->capture, text);
    else
        script_add(preprocessor->script, text, position, is_computed);
}

/* The name of a variable or call that starts here and ends within `text`; else an empty span. A
 * `$name` may run into text of another script, which has no spaces to part them. */
static Span find_use(const Preprocessor *preprocessor, Span text)
{
    Span name = macro_name_at(text.start);
    name.end = name.end < text.end ? name.end : text.end;
    if ((*name.end == '(' && name.end < text.end && macro_exists(preprocessor, name)) ||
        macro_variable(preprocessor, name).text)
        return name;
    const char *ascii_end = text.start + 1;
    while (ascii_end < name.end && scan_is_ascii_word(*ascii_end))
        ascii_end++;
    name.end = ascii_end;
    return *text.start == '$' && macro_variable(preprocessor, name).text ? name : (Span){};
}

/* Where the next name may start. The `n` of `\n` starts none. */
static const char *skip_token(const char *at)
{
    if (at[0] == '\\' && at[1] == 'n')
        return at + 2;
    return scan_word(at) > at ? scan_word(at) : scan_blanks(at) > at ? scan_blanks(at) : at + 1;
}

void macro_write(Preprocessor *preprocessor, Span text, Position position)
{
    if (preprocessor->owes_line_break)
        output(preprocessor, span_of("\n"), position, true);
    preprocessor->owes_line_break = false;
    bool has_names =
        preprocessor->globals.values.count + preprocessor->macros.count > 0 || span_find(text, "%");
    for (const char *at = text.start; has_names && at < text.end;) {
        Span name = find_use(preprocessor, (Span){at, text.end});
        if (span_length(name) == 0) {
            at = skip_token(at);
            continue;
        }
        /* `##` glues a name to the text beside it. */
        Span before = {text.start, at};
        before.end -= span_ends_with(before, "##") ? 2 : 0;
        output(preprocessor, before, position, false);
        position = position_after(position, (Span){text.start, at});
        at = name.end;
        Value value = *at == '(' && macro_exists(preprocessor, name)
                          ? macro_call(preprocessor, name, &at)
                          : value_select(preprocessor, macro_variable(preprocessor, name), &at);
        if (value.text)
            output(preprocessor, span_of(value.text), position, true);
        at += at[0] == '#' && at[1] == '#' ? 2 : 0;
        text.start = at < text.end ? at : text.end;
        position = position_after(position, (Span){name.start, text.start});
    }
    output(preprocessor, text, position, false);
}

const char *macro_expand(Preprocessor *preprocessor, Span text)
{
    Text *outer = preprocessor->capture;
    bool owed_line_break = preprocessor->owes_line_break;
    Text expanded = {.arena = preprocessor->arena};
    preprocessor->capture = &expanded;
    preprocessor->owes_line_break = false;
    macro_write(preprocessor, text, preprocessor->position);
    preprocessor->capture = outer;
    preprocessor->owes_line_break = owed_line_break;
    return text_string(&expanded);
}
