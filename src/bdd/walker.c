/* A path may have as many steps as the system has bits, so following a set down the state's values
 * must not take a step for each bit. The order is cut into blocks, and those into smaller ones;
 * where a set comes out of a block is remembered until a bit of that block flips. */
#include "bdd/walker.h"

#include "base/map.h"

enum { TIERS = 4, TIER_SHIFT = 5, FEWEST_SHORTCUTS = 64, BITS_PER_SHORTCUT = 2 };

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
    const bool *start;
    bool *differs; /* from `start`, by bit */
    DdPath steps;

    uint64_t time;
    uint64_t *flipped_at[TIERS]; /* by block */
    size_t collections;          /* a collection lets nodes be reused, and so ends all shortcuts */
    uint64_t collected_at;
    Shortcut *shortcuts;
    size_t shortcut_count;

    DdDirection direction; /* of the step being sought */
    DdBitList flips;       /* those that it needs */
    Map dead_ends;
};

static unsigned block_shift(uint32_t tier)
{
    return 1 + TIER_SHIFT * (tier + 1);
}

Walker *walker_new(const DdEvents *events, const bool *valuation)
{
    DdKernel *kernel = events->kernel;
    Arena *arena = kernel_scratch(kernel);
    Walker *walker = ARENA_NEW(arena, Walker);
    *walker = (Walker){.kernel = kernel, .events = events, .arena = arena, .start = valuation};
    walker->differs = ARENA_ARRAY(arena, bool, kernel->bit_count);
    walker->time = 1;
    for (uint32_t tier = 0; tier < TIERS; tier++)
        walker->flipped_at[tier] =
            ARENA_ARRAY(arena, uint64_t, (2 * kernel->bit_count >> block_shift(tier)) + 1);
    walker->shortcut_count = FEWEST_SHORTCUTS + kernel->bit_count / BITS_PER_SHORTCUT;
    walker->shortcuts = ARENA_ARRAY(arena, Shortcut, walker->shortcut_count);
    return walker;
}

static bool value_at(const Walker *walker, Level level)
{
    DdBit bit = walker->kernel->bit_at[level / 2];
    return walker->start[bit] != walker->differs[bit];
}

static void flip(Walker *walker, DdBit bit)
{
    walker->differs[bit] = !walker->differs[bit];
    for (uint32_t tier = 0; tier < TIERS; tier++)
        walker->flipped_at[tier][2 * walker->kernel->positions[bit] >> block_shift(tier)] =
            walker->time;
    walker->time++;
}

static Level block_end(Level level, uint32_t tier)
{
    return ((level >> block_shift(tier)) + 1) << block_shift(tier);
}

static Dd descend(Walker *walker, Dd set, Level end, uint32_t tiers);

static Dd leave_block(Walker *walker, Dd set, uint32_t tier)
{
    Level level = level_of(walker->kernel, set);
    Shortcut *shortcut =
        &walker->shortcuts[(hash_words(set, tier, 0) >> 32) * walker->shortcut_count >> 32];
    if (shortcut->from != set || shortcut->tier != tier || shortcut->time <= walker->collected_at ||
        shortcut->time <= walker->flipped_at[tier][level >> block_shift(tier)]) {
        Dd to = descend(walker, set, block_end(level, tier), tier);
        *shortcut = (Shortcut){set, to, tier, walker->time};
    }
    return shortcut->to;
}

/* Uses the largest blocks that fit, among the first `tiers` sizes. */
static Dd descend(Walker *walker, Dd set, Level end, uint32_t tiers)
{
    for (Level level; (level = level_of(walker->kernel, set)) < end;) {
        while (tiers > 0 && block_end(level, tiers - 1) > end)
            tiers--;
        Branches branches = branches_of(walker->kernel, set);
        if (tiers > 0)
            set = leave_block(walker, set, tiers - 1);
        else
            set = value_at(walker, level) ? branches.high : branches.low;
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

/* Whether `move` leads into `set`. If so, the bits to flip are added to `flips`, lowest first; a
 * bit stays if it can. */
static bool find_flips(Walker *walker, Move move, Dd set)
{
    const DdKernel *kernel = walker->kernel;
    if (move == DD_FALSE || set == DD_FALSE)
        return false;
    if (move == DD_TRUE)
        return walker_is_in(walker, set);
    Level top = current_level(level_of(kernel, move));
    Branches sets = branches_at(kernel, walker_descend(walker, set, top), top);
    Arrivals arrivals =
        arrivals_at(kernel, move, top, walker->direction == DD_FORWARD ? DD_BACKWARD : DD_FORWARD);
    bool value = value_at(walker, top);
    Fates fates = value ? arrivals.high : arrivals.low;
    bool is_choice = fates.stay != DD_FALSE && fates.flip != DD_FALSE;
    uint64_t key[] = {walker->steps.count, (uint64_t)move << 32 | set};
    if (is_choice && map_get_bytes(&walker->dead_ends, key, sizeof key) != NONE)
        return false;
    if (find_flips(walker, fates.stay, value ? sets.high : sets.low))
        return true;
    if (find_flips(walker, fates.flip, value ? sets.low : sets.high)) {
        LIST_PUSH(walker->arena, &walker->flips, kernel->bit_at[top / 2]);
        return true;
    }
    if (is_choice)
        map_put_bytes(walker->arena, &walker->dead_ends, key, sizeof key, 0);
    return false;
}

/* The first event in a range of a group that leads into `set`, with its flips; or NONE. */
static size_t find_event(Walker *walker, size_t first, size_t end, Dd set)
{
    Move all = events_union(walker->events, first, end);
    walker->flips.count = 0;
    if (all != DD_FALSE && !find_flips(walker, all, set))
        return NONE;
    if (end - first == 1)
        return walker->events->sorted[first].item;
    size_t middle = (first + end) / 2;
    size_t event = find_event(walker, first, middle, set);
    return event != NONE ? event : find_event(walker, middle, end, set);
}

bool walker_step(Walker *walker, const Group *group, DdDirection direction, Dd set)
{
    budget_poll(walker->kernel->budget);
    walker->direction = direction;
    size_t event = find_event(walker, group->first_event, group[1].first_event, set);
    if (event == NONE)
        return false;
    size_t count = walker->flips.count;
    DdBitList flipped = {ARENA_ARRAY(walker->arena, DdBit, count), count, count};
    for (size_t i = 0; i < count; i++) {
        flipped.items[i] = walker->flips.items[count - 1 - i];
        flip(walker, flipped.items[i]);
    }
    LIST_PUSH(walker->arena, &walker->steps, (DdPathStep){event, flipped});
    return true;
}

void walker_leap(Walker *walker, Dd set)
{
    assert(set != DD_FALSE);
    while (set != DD_TRUE) {
        Level level = level_of(walker->kernel, set);
        Branches branches = branches_of(walker->kernel, set);
        if ((value_at(walker, level) ? branches.high : branches.low) == DD_FALSE)
            flip(walker, walker->kernel->bit_at[level / 2]);
        set = value_at(walker, level) ? branches.high : branches.low;
    }
}

void walker_commit(const Walker *walker, DdDirection direction, bool *valuation, Arena *arena,
                   DdPath *path)
{
    DdPath longer = *path;
    size_t count = walker->steps.count;
    for (size_t i = 0; i < count; i++) {
        DdPathStep step = walker->steps.items[direction == DD_FORWARD ? i : count - 1 - i];
        step.flipped.items =
            arena_copy(arena, step.flipped.items, step.flipped.count, sizeof(DdBit));
        LIST_PUSH(arena, &longer, step);
    }
    for (size_t i = path->count; i < longer.count; i++)
        for (size_t j = 0; j < longer.items[i].flipped.count; j++)
            valuation[longer.items[i].flipped.items[j]] ^= true;
    *path = longer;
}
