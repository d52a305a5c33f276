#include "report/story.h"

#include "analysis/evidence.h"
#include "logic/print.h"
#include "system/interpreter.h"

#include <string.h>

enum { SMALL_COMMUNITY = 4 };

static bool has_community(Setting setting)
{
    return setting.protocol && setting.protocol->spec->has_community;
}

static const Variable *variable_in(const System *system, size_t slot)
{
    return &system->variables.items[system_slot_variable(system, slot)];
}

bool story_shows_slot(const System *system, size_t slot)
{
    return system_slot_is_used(system, slot) && variable_in(system, slot)->role != ROLE_CONTROL;
}

Fact story_fact(Arena *arena, Setting setting, size_t slot, int64_t value)
{
    const System *system = setting.system;
    const Variable *variable = variable_in(system, slot);
    const char *name = variable->name;
    for (size_t i = 0; variable->owner != NONE && i < system->variables.count; i++) {
        const Variable *other = &system->variables.items[i];
        if (!setting.protocol || (other != variable && string_equal(other->name, name))) {
            name = string_format(arena, "%s.%s", system->agents.items[variable->owner].name, name);
            break;
        }
    }
    if (variable->per_session && has_community(setting))
        name = string_format(arena, "%s[%zu]", name, system_slot_session(system, slot));
    return (Fact){name, system_value_text(arena, variable, value), slot,
                  variable->role == ROLE_COMMITMENT};
}

const char *story_fact_text(Arena *arena, const Fact *fact)
{
    if (!fact->is_commitment)
        return string_format(arena, "%s = %s", fact->name, fact->value);
    return string_format(arena, "%s %s", fact->name,
                         string_equal(fact->value, "true") ? "made" : "not made");
}

static const char *agent_text(Arena *arena, Setting setting, size_t agent, size_t session)
{
    return system_agent_text(arena, setting.system, agent, has_community(setting) ? session : 0);
}

static const char *find_addressee(Arena *arena, Setting setting, const Event *event, size_t session)
{
    const Spec *spec = setting.protocol->spec;
    for (size_t i = 0; i < spec->acts.count; i++) {
        if (spec->acts.items[i].node != event->node)
            continue;
        const Commitment *commitment = &spec->commitments.items[spec->acts.items[i].commitment];
        size_t other =
            event->agent == commitment->debtor ? commitment->creditor : commitment->debtor;
        return agent_text(arena, setting, other, session);
    }
    return nullptr;
}

static void describe_event(Arena *arena, Setting setting, const Step *step, StoryStep *told)
{
    const Event *event = &setting.system->events.items[step->event];
    told->action = event->silent ? string_format(arena, "goes to %s", event->text) : event->text;
    told->is_silent = event->silent;
    told->node = event->node;
    told->session = has_community(setting) ? step->session : 0;
    if (event->agent != NONE) {
        told->agent = agent_text(arena, setting, event->agent, step->session);
        told->names_session = setting.system->agents.items[event->agent].per_session;
    }
    if (event->node != NONE)
        told->position = setting.protocol->spec->graph->nodes.items[event->node].position;
    if (!event->silent)
        told->addressee = find_addressee(arena, setting, event, step->session);
}

static void describe_joint_action(Arena *arena, const System *system, const Step *step,
                                  StoryStep *told)
{
    Text agents = {.arena = arena};
    Text actions = {.arena = arena};
    for (size_t i = 0; step->actions && i < system->components.count; i++) {
        if (step->actions[i] == NONE)
            continue;
        Move move = {system->agents.items[i].name,
                     system->components.items[i].actions.items[step->actions[i]]};
        const char *separator = told->moves.count ? ", " : "";
        text_addf(&agents, "%s%s", separator, move.agent);
        text_addf(&actions, "%s%s: %s", separator, move.agent, move.action);
        LIST_PUSH(arena, &told->moves, move);
    }
    told->agent = text_string(&agents);
    told->action = told->moves.count ? text_string(&actions) : "time passes";
}

StoryStep story_step(Arena *arena, Setting setting, const Step *step)
{
    StoryStep told = {step, .agent = "", .node = NONE};
    if (setting.system->composition == COMPOSE_SYNCHRONOUS) {
        describe_joint_action(arena, setting.system, step, &told);
    } else if (step->event != NONE) {
        describe_event(arena, setting, step, &told);
    } else {
        told.action = "nothing more happens";
        told.is_silent = told.is_stay = true;
    }
    for (size_t i = 0; i < step->changes.count; i++) {
        Change change = step->changes.items[i];
        if (story_shows_slot(setting.system, change.slot))
            LIST_PUSH(arena, &told.changes, story_fact(arena, setting, change.slot, change.value));
    }
    return told;
}

static void locate_tokens(Arena *arena, Setting setting, const int64_t *state, size_t session,
                          WhereaboutsList *list)
{
    if (setting.protocol)
        LIST_PUSH(
            arena, list,
            (Whereabouts){session, protocol_holdings(arena, setting.protocol, state, session)});
}

static void locate_moved_tokens(Arena *arena, Setting setting, const Step *step,
                                const int64_t *state, WhereaboutsList *list)
{
    size_t located = 0;
    for (size_t i = 0; i < step->changes.count; i++) {
        size_t slot = step->changes.items[i].slot;
        size_t session = system_slot_session(setting.system, slot);
        session = session ? session : 1;
        if (variable_in(setting.system, slot)->role == ROLE_CONTROL && session != located)
            locate_tokens(arena, setting, state, located = session, list);
    }
}

static IndexList involved_sessions(Arena *arena, const System *system, const Trace *trace)
{
    bool *involved = ARENA_ARRAY(arena, bool, system->session_count + 1);
    involved[trace->session] = true;
    for (size_t i = 0; i < trace->steps.count; i++) {
        const Step *step = &trace->steps.items[i];
        involved[step->session] = true;
        for (size_t j = 0; j < step->changes.count; j++)
            involved[system_slot_session(system, step->changes.items[j].slot)] = true;
    }
    IndexList sessions = {};
    for (size_t session = 1; session <= system->session_count; session++)
        if (involved[session] || system->session_count <= SMALL_COMMUNITY)
            LIST_PUSH(arena, &sessions, session);
    if (sessions.count == 0)
        LIST_PUSH(arena, &sessions, 1);
    return sessions;
}

static void tell_start(Arena *arena, Story *story)
{
    const System *system = story->setting.system;
    const int64_t *start = story->trace->start;
    for (size_t i = 0; i <= story->sessions.count; i++) {
        size_t session = i ? story->sessions.items[i - 1] : 0;
        for (size_t variable = 0; variable < system->variables.count; variable++) {
            if (system->variables.items[variable].per_session != (session != 0))
                continue;
            size_t slot = system_slot(system, variable, session);
            if (story_shows_slot(system, slot))
                LIST_PUSH(arena, &story->start,
                          story_fact(arena, story->setting, slot, start[slot]));
        }
    }
}

Ending story_ending_in(Arena *arena, Setting setting, const int64_t *state)
{
    const System *system = setting.system;
    if (!interpreter_is_dead_end(arena, system, state))
        return ENDING_OPEN;
    return setting.protocol &&
                   interpreter_value(arena, system, system->predicates.items[PREDICATE_FINAL],
                                     state, 0, nullptr)
               ? ENDING_FINAL
               : ENDING_DEADLOCK;
}

const char *story_ending_name(Ending ending)
{
    static const char *const names[] = {"open", "loop", "final", "deadlock"};
    return names[ending];
}

static const char *quote_formula(Arena *arena, const char *formula)
{
    enum { LONGEST_QUOTATION = 200 };
    if (strnlen(formula, LONGEST_QUOTATION + 1) <= LONGEST_QUOTATION)
        return string_format(arena, "`%s`", formula);
    return string_format(arena, "`%.*s...`", (int)utf8_valid_prefix(formula, LONGEST_QUOTATION),
                         formula);
}

static const char *remark_text(Arena *arena, const StoryRemark *told)
{
    const Remark *remark = told->remark;
    unsigned uses = remark->formula ? remark->formula->uses : 0;
    const char *where = uses & USES_OPEN_FUTURE ? "of the rest of the run"
                        : uses && evidence_is_about_next_step(remark->formula) ? "of the next step"
                                                                               : "here";
    const char *value =
        string_format(arena, "%s is %s %s",
                      told->formula ? quote_formula(arena, told->formula) : "a part of the formula",
                      remark->holds ? "true" : "false", where);
    switch (remark->kind) {
    case REMARK_BRANCH:
        return string_format(arena, "%s, as the run could go on like this", value);
    case REMARK_LOOK_ALIKE:
        return string_format(
            arena, "%s, as %s cannot tell this state from %s", value,
            told->agent ? told->agent : "the group",
            remark->branch_at
                ? string_format(arena, "the one after step %zu of this run", remark->branch_at)
                : "the start of this run");
    case REMARK_STRATEGY:
        return string_format(arena, "%s, as %s", value,
                             remark->holds ? "these choices show"
                                           : "all choices can be thwarted, like these");
    default:
        return value;
    }
}

static bool is_quantified_by(const Expr *path, const Expr *whole)
{
    whole = whole ? expr_meaning(whole) : nullptr;
    return whole && (whole->kind == EXPR_ALL_PATHS || whole->kind == EXPR_SOME_PATH) &&
           whole->operands[0] == path;
}

/* A value adds nothing if it repeats the verdict, the remark before it, or one on its quantifier.
 */
static bool is_redundant(const Trace *trace, size_t index, const Expr *whole)
{
    const Remark *remarks = trace->remarks.items;
    const Remark *remark = &remarks[index];
    if (remark->branch)
        return false;
    if (remark->at == 0 && (is_quantified_by(remark->formula, whole) ||
                            (remark->formula == whole && trace->steps.count > 0)))
        return true;
    if (index > 0 && remarks[index - 1].formula == remark->formula &&
        remarks[index - 1].holds == remark->holds)
        return true;
    while (index-- > 0 && remarks[index].at == remark->at)
        if (is_quantified_by(remark->formula, remarks[index].formula))
            return true;
    return false;
}

static void tell_remarks(Arena *arena, Story *story, const Expr *whole)
{
    for (size_t i = 0; i < story->trace->remarks.count; i++) {
        const Remark *remark = &story->trace->remarks.items[i];
        StoryRemark told = {.remark = remark};
        if (remark->formula && evidence_can_name(remark->formula))
            told.formula = expr_print(arena, remark->formula);
        if ((!told.formula && !remark->branch) || is_redundant(story->trace, i, whole))
            continue;
        if (remark->agent != NONE)
            told.agent = agent_text(arena, story->setting, remark->agent, remark->agent_session);
        if (remark->branch)
            told.branch = story_tell(arena, story->setting, remark->branch, remark->formula);
        told.text = remark_text(arena, &told);
        LIST_PUSH(arena, &story->remarks, told);
    }
}

Story *story_tell(Arena *arena, Setting setting, const Trace *trace, const Expr *formula)
{
    Story *story = ARENA_NEW(arena, Story);
    *story = (Story){setting, trace, has_community(setting), .pump_start = NONE};
    story->sessions = involved_sessions(arena, setting.system, trace);
    tell_start(arena, story);
    Arena *scratch = arena_new(arena);
    int64_t *state = interpreter_state_at(scratch, setting.system, trace, 0);
    for (size_t i = 0; i < trace->steps.count; i++) {
        const Step *step = &trace->steps.items[i];
        StoryStep told = story_step(arena, setting, step);
        interpreter_apply(step, state);
        locate_moved_tokens(arena, setting, step, state, &told.tokens);
        LIST_PUSH(arena, &story->steps, told);
    }
    bool moves_for_ever = trace->loop != NONE && !story->steps.items[trace->loop].is_stay;
    story->ending = moves_for_ever ? ENDING_LOOP : story_ending_in(scratch, setting, state);
    arena_free(scratch);
    tell_remarks(arena, story, formula);
    return story;
}
