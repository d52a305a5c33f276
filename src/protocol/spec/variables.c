/* The variables of the system: declared data, and one flag for each commitment. */
#include "protocol/spec/reader.h"

#include <inttypes.h>

static size_t owner_of(const SpecReader *reader, const DeclaredVariable *declared)
{
    return declared->owner ? agents_require(reader, declared->owner) : NONE;
}

static void register_name(SpecReader *reader, size_t index)
{
    DeclaredVariable *declared = &reader->variables.items[index];
    const Token *name = declared->name;
    scope_require_unreserved(&reader->scope, name);
    const Definition *definition = scope_find(&reader->scope, name->value);
    if (definition)
        scope_fail_repeated(&reader->scope, name, definition->name);
    declared->namesake = map_get(&reader->variable_by_name, name->value);
    for (size_t i = declared->namesake; i != NONE; i = reader->variables.items[i].namesake)
        if (owner_of(reader, &reader->variables.items[i]) == owner_of(reader, declared))
            scope_fail_repeated(&reader->scope, name, reader->variables.items[i].name);
    map_put(reader->arena, &reader->variable_by_name, name->value, index);
}

static StringList value_names(SpecReader *reader, size_t index)
{
    NameList values = reader->variables.items[index].values;
    StringList names = {};
    for (size_t i = 0; i < values.count; i++) {
        const Token *value = values.items[i];
        scope_require_unreserved(&reader->scope, value);
        if (token_is(value, "any"))
            diagnostics_fail(reader->diagnostics, value->position, "choose another name",
                             "`any` stands for every initial value");
        if (map_get(&reader->value_names, value->value) == index)
            diagnostics_fail(reader->diagnostics, value->position, "remove one of them",
                             "the value `%s` is listed twice", value->text);
        map_put(reader->arena, &reader->value_names, value->value, index);
        LIST_PUSH(reader->arena, &names, value->value);
    }
    return names;
}

static Variable data_variable(SpecReader *reader, size_t index)
{
    const DeclaredVariable *declared = &reader->variables.items[index];
    Variable variable = {.name = declared->name->value, .type = declared->type, .high = 1};
    variable.owner = owner_of(reader, declared);
    if (declared->type == TYPE_ENUM) {
        variable.value_names = value_names(reader, index);
        variable.high = (int64_t)variable.value_names.count - 1;
    } else if (declared->type == TYPE_INT) {
        variable.low = scope_constant_number(&reader->scope, declared->low);
        variable.high = scope_constant_number(&reader->scope, declared->high);
        if (variable.low > variable.high)
            diagnostics_fail(
                reader->diagnostics, declared->low->first->position, "write the lower bound first",
                "the range %" PRId64 "..%" PRId64 " is empty", variable.low, variable.high);
    }
    return variable;
}

static size_t add_variable(SpecReader *reader, Variable variable, bool per_session)
{
    System *system = &reader->spec->base;
    variable.per_session = per_session;
    LIST_PUSH(reader->arena, &system->variables, variable);
    return system->variables.count - 1;
}

static void observe(SpecReader *reader, size_t agent, size_t variable)
{
    LIST_PUSH(reader->arena, &reader->spec->base.agents.items[agent].observes, variable);
}

static void add_data(SpecReader *reader, bool per_session)
{
    for (size_t i = 0; i < reader->variables.count; i++) {
        DeclaredVariable *declared = &reader->variables.items[i];
        size_t owner = owner_of(reader, declared);
        if (agents_is_replicated(reader, owner) != per_session)
            continue;
        declared->variable = add_variable(reader, data_variable(reader, i), per_session);
        if (owner != NONE)
            observe(reader, owner, declared->variable);
        for (size_t agent = 0; owner == NONE && agent < reader->spec->base.agents.count; agent++)
            observe(reader, agent, declared->variable);
    }
}

static void add_commitments(SpecReader *reader, bool per_session)
{
    for (size_t i = 0; i < reader->spec->commitments.count; i++) {
        Commitment *commitment = &reader->spec->commitments.items[i];
        if ((agents_is_replicated(reader, commitment->debtor) ||
             agents_is_replicated(reader, commitment->creditor)) != per_session)
            continue;
        Variable made = {.name = commitment->name, .owner = commitment->debtor, .high = 1};
        made.role = ROLE_COMMITMENT;
        made.type = TYPE_BOOL;
        commitment->made = add_variable(reader, made, per_session);
        observe(reader, commitment->debtor, commitment->made);
        if (commitment->creditor != commitment->debtor)
            observe(reader, commitment->creditor, commitment->made);
    }
}

void variables_declare(SpecReader *reader)
{
    for (size_t i = 0; i < reader->variables.count; i++)
        register_name(reader, i);
    add_data(reader, false);
    add_commitments(reader, false);
    add_data(reader, true);
    add_commitments(reader, true);
}

Term variables_term(const SpecReader *reader, size_t variable)
{
    const System *system = &reader->spec->base;
    const Variable *entry = &system->variables.items[variable];
    return (Term){system_variable_expr(reader->arena, system, variable, nullptr),
                  entry->type == TYPE_ENUM ? &entry->value_names : nullptr};
}

static const Expr *initial_value(SpecReader *reader, const DeclaredVariable *declared, Term term)
{
    const Syntax *syntax = declared->initial;
    const Expr *value = scope_value_like(&reader->scope, syntax, term);
    if (!(value->uses & USES_SELF) && value->type != TYPE_ENUM)
        value = scope_constant(&reader->scope, syntax);
    if ((value->uses & (USES_STATE | USES_MODALITY)) ||
        ((value->uses & USES_SELF) && !term.expr->per_session))
        diagnostics_fail(reader->diagnostics, syntax->first->position,
                         "use constants, `any`, or `self` for a replicated agent's variable",
                         "`%s` is not constant", syntax_text(reader->arena, syntax));
    if (value->low < term.expr->low || value->high > term.expr->high)
        diagnostics_fail(reader->diagnostics, syntax->first->position,
                         "widen the range, or start within it",
                         "`%s` %s outside the range %" PRId64 "..%" PRId64 " of `%s`",
                         syntax_text(reader->arena, syntax), value->uses ? "may lie" : "lies",
                         term.expr->low, term.expr->high, declared->name->text);
    return value;
}

static const Expr *has_value(Arena *arena, const Expr *variable, const Expr *value)
{
    if (variable->type != TYPE_BOOL)
        return expr_binary(arena, EXPR_EQUAL, variable, value);
    if (value->kind == EXPR_CONSTANT)
        return value->low ? variable : expr_not(arena, variable);
    return expr_binary(arena, EXPR_IFF, variable, value);
}

void variables_initialise(SpecReader *reader)
{
    Arena *arena = reader->arena;
    ExprList parts = {};
    for (size_t i = 0; i < reader->variables.count; i++) {
        const DeclaredVariable *declared = &reader->variables.items[i];
        Term term = variables_term(reader, declared->variable);
        if (declared->initial)
            LIST_PUSH(arena, &parts,
                      has_value(arena, term.expr, initial_value(reader, declared, term)));
    }
    for (size_t i = 0; i < reader->spec->commitments.count; i++) {
        Term made = variables_term(reader, reader->spec->commitments.items[i].made);
        LIST_PUSH(arena, &parts, expr_not(arena, made.expr));
    }
    reader->spec->base.initial = expr_all(arena, parts.items, parts.count);
}

/* A name with no owner is the public variable's, or else the only one's. */
size_t variables_find(const SpecReader *reader, const Syntax *name)
{
    const DeclaredVariable *variables = reader->variables.items;
    size_t owner = name->owner ? agents_require(reader, name->owner) : NONE;
    size_t last = map_get(&reader->variable_by_name, name->name->value);
    for (size_t i = last; i != NONE; i = variables[i].namesake)
        if (owner_of(reader, &variables[i]) == owner)
            return variables[i].variable;
    if (name->owner || last == NONE)
        return NONE;
    if (variables[last].namesake != NONE)
        diagnostics_fail(reader->diagnostics, name->first->position,
                         string_format(reader->arena, "say whose: `%s.%s` or `%s.%s`",
                                       variables[variables[last].namesake].owner->text,
                                       name->name->text, variables[last].owner->text,
                                       name->name->text),
                         "several agents have a variable `%s`", name->name->text);
    return variables[last].variable;
}
