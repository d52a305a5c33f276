#include "check/knowledge.h"

#include "check/formula.h"

#include <assert.h>

/* One observer's share in a formula. It applies only where the formula's operands name it. */
typedef struct {
    size_t agent;
    size_t session;
    Dd applies;
    Dd seen; /* a cube */
} View;
typedef LIST(View) ViewList;

Dd knowledge_bits_seen(Query *query, size_t agent, size_t session)
{
    const System *system = query->layout->system;
    IndexList observes = system->agents.items[agent].observes;
    Arena *scratch = arena_new(query->arena);
    DdBitList bits = {};
    for (size_t i = 0; i < observes.count; i++) {
        bool sees_all = session == 0 && system->variables.items[observes.items[i]].per_session;
        for (size_t copy = 1; copy <= (sees_all ? system->session_count : 1); copy++) {
            size_t slot = system_slot(system, observes.items[i], sees_all ? copy : session);
            for (unsigned weight = 0; weight < layout_width(query->layout, slot); weight++)
                LIST_PUSH(scratch, &bits, layout_bit(query->layout, slot, weight));
        }
    }
    Dd seen = dd_cube(query->kernel, bits.items, bits.count);
    arena_free(scratch);
    return seen;
}

static void add_views(Query *query, const Expr *agent, ViewList *views)
{
    if (!agent->per_session) {
        View view = {agent->id, 0, DD_TRUE, knowledge_bits_seen(query, agent->id, 0)};
        LIST_PUSH(query->arena, views, view);
        return;
    }
    const Expr *named = expr_session(agent);
    bool all = named && expr_is_constant(named, 0);
    Encoder encoder = {.layout = query->layout, .self = query->self};
    for (size_t session = 1; session <= query->layout->system->session_count; session++) {
        Dd applies = all ? DD_TRUE : encode_session_is(&encoder, named, session);
        if (applies == DD_FALSE)
            continue;
        View view = {agent->id, session, applies, knowledge_bits_seen(query, agent->id, session)};
        LIST_PUSH(query->arena, views, view);
    }
}

/* Where views apply in some states only, there is a pooled view for each combination of them. */
static ViewList pool_views(Query *query, ViewList views)
{
    DdKernel *kernel = query->kernel;
    ViewList pooled = {};
    LIST_PUSH(query->arena, &pooled, (View){NONE, 0, DD_TRUE, DD_TRUE});
    for (size_t i = 0; i < views.count; i++) {
        for (size_t j = 0, count = pooled.count; j < count; j++) {
            View without = pooled.items[j];
            View with = {NONE, 0, dd_and(kernel, without.applies, views.items[i].applies),
                         dd_and(kernel, without.seen, views.items[i].seen)};
            without.applies = dd_and_not(kernel, without.applies, views.items[i].applies);
            if (!dd_intersects(kernel, with.applies, query->states))
                continue;
            pooled.items[j] = with;
            if (dd_intersects(kernel, without.applies, query->states))
                LIST_PUSH(query->arena, &pooled, without);
        }
    }
    return pooled;
}

static ViewList views_of(Query *query, const Expr *formula)
{
    ViewList views = {};
    for (size_t i = 1; i < formula->count; i++)
        add_views(query, expr_meaning(formula->operands[i]), &views);
    bool pools = formula->kind == EXPR_DISTRIBUTED_KNOWLEDGE || formula->kind == EXPR_EVERYWHERE;
    return pools ? pool_views(query, views) : views;
}

/* The focus says which session the formula is about. It is no part of any state. */
static Dd hidden_from(Query *query, const View *view)
{
    Dd hidden = dd_exists(query->kernel, query->bits, view->seen);
    if (query->self.number != 0)
        return hidden;
    return dd_exists(query->kernel, hidden, layout_mark_bits(query->layout, query->self.mark));
}

/* The states that look like one of `set` in this view. */
static Dd resembling(Query *query, const View *view, Dd set)
{
    return dd_exists(query->kernel, set, hidden_from(query, view));
}

/* The states of the system in which some view takes one of `set` for possible. */
static Dd doubting(Query *query, ViewList views, Dd set)
{
    DdKernel *kernel = query->kernel;
    DdMark mark = dd_mark(kernel);
    Dd doubt = DD_FALSE;
    for (size_t i = 0; i < views.count; i++) {
        const View *view = &views.items[i];
        doubt = dd_or(kernel, doubt, dd_and(kernel, view->applies, resembling(query, view, set)));
        dd_release_but(kernel, mark, doubt);
    }
    return doubt;
}

static Dd where_operand_fails(Query *query, const Expr *formula)
{
    Dd holds = formula_states(query, formula->operands[0]);
    query_settle(query);
    return dd_and_not(query->kernel, query->states, holds);
}

Dd knowledge_states(Query *query, const Expr *formula)
{
    DdKernel *kernel = query->kernel;
    Dd refuting = where_operand_fails(query, formula);
    ViewList views = views_of(query, formula);
    DdMark mark = dd_mark(kernel);
    Dd doubt = doubting(query, views, refuting);
    while (formula->kind == EXPR_COMMON_KNOWLEDGE) {
        Dd wider = dd_or(kernel, refuting, dd_and(kernel, doubt, query->states));
        if (wider == refuting)
            break;
        refuting = dd_release_but(kernel, mark, wider);
        doubt = doubting(query, views, refuting);
    }
    return dd_not(doubt);
}

Doubt knowledge_doubt(Query *query, const Expr *formula, const bool *valuation)
{
    DdKernel *kernel = query->kernel;
    Dd refuting = where_operand_fails(query, formula);
    ViewList views = views_of(query, formula);
    for (bool is_final = true;; is_final = false) {
        for (size_t i = 0; i < views.count; i++) {
            const View *view = &views.items[i];
            if (!dd_holds(kernel, view->applies, valuation))
                continue;
            Dd seen = dd_exists(kernel, query->bits, hidden_from(query, view));
            Dd alike = dd_and(kernel, refuting, dd_minterm(kernel, seen, valuation));
            if (alike != DD_FALSE)
                return (Doubt){view->agent, view->session, alike, is_final};
        }
        Dd wider = dd_and(kernel, doubting(query, views, refuting), query->states);
        assert(!dd_implies(kernel, wider, refuting));
        refuting = dd_or(kernel, refuting, wider);
    }
}
