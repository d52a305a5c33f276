/* A trace in the words of its model, whatever language that came from. Every report of a run is
 * written from this. */
#ifndef TROTH_REPORT_STORY_H
#define TROTH_REPORT_STORY_H

#include "protocol/protocol.h"
#include "system/trace.h"

/* What the words come from. */
typedef struct {
    const System *system;
    const Protocol *protocol; /* nullptr for ISPL */
} Setting;

/* A variable or a commitment, with its value. */
typedef struct {
    const char *name; /* "outcome[2]" */
    const char *value;
    size_t slot;
    bool is_commitment; /* "true" once it has been made */
} Fact;
typedef LIST(Fact) FactList;

/* One agent's part in a joint action. */
typedef struct {
    const char *agent;
    const char *action;
} Move;

/* Where the tokens of one session rest. */
typedef struct {
    size_t session;
    HoldingList holdings;
} Whereabouts;
typedef LIST(Whereabouts) WhereaboutsList;

typedef struct {
    const Step *step;
    const char *agent; /* "" if there is none; all that move, in a joint action */
    const char *action;
    size_t session;     /* 0 outside a community, and for a step of all sessions */
    bool names_session; /* `agent` says which session it is */
    bool is_silent;
    bool is_stay; /* a dead end repeats */
    size_t node;  /* of the diagram, or NONE */
    Position position;
    const char *addressee; /* the other party to the first commitment that it acts on, or nullptr */
    LIST(Move) moves;
    FactList changes;
    WhereaboutsList tokens; /* afterwards, of the sessions in which they moved */
} StoryStep;

typedef struct Story Story;

typedef struct {
    const Remark *remark;
    const char *formula; /* as the user wrote it; nullptr if the user did not */
    const char *agent;   /* or nullptr */
    const char *text;    /* a sentence without its full stop */
    const Story *branch; /* or nullptr */
} StoryRemark;

/* What follows the last step. */
typedef enum { ENDING_OPEN, ENDING_LOOP, ENDING_FINAL, ENDING_DEADLOCK } Ending;

struct Story {
    Setting setting;
    const Trace *trace;
    bool has_community;
    IndexList sessions; /* those that the run involves, or all of a small community */
    FactList start;
    LIST(StoryStep) steps;
    Ending ending;
    size_t pump_start;         /* see Result; story_tell leaves it NONE */
    LIST(StoryRemark) remarks; /* in the order of the steps */
};

/* `formula` is what the trace is evidence about, or nullptr. */
Story *story_tell(Arena *arena, Setting setting, const Trace *trace, const Expr *formula);

/* All but where the tokens are afterwards. */
StoryStep story_step(Arena *arena, Setting setting, const Step *step);

Fact story_fact(Arena *arena, Setting setting, size_t slot, int64_t value);

/* Whether the slot holds something that the user named. */
bool story_shows_slot(const System *system, size_t slot);

/* ENDING_OPEN, unless the state has no step. */
Ending story_ending_in(Arena *arena, Setting setting, const int64_t *state);

/* "open", "loop", "final" or "deadlock". */
const char *story_ending_name(Ending ending);

/* "x = 3" or "join made". */
const char *story_fact_text(Arena *arena, const Fact *fact);

#endif
