/* The check on traces must refuse wrong ones, or it checks nothing. */
#include "support/fixture.h"

#include "analysis/evidence.h"
#include "api/job.h"
#include "system/interpreter.h"

#include <string.h>

/* Runs are written as the letters of their actions, with `(` where the loop starts. What follows a
 * `/` is a branch, for the right side of the property's `AG (p -> q)`. */
static const char diagram[] = "@startuml\nstart\nrepeat\nif (which) then (one)\n:a\nlast := 0;\n"
                              "else (other)\n:b\nlast := 1;\nendif\nrepeat while (true)\n@enduml\n";

static Step step_named(Arena *arena, const System *system, const int64_t *state, char letter)
{
    StepList steps = interpreter_steps(arena, system, state, SIZE_MAX);
    size_t i = 0;
    while (system->events.items[steps.items[i].event].text[0] != letter)
        assert_true(++i < steps.count);
    return steps.items[i];
}

static Trace write_run(Arena *arena, const System *system, const int64_t *start,
                       const Expr *formula, const char *letters)
{
    Trace trace = {start, .loop = NONE};
    int64_t *state = interpreter_state_at(arena, system, &trace, 0);
    for (; *letters; letters++) {
        if (*letters == '(') {
            trace.loop = trace.steps.count;
            continue;
        }
        if (*letters == '/') {
            Trace branch = write_run(arena, system, state, nullptr, letters + 1);
            const Expr *promise = formula->operands[0]->operands[0]->operands[1];
            LIST_PUSH(arena, &trace.remarks,
                      (Remark){REMARK_BRANCH, trace.steps.count, promise, .agent = NONE,
                               .branch = arena_copy(arena, &branch, 1, sizeof branch)});
            break;
        }
        Step step = step_named(arena, system, state, *letters);
        interpreter_apply(&step, state);
        LIST_PUSH(arena, &trace.steps, step);
    }
    return trace;
}

typedef struct {
    const char *declarations;
    const char *run;
    bool holds;
    const char *flaw; /* a part of it; nullptr if the run is evidence */
} Case;

static void expect(Arena *arena, Case test)
{
    troth_job *job = troth_new();
    const char *text = string_format(arena, "var last : 0..1 = 0\n%s\n", test.declarations);
    troth_add_declarations_text(job, "declarations", text, strlen(text));
    troth_add_property(job, "AG false");
    assert_int_equal(troth_load_text(job, "diagram", diagram, strlen(diagram)), TROTH_OK);
    troth_model *model = troth_model_at(job, 0);
    assert_int_equal(troth_check(model, nullptr, nullptr), TROTH_OK);
    const Protocol *protocol = model->chapter.outcome.protocol;
    const Claim *claim = protocol->spec->properties.items[0].claims.items;
    const Outcome *outcome = &model->chapter.outcome;
    const int64_t *start = outcome->results.items[outcome->results.count - 1].trace->start;
    Trace trace = write_run(arena, outcome->system, start, claim->formula, test.run);
    const char *flaw = evidence_flaw(arena, &protocol->system, claim, test.holds, &trace);
    if (test.flaw ? !flaw || !strstr(flaw, test.flaw) : flaw != nullptr)
        fail_msg("%s on %s: %s", test.declarations, test.run, flaw ? flaw : "accepted");
    troth_free(job);
}

static void tells_evidence_from_other_runs(void **state)
{
    static const Case cases[] = {
        {"property p: AG last = 0", "ab", false, nullptr},
        {"property p: AG last = 0", "aa", false, "bear"},
        {"property p: AG last = 0", "a(a", false, "bear"},
        {"property p: AF b", "a(a", false, nullptr},
        {"property p: AF b", "aa", false, "bear"},
        {"property p: AF b", "ba(a", false, "bear"},
        {"property p: G F b", "ba(a", false, nullptr},
        {"property p: G F b", "a(ba", false, "bear"},
        {"property p: a U b", "a(a", false, nullptr},
        {"property p: a W b", "a(a", false, "bear"},
        {"property p: G (a -> X b)", "aa", false, nullptr},
        {"property p: G (a -> X b)", "aba", false, "bear"},
        {"property p: G (a so last = 1)", "aa", false, nullptr},
        {"property p: G (b -> X- a)", "abb", false, nullptr},
        {"property p: G (b -> X- a)", "a(ba", false, "bear"},
        {"property p: G not (X- X- X- F- b)", "a(ba", false, nullptr},
        {"property p: G (last = 0 U- b -> a)", "a(a", false, "bear"},
        {"property p: F G (G- a)", "a(ba", false, nullptr},
        {"property p: AG (last = 1 -> EF false)", "b", false, nullptr},
        {"property p: AG (last = 1 -> EF false)", "a", false, "bear"},
        {"property p: AG EF b", "a(ba", false, "bear"},
        {"property p: AG (last = 1 -> AF a)", "b/(b", false, nullptr},
        {"property p: AG (last = 1 -> AF a)", "b/(ab", false, "branch"},
        {"property p: AG (last = 1 -> AG F- a)", "b/b", false, nullptr},
        {"property p: AG (last = 1 -> AG F- a)", "ab/b", false, "branch"},
        {"fair last = 0\nproperty p: AG (last = 1 -> AF a)", "b/(b", false, "branch"},
        {"property p: not EF b", "ab", false, nullptr},
        {"property p: not EF b", "aa", false, "bear"},
        {"property p: EG a", "a(a", true, nullptr},
        {"property p: EG a", "aa", true, "bear"},
        {"property p: G b", "a(b", false, "does not allow"},
        {"fair last = 1\nproperty p: AF false", "a(ba", false, nullptr},
        {"fair last = 1\nproperty p: AF false", "ba(a", false, "not fair"},
        {"fair choices\nproperty p: AF false", "a(ba", false, nullptr},
        {"fair choices\nproperty p: AF false", "a(a", false, "not fair"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect(((Fixture *)*state)->arena, cases[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FIXTURE_TEST(tells_evidence_from_other_runs)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
