/* The order of the variables that hold tokens, which decides how large decision diagrams get. */
#ifndef TROTH_PROTOCOL_ARRANGE_H
#define TROTH_PROTOCOL_ARRANGE_H

#include "protocol/seating.h"

/* Every store's index, with those that transitions use together near each other. */
IndexList arrange_stores(Arena *arena, const Net *net, const Seating *seating);

#endif
