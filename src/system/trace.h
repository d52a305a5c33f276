/* A run of a system, as evidence for a verdict. */
#ifndef TROTH_SYSTEM_TRACE_H
#define TROTH_SYSTEM_TRACE_H

#include "system/system.h"

typedef struct {
    size_t slot;
    int64_t value;
} Change;
typedef LIST(Change) ChangeList;

typedef struct {
    size_t event;          /* NONE in a synchronous system, and where a dead end repeats */
    size_t session;        /* 0 unless the event is per session */
    const size_t *actions; /* synchronous: each component's choice, NONE if it has no actions */
    ChangeList changes;    /* only the slots whose value changes */
} Step;
typedef LIST(Step) StepList;

typedef struct Trace Trace;

typedef enum {
    REMARK_VALUE,      /* `formula` has truth value `holds` here */
    REMARK_BRANCH,     /* so it has, because of `branch`, which starts in this state */
    REMARK_LOOK_ALIKE, /* so it has, because `agent` cannot tell this state from the one that
                          `branch`, a run from an initial state, reaches after `branch_at` steps */
    REMARK_STRATEGY,   /* so it has, as the coalition wins, or cannot help losing, in `branch` */
} RemarkKind;

/* Why the run matters, at the state that it reaches after `at` steps. */
typedef struct {
    RemarkKind kind;
    size_t at;
    const Expr *formula;
    bool holds;
    size_t agent; /* or NONE */
    size_t agent_session;
    const Trace *branch;
    size_t branch_at;
} Remark;

struct Trace {
    const int64_t *start;
    StepList steps;
    /* NONE for a finite run. Otherwise the last step leads to the state in which step `loop`
     * starts. A run that ends by repeating a dead end has that repetition as its last step. */
    size_t loop;
    size_t session; /* what `self` means in the formula; 0 if it has none */
    LIST(Remark) remarks;
};

/* The first `at` steps of `run`, and then those of `branch`. It has no remarks. */
Trace trace_continued(Arena *arena, const Trace *run, size_t at, const Trace *branch);

#endif
