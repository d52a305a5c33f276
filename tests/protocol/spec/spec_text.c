#include "protocol/spec/spec_text.h"

#include "diagram/read.h"

const Spec *spec_from_text(Fixture *fixture, SpecText text)
{
    Arena *arena = fixture->arena;
    const char *diagram = string_format(
        arena, "@startuml\n|Master|\nstart\n%s\n|Slave|\nstop\n@enduml\n", text.diagram);
    GraphList graphs =
        diagram_read(arena, &fixture->diagnostics, fixture_source(fixture, "model.puml", diagram),
                     &(ReadOptions){});
    SpecInputs inputs = {};
    LIST_PUSH(arena, &inputs.files, fixture_source(fixture, "model.troth", text.declarations));
    if (text.definition)
        LIST_PUSH(arena, &inputs.definitions, text.definition);
    if (text.formula)
        LIST_PUSH(arena, &inputs.formulae, text.formula);
    return spec_read(arena, &fixture->diagnostics, &graphs.items[0], &inputs);
}
