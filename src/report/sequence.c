/* A story as a PlantUML sequence diagram. An act on a commitment is a message to the other party,
 * and any other action is one that an agent sends to itself. */
#include "report/report.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Text lifelines;
    Text body;
    Map lifeline_by_name;
} Chart;

/* Whatever could be markup or a preprocessor call is written by its code point. */
static void add_words(Text *text, const char *words)
{
    for (const char *at = plain_text(text->arena, words); *at; at++) {
        bool is_doubled = strchr("*/_-=[]", *at) && at[1] == *at;
        if (is_doubled || strchr("<>\"\\%$~&#|{}@\t\n", *at) || (*at == '/' && at[1] == '\''))
            text_addf(text, "<U+%04X>", (unsigned)*at);
        else
            text_add_char(text, *at);
    }
}

static size_t lifeline(Chart *chart, const char *name)
{
    size_t number = map_get(&chart->lifeline_by_name, name);
    if (number != NONE)
        return number;
    number = chart->lifeline_by_name.count + 1;
    map_put(chart->arena, &chart->lifeline_by_name, name, number);
    text_add(&chart->lifelines, "participant \"");
    add_words(&chart->lifelines, name);
    text_addf(&chart->lifelines, "\" as P%zu\n", number);
    return number;
}

static void add_message(Chart *chart, const char *from, const char *to, size_t number,
                        const char *words)
{
    size_t sender = lifeline(chart, from);
    text_addf(&chart->body, "P%zu -> P%zu : (%zu) ", sender, lifeline(chart, to), number);
    add_words(&chart->body, words);
    text_add_char(&chart->body, '\n');
}

static void add_note(Chart *chart, const char *placement, const char *words)
{
    text_addf(&chart->body, "%s : ", placement);
    add_words(&chart->body, words);
    text_add_char(&chart->body, '\n');
}

static void add_changes(Chart *chart, const char *placement, FactList changes)
{
    if (changes.count == 0)
        return;
    text_addf(&chart->body, "%s : ", placement);
    for (size_t i = 0; i < changes.count; i++) {
        text_add(&chart->body, i ? "\\n" : "");
        add_words(&chart->body, story_fact_text(chart->arena, &changes.items[i]));
    }
    text_add_char(&chart->body, '\n');
}

static void add_step(Chart *chart, size_t number, const StoryStep *step)
{
    for (size_t i = 0; i < step->moves.count; i++) {
        const Move *move = &step->moves.items[i];
        add_message(chart, move->agent, move->agent, number, move->action);
    }
    bool is_message = step->moves.count == 0 && !step->is_silent && *step->agent;
    if (is_message) {
        bool says_session = !step->session || step->names_session || step->addressee;
        add_message(chart, step->agent, step->addressee ? step->addressee : step->agent, number,
                    says_session ? step->action
                                 : string_format(chart->arena, "%s (session %zu)", step->action,
                                                 step->session));
    } else if (step->moves.count == 0 && !step->is_stay) {
        add_note(chart, "rnote across",
                 string_format(chart->arena, "(%zu) %s", number, step->action));
    }
    add_changes(chart, is_message ? "note right" : "note across", step->changes);
}

static void add_run(Chart *chart, const Story *story)
{
    size_t loop = story->ending == ENDING_LOOP ? story->trace->loop : story->pump_start;
    size_t remarks = 0;
    for (size_t i = 0; i <= story->steps.count; i++) {
        for (; remarks < story->remarks.count && story->remarks.items[remarks].remark->at <= i;
             remarks++) {
            const StoryRemark *told = &story->remarks.items[remarks];
            add_note(chart, "note across #Pink", told->text);
            if (told->branch) {
                text_add(&chart->body, "group another run\n");
                add_run(chart, told->branch);
                text_add(&chart->body, "end\n");
            }
        }
        if (i == loop)
            text_add(&chart->body, "loop for ever\n");
        if (i < story->steps.count)
            add_step(chart, i + 1, &story->steps.items[i]);
    }
    if (loop != NONE)
        text_add(&chart->body, "end\n");
    else if (story->ending != ENDING_OPEN)
        text_addf(&chart->body, "== %s ==\n", story_ending_name(story->ending));
}

const char *story_sequence(Arena *arena, const Story *story, const char *title)
{
    Chart chart = {arena, .lifelines = {.arena = arena}, .body = {.arena = arena}};
    add_run(&chart, story);
    /* PlantUML tells the kind of diagram from a participant. */
    const System *system = story->setting.system;
    if (chart.lifeline_by_name.count == 0)
        lifeline(&chart, system->agents.count ? system->agents.items[0].name : "System");
    Text text = {.arena = arena};
    text_add(&text, "@startuml\ntitle ");
    add_words(&text, title);
    text_addf(&text, "\n%s%s@enduml\n", text_string(&chart.lifelines), text_string(&chart.body));
    return text_string(&text);
}
