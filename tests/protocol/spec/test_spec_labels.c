/* What labels and declarations mean, judged by evaluating them in concrete states. */
#include "protocol/spec/spec_text.h"
#include "system/interpreter.h"

#include <string.h>

/* Each table below gives one character for each value of x, from 0 to 3. */
static const char DECLARED[] =
    "var x : 0..3 = 0; var paid : bool = false\n"
    "const LIMIT = 2; define low = x < LIMIT\n"
    "var colour : {red, green} = red; var light : {amber, green} = green\n"
    "commitment join = PC(Master, Slave, F paid)\n"
    "commitment heir = PC(Master, Slave, F paid)\n";

static const Spec *read_diagram(Fixture *fixture, const char *diagram)
{
    return spec_from_text(fixture, (SpecText){.diagram = diagram, .declarations = DECLARED});
}

static void add_values(Text *text, const Spec *spec, const Expr *expr)
{
    int64_t *state = ARENA_ARRAY(text->arena, int64_t, system_slot_count(&spec->base));
    text_add(text, text->length ? " " : "");
    for (int64_t x = 0; x <= 3; x++) {
        state[system_slot(&spec->base, 0, 1)] = x;
        text_addf(text, "%d",
                  (int)interpreter_value(text->arena, &spec->base, expr, state, 1, nullptr));
    }
}

static void assert_branches(Fixture *fixture, const char *diagram, const char *expected)
{
    const Spec *spec = read_diagram(fixture, diagram);
    const Node *decision = spec->graph->nodes.items;
    while (decision->out.count < 2)
        decision++;
    Text text = {.arena = fixture->arena};
    for (size_t i = 0; i < decision->out.count; i++)
        add_values(&text, spec, spec->edges[decision->out.items[i]].open);
    if (!string_equal(text_string(&text), expected))
        fail_msg("%s\nis open as %s, not %s", diagram, text_string(&text), expected);
}

static void branches_are_open_as_their_labels_say(void **state)
{
    static const char *const CASES[][2] = {
        {"if (q) then ([x < 2])\n:A;\nendif", "1100 0011"},
        {"if (q) then (x < 2)\n:A;\nelse\n:B;\nendif", "1100 0011"},
        {"if (q) then ([x < 2])\n:A;\nelse (refuse)\n:B;\nendif", "1100 1111"},
        {"if (q) then (accept)\n:A;\nelse ([else])\n:B;\nendif", "1111 1111"},
        {"if (q) then ([low])\n:A;\nelse ([x = 1])\n:B;\nendif", "1100 0100"},
        {"if (x < LIMIT?) then\n:A;\nendif", "1100 0011"},
        {"if (low) then (small)\n:A;\nelse (large)\n:B;\nendif", "1100 0011"},
        {"if ([x < 2]?) then (No)\n:A;\nelse\n:B;\nendif", "0011 1100"},
        {"if (x < 2) then\n:A;\nelse ([true])\n:B;\nendif", "0011 1100"},
        {"if (x < 2) then ([x > 0])\n:A;\nelse\n:B;\nendif", "0100 0011"},
        {"if (\"x < 2\") then (yes)\n:A;\nelse (no)\n:B;\nendif", "1111 1111"},
        {"if (y < 2) then (yes)\n:A;\nelse (no)\n:B;\nendif", "1111 1111"},
        {"if (is it paid?) then ([false])\n:A;\nendif", "1111 1111"},
        {"if (q) then (pay\\n[x = 0 or\\nx = 3])\n:A;\nendif", "1001 0110"},
        {"switch (true)\ncase (a)\n:A;\ncase (b)\n:B;\nendswitch", "1111 1111"},
        {"while (true)\n:A;\nendwhile", "1111 0000"},
        {"while (x < 3) is (no)\n:A;\nendwhile (yes)", "0001 1110"},
        {"repeat\n:A;\nrepeat while (x != 1)", "1011 0100"},
        {"if (x < 1) then\n:A;\nelseif (x < 3) then\n:B;\nelse (rest)\n:C;\nendif",
         "1000 0110 0001"},
        {"if (x = 0) then\n:A;\nelseif (x = 1) then\n:B;\nelseif (x < 3) then\n:C;\nendif",
         "1000 0100 0010 0001"},
        {"if (x < 1) then\n:A;\nelseif (maybe) then\n:B;\nendif", "1000 0111 0111"},
        {"if (maybe) then\n:A;\nelseif (x < 3) then (no)\n:B;\nendif", "1111 0001 1110"},
        {"switch (q)\ncase ([x < 2])\n:A;\ncase ([else])\n:B;\ncase ([x = 1 or x = 2])\n:C;\n"
         "case (other)\n:D;\nendswitch",
         "1100 0001 0110 1111"},
        {"switch (x < 2)\ncase (no)\n:A;\ncase (yes)\n:B;\ncase (timeout)\n:C;\nendswitch",
         "0011 1100 1111"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_branches(*state, CASES[i][0], CASES[i][1]);
}

static const NodeMeaning *first_action(const Spec *spec)
{
    size_t node = 0;
    while (spec->graph->nodes.items[node].kind != NODE_ACTION)
        node++;
    return &spec->nodes[node];
}

/* Each case gives where the action is in range, and then each value that it assigns. */
static void actions_assign_as_their_lines_say(void **state)
{
    static const char *const CASES[][2] = {
        {":x := x + 1;", "1110 1234"},
        {":Pay\nx := 3 - x\npaid := low;", "1111 3210 1100"},
        {":x := 0, paid := true;", "1111 0000 1111"},
        {":x := 3 / x;", "0111 0311"},
        {":paid := x != 0 and 3 % x = 0;", "1111 0101"},
        {":colour := light;", "0000 -1-1-1-1"},
        {":colour := green;", "1111 1111"},
        {":create(join);", "1111 1111"},
        {":Delegate join to heir;", "1111 1111"},
        {":Accept join;", "1111"},
        {":\"x := 1\";", "1111"},
        {":y := 1;", "1111"},
    };
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Spec *spec = read_diagram(fixture, CASES[i][0]);
        const NodeMeaning *action = first_action(spec);
        Text text = {.arena = fixture->arena};
        add_values(&text, spec, action->in_range);
        for (size_t j = 0; j < action->assignments.count; j++)
            add_values(&text, spec, action->assignments.items[j].value);
        assert_string_equal(text_string(&text), CASES[i][1]);
    }
}

static void assert_prose(Fixture *fixture, const char *const *diagrams, size_t count,
                         size_t warnings)
{
    for (size_t i = 0; i < count; i++) {
        fixture->diagnostics = (Diagnostics){.arena = fixture->arena};
        const Spec *spec = read_diagram(fixture, diagrams[i]);
        for (size_t j = 0; j < spec->readings.count; j++)
            assert_true(string_starts_with(spec->readings.items[j].reading, "prose"));
        if (spec->readings.count == 0 || fixture->diagnostics.entries.count != warnings)
            fail_msg("%s", diagrams[i]);
    }
}

static void other_text_is_prose(void **state)
{
    static const char *const PLAIN[] = {
        ":Accept;",
        ":Accept the offer;",
        ":Accept join request;",
        ":Discuss join;",
        ":\"Accept jion\";",
        ":Mark as paid;",
        ":See http://example.org/?a=b;",
        ":The 5\" disk isn't [here];",
        "if (q) then ([too many colours])\nendif",
        "if (q) then ([y < 3])\nendif",
        "if (q) then ([green])\nendif",
        "if (colours) then (payd)\nendif",
        "if (q) then ([\"paid\"])\nendif",
    };
    static const char *const DOUBTFUL[] = {
        ":x++;",
        ":Accept(Slave, join);",
        ":Accept join.;",
        ":Accept JOIN;",
        "if (q) then (not paid)\nendif",
        "if (paid and shipped) then\nendif",
        "switch (colour)\ncase (red)\n:A;\ncase (green)\n:B;\nendswitch",
    };
    assert_prose(*state, PLAIN, COUNT_OF(PLAIN), 0);
    assert_prose(*state, DOUBTFUL, COUNT_OF(DOUBTFUL), 1);
}

static void declarations_come_in_any_order(void **state)
{
    const Spec *spec = spec_from_text(
        *state,
        (SpecText){
            .diagram =
                ":Create join;\nnote right\ntroth\nconst SIZE = N + 1 // inside\nend note\n:Call;",
            .declarations =
                "property no-early-call: not Call\n  or\n  choice = 1\n"
                "fair progress\nfair choice > 0\ntogether Call\n"
                "commitment join = PC(Master, Slave, F mine = SIZE)\n"
                "var Slave.mine : 1..SIZE = self\nvar choice : 0..1 = any\n"
                "var Master.secret : bool = true\nagent Slave[SIZE], Bank\nconst N = 1\n",
            .definition = "N=2*2",
            .formula = "F done"});
    const System *system = &spec->base;
    assert_int_equal(system->session_count, 5);
    assert_true(spec->fair_progress && !spec->fair_choices);
    assert_string_equal(system->fairness.items[0].text, "fair choice > 0");
    assert_string_equal(spec->properties.items[0].name, "no-early-call");
    assert_string_equal(spec->properties.items[0].text, "not Call or choice = 1");
    assert_string_equal(spec->properties.items[1].name, "p1");

    Text seen = {.arena = ((Fixture *)*state)->arena};
    for (size_t i = 0; i < system->agents.count; i++) {
        const Agent *agent = &system->agents.items[i];
        text_addf(&seen, "%s:", agent->name);
        for (size_t j = 0; j < agent->observes.count; j++) {
            const Variable *variable = &system->variables.items[agent->observes.items[j]];
            text_addf(&seen, "%s%s ", variable->name, variable->per_session ? "[]" : "");
        }
    }
    assert_string_equal(text_string(&seen),
                        "Master:choice secret join[] Slave:choice mine[] join[] Bank:choice ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(branches_are_open_as_their_labels_say),
        FIXTURE_TEST(actions_assign_as_their_lines_say),
        FIXTURE_TEST(other_text_is_prose),
        FIXTURE_TEST(declarations_come_in_any_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
