#include "console.h"
#include "mcmas.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static CommandId command_named(const char *name)
{
    int id = 0;
    while (id < COMMAND_COUNT && strcmp(commands[id].name, name) != 0)
        id++;
    return (CommandId)id;
}

static int show_help(CommandId command)
{
    print_help(command);
    return flush_output() ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

static int run_with(CommandId command, const Arguments *arguments)
{
    if (arguments_value(arguments, OPTION_HELP))
        return show_help(command);
    Console console;
    int status = 0;
    if (console_open(&console, arguments))
        status = command == COMMAND_CHECK    ? run_check(&console)
                 : command == COMMAND_EXPORT ? run_export(&console)
                                             : run_simulate(&console);
    else if (console.job && arguments_value(arguments, OPTION_JSON))
        console_print(&console, troth_report(console.job, TROTH_REPORT_JSON));
    return console_close(&console, status);
}

static int run(CommandId command, int argc, char **argv)
{
    Arguments arguments;
    bool parsed = arguments_parse(&arguments, command, argc, argv);
    int status = parsed ? run_with(command, &arguments) : EXIT_BAD_INPUT;
    free(arguments.items);
    return status;
}

int main(int argc, char **argv)
{
    /* One thread works at a time, and a heap for each would only use up address space. */
    mallopt(M_ARENA_MAX, 1);
    const char *slash = argc > 0 ? strrchr(argv[0], '/') : nullptr;
    if (argc > 0 && strcmp(slash ? slash + 1 : argv[0], "mcmas") == 0)
        return mcmas_main(argc, argv);
    if (argc < 2)
        return usage_error("name a command, as in `troth check MODEL`");
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0) {
        printf("troth %s\n", troth_version());
        return flush_output() ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        return show_help(argc > 2 ? command_named(argv[2]) : COMMAND_COUNT);
    CommandId command = command_named(word);
    if (command == COMMAND_COUNT && strchr(word, '.'))
        return usage_error("name a command first, as in `troth check %s`", word);
    if (command == COMMAND_COUNT)
        return usage_error("there is no command `%s`", word);
    if (command == COMMAND_MCMAS)
        return mcmas_main(argc - 1, argv + 1);
    return run(command, argc - 1, argv + 1);
}
