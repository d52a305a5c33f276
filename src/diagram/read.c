#include "diagram/read.h"

#include "diagram/plantuml/plantuml.h"

GraphList diagram_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                       const ReadOptions *options)
{
    source_require_utf8(source, diagnostics);
    const char *holds = NULL;
    GraphList graphs = plantuml_read(arena, diagnostics, source, options, &holds);
    if (graphs.count == 0)
        diagnostics_fail(diagnostics, (Position){.source = source}, "give an activity diagram",
                         "the file holds %s", holds ? holds : "no diagram");
    return graphs;
}
