#include "system/trace.h"

Trace trace_continued(Arena *arena, const Trace *run, size_t at, const Trace *branch)
{
    Trace whole = {.start = run->start,
                   .steps = {run->steps.items, at, 0},
                   .loop = branch->loop == NONE ? NONE : at + branch->loop,
                   .session = run->session};
    for (size_t i = 0; i < branch->steps.count; i++)
        LIST_PUSH(arena, &whole.steps, branch->steps.items[i]);
    return whole;
}
