/* Saved traces. They speak in names, so that they outlive edits of the model. */
#ifndef TROTH_REPORT_REPLAY_H
#define TROTH_REPORT_REPLAY_H

#include "analysis/walk.h"
#include "report/story.h"

#define SAVED_TRACE_KEY "troth_trace"
enum { SAVED_TRACE_VERSION = 1 };

/* Of each step, only the agent, action, session, silence, moves and changes are filled in, and of
 * each fact its name and value. A stay in a dead end is left out. */
typedef struct {
    FactList start;
    LIST(StoryStep) steps;
    size_t loop; /* NONE unless the ending is a loop */
    Ending ending;
} SavedTrace;

/* Reads what story_saved wrote. */
SavedTrace saved_trace_read(Arena *arena, Diagnostics *diagnostics, const Source *source);

/* Leaves the walk as far along the saved trace as the model allows. Returns nullptr if that is all
 * the way, or else what stands in the way. */
const char *replay_saved(Arena *arena, const SavedTrace *saved, Setting setting, Walk *walk);

#endif
