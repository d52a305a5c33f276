/* How messages speak of stations. */
#ifndef TROTH_PROTOCOL_WORDS_H
#define TROTH_PROTOCOL_WORDS_H

#include "protocol/flow.h"

/* The node that a reader would point to: for an edge, or a node that is not drawn, the next one
 * that is. NONE for a channel. */
size_t words_node_at(const Flow *flow, size_t station);

/* An action's first line, or failing that a description. */
const char *words_action(Arena *arena, const Flow *flow, size_t action);

/* A few words for the value of a variable: `Ship order`, `decision paid?`. */
const char *words_place_name(Arena *arena, const Flow *flow, size_t place);

/* `before "Ship order"`, `on the edge from "Pack" to the join at line 9`. */
const char *words_where(Arena *arena, const Flow *flow, size_t station);

/* The sentence that a place is unbounded. */
const char *words_pile(Arena *arena, const Flow *flow, size_t place);

/* The sentence that a place fills its counter. */
const char *words_ceiling(Arena *arena, const Flow *flow, size_t place, int64_t ceiling);

/* The declared variables that an action assigns: `x or y`. */
const char *words_assigned(Arena *arena, const Flow *flow, size_t node);

/* `message "Invoice" from Supplier`. */
const char *words_message(Arena *arena, const Flow *flow, size_t channel);

#endif
