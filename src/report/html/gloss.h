/* Says in plain words why one of the commonest temporal formulae is false. */
#ifndef TROTH_REPORT_HTML_GLOSS_H
#define TROTH_REPORT_HTML_GLOSS_H

#include "report/story.h"

typedef struct {
    const char *text; /* a clause; nullptr if there are no plainer words than the formula's */
    size_t culprit;   /* how many steps the run takes to break a `G`; or NONE */
    IndexList missed; /* the actions that an `F` waits for in vain */
} Gloss;

Gloss gloss_remark(Arena *arena, const Story *story, const Remark *remark);

#endif
