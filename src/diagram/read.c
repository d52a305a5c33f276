#include "diagram/read.h"

#include "diagram/plantuml/lines.h"
#include "diagram/plantuml/plantuml.h"
#include "diagram/staruml/staruml.h"
#include "diagram/xml.h"

#include <string.h>

typedef struct {
    const char *sign;
    const char *holds;
    const char *hint;
} Foreign;

static const char FORMATS[] =
    "troth reads activity diagrams in PlantUML, UML XMI and StarUML, and BPMN";
static const char GIVE_SOURCE[] = "give the file from which it was made";
static const char UNPACK[] = "unpack it and give the model inside, or export XMI from the tool";

/* By their first bytes. */
static const Foreign BINARY_FILES[] = {
    {"PK\3\4", "a ZIP archive", UNPACK},
    {"\x1f\x8b", "a gzip archive", UNPACK},
    {"SQLite format", "a modelling tool's database", "export XMI from the tool"},
    {"\x89PNG", "a PNG picture", GIVE_SOURCE},
    {"\xff\xd8\xff", "a JPEG picture", GIVE_SOURCE},
    {"%PDF", "a PDF document", GIVE_SOURCE},
};

/* By how one of their lines starts. */
static const Foreign TEXT_FILES[] = {
    {"```mermaid|flowchart|statediagram|sequencediagram|graph td|graph tb|graph lr",
     "a Mermaid diagram", FORMATS},
    {"digraph", "a Graphviz graph", FORMATS},
    {"@enduml|(*)|endif|repeat while|end fork|skinparam", "PlantUML with no @startuml line",
     "put the diagram between @startuml and @enduml"},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"},
};

[[noreturn]] static void refuse(Diagnostics *diagnostics, const Source *source, const char *holds,
                                const char *hint)
{
    diagnostics_fail(diagnostics, (Position){.source = source}, hint,
                     "no activity diagram: the file holds %s", holds);
}

[[noreturn]] static void refuse_text(Diagnostics *diagnostics, const Source *source)
{
    for (const char *line = source->text; *line; line = scan_next_line(line))
        for (size_t i = 0; i < COUNT_OF(TEXT_FILES); i++)
            if (scan_sees(scan_blanks(line), TEXT_FILES[i].sign))
                refuse(diagnostics, source, TEXT_FILES[i].holds, TEXT_FILES[i].hint);
    bool is_blank = strspn(source->text, " \t\n") == source->length;
    refuse(diagnostics, source, is_blank ? "nothing" : "text with no @startuml line", FORMATS);
}

GraphList diagram_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                       const ReadOptions *options)
{
    for (size_t i = 0; i < COUNT_OF(BINARY_FILES); i++)
        if (string_starts_with(source->bytes, BINARY_FILES[i].sign))
            refuse(diagnostics, source, BINARY_FILES[i].holds, BINARY_FILES[i].hint);

    /* Markdown may start with HTML, and a model's comments may quote PlantUML. */
    const char *first = source->text + strspn(source->text, " \t\n");
    bool is_plantuml = !string_starts_with(first, "<?xml") && plantuml_marks_diagram(source);
    if (!is_plantuml && *first == '<')
        return xml_diagrams_read(arena, diagnostics, source);
    if (!is_plantuml && *first == '{')
        return staruml_read(arena, diagnostics, source);

    source_require_utf8(source, diagnostics);
    if (!is_plantuml)
        refuse_text(diagnostics, source);
    const char *holds = nullptr;
    GraphList graphs = plantuml_read(arena, diagnostics, source, options, &holds);
    if (graphs.count == 0)
        refuse(diagnostics, source, holds, FORMATS);
    return graphs;
}
