/* Fair cycles, by Emerson and Lei's fixpoint over the moves that can lie on a cycle. */
#ifndef TROTH_CHECK_FAIR_H
#define TROTH_CHECK_FAIR_H

#include "check/product.h"

/* A fair run meets the step condition `response` infinitely often, or is in `request` only finitely
 * often. If `per_session`, both read MARK_FAIRNESS, and that must hold for each marked session. */
typedef struct {
    Dd request;
    Dd response;
    bool per_session;
} Condition;
typedef LIST(Condition) ConditionList;

typedef struct {
    Labels *labels;
    Moves *moves; /* those on cycles */
    ConditionList conditions;
    PieceList *responses; /* by condition */
} FairSearch;

FairSearch fair_search_new(Arena *arena, Labels *labels, Moves *moves, ConditionList conditions);

/* A subset of `within` that holds every fair cycle inside it. By the search's moves each of its
 * states has a successor in it, and each of its terminal components is fair. */
Dd fair_core(const FairSearch *search, Dd within);

/* The states of `within` from which `moves`, of which the search was made, lead to its core. */
Dd fair_approaches(const FairSearch *search, Moves *moves, Dd core, Dd within);

/* The states from which a fair run stays in `within` for ever. */
Dd fair_states(Labels *labels, Moves *moves, ConditionList conditions, Dd within);

#endif
