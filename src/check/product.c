#include "check/product.h"

static void obey(DdKernel *kernel, Move *move, const Rule *rule, Dd relation)
{
    if (relation == rule->idle || move->transition.relation == DD_FALSE)
        return;
    move->transition.relation = dd_and(kernel, move->transition.relation, relation);
    move->transition.writes = dd_and(kernel, move->transition.writes, rule->event.writes);
}

static bool is_exempt(DdKernel *kernel, const Move *move, const Rule *rule)
{
    Dd writes = move->transition.writes;
    return rule->watches != DD_FALSE && dd_exists(kernel, writes, rule->watches) == writes;
}

static void impose(Labels *labels, Moves *draft, const Rule *rule)
{
    DdKernel *kernel = draft->kernel;
    Arena *scratch = arena_new(labels->arena);
    MoveCases found = labels_cases(labels, scratch, draft, rule->event.relation);
    size_t next = 0;
    for (size_t i = 0; i <= found.cases.count; i++) {
        const MoveCase *entry = i < found.cases.count ? &found.cases.items[i] : nullptr;
        size_t end = entry ? entry->move : draft->list.count;
        for (; next < end && found.otherwise != rule->idle; next++)
            if (!is_exempt(kernel, &draft->list.items[next], rule))
                obey(kernel, &draft->list.items[next], rule, found.otherwise);
        if (entry)
            obey(kernel, &draft->list.items[end], rule,
                 dd_ite(kernel, entry->mark, entry->marked, entry->unmarked));
        next = end + 1;
    }
    arena_free(scratch);
}

static Moves *joint_obeying(Arena *arena, const Moves *moves, const Rule *rules, size_t count)
{
    Moves *result = moves_of_joint(arena, moves->kernel, moves->joint, moves->context);
    DdRoots *roots = dd_roots_new(moves->kernel, arena);
    result->rules = (RuleList){moves->rules.items, moves->rules.count, 0};
    for (size_t i = 0; i < count; i++) {
        dd_keep(roots, rules[i].event.relation);
        dd_keep(roots, rules[i].event.writes);
        LIST_PUSH(arena, &result->rules, rules[i]);
    }
    return result;
}

Moves *moves_obeying(Arena *arena, Labels *labels, Moves *moves, const Rule *rules, size_t count)
{
    if (moves->joint)
        return joint_obeying(arena, moves, rules, count);
    DdMark mark = dd_mark(moves->kernel);
    Moves draft = {.kernel = moves->kernel, .list.count = moves->list.count};
    draft.list.items = arena_copy(arena, moves->list.items, moves->list.count, sizeof(Move));
    for (size_t i = 0; i < count; i++)
        impose(labels, &draft, &rules[i]);
    MoveList kept = {draft.list.items, 0, 0};
    for (size_t i = 0; i < draft.list.count; i++)
        if (draft.list.items[i].transition.relation != DD_FALSE)
            kept.items[kept.count++] = draft.list.items[i];
    Moves *result = moves_of_list(arena, moves->kernel, kept);
    dd_release(moves->kernel, mark, nullptr, 0);
    return result;
}

typedef struct {
    Dd sources;
    MoveList moves;
} Group;

typedef struct {
    Arena *arena;
    DdKernel *kernel;
    Dd covered; /* sources from which every move is already in a piece */
    Map by_sources;
    LIST(Group) groups;
} Grouping;

static void add_to_group(Grouping *grouping, Move move, Dd guard, Dd sources)
{
    if (guard == DD_FALSE || dd_implies(grouping->kernel, sources, grouping->covered))
        return;
    size_t index = map_get_bytes(&grouping->by_sources, &sources, sizeof sources);
    if (index == NONE) {
        index = grouping->groups.count;
        map_put_bytes(grouping->arena, &grouping->by_sources, &sources, sizeof sources, index);
        LIST_PUSH(grouping->arena, &grouping->groups, (Group){.sources = sources});
    }
    move.transition.relation = dd_and(grouping->kernel, move.transition.relation, guard);
    LIST_PUSH(grouping->arena, &grouping->groups.items[index].moves, move);
}

/* Whether every move meets the condition wherever a move that it does not name would. */
static bool only_widens(DdKernel *kernel, const MoveCases *found)
{
    for (size_t i = 0; i < found->cases.count; i++)
        if (!dd_implies(kernel, found->otherwise, found->cases.items[i].marked) ||
            !dd_implies(kernel, found->otherwise, found->cases.items[i].unmarked))
            return false;
    return true;
}

PieceList moves_meeting(Arena *arena, Labels *labels, Moves *moves, Dd condition)
{
    DdKernel *kernel = moves->kernel;
    DdRoots *roots = dd_roots_new(kernel, arena);
    DdMark mark = dd_mark(kernel);
    MoveCases found = labels_cases(labels, arena, moves, condition);
    Grouping grouping = {.arena = arena, .kernel = kernel};
    PieceList pieces = {};
    if (found.otherwise != DD_FALSE && only_widens(kernel, &found)) {
        grouping.covered = found.otherwise;
        LIST_PUSH(arena, &pieces, (Piece){dd_keep(roots, found.otherwise), moves});
    }
    size_t next = 0;
    for (size_t i = 0; i <= found.cases.count; i++) {
        const MoveCase *entry = i < found.cases.count ? &found.cases.items[i] : nullptr;
        size_t end = entry ? entry->move : moves->list.count;
        for (; next < end && found.otherwise != grouping.covered; next++)
            add_to_group(&grouping, moves->list.items[next], DD_TRUE, found.otherwise);
        if (entry) {
            add_to_group(&grouping, moves->list.items[end], entry->mark, entry->marked);
            add_to_group(&grouping, moves->list.items[end], dd_not(entry->mark), entry->unmarked);
        }
        next = end + 1;
    }
    for (size_t i = 0; i < grouping.groups.count; i++) {
        const Group *group = &grouping.groups.items[i];
        Piece piece = {dd_keep(roots, group->sources), moves_of_list(arena, kernel, group->moves)};
        LIST_PUSH(arena, &pieces, piece);
    }
    dd_release(kernel, mark, nullptr, 0);
    return pieces;
}

Dd pieces_into(DdKernel *kernel, PieceList pieces, Dd set, Dd within)
{
    DdMark mark = dd_mark(kernel);
    Dd sources = DD_FALSE;
    for (size_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        Dd part =
            moves_image(piece->moves, DD_BACKWARD, set, dd_and(kernel, within, piece->sources));
        sources = dd_release_but(kernel, mark, dd_or(kernel, sources, part));
    }
    return sources;
}

Moves *moves_of_marked(Arena *arena, Layout *layout, const Moves *moves, MarkKind mark)
{
    DdKernel *kernel = moves->kernel;
    MoveList list = {.count = moves->list.count};
    list.items = arena_copy(arena, moves->list.items, list.count, sizeof(Move));
    for (size_t i = 0; i < list.count; i++) {
        Move *move = &list.items[i];
        if (move->session != 0)
            move->transition.relation =
                dd_and(kernel, move->transition.relation,
                       dd_current(kernel, layout_mark(layout, mark, move->session)));
    }
    return moves_of_list(arena, kernel, list);
}
