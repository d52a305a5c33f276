#include "check/assumption.h"

#include "check/formula.h"
#include "logic/instances.h"

static Dd encode_part(Query *query, const Expr *part)
{
    size_t sessions = query->layout->system->session_count;
    Dd value = formula_value(
        query, expand_quantifiers(query->arena, part, sessions, &query->lists_sessions));
    return dd_keep(query->roots, query_without_mirrors(query, value));
}

static void add_condition(Arena *arena, const Model *model, const Assumption *unfair,
                          const Fairness *fairness, Session session, Assumption *assumption)
{
    Query *query = query_new(arena, model, unfair, session);
    query->labels = assumption->labels;
    Dd request = fairness->request ? encode_part(query, fairness->request) : DD_TRUE;
    Condition condition = {request, encode_part(query, fairness->response), session.number == 0};
    LIST_PUSH(arena, &assumption->conditions, condition);
    assumption->labels = query->labels;
    layout_retire_spares(model->layout);
}

const Assumption *assumption_new(Arena *arena, const Model *model, const Assumption *unfair,
                                 FairnessList fairness)
{
    Assumption *assumption = ARENA_NEW(arena, Assumption);
    assumption->solutions = unfair->solutions;
    assumption->labels = labels_extending(arena, &unfair->labels);
    for (size_t i = 0; i < fairness.count; i++) {
        const Fairness *entry = &fairness.items[i];
        unsigned uses = entry->response->uses | (entry->request ? entry->request->uses : 0);
        size_t sessions = uses & USES_SELF ? model->layout->system->session_count : 1;
        /* A path quantifier may need the marks for its own search. */
        if (sessions > 1 && !(uses & USES_BRANCHING))
            add_condition(arena, model, unfair, entry, (Session){0, MARK_FAIRNESS}, assumption);
        else
            for (size_t session = 1; session <= sessions; session++)
                add_condition(arena, model, unfair, entry, (Session){.number = session},
                              assumption);
    }
    Dd states =
        fair_states(&assumption->labels, model->moves, assumption->conditions, model->reachable);
    assumption->states = dd_keep(dd_roots_new(model->layout->kernel, arena), states);
    return assumption;
}
