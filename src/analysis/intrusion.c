/* Follows a counterexample down its formula, to see whether another session is what broke it. */
#include "analysis/evidence.h"

#include "analysis/timeline.h"
#include "base/text.h"

/* A formula whose value at a position is to blame. */
typedef struct {
    const Expr *formula;
    size_t position;
    bool value;
} Culprit;

static bool shows(Timeline *run, Culprit culprit)
{
    return timeline_shows(run, culprit.formula)[culprit.position] &
           (culprit.value ? SHOWS_TRUE : SHOWS_FALSE);
}

/* The session of the first name in a formula that has one, or 0. */
static size_t session_in(const Timeline *run, const Expr *expr)
{
    budget_poll(arena_budget(run->arena));
    if (expr->per_session) {
        const Expr *session = expr_session(expr) ? expr_meaning(expr_session(expr)) : nullptr;
        if (!session || session->kind == EXPR_SELF)
            return run->trace->session;
        return session->kind == EXPR_CONSTANT && session->low > 0 ? (size_t)session->low : 0;
    }
    size_t session = 0;
    for (size_t i = 0; i < expr->count && !session; i++)
        if (expr->operands[i]->uses & (USES_SELF | USES_IDENTITY))
            session = session_in(run, expr->operands[i]);
    return session;
}

/* The step that an X, X- or `so` looks at, if it belongs to another session. */
static const Step *intruder(const Timeline *run, Culprit culprit, size_t session)
{
    const Expr *formula = culprit.formula;
    size_t position = culprit.position;
    if (formula->kind == EXPR_PREVIOUSLY && position-- == 0)
        return nullptr;
    const Expr *wanted = formula->operands[formula->count - 1];
    if (formula->kind != EXPR_PREVIOUSLY && evidence_is_about_next_step(wanted))
        position = timeline_next(run, position);
    const Step *step = timeline_step(run, position);
    return step && step->session && session && step->session != session ? step : nullptr;
}

static Culprit earliest(Timeline *run, Culprit culprit)
{
    for (size_t i = 0; i < run->length && !shows(run, culprit); i++)
        culprit.position = timeline_next(run, culprit.position);
    return culprit;
}

static Culprit session_to_blame(Timeline *run, Culprit whole)
{
    Culprit part = whole;
    for (size_t session = 1; session <= run->system->session_count; session++) {
        part.formula = expr_bind(run->arena, whole.formula->operands[0], whole.formula->id,
                                 expr_int(run->arena, (int64_t)session));
        if (shows(run, part))
            break;
    }
    return part;
}

/* One level down. The formula is nullptr where there is no one place to go on from. */
static Culprit descend(Timeline *run, Culprit whole)
{
    const Expr *formula = whole.formula;
    Culprit part = whole;
    part.formula = formula->count ? formula->operands[formula->count - 1] : nullptr;
    switch (formula->kind) {
    case EXPR_NOT:
        part.value = !whole.value;
        return part;
    case EXPR_AND:
    case EXPR_OR:
        for (size_t i = formula->count; i-- > 0;) {
            part.formula = formula->operands[i];
            if (part.formula->uses & USES_MODALITY && shows(run, part))
                break;
        }
        return part;
    case EXPR_FORALL:
    case EXPR_EXISTS:
        return session_to_blame(run, whole);
    case EXPR_ALWAYS:
    case EXPR_EVENTUALLY:
        return earliest(run, part);
    case EXPR_NEXT:
        part.position = timeline_next(run, whole.position);
        return part;
    case EXPR_IMPLIES:
    case EXPR_ALL_PATHS:
    case EXPR_SOME_PATH:
    case EXPR_WRITTEN:
        return part;
    default:
        return (Culprit){};
    }
}

static const char *intrusion_at(Arena *arena, Timeline *run, Culprit culprit)
{
    ExprKind kind = culprit.formula->kind;
    if (culprit.value || (kind != EXPR_NEXT && kind != EXPR_SO && kind != EXPR_PREVIOUSLY))
        return nullptr;
    if (kind == EXPR_SO &&
        !shows(run, (Culprit){culprit.formula->operands[0], culprit.position, true}))
        return nullptr;
    size_t session = session_in(run, culprit.formula);
    const Step *step = intruder(run, culprit, session);
    if (!step)
        return nullptr;
    return string_format(arena,
                         "Another session stepped in between: step %zu belongs to session %zu, not "
                         "%zu, and `%s` means anyone's %s step. `%s` lets other steps pass.",
                         (size_t)(step - run->trace->steps.items) + 1, step->session, session,
                         kind == EXPR_SO     ? "so"
                         : kind == EXPR_NEXT ? "X"
                                             : "X-",
                         kind == EXPR_PREVIOUSLY ? "previous" : "next",
                         kind == EXPR_PREVIOUSLY ? "F-" : "F");
}

const char *evidence_intrusion(Arena *arena, const System *system, const Claim *claim,
                               const Trace *trace)
{
    if (system->session_count < 2 || claim->kind != CLAIM_HOLDS)
        return nullptr;
    Timeline *run = timeline_new(arena_new(arena), system, trace, claim->formula);
    const char *sentence = nullptr;
    Culprit culprit = {claim->formula, 0, false};
    while (!sentence && culprit.formula && culprit.formula->uses & USES_MODALITY &&
           shows(run, culprit)) {
        sentence = intrusion_at(arena, run, culprit);
        culprit = descend(run, culprit);
    }
    arena_free(run->arena);
    return sentence;
}
