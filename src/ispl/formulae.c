/* Propositions, groups, fairness conditions and formulae. */
#include "ispl/translator.h"

static const Expr *translate(Translator *translator, Logic logic, const Phrase *phrase);

static Position position_of(const Translator *translator, const Word *word)
{
    return ispl_position(&translator->syntax->words, word);
}

const Expr *ispl_agent_expr(Translator *translator, size_t agent)
{
    return expr_make(translator->arena, (Expr){.kind = EXPR_AGENT, .id = agent});
}

const Expr *ispl_proposition_expr(Translator *translator, size_t predicate)
{
    return expr_make(translator->arena, (Expr){.kind = EXPR_PREDICATE, .id = predicate});
}

const Expr *ispl_obligation(Translator *translator, size_t agent, const Expr *formula)
{
    return expr_unary(translator->arena, EXPR_EVERYWHERE,
                      expr_binary(translator->arena, EXPR_OR, translator->red[agent], formula));
}

static const Expr *quantified(Translator *translator, ExprKind quantifier, PathRange range,
                              const Expr *path)
{
    if (!expr_is_path_formula(path))
        return path;
    return expr_make(translator->arena,
                     (Expr){.kind = quantifier, .id = range, .count = 1, .operands = &path});
}

static const Expr *with_agents(Translator *translator, ExprKind kind, const Phrase *phrase,
                               const Expr *formula)
{
    size_t agent;
    IndexList members = {&agent, 1, 0};
    if (phrase->kind == WORD_K)
        agent = ispl_require(translator, NAMES_AGENT, 0, phrase->owner);
    else
        members =
            translator->model->groups.items[ispl_require(translator, NAMES_GROUP, 0, phrase->owner)]
                .members;
    const Expr **operands = ARENA_ARRAY(translator->scratch, const Expr *, 1 + members.count);
    operands[0] = formula;
    for (size_t i = 0; i < members.count; i++)
        operands[1 + i] = ispl_agent_expr(translator, members.items[i]);
    return expr_make(translator->arena,
                     (Expr){.kind = kind, .count = 1 + members.count, .operands = operands});
}

static const Expr *over_operands(Translator *translator, Logic logic, const Phrase *phrase,
                                 ExprKind kind)
{
    PhraseList links = {(const Phrase **)phrase->operands, phrase->count, 0};
    if (kind == EXPR_AND || kind == EXPR_OR)
        links = ispl_links(translator, phrase, phrase->kind);
    const Expr **operands = ARENA_ARRAY(translator->scratch, const Expr *, links.count);
    for (size_t i = 0; i < links.count; i++)
        operands[i] = translate(translator, logic, links.items[i]);
    return expr_make(translator->arena,
                     (Expr){.kind = kind, .count = links.count, .operands = operands});
}

static const Expr *temporal(Translator *translator, Logic logic, const Phrase *phrase,
                            ExprKind kind)
{
    const Expr *path = over_operands(translator, logic, phrase, kind);
    return phrase->owner ? with_agents(translator, EXPR_CAN_ENFORCE, phrase, path) : path;
}

static bool combines_quantifiers(const Phrase *phrase)
{
    bool is_connective = phrase->kind == WORD_NOT || phrase->kind == WORD_AND ||
                         phrase->kind == WORD_OR || phrase->kind == WORD_IMPLIES;
    for (size_t i = 0; is_connective && i < phrase->count; i++)
        if (combines_quantifiers(phrase->operands[i]))
            return true;
    return phrase->kind == WORD_A || phrase->kind == WORD_E;
}

/* A quantifier is dropped from atoms and knowledge, but over another it still asks for a path. */
static const Expr *quantified_operand(Translator *translator, Logic logic, const Phrase *phrase)
{
    const Expr *path = translate(translator, logic, phrase->operands[0]);
    if (expr_is_path_formula(path) || !combines_quantifiers(phrase->operands[0]))
        return path;
    bool exists = phrase->kind == WORD_E;
    return expr_binary(translator->arena, exists ? EXPR_AND : EXPR_OR, path,
                       expr_unary(translator->arena, EXPR_NEXT, expr_bool(exists)));
}

static const Expr *branching(Translator *translator, Logic logic, const Phrase *phrase)
{
    const char *letters = ispl_spelling(phrase->kind);
    ExprKind kind = letters[1] == 'X'   ? EXPR_NEXT
                    : letters[1] == 'F' ? EXPR_EVENTUALLY
                                        : EXPR_ALWAYS;
    const Expr *path = letters[1] ? over_operands(translator, logic, phrase, kind)
                                  : quantified_operand(translator, logic, phrase);
    return quantified(translator, letters[0] == 'A' ? EXPR_ALL_PATHS : EXPR_SOME_PATH,
                      logic == LOGIC_CTL_STAR ? PATHS_INFINITE : PATHS_MAY_END, path);
}

static const Expr *state_formula(Translator *translator, Logic logic, const Phrase *phrase)
{
    return quantified(translator, EXPR_ALL_PATHS, PATHS_INFINITE,
                      translate(translator, logic, phrase));
}

static const Expr *knowledge(Translator *translator, Logic logic, const Phrase *phrase,
                             ExprKind kind)
{
    return with_agents(translator, kind, phrase,
                       state_formula(translator, logic, phrase->operands[0]));
}

static const Expr *atom(Translator *translator, const Phrase *phrase)
{
    const Expr *meaning;
    if (phrase->kind == WORD_NAME) {
        size_t predicate = ispl_require(translator, NAMES_PROPOSITION, 0, phrase->word);
        meaning = ispl_proposition_expr(translator, predicate);
    } else {
        meaning = translator->red[ispl_require(translator, NAMES_AGENT, 0, phrase->owner)];
        if (phrase->kind == WORD_GREEN_STATES)
            meaning = expr_not(translator->arena, meaning);
    }
    const Word *first = phrase->owner ? phrase->owner : phrase->word;
    const char *text =
        ispl_quote(translator->arena, &translator->syntax->words, first, phrase->word);
    return expr_written(translator->arena, text, position_of(translator, first), meaning);
}

static const Expr *meaning_of(Translator *translator, Logic logic, const Phrase *phrase)
{
    switch (phrase->kind) {
    case WORD_NAME:
    case WORD_RED_STATES:
    case WORD_GREEN_STATES:
        return atom(translator, phrase);
    case WORD_NOT:
        return over_operands(translator, logic, phrase, EXPR_NOT);
    case WORD_AND:
        return over_operands(translator, logic, phrase, EXPR_AND);
    case WORD_OR:
        return over_operands(translator, logic, phrase, EXPR_OR);
    case WORD_IMPLIES:
        return over_operands(translator, logic, phrase, EXPR_IMPLIES);
    case WORD_X:
        return temporal(translator, logic, phrase, EXPR_NEXT);
    case WORD_F:
        return temporal(translator, logic, phrase, EXPR_EVENTUALLY);
    case WORD_G:
        return temporal(translator, logic, phrase, EXPR_ALWAYS);
    case WORD_U:
        return temporal(translator, logic, phrase, EXPR_UNTIL);
    case WORD_K:
    case WORD_GK:
        return knowledge(translator, logic, phrase, EXPR_EVERYONE_KNOWS);
    case WORD_GCK:
        return knowledge(translator, logic, phrase, EXPR_COMMON_KNOWLEDGE);
    case WORD_DK:
        return knowledge(translator, logic, phrase, EXPR_DISTRIBUTED_KNOWLEDGE);
    case WORD_O: {
        size_t agent = ispl_require(translator, NAMES_AGENT, 0, phrase->owner);
        return ispl_obligation(translator, agent,
                               translate(translator, logic, phrase->operands[0]));
    }
    default:
        return branching(translator, logic, phrase);
    }
}

static const Expr *labelled(Translator *translator, const Phrase *phrase, const Expr *expr)
{
    if (expr->text)
        return expr;
    Expr shape = *ispl_within_limits(translator, phrase, expr);
    shape.text = ispl_text(translator, phrase);
    shape.position = position_of(translator, phrase->first);
    return expr_make(translator->arena, shape);
}

static const Expr *translate(Translator *translator, Logic logic, const Phrase *phrase)
{
    return labelled(translator, phrase, meaning_of(translator, logic, phrase));
}

/* Returns where the definition goes: in place of an earlier one, or at `fresh`. */
static size_t redefine(Translator *translator, Namespace space, const Word *name, size_t fresh)
{
    size_t earlier = ispl_find(translator, space, 0, name);
    if (earlier == NONE) {
        ispl_declare(translator, space, 0, name, fresh);
        return fresh;
    }
    diagnostics_warn(translator->diagnostics, position_of(translator, name), "remove one",
                     "`%s` is defined twice; the last definition counts",
                     ispl_name(&translator->syntax->words, name));
    return earlier;
}

static void define_proposition(Translator *translator, const PropositionSyntax *syntax)
{
    ExprList *predicates = &translator->system->predicates;
    size_t index = redefine(translator, NAMES_PROPOSITION, syntax->name, predicates->count);
    if (index == predicates->count) {
        LIST_PUSH(translator->arena, predicates, nullptr);
        LIST_PUSH(translator->scratch, &translator->propositions,
                  ispl_name(&translator->syntax->words, syntax->name));
    }
    predicates->items[index] = ispl_condition(translator, (Site){.agent = NONE}, syntax->condition);
}

static void define_group(Translator *translator, const GroupSyntax *syntax)
{
    IsplModel *model = translator->model;
    IsplGroup group = {.name = ispl_name(&translator->syntax->words, syntax->name)};
    for (size_t i = 0; i < syntax->members.count; i++) {
        size_t agent = ispl_require(translator, NAMES_AGENT, 0, syntax->members.items[i]);
        if (index_list_find(&group.members, agent) == NONE)
            LIST_PUSH(translator->arena, &group.members, agent);
    }
    size_t index = redefine(translator, NAMES_GROUP, syntax->name, model->groups.count);
    if (index == model->groups.count)
        LIST_PUSH(translator->arena, &model->groups, group);
    model->groups.items[index] = group;
}

static void add_property(Translator *translator, const FormulaSyntax *syntax, size_t number)
{
    Requirement property = {
        .name = string_format(translator->arena, "formula-%zu", number),
        .kind = REQUIREMENT_PROPERTY,
        .text = ispl_quote(translator->arena, &translator->syntax->words, syntax->first,
                           syntax->body->last),
        .position = position_of(translator, syntax->first),
    };
    Claim claim = {
        CLAIM_HOLDS,
        labelled(translator, syntax->body, state_formula(translator, syntax->logic, syntax->body)),
        .node = NONE, .agent = NONE, .position = property.position};
    LIST_PUSH(translator->arena, &property.claims, claim);
    LIST_PUSH(translator->arena, &translator->model->requirements, property);
}

void ispl_translate_formulae(Translator *translator)
{
    const IsplSyntax *file = translator->syntax;
    for (size_t i = 0; i < file->propositions.count; i++)
        define_proposition(translator, &file->propositions.items[i]);
    translator->system->initial =
        ispl_condition(translator, (Site){NONE, .only_equates = true}, file->initial);
    for (size_t i = 0; i < file->groups.count; i++)
        define_group(translator, &file->groups.items[i]);
    for (size_t i = 0; i < file->fairness.count; i++) {
        const Expr *condition = translate(translator, LOGIC_FAIRNESS, file->fairness.items[i].body);
        LIST_PUSH(translator->arena, &translator->system->fairness,
                  (Fairness){nullptr, condition, condition->text, .position = condition->position});
    }
    for (size_t i = 0; i < file->formulae.count; i++)
        add_property(translator, &file->formulae.items[i], i + 1);
}
