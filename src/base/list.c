#include "base/list.h"

#include <string.h>

void *list_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t size)
{
    size_t roomier = count < 2 ? 4 : 2 * count;
    void *grown = arena_alloc(arena, roomier, size);
    *capacity = roomier;
    return count ? memcpy(grown, items, count * size) : grown;
}

size_t index_list_find(const IndexList *list, size_t value)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == value)
            return i;
    return NONE;
}
