/* Events in the form that images use.
 *
 * A move is a relation over the current value of each bit and whether the bit flips, which takes
 * the level of the next copy. Where that level is skipped the bit stays as it is, so DD_TRUE is
 * the identity. One handle thus says both what an event does and what it leaves alone: events that
 * write different bits unite at no extra cost, and those that end alike share their ends.
 *
 * At a block, a move is a union of clauses, each a move over the columns together with a move of
 * what lies below. The list of clauses names no block, so blocks that behave alike share it.
 *
 * Moves live among the other nodes, but only the functions here understand them, and reordering
 * discards them. */
#ifndef TROTH_BDD_MOVES_H
#define TROTH_BDD_MOVES_H

#include "bdd/blocks.h"
#include "bdd/events.h"

typedef Dd Move;

typedef struct {
    Move stay;
    Move flip;
} Fates;

/* What remains of a move, whose top is not above it, on either side of a flip's level. */
ALWAYS_INLINE Fates fates_at(const DdKernel *kernel, Move move, Level level)
{
    const Node *node = &kernel->nodes[move >> 1];
    if (node->level != level)
        return (Fates){move, DD_FALSE};
    return (Fates){node->low ^ (move & 1), node->high ^ (move & 1)};
}

/* The moves by which an image comes to have each value of a bit. */
typedef struct {
    Fates low;
    Fates high;
} Arrivals;

ALWAYS_INLINE Arrivals arrivals_at(const DdKernel *kernel, Move move, Level top,
                                   DdDirection direction)
{
    if (level_of(kernel, move) > top + 1)
        return (Arrivals){{move, DD_FALSE}, {move, DD_FALSE}};
    Branches values = branches_at(kernel, move, top);
    Fates low = fates_at(kernel, values.low, top + 1);
    Fates high = fates_at(kernel, values.high, top + 1);
    if (direction == DD_BACKWARD)
        return (Arrivals){low, high};
    return (Arrivals){{low.stay, high.flip}, {high.stay, low.flip}};
}

/* The level of its first block, or of the current copy of its first bit. */
ALWAYS_INLINE Level top_of_move(const DdKernel *kernel, Move move)
{
    return is_constant(move) ? CONSTANT_LEVEL : current_level(level_of(kernel, move));
}

typedef struct {
    Move local;
    Move lower;
} Clause;

/* A list of clauses, sorted by `lower`. Those with the same `lower` make a run, which is only
 * roughly sorted by the top of `local`: a union may have a lower top than its parts. */
typedef Dd Clauses;
#define NO_CLAUSES DD_FALSE

ALWAYS_INLINE Clause first_clause(const DdKernel *kernel, Clauses clauses)
{
    Node pair = node_of(kernel, node_of(kernel, clauses).low);
    return (Clause){pair.low, pair.high};
}

ALWAYS_INLINE Clauses next_clause(const DdKernel *kernel, Clauses clauses)
{
    return node_of(kernel, clauses).high;
}

ALWAYS_INLINE Clauses next_run(const DdKernel *kernel, Clauses clauses)
{
    Move lower = first_clause(kernel, clauses).lower;
    do
        clauses = next_clause(kernel, clauses);
    while (clauses != NO_CLAUSES && first_clause(kernel, clauses).lower == lower);
    return clauses;
}

/* A move apart from its top: at a block its clauses, and otherwise the move itself. */
typedef Dd Body;

ALWAYS_INLINE Move move_at(DdKernel *kernel, Level top, Body body)
{
    return is_block(kernel, top) ? table_intern(kernel, top, body, DD_FALSE) : body;
}

/* DD_FALSE if the event cannot fire. */
Body body_of_event(DdKernel *kernel, DdEvent event, Level *top);
Move move_of_event(DdKernel *kernel, DdEvent event);
/* DD_FALSE if the union would be much larger than its parts, which at a block it never is. */
Body try_unite_bodies(DdKernel *kernel, Level top, Body a, Body b);

/* The events that have one top. */
typedef struct {
    Level top;
    uint32_t first_event; /* in `sorted`; the next group's is the end */
    uint32_t first_move;  /* in `merged`; likewise */
} Group;

/* A group's events are united by halves, as far as that keeps them small. */
struct DdEvents {
    DdKernel *kernel;
    size_t count;
    DdEvent *given;
    DdRoots *roots; /* of the moves */

    /* The rest is worked out on first use, and again when the order has changed. */
    bool arranged;
    uint64_t order;
    uint64_t first_sweep;
    Body *bodies;   /* of each event as given */
    Ranked *sorted; /* the events that can fire, by top */
    Body *unions;   /* at the middle of each range of `sorted` that is halved; false if too large */
    Body *merged;   /* the largest unions */
    Group *groups;  /* and after them one whose top is CONSTANT_LEVEL */
    bool can_idle;  /* some event is the identity, and so in no group */
};

void events_arrange(DdEvents *events);

/* The union of a range of `sorted` that comes of halving a group, or DD_FALSE. */
static inline Body events_union(const DdEvents *events, size_t first, size_t end)
{
    if (end - first == 1)
        return events->bodies[events->sorted[first].item];
    return events->unions[(first + end) / 2];
}

#endif
