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
        name.end -= strchr("\")", name.end[-1]) != NULL;
    if (name.start < name.end)
        return span_copy(arena, name);
    if (title)
        return title;
    const char *file = path_file_name(section->position.source->path).start;
    const char *dot = strrchr(file, '.');
    return dot && dot > file ? span_copy(arena, (Span){file, dot}) : file;
}

/* Lets the user pick any one diagram by name: the second "Order" is "Order 2". */
static void make_names_distinct(Arena *arena, Arena *scratch, GraphList graphs)
{
    Map uses = {0};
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

/* Returns false if the script is no activity diagram. */
static bool read_script(Reader *reader, const char **holds)
{
    reader->at = text_string(&reader->script->text);
    Syntax syntax = plantuml_tell_syntax(*reader, holds);
    if (syntax == SYNTAX_CURRENT)
        plantuml_read_current(reader);
    else if (syntax == SYNTAX_LEGACY)
        plantuml_read_legacy(reader);
    return reader->graph.nodes.count > 0;
}

GraphList plantuml_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                        const ReadOptions *options, const char **holds)
{
    Arena *scratch = arena_new(arena);
    SectionList sections = plantuml_find_sections(scratch, diagnostics, source);
    Includer includer = {.arena = arena,
                         .scratch = scratch,
                         .diagnostics = diagnostics,
                         .model = source,
                         .options = options};
    size_t allowance = PREPROCESS_MAX_BYTES;
    GraphList graphs = {0};
    *holds = NULL;
    for (size_t i = 0; i < sections.count; i++) {
        const Section *section = &sections.items[i];
        const char *other = plantuml_describe_tag(arena, section->tag);
        Script script = {.text.arena = scratch};
        Reader reader = {
            .arena = arena, .scratch = scratch, .diagnostics = diagnostics, .script = &script};
        if (!other)
            plantuml_preprocess(&includer, section->lines, &allowance, &script);
        if (!other && read_script(&reader, &other)) {
            reader.graph.name = choose_name(arena, section, reader.graph.name);
            reader.graph.position = section->position;
            LIST_PUSH(arena, &graphs, reader.graph);
        } else if (!*holds) {
            *holds = other;
        }
    }
    if (!*holds)
        *holds = "PlantUML text that draws no activity";
    make_names_distinct(arena, scratch, graphs);
    arena_free(scratch);
    return graphs;
}
