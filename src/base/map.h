/* A hash table from byte strings to indexes. All zeroes is an empty map. Keys are copied. */
#ifndef TROTH_BASE_MAP_H
#define TROTH_BASE_MAP_H

#include "base/arena.h"

typedef struct {
    struct MapEntry *entries;
    size_t count;
    size_t capacity;
} Map;

/* The value under `key`, or NONE. */
size_t map_get_bytes(const Map *map, const void *key, size_t length);
size_t map_get(const Map *map, const char *key);

/* Adds or replaces. Every call on one map takes the same arena. */
void map_put_bytes(Arena *arena, Map *map, const void *key, size_t length, size_t value);
void map_put(Arena *arena, Map *map, const char *key, size_t value);

#endif
