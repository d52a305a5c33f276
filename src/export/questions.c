/* Writes the propositions, the groups, the fairness conditions and the formulae. */
#include "export/writer.h"

#include "export/ctl.h"
#include "export/names.h"

typedef struct {
    Writer *writer;
    Terms *terms;
    /* ISPL's Fairness section cannot hold strong fairness, so every path quantifier assumes this.
     */
    const Expr *strong;
    bool has_justice;
    bool strands_states; /* some state may have a just path but no strongly fair one */
    ExprMemo lowered;

    Map proposition_names;
    Map proposition_by_term;
    StringList propositions;
    Map group_by_members;
    Text evaluation;
    Text groups;
    Text fairness;
} Sections;

/* Whether every run on which a formula has this truth value shows it within finitely many steps. */
static bool shows_early(const Expr *formula, bool holds)
{
    if (!(formula->uses & USES_OPEN_FUTURE))
        return true;
    if (formula->kind > EXPR_NEXT && holds == (formula->kind == EXPR_ALWAYS))
        return false;
    for (size_t i = 0; i < formula->count; i++)
        if (!shows_early(formula->operands[i], holds != expr_negates_operand(formula, i)))
            return false;
    return true;
}

/* A formula with no past, in ISPL's terms: a step is seen in the state after it. */
static const Expr *lower(void *context, const Expr *formula)
{
    Sections *sections = context;
    Terms *terms = sections->terms;
    const Expr *result = expr_recall(&sections->lowered, formula);
    if (result || !(formula->uses & USES_MODALITY))
        return result ? result : formula;
    if (formula->kind == EXPR_STEP)
        return term_modal(terms, EXPR_NEXT, history_last_step(&sections->writer->history, formula),
                          nullptr);
    ExprList operands = {};
    for (size_t i = 0; i < formula->count; i++)
        LIST_PUSH(terms->arena, &operands, lower(sections, formula->operands[i]));
    const Expr **first = &operands.items[0];
    bool quantifies = formula->kind == EXPR_ALL_PATHS || formula->kind == EXPR_SOME_PATH;
    /* Any finite run can go on fairly, unless the user's own conditions stand in the way. */
    bool assumes = quantifies && (sections->strands_states ||
                                  !shows_early(*first, formula->kind == EXPR_SOME_PATH));
    if (assumes && formula->kind == EXPR_ALL_PATHS)
        *first = term_implies(terms, sections->strong, *first);
    else if (assumes)
        *first = term_and(terms, sections->strong, *first);
    else if (formula->kind > EXPR_SOME_PATH && sections->strands_states)
        *first = term_implies(terms, term_modal(terms, EXPR_SOME_PATH, sections->strong, nullptr),
                              *first);
    return expr_remember(terms->arena, &sections->lowered, formula,
                         quantifies ? term_quantified(terms, formula->kind, *first)
                                    : term_rebuild(terms, formula, operands));
}

/* The state condition that holds infinitely often on just those runs on which a step condition
 * does. */
static const Expr *seen_afterwards(Sections *sections, const Expr *condition)
{
    if (!(condition->uses & USES_OPEN_STEP))
        return condition;
    if (condition->kind != EXPR_OR)
        return history_last_step(&sections->writer->history, condition);
    ExprList parts = {};
    for (size_t i = 0; i < condition->count; i++)
        LIST_PUSH(sections->terms->arena, &parts,
                  seen_afterwards(sections, condition->operands[i]));
    return term_any(sections->terms, parts);
}

static const char *new_proposition(Sections *sections, const Expr *condition, const char *meaning)
{
    Writer *writer = sections->writer;
    writer_name_variables(writer);
    if (!meaning)
        meaning =
            condition->depth > 2 ? "condition" : writer_term(writer, condition, READER_NAMING);
    const char *name =
        ispl_identifier(writer->arena, &sections->proposition_names, meaning, 0, "p");
    writer_line(&sections->evaluation, 2, "%s if %s;", name,
                writer_term(writer, condition, READER_OUTSIDE));
    return name;
}

static const char *proposition(Sections *sections, const Expr *condition)
{
    Writer *writer = sections->writer;
    size_t index = map_get_bytes(&sections->proposition_by_term, &condition, sizeof condition);
    if (index != NONE)
        return sections->propositions.items[index];
    const char *meaning = term_meaning(sections->terms, condition);
    if (condition->kind == EXPR_CONSTANT)
        meaning = condition->low ? "always" : "never";
    const char *name = new_proposition(sections, condition, meaning);
    map_put_bytes(writer->arena, &sections->proposition_by_term, &condition, sizeof condition,
                  sections->propositions.count);
    LIST_PUSH(writer->arena, &sections->propositions, name);
    return name;
}

static const char *observer_of(Writer *writer, const Expr *agent)
{
    AgentName *named = &writer->agents[agent->id];
    if (!named->observer)
        named->observer =
            ispl_identifier(writer->arena, &writer->agent_names,
                            string_format(writer->arena, "%s view", named->name), 0, "");
    return named->observer;
}

static const char *group_of(Sections *sections, const Expr *formula)
{
    Arena *arena = sections->writer->arena;
    Text members = {.arena = arena};
    for (size_t i = 1; i < formula->count; i++)
        text_addf(&members, "%s%s", i > 1 ? ", " : "",
                  observer_of(sections->writer, formula->operands[i]));
    size_t number = map_get(&sections->group_by_members, text_string(&members));
    if (number == NONE) {
        number = sections->group_by_members.count + 1;
        map_put(arena, &sections->group_by_members, text_string(&members), number);
        writer_line(&sections->groups, 2, "group_%zu = {%s};", number, text_string(&members));
    }
    return string_format(arena, "group_%zu", number);
}

/* Under fairness MCMAS lets an unfair state refute CTL's A(p U q), but not CTL*'s. */
static bool is_ctl(const Sections *sections, const Expr *formula)
{
    if (!(formula->uses & USES_MODALITY))
        return true;
    if (formula->kind == EXPR_ALL_PATHS || formula->kind == EXPR_SOME_PATH) {
        bool all = formula->kind == EXPR_ALL_PATHS;
        formula = formula->operands[0];
        if (formula->kind < EXPR_NEXT || formula->kind > EXPR_UNTIL ||
            (formula->kind == EXPR_UNTIL && all && sections->has_justice))
            return false;
    } else if (formula->kind >= EXPR_NEXT && formula->kind <= EXPR_UNTIL) {
        return false;
    }
    for (size_t i = 0; i < formula->count; i++)
        if (!is_ctl(sections, formula->operands[i]))
            return false;
    return true;
}

/* A connective that the user did not name is left in the formula, over the atoms that were. */
static bool is_proposition(const Sections *sections, const Expr *formula)
{
    if (formula->uses & USES_MODALITY)
        return false;
    if (formula->kind < EXPR_NOT || term_meaning(sections->terms, formula))
        return true;
    for (size_t i = 0; formula->kind != EXPR_NOT && i < formula->count; i++) {
        const Expr *operand = formula->operands[i];
        if (!term_meaning(sections->terms,
                          operand->kind == EXPR_NOT ? operand->operands[0] : operand))
            return true;
    }
    return false;
}

static void add_formula(Sections *sections, Text *text, const Expr *formula, bool as_ctl);

/* Every operand is bracketed, since MCMAS groups CTL* in surprising ways. */
static void add_operand(Sections *sections, Text *text, const Expr *formula, bool as_ctl)
{
    bool brackets = !is_proposition(sections, formula);
    text_add(text, brackets ? "(" : "");
    add_formula(sections, text, formula, as_ctl);
    text_add(text, brackets ? ")" : "");
}

static void add_knowledge(Sections *sections, Text *text, const Expr *formula, bool as_ctl)
{
    if (formula->count == 2)
        text_addf(text, "K(%s, ", observer_of(sections->writer, formula->operands[1]));
    else
        text_addf(text, "%s(%s, ",
                  formula->kind == EXPR_EVERYONE_KNOWS     ? "GK"
                  : formula->kind == EXPR_COMMON_KNOWLEDGE ? "GCK"
                                                           : "DK",
                  group_of(sections, formula));
    add_formula(sections, text, formula->operands[0], as_ctl);
    text_add_char(text, ')');
}

static void add_formula(Sections *sections, Text *text, const Expr *formula, bool as_ctl)
{
    static const char *const symbols[] = {
        [EXPR_NOT] = "!",         [EXPR_AND] = " and ", [EXPR_OR] = " or ",
        [EXPR_IMPLIES] = " -> ",  [EXPR_NEXT] = "X ",   [EXPR_ALWAYS] = "G ",
        [EXPR_EVENTUALLY] = "F ", [EXPR_UNTIL] = " U ", [EXPR_ALL_PATHS] = "A",
        [EXPR_SOME_PATH] = "E",
    };
    writer_check_length(sections->writer, text);
    if (is_proposition(sections, formula)) {
        text_add(text, proposition(sections, formula));
    } else if (formula->kind > EXPR_SOME_PATH) {
        add_knowledge(sections, text, formula, as_ctl);
    } else if (formula->count > 1) {
        for (size_t i = 0; i < formula->count; i++) {
            text_add(text, i > 0 ? symbols[formula->kind] : "");
            add_operand(sections, text, formula->operands[i], as_ctl);
        }
    } else {
        const Expr *operand = formula->operands[0];
        bool quantifies = formula->kind >= EXPR_ALL_PATHS;
        text_addf(text, "%s%s", symbols[formula->kind], quantifies && !as_ctl ? " " : "");
        if (quantifies && as_ctl && operand->kind != EXPR_UNTIL)
            add_formula(sections, text, operand, as_ctl);
        else
            add_operand(sections, text, operand, as_ctl);
    }
}

static void write_formula(Sections *sections, Text *text, const Expr *formula)
{
    formula = lower(sections, formula);
    bool as_ctl = is_ctl(sections, formula);
    Text line = {.arena = text->arena};
    add_formula(sections, &line, formula, as_ctl);
    writer_line(text, 2, "%s%s;", as_ctl ? "" : "CTL* ", text_string(&line));
}

/* Each has a proposition of its own: MCMAS misjudges one that a formula uses too. */
static void write_justice(Sections *sections, const Expr *condition, const char *declaration)
{
    Text line = {.arena = sections->writer->arena};
    if (condition->uses & USES_MODALITY) {
        Sections own = *sections;
        own.proposition_by_term = (Map){};
        add_formula(&own, &line, condition, true);
        own.proposition_by_term = sections->proposition_by_term;
        *sections = own;
    } else {
        text_add(&line, new_proposition(sections, condition, declaration));
    }
    writer_line(&sections->fairness, 2, "%s;", text_string(&line));
    sections->has_justice = true;
}

static void assume(Sections *sections, const Fairness *declared, size_t session)
{
    Writer *writer = sections->writer;
    Terms *terms = sections->terms;
    Fairness copy = *declared;
    copy.request =
        declared->request ? flat_condition(writer->flat, declared->request, session) : nullptr;
    copy.response = flat_condition(writer->flat, declared->response, session);
    LIST_PUSH(writer->arena, &writer->history.fairness, copy);
    const Expr *met = seen_afterwards(sections, copy.response);
    if (!copy.request) {
        write_justice(sections, met, declared->text);
        return;
    }
    const Expr *fair = term_implies(terms, term_infinitely_often(terms, copy.request),
                                    term_infinitely_often(terms, met));
    sections->strong = term_and(terms, sections->strong, fair);
}

static size_t copies_of(const Writer *writer, unsigned uses)
{
    return uses & USES_SELF ? writer->flat->original->session_count : 1;
}

static void write_property(Sections *sections, Text *text, const Requirement *property)
{
    Writer *writer = sections->writer;
    const Expr *formula = property->claims.items[0].formula;
    ExprList copies = {};
    for (size_t session = 1; session <= copies_of(writer, formula->uses); session++) {
        const Expr *copy = flat_condition(writer->flat, formula, session);
        LIST_PUSH(writer->arena, &copies,
                  term_modal(sections->terms, EXPR_ALL_PATHS, copy, nullptr));
    }
    writer_line(text, 2, "-- %s: %s", ispl_comment(writer->arena, property->name),
                ispl_comment(writer->arena, property->text));
    write_formula(sections, text,
                  history_remove_past(&writer->history, term_all(sections->terms, copies)));
}

static void write_lemmas(Sections *sections, Text *text)
{
    Terms *terms = sections->terms;
    const History *history = &sections->writer->history;
    if (history->lemmas.count > 0)
        writer_line(text, 2,
                    "-- Lemmas, which must all hold. History variables cannot read the formulae on "
                    "the right, so they read the conditions on the left.");
    for (size_t i = 0; i < history->lemmas.count; i++) {
        Lemma lemma = history->lemmas.items[i];
        term_explain(terms, lemma.condition, string_format(terms->arena, "lemma %zu", i + 1));
        const Expr *agree = term_and(
            terms, term_implies(terms, lemma.condition, lemma.formula),
            term_implies(terms, term_not(terms, lemma.condition), term_not(terms, lemma.formula)));
        write_formula(sections, text,
                      term_modal(terms, EXPR_ALL_PATHS,
                                 term_modal(terms, EXPR_ALWAYS, agree, nullptr), nullptr));
    }
}

static void add_section(Text *text, const char *name, const Text *body)
{
    if (body->length > 0)
        text_addf(text, "%s\n%send %s\n\n", name, text_string(body), name);
}

Questions write_questions(Writer *writer, FairnessList fairness, RequirementList properties)
{
    const Text empty = {.arena = writer->arena};
    Sections sections = {writer,          &writer->flat->terms,
                         expr_bool(true), .evaluation = empty,
                         .groups = empty, .fairness = empty};
    for (size_t i = 0; i < fairness.count; i++) {
        const Fairness *declared = &fairness.items[i];
        unsigned uses =
            declared->response->uses | (declared->request ? declared->request->uses : 0);
        for (size_t session = 1; session <= copies_of(writer, uses); session++)
            assume(&sections, declared, session);
    }
    sections.strands_states = writer->spec->base.fairness.count > 0;

    Text formulae = empty;
    for (size_t i = 0; i < properties.count; i++)
        write_property(&sections, &formulae, &properties.items[i]);
    write_lemmas(&sections, &formulae);
    writer_name_variables(writer);

    Questions questions = {empty, empty};
    add_section(&questions.evaluation, "Evaluation", &sections.evaluation);
    add_section(&questions.formulae, "Groups", &sections.groups);
    add_section(&questions.formulae, "Fairness", &sections.fairness);
    add_section(&questions.formulae, "Formulae", &formulae);
    return questions;
}
