/* Errors and warnings about the input, kept as values for the caller to show. */
#ifndef TROTH_BASE_DIAGNOSTICS_H
#define TROTH_BASE_DIAGNOSTICS_H

#include "base/map.h"
#include "base/source.h"
#include "base/text.h"

typedef struct {
    bool is_error;
    const char *path; /* nullptr: about no file */
    uint32_t line;    /* 0: about the whole file */
    uint32_t column;
    const char *source_line;
    const char *message;
    const char *hint; /* what to do about it; may be nullptr on a warning */
} Diagnostic;

/* Start one as `Diagnostics diagnostics = {.arena = arena}`. Entries outlive their sources. */
struct Diagnostics {
    Arena *arena;
    LIST(Diagnostic) entries;
    Map warned;
    StringList files_read; /* by source_load, so that no output replaces one */
};

/* A warning that was already given at the same position is dropped. */
[[gnu::format(printf, 4, 5)]]
void diagnostics_warn(Diagnostics *diagnostics, Position position, const char *hint,
                      const char *format, ...);

/* Records an error and stops the budget with STOP_BAD_INPUT. */
[[gnu::format(printf, 4, 5)]] [[noreturn]] void diagnostics_fail(Diagnostics *diagnostics,
                                                                 Position position,
                                                                 const char *hint,
                                                                 const char *format, ...);

#endif
