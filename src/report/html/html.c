/* The report as one page: its pictures, its data, and the script that shows them. The data is the
 * JSON report with additions. */
#include "report/html/scenes.h"
#include "report/picture/picture.h"

static const unsigned char STYLE[] = {
#embed "page.css" suffix(, )
    0};

/* The files share their top-level names. */
static const unsigned char SCRIPT[] = {
#embed "script/chart.js" suffix(, )
#embed "script/diagram.js" suffix(, )
#embed "script/elements.js" suffix(, )
#embed "script/page.js" suffix(, )
#embed "script/player.js" suffix(, )
#embed "script/runs.js" suffix(, )
#embed "script/state.js" suffix(, )
#embed "script/types.js" suffix(, )
#embed "script/verdicts.js" suffix(, )
    0};

static void add_results(Arena *arena, json_t *results, const Chapter *chapter)
{
    for (size_t i = 0; i < chapter->outcome.results.count; i++) {
        const Result *result = &chapter->outcome.results.items[i];
        json_t *object = json_array_get(results, i);
        json_t *findings = json_object_get(object, "findings");
        for (size_t j = 0; j < result->findings.count; j++)
            put_index(arena, json_array_get(findings, j), "node", result->findings.items[j].node);
        if (chapter->stories[i])
            scenes_add(arena, json_object_get(object, "trace"), chapter->stories[i]);
    }
}

static void add_picture(Text *page, json_t *object, const Spec *spec, size_t index)
{
    Arena *scratch = arena_new(page->arena);
    Picture *picture = picture_new(scratch, spec);
    LayoutFailure failure = picture_lay_out(picture);
    if (failure.reason)
        put_string(scratch, object, "no_picture",
                   string_format(scratch, "The diagram is not drawn: %s (%s).", failure.reason,
                                 failure.hint));
    else
        text_addf(page, "<template id=\"picture-%zu\">\n%s</template>\n", index,
                  picture_svg(picture));
    arena_free(scratch);
}

static void add_chapter(Text *page, json_t *object, const Chapter *chapter, size_t index)
{
    Arena *arena = page->arena;
    const LoadedModel *model = &chapter->model;
    put(arena, object, "refused", json_boolean(chapter->outcome.is_refused));
    json_t *replicated = put(arena, object, "replicated", json_array());
    for (size_t i = 0; i < model->system->agents.count; i++)
        if (model->system->agents.items[i].per_session)
            put_string(arena, replicated, nullptr, model->system->agents.items[i].name);
    add_results(arena, json_object_get(object, "results"), chapter);
    if (model->protocol)
        add_picture(page, object, model->protocol->spec, index);
}

/* With no `<` in it, nothing can end the script element or start a comment. */
static void add_data(Text *page, const char *json)
{
    text_add(page, "<script type=\"application/json\" id=\"data\">");
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        text_add_bytes(page, json, (size_t)(bracket - json));
        text_add(page, "\\u003c");
    }
    text_add(page, json);
    text_add(page, "</script>\n");
}

static void add_head(Text *page, const Report *report)
{
    text_add(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                   "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                   "<link rel=\"icon\" href=\"data:,\">\n<title>");
    if (report->chapters.count == 1) {
        text_add_markup_safe(page, report->chapters.items[0]->model.name);
        text_add(page, " · ");
    }
    text_addf(page, "troth</title>\n<style>\n%s</style>\n</head>\n", STYLE);
}

const char *report_html(Arena *arena, const Report *report)
{
    Text page = {.arena = arena};
    add_head(&page, report);
    text_add(&page, "<body>\n<noscript><pre>");
    text_add_markup_safe(&page, report_text(arena, (TextStyle){}, report));
    text_add(&page, "</pre></noscript>\n");
    json_t *data = report_json_tree(arena, report);
    for (size_t i = 0; i < report->chapters.count; i++)
        add_chapter(&page, json_array_get(json_object_get(data, "models"), i),
                    report->chapters.items[i], i);
    add_data(&page, arena_dump_json(arena, data, JSON_COMPACT));
    text_addf(&page, "<script>\n\"use strict\";\n%s\nshowReport();\n</script>\n</body>\n</html>\n",
              SCRIPT);
    return text_string(&page);
}
