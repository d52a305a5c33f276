#include "system/changes.h"

#include <stdlib.h>

bool changes_add(Arena *arena, const System *system, ChangeList *changes, size_t slot,
                 int64_t value)
{
    const Variable *variable = &system->variables.items[system_slot_variable(system, slot)];
    LIST_PUSH(arena, changes, (Change){slot, value});
    return value >= variable->low && value <= variable->high;
}

static int compare_slots(const void *left, const void *right)
{
    size_t first = ((const Change *)left)->slot;
    size_t second = ((const Change *)right)->slot;
    return (first > second) - (first < second);
}

bool changes_settle(ChangeList *changes, const int64_t *state)
{
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof(Change), compare_slots);
    size_t kept = 0;
    Change previous = {NONE, 0};
    for (size_t i = 0; i < changes->count; i++) {
        Change change = changes->items[i];
        if (change.slot == previous.slot && change.value != previous.value)
            return false;
        if (change.slot != previous.slot && change.value != state[change.slot])
            changes->items[kept++] = change;
        previous = change;
    }
    changes->count = kept;
    return true;
}

bool changes_equal(ChangeList left, ChangeList right)
{
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i].slot != right.items[i].slot ||
            left.items[i].value != right.items[i].value)
            return false;
    return left.count == right.count;
}
