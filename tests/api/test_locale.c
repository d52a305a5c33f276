/* A program that uses the library may have set a locale with a decimal comma. */
#include "report/picture/subprocess.h"
#include "support/fixture.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <troth/troth.h>

/* Few machines have such a locale installed, so this compiles one. */
static bool use_decimal_comma(Arena *arena)
{
    static const char definition[] =
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n";
    char folder[] = P_tmpdir "/troth-locale-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Text ignored = {.arena = arena};
    subprocess_filter(
        (char *[]){"localedef", "-c", string_format(arena, "%s/comma", folder), nullptr},
        definition, 60, &ignored);
    setenv("LOCPATH", folder, 1);
    bool is_set = setlocale(LC_NUMERIC, "comma");
    subprocess_filter((char *[]){"rm", "-r", folder, nullptr}, "", 60, &ignored);
    return is_set;
}

static const char *draw_pnaws(Arena *arena)
{
    troth_job *job = troth_new();
    const char *svg = nullptr;
    assert_int_equal(troth_load_file(job, "examples/pnaws/pnaws.puml"), TROTH_OK);
    troth_export(troth_model_at(job, 0), TROTH_EXPORT_SVG, &svg);
    svg = svg ? string_copy(arena, svg) : nullptr;
    troth_free(job);
    return svg;
}

static void draws_the_same_picture(void **state)
{
    Arena *arena = ((Fixture *)*state)->arena;
    const char *expected = draw_pnaws(arena);
    if (!expected || !use_decimal_comma(arena))
        skip();
    assert_string_equal(string_format(arena, "%.1f", 0.5), "0,5");
    const char *svg = draw_pnaws(arena);
    assert_non_null(svg);
    assert_string_equal(svg, expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(draws_the_same_picture),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
