/* The dialogue of `mcmas -s`: pick an initial state, and then step forward and back. */
#include "api/mcmas.h"

#include "check/check.h"
#include "system/interpreter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_REPLY = 256, MOST_CHOICES = 10000, GO_BACK = 0, QUIT = -1 };

typedef struct {
    McmasRun *run;
    McmasGraph graph;
    char reply[LONGEST_REPLY];
} Dialogue;

static bool ask(Dialogue *dialogue, const char *question)
{
    const troth_mcmas_options *options = dialogue->run->options;
    text_add(&dialogue->run->output, question);
    mcmas_flush(dialogue->run);
    return options->read_line(options->context, dialogue->reply, sizeof dialogue->reply);
}

static void show_state(Dialogue *dialogue, const char *title, const int64_t *state)
{
    Text *output = &dialogue->run->output;
    text_addf(output, "\n--------- %s state ---------\n", title);
    mcmas_write_state(output, &dialogue->graph, state);
    text_add(output, "----------------------------\n");
}

/* Returns 'Y', 'N', 'P' or 'E'. */
static int ask_about_start(Dialogue *dialogue, bool has_previous, bool has_next)
{
    const char *question =
        string_format(dialogue->run->arena, "Is this the initial state? [Y(es), %s%sE(xit)]: ",
                      has_previous ? "P(revious), " : "", has_next ? "N(ext), " : "");
    while (ask(dialogue, question)) {
        int letter = toupper((unsigned char)dialogue->reply[strspn(dialogue->reply, " \t")]);
        if (letter == 'Y' || letter == 'E' || (letter == 'P' && has_previous) ||
            (letter == 'N' && has_next))
            return letter;
        text_add(&dialogue->run->output, "Please choose one option!\n");
    }
    return 'E';
}

/* nullptr if the user leaves. */
static const int64_t *choose_start(Dialogue *dialogue)
{
    McmasRun *run = dialogue->run;
    StateList starts = checker_initial_states(run->arena, &run->system, MOST_CHOICES);
    if (starts.count == 0)
        text_add(&run->output, "There is no initial state.\n");
    for (size_t shown = 0; shown < starts.count;) {
        show_state(dialogue, "Initial", starts.items[shown]);
        int letter = starts.count == 1
                         ? 'Y'
                         : ask_about_start(dialogue, shown > 0, shown + 1 < starts.count);
        if (letter == 'Y' || letter == 'E')
            return letter == 'Y' ? starts.items[shown] : nullptr;
        shown = letter == 'N' ? shown + 1 : shown - 1;
    }
    return nullptr;
}

static void list_steps(Text *output, const System *system, StepList steps)
{
    text_add(output, steps.count ? "Enabled actions: \n" : "There is no enabled action.\n");
    for (size_t i = 0; i < steps.count; i++) {
        text_addf(output, "%zu :", i + 1);
        const char *separator = " ";
        for (size_t c = 0; c < system->components.count; c++) {
            size_t action = steps.items[i].actions[c];
            if (action == NONE)
                continue;
            text_addf(output, "%s%s : %s", separator, system->agents.items[c].name,
                      system->components.items[c].actions.items[action]);
            separator = "; ";
        }
        text_add_char(output, '\n');
    }
}

/* Returns a step's number from 1, GO_BACK or QUIT. */
static long ask_for_step(Dialogue *dialogue, size_t count)
{
    while (ask(dialogue, "Please choose one, or type 0 to backtrack or -1 to quit: \n")) {
        char *end;
        long number = strtol(dialogue->reply, &end, 10);
        if (end != dialogue->reply && number >= QUIT && number <= (long)count)
            return number;
        text_add(&dialogue->run->output, "Error. You have entered an invalid input.\n");
    }
    return QUIT;
}

void mcmas_simulate(McmasRun *run)
{
    Dialogue dialogue = {run, .graph = mcmas_graph_new(run->arena, run->model)};
    StateList visited = {};
    LIST_PUSH(run->arena, &visited, choose_start(&dialogue));
    for (long choice = visited.items[0] ? GO_BACK : QUIT; choice != QUIT;) {
        Arena *scratch = arena_new(run->arena);
        const int64_t *state = visited.items[visited.count - 1];
        StepList steps = interpreter_steps(scratch, &run->system, state, MOST_CHOICES);
        list_steps(&run->output, &run->system, steps);
        choice = ask_for_step(&dialogue, steps.count);
        if (choice > 0) {
            int64_t *next =
                arena_copy(run->arena, state, run->system.variables.count, sizeof *next);
            interpreter_apply(&steps.items[choice - 1], next);
            LIST_PUSH(run->arena, &visited, next);
        } else if (visited.count > 1) {
            visited.count--;
        }
        if (choice != QUIT)
            show_state(&dialogue, "Current", visited.items[visited.count - 1]);
        arena_free(scratch);
    }
}
