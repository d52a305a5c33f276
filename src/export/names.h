/* ISPL identifiers and comments, made from any text. */
#ifndef TROTH_EXPORT_NAMES_H
#define TROTH_EXPORT_NAMES_H

#include "base/map.h"

/* An identifier that resembles `text`, or else `fallback`, is no keyword and is not yet in `taken`,
 * to which it is added. A session other than 0 is appended. */
const char *ispl_identifier(Arena *arena, Map *taken, const char *text, size_t session,
                            const char *fallback);

/* `text` on one line. */
const char *ispl_comment(Arena *arena, const char *text);

#endif
