/* The JUnit report: a suite for each model, and a case for each result. */
#include "report/report.h"

static void add_attribute(Text *xml, const char *name, const char *value)
{
    text_addf(xml, " %s=\"", name);
    text_add_markup_safe(xml, value);
    text_add_char(xml, '"');
}

/* printf's decimal point follows the locale, which the library's caller may have set. */
static void add_time(Text *xml, double seconds)
{
    unsigned long long milliseconds = (unsigned long long)(seconds * 1000);
    text_addf(xml, " time=\"%llu.%03llu\"", milliseconds / 1000, milliseconds % 1000);
}

static void open_suite(Text *xml, const char *name, Tally tally, double seconds)
{
    const size_t *verdicts = tally.verdicts;
    text_add(xml, "  <testsuite");
    add_attribute(xml, "name", name);
    text_addf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"0\"",
              verdicts[VERDICT_HOLDS] + verdicts[VERDICT_FAILS] + verdicts[VERDICT_UNKNOWN],
              verdicts[VERDICT_FAILS], verdicts[VERDICT_UNKNOWN]);
    add_time(xml, seconds);
    text_add(xml, ">\n");
}

static void open_case(Text *xml, const char *suite, const char *name, double seconds)
{
    text_add(xml, "    <testcase");
    add_attribute(xml, "classname", suite);
    add_attribute(xml, "name", name);
    add_time(xml, seconds);
}

static void close_case(Text *xml, const char *element, const char *message, const char *body)
{
    text_addf(xml, ">\n      <%s", element);
    if (message)
        add_attribute(xml, "message", message);
    text_add_char(xml, '>');
    text_add_markup_safe(xml, body);
    text_addf(xml, "</%s>\n    </testcase>\n", element);
}

static void add_case(Text *xml, const char *suite, const Chapter *chapter, size_t index)
{
    const Result *result = &chapter->outcome.results.items[index];
    open_case(xml, suite, result->name, result->seconds);
    const char *body = result_text(xml->arena, (TextStyle){}, chapter, index);
    const char *finding = result->findings.count ? result->findings.items[0].text : result->text;
    if (result->verdict == VERDICT_FAILS)
        close_case(xml, "failure", finding, body);
    else if (result->verdict == VERDICT_UNKNOWN)
        close_case(xml, "error", result->obstacle ? result->obstacle : finding, body);
    else if (result->notes.count > 0)
        close_case(xml, "system-out", nullptr, body);
    else
        text_add(xml, "/>\n");
}

const char *report_junit(Arena *arena, const Report *report)
{
    Text xml = {.arena = arena};
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"troth\">\n");
    for (size_t i = 0; i < report->chapters.count; i++) {
        const Chapter *chapter = report->chapters.items[i];
        const char *suite = model_title(arena, &chapter->model);
        open_suite(&xml, suite, chapter_tally(chapter), chapter->outcome.seconds);
        for (size_t j = 0; j < chapter->outcome.results.count; j++)
            add_case(&xml, suite, chapter, j);
        text_add(&xml, "  </testsuite>\n");
    }
    for (size_t i = 0; i < report->unread.count; i++) {
        const Unread *unread = &report->unread.items[i];
        open_suite(&xml, unread->file, (Tally){.verdicts[VERDICT_UNKNOWN] = 1}, 0);
        open_case(&xml, unread->file, "read", 0);
        close_case(&xml, "error", unread->reason, unread->reason);
        text_add(&xml, "  </testsuite>\n");
    }
    text_add(&xml, "</testsuites>\n");
    return text_string(&xml);
}
