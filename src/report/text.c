/* The report for people. */
#include "report/screen.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WHOLE_NUMBER = 50, MOST_FINDINGS = 10, WIDEST_ALIGNED_NAME = 40 };

static Ink verdict_ink(Verdict verdict)
{
    return verdict == VERDICT_HOLDS ? INK_GREEN : verdict == VERDICT_FAILS ? INK_RED : INK_YELLOW;
}

static const char *states_text(const Screen *screen, const Outcome *outcome)
{
    const char *digits = outcome->reachable_states;
    if (!digits)
        return outcome->is_infinite ? "infinitely many states" : "states not counted";
    size_t length = strlen(digits);
    if (length <= LONGEST_WHOLE_NUMBER || screen->style.is_unabridged)
        return string_format(screen->arena, "%s reachable state%s", digits,
                             string_equal(digits, "1") ? "" : "s");
    return string_format(screen->arena, "about %c.%.3se%zu reachable states", digits[0], digits + 1,
                         length - 1);
}

const char *heading_text(Arena *arena, TextStyle style, const Chapter *chapter)
{
    Screen screen = screen_new(arena, style);
    const LoadedModel *model = &chapter->model;
    screen_addf(&screen, INK_BOLD, "%s", model->file);
    if (model->has_siblings || !strstr(model->file, model->name))
        screen_addf(&screen, INK_PLAIN, ": %s", model->name);
    screen_end_line(&screen);
    screen_addf(&screen, INK_PLAIN, "%s, ",
                counted(arena, model_agents(arena, model).count, "agent"));
    if (model->protocol && model->protocol->spec->has_community)
        screen_addf(&screen, INK_PLAIN, "%s, ",
                    counted(arena, model->system->session_count, "session"));
    screen_addf(&screen, INK_PLAIN, "%s, %s", counted(arena, model->actions, "action"),
                states_text(&screen, &chapter->outcome));
    screen_end_line(&screen);
    screen_end_line(&screen);
    return text_string(&screen.text);
}

/* As much of a formula as fits the rest of the line. */
static void add_excerpt(Screen *screen, const char *formula)
{
    Text excerpt = {.arena = screen->arena};
    size_t column = screen->column;
    const char *at = formula;
    for (; *at && (column < SCREEN_WIDTH - 3 || utf8_continues(*at) || strlen(at) <= 3); at++) {
        bool is_blank = strchr(" \t\n", *at);
        if (is_blank && at[1] && strchr(" \t\n", at[1]))
            continue;
        text_add_char(&excerpt, (char)(is_blank ? ' ' : *at));
        column += !utf8_continues(*at);
    }
    screen_addf(screen, INK_FAINT, "%s%s", text_string(&excerpt), *at ? "..." : "");
}

const char *verdict_text(Arena *arena, TextStyle style, const Chapter *chapter, size_t index)
{
    enum { MOST_MEASURED = 200 };
    Screen screen = screen_new(arena, style);
    const Result *result = &chapter->outcome.results.items[index];
    size_t width = 0;
    for (size_t i = 0; i < chapter->outcome.results.count && i < MOST_MEASURED; i++) {
        size_t wanted = screen_width_of(chapter->outcome.results.items[i].name);
        width = wanted > width && wanted <= WIDEST_ALIGNED_NAME ? wanted : width;
    }
    screen_addf(&screen, INK_PLAIN, "  %s", result->name);
    screen_tab(&screen, width + 4, 2);
    screen_addf(&screen, verdict_ink(result->verdict), "%s", verdict_name(result->verdict));
    if (result->text) {
        screen_tab(&screen, width + 4 + strlen("unknown  "), 2);
        add_excerpt(&screen, result->text);
    }
    screen_end_line(&screen);
    return text_string(&screen.text);
}

static void add_indented(Screen *screen, Ink ink, const char *words)
{
    screen_tab(screen, 2, 0);
    screen_add_paragraph(screen, ink, words);
}

static const char *finding_text(Arena *arena, const LoadedModel *model, const Finding *finding)
{
    Position position = finding->position;
    bool is_about_all = model->protocol && finding->node == NONE &&
                        position.source == model->protocol->spec->graph->position.source &&
                        position.line == model->protocol->spec->graph->position.line;
    if (position.line == 0 || !position.source || is_about_all)
        return finding->text;
    const char *place = string_equal(position.source->path, model->file)
                            ? string_format(arena, "line %u", position.line)
                            : position_text(arena, position);
    const char *mention = strstr(finding->text, place);
    if (mention && !isdigit((unsigned char)mention[strlen(place)]))
        return finding->text;
    return string_format(arena, "%s (%s)", finding->text, place);
}

static void add_findings(Screen *screen, const LoadedModel *model, const Result *result)
{
    Arena *arena = screen->arena;
    for (size_t i = 0; i < result->findings.count; i++) {
        if (i == MOST_FINDINGS && i + 1 < result->findings.count && !screen->style.is_unabridged) {
            add_indented(screen, INK_FAINT,
                         string_format(arena, "... and %zu more", result->findings.count - i));
            break;
        }
        add_indented(screen, INK_PLAIN, finding_text(arena, model, &result->findings.items[i]));
    }
    if (result->blamed)
        add_indented(screen, INK_PLAIN, string_format(arena, "To blame: %s.", result->blamed));
}

static void add_evidence(Screen *screen, const Result *result, const Story *story)
{
    Arena *arena = screen->arena;
    size_t steps = story->steps.count;
    steps -= steps > 0 && story->steps.items[steps - 1].is_stay;
    screen_addf(screen, INK_PLAIN, "  %s",
                result->verdict == VERDICT_HOLDS ? "Witness" : "Counterexample");
    if (story->has_community && story->trace->session)
        screen_addf(screen, INK_PLAIN, " for session %zu", story->trace->session);
    screen_addf(screen, INK_PLAIN, ", %s",
                steps ? string_format(arena, "in %s", counted(arena, steps, "step"))
                      : "at the start");
    screen_addf(screen, INK_PLAIN,
                steps || story->start.count || story->remarks.count || story->ending ||
                        result->kind == REQUIREMENT_CHECK
                    ? ":"
                    : ".");
    screen_end_line(screen);
    screen_add_story(screen, story, 2);
    /* A failure with someone to blame lies in a step, and not in where the tokens rest. */
    if (result->kind == REQUIREMENT_CHECK && story->ending == ENDING_OPEN && !result->blamed)
        screen_add_tokens(screen, story, 2);
}

static void add_result(Screen *screen, const Chapter *chapter, size_t index)
{
    const Result *result = &chapter->outcome.results.items[index];
    const Story *story = chapter->stories[index];
    screen_addf(screen, INK_BOLD, "%s ", result->name);
    screen_addf(screen, result->is_vacuous ? INK_YELLOW : verdict_ink(result->verdict), "%s%s%s",
                result->verdict == VERDICT_UNKNOWN ? "is " : "", verdict_name(result->verdict),
                result->is_vacuous ? " vacuously" : "");
    if (result->text && result->position.source &&
        !string_equal(result->position.source->path, "-p"))
        screen_addf(screen, INK_FAINT, " (%s)", position_text(screen->arena, result->position));
    screen_end_line(screen);
    if (result->text)
        add_indented(screen, INK_PLAIN, result->text);
    add_findings(screen, &chapter->model, result);
    if (result->obstacle)
        add_indented(screen, INK_PLAIN,
                     string_format(screen->arena, "%s: %s",
                                   result->verdict == VERDICT_UNKNOWN ? "Reason" : "No trace",
                                   result->obstacle));
    if (story)
        add_evidence(screen, result, story);
    for (size_t i = 0; i < result->notes.count; i++)
        add_indented(screen, INK_YELLOW, result->notes.items[i]);
}

const char *result_text(Arena *arena, TextStyle style, const Chapter *chapter, size_t index)
{
    Screen screen = screen_new(arena, style);
    add_result(&screen, chapter, index);
    return text_string(&screen.text);
}

static bool is_merely_unknown(const Result *result)
{
    return result->verdict == VERDICT_UNKNOWN && result->findings.count == 0 && result->obstacle;
}

/* Results that are unknown for one reason are told together. */
static void add_unknowns(Screen *screen, const Outcome *outcome)
{
    Map told = {};
    for (size_t i = 0; i < outcome->results.count; i++) {
        const char *obstacle = outcome->results.items[i].obstacle;
        if (!is_merely_unknown(&outcome->results.items[i]) || map_get(&told, obstacle) != NONE)
            continue;
        map_put(screen->arena, &told, obstacle, i);
        StringList names = {};
        for (size_t j = i; j < outcome->results.count; j++) {
            const Result *result = &outcome->results.items[j];
            if (is_merely_unknown(result) && string_equal(result->obstacle, obstacle))
                LIST_PUSH(screen->arena, &names, result->name);
        }
        screen_end_line(screen);
        screen_addf(screen, INK_YELLOW, "Unknown: ");
        screen_add_list(screen, INK_PLAIN, names);
        screen_end_line(screen);
        add_indented(screen, INK_PLAIN, string_format(screen->arena, "Reason: %s", obstacle));
    }
}

const char *details_text(Arena *arena, TextStyle style, const Chapter *chapter)
{
    static const Verdict order[] = {VERDICT_HOLDS, VERDICT_UNKNOWN, VERDICT_FAILS};
    const Outcome *outcome = &chapter->outcome;
    Screen screen = screen_new(arena, style);
    if (outcome->is_refused)
        return "";
    for (size_t turn = 0; turn < COUNT_OF(order); turn++) {
        for (size_t i = 0; i < outcome->results.count; i++) {
            const Result *result = &outcome->results.items[i];
            bool is_plain = result->verdict == VERDICT_HOLDS && !chapter->stories[i] &&
                            result->notes.count == 0;
            if (result->verdict != order[turn] || is_plain || is_merely_unknown(result))
                continue;
            screen_end_line(&screen);
            add_result(&screen, chapter, i);
        }
    }
    add_unknowns(&screen, outcome);
    screen_end_line(&screen);
    return text_string(&screen.text);
}

static void add_tally(Screen *screen, Tally tally)
{
    size_t holding = tally.verdicts[VERDICT_HOLDS];
    size_t failing = tally.verdicts[VERDICT_FAILS];
    size_t unknown = tally.verdicts[VERDICT_UNKNOWN];
    screen_addf(screen, failing || unknown ? INK_PLAIN : INK_GREEN, "%zu hold%s", holding,
                holding == 1 ? "s" : "");
    if (tally.vacuous)
        screen_addf(screen, INK_YELLOW, " (%zu vacuously)", tally.vacuous);
    if (failing)
        screen_addf(screen, INK_RED, ", %zu fail%s", failing, failing == 1 ? "s" : "");
    if (unknown)
        screen_addf(screen, INK_YELLOW, ", %zu unknown", unknown);
    screen_addf(screen, INK_PLAIN, ".");
    screen_end_line(screen);
}

/* The worst of a chapter's verdicts. */
static Verdict chapter_verdict(const Chapter *chapter)
{
    Tally tally = chapter_tally(chapter);
    return tally.verdicts[VERDICT_FAILS]     ? VERDICT_FAILS
           : tally.verdicts[VERDICT_UNKNOWN] ? VERDICT_UNKNOWN
                                             : VERDICT_HOLDS;
}

static void add_summary_line(Screen *screen, Ink ink, const char *word, const char *subject,
                             StringList details)
{
    screen_addf(screen, ink, "  %-8s ", word);
    screen_addf(screen, INK_PLAIN, "%s%s", subject, details.count ? ": " : "");
    for (size_t i = 0; i < details.count; i++)
        screen_addf(screen, INK_PLAIN, "%s%s", i ? ", " : "", details.items[i]);
    screen_end_line(screen);
}

static void add_chapter_line(Screen *screen, const Chapter *chapter)
{
    const char *subject = model_title(screen->arena, &chapter->model);
    Verdict verdict = chapter_verdict(chapter);
    StringList names = {};
    for (size_t i = 0; i < chapter->outcome.results.count && verdict == VERDICT_FAILS; i++)
        if (chapter->outcome.results.items[i].verdict == verdict)
            LIST_PUSH(screen->arena, &names, chapter->outcome.results.items[i].name);
    if (chapter->outcome.is_refused)
        add_summary_line(screen, INK_RED, "error", subject, names);
    else
        add_summary_line(screen, verdict_ink(verdict), verdict_name(verdict), subject, names);
}

static void add_overview(Screen *screen, const Report *report)
{
    Tally models = {};
    size_t refused = 0;
    screen_addf(screen, INK_BOLD, "Summary");
    screen_end_line(screen);
    for (size_t i = 0; i < report->chapters.count; i++) {
        add_chapter_line(screen, report->chapters.items[i]);
        if (report->chapters.items[i]->outcome.is_refused)
            refused++;
        else
            models.verdicts[chapter_verdict(report->chapters.items[i])]++;
    }
    for (size_t i = 0; i < report->unread.count; i++) {
        Unread unread = report->unread.items[i];
        add_summary_line(screen, unread.is_refused ? INK_RED : INK_YELLOW,
                         unread.is_refused ? "error" : "unknown", unread.file,
                         (StringList){&unread.reason, 1, 0});
        refused += unread.is_refused;
        models.verdicts[VERDICT_UNKNOWN] += !unread.is_refused;
    }
    screen_addf(screen, INK_PLAIN, "%s: ",
                counted(screen->arena, report->chapters.count + report->unread.count, "model"));
    if (refused)
        screen_addf(screen, INK_RED, "%zu refused, ", refused);
    add_tally(screen, models);
}

const char *summary_text(Arena *arena, TextStyle style, const Report *report)
{
    Screen screen = screen_new(arena, style);
    if (report->chapters.count + report->unread.count > 1 ||
        (report->unread.count == 1 && !report->unread.items[0].is_refused))
        add_overview(&screen, report);
    else if (report->chapters.count == 1 && !report->chapters.items[0]->outcome.is_refused)
        add_tally(&screen, chapter_tally(report->chapters.items[0]));
    return text_string(&screen.text);
}

const char *report_text(Arena *arena, TextStyle style, const Report *report)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < report->diagnostics->entries.count; i++)
        text_add(&text, diagnostic_text(arena, style, &report->diagnostics->entries.items[i]));
    for (size_t i = 0; i < report->chapters.count; i++) {
        const Chapter *chapter = report->chapters.items[i];
        if (chapter->outcome.is_refused)
            continue;
        text_add(&text, heading_text(arena, style, chapter));
        for (size_t j = 0; j < chapter->outcome.results.count; j++)
            text_add(&text, verdict_text(arena, style, chapter, j));
        text_add(&text, details_text(arena, style, chapter));
    }
    text_add(&text, summary_text(arena, style, report));
    return text_string(&text);
}
