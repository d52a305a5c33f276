#include "oracle/tokens.h"

#include <string.h>

bool session_is_done(const Configuration *configuration, int session)
{
    for (size_t place = 0; place < MAX_PLACES; place++)
        if (configuration->tokens[session][place])
            return false;
    return true;
}

bool all_sessions_done(const Configuration *configuration)
{
    for (int session = 0; session < MAX_SESSIONS; session++)
        if (!session_is_done(configuration, session))
            return false;
    return true;
}

int indexed_session(Scope scope, SessionIndex index)
{
    if (index.kind == INDEX_NONE)
        return scope.session;
    return index.kind == INDEX_FIXED ? index.value : scope.bound[index.value];
}

int pointed_session(const Configuration *configuration)
{
    return configuration->values[POINTER][0] - 1;
}

static int quotient_rounded_down(int dividend, int divisor)
{
    bool rounds_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
    return dividend / divisor - rounds_up;
}

static int operation_value(TermKind kind, int left, int right, bool *undefined)
{
    if ((kind == TERM_DIVIDED || kind == TERM_REMAINDER) && right == 0) {
        *undefined = true;
        return 0;
    }
    switch (kind) {
    case TERM_PLUS:
        return left + right;
    case TERM_MINUS:
        return left - right;
    case TERM_TIMES:
        return left * right;
    case TERM_DIVIDED:
        return quotient_rounded_down(left, right);
    case TERM_REMAINDER:
        return left - right * quotient_rounded_down(left, right);
    case TERM_NOT:
        return !left;
    case TERM_AND:
        return left && right;
    case TERM_OR:
        return left || right;
    case TERM_IMPLIES:
        return !left || right;
    case TERM_IFF:
        return left == right;
    default:
        return comparison_holds(kind, left - right);
    }
}

int value_of_term(const Protocol *protocol, const Configuration *configuration, Scope scope,
                  const Term *term, bool *undefined)
{
    if (term->kind <= TERM_COLOUR)
        return term->value;
    int session = term->index.kind == INDEX_POINTER ? pointed_session(configuration)
                                                    : indexed_session(scope, term->index);
    if (session < 0) {
        *undefined = true;
        return protocol->variables.items[term->value].domain.low;
    }
    if (term->kind == TERM_SESSION)
        return session + 1;
    if (term->kind == TERM_VARIABLE) {
        bool per_session = protocol_variable_per_session(protocol, term->value);
        return configuration->values[term->value][per_session ? session : 0];
    }
    if (term->kind >= TERM_FORALL) {
        int count = 0;
        for (int chosen = 0; chosen < protocol->sessions; chosen++) {
            scope.bound[term->value] = chosen;
            count += value_of_term(protocol, configuration, scope, term->left, undefined);
        }
        if (term->kind == TERM_COUNT)
            return count;
        return term->kind == TERM_FORALL ? count == protocol->sessions : count > 0;
    }
    int left = value_of_term(protocol, configuration, scope, term->left, undefined);
    if (term->kind >= TERM_AND && term->kind <= TERM_IMPLIES && left == (term->kind == TERM_OR))
        return term->kind != TERM_AND;
    int right =
        term->right ? value_of_term(protocol, configuration, scope, term->right, undefined) : 0;
    return operation_value(term->kind, left, right, undefined);
}

static PlaceSet only(size_t place)
{
    return (PlaceSet)1 << place;
}

/* One session's tokens on their way through the nodes that take no step of their own. */
typedef struct {
    const Flow *flow;
    Move *move;
    unsigned char *tokens;
    PlaceSet entered;
    bool ends_session;
} Journey;

static bool take_awaited_tokens(Journey *journey, PlaceSet awaited)
{
    for (size_t place = 0; place < MAX_PLACES; place++)
        if ((awaited & only(place)) && journey->tokens[place] == 0)
            return false;
    for (size_t place = 0; place < MAX_PLACES; place++)
        if (awaited & only(place))
            journey->tokens[place]--;
    return true;
}

static void travel(Journey *journey, size_t index)
{
    const Place *place = &journey->flow->places.items[index];
    journey->move->collides |= (journey->entered & only(index)) || journey->tokens[index] > 0;
    journey->entered |= only(index);
    journey->ends_session |= place->kind == PLACE_ACTIVITY_FINAL;
    if (place->kind < PLACE_JOIN)
        journey->tokens[index]++;
    if (place->kind == PLACE_JOIN_EDGE) {
        const Place *join = &journey->flow->places.items[place->next.items[0]];
        if (take_awaited_tokens(journey, join->awaited))
            travel(journey, join->next.items[0]);
    }
    for (size_t i = 0; place->kind == PLACE_FORK && i < place->next.count; i++)
        travel(journey, place->next.items[i]);
}

static void send_token(const Flow *flow, Move *move, int session, size_t place)
{
    Journey journey = {.flow = flow, .move = move, .tokens = move->after.tokens[session]};
    travel(&journey, place);
    move->entered |= journey.entered;
    if (journey.ends_session)
        memset(journey.tokens, 0, MAX_PLACES);
}

Move opening_move(const Flow *flow)
{
    Move move;
    memset(&move, 0, sizeof move);
    for (int session = 0; session < flow->protocol->sessions; session++)
        send_token(flow, &move, session, flow->start);
    return move;
}

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Configuration *before;
    MoveList *found;
    int session;
} Search;

static int read_before(const Search *search, const Term *term, bool *undefined)
{
    return value_of_term(search->flow->protocol, search->before,
                         (Scope){.session = search->session}, term, undefined);
}

static bool is_true_before(const Search *search, const Term *condition)
{
    bool undefined = false;
    return read_before(search, condition, &undefined);
}

static bool has_open_branch(const Search *search, const Statement *decision);

/* An `if` with its `elseif`s is one decision, in which a test that holds closes all that follow. */
static bool branch_is_open(const Search *search, const Statement *decision, size_t number)
{
    const Branch *branch = &decision->branches.items[number];
    if (branch_elseif(branch) && !has_open_branch(search, branch_elseif(branch)))
        return false;
    if (branch->label == LABEL_YES || branch->label == LABEL_NO)
        return is_true_before(search, decision->condition) == (branch->label == LABEL_YES);
    bool comes_last = branch->label == LABEL_ELSE || decision->is_elseif;
    for (size_t i = 0; comes_last && i < number; i++)
        if (decision->branches.items[i].guard &&
            is_true_before(search, decision->branches.items[i].guard))
            return false;
    return !branch->guard || is_true_before(search, branch->guard);
}

static bool has_open_branch(const Search *search, const Statement *decision)
{
    for (size_t i = 0; i < decision->branches.count; i++)
        if (branch_is_open(search, decision, i))
            return true;
    return false;
}

/* Does one session's share of the action. Returns false if an effect leaves its range. */
static bool perform(const Search *search, Move *move, const Place *place)
{
    const Protocol *protocol = search->flow->protocol;
    const Statement *action = move->action = place->statement;
    for (size_t i = 0; i < action->effects.count; i++) {
        EffectLine effect = action->effects.items[i];
        Domain domain = protocol->variables.items[effect.variable].domain;
        bool undefined = false;
        int value = read_before(search, effect.value, &undefined);
        int session = effect.through_pointer ? pointed_session(search->before) : search->session;
        if (undefined || session < 0 || value < domain.low || value > domain.high) {
            search->found->leaves_range = true;
            return false;
        }
        bool per_session = protocol_variable_per_session(protocol, effect.variable);
        move->after.values[effect.variable][per_session ? session : 0] = value;
    }
    for (size_t i = 0; i < action->acts.count; i++) {
        int created = act_line_creates(action->acts.items[i]);
        if (created == NO_COMMITMENT)
            continue;
        bool per_session = protocol_commitment_per_session(protocol, created);
        move->after.made[created][per_session ? search->session : 0] = true;
    }
    send_token(search->flow, move, search->session, place->next.items[0]);
    return true;
}

static bool is_together(const Place *place)
{
    return place->kind == PLACE_ACTION && place->statement->title == TITLE_TOGETHER;
}

static bool has_passed(const Move *move, size_t decision)
{
    for (size_t i = 0; i < MAX_BRANCHES; i++)
        if (move->branches[i] & only(decision))
            return true;
    return false;
}

/* Finds every way to complete a move whose token has got as far as `index`. */
static void continue_move(const Search *search, Move move, size_t index)
{
    const Place *place = &search->flow->places.items[index];
    if (place->kind == PLACE_ACTION && !is_together(place)) {
        if (perform(search, &move, place))
            LIST_PUSH(search->arena, &search->found->moves, move);
        return;
    }
    if (place->kind != PLACE_DECISION || has_passed(&move, index) ||
        !has_open_branch(search, place->statement)) {
        send_token(search->flow, &move, search->session, index);
        LIST_PUSH(search->arena, &search->found->moves, move);
        return;
    }
    for (size_t branch = 0; branch < place->next.count; branch++) {
        if (!branch_is_open(search, place->statement, branch))
            continue;
        size_t next = place->next.items[branch];
        Move further = move;
        further.branches[branch] |= only(index);
        further.entered |= only(next);
        further.collides |= further.after.tokens[search->session][next] > 0;
        continue_move(search, further, next);
    }
}

static void find_move_together(Search search, size_t index)
{
    Move move = {.origin = index, .after = *search.before};
    for (int session = 0; session < MAX_SESSIONS; session++) {
        if (search.before->tokens[session][index] > 0)
            move.sessions |= 1U << session;
        else if (!session_is_done(search.before, session))
            return;
    }
    for (search.session = 0; search.session < MAX_SESSIONS; search.session++) {
        if (!(move.sessions >> search.session & 1))
            continue;
        move.after.tokens[search.session][index]--;
        if (!perform(&search, &move, &search.flow->places.items[index]))
            return;
    }
    if (move.sessions)
        LIST_PUSH(search.arena, &search.found->moves, move);
}

void find_moves(Arena *arena, const Flow *flow, const Configuration *before, MoveList *found)
{
    Search search = {arena, flow, before, found, 0};
    for (size_t index = 0; index < flow->places.count; index++) {
        const Place *place = &flow->places.items[index];
        if (is_together(place)) {
            find_move_together(search, index);
            continue;
        }
        for (search.session = 0; search.session < MAX_SESSIONS; search.session++) {
            if (before->tokens[search.session][index] == 0 || place->kind == PLACE_JOIN_EDGE ||
                (place->kind == PLACE_DECISION && !has_open_branch(&search, place->statement)))
                continue;
            Move move = {.sessions = 1U << search.session, .origin = index, .after = *before};
            move.after.tokens[search.session][index]--;
            continue_move(&search, move, index);
        }
    }
}
