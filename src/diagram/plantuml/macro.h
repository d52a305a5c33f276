/* The state of PlantUML's preprocessor, shared by its parts. */
#ifndef TROTH_DIAGRAM_PLANTUML_MACRO_H
#define TROTH_DIAGRAM_PLANTUML_MACRO_H

#include "diagram/plantuml/include.h"

#include <jansson.h>

enum { MACRO_MAX_DEPTH = 500 };

/* A number has its text too. JSON numbers and strings become plain ones. */
typedef struct {
    const char *text; /* nullptr: no value */
    bool is_number;
    int32_t number;
    const json_t *json;
} Value;
typedef LIST(Value) ValueList;

typedef struct {
    Map names;
    ValueList values;
} Scope;

typedef struct {
    Span name;
    Value preset;
} Parameter;

/* A function, a procedure, or a `!define` with parameters. */
typedef struct {
    LIST(Parameter) parameters;
    LineList body;
    bool has_result;  /* and so writes no text */
    bool is_unquoted; /* its arguments are text, not expressions */
    size_t overload;  /* the one of this name that was defined before it */
} Macro;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Includer *includer;
    Script *script;
    size_t *allowance; /* the bytes that expansion may still read and make */
    Position position; /* of the line being run */
    const char *line;  /* its text, if it is a directive */
    size_t depth;
    size_t include_depth;
    Scope globals;
    Scope *locals; /* nullptr outside macros */
    Map macro_names;
    LIST(const Macro *) macros;
    Map included;
    Text *capture; /* takes the output in the script's place, while text is made for a value */
    /* The break after a line waits for the next line, since text may follow a procedure's call. */
    bool owes_line_break;
    bool is_returning;
    Value result;
} Preprocessor;

/* preprocess.c */
void macro_run(Preprocessor *preprocessor, LineList lines);

/* macro.c */
[[gnu::format(printf, 3, 4)]] [[noreturn]] void
macro_fail(Preprocessor *preprocessor, const char *hint, const char *format, ...);
void macro_charge(Preprocessor *preprocessor, size_t bytes);
/* Bounds recursion of every kind. The caller lowers `depth` again. */
void macro_descend(Preprocessor *preprocessor);

/* `name`, `$name` or `%name`; empty if none starts here. */
Span macro_name_at(const char *at);
Value macro_variable(const Preprocessor *preprocessor, Span name);
void macro_assign(Preprocessor *preprocessor, Scope *scope, Span name, Value value);
Value scope_get(const Scope *scope, Span name);
bool macro_exists(const Preprocessor *preprocessor, Span name);
void macro_define(Preprocessor *preprocessor, Span name, Macro *macro);

/* Calls the macro or builtin whose arguments open at `*at`, and steps past them. A procedure
 * writes its lines and has no value. */
Value macro_call(Preprocessor *preprocessor, Span name, const char **at);
Value macro_apply(Preprocessor *preprocessor, Span name, ValueList arguments);

/* Writes `text`, with its variables and calls replaced. */
void macro_write(Preprocessor *preprocessor, Span text, Position position);
/* The same as a string. */
const char *macro_expand(Preprocessor *preprocessor, Span text);

/* value.c */
Value value_number(Preprocessor *preprocessor, int64_t number);
Value value_text(Preprocessor *preprocessor, Span text);
Value value_json(Preprocessor *preprocessor, const json_t *json);
/* The same for a value that was just made in the arena, whose memory is charged too. */
Value value_new_json(Preprocessor *preprocessor, json_t *json);
/* The list of an object's keys. */
Value value_keys(Preprocessor *preprocessor, const json_t *object);
bool value_is_true(Value value);
/* Steps over `.member` and `[index]` after a JSON value. */
Value value_select(Preprocessor *preprocessor, Value value, const char **at);
/* Evaluates the expression at `*at`, and steps past it. */
Value value_evaluate(Preprocessor *preprocessor, const char **at);

/* builtin.c */
bool builtin_exists(Span name);
Value builtin_apply(Preprocessor *preprocessor, Span name, ValueList arguments);

#endif
