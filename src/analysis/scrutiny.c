#include "analysis/scrutiny.h"

/* Less than anyone would notice, so that small models are always examined in full. */
static constexpr double LEAST_SECONDS = 0.5;

typedef struct {
    const Analysis *analysis;
    void (*pass)(const Analysis *, Arena *, Result *);
    const char *omission;
    Result *result;
    Arena *scratch;
} Errand;

static void run_pass(void *context)
{
    Errand *errand = context;
    errand->scratch = arena_new(errand->analysis->arena);
    errand->pass(errand->analysis, errand->scratch, errand->result);
}

static void admit_omission(void *context)
{
    Errand *errand = context;
    LIST_PUSH(errand->analysis->arena, &errand->result->notes, errand->omission);
}

static void question_each(Errand errand)
{
    Outcome *outcome = errand.analysis->outcome;
    Budget *budget = arena_budget(errand.analysis->arena);
    for (size_t i = 0; i < outcome->results.count; i++) {
        errand.result = &outcome->results.items[i];
        errand.scratch = nullptr;
        Stop stop = budget_try(budget, run_pass, &errand);
        arena_free(errand.scratch);
        if (stop && stop != STOP_CANCELLED && errand.result->verdict == VERDICT_HOLDS)
            budget_try(budget, admit_omission, &errand);
    }
}

static void give_advice(void *context)
{
    const Analysis *analysis = context;
    for (size_t i = 0; i < analysis->requirements->count; i++) {
        const Requirement *advice = &analysis->requirements->items[i];
        for (size_t j = 0; advice->kind == REQUIREMENT_ADVICE && j < advice->claims.count; j++) {
            const Claim *claim = &advice->claims.items[j];
            if (analysis_decide(analysis, analysis->arena, claim, WANT_VERDICT).verdict ==
                VERDICT_FAILS)
                diagnostics_warn(analysis->diagnostics, claim->position, nullptr, "%s",
                                 claim->failure);
        }
    }
}

/* Returns the deadline that it replaces. */
static double allow_seconds(Budget *budget, double seconds)
{
    double deadline = budget->deadline;
    double wanted = budget_clock() + (seconds > LEAST_SECONDS ? seconds : LEAST_SECONDS);
    if (deadline == 0 || wanted < deadline)
        budget->deadline = wanted;
    return deadline;
}

void scrutinise(Analysis *analysis)
{
    Budget *budget = arena_budget(analysis->arena);
    double deadline = allow_seconds(budget, 2 * (budget_clock() - analysis->started));
    budget_try(budget, give_advice, analysis);
    question_each((Errand){analysis, scrutinise_vacuity,
                           .omission = "Not fully examined for vacuity, to save time or memory."});
    /* This goes last, because it leaves the checker with other assumptions. */
    question_each((Errand){analysis, scrutinise_fairness,
                           .omission = "Checked under fairness, which it may rely on."});
    budget->deadline = deadline;
}
