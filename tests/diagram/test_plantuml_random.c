#include "diagram/plantuml_support.h"

#include <string.h>

enum { MAX_DEPTH = 4, MAX_STEPS = 60 };

typedef enum { ACT, STOP, BREAK, IF, SWITCH, WHILE, REPEAT, STEP_KIND_COUNT } StepKind;

typedef struct Step {
    StepKind kind;
    size_t name;
    struct Step *blocks[3]; /* the branches, or a loop's body and its `backward` action */
    struct Step *next;
} Step;

typedef struct {
    Text text;
    uint64_t seed;
    size_t names;
} Writer;

/* A run that makes its choices from `seed`, and is cut off after MAX_STEPS actions and choices. */
typedef struct {
    Text trace;
    uint64_t seed;
    size_t steps;
} Walk;

static Step *write_block(Writer *writer, size_t depth, bool is_in_loop);

static Step *write_action(Writer *writer, const char *keyword)
{
    Step *step = ARENA_NEW(writer->text.arena, Step);
    step->name = writer->names++;
    text_addf(&writer->text, "%s:%zu;\n", keyword, step->name);
    return step;
}

static Step *write_step(Writer *writer, size_t depth, bool is_in_loop)
{
    static const char *const words[][4] = {
        [IF] = {"if (a) then\n", "elseif (b) then\n", "else\n", "endif\n"},
        [SWITCH] = {"switch (a)\ncase (1)\n", "case (2)\n", "case (3)\n", "endswitch\n"},
        [WHILE] = {"while (a)\n", "", "", "endwhile\n"},
        [REPEAT] = {"repeat\n", "", "", "repeat while (a)\n"},
    };
    StepKind kind = (StepKind)random_below(&writer->seed, depth < MAX_DEPTH ? STEP_KIND_COUNT : IF);
    if (kind == ACT || (kind == BREAK && !is_in_loop) || random_below(&writer->seed, 3) == 0)
        return write_action(writer, "");
    Step *step = ARENA_NEW(writer->text.arena, Step);
    step->kind = kind;
    if (kind < IF) {
        text_add(&writer->text, kind == STOP ? "stop\n" : "break\n");
        return step;
    }
    bool is_loop = kind >= WHILE;
    for (size_t i = 0; i < (is_loop ? 1U : 3U); i++) {
        text_add(&writer->text, words[kind][i]);
        step->blocks[i] = write_block(writer, depth + 1, is_in_loop || is_loop);
    }
    if (is_loop && random_below(&writer->seed, 2))
        step->blocks[1] = write_action(writer, "backward");
    text_add(&writer->text, words[kind][3]);
    return step;
}

static Step *write_block(Writer *writer, size_t depth, bool is_in_loop)
{
    Step *first = nullptr;
    Step **link = &first;
    for (size_t count = random_below(&writer->seed, 4); count > 0; count--) {
        *link = write_step(writer, depth, is_in_loop);
        link = &(*link)->next;
    }
    return first;
}

static size_t choose(Walk *walk, size_t count)
{
    size_t choice = random_below(&walk->seed, count);
    if (walk->steps++ < MAX_STEPS)
        text_addf(&walk->trace, "%zu/%zu ", choice, count);
    return choice;
}

static void perform(Walk *walk, const char *name)
{
    if (walk->steps++ < MAX_STEPS)
        text_addf(&walk->trace, "%s ", name);
}

/* Runs the steps as a program. Returns STOP or BREAK if they end so, and else ACT. */
static StepKind interpret(Walk *walk, const Step *step);

static StepKind interpret_loop(Walk *walk, const Step *loop)
{
    while (loop->kind == REPEAT || choose(walk, 2) == 0) {
        StepKind outcome = interpret(walk, loop->blocks[0]);
        if (outcome != ACT)
            return outcome == STOP ? STOP : ACT;
        if (loop->kind == REPEAT && choose(walk, 2) == 1)
            break;
        interpret(walk, loop->blocks[1]);
    }
    return ACT;
}

static StepKind interpret(Walk *walk, const Step *step)
{
    StepKind outcome = ACT;
    for (; step && outcome == ACT; step = step->next) {
        if (step->kind == ACT)
            perform(walk, string_format(walk->trace.arena, "%zu", step->name));
        else if (step->kind < IF)
            outcome = step->kind;
        else if (step->kind < WHILE)
            outcome = interpret(walk, step->blocks[choose(walk, 3)]);
        else
            outcome = interpret_loop(walk, step);
    }
    return outcome;
}

static void follow(Walk *walk, const Graph *graph)
{
    for (const Node *node = graph->nodes.items; node->out.count > 0 && walk->steps < MAX_STEPS;) {
        if (node->kind == NODE_ACTION)
            perform(walk, label_first_line(node->label));
        size_t edge = node->out.items[node->out.count > 1 ? choose(walk, node->out.count) : 0];
        node = &graph->nodes.items[graph->edges.items[edge].target];
    }
}

static void a_graph_runs_as_its_program_does(void **)
{
    for (uint64_t seed = 0; seed < environment_number("TROTH_RANDOM_DIAGRAMS", 300); seed++) {
        void *round = nullptr;
        fixture_open(&round);
        Fixture *fixture = round;
        Writer writer = {.text.arena = fixture->arena, .seed = seed};
        text_add(&writer.text, "start\n");
        const Step *program = write_block(&writer, 0, false);
        Graph graph = plantuml_read_body(fixture, text_string(&writer.text));
        for (uint64_t choices = 0; choices < 10; choices++) {
            Walk expected = {.trace.arena = fixture->arena, .seed = choices};
            Walk actual = expected;
            interpret(&expected, program);
            follow(&actual, &graph);
            assert_string_equal(text_string(&actual.trace), text_string(&expected.trace));
        }
        assert_int_equal(fixture_close(&round), 0);
    }
}

static const char *const SAMPLES[] = {
    "title t\n|#red|a| A\nstart\nif (x) is (y) then\n:**a** <b>b\\n[[c d]] &#65;;\nelseif (z) then "
    "(w)\n"
    "(A)\ndetach\nendif\nrepeat :r;\nfork\n:m>\nfork again\n:m<\nend fork {or}\nbackward :b;\n"
    "repeat while (q) not (n)\n-[#red]-> l;\n(A)\nlabel l\ngoto l\nnote left\ntroth\nx\nend note",
    "(*) --> \"a\nb\" as c\npartition P {\nif \"x\" as d then\n-left->[y] ===B===\nelse\n--> e f "
    "in Q\n"
    "endif\n}\n/' troth\nx '/\nc --> (*)",
    "!define A(x, y=1) :x##y;\n!$j = {\"k\": [1, \"b\"]}\n!procedure $p($a)\n!foreach $i in $a.k\n"
    "A($i)\n!endfor\n!endprocedure\n!function $f($n) !return -$n * 2\n!ifdef A\n$p($j)\n"
    "!elseif $f(1) < %strlen(\"a\")\n!endif\n:%substr(\"abc\", $f(-1)) \\\n$j.k[0];",
};

/* A slip of the hand: a stretch of the text is dropped, or another is pasted in. */
static const char *edit_at_random(Arena *arena, const char *text, uint64_t *seed)
{
    int length = (int)strlen(text);
    int at = (int)random_below(seed, (size_t)length + 1);
    int count = (int)random_below(seed, 6);
    if (random_below(seed, 2))
        return string_format(arena, "%.*s%s", at, text,
                             text + (at + count < length ? at + count : length));
    return string_format(arena, "%.*s%.*s%s", at, text, count,
                         text + random_below(seed, (size_t)length + 1), text + at);
}

static void a_mistyped_diagram_is_read_or_refused(void **)
{
    size_t refused = 0;
    size_t rounds = 10 * environment_number("TROTH_RANDOM_DIAGRAMS", 300);
    for (uint64_t round = 0; round < rounds; round++) {
        void *fixture = nullptr;
        fixture_open(&fixture);
        PlantumlRun run = {.fixture = fixture};
        uint64_t seed = round;
        const char *body = SAMPLES[round % COUNT_OF(SAMPLES)];
        for (size_t edits = 1 + random_below(&seed, 4); edits > 0; edits--)
            body = edit_at_random(run.fixture->arena, body, &seed);
        run.source = plantuml_source(fixture, body);
        Stop stop = budget_try(&run.fixture->budget, plantuml_run, &run);
        assert_true(stop == STOP_NONE || stop == STOP_BAD_INPUT);
        refused += stop == STOP_BAD_INPUT;
        assert_int_equal(fixture_close(&fixture), 0);
    }
    assert_in_range(refused, 1, rounds - 1);
}

static void running_out_of_memory_stops_cleanly(void **state)
{
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        PlantumlRun run = {.fixture = fixture, .source = plantuml_source(fixture, SAMPLES[i])};
        Stop stop = STOP_MEMORY;
        for (size_t failing = 1; stop == STOP_MEMORY; failing++) {
            fixture->budget.failing_allocation = fixture->budget.allocations + failing;
            stop = budget_try(&fixture->budget, plantuml_run, &run);
        }
        fixture->budget.failing_allocation = 0;
        assert_int_equal(stop, STOP_NONE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_graph_runs_as_its_program_does),
        FIXTURE_TEST(a_mistyped_diagram_is_read_or_refused),
        FIXTURE_TEST(running_out_of_memory_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
