/* Growable arrays in an arena. All zeroes is an empty list; a push may move the items. */
#ifndef TROTH_BASE_LIST_H
#define TROTH_BASE_LIST_H

#include "base/arena.h"

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

typedef LIST(size_t) IndexList;
typedef LIST(const char *) StringList;

/* `list` is a pointer, and is evaluated more than once. The item must not push to the same list. */
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        if ((list)->count >= (list)->capacity)                                                     \
            (list)->items = list_grow(arena, (list)->items, (list)->count, &(list)->capacity,      \
                                      sizeof(*(list)->items));                                     \
        (list)->items[(list)->count] = (__VA_ARGS__);                                              \
        (list)->count++;                                                                           \
    } while (0)

/* Returns a roomier copy of `items`. The old items stay valid, so a list copied by value and given
 * capacity 0 can be extended without touching the original. */
void *list_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t size);

/* The position of `value`, or NONE. */
size_t index_list_find(const IndexList *list, size_t value);
void index_list_sort(IndexList *list);

#endif
