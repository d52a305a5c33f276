/* What one concrete run shows about a formula. It follows the definitions and shares no code with
 * the engine, whose traces it checks. */
#ifndef TROTH_ANALYSIS_TIMELINE_H
#define TROTH_ANALYSIS_TIMELINE_H

#include "base/map.h"
#include "system/trace.h"

/* The truth values that a run can stand as evidence for. It is evidence for neither where it ends
 * too soon. It passes for both where a nested quantifier or knowledge operator decides, and neither
 * the run nor its remarks tell. */
typedef enum { SHOWS_NEITHER, SHOWS_TRUE, SHOWS_FALSE, SHOWS_EITHER } Shown;

/* A lasso is unrolled until the past repeats too. A finite run has a position for each state, and
 * a last one for all that may follow. Either way, the last position is followed by `repeat`. */
typedef struct {
    Arena *arena;
    const System *system;
    const Trace *trace;
    size_t length;
    size_t repeat;
    int64_t *state;
    Map known;
    LIST(const Shown *) values;
} Timeline;

/* For `formula` and its parts, with `self` as the trace's session. */
Timeline *timeline_new(Arena *arena, const System *system, const Trace *trace, const Expr *formula);

/* One value for each position. */
const Shown *timeline_shows(Timeline *run, const Expr *formula);

size_t timeline_next(const Timeline *run, size_t position);

/* The step that starts at a position, or nullptr. */
const Step *timeline_step(const Timeline *run, size_t position);

#endif
