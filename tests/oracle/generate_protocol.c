/* Random diagrams and their declarations. */
#include "oracle/protocol.h"

enum { PROPERTIES_PER_PROTOCOL = 8, MAX_NESTING = 3 };

typedef struct {
    Dice dice;
    Protocol *protocol;
    int statements_left;
    bool uses_together;
} Generator;

typedef struct {
    int depth;
    bool in_loop;
    bool may_break; /* the innermost loop is nearer than the innermost fork */
} Nesting;

static Vocabulary label_vocabulary(Generator *generator)
{
    return (Vocabulary){.dice = &generator->dice,
                        .protocol = generator->protocol,
                        .has_session = true,
                        .in_label = true};
}

static Statement *add_statement(Generator *generator, Block *block, StatementKind kind)
{
    Statement *statement = ARENA_NEW(generator->dice.arena, Statement);
    statement->kind = kind;
    statement->lane = dice_below(&generator->dice, generator->protocol->lane_count);
    LIST_PUSH(generator->dice.arena, block, statement);
    return statement;
}

static int rightful_performer(Generator *generator, ActLine line)
{
    const Promise *promise = &generator->protocol->commitments.items[line.commitment];
    if (line.act <= ACT_DELEGATE)
        return promise->debtor;
    return line.act <= ACT_ACCEPT || dice_percent(&generator->dice, 50) ? promise->creditor
                                                                        : promise->debtor;
}

static ActLine random_act(Generator *generator)
{
    Dice *dice = &generator->dice;
    int count = (int)generator->protocol->commitments.count;
    ActLine line = {.commitment = dice_below(dice, count)};
    if (dice_percent(dice, 30))
        line.act = ACT_ACCEPT;
    else
        line.act = (Act)dice_below(dice, dice_percent(dice, 50) ? ACT_ACCEPT : ACT_COUNT);
    if (line.act != ACT_DELEGATE && line.act != ACT_ASSIGN)
        line.parenthesised = dice_percent(dice, 20);
    else if (count == 1)
        line.act = ACT_CREATE;
    else
        line.successor = (line.commitment + dice_between(dice, 1, count - 1)) % count;
    return line;
}

static void add_effects(Generator *generator, Statement *action)
{
    const Protocol *protocol = generator->protocol;
    for (int variable = 0; variable < (int)protocol->variables.count; variable++) {
        if (!dice_percent(&generator->dice, 70 / (int)protocol->variables.count))
            continue;
        Vocabulary vocabulary = label_vocabulary(generator);
        vocabulary.has_session =
            action->title != TITLE_TOGETHER || protocol_variable_per_session(protocol, variable);
        EffectLine effect = {variable, generate_value_for(vocabulary, variable), false};
        effect.through_pointer = protocol->has_pointer && action->title != TITLE_TOGETHER &&
                                 protocol_variable_per_session(protocol, variable) &&
                                 dice_percent(&generator->dice, 30);
        LIST_PUSH(generator->dice.arena, &action->effects, effect);
    }
}

static void add_action(Generator *generator, Block *block)
{
    Dice *dice = &generator->dice;
    Statement *action = add_statement(generator, block, STATEMENT_ACTION);
    action->title = dice_below(dice, TITLE_TOGETHER);
    for (int chance = 55; generator->protocol->commitments.count > 0 && dice_percent(dice, chance);
         chance = 10) {
        ActLine line = random_act(generator);
        if (action->acts.count == 0 && dice_percent(dice, 93))
            action->lane = rightful_performer(generator, line);
        LIST_PUSH(dice->arena, &action->acts, line);
        if (dice_percent(dice, 70))
            action->title = TITLE_NONE;
    }
    if (generator->uses_together && dice_percent(dice, 25)) {
        action->title = TITLE_TOGETHER;
        action->lane = MASTER;
    }
    add_effects(generator, action);
}

static void add_branch(Generator *generator, Statement *statement, LabelKind label, bool unwritten)
{
    Branch branch = {.label = label, .unwritten = unwritten};
    if (label == LABEL_GUARD)
        branch.guard = generate_condition(label_vocabulary(generator), 2);
    LIST_PUSH(generator->dice.arena, &statement->branches, branch);
}

static void add_two_branches(Generator *generator, Statement *statement)
{
    Dice *dice = &generator->dice;
    if (dice_percent(dice, 35)) {
        statement->condition = generate_condition(label_vocabulary(generator), 2);
        bool swapped = dice_percent(dice, 20);
        bool unwritten = !swapped && dice_percent(dice, 30);
        add_branch(generator, statement, swapped ? LABEL_NO : LABEL_YES, unwritten);
        add_branch(generator, statement, swapped ? LABEL_YES : LABEL_NO, unwritten);
        return;
    }
    add_branch(generator, statement, dice_percent(dice, 45) ? LABEL_GUARD : LABEL_PROSE, false);
    LabelKind second = dice_percent(dice, 55) ? LABEL_ELSE : (LabelKind)dice_below(dice, 2);
    add_branch(generator, statement, second, second == LABEL_ELSE && dice_percent(dice, 60));
}

static void fill_block(Generator *generator, Block *block, Nesting nesting, int length);

static void add_ending(Generator *generator, Block *block, Nesting nesting)
{
    Dice *dice = &generator->dice;
    bool after_action =
        block->count > 0 && block->items[block->count - 1]->kind == STATEMENT_ACTION;
    if (nesting.may_break && dice_percent(dice, 60))
        add_statement(generator, block, STATEMENT_BREAK);
    else if (after_action && dice_percent(dice, 25))
        add_statement(generator, block, STATEMENT_DETACH);
    else
        add_statement(generator, block, dice_percent(dice, 55) ? STATEMENT_STOP : STATEMENT_END);
}

static void fill_branches(Generator *generator, Statement *statement, Nesting nesting,
                          int ending_percent)
{
    Dice *dice = &generator->dice;
    for (size_t i = 0; i < statement->branches.count; i++) {
        Block *body = &statement->branches.items[i].body;
        fill_block(generator, body, nesting, dice_percent(dice, 20) ? 0 : dice_between(dice, 1, 2));
        if (block_falls_through(body) && dice_percent(dice, ending_percent))
            add_ending(generator, body, nesting);
    }
}

static void add_if(Generator *generator, Block *block, Nesting nesting)
{
    Statement *statement = add_statement(generator, block, STATEMENT_IF);
    add_two_branches(generator, statement);
    Branch *second = &statement->branches.items[1];
    if (second->unwritten && dice_percent(&generator->dice, 30)) {
        fill_block(generator, &statement->branches.items[0].body, nesting, 1);
        add_if(generator, &second->body, nesting);
        second->body.items[0]->is_elseif = true;
    } else {
        fill_branches(generator, statement, nesting, nesting.may_break ? 25 : 12);
    }
}

static void add_switch(Generator *generator, Block *block, Nesting nesting)
{
    Dice *dice = &generator->dice;
    Statement *statement = add_statement(generator, block, STATEMENT_SWITCH);
    for (int left = dice_between(dice, 2, 3); left > 0; left--) {
        LabelKind label = dice_percent(dice, 60) ? LABEL_GUARD : LABEL_PROSE;
        add_branch(generator, statement, left == 1 && dice_percent(dice, 40) ? LABEL_ELSE : label,
                   false);
    }
    fill_branches(generator, statement, nesting, 10);
}

static void add_loop(Generator *generator, Block *block, Nesting nesting)
{
    Dice *dice = &generator->dice;
    StatementKind kind = dice_percent(dice, 50) ? STATEMENT_WHILE : STATEMENT_REPEAT;
    Statement *loop = add_statement(generator, block, kind);
    add_two_branches(generator, loop);
    nesting.in_loop = nesting.may_break = true;
    Block *body = &loop->branches.items[0].body;
    fill_block(generator, body, nesting, dice_percent(dice, 4) ? 0 : dice_between(dice, 1, 3));
    if (kind == STATEMENT_REPEAT && block_falls_through(body) && dice_percent(dice, 15))
        add_action(generator, &loop->branches.items[1].body);
}

/* In a loop, a branch that no join awaits lets tokens pile up, so that is kept rare. */
static void add_fork(Generator *generator, Block *block, Nesting nesting)
{
    Dice *dice = &generator->dice;
    bool merges = dice_percent(dice, nesting.in_loop ? 6 : 35);
    Statement *fork =
        add_statement(generator, block, merges ? STATEMENT_FORK_MERGE : STATEMENT_FORK_JOIN);
    for (int left = dice_percent(dice, 80) ? 2 : 3; left > 0; left--)
        add_branch(generator, fork, LABEL_PROSE, true);
    nesting.may_break = false;
    fill_branches(generator, fork, nesting, nesting.in_loop ? 3 : 12);
}

static void fill_block(Generator *generator, Block *block, Nesting nesting, int length)
{
    Nesting inner = nesting;
    inner.depth++;
    for (int i = 0; i < length && block_falls_through(block); i++) {
        int roll = dice_below(&generator->dice, 100);
        bool exhausted = generator->statements_left-- <= 0;
        if (exhausted && i > 0)
            return;
        if (exhausted || nesting.depth == MAX_NESTING || roll < 30 + 15 * nesting.depth)
            add_action(generator, block);
        else if (roll % 8 < 2)
            add_if(generator, block, inner);
        else if (roll % 8 < 3)
            add_switch(generator, block, inner);
        else if (roll % 8 < 6)
            add_loop(generator, block, inner);
        else
            add_fork(generator, block, inner);
    }
}

static void choose_agents(Generator *generator)
{
    Dice *dice = &generator->dice;
    Protocol *protocol = generator->protocol;
    protocol->lane_count = dice_between(dice, 2, LANE_COUNT);
    protocol->sessions = 1;
    if (dice_percent(dice, 40))
        return;
    protocol->replicated[SLAVE] = true;
    protocol->replicated[BROKER] = protocol->lane_count > BROKER && dice_percent(dice, 20);
    protocol->sessions = dice_percent(dice, 35) ? 2 : dice_between(dice, 1, MAX_SESSIONS);
    generator->uses_together = dice_percent(dice, 25);
}

static void choose_variables(Generator *generator)
{
    Dice *dice = &generator->dice;
    Protocol *protocol = generator->protocol;
    for (int left = dice_between(dice, 1, protocol->sessions > 2 ? 2 : MAX_VARIABLES); left > 0;
         left--) {
        ProtocolVariable variable = {.domain = dice_domain(dice)};
        variable.owner = dice_between(dice, PUBLIC, protocol->lane_count - 1);
        if (dice_percent(dice, 25))
            variable.owner = SLAVE;
        variable.initial = dice_between(dice, variable.domain.low, variable.domain.high);
        variable.starts_anywhere = dice_percent(dice, protocol->sessions > 2 ? 10 : 30);
        LIST_PUSH(dice->arena, &protocol->variables, variable);
    }
}

static void add_pointer(Generator *generator)
{
    Dice *dice = &generator->dice;
    Protocol *protocol = generator->protocol;
    ProtocolVariable *variables = protocol->variables.items;
    if (protocol->variables.count == 1) {
        LIST_PUSH(dice->arena, &protocol->variables, variables[0]);
        variables = protocol->variables.items;
    }
    variables[1].owner = SLAVE;
    ProtocolVariable *pointer = &variables[POINTER];
    pointer->domain = (Domain){SORT_INTEGER, dice_below(dice, 2), protocol->sessions};
    pointer->owner = dice_between(dice, PUBLIC, MASTER);
    pointer->initial = dice_between(dice, pointer->domain.low, 1);
    protocol->has_pointer = true;
}

static void choose_parties(Generator *generator)
{
    Dice *dice = &generator->dice;
    Protocol *protocol = generator->protocol;
    for (int chance = 70;
         protocol->commitments.count < MAX_COMMITMENTS && dice_percent(dice, chance);
         chance -= 28) {
        Promise promise = {.debtor = dice_below(dice, protocol->lane_count)};
        promise.creditor = (promise.debtor + dice_between(dice, 1, protocol->lane_count - 1)) %
                           protocol->lane_count;
        LIST_PUSH(dice->arena, &protocol->commitments, promise);
    }
}

static void draw_diagram(Generator *generator)
{
    Dice *dice = &generator->dice;
    Protocol *protocol = generator->protocol;
    bool is_large = protocol->sessions > 3;
    for (int i = 0; i < (int)protocol->commitments.count; i++) {
        if (!dice_percent(dice, (i == 0 ? 80 : 45) / (is_large ? 2 : 1)))
            continue;
        Statement *action = add_statement(generator, &protocol->body, STATEMENT_ACTION);
        action->title = TITLE_NONE;
        action->lane = protocol->commitments.items[i].debtor;
        LIST_PUSH(dice->arena, &action->acts, (ActLine){.act = ACT_CREATE, .commitment = i});
    }
    generator->statements_left = dice_between(dice, 10, 24) / (protocol->sessions + is_large);
    fill_block(generator, &protocol->body, (Nesting){},
               dice_between(dice, protocol->sessions == 1 ? 3 : 2, 5));
    ActionList actions = {};
    block_collect_actions(dice->arena, &protocol->body, &actions);
    if (actions.count == 0) {
        protocol->body.count = 0;
        add_action(generator, &protocol->body);
    }
    if (block_falls_through(&protocol->body) && dice_percent(dice, 92))
        add_ending(generator, &protocol->body, (Nesting){});
}

static void write_formulae(Generator *generator)
{
    Dice *dice = &generator->dice;
    Protocol *protocol = generator->protocol;
    Vocabulary vocabulary = {.dice = dice, .protocol = protocol};
    block_collect_actions(dice->arena, &protocol->body, &vocabulary.actions);
    for (int i = 0; i < (int)protocol->commitments.count; i++) {
        Promise *promise = &protocol->commitments.items[i];
        vocabulary.has_session = protocol_commitment_per_session(protocol, i);
        promise->content = generate_content(vocabulary);
        promise->when = dice_percent(dice, 45) ? generate_condition(vocabulary, 1) : nullptr;
        vocabulary.commitment_count++;
    }
    vocabulary.has_session = true;
    if (dice_percent(dice, 25)) {
        Term *definition = generate_formula(vocabulary, 2);
        LIST_PUSH(dice->arena, &protocol->definitions, definition);
    }
    protocol->fair_progress = dice_percent(dice, 30);
    protocol->fair_choices = dice_percent(dice, 25);
    while (dice_percent(dice, 15)) {
        Term *condition = dice_over(dice, TERM_OR, generate_condition(vocabulary, 1));
        condition->right = generate_condition(vocabulary, 0);
        LIST_PUSH(dice->arena, &protocol->fair_conditions, condition);
    }
    for (int i = 0; i < PROPERTIES_PER_PROTOCOL; i++) {
        Term *property = generate_property(vocabulary);
        LIST_PUSH(dice->arena, &protocol->properties, property);
    }
}

Protocol *protocol_generate(Arena *arena, uint64_t seed)
{
    Generator generator = {.dice = {arena, seed}, .protocol = ARENA_NEW(arena, Protocol)};
    choose_agents(&generator);
    choose_variables(&generator);
    if (protocol_is_community(generator.protocol) && seed % 4 == 0)
        add_pointer(&generator);
    choose_parties(&generator);
    draw_diagram(&generator);
    write_formulae(&generator);
    return generator.protocol;
}
