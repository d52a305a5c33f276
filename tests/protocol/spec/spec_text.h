/* Reads a spec from text, for the tests of declarations and labels. */
#ifndef TROTH_TESTS_SPEC_TEXT_H
#define TROTH_TESTS_SPEC_TEXT_H

#include "protocol/spec.h"
#include "support/fixture.h"

typedef struct {
    const char *diagram; /* PlantUML, between `start` in lane Master and `stop` in lane Slave */
    const char *declarations;
    const char *definition; /* -D; may be nullptr */
    const char *formula;    /* -p; may be nullptr */
} SpecText;

const Spec *spec_from_text(Fixture *fixture, SpecText text);

#endif
