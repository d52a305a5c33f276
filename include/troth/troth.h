/* libtroth: a model checker for protocols between agents.
 *
 *     troth_job *job = troth_new();
 *     troth_define(job, "N=10");
 *     if (troth_load_file(job, "pnaws.puml") == TROTH_OK)
 *         troth_check(troth_model_at(job, 0), NULL, NULL);
 *     fputs(troth_report(job, TROTH_REPORT_TEXT), stdout);
 *     troth_free(job);
 *
 * A job owns everything that is reached through it, and a pointer lives until troth_free unless its
 * function says otherwise. Strings are UTF-8; those passed in are copied. Indexes count from 0, and
 * one that is out of range gives NULL.
 *
 * The library has no global state, never prints and never exits. One thread uses a job at a time,
 * troth_cancel apart; different jobs can be used in different threads. A job stays usable after any
 * failure. */
#ifndef TROTH_TROTH_H
#define TROTH_TROTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct troth_job troth_job;
typedef struct troth_model troth_model;
typedef struct troth_result troth_result;
typedef struct troth_trace troth_trace;
typedef struct troth_simulation troth_simulation;

typedef enum {
    TROTH_OK,
    TROTH_BAD_INPUT, /* the last diagnostic says why */
    TROTH_OUT_OF_MEMORY,
    TROTH_OUT_OF_TIME,
    TROTH_CANCELLED,
    TROTH_PAST_LIMIT, /* one of the limits that the manual states */
} troth_status;

/* "out of memory", and so on. */
const char *troth_status_text(troth_status status);

const char *troth_version(void);

/* ---- Jobs ---- */

/* Returns NULL when memory is short. */
troth_job *troth_new(void);
/* Accepts NULL. */
void troth_free(troth_job *job);

/* Seconds for each model, reading its file included. 0, the default, is no limit. */
void troth_set_time_limit(troth_job *job, double seconds);
/* Bytes for the whole job. 0, the default, is most of what the machine, the control group and the
 * address-space limit leave to the process. */
void troth_set_memory_limit(troth_job *job, size_t bytes);
/* Whether troth_check goes on to look for vacuity, reliance on fairness and fairness that would
 * rule a failure out. On by default; it changes no verdict. */
void troth_set_scrutiny(troth_job *job, bool enabled);

/* Makes the running and every later load or check of this job stop soon. What is decided can still
 * be read and reported. Safe in any thread and in a signal handler. */
void troth_cancel(troth_job *job);

/* ---- Loading. These settings apply to the loads that follow them, and are judged there. ---- */

/* Overrides a constant: "N=50". */
troth_status troth_define(troth_job *job, const char *definition);
/* A formula to check after the model's own properties. */
troth_status troth_add_property(troth_job *job, const char *formula);
/* Declarations to use in place of the MODEL.troth that stands beside a model's file. */
troth_status troth_add_declarations_file(troth_job *job, const char *path);
troth_status troth_add_declarations_text(troth_job *job, const char *name, const char *text,
                                         size_t length);
/* Lets `!include` read from a folder outside the model's project. */
troth_status troth_allow_includes(troth_job *job, const char *folder);
/* Of a file's diagrams, loads only the one with this name, or this number from 1. */
troth_status troth_select_diagram(troth_job *job, const char *name);
/* Keeps only the checks and properties that are named in this way. */
troth_status troth_select_result(troth_job *job, const char *name);

/* Adds a model for each diagram in a file, or the one model of an ISPL file. A diagram that is
 * refused does not keep the others out. `name` stands for the path in messages. */
troth_status troth_load_file(troth_job *job, const char *path);
troth_status troth_load_text(troth_job *job, const char *name, const char *bytes, size_t length);

/* ---- Errors and warnings, oldest first ---- */

typedef struct {
    bool is_error;
    const char *path; /* NULL: about no file */
    uint32_t line;    /* from 1; 0: about the whole file */
    uint32_t column;  /* from 1, in characters; 0: not known */
    const char *source_line;
    const char *message;
    const char *hint; /* may be NULL */
} troth_diagnostic;

size_t troth_diagnostic_count(const troth_job *job);
/* `index` must be in range. */
troth_diagnostic troth_diagnostic_at(const troth_job *job, size_t index);

/* ---- Models ---- */

size_t troth_model_count(const troth_job *job);
troth_model *troth_model_at(troth_job *job, size_t index);

const char *troth_model_file(const troth_model *model);
const char *troth_model_name(const troth_model *model);

typedef enum {
    TROTH_EVENT_EXPLORING,    /* the search for the reachable states begins */
    TROTH_EVENT_EXPLORED,     /* it has ended, and troth_model_states has its answer */
    TROTH_EVENT_DECIDING,     /* work on `result` begins; under a time limit, perhaps twice */
    TROTH_EVENT_DECIDED,      /* `result` has its verdict and trace, though not yet its notes */
    TROTH_EVENT_SCRUTINISING, /* see troth_set_scrutiny */
} troth_event;

/* Runs on a thread of the library's while troth_check waits. It may read the job, ask for text and
 * cancel. `result` is NULL for an event about the whole model. */
typedef void troth_listener(void *context, troth_event event, const troth_model *model,
                            const troth_result *result);

/* Decides the built-in checks and then the properties, once; a second call only repeats the status.
 * Whatever a limit or troth_cancel leaves undecided is unknown. `listener` may be NULL. */
troth_status troth_check(troth_model *model, troth_listener *listener, void *context);

/* The number of reachable states in decimal, or NULL if it is infinite or not known. */
const char *troth_model_states(const troth_model *model);

/* ---- Results: the checks, the properties in their order, then troth_add_property's ---- */

typedef enum { TROTH_UNKNOWN, TROTH_HOLDS, TROTH_FAILS } troth_verdict;

size_t troth_result_count(const troth_model *model);
const troth_result *troth_result_at(const troth_model *model, size_t index);
const troth_result *troth_result_named(const troth_model *model, const char *name);

const char *troth_result_name(const troth_result *result);
/* A property's formula as written; NULL for a built-in check. */
const char *troth_result_formula(const troth_result *result);
troth_verdict troth_result_verdict(const troth_result *result);
/* Sentences on what fails, or on why the verdict is unknown. */
const char *troth_result_finding(const troth_result *result, size_t index);
/* Sentences on vacuity and fairness. */
const char *troth_result_note(const troth_result *result, size_t index);
bool troth_result_is_vacuous(const troth_result *result);
/* A counterexample, or a witness if the result holds. It has been replayed. May be NULL. */
const troth_trace *troth_result_trace(const troth_result *result);

/* The job as a whole, as the command line's exit status: 2 if some input was refused, else 1 if
 * something fails, else 3 if something is unknown, else 0. */
int troth_exit_status(const troth_job *job);

/* ---- Traces ---- */

#define TROTH_NO_LOOP SIZE_MAX

typedef struct {
    const char *name;  /* "members", "outcome[2]", "Environment.light" */
    const char *value; /* "3", "true", "joined" */
} troth_value;

typedef struct {
    const char *agent;  /* "Slave[2]"; empty for a silent step or a joint action */
    const char *action; /* an action's first line, or words for any other step */
    size_t session;     /* from 1; 0 if the step belongs to no one session */
    bool is_silent;
    const troth_value *changes; /* to variables and commitments */
    size_t change_count;
} troth_step;

/* The variables and commitments at the start. Of a large community, only the sessions that the run
 * involves are given. */
const troth_value *troth_trace_start(const troth_trace *trace, size_t index);
size_t troth_trace_length(const troth_trace *trace);
const troth_step *troth_trace_step(const troth_trace *trace, size_t index);
/* The step that an infinite run returns to after its last, or TROTH_NO_LOOP. A run that stays in a
 * dead end has that stay as its last step, which is silent. */
size_t troth_trace_loop(const troth_trace *trace);

/* ---- Export ---- */

typedef enum {
    TROTH_EXPORT_ISPL, /* a diagram and its properties, for MCMAS */
    TROTH_EXPORT_DOT,  /* a diagram, for Graphviz */
    TROTH_EXPORT_SVG,  /* a picture; runs Graphviz's `dot` unless the file gives coordinates */
} troth_export_format;

/* Sets `*text`, to NULL after a failure. The job's limits apply. */
troth_status troth_export(troth_model *model, troth_export_format format, const char **text);

/* ---- Simulation ---- */

enum { TROTH_MAX_CHOICES = 10000 };

/* Starts a run in an initial state. The seed decides which, and every random step after it. */
troth_status troth_simulate(troth_model *model, uint64_t seed, troth_simulation **simulation);
/* Forgets the run, and draws an initial state anew. */
troth_status troth_restart(troth_simulation *simulation);

/* The steps that can be taken now, up to TROTH_MAX_CHOICES. They live until the run changes. */
size_t troth_choice_count(const troth_simulation *simulation);
const troth_step *troth_choice_at(const troth_simulation *simulation, size_t index);

/* Takes one of them. An index that is out of range takes none. */
troth_status troth_take(troth_simulation *simulation, size_t index);
/* Takes `count` steps at random, or fewer if it reaches a dead end. */
troth_status troth_wander(troth_simulation *simulation, size_t count);
/* Undoes `count` steps, or as many as there are. */
troth_status troth_go_back(troth_simulation *simulation, size_t count);

/* Replaces the run with as much of a saved trace as the model allows. `*obstacle` becomes NULL if
 * that is all of it, and otherwise says what is not possible. */
troth_status troth_replay_file(troth_simulation *simulation, const char *path,
                               const char **obstacle);

/* The run so far. It lives until the run changes. NULL when memory is short. */
const troth_trace *troth_simulation_trace(troth_simulation *simulation);

/* ---- Text. Each function returns NULL when memory is short; otherwise its text lives until the
 * next call in this section on the same job. Limits and troth_cancel do not apply. ---- */

typedef enum {
    TROTH_REPORT_TEXT,
    TROTH_REPORT_JSON,
    TROTH_REPORT_JUNIT,
    TROTH_REPORT_HTML, /* its pictures are made as for TROTH_EXPORT_SVG */
} troth_report_format;

/* All of the job's models. */
const char *troth_report(troth_job *job, troth_report_format format);

/* Whether text for people carries a terminal's colour codes. Off by default. */
void troth_set_colour(troth_job *job, bool enabled);
/* Whether text for people gives long runs and lists in full. Off by default. */
void troth_set_unabridged(troth_job *job, bool enabled);
/* Whether the JSON report lists how every label was read. Off by default. */
void troth_set_explaining(troth_job *job, bool enabled);

/* The parts of the text report, for showing results as they arrive. */
const char *troth_heading_text(const troth_model *model);
const char *troth_verdict_text(const troth_result *result);
const char *troth_details_text(const troth_model *model);
const char *troth_summary_text(troth_job *job);

/* The position, the message, the source line with a caret, and the hint. */
const char *troth_diagnostic_text(troth_job *job, size_t index);
/* How every label of a diagram was read. */
const char *troth_explanation_text(const troth_model *model);

typedef enum {
    TROTH_TRACE_TEXT,
    TROTH_TRACE_SAVED,    /* for troth_replay_file */
    TROTH_TRACE_SEQUENCE, /* a PlantUML sequence diagram */
} troth_trace_format;

const char *troth_trace_text(const troth_trace *trace, troth_trace_format format);
/* The state that a simulation is in, and the steps that it can take, numbered from 1. */
const char *troth_simulation_text(troth_simulation *simulation);

/* Replaces a file whole or not at all. Refuses to overwrite a file that the job has read. */
troth_status troth_write_file(troth_job *job, const char *path, const char *text);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
