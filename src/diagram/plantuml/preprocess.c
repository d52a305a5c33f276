/* Runs the directives. Blocks run by recursion. */
#include "diagram/plantuml/preprocess.h"

#include "diagram/plantuml/directive.h"

#include <string.h>

static const BlockWords CONDITION = {"if|ifdef|ifndef", "end if", "!endif"};
static const BlockWords WHILE = {"while", "end while", "!endwhile"};
static const BlockWords FOREACH = {"foreach", "end for|end foreach", "!endfor"};

static const BlockWords LONG_DEFINE = {"definelong", "end definelong", "!enddefinelong"};
static const BlockWords FUNCTION = {nullptr, "end function|end procedure", "!endfunction"};
static const BlockWords PROCEDURE = {nullptr, "end function|end procedure", "!endprocedure"};

/* Each is given the text after its keyword, and the lines after its own, from which it may take. */
typedef void Directive(Preprocessor *preprocessor, const char *at, LineList *rest);

/* PlantUML lets a comment follow an expression. */
static Value evaluate_all(Preprocessor *preprocessor, const char *at)
{
    Value value = value_evaluate(preprocessor, &at);
    if (!scan_at_end(at) && *at != '\'')
        macro_fail(preprocessor, "put text in quotes, and join values with `+`",
                   "this expression is malformed");
    return value;
}

/* `!ifdef` takes names, with `!`, `&&`, `||` and parentheses. */
static bool are_defined(Preprocessor *preprocessor, const char *at)
{
    Text truths = {.arena = preprocessor->arena};
    while (*at) {
        Span name = macro_name_at(at);
        bool is_defined =
            macro_variable(preprocessor, name).text || macro_exists(preprocessor, name);
        text_add_char(&truths, (char)(name.end == at ? *at : is_defined ? '1' : '0'));
        at = name.end > at ? name.end : at + 1;
    }
    return value_is_true(evaluate_all(preprocessor, text_string(&truths)));
}

static void run_branches(Preprocessor *preprocessor, bool is_chosen, LineList *rest)
{
    Position opening = preprocessor->position;
    for (bool has_chosen = false;;) {
        preprocessor->position = opening;
        LineList body = take_until(preprocessor, rest, &CONDITION, "else if|else");
        if (is_chosen)
            macro_run(preprocessor, body);
        has_chosen |= is_chosen;
        if (rest->count == 0)
            return;
        Line divider = take_line(rest);
        preprocessor->position = divider.position;
        const char *at = join_continued(preprocessor, divider, rest) + 1;
        if (scan_sees(at, CONDITION.closing))
            return;
        is_chosen = !has_chosen &&
                    (!scan_take(&at, "else if") || value_is_true(evaluate_all(preprocessor, at)));
    }
}

static void run_if(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    run_branches(preprocessor, value_is_true(evaluate_all(preprocessor, at)), rest);
}

static void run_ifdef(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    run_branches(preprocessor, are_defined(preprocessor, at), rest);
}

static void run_ifndef(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    run_branches(preprocessor, !are_defined(preprocessor, at), rest);
}

static void run_while(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    LineList body = take_block(preprocessor, rest, &WHILE);
    while (!preprocessor->is_returning && value_is_true(evaluate_all(preprocessor, at))) {
        macro_charge(preprocessor, LINE_COST + strlen(at));
        macro_run(preprocessor, body);
    }
}

static Scope *innermost_scope(Preprocessor *preprocessor)
{
    return preprocessor->locals ? preprocessor->locals : &preprocessor->globals;
}

static void run_foreach(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    Span name = macro_name_at(at);
    at = scan_blanks(name.end);
    const json_t *items = scan_take(&at, "in") ? evaluate_all(preprocessor, at).json : nullptr;
    if (json_is_object(items))
        items = value_keys(preprocessor, items).json;
    if (!json_is_array(items))
        macro_fail(preprocessor, "write `!foreach $item in [\"a\", \"b\"]`",
                   "this loop needs a list");
    LineList body = take_block(preprocessor, rest, &FOREACH);
    for (size_t i = 0; i < json_array_size(items) && !preprocessor->is_returning; i++) {
        macro_assign(preprocessor, innermost_scope(preprocessor), name,
                     value_json(preprocessor, json_array_get(items, i)));
        macro_run(preprocessor, body);
    }
}

static long count_open_brackets(const char *at, long open)
{
    for (bool is_quoted = false; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            open += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return open;
}

/* JSON may run over several lines. */
static const char *join_json(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    Text text = {.arena = preprocessor->arena};
    text_add(&text, at);
    for (long open = count_open_brackets(at, 0); open > 0 && rest->count > 0;) {
        size_t length = text.length;
        append_line(preprocessor, &text, take_line(rest));
        open = count_open_brackets(text_string(&text) + length, open);
    }
    return text_string(&text);
}

/* `!name = value` or `!name ?= value`; false if the line is neither. */
static bool run_assignment(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    at = scan_blanks(at);
    bool is_global = scan_take(&at, "global");
    bool is_local = scan_take(&at, "local");
    Span name = macro_name_at(at);
    at = scan_blanks(name.end);
    bool is_preset = scan_take(&at, "?");
    if (span_length(name) == 0 || !scan_take(&at, "="))
        return false;
    if (scan_sees(at, "[|{"))
        at = join_json(preprocessor, at, rest);
    if (!is_local && !scope_get(preprocessor->locals, name).text)
        is_global |= scope_get(&preprocessor->globals, name).text != nullptr;
    if (!is_preset || !macro_variable(preprocessor, name).text)
        macro_assign(preprocessor,
                     is_global ? &preprocessor->globals : innermost_scope(preprocessor), name,
                     evaluate_all(preprocessor, at));
    return true;
}

/* Reads `name($first, $second = preset)`. The caller gives the macro its body. */
static Macro *declare_macro(Preprocessor *preprocessor, const char **at)
{
    Macro *macro = ARENA_NEW(preprocessor->arena, Macro);
    Span name = macro_name_at(*at);
    *at = scan_blanks(name.end);
    bool has_parameters = scan_take(at, "(");
    while (has_parameters && !scan_take(at, ")")) {
        Parameter parameter = {.name = macro_name_at(*at)};
        if (span_length(parameter.name) == 0)
            macro_fail(preprocessor, "write `$name($first, $second)`",
                       "this definition is malformed");
        *at = scan_blanks(parameter.name.end);
        if (scan_take(at, "="))
            parameter.preset = value_evaluate(preprocessor, at);
        scan_take(at, ",");
        LIST_PUSH(preprocessor->arena, &macro->parameters, parameter);
    }
    macro_define(preprocessor, name, macro);
    return macro;
}

/* `tail` is the end of the directive being run. */
static LineList one_line_body(Preprocessor *preprocessor, const char *tail)
{
    LineList body = {};
    Position position = position_after(preprocessor->position, (Span){preprocessor->line, tail});
    if (*tail)
        LIST_PUSH(preprocessor->arena, &body, (Line){.text = span_of(tail), .position = position});
    return body;
}

static void run_define(Preprocessor *preprocessor, const char *at, LineList *)
{
    Span name = macro_name_at(at);
    if (*name.end == '(') {
        Macro *macro = declare_macro(preprocessor, &at);
        macro->is_unquoted = true;
        macro->body = one_line_body(preprocessor, at);
    } else if (span_length(name) > 0) {
        Value value = {.text = macro_expand(preprocessor, span_of(scan_blanks(name.end)))};
        macro_assign(preprocessor, &preprocessor->globals, name, value);
    }
}

static void run_long_define(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    Macro *macro = declare_macro(preprocessor, &at);
    macro->is_unquoted = true;
    macro->body = take_block(preprocessor, rest, &LONG_DEFINE);
}

static void run_definition(Preprocessor *preprocessor, const char *at, LineList *rest)
{
    Macro *macro = declare_macro(preprocessor, &at);
    macro->is_unquoted = scan_sees(preprocessor->line, "!unquoted|!final unquoted");
    if (scan_sees(at, "!return|return")) {
        macro->body = one_line_body(preprocessor, at);
        macro->body.items[0].text =
            span_of(string_format(preprocessor->arena, "!%s", at + (*at == '!')));
        return;
    }
    bool says_function = span_find((Span){preprocessor->line, at}, "function ") != nullptr;
    macro->body = take_block(preprocessor, rest, says_function ? &FUNCTION : &PROCEDURE);
    for (size_t i = 0; i < macro->body.count; i++)
        macro->has_result |= directive_of(&macro->body.items[i]) &&
                             scan_sees(directive_of(&macro->body.items[i]), "return");
}

static void run_return(Preprocessor *preprocessor, const char *at, LineList *)
{
    if (!preprocessor->locals)
        macro_fail(preprocessor, "remove the line", "this `!return` is in no function");
    preprocessor->result = evaluate_all(preprocessor, at);
    preprocessor->is_returning = true;
}

static void run_undef(Preprocessor *preprocessor, const char *at, LineList *)
{
    macro_assign(preprocessor, &preprocessor->globals, macro_name_at(at), (Value){});
}

static void run_assert(Preprocessor *preprocessor, const char *at, LineList *)
{
    if (!value_is_true(value_evaluate(preprocessor, &at)))
        macro_fail(preprocessor, "mend what it tests", "this assertion fails");
}

static void run_exit(Preprocessor *preprocessor, const char *, LineList *)
{
    preprocessor->is_returning = true;
}

static void refuse_stray(Preprocessor *preprocessor, const char *, LineList *)
{
    macro_fail(preprocessor, "remove the line, or open the block above it",
               "this directive belongs to no open block");
}

static void run_theme(Preprocessor *preprocessor, const char *at, LineList *)
{
    Span name = {at, at + strcspn(at, " \t")};
    macro_assign(preprocessor, &preprocessor->globals, span_of("$THEME"),
                 value_text(preprocessor, name));
}

static const struct {
    const char *phrases;
    Directive *run; /* nullptr: it changes nothing that is read */
} DIRECTIVES[] = {
    {"if", run_if},
    {"ifdef", run_ifdef},
    {"ifndef", run_ifndef},
    {"while", run_while},
    {"foreach", run_foreach},
    {"define", run_define},
    {"definelong", run_long_define},
    {"function|procedure", run_definition},
    {"return", run_return},
    {"undef", run_undef},
    {"assert", run_assert},
    {"exit", run_exit},
    {"include|include_many|include_once|includeurl|includesub|includedef|import",
     directive_include},
    {"theme", run_theme},
    {"pragma|log|dump_memory|option|startsub|end sub", nullptr},
    {"else|else if|end if|end while|end for|end function|end procedure|end definelong",
     refuse_stray},
};

/* False if the line only looks like a directive, as may happen in a note. */
static bool run_directive(Preprocessor *preprocessor, const char *line, LineList *rest)
{
    const char *at = line + 1;
    preprocessor->line = line;
    if (run_assignment(preprocessor, at, rest))
        return true;
    while (scan_take(&at, "unquoted|final"))
        continue;
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        if (scan_take(&at, DIRECTIVES[i].phrases)) {
            if (DIRECTIVES[i].run)
                DIRECTIVES[i].run(preprocessor, at, rest);
            return true;
        }
    return false;
}

static void run_line(Preprocessor *preprocessor, LineList *rest)
{
    Line line = take_line(rest);
    preprocessor->position = line.position;
    macro_charge(preprocessor, LINE_COST + span_length(line.text));
    if (line.is_declaration) {
        script_add_declaration(preprocessor->script, line.text, line.position);
        return;
    }
    /* Other continued lines are written piece by piece, which keeps their positions. */
    if (directive_of(&line) ||
        (line.continues && macro_exists(preprocessor, macro_name_at(line.text.start)))) {
        line.text = span_of(join_continued(preprocessor, line, rest));
        line.continues = false;
    }
    if (directive_of(&line) && run_directive(preprocessor, line.text.start, rest))
        return;
    macro_write(preprocessor, line.text, line.position);
    preprocessor->owes_line_break = !line.continues;
    if (line.continues && rest->count > 0 && rest->items->position.column > 1)
        macro_write(preprocessor, span_of(" "), line.position);
}

void macro_run(Preprocessor *preprocessor, LineList lines)
{
    Position position = preprocessor->position;
    macro_descend(preprocessor);
    while (lines.count > 0 && !preprocessor->is_returning) {
        budget_poll(arena_budget(preprocessor->arena));
        run_line(preprocessor, &lines);
    }
    preprocessor->depth--;
    preprocessor->position = position;
}

void plantuml_preprocess(Includer *includer, LineList lines, size_t *allowance, Script *script)
{
    Preprocessor preprocessor = {.arena = script->text.arena,
                                 .diagnostics = includer->diagnostics,
                                 .includer = includer,
                                 .script = script,
                                 .allowance = allowance};
    for (size_t i = 0; i < lines.count; i++)
        *allowance += 2 * (LINE_COST + span_length(lines.items[i].text));
    macro_run(&preprocessor, lines);
    script_add(script, span_of("\n"), preprocessor.position, true);
}
