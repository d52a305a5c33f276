/* Checks a diagram that a test gives as text, and sums up the outcome in one line. */
#ifndef TROTH_TESTS_PROTOCOL_DIAGRAMS_H
#define TROTH_TESTS_PROTOCOL_DIAGRAMS_H

#include "analysis/capacity.h"
#include "support/fixture.h"

const Fit *fit_source(Fixture *fixture, const Source *diagram, const char *declarations);

/* `body` is PlantUML without its first and last line. */
const Fit *fit_plantuml(Fixture *fixture, const char *body, const char *declarations);

/* Every trace must replay. */
Verdict decide_requirement(Fixture *fixture, const Fit *fit, const Requirement *requirement);

/* The number of states (`?` if the system is not exact), then the name of each check, piece of
 * advice and property that fails, and of each that is unknown followed by `?`.
 */
const char *summarise(Fixture *fixture, const Fit *fit);

/* The sentences that explain a deadlock, one a line. */
const char *explain_deadlock(Fixture *fixture, const Fit *fit);

/* The warnings given so far, one a line. */
const char *warnings_given(Fixture *fixture);

#define assert_plantuml(state, body, declarations, summary)                                        \
    assert_string_equal(summarise(*(state), fit_plantuml(*(state), body, declarations)), summary)

#endif
