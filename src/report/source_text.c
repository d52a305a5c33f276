/* Text that points into the input: diagnostics, and how the labels were read. */
#include "report/page.h"

#include <string.h>

/* A long line is cut to the part around the caret. */
static void add_quotation(Page *page, const Diagnostic *diagnostic, Ink ink)
{
    enum { LONGEST_WHOLE_LINE = 160, CONTEXT = 60 };
    const char *line = diagnostic->source_line;
    size_t before = diagnostic->column ? diagnostic->column - 1 : 0;
    bool is_long = *utf8_skip(line, LONGEST_WHOLE_LINE);
    const char *start = utf8_skip(line, is_long && before > CONTEXT ? before - CONTEXT : 0);
    const char *caret = utf8_skip(line, before);
    const char *end = is_long ? utf8_skip(caret, CONTEXT) : strchr(line, '\0');
    char *shown = string_slice(page->arena, start, (size_t)(end - start));
    for (char *tab = shown; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    page_addf(page, INK_FAINT, "%5u | ", diagnostic->line);
    size_t bar = page->column - 2;
    page_addf(page, INK_PLAIN, "%s%.*s", start > line ? "..." : "", (int)(caret - start), shown);
    size_t column = page->column;
    page_addf(page, INK_PLAIN, "%s%s", shown + (caret - start), *end ? "..." : "");
    page_end_line(page);
    if (diagnostic->column == 0)
        return;
    page_tab(page, bar, 0);
    page_addf(page, INK_FAINT, "|");
    page_tab(page, column, 0);
    page_addf(page, ink, "^");
    page_end_line(page);
}

const char *diagnostic_text(Arena *arena, TextStyle style, const Diagnostic *diagnostic)
{
    Page page = page_new(arena, style);
    Ink ink = diagnostic->is_error ? INK_RED : INK_YELLOW;
    const char *place = place_text(arena, diagnostic->path, diagnostic->line, diagnostic->column);
    page_addf(&page, INK_BOLD, "%s: ", place ? place : "troth");
    page_addf(&page, ink, "%s: ", diagnostic->is_error ? "error" : "warning");
    page_addf(&page, INK_PLAIN, "%s", diagnostic->message);
    page_end_line(&page);
    /* A warning about an object in JSON would quote only its brace. */
    const char *line = diagnostic->source_line;
    if (line[diagnostic->is_error ? 0 : strspn(line, " \t{")])
        add_quotation(&page, diagnostic, ink);
    if (diagnostic->hint) {
        page_addf(&page, INK_CYAN, "  hint: ");
        page_addf(&page, INK_PLAIN, "%s", diagnostic->hint);
        page_end_line(&page);
    }
    return text_string(&page.text);
}

const char *readings_text(Arena *arena, const Model *model)
{
    enum { TEXT_COLUMN = 11, READING_COLUMN = 46 };
    if (!model->protocol)
        return "";
    const Spec *spec = model->protocol->spec;
    Page page = page_new(arena, (TextStyle){0});
    page_addf(&page, INK_PLAIN, "How the labels of %s were read:", model->file);
    page_end_line(&page);
    for (size_t i = 0; i < spec->readings.count; i++) {
        const Reading *reading = &spec->readings.items[i];
        const Source *source = reading->position.source;
        if (source && !string_equal(source->path, model->file))
            page_addf(&page, INK_PLAIN, "  %s", position_text(arena, reading->position));
        else if (reading->position.line)
            page_addf(&page, INK_PLAIN, "  line %u", reading->position.line);
        page_tab(&page, TEXT_COLUMN, 2);
        page_addf(&page, INK_PLAIN, "%s", reading->text);
        page_tab(&page, READING_COLUMN, 2);
        page_addf(&page, INK_PLAIN, "%s", reading->reading);
        page_end_line(&page);
    }
    page_end_line(&page);
    return text_string(&page.text);
}
