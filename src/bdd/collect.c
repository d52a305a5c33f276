/* Which diagrams are valid, and the collection of the rest. Collecting needs no memory. */
#include "bdd/kernel.h"

#include <string.h>

enum { FIRST_HANDLES = 32, SMALL_TABLE_NODES = 1 << 21 };

static void reserve_handles(Arena *arena, Handles *handles, size_t count)
{
    if (count <= handles->capacity)
        return;
    size_t capacity = count < FIRST_HANDLES ? FIRST_HANDLES : 2 * count;
    handles->items = arena_resize_block(arena, handles->items, capacity, sizeof(Dd));
    handles->capacity = capacity;
}

static Dd push_handle(Arena *arena, Handles *handles, Dd f)
{
    reserve_handles(arena, handles, handles->count + 1);
    handles->items[handles->count++] = f;
    return f;
}

Dd kernel_hold(DdKernel *kernel, Dd f)
{
    return is_constant(f) ? f : push_handle(kernel->arena, &kernel->stack, f);
}

DdMark dd_mark(const DdKernel *kernel)
{
    return kernel->stack.count;
}

void dd_release(DdKernel *kernel, DdMark mark, const Dd *survivors, size_t survivor_count)
{
    assert(mark <= kernel->stack.count);
    reserve_handles(kernel->arena, &kernel->stack, mark + survivor_count);
    kernel->stack.count = mark;
    for (size_t i = 0; i < survivor_count; i++)
        kernel_hold(kernel, survivors[i]);
}

Dd dd_release_but(DdKernel *kernel, DdMark mark, Dd survivor)
{
    dd_release(kernel, mark, &survivor, 1);
    return survivor;
}

static void unlink_roots(void *resource)
{
    const DdRoots *roots = resource;
    *roots->link = roots->next;
    if (roots->next)
        roots->next->link = roots->link;
}

DdRoots *dd_roots_new(DdKernel *kernel, Arena *arena)
{
    DdRoots *roots = ARENA_NEW(arena, DdRoots);
    *roots = (DdRoots){.arena = arena, .next = kernel->roots, .link = &kernel->roots};
    if (roots->next)
        roots->next->link = &roots->next;
    kernel->roots = roots;
    arena_defer(arena, unlink_roots, roots);
    return roots;
}

Dd dd_keep(DdRoots *roots, Dd f)
{
    return push_handle(roots->arena, &roots->handles, f);
}

/* The nodes that are marked but not yet looked into form a stack through their links. */
ALWAYS_INLINE uint32_t push_unmarked(DdKernel *kernel, uint32_t pending, Dd f)
{
    if (is_marked(kernel, f))
        return pending;
    toggle_mark(kernel, f);
    kernel->nodes[f >> 1].link = pending;
    return f >> 1;
}

void mark_diagram(DdKernel *kernel, Dd f)
{
    for (uint32_t pending = push_unmarked(kernel, 0, f); pending;) {
        Node node = kernel->nodes[pending];
        assert(node.level != FREE_LEVEL);
        pending = push_unmarked(kernel, push_unmarked(kernel, node.link, node.low), node.high);
    }
}

static void mark_all(DdKernel *kernel, const Dd *diagrams, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mark_diagram(kernel, diagrams[i]);
}

static void mark_live(DdKernel *kernel)
{
    mark_all(kernel, kernel->stack.items, kernel->stack.count);
    for (const DdRoots *roots = kernel->roots; roots; roots = roots->next)
        mark_all(kernel, roots->handles.items, roots->handles.count);
    for (const Frame *frame = kernel->frames; frame; frame = frame->caller)
        mark_all(kernel, frame->held, COUNT_OF(frame->held));
    for (size_t i = 0; i < kernel->piece_count; i++) {
        const Piece *piece = &kernel->pieces[i];
        mark_diagram(kernel, piece->label);
        mark_all(kernel, piece->children, COUNT_OF(piece->children));
    }
    for (size_t i = 0; i < LENDERS && kernel->frames; i++)
        memo_mark(kernel, &kernel->sweep_memos[i]);
    memo_mark(kernel, &kernel->moves);
}

/* The free list ascends, so that nodes made together lie together. */
static void free_unmarked(DdKernel *kernel)
{
    size_t marked_bytes = (kernel->fresh + 63) / 64 * sizeof *kernel->marks;
    while (!is_marked(kernel, (Dd)(kernel->fresh - 1) << 1))
        kernel->fresh--;
    size_t live = 0;
    uint32_t free_list = 0;
    for (uint32_t index = (uint32_t)kernel->fresh - 1; index > 0; index--) {
        if (is_marked(kernel, index << 1)) {
            live++;
        } else {
            kernel->nodes[index] = (Node){.level = FREE_LEVEL, .link = free_list};
            free_list = index;
        }
    }
    memset(kernel->marks, 0, marked_bytes);
    kernel->free_list = free_list;
    kernel->statistics = dd_statistics(kernel);
    kernel->statistics.nodes = kernel->live_nodes = live;
}

/* Growth that is only for speed must leave some of a limited budget to the rest of the job. */
static bool can_spare_memory(const DdKernel *kernel)
{
    const Budget *budget = kernel->budget;
    size_t growth = kernel->capacity * (sizeof(Node) + 2 * sizeof *kernel->slots);
    return budget->byte_limit == 0 || budget->bytes + growth < budget->byte_limit / 4 * 3;
}

/* The next collection comes a little before the table fills, which leaves the operation that is
 * then running some room to finish in. */
static void plan_next_collection(DdKernel *kernel)
{
    size_t live = kernel->statistics.nodes;
    size_t crowded = kernel->capacity / (kernel->capacity < SMALL_TABLE_NODES ? 4 : 2);
    if (live > crowded && can_spare_memory(kernel))
        table_try_grow(kernel);
    size_t room = kernel->capacity - live;
    bool futile = room < kernel->capacity / 16;
    kernel->collect_above = futile ? kernel->capacity : kernel->capacity - room / 8;
    /* Only a collection can tell whether the live nodes have passed the threshold for sifting. */
    size_t wait = kernel->sift_above > room / 4 ? kernel->sift_above : room / 4;
    if (kernel->sift_above && live + wait < kernel->collect_above)
        kernel->collect_above = live + wait;
}

void kernel_collect(DdKernel *kernel)
{
    mark_live(kernel);
    cache_drop_unmarked(kernel);
    memo_drop_unmarked(kernel, &kernel->moves);
    for (size_t i = 0; i < LENDERS; i++)
        memo_drop_unmarked(kernel, &kernel->sweep_memos[i]);
    free_unmarked(kernel);
    plan_next_collection(kernel);
    table_rehash(kernel);
    kernel->statistics.collections++;
}

void dd_collect(DdKernel *kernel)
{
    kernel_collect(kernel);
}

void kernel_forget(DdKernel *kernel)
{
    for (DdRoots *roots = kernel->roots; roots; roots = roots->next)
        if (roots->holds_moves)
            roots->handles.count = 0;
    memo_clear(kernel, &kernel->moves);
    memo_clear(kernel, &kernel->sweep_memos[FOR_SETS]);
    cache_clear(kernel);
    kernel->order++;
}
