#include "base/json.h"

/* Upper bounds, with malloc's headers and the slack of tables that double. */
enum {
    OBJECT_BYTES = 256,
    ARRAY_BYTES = 192,
    MEMBER_BYTES = 208,
    ITEM_BYTES = 112,
    TEXT_COPIES = 4
};

/* Jansson's parser takes a failed allocation for a syntax error, or drops characters and goes on.
 * Nor does the budget see its memory. */
static void require_room(Arena *arena, const char *text, size_t length)
{
    size_t bytes = TEXT_COPIES * length;
    for (size_t i = 0; i < length; i++)
        bytes += text[i] == '{'   ? OBJECT_BYTES + ITEM_BYTES
                 : text[i] == '[' ? ARRAY_BYTES + ITEM_BYTES
                 : text[i] == ':' ? MEMBER_BYTES - ITEM_BYTES
                 : text[i] == ',' ? ITEM_BYTES
                                  : 0;
    arena_free_block(arena, arena_resize_block(arena, nullptr, bytes, 1));
}

static void release(void *json)
{
    json_decref(json);
}

json_t *arena_keep_json(Arena *arena, json_t *json)
{
    arena_defer(arena, release, json);
    return json;
}

json_t *arena_parse_json(Arena *arena, const char *text, size_t length, size_t flags,
                         json_error_t *error)
{
    require_room(arena, text, length);
    json_t *json = json_loadb(text, length, flags, error);
    if (!json && json_error_code(error) == json_error_out_of_memory)
        budget_stop(arena_budget(arena), STOP_MEMORY);
    return arena_keep_json(arena, json);
}

/* Not json_dumps, which leaves a key out if its buffer cannot grow just then. */
const char *arena_dump_json(Arena *arena, const json_t *json, size_t flags)
{
    size_t length = json_dumpb(json, nullptr, 0, flags);
    char *text = arena_alloc(arena, length + 1, 1);
    if (length == 0 || json_dumpb(json, text, length, flags) != length)
        budget_stop(arena_budget(arena), STOP_MEMORY);
    return text;
}
