#include "report/html/gloss.h"

#include "analysis/evidence.h"
#include "analysis/timeline.h"
#include "logic/print.h"

/* The first position, from the remark's on, by which the run has shown `condition` to be false. */
static size_t find_breach(Arena *arena, const Story *story, const Remark *remark,
                          const Expr *condition)
{
    if (condition->uses & USES_OPEN_FUTURE)
        return NONE;
    Timeline *timeline = timeline_new(arena, story->setting.system, story->trace, condition);
    const Shown *values = timeline_shows(timeline, condition);
    size_t delay = (condition->uses & USES_OPEN_STEP) != 0;
    for (size_t at = 0, position = 0; at + delay <= story->steps.count; at++) {
        if (at >= remark->at && values[position] == SHOWS_FALSE)
            return at + delay;
        position = timeline_next(timeline, position);
    }
    return NONE;
}

/* The actions of which the next step must be one, as far as `and` and `or` tell. */
static void collect_actions(Arena *arena, const Graph *graph, const Expr *wanted, IndexList *nodes)
{
    enum { MOST_ACTIONS = 8 };
    wanted = expr_meaning(wanted);
    for (size_t i = 0; wanted->kind == EXPR_STEP && i < wanted->ids.count; i++)
        if (wanted->ids.items[i] < graph->nodes.count)
            LIST_PUSH(arena, nodes, wanted->ids.items[i]);
    bool is_junction = wanted->kind == EXPR_AND || wanted->kind == EXPR_OR;
    for (size_t i = 0; is_junction && i < wanted->count && nodes->count < MOST_ACTIONS; i++)
        if (wanted->operands[i]->uses & USES_OPEN_STEP)
            collect_actions(arena, graph, wanted->operands[i], nodes);
}

static const char *clause(Arena *arena, const Expr *subject, const char *of_step,
                          const char *of_state)
{
    return string_format(arena, "`%s` %s", expr_print(arena, subject),
                         subject->uses & USES_OPEN_STEP ? of_step : of_state);
}

Gloss gloss_remark(Arena *arena, const Story *story, const Remark *remark)
{
    Gloss gloss = {.culprit = NONE};
    if (remark->holds || !remark->formula)
        return gloss;
    const Expr *whole = expr_meaning(remark->formula);
    bool is_quantified = whole->kind == EXPR_SOME_PATH || whole->kind == EXPR_ALL_PATHS;
    const Expr *path = is_quantified ? whole->operands[0] : whole;
    if ((path->kind != EXPR_EVENTUALLY && path->kind != EXPR_ALWAYS) || !evidence_can_name(path))
        return gloss;
    const Expr *body = path->operands[0];
    if (path->kind == EXPR_EVENTUALLY && story->setting.protocol)
        collect_actions(arena, story->setting.protocol->spec->graph, body, &gloss.missed);
    if (whole->kind == EXPR_EVENTUALLY) {
        gloss.text = clause(arena, body, "never happens", "never holds");
    } else if (whole->kind == EXPR_ALWAYS) {
        gloss.culprit = find_breach(arena, story, remark, body);
        gloss.text = body->kind == EXPR_NOT
                         ? clause(arena, body->operands[0], "does happen", "does come to hold")
                         : clause(arena, body, "is false of some step", "does not last");
    } else if (path->kind == EXPR_EVENTUALLY) {
        gloss.text = whole->kind == EXPR_SOME_PATH
                         ? clause(arena, body, "cannot happen any more", "is out of reach")
                         : clause(arena, body, "may never happen", "may never hold");
    }
    return gloss;
}
