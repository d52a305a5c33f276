#include "oracle/claim.h"

#include "base/map.h"

#include <assert.h>
#include <stdlib.h>

Claim *claim_new(Arena *arena, ClaimKind kind, Claim *left, Claim *right)
{
    Claim *claim = ARENA_NEW(arena, Claim);
    *claim = (Claim){.kind = kind, .left = left, .right = right};
    if (kind >= CLAIM_SOME_PATH)
        return claim;
    claim->has_past = kind == CLAIM_PREVIOUS || kind == CLAIM_SINCE || (left && left->has_past) ||
                      (right && right->has_past);
    claim->is_path = kind == CLAIM_STEP || kind >= CLAIM_NEXT || (left && left->is_path) ||
                     (right && right->is_path);
    return claim;
}

Claim *claim_of_set(Arena *arena, ClaimKind kind, const bool *set)
{
    Claim *claim = claim_new(arena, kind, nullptr, nullptr);
    claim->set = set;
    return claim;
}

Claim *claim_true(Arena *arena)
{
    return claim_new(arena, CLAIM_TRUE, nullptr, nullptr);
}

Claim *claim_not(Arena *arena, Claim *claim)
{
    return claim_new(arena, CLAIM_NOT, claim, nullptr);
}

Claim *claim_and(Arena *arena, Claim *left, Claim *right)
{
    return claim_new(arena, CLAIM_AND, left, right);
}

Claim *claim_or(Arena *arena, Claim *left, Claim *right)
{
    return claim_not(arena, claim_and(arena, claim_not(arena, left), claim_not(arena, right)));
}

Claim *claim_eventually(Arena *arena, Claim *claim)
{
    return claim_new(arena, CLAIM_UNTIL, claim_true(arena), claim);
}

Claim *claim_always(Arena *arena, Claim *claim)
{
    return claim_not(arena, claim_eventually(arena, claim_not(arena, claim)));
}

Claim *claim_once(Arena *arena, Claim *claim)
{
    return claim_new(arena, CLAIM_SINCE, claim_true(arena), claim);
}

Claim *claim_some_path(Arena *arena, Claim *claim)
{
    return claim_new(arena, CLAIM_SOME_PATH, claim, nullptr);
}

Claim *claim_all_paths(Arena *arena, Claim *claim)
{
    return claim_not(arena, claim_some_path(arena, claim_not(arena, claim)));
}

static Truth connective_truth(Arena *arena, const RunGraph *graph, ClaimKind kind, Truth left,
                              Truth right)
{
    if (kind == CLAIM_NOT)
        graph = left.graph;
    const bool *first = truth_in(arena, left, graph);
    const bool *second = kind == CLAIM_AND ? truth_in(arena, right, graph) : nullptr;
    bool *at = ARENA_ARRAY(arena, bool, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++)
        at[i] = second ? first[i] && second[i] : !first[i];
    return (Truth){graph, at};
}

/* A tableau grows one operator at a time. Each vertex is split by a guess at the operator's value,
 * and only the arcs that agree with the operator's one-step law are kept. Every fair path of the
 * model is then exactly one fair path of the tableau, on which every guess is right. */
typedef struct {
    const Claim *claim;
    const bool *left;
    const bool *right;
} Guess;

static bool guess_obeys_law(const Guess *guess, Arrival arrival, bool now)
{
    size_t source = arrival.source;
    size_t target = arrival.target;
    bool starts = source == NONE;
    bool before = !starts && arrival.tag;
    switch (guess->claim->kind) {
    case CLAIM_STEP:
        return starts || before == guess->claim->set[arrival.transition];
    case CLAIM_NEXT:
        return starts || before == guess->left[target];
    case CLAIM_UNTIL:
        return starts || before == (guess->right[source] || (guess->left[source] && now));
    case CLAIM_PREVIOUS:
        return now == (!starts && guess->left[source]);
    case CLAIM_SINCE:
        return now == (guess->right[target] || (guess->left[target] && before));
    default:
        abort();
    }
}

static size_t lawful_guesses(void *context, Arrival arrival, size_t *tags)
{
    size_t count = 0;
    for (size_t value = 0; value < 2; value++)
        if (guess_obeys_law(context, arrival, value))
            tags[count++] = value;
    return count;
}

static Truth add_to_tableau(Arena *arena, const RunGraph **tableau, const Claim *claim)
{
    if (!claim->is_path)
        return claim->truth;
    Truth left = claim->left ? add_to_tableau(arena, tableau, claim->left) : (Truth){};
    Truth right = claim->right ? add_to_tableau(arena, tableau, claim->right) : (Truth){};
    if (claim->kind == CLAIM_NOT || claim->kind == CLAIM_AND)
        return connective_truth(arena, *tableau, claim->kind, left, right);

    Guess guess = {claim, claim->left ? truth_in(arena, left, *tableau) : nullptr,
                   claim->right ? truth_in(arena, right, *tableau) : nullptr};
    RunGraph *split = run_graph_refine(arena, *tableau, lawful_guesses, &guess);
    if (claim->kind == CLAIM_UNTIL && ++split->eventuality_count > 64)
        budget_stop(arena_budget(arena), STOP_LIMIT);
    bool *at = ARENA_ARRAY(arena, bool, split->vertices.count);
    for (size_t i = 0; i < split->vertices.count; i++) {
        Vertex *vertex = &split->vertices.items[i];
        at[i] = vertex->tag;
        if (claim->kind == CLAIM_UNTIL && at[i] && !guess.right[vertex->parent])
            vertex->waiting |= UINT64_C(1) << (split->eventuality_count - 1);
    }
    *tableau = run_graph_fair_part(arena, split);
    return (Truth){split, at};
}

static size_t ancestor_in(const RunGraph *ancestors, const RunGraph *graph, size_t vertex)
{
    for (; graph != ancestors; graph = graph->parent)
        vertex = graph->vertices.items[vertex].parent;
    return vertex;
}

/* The subset construction: a history is tagged with the tableau vertices that it can lead to. */
typedef struct {
    Arena *arena;
    const RunGraph *histories;
    const RunGraph *tableau;
    LIST(IndexList) subsets;
    Map tags;
    IndexList members;
} Subsets;

static int compare_indexes(const void *left, const void *right)
{
    size_t first = *(const size_t *)left;
    size_t second = *(const size_t *)right;
    return (first > second) - (first < second);
}

static void collect_members(Subsets *subsets, Arrival arrival)
{
    const RunGraph *tableau = subsets->tableau;
    IndexList *members = &subsets->members;
    members->count = 0;
    if (arrival.source == NONE) {
        for (size_t i = 0; i < tableau->vertices.count; i++)
            if (tableau->vertices.items[i].initial &&
                ancestor_in(subsets->histories, tableau, i) == arrival.target)
                LIST_PUSH(subsets->arena, members, i);
        return;
    }
    const IndexList *before = &subsets->subsets.items[arrival.tag];
    for (size_t i = 0; i < before->count; i++) {
        const Vertex *vertex = &tableau->vertices.items[before->items[i]];
        for (size_t at = vertex->first_arc; at < vertex->end_arc; at++) {
            Arc arc = tableau->arcs.items[at];
            if (arc.transition == arrival.transition &&
                index_list_find(members, arc.target) == NONE)
                LIST_PUSH(subsets->arena, members, arc.target);
        }
    }
}

static size_t subset_after(void *context, Arrival arrival, size_t *tags)
{
    Subsets *subsets = context;
    Arena *arena = subsets->arena;
    IndexList *members = &subsets->members;
    collect_members(subsets, arrival);
    qsort(members->items, members->count, sizeof(size_t), compare_indexes);
    size_t bytes = members->count * sizeof(size_t);
    tags[0] = map_get_bytes(&subsets->tags, members->items, bytes);
    if (tags[0] == NONE) {
        tags[0] = subsets->subsets.count;
        map_put_bytes(arena, &subsets->tags, members->items, bytes, tags[0]);
        IndexList copy = {arena_copy(arena, members->items, members->count, sizeof(size_t)),
                          members->count, 0};
        LIST_PUSH(arena, &subsets->subsets, copy);
    }
    return 1;
}

static Truth some_path_given_history(Judge *judge, Arena *scratch, const RunGraph *tableau,
                                     const bool *satisfied)
{
    Subsets subsets = {.arena = scratch, .histories = judge->histories, .tableau = tableau};
    LIST_PUSH(scratch, &subsets.members, 0); /* so that the items are never nullptr */
    const RunGraph *graph =
        run_graph_refine(judge->arena, judge->histories, subset_after, &subsets);
    bool *at = ARENA_ARRAY(judge->arena, bool, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++) {
        const IndexList *subset = &subsets.subsets.items[graph->vertices.items[i].tag];
        for (size_t member = 0; member < subset->count; member++)
            at[i] |= satisfied[subset->items[member]];
    }
    judge->histories = graph;
    return (Truth){graph, at};
}

static void evaluate_state_parts(Judge *judge, Claim *claim)
{
    if (claim && !claim->is_path) {
        judge_evaluate(judge, claim);
    } else if (claim) {
        evaluate_state_parts(judge, claim->left);
        evaluate_state_parts(judge, claim->right);
    }
}

static Truth some_path_truth(Judge *judge, Claim *path)
{
    if (!path->is_path)
        return judge_evaluate(judge, path);
    evaluate_state_parts(judge, path);
    Arena *scratch = arena_new(judge->arena);
    const RunGraph *tableau = judge->histories;
    Truth on_path = add_to_tableau(scratch, &tableau, path);
    const bool *satisfied = truth_in(scratch, on_path, tableau);
    Truth truth;
    if (path->has_past) {
        truth = some_path_given_history(judge, scratch, tableau, satisfied);
    } else {
        bool *at = ARENA_ARRAY(judge->arena, bool, judge->histories->vertices.count);
        for (size_t i = 0; i < tableau->vertices.count; i++)
            at[ancestor_in(judge->histories, tableau, i)] |= satisfied[i];
        truth = (Truth){judge->histories, at};
    }
    arena_free(scratch);
    return truth;
}

/* Clears `known` wherever some observer cannot rule out a history at which `fact` is false. */
static bool spread_doubt(Judge *judge, const Views *views, const bool *fact, bool *known)
{
    const RunGraph *graph = judge->histories;
    bool spread = false;
    for (size_t observer = 0; observer < views->count; observer++) {
        const size_t *view = views->items[observer];
        bool *doubted = ARENA_ARRAY(judge->arena, bool, graph->kripke->state_count);
        for (size_t i = 0; i < graph->vertices.count; i++)
            doubted[view[graph->vertices.items[i].state]] |= !fact[i];
        for (size_t i = 0; i < graph->vertices.count; i++) {
            if (known[i] && doubted[view[graph->vertices.items[i].state]]) {
                known[i] = false;
                spread = true;
            }
        }
    }
    return spread;
}

static Truth knowledge_truth(Judge *judge, const Claim *claim)
{
    Truth fact = judge_evaluate(judge, claim_all_paths(judge->arena, claim->left));
    const RunGraph *graph = judge->histories;
    bool *known = ARENA_ARRAY(judge->arena, bool, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++)
        known[i] = true;
    spread_doubt(judge, &claim->views, truth_in(judge->arena, fact, graph), known);
    while (claim->kind == CLAIM_COMMONLY_KNOWN && spread_doubt(judge, &claim->views, known, known))
        continue;
    return (Truth){graph, known};
}

static Truth state_truth(Judge *judge, Claim *claim)
{
    switch (claim->kind) {
    case CLAIM_TRUE:
    case CLAIM_STATE: {
        const RunGraph *graph = judge->histories;
        bool *at = ARENA_ARRAY(judge->arena, bool, graph->vertices.count);
        for (size_t i = 0; i < graph->vertices.count; i++)
            at[i] = claim->kind == CLAIM_TRUE || claim->set[graph->vertices.items[i].state];
        return (Truth){graph, at};
    }
    case CLAIM_NOT:
    case CLAIM_AND: {
        Truth left = judge_evaluate(judge, claim->left);
        Truth right = claim->right ? judge_evaluate(judge, claim->right) : left;
        return connective_truth(judge->arena, judge->histories, claim->kind, left, right);
    }
    case CLAIM_SOME_PATH:
        return some_path_truth(judge, claim->left);
    case CLAIM_KNOWN:
    case CLAIM_COMMONLY_KNOWN:
        return knowledge_truth(judge, claim);
    default:
        abort();
    }
}

Truth judge_evaluate(Judge *judge, Claim *claim)
{
    assert(!claim->is_path);
    if (!claim->truth.graph)
        claim->truth = state_truth(judge, claim);
    return claim->truth;
}

bool judge_holds(Judge *judge, Claim *claim)
{
    Truth truth = judge_evaluate(judge, claim);
    for (size_t i = 0; i < truth.graph->vertices.count; i++)
        if (truth.graph->vertices.items[i].initial && !truth.at[i])
            return false;
    return true;
}

/* Tags a history with the step of the told run that comes next, or NONE once it has strayed. */
static size_t place_in_run(void *context, Arrival arrival, size_t *tags)
{
    const ToldRun *run = context;
    if (arrival.source == NONE)
        tags[0] = 0;
    else if (arrival.tag >= run->matches.count ||
             !run->matches.items[arrival.tag][arrival.transition])
        tags[0] = NONE;
    else if (arrival.tag + 1 == run->matches.count && run->loop != NONE)
        tags[0] = run->loop;
    else
        tags[0] = arrival.tag + 1;
    return 1;
}

static Claim *has_tag(Judge *judge, size_t tag)
{
    const RunGraph *graph = judge->histories;
    bool *at = ARENA_ARRAY(judge->arena, bool, graph->vertices.count);
    for (size_t i = 0; i < graph->vertices.count; i++)
        at[i] = graph->vertices.items[i].tag == tag;
    Claim *claim = claim_new(judge->arena, CLAIM_GIVEN, nullptr, nullptr);
    claim->truth = (Truth){graph, at};
    return claim;
}

bool judge_run_shows(Judge *judge, const ToldRun *run, Claim *claim)
{
    Arena *arena = judge->arena;
    ToldRun followed = *run;
    judge->histories = run_graph_refine(arena, judge->histories, place_in_run, &followed);
    Claim *shown;
    if (run->loop != NONE) {
        Claim *strays = claim_eventually(arena, has_tag(judge, NONE));
        shown = claim_and(arena, claim_not(arena, strays), claim);
    } else {
        Claim *held_at_start = claim_once(arena, claim_and(arena, has_tag(judge, 0), claim));
        shown = claim_eventually(arena, claim_and(arena, has_tag(judge, run->matches.count),
                                                  claim_all_paths(arena, held_at_start)));
    }
    return !judge_holds(judge, claim_not(arena, claim_some_path(arena, shown)));
}
