#include "protocol/diagrams.h"

#include "diagram/read.h"
#include "system/interpreter.h"

const Fit *fit_source(Fixture *fixture, const Source *diagram, const char *declarations)
{
    Arena *arena = fixture->arena;
    GraphList graphs = diagram_read(arena, &fixture->diagnostics, diagram, &(ReadOptions){});
    SpecInputs inputs = {};
    LIST_PUSH(arena, &inputs.files, fixture_source(fixture, "test.troth", declarations));
    const Spec *spec = spec_read(arena, &fixture->diagnostics, &graphs.items[0], &inputs);
    return capacity_fit(arena, net_build(arena, &fixture->diagnostics, spec));
}

const Fit *fit_plantuml(Fixture *fixture, const char *body, const char *declarations)
{
    const char *text = string_format(fixture->arena, "@startuml\n%s\n@enduml\n", body);
    return fit_source(fixture, fixture_source(fixture, "test.puml", text), declarations);
}

static void expect_replay(Fixture *fixture, const Fit *fit, const Trace *trace)
{
    if (trace)
        assert_true(interpreter_replays(fixture->arena, &fit->protocol->system, trace));
}

Verdict decide_requirement(Fixture *fixture, const Fit *fit, const Requirement *requirement)
{
    if (string_equal(requirement->name, "bounded")) {
        expect_replay(fixture, fit, fit->bounded.trace);
        return fit->bounded.verdict;
    }
    Verdict verdict = VERDICT_HOLDS;
    for (size_t i = 0; i < requirement->claims.count && verdict != VERDICT_FAILS; i++) {
        Vouched vouched = capacity_decide(fit, fixture->arena, &requirement->claims.items[i],
                                          WANT_COUNTEREXAMPLE);
        expect_replay(fixture, fit, vouched.trace);
        if (vouched.verdict != VERDICT_HOLDS)
            verdict = vouched.verdict;
    }
    return verdict;
}

const char *summarise(Fixture *fixture, const Fit *fit)
{
    Text summary = {.arena = fixture->arena};
    text_add(&summary, fit->inexact ? "?" : checker_state_count(fit->checker, fixture->arena));
    RequirementList requirements = fit->protocol->requirements;
    for (size_t i = 0; i < requirements.count; i++) {
        const Requirement *requirement = &requirements.items[i];
        Verdict verdict = decide_requirement(fixture, fit, requirement);
        if (verdict == VERDICT_FAILS)
            text_addf(&summary, " %s", requirement->name);
        else if (verdict == VERDICT_UNKNOWN && requirement->kind != REQUIREMENT_ADVICE)
            text_addf(&summary, " %s?", requirement->name);
    }
    return text_string(&summary);
}

const char *explain_deadlock(Fixture *fixture, const Fit *fit)
{
    Arena *arena = fixture->arena;
    const Protocol *protocol = fit->protocol;
    const Claim *no_deadlock = &protocol->requirements.items[0].claims.items[0];
    const Trace *trace = capacity_decide(fit, arena, no_deadlock, WANT_COUNTEREXAMPLE).trace;
    Text text = {.arena = arena};
    if (!trace)
        return "";
    WaitList waits = protocol_explain_deadlock(
        arena, protocol, interpreter_state_at(arena, &protocol->system, trace, trace->steps.count));
    for (size_t i = 0; i < waits.count; i++)
        text_addf(&text, "%s\n", waits.items[i].text);
    return text_string(&text);
}

const char *warnings_given(Fixture *fixture)
{
    Text text = {.arena = fixture->arena};
    for (size_t i = 0; i < fixture->diagnostics.entries.count; i++)
        text_addf(&text, "%s\n", fixture->diagnostics.entries.items[i].message);
    return text_string(&text);
}
