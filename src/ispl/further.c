/* The names of an ISPL model, for properties written in troth's own grammar. */
#include "ispl/translator.h"

static size_t agent_named(const System *system, const char *name)
{
    for (size_t agent = 0; agent < system->agents.count; agent++)
        if (string_equal(system->agents.items[agent].name, name))
            return agent;
    return NONE;
}

static const char *qualified_name(Translator *translator, const Variable *variable)
{
    return string_format(translator->scratch, "%s.%s",
                         translator->system->agents.items[variable->owner].name, variable->name);
}

/* With no owner, the name must belong to one variable only. */
static Term variable_named(Translator *translator, size_t owner, const Token *name)
{
    const Variable *found = nullptr;
    Term term = {};
    for (size_t i = 0; i < translator->variables.count; i++) {
        const Variable *variable = &translator->system->variables.items[i];
        if ((owner != NONE && variable->owner != owner) ||
            !string_equal(variable->name, name->value))
            continue;
        if (found)
            diagnostics_fail(translator->diagnostics, name->position,
                             string_format(translator->scratch, "write `%s` or `%s`",
                                           qualified_name(translator, found),
                                           qualified_name(translator, variable)),
                             "several agents have a variable `%s`", name->value);
        found = variable;
        term = (Term){translator->variables.items[i].expr,
                      variable->type == TYPE_ENUM ? &variable->value_names : nullptr};
    }
    return term;
}

static Term agent_member(Translator *translator, const Syntax *name)
{
    size_t agent = agent_named(translator->system, name->owner->value);
    if (agent == NONE)
        return (Term){};
    if (string_equal(name->name->value, ispl_spelling(WORD_RED_STATES)))
        return (Term){.expr = translator->red[agent]};
    if (string_equal(name->name->value, ispl_spelling(WORD_GREEN_STATES)))
        return (Term){.expr = expr_not(translator->arena, translator->red[agent])};
    return variable_named(translator, agent, name->name);
}

static Term obligation(Translator *translator, Scope *scope, const Syntax *call)
{
    size_t agent = call->operands.count == 2 && syntax_is_plain_name(call->operands.items[0])
                       ? agent_named(translator->system, call->operands.items[0]->name->value)
                       : NONE;
    if (agent == NONE)
        diagnostics_fail(translator->diagnostics, call->name->position, "write `O(Agent, formula)`",
                         "O takes an agent and a formula");
    const Expr *formula = scope_formula(scope, call->operands.items[1]);
    if (expr_is_path_formula(formula))
        formula = scope_quantify_paths(scope, EXPR_ALL_PATHS, formula);
    return (Term){.expr = ispl_obligation(translator, agent, formula)};
}

static Term meaning_of_name(void *context, Scope *scope, const Syntax *name)
{
    Translator *translator = context;
    const char *text = name->name->value;
    if (name->is_call)
        return string_equal(text, ispl_spelling(WORD_O)) ? obligation(translator, scope, name)
                                                         : (Term){};
    if (name->owner)
        return agent_member(translator, name);
    for (size_t i = 0; i < translator->propositions.count; i++)
        if (string_equal(translator->propositions.items[i], text))
            return (Term){.expr = ispl_proposition_expr(translator, i)};
    Term variable = variable_named(translator, NONE, name->name);
    if (!variable.expr && string_equal(text, "deadlock"))
        return (Term){.expr = expr_make(translator->arena, (Expr){.kind = EXPR_STUCK})};
    return variable;
}

static bool add_agents(void *context, Scope *scope, const char *name, ExprList *agents)
{
    Translator *translator = context;
    size_t agent = agent_named(translator->system, name);
    IndexList members = {&agent, agent != NONE, 0};
    for (size_t i = 0; agent == NONE && i < translator->model->groups.count; i++)
        if (string_equal(translator->model->groups.items[i].name, name))
            members = translator->model->groups.items[i].members;
    for (size_t i = 0; i < members.count; i++)
        LIST_PUSH(scope->arena, agents, ispl_agent_expr(translator, members.items[i]));
    return members.count > 0;
}

static void list_names(void *context, Scope *scope, StringList *names)
{
    Translator *translator = context;
    const System *system = translator->system;
    for (size_t i = 0; i < translator->propositions.count; i++)
        LIST_PUSH(scope->arena, names, translator->propositions.items[i]);
    for (size_t i = 0; i < system->variables.count; i++)
        LIST_PUSH(scope->arena, names, qualified_name(translator, &system->variables.items[i]));
    for (size_t i = 0; i < system->agents.count; i++)
        LIST_PUSH(scope->arena, names, system->agents.items[i].name);
    for (size_t i = 0; i < translator->model->groups.count; i++)
        LIST_PUSH(scope->arena, names, translator->model->groups.items[i].name);
}

void ispl_translate_further(Translator *translator)
{
    Scope scope = {translator->arena, translator->diagnostics,
                   .vocabulary = {translator, meaning_of_name, add_agents, list_names,
                                  .has_strategies = true}};
    Declarations declarations = {.scope = &scope};
    declarations_read(&declarations, &translator->inputs->further);
    declarations_resolve(&declarations, &translator->system->fairness,
                         &translator->model->requirements);
}
