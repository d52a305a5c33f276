/* Random graphs with every kind of node, wired with no regard for nesting. Each is explored one
 * state at a time with a counter for every place, which must agree with the encoding that was
 * fitted to it, and must bear out what the token rules assumed of its structure. */
#include "protocol/diagrams.h"

#include "protocol/seating.h"
#include "system/interpreter.h"

enum { MOST_STATES = 150, TANGLES = 400, FORMULAE = 6 };

typedef struct {
    Arena *arena;
    Graph *graph;
    uint64_t *seed;
} Weaver;

static size_t pick(const Weaver *weaver, size_t bound)
{
    return random_below(weaver->seed, bound);
}

static size_t add_node(const Weaver *weaver, NodeKind kind, size_t region)
{
    size_t index = graph_add_node(weaver->arena, weaver->graph, kind, (Position){});
    Node *node = &weaver->graph->nodes.items[index];
    node->region = region;
    if (kind == NODE_ACTION)
        label_append(weaver->arena, &node->label, string_format(weaver->arena, "A%zu", index),
                     (Position){});
    if (kind == NODE_ACTION && pick(weaver, 4) == 0) {
        IndexList *channels = pick(weaver, 2) ? &node->sends : &node->receives;
        size_t channel = pick(weaver, weaver->graph->channels.count);
        LIST_PUSH(weaver->arena, channels, channel);
    }
    if (kind == NODE_FLOW_FINAL)
        node->end_event = index;
    return index;
}

static size_t add_region(const Weaver *weaver, RegionKind kind, size_t parent)
{
    LIST_PUSH(weaver->arena, &weaver->graph->regions, (Region){kind, "region", parent});
    return weaver->graph->regions.count - 1;
}

static size_t add_watcher(const Weaver *weaver, size_t host, size_t region)
{
    size_t index = add_node(weaver, NODE_ACTION, region);
    Node *node = &weaver->graph->nodes.items[index];
    node->attached_to = host;
    node->watches_region = host == NONE ? region : NONE;
    node->interrupts = pick(weaver, 2);
    node->happens_once = !node->interrupts && pick(weaver, 3);
    return index;
}

static bool is_final(const Weaver *weaver, size_t node)
{
    NodeKind kind = weaver->graph->nodes.items[node].kind;
    return kind == NODE_FLOW_FINAL || kind == NODE_ACTIVITY_FINAL;
}

static void weave(const Weaver *weaver, size_t region, size_t size)
{
    static const NodeKind kinds[] = {
        NODE_ACTION,       NODE_ACTION,     NODE_ACTION,        NODE_ACTION, NODE_DIAMOND,
        NODE_DIAMOND,      NODE_BAR,        NODE_BAR,           NODE_SCOPE,  NODE_INCLUSIVE,
        NODE_EVENT_CHOICE, NODE_FLOW_FINAL, NODE_ACTIVITY_FINAL};
    Arena *arena = weaver->arena;
    Graph *graph = weaver->graph;
    size_t inner = add_region(weaver, REGION_INTERRUPTIBLE, region);
    IndexList sources = {};
    IndexList targets = {};
    LIST_PUSH(arena, &sources, add_node(weaver, NODE_INITIAL, region));
    for (size_t i = 0; i < size; i++) {
        NodeKind kind = kinds[pick(weaver, COUNT_OF(kinds))];
        size_t around = pick(weaver, 4) ? region : inner;
        size_t node = add_node(weaver, kind, around);
        graph_add_edge(
            arena, graph,
            sources.items[pick(weaver, 3) ? sources.count - 1 : pick(weaver, sources.count)], node,
            (Position){});
        LIST_PUSH(arena, &targets, node);
        if (!is_final(weaver, node))
            LIST_PUSH(arena, &sources, node);
        if (kind == NODE_SCOPE) {
            size_t body = add_region(weaver, REGION_BODY, around);
            graph->nodes.items[node].body = body;
            weave(weaver, body, size / 2);
        }
        bool can_host = kind == NODE_ACTION || kind == NODE_SCOPE;
        if (can_host && pick(weaver, 5) == 0)
            LIST_PUSH(arena, &sources,
                      add_watcher(weaver, pick(weaver, 3) || around == NONE ? node : NONE, around));
    }
    for (size_t extra = pick(weaver, size / 2 + 1); extra > 0; extra--) {
        size_t source = sources.items[pick(weaver, sources.count)];
        size_t target = targets.items[pick(weaver, targets.count)];
        size_t edge = graph_add_edge(arena, graph, source, target, (Position){});
        graph->edges.items[edge].carries_data = pick(weaver, 4) == 0;
        if (graph->nodes.items[source].region == inner && pick(weaver, 2))
            graph->edges.items[edge].interrupts = inner;
    }
}

static const char *random_action(const Weaver *weaver)
{
    const Node *node = &weaver->graph->nodes.items[pick(weaver, weaver->graph->nodes.count)];
    return node->kind == NODE_ACTION ? label_first_line(node->label)
           : pick(weaver, 2)         ? "final"
                                     : "deadlock";
}

static const char *random_formula(const Weaver *weaver, size_t depth)
{
    static const char *const prefixes[] = {"AG", "EF",  "AF", "EG", "AG EF", "AX",
                                           "EX", "not", "G",  "F",  "F-"};
    static const char *const infixes[] = {"and", "or", "->", "U", "<->", "so"};
    if (depth == 0)
        return random_action(weaver);
    const char *last = random_formula(weaver, depth - 1);
    if (pick(weaver, 3))
        return string_format(weaver->arena, "%s (%s)", prefixes[pick(weaver, COUNT_OF(prefixes))],
                             last);
    const char *first = random_formula(weaver, pick(weaver, depth));
    return string_format(weaver->arena, "(%s) %s (%s)", first,
                         infixes[pick(weaver, COUNT_OF(infixes))], last);
}

static const Net *random_net(Arena *arena, uint64_t seed)
{
    Weaver weaver = {arena, ARENA_NEW(arena, Graph), &seed};
    weaver.graph->name = "tangle";
    weaver.graph->is_bpmn = pick(&weaver, 2);
    LIST_PUSH(arena, &weaver.graph->channels, (Channel){.name = "letter"});
    LIST_PUSH(arena, &weaver.graph->channels, (Channel){.name = "shout", .is_fleeting = true});
    weave(&weaver, NONE, 2 + pick(&weaver, 7));
    Diagnostics diagnostics = {.arena = arena};
    SpecInputs inputs = {};
    for (size_t i = 0; i < FORMULAE; i++)
        LIST_PUSH(arena, &inputs.formulae, random_formula(&weaver, 1 + pick(&weaver, 3)));
    if (pick(&weaver, 4) == 0)
        label_append(arena, &weaver.graph->declarations, "fair progress", (Position){});
    return net_build(arena, &diagnostics, spec_read(arena, &diagnostics, weaver.graph, &inputs));
}

static int64_t count_in(const Protocol *protocol, const int64_t *state, size_t place)
{
    return seating_count(protocol->seating, &protocol->system, state, place, 1);
}

/* No realm is too heavy, no join is complete, and a scope runs just while its body has a token. */
static void expect_settled(const Protocol *protocol, const int64_t *state)
{
    const Flow *flow = protocol->net->flow;
    for (size_t area = 0; area <= flow->session; area++) {
        uint64_t weight = 0;
        bool is_live = false;
        for (size_t i = 0; i < flow->areas[area].places.count; i++) {
            size_t place = flow->areas[area].places.items[i];
            const Station *here = flow_station(flow, place);
            int64_t count = count_in(protocol, state, place);
            is_live |= count > 0 && !here->is_inert;
            for (int64_t token = 0; token < count; token++) {
                weight += here->weight;
                assert_true(weight <= FULL_WEIGHT);
            }
            if (count > 0 && here->kind == STATION_WAIT && flow_partner(flow, place) != NONE)
                assert_int_equal(count_in(protocol, state, flow_partner(flow, place)), 0);
        }
        if (flow->areas[area].running != NONE)
            assert_int_equal(count_in(protocol, state, flow->areas[area].running), is_live);
    }
}

typedef struct {
    size_t states;
    bool is_whole;
    bool deadlocks;
    bool crowds;
    bool *performs; /* by node */
} Exploration;

static bool crowds(Arena *arena, const Protocol *protocol, const int64_t *state)
{
    HoldingList holdings = protocol_holdings(arena, protocol, state, 1);
    for (size_t i = 0; i < holdings.count; i++)
        if (holdings.items[i].channel == NONE && holdings.items[i].count > 1)
            return true;
    return false;
}

static Exploration explore(Arena *arena, const Protocol *protocol)
{
    const System *system = &protocol->system;
    size_t slots = system_slot_count(system);
    Exploration found = {.performs = ARENA_ARRAY(arena, bool, protocol->spec->graph->nodes.count)};
    LIST(int64_t *) states = {};
    Map seen = {};
    LIST_PUSH(arena, &states, ARENA_ARRAY(arena, int64_t, slots));
    for (size_t i = 0; i < protocol->seating->stores.count; i++)
        states.items[0][protocol->seating->stores.items[i].variable] =
            protocol->seating->stores.items[i].initial;
    map_put_bytes(arena, &seen, states.items[0], slots * sizeof(int64_t), 0);
    for (; found.states < states.count && found.states < MOST_STATES; found.states++) {
        const int64_t *state = states.items[found.states];
        expect_settled(protocol, state);
        found.crowds |= crowds(arena, protocol, state);
        StepList steps = interpreter_steps(arena, system, state, NONE);
        if (steps.count == 0 &&
            !interpreter_value(arena, system, system->predicates.items[PREDICATE_DONE], state, 1,
                               nullptr)) {
            found.deadlocks = true;
            protocol_explain_deadlock(arena, protocol, state);
        }
        for (size_t i = 0; i < steps.count; i++) {
            const Event *event = &system->events.items[steps.items[i].event];
            found.performs[event->node] |= !event->silent;
            int64_t *next = arena_copy(arena, state, slots, sizeof *state);
            interpreter_apply(&steps.items[i], next);
            if (map_get_bytes(&seen, next, slots * sizeof *next) != NONE)
                continue;
            map_put_bytes(arena, &seen, next, slots * sizeof *next, 0);
            LIST_PUSH(arena, &states, next);
        }
    }
    found.is_whole = found.states == states.count;
    return found;
}

static const Requirement *check_named(const Fit *fit, const char *name)
{
    const Requirement *check = fit->protocol->requirements.items;
    while (!string_equal(check->name, name))
        check++;
    return check;
}

/* What was seen is never denied, and what was not seen in the whole space is never claimed. */
static void expect_sighting(Verdict occurs, bool was_seen, bool is_whole)
{
    if (was_seen)
        assert_int_not_equal(occurs, VERDICT_FAILS);
    if (is_whole)
        assert_int_equal(occurs, was_seen ? VERDICT_HOLDS : VERDICT_FAILS);
}

static Verdict violated(Verdict verdict)
{
    return verdict == VERDICT_UNKNOWN ? verdict
           : verdict == VERDICT_HOLDS ? VERDICT_FAILS
                                      : VERDICT_HOLDS;
}

/* Abstracts a bounded tangle as if it were not, and counts the verdicts that are then still given.
 * None may differ from the exact one. */
static size_t compare_abstraction(Fixture *fixture, const Fit *exact)
{
    Arena *arena = fixture->arena;
    const Net *net = exact->protocol->net;
    Room room = protocol_ample_room(arena, net);
    room.capacity = net->largest_count + 1;
    room.saturates = true;
    Fit abstract = {.protocol = protocol_encode(arena, net, room),
                    .checker_arena = arena,
                    .inexact = "abstracted",
                    .is_understood = true,
                    .truncation = ARENA_NEW(arena, Truncation)};
    abstract.checker = checker_new(arena, &abstract.protocol->system);
    abstract.draining = draining_steps(arena, abstract.protocol);
    size_t decided = 0;
    for (size_t i = 0; i < exact->protocol->requirements.count; i++) {
        const Requirement *requirement = &abstract.protocol->requirements.items[i];
        Verdict verdict = decide_requirement(fixture, &abstract, requirement);
        if (verdict == VERDICT_UNKNOWN)
            continue;
        assert_int_equal(
            verdict, decide_requirement(fixture, exact, &exact->protocol->requirements.items[i]));
        decided += requirement->kind == REQUIREMENT_PROPERTY;
    }
    return decided;
}

/* For when one tangle is asked for. */
static void print_tangle(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        print_message(
            "node %zu: kind %d, region %zd, body %zd, on %zd, watches %zd, interrupts %d, "
            "once %d, sends %zu, receives %zu\n",
            i, node->kind, node->region, node->body, node->attached_to, node->watches_region,
            node->interrupts, node->happens_once, node->sends.count, node->receives.count);
    }
    for (size_t i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.items[i];
        print_message("edge %zu -> %zu: data %d, interrupts %zd\n", edge->source, edge->target,
                      edge->carries_data, edge->interrupts);
    }
}

typedef struct {
    size_t unbounded;
    size_t abstract_verdicts;
} Coverage;

static void compare_tangle(Fixture *fixture, uint64_t seed, Coverage *coverage)
{
    Arena *arena = fixture->arena;
    const Net *net = random_net(arena, seed);
    if (environment_number("TROTH_TANGLES", 0) == 1)
        print_tangle(net->flow->graph);
    Exploration found =
        explore(arena, protocol_encode(arena, net, protocol_ample_room(arena, net)));
    const Fit *fit = capacity_fit(arena, net);
    if (found.is_whole) {
        assert_null(fit->inexact);
        assert_string_equal(checker_state_count(fit->checker, arena),
                            string_format(arena, "%zu", found.states));
    }
    expect_sighting(violated(decide_requirement(fixture, fit, check_named(fit, "no-deadlock"))),
                    found.deadlocks, found.is_whole);
    expect_sighting(violated(decide_requirement(fixture, fit, check_named(fit, "safe"))),
                    found.crowds, false);
    const Requirement *alive = check_named(fit, "no-dead-action");
    for (size_t i = 0; i < alive->claims.count; i++)
        expect_sighting(capacity_decide(fit, arena, &alive->claims.items[i], WANT_VERDICT).verdict,
                        found.performs[alive->claims.items[i].node], found.is_whole);
    decide_requirement(fixture, fit, check_named(fit, "bounded"));
    coverage->unbounded += fit->is_infinite;
    if (found.is_whole && found.crowds)
        coverage->abstract_verdicts += compare_abstraction(fixture, fit);
}

static void fitted_encodings_agree_with_counting(void **state)
{
    Fixture *fixture = *state;
    Arena *root = fixture->arena;
    size_t first = environment_number("TROTH_FIRST_TANGLE", 1);
    size_t count = environment_number("TROTH_TANGLES", TANGLES);
    Coverage coverage = {};
    for (size_t seed = first; seed < first + count; seed++) {
        fixture->arena = arena_new(root);
        if (environment_number("TROTH_TANGLES", 0))
            print_message("tangle %zu\n", seed);
        compare_tangle(fixture, seed, &coverage);
        arena_free(fixture->arena);
    }
    fixture->arena = root;
    assert_true(count < TANGLES || (coverage.unbounded > 0 && coverage.abstract_verdicts > 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(fitted_encodings_agree_with_counting),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
