/* The transition relation of a synchronous system: a conjunction of factors over the state, the
 * components' choices and the next state. */
#ifndef TROTH_CHECK_SYNCHRONOUS_H
#define TROTH_CHECK_SYNCHRONOUS_H

#include "base/map.h"
#include "check/effort.h"
#include "check/model.h"
#include "check/thresholds.h"

/* A protocol or an update. */
typedef struct {
    Dd relation;
    Dd writes;  /* the cube of the bits whose next copies it fixes */
    Dd idle;    /* the relation that would leave those bits as they are */
    Dd blocked; /* where an update yields nothing */
    bool is_update;
    size_t place; /* of its own topmost field, in the order that the layout was made with */
} Factor;

typedef LIST(DdEvent) EventList;
typedef struct Lines Lines;

/* The diagrams live as long as the layout. */
struct Synchronous {
    Layout *layout;
    DdKernel *kernel;
    LIST(Factor) factors;  /* by place; never empty */
    LIST(Lines *) pending; /* large updates that are no factors yet */
    Dd *frames;            /* by variable that is written: it keeps its value */
    Dd *protocols;         /* by component: its allowed choices */
    Dd written;            /* the cube of the bits that some update may change */
    Dd unchanged;          /* each of those keeps its value */
    Dd all_can_choose;
    bool never_blocks; /* in a reachable state, every allowed joint action has an outcome */
    EventList cases;   /* see synchronous_cases */
    uint64_t work_to_explore;
    bool resists_joining; /* relation_moves_within has failed once */
    Sifter sifter;

    Map coalition_by_members;
    LIST(struct Coalition *) coalitions;
};

/* Leaves large updates pending. Until there are none, only synchronous_steps_from applies. */
Synchronous *synchronous_encode(Layout *layout);
/* Makes factors of the pending updates. It may be stopped and called again. */
void synchronous_complete(Synchronous *synchronous);

/* The relation, with every choice, from these states alone. */
Dd synchronous_steps_from(Synchronous *synchronous, Dd states);
/* Replaces every factor and pending update by `steps`, those from all of the `reachable` states. */
void synchronous_confine(Synchronous *synchronous, Dd reachable, Dd steps);

/* A field's top bit, or NONE if it has none. */
size_t synchronous_place_of(const Layout *layout, size_t field);

/* The component whose choice a bit is a digit of, or NONE. */
size_t synchronous_chooser_of(const Synchronous *synchronous, DdBit bit);

/* The states in which some allowed joint action meets a condition. */
Dd synchronous_some_choice(Synchronous *synchronous, Dd condition);

/* A joint action that leads from `before` to `after` and meets `wanted`, a set of choices. */
const size_t *synchronous_actions(Synchronous *synchronous, Arena *arena, const bool *before,
                                  const bool *after, Dd wanted);

/* Whether no protocol and no update can leave one of these states without an outcome. */
bool synchronous_never_blocks(Synchronous *synchronous, Dd states);

/* ---- synchronous_updates.c ---- */

Lines *lines_new(Arena *parent, Synchronous *synchronous, const Update *update);
void lines_free(Lines *lines);
/* `moves` conjoined with the update. Lines that none of them enables cost only their guards. */
Dd lines_applied(Lines *lines, Dd moves);
Factor lines_factor(Lines *lines);

/* ---- synchronous_relation.c ---- */

typedef struct Relation Relation;

/* Joins neighbouring factors into clusters of at most `limit` nodes, and quantifies each choice
 * that only one cluster reads, unless its component is marked in `kept`, which may be nullptr. The
 * result lives as long as `arena`. */
Relation *relation_new(Arena *arena, Synchronous *synchronous, const bool *kept, size_t limit);
/* The same relation in larger clusters. */
Relation *relation_coarsened(Arena *arena, const Relation *fine, size_t limit);

/* Whether it is one diagram, which is then stored in `*whole`. */
bool relation_is_whole(const Relation *relation, Dd *whole);

/* A JointImage of a Relation. A forward image may start from a set that reads the kept choices, and
 * a backward one gives such a set. */
Dd relation_image(void *context, DdDirection direction, Dd set, Dd care);

/* Its steps from these states, as one diagram if that takes no more work than exploring did. */
Moves *relation_moves_within(Relation *relation, Dd states);

/* ---- synchronous_cases.c ---- */

/* The relation as a union of local ones, or none if no field lays such a structure bare. Each obeys
 * the protocols of the choices that it reads, and leaves the other choices open. */
EventList synchronous_cases(Synchronous *synchronous);

/* ---- synchronous_moves.c. The results live as long as the layout. ---- */

/* The cases, with the choices quantified that are not marked in `kept`, which may be nullptr. */
Moves *synchronous_moves_by_case(Synchronous *synchronous, const bool *kept);

/* A whole relation without choices, split into moves that each leave alone, and ignore, as much of
 * the top of the order as they can. */
Moves *synchronous_moves_by_level(Synchronous *synchronous, Dd whole);

Moves *synchronous_single_move(Synchronous *synchronous, Dd whole);

#endif
