/* Protocols become allowed actions, and evolutions become updates and the claims of `in-range`. */
#include "ispl/translator.h"

static void translate_protocol(Translator *translator, size_t agent, const AgentSyntax *syntax)
{
    Arena *arena = translator->arena;
    Component *component = &translator->system->components.items[agent];
    ExprList *where = ARENA_ARRAY(translator->scratch, ExprList, component->actions.count);
    ExprList earlier = {};
    for (size_t i = 0; i < syntax->protocol.count; i++) {
        const ProtocolLine *line = &syntax->protocol.items[i];
        const Expr *condition =
            line->condition ? ispl_condition(translator, (Site){.agent = agent}, line->condition)
                            : expr_not(arena, expr_any(arena, earlier.items, earlier.count));
        LIST_PUSH(translator->scratch, &earlier, condition);
        for (size_t j = 0; j < line->actions.count; j++) {
            size_t action = ispl_require(translator, NAMES_ACTION, agent, line->actions.items[j]);
            LIST_PUSH(translator->scratch, &where[action], condition);
        }
    }
    component->allowed = ARENA_ARRAY(arena, const Expr *, component->actions.count);
    for (size_t action = 0; action < component->actions.count; action++)
        component->allowed[action] = syntax->protocol.count
                                         ? expr_any(arena, where[action].items, where[action].count)
                                         : expr_bool(true);
}

/* `last_line` gives, by variable, the latest line that assigned it. */
static UpdateLine translate_line(Translator *translator, size_t agent, const EvolutionLine *syntax,
                                 const EvolutionLine **last_line)
{
    UpdateLine line = {.position =
                           ispl_position(&translator->syntax->words, syntax->assignments->first)};
    const Expr *defined = expr_bool(true);
    PhraseList links = ispl_links(translator, syntax->assignments, WORD_AND);
    if (translator->syntax->single_assignment && links.count > 1)
        ispl_fail(translator, links.items[1]->first, "give each assignment a line of its own",
                  "under SingleAssignment a line assigns one variable");
    for (size_t i = 0; i < links.count; i++) {
        Assignment assignment = ispl_assignment(translator, agent, links.items[i], &defined);
        if (last_line[assignment.variable] == syntax)
            ispl_fail(translator, links.items[i]->first, "remove one of the assignments",
                      "this line assigns `%s` twice",
                      translator->system->variables.items[assignment.variable].name);
        last_line[assignment.variable] = syntax;
        LIST_PUSH(translator->arena, &line.assignments, assignment);
    }
    line.defined = expr_is_constant(defined, true) ? nullptr : defined;
    line.guard = ispl_condition(translator, (Site){agent, .sees_actions = true}, syntax->guard);
    return line;
}

static const Expr *yields_nothing(Translator *translator, const UpdateLine *line)
{
    Arena *arena = translator->arena;
    ExprList faults = {};
    if (line->defined)
        LIST_PUSH(translator->scratch, &faults, expr_not(arena, line->defined));
    for (size_t i = 0; i < line->assignments.count; i++) {
        const Expr *value = line->assignments.items[i].value;
        const Expr *range = translator->variables.items[line->assignments.items[i].variable].expr;
        if (value->low < range->low)
            LIST_PUSH(translator->scratch, &faults,
                      expr_binary(arena, EXPR_LESS, value, expr_int(arena, range->low)));
        if (value->high > range->high)
            LIST_PUSH(translator->scratch, &faults,
                      expr_binary(arena, EXPR_GREATER, value, expr_int(arena, range->high)));
    }
    return expr_any(arena, faults.items, faults.count);
}

/* A condition that tests a choice is about allowed joint actions, so it fails where there is none.
 */
static const Expr *in_some_joint_action(Translator *translator, const Expr *condition)
{
    Arena *arena = translator->arena;
    if (condition->uses & USES_CHOICE)
        return condition;
    const Expr *chosen = expr_make(arena, (Expr){.kind = EXPR_CHOSEN, .id = ENVIRONMENT + 1});
    return expr_and(arena, condition, expr_or(arena, chosen, expr_not(arena, chosen)));
}

static void claim_in_range(Translator *translator, size_t agent, size_t line_number,
                           const UpdateLine *line)
{
    const Expr *fault = yields_nothing(translator, line);
    if (expr_is_constant(fault, false))
        return;
    const Phrase *assignments =
        translator->syntax->agents.items[agent].evolution.items[line_number].assignments;
    Claim claim = {
        .kind = CLAIM_NEVER,
        .formula =
            in_some_joint_action(translator, expr_and(translator->arena, line->guard, fault)),
        .failure = string_format(translator->arena, "%s's `%s` can leave its range%s",
                                 translator->system->agents.items[agent].name,
                                 ispl_text(translator, assignments),
                                 line->defined ? " or be no whole number" : ""),
        .node = NONE,
        .agent = agent,
        .position = line->position,
    };
    LIST_PUSH(translator->arena, &translator->model->requirements.items[ISPL_IN_RANGE].claims,
              claim);
    LIST_PUSH(translator->arena, &translator->model->range_lines, line_number + 1);
}

/* Under SingleAssignment each variable has an update; otherwise each agent has one. */
static void add_line(Translator *translator, Component *component, const UpdateLine *line,
                     size_t *update_of)
{
    size_t index =
        translator->syntax->single_assignment ? update_of[line->assignments.items[0].variable] : 0;
    if (index >= component->updates.count) {
        index = component->updates.count;
        LIST_PUSH(translator->arena, &component->updates, (Update){});
    }
    Update *update = &component->updates.items[index];
    LIST_PUSH(translator->arena, &update->lines, *line);
    for (size_t i = 0; i < line->assignments.count; i++) {
        size_t variable = line->assignments.items[i].variable;
        if (update_of[variable] == NONE)
            LIST_PUSH(translator->arena, &update->variables, variable);
        update_of[variable] = index;
    }
}

void ispl_translate_behaviour(Translator *translator)
{
    const IsplSyntax *file = translator->syntax;
    size_t variable_count = translator->variables.count;
    const EvolutionLine **last_line =
        ARENA_ARRAY(translator->scratch, const EvolutionLine *, variable_count);
    size_t *update_of = ARENA_ARRAY(translator->scratch, size_t, variable_count);
    for (size_t variable = 0; variable < variable_count; variable++)
        update_of[variable] = NONE;
    translator->red = ARENA_ARRAY(translator->scratch, const Expr *, file->agents.count);
    for (size_t agent = 0; agent < file->agents.count; agent++) {
        const AgentSyntax *syntax = &file->agents.items[agent];
        translator->red[agent] =
            syntax->red ? ispl_condition(translator, (Site){.agent = agent}, syntax->red)
                        : expr_bool(false);
        translate_protocol(translator, agent, syntax);
        for (size_t i = 0; i < syntax->evolution.count; i++) {
            budget_poll(arena_budget(translator->arena));
            UpdateLine line =
                translate_line(translator, agent, &syntax->evolution.items[i], last_line);
            add_line(translator, &translator->system->components.items[agent], &line, update_of);
            claim_in_range(translator, agent, i, &line);
        }
    }
}
