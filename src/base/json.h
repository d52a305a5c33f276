/* Jansson's values, tied to an arena and its budget. */
#ifndef TROTH_BASE_JSON_H
#define TROTH_BASE_JSON_H

#include "base/arena.h"

#include <jansson.h>

/* Returns `json`, which may be nullptr, and releases it when the arena is freed. */
json_t *arena_keep_json(Arena *arena, json_t *json);

/* json_loadb, with a result that lives as long as the arena. nullptr means that the text is
 * malformed, and `error` then says why. */
json_t *arena_parse_json(Arena *arena, const char *text, size_t length, size_t flags,
                         json_error_t *error);

const char *arena_dump_json(Arena *arena, const json_t *json, size_t flags);

#endif
