/* libtroth in MCMAS's clothes: one ISPL file in, and the lines and files of MCMAS 1.3.0 out. */
#ifndef TROTH_MCMAS_H
#define TROTH_MCMAS_H

#include <troth/troth.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
    TROTH_ATL_FAIR_OUTCOMES,    /* the default, and -atlk 1 */
    TROTH_ATL_ENFORCE_FAIRNESS, /* -atlk 0 */
    TROTH_ATL_UNIFORM,          /* -atlk 2 */
} troth_atl_reading;

/* Only `path` and `write` are required, and `read_line` if `simulates`. */
typedef struct {
    const char *path;
    int verbosity;             /* -v */
    bool is_quiet;             /* -q */
    bool shows_statistics;     /* -u */
    bool finds_deadlock;       /* -k */
    bool finds_overflow;       /* -a */
    bool prints_traces;        /* -c 1 or 3 */
    bool saves_traces;         /* -c 2 or 3 */
    bool exports_model;        /* -exportmodel */
    const char *folder;        /* -p */
    bool simulates;            /* -s */
    bool equal_enums_only;     /* -n */
    troth_atl_reading reading; /* -atlk */
    bool is_uniform;           /* -uniform */
    const char *uniform_group; /* -ufgroup */

    /* Both run on a thread of the library's. `read_line` returns false at the end of the input. */
    void (*write)(void *context, bool is_error, const char *text);
    bool (*read_line)(void *context, char *line, size_t size);
    void *context;
} troth_mcmas_options;

/* Returns the exit status: 0 whatever the verdicts, and as in MCMAS also if the file cannot be
 * opened; 255 if the model is refused; 1 if a file cannot be written; 3 if one of the job's limits
 * is reached. */
int troth_run_as_mcmas(troth_job *job, const troth_mcmas_options *options);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
