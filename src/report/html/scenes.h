/* What the page needs of a trace beyond the JSON report: tokens, parties and commitments. The
 * script's types.js describes the result. */
#ifndef TROTH_REPORT_HTML_SCENES_H
#define TROTH_REPORT_HTML_SCENES_H

#include "report/json.h"

/* `trace` is what the JSON report says of the story. */
void scenes_add(Arena *arena, json_t *trace, const Story *story);

#endif
