/* The counts of tokens while a step runs on a state that is not known. Whenever the step needs to
 * know whether a place holds a token, the ledger takes an answer from a list and notes what that
 * implies. Running again with each other list of answers gives every variant of the step. */
#ifndef TROTH_PROTOCOL_LEDGER_H
#define TROTH_PROTOCOL_LEDGER_H

#include "protocol/net.h"

typedef struct {
    Arena *scratch;
    Diagnostics *diagnostics;
    const Flow *flow;
    bool from_nothing; /* every place is known to be empty before the step */

    /* What the run in hand needs and does. The lists are reused from run to run. */
    size_t source;
    PlaceUseList uses;
    ClauseList clauses;

    LIST(bool) answers;
    size_t answers_used;
    size_t run;         /* counts runs, so that the tables below need no clearing */
    size_t *used_in;    /* by station: the last run that gave it a use */
    size_t *use_index;  /* by station */
    size_t *started_in; /* by area: the last run in which it began with no tokens */
    IndexList candidates;
    size_t work;
} Ledger;

typedef enum { EITHER, YES, NO } Wanted;

Ledger ledger_new(Arena *scratch, Diagnostics *diagnostics, const Flow *flow);

/* Starts a run of a step that moves the token in `source`, which may be NONE. */
void ledger_begin(Ledger *ledger, size_t source);
/* Moves on to the next list of answers. False after the last, when a new step may begin. */
bool ledger_next_variant(Ledger *ledger);
/* Refuses the diagram once its steps have taken too much work in all. */
void ledger_spend(Ledger *ledger, size_t work);

/* nullptr if the run has not touched the place. */
const PlaceUse *ledger_find(const Ledger *ledger, size_t place);
/* Valid until another place is touched. */
PlaceUse *ledger_use(Ledger *ledger, size_t place);

bool ledger_surely_holds(const Ledger *ledger, size_t place);
/* Whether a token that was there before the step may still be, beyond those that it counts on. */
bool ledger_may_hold(const Ledger *ledger, size_t place);
/* Whether any of the places holds a token now. Where that is open, the answer is `wanted`. */
bool ledger_any_holds(Ledger *ledger, IndexList places, Wanted wanted);
bool ledger_holds(Ledger *ledger, size_t place, Wanted wanted);
/* The realm holds no token now. */
void ledger_note_idle(Ledger *ledger, size_t realm);

/* These also empty what lapses with the place. Taking needs the place to hold a token. */
void ledger_take(Ledger *ledger, size_t place);
void ledger_clear(Ledger *ledger, size_t place);
void ledger_clear_all(Ledger *ledger, IndexList places);

#endif
