#include "oracle/protocol_space.h"

#include <string.h>

enum { TOO_MANY_TOKENS = 16 };

typedef struct {
    ProtocolSpace *space;
    Map numbers;
    IndexList found_from; /* by state; NONE for an initial one */
} Exploration;

/* Whether `later` is `earlier` with more tokens, so that the way between them can be repeated. A
 * token that waits at a join may complete it the next time round, so those do not count. */
static bool has_gained_tokens(const Flow *flow, const Configuration *earlier,
                              const Configuration *later)
{
    if (memcmp(earlier->values, later->values, sizeof later->values) != 0)
        return false;
    bool gained = false;
    for (size_t session = 0; session < MAX_SESSIONS; session++) {
        for (size_t place = 0; place < flow->places.count; place++) {
            int gain = later->tokens[session][place] - earlier->tokens[session][place];
            if (gain < 0 || (gain > 0 && flow->places.items[place].kind == PLACE_JOIN_EDGE))
                return false;
            gained |= gain > 0;
        }
    }
    return gained;
}

static size_t state_number(Exploration *exploration, const Configuration *state, size_t source)
{
    ProtocolSpace *space = exploration->space;
    size_t number = number_of_key(space->arena, &exploration->numbers, state, sizeof *state);
    if (number < space->states.count)
        return number;
    if (number == MAX_STATES || memchr(state->tokens, TOO_MANY_TOKENS, sizeof state->tokens))
        budget_stop(arena_budget(space->arena), STOP_LIMIT);
    LIST_PUSH(space->arena, &space->states, *state);
    LIST_PUSH(space->arena, &exploration->found_from, source);
    for (; source != NONE; source = exploration->found_from.items[source])
        space->is_unbounded |= has_gained_tokens(&space->flow, &space->states.items[source], state);
    return number;
}

/* Adds a state for each way to give initial values to the copies from `slot` on. */
static void add_initial_states(Exploration *exploration, Configuration state, size_t slot)
{
    const Protocol *protocol = exploration->space->protocol;
    int number = (int)slot / protocol->sessions;
    int session = (int)slot % protocol->sessions;
    if (number == (int)protocol->variables.count) {
        state_number(exploration, &state, NONE);
        return;
    }
    if (session > 0 && !protocol_variable_per_session(protocol, number)) {
        add_initial_states(exploration, state, slot + 1);
        return;
    }
    const ProtocolVariable *variable = &protocol->variables.items[number];
    for (int value = variable->domain.low; value <= variable->domain.high; value++) {
        state.values[number][session] = value;
        if (variable->starts_anywhere || value == variable->initial)
            add_initial_states(exploration, state, slot + 1);
    }
}

static void add_transitions(Exploration *exploration, size_t source)
{
    ProtocolSpace *space = exploration->space;
    Configuration state = space->states.items[source];
    size_t first = space->found.moves.count;
    find_moves(space->arena, &space->flow, &state, &space->found);
    if (space->found.moves.count == first)
        LIST_PUSH(space->arena, &space->found.moves, (Move){.after = state});
    for (size_t i = first; i < space->found.moves.count; i++) {
        size_t target = state_number(exploration, &space->found.moves.items[i].after, source);
        LIST_PUSH(space->arena, &space->kripke.transitions,
                  (Transition){.source = source, .target = target});
    }
}

typedef enum { DUTY_PROGRESS, DUTY_CHOICE } DutyKind;

/* Names a fairness condition. */
typedef struct {
    size_t kind;
    size_t session;
    size_t subject;
    size_t branch;
} Duty;

/* Wherever the transition is possible, the duty is requested; taking it grants the duty. */
static size_t add_duty(ProtocolSpace *space, Map *numbers, Transition *transition, Duty duty)
{
    size_t number = number_of_key(space->arena, numbers, &duty, sizeof duty);
    marks_add(space->arena, &space->kripke.requests[transition->source], number);
    marks_add(space->arena, &transition->grants, number);
    return number;
}

static void add_token_fairness(ProtocolSpace *space, Map *numbers)
{
    const Protocol *protocol = space->protocol;
    Kripke *kripke = &space->kripke;
    Marks weak = {};
    for (size_t i = 0; i < kripke->transitions.count; i++) {
        Transition *transition = &kripke->transitions.items[i];
        const Move *move = &space->found.moves.items[i];
        for (size_t session = 0; session < MAX_SESSIONS; session++) {
            if (!(move->sessions >> session & 1))
                continue;
            Duty progress = {DUTY_PROGRESS, session, move->origin, 0};
            if (protocol->fair_progress)
                marks_add(space->arena, &weak, add_duty(space, numbers, transition, progress));
            for (size_t branch = 0; protocol->fair_choices && branch < MAX_BRANCHES; branch++)
                for (size_t place = 0; place < space->flow.places.count; place++)
                    if (move->branches[branch] >> place & 1)
                        add_duty(space, numbers, transition,
                                 (Duty){DUTY_CHOICE, session, place, branch});
        }
    }
    /* A weak duty is also met by passing through a state in which the token cannot move. */
    for (size_t i = 0; i < kripke->transitions.count; i++) {
        Transition *transition = &kripke->transitions.items[i];
        for (size_t duty = 0; duty < numbers->count; duty++)
            if (marks_has(&weak, duty) && !marks_has(&kripke->requests[transition->source], duty))
                marks_add(space->arena, &transition->grants, duty);
    }
}

static void add_fairness(ProtocolSpace *space)
{
    const Protocol *protocol = space->protocol;
    Map numbers = {};
    space->kripke.requests = ARENA_ARRAY(space->arena, Marks, space->states.count);
    add_token_fairness(space, &numbers);
    size_t duty = numbers.count;
    for (size_t i = 0; i < protocol->fair_conditions.count; i++)
        for (Scope scope = {}; scope.session < protocol->sessions; scope.session++)
            kripke_require_often(
                space->arena, &space->kripke, duty++,
                protocol_claim(space, scope, protocol->fair_conditions.items[i])->set);
}

ProtocolSpace *protocol_explore(Arena *arena, const Protocol *protocol)
{
    ProtocolSpace *space = ARENA_NEW(arena, ProtocolSpace);
    *space =
        (ProtocolSpace){.arena = arena, .protocol = protocol, .flow = flow_of(arena, protocol)};
    Exploration exploration = {.space = space};
    add_initial_states(&exploration, opening_move(&space->flow).after, 0);
    space->kripke.initial_count = space->states.count;
    for (size_t state = 0; state < space->states.count && !space->is_unbounded; state++)
        add_transitions(&exploration, state);
    space->kripke.state_count = space->states.count;
    if (!space->is_unbounded)
        add_fairness(space);
    return space;
}

bool protocol_never_deadlocks(const ProtocolSpace *space)
{
    for (size_t i = 0; i < space->found.moves.count; i++) {
        const Move *move = &space->found.moves.items[i];
        if (move->sessions == 0 && !all_sessions_done(&move->after))
            return false;
    }
    return true;
}

bool protocol_can_always_finish(const ProtocolSpace *space)
{
    const RunGraph *runs = run_graph_of(space->arena, &space->kripke);
    bool *finishes = ARENA_ARRAY(space->arena, bool, runs->vertices.count);
    for (size_t i = 0; i < runs->vertices.count; i++)
        finishes[i] = all_sessions_done(&space->states.items[runs->vertices.items[i].state]);
    run_graph_close_backward(runs, finishes);
    return !memchr(finishes, false, runs->vertices.count);
}

bool protocol_performs_every_action(const ProtocolSpace *space)
{
    ActionList actions = {};
    block_collect_actions(space->arena, &space->protocol->body, &actions);
    for (size_t drawn = 0; drawn < actions.count; drawn++) {
        bool performed = false;
        for (size_t i = 0; i < space->found.moves.count; i++)
            performed |= space->found.moves.items[i].action == actions.items[drawn];
        if (!performed)
            return false;
    }
    return true;
}

static bool may_perform(const Protocol *protocol, int lane, ActLine line)
{
    const Promise *promise = &protocol->commitments.items[line.commitment];
    if (line.act <= ACT_DELEGATE)
        return lane == promise->debtor;
    if (line.act <= ACT_ASSIGN)
        return lane == promise->creditor;
    return lane == promise->debtor || lane == promise->creditor ||
           (line.act == ACT_INSPECT && lane == protocol->lane_count - 1);
}

bool protocol_uses_commitments_well(const ProtocolSpace *space)
{
    for (size_t i = 0; i < space->found.moves.count; i++) {
        const Move *move = &space->found.moves.items[i];
        const Configuration *before =
            &space->states.items[space->kripke.transitions.items[i].source];
        for (size_t at = 0; move->action && at < move->action->acts.count; at++) {
            ActLine line = move->action->acts.items[at];
            if (!may_perform(space->protocol, move->action->lane, line))
                return false;
            bool per_session = protocol_commitment_per_session(space->protocol, line.commitment);
            for (int session = 0; line.act != ACT_CREATE && session < MAX_SESSIONS; session++)
                if ((move->sessions >> session & 1) &&
                    !before->made[line.commitment][per_session ? session : 0])
                    return false;
        }
    }
    return true;
}

bool protocol_tokens_collide(const ProtocolSpace *space)
{
    bool collide = opening_move(&space->flow).collides;
    for (size_t i = 0; i < space->found.moves.count; i++)
        collide |= space->found.moves.items[i].collides;
    return collide;
}

bool protocol_tokens_converge(const ProtocolSpace *space)
{
    const Transition *transitions = space->kripke.transitions.items;
    const Move *moves = space->found.moves.items;
    for (size_t i = 0; i < space->found.moves.count; i++)
        for (size_t other = i; other-- > 0 && transitions[other].source == transitions[i].source;)
            if ((moves[i].sessions & moves[other].sessions) &&
                moves[i].origin != moves[other].origin && (moves[i].entered & moves[other].entered))
                return true;
    return false;
}
