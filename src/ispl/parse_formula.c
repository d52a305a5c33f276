/* Formulae, grouped exactly as MCMAS groups them, with a warning where that will surprise. */
#include "ispl/parser.h"

typedef enum {
    BINDS_NOTHING,
    BINDS_IMPLIES,
    BINDS_OR,
    BINDS_AND,
    BINDS_UNTIL,
    BINDS_PREFIX,
} Binding;

static const char *const prefix_hint =
    "X, F, G, U and a lone A or E need `LTL` or `CTL*` before the formula; AG, EF and the like, O "
    "and <group> need neither; A and E have no place after `LTL`";

static bool reads_paths(const IsplParser *parser)
{
    return parser->logic == LOGIC_LTL || parser->logic == LOGIC_CTL_STAR;
}

static Binding next_binding(const IsplParser *parser)
{
    switch (parser->next->kind) {
    case WORD_IMPLIES:
        return BINDS_IMPLIES;
    case WORD_OR:
        return BINDS_OR;
    case WORD_AND:
        return BINDS_AND;
    case WORD_U:
        return reads_paths(parser) ? BINDS_UNTIL : BINDS_NOTHING;
    default:
        return BINDS_NOTHING;
    }
}

/* After `CTL*`, operators bind differently next to these. */
static bool is_plain(const IsplParser *parser, const Phrase *phrase)
{
    switch (phrase->kind) {
    case WORD_NOT:
    case WORD_AND:
    case WORD_OR:
    case WORD_IMPLIES:
    case WORD_X:
    case WORD_F:
    case WORD_G:
    case WORD_U:
        return false;
    default:
        return parser->logic == LOGIC_CTL_STAR;
    }
}

static bool is_bare_until(const Phrase *phrase)
{
    return phrase->kind == WORD_U && phrase->first == phrase->operands[0]->first;
}

static void warn_of_grouping(const IsplParser *parser, const Word *word, const char *reading)
{
    diagnostics_warn(parser->diagnostics, ispl_position(parser->words, word),
                     "add parentheses to say which you mean", "as in MCMAS, %s", reading);
}

static const Phrase *parse_from(IsplParser *parser, Binding loosest);
static const Phrase *parse_operand(IsplParser *parser);

static const Phrase *parse_right_of(IsplParser *parser, Binding binding)
{
    return parse_from(parser, binding == BINDS_IMPLIES ? binding : binding + 1);
}

/* The operand of a temporal operator or a quantifier. If plain, it takes one connective along. */
static const Phrase *parse_governed(IsplParser *parser, const Word *governor)
{
    const Phrase *operand = parse_operand(parser);
    Binding binding = next_binding(parser);
    if (!is_plain(parser, operand) || binding == BINDS_NOTHING || binding == BINDS_UNTIL)
        return operand;
    const Word *word = parser->next++;
    const char *outer = governor->kind == WORD_U ? "r U" : ispl_spelling(governor->kind);
    const char *inner = ispl_spelling(word->kind);
    warn_of_grouping(parser, word,
                     string_format(parser->arena, "`%s p %s q` after `CTL*` means `%s (p %s q)`",
                                   outer, inner, outer, inner));
    return ispl_infix_phrase(parser, word, operand, parse_right_of(parser, binding));
}

static const Phrase *parse_until(IsplParser *parser, const Phrase *left)
{
    const Word *word = ispl_expect(parser, WORD_U);
    if (is_bare_until(left))
        warn_of_grouping(parser, word, "`p U q U r` means `(p U q) U r`");
    return ispl_infix_phrase(parser, word, left, parse_governed(parser, word));
}

static bool is_path_formula(const Phrase *phrase)
{
    if (phrase->kind == WORD_NOT || phrase->kind == WORD_AND || phrase->kind == WORD_OR ||
        phrase->kind == WORD_IMPLIES)
        for (size_t i = 0; i < phrase->count; i++)
            if (is_path_formula(phrase->operands[i]))
                return true;
    return phrase->kind == WORD_X || phrase->kind == WORD_F || phrase->kind == WORD_G ||
           phrase->kind == WORD_U;
}

static const Phrase *parse_whole(IsplParser *parser)
{
    const Phrase *formula = parse_from(parser, BINDS_IMPLIES);
    if (parser->logic == LOGIC_CTL_STAR && is_path_formula(formula))
        diagnostics_fail(parser->diagnostics, ispl_position(parser->words, formula->first),
                         "write `A (...)` or `E (...)` around all of it",
                         "after `CTL*`, a path formula needs a quantifier");
    return formula;
}

/* The `(p U q)` of CTL and ATL. */
static const Phrase *parse_bracketed_until(IsplParser *parser, const Word *first, const Word *group)
{
    const Phrase *operands[2];
    ispl_expect(parser, WORD_OPEN);
    operands[0] = parse_whole(parser);
    const Word *word = ispl_expect(parser, WORD_U);
    operands[1] = parse_whole(parser);
    ispl_expect(parser, WORD_CLOSE);
    return ispl_phrase(parser, (Phrase){WORD_U, .word = word, .owner = group, .first = first,
                                        .count = 2, .operands = operands});
}

static const Phrase *parse_strategic(IsplParser *parser)
{
    const Word *first = ispl_expect(parser, WORD_LESS);
    const Word *group = ispl_expect_name(parser, "a group");
    ispl_expect(parser, WORD_GREATER);
    const Word *word = parser->next;
    if (word->kind == WORD_OPEN)
        return parse_bracketed_until(parser, first, group);
    if (word->kind != WORD_X && word->kind != WORD_F && word->kind != WORD_G)
        ispl_unexpected(parser, "`X`, `F`, `G` or `(p U q)`", nullptr);
    parser->next++;
    const Phrase *goal = parse_operand(parser);
    return ispl_phrase(parser, (Phrase){word->kind, .word = word, .owner = group, .first = first,
                                        .count = 1, .operands = &goal});
}

static const Phrase *parse_attitude(IsplParser *parser)
{
    const Word *word = parser->next++;
    ispl_expect(parser, WORD_OPEN);
    const Word *owner = word->kind == WORD_K || word->kind == WORD_O
                            ? ispl_expect_agent(parser)
                            : ispl_expect_name(parser, "a group");
    ispl_expect(parser, WORD_COMMA);
    const Phrase *content = parse_whole(parser);
    ispl_expect(parser, WORD_CLOSE);
    return ispl_phrase(parser, (Phrase){word->kind, .word = word, .owner = owner, .first = word,
                                        .count = 1, .operands = &content});
}

static const Phrase *parse_atom(IsplParser *parser)
{
    Phrase atom = {.first = parser->next};
    if (parser->next->kind == WORD_ENVIRONMENT || parser->next[1].kind == WORD_DOT) {
        atom.owner = ispl_expect_agent(parser);
        ispl_expect(parser, WORD_DOT);
        if (parser->next->kind != WORD_RED_STATES && parser->next->kind != WORD_GREEN_STATES)
            ispl_unexpected(parser, "`RedStates` or `GreenStates`",
                            "a formula tests variables through propositions from Evaluation");
    }
    atom.word = parser->next++;
    atom.kind = atom.word->kind;
    return ispl_phrase(parser, atom);
}

static const Phrase *parse_negation(IsplParser *parser)
{
    const Word *word = ispl_expect(parser, WORD_NOT);
    const Phrase *operand = parse_from(parser, BINDS_UNTIL);
    if (reads_paths(parser) && is_bare_until(operand))
        warn_of_grouping(parser, word, "`!p U q` means `!(p U q)`");
    return ispl_prefix_phrase(parser, word, operand);
}

static const Phrase *parse_prefixed(IsplParser *parser)
{
    const Word *word = parser->next++;
    return ispl_prefix_phrase(parser, word, parse_governed(parser, word));
}

/* Returns nullptr at an operator that the formula's logic does not have. */
static const Phrase *parse_operand_of_logic(IsplParser *parser)
{
    const Word *word = parser->next;
    switch (word->kind) {
    case WORD_NAME:
    case WORD_ENVIRONMENT:
        return parse_atom(parser);
    case WORD_OPEN:
        parser->next++;
        return ispl_close_group(parser, word, parse_from(parser, BINDS_IMPLIES));
    case WORD_NOT:
        return parse_negation(parser);
    case WORD_K:
    case WORD_GK:
    case WORD_GCK:
    case WORD_DK:
        return parse_attitude(parser);
    case WORD_O:
        return reads_paths(parser) ? nullptr : parse_attitude(parser);
    case WORD_AG:
    case WORD_EG:
    case WORD_AX:
    case WORD_EX:
    case WORD_AF:
    case WORD_EF:
        return reads_paths(parser) ? nullptr : parse_prefixed(parser);
    case WORD_X:
    case WORD_F:
    case WORD_G:
        return reads_paths(parser) ? parse_prefixed(parser) : nullptr;
    case WORD_A:
    case WORD_E:
        if (reads_paths(parser))
            return parser->logic == LOGIC_CTL_STAR ? parse_prefixed(parser) : nullptr;
        if (word[1].kind != WORD_OPEN)
            return nullptr;
        parser->next++;
        return ispl_prefix_phrase(parser, word, parse_bracketed_until(parser, word + 1, nullptr));
    case WORD_LESS:
        if (parser->logic == LOGIC_FAIRNESS)
            ispl_unexpected(parser, "a formula", "a fairness condition cannot use ATL");
        return reads_paths(parser) ? nullptr : parse_strategic(parser);
    default:
        ispl_unexpected(parser, "a formula",
                        word->kind == WORD_TRUE || word->kind == WORD_FALSE
                            ? "ISPL formulae have no constants; write `p or !p`, or `p and !p`"
                            : nullptr);
    }
}

static const Phrase *parse_operand(IsplParser *parser)
{
    ispl_descend(parser);
    const Phrase *operand = parse_operand_of_logic(parser);
    if (!operand)
        ispl_unexpected(parser, "a formula of this logic", prefix_hint);
    ispl_ascend(parser);
    return operand;
}

static const Phrase *continue_from(IsplParser *parser, const Phrase *left, Binding loosest);

/* A run of one connective. It ends early where a `U` takes all of it as its left operand. */
static const Phrase *parse_connective(IsplParser *parser, const Phrase *left, Binding binding)
{
    const Word *word = parser->next;
    LIST(const Phrase *) links = {};
    LIST_PUSH(parser->arena, &links, left);
    bool is_taken = false;
    while (!is_taken && ispl_accept(parser, word->kind)) {
        const Phrase *right = parse_operand(parser);
        is_taken = parser->next->kind == WORD_U && is_plain(parser, right) &&
                   (links.count > 1 || !is_plain(parser, left));
        if (!is_taken)
            right = continue_from(parser, right, binding == BINDS_IMPLIES ? binding : binding + 1);
        LIST_PUSH(parser->arena, &links, right);
        if (binding == BINDS_IMPLIES)
            break;
    }
    if (is_taken)
        warn_of_grouping(parser, parser->next,
                         string_format(parser->arena, "this `U` has the whole `%s` on its left",
                                       ispl_spelling(word->kind)));
    return ispl_phrase(parser, (Phrase){word->kind, .word = word, .first = left->first,
                                        .count = links.count, .operands = links.items});
}

static const Phrase *continue_from(IsplParser *parser, const Phrase *left, Binding loosest)
{
    ispl_descend(parser);
    for (Binding binding; (binding = next_binding(parser)) >= loosest;)
        left = binding == BINDS_UNTIL ? parse_until(parser, left)
                                      : parse_connective(parser, left, binding);
    ispl_ascend(parser);
    return left;
}

static const Phrase *parse_from(IsplParser *parser, Binding loosest)
{
    return continue_from(parser, parse_operand(parser), loosest);
}

FormulaSyntax ispl_parse_formula(IsplParser *parser, bool is_fairness)
{
    FormulaSyntax formula = {.logic = LOGIC_CTL, .first = parser->next};
    if (is_fairness)
        formula.logic = LOGIC_FAIRNESS;
    else if (ispl_accept(parser, WORD_LTL))
        formula.logic = LOGIC_LTL;
    else if (ispl_accept(parser, WORD_CTL_STAR))
        formula.logic = LOGIC_CTL_STAR;
    parser->logic = formula.logic;
    formula.body = parse_whole(parser);
    if (parser->next->kind == WORD_U)
        ispl_unexpected(parser, "`;`", prefix_hint);
    return formula;
}
