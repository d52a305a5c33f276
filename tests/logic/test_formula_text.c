/* The grammar and the printer, over a vocabulary of single letters. */
#include "logic/print.h"
#include "logic/same.h"
#include "logic/scope.h"
#include "support/fixture.h"

#include <string.h>

/* `x`, `y` and `z` are numbers; any other letter is a condition, and one of a session if it is `d`.
 */
static Term find_letter(void *, Scope *scope, const Syntax *syntax)
{
    const char *name = syntax->name->value;
    if (strlen(name) != 1 || syntax->is_call)
        return (Term){};
    bool is_number = strchr("xyz", *name);
    Expr shape = {.kind = EXPR_VARIABLE, .id = (size_t)*name, .per_session = *name == 'd'};
    shape.type = is_number ? TYPE_INT : TYPE_BOOL;
    shape.high = is_number ? 9 : 1;
    return (Term){expr_make(scope->arena, shape), nullptr};
}

/* Every name is an agent's, and `S` is replicated. */
static bool find_agent(void *, Scope *scope, const char *name, ExprList *agents)
{
    Expr shape = {.kind = EXPR_AGENT, .id = (size_t)*name, .per_session = *name == 'S'};
    LIST_PUSH(scope->arena, agents, expr_make(scope->arena, shape));
    return true;
}

static void list_nothing(void *, Scope *, StringList *)
{
}

typedef struct {
    Fixture *fixture;
    const char *text;
    const Expr *result;
} Reading;

static void run_reading(void *context)
{
    Reading *reading = context;
    Fixture *fixture = reading->fixture;
    const char *text = reading->text;
    Arena *arena = fixture->arena;
    Position start = {fixture_source(fixture, "formula", text), 1, 1};
    TokenList tokens = {};
    lexer_add(arena, &tokens, text, start, LEX_WITH_COMMENTS);
    lexer_finish(arena, &tokens, start);
    Parser parser = {.arena = arena, .diagnostics = &fixture->diagnostics, .next = tokens.items};
    const Syntax *syntax = parser_formula(&parser);
    parser_expect_end(&parser);
    Scope scope = {.arena = arena, .diagnostics = &fixture->diagnostics, .session_count = 3};
    scope.vocabulary = (Vocabulary){.name = find_letter,
                                    .agents = find_agent,
                                    .list_names = list_nothing,
                                    .has_strategies = true};
    reading->result = scope_term(&scope, syntax).expr;
}

static const Expr *read_formula(Fixture *fixture, const char *text)
{
    Reading reading = {fixture, text, nullptr};
    if (budget_try(&fixture->budget, run_reading, &reading) != STOP_NONE)
        fail_msg(
            "`%s`: %s", text,
            fixture->diagnostics.entries.items[fixture->diagnostics.entries.count - 1].message);
    return reading.result;
}

static void assert_pairs(Fixture *fixture, const char *const (*pairs)[2], size_t count, bool same)
{
    for (size_t i = 0; i < count; i++)
        if (expr_same(read_formula(fixture, pairs[i][0]), read_formula(fixture, pairs[i][1])) !=
            same)
            fail_msg("`%s` against `%s`", pairs[i][0], pairs[i][1]);
}

static void operators_bind_as_documented(void **state)
{
    static const char *const SAME[][2] = {
        {"x + y * z < 3", "(x + (y * z)) < 3"},
        {"x - y - z = 0", "(x - y) - z = 0"},
        {"-x * y = 0", "(0 - x) * y = 0"},
        {"not x = 1", "not (x = 1)"},
        {"F x = 1 U p", "(F (x = 1)) U p"},
        {"not p U q and r", "((not p) U q) and r"},
        {"p U q W r U- p", "p U (q W (r U- p))"},
        {"p or q and r", "p or (q and r)"},
        {"p or q so r -> p", "((p or q) so r) -> p"},
        {"p -> q -> r", "p -> (q -> r)"},
        {"p -> q <-> r", "(p -> q) <-> r"},
        {"forall s in S: d[s] <-> p", "forall t in S: (d[t] <-> p)"},
        {"p and exists s in S: d[s] or q", "p and (exists s in S: (d[s] or q))"},
        {"AG p -> EF q", "(A (G p)) -> (E (F q))"},
    };
    static const char *const DIFFERENT[][2] = {
        {"p -> q -> r", "(p -> q) -> r"},
        {"F p U q", "F (p U q)"},
        {"F- p", "F p"},
        {"forall s, t in S: s < t", "forall s, t in S: t < s"},
        {"GK(S, p)", "GK({S}, p)"},
    };
    assert_pairs(*state, SAME, COUNT_OF(SAME), true);
    assert_pairs(*state, DIFFERENT, COUNT_OF(DIFFERENT), false);
}

static void other_spellings_mean_the_same(void **state)
{
    static const char *const SAME[][2] = {
        {"!p && q || x == 1", "not p and q or x = 1"},
        {"¬p ∧ q ∨ x ≤ 1 → x ≠ y ↔ x ≥ 2", "not p and q or x <= 1 -> x != y <-> x >= 2"},
        {"p ∴ X− q", "p so X- q"},
        {"X+ F+ G+ p U+ q", "X F G p U q"},
        {"X-p U-F-(q)", "(X- p) U- (F- q)"},
        {"AGEF p", "A G E F p"},
        {"AX- p", "A (X- p)"},
        {"E[p U q]", "E (p U q)"},
        {"AG!p", "AG not p"},
        {"AG -1 < x", "AG (0 - 1 < x)"},
        {"p // q\n and\xc2\xa0“q”", "p and q"},
        {"forall s, t in S: s = t", "forall s in S: forall t in S: s = t"},
        {"exists(s in S: d[s]) and p", "(exists s in S: d[s]) and p"},
        {"GK(M, S[1], p)", "GK({M, S[1]}, p)"},
        {"DK(S, p)", "DK({S[*]}, p)"},
        {"K(M, p)", "GK({M}, p)"},
        {"<{M, L}> (p U q)", "<M, L> (p U q)"},
        {"7 / -2 = 7 % -2", "-4 = -1"},
    };
    assert_pairs(*state, SAME, COUNT_OF(SAME), true);
}

static void operator_letters_are_names_where_no_operand_follows(void **state)
{
    static const char *const SAME[][2] = {
        {"AG (A -> F F)", "AG (\"A\" -> F \"F\")"},
        {"A U E", "\"A\" U \"E\""},
        {"F U", "F \"U\""},
        {"F W and U U- W", "(F \"W\") and (\"U\" U- \"W\")"},
        {"G->X", "\"G\" -> \"X\""},
        {"K(A, K and G)", "K(\"A\", \"K\" and \"G\")"},
    };
    assert_pairs(*state, SAME, COUNT_OF(SAME), true);
}

static void only_one_future_operator_over_states_may_end(void **state)
{
    assert_int_equal(read_formula(*state, "AG (p -> EF q)")->id, PATHS_MAY_END);
    assert_int_equal(read_formula(*state, "E (F- p U q)")->id, PATHS_MAY_END);
    assert_int_equal(read_formula(*state, "AG (p -> F q)")->id, PATHS_INFINITE);
    assert_int_equal(read_formula(*state, "E (p and X q)")->id, PATHS_INFINITE);
}

static void a_quantifier_that_misses_its_until_is_warned_of(void **state)
{
    Fixture *fixture = *state;
    read_formula(fixture, "E (p U q) and (E p) U q and EF p U q");
    assert_int_equal(fixture->diagnostics.entries.count, 0);
    read_formula(fixture, "E p U q");
    assert_int_equal(fixture->diagnostics.entries.count, 1);
}

static void printing_adds_only_needed_parentheses(void **state)
{
    static const char *const TEXTS[] = {
        "AG (p -> EF q)",
        "(p -> q) -> r",
        "not (p U q) and X- r",
        "p so q or x+1 < y",
        "(forall s in S: d[s]) and K(S[2], p)",
        "GCK({M, S[*]}, p)",
        "<M> F p",
    };
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        assert_string_equal(expr_print(fixture->arena, read_formula(fixture, TEXTS[i])), TEXTS[i]);
}

static const char *random_formula(Arena *arena, uint64_t *seed, size_t depth)
{
    static const char *const ATOMS[] = {"p",     "true",  "d",      "d[2]",
                                        "x < y", "p = q", "-x = 1", "count(s in S: d[s]) > 1"};
    static const char *const PREFIXES[] = {
        "not",           "A", "E", "X", "F", "G", "X-", "F-", "G-", "forall s in S: d[s] and",
        "exists t in S:"};
    static const char *const INFIXES[] = {"and", "or", "->", "<->", "so", "U", "W", "U-", "="};
    static const char *const KNOWERS[] = {"K(M", "K(S", "GK(S", "DK({M, S[1]}", "GCK(M, S"};
    size_t shape = depth ? random_below(seed, 8) : 0;
    if (shape == 0)
        return ATOMS[random_below(seed, COUNT_OF(ATOMS))];
    const char *first = random_formula(arena, seed, depth - 1);
    if (shape == 1)
        return string_format(arena, "%s, %s)", KNOWERS[random_below(seed, COUNT_OF(KNOWERS))],
                             first);
    if (shape < 5)
        return string_format(arena, "%s (%s)", PREFIXES[random_below(seed, COUNT_OF(PREFIXES))],
                             first);
    const char *second = random_formula(arena, seed, depth - 1);
    return string_format(arena, "(%s) %s (%s)", first,
                         INFIXES[random_below(seed, COUNT_OF(INFIXES))], second);
}

static void printed_formulae_read_back_the_same(void **state)
{
    Fixture *fixture = *state;
    uint64_t seed = 1;
    for (size_t i = 0; i < 3000; i++) {
        const char *text = random_formula(fixture->arena, &seed, 1 + i % 5);
        const char *const pair[][2] = {
            {text, expr_print(fixture->arena, read_formula(fixture, text))}};
        assert_pairs(fixture, pair, 1, true);
    }
}

static void deep_nesting_is_refused(void **state)
{
    static const char *const UNITS[] = {
        "(",     "not ", "AG ",    "p -> ",           "p U ", "x + ", "-",
        "K(M, ", "d[",   "p <-> ", "forall s in S: ", "G"};
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        Text text = {.arena = fixture->arena};
        for (size_t j = 0; j < (size_t)3 * PARSER_MAX_DEPTH; j++)
            text_add(&text, UNITS[i]);
        text_add(&text, " p");
        const Diagnostic *error = fixture_expect_error(
            fixture, run_reading, &(Reading){fixture, text_string(&text), nullptr});
        assert_non_null(strstr(error->message, "nested more than"));
    }
}

static void long_conjunctions_stay_flat(void **state)
{
    enum { LENGTH = 20000 };
    Fixture *fixture = *state;
    Text text = {.arena = fixture->arena};
    for (size_t i = 0; i < LENGTH; i++)
        text_add(&text, i ? " and p" : "p");
    assert_int_equal(read_formula(fixture, text_string(&text))->count, LENGTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(operators_bind_as_documented),
        FIXTURE_TEST(other_spellings_mean_the_same),
        FIXTURE_TEST(operator_letters_are_names_where_no_operand_follows),
        FIXTURE_TEST(only_one_future_operator_over_states_may_end),
        FIXTURE_TEST(a_quantifier_that_misses_its_until_is_warned_of),
        FIXTURE_TEST(printing_adds_only_needed_parentheses),
        FIXTURE_TEST(printed_formulae_read_back_the_same),
        FIXTURE_TEST(deep_nesting_is_refused),
        FIXTURE_TEST(long_conjunctions_stay_flat),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
