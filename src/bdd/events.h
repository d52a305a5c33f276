/* Images, closures and paths under a union of local relations. */
#ifndef TROTH_BDD_EVENTS_H
#define TROTH_BDD_EVENTS_H

#include "bdd/dd.h"

/* Bits outside `writes` keep their values, and `relation` reads no next copy of them. A written
 * bit whose next copy the relation leaves open takes either value. */
typedef struct {
    Dd relation;
    Dd writes; /* a cube of current copies */
} DdEvent;

/* The successors or predecessors of `set`, in one pass that ends below the event's last bit. */
Dd dd_image(DdKernel *kernel, DdEvent event, DdDirection direction, Dd set);

/* Events arranged by their top bit. They stay valid, across sifting and added bits, until `arena`
 * is freed; it is the kernel's arena or a descendant. */
typedef struct DdEvents DdEvents;
DdEvents *dd_events_new(DdKernel *kernel, Arena *arena, const DdEvent *events, size_t count);

/* The union of every event's image, in one pass over `set`. */
Dd dd_step(DdEvents *events, DdDirection direction, Dd set);

/* The least superset of `set` that holds each of its images as far as they lie in `within`, which
 * contains `set`. */
Dd dd_saturate(DdEvents *events, DdDirection direction, Dd set, Dd within);

typedef struct {
    size_t event; /* its index as given to dd_events_new */
    DdBitList flipped;
} DdPathStep;
typedef LIST(DdPathStep) DdPath;

/* Leads `valuation`, a state in `within` with a value for every bit, along states of `within` to
 * one of `target`, and appends the steps to `path`. Returns false, changing nothing, if there is no
 * such path. It follows saturation, at about its cost. An event is used only where those below it
 * in the order do not suffice, so parts of the system that have no bearing on the target stay idle.
 */
bool dd_short_path(DdEvents *events, Dd target, Dd within, bool *valuation, Arena *arena,
                   DdPath *path);

#endif
