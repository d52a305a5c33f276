#include "base/list.h"

#include <stdlib.h>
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

static int compare_indexes(const void *left, const void *right)
{
    size_t first = *(const size_t *)left;
    size_t second = *(const size_t *)right;
    return (first > second) - (first < second);
}

void index_list_sort(IndexList *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_indexes);
}
