/* `troth simulate`. */
#include "console.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const command_help =
    "  NUMBER         take that step\n"
    "  random [N]     take N steps at random (default 1)\n"
    "  back [N]       undo N steps (default 1)\n"
    "  restart        begin again, from an initial state drawn anew\n"
    "  trace          show the run so far\n"
    "  save FILE      save the run, for `load` and --replay\n"
    "  load FILE      replay a saved trace and go on from its end\n"
    "  sequence FILE  write the run as a PlantUML sequence diagram\n"
    "  quit\n";

static const char *run_text(troth_simulation *simulation, troth_trace_format format)
{
    const troth_trace *trace = troth_simulation_trace(simulation);
    return trace ? troth_trace_text(trace, format) : nullptr;
}

/* Shows what could be replayed, and returns whether that is all. */
static bool replay(Console *console, troth_simulation *simulation, const char *path)
{
    const char *obstacle;
    if (!console_expect(console, troth_replay_file(simulation, path, &obstacle)))
        return false;
    console_print(console, run_text(simulation, TROTH_TRACE_TEXT));
    console_print(console,
                  obstacle ? "The saved run is impossible: " : "The saved run is possible");
    console_print(console, obstacle ? obstacle : "");
    console_print(console, ".\n");
    return !obstacle;
}

static bool read_count(const char *text, size_t *count)
{
    *count = *text ? strtoull(text, nullptr, 10) : 1;
    return strspn(text, "0123456789") == strlen(text);
}

static bool abbreviates(const char *word, const char *command)
{
    return *word && strncmp(word, command, strlen(word)) == 0;
}

/* Returns whether the command was one that moves the run. */
static bool move(Console *console, troth_simulation *simulation, const char *word, const char *rest)
{
    size_t count;
    if (*word && !*rest && read_count(word, &count) && count - 1 < troth_choice_count(simulation))
        console_expect(console, troth_take(simulation, count - 1));
    else if (abbreviates(word, "random") && read_count(rest, &count))
        console_expect(console, troth_wander(simulation, count));
    else if (abbreviates(word, "back") && read_count(rest, &count))
        console_expect(console, troth_go_back(simulation, count));
    else if (abbreviates(word, "restart"))
        console_expect(console, troth_restart(simulation));
    else if (abbreviates(word, "load") && *rest)
        replay(console, simulation, rest);
    else
        return false;
    return true;
}

static void obey(Console *console, troth_simulation *simulation, const char *word, const char *rest)
{
    if (move(console, simulation, word, rest) || !*word) {
        console_print(console, troth_simulation_text(simulation));
    } else if (abbreviates(word, "trace")) {
        console_print(console, run_text(simulation, TROTH_TRACE_TEXT));
    } else if (abbreviates(word, "save") && *rest) {
        console_write_file(console, rest, run_text(simulation, TROTH_TRACE_SAVED));
    } else if (abbreviates(word, "sequence") && *rest) {
        console_write_file(console, rest, run_text(simulation, TROTH_TRACE_SEQUENCE));
    } else if (abbreviates(word, "help") || strcmp(word, "?") == 0) {
        console_print(console, command_help);
    } else {
        fprintf(stderr, "troth: error: `%s%s%s` is no step or command here; try `help`\n", word,
                *rest ? " " : "", rest);
        console->failure = EXIT_BAD_INPUT;
    }
}

/* Splits a line into its first word, which is returned, and the rest, both without blanks. */
static char *split(char *line, char **rest)
{
    static const char blanks[] = " \t\r\n";
    for (size_t end = strlen(line); end > 0 && strchr(blanks, line[end - 1]);)
        line[--end] = '\0';
    char *word = line + strspn(line, blanks);
    char *word_end = word + strcspn(word, blanks);
    *rest = word_end + strspn(word_end, blanks);
    *word_end = '\0';
    return word;
}

/* A person can mend a slip, but a script must not go on after one. */
static void converse(Console *console, troth_simulation *simulation)
{
    bool is_person = isatty(STDIN_FILENO);
    char *line = nullptr;
    size_t capacity = 0;
    signal(SIGINT, SIG_DFL);
    console_print(console, troth_simulation_text(simulation));
    if (is_person)
        console_print(console, "Type a step's number, or `help`.\n");
    while (!ferror(stdout) && (is_person || !console->failure)) {
        console->failure = 0;
        if (is_person)
            console_print(console, "> ");
        if (getline(&line, &capacity, stdin) < 0)
            break;
        char *rest;
        const char *word = split(line, &rest);
        if (abbreviates(word, "quit") || strcmp(word, "exit") == 0)
            break;
        obey(console, simulation, word, rest);
    }
    free(line);
}

static int simulate(Console *console, troth_simulation *simulation)
{
    const Arguments *arguments = console->arguments;
    const char *saved = arguments_value(arguments, OPTION_REPLAY);
    if (saved) {
        const char *expected = arguments_value(arguments, OPTION_EXPECT);
        bool possible = replay(console, simulation, saved);
        bool as_expected = possible == (!expected || strcmp(expected, "possible") == 0);
        return as_expected || console->failure ? EXIT_SUCCESS : EXIT_FAILS;
    }
    if (arguments_value(arguments, OPTION_RANDOM)) {
        size_t count = (size_t)arguments_number(arguments, OPTION_RANDOM, 0);
        console_expect(console, troth_wander(simulation, count));
        console_print(console, run_text(simulation, TROTH_TRACE_TEXT));
    } else {
        converse(console, simulation);
    }
    return EXIT_SUCCESS;
}

int run_simulate(Console *console)
{
    const Arguments *arguments = console->arguments;
    bool replays = arguments_value(arguments, OPTION_REPLAY);
    if (!replays && arguments_value(arguments, OPTION_EXPECT))
        return usage_error("--expect goes with --replay");
    if (replays && arguments_value(arguments, OPTION_RANDOM))
        return usage_error("give --replay or --random, not both");
    troth_model *model = console_load_one(console);
    uint64_t seed = (uint64_t)arguments_number(arguments, OPTION_SEED, 1);
    troth_simulation *simulation;
    if (!model || !console_expect(console, troth_simulate(model, seed, &simulation)))
        return EXIT_SUCCESS;
    int status = simulate(console, simulation);
    if (console->failure != EXIT_BAD_INPUT)
        console_save_trace(console, troth_simulation_trace(simulation));
    return status;
}
