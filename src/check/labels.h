/* Conditions on steps. Each EXPR_STEP is a spare bit, its label, so a step condition is a diagram
 * over state bits and labels. No set of states holds a label: each move replaces them by what it
 * does, which leaves the moves that a condition says nothing about exactly as they were. */
#ifndef TROTH_CHECK_LABELS_H
#define TROTH_CHECK_LABELS_H

#include "base/map.h"
#include "base/text.h"
#include "check/encode.h"
#include "check/moves.h"

/* The events that have each tag. */
typedef struct {
    Map by_tag;
    LIST(IndexList) events;
} TagIndex;

TagIndex tag_index_new(Arena *arena, const System *system);

typedef struct {
    DdBit bit;
    const Expr *step;
    Session session; /* ignored unless the step is per session */
} Label;

/* Start one with the first three members. Its bits are borrowed from the layout. */
typedef struct {
    Arena *arena;
    Layout *layout;
    const TagIndex *tags;
    LIST(Label) list;
    Map by_meaning;
    Map by_bit;
} Labels;

/* A copy that can grow without changing the original. */
Labels labels_extending(Arena *arena, const Labels *original);

/* The value of an EXPR_STEP. */
Dd labels_encode(Labels *labels, const Encoder *encoder, const Expr *step);

/* The cube of the labels that a condition reads. */
Dd labels_in(Labels *labels, Dd condition);

/* Appends bytes that say what the labels in a condition mean. */
void labels_describe(Labels *labels, Dd condition, Text *meaning);

/* What is left of a condition when this step is the next. */
Dd labels_apply(Labels *labels, Dd condition, size_t event, size_t session);

/* What is left of a condition for one move: `marked` where the move's session bears the mark that
 * the condition asks about, and `unmarked` elsewhere. */
typedef struct {
    size_t move;
    Dd mark;
    Dd marked;
    Dd unmarked;
} MoveCase;

typedef struct {
    LIST(MoveCase) cases; /* in the order of the moves */
    Dd otherwise;         /* for every move without a case */
} MoveCases;

/* Takes time in the number of moves that the labels name. */
MoveCases labels_cases(Labels *labels, Arena *arena, const Moves *moves, Dd condition);

/* A condition on the labels among `bits` that every move meets. */
Dd labels_possible(Labels *labels, const Moves *moves, Dd bits);

#endif
