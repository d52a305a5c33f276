/* Jansson's parser takes a failed allocation for a syntax error, or drops characters and goes on.
 * Nor does the budget see its memory. So call this before giving it any text. */
#ifndef TROTH_DIAGRAM_JSON_ROOM_H
#define TROTH_DIAGRAM_JSON_ROOM_H

#include "base/arena.h"

/* Stops with STOP_MEMORY unless there is memory for the values in this text. */
void require_room_for_json(Arena *arena, const char *text, size_t length);

#endif
