#include "mcmas.h"

#include "console.h"

#include <troth/mcmas.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_MCMAS_USAGE = 1, EXIT_MCMAS_UNFINISHED = 3 };

typedef enum {
    FLAG_IGNORED,
    FLAG_SIMULATE,
    FLAG_VERBOSITY,
    FLAG_QUIET,
    FLAG_STATISTICS,
    FLAG_DEADLOCK,
    FLAG_OVERFLOW,
    FLAG_TRACES,
    FLAG_FOLDER,
    FLAG_EXPORT,
    FLAG_READING,
    FLAG_UNIFORM,
    FLAG_UNIFORM_GROUP,
    FLAG_EQUAL_ENUMS,
    FLAG_HELP,
} FlagId;

typedef struct {
    FlagId id;
    const char *name;
    const char *long_name; /* may be nullptr */
    const char *value;     /* what it takes, or nullptr */
    int lowest;
    int highest; /* 0: the value is no number */
    const char *help;
} Flag;

static const Flag flags[] = {
    {FLAG_DEADLOCK, "-k", .help = "report a reachable state that has no successor"},
    {FLAG_OVERFLOW, "-a", .help = "report an assignment that can leave its range"},
    {FLAG_TRACES, "-c", nullptr, "N", 1, 3,
     "traces: 1 printed, 2 as formulaN.dot and .info, 3 both"},
    {FLAG_EXPORT, "-exportmodel", .help = "write every state and step to model.dot and model.info"},
    {FLAG_FOLDER, "-p", "-cex_prefix", "DIR", .help = "the folder for those files"},
    {FLAG_READING, "-atlk", nullptr, "N", 0, 2,
     "ATL: 0 enforces fairness, 1 (default) assumes it, 2 has uniform strategies"},
    {FLAG_UNIFORM, "-uniform", .help = "check each way of fixing one action per local state"},
    {FLAG_UNIFORM_GROUP, "-ufgroup", nullptr, "GROUP", .help = "fix only this group's actions"},
    {FLAG_EQUAL_ENUMS, "-n", "-nosubset", .help = "compare only enumerations with the same values"},
    {FLAG_SIMULATE, "-s", .help = "step through the model"},
    {FLAG_VERBOSITY, "-v", nullptr, "N", 0, 5, "from 2, print the time that each phase takes"},
    {FLAG_QUIET, "-q", .help = "print bare verdicts"},
    {FLAG_STATISTICS, "-u", "-bdd_stats", .help = "print the sizes of the decision diagrams"},
    {FLAG_HELP, "-h", "--help", .help = "print this"},
    {FLAG_IGNORED, "-e", nullptr, "N", 1, 3, nullptr},
    {FLAG_IGNORED, "-o", nullptr, "N", 1, 4, nullptr},
    {FLAG_IGNORED, "-g", "-bddgroup", "N", 0, 3, nullptr},
    {FLAG_IGNORED, "-d", "-dao", "N", 0, 3, nullptr},
    {FLAG_IGNORED, "-f", "-fullatl", "N", 1, 4, nullptr},
    {FLAG_IGNORED, "-l", "-atlcex", "N", 1, 2, nullptr},
    {FLAG_IGNORED, "-uc", nullptr, "N", 0, INT_MAX, nullptr},
    {FLAG_IGNORED, "-w", .long_name = "-atlnewstate"},
    {FLAG_IGNORED, .name = "-nobddcache"},
    {FLAG_IGNORED, .name = "-newpo"},
    {FLAG_IGNORED, .name = "-debug"},
};
static const Flag *const flags_end = flags + sizeof flags / sizeof flags[0];

static void print_usage(void)
{
    enum { HELP_COLUMN = 20 };
    puts("Usage: troth mcmas [OPTIONS] FILE\n\nChecks an ISPL file, and answers as MCMAS does.\n");
    for (const Flag *flag = flags; flag < flags_end; flag++) {
        if (!flag->help)
            continue;
        int length = printf("  %s %s", flag->name, flag->value ? flag->value : "");
        printf("%*s%s\n", HELP_COLUMN - length, "", flag->help);
    }
    fputs("\nAccepted and ignored:", stdout);
    for (const Flag *flag = flags; flag < flags_end; flag++)
        if (flag->id == FLAG_IGNORED)
            printf(" %s%s", flag->name, flag->value ? " N" : "");
    putchar('\n');
}

static const Flag *flag_named(const char *name)
{
    for (const Flag *flag = flags; flag < flags_end; flag++)
        if (strcmp(flag->name, name) == 0 ||
            (flag->long_name && strcmp(flag->long_name, name) == 0))
            return flag;
    return nullptr;
}

static void apply(troth_mcmas_options *settings, FlagId id, const char *value, int number)
{
    static const troth_atl_reading readings[] = {TROTH_ATL_ENFORCE_FAIRNESS,
                                                 TROTH_ATL_FAIR_OUTCOMES, TROTH_ATL_UNIFORM};
    settings->simulates |= id == FLAG_SIMULATE;
    settings->is_quiet |= id == FLAG_QUIET;
    settings->shows_statistics |= id == FLAG_STATISTICS;
    settings->finds_deadlock |= id == FLAG_DEADLOCK;
    settings->finds_overflow |= id == FLAG_OVERFLOW;
    settings->exports_model |= id == FLAG_EXPORT;
    settings->is_uniform |= id == FLAG_UNIFORM;
    settings->equal_enums_only |= id == FLAG_EQUAL_ENUMS;
    if (id == FLAG_VERBOSITY)
        settings->verbosity = number;
    if (id == FLAG_TRACES) {
        settings->prints_traces = number != 2;
        settings->saves_traces = number != 1;
    }
    if (id == FLAG_FOLDER)
        settings->folder = value;
    if (id == FLAG_READING)
        settings->reading = readings[number];
    if (id == FLAG_UNIFORM_GROUP)
        settings->uniform_group = value;
}

/* Returns false after it has said what is wrong. */
static bool take_flag(troth_mcmas_options *settings, const Flag *flag, const char *value)
{
    char *end = nullptr;
    long number = flag->highest ? strtol(value, &end, 10) : 0;
    if (end && (end == value || *end || number < flag->lowest || number > flag->highest)) {
        printf("Parameter %s is not allowed in %s option.\n", value, flag->name);
        return false;
    }
    apply(settings, flag->id, value, (int)number);
    return true;
}

/* The last argument is the file. */
static bool parse(troth_mcmas_options *settings, int argc, char **argv)
{
    for (int i = 1; i < argc - 1; i++) {
        const Flag *flag = flag_named(argv[i]);
        if (!flag)
            fprintf(stderr, "%s is not an option; the file comes last\n", argv[i]);
        else if (flag->value && i == argc - 2)
            fprintf(stderr, "%s needs a value, and then the file\n", argv[i]);
        else if (flag->id != FLAG_HELP) {
            if (!take_flag(settings, flag, flag->value ? argv[++i] : ""))
                return false;
            continue;
        }
        print_usage();
        return false;
    }
    settings->path = argv[argc - 1];
    return true;
}

static void print_banner(int argc, char **argv)
{
    printf("troth %s, in place of MCMAS v1.3.0\n\nCommand line:", troth_version());
    for (int i = 0; i < argc; i++)
        printf(" %s", argv[i]);
    fputs("\n\n", stdout);
}

/* A script that gives up on a long run still sees how far it got. */
static void write_text(void *, bool is_error, const char *text)
{
    fputs(text, is_error ? stderr : stdout);
    fflush(stdout);
}

static bool read_line(void *, char *line, size_t size)
{
    return fgets(line, (int)size, stdin);
}

int mcmas_main(int argc, char **argv)
{
    const Flag *last = flag_named(argv[argc - 1]);
    if (argc < 2 || (last && last->id == FLAG_HELP)) {
        print_usage();
        return argc < 2 ? EXIT_MCMAS_USAGE : EXIT_SUCCESS;
    }
    troth_mcmas_options settings = {.write = write_text, .read_line = read_line};
    if (!parse(&settings, argc, argv))
        return EXIT_MCMAS_USAGE;
    if (!settings.is_quiet)
        print_banner(argc, argv);
    troth_job *job = troth_new();
    int status = job ? troth_run_as_mcmas(job, &settings) : EXIT_MCMAS_UNFINISHED;
    troth_free(job);
    return flush_output() ? status : EXIT_FAILURE;
}
