/* Text that points into the input: diagnostics, and how the labels were read. */
#include "report/screen.h"

#include <string.h>

/* A long line is cut to the part around the caret. */
static void add_quotation(Screen *screen, const Diagnostic *diagnostic, Ink ink)
{
    enum { LONGEST_WHOLE_LINE = 160, CONTEXT = 60 };
    const char *line = diagnostic->source_line;
    size_t before = diagnostic->column ? diagnostic->column - 1 : 0;
    bool is_long = *utf8_skip(line, LONGEST_WHOLE_LINE);
    const char *start = utf8_skip(line, is_long && before > CONTEXT ? before - CONTEXT : 0);
    const char *caret = utf8_skip(line, before);
    const char *end = is_long ? utf8_skip(caret, CONTEXT) : strchr(line, '\0');
    char *shown = string_slice(screen->arena, start, (size_t)(end - start));
    for (char *tab = shown; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    screen_addf(screen, INK_FAINT, "%5u | ", diagnostic->line);
    size_t bar = screen->column - 2;
    screen_addf(screen, INK_PLAIN, "%s%.*s", start > line ? "..." : "", (int)(caret - start),
                shown);
    size_t column = screen->column;
    screen_addf(screen, INK_PLAIN, "%s%s", shown + (caret - start), *end ? "..." : "");
    screen_end_line(screen);
    if (diagnostic->column == 0)
        return;
    screen_tab(screen, bar, 0);
    screen_addf(screen, INK_FAINT, "|");
    screen_tab(screen, column, 0);
    screen_addf(screen, ink, "^");
    screen_end_line(screen);
}

const char *diagnostic_text(Arena *arena, TextStyle style, const Diagnostic *diagnostic)
{
    Screen screen = screen_new(arena, style);
    Ink ink = diagnostic->is_error ? INK_RED : INK_YELLOW;
    const char *place = place_text(arena, diagnostic->path, diagnostic->line, diagnostic->column);
    screen_addf(&screen, INK_BOLD, "%s: ", place ? place : "troth");
    screen_addf(&screen, ink, "%s: ", diagnostic->is_error ? "error" : "warning");
    screen_addf(&screen, INK_PLAIN, "%s", diagnostic->message);
    screen_end_line(&screen);
    /* A warning about an object in JSON would quote only its brace. */
    const char *line = diagnostic->source_line;
    if (line[diagnostic->is_error ? 0 : strspn(line, " \t{")])
        add_quotation(&screen, diagnostic, ink);
    if (diagnostic->hint) {
        screen_addf(&screen, INK_CYAN, "  hint: ");
        screen_addf(&screen, INK_PLAIN, "%s", diagnostic->hint);
        screen_end_line(&screen);
    }
    return text_string(&screen.text);
}

const char *readings_text(Arena *arena, const LoadedModel *model)
{
    enum { TEXT_COLUMN = 11, READING_COLUMN = 46 };
    if (!model->protocol)
        return "";
    const Spec *spec = model->protocol->spec;
    Screen screen = screen_new(arena, (TextStyle){});
    screen_addf(&screen, INK_PLAIN, "How the labels of %s were read:", model->file);
    screen_end_line(&screen);
    for (size_t i = 0; i < spec->readings.count; i++) {
        const Reading *reading = &spec->readings.items[i];
        const Source *source = reading->position.source;
        if (source && !string_equal(source->path, model->file))
            screen_addf(&screen, INK_PLAIN, "  %s", position_text(arena, reading->position));
        else if (reading->position.line)
            screen_addf(&screen, INK_PLAIN, "  line %u", reading->position.line);
        screen_tab(&screen, TEXT_COLUMN, 2);
        screen_addf(&screen, INK_PLAIN, "%s", reading->text);
        screen_tab(&screen, READING_COLUMN, 2);
        screen_addf(&screen, INK_PLAIN, "%s", reading->reading);
        screen_end_line(&screen);
    }
    screen_end_line(&screen);
    return text_string(&screen.text);
}
