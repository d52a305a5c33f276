/* The JSON report, as docs/report.schema.json describes it, and saved traces. */
#include "report/json.h"

#include "report/replay.h"

static void put_strings(Arena *arena, json_t *parent, const char *key, StringList strings)
{
    json_t *array = put(arena, parent, key, json_array());
    for (size_t i = 0; i < strings.count; i++)
        put_string(arena, array, nullptr, strings.items[i]);
}

static void put_place(Arena *arena, json_t *object, const char *path, uint32_t line,
                      uint32_t column)
{
    if (path)
        put_string(arena, object, "file", path);
    if (line)
        put_index(arena, object, "line", line);
    if (column)
        put_index(arena, object, "column", column);
}

static void put_position(Arena *arena, json_t *object, Position position)
{
    put_place(arena, object, position.source ? position.source->path : nullptr, position.line,
              position.column);
}

static void put_facts(Arena *arena, json_t *parent, const char *key, FactList facts)
{
    json_t *object = put(arena, parent, key, json_object());
    for (size_t i = 0; i < facts.count; i++)
        put_string(arena, object, as_utf8(arena, facts.items[i].name), facts.items[i].value);
}

static void put_step(Arena *arena, json_t *steps, const StoryStep *step)
{
    json_t *object = put(arena, steps, nullptr, json_object());
    put_string(arena, object, "agent", step->agent);
    put_string(arena, object, "action", step->action);
    if (step->session)
        put_index(arena, object, "session", step->session);
    if (step->is_silent)
        put(arena, object, "silent", json_true());
    if (step->position.line)
        put_index(arena, object, "line", step->position.line);
    json_t *moves = step->moves.count ? put(arena, object, "moves", json_object()) : nullptr;
    for (size_t i = 0; i < step->moves.count; i++)
        put_string(arena, moves, step->moves.items[i].agent, step->moves.items[i].action);
    put_facts(arena, object, "changes", step->changes);
}

static void put_run(Arena *arena, json_t *object, const Story *story)
{
    put_facts(arena, object, "start", story->start);
    json_t *steps = put(arena, object, "steps", json_array());
    for (size_t i = 0; i < story->steps.count; i++)
        put_step(arena, steps, &story->steps.items[i]);
    put_index(arena, object, "loop", story->trace->loop);
    put_string(arena, object, "ending", story_ending_name(story->ending));
}

static void put_story(Arena *arena, json_t *parent, const char *key, const Story *story);

static void put_remark(Arena *arena, json_t *remarks, const StoryRemark *told)
{
    static const char *const kinds[] = {"value", "branch", "look-alike", "strategy"};
    json_t *object = put(arena, remarks, nullptr, json_object());
    put_string(arena, object, "kind", kinds[told->remark->kind]);
    put_index(arena, object, "at", told->remark->at);
    put_string(arena, object, "formula", told->formula);
    put(arena, object, "holds", json_boolean(told->remark->holds));
    put_string(arena, object, "text", told->text);
    if (told->agent)
        put_string(arena, object, "agent", told->agent);
    if (told->remark->kind == REMARK_LOOK_ALIKE)
        put_index(arena, object, "branch_at", told->remark->branch_at);
    if (told->branch)
        put_story(arena, object, "branch", told->branch);
}

static void put_story(Arena *arena, json_t *parent, const char *key, const Story *story)
{
    json_t *object = put(arena, parent, key, json_object());
    put_run(arena, object, story);
    if (story->has_community && story->trace->session)
        put_index(arena, object, "session", story->trace->session);
    if (story->pump_start != NONE) {
        put_index(arena, object, "loop", story->pump_start);
        put_index(arena, object, "pump", story->pump_start);
    }
    json_t *remarks = put(arena, object, "remarks", json_array());
    for (size_t i = 0; i < story->remarks.count; i++)
        put_remark(arena, remarks, &story->remarks.items[i]);
}

static void put_result(Arena *arena, json_t *results, const Result *result, const Story *story)
{
    json_t *object = put(arena, results, nullptr, json_object());
    put_string(arena, object, "name", result->name);
    put_string(arena, object, "kind", result->kind == REQUIREMENT_CHECK ? "check" : "property");
    put_string(arena, object, "verdict", verdict_name(result->verdict));
    if (result->text) {
        put_string(arena, object, "formula", result->text);
        put_position(arena, object, result->position);
    }
    if (result->obstacle)
        put_string(arena, object, "reason", result->obstacle);
    if (result->blamed)
        put_string(arena, object, "blamed", result->blamed);
    if (result->is_vacuous)
        put(arena, object, "vacuous", json_true());
    if (result->relies_on_fairness)
        put(arena, object, "relies_on_fairness", json_true());
    if (result->remedy)
        put_string(arena, object, "would_hold_with", result->remedy);
    json_t *findings =
        result->findings.count ? put(arena, object, "findings", json_array()) : nullptr;
    for (size_t i = 0; i < result->findings.count; i++) {
        json_t *finding = put(arena, findings, nullptr, json_object());
        put_string(arena, finding, "text", result->findings.items[i].text);
        put_position(arena, finding, result->findings.items[i].position);
    }
    if (result->notes.count)
        put_strings(arena, object, "notes", result->notes);
    if (story)
        put_story(arena, object, "trace", story);
}

static void put_readings(Arena *arena, json_t *object, const Spec *spec)
{
    json_t *labels = put(arena, object, "labels", json_array());
    for (size_t i = 0; i < spec->readings.count; i++) {
        json_t *label = put(arena, labels, nullptr, json_object());
        put_string(arena, label, "text", spec->readings.items[i].text);
        put_string(arena, label, "reading", spec->readings.items[i].reading);
        put_position(arena, label, spec->readings.items[i].position);
    }
}

static void put_chapter(Arena *arena, json_t *models, const Chapter *chapter, bool with_labels)
{
    const LoadedModel *model = &chapter->model;
    const Outcome *outcome = &chapter->outcome;
    json_t *object = put(arena, models, nullptr, json_object());
    put_string(arena, object, "file", model->file);
    put_string(arena, object, "name", model->name);
    put_strings(arena, object, "agents", model_agents(arena, model));
    put_index(arena, object, "sessions", model->system->session_count);
    put_index(arena, object, "actions", model->actions);
    put_string(arena, object, "reachable_states", outcome->reachable_states);
    if (outcome->is_infinite)
        put(arena, object, "infinite", json_true());
    json_t *statistics = put(arena, object, "statistics", json_object());
    put_index(arena, statistics, "variables", outcome->statistics.variables);
    put_index(arena, statistics, "peak_nodes", outcome->statistics.peak_nodes);
    put_index(arena, statistics, "nodes_made", outcome->statistics.nodes_made);
    json_t *results = put(arena, object, "results", json_array());
    for (size_t i = 0; i < outcome->results.count; i++)
        put_result(arena, results, &outcome->results.items[i], chapter->stories[i]);
    if (with_labels && model->protocol)
        put_readings(arena, object, model->protocol->spec);
}

static void put_line(Arena *arena, json_t *lines, const char *place, const char *message)
{
    put_string(arena, lines, nullptr,
               place ? string_format(arena, "%s: %s", place, message) : message);
}

static void put_diagnostics(Arena *arena, json_t *root, const Diagnostics *diagnostics)
{
    json_t *warnings = put(arena, root, "warnings", json_array());
    json_t *errors = put(arena, root, "errors", json_array());
    json_t *details = put(arena, root, "diagnostics", json_array());
    for (size_t i = 0; i < diagnostics->entries.count; i++) {
        const Diagnostic *entry = &diagnostics->entries.items[i];
        put_line(arena, entry->is_error ? errors : warnings,
                 place_text(arena, entry->path, entry->line, entry->column),
                 entry->hint ? string_format(arena, "%s (%s)", entry->message, entry->hint)
                             : entry->message);
        json_t *object = put(arena, details, nullptr, json_object());
        put_string(arena, object, "severity", entry->is_error ? "error" : "warning");
        put_place(arena, object, entry->path, entry->line, entry->column);
        put_string(arena, object, "message", entry->message);
        put_string(arena, object, "hint", entry->hint);
    }
}

static void put_vacuity_warnings(Arena *arena, json_t *warnings, const Outcome *outcome)
{
    for (size_t i = 0; i < outcome->results.count; i++) {
        const Result *result = &outcome->results.items[i];
        for (size_t j = 0; j < result->notes.count; j++)
            if (string_starts_with(result->notes.items[j], VACUITY_NOTE))
                put_line(arena, warnings, position_text(arena, result->position),
                         string_format(arena, "%s holds vacuously. %s", result->name,
                                       result->notes.items[j]));
    }
}

json_t *report_json_tree(Arena *arena, const Report *report)
{
    json_t *root = new_root(arena);
    put_string(arena, root, "troth", TROTH_VERSION);
    put_index(arena, root, "exit_status", (size_t)report_status(report));
    json_t *models = put(arena, root, "models", json_array());
    json_t *unread = put(arena, root, "unread", json_array());
    put_diagnostics(arena, root, report->diagnostics);
    for (size_t i = 0; i < report->chapters.count; i++) {
        const Chapter *chapter = report->chapters.items[i];
        put_chapter(arena, models, chapter, report->has_labels);
        put_vacuity_warnings(arena, json_object_get(root, "warnings"), &chapter->outcome);
    }
    for (size_t i = 0; i < report->unread.count; i++) {
        json_t *object = put(arena, unread, nullptr, json_object());
        put_string(arena, object, "file", report->unread.items[i].file);
        put_string(arena, object, "reason", report->unread.items[i].reason);
    }
    return root;
}

static const char *dump(Arena *arena, const json_t *root)
{
    return string_format(arena, "%s\n", arena_dump_json(arena, root, JSON_INDENT(1)));
}

const char *report_json(Arena *arena, const Report *report)
{
    return dump(arena, report_json_tree(arena, report));
}

const char *story_saved(Arena *arena, const Story *story, const char *title)
{
    json_t *root = new_root(arena);
    put_index(arena, root, SAVED_TRACE_KEY, SAVED_TRACE_VERSION);
    put_string(arena, root, "title", title);
    put_run(arena, root, story);
    return dump(arena, root);
}
