#include "analysis/timeline.h"

#include "system/interpreter.h"

static Shown shown(bool value)
{
    return value ? SHOWS_TRUE : SHOWS_FALSE;
}

static Shown negation(Shown value)
{
    return (value & SHOWS_TRUE ? SHOWS_FALSE : 0) | (value & SHOWS_FALSE ? SHOWS_TRUE : 0);
}

static Shown both(Shown left, Shown right)
{
    return (left & right & SHOWS_TRUE) | ((left | right) & SHOWS_FALSE);
}

static Shown either(Shown left, Shown right)
{
    return negation(both(negation(left), negation(right)));
}

static Shown implication(Shown left, Shown right)
{
    return either(negation(left), right);
}

size_t timeline_next(const Timeline *run, size_t position)
{
    return position + 1 < run->length ? position + 1 : run->repeat;
}

/* The number of steps after which the trace is in the state of a position. */
static size_t steps_before(const Timeline *run, size_t position)
{
    const Trace *trace = run->trace;
    if (trace->loop == NONE || position < trace->loop)
        return position;
    return trace->loop + (position - trace->loop) % (trace->steps.count - trace->loop);
}

const Step *timeline_step(const Timeline *run, size_t position)
{
    size_t index = steps_before(run, position);
    return index < run->trace->steps.count ? &run->trace->steps.items[index] : nullptr;
}

static bool is_beyond_the_end(const Timeline *run, size_t position)
{
    return run->trace->loop == NONE && position > run->trace->steps.count;
}

/* A run that hands over to branches leaves what follows to them. */
static Shown what_may_follow(const Timeline *run)
{
    for (size_t i = 0; i < run->trace->remarks.count; i++)
        if (run->trace->remarks.items[i].branch)
            return SHOWS_EITHER;
    return SHOWS_NEITHER;
}

static Shown *filled(const Timeline *run, Shown value)
{
    Shown *values = ARENA_ARRAY(run->arena, Shown, run->length);
    for (size_t i = 0; i < run->length; i++)
        values[i] = value;
    return values;
}

static Shown atom_here(const Timeline *run, const Expr *atom, const Step *step)
{
    if (!step && atom->uses & USES_OPEN_STEP)
        return what_may_follow(run);
    /* The trace has been replayed, so a step that it takes saves a search for one. */
    if (step && atom->kind == EXPR_STUCK)
        return shown(step->event == NONE && !step->actions);
    return shown(
        interpreter_value(run->arena, run->system, atom, run->state, run->trace->session, step));
}

/* Leaves `run->state` as it found it, at the start. */
static const Shown *atom_values(Timeline *run, const Expr *atom)
{
    const Trace *trace = run->trace;
    Shown *values = filled(run, what_may_follow(run));
    for (size_t i = 0; i < run->length && !is_beyond_the_end(run, i); i++) {
        const Step *step = timeline_step(run, i);
        if (steps_before(run, i) < i) {
            values[i] = values[steps_before(run, i)];
            continue;
        }
        budget_poll(arena_budget(run->arena));
        values[i] = atom_here(run, atom, step);
        if (step)
            interpreter_apply(step, run->state);
    }
    for (size_t i = 0; i < trace->steps.count; i++) {
        const ChangeList *changes = &trace->steps.items[i].changes;
        for (size_t j = 0; j < changes->count; j++)
            run->state[changes->items[j].slot] = trace->start[changes->items[j].slot];
    }
    return values;
}

/* Whether the interpreter can give its value. */
static bool is_concrete(const Timeline *run, const Expr *expr)
{
    if (!(expr->uses & USES_MODALITY))
        return true;
    if (expr->kind > EXPR_STEP && expr->kind != EXPR_WRITTEN)
        return false;
    budget_poll(arena_budget(run->arena));
    for (size_t i = 0; i < expr->count; i++)
        if (!is_concrete(run, expr->operands[i]))
            return false;
    return true;
}

static void fold_into(const Timeline *run, Shown *values, const Shown *operand, bool conjoin)
{
    for (size_t i = 0; i < run->length; i++)
        values[i] = conjoin ? both(values[i], operand[i]) : either(values[i], operand[i]);
}

static const Shown *junction_values(Timeline *run, const Expr *expr)
{
    bool conjoin = expr->kind == EXPR_AND;
    Shown *values = filled(run, shown(conjoin));
    for (size_t i = 0; i < expr->count; i++)
        fold_into(run, values, timeline_shows(run, expr->operands[i]), conjoin);
    return values;
}

static const Shown *quantified_values(Timeline *run, const Expr *expr)
{
    bool conjoin = expr->kind == EXPR_FORALL;
    Shown *values = filled(run, shown(conjoin));
    for (size_t session = 1; session <= run->system->session_count; session++) {
        Timeline inner = *run;
        inner.arena = arena_new(run->arena);
        inner.known = (Map){};
        inner.values.count = inner.values.capacity = 0;
        const Expr *body = expr_bind(inner.arena, expr->operands[0], expr->id,
                                     expr_int(inner.arena, (int64_t)session));
        fold_into(run, values, timeline_shows(&inner, body), conjoin);
        arena_free(inner.arena);
    }
    return values;
}

/* `keep U goal`, or `keep W goal`. Two backward sweeps settle a loop. */
static const Shown *until_values(const Timeline *run, const Shown *keep, const Shown *goal,
                                 bool is_weak)
{
    Shown *values = filled(run, run->trace->loop == NONE ? what_may_follow(run) : shown(is_weak));
    for (int sweep = 0; sweep < 2; sweep++)
        for (size_t i = run->length; i-- > 0;)
            values[i] = either(goal[i], both(keep[i], values[timeline_next(run, i)]));
    return values;
}

static const Shown *since_values(const Timeline *run, const Shown *keep, const Shown *goal,
                                 bool is_weak)
{
    Shown *values = filled(run, SHOWS_NEITHER);
    for (size_t i = 0; i < run->length; i++)
        values[i] = either(goal[i], both(keep[i], i ? values[i - 1] : shown(is_weak)));
    return values;
}

static Shown local_value(const Timeline *run, ExprKind kind, const Shown *left, const Shown *right,
                         size_t at)
{
    size_t next = timeline_next(run, at);
    switch (kind) {
    case EXPR_NOT:
        return negation(left[at]);
    case EXPR_IMPLIES:
        return implication(left[at], right[at]);
    case EXPR_IFF:
        return both(implication(left[at], right[at]), implication(right[at], left[at]));
    case EXPR_NEXT:
        return left[next];
    case EXPR_SO:
        return both(left[at], implication(left[next], right[next]));
    default:
        return at == 0 ? SHOWS_FALSE : left[at - 1];
    }
}

static const Shown *linear_values(Timeline *run, const Expr *expr)
{
    const Shown *left = timeline_shows(run, expr->operands[0]);
    const Shown *right = timeline_shows(run, expr->operands[expr->count - 1]);
    switch (expr->kind) {
    case EXPR_EVENTUALLY:
        return until_values(run, filled(run, SHOWS_TRUE), left, false);
    case EXPR_ALWAYS:
        return until_values(run, left, filled(run, SHOWS_FALSE), true);
    case EXPR_UNTIL:
    case EXPR_WEAK_UNTIL:
        return until_values(run, left, right, expr->kind == EXPR_WEAK_UNTIL);
    case EXPR_ONCE:
        return since_values(run, filled(run, SHOWS_TRUE), left, false);
    case EXPR_SO_FAR:
        return since_values(run, left, filled(run, SHOWS_FALSE), true);
    case EXPR_SINCE:
        return since_values(run, left, right, false);
    default:
        break;
    }
    Shown *values = filled(run, SHOWS_NEITHER);
    for (size_t i = 0; i < run->length; i++)
        values[i] = local_value(run, expr->kind, left, right, i);
    return values;
}

/* A lasso is one of the paths that a quantifier ranges over, so it can settle one. */
static const Shown *modal_values(Timeline *run, const Expr *expr)
{
    Shown *values = filled(run, SHOWS_EITHER);
    const Trace *trace = run->trace;
    if (trace->loop == NONE)
        values[run->length - 1] = what_may_follow(run);
    for (size_t i = 0; i < trace->remarks.count; i++) {
        const Remark *remark = &trace->remarks.items[i];
        if (remark->formula == expr && remark->at < run->length)
            values[remark->at] = shown(remark->holds);
    }
    if (trace->loop != NONE && (expr->kind == EXPR_ALL_PATHS || expr->kind == EXPR_SOME_PATH)) {
        Shown settling = shown(expr->kind == EXPR_SOME_PATH);
        const Shown *path = timeline_shows(run, expr->operands[0]);
        for (size_t i = 0; i < run->length; i++)
            if (path[i] == settling)
                values[i] = settling;
    }
    return values;
}

static const Shown *compute_values(Timeline *run, const Expr *expr)
{
    ExprKind kind = expr->kind;
    if (kind == EXPR_WRITTEN)
        return timeline_shows(run, expr->operands[0]);
    if (kind == EXPR_CHOSEN)
        return filled(run, SHOWS_EITHER);
    if (kind == EXPR_AND || kind == EXPR_OR)
        return junction_values(run, expr);
    if ((kind >= EXPR_NOT && kind <= EXPR_IFF) || (kind >= EXPR_NEXT && kind <= EXPR_SINCE))
        return linear_values(run, expr);
    if ((kind == EXPR_FORALL || kind == EXPR_EXISTS) && expr->uses & USES_MODALITY)
        return quantified_values(run, expr);
    if (!(expr->uses & (USES_STATE | USES_MODALITY)))
        return filled(run, atom_here(run, expr, nullptr));
    return is_concrete(run, expr) ? atom_values(run, expr) : modal_values(run, expr);
}

const Shown *timeline_shows(Timeline *run, const Expr *formula)
{
    size_t known = map_get_bytes(&run->known, &formula, sizeof formula);
    if (known != NONE)
        return run->values.items[known];
    const Shown *values = compute_values(run, formula);
    map_put_bytes(run->arena, &run->known, &formula, sizeof formula, run->values.count);
    LIST_PUSH(run->arena, &run->values, values);
    return values;
}

static size_t past_depth(Arena *arena, Map *known, const Expr *expr)
{
    if (!(expr->uses & USES_PAST))
        return 0;
    size_t depth = map_get_bytes(known, &expr, sizeof expr);
    if (depth != NONE)
        return depth;
    depth = 0;
    for (size_t i = 0; i < expr->count; i++) {
        size_t below = past_depth(arena, known, expr->operands[i]);
        depth = below > depth ? below : depth;
    }
    depth += expr_is_past_operator(expr);
    map_put_bytes(arena, known, &expr, sizeof expr, depth);
    return depth;
}

Timeline *timeline_new(Arena *arena, const System *system, const Trace *trace, const Expr *formula)
{
    Timeline *run = ARENA_NEW(arena, Timeline);
    *run = (Timeline){.arena = arena, .system = system, .trace = trace};
    run->state = interpreter_state_at(arena, system, trace, 0);
    if (trace->loop == NONE) {
        run->repeat = trace->steps.count + 1;
        run->length = run->repeat + 1;
        return run;
    }
    /* Each past operator delays by at most one lap the point from which values repeat. */
    size_t lap = trace->steps.count - trace->loop;
    run->repeat = trace->loop + lap * past_depth(arena, &(Map){}, formula);
    run->length = run->repeat + lap;
    return run;
}
