/* Remembered results: one cache, in which a new entry evicts an old one, and memos, which grow. */
#include "bdd/kernel.h"

#include <string.h>

enum {
    FIRST_CACHE_ENTRIES = 1 << 10,
    FREELY_GROWN_ENTRIES = 1 << 16,
    LARGEST_CACHE_ENTRIES = 1 << 25,
    STORES_BETWEEN_CHECKS = 1024,
    THRASHING_TURNOVERS = 8,
    FIRST_MEMO_ENTRIES = 64,
};

static bool key_is_marked(const DdKernel *kernel, Key key)
{
    return is_marked(kernel, key.f) && is_marked(kernel, key.g) && is_marked(kernel, key.h);
}

/* ---- The cache ---- */

static uint32_t first_tag_of(Lender lender)
{
    return TAG_FIRST_LENT + (uint32_t)lender;
}

void cache_start(DdKernel *kernel)
{
    kernel->cache = (Cache){
        .entries =
            arena_resize_block(kernel->arena, nullptr, FIRST_CACHE_ENTRIES, sizeof(CacheEntry)),
        .mask = FIRST_CACHE_ENTRIES - 1,
        .stores_until_check = STORES_BETWEEN_CHECKS,
        .lent_tags = {first_tag_of(FOR_SETS), first_tag_of(FOR_LABELS)},
    };
    cache_clear(kernel);
}

void cache_clear(DdKernel *kernel)
{
    memset(kernel->cache.entries, 0, (kernel->cache.mask + 1) * sizeof(CacheEntry));
}

uint32_t cache_lend_tag(DdKernel *kernel, Lender lender)
{
    uint32_t *tag = &kernel->cache.lent_tags[lender];
    *tag += LENDERS;
    if (*tag > kernel->cache.mask) {
        cache_clear(kernel);
        *tag = first_tag_of(lender);
    }
    return *tag;
}

static void try_double_cache(DdKernel *kernel)
{
    Cache *cache = &kernel->cache;
    size_t size = cache->mask + 1;
    cache->stores_at_this_size = 0;
    CacheEntry *entries = table_try_resize(kernel, cache->entries, 2 * size, sizeof *entries);
    if (!entries)
        return;
    for (size_t place = 0; place < size; place++) {
        CacheEntry entry = entries[place];
        uint32_t tag = (uint32_t)((place - key_hash(entry.key, 0)) & cache->mask);
        size_t half = key_hash(entry.key, tag) & size;
        entries[place + half] = entry;
        entries[place + (half ^ size)] = (CacheEntry){};
    }
    cache->entries = entries;
    cache->mask = 2 * size - 1;
}

/* The cache keeps in proportion to the nodes, unless one operation overwrites it again and again.
 * Nodes have the first claim on memory that is limited. */
static bool cache_should_grow(const DdKernel *kernel)
{
    const Cache *cache = &kernel->cache;
    size_t size = cache->mask + 1;
    size_t byte_limit = kernel->budget->byte_limit;
    if (cache->stores_at_this_size < size || size >= LARGEST_CACHE_ENTRIES ||
        (byte_limit && size * sizeof(CacheEntry) > byte_limit / 16))
        return false;
    return size < FREELY_GROWN_ENTRIES || size < kernel->capacity / 2 ||
           cache->stores_in_operation > THRASHING_TURNOVERS * size;
}

void cache_check(DdKernel *kernel)
{
    kernel->cache.stores_until_check = STORES_BETWEEN_CHECKS;
    kernel->cache.stores_at_this_size += STORES_BETWEEN_CHECKS;
    kernel->cache.stores_in_operation += STORES_BETWEEN_CHECKS;
    budget_poll(kernel->budget);
    if (kernel->work_limit && kernel->stores_allowed < STORES_BETWEEN_CHECKS)
        budget_stop(kernel->budget, STOP_LIMIT);
    kernel->stores_allowed -= STORES_BETWEEN_CHECKS;
    if (cache_should_grow(kernel))
        try_double_cache(kernel);
}

void cache_drop_unmarked(DdKernel *kernel)
{
    for (size_t place = 0; place <= kernel->cache.mask; place++) {
        CacheEntry *entry = &kernel->cache.entries[place];
        if (!key_is_marked(kernel, entry->key) || !is_marked(kernel, entry->result))
            *entry = (CacheEntry){};
    }
}

/* ---- Memos ---- */

/* The entry that holds the key, or the empty one where it belongs. */
static MemoEntry *memo_place(const Memo *memo, Key key, uint32_t tag)
{
    uint64_t hash = hash_words(key.f, key.g, key.h) ^ tag;
    size_t place = (size_t)((hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; place++) {
        MemoEntry *entry = &memo->entries[place & (memo->capacity - 1)];
        if (entry->key.f == DD_FALSE || (keys_equal(entry->key, key) && entry->tag == tag))
            return entry;
    }
}

Dd memo_find(const Memo *memo, Key key, uint32_t tag)
{
    if (memo->count == 0)
        return NO_DD;
    const MemoEntry *entry = memo_place(memo, key, tag);
    return entry->key.f == DD_FALSE ? NO_DD : entry->result;
}

void memo_clear(DdKernel *kernel, Memo *memo)
{
    arena_free_block(kernel->arena, memo->entries);
    *memo = (Memo){};
}

/* When memory is short the memo starts afresh, which costs only time. */
static void grow_memo(DdKernel *kernel, Memo *memo)
{
    Memo old = *memo;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_MEMO_ENTRIES;
    MemoEntry *entries = table_try_resize(kernel, nullptr, capacity, sizeof *entries);
    if (!entries) {
        if (!old.entries)
            budget_stop(kernel->budget, STOP_MEMORY);
        *memo = (Memo){memset(old.entries, 0, old.capacity * sizeof *entries), old.capacity, 0};
        return;
    }
    *memo = (Memo){memset(entries, 0, capacity * sizeof *entries), capacity, old.count};
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key.f != DD_FALSE)
            *memo_place(memo, old.entries[i].key, old.entries[i].tag) = old.entries[i];
    memo_clear(kernel, &old);
}

Dd memo_store(DdKernel *kernel, Memo *memo, Key key, uint32_t tag, Dd result)
{
    assert(key.f != DD_FALSE);
    if (3 * memo->count >= 2 * memo->capacity)
        grow_memo(kernel, memo);
    MemoEntry *entry = memo_place(memo, key, tag);
    memo->count += entry->key.f == DD_FALSE;
    *entry = (MemoEntry){key, tag, result};
    if (--kernel->cache.stores_until_check == 0)
        cache_check(kernel);
    return result;
}

void memo_mark(DdKernel *kernel, const Memo *memo)
{
    for (size_t i = 0; i < memo->capacity; i++)
        if (key_is_marked(kernel, memo->entries[i].key))
            mark_diagram(kernel, memo->entries[i].result);
}

/* Each survivor is put back in turn, starting after an empty entry so that no run of probes is
 * entered in its middle. */
void memo_drop_unmarked(const DdKernel *kernel, Memo *memo)
{
    if (memo->count == 0)
        return;
    size_t start = 0;
    while (memo->entries[start].key.f != DD_FALSE)
        start++;
    for (size_t i = 1; i < memo->capacity; i++) {
        MemoEntry *place = &memo->entries[(start + i) & (memo->capacity - 1)];
        MemoEntry entry = *place;
        if (entry.key.f == DD_FALSE)
            continue;
        *place = (MemoEntry){};
        if (key_is_marked(kernel, entry.key) && is_marked(kernel, entry.result))
            *memo_place(memo, entry.key, entry.tag) = entry;
        else
            memo->count--;
    }
}
