/* A path may have as many steps as the system has bits, so following a set down the state's values
 * must not take a step for each bit. The order is cut into stretches, and those into shorter ones;
 * where a set comes out of a stretch is remembered until a bit of that stretch flips. */
#include "bdd/walker.h"

#include "base/map.h"

enum { TIERS = 4, TIER_SHIFT = 5, FEWEST_SHORTCUTS = 64 };

typedef struct {
    Dd from;
    Dd to;
    uint32_t tier;
    uint64_t time;
} Shortcut;

struct Walker {
    DdKernel *kernel;
    const DdEvents *events;
    Arena *arena;
    bool *state;
    DdPath steps;

    uint64_t time;
    uint64_t *flipped_at[TIERS]; /* by stretch */
    size_t collections;          /* a collection lets nodes be reused, and so ends all shortcuts */
    uint64_t collected_at;
    Shortcut *shortcuts;
    size_t shortcut_count;

    DdBitList flips; /* for the step that is being sought */
    Map dead_ends;
};

static unsigned stretch_shift(uint32_t tier)
{
    return 1 + TIER_SHIFT * (tier + 1);
}

Walker *walker_new(const DdEvents *events, const bool *valuation)
{
    DdKernel *kernel = events->kernel;
    Arena *arena = kernel_scratch(kernel);
    Walker *walker = ARENA_NEW(arena, Walker);
    *walker = (Walker){.kernel = kernel, .events = events, .arena = arena};
    walker->state = arena_copy(arena, valuation, kernel->bit_count, sizeof *valuation);
    walker->time = 1;
    for (uint32_t tier = 0; tier < TIERS; tier++)
        walker->flipped_at[tier] =
            ARENA_ARRAY(arena, uint64_t, (2 * kernel->position_count >> stretch_shift(tier)) + 1);
    walker->shortcut_count = FEWEST_SHORTCUTS + kernel->position_count;
    walker->shortcuts = ARENA_ARRAY(arena, Shortcut, walker->shortcut_count);
    return walker;
}

static void flip(Walker *walker, DdBit bit)
{
    walker->state[bit] ^= true;
    for (uint32_t tier = 0; tier < TIERS; tier++)
        walker->flipped_at[tier][2 * walker->kernel->by_bit[bit].position >> stretch_shift(tier)] =
            walker->time;
    walker->time++;
}

static Level stretch_end(Level level, uint32_t tier)
{
    return ((level >> stretch_shift(tier)) + 1) << stretch_shift(tier);
}

static Dd descend(Walker *walker, Dd set, Level end, uint32_t tiers);

static Dd leave_stretch(Walker *walker, Dd set, uint32_t tier)
{
    Level level = level_of(walker->kernel, set);
    Shortcut *shortcut =
        &walker->shortcuts[(hash_words(set, tier, 0) >> 32) * walker->shortcut_count >> 32];
    if (shortcut->from != set || shortcut->tier != tier || shortcut->time <= walker->collected_at ||
        shortcut->time <= walker->flipped_at[tier][level >> stretch_shift(tier)]) {
        Dd to = descend(walker, set, stretch_end(level, tier), tier);
        *shortcut = (Shortcut){set, to, tier, walker->time};
    }
    return shortcut->to;
}

/* Uses the largest stretches that fit, among the first `tiers` sizes. */
static Dd descend(Walker *walker, Dd set, Level end, uint32_t tiers)
{
    for (Level level; (level = level_of(walker->kernel, set)) < end;) {
        while (tiers > 0 && stretch_end(level, tiers - 1) > end)
            tiers--;
        set = tiers > 0 ? leave_stretch(walker, set, tiers - 1)
                        : child_under(walker->kernel, set, walker->state);
    }
    return set;
}

Dd walker_descend(Walker *walker, Dd set, Level level)
{
    if (walker->collections != walker->kernel->statistics.collections) {
        walker->collections = walker->kernel->statistics.collections;
        walker->collected_at = walker->time++;
    }
    return descend(walker, set, level, TIERS);
}

bool walker_is_in(Walker *walker, Dd set)
{
    return walker_descend(walker, set, CONSTANT_LEVEL) == DD_TRUE;
}

/* A search for flips is either in the label of the block at some level, or in none. */
#define NO_BLOCK CONSTANT_LEVEL

static Dd descend_to(Walker *walker, Dd set, Level end, Level block)
{
    const DdKernel *kernel = walker->kernel;
    if (block == NO_BLOCK)
        return walker_descend(walker, set, end);
    for (Level level; (level = level_of(kernel, set)) < end;) {
        Branches branches = branches_of(kernel, set);
        set = walker->state[bit_at_level(kernel, level, block)] ? branches.high : branches.low;
    }
    return set;
}

static bool find_flips(Walker *walker, Move move, Dd set, Level block);

static bool find_flips_by_clauses(Walker *walker, Clauses clauses, Dd set, Level top)
{
    DdKernel *kernel = walker->kernel;
    size_t base = pieces_of(kernel, set, top);
    size_t earlier_flips = walker->flips.count;
    bool found = false;
    for (; clauses != NO_CLAUSES && !found; clauses = next_clause(kernel, clauses)) {
        Clause clause = first_clause(kernel, clauses);
        for (size_t i = base; i < kernel->piece_count && !found; i++) {
            Piece piece = kernel->pieces[i];
            found = piece.children[0] != DD_FALSE &&
                    find_flips(walker, clause.local, piece.label, top) &&
                    find_flips(walker, clause.lower, piece.children[0], NO_BLOCK);
            walker->flips.count = found ? walker->flips.count : earlier_flips;
        }
    }
    kernel->piece_count = base;
    return found;
}

static bool find_flips_at_bit(Walker *walker, Fates fates, Branches sets, DdBit bit, Level block)
{
    bool value = walker->state[bit];
    if (find_flips(walker, fates.stay, value ? sets.high : sets.low, block))
        return true;
    if (!find_flips(walker, fates.flip, value ? sets.low : sets.high, block))
        return false;
    LIST_PUSH(walker->arena, &walker->flips, bit);
    return true;
}

/* Whether `move` leads here from `set`. If so, the bits to flip are added to `flips`; a bit stays
 * if it can. Where there was a choice, a failure is remembered for the rest of the step. */
static bool find_flips(Walker *walker, Move move, Dd set, Level block)
{
    const DdKernel *kernel = walker->kernel;
    if (move == DD_FALSE || set == DD_FALSE)
        return false;
    Level top = top_of_move(kernel, move);
    set = descend_to(walker, set, top, block);
    if (move == DD_TRUE || set == DD_FALSE)
        return set == DD_TRUE;
    DdBit bit = DD_NO_BIT;
    Fates fates = {DD_TRUE, DD_TRUE};
    if (!is_block(kernel, top)) {
        Arrivals to = arrivals_at(kernel, move, top, DD_FORWARD);
        bit = bit_at_level(kernel, top, block);
        fates = walker->state[bit] ? to.high : to.low;
    }
    bool is_choice = fates.stay != DD_FALSE && fates.flip != DD_FALSE;
    uint32_t key[] = {(uint32_t)walker->steps.count, move, set, block};
    if (is_choice && map_get_bytes(&walker->dead_ends, key, sizeof key) != NONE)
        return false;
    bool found = bit == DD_NO_BIT
                     ? find_flips_by_clauses(walker, node_of(kernel, move).low, set, top)
                     : find_flips_at_bit(walker, fates, branches_at(kernel, set, top), bit, block);
    if (is_choice && !found)
        map_put_bytes(walker->arena, &walker->dead_ends, key, sizeof key, 0);
    return found;
}

static bool body_leads_here(Walker *walker, Level top, Body body, Dd set)
{
    walker->flips.count = 0;
    return is_block(walker->kernel, top) ? find_flips_by_clauses(walker, body, set, top)
                                         : find_flips(walker, body, set, NO_BLOCK);
}

/* The first event in a range of a group that leads here from `set`, with its flips; or NONE. */
static size_t find_event(Walker *walker, size_t first, size_t end, Dd set)
{
    Ranked event = walker->events->sorted[first];
    Body all = events_union(walker->events, first, end);
    if (all != DD_FALSE && !body_leads_here(walker, event.level, all, set))
        return NONE;
    if (end - first == 1)
        return event.item;
    size_t middle = (first + end) / 2;
    size_t found = find_event(walker, first, middle, set);
    return found != NONE ? found : find_event(walker, middle, end, set);
}

bool walker_step_back(Walker *walker, const Group *group, Dd set)
{
    budget_poll(walker->kernel->budget);
    size_t event = find_event(walker, group->first_event, group[1].first_event, set);
    if (event == NONE)
        return false;
    size_t count = walker->flips.count;
    DdBitList flipped = {arena_copy(walker->arena, walker->flips.items, count, sizeof(DdBit)),
                         count, count};
    for (size_t i = 0; i < count; i++)
        flip(walker, flipped.items[i]);
    LIST_PUSH(walker->arena, &walker->steps, (DdPathStep){event, flipped});
    return true;
}

void walker_tell(const Walker *walker, Arena *arena, DdPath *path)
{
    DdPath longer = *path;
    for (size_t i = walker->steps.count; i-- > 0;) {
        DdPathStep step = walker->steps.items[i];
        step.flipped.items =
            arena_copy(arena, step.flipped.items, step.flipped.count, sizeof(DdBit));
        LIST_PUSH(arena, &longer, step);
    }

    *path = longer;
}
