/* Copies a template from standard input, and puts a part of the command line's table in place of
 * each line that names one. */
#include "cli/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool takes(int command, const Option *option)
{
    return option->commands & 1U << command;
}

/* Text within a line of roff, in a font. */
static void put_roff(char font, const char *text)
{
    printf("\\f%c", font);
    for (; *text; text++)
        if (*text == '-' || *text == '\\')
            printf("\\%c", *text == '-' ? '-' : 'e');
        else
            putchar(*text);
    fputs("\\fP", stdout);
}

static void put_man_title(void)
{
    puts(".TH TROTH 1 \"\" \"troth " TROTH_VERSION "\" \"User Commands\"");
}

static void put_man_synopsis(void)
{
    for (int command = 0; command < COMMAND_COUNT; command++) {
        printf(".B troth %s\n", commands[command].name);
        put_roff('R', commands[command].operands);
        puts("\n.br");
    }
}

static void put_man_commands(void)
{
    for (int command = 0; command < COMMAND_COUNT; command++) {
        printf(".TP\n.B %s\n", commands[command].name);
        put_roff('R', commands[command].help);
        putchar('\n');
    }
}

static void put_man_heading(const Option *option)
{
    const char *separator = ".SS Options of ";
    for (int command = 0; command < COMMAND_COUNT; command++)
        if (takes(command, option)) {
            printf("%s%s", separator, commands[command].name);
            separator = ", ";
        }
    putchar('\n');
}

static void put_man_options(void)
{
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        if (option == options || option->commands != option[-1].commands)
            put_man_heading(option);
        puts(".TP");
        if (option->letter)
            printf("\\fB\\-%c\\fP, ", option->letter);
        put_roff('B', "--");
        put_roff('B', option->name);
        putchar(' ');
        put_roff('I', option->value ? option->value : "");
        putchar('\n');
        put_roff('R', option->help);
        putchar('\n');
    }
}

static void put_bash_values(const Option *option)
{
    printf("    *' --%s'", option->name);
    if (option->letter)
        printf(" | *' -%c'", option->letter);
    fputs(") words='", stdout);
    for (const char *at = option->value; strchr(option->value, '|') && *at; at++)
        putchar(*at == '|' ? ' ' : *at);
    puts("' ;;");
}

static void put_bash_cases(void)
{
    fputs("    ' '*) words='", stdout);
    for (int command = 0; command < COMMAND_COUNT; command++)
        printf("%s ", commands[command].name);
    puts("--help --version' ;;");
    for (int id = 0; id < OPTION_COUNT; id++)
        if (options[id].value)
            put_bash_values(&options[id]);
    for (int command = 0; command < COMMAND_COUNT; command++) {
        printf("    '%s '*) words='", commands[command].name);
        for (int id = 0; id < OPTION_COUNT; id++)
            if (takes(command, &options[id]))
                printf("--%s ", options[id].name);
        puts("' ;;");
    }
}

static void put_line(const char *line)
{
    static const struct {
        const char *line;
        void (*put)(void);
    } parts[] = {
        {"@MAN_TITLE@\n", put_man_title},       {"@MAN_SYNOPSIS@\n", put_man_synopsis},
        {"@MAN_COMMANDS@\n", put_man_commands}, {"@MAN_OPTIONS@\n", put_man_options},
        {"@BASH_CASES@\n", put_bash_cases},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strcmp(line, parts[i].line) == 0) {
            parts[i].put();
            return;
        }
    fputs(line, stdout);
}

int main(void)
{
    char line[BUFSIZ];
    while (fgets(line, sizeof line, stdin))
        put_line(line);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
