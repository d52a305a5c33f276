/* The part that fairness plays in a verdict: what a "holds" relies on, and what would rule a
 * failure out. Both decide the requirement again under other assumptions. */
#include "analysis/evidence.h"
#include "analysis/scrutiny.h"

static bool holds_under(const Analysis *analysis, Arena *scratch, const Result *result,
                        FairnessList fairness)
{
    const Requirement *requirement = analysis_requirement(analysis, result);
    checker_assume(analysis->checker, fairness);
    for (size_t i = 0; i < requirement->claims.count; i++) {
        const Claim *claim = &requirement->claims.items[i];
        if (claim->kind == CLAIM_HOLDS &&
            analysis_decide(analysis, scratch, claim, WANT_VERDICT).verdict != VERDICT_HOLDS)
            return false;
    }
    return true;
}

static const char *declaration_of(const Fairness *condition)
{
    return condition->text ? condition->text : "Fairness";
}

static StringList list_declarations(Arena *arena, FairnessList fairness)
{
    StringList declarations = {};
    Map seen = {};
    for (size_t i = 0; i < fairness.count; i++) {
        const char *text = declaration_of(&fairness.items[i]);
        if (map_get(&seen, text) == NONE)
            LIST_PUSH(arena, &declarations, text);
        map_put(arena, &seen, text, 0);
    }
    return declarations;
}

static FairnessList without(Arena *arena, FairnessList fairness, const char *declaration)
{
    FairnessList rest = {};
    for (size_t i = 0; i < fairness.count; i++)
        if (!string_equal(declaration_of(&fairness.items[i]), declaration))
            LIST_PUSH(arena, &rest, fairness.items[i]);
    return rest;
}

/* Drops each declaration that the others can do without, and names those that are left. */
static void explain_reliance(const Analysis *analysis, Arena *scratch, Result *result)
{
    enum { MOST_TRIED = 8 };
    Arena *arena = analysis->arena;
    FairnessList needed = analysis->outcome->system->fairness;
    if (needed.count == 0 || holds_under(analysis, scratch, result, (FairnessList){}))
        return;
    result->relies_on_fairness = true;
    StringList declarations = list_declarations(scratch, needed);
    Text note = {.arena = arena};
    text_add(&note, "It relies on fairness, and fails without it");
    const char *separator = ": ";
    for (size_t i = 0; i < declarations.count && declarations.count <= MOST_TRIED; i++) {
        FairnessList rest = without(arena, needed, declarations.items[i]);
        if (rest.count > 0 && holds_under(analysis, scratch, result, rest)) {
            needed = rest;
        } else {
            text_addf(&note, "%s`%s`", separator, declarations.items[i]);
            separator = ", ";
        }
    }
    text_add_char(&note, '.');
    LIST_PUSH(arena, &result->notes, text_string(&note));
}

typedef struct {
    bool progress;
    bool choices;
    const char *declarations;
    const char *note;
} Remedy;

static const Remedy remedies[] = {
    {true, false, "fair progress",
     "The failure needs a token that could always move and never does. Declaring `fair progress` "
     "rules that out, and then this holds."},
    {false, true, "fair choices",
     "The failure needs a loop that is never left, although a way out is open again and again. "
     "Declaring `fair choices` rules that out, and then this holds."},
    {true, true, "fair progress, fair choices",
     "The failure needs a loop that is never left or a token that is starved. Declaring `fair "
     "progress` and `fair choices` rules both out, and then this holds."},
};

static bool cures(const Analysis *analysis, Arena *scratch, const Result *result,
                  const Remedy *remedy)
{
    const Outcome *outcome = analysis->outcome;
    const Spec *spec = outcome->protocol->spec;
    if ((remedy->progress && spec->fair_progress) || (remedy->choices && spec->fair_choices))
        return false;
    FairnessList fairness =
        protocol_fairness(analysis->arena, outcome->protocol, remedy->progress, remedy->choices);
    if (result->trace->loop != NONE &&
        evidence_loop_is_fair(scratch, outcome->system, result->trace, fairness))
        return false;
    for (size_t i = 0; i < outcome->system->fairness.count; i++)
        LIST_PUSH(analysis->arena, &fairness, outcome->system->fairness.items[i]);
    return holds_under(analysis, scratch, result, fairness) &&
           checker_all_starts_fair(analysis->checker);
}

static bool has_moving_loop(const Trace *trace)
{
    if (trace->loop != NONE && trace->steps.items[trace->loop].event != NONE)
        return true;
    for (size_t i = 0; i < trace->remarks.count; i++)
        if (trace->remarks.items[i].branch && has_moving_loop(trace->remarks.items[i].branch))
            return true;
    return false;
}

static void suggest_remedy(const Analysis *analysis, Arena *scratch, Result *result)
{
    if (!analysis->fit || !result->trace || !has_moving_loop(result->trace))
        return;
    for (size_t i = 0; i < COUNT_OF(remedies) && !result->remedy; i++) {
        if (cures(analysis, scratch, result, &remedies[i])) {
            LIST_PUSH(analysis->arena, &result->notes, remedies[i].note);
            result->remedy = remedies[i].declarations;
        }
    }
}

void scrutinise_fairness(const Analysis *analysis, Arena *scratch, Result *result)
{
    const Requirement *requirement = analysis_requirement(analysis, result);
    if (requirement->claims.count == 0 || requirement->claims.items[0].kind != CLAIM_HOLDS ||
        (analysis->fit && analysis->fit->inexact))
        return;
    if (result->verdict == VERDICT_HOLDS)
        explain_reliance(analysis, scratch, result);
    else if (result->verdict == VERDICT_FAILS)
        suggest_remedy(analysis, scratch, result);
}
