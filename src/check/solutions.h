/* The fixpoints of the latest queries. Properties share subformulae, and the search for vacuity
 * asks each property again with one atom changed. */
#ifndef TROTH_CHECK_SOLUTIONS_H
#define TROTH_CHECK_SOLUTIONS_H

#include "base/map.h"
#include "base/text.h"
#include "bdd/dd.h"

typedef struct {
    Dd hold;
    Dd goal;
    Dd states;
    Dd core;
} Solution;

/* Start one with the first two members. */
typedef struct {
    Arena *parent;
    DdKernel *kernel;
    Arena *arena;
    DdRoots *roots;
    Map by_problem;
    LIST(Solution) list;
} Solutions;

/* `problem` must include the solution's `hold` and `goal`. The result, or nullptr, lasts until the
 * next solution is added. */
const Solution *solutions_find(const Solutions *solutions, const Text *problem);
void solutions_add(Solutions *solutions, const Text *problem, Solution solution);

#endif
