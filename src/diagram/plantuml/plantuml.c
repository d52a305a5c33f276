#include "diagram/plantuml/plantuml.h"

#include "diagram/plantuml/current.h"
#include "diagram/plantuml/kind.h"
#include "diagram/plantuml/legacy.h"
#include "diagram/plantuml/preprocess.h"

#include <string.h>

/* `@startuml name`, `@startuml "name"` or `@startuml(id=name)`; else the title; else the file. */
static const char *choose_name(Arena *arena, const Section *section, const char *title)
{
    Span name = section->name;
    if (name.start && scan_take(&name.start, "( id =|\"|(") && name.start < name.end)
        name.end -= strchr("\")", name.end[-1]) != nullptr;
    if (name.start < name.end)
        return span_copy(arena, name);
    return title ? title : source_name(arena, section->position.source);
}

/* Lets the user pick any one diagram by name: the second "Order" is "Order 2". */
static void make_names_distinct(Arena *arena, Arena *scratch, GraphList graphs)
{
    Map uses = {};
    for (size_t i = 0; i < graphs.count; i++) {
        const char *name = graphs.items[i].name;
        while (map_get(&uses, graphs.items[i].name) != NONE) {
            size_t count = map_get(&uses, name) + 1;
            map_put(scratch, &uses, name, count);
            graphs.items[i].name = string_format(arena, "%s %zu", name, count);
        }
        map_put(scratch, &uses, graphs.items[i].name, 1);
    }
}

/* The graph stays empty if the script is no activity diagram. */
static void read_script(Reader *reader, const char **holds)
{
    reader->at = text_string(&reader->script->text);
    Dialect syntax = plantuml_tell_dialect(*reader, holds);
    if (syntax == DIALECT_CURRENT)
        plantuml_read_current(reader);
    else if (syntax == DIALECT_LEGACY)
        plantuml_read_legacy(reader);
}

typedef struct {
    Includer includer;
    size_t allowance; /* of the preprocessor, for the whole file */
    const Section *section;
    Reader reader;
    Script script;
    const char *holds; /* the section, if that is no activity diagram */
} FileReader;

static void read_section(void *context)
{
    FileReader *file = context;
    Includer *includer = &file->includer;
    file->script = (Script){.text.arena = includer->scratch};
    file->reader = (Reader){.arena = includer->arena,
                            .scratch = includer->scratch,
                            .diagnostics = includer->diagnostics,
                            .script = &file->script};
    file->holds = plantuml_describe_tag(includer->arena, file->section->tag);
    if (file->holds)
        return;
    plantuml_preprocess(includer, file->section->lines, &file->allowance, &file->script);
    read_script(&file->reader, &file->holds);
}

/* An error goes with its diagram, so that it stops no other and concerns only those who want it. */
static void read_one_of_several(FileReader *file)
{
    Arena *arena = file->includer.arena;
    Diagnostics *diagnostics = file->includer.diagnostics;
    Stop stop = budget_try(arena_budget(arena), read_section, file);
    if (stop && stop != STOP_BAD_INPUT)
        budget_stop(arena_budget(arena), stop);
    if (!stop)
        return;
    const Diagnostic *fault = &diagnostics->entries.items[--diagnostics->entries.count];
    file->reader.graph = (Graph){.name = file->reader.graph.name,
                                 .fault = arena_copy(arena, fault, 1, sizeof *fault)};
}

GraphList plantuml_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                        const ReadOptions *options, const char **holds)
{
    Arena *scratch = arena_new(arena);
    SectionList sections = plantuml_find_sections(scratch, diagnostics, source);
    FileReader file = {.includer = {.arena = arena,
                                    .scratch = scratch,
                                    .diagnostics = diagnostics,
                                    .model = source,
                                    .options = options},
                       .allowance = PREPROCESS_MAX_BYTES};
    GraphList graphs = {};
    *holds = nullptr;
    for (size_t i = 0; i < sections.count; i++) {
        file.section = &sections.items[i];
        if (sections.count > 1)
            read_one_of_several(&file);
        else
            read_section(&file);
        Graph graph = file.reader.graph;
        if (graph.nodes.count > 0 || graph.fault) {
            graph.name = choose_name(arena, file.section, graph.name);
            graph.position = file.section->position;
            LIST_PUSH(arena, &graphs, graph);
        } else if (!*holds) {
            *holds = file.holds;
        }
    }
    if (!*holds)
        *holds = "PlantUML text that draws no activity";
    make_names_distinct(arena, scratch, graphs);
    arena_free(scratch);
    return graphs;
}
