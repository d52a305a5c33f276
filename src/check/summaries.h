/* A summary is a part of a session's event that reads other sessions: `forall p: vote[p] = yes`, or
 * `bid[winner]`. Read in place, it would make each of N moves depend on all N sessions. So its
 * value is kept in bits at the bottom, which are part of every state but add none. A move that can
 * change the value leaves them free, and the invariant then picks them. */
#ifndef TROTH_CHECK_SUMMARIES_H
#define TROTH_CHECK_SUMMARIES_H

#include "check/encode.h"

/* Its diagrams are valid until the caller releases them. */
typedef struct {
    StandIns stand_ins;
    DdList bits;  /* current copies */
    DdList reads; /* by bit: the cube of what its value depends on */
    Dd invariant;
} Summaries;

/* Adds their bits to the layout's state bits. */
Summaries summaries_find(Arena *arena, Layout *layout);

/* `writes`, and the summary bits that depend on them. */
Dd summaries_widen(DdKernel *kernel, const Summaries *summaries, Dd writes);

#endif
