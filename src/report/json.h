/* The JSON report as a tree, and the means to add to it. */
#ifndef TROTH_REPORT_JSON_H
#define TROTH_REPORT_JSON_H

#include "base/json.h"
#include "report/report.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* It lives as long as the arena. */
json_t *report_json_tree(Arena *arena, const Report *report);

/* Each value joins its parent as soon as it is made, so that the root owns all at any stop. */

static inline json_t *new_root(Arena *arena)
{
    json_t *root = json_object();
    if (!root)
        budget_stop(arena_budget(arena), STOP_MEMORY);
    return arena_keep_json(arena, root);
}

/* `key` is nullptr for an array. */
static inline json_t *put(Arena *arena, json_t *parent, const char *key, json_t *value)
{
    if (key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value))
        budget_stop(arena_budget(arena), STOP_MEMORY);
    return value;
}

static inline const char *as_utf8(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    return utf8_valid_prefix(text, length) == length ? text : plain_text(arena, text);
}

static inline void put_string(Arena *arena, json_t *parent, const char *key, const char *text)
{
    put(arena, parent, key, text ? json_string(as_utf8(arena, text)) : json_null());
}

static inline void put_index(Arena *arena, json_t *parent, const char *key, size_t index)
{
    put(arena, parent, key, index == NONE ? json_null() : json_integer((json_int_t)index));
}

#endif
