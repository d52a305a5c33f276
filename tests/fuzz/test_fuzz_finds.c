/* Inputs with which fuzzing made the library break a promise. */
#include "support/fixture.h"

#include "fuzz/targets.h"

#include <string.h>

#define UML(body) "@startuml\n" body "\n@enduml\n"

static const struct {
    const char *target;
    const char *input;
} finds[] = {
    /* The scanner stepped past the last of some phrases from a null pointer. */
    {"plantuml", "not a diagram\n"},
    /* A diagram with no agent was exported as ISPL that cannot be read. */
    {"plantuml", UML("repeat")},
};

/* fuzz_target holds the assertions. */
static void keeps_its_promises(void **)
{
    for (size_t i = 0; i < COUNT_OF(finds); i++)
        fuzz_target(finds[i].target, finds[i].input, strlen(finds[i].input));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_its_promises)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
