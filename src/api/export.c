#include "api/job.h"

#include "export/ispl.h"
#include "report/picture/picture.h"

typedef struct {
    Analysis analysis;
    troth_export_format format;
    const char *text;
} Export;

static void translate(void *context)
{
    Export *export = context;
    const Analysis *analysis = &export->analysis;
    const Fit *fit = analysis->fit;
    const Finding *cause =
        fit->is_infinite && fit->bounded.findings.count ? fit->bounded.findings.items : nullptr;
    if (cause)
        diagnostics_fail(analysis->diagnostics, cause->position,
                         "`troth check` shows the loop that piles the tokens up",
                         "an unbounded diagram cannot be written in ISPL: %s", cause->text);
    if (fit->inexact)
        diagnostics_fail(analysis->diagnostics, fit->protocol->spec->graph->position,
                         "`troth check` decides what can be decided",
                         "the diagram cannot be written in ISPL: %s", fit->inexact);
    export->text = export_ispl(analysis->arena, fit->protocol, fit->checker);
}

static void export_to_ispl(Export *export)
{
    Analysis *analysis = &export->analysis;
    const LoadedModel *model = analysis->model;
    if (!model->protocol)
        diagnostics_fail(analysis->diagnostics, (Position){}, "name an activity diagram",
                         "%s is ISPL already", model->file);
    if (model->system->agents.count == 0)
        diagnostics_fail(analysis->diagnostics, model->protocol->spec->graph->position,
                         "add an action", "a diagram with no agent cannot be written in ISPL");
    Stop stop = analysis_explore(analysis, translate, export);
    if (stop == STOP_LIMIT)
        diagnostics_fail(analysis->diagnostics, (Position){},
                         "use fewer sessions, or split the property",
                         "%s cannot be written in ISPL: a condition would pass 64 MiB, or a past "
                         "operator has more than 10 future ones under it",
                         model->file);
    if (stop)
        budget_stop(arena_budget(analysis->arena), stop);
}

static void export_picture(Export *export)
{
    const Analysis *analysis = &export->analysis;
    const LoadedModel *model = analysis->model;
    if (!model->protocol)
        diagnostics_fail(analysis->diagnostics, (Position){}, "name an activity diagram",
                         "%s is ISPL, which has no diagram to draw", model->file);
    Picture *picture = picture_new(analysis->arena, model->protocol->spec);
    if (export->format == TROTH_EXPORT_DOT) {
        export->text = picture_dot(picture);
        return;
    }
    LayoutFailure failure = picture_lay_out(picture);
    if (failure.reason)
        diagnostics_fail(analysis->diagnostics, (Position){}, failure.hint, "cannot draw %s: %s",
                         model->file, failure.reason);
    export->text = picture_svg(picture);
}

static void export_model(void *context)
{
    Export *export = context;
    if (export->format == TROTH_EXPORT_ISPL)
        export_to_ispl(export);
    else
        export_picture(export);
}

troth_status troth_export(troth_model *model, troth_export_format format, const char **text)
{
    Outcome outcome = {};
    Export export = {model_analysis(model, &outcome), format, nullptr};
    Stop stop = job_try_limited(model->job, model->seconds_to_load, export_model, &export);
    *text = export.text;
    return status_of(stop);
}
