#include "diagram/plantuml_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void names_are_replaced_whole(void **state)
{
    static const PlantumlCase cases[] = {
        {"!define A x\n:A AB A##B\\nA;\n!undef A\n:A;", "start > x AB xB/x > A > end"},
        {"!$a = \"x\"\n!$a ?= \"y\"\n!$ab ?= 2 * (3 + 4)\n:$a $ab $abc $a円;",
         "start > x 14 $abc x円 > end"},
        {"!define STEP(a, b=\"z\") :a b;\nSTEP(p q)\nSTEP(\"r, s\", t)",
         "start > p q z > r, s t > end"},
        {"!definelong TWO(a)\n:a 1;\n:a 2;\n!enddefinelong\nTWO(x)", "start > x 1 > x 2 > end"},
        {":100% of %upper(\"a\")%n()%substr(\"héllo\", 1, 3) %strlen(\"é\");",
         "start > 100% of A/éll 1 > end"},
        {":a\n!important;", "start > a/!important > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void conditions_and_loops_choose_lines(void **state)
{
    static const PlantumlCase cases[] = {
        {"!$n = 2\n!if $n == 1\n:a;\n!elseif $n > 1 && \"x\" != \"y\"\n!if "
         "0\n:b;\n!endif\n:c;\n!else\n:d;\n!endif",
         "start > c > end"},
        {"!define A\n!ifdef A && !B\n:a;\n!endif\n!ifndef A\n:b;\n!else\n:c;\n!endif",
         "start > a > c > end"},
        {"!$i = 0\n!while $i < 2\n:s $i;\n!$i = $i + 1\n!endwhile", "start > s 0 > s 1 > end"},
        {"!$d = {\"k\": [{\"n\": \"a\"},\n{\"n\": \"b\"}]}\n!foreach $x in "
         "$d.k\n:$x.n;\n!endfor\n:$d.k[0].n;",
         "start > a > b > a > end"},
        {"!foreach $x in %splitstr(\"a,b\", \",\")\n:$x;\n!endfor\n!exit\n:c;",
         "start > a > b > end"},
        {"!theme plain\n!include <C4/C4>\n!if %variable_exists(\"$THEME\")\n:$THEME;\n!endif",
         "start > plain > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void macros_call_each_other(void **state)
{
    static const PlantumlCase cases[] = {
        {"!procedure $down($n)\n!if $n > 0\n:s $n;\n$down($n - 1)\n!endif\n!endprocedure\n$down(2)",
         "start > s 2 > s 1 > end"},
        {"!function $f($n)\n!if $n < 2\n!return 1\n!endif\n!return $n * $f($n - "
         "1)\n!endfunction\n:$f(5);",
         "start > 120 > end"},
        {"!function $f($a, $b = 2, $c = 3) !return $a + $b * $c\n:$f(1, $c = 10);",
         "start > 21 > end"},
        {"!unquoted procedure P($a)\n$a\n!end procedure\n:x P(y z) w;", "start > x y z w > end"},
        {"!$g = 1\n!procedure $p()\n!$g = 2\n!$l = "
         "3\n!endprocedure\n%invoke_procedure(\"$p\")\n:$g $l;",
         "start > 2 $l > end"},
    };
    plantuml_expect_outlines(*state, cases, COUNT_OF(cases));
}

static void faults_and_runaways_are_refused(void **state)
{
    static const PlantumlCase cases[] = {
        {"start\n!endif", "3:1: this directive belongs to no open block"},
        {"start\n!procedure $p()", "3:1: this block is never closed"},
        {"!$a = 1 +", "2:1: a value is missing"},
        {"!$a = 1 / 0", "2:1: this divides by zero"},
        {"!$a = 65536 * 65536", "2:1: a number here does not fit"},
        {"!$a = $f(1)", "2:1: no function or procedure $f"},
        {"!assert 1 == 2", "2:1: this assertion fails"},
        {"!procedure $p()\n$p()\n!endprocedure\n$p()",
         "3:1: macros, conditions and expressions nest deeper"},
        {"!$a = \"x\"\n!while 1\n!$a = $a + $a\n!endwhile",
         "4:1: the preprocessor's work passes the limit"},
        {"!while 1\n!endwhile", "2:1: the preprocessor's work passes the limit"},
        {"!include absent.iuml", "2:1: there is no file absent.iuml"},
    };
    plantuml_expect_diagnostics(*state, STOP_BAD_INPUT, cases, COUNT_OF(cases));
}

static void what_is_skipped_is_warned_of(void **state)
{
    static const PlantumlCase cases[] = {
        {"!include https://example.invalid/style.puml\nstart",
         "2:1: https://example.invalid/style.puml is never fetched"},
        {"!if 1\nstart", "2:1: this condition is never closed"},
    };
    plantuml_expect_diagnostics(*state, STOP_NONE, cases, COUNT_OF(cases));
}

static void remove_path(void *path)
{
    remove(path);
}

/* Clean-ups run newest first, so a folder is empty by the time it is removed. */
static char *temporary_path(Fixture *fixture, const char *folder, const char *name)
{
    char *path = string_format(fixture->arena, "%s/%s", folder, name);
    arena_defer(fixture->arena, remove_path, path);
    return path;
}

static void write_file(Fixture *fixture, const char *folder, const char *name, const char *text)
{
    FILE *file = fopen(temporary_path(fixture, folder, name), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

/* A work tree `project`, whose model is in `docs`, beside a file that is no part of it. */
static const char *make_project(Fixture *fixture)
{
    char *top = mkdtemp(temporary_path(fixture, P_tmpdir, "troth-XXXXXX"));
    assert_non_null(top);
    const char *const folders[] = {"project", "project/.git", "project/docs", "project-two"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        assert_int_equal(mkdir(temporary_path(fixture, top, folders[i]), 0700), 0);
    write_file(fixture, top, "project-two/outside.iuml", ":outside;");
    write_file(fixture, top, "project/.git/config", ":config;");
    write_file(fixture, top, "project/step.iuml", "\n  :step;\n!include step.iuml");
    write_file(fixture, top, "project/docs/many.iuml",
               "@startuml\n:first;\n@enduml\n@startuml(id=B)\n:second;\n"
               "!startsub PART\n:part;\n!endsub\n@enduml");
    assert_int_equal(
        symlink("../project-two/outside.iuml", temporary_path(fixture, top, "project/link.iuml")),
        0);
    return top;
}

static PlantumlRun model_in(Fixture *fixture, const char *top, const char *folder, const char *body)
{
    const char *path = string_format(fixture->arena, "%s/%s/model.puml", top, folder);
    return (PlantumlRun){.fixture = fixture,
                         .source =
                             fixture_source(fixture, path, plantuml_source(fixture, body)->text)};
}

static void includes_choose_their_lines(void **state)
{
    static const PlantumlCase cases[] = {
        {"!include ../step.iuml\n!include ..\\step.iuml", "start > step > step > end"},
        {"!include_once ../step.iuml\n!include_once ../step.iuml", "start > step > end"},
        {"!include many.iuml", "start > first > end"},
        {"!include many.iuml!1", "start > second > part > end"},
        {"!$file = \"many\"\n!include $file.iuml!B", "start > second > part > end"},
        {"!includesub many.iuml!PART", "start > part > end"},
        {"!if %file_exists(\"../link.iuml\")\n:seen;\n!endif\nstop", "start > stop"},
    };
    const char *top = make_project(*state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        PlantumlRun run = model_in(*state, top, "project/docs", cases[i].body);
        Graph graph = plantuml_read_source(*state, run.source).items[0];
        assert_string_equal(plantuml_outline(*state, &graph), cases[i].expected);
    }
    PlantumlRun run = model_in(*state, top, "project", "!include step.iuml");
    Position position = plantuml_read_source(*state, run.source).items[0].nodes.items[1].position;
    assert_true(string_ends_with(position.source->path, "project/step.iuml"));
    assert_int_equal(position.line, 2);
    assert_int_equal(position.column, 3);
}

static void includes_stay_inside_the_project(void **state)
{
    Fixture *fixture = *state;
    const char *top = make_project(fixture);
    const char *const bodies[] = {
        "!include ../project-two/outside.iuml", "!include link.iuml", "!include .git/config",
        string_format(fixture->arena, "!include %s/project-two/outside.iuml", top),
        "!$data = %load_json(\"link.iuml\")"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        PlantumlRun run = model_in(fixture, top, "project", bodies[i]);
        assert_non_null(
            strstr(fixture_expect_error(fixture, plantuml_run, &run)->message, "outside this"));
    }
    PlantumlRun run =
        model_in(fixture, top, "project", "!include link.iuml\n!include outside.iuml");
    LIST_PUSH(fixture->arena, &run.options.include_folders,
              string_format(fixture->arena, "%s/project-two", top));
    assert_int_equal(budget_try(&fixture->budget, plantuml_run, &run), STOP_NONE);
    assert_int_equal(run.graphs.items[0].drawn_actions, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(names_are_replaced_whole),
        FIXTURE_TEST(conditions_and_loops_choose_lines),
        FIXTURE_TEST(macros_call_each_other),
        FIXTURE_TEST(faults_and_runaways_are_refused),
        FIXTURE_TEST(what_is_skipped_is_warned_of),
        FIXTURE_TEST(includes_choose_their_lines),
        FIXTURE_TEST(includes_stay_inside_the_project),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
