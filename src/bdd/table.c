/* The nodes and the unique table, which is probed linearly and is never more than half full. A
 * slot carries part of its node's hash, so a search seldom reads a node that it does not want. */
#include "bdd/kernel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 1 << 10,
    LARGEST_CAPACITY = 1 << 30,
    FIRST_COLLECTION_NODES = 7 << 15,
    NODES_BETWEEN_POLLS = 4096,
    HUGE_PAGE_BYTES = 2 << 20,
    REHASH_LOOKAHEAD = 16,
    NEIGHBOURING_LEVELS = 16,
};

/* Random access to a large table is bound by address translation, which huge pages relieve. */
static void prefer_huge_pages(char *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise(block - offset, bytes + offset, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

void *table_try_resize(DdKernel *kernel, void *block, size_t count, size_t size)
{
    void *resized = arena_try_resize_block(kernel->arena, block, count, size);
    if (resized && count * size >= HUGE_PAGE_BYTES)
        prefer_huge_pages(resized, count * size);
    return resized;
}

/* An array that grew before another failed to is merely roomier than it need be. */
static bool try_set_capacity(DdKernel *kernel, size_t capacity)
{
    uint64_t *marks = table_try_resize(kernel, kernel->marks, capacity / 64, sizeof *marks);
    if (!marks)
        return false;
    kernel->marks = marks;
    Node *nodes = table_try_resize(kernel, kernel->nodes, capacity, sizeof *nodes);
    if (!nodes)
        return false;
    kernel->nodes = nodes;
    uint32_t *slots = table_try_resize(kernel, kernel->slots, 2 * capacity, sizeof *slots);
    if (!slots) {
        nodes = table_try_resize(kernel, nodes, kernel->capacity, sizeof *nodes);
        kernel->nodes = nodes ? nodes : kernel->nodes;
        return false;
    }
    kernel->slots = slots;
    memset(marks + kernel->capacity / 64, 0, (capacity - kernel->capacity) / 8);
    kernel->capacity = capacity;
    return true;
}

bool table_try_grow(DdKernel *kernel)
{
    return kernel->capacity < LARGEST_CAPACITY && try_set_capacity(kernel, 2 * kernel->capacity);
}

ALWAYS_INLINE uint64_t node_hash(Level level, Dd low, Dd high)
{
    uint64_t hash = hash_words(level / NEIGHBOURING_LEVELS, low, high);
    return (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

/* Copies of one node at successive blocks are made and sought together, so they lie together. */
ALWAYS_INLINE size_t home_slot(const DdKernel *kernel, Level level, uint64_t hash)
{
    return (size_t)((hash >> 32) * kernel->capacity >> 31) ^ level % NEIGHBOURING_LEVELS;
}

ALWAYS_INLINE uint32_t fingerprint(const DdKernel *kernel, uint64_t hash)
{
    return (uint32_t)hash & (uint32_t)-kernel->capacity;
}

void table_rehash(DdKernel *kernel)
{
    size_t mask = 2 * kernel->capacity - 1;
    uint32_t *slots = memset(kernel->slots, 0, (mask + 1) * sizeof *slots);
    for (size_t index = 1; index < kernel->fresh; index++) {
        const Node *node = &kernel->nodes[index];
        if (index + REHASH_LOOKAHEAD < kernel->fresh &&
            node[REHASH_LOOKAHEAD].level != FREE_LEVEL) {
            const Node *later = node + REHASH_LOOKAHEAD;
            uint64_t hash = node_hash(later->level, later->low, later->high);
            __builtin_prefetch(&slots[home_slot(kernel, later->level, hash)], 1);
        }
        if (node->level == FREE_LEVEL)
            continue;
        uint64_t hash = node_hash(node->level, node->low, node->high);
        size_t slot = home_slot(kernel, node->level, hash);
        while (slots[slot])
            slot = (slot + 1) & mask;
        slots[slot] = fingerprint(kernel, hash) | (uint32_t)index;
    }
    kernel->next_check = kernel->statistics.nodes_made;
}

static uint64_t sooner(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Sees to everything that can stand in the way of a new node, and works out how many more can be
 * made before any of it can again. */
static void table_check(DdKernel *kernel)
{
    uint64_t made = kernel->statistics.nodes_made;
    uint64_t limit = kernel->work_limit ? kernel->work_limit : UINT64_MAX;
    budget_poll(kernel->budget);
    if (made >= limit)
        budget_stop(kernel->budget, STOP_LIMIT);
    if (made >= kernel->swollen_at) {
        kernel->swollen = true;
        budget_stop(kernel->budget, STOP_LIMIT);
    }
    if (kernel->statistics.nodes + 1 == kernel->capacity) {
        if (!table_try_grow(kernel))
            budget_stop(kernel->budget, STOP_MEMORY);
        table_rehash(kernel);
    }
    uint64_t room = sooner(kernel->capacity - 1 - kernel->statistics.nodes, NODES_BETWEEN_POLLS);
    kernel->next_check = sooner(made + room, sooner(limit, kernel->swollen_at));
}

[[gnu::noinline]] static Dd node_after_check(DdKernel *kernel, Level level, Dd low, Dd high)
{
    table_check(kernel);
    return table_intern(kernel, level, low, high);
}

Dd table_intern(DdKernel *kernel, Level level, Dd low, Dd high)
{
    uint64_t hash = node_hash(level, low, high);
    uint32_t print = fingerprint(kernel, hash);
    size_t slot = home_slot(kernel, level, hash);
    for (; kernel->slots[slot]; slot = (slot + 1) & (2 * kernel->capacity - 1)) {
        uint32_t index = kernel->slots[slot] ^ print;
        if (index >= kernel->capacity)
            continue;
        const Node *node = &kernel->nodes[index];
        if (node->low == low && node->high == high && node->level == level)
            return index << 1;
    }
    if (UNLIKELY(kernel->statistics.nodes_made >= kernel->next_check))
        return node_after_check(kernel, level, low, high);
    uint32_t index = table_take_node(kernel);
    kernel->nodes[index] = (Node){level, low, high, 0};
    kernel->slots[slot] = print | index;
    kernel->statistics.nodes_made++;
    return index << 1;
}

DdKernel *dd_new(Arena *arena)
{
    DdKernel *kernel = ARENA_NEW(arena, DdKernel);
    kernel->arena = arena;
    kernel->budget = arena_budget(arena);
    if (!try_set_capacity(kernel, FIRST_CAPACITY))
        budget_stop(kernel->budget, STOP_MEMORY);
    kernel->nodes[0] = (Node){CONSTANT_LEVEL, DD_FALSE, DD_FALSE, 0};
    kernel->fresh = 1;
    kernel->collect_above = FIRST_COLLECTION_NODES;
    kernel->swollen_at = UINT64_MAX;
    table_rehash(kernel);
    cache_start(kernel);
    return kernel;
}
