#include "export/ispl.h"

#include "export/names.h"
#include "export/writer.h"

static const Expr *infinitely_often(Arena *arena, const Expr *formula)
{
    return expr_unary(arena, EXPR_ALWAYS, expr_unary(arena, EXPR_EVENTUALLY, formula));
}

/* Strong fairness goes into every formula, at a cost to MCMAS that is exponential in the number of
 * conditions. So those that the others imply are left out. */
static FairnessList needed_fairness(Arena *arena, const System *system, Checker *checker)
{
    FairnessList needed = system->fairness;
    for (size_t i = needed.count; i-- > 0;) {
        const Fairness *tested = &needed.items[i];
        if (!tested->request)
            continue;
        FairnessList others = {};
        for (size_t j = 0; j < needed.count; j++)
            if (j != i)
                LIST_PUSH(arena, &others, needed.items[j]);
        Claim implied = {.kind = CLAIM_HOLDS,
                         .formula = expr_binary(arena, EXPR_IMPLIES,
                                                infinitely_often(arena, tested->request),
                                                infinitely_often(arena, tested->response))};
        checker_assume(checker, others);
        if (checker_decide(checker, arena, &implied, WANT_VERDICT).holds)
            needed = others;
    }
    checker_assume(checker, system->fairness);
    return needed;
}

/* ISPL wants at least one formula. */
static RequirementList properties_of(Arena *arena, const Spec *spec)
{
    if (spec->properties.count > 0)
        return spec->properties;
    const Expr *final =
        expr_make(arena, (Expr){.kind = EXPR_PREDICATE, .id = PREDICATE_FINAL, .text = "final"});
    const Expr *moves = expr_not(arena, expr_make(arena, (Expr){.kind = EXPR_STUCK}));
    const Expr *alive =
        expr_written(arena, "no deadlock", (Position){}, expr_or(arena, final, moves));
    Requirement check = {"no-deadlock", REQUIREMENT_PROPERTY, .text = "AG not deadlock"};
    LIST_PUSH(arena, &check.claims,
              (Claim){.kind = CLAIM_HOLDS, .formula = expr_unary(arena, EXPR_ALWAYS, alive)});
    RequirementList properties = {};
    LIST_PUSH(arena, &properties, check);
    return properties;
}

static void write_preface(const Writer *writer, Text *text, size_t dropped_conditions)
{
    writer_line(text, 0, "-- %s", ispl_comment(writer->arena, writer->spec->graph->name));
    writer_line(
        text, 0,
        "-- Translated from its activity diagram by troth. Line numbers are the diagram's.");
    writer_line(text, 0, "--");
    writer_line(
        text, 0,
        "-- The Environment holds the state: where the tokens rest, and the variables. Each "
        "agent has its acts as actions, and the commitments that it owes as variables. At "
        "each step the Environment gives the turn to one agent that can act, and only that "
        "agent's action counts. When none can, the state repeats.");
    writer_line(text, 0,
                "-- ISPL wants a variable in every agent, so each has `%s`, which is always true.",
                writer->placeholder);
    if (dropped_conditions > 0)
        writer_line(text, 0,
                    "-- `fair choices` is left out for %zu branches, where troth found that it "
                    "rules out no run.",
                    dropped_conditions);
    text_add(text, "\nSemantics = SingleAssignment;\n\n");
}

const char *export_ispl(Arena *arena, const Protocol *protocol, Checker *checker)
{
    Arena *scratch = arena_new(arena);
    const System *system = &protocol->system;
    Flat *flat = flat_new(scratch, system);
    Writer writer = {scratch, protocol->spec, flat, .history = {.flat = flat}};
    writer_name_agents(&writer);
    writer_name_variables(&writer);
    FairnessList fairness = needed_fairness(scratch, system, checker);
    Questions questions =
        write_questions(&writer, fairness, properties_of(scratch, protocol->spec));

    Text text = {.arena = scratch};
    write_preface(&writer, &text, system->fairness.count - fairness.count);
    write_agents(&writer, &text);
    text_add(&text, text_string(&questions.evaluation));
    write_initial_states(&writer, &text);
    text_add(&text, text_string(&questions.formulae));
    const char *file = string_slice(arena, text_string(&text), text.length - 1);
    arena_free(scratch);
    return file;
}
