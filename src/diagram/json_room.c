#include "diagram/json_room.h"

/* Upper bounds, with malloc's headers and the slack of tables that double. */
enum {
    OBJECT_BYTES = 256,
    ARRAY_BYTES = 192,
    MEMBER_BYTES = 208,
    ITEM_BYTES = 112,
    TEXT_COPIES = 4
};

void require_room_for_json(Arena *arena, const char *text, size_t length)
{
    size_t bytes = TEXT_COPIES * length;
    for (size_t i = 0; i < length; i++)
        bytes += text[i] == '{'   ? OBJECT_BYTES + ITEM_BYTES
                 : text[i] == '[' ? ARRAY_BYTES + ITEM_BYTES
                 : text[i] == ':' ? MEMBER_BYTES - ITEM_BYTES
                 : text[i] == ',' ? ITEM_BYTES
                                  : 0;
    arena_free_block(arena, arena_resize_block(arena, NULL, bytes, 1));
}
