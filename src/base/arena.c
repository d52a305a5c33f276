#include "base/arena.h"

#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_BYTES = 2048, LARGEST_CHUNK_BYTES = 1 << 20 };

/* Under AddressSanitizer each allocation is a block of its own, so that overruns show. */
enum { LARGEST_PACKED_BYTES = UNDER_ADDRESS_SANITIZER ? 0 : 1024 };

typedef struct Block {
    alignas(max_align_t) struct Block *next;
    struct Block **link; /* the pointer that leads here */
    size_t bytes;
} Block;

typedef struct Cleanup {
    struct Cleanup *next;
    void (*run)(void *);
    void *resource;
} Cleanup;

struct Arena {
    Budget *budget;
    Arena *children;
    Arena *next;
    Arena **link;
    Block *blocks;
    Cleanup *cleanups;
    char *spare;
    size_t spare_bytes;
    size_t chunk_bytes;
};

static void *reallocate(Budget *budget, void *memory, size_t old_bytes, size_t bytes)
{
    size_t total = budget->bytes - old_bytes + bytes;
    if (++budget->allocations == budget->failing_allocation)
        return nullptr;
    if (budget->byte_limit && bytes > old_bytes && total > budget->byte_limit)
        return nullptr;
    void *moved = realloc(memory, bytes);
    if (moved) {
        budget->bytes = total;
        if (total > budget->peak_bytes)
            budget->peak_bytes = total;
    }
    return moved;
}

Arena *arena_new_root(Budget *budget)
{
    Arena *arena = reallocate(budget, nullptr, 0, sizeof(Arena));
    if (arena)
        *arena = (Arena){.budget = budget, .chunk_bytes = FIRST_CHUNK_BYTES};
    return arena;
}

Arena *arena_new(Arena *parent)
{
    Arena *arena = arena_new_root(parent->budget);
    if (!arena)
        budget_stop(parent->budget, STOP_MEMORY);
    arena->next = parent->children;
    arena->link = &parent->children;
    if (arena->next)
        arena->next->link = &arena->next;
    parent->children = arena;
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    while (arena->children)
        arena_free(arena->children);
    for (const Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->run(cleanup->resource);
    while (arena->blocks)
        arena_free_block(arena, arena->blocks + 1);
    if (arena->link)
        *arena->link = arena->next;
    if (arena->next)
        arena->next->link = arena->link;
    arena->budget->bytes -= sizeof(Arena);
    free(arena);
}

Budget *arena_budget(const Arena *arena)
{
    return arena->budget;
}

static bool too_large(size_t count, size_t size)
{
    size_t bytes;
    return ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 4;
}

void *arena_try_resize_block(Arena *arena, void *block, size_t count, size_t size)
{
    if (too_large(count, size))
        return nullptr;
    size_t bytes = sizeof(Block) + count * size;
    Block *old = block ? (Block *)block - 1 : nullptr;
    Block *header = reallocate(arena->budget, old, old ? old->bytes : 0, bytes);
    if (!header)
        return nullptr;
    if (!block)
        *header = (Block){.next = arena->blocks, .link = &arena->blocks};
    header->bytes = bytes;
    *header->link = header;
    if (header->next)
        header->next->link = &header->next;
    return header + 1;
}

void *arena_resize_block(Arena *arena, void *block, size_t count, size_t size)
{
    void *resized = arena_try_resize_block(arena, block, count, size);
    if (!resized)
        budget_stop(arena->budget, STOP_MEMORY);
    return resized;
}

void arena_free_block(Arena *arena, void *block)
{
    if (!block)
        return;
    Block *header = (Block *)block - 1;
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
    arena->budget->bytes -= header->bytes;
    free(header);
}

static void *try_alloc(Arena *arena, size_t count, size_t size)
{
    if (too_large(count, size) || count * size + 1 > LARGEST_PACKED_BYTES)
        return arena_try_resize_block(arena, nullptr, count, size);
    size_t bytes = (count * size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes >= arena->spare_bytes) {
        char *chunk = arena_try_resize_block(arena, nullptr, arena->chunk_bytes, 1);
        if (!chunk)
            return nullptr;
        arena->spare = chunk;
        arena->spare_bytes = arena->chunk_bytes;
        if (arena->chunk_bytes < LARGEST_CHUNK_BYTES)
            arena->chunk_bytes *= 2;
    }
    arena->spare += bytes;
    arena->spare_bytes -= bytes;
    return arena->spare - bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    void *memory = try_alloc(arena, count, size);
    if (!memory)
        budget_stop(arena->budget, STOP_MEMORY);
    return memset(memory, 0, count * size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void arena_defer(Arena *arena, void (*cleanup)(void *), void *resource)
{
    Cleanup *entry = try_alloc(arena, 1, sizeof(Cleanup));
    if (!entry) {
        cleanup(resource);
        budget_stop(arena->budget, STOP_MEMORY);
    }
    *entry = (Cleanup){arena->cleanups, cleanup, resource};
    arena->cleanups = entry;
}
