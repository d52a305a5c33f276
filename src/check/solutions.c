#include "check/solutions.h"

/* Each can be as large as the set of reachable states. */
enum { MOST_KEPT = 24 };

const Solution *solutions_find(const Solutions *solutions, const Text *problem)
{
    size_t index = map_get_bytes(&solutions->by_problem, problem->bytes, problem->length);
    return index == NONE ? nullptr : &solutions->list.items[index];
}

void solutions_add(Solutions *solutions, const Text *problem, Solution solution)
{
    if (!solutions->roots || solutions->list.count == MOST_KEPT) {
        arena_free(solutions->arena);
        *solutions = (Solutions){.parent = solutions->parent, .kernel = solutions->kernel};
        solutions->arena = arena_new(solutions->parent);
        solutions->roots = dd_roots_new(solutions->kernel, solutions->arena);
    }
    dd_keep(solutions->roots, solution.hold);
    dd_keep(solutions->roots, solution.goal);
    dd_keep(solutions->roots, solution.states);
    dd_keep(solutions->roots, solution.core);
    LIST_PUSH(solutions->arena, &solutions->list, solution);
    map_put_bytes(solutions->arena, &solutions->by_problem, problem->bytes, problem->length,
                  solutions->list.count - 1);
}
