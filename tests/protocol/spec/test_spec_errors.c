/* One tiny input for each way of being malformed. A `^` stands where the error must point. */
#include "protocol/spec/spec_text.h"

#include <string.h>

static const char DECLARED[] = "const N = 2; agent Slave[N]\n"
                               "var seats : 0..3 = 0; var paid : bool = false\n"
                               "var Slave.outcome : {open, joined} = open\n"
                               "commitment join = PC(Master, Slave, F outcome = joined)\n"
                               "commitment loan = PC(Master, Master, F paid)\n"
                               "define busy = Create or Accept\n";

/* The input, then a part of the message or of the hint. */
typedef const char *const Fault[2];

static Fault DECLARATIONS[] = {
    {"^proprety p: true", "did you mean `property`"},
    {"^# a comment", "a comment with //"},
    {"const ^= 3", "expected a name"},
    {"const M^\nconst L = 1", "expected `=`"},
    {"const M = 1 ^2", "expected an operator"},
    {"const ^N = 3", "declared twice"},
    {"const ^true = 3", "word of the language"},
    {"const ^M = L\nconst L = M", "depends on itself"},
    {"const M = ^seats + 1", "not constant"},
    {"const M = ^1 / (N - 2)", "divides by zero"},
    {"const M = ^99999999999999999999", "too large"},
    {"const M = ^4000000000 * 4000000000", "too large"},
    {"agent ^Mastr[2]", "did you mean `Master`"},
    {"agent ^Slave[2]", "declared twice"},
    {"agent Master[^3]", "pair up by index"},
    {"agent Master[^0]", "cannot be 0"},
    {"agent Master[^true]", "needs a number"},
    {"var x ^= 0", "expected `:`"},
    {"var x : int ^= 0", "a type is"},
    {"var x : 0..3^", "`= any`"},
    {"var x : ^3..0 = 0", "is empty"},
    {"var x : 0..^seats = 0", "only numbers and constants"},
    {"var x : 0..3 = ^4", "outside the range"},
    {"var x : 0..3 = ^seats", "not constant"},
    {"var x : 0..3 = ^self", "not constant"},
    {"var x : bool = ^0", "needs true or false"},
    {"var x : {a, b} = ^c", "one of {a, b}"},
    {"var x : {a, ^a} = a", "listed twice"},
    {"var x : {a, ^any} = a", "every initial value"},
    {"var x : {^} = a", "a value's name"},
    {"var ^seats : bool = true", "declared twice"},
    {"var ^N : bool = true", "declared twice"},
    {"var ^Boss.x : bool = true", "Master, Slave"},
    {"var Master.outcome : bool = true; define d = ^outcome", "say whose"},
    {"act Inspect by ^Assessor", "unknown agent"},
    {"commitment ^join = PC(Master, Slave, true)", "declared twice"},
    {"commitment c = ^C(Master, Slave, true)", "expected `PC`"},
    {"commitment c = PC(Master, ^Slav, true)", "did you mean `Slave`"},
    {"commitment c = PC(Master, Slave, ^seats)", "compare it"},
    {"commitment c = PC(Master, Slave, true) when ^payd", "did you mean `paid`"},
    {"commitment ^c = PC(Master, Slave, F PC(c))", "depends on itself"},
    {"commitment c = PC(Master, Slave, true) else ^lone", "unknown commitment"},
    {"commitment c = PC(Master, Slave, true) else ^c", "in a circle"},
    {"define ^d = not d", "depends on itself"},
    {"define d = ^unused_and_wrong", "unknown name"},
    {"define d = paid[^s]; property p: forall s in Slave: d", "does not belong to a session"},
    {"define d = outcome[^s] = open; property p: forall s in Slave: d", "unknown name"},
    {"together ^\"Ship ordr\"", "did you mean `\"Ship order\"`"},
    {"merge \"Ship order\"\n^join \"Ship order\"", "already declared"},
    {"fair ^progres", "did you mean `progress`"},
    {"fair ^F G paid", "put the assumption"},
    {"fair progress, ^paid", "line of its own"},
    {"property AG ^paid", "expected `:`"},
    {"property p: true\nproperty ^p: false", "declared twice"},
    {"property p: AG (paid^\nproperty q: true", "close the `(`"},
};

static Fault FORMULAE[] = {
    {"^", "expected a value"},
    {"paid and^", "expected a value"},
    {"paid^)", "nothing opens"},
    {"paid ^& paid", "write `and`"},
    {"seats = 1 ^=> paid", "implication is `->`"},
    {"^[] paid", "always is `G`"},
    {"G (paid -> H ^paid)", "so far is `G-`"},
    {"^\"Ship order\"(Master)", "by its name alone"},
    {"Accept(^Slave)", "comes last"},
    {"F Ship ^order", "\"Ship order\""},
    {"F ^Ship", "did you mean `\"Ship order\"`"},
    {"F ^\"Ship order", "close the quote"},
    {"seats ^:= 1", "compare with `=`"},
    {"0 < seats ^< 3", "cannot be chained"},
    {"“é” ≤ 1 ∧ ^∧", "expected a value"},
    {"^AG", "needs a formula"},
    {"^seats", "compare it"},
    {"^paid + 1 = 2", "needs a number"},
    {"^outcome < joined", "only be compared"},
    {"outcome = ^1", "one of {open, joined}"},
    {"outcome = ^joind", "did you mean `joined`"},
    {"^outcom = joined", "did you mean `outcome`"},
    {"F ^joined", "`outcome = joined`"},
    {"F ^join", "`PC(join)`"},
    {"Master.^outcome = open", "declared as `Slave.outcome`"},
    {"^outcome(1) = open", "square brackets"},
    {"outcome[^3] = open", "from 1 to 2"},
    {"outcome[^0] = open", "from 1 to 2"},
    {"outcome[^*] = open", "`forall` or `exists`"},
    {"seats[^1] = 0", "remove the index"},
    {"forall s in ^Master: true", "not a replicated agent"},
    {"forall s ^Slave: true", "expected `in`"},
    {"^K(paid)", "who knows"},
    {"^K(Master, Slave, paid)", "one agent"},
    {"K(^Mister, paid)", "did you mean `Master`"},
    {"K(Slave[^seats], paid)", "cannot depend on a variable"},
    {"^<Master> F paid", "ISPL models only"},
    {"PC(^jion)", "did you mean `join`"},
    {"^PC(Master, Slave, F paid)", "the commitment's name"},
    {"PC(^Slave, Master, join, F outcome = joined)", "disagrees"},
    {"PC(Master, Slave, join, ^F outcome = open)", "disagrees"},
    {"Accept(Slave[1], join[^2])", "indexes differ"},
    {"Accept(Master[^1], join)", "not a replicated agent"},
    {"Accept(Slave, join, ^loan)", "one commitment"},
    {"binds(loan[^1])", "all sessions share it"},
    {"^violates(join)", "did you mean `violated`"},
};

static Fault LABELS[] = {
    {":Accept ^jion;", "did you mean `join`"},
    {":accept(^Join);", "did you mean `join`"},
    {":^Acept join;", "did you mean `Accept`"},
    {":Delegate join^;", "second commitment"},
    {":Assign join to ^Bob;", "unknown commitment"},
    {":Delegate join to ^join;", "its own place"},
    {":^seets := 1;", "did you mean `seats`"},
    {":^total := seats;", "unknown variable"},
    {":^N := 1;", "not a variable"},
    {":seats ^= 1;", "`x := e`"},
    {":seats ^+= 1;", "`x := e`"},
    {":Check ^seats > 1;", "double quotes"},
    {":seats := ^true;", "needs a number"},
    {":seats := ^any;", "draw a decision"},
    {":paid := ^busy;", "not actions"},
    {":Pay\n  seats := 1\n  ^seats := 2;", "twice"},
    {":Call\n^seats := self;\nnote right\ntroth\ntogether Call\nend note", "once for all"},
    {"if (q) then ([^seets < 3])\n:A;\nendif", "did you mean `seats`"},
    {"if (q) then ([^payd])\n:A;\nendif", "did you mean `paid`"},
    {"if (q) then ([seats <^])\n:A;\nendif", "expected a value"},
    {"if (q) then ([seats ^left])\n:A;\nendif", "double quotes"},
    {"if (q) then ([^seats])\n:A;\nendif", "compare it"},
    {"if (q) then ([^busy])\n:A;\nendif", "not actions"},
    {"if (seats ^=> 1) then\nendif", "at least is `>=`"},
    {"if (^payd?) then\n:A;\nendif", "did you mean `paid`"},
    {"if (outcome = ^shut) then\nendif", "unknown value"},
    {"if (^paid) then (yes)\n:A;\nelse (yes)\nendif", "which branch"},
    {"switch (^paid)\ncase (red)\n:A;\ncase (blue)\n:B;\nendswitch", "which branch"},
    {"note right\ntroth\n  var x : ^1..0 = 0\nend note", "is empty"},
};

static Fault DEFINITIONS[] = {
    {"^n=3", "did you mean `N`"},
    {"^busy=true", "unknown constant"},
    {"N^", "expected `=`"},
    {"N=^many", "unknown name"},
};

typedef struct {
    Fixture *fixture;
    SpecText text;
} Attempt;

static void attempt(void *context)
{
    const Attempt *job = context;
    spec_from_text(job->fixture, job->text);
}

static const Diagnostic *last_diagnostic(const Fixture *fixture)
{
    return &fixture->diagnostics.entries.items[fixture->diagnostics.entries.count - 1];
}

static void assert_points_at_mark(const Diagnostic *error, const char *marked)
{
    const char *mark = strchr(marked, '^');
    const char *line = mark;
    uint32_t column = 1;
    for (; line > marked && line[-1] != '\n'; line--)
        column += (line[-1] & 0xc0) != 0x80;
    if (error->column != column || strncmp(error->source_line, line, (size_t)(mark - line)) != 0)
        fail_msg("%s\n%s, at column %u of: %s", marked, error->message, error->column,
                 error->source_line);
}

typedef enum { IN_DECLARATIONS, IN_FORMULA, IN_DIAGRAM, IN_DEFINITION } Place;

static void assert_refused(Fixture *fixture, Fault *faults, size_t count, Place place)
{
    Arena *arena = fixture->arena;
    for (size_t i = 0; i < count; i++) {
        const char *marked = faults[i][0];
        const char *mark = strchr(marked, '^');
        const char *input = string_format(arena, "%.*s%s", (int)(mark - marked), marked, mark + 1);
        SpecText text = {
            place == IN_DIAGRAM ? input : ":Ship order;",
            string_format(arena, "%s%s", DECLARED, place == IN_DECLARATIONS ? input : ""),
            place == IN_DEFINITION ? input : nullptr,
            place == IN_FORMULA ? input : nullptr,
        };
        if (budget_try(&fixture->budget, attempt, &(Attempt){fixture, text}) != STOP_BAD_INPUT)
            fail_msg("accepted: %s", marked);
        const Diagnostic *error = last_diagnostic(fixture);
        assert_non_null(error->hint);
        if (!strstr(error->message, faults[i][1]) && !strstr(error->hint, faults[i][1]))
            fail_msg("%s\n%s (%s)", marked, error->message, error->hint);
        assert_points_at_mark(error, marked);
    }
}

static void malformed_declarations(void **state)
{
    assert_refused(*state, DECLARATIONS, COUNT_OF(DECLARATIONS), IN_DECLARATIONS);
}

static void malformed_formulae(void **state)
{
    assert_refused(*state, FORMULAE, COUNT_OF(FORMULAE), IN_FORMULA);
}

static void malformed_labels(void **state)
{
    assert_refused(*state, LABELS, COUNT_OF(LABELS), IN_DIAGRAM);
}

static void malformed_overrides(void **state)
{
    assert_refused(*state, DEFINITIONS, COUNT_OF(DEFINITIONS), IN_DEFINITION);
}

static void defines_that_double_are_refused(void **state)
{
    Fixture *fixture = *state;
    Text text = {.arena = fixture->arena};
    text_add(&text, "define d0 = final\n");
    for (size_t i = 1; i < 64; i++)
        text_addf(&text, "define d%zu = d%zu and X d%zu\n", i, i - 1, i - 1);
    Attempt job = {fixture, {.diagram = ":A;", .declarations = text_string(&text)}};
    assert_non_null(strstr(fixture_expect_error(fixture, attempt, &job)->message, "written out"));
}

/* Cuts one faulty input and continues it with the tail of another. */
static const char *spliced(Arena *arena, uint64_t *seed, Fault *faults, size_t count)
{
    Text text = {.arena = arena};
    for (size_t part = 0; part < 2; part++) {
        const char *input = faults[random_below(seed, count)][0];
        size_t length = strlen(input);
        size_t cut = random_below(seed, length + 1);
        for (size_t i = part ? cut : 0; i < (part ? length : cut); i++)
            if (input[i] != '^')
                text_add_char(&text, input[i]);
    }
    return text_string(&text);
}

static void any_text_is_read_or_refused_with_a_position(void **state)
{
    Fixture *fixture = *state;
    uint64_t seed = 1;
    Arena *whole = fixture->arena;
    for (size_t i = environment_number("TROTH_SPLICES", 3000); i > 0; i--) {
        Arena *arena = fixture->arena = arena_new(whole);
        fixture->diagnostics = (Diagnostics){.arena = arena};
        const char *formula = spliced(arena, &seed, FORMULAE, COUNT_OF(FORMULAE));
        const char *declaration = spliced(arena, &seed, DECLARATIONS, COUNT_OF(DECLARATIONS));
        SpecText text = {":Ship order;", DECLARED, nullptr, nullptr};
        if (i % 4 == 0)
            text.formula = formula;
        else if (i % 4 == 1)
            text.declarations = string_format(arena, "%s%s", DECLARED, declaration);
        else if (i % 4 == 2)
            text.diagram = string_format(arena, ":paid := %s;", formula);
        else
            text.diagram = string_format(arena, "if (%s) then ([%s])\nendif", formula, formula);
        Stop stop = budget_try(&fixture->budget, attempt, &(Attempt){fixture, text});
        if (stop != STOP_NONE) {
            assert_int_equal(stop, STOP_BAD_INPUT);
            assert_true(last_diagnostic(fixture)->line > 0 && last_diagnostic(fixture)->hint);
        }
        fixture->arena = whole;
        arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(malformed_declarations),
        FIXTURE_TEST(malformed_formulae),
        FIXTURE_TEST(malformed_labels),
        FIXTURE_TEST(malformed_overrides),
        FIXTURE_TEST(defines_that_double_are_refused),
        FIXTURE_TEST(any_text_is_read_or_refused_with_a_position),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
