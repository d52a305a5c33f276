#include "options.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    CHECK = 1 << COMMAND_CHECK,
    EXPORT = 1 << COMMAND_EXPORT,
    SIMULATE = 1 << COMMAND_SIMULATE,
    LOADING = CHECK | EXPORT | SIMULATE,
};

const Command commands[COMMAND_COUNT] = {
    [COMMAND_CHECK] = {"check", "MODEL... [SPEC.troth] [OPTION]...",
                       "decide the built-in checks and the properties of diagrams or ISPL files"},
    [COMMAND_EXPORT] = {"export", "MODEL [SPEC.troth] --to FORMAT [OPTION]...",
                        "write a diagram in another format"},
    [COMMAND_SIMULATE] = {"simulate", "MODEL [SPEC.troth] [OPTION]...",
                          "choose a model's steps, take them at random, or replay a saved trace"},
    [COMMAND_MCMAS] = {"mcmas", "[MCMAS's flags] FILE.ispl", "stand in for MCMAS 1.3.0"},
};

const Option options[OPTION_COUNT] = {
    [OPTION_DEFINE] = {"define", 'D', LOADING, "NAME=VALUE", "override a constant"},
    [OPTION_DIAGRAM] = {"diagram", 0, LOADING, "NAME",
                        "pick one of a file's diagrams, by name or number"},
    [OPTION_ALLOW_INCLUDE] = {"allow-include", 0, LOADING, "FOLDER",
                              "let !include read from this folder too"},
    [OPTION_TIMEOUT] = {"timeout", 0, LOADING, "TIME", "limit each model's time: 30, 0.5, 2m, 1h"},
    [OPTION_MEMORY] = {"memory", 0, LOADING, "SIZE",
                       "limit memory: 512M, 4G (default: most of what is free)"},
    [OPTION_COLOR] = {"color", 0, LOADING, "auto|always|never",
                      "when to use colour (default: on a terminal)"},
    [OPTION_HELP] = {"help", 'h', LOADING, nullptr, "show the help"},
    [OPTION_PROPERTY] = {"property", 'p', CHECK | EXPORT, "FORMULA", "add a property"},
    [OPTION_FULL] = {"full", 0, CHECK | SIMULATE, nullptr, "do not shorten long runs and numbers"},
    [OPTION_SAVE_TRACE] = {"save-trace", 0, CHECK | SIMULATE, "FILE",
                           "save the first trace, for --replay"},
    [OPTION_SEQUENCE] = {"sequence", 0, CHECK | SIMULATE, "FILE",
                         "write the first trace as a PlantUML sequence diagram"},
    [OPTION_ONLY] = {"only", 0, CHECK, "NAME", "decide only the checks and properties so named"},
    [OPTION_JSON] = {"json", 0, CHECK, nullptr, "print one JSON object in place of the text"},
    [OPTION_JUNIT] = {"junit", 0, CHECK, "FILE", "write a JUnit report"},
    [OPTION_HTML] = {"html", 0, CHECK, "FILE", "write a page that steps through the traces"},
    [OPTION_EXPLAIN] = {"explain", 0, CHECK, nullptr, "list how every label was read"},
    [OPTION_NO_VACUITY] = {"no-vacuity", 0, CHECK, nullptr,
                           "do not look for vacuity or for the part that fairness plays"},
    [OPTION_TO] = {"to", 0, EXPORT, "FORMAT", "ispl, dot or svg"},
    [OPTION_OUTPUT] = {"output", 'o', EXPORT, "FILE", "write here, not to standard output"},
    [OPTION_RANDOM] = {"random", 0, SIMULATE, "COUNT", "take this many steps at random, and stop"},
    [OPTION_SEED] = {"seed", 0, SIMULATE, "NUMBER", "seed the random choices (default: 1)"},
    [OPTION_REPLAY] = {"replay", 0, SIMULATE, "FILE", "replay a saved trace, and stop"},
    [OPTION_EXPECT] = {"expect", 0, SIMULATE, "possible|impossible",
                       "which outcome of --replay exits with 0 (default: possible)"},
};

/* The kinds of value that are numbers. */
typedef struct {
    const char *value;
    const char *expected;
    bool is_whole; /* and may be 0 */
    struct {
        const char *suffix;
        double factor;
    } units[12];
} Quantity;

static const Quantity quantities[] = {
    {"TIME",
     "a positive time such as 30, 0.5, 2m or 1h",
     false,
     {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}},
    {"SIZE",
     "a positive size such as 512M or 4G",
     false,
     {{"", 0x1p20},
      {"K", 0x1p10},
      {"KB", 0x1p10},
      {"KiB", 0x1p10},
      {"M", 0x1p20},
      {"MB", 0x1p20},
      {"MiB", 0x1p20},
      {"G", 0x1p30},
      {"GB", 0x1p30},
      {"GiB", 0x1p30},
      {"T", 0x1p40}}},
    {"COUNT", "a whole number", true, {{"", 1}}},
    {"NUMBER", "a whole number below 2^53", true, {{"", 1}}},
};

static const Quantity *quantity_of(OptionId id)
{
    for (size_t i = 0; options[id].value && i < sizeof quantities / sizeof *quantities; i++)
        if (strcmp(options[id].value, quantities[i].value) == 0)
            return &quantities[i];
    return nullptr;
}

/* Negative if the text is no such quantity. */
static double read_quantity(const Quantity *quantity, const char *text)
{
    size_t digits = strspn(text, quantity->is_whole ? "0123456789" : "0123456789.");
    char *suffix;
    double number = strtod(text, &suffix);
    if (digits == 0 || suffix != text + digits || (number == 0 && !quantity->is_whole))
        return -1;
    suffix += strspn(suffix, " ");
    for (size_t i = 0; quantity->units[i].suffix; i++)
        if (strcasecmp(suffix, quantity->units[i].suffix) == 0 &&
            number * quantity->units[i].factor < 0x1p53)
            return number * quantity->units[i].factor;
    return -1;
}

static bool is_alternative(const char *alternatives, const char *text)
{
    for (const char *at = alternatives;; at++) {
        size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0)
            return true;
        at += length;
        if (!*at)
            return false;
    }
}

int usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("troth: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n  hint: see `troth --help`\n", stderr);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

static bool accepts(CommandId command, Argument argument)
{
    const Option *option = &options[argument.id];
    const Quantity *quantity = quantity_of(argument.id);
    if (!(option->commands & 1U << command))
        usage_error("`troth %s` does not take --%s", commands[command].name, option->name);
    else if (quantity && read_quantity(quantity, argument.value) < 0)
        usage_error("--%s takes %s, not `%s`", option->name, quantity->expected, argument.value);
    else if (option->value && strchr(option->value, '|') &&
             !is_alternative(option->value, argument.value))
        usage_error("--%s takes %s, not `%s`", option->name, option->value, argument.value);
    else
        return true;
    return false;
}

/* getopt_long returns a letter, or this plus the option's id. */
enum { FIRST_LONG_CODE = 256, OPERAND_CODE = 1 };

static OptionId option_with_code(int code)
{
    for (int id = 0; id < OPTION_COUNT; id++)
        if (code == FIRST_LONG_CODE + id || (code && code == options[id].letter))
            return (OptionId)id;
    return OPTION_OPERAND;
}

static void describe_for_getopt(struct option *names, char *letters)
{
    letters = stpcpy(letters, "-:");
    for (int id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &options[id];
        names[id] = (struct option){option->name, option->value ? required_argument : no_argument,
                                    nullptr, FIRST_LONG_CODE + id};
        if (option->letter)
            *letters++ = option->letter;
        if (option->letter && option->value)
            *letters++ = ':';
    }
}

static void report_misuse(int code, const char *word)
{
    OptionId id = option_with_code(optopt);
    if (code == ':')
        usage_error("%s needs a value: %s", word, options[id].value);
    else if (id != OPTION_OPERAND)
        usage_error("--%s takes no value", options[id].name);
    else if (optopt)
        usage_error("there is no option -%c", optopt);
    else
        usage_error("there is no option %s", word);
}

bool arguments_parse(Arguments *arguments, CommandId command, int argc, char **argv)
{
    struct option names[OPTION_COUNT + 1] = {};
    char letters[2 * OPTION_COUNT + 3] = "";
    describe_for_getopt(names, letters);
    *arguments = (Arguments){calloc((size_t)argc, sizeof(Argument)), 0};
    if (!arguments->items)
        return !usage_error("out of memory");
    for (int code; (code = getopt_long(argc, argv, letters, names, nullptr)) != -1;) {
        if (code == '?' || code == ':') {
            report_misuse(code, argv[optind - 1]);
            return false;
        }
        Argument argument = {option_with_code(code), optarg ? optarg : ""};
        if (code != OPERAND_CODE && !accepts(command, argument))
            return false;
        /* One word can hold many letters, as -hhh does. */
        if (arguments->count < (size_t)optind)
            arguments->items[arguments->count++] = argument;
    }
    while (optind < argc)
        arguments->items[arguments->count++] = (Argument){OPTION_OPERAND, argv[optind++]};
    return true;
}

const char *arguments_value(const Arguments *arguments, OptionId id)
{
    for (size_t i = arguments->count; i-- > 0;)
        if (arguments->items[i].id == id)
            return arguments->items[i].value;
    return nullptr;
}

double arguments_number(const Arguments *arguments, OptionId id, double otherwise)
{
    const char *text = arguments_value(arguments, id);
    return text ? read_quantity(quantity_of(id), text) : otherwise;
}

static void print_option(const Option *option)
{
    enum { HELP_COLUMN = 28 };
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s%s%s", option->name, option->value ? " " : "",
                    option->value ? option->value : "");
    if (width + 2 > HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static void print_options(unsigned wanted)
{
    unsigned heading = 0;
    for (int id = 0; id < OPTION_COUNT; id++) {
        unsigned takers = options[id].commands & wanted;
        if (takers && takers != heading) {
            const char *separator = "\nOptions of ";
            for (int command = 0; command < COMMAND_COUNT; command++)
                if (takers & 1U << command) {
                    printf("%s%s", separator, commands[command].name);
                    separator = ", ";
                }
            puts(":");
            heading = takers;
        }
        if (takers)
            print_option(&options[id]);
    }
}

void print_help(CommandId command)
{
    unsigned wanted = command == COMMAND_COUNT ? ~0U : 1U << command;
    puts("troth checks protocols between agents, drawn as activity diagrams or written in ISPL.\n");
    puts("Usage:");
    for (int id = 0; id < COMMAND_COUNT; id++)
        if (wanted & 1U << id)
            printf("  troth %s %s\n      %s\n", commands[id].name, commands[id].operands,
                   commands[id].help);
    if (command == COMMAND_COUNT)
        puts("  troth --version");
    print_options(wanted);
    puts("\nExit status: 0 all hold; 1 something fails; 2 bad input or usage;\n"
         "3 nothing fails but something is unknown.");
}
