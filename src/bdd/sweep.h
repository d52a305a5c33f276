/* Passes over a set that apply each group of events at its top. For use inside operations. */
#ifndef TROTH_BDD_SWEEP_H
#define TROTH_BDD_SWEEP_H

#include "bdd/moves.h"

typedef enum { SWEEP_CLOSURE, SWEEP_STEP } SweepKind;

typedef struct {
    DdKernel *kernel;
    DdDirection direction;
    const Group *groups;
    const Body *merged;
    bool can_idle;
    Memo *memo;   /* for results at the top of a group, which are dear to lose */
    uint32_t tag; /* for the others, in the cache */
} Sweep;

/* What the last sweep remembered stays if this one is the same. */
Sweep sweep_start(DdEvents *events, SweepKind kind, DdDirection direction);

/* Above its top, `group` is the first one below `top`, so the key need not name it. */
ALWAYS_INLINE Dd sweep_find(const Sweep *sweep, Key key, Level top, const Group *group)
{
    return top == group->top ? memo_find(sweep->memo, key, group->first_event)
                             : cache_find(sweep->kernel, key, sweep->tag);
}

ALWAYS_INLINE Dd sweep_store(const Sweep *sweep, Key key, Level top, const Group *group, Dd result)
{
    return top == group->top
               ? memo_store(sweep->kernel, sweep->memo, key, group->first_event, result)
               : cache_store(sweep->kernel, key, sweep->tag, result);
}

/* The part of the image of `set` that lies in `within`. */
Dd move_image(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within);
/* The same for all the moves of a group. */
Dd group_image(const Sweep *sweep, Dd set, Dd within, const Group *group);
/* A step takes the block into `reached`, and `source` below it by `lower`. Returns what that makes
 * of the piece's first child, inside its second, and in which `part` of it; NO_DD if no more. */
Dd piece_with_image(DdKernel *kernel, DdDirection direction, Piece piece, Dd reached, Dd source,
                    Move lower, Dd *part);
/* The union of the images under all the groups. */
Dd sweep_step(const Sweep *sweep, Dd set);

/* Closes `set` inside `within`, which contains it, under the groups from `group` on. It may
 * collect, so the operands, and all else that the caller needs, must be held. */
Dd sweep_closure(const Sweep *sweep, Dd set, Dd within, const Group *group);

/* The step and the closure of a label under the local moves of the run that starts `clauses`. */
Dd label_step(DdKernel *kernel, DdDirection direction, Dd label, Clauses clauses);
Dd label_closure(DdKernel *kernel, DdDirection direction, Dd label, Dd within, Clauses clauses);

#endif
