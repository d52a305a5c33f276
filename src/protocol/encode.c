/* Writes the net's transitions as the events of a system. */
#include "protocol/checks.h"
#include "protocol/firings.h"
#include "protocol/words.h"

enum { AMPLE_CAPACITY = (1 << 30) - 1 };

typedef struct {
    Arena *arena;
    Arena *scratch;
    Protocol *protocol;
    const Net *net;
    const Flow *flow;
    FiringWriter *writer;
    const Expr *done;
    const char **texts;  /* by station: of the steps that perform it, or lead to it */
    ExprList *overflows; /* by place */
    ExprList doubts;
} EventWriter;

/* Among one session there is nobody to wait for. */
static bool is_joint(const Protocol *protocol, const Transition *transition)
{
    if (transition->action == NONE || protocol->system.session_count == 1)
        return false;
    const Station *action = flow_station(protocol->net->flow, transition->action);
    return protocol->spec->nodes[action->node].together && transition->source == transition->action;
}

static const Expr *step_with_tag(Arena *arena, IndexList tags, bool per_session)
{
    if (tags.count == 0)
        return expr_bool(false);
    return expr_make(arena, (Expr){.kind = EXPR_STEP, .ids = tags, .per_session = per_session});
}

size_t protocol_transition(const Protocol *protocol, size_t event)
{
    const Event *described = &protocol->system.events.items[event];
    return described->tags.items[!described->silent] - net_tag(protocol->net, 0);
}

const Expr *protocol_takes(Arena *arena, const Protocol *protocol, IndexList transitions)
{
    IndexList tags = {};
    ExprList ways = {};
    for (size_t i = 0; i < transitions.count; i++) {
        size_t transition = transitions.items[i];
        size_t tag = net_tag(protocol->net, transition);
        if (expr_is_constant(protocol->enabled[transition], false))
            continue;
        if (!is_joint(protocol, &protocol->net->transitions.items[transition])) {
            LIST_PUSH(arena, &tags, tag);
            continue;
        }
        /* One event stands for all of a joint action's transitions. */
        IndexList own = {arena_copy(arena, &tag, 1, sizeof tag), 1, 0};
        LIST_PUSH(arena, &ways,
                  expr_and(arena, step_with_tag(arena, own, true), protocol->enabled[transition]));
    }
    LIST_PUSH(arena, &ways, step_with_tag(arena, tags, true));
    return expr_any(arena, ways.items, ways.count);
}

const Expr *protocol_can_take(Arena *arena, const Protocol *protocol, IndexList transitions)
{
    const Expr **ways = ARENA_ARRAY(arena, const Expr *, transitions.count);
    for (size_t i = 0; i < transitions.count; i++)
        ways[i] = protocol->enabled[transitions.items[i]];
    return expr_any(arena, ways, transitions.count);
}

static const NodeMeaning *meaning_of(const EventWriter *job, size_t station)
{
    return &job->flow->spec->nodes[flow_station(job->flow, station)->node];
}

static const Expr *in_range(const EventWriter *job, const Transition *transition)
{
    return transition->action == NONE ? expr_bool(true)
                                      : meaning_of(job, transition->action)->in_range;
}

static Event describe_event(EventWriter *job, size_t index)
{
    const Transition *transition = &job->net->transitions.items[index];
    bool silent = transition->action == NONE;
    size_t station = silent ? transition->goal : transition->action;
    Event event = {.per_session = true,
                   .silent = silent,
                   .agent = meaning_of(job, silent ? transition->source : station)->agent,
                   .node = words_node_at(job->flow, station)};
    if (!silent) {
        event.text = words_action(job->arena, job->flow, station);
        LIST_PUSH(job->arena, &event.tags, event.node);
    } else {
        if (!job->texts[station])
            job->texts[station] = graph_describe_node(job->arena, job->flow->graph, event.node);
        event.text = job->texts[station];
    }
    LIST_PUSH(job->arena, &event.tags, net_tag(job->net, index));
    for (size_t i = 0; i < transition->route.count; i++)
        if (transition->route.items[i] < job->flow->graph->edges.count)
            LIST_PUSH(job->arena, &event.edges, transition->route.items[i]);
    return event;
}

static void add_event(EventWriter *job, Event event, const Transition *transition)
{
    if (expr_is_constant(event.guard, false))
        return;
    if (transition->action != NONE) {
        AssignmentList effects = meaning_of(job, transition->action)->assignments;
        for (size_t i = 0; i < effects.count; i++)
            LIST_PUSH(job->arena, &event.assignments, effects.items[i]);
    }
    LIST_PUSH(job->arena, &job->protocol->system.events, event);
}

static void note_overflows(EventWriter *job, const Encoded *encoded, const Expr *happens)
{
    for (size_t i = 0; i < encoded->overflows.count && !expr_is_constant(happens, false); i++) {
        const Overflow *overflow = &encoded->overflows.items[i];
        LIST_PUSH(job->scratch, &job->overflows[overflow->place],
                  expr_and(job->arena, happens, overflow->condition));
    }
}

static const Expr *both(Arena *arena, const Expr *condition, const Expr *usually_true)
{
    return expr_is_constant(usually_true, true) ? condition
                                                : expr_and(arena, condition, usually_true);
}

static void add_own_events(EventWriter *job, size_t index)
{
    const Transition *transition = &job->net->transitions.items[index];
    Encoded encoded = firings_of(job->writer, transition);
    job->protocol->ready[index] = encoded.ready;
    job->protocol->enabled[index] = both(job->arena, encoded.ready, in_range(job, transition));
    note_overflows(job, &encoded, job->protocol->enabled[index]);
    for (size_t i = 0; i < encoded.firings.count; i++) {
        const Firing *firing = &encoded.firings.items[i];
        Event event = describe_event(job, index);
        event.guard = both(job->arena, firing->guard, in_range(job, transition));
        event.assignments = firing->assignments;
        if (firing->guesses)
            LIST_PUSH(job->arena, &event.tags, net_guess_tag(job->net));
        add_event(job, event, transition);
    }
}

static const Expr *in_some_session(const EventWriter *job, const Expr *condition)
{
    return system_quantify(job->arena, &job->protocol->system, EXPR_EXISTS, condition);
}

static const Expr *in_unfinished_sessions(const EventWriter *job, const Expr *condition)
{
    return system_quantify(job->arena, &job->protocol->system, EXPR_FORALL,
                           expr_or(job->arena, job->done, condition));
}

static const Expr *value_in(const Firing *firing, size_t variable)
{
    for (size_t i = 0; i < firing->assignments.count; i++)
        if (firing->assignments.items[i].variable == variable)
            return firing->assignments.items[i].value;
    return nullptr;
}

/* The value that a variable gets in a session that takes the first firing that it can. */
static const Expr *value_after(const EventWriter *job, FiringList firings, size_t variable)
{
    const Expr *unchanged =
        system_variable_expr(job->arena, &job->protocol->system, variable, nullptr);
    const Expr *result = nullptr;
    for (size_t i = firings.count; i-- > 0;) {
        const Expr *value = value_in(&firings.items[i], variable);
        value = value ? value : unchanged;
        result = result ? expr_if(job->arena, firings.items[i].guard, value, result) : value;
    }
    return result;
}

static AssignmentList merge_assignments(const EventWriter *job, FiringList firings)
{
    Firing merged = {};
    for (size_t i = 0; i < firings.count; i++) {
        for (size_t j = 0; j < firings.items[i].assignments.count; j++) {
            size_t variable = firings.items[i].assignments.items[j].variable;
            if (!value_in(&merged, variable))
                LIST_PUSH(job->arena, &merged.assignments,
                          (Assignment){variable, nullptr, value_after(job, firings, variable)});
        }
    }
    return merged.assignments;
}

static const Expr *any_guard(const EventWriter *job, FiringList firings, bool only_guesses)
{
    ExprList guards = {};
    for (size_t i = 0; i < firings.count; i++)
        if (firings.items[i].guesses || !only_guesses)
            LIST_PUSH(job->scratch, &guards, firings.items[i].guard);
    return expr_any(job->arena, guards.items, guards.count);
}

/* Notes when each of a joint action's transitions can happen, and returns all of their firings. */
static FiringList prepare_joint_firings(EventWriter *job, size_t first, size_t count,
                                        const Expr *all_in_range)
{
    Protocol *protocol = job->protocol;
    Encoded *variants = ARENA_ARRAY(job->scratch, Encoded, count);
    FiringList firings = {};
    for (size_t i = 0; i < count; i++) {
        variants[i] = firings_of(job->writer, &job->net->transitions.items[first + i]);
        protocol->ready[first + i] = variants[i].ready;
        for (size_t j = 0; j < variants[i].firings.count; j++)
            LIST_PUSH(job->scratch, &firings, variants[i].firings.items[j]);
    }
    const Expr *all_ready =
        in_unfinished_sessions(job, expr_any(job->arena, protocol->ready + first, count));
    for (size_t i = 0; i < count; i++) {
        protocol->ready[first + i] = expr_and(job->arena, variants[i].ready, all_ready);
        protocol->enabled[first + i] = both(job->arena, protocol->ready[first + i], all_in_range);
        note_overflows(job, &variants[i], protocol->enabled[first + i]);
    }
    return firings;
}

/* A `together` action is one event, in which each session takes the firing that its tokens allow.
 * It cannot guess for each session apart, so a step that would have to is in doubt. */
static void add_joint_event(EventWriter *job, size_t first, size_t count)
{
    Arena *arena = job->arena;
    const Transition *transition = &job->net->transitions.items[first];
    const Expr *all_in_range = in_range(job, transition);
    if (!expr_is_constant(all_in_range, true))
        all_in_range = in_unfinished_sessions(job, all_in_range);
    FiringList firings = prepare_joint_firings(job, first, count, all_in_range);
    if (firings.count == 0)
        return;
    Event event = describe_event(job, first);
    for (size_t i = 1; i < count; i++)
        LIST_PUSH(arena, &event.tags, net_tag(job->net, first + i));
    event.per_session = false;
    event.takes_part = job->protocol->seating->seats[transition->source].is_held;
    const Expr *needs[] = {in_some_session(job, event.takes_part),
                           in_unfinished_sessions(job, any_guard(job, firings, false)),
                           all_in_range};
    event.guard = expr_all(arena, needs, COUNT_OF(needs));
    event.assignments = merge_assignments(job, firings);
    const Expr *guesses = any_guard(job, firings, true);
    if (!expr_is_constant(guesses, false))
        LIST_PUSH(job->scratch, &job->doubts,
                  expr_and(arena, step_with_tag(arena, event.tags, false),
                           in_some_session(job, guesses)));
    add_event(job, event, transition);
}

/* The transitions from one place are neighbours in the net. */
static size_t count_from_same_place(const Net *net, size_t first)
{
    const Transition *transitions = net->transitions.items;
    size_t end = first;
    while (end < net->transitions.count && transitions[end].source == transitions[first].source &&
           transitions[end].action == transitions[first].action)
        end++;
    return end - first;
}

static void add_events(EventWriter *job)
{
    Protocol *protocol = job->protocol;
    size_t count = job->net->transitions.count;
    protocol->ready = ARENA_ARRAY(job->arena, const Expr *, count);
    protocol->enabled = ARENA_ARRAY(job->arena, const Expr *, count);
    for (size_t i = 0; i < count;) {
        budget_poll(arena_budget(job->arena));
        if (is_joint(protocol, &job->net->transitions.items[i])) {
            size_t variants = count_from_same_place(job->net, i);
            add_joint_event(job, i, variants);
            i += variants;
        } else {
            add_own_events(job, i++);
        }
    }
}

static void add_predicates(EventWriter *job)
{
    System *system = &job->protocol->system;
    IndexList live = {};
    for (size_t place = 0; place < job->flow->stations.count; place++)
        if (job->net->is_used[place] && !flow_station(job->flow, place)->is_inert)
            LIST_PUSH(job->scratch, &live, place);
    job->done = seating_all_empty(job->arena, job->protocol->seating, live);
    system->predicates = (ExprList){};
    LIST_PUSH(job->arena, &system->predicates, job->done);
    LIST_PUSH(job->arena, &system->predicates,
              system_quantify(job->arena, system, EXPR_FORALL, job->done));
}

/* If the first tokens do not fit, no other overflow means anything. */
static void list_overflows(EventWriter *job)
{
    Protocol *protocol = job->protocol;
    IndexList at_start = protocol->seating->overfilled;
    for (size_t i = 0; i < at_start.count; i++)
        LIST_PUSH(job->arena, &protocol->overflows, (Overflow){at_start.items[i], expr_bool(true)});
    for (size_t place = 0; place < job->flow->stations.count && at_start.count == 0; place++) {
        ExprList ways = job->overflows[place];
        if (ways.count > 0)
            LIST_PUSH(job->arena, &protocol->overflows,
                      (Overflow){place, expr_any(job->arena, ways.items, ways.count)});
    }
}

static void describe_inexact_steps(EventWriter *job)
{
    IndexList guess = {};
    if (job->protocol->seating->room.saturates)
        LIST_PUSH(job->arena, &guess, net_guess_tag(job->net));
    job->protocol->guesses = step_with_tag(job->arena, guess, false);
    IndexList doubtful = {};
    for (size_t i = 0; i < job->net->transitions.count; i++)
        if (job->net->transitions.items[i].doubt != NONE)
            LIST_PUSH(job->arena, &doubtful, net_tag(job->net, i));
    LIST_PUSH(job->scratch, &job->doubts, step_with_tag(job->arena, doubtful, false));
    job->protocol->is_in_doubt = expr_any(job->arena, job->doubts.items, job->doubts.count);
}

static void add_fairness(Arena *arena, Protocol *protocol)
{
    FairnessList built_in = protocol_fairness(arena, protocol, protocol->spec->fair_progress,
                                              protocol->spec->fair_choices);
    protocol->system.fairness.capacity = 0;
    for (size_t i = 0; i < built_in.count; i++)
        LIST_PUSH(arena, &protocol->system.fairness, built_in.items[i]);
}

Room protocol_ample_room(Arena *arena, const Net *net)
{
    return (Room){.counted =
                      arena_copy(arena, net->is_used, net->flow->stations.count, sizeof(bool)),
                  .capacity = AMPLE_CAPACITY};
}

const Protocol *protocol_encode(Arena *arena, const Net *net, Room room)
{
    const Flow *flow = net->flow;
    Protocol *protocol = ARENA_NEW(arena, Protocol);
    *protocol = (Protocol){.spec = flow->spec, .net = net, .system = flow->spec->base};
    protocol->system.dead_ends_repeat = true;
    protocol->system.unfair_start_is_error = true;
    protocol->seating = seating_new(arena, net, room, &protocol->system);
    Arena *scratch = arena_new(arena);
    EventWriter job = {.arena = arena,
                       .scratch = scratch,
                       .protocol = protocol,
                       .net = net,
                       .flow = flow,
                       .writer = firing_writer_new(arena, scratch, protocol->seating),
                       .texts = ARENA_ARRAY(scratch, const char *, flow->stations.count),
                       .overflows = ARENA_ARRAY(scratch, ExprList, flow->stations.count)};
    add_predicates(&job);
    add_events(&job);
    list_overflows(&job);
    describe_inexact_steps(&job);
    arena_free(scratch);
    add_fairness(arena, protocol);
    protocol->requirements = checks_list(arena, protocol);
    protocol->instances_overlap = checks_instances_overlap(arena, protocol);
    return protocol;
}
