/* Where each value of a system lives among the kernel's bits. */
#ifndef TROTH_CHECK_LAYOUT_H
#define TROTH_CHECK_LAYOUT_H

#include "bdd/dd.h"
#include "system/system.h"

/* A mark is a bit in each session, of which exactly one is set and none ever changes. One pass over
 * marked states does the work of a pass per session. */
typedef enum {
    MARK_FOCUS,    /* the session that a property is about */
    MARK_FAIRNESS, /* the session that a fairness condition, or a search for cycles, is about */
    MARK_KINDS,
} MarkKind;

/* A field is a number held in binary, counted from its lowest value; a pointer has a digit for each
 * session instead, and a broadcast its digits once for each. The first fields are the system's
 * slots; the two functions below number the others. */
size_t field_of_choice(const System *system, size_t component);
size_t field_of_marks(const System *system, size_t session);
size_t field_count(const System *system);
bool field_is_pointer(const System *system, size_t field);
/* 0 for a field that is unused or has one value. */
unsigned field_width(const System *system, size_t field);

typedef struct {
    uint32_t field;
    uint32_t weight; /* 0 is the least significant digit */
} Digit;
typedef LIST(Digit) DigitOrder;

/* Appends a field's digits, the most significant first. */
void digit_order_add(Arena *arena, const System *system, DigitOrder *order, size_t field);

/* The order that suits saturation: the last session on top and shared variables at the bottom. */
DigitOrder digit_order_by_session(Arena *arena, const System *system);

typedef struct {
    Arena *arena;
    const System *system;
    DdKernel *kernel;
    bool in_blocks;    /* each session is one of the kernel's blocks */
    DdRoots *roots;    /* live as long as the layout */
    DigitOrder digits; /* by bit; spare bits come after these */
    size_t *first;     /* by field: where its bits start in `bits`; one more entry ends the last */
    DdBit *bits;
    Dd state_bits; /* the cube of all slots */
    Dd mark_bits[MARK_KINDS];
    Dd one_mark[MARK_KINDS];

    /* Spare bits, which a formula borrows for its own state. */
    DdBitList bottom_spares;
    DdBitList spare_rows;       /* the first of session_count bits, one in each session */
    LIST(uint32_t) spare_homes; /* by bit, after the digits: its session */
    size_t *borrowed;           /* by session, and at 0 for the bottom */
    IndexList borrowers;        /* where `borrowed` is not 0 */
} Layout;

/* Makes a kernel with every digit of every field in `order`, top first. */
Layout *layout_new(Arena *arena, const System *system, DigitOrder order);

/* The same in the order by session, with a block for each where that suits the system. */
Layout *layout_by_session(Arena *arena, const System *system);
/* The number of bits for which dd_stack_bytes gives enough for any layout of the system. */
size_t layout_depth(const System *system);

/* Whether there are blocks, and `f` reads no session but the first. */
bool layout_can_copy(const Layout *layout, Dd f);
/* What such a diagram says of the first session, said of another. */
Dd layout_copy(const Layout *layout, Dd f, size_t session);

unsigned layout_width(const Layout *layout, size_t field);
DdBit layout_bit(const Layout *layout, size_t field, unsigned weight);
/* Where the digits that `session` should read start among a field's, and how many they are. */
typedef struct {
    unsigned first;
    unsigned count;
} DigitRange;
DigitRange field_digits_for(const System *system, size_t field, size_t session);

/* The number that a valuation gives a field, counted from 0. */
uint64_t layout_read(const Layout *layout, size_t field, const bool *valuation);
int64_t layout_value(const Layout *layout, size_t slot, const bool *valuation);
/* The state that a valuation encodes. */
int64_t *layout_state(const Layout *layout, Arena *arena, const bool *valuation);
/* The slot that a bit is a digit of, or NONE. */
size_t layout_slot_of(const Layout *layout, DdBit bit);
/* The session among whose bits this one lies, or 0. */
size_t layout_session_of(const Layout *layout, DdBit bit);

/* Marks exist only where there are several sessions. */
DdBit layout_mark(const Layout *layout, MarkKind kind, size_t session);
Dd layout_mark_bits(Layout *layout, MarkKind kind);
Dd layout_one_mark(Layout *layout, MarkKind kind);

/* The first sessions lie so near the bottom that their spare bits go there. */
enum { BOTTOM_SESSIONS = 2 };

/* A spare bit at the end of a session's bits or, for session 0, at the bottom. */
DdBit layout_borrow(Layout *layout, size_t session);
void layout_return_spares(Layout *layout);
/* What has been borrowed so far will never be lent again. */
void layout_retire_spares(Layout *layout);

#endif
