/* One run in MCMAS's manner. */
#ifndef TROTH_API_MCMAS_H
#define TROTH_API_MCMAS_H

#include "report/mcmas.h"

#include <troth/mcmas.h>

typedef enum { PHASE_OPENING, PHASE_PARSING, PHASE_TYPING, PHASE_CHECKING } McmasPhase;

typedef struct {
    troth_job *job;
    const troth_mcmas_options *options;
    Arena *arena;
    Text output; /* not yet passed on */
    McmasPhase phase;
    double started;
    size_t diagnostics_shown;
    bool failed_to_write;

    const IsplModel *model;
    System system; /* the model's, with the reading of ATL that was asked for */
    StringList echoes;
} McmasRun;

/* Passes the output on. It is due before anything that may take long or stop. */
void mcmas_flush(McmasRun *run);

/* The dialogue of -s. */
void mcmas_simulate(McmasRun *run);

#endif
