/* A story as a table of steps, with its branches indented beneath the states that they leave. */
#include "report/screen.h"

#include "system/interpreter.h"

#include <string.h>

enum {
    LONGEST_WHOLE_RUN = 60,
    STEPS_AT_EACH_END = 12,
    STEPS_AROUND_A_LANDMARK = 3,
    WIDEST_ALIGNED_CELL = 36,
    MOST_VALUES_AT_ONE_POINT = 8,
    DEEPEST_INDENT = 44,
    NUMBER_WIDTH = 5,
};

typedef struct {
    size_t indent;
    size_t actor;
    size_t action;
    size_t changes;
} Columns;

static const char *actor_text(Arena *arena, const StoryStep *step)
{
    if (step->moves.count > 0)
        return "";
    if (step->session == 0 || step->names_session)
        return step->agent;
    return string_format(arena, "%s%s(session %zu)", step->agent, *step->agent ? " " : "",
                         step->session);
}

static void widen(size_t *width, const char *cell)
{
    size_t wanted = screen_width_of(cell);
    if (wanted > *width && wanted <= WIDEST_ALIGNED_CELL)
        *width = wanted;
}

static Columns measure(Arena *arena, const StoryStep *steps, size_t count, size_t indent)
{
    size_t actor_width = 0;
    size_t action_width = 0;
    for (size_t i = 0; i < count; i++) {
        widen(&actor_width, actor_text(arena, &steps[i]));
        if (!steps[i].is_silent)
            widen(&action_width, steps[i].action);
    }
    Columns columns = {indent, .actor = indent + NUMBER_WIDTH + 2};
    columns.action = columns.actor + (actor_width ? actor_width + 2 : 0);
    columns.changes = columns.action + action_width + 2;
    return columns;
}

static StringList fact_texts(Arena *arena, FactList facts)
{
    StringList texts = {};
    for (size_t i = 0; i < facts.count; i++)
        LIST_PUSH(arena, &texts, story_fact_text(arena, &facts.items[i]));
    return texts;
}

static void add_action(Screen *screen, const StoryStep *step)
{
    StringList moves = {};
    for (size_t i = 0; i < step->moves.count; i++)
        LIST_PUSH(screen->arena, &moves,
                  string_format(screen->arena, "%s: %s", step->moves.items[i].agent,
                                step->moves.items[i].action));
    if (moves.count > 0)
        screen_add_list(screen, INK_PLAIN, moves);
    else if (step->is_silent)
        screen_addf(screen, INK_FAINT, "(%s)", step->action);
    else
        screen_addf(screen, INK_PLAIN, "%s", step->action);
}

static void add_step(Screen *screen, Columns columns, size_t number, const StoryStep *step)
{
    const char *actor = actor_text(screen->arena, step);
    screen_tab(screen, columns.indent, 0);
    screen_addf(screen, INK_FAINT, "%*zu", NUMBER_WIDTH, number);
    screen_tab(screen, columns.actor, 1);
    screen_addf(screen, INK_PLAIN, "%s", actor);
    screen_tab(screen, columns.action, *actor ? 2 : 0);
    add_action(screen, step);
    if (step->changes.count > 0) {
        bool needs_own_line =
            (step->moves.count > 0 && screen_width_of(step->action) > WIDEST_ALIGNED_CELL) ||
            screen->column > SCREEN_WIDTH * 3 / 4;
        if (needs_own_line)
            screen_end_line(screen);
        screen_tab(screen, needs_own_line ? columns.action + 2 : columns.changes, 2);
        screen_add_list(screen, INK_CYAN, fact_texts(screen->arena, step->changes));
    }
    screen_end_line(screen);
}

static bool is_alike_in_all_sessions(const System *system, const int64_t *state, size_t variable)
{
    for (size_t session = 2; session <= system->session_count; session++)
        if (state[system_slot(system, variable, session)] !=
            state[system_slot(system, variable, 1)])
            return false;
    return system->session_count > 1 && system->variables.items[variable].per_session;
}

/* What all sessions share is said once, and a commitment that has not been made is not said. */
static FactList notable_facts(Arena *arena, const Story *story, const int64_t *state)
{
    const System *system = story->setting.system;
    bool *is_said = ARENA_ARRAY(arena, bool, system->variables.count);
    bool *differs = ARENA_ARRAY(arena, bool, system->variables.count);
    FactList notable = {};
    for (size_t i = 0; i < story->start.count; i++) {
        size_t slot = story->start.items[i].slot;
        size_t variable = system_slot_variable(system, slot);
        if (is_said[variable] || (story->start.items[i].is_commitment && !state[slot]))
            continue;
        Fact fact = story_fact(arena, story->setting, slot, state[slot]);
        is_said[variable] = !differs[variable] && is_alike_in_all_sessions(system, state, variable);
        differs[variable] = !is_said[variable];
        if (is_said[variable])
            fact.name = string_format(arena, "%.*s[*]", (int)(strrchr(fact.name, '[') - fact.name),
                                      fact.name);
        LIST_PUSH(arena, &notable, fact);
    }
    return notable;
}

static void add_values(Screen *screen, size_t indent, const char *label, FactList notable)
{
    if (notable.count == 0)
        return;
    screen_tab(screen, indent, 0);
    screen_addf(screen, INK_FAINT, "%*s  ", NUMBER_WIDTH, label);
    screen_add_list(screen, INK_CYAN, fact_texts(screen->arena, notable));
    screen_end_line(screen);
}

static void add_aside(Screen *screen, Columns columns, Ink ink, const char *mark, const char *words)
{
    screen_tab(screen, columns.indent, 0);
    screen_addf(screen, ink, "%*s  ", NUMBER_WIDTH, mark);
    screen_add_paragraph(screen, ink, words);
}

static void show_around(bool *shown, size_t count, size_t step, size_t radius)
{
    for (size_t i = step > radius ? step - radius : 0; i < count && i < step + radius; i++)
        shown[i] = true;
}

/* A long run keeps its ends, its landmarks and the first steps of the session that it is about. */
static bool *choose_steps(const Screen *screen, const Story *story)
{
    size_t count = story->steps.count;
    bool *shown = ARENA_ARRAY(screen->arena, bool, count);
    bool is_whole = screen->style.is_unabridged || count <= LONGEST_WHOLE_RUN;
    show_around(shown, count, 0, is_whole ? count : STEPS_AT_EACH_END);
    show_around(shown, count, count, STEPS_AT_EACH_END);
    const size_t landmarks[] = {story->trace->loop, story->pump_start};
    for (size_t i = 0; i < COUNT_OF(landmarks); i++)
        if (landmarks[i] != NONE)
            show_around(shown, count, landmarks[i], STEPS_AROUND_A_LANDMARK);
    for (size_t i = 0; i < story->remarks.count; i++)
        show_around(shown, count, story->remarks.items[i].remark->at, STEPS_AROUND_A_LANDMARK);
    size_t own_steps = 0;
    for (size_t i = 0; i < count && story->trace->session && own_steps < STEPS_AT_EACH_END; i++) {
        bool is_own = story->steps.items[i].session == story->trace->session;
        own_steps += is_own && !shown[i];
        shown[i] |= is_own;
    }
    return shown;
}

static void add_run(Screen *screen, const Story *story, size_t indent, bool with_start);

static void add_remark(Screen *screen, Columns columns, const StoryRemark *told)
{
    add_aside(screen, columns, INK_YELLOW, "=>",
              string_format(screen->arena, "%s%s", told->text, told->branch ? ":" : ""));
    if (told->branch)
        add_run(screen, told->branch,
                columns.actor < DEEPEST_INDENT ? columns.actor : DEEPEST_INDENT,
                told->remark->kind == REMARK_LOOK_ALIKE);
}

/* Of many values at one point the last say most, being the innermost. Returns the next remark. */
static size_t add_remarks(Screen *screen, Columns columns, const Story *story, size_t first,
                          size_t at)
{
    size_t end = first;
    while (end < story->remarks.count && story->remarks.items[end].remark->at <= at)
        end++;
    for (size_t i = first; i < end; i++)
        if (screen->style.is_unabridged || story->remarks.items[i].branch ||
            end - i <= MOST_VALUES_AT_ONE_POINT)
            add_remark(screen, columns, &story->remarks.items[i]);
    return end;
}

static const char *ending_text(Arena *arena, const Story *story)
{
    if (story->pump_start != NONE)
        return string_format(arena,
                             "from step %zu this can be repeated, with more tokens each time",
                             story->pump_start + 1);
    switch (story->ending) {
    case ENDING_LOOP:
        return string_format(arena, "back to step %zu, and so on for ever", story->trace->loop + 1);
    case ENDING_FINAL:
        return "all is done, and nothing more happens";
    case ENDING_DEADLOCK:
        return "deadlock: no step is possible";
    default:
        return nullptr;
    }
}

static void add_run(Screen *screen, const Story *story, size_t indent, bool with_start)
{
    Arena *arena = screen->arena;
    size_t count = story->steps.count;
    Columns columns = measure(arena, story->steps.items, count, indent);
    const bool *shown = choose_steps(screen, story);
    size_t remarks = 0;
    size_t skipped = 0;
    if (with_start)
        add_values(screen, indent, "start", notable_facts(arena, story, story->trace->start));
    for (size_t i = 0; i <= count; i++) {
        if (i < count && !shown[i]) {
            skipped++;
            continue;
        }
        if (skipped)
            add_aside(screen, columns, INK_FAINT, "...",
                      string_format(arena, "%s left out", counted(arena, skipped, "step")));
        skipped = 0;
        remarks = add_remarks(screen, columns, story, remarks, i);
        if (i == story->pump_start || (i == story->trace->loop && story->ending == ENDING_LOOP))
            add_aside(screen, columns, INK_BOLD, "--", "the loop starts here");
        if (i < count && !story->steps.items[i].is_stay)
            add_step(screen, columns, i + 1, &story->steps.items[i]);
    }
    const char *ending = ending_text(arena, story);
    if (ending)
        add_aside(screen, columns, INK_BOLD, "--", ending);
}

void screen_add_story(Screen *screen, const Story *story, size_t indent)
{
    add_run(screen, story, indent, true);
}

const char *story_text(Arena *arena, TextStyle style, const Story *story)
{
    Screen screen = screen_new(arena, style);
    screen_add_story(&screen, story, 0);
    return text_string(&screen.text);
}

void screen_add_tokens(Screen *screen, const Story *story, size_t indent)
{
    Arena *arena = screen->arena;
    const int64_t *state =
        interpreter_state_at(arena, story->setting.system, story->trace, story->steps.count);
    StringList places = {};
    for (size_t i = 0; story->setting.protocol && i < story->sessions.count; i++) {
        size_t session = story->sessions.items[i];
        HoldingList holdings = protocol_holdings(arena, story->setting.protocol, state, session);
        for (size_t j = 0; j < holdings.count; j++)
            LIST_PUSH(arena, &places,
                      story->has_community
                          ? string_format(arena, "session %zu %s", session, holdings.items[j].text)
                          : holdings.items[j].text);
    }
    if (places.count == 0)
        return;
    screen_tab(screen, indent, 0);
    screen_addf(screen, INK_FAINT, "%*s  ", NUMBER_WIDTH, "token");
    screen_add_list(screen, INK_PLAIN, places);
    screen_end_line(screen);
}

const char *crossroads_text(Arena *arena, TextStyle style, const Story *story,
                            const StoryStep *choices, size_t choice_count)
{
    Screen screen = screen_new(arena, style);
    size_t length = story->steps.count;
    const int64_t *state = interpreter_state_at(arena, story->setting.system, story->trace, length);
    if (length)
        screen_addf(&screen, INK_BOLD, "After step %zu (%s):", length,
                    story->steps.items[length - 1].action);
    else
        screen_addf(&screen, INK_BOLD, "At the start:");
    screen_end_line(&screen);
    add_values(&screen, 0, "now", notable_facts(arena, story, state));
    screen_add_tokens(&screen, story, 0);
    size_t shown =
        style.is_unabridged || choice_count <= LONGEST_WHOLE_RUN ? choice_count : LONGEST_WHOLE_RUN;
    Columns columns = measure(arena, choices, shown, 0);
    if (choice_count > 0) {
        screen_addf(&screen, INK_BOLD, "Possible steps:");
        screen_end_line(&screen);
    }
    for (size_t i = 0; i < shown; i++)
        add_step(&screen, columns, i + 1, &choices[i]);
    if (shown < choice_count)
        add_aside(&screen, columns, INK_FAINT, "...",
                  string_format(arena, "and more, up to number %zu", choice_count));
    if (choice_count == 0)
        add_aside(&screen, columns, INK_BOLD, "--", ending_text(arena, story));
    return text_string(&screen.text);
}
