#include "base/map.h"

#include <string.h>

typedef struct MapEntry {
    const void *key; /* nullptr: free */
    size_t length;
    size_t hash;
    size_t value;
} MapEntry;

static size_t hash_bytes(const unsigned char *bytes, size_t length)
{
    uint64_t hash = length;
    while (length > 0) {
        uint64_t word = 0;
        size_t taken = length < sizeof word ? length : sizeof word;
        memcpy(&word, bytes, taken);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
        bytes += taken;
        length -= taken;
    }
    return (size_t)(hash * 0x9e3779b97f4a7c15U >> 24);
}

/* The entry that holds the key, or the free one where it belongs. */
static MapEntry *find(const Map *map, const void *key, size_t length, size_t hash)
{
    for (size_t probe = hash;; probe++) {
        MapEntry *entry = &map->entries[probe & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            (length == 0 || memcmp(entry->key, key, length) == 0)))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
    grown.entries = arena_resize_block(arena, nullptr, grown.capacity, sizeof(MapEntry));
    memset(grown.entries, 0, grown.capacity * sizeof(MapEntry));
    for (size_t i = 0; i < map->capacity; i++) {
        const MapEntry *entry = &map->entries[i];
        if (entry->key)
            *find(&grown, entry->key, entry->length, entry->hash) = *entry;
    }
    arena_free_block(arena, map->entries);
    *map = grown;
}

size_t map_get_bytes(const Map *map, const void *key, size_t length)
{
    if (map->count == 0)
        return NONE;
    const MapEntry *entry = find(map, key, length, hash_bytes(key, length));
    return entry->key ? entry->value : NONE;
}

size_t map_get(const Map *map, const char *key)
{
    return map_get_bytes(map, key, strlen(key));
}

void map_put_bytes(Arena *arena, Map *map, const void *key, size_t length, size_t value)
{
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    size_t hash = hash_bytes(key, length);
    MapEntry *entry = find(map, key, length, hash);
    if (!entry->key) {
        *entry = (MapEntry){arena_copy(arena, key, length, 1), length, hash, value};
        map->count++;
    }
    entry->value = value;
}

void map_put(Arena *arena, Map *map, const char *key, size_t value)
{
    map_put_bytes(arena, map, key, strlen(key), value);
}
