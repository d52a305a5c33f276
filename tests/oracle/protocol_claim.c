/* The definitions of CTL*CA, as claims about a protocol's states and steps. */
#include "oracle/protocol_space.h"

#include <string.h>

enum { ANY = -1 };

/* Matches a step when one of its act lines agrees with every field that is not ANY. */
typedef struct {
    int session;
    int lane;
    int act;
    int commitment;
    int creates;
} ActPattern;

static bool agrees(int wanted, int found)
{
    return wanted == ANY || wanted == found;
}

static bool move_matches(const Move *move, ActPattern pattern)
{
    if (!move->action || !agrees(pattern.lane, move->action->lane) ||
        (pattern.session != ANY && !(move->sessions >> pattern.session & 1)))
        return false;
    for (size_t i = 0; i < move->action->acts.count; i++) {
        ActLine line = move->action->acts.items[i];
        if (agrees(pattern.act, (int)line.act) && agrees(pattern.commitment, line.commitment) &&
            agrees(pattern.creates, act_line_creates(line)))
            return true;
    }
    return false;
}

static Claim *next_act(const ProtocolSpace *space, ActPattern pattern)
{
    bool *steps = ARENA_ARRAY(space->arena, bool, space->found.moves.count);
    for (size_t i = 0; i < space->found.moves.count; i++)
        steps[i] = move_matches(&space->found.moves.items[i], pattern);
    return claim_of_set(space->arena, CLAIM_STEP, steps);
}

static Claim *next_action(const ProtocolSpace *space, int session, int title)
{
    bool *steps = ARENA_ARRAY(space->arena, bool, space->found.moves.count);
    for (size_t i = 0; i < space->found.moves.count; i++) {
        const Move *move = &space->found.moves.items[i];
        steps[i] = move->action && move->action->title == title && (move->sessions >> session & 1);
    }
    return claim_of_set(space->arena, CLAIM_STEP, steps);
}

static Claim *previously(Arena *arena, Claim *claim)
{
    return claim_new(arena, CLAIM_PREVIOUS, claim, nullptr);
}

/* One session's copy of a commitment. */
typedef struct {
    const ProtocolSpace *space;
    const Promise *promise;
    int number;
    Scope scope;
    int owner; /* the session whose steps concern it, or ANY */
} Instance;

static Instance instance_of(const ProtocolSpace *space, int commitment, int session)
{
    bool per_session = protocol_commitment_per_session(space->protocol, commitment);
    return (Instance){space, &space->protocol->commitments.items[commitment], commitment,
                      (Scope){.session = per_session ? session : 0}, per_session ? session : ANY};
}

static Claim *act_on(Instance instance, Act act, int lane)
{
    return next_act(instance.space,
                    (ActPattern){instance.owner, lane, (int)act, instance.number, ANY});
}

static Claim *creation(Instance instance)
{
    return next_act(instance.space, (ActPattern){instance.owner, ANY, ANY, ANY, instance.number});
}

static Claim *content(Instance instance)
{
    return protocol_claim(instance.space, instance.scope, instance.promise->content);
}

static Claim *committed(Instance instance)
{
    const ProtocolSpace *space = instance.space;
    bool *made = ARENA_ARRAY(space->arena, bool, space->states.count);
    for (size_t state = 0; state < space->states.count; state++)
        made[state] = space->states.items[state].made[instance.number][instance.scope.session];
    return claim_and(space->arena, claim_of_set(space->arena, CLAIM_STATE, made),
                     claim_some_path(space->arena, content(instance)));
}

static Claim *binds(Instance instance)
{
    Arena *arena = instance.space->arena;
    Claim *trigger =
        instance.promise->when
            ? protocol_claim(instance.space, instance.scope, instance.promise->when)
            : previously(arena, act_on(instance, ACT_ACCEPT, instance.promise->creditor));
    Claim *quiet = claim_not(arena, claim_or(arena, trigger, act_on(instance, ACT_WITHDRAW, ANY)));
    return claim_and(arena, trigger,
                     previously(arena, claim_new(arena, CLAIM_SINCE, quiet, creation(instance))));
}

/* An excuse counts if it is yet to come, or has come since the latest Create. */
static Claim *excused(Instance instance)
{
    Arena *arena = instance.space->arena;
    Claim *excuse = claim_or(
        arena, act_on(instance, ACT_RELEASE, ANY),
        claim_or(arena, act_on(instance, ACT_DELEGATE, ANY), act_on(instance, ACT_ASSIGN, ANY)));
    Claim *given = claim_new(arena, CLAIM_SINCE, claim_not(arena, creation(instance)), excuse);
    return claim_or(arena, claim_eventually(arena, excuse), previously(arena, given));
}

static Claim *act_formula(Instance instance, int session, const Term *term)
{
    const ProtocolSpace *space = instance.space;
    int performer = space->protocol->replicated[term->agent] ? session : instance.owner;
    Claim *step =
        next_act(space, (ActPattern){performer, term->agent, term->act, term->value, ANY});
    if (term->act == ACT_CREATE)
        return step;
    return claim_and(space->arena, step, claim_once(space->arena, committed(instance)));
}

static Claim *commitment_claim(const ProtocolSpace *space, int session, const Term *term)
{
    Arena *arena = space->arena;
    Instance instance = instance_of(space, term->value, session);
    switch (term->kind) {
    case TERM_COMMITTED:
        return committed(instance);
    case TERM_BINDS:
        return binds(instance);
    case TERM_FULFILLED:
        return claim_and(arena, binds(instance), content(instance));
    case TERM_VIOLATED:
        return claim_and(arena, binds(instance),
                         claim_not(arena, claim_or(arena, content(instance), excused(instance))));
    default:
        return act_formula(instance, session, term);
    }
}

static Configuration seen_by(const Protocol *protocol, const Configuration *state, int lane,
                             int session)
{
    Configuration seen;
    memset(&seen, 0, sizeof seen);
    for (int copy = 0; copy < protocol->sessions; copy++) {
        bool is_own = !protocol->replicated[lane] || copy == session;
        for (size_t i = 0; i < protocol->variables.count; i++) {
            int owner = protocol->variables.items[i].owner;
            if (owner == PUBLIC || (owner == lane && is_own))
                seen.values[i][copy] = state->values[i][copy];
        }
        for (size_t i = 0; i < protocol->commitments.count; i++) {
            const Promise *promise = &protocol->commitments.items[i];
            if ((promise->debtor == lane || promise->creditor == lane) && is_own)
                seen.made[i][copy] = state->made[i][copy];
        }
    }
    return seen;
}

static const size_t *view_of(const ProtocolSpace *space, int lane, int session)
{
    size_t *view = ARENA_ARRAY(space->arena, size_t, space->states.count);
    Map numbers = {};
    for (size_t state = 0; state < space->states.count; state++) {
        Configuration seen = seen_by(space->protocol, &space->states.items[state], lane, session);
        view[state] = number_of_key(space->arena, &numbers, &seen, sizeof seen);
    }
    return view;
}

static Claim *group_knowledge(const ProtocolSpace *space, Scope scope, const Term *term)
{
    Views members = {};
    for (int lane = 0; lane < LANE_COUNT; lane++)
        for (int session = 0; session < space->protocol->sessions; session++)
            if ((term->value >> lane & 1) &&
                (term->index.kind == INDEX_ALL || session == indexed_session(scope, term->index)))
                LIST_PUSH(space->arena, &members, view_of(space, lane, session));
    return knowledge_claim(space->arena, term->kind, members, space->states.count,
                           protocol_claim(space, scope, term->left));
}

static bool is_condition(const Term *term)
{
    return !term ||
           (term->kind < TERM_ALL_PATHS && is_condition(term->left) && is_condition(term->right));
}

static Claim *state_claim(const ProtocolSpace *space, Scope scope, const Term *term)
{
    bool *holds = ARENA_ARRAY(space->arena, bool, space->states.count);
    for (size_t i = 0; i < space->found.moves.count; i++) {
        size_t source = space->kripke.transitions.items[i].source;
        const Configuration *state = &space->states.items[source];
        bool undefined = false;
        if (term->kind == TERM_DONE)
            holds[source] = session_is_done(state, indexed_session(scope, term->index));
        else if (term->kind == TERM_FINAL)
            holds[source] = all_sessions_done(state);
        else if (term->kind == TERM_DEADLOCK)
            holds[source] = space->found.moves.items[i].sessions == 0 && !all_sessions_done(state);
        else
            holds[source] = value_of_term(space->protocol, state, scope, term, &undefined);
    }
    return claim_of_set(space->arena, CLAIM_STATE, holds);
}

static Claim *quantified_claim(const ProtocolSpace *space, Scope scope, const Term *term)
{
    TermKind connective = term->kind == TERM_FORALL ? TERM_AND : TERM_OR;
    Claim *all = nullptr;
    for (int chosen = 0; chosen < space->protocol->sessions; chosen++) {
        scope.bound[term->value] = chosen;
        Claim *one = protocol_claim(space, scope, term->left);
        all = all ? operator_claim(space->arena, connective, all, one) : one;
    }
    return all;
}

/* The formula holds of the session that the pointer names now. */
static Claim *pointed_claim(const ProtocolSpace *space, Scope scope, Term formula)
{
    Arena *arena = space->arena;
    Claim *some = claim_not(arena, claim_true(arena));
    for (int session = 0; session < space->protocol->sessions; session++) {
        bool *named = ARENA_ARRAY(arena, bool, space->states.count);
        for (size_t state = 0; state < space->states.count; state++)
            named[state] = pointed_session(&space->states.items[state]) == session;
        formula.index = (SessionIndex){INDEX_FIXED, session};
        some = claim_or(arena, some,
                        claim_and(arena, claim_of_set(arena, CLAIM_STATE, named),
                                  protocol_claim(space, scope, &formula)));
    }
    return some;
}

Claim *protocol_claim(const ProtocolSpace *space, Scope scope, const Term *formula)
{
    TermKind kind = formula->kind;
    if (is_condition(formula) || kind >= TERM_DONE)
        return state_claim(space, scope, formula);
    if (formula->index.kind == INDEX_POINTER)
        return pointed_claim(space, scope, *formula);
    if (kind == TERM_FORALL || kind == TERM_EXISTS)
        return quantified_claim(space, scope, formula);
    if (kind < TERM_KNOWS)
        return operator_claim(space->arena, kind, protocol_claim(space, scope, formula->left),
                              formula->right ? protocol_claim(space, scope, formula->right)
                                             : nullptr);
    if (kind <= TERM_COMMON)
        return group_knowledge(space, scope, formula);
    int session = indexed_session(scope, formula->index);
    if (kind <= TERM_ACT_ON)
        return commitment_claim(space, session, formula);
    if (kind == TERM_ACT)
        return next_act(space, (ActPattern){session, ANY, formula->act, ANY, ANY});
    if (kind == TERM_ACTION)
        return next_action(space, session, formula->value);
    return protocol_claim(space, scope, space->protocol->definitions.items[formula->value]);
}
