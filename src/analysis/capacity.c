/* The first encoding gives each thread of control room for one token. Whatever overflows gets a
 * counter, and counters grow until nothing overflows or a run shows that they never will be large
 * enough. From then on they saturate. */
#include "analysis/capacity.h"

#include "analysis/pump.h"
#include "protocol/seating.h"
#include "protocol/words.h"
#include "system/interpreter.h"

#include <inttypes.h>

enum {
    FIRST_CAPACITY = 2,
    LAST_CAPACITY = 2047, /* beyond this, counters saturate though no pump was found */
    MOST_NOTES = 5,
    RUNS_SEARCHED = 4, /* for a pump, at each capacity */
};

/* One encoding and what the engine finds in it. */
typedef struct {
    Arena *arena;
    Room room;
    const Protocol *protocol;
    Arena *checker_arena;
    Checker *checker;
    IndexList overflowing; /* places */
    IndexList saturating;  /* places whose counters get full */
    const Trace *pumping;  /* holds `pump`, if not nullptr */
    Pump pump;
    const char *unmodelled; /* a construct that some run meets */
} Attempt;

static Answer decide_never(const Attempt *attempt, const Expr *condition, Want want)
{
    if (expr_is_constant(condition, false))
        return (Answer){.holds = true};
    Claim claim = {.kind = CLAIM_NEVER, .formula = condition, .node = NONE, .agent = NONE};
    return checker_decide(attempt->checker, attempt->arena, &claim, want);
}

static const char *name_doubt(const Attempt *attempt, const Transition *transition)
{
    const Flow *flow = attempt->protocol->net->flow;
    if (transition->doubt == NONE)
        return "a `together` action that takes from a pile of tokens";
    size_t node = flow_station(flow, transition->doubt)->node;
    return string_format(attempt->arena, "%s, at %s", flow_unmodelled(flow, transition->doubt),
                         graph_describe_node(attempt->arena, flow->graph, node));
}

/* The first construct that a run meets and that is not modelled, or nullptr. */
static const char *first_doubt(const Attempt *attempt, const Trace *trace, size_t length)
{
    const Protocol *protocol = attempt->protocol;
    const Net *net = protocol->net;
    if (net->start.doubt != NONE)
        return name_doubt(attempt, &net->start);
    int64_t *state = interpreter_state_at(attempt->arena, &protocol->system, trace, 0);
    for (size_t i = 0; i < length; i++) {
        const Step *step = &trace->steps.items[i];
        if (interpreter_value(attempt->arena, &protocol->system, protocol->is_in_doubt, state, 0,
                              step))
            return name_doubt(attempt,
                              &net->transitions.items[protocol_transition(protocol, step->event)]);
        interpreter_apply(step, state);
    }
    return nullptr;
}

static void look_for_doubt(Attempt *attempt)
{
    const Protocol *protocol = attempt->protocol;
    const Expr *doubt =
        protocol->net->start.doubt != NONE ? expr_bool(true) : protocol->is_in_doubt;
    const Trace *trace = decide_never(attempt, doubt, WANT_COUNTEREXAMPLE).trace;
    if (trace)
        attempt->unmodelled = first_doubt(attempt, trace, trace->steps.count);
}

static void look_for_pump(Attempt *attempt, const Expr *overflow)
{
    const Trace *trace = decide_never(attempt, overflow, WANT_COUNTEREXAMPLE).trace;
    if (pump_find(attempt->arena, attempt->protocol, trace, &attempt->pump))
        attempt->pumping = trace;
}

static void list_saturating(Attempt *attempt)
{
    const Seating *seating = attempt->protocol->seating;
    for (size_t i = 0; i < seating->stores.count; i++) {
        const Store *store = &seating->stores.items[i];
        if (!store->is_counter)
            continue;
        size_t place = store->places.items[0];
        const Expr *is_full =
            seating_at_least(attempt->arena, seating, place, seating->room.capacity);
        if (!decide_never(attempt, is_full, WANT_VERDICT).holds)
            LIST_PUSH(attempt->arena, &attempt->saturating, place);
    }
}

static void examine(void *context)
{
    Attempt *attempt = context;
    const Protocol *protocol = attempt->protocol;
    attempt->checker_arena = arena_new(attempt->arena);
    attempt->checker = checker_new(attempt->checker_arena, &protocol->system);
    size_t searched = 0;
    for (size_t i = 0; i < protocol->overflows.count; i++) {
        const Overflow *overflow = &protocol->overflows.items[i];
        if (decide_never(attempt, overflow->condition, WANT_VERDICT).holds)
            continue;
        LIST_PUSH(attempt->arena, &attempt->overflowing, overflow->place);
        bool is_counted = attempt->room.counted && attempt->room.counted[overflow->place];
        if (is_counted && !attempt->pumping && searched++ < RUNS_SEARCHED)
            look_for_pump(attempt, overflow->condition);
    }
    if (attempt->overflowing.count > 0)
        return;
    look_for_doubt(attempt);
    if (attempt->room.saturates)
        list_saturating(attempt);
}

static Attempt try_room(Arena *parent, const Net *net, Room room)
{
    Attempt attempt = {.arena = arena_new(parent), .room = room};
    attempt.protocol = protocol_encode(attempt.arena, net, room);
    Budget *budget = arena_budget(parent);
    Stop stop = budget_try_on_stack(budget, checker_stack_bytes(&attempt.protocol->system), examine,
                                    &attempt);
    if (stop != STOP_NONE) {
        arena_free(attempt.arena);
        budget_stop(budget, stop);
    }
    return attempt;
}

static int64_t least_capacity(const Net *net, Room room)
{
    size_t counters = 0;
    for (size_t place = 0; place < net->flow->stations.count; place++)
        counters += net->is_used[place] && room.counted[place];
    counters *= net->flow->spec->base.session_count > 1 ? 2 : 1;
    int64_t least = !room.saturates || counters > SOME_COUNTERS ? FIRST_CAPACITY
                    : counters > FEW_COUNTERS                   ? CEILING_OF_SOME
                                                                : CEILING_OF_FEW;
    return least > net->largest_count ? least : net->largest_count + 1;
}

/* Extra tokens flow on, so what lies downstream of an overflow gets counters too. */
static Room more_room(Arena *arena, const Net *net, const Attempt *attempt)
{
    Room room = attempt->room;
    size_t count = net->flow->stations.count;
    bool *counted = room.counted ? arena_copy(arena, room.counted, count, sizeof(bool))
                                 : ARENA_ARRAY(arena, bool, count);
    bool grows = false;
    for (size_t i = 0; i < attempt->overflowing.count; i++) {
        size_t place = attempt->overflowing.items[i];
        grows |= room.counted && room.counted[place];
        flow_mark_downstream(net->flow, attempt->arena, place, counted);
    }
    room.counted = counted;
    room.saturates |= attempt->pumping || (grows && room.capacity >= LAST_CAPACITY);
    if (grows && !room.saturates)
        room.capacity |= room.capacity + 1;
    int64_t least = least_capacity(net, room);
    room.capacity = room.capacity > least ? room.capacity : least;
    return room;
}

static void report_pump(Arena *arena, Fit *fit, const Attempt *pumped)
{
    const Flow *flow = fit->protocol->net->flow;
    fit->is_infinite = true;
    fit->bounded.verdict = VERDICT_FAILS;
    fit->bounded.pump_start = pumped->pump.first;
    fit->bounded.trace =
        pump_carry_over(arena, pumped->protocol, pumped->pumping, pumped->pump.end, fit->protocol);
    for (size_t i = 0; i < pumped->pump.places.count; i++) {
        size_t place = pumped->pump.places.items[i];
        size_t node = words_node_at(flow, place);
        Position position =
            node == NONE ? flow->graph->position : flow->graph->nodes.items[node].position;
        LIST_PUSH(arena, &fit->bounded.findings,
                  (Finding){words_pile(arena, flow, place), node, position});
    }
}

/* `pumped` is the attempt in which a pump was found, if its arena is not nullptr. */
static void judge(Arena *arena, Fit *fit, const Attempt *last, const Attempt *pumped)
{
    fit->bounded = (Result){.name = "bounded", .verdict = VERDICT_HOLDS, .pump_start = NONE};
    fit->is_understood = !last->unmodelled;
    bool is_proved = pumped->arena && !first_doubt(pumped, pumped->pumping, pumped->pump.end);
    if (last->unmodelled)
        fit->inexact =
            string_format(arena, "it depends on what is not modelled: %s", last->unmodelled);
    else if (last->room.saturates)
        fit->inexact =
            string_format(arena,
                          "it depends on how many tokens there are in a place that holds "
                          "%" PRId64 " or more, and troth does not count further",
                          last->room.capacity);
    if (is_proved) {
        report_pump(arena, fit, pumped);
    } else if (fit->inexact) {
        fit->bounded.verdict = VERDICT_UNKNOWN;
    }
    for (size_t i = 0; i < last->saturating.count && fit->bounded.notes.count < MOST_NOTES; i++) {
        size_t place = last->saturating.items[i];
        if (!is_proved || index_list_find(&pumped->pump.places, place) == NONE)
            LIST_PUSH(arena, &fit->bounded.notes,
                      words_ceiling(arena, fit->protocol->net->flow, place, last->room.capacity));
    }
}

const Fit *capacity_fit(Arena *arena, const Net *net)
{
    Attempt pumped = {};
    Attempt attempt = try_room(arena, net, (Room){});
    while (attempt.overflowing.count > 0) {
        Room room = more_room(arena, net, &attempt);
        if (attempt.pumping)
            pumped = attempt;
        arena_free(attempt.pumping ? attempt.checker_arena : attempt.arena);
        attempt = try_room(arena, net, room);
    }
    Fit *fit = ARENA_NEW(arena, Fit);
    fit->protocol = attempt.protocol;
    fit->checker = attempt.checker;
    fit->checker_arena = attempt.checker_arena;
    fit->truncation = ARENA_NEW(arena, Truncation);
    if (attempt.room.saturates)
        fit->draining = draining_steps(arena, fit->protocol);
    judge(arena, fit, &attempt, &pumped);
    arena_free(pumped.arena);
    return fit;
}
