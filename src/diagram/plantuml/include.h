/* The files that a diagram may read: those in its project, which is the enclosing git work tree or
 * else the diagram's folder, and those in the folders that the caller allows. */
#ifndef TROTH_DIAGRAM_PLANTUML_INCLUDE_H
#define TROTH_DIAGRAM_PLANTUML_INCLUDE_H

#include "diagram/plantuml/lines.h"
#include "diagram/read.h"

/* Set the first five members, and leave the rest zero. */
typedef struct {
    Arena *arena; /* of the sources, to which positions point */
    Arena *scratch;
    Diagnostics *diagnostics;
    const Source *model;
    const ReadOptions *options;
    StringList roots;
    Map loaded; /* real path -> source */
    LIST(const Source *) sources;
} Includer;

/* `path` is relative to the file of `from`, or else to an allowed folder. One file is always the
 * same source. */
const Source *include_load(Includer *includer, const char *path, Position from);

/* False for a file that may not be read. */
bool include_exists(Includer *includer, const char *path, Position from);

/* What follows the last slash. */
Span path_file_name(const char *path);

#endif
