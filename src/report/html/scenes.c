#include "report/html/scenes.h"

#include "analysis/timeline.h"
#include "report/html/gloss.h"

enum { MOST_SESSIONS_SHOWN = 3, SMALL_COMMUNITY = 4 };

typedef struct {
    Arena *arena;
    Setting setting;
    IndexList sessions; /* that are shown: the same in a trace and in all of its branches */
} Stage;

static void show_session(Stage *stage, size_t session)
{
    bool has_room = stage->sessions.count < MOST_SESSIONS_SHOWN ||
                    stage->setting.system->session_count <= SMALL_COMMUNITY;
    if (session && has_room && index_list_find(&stage->sessions, session) == NONE)
        LIST_PUSH(stage->arena, &stage->sessions, session);
}

/* The session that the formula is about matters most, and then those that moved last. */
static void choose_sessions(Stage *stage, const Story *story)
{
    show_session(stage, story->trace->session);
    for (size_t i = 0; i < story->remarks.count; i++)
        show_session(stage, story->remarks.items[i].remark->agent_session);
    for (size_t i = story->steps.count; i-- > 0;)
        show_session(stage, story->steps.items[i].session);
    for (size_t i = 0; i < story->remarks.count; i++)
        if (story->remarks.items[i].branch)
            choose_sessions(stage, story->remarks.items[i].branch);
}

static void put_indexes(Arena *arena, json_t *parent, const char *key, IndexList indexes)
{
    json_t *array = put(arena, parent, key, json_array());
    for (size_t i = 0; i < indexes.count; i++)
        put_index(arena, array, nullptr, indexes.items[i]);
}

static void put_tokens(const Stage *stage, json_t *parent, size_t session, HoldingList holdings)
{
    Arena *arena = stage->arena;
    json_t *tokens = put(arena, parent, string_format(arena, "%zu", session), json_array());
    for (size_t i = 0; i < holdings.count; i++) {
        const Holding *holding = &holdings.items[i];
        json_t *token = put(arena, tokens, nullptr, json_object());
        put_index(arena, token, "node", holding->channel == NONE ? holding->node : NONE);
        put_index(arena, token, "edge", holding->edge);
        put_index(arena, token, "count", (size_t)holding->count);
        put_string(arena, token, "text", holding->text);
    }
}

/* The agent who can receive the first message that a step sends, or nullptr. */
static const char *recipient(const Stage *stage, const StoryStep *step)
{
    const Spec *spec = stage->setting.protocol->spec;
    const Node *nodes = spec->graph->nodes.items;
    if (step->is_silent || step->node == NONE || nodes[step->node].sends.count == 0)
        return nullptr;
    for (size_t i = 0; i < spec->graph->nodes.count; i++)
        if (index_list_find(&nodes[i].receives, nodes[step->node].sends.items[0]) != NONE &&
            spec->nodes[i].agent != NONE)
            return system_agent_text(stage->arena, stage->setting.system, spec->nodes[i].agent,
                                     step->session);
    return nullptr;
}

static void add_step(const Stage *stage, json_t *object, const StoryStep *step)
{
    Arena *arena = stage->arena;
    if (step->is_stay)
        put(arena, object, "stay", json_true());
    if (step->step->event == NONE ||
        (step->session && index_list_find(&stage->sessions, step->session) == NONE))
        return;
    put_index(arena, object, "node", step->node);
    put_string(arena, object, "addressee",
               step->addressee ? step->addressee : recipient(stage, step));
    put_indexes(arena, object, "edges",
                stage->setting.system->events.items[step->step->event].edges);
    json_t *tokens = put(arena, object, "tokens", json_object());
    for (size_t i = 0; i < step->tokens.count; i++)
        if (index_list_find(&stage->sessions, step->tokens.items[i].session) != NONE)
            put_tokens(stage, tokens, step->tokens.items[i].session,
                       step->tokens.items[i].holdings);
}

/* The copies of a variable that are shown, by slot. */
static IndexList shown_slots(const Stage *stage, size_t variable)
{
    const System *system = stage->setting.system;
    IndexList slots = {};
    size_t count = system->variables.items[variable].per_session ? stage->sessions.count : 1;
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(stage->arena, &slots, system_slot(system, variable, stage->sessions.items[i]));
    return slots;
}

static void put_variables(const Stage *stage, json_t *trace, const int64_t *start)
{
    Arena *arena = stage->arena;
    const System *system = stage->setting.system;
    json_t *variables = put(arena, trace, "variables", json_array());
    for (size_t variable = 0; variable < system->variables.count; variable++) {
        if (system->variables.items[variable].role != ROLE_DATA)
            continue;
        IndexList slots = shown_slots(stage, variable);
        for (size_t i = 0; i < slots.count; i++) {
            size_t slot = slots.items[i];
            Fact fact = story_fact(arena, stage->setting, slot, start[slot]);
            json_t *object = put(arena, variables, nullptr, json_object());
            put_string(arena, object, "name", fact.name);
            put_string(arena, object, "start", fact.value);
            put_index(arena, object, "session", system_slot_session(system, slot));
        }
    }
}

/* How a commitment that starts to bind at a position turns out, as far as this run shows. */
static const char *fate(Timeline *timeline, const Commitment *commitment, size_t position)
{
    Shown honoured = timeline_shows(timeline, commitment->honoured)[position];
    Shown content = timeline_shows(timeline, commitment->content)[position];
    return content == SHOWS_TRUE     ? "fulfilled"
           : honoured == SHOWS_TRUE  ? "excused"
           : honoured == SHOWS_FALSE ? "violated"
                                     : "open";
}

/* `whole` leads from an initial state, and its first `past` steps come before the story's. */
static void put_bindings(const Stage *stage, json_t *object, const Commitment *commitment,
                         const Trace *whole, size_t past)
{
    Arena *arena = stage->arena;
    Arena *scratch = arena_new(arena);
    Timeline *timeline =
        timeline_new(scratch, stage->setting.system, whole,
                     expr_binary(scratch, EXPR_AND, commitment->binds, commitment->honoured));
    const Shown *binds = timeline_shows(timeline, commitment->binds);
    json_t *bindings = put(arena, object, "bindings", json_array());
    for (size_t at = 0, position = 0; at <= whole->steps.count; at++) {
        if (binds[position] == SHOWS_TRUE) {
            json_t *binding = put(arena, bindings, nullptr, json_object());
            put_index(arena, binding, "at", at > past ? at - past : 0);
            put_string(arena, binding, "fate", fate(timeline, commitment, position));
        }
        position = timeline_next(timeline, position);
    }
    arena_free(scratch);
}

static void put_commitment(const Stage *stage, json_t *object, const Commitment *commitment,
                           size_t slot, const Story *story)
{
    Arena *arena = stage->arena;
    const System *system = stage->setting.system;
    size_t session = story->has_community ? system_slot_session(system, slot) : 0;
    put_string(arena, object, "name", story_fact(arena, stage->setting, slot, 0).name);
    put_string(arena, object, "debtor",
               system_agent_text(arena, system, commitment->debtor, session));
    put_string(arena, object, "creditor",
               system_agent_text(arena, system, commitment->creditor, session));
    put_string(arena, object, "content", commitment->content_text);
    put(arena, object, "made", json_boolean(story->trace->start[slot]));
}

static void put_acts(const Stage *stage, json_t *object, size_t commitment, size_t session,
                     const Trace *whole, size_t past)
{
    const Spec *spec = stage->setting.protocol->spec;
    json_t *acts = put(stage->arena, object, "acts", json_array());
    for (size_t at = 1; at <= whole->steps.count; at++) {
        const Step *step = &whole->steps.items[at - 1];
        if (step->event == NONE || (session && step->session && step->session != session))
            continue;
        const Event *event = &stage->setting.system->events.items[step->event];
        for (size_t i = 0; i < spec->acts.count && !event->silent; i++) {
            const Act *act = &spec->acts.items[i];
            if (act->node != event->node || act->commitment != commitment)
                continue;
            json_t *entry = put(stage->arena, acts, nullptr, json_object());
            put_index(stage->arena, entry, "at", at > past ? at - past : 0);
            put_string(stage->arena, entry, "name", act->name);
        }
    }
}

static void put_commitments(const Stage *stage, json_t *trace, const Story *story, Trace whole)
{
    Arena *arena = stage->arena;
    const Protocol *protocol = stage->setting.protocol;
    size_t past = whole.steps.count - story->steps.count;
    json_t *commitments = put(arena, trace, "commitments", json_array());
    for (size_t i = 0; protocol && i < protocol->spec->commitments.count; i++) {
        const Commitment *commitment = &protocol->spec->commitments.items[i];
        IndexList slots = shown_slots(stage, commitment->made);
        for (size_t j = 0; j < slots.count; j++) {
            json_t *object = put(arena, commitments, nullptr, json_object());
            put_commitment(stage, object, commitment, slots.items[j], story);
            whole.session = stage->sessions.items[j];
            put_bindings(stage, object, commitment, &whole, past);
            put_acts(stage, object, i, system_slot_session(stage->setting.system, slots.items[j]),
                     &whole, past);
        }
    }
}

static const char *subject_of(const Remark *remark)
{
    unsigned uses = remark->formula ? remark->formula->uses : 0;
    return uses & USES_OPEN_FUTURE ? "run" : uses & USES_OPEN_STEP ? "step" : "state";
}

static void add_story(const Stage *stage, json_t *trace, const Story *story, Trace whole)
{
    Arena *arena = stage->arena;
    const Protocol *protocol = stage->setting.protocol;
    json_object_del(trace, "start");
    put_variables(stage, trace, story->trace->start);
    put_commitments(stage, trace, story, whole);
    json_t *tokens = put(arena, trace, "tokens", json_object());
    for (size_t i = 0; protocol && i < stage->sessions.count; i++) {
        size_t session = stage->sessions.items[i];
        put_tokens(stage, tokens, session,
                   protocol_holdings(arena, protocol, story->trace->start, session));
    }
    for (size_t i = 0; i < story->steps.count; i++)
        add_step(stage, json_array_get(json_object_get(trace, "steps"), i), &story->steps.items[i]);
    for (size_t i = 0; i < story->remarks.count; i++) {
        const StoryRemark *told = &story->remarks.items[i];
        json_t *remark = json_array_get(json_object_get(trace, "remarks"), i);
        put_string(arena, remark, "about", subject_of(told->remark));
        if (!told->branch)
            continue;
        const Trace *branch = told->branch->trace;
        size_t past = whole.steps.count - story->steps.count + told->remark->at;
        add_story(stage, json_object_get(remark, "branch"), told->branch,
                  told->remark->kind == REMARK_LOOK_ALIKE
                      ? trace_continued(arena, branch, 0, branch)
                      : trace_continued(arena, &whole, past, branch));
    }
}

/* The page sums a trace up by its latest remarks. */
static void add_glosses(Arena *arena, json_t *remarks, const Story *story)
{
    const StoryRemark *told = story->remarks.items;
    size_t count = story->remarks.count;
    for (size_t i = count; i-- > 0 && told[i].remark->at == told[count - 1].remark->at;) {
        Gloss gloss = gloss_remark(arena, story, told[i].remark);
        if (gloss.text)
            put_string(arena, json_array_get(remarks, i), "gloss", gloss.text);
        if (gloss.missed.count > 0)
            put_indexes(arena, json_array_get(remarks, i), "missed", gloss.missed);
        if (gloss.culprit != NONE)
            put_index(arena, json_array_get(remarks, i), "culprit", gloss.culprit);
    }
}

void scenes_add(Arena *arena, json_t *trace, const Story *story)
{
    Stage stage = {arena, .setting = story->setting};
    choose_sessions(&stage, story);
    bool is_anyones = stage.sessions.count == 0 || story->ending == ENDING_DEADLOCK;
    for (size_t i = 0; i < story->sessions.count && is_anyones; i++)
        show_session(&stage, story->sessions.items[i]);
    index_list_sort(&stage.sessions);
    put_indexes(arena, trace, "sessions", stage.sessions);
    add_story(&stage, trace, story, trace_continued(arena, story->trace, 0, story->trace));
    add_glosses(arena, json_object_get(trace, "remarks"), story);
}
