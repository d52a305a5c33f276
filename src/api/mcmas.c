/* Drives the engine through MCMAS's phases, and prints what scripts look for after each. */
#include "api/mcmas.h"

#include "analysis/evidence.h"
#include "analysis/uniform.h"
#include "api/job.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { EXIT_UNWRITTEN = 1, EXIT_UNFINISHED = 3, EXIT_REFUSED = 255 };
enum { LARGEST_EXPORT = 1000000, TIMED_VERBOSITY = 2 };

void mcmas_flush(McmasRun *run)
{
    if (run->output.length > 0)
        run->options->write(run->options->context, false, text_string(&run->output));
    run->output.length = 0;
}

static void say_unless_quiet(McmasRun *run, const char *line)
{
    if (!run->options->is_quiet)
        text_add(&run->output, line);
}

static void say_time(McmasRun *run, const char *before, double since, const char *after)
{
    if (run->options->verbosity >= TIMED_VERBOSITY)
        text_addf(&run->output, "%s%.3f%s\n", before, budget_clock() - since, after);
}

/* MCMAS has only its errors of syntax on the error stream. */
static void show_diagnostics(McmasRun *run)
{
    const Diagnostics *diagnostics = &run->job->diagnostics;
    mcmas_flush(run);
    while (run->diagnostics_shown < diagnostics->entries.count) {
        const Diagnostic *entry = &diagnostics->entries.items[run->diagnostics_shown++];
        Text text = {.arena = run->job->words};
        if (entry->line)
            text_addf(&text, "%s:%u.%u: ", entry->path, entry->line, entry->column);
        text_addf(&text, "%s: %s\n", entry->is_error ? "error" : "warning", entry->message);
        if (entry->hint)
            text_addf(&text, "  hint: %s\n", entry->hint);
        run->options->write(run->options->context, !entry->is_error || run->phase != PHASE_TYPING,
                            plain_text(text.arena, text_string(&text)));
    }
}

static void save_graph(McmasRun *run, const McmasGraph *graph, const char *stem, const char *name)
{
    const char *folder = run->options->folder ? run->options->folder : ".";
    const char *dot = string_format(graph->arena, "%s/%s.dot", folder, stem);
    const char *info = string_format(graph->arena, "%s/%s.info", folder, stem);
    run->failed_to_write |= troth_write_file(run->job, dot, mcmas_dot(graph, name)) != TROTH_OK ||
                            troth_write_file(run->job, info, mcmas_info(graph)) != TROTH_OK;
    show_diagnostics(run);
}

static void export_model(McmasRun *run)
{
    McmasGraph graph = mcmas_graph_new(arena_new(run->arena), run->model);
    StateList starts = checker_initial_states(graph.arena, &run->system, LARGEST_EXPORT + 1);
    for (size_t i = 0; i < starts.count; i++)
        mcmas_graph_add(&graph, starts.items[i]);
    if (mcmas_graph_add_model(&graph, LARGEST_EXPORT)) {
        save_graph(run, &graph, "model", "statespace");
    } else {
        diagnostics_warn(&run->job->diagnostics, (Position){}, nullptr,
                         "the model is not exported: it has more than %d states or steps",
                         LARGEST_EXPORT);
        run->failed_to_write = true;
        show_diagnostics(run);
    }
    arena_free(graph.arena);
}

static Answer decide(McmasRun *run, Checker *checker, Arena *arena, const Claim *claim, Want want)
{
    mcmas_flush(run);
    Answer answer = checker_decide(checker, arena, claim, want);
    assert(!answer.trace || !evidence_flaw(arena, &run->system, claim, answer.holds, answer.trace));
    return answer;
}

static void say_arrival(McmasRun *run, const Trace *trace)
{
    McmasGraph graph = mcmas_graph_new(run->arena, run->model);
    mcmas_graph_add_trace(&graph, trace);
    mcmas_write_arrival(&run->output, &graph);
}

static void find_deadlock(McmasRun *run, Checker *checker)
{
    const Claim *claim = run->model->requirements.items[ISPL_NO_DEADLOCK].claims.items;
    Answer answer = decide(run, checker, run->arena, claim, WANT_COUNTEREXAMPLE);
    if (answer.holds) {
        say_unless_quiet(run, "There is no deadlock state in the model!\n");
        return;
    }
    text_add(&run->output, "Attention: there are deadlock states in the model!\n"
                           "The following state does not have any successors.\n");
    say_arrival(run, answer.trace);
}

static void find_overflow(McmasRun *run, Checker *checker)
{
    const Requirement *in_range = &run->model->requirements.items[ISPL_IN_RANGE];
    for (size_t i = 0; i < in_range->claims.count; i++) {
        const Claim *claim = &in_range->claims.items[i];
        Answer answer = decide(run, checker, run->arena, claim, WANT_COUNTEREXAMPLE);
        if (answer.holds)
            continue;
        text_addf(&run->output,
                  "Evolution item %zu in Agent %s can cause overflow in the following state: \n",
                  run->model->range_lines.items[i], run->system.agents.items[claim->agent].name);
        say_arrival(run, answer.trace);
    }
}

static void show_evidence(McmasRun *run, Arena *arena, size_t formula, Answer answer)
{
    const char *kind = answer.holds ? "witness" : "counterexample";
    if (!answer.trace) {
        text_add(&run->output,
                 "    -- Sorry it is not possible to compute witnesses for non-ECTLK formulae\n");
        return;
    }
    text_addf(&run->output, "  The following is a %s for the formula: \n", kind);
    McmasGraph graph = mcmas_graph_new(arena, run->model);
    mcmas_graph_add_trace(&graph, answer.trace);
    if (run->options->prints_traces)
        mcmas_write_paths(&run->output, &graph);
    if (run->options->saves_traces)
        save_graph(run, &graph, string_format(arena, "formula%zu", formula + 1),
                   string_format(arena, "%s%zu", kind, formula));
}

static Want evidence_wanted(const McmasRun *run)
{
    return run->options->prints_traces || run->options->saves_traces ? WANT_ANY_EVIDENCE
                                                                     : WANT_VERDICT;
}

static const Claim *claim_of(const McmasRun *run, size_t formula)
{
    return run->model->requirements.items[ISPL_FIRST_FORMULA + formula].claims.items;
}

static void say_verdict(McmasRun *run, Arena *arena, size_t formula, Answer answer)
{
    const char *verdict = answer.holds ? "TRUE" : "FALSE";
    if (run->options->is_quiet)
        text_addf(&run->output, "%s\n", verdict);
    else
        text_addf(&run->output, "  Formula number %zu: %s, is %s in the model\n", formula + 1,
                  run->echoes.items[formula], verdict);
    if (evidence_wanted(run) != WANT_VERDICT)
        show_evidence(run, arena, formula, answer);
}

static void say_done(McmasRun *run, double checking_since)
{
    if (!run->options->is_quiet)
        text_addf(&run->output, "done, %zu formulae successfully read and checked\n",
                  run->echoes.count);
    say_time(run, "time for model checking = ", checking_since, "");
    text_addf(&run->output, "execution time = %.3f\n", budget_clock() - run->started);
}

static void check_formulae(McmasRun *run, Checker *checker)
{
    double since = budget_clock();
    say_unless_quiet(run, "Checking formulae...\n");
    if (run->system.fairness.count > 0)
        text_add(&run->output, "Building set of fair states...\n");
    text_add(&run->output, "Verifying properties...\n");
    mcmas_flush(run);
    if (!checker_some_start_fair(checker)) {
        say_unless_quiet(run, "  Warning: ");
        text_add(&run->output, "The fairness constraint does not hold in any paths.\n");
    }
    for (size_t i = 0; i < run->echoes.count; i++) {
        double formula_since = budget_clock();
        Arena *arena = arena_new(run->arena);
        say_verdict(run, arena, i,
                    decide(run, checker, arena, claim_of(run, i), evidence_wanted(run)));
        say_time(run, string_format(arena, "  time for checking formula %zu = ", i + 1),
                 formula_since, "");
        arena_free(arena);
    }
    say_done(run, since);
    text_addf(&run->output, "number of reachable states = %s\n",
              checker_state_count(checker, run->arena));
}

/* ---- -uniform ---- */

typedef struct {
    McmasRun *run;
    Answer *answers; /* by formula: from the model in which it holds, or else from the first */
    uint64_t models;
    const char *most_states;
} Tournament;

static void check_uniform_model(void *context, Checker *checker)
{
    Tournament *tournament = context;
    McmasRun *run = tournament->run;
    for (size_t i = 0; i < run->echoes.count; i++) {
        Answer *best = &tournament->answers[i];
        if (tournament->models == 0 ||
            (!best->holds &&
             decide(run, checker, run->arena, claim_of(run, i), WANT_VERDICT).holds))
            *best = decide(run, checker, run->arena, claim_of(run, i), evidence_wanted(run));
    }
    tournament->models++;
    Arena *scratch = arena_new(run->arena);
    const char *states = checker_state_count(checker, scratch);
    size_t digits = strlen(tournament->most_states);
    if (strlen(states) != digits ? strlen(states) > digits
                                 : strcmp(states, tournament->most_states) > 0)
        tournament->most_states = string_copy(run->arena, states);
    arena_free(scratch);
}

static IndexList uniform_agents(McmasRun *run)
{
    const char *group = run->options->uniform_group;
    for (size_t i = 0; group && i < run->model->groups.count; i++)
        if (string_equal(run->model->groups.items[i].name, group))
            return run->model->groups.items[i].members;
    if (group)
        diagnostics_fail(&run->job->diagnostics, (Position){}, "name one from the Groups section",
                         "-ufgroup %s: there is no such group", group);
    IndexList everyone = {};
    for (size_t agent = 0; agent < run->system.agents.count; agent++)
        LIST_PUSH(run->arena, &everyone, agent);
    return everyone;
}

static void check_uniformly(McmasRun *run)
{
    double since = budget_clock();
    Tournament tournament = {run, ARENA_ARRAY(run->arena, Answer, run->echoes.count), 0, "0"};
    text_add(&run->output, "Verifying formulae under uniform strategies...\n");
    mcmas_flush(run);
    uniform_visit_models(run->arena, &run->system, uniform_agents(run), check_uniform_model,
                         &tournament);
    for (size_t i = 0; i < run->echoes.count; i++)
        say_verdict(run, run->arena, i, tournament.answers[i]);
    say_done(run, since);
    text_addf(&run->output,
              "maximum number of reachable states = %s\nnumber of uniform strategies = %" PRIu64
              "\n",
              tournament.most_states, tournament.models);
}

/* ---- The phases ---- */

static void say_statistics(McmasRun *run, Checker *checker)
{
    CheckerStatistics statistics = checker_statistics(checker);
    text_addf(&run->output,
              "Number of BDD variables: %zu\nNodes of the reachable states: %zu\n"
              "Peak number of nodes: %zu\nTotal number of nodes allocated: %" PRIu64 "\n",
              statistics.variables, statistics.reachable_nodes, statistics.peak_nodes,
              statistics.nodes_made);
}

/* Encoding and exploring are one race here, so all of its time counts as exploring. */
static void check_model(void *context)
{
    McmasRun *run = context;
    const troth_mcmas_options *options = run->options;
    double since = budget_clock();
    text_add(&run->output, "Building partial transition relation...\n");
    say_time(run, "It took ", run->started, " seconds to encode transition relation.");
    text_add(&run->output, "Building BDD for initial states...\n");
    if (!options->is_uniform)
        text_add(&run->output, "Building reachable state space...\n");
    mcmas_flush(run);
    Checker *checker = checker_new(run->arena, &run->system);
    say_time(run, "It took ", since, " seconds to generate state space.");
    if (options->exports_model)
        export_model(run);
    if (options->finds_deadlock)
        find_deadlock(run, checker);
    if (options->finds_overflow)
        find_overflow(run, checker);
    if (options->is_uniform)
        check_uniformly(run);
    else
        check_formulae(run, checker);
    text_addf(&run->output, "BDD memory in use = %zu\n", run->job->budget.peak_bytes);
    if (options->shows_statistics)
        say_statistics(run, checker);
}

static void read_model(McmasRun *run)
{
    static const StrategyReading readings[] = {
        [TROTH_ATL_FAIR_OUTCOMES] = STRATEGIES_FAIR_OUTCOMES,
        [TROTH_ATL_ENFORCE_FAIRNESS] = STRATEGIES_ENFORCE_FAIRNESS,
        [TROTH_ATL_UNIFORM] = STRATEGIES_UNIFORM,
    };
    const troth_mcmas_options *options = run->options;
    Diagnostics *diagnostics = &run->job->diagnostics;
    const Source *source = source_load(run->arena, diagnostics, options->path, (Position){});
    run->phase = PHASE_PARSING;
    const IsplSyntax *syntax = ispl_parse(run->arena, diagnostics, source);
    run->phase = PHASE_TYPING;
    text_addf(&run->output, "%s has been parsed successfully.\nGlobal syntax checking...\n",
              options->path);
    run->model = ispl_translate(run->arena, diagnostics, syntax,
                                &(IsplInputs){.equal_enums_only = options->equal_enums_only});
    run->system = run->model->system;
    run->system.strategies = readings[options->reading];
    run->echoes = ispl_echoes(run->arena, syntax);
    if (options->is_uniform)
        uniform_agents(run);
    text_add(&run->output, "1\n1\n1\n");
    say_unless_quiet(run, "Done\n");
    text_add(&run->output, "Encoding BDD parameters...\n");
}

static void run_phases(void *context)
{
    McmasRun *run = context;
    run->arena = run->output.arena = arena_new(run->job->arena);
    read_model(run);
    show_diagnostics(run);
    run->phase = PHASE_CHECKING;
    size_t stack_bytes = checker_stack_bytes(&run->system);
    Stop stop = STOP_NONE;
    if (run->options->simulates)
        mcmas_simulate(run);
    else if (stack_bytes <= job_stack_bytes())
        check_model(run);
    else
        stop = budget_try_on_stack(&run->job->budget, stack_bytes, check_model, run);
    if (stop != STOP_NONE)
        budget_stop(&run->job->budget, stop);
}

typedef struct {
    McmasRun *run;
    Stop stop;
} Farewell;

static void say_why_stopped(void *context)
{
    const Farewell *farewell = context;
    McmasRun *run = farewell->run;
    const troth_mcmas_options *options = run->options;
    Arena *words = run->job->words;
    show_diagnostics(run);
    if (farewell->stop != STOP_BAD_INPUT)
        options->write(options->context, true,
                       string_format(words, "error: %s\n", stop_text(farewell->stop)));
    else if (run->phase == PHASE_OPENING)
        options->write(options->context, true,
                       string_format(words, "cannot open %s\n", options->path));
    else
        options->write(options->context, false,
                       string_format(words, "%s has %serror(s).\n", options->path,
                                     run->phase == PHASE_PARSING ? "syntax " : ""));
}

int troth_run_as_mcmas(troth_job *job, const troth_mcmas_options *options)
{
    McmasRun run = {job, options, .started = budget_clock(),
                    .diagnostics_shown = job->diagnostics.entries.count};
    Stop stop = job_try_limited(job, 0, run_phases, &run);
    mcmas_flush(&run);
    if (stop != STOP_NONE)
        budget_try(&job->words_budget, say_why_stopped, &(Farewell){&run, stop});
    arena_free(run.arena);
    if (stop == STOP_BAD_INPUT)
        return run.phase == PHASE_OPENING ? 0 : EXIT_REFUSED;
    return stop != STOP_NONE ? EXIT_UNFINISHED : run.failed_to_write ? EXIT_UNWRITTEN : 0;
}
