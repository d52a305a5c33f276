#include "base/diagnostics.h"

#include <string.h>

/* A minified file is one long line, which is of no use to a reader. */
enum { LONGEST_QUOTED_LINE = 1000 };

static const char *quoted_line(Arena *arena, Position position)
{
    const Source *source = position.source;
    if (!source || position.line == 0 || position.line > source->line_starts.count)
        return "";
    const char *start = source->text + source->line_starts.items[position.line - 1];
    size_t length = 0;
    while (length <= LONGEST_QUOTED_LINE && start[length] && start[length] != '\n')
        length++;
    return length > LONGEST_QUOTED_LINE ? "" : utf8_mend(string_slice(arena, start, length));
}

/* Input may hold any bytes, and whatever shows a diagnostic needs UTF-8. */
static void record(Diagnostics *diagnostics, bool is_error, Position position, const char *hint,
                   char *message)
{
    Arena *arena = diagnostics->arena;
    Diagnostic entry = {
        .is_error = is_error,
        .path = position.source ? utf8_mend(string_copy(arena, position.source->path)) : nullptr,
        .line = position.line,
        .column = position.column,
        .source_line = quoted_line(arena, position),
        .message = utf8_mend(message),
        .hint = hint ? utf8_mend(string_copy(arena, hint)) : nullptr,
    };
    LIST_PUSH(arena, &diagnostics->entries, entry);
}

void diagnostics_warn(Diagnostics *diagnostics, Position position, const char *hint,
                      const char *format, ...)
{
    Arena *arena = diagnostics->arena;
    va_list arguments;
    va_start(arguments, format);
    char *message = string_vformat(arena, format, arguments);
    va_end(arguments);
    const char *key =
        string_format(arena, "%s:%u:%u:%s", position.source ? position.source->path : "",
                      position.line, position.column, message);
    if (map_get(&diagnostics->warned, key) != NONE)
        return;
    record(diagnostics, false, position, hint, message);
    map_put(arena, &diagnostics->warned, key, 0);
}

void diagnostics_fail(Diagnostics *diagnostics, Position position, const char *hint,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = string_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    record(diagnostics, true, position, hint, message);
    budget_stop(arena_budget(diagnostics->arena), STOP_BAD_INPUT);
}
