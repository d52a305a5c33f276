#include "ispl/translator.h"

static void add_checks(Arena *arena, RequirementList *requirements)
{
    Requirement no_deadlock = {.name = "no-deadlock", .kind = REQUIREMENT_CHECK};
    Claim never_stuck = {CLAIM_NEVER, expr_make(arena, (Expr){.kind = EXPR_STUCK}),
                         "a state with no successor is reachable, and every AF and AX holds in it",
                         .node = NONE, .agent = NONE};
    LIST_PUSH(arena, &no_deadlock.claims, never_stuck);
    LIST_PUSH(arena, requirements, no_deadlock);
    LIST_PUSH(arena, requirements, (Requirement){.name = "in-range", .kind = REQUIREMENT_CHECK});
}

const IsplModel *ispl_translate(Arena *arena, Diagnostics *diagnostics, const IsplSyntax *syntax,
                                const IsplInputs *inputs)
{
    IsplModel *model = ARENA_NEW(arena, IsplModel);
    model->system.session_count = 1;
    model->system.composition = COMPOSE_SYNCHRONOUS;
    model->has_environment = syntax->agents.items[ENVIRONMENT].name;
    add_checks(arena, &model->requirements);
    Translator translator = {arena, arena_new(arena),        diagnostics, syntax, inputs,
                             model, .system = &model->system};
    ispl_declare_agents(&translator);
    ispl_translate_behaviour(&translator);
    ispl_translate_formulae(&translator);
    ispl_translate_further(&translator);
    arena_free(translator.scratch);
    return model;
}

const IsplModel *ispl_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                           const IsplInputs *inputs)
{
    return ispl_translate(arena, diagnostics, ispl_parse(arena, diagnostics, source), inputs);
}
