#include "diagram/plantuml/script.h"

static bool at_line_start(const Script *script)
{
    return script->text.length == 0 || script->text.bytes[script->text.length - 1] == '\n';
}

Position position_after(Position position, Span text)
{
    if (text.start < text.end)
        position.column += (uint32_t)utf8_count(text.start, span_length(text));
    return position;
}

static void add_to_line(Script *script, Span text, Position position, bool is_computed)
{
    if (at_line_start(script)) {
        Span indent = {text.start, span_trim(text).start};
        text.start = indent.end;
        position = is_computed ? position : position_after(position, indent);
    }
    if (span_length(text) == 0)
        return;
    LIST_PUSH(script->text.arena, &script->origins,
              (Origin){script->text.length, position, is_computed});
    text_add_span(&script->text, text);
}

static void end_line(Script *script)
{
    if (at_line_start(script))
        return;
    Text *text = &script->text;
    text->length = span_length(span_trim((Span){text->bytes, text->bytes + text->length}));
    while (script->origins.items[script->origins.count - 1].offset >= text->length)
        script->origins.count--;
    text_add_char(text, '\n');
}

void script_add(Script *script, Span text, Position position, bool is_computed)
{
    for (const char *end; is_computed && (end = span_find(text, "\n")) != nullptr;) {
        add_to_line(script, (Span){text.start, end}, position, true);
        end_line(script);
        text.start = end + 1;
    }
    add_to_line(script, text, position, is_computed);
}

void script_add_declaration(Script *script, Span text, Position position)
{
    Arena *arena = script->text.arena;
    LIST_PUSH(arena, &script->declarations,
              (CommentLine){script->text.length, {span_copy(arena, text), position}});
}

const char *script_hint(const Script *script, const char *otherwise)
{
    if (!script->skipped_include)
        return otherwise;
    return string_format(script->text.arena,
                         "if this needs %s, which is never fetched, include a local copy",
                         script->skipped_include);
}

Position script_position(Script *script, const char *at)
{
    const char *text = text_string(&script->text);
    size_t offset = (size_t)(at - text);
    size_t low = 0;
    size_t high = script->origins.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (script->origins.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    Origin origin = script->origins.items[low];
    if (origin.is_computed)
        return origin.position;
    if (script->last_found.offset > origin.offset && script->last_found.offset <= offset)
        origin = script->last_found;
    Position position = position_after(origin.position, (Span){text + origin.offset, at});
    script->last_found = (Origin){.offset = offset, .position = position};
    return position;
}
