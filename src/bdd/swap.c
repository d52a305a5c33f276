/* During a shuffle a node's `level` names its variable, wherever that is, and its `link` counts the
 * references to it. The first half of the unique table's slots chains each variable's nodes.
 *
 * No lasting hash table is needed. An exchange creates nodes of the upper variable alone, so only
 * those are hashed, afresh, in the second half of the slots; that stays in the processor's cache.
 */
#include "bdd/swap.h"

#include <string.h>

enum {
    /* A node that reads two bits becomes at most 15, and old nodes outlast new ones by a moment. */
    ROOM_PER_NODE = 32,
    MOST_TABULATED_BITS = 8192,
    SUPPORT_WORK_PER_NODE = 64,
    WORK_BETWEEN_POLLS = 1 << 14,
};

ALWAYS_INLINE void chain_add(DdKernel *kernel, Chain *chain, uint32_t index)
{
    kernel->slots[index] = chain->first;
    chain->first = index;
    chain->count++;
}

/* ---- Which variables share a diagram ---- */

/* Marks the nodes of `f`, or clears their marks, and returns how many it changed. */
static size_t note_support(DdKernel *kernel, Dd f, bool marked, uint64_t *support)
{
    if (is_constant(f) || is_marked(kernel, f) == marked)
        return 0;
    toggle_mark(kernel, f);
    const Node *node = &kernel->nodes[f >> 1];
    support[node->level / 64] |= UINT64_C(1) << node->level % 64;
    return 1 + note_support(kernel, node->low, marked, support) +
           note_support(kernel, node->high, marked, support);
}

static size_t note_interactions(const Shuffle *shuffle, Dd root, uint64_t *support)
{
    size_t words = shuffle->row_words;
    memset(support, 0, words * sizeof *support);
    size_t work = note_support(shuffle->kernel, root, true, support);
    note_support(shuffle->kernel, root, false, support);
    for (size_t word = 0; word < words; word++) {
        for (uint64_t rest = support[word]; rest; rest &= rest - 1, work += words / 16) {
            size_t variable = 64 * word + (size_t)__builtin_ctzll(rest);
            for (size_t i = 0; i < words; i++)
                shuffle->interactions[variable * words + i] |= support[i];
        }
    }
    return work;
}

/* The roots are the nodes to which no other refers. */
static void find_interactions(Shuffle *shuffle)
{
    const DdKernel *kernel = shuffle->kernel;
    uint64_t *spare_row = shuffle->interactions + 2 * shuffle->count * shuffle->row_words;
    size_t work = 0;
    for (Dd f = 2; f < 2 * kernel->fresh && shuffle->interactions; f += 2) {
        if (level_of(kernel, f) != FREE_LEVEL && kernel->nodes[f >> 1].link == 0)
            work += note_interactions(shuffle, f, spare_row);
        if (work > SUPPORT_WORK_PER_NODE * kernel->statistics.nodes)
            shuffle->interactions = nullptr;
    }
}

static bool variables_interact(const Shuffle *shuffle, size_t a, size_t b)
{
    if (shuffle->chains[a].count == 0 || shuffle->chains[b].count == 0)
        return false;
    return !shuffle->interactions ||
           shuffle->interactions[a * shuffle->row_words + b / 64] >> b % 64 & 1;
}

/* ---- Beginning and end ---- */

/* Returns, for each position that has nodes, its bit's number in the shuffle. */
static uint32_t *number_bits(Shuffle *shuffle, Arena *arena)
{
    const DdKernel *kernel = shuffle->kernel;
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, kernel->bit_count);
    shuffle->old_positions = ARENA_ARRAY(arena, uint32_t, kernel->bit_count + 1);
    for (size_t index = 1; index < kernel->fresh; index++)
        if (kernel->nodes[index].level != FREE_LEVEL)
            numbers[kernel->nodes[index].level / 2] = 1;
    for (uint32_t position = 0; position < kernel->bit_count; position++) {
        if (numbers[position]) {
            numbers[position] = (uint32_t)shuffle->count;
            shuffle->old_positions[shuffle->count++] = position;
        }
    }
    shuffle->old_positions[shuffle->count] = (uint32_t)kernel->bit_count;
    return numbers;
}

static void chain_and_count_references(const Shuffle *shuffle, const uint32_t *numbers)
{
    DdKernel *kernel = shuffle->kernel;
    for (uint32_t index = (uint32_t)kernel->fresh - 1; index > 0; index--) {
        Node *node = &kernel->nodes[index];
        if (node->level != FREE_LEVEL) {
            *node =
                (Node){2 * numbers[node->level / 2] + node->level % 2, node->low, node->high, 0};
            chain_add(kernel, &shuffle->chains[node->level], index);
        }
    }
    for (const Node *node = kernel->nodes + 1; node < kernel->nodes + kernel->fresh; node++) {
        if (node->level != FREE_LEVEL) {
            kernel->nodes[node->low >> 1].link++;
            kernel->nodes[node->high >> 1].link++;
        }
    }
}

static void count_handles(const DdKernel *kernel, const Handles *handles)
{
    for (size_t i = 0; i < handles->count; i++)
        kernel->nodes[handles->items[i] >> 1].link++;
}

Shuffle *shuffle_begin(DdKernel *kernel)
{
    Arena *arena = kernel_scratch(kernel);
    Shuffle *shuffle = ARENA_NEW(arena, Shuffle);
    shuffle->kernel = kernel;
    const uint32_t *numbers = number_bits(shuffle, arena);
    size_t count = shuffle->count;
    shuffle->order = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t bit = 0; bit < count; bit++)
        shuffle->order[bit] = bit;
    shuffle->old_bits = arena_copy(arena, kernel->by_position, kernel->bit_count, sizeof(Occupant));
    shuffle->chains = ARENA_ARRAY(arena, Chain, 2 * count);
    shuffle->row_words = count / 32 + 1;
    if (count <= MOST_TABULATED_BITS)
        shuffle->interactions = ARENA_ARRAY(arena, uint64_t, (2 * count + 1) * shuffle->row_words);

    chain_and_count_references(shuffle, numbers);
    if (shuffle->interactions)
        find_interactions(shuffle);
    count_handles(kernel, &kernel->stack);
    for (const DdRoots *roots = kernel->roots; roots; roots = roots->next)
        count_handles(kernel, &roots->handles);
    return shuffle;
}

/* A bit without nodes stays with the one that was above it. */
void shuffle_end(const Shuffle *shuffle)
{
    DdKernel *kernel = shuffle->kernel;
    uint32_t position = shuffle->old_positions[0];
    for (size_t place = 0; place < shuffle->count; place++) {
        size_t bit = shuffle->order[place];
        for (Level copy = 0; copy < 2; copy++)
            for (uint32_t index = shuffle->chains[2 * bit + copy].first; index;
                 index = kernel->slots[index])
                kernel->nodes[index].level = 2 * position + copy;
        for (size_t old = shuffle->old_positions[bit]; old < shuffle->old_positions[bit + 1]; old++)
            place_bit(kernel, shuffle->old_bits[old].bit, position++);
    }
}

/* ---- Exchange ---- */

/* The nodes of the variable that is moving down. */
typedef struct {
    DdKernel *kernel;
    Level variable;
    Chain chain;
    uint32_t *table;
    size_t mask;
} Sinking;

ALWAYS_INLINE uint32_t *sinking_slot(const Sinking *sinking, Dd low, Dd high)
{
    for (size_t slot = (size_t)(hash_words(low, high, 0) >> 32);; slot++) {
        uint32_t *index = &sinking->table[slot & sinking->mask];
        const Node *node = &sinking->kernel->nodes[*index];
        if (*index == 0 || (node->low == low && node->high == high))
            return index;
    }
}

/* Finds or adds the node, and counts a reference to it. */
ALWAYS_INLINE Dd sunken_node(Sinking *sinking, Dd low, Dd high)
{
    Node *nodes = sinking->kernel->nodes;
    if (low == high) {
        nodes[low >> 1].link++;
        return low;
    }
    Dd complement = low & 1;
    uint32_t *index = sinking_slot(sinking, low ^ complement, high ^ complement);
    if (*index == 0) {
        *index = table_take_node(sinking->kernel);
        nodes[*index] = (Node){sinking->variable, low ^ complement, high ^ complement, 0};
        nodes[low >> 1].link++;
        nodes[high >> 1].link++;
        chain_add(sinking->kernel, &sinking->chain, *index);
    }
    nodes[*index].link++;
    return *index << 1 | complement;
}

/* Leaves in `chain` the nodes with no child of the variable `lower`, and returns the others. */
static Chain take_dependent(DdKernel *kernel, Chain *chain, Level lower)
{
    Chain parts[2] = {{}};
    for (uint32_t index = chain->first, next; index; index = next) {
        const Node *node = &kernel->nodes[index];
        next = kernel->slots[index];
        bool depends = level_of(kernel, node->low) == lower;
        depends |= level_of(kernel, node->high) == lower;
        chain_add(kernel, &parts[depends], index);
    }
    *chain = parts[0];
    return parts[1];
}

static Sinking hash_chain(DdKernel *kernel, Level variable, Chain chain, size_t most_new)
{
    size_t size = 16;
    while (size < 2 * (chain.count + most_new) && size < kernel->capacity)
        size *= 2;
    uint32_t *table = memset(kernel->slots + kernel->capacity, 0, size * sizeof *table);
    Sinking sinking = {kernel, variable, chain, table, size - 1};
    for (uint32_t index = chain.first; index; index = kernel->slots[index])
        *sinking_slot(&sinking, kernel->nodes[index].low, kernel->nodes[index].high) = index;
    return sinking;
}

/* Frees the nodes to which nothing refers, and moves the others to `kept`. The children of those
 * freed all have new parents. */
static void keep_referenced(DdKernel *kernel, Chain chain, Chain *kept)
{
    for (uint32_t index = chain.first, next; index; index = next) {
        Node *node = &kernel->nodes[index];
        next = kernel->slots[index];
        if (node->link > 0) {
            chain_add(kernel, kept, index);
            continue;
        }
        kernel->nodes[node->low >> 1].link--;
        kernel->nodes[node->high >> 1].link--;
        *node = (Node){.level = FREE_LEVEL, .link = kernel->free_list};
        kernel->free_list = index;
        kernel->statistics.nodes--;
    }
}

static void exchange_variables(Shuffle *shuffle, Level upper, Level lower)
{
    DdKernel *kernel = shuffle->kernel;
    Chain *chains = shuffle->chains;
    if (!variables_interact(shuffle, upper, lower))
        return;
    shuffle->work += chains[upper].count;
    Chain rising = take_dependent(kernel, &chains[upper], lower);
    if (rising.count == 0)
        return;
    shuffle->work += chains[lower].count + 2 * (size_t)rising.count;
    Sinking sinking = hash_chain(kernel, upper, chains[upper], 2 * (size_t)rising.count);
    for (uint32_t index = rising.first; index; index = kernel->slots[index]) {
        Node *node = &kernel->nodes[index];
        Branches lows = branches_at(kernel, node->low, lower);
        Branches highs = branches_at(kernel, node->high, lower);
        kernel->nodes[node->low >> 1].link--;
        kernel->nodes[node->high >> 1].link--;
        node->level = lower;
        node->low = sunken_node(&sinking, lows.low, highs.low);
        node->high = sunken_node(&sinking, lows.high, highs.high);
    }
    chains[upper] = sinking.chain;
    keep_referenced(kernel, chains[lower], &rising);
    chains[lower] = rising;
}

void shuffle_swap(Shuffle *shuffle, size_t place)
{
    DdKernel *kernel = shuffle->kernel;
    uint32_t upper = shuffle->order[place];
    uint32_t lower = shuffle->order[place + 1];
    if (++shuffle->work > shuffle->next_poll) {
        budget_poll(kernel->budget);
        shuffle->next_poll = shuffle->work + WORK_BETWEEN_POLLS;
    }
    if (shuffle_interact(shuffle, upper, lower)) {
        size_t room = ROOM_PER_NODE * shuffle_nodes(shuffle, upper);
        while (kernel->statistics.nodes + room >= kernel->capacity)
            if (!table_try_grow(kernel))
                budget_stop(kernel->budget, STOP_MEMORY);
        for (Level rising = 2 * lower; rising < 2 * lower + 2; rising++) {
            exchange_variables(shuffle, 2 * upper + 1, rising);
            exchange_variables(shuffle, 2 * upper, rising);
        }
    }
    shuffle->order[place] = lower;
    shuffle->order[place + 1] = upper;
}
