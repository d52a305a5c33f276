/* Reads a saved trace. */
#include "report/replay.h"

#include "base/json.h"

#include <jansson.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    const char *part; /* that is being read */
} Reader;

static const char *const save_hint = "save a trace with --save-trace";

[[noreturn]] static void refuse(const Reader *reader, const char *fault)
{
    diagnostics_fail(reader->diagnostics, (Position){.source = reader->source}, save_hint,
                     "in %s: %s", reader->part, fault);
}

static FactList read_facts(const Reader *reader, json_t *object)
{
    FactList facts = {};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        const char *value = json_string_value(json_object_iter_value(at));
        if (!value)
            refuse(reader, string_format(reader->arena, "the value of %s is not a string", name));
        LIST_PUSH(reader->arena, &facts, (Fact){name, value, .slot = NONE});
    }
    if (object && !json_is_object(object))
        refuse(reader, "names and their values must stand in an object");
    return facts;
}

static StoryStep read_step(const Reader *reader, json_t *object)
{
    StoryStep step = {.node = NONE};
    json_int_t session = 0;
    int is_silent = false;
    json_t *moves = nullptr;
    json_t *changes = nullptr;
    json_error_t error;
    if (json_unpack_ex(object, &error, 0, "{s:s, s:s, s?I, s?b, s?o, s?o}", "agent", &step.agent,
                       "action", &step.action, "session", &session, "silent", &is_silent, "moves",
                       &moves, "changes", &changes))
        refuse(reader, error.text);
    if (session < 0)
        refuse(reader, "sessions count from 1");
    step.session = (size_t)session;
    step.is_silent = is_silent;
    step.changes = read_facts(reader, changes);
    FactList chosen = read_facts(reader, moves);
    for (size_t i = 0; i < chosen.count; i++)
        LIST_PUSH(reader->arena, &step.moves, (Move){chosen.items[i].name, chosen.items[i].value});
    return step;
}

static void read_ending(const Reader *reader, const char *name, const json_t *loop,
                        SavedTrace *saved)
{
    while (saved->ending < ENDING_DEADLOCK && !string_equal(story_ending_name(saved->ending), name))
        saved->ending++;
    if (!string_equal(story_ending_name(saved->ending), name))
        refuse(reader, "the ending is not open, loop, final or deadlock");
    bool has_loop = json_is_integer(loop) && (size_t)json_integer_value(loop) < saved->steps.count;
    if (saved->ending == ENDING_LOOP && !has_loop)
        refuse(reader, "the loop is not the index of a step");
    saved->loop = saved->ending == ENDING_LOOP ? (size_t)json_integer_value(loop) : NONE;
    if (has_loop && saved->ending != ENDING_LOOP &&
        saved->steps.items[saved->steps.count - 1].is_silent)
        saved->steps.count--;
}

static json_t *parse(const Reader *reader)
{
    const Source *source = reader->source;
    json_error_t error;
    json_t *root = arena_parse_json(reader->arena, source->text, source->length, 0, &error);
    if (!root)
        diagnostics_fail(reader->diagnostics,
                         (Position){source, error.line > 0 ? (uint32_t)error.line : 0,
                                    error.column > 0 ? (uint32_t)error.column : 0},
                         save_hint, "this is not a saved trace: %s", error.text);
    const json_t *version = json_object_get(root, SAVED_TRACE_KEY);
    if (!version)
        diagnostics_fail(reader->diagnostics, (Position){.source = source}, save_hint,
                         "this is not a saved trace: it has no \"%s\"", SAVED_TRACE_KEY);
    if (json_integer_value(version) != SAVED_TRACE_VERSION)
        diagnostics_fail(reader->diagnostics, (Position){.source = source},
                         "use the troth that saved it, or save it again",
                         "the trace is not in version %d of the format", SAVED_TRACE_VERSION);
    return root;
}

SavedTrace saved_trace_read(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    Reader reader = {arena, diagnostics, source, "the trace"};
    json_t *start = nullptr;
    json_t *steps = nullptr;
    json_t *loop = nullptr;
    const char *ending = "open";
    json_error_t error;
    if (json_unpack_ex(parse(&reader), &error, 0, "{s?o, s:o, s?o, s?s}", "start", &start, "steps",
                       &steps, "loop", &loop, "ending", &ending))
        refuse(&reader, error.text);
    if (!json_is_array(steps))
        refuse(&reader, "the steps are not an array");
    SavedTrace saved = {.start = read_facts(&reader, start)};
    for (size_t i = 0; i < json_array_size(steps); i++) {
        Reader of_step = reader;
        of_step.part = string_format(arena, "step %zu", i + 1);
        LIST_PUSH(arena, &saved.steps, read_step(&of_step, json_array_get(steps, i)));
    }
    read_ending(&reader, ending, loop, &saved);
    return saved;
}
