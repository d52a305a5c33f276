/* Declares every agent, variable, value and action, so that conditions may refer ahead. */
#include "ispl/translator.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *name_of(const Translator *translator, const Word *word)
{
    return ispl_name(&translator->syntax->words, word);
}

static int compare_symbols(const void *left, const void *right)
{
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

static size_t enumeration_of(Translator *translator, const WordList *values)
{
    uint32_t *symbols = ARENA_ARRAY(translator->scratch, uint32_t, values->count);
    for (size_t i = 0; i < values->count; i++)
        symbols[i] = values->items[i]->symbol;
    qsort(symbols, values->count, sizeof *symbols, compare_symbols);
    size_t distinct = 1;
    for (size_t i = 1; i < values->count; i++)
        if (symbols[i] != symbols[distinct - 1])
            symbols[distinct++] = symbols[i];
    size_t key_length = distinct * sizeof *symbols;
    size_t enumeration = map_get_bytes(&translator->enumeration_by_values, symbols, key_length);
    if (enumeration != NONE)
        return enumeration;

    enumeration = translator->enumerations.count;
    map_put_bytes(translator->scratch, &translator->enumeration_by_values, symbols, key_length,
                  enumeration);
    WordList kept = {};
    for (size_t i = 0; i < values->count; i++) {
        if (ispl_find(translator, NAMES_VALUE, enumeration, values->items[i]) != NONE)
            continue;
        ispl_declare(translator, NAMES_VALUE, enumeration, values->items[i], kept.count);
        LIST_PUSH(translator->scratch, &kept, values->items[i]);
    }
    LIST_PUSH(translator->scratch, &translator->enumerations, kept);
    return enumeration;
}

static void declare_variable(Translator *translator, size_t agent, const VariableSyntax *syntax)
{
    System *system = translator->system;
    Variable variable = {.name = name_of(translator, syntax->name),
                         .owner = agent,
                         .type = syntax->type,
                         .low = syntax->low,
                         .high = syntax->high};
    if (ispl_find(translator, NAMES_VARIABLE, agent, syntax->name) != NONE) {
        diagnostics_warn(translator->diagnostics,
                         ispl_position(&translator->syntax->words, syntax->name), "remove one",
                         "`%s` is declared twice; the first declaration counts", variable.name);
        return;
    }
    if (variable.low > variable.high)
        ispl_fail(translator, syntax->name, "put the lower bound first",
                  "the range %" PRId64 "..%" PRId64 " is empty", variable.low, variable.high);
    VariableFacts facts = {.enumeration = NONE};
    if (syntax->type == TYPE_ENUM) {
        facts.enumeration = enumeration_of(translator, &syntax->values);
        const WordList *values = &translator->enumerations.items[facts.enumeration];
        for (size_t i = 0; i < values->count; i++) {
            LIST_PUSH(translator->arena, &variable.value_names,
                      name_of(translator, values->items[i]));
            ispl_declare(translator, NAMES_OWN_VALUE, agent, values->items[i], 0);
        }
        variable.high = (int64_t)values->count - 1;
    }
    translator->model->obsvar_count += syntax->is_public;
    size_t index = system->variables.count;
    ispl_declare(translator, NAMES_VARIABLE, agent, syntax->name, index);
    LIST_PUSH(translator->arena, &system->variables, variable);
    LIST_PUSH(translator->arena, &system->agents.items[agent].observes, index);
    facts.expr = system_variable_expr(translator->arena, system, index, nullptr);
    LIST_PUSH(translator->scratch, &translator->variables, facts);
}

static void declare_variables(Translator *translator, size_t agent, const AgentSyntax *syntax)
{
    for (size_t i = 0; i < syntax->variables.count; i++)
        declare_variable(translator, agent, &syntax->variables.items[i]);
    for (size_t i = 0; i < syntax->variables.count; i++) {
        const Word *name = syntax->variables.items[i].name;
        if (ispl_find(translator, NAMES_OWN_VALUE, agent, name) != NONE)
            ispl_fail(translator, name, "rename one of them",
                      "`%s` is both a variable and a value of this agent",
                      name_of(translator, name));
    }
}

static void observe_environment(Translator *translator, size_t agent, const WordList *listed)
{
    IndexList *observes = &translator->system->agents.items[agent].observes;
    for (size_t i = 0; i < translator->model->obsvar_count; i++)
        LIST_PUSH(translator->arena, observes, i);
    for (size_t i = 0; i < listed->count; i++) {
        const Word *name = listed->items[i];
        size_t variable = ispl_require(translator, NAMES_VARIABLE, ENVIRONMENT, name);
        if (variable < translator->model->obsvar_count)
            ispl_fail(translator, name, "leave it out of Lobsvars",
                      "`%s` is in Obsvars, which every agent sees", name_of(translator, name));
        if (ispl_find(translator, NAMES_LOBSVAR, agent, name) == NONE)
            LIST_PUSH(translator->arena, observes, variable);
        ispl_declare(translator, NAMES_LOBSVAR, agent, name, variable);
    }
}

static void declare_actions(Translator *translator, size_t agent, const WordList *actions)
{
    Component component = {};
    for (size_t i = 0; i < actions->count; i++) {
        if (ispl_find(translator, NAMES_ACTION, agent, actions->items[i]) != NONE)
            continue;
        ispl_declare(translator, NAMES_ACTION, agent, actions->items[i], component.actions.count);
        LIST_PUSH(translator->arena, &component.actions, name_of(translator, actions->items[i]));
    }
    LIST_PUSH(translator->arena, &translator->system->components, component);
}

void ispl_declare_agents(Translator *translator)
{
    static const Word environment = {.kind = WORD_ENVIRONMENT, .symbol = WORD_ENVIRONMENT};
    for (size_t agent = 0; agent < translator->syntax->agents.count; agent++) {
        const AgentSyntax *syntax = &translator->syntax->agents.items[agent];
        const Word *name = syntax->name ? syntax->name : &environment;
        if (ispl_find(translator, NAMES_AGENT, 0, name) != NONE)
            ispl_fail(translator, name, "give each agent a name of its own",
                      "there is already an agent `%s`", name_of(translator, name));
        ispl_declare(translator, NAMES_AGENT, 0, name, agent);
        LIST_PUSH(translator->arena, &translator->system->agents,
                  (Agent){.name = name_of(translator, name)});
        if (agent != ENVIRONMENT)
            observe_environment(translator, agent, &syntax->observed);
        declare_variables(translator, agent, syntax);
        declare_actions(translator, agent, &syntax->actions);
    }
}
