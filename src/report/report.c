/* What several writers need. */
#include "report/report.h"

#include <string.h>

Tally chapter_tally(const Chapter *chapter)
{
    Tally tally = {};
    for (size_t i = 0; i < chapter->outcome.results.count; i++) {
        tally.verdicts[chapter->outcome.results.items[i].verdict]++;
        tally.vacuous += chapter->outcome.results.items[i].is_vacuous;
    }
    return tally;
}

const char *model_title(Arena *arena, const LoadedModel *model)
{
    return model->has_siblings ? string_format(arena, "%s (%s)", model->file, model->name)
                               : model->file;
}

int report_status(const Report *report)
{
    bool refused = report->lost_output;
    bool fails = false;
    bool unknown = report->unread.count > 0;
    for (size_t i = 0; i < report->unread.count; i++)
        refused |= report->unread.items[i].is_refused;
    for (size_t i = 0; i < report->chapters.count; i++) {
        Tally tally = chapter_tally(report->chapters.items[i]);
        refused |= report->chapters.items[i]->outcome.is_refused;
        fails |= tally.verdicts[VERDICT_FAILS] > 0;
        unknown |= tally.verdicts[VERDICT_UNKNOWN] > 0;
    }
    return refused ? 2 : fails ? 1 : unknown ? 3 : 0;
}

const char *verdict_name(Verdict verdict)
{
    return verdict == VERDICT_HOLDS ? "holds" : verdict == VERDICT_FAILS ? "fails" : "unknown";
}

StringList model_agents(Arena *arena, const LoadedModel *model)
{
    StringList names = {};
    for (size_t i = model->first_agent; i < model->system->agents.count; i++)
        LIST_PUSH(arena, &names, model->system->agents.items[i].name);
    return names;
}

const char *place_text(Arena *arena, const char *path, uint32_t line, uint32_t column)
{
    if (!path || line == 0)
        return path;
    return column ? string_format(arena, "%s:%u:%u", path, line, column)
                  : string_format(arena, "%s:%u", path, line);
}

const char *position_text(Arena *arena, Position position)
{
    return place_text(arena, position.source ? position.source->path : nullptr, position.line,
                      position.column);
}

/* C0 and C1 controls drive terminals, and XML has no way to write U+FFFE and U+FFFF. */
static size_t unwanted_bytes(const unsigned char *at)
{
    if ((at[0] < ' ' && at[0] != '\n' && at[0] != '\t') || at[0] == 0x7f)
        return 1;
    if (at[0] == 0xc2 && at[1] < 0xa0)
        return 2;
    return at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe ? 3 : 0;
}

const char *plain_text(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    char *plain = utf8_mend(string_slice(arena, text, length));
    for (size_t at = 0; at < length; at++)
        memset(plain + at, '?', unwanted_bytes((const unsigned char *)plain + at));
    return plain;
}

void text_add_markup_safe(Text *markup, const char *text)
{
    for (const char *at = plain_text(markup->arena, text); *at; at++) {
        if (strchr("&<>\"'", *at))
            text_addf(markup, "&#%d;", *at);
        else
            text_add_char(markup, *at);
    }
}
