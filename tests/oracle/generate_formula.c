/* Random guards, effects and CTL*CA formulae for a protocol. */
#include "oracle/protocol.h"

static SessionIndex random_index(Vocabulary vocabulary, bool per_session)
{
    Dice *dice = vocabulary.dice;
    if (!per_session)
        return (SessionIndex){INDEX_NONE, 0};
    if (vocabulary.quantifiers > 0 && dice_percent(dice, 85))
        return (SessionIndex){INDEX_BOUND, dice_below(dice, vocabulary.quantifiers)};
    if (vocabulary.has_session && dice_percent(dice, 88))
        return (SessionIndex){INDEX_NONE, 0};
    return (SessionIndex){INDEX_FIXED, dice_below(dice, vocabulary.protocol->sessions)};
}

static Term *indexed_term(Vocabulary vocabulary, TermKind kind, int value, bool per_session)
{
    Term *term = dice_term(vocabulary.dice, kind, value);
    term->index = random_index(vocabulary, per_session);
    bool may_vary = kind != TERM_DONE && (kind < TERM_KNOWS || kind > TERM_COMMON);
    if (per_session && may_vary && vocabulary.protocol->has_pointer &&
        vocabulary.quantifiers == 0 && dice_percent(vocabulary.dice, 25))
        term->index.kind = INDEX_POINTER;
    return term;
}

static Term *variable_term(Vocabulary vocabulary, int variable)
{
    return indexed_term(vocabulary, TERM_VARIABLE, variable,
                        protocol_variable_per_session(vocabulary.protocol, variable));
}

static bool may_quantify(Vocabulary vocabulary)
{
    return protocol_is_community(vocabulary.protocol) && vocabulary.quantifiers < MAX_QUANTIFIERS;
}

typedef Term *TermMaker(Vocabulary vocabulary, int depth);

static Term *quantified(Vocabulary vocabulary, TermKind kind, TermMaker *make, int depth)
{
    Term *term = dice_term(vocabulary.dice, kind, vocabulary.quantifiers++);
    term->left = make(vocabulary, depth);
    return term;
}

static Term *random_quantifier(Vocabulary vocabulary, TermMaker *make, int depth)
{
    return quantified(vocabulary, dice_percent(vocabulary.dice, 50) ? TERM_FORALL : TERM_EXISTS,
                      make, depth);
}

static Term *binary(Vocabulary vocabulary, TermKind kind, TermMaker *make, int depth)
{
    Term *term = dice_over(vocabulary.dice, kind, make(vocabulary, depth));
    term->right = make(vocabulary, dice_between(vocabulary.dice, 0, depth));
    return term;
}

/* A variable of the domain's sort if the dice find one, or else a value in the domain. */
static Term *operand_in(Vocabulary vocabulary, Domain domain)
{
    Dice *dice = vocabulary.dice;
    const Protocol *protocol = vocabulary.protocol;
    int variable = dice_below(dice, (int)protocol->variables.count);
    if (domain.sort == SORT_INTEGER && protocol_is_community(protocol) && dice_percent(dice, 20)) {
        if (vocabulary.quantifiers > 0)
            return indexed_term(vocabulary, TERM_SESSION, 0, true);
        if (vocabulary.in_label && vocabulary.has_session && dice_percent(dice, 50))
            return dice_term(dice, TERM_SESSION, 0);
        return quantified(vocabulary, TERM_COUNT, generate_condition, 0);
    }
    bool comparable = protocol->variables.items[variable].domain.sort == domain.sort;
    if (comparable && dice_percent(dice, 25))
        return variable_term(vocabulary, variable);
    return dice_literal(dice, domain);
}

/* Only an effect may divide by something that can be zero. */
static Term *arithmetic_on(Vocabulary vocabulary, int variable, bool is_effect)
{
    Dice *dice = vocabulary.dice;
    TermKind last = dice_percent(dice, 60) ? TERM_MINUS : TERM_REMAINDER;
    TermKind kind = (TermKind)dice_between(dice, TERM_PLUS, (int)last);
    Term *term = dice_over(dice, kind, variable_term(vocabulary, variable));
    if (kind < TERM_DIVIDED)
        term->right = operand_in(vocabulary, (Domain){SORT_INTEGER, 1, kind == TERM_TIMES ? 2 : 1});
    else if (is_effect && dice_percent(dice, 30))
        term->right = variable_term(vocabulary, variable);
    else
        term->right = dice_term(dice, TERM_NUMBER, dice_percent(dice, 80) ? 2 : -2);
    if (term->right->kind == TERM_VARIABLE && dice_percent(dice, 50))
        term->left = dice_literal(dice, (Domain){SORT_INTEGER, -1, 3});
    return term;
}

static bool is_pointer(Vocabulary vocabulary, int variable)
{
    return vocabulary.protocol->has_pointer && variable == POINTER;
}

/* A session's number if the dice find one in reach, or else a constant. */
static Term *pointer_operand(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    if (vocabulary.quantifiers > 0 && dice_percent(dice, 80))
        return indexed_term(vocabulary, TERM_SESSION, 0, true);
    if (vocabulary.in_label && vocabulary.has_session && dice_percent(dice, 65))
        return dice_term(dice, TERM_SESSION, 0);
    Domain domain = vocabulary.protocol->variables.items[POINTER].domain;
    return dice_percent(dice, 60) ? dice_term(dice, TERM_NUMBER, domain.low)
                                  : dice_literal(dice, domain);
}

static Term *pointer_test(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    int last = dice_percent(dice, 80) ? TERM_UNEQUAL : TERM_AT_LEAST;
    Term *term = dice_term(dice, (TermKind)dice_between(dice, TERM_EQUAL, last), 0);
    term->left = variable_term(vocabulary, POINTER);
    term->right = pointer_operand(vocabulary);
    return term;
}

static Term *pointer_value(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    if (dice_percent(dice, 75))
        return pointer_operand(vocabulary);
    Term *wrapped = dice_over(dice, TERM_REMAINDER, variable_term(vocabulary, POINTER));
    wrapped->right = dice_term(dice, TERM_NUMBER, vocabulary.protocol->sessions);
    Term *next = dice_over(dice, TERM_PLUS, wrapped);
    next->right = dice_term(dice, TERM_NUMBER, 1);
    return next;
}

static Term *comparison(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    int variable = dice_below(dice, (int)vocabulary.protocol->variables.count);
    Domain domain = vocabulary.protocol->variables.items[variable].domain;
    if (is_pointer(vocabulary, variable))
        return pointer_test(vocabulary);
    bool is_integer = domain.sort == SORT_INTEGER;
    Term *left = is_integer && dice_percent(dice, 15) ? arithmetic_on(vocabulary, variable, false)
                                                      : variable_term(vocabulary, variable);
    if (domain.sort == SORT_BOOLEAN && dice_percent(dice, 75))
        return left;
    int last = is_integer ? TERM_AT_LEAST : TERM_UNEQUAL;
    Term *term = dice_over(dice, (TermKind)dice_between(dice, TERM_EQUAL, last), left);
    term->right = operand_in(vocabulary, domain);
    if (term->right->kind == TERM_VARIABLE && term->right->value == variable &&
        term->right->index.kind == left->index.kind)
        term->right = dice_literal(dice, domain);
    return term;
}

Term *generate_condition(Vocabulary vocabulary, int depth)
{
    Dice *dice = vocabulary.dice;
    if (depth == 0 || dice_percent(dice, 65))
        return comparison(vocabulary);
    if (may_quantify(vocabulary) && dice_percent(dice, 25))
        return random_quantifier(vocabulary, generate_condition, depth - 1);
    TermKind kind = (TermKind)dice_between(dice, TERM_NOT, TERM_IFF);
    if (kind == TERM_NOT)
        return dice_over(dice, kind, generate_condition(vocabulary, depth - 1));
    return binary(vocabulary, kind, generate_condition, depth - 1);
}

Term *generate_value_for(Vocabulary vocabulary, int variable)
{
    Dice *dice = vocabulary.dice;
    Domain domain = vocabulary.protocol->variables.items[variable].domain;
    if (is_pointer(vocabulary, variable))
        return pointer_value(vocabulary);
    if (domain.sort == SORT_COLOUR || dice_percent(dice, 45))
        return operand_in(vocabulary, domain);
    if (domain.sort == SORT_BOOLEAN)
        return dice_percent(dice, 60)
                   ? dice_over(dice, TERM_NOT, variable_term(vocabulary, variable))
                   : generate_condition(vocabulary, 1);
    Term *value = arithmetic_on(vocabulary, variable, true);
    if (domain.low != 0 || dice_percent(dice, 40))
        return value;
    Term *wrapped = dice_over(dice, TERM_REMAINDER, value);
    wrapped->right = dice_term(dice, TERM_NUMBER, domain.high + 1);
    return wrapped;
}

/* An atom that speaks of an action that is drawn, so that it has a chance of being true. */
static Term *step_atom(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    const Protocol *protocol = vocabulary.protocol;
    bool in_community = protocol_is_community(protocol);
    const Statement *action =
        vocabulary.actions.items[dice_below(dice, (int)vocabulary.actions.count)];
    if (action->acts.count == 0 || (action->title != TITLE_NONE && dice_percent(dice, 40)))
        return indexed_term(vocabulary, TERM_ACTION, action->title, in_community);
    ActLine line = action->acts.items[dice_below(dice, (int)action->acts.count)];
    Term *term;
    if (line.commitment >= vocabulary.commitment_count || dice_percent(dice, 50)) {
        term = indexed_term(vocabulary, TERM_ACT, 0, in_community);
    } else {
        int agent = dice_percent(dice, 90) ? action->lane : dice_below(dice, protocol->lane_count);
        term = indexed_term(vocabulary, TERM_ACT_ON, line.commitment,
                            protocol->replicated[agent] ||
                                protocol_commitment_per_session(protocol, line.commitment));
        term->agent = agent;
    }
    term->act = (int)line.act;
    return term;
}

static Term *atom(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    const Protocol *protocol = vocabulary.protocol;
    int roll = dice_below(dice, 100);
    if (roll < 20 && vocabulary.commitment_count > 0) {
        int commitment = dice_below(dice, vocabulary.commitment_count);
        return indexed_term(vocabulary,
                            (TermKind)dice_between(dice, TERM_COMMITTED, TERM_FULFILLED),
                            commitment, protocol_commitment_per_session(protocol, commitment));
    }
    if (roll < 58)
        return step_atom(vocabulary);
    if (roll < 66 && protocol->definitions.count > 0)
        return dice_term(dice, TERM_DEFINED, 0);
    if (roll < 86)
        return comparison(vocabulary);
    if (roll < 87)
        return dice_literal(dice, (Domain){SORT_BOOLEAN, 0, 1});
    TermKind kind = (TermKind)dice_between(dice, TERM_DONE, TERM_DEADLOCK);
    return indexed_term(vocabulary, kind, 0, kind == TERM_DONE && protocol_is_community(protocol));
}

static Term *knowledge(Vocabulary vocabulary, int depth)
{
    Dice *dice = vocabulary.dice;
    const Protocol *protocol = vocabulary.protocol;
    TermKind kind = dice_percent(dice, 40)
                        ? TERM_KNOWS
                        : (TermKind)dice_between(dice, TERM_EVERYONE_KNOWS, TERM_COMMON);
    int group = kind == TERM_KNOWS ? 1 << dice_below(dice, protocol->lane_count)
                                   : dice_between(dice, 1, (1 << protocol->lane_count) - 1);
    bool per_session = false;
    for (int lane = 0; lane < protocol->lane_count; lane++)
        per_session |= (group >> lane & 1) && protocol->replicated[lane];
    Term *term = indexed_term(vocabulary, kind, group, per_session);
    if (per_session && kind != TERM_KNOWS && dice_percent(dice, 40))
        term->index.kind = INDEX_ALL;
    term->left = generate_formula(vocabulary, depth);
    return term;
}

static Term *temporal(Vocabulary vocabulary, TermKind kind, int depth)
{
    if (kind >= TERM_UNTIL)
        return binary(vocabulary, kind, generate_formula, depth);
    return dice_over(vocabulary.dice, kind, generate_formula(vocabulary, depth));
}

static Term *future(Vocabulary vocabulary, int depth)
{
    static const TermKind KINDS[] = {TERM_NEXT,   TERM_NEXT,      TERM_EVENTUALLY, TERM_EVENTUALLY,
                                     TERM_ALWAYS, TERM_ALWAYS,    TERM_UNTIL,      TERM_UNTIL,
                                     TERM_SO,     TERM_WEAK_UNTIL};
    return temporal(vocabulary, KINDS[dice_below(vocabulary.dice, COUNT_OF(KINDS))], depth);
}

Term *generate_formula(Vocabulary vocabulary, int depth)
{
    static const TermKind PAST[] = {TERM_PREVIOUSLY, TERM_ONCE, TERM_SO_FAR, TERM_SINCE};
    Dice *dice = vocabulary.dice;
    if (depth-- == 0)
        return atom(vocabulary);
    int roll = dice_below(dice, 100);
    TermKind quantifier = dice_percent(dice, 50) ? TERM_ALL_PATHS : TERM_SOME_PATH;
    if (roll < 7 && may_quantify(vocabulary))
        return random_quantifier(vocabulary, generate_formula, depth);
    if (roll < 25)
        return binary(vocabulary, (TermKind)dice_between(dice, TERM_AND, TERM_IFF),
                      generate_formula, depth);
    if (roll < 32)
        return dice_over(dice, TERM_NOT, generate_formula(vocabulary, depth));
    if (roll < 52)
        return future(vocabulary, depth);
    if (roll < 70)
        return temporal(vocabulary, PAST[dice_below(dice, COUNT_OF(PAST))], depth);
    if (roll < 86)
        return dice_over(dice, quantifier, future(vocabulary, depth));
    if (roll < 92)
        return dice_over(dice, quantifier, generate_formula(vocabulary, depth));
    return knowledge(vocabulary, depth);
}

Term *generate_content(Vocabulary vocabulary)
{
    if (dice_percent(vocabulary.dice, 55))
        return temporal(vocabulary, TERM_EVENTUALLY, 0);
    return dice_percent(vocabulary.dice, 70) ? future(vocabulary, 0)
                                             : generate_formula(vocabulary, 2);
}

/* Most formulae are asked of later states too, since little has happened at the first. */
Term *generate_property(Vocabulary vocabulary)
{
    Dice *dice = vocabulary.dice;
    Term *formula = generate_formula(vocabulary, dice_between(dice, 1, 4));
    if (dice_percent(dice, 20))
        return formula;
    bool is_universal = dice_percent(dice, 55);
    if (dice_percent(dice, 50)) {
        Term *guarded = dice_over(dice, is_universal ? TERM_IMPLIES : TERM_AND, atom(vocabulary));
        guarded->right = formula;
        formula = guarded;
    }
    if (dice_percent(dice, 20))
        formula = dice_over(dice, is_universal ? TERM_EVENTUALLY : TERM_ALWAYS, formula);
    if (dice_percent(dice, 90))
        formula = dice_over(dice, is_universal ? TERM_ALWAYS : TERM_EVENTUALLY, formula);
    return dice_over(dice, is_universal ? TERM_ALL_PATHS : TERM_SOME_PATH, formula);
}
