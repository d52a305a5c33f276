/* The one door for memory. Arenas form a tree, and freeing one frees all below it.
 * Allocation never returns nullptr: it stops the budget with STOP_MEMORY. */
#ifndef TROTH_BASE_ARENA_H
#define TROTH_BASE_ARENA_H

#include "base/budget.h"

#include <stdint.h>

/* "No such index", wherever an index is a size_t. */
#define NONE SIZE_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

/* Returns nullptr when memory is short, so it needs no budget_try around it. */
Arena *arena_new_root(Budget *budget);
Arena *arena_new(Arena *parent);
/* Frees the children, runs the clean-ups newest first, then frees the memory. Accepts nullptr. */
void arena_free(Arena *arena);
Budget *arena_budget(const Arena *arena);

/* Zeroed memory for `count` items, which lives as long as the arena. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* A block can be resized or freed before its arena is. `block` may be nullptr. Added bytes are not
 * zeroed. The try form returns nullptr instead of stopping; after either failure `block` is intact.
 */
void *arena_resize_block(Arena *arena, void *block, size_t count, size_t size);
void *arena_try_resize_block(Arena *arena, void *block, size_t count, size_t size);
void arena_free_block(Arena *arena, void *block);

/* Calls `cleanup(resource)` when the arena is freed, or at once if this call itself runs out of
 * memory. It ties what other libraries allocate to an arena. */
void arena_defer(Arena *arena, void (*cleanup)(void *), void *resource);

#endif
