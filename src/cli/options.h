/* The command line's commands and options. One table gives the parser and the help. */
#ifndef TROTH_CLI_OPTIONS_H
#define TROTH_CLI_OPTIONS_H

#include <stddef.h>

enum { EXIT_FAILS = 1, EXIT_BAD_INPUT = 2, EXIT_UNKNOWN = 3 };

typedef enum {
    COMMAND_CHECK,
    COMMAND_EXPORT,
    COMMAND_SIMULATE,
    COMMAND_MCMAS,
    COMMAND_COUNT
} CommandId;

typedef struct {
    const char *name;
    const char *operands;
    const char *help;
} Command;

typedef enum {
    OPTION_DEFINE,
    OPTION_DIAGRAM,
    OPTION_ALLOW_INCLUDE,
    OPTION_TIMEOUT,
    OPTION_MEMORY,
    OPTION_COLOR,
    OPTION_HELP,
    OPTION_PROPERTY,
    OPTION_FULL,
    OPTION_SAVE_TRACE,
    OPTION_SEQUENCE,
    OPTION_ONLY,
    OPTION_JSON,
    OPTION_JUNIT,
    OPTION_HTML,
    OPTION_EXPLAIN,
    OPTION_NO_VACUITY,
    OPTION_TO,
    OPTION_OUTPUT,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_REPLAY,
    OPTION_EXPECT,
    OPTION_COUNT,
    OPTION_OPERAND = OPTION_COUNT, /* an argument that is no option */
} OptionId;

typedef struct {
    const char *name;
    char letter;       /* or 0 */
    unsigned commands; /* a bit for each command that takes it */
    const char *value; /* what it takes; nullptr: nothing. Alternatives are written "a|b". */
    const char *help;
} Option;

extern const Command commands[COMMAND_COUNT];
extern const Option options[OPTION_COUNT];

typedef struct {
    OptionId id;
    const char *value; /* "" for an option that takes none */
} Argument;

/* In the order given. The caller frees `items`. */
typedef struct {
    Argument *items;
    size_t count;
} Arguments;

/* `argv[0]` is the command's name. Returns false after it has said what is wrong. */
bool arguments_parse(Arguments *arguments, CommandId command, int argc, char **argv);

/* The value that an option was given last, or nullptr. */
const char *arguments_value(const Arguments *arguments, OptionId id);

/* The value of a numeric option in its base unit, or `otherwise`. Parsing has checked it. */
double arguments_number(const Arguments *arguments, OptionId id, double otherwise);

/* Prints the help for one command, or for all with COMMAND_COUNT. */
void print_help(CommandId command);

/* Prints an error about the command line itself, and returns EXIT_BAD_INPUT. */
[[gnu::format(printf, 1, 2)]] int usage_error(const char *format, ...);

#endif
