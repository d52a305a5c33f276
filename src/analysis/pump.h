/* Runs that prove a diagram unbounded. */
#ifndef TROTH_ANALYSIS_PUMP_H
#define TROTH_ANALYSIS_PUMP_H

#include "protocol/protocol.h"

/* The steps of a run from `first` up to `end` can be repeated for ever. Each round leaves the
 * variables as they were and adds tokens to `places`. */
typedef struct {
    size_t first;
    size_t end;
    IndexList places;
} Pump;

/* Looks for the earliest pump in a finite run of a protocol whose counters do not saturate. */
bool pump_find(Arena *arena, const Protocol *protocol, const Trace *trace, Pump *pump);

/* The first `length` steps of a run, in another encoding of the same net that has room for them.
 * It has no remarks. */
Trace *pump_carry_over(Arena *arena, const Protocol *from, const Trace *trace, size_t length,
                       const Protocol *to);

#endif
