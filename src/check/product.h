/* Transition relations derived from another by conditions on its steps. */
#ifndef TROTH_CHECK_PRODUCT_H
#define TROTH_CHECK_PRODUCT_H

#include "check/labels.h"

/* The steps that obey every rule. A rule's relation may read labels. */
Moves *moves_obeying(Arena *arena, Labels *labels, Moves *moves, const Rule *rules, size_t count);

/* Steps by one of `moves` from one of `sources`. */
typedef struct {
    Dd sources;
    Moves *moves;
} Piece;
typedef LIST(Piece) PieceList;

/* The steps that meet a condition, as pieces whose moves stay local whatever states it reads. */
PieceList moves_meeting(Arena *arena, Labels *labels, Moves *moves, Dd condition);

/* The states of `within` from which some piece leads into `set`. */
Dd pieces_into(DdKernel *kernel, PieceList pieces, Dd set, Dd within);

/* The moves of the marked session, and those of no session. */
Moves *moves_of_marked(Arena *arena, Layout *layout, const Moves *moves, MarkKind mark);

#endif
