/* What the tests of the PlantUML reader share. */
#ifndef TROTH_TESTS_PLANTUML_SUPPORT_H
#define TROTH_TESTS_PLANTUML_SUPPORT_H

#include "diagram/read.h"
#include "support/fixture.h"

typedef struct {
    const char *body; /* the lines between @startuml and @enduml */
    const char *expected;
} PlantumlCase;

typedef struct {
    Fixture *fixture;
    const Source *source;
    ReadOptions options;
    GraphList graphs;
} PlantumlRun;

/* A BudgetWork that fills a PlantumlRun's graphs, and asserts that each is well formed. */
void plantuml_run(void *context);

const Source *plantuml_source(Fixture *fixture, const char *body);
GraphList plantuml_read_source(Fixture *fixture, const Source *source);
Graph plantuml_read_body(Fixture *fixture, const char *body);

/* The edges in order, as chains: `start > <ok?> (yes) a > merge; <ok?> (no) merge > stop`.
 * A slash parts the lines of a label. */
const char *plantuml_outline(Fixture *fixture, const Graph *graph);

void plantuml_expect_outlines(Fixture *fixture, const PlantumlCase *cases, size_t count);

/* Each case expects the start of its last diagnostic, as `line:column: message`. */
void plantuml_expect_diagnostics(Fixture *fixture, Stop stop, const PlantumlCase *cases,
                                 size_t count);

#endif
