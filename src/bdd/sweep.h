/* Passes over a set that apply each group of events at its top bit. For use inside operations. */
#ifndef TROTH_BDD_SWEEP_H
#define TROTH_BDD_SWEEP_H

#include "bdd/moves.h"

typedef enum { SWEEP_SATURATE, SWEEP_STEP } SweepKind;

typedef struct {
    DdKernel *kernel;
    const DdEvents *events;
    DdDirection direction;
} Sweep;

/* Takes over the kernel's memo of closures, whose results stay if the last sweep was the same. */
Sweep sweep_start(DdEvents *events, SweepKind kind, DdDirection direction);

/* The part of the image of `set` that lies in `within`. */
Dd image(DdKernel *kernel, DdDirection direction, Dd set, Move move, Dd within);

/* The union of the images under the groups from `group` on. */
Dd sweep_step(const Sweep *sweep, Dd set, const Group *group);

/* The same as `image`, then closed inside `within` under the groups from `group` on. If `set` is
 * known to be closed under them inside some set, `closed_in` is that one, and otherwise false.
 * It may collect, so the operands, and all else that the caller needs, must be held. */
Dd sweep_fire(const Sweep *sweep, Dd set, Move move, Dd within, Dd closed_in, const Group *group);

#endif
