/* A transition relation, as the algorithms of the logic see it.
 *
 * Sets may read bits that the relation knows nothing of; a step leaves those as they are. */
#ifndef TROTH_CHECK_MOVES_H
#define TROTH_CHECK_MOVES_H

#include "bdd/events.h"

/* Something that must hold of every step, over the current copies of any bits and the next copies
 * of the bits that it writes. It is how a formula adds state of its own to a system. */
typedef struct {
    DdEvent event;
    Dd idle; /* the relation that would leave the written bits as they are */
    /* A move that no label names, and that writes none of this cube, may be taken as idle.
     * DD_FALSE: there is no such exemption. */
    Dd watches;
} Rule;
typedef LIST(Rule) RuleList;
#define RULE_NEVER_IDLE UINT32_MAX

/* One event of one session, or with `event` NONE the repetition of a dead end. */
typedef struct {
    DdEvent transition;
    Dd enabled; /* exactly where the system's event can happen, whatever rules were added */
    size_t event;
    uint32_t session;
    bool on_cycle; /* false: no run takes it infinitely often */
} Move;
typedef LIST(Move) MoveList;

/* The image of a set under a relation that is not a union of local events. A result need only be
 * right on the reachable states in `care`. */
typedef Dd JointImage(void *context, DdDirection direction, Dd set, Dd care);

/* Either a list of moves, which saturation applies to, or a joint image preceded by rules. */
typedef struct Moves Moves;
struct Moves {
    Arena *arena;
    DdKernel *kernel;
    MoveList list; /* sorted by event, then by session */
    JointImage *joint;
    void *context;
    RuleList rules;

    /* Made on first use. */
    DdEvents *events;
    Moves *cyclic;
};

/* The list is not copied. Its diagrams stay valid until `arena` is freed. */
Moves *moves_of_list(Arena *arena, DdKernel *kernel, MoveList list);
Moves *moves_of_joint(Arena *arena, DdKernel *kernel, JointImage *image, void *context);

/* The index of the first move that is not before this one in the list. */
size_t moves_find(const Moves *moves, size_t event, size_t session);

/* The part that can happen infinitely often. */
Moves *moves_on_cycles(Moves *moves);

/* The moves of the list as the kernel's events, with the same indexes. */
DdEvents *moves_events(Moves *moves);

/* The successors or predecessors of `set` that lie in `within`. */
Dd moves_image(Moves *moves, DdDirection direction, Dd set, Dd within);

/* The least superset of `set` that holds its images as far as they lie in `within`, which contains
 * `set`. */
Dd moves_closure(Moves *moves, DdDirection direction, Dd set, Dd within);

/* The image under a joint relation's rules alone. Backward, it follows any image of the system. */
Dd moves_rule_image(const Moves *moves, DdDirection direction, Dd set);

#endif
