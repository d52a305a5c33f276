/* Input files, and positions in them. */
#ifndef TROTH_BASE_SOURCE_H
#define TROTH_BASE_SOURCE_H

#include "base/list.h"
#include "base/utf8.h"

typedef struct Diagnostics Diagnostics;

enum { SOURCE_MAX_BYTES = 256 << 20 };

typedef struct {
    const char *path;
    const char *bytes; /* as saved, for a library that decodes its own format */
    size_t byte_count;
    /* With no byte order mark, LF line ends and a closing NUL. UTF-16 that has a mark becomes
     * UTF-8; other bytes stay as they are, so see source_require_utf8. */
    const char *text;
    size_t length;
    IndexList line_starts;
} Source;

/* Lines and columns count from 1, and a column counts characters. 0 or nullptr: not known. */
typedef struct {
    const Source *source;
    uint32_t line;
    uint32_t column;
} Position;

/* Reads a file. If that fails, it is bad input at `wanted_at`. */
const Source *source_load(Arena *arena, Diagnostics *diagnostics, const char *path,
                          Position wanted_at);
/* A source that is no file, such as a formula from the command line. Copies its arguments. */
const Source *source_from_bytes(Arena *arena, Diagnostics *diagnostics, const char *path,
                                const char *bytes, size_t byte_count);

/* Refuses a source whose text holds a NUL or is not UTF-8, at the first such byte. */
void source_require_utf8(const Source *source, Diagnostics *diagnostics);

/* The name of its file, without the folder and the extension. */
const char *source_name(Arena *arena, const Source *source);

/* Takes time in the length of the line, so a lexer should count columns as it goes. */
Position source_position(const Source *source, size_t offset);

#endif
