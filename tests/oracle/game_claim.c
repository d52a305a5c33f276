/* The definitions of ISPL's logics. Every set of states here lies within `in_runs`. */
#include "oracle/game_space.h"

#include <string.h>

static bool *empty_set(const GameSpace *space)
{
    return ARENA_ARRAY(space->arena, bool, space->states.count);
}

static const bool *outside(const GameSpace *space, const bool *set)
{
    bool *rest = empty_set(space);
    for (size_t state = 0; state < space->states.count; state++)
        rest[state] = space->in_runs[state] && !set[state];
    return rest;
}

static const bool *both(const GameSpace *space, const bool *left, const bool *right)
{
    bool *common = empty_set(space);
    for (size_t state = 0; state < space->states.count; state++)
        common[state] = left[state] && right[state];
    return common;
}

static const bool *either(const GameSpace *space, const bool *left, const bool *right)
{
    return outside(space, both(space, outside(space, left), outside(space, right)));
}

static bool same_set(const GameSpace *space, const bool *left, const bool *right)
{
    return memcmp(left, right, space->states.count) == 0;
}

static const bool *satisfying(const GameSpace *space, const Term *condition)
{
    bool *set = empty_set(space);
    for (size_t state = 0; condition && state < space->states.count; state++)
        set[state] = game_value(condition, &space->states.items[state], nullptr) != 0;
    return both(space, set, space->in_runs);
}

static const bool *states_of_claim(const GameSpace *space, Claim *claim)
{
    Judge judge = {space->arena, space->runs};
    const bool *at = judge_evaluate(&judge, claim).at;
    bool *set = empty_set(space);
    for (size_t i = 0; i < space->runs->vertices.count; i++)
        set[space->runs->vertices.items[i].state] = at[i];
    return set;
}

static Claim *claim_of(const GameSpace *space, const Term *formula);

static const bool *states_of(const GameSpace *space, const Term *formula)
{
    return states_of_claim(space, claim_of(space, formula));
}

/* The states from which one step, in some sense that may depend on a group, leads into `goal`. */
typedef const bool *Preimage(const GameSpace *space, int group, const bool *goal);

static const bool *can_step(const GameSpace *space, int, const bool *goal)
{
    bool *set = empty_set(space);
    for (size_t i = 0; i < space->kripke.transitions.count; i++) {
        const Transition *transition = &space->kripke.transitions.items[i];
        set[transition->source] |= goal[transition->target];
    }
    return both(space, set, space->in_runs);
}

/* Whether the group's part of `chosen` has an outcome, and none in the runs that misses `goal`. */
static bool choice_forces(const GameSpace *space, const PlayList *plays, const Play *chosen,
                          int group, const bool *goal)
{
    bool has_outcome = false;
    for (size_t i = 0; i < plays->count; i++) {
        const Play *play = &plays->items[i];
        bool agrees = true;
        for (int player = 0; player < MAX_PLAYERS; player++)
            agrees &= !(group >> player & 1) || play->choices[player] == chosen->choices[player];
        for (size_t at = 0; agrees && at < play->outcomes.count; at++) {
            size_t outcome = play->outcomes.items[at];
            if (space->in_runs[outcome] && !goal[outcome])
                return false;
            has_outcome = true;
        }
    }
    return has_outcome;
}

static const bool *can_force(const GameSpace *space, int group, const bool *goal)
{
    bool *set = empty_set(space);
    for (size_t state = 0; state < space->states.count; state++) {
        const PlayList *plays = &space->plays[state];
        for (size_t i = 0; !set[state] && i < plays->count; i++)
            set[state] = choice_forces(space, plays, &plays->items[i], group, goal);
    }
    return both(space, set, space->in_runs);
}

static const bool *cannot_avoid(const GameSpace *space, int group, const bool *goal)
{
    return both(space, can_step(space, group, goal),
                outside(space, can_force(space, group, outside(space, goal))));
}

static const bool *until(const GameSpace *space, Preimage *step, int group, const bool *way,
                         const bool *goal)
{
    for (const bool *reached = goal;;) {
        const bool *more = either(space, goal, both(space, way, step(space, group, reached)));
        if (same_set(space, more, reached))
            return reached;
        reached = more;
    }
}

static const bool *can_keep(const GameSpace *space, int group, const bool *way)
{
    for (const bool *kept = way;;) {
        const bool *fewer = both(space, way, can_force(space, group, kept));
        if (same_set(space, fewer, kept))
            return kept;
        kept = fewer;
    }
}

/* Where the opponents can keep a fair play within `way`. */
static const bool *cannot_leave_fairly(const GameSpace *space, int group, const bool *way)
{
    for (const bool *kept = way;;) {
        const bool *fewer = way;
        for (size_t i = 0; i < space->game->fairness.count; i++) {
            const bool *goal = both(space, kept, space->fair_sets[i]);
            const bool *on_the_way = until(space, cannot_avoid, group, way, goal);
            fewer = both(space, fewer, cannot_avoid(space, group, on_the_way));
        }
        if (same_set(space, fewer, kept))
            return kept;
        kept = fewer;
    }
}

/* The temporal operator under a CTL quantifier or a coalition, with `F p` as `true U p`. */
typedef struct {
    TermKind kind;
    const bool *way;
    const bool *goal;
} Objective;

static Objective objective_of(const GameSpace *space, const Term *temporal)
{
    const bool *operand = states_of(space, temporal->left);
    if (temporal->kind == TERM_UNTIL)
        return (Objective){TERM_UNTIL, operand, states_of(space, temporal->right)};
    return (Objective){temporal->kind, space->in_runs, operand};
}

static const bool *can_stay_for_ever(const GameSpace *space, const bool *way)
{
    Claim *always = claim_always(space->arena, claim_of_set(space->arena, CLAIM_STATE, way));
    return states_of_claim(space, claim_some_path(space->arena, always));
}

static const bool *possible(const GameSpace *space, Objective objective)
{
    if (objective.kind == TERM_NEXT)
        return can_step(space, 0, objective.goal);
    if (objective.kind == TERM_ALWAYS)
        return can_stay_for_ever(space, objective.goal);
    return until(space, can_step, 0, objective.way, objective.goal);
}

static const bool *refutable(const GameSpace *space, Objective objective)
{
    const bool *missed = outside(space, objective.goal);
    if (objective.kind == TERM_NEXT)
        return can_step(space, 0, missed);
    if (objective.kind == TERM_ALWAYS)
        return until(space, can_step, 0, space->in_runs, missed);
    const bool *astray = both(space, missed, outside(space, objective.way));
    return either(space, until(space, can_step, 0, missed, astray),
                  can_stay_for_ever(space, missed));
}

static const bool *enforceable(const GameSpace *space, int group, Objective objective)
{
    if (objective.kind == TERM_NEXT)
        return can_force(space, group, objective.goal);
    if (objective.kind == TERM_ALWAYS)
        return can_keep(space, group, objective.goal);
    return until(space, can_force, group, objective.way, objective.goal);
}

static const bool *fairly_spoilable(const GameSpace *space, int group, Objective objective)
{
    const bool *missed = outside(space, objective.goal);
    const bool *fairly_missed =
        both(space, missed, cannot_leave_fairly(space, group, space->in_runs));
    if (objective.kind == TERM_NEXT)
        return cannot_avoid(space, group, fairly_missed);
    if (objective.kind == TERM_ALWAYS)
        return until(space, cannot_avoid, group, space->in_runs, missed);
    if (objective.kind == TERM_EVENTUALLY)
        return cannot_leave_fairly(space, group, fairly_missed);
    const bool *astray = both(space, fairly_missed, outside(space, objective.way));
    return either(space, until(space, cannot_avoid, group, missed, astray),
                  cannot_leave_fairly(space, group, missed));
}

static Views views_of(const GameSpace *space, int group)
{
    Views members = {};
    for (int player = 0; player < MAX_PLAYERS; player++)
        if (group >> player & 1)
            LIST_PUSH(space->arena, &members, game_view_of(space, player));
    return members;
}

/* One uniform strategy must win from every state that the group cannot tell from this one. */
static const bool *uniformly_enforceable(const GameSpace *space, int group, Objective objective)
{
    const bool *winning = empty_set(space);
    Views members = views_of(space, group);
    GameSpace followed;
    for (size_t number = 0; game_follow_strategy(space, group, number, &followed); number++) {
        Claim *wins =
            claim_of_set(space->arena, CLAIM_STATE, enforceable(&followed, group, objective));
        Claim *known =
            knowledge_claim(space->arena, TERM_DISTRIBUTED, members, space->states.count, wins);
        winning = either(space, winning, states_of_claim(space, known));
    }
    return winning;
}

static const bool *branching_states(const GameSpace *space, const Term *formula)
{
    Objective objective = objective_of(space, formula->left);
    if (formula->kind == TERM_CTL_SOME)
        return possible(space, objective);
    if (formula->kind == TERM_CTL_ALL)
        return outside(space, refutable(space, objective));
    if (space->reading == READING_ATLK_2)
        return uniformly_enforceable(space, formula->value, objective);
    if (space->game->fairness.count == 0)
        return enforceable(space, formula->value, objective);
    return outside(space, fairly_spoilable(space, formula->value, objective));
}

static const bool *own_states(const GameSpace *space, const Term *formula)
{
    if (formula->kind == TERM_PROPOSITION)
        return satisfying(space, space->game->propositions[formula->value]);
    if (formula->kind >= TERM_CTL_ALL)
        return branching_states(space, formula);
    const bool *red = satisfying(space, space->game->players[formula->agent].red);
    if (formula->kind != TERM_OBLIGED)
        return formula->kind == TERM_RED ? red : outside(space, red);
    const bool *excused = either(space, red, states_of(space, formula->left));
    return same_set(space, excused, space->in_runs) ? space->in_runs : empty_set(space);
}

static bool quantifies_outside_knowledge(const Term *term)
{
    return term && term->kind < TERM_KNOWS &&
           (term->kind == TERM_ALL_PATHS || term->kind == TERM_SOME_PATH ||
            quantifies_outside_knowledge(term->left) || quantifies_outside_knowledge(term->right));
}

/* MCMAS counts a nested quantifier as a temporal operator, so the outer one needs a real path. */
static Claim *on_infinite_paths(Arena *arena, TermKind quantifier, Claim *path)
{
    Claim *goes_on = claim_new(arena, CLAIM_NEXT, claim_true(arena), nullptr);
    return operator_claim(arena, quantifier == TERM_ALL_PATHS ? TERM_IMPLIES : TERM_AND, goes_on,
                          path);
}

static Claim *claim_of(const GameSpace *space, const Term *formula)
{
    if (formula->kind >= TERM_PROPOSITION)
        return claim_of_set(space->arena, CLAIM_STATE, own_states(space, formula));
    Claim *left = claim_of(space, formula->left);
    if (formula->kind >= TERM_KNOWS)
        return knowledge_claim(space->arena, formula->kind, views_of(space, formula->value),
                               space->states.count, left);
    if ((formula->kind == TERM_ALL_PATHS || formula->kind == TERM_SOME_PATH) &&
        quantifies_outside_knowledge(formula->left))
        left = on_infinite_paths(space->arena, formula->kind, left);
    return operator_claim(space->arena, formula->kind, left,
                          formula->right ? claim_of(space, formula->right) : nullptr);
}

static void keep_to(GameSpace *space, const RunGraph *runs)
{
    space->runs = runs;
    space->in_runs = states_of_claim(space, claim_true(space->arena));
}

void game_find_runs(GameSpace *space)
{
    const TermList *conditions = &space->game->fairness;
    game_find_transitions(space);
    keep_to(space, run_graph_of(space->arena, &space->kripke));
    space->fair_sets = ARENA_ARRAY(space->arena, const bool *, conditions->count);
    for (size_t i = 0; i < conditions->count; i++)
        space->fair_sets[i] = states_of(space, conditions->items[i]);
    for (size_t i = 0; i < conditions->count; i++)
        kripke_require_often(space->arena, &space->kripke, i, space->fair_sets[i]);
    if (conditions->count > 0)
        keep_to(space, run_graph_fair_part(space->arena, space->runs));
}

static bool holds_at_the_start(const GameSpace *space, const Term *formula)
{
    Judge judge = {space->arena, space->runs};
    return judge_holds(&judge, claim_all_paths(space->arena, claim_of(space, formula)));
}

bool game_formula_holds(const GameSpace *space, const Term *formula)
{
    if (space->reading != READING_UNIFORM)
        return holds_at_the_start(space, formula);
    int everyone = (1 << space->game->end_player) - 1;
    GameSpace followed;
    for (size_t number = 0; game_follow_strategy(space, everyone, number, &followed); number++) {
        game_find_runs(&followed);
        if (holds_at_the_start(&followed, formula))
            return true;
    }
    return false;
}
