#include "export/history.h"

#include "base/text.h"

/* A past operator takes two to this power of variables. */
enum { MOST_FUTURES_UNDER_PAST = 10 };

static const Expr *add_record(History *history, const char *prefix, const char *meaning)
{
    Flat *flat = history->flat;
    const char *name = string_format(flat->arena, "%s %s", prefix, meaning ? meaning : "");
    size_t variable = flat->system.variables.count;
    LIST_PUSH(flat->arena, &flat->system.variables,
              (Variable){.name = name, .owner = NONE, .type = TYPE_BOOL, .high = 1});
    LIST_PUSH(flat->arena, &flat->variable_origins, (Origin){NONE, 0});
    LIST_PUSH(flat->arena, &history->records, (Record){variable, expr_bool(false), false});
    return term_explain(&flat->terms, term_is(&flat->terms, variable, true), name);
}

typedef struct {
    Terms *terms;
    size_t event;
} StepChoice;

static const Expr *given_step(void *context, const Expr *term)
{
    const StepChoice *choice = context;
    if (term->kind == EXPR_STEP)
        return expr_bool(index_list_find(&term->ids, choice->event) != NONE);
    return term->uses & USES_OPEN_STEP
               ? term_rewrite_operands(choice->terms, term, given_step, context)
               : term;
}

static Event event_with_history(History *history, Arena *arena, size_t index)
{
    Flat *flat = history->flat;
    const FlatEvent *source = &flat->events.items[index];
    Event event = {.guard = source->guard};
    LIST_PUSH(arena, &event.tags, index);
    for (size_t i = 0; i < source->effects.count; i++) {
        const Effect *effect = &source->effects.items[i];
        size_t at = 0;
        while (at < event.assignments.count &&
               event.assignments.items[at].variable != effect->variable)
            at++;
        if (at == event.assignments.count)
            LIST_PUSH(arena, &event.assignments,
                      (Assignment){effect->variable, nullptr,
                                   term_variable(&flat->terms, effect->variable)});
        Assignment *assignment = &event.assignments.items[at];
        assignment->value = expr_if(arena, effect->when, effect->value, assignment->value);
    }
    for (size_t i = 0; i < history->records.count; i++) {
        const Record *record = &history->records.items[i];
        if (!record->is_tracked)
            continue;
        const Expr *value = given_step(&(StepChoice){&flat->terms, index}, record->update);
        if (value != term_is(&flat->terms, record->variable, true))
            LIST_PUSH(arena, &event.assignments, (Assignment){record->variable, nullptr, value});
    }
    return event;
}

/* Marks the history variables that a term reads, and those that their updates do. Returns whether
 * any was not marked before. */
static bool track_records(History *history, const Expr *term, ExprMemo *seen)
{
    bool added = false;
    if (expr_recall(seen, term))
        return false;
    expr_remember(history->flat->arena, seen, term, term);
    for (size_t i = 0; i < term->count; i++)
        added |= track_records(history, term->operands[i], seen);
    for (size_t i = 0; term->kind == EXPR_VARIABLE && i < history->records.count; i++) {
        Record *record = &history->records.items[i];
        if (record->variable != term->id || record->is_tracked)
            continue;
        record->is_tracked = added = true;
        track_records(history, record->update, seen);
    }
    return added;
}

/* Checks the system as it is written out, except that the history variables that no such formula
 * has read stay false. Knowledge ranges over the same runs with them as without. */
static Checker *checker_for(History *history, const Expr *formula)
{
    Flat *flat = history->flat;
    if (!track_records(history, formula, &(ExprMemo){}) && history->checker)
        return history->checker;
    arena_free(history->checker_arena);
    Arena *arena = history->checker_arena = arena_new(flat->arena);
    System *system = arena_copy(arena, &flat->system, 1, sizeof *system);
    system->fairness = history->fairness;
    system->initial = flat->initial;
    for (size_t i = 0; i < history->records.count; i++)
        system->initial =
            term_and(&flat->terms, system->initial,
                     term_is(&flat->terms, history->records.items[i].variable, false));
    for (size_t i = 0; i < flat->events.count; i++)
        LIST_PUSH(arena, &system->events, event_with_history(history, arena, i));
    history->checker = checker_new(arena, system);
    return history->checker;
}

static const Expr *as_term(void *context, const Expr *condition)
{
    Terms *terms = context;
    if (condition->kind == EXPR_CONSTANT)
        return condition;
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR)
        return term_rewrite_operands(terms, condition, as_term, terms);
    return term_apply(terms, condition->kind, term_variable(terms, condition->operands[0]->id),
                      term_int(terms, condition->operands[1]->low));
}

/* An evolution cannot read a path quantifier, so it reads the states in which that holds. */
static const Expr *described(History *history, const Expr *formula)
{
    Flat *flat = history->flat;
    const Expr *condition = expr_recall(&history->described, formula);
    if (condition)
        return condition;
    condition = as_term(&flat->terms,
                        checker_describe(checker_for(history, formula), flat->arena, formula));
    LIST_PUSH(flat->arena, &history->lemmas, (Lemma){condition, formula});
    return expr_remember(flat->arena, &history->described, formula, condition);
}

/* One way in which the formulae about the next position, `futures`, can turn out. */
typedef struct {
    History *history;
    ExprList futures;
    size_t truths; /* a bit for each */
    ExprMemo done;
} Guess;

static const Expr *guessed(Guess *guess, const Expr *future)
{
    size_t index = 0;
    while (index < guess->futures.count && guess->futures.items[index] != future)
        index++;
    if (index == guess->futures.count)
        LIST_PUSH(guess->history->flat->arena, &guess->futures, future);
    if (index >= MOST_FUTURES_UNDER_PAST)
        budget_stop(arena_budget(guess->history->flat->arena), STOP_LIMIT);
    return expr_bool(guess->truths >> index & 1);
}

/* What a formula with no past says of the present state and step, given the guess. */
static const Expr *present(void *context, const Expr *formula)
{
    Guess *guess = context;
    Terms *terms = &guess->history->flat->terms;
    const Expr *result = expr_recall(&guess->done, formula);
    if (result || !(formula->uses & (USES_OPEN_FUTURE | USES_BRANCHING)))
        return result ? result : formula;
    const Expr *first = formula->operands[0];
    if (formula->kind >= EXPR_ALL_PATHS) {
        result = described(guess->history, formula);
    } else if (formula->kind == EXPR_NEXT) {
        result = guessed(guess, first);
    } else if (formula->kind > EXPR_NEXT) {
        const Expr *later = guessed(guess, formula);
        result = present(guess, first);
        if (formula->kind == EXPR_EVENTUALLY)
            result = term_or(terms, result, later);
        else
            result = term_and(terms, result, later);
        if (formula->kind == EXPR_UNTIL)
            result = term_or(terms, present(guess, formula->operands[1]), result);
    } else {
        result = term_rewrite_operands(terms, formula, present, guess);
    }
    return expr_remember(terms->arena, &guess->done, formula, result);
}

/* The one of `options` that the futures' real truth values pick. */
static const Expr *picked(Terms *terms, ExprList futures, const Expr *const *options)
{
    if (futures.count == 0)
        return options[0];
    const Expr *last = futures.items[--futures.count];
    return term_if(terms, last, picked(terms, futures, options + ((size_t)1 << futures.count)),
                   picked(terms, futures, options));
}

/* The first session that a term mentions, or 0. */
static size_t session_of(const Flat *flat, const Expr *term)
{
    if (term->kind == EXPR_STEP)
        return flat->events.items[term->ids.items[0]].origin.session;
    if (term->kind == EXPR_VARIABLE)
        return flat->variable_origins.items[term->id].session;
    size_t session = 0;
    for (size_t i = 0; session == 0 && i < term->count; i++)
        session = session_of(flat, term->operands[i]);
    return session;
}

/* `hold since event` or, with no `hold`, `event` one step ago. There is a variable for each way in
 * which the future under the operator can turn out. */
static const Expr *remember(History *history, const Expr *hold, const Expr *event,
                            const char *prefix, const char *meaning)
{
    Terms *terms = &history->flat->terms;
    Guess survey = {.history = history};
    present(&survey, event);
    if (hold)
        present(&survey, hold);
    for (size_t i = 0; hold && i < survey.futures.count; i++)
        present(&survey, survey.futures.items[i]);

    size_t ways = (size_t)1 << survey.futures.count;
    size_t first_record = history->records.count;
    const Expr **variables = ARENA_ARRAY(terms->arena, const Expr *, ways);
    for (size_t way = 0; way < ways; way++)
        variables[way] = add_record(history, prefix, meaning);
    const Expr *earlier = picked(terms, survey.futures, variables);
    const Expr *now = hold ? term_or(terms, event, term_and(terms, hold, earlier)) : event;
    for (size_t way = 0; way < ways; way++) {
        Guess guess = {history, survey.futures, way, {{}, {}}};
        const Expr *update = present(&guess, now);
        Record *record = &history->records.items[first_record + way];
        record->update = update;
        history->flat->variable_origins.items[record->variable].session =
            session_of(history->flat, update);
    }
    return hold ? now : earlier;
}

/* Words to name a variable after. */
static const char *subject_of(const History *history, const Expr *term)
{
    const Flat *flat = history->flat;
    const char *meaning = term_meaning(&flat->terms, term);
    if (meaning || term->kind != EXPR_STEP)
        return meaning;
    Origin origin = flat->events.items[term->ids.items[0]].origin;
    const char *action = flat->original->events.items[origin.index].text;
    return origin.session && flat->original->session_count > 1
               ? string_format(flat->arena, "%s %zu", action, origin.session)
               : action;
}

const Expr *history_last_step(History *history, const Expr *condition)
{
    Terms *terms = &history->flat->terms;
    const Expr *variable = expr_recall(&history->recorded, condition);
    if (variable || condition->kind == EXPR_CONSTANT)
        return variable ? variable : condition;
    return expr_remember(
        terms->arena, &history->recorded, condition,
        remember(history, nullptr, condition, "did", subject_of(history, condition)));
}

static const Expr *replace_past(History *history, const Expr *past)
{
    Terms *terms = &history->flat->terms;
    const Expr *first = history_remove_past(history, past->operands[0]);
    const Expr *last = history_remove_past(history, past->operands[past->count - 1]);
    const char *meaning = subject_of(history, past->operands[past->count - 1]);
    switch (past->kind) {
    case EXPR_PREVIOUSLY:
        return remember(history, nullptr, last, "just", meaning);
    case EXPR_ONCE:
        return remember(history, expr_bool(true), last, "once", meaning);
    case EXPR_SO_FAR:
        return term_not(
            terms, remember(history, expr_bool(true), term_not(terms, last), "once not", meaning));
    default:
        return remember(history, first, last, "since", meaning);
    }
}

static const Expr *remove_past(void *context, const Expr *formula)
{
    History *history = context;
    Terms *terms = &history->flat->terms;
    const Expr *result = expr_recall(&history->without_past, formula);
    if (result || !(formula->uses & USES_PAST))
        return result ? result : formula;
    result = expr_is_past_operator(formula)
                 ? replace_past(history, formula)
                 : term_rewrite_operands(terms, formula, remove_past, history);
    term_explain(terms, result, term_meaning(terms, formula));
    return expr_remember(terms->arena, &history->without_past, formula, result);
}

const Expr *history_remove_past(History *history, const Expr *formula)
{
    return remove_past(history, formula);
}
