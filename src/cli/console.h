/* One run of a command: its job, and its dealings with the terminal and with output files. */
#ifndef TROTH_CLI_CONSOLE_H
#define TROTH_CLI_CONSOLE_H

#include "options.h"

#include <troth/troth.h>

typedef struct {
    const Arguments *arguments;
    troth_job *job;
    size_t diagnostics_shown;
    bool colour_out;
    bool colour_errors;
    int failure; /* the exit status that a failure of input or output calls for, or 0 */
} Console;

/* Makes the job and gives it the options and the .troth files. Ctrl-C will cancel it. Returns false
 * after it has said what is wrong; console_close is still due. */
bool console_open(Console *console, const Arguments *arguments);

/* Frees the job, and returns `status` unless a failure outranks it. */
int console_close(Console *console, int status);

/* Whether an argument names a model, and not a .troth file. */
bool is_model_operand(Argument argument);

/* Loads the one model that the arguments name. Returns nullptr after it has said what is wrong. */
troth_model *console_load_one(Console *console);

/* Shows the diagnostics that have not been shown yet. */
void console_show_diagnostics(Console *console);

/* Says why a call failed, if it did, and notes the failure. Returns whether it succeeded. */
bool console_expect(Console *console, troth_status status);

/* These take the library's text, where nullptr means that memory ran out. */
void console_print(Console *console, const char *text);
void console_write_file(Console *console, const char *path, const char *text);

/* Writes the files that --save-trace and --sequence ask for. `trace` may be nullptr. */
void console_save_trace(Console *console, const troth_trace *trace);

/* Flushes standard output, and returns false after it has said that this failed. */
bool flush_output(void);

int run_check(Console *console);
int run_export(Console *console);
int run_simulate(Console *console);

#endif
