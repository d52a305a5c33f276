#include "diagram/plantuml/directive.h"

Line take_line(LineList *lines)
{
    lines->count--;
    return *lines->items++;
}

const char *directive_of(const Line *line)
{
    return !line->is_declaration && *line->text.start == '!' ? line->text.start + 1 : nullptr;
}

void append_line(Preprocessor *preprocessor, Text *text, Line line)
{
    macro_charge(preprocessor, LINE_COST + span_length(line.text));
    if (text->length > 0 && line.position.column > 1)
        text_add_char(text, ' ');
    text_add_span(text, line.text);
}

const char *join_continued(Preprocessor *preprocessor, Line line, LineList *rest)
{
    Text text = {.arena = preprocessor->arena};
    append_line(preprocessor, &text, line);
    while (line.continues && rest->count > 0)
        append_line(preprocessor, &text, line = take_line(rest));
    return text_string(&text);
}

LineList take_until(Preprocessor *preprocessor, LineList *rest, const BlockWords *words,
                    const char *dividers)
{
    LineList body = {.items = rest->items};
    for (size_t depth = 0; rest->count > 0; take_line(rest), body.count++) {
        const char *at = directive_of(rest->items);
        macro_charge(preprocessor, 1);
        if (!at)
            continue;
        bool closes = scan_sees(at, words->closing);
        if (depth == 0 && (closes || (dividers && scan_sees(at, dividers))))
            return body;
        depth += words->openings && scan_sees(at, words->openings);
        depth -= closes;
    }
    const char *hint =
        string_format(preprocessor->arena, "close it with `%s`", words->closing_shown);
    if (!dividers)
        macro_fail(preprocessor, hint, "this block is never closed");
    diagnostics_warn(preprocessor->diagnostics, preprocessor->position, hint,
                     "this condition is never closed, so it runs to the end of what encloses it");
    return body;
}

LineList take_block(Preprocessor *preprocessor, LineList *rest, const BlockWords *words)
{
    LineList body = take_until(preprocessor, rest, words, nullptr);
    take_line(rest);
    return body;
}
