/* A protocol's tree as PlantUML, declarations and formulae. */
#include "oracle/protocol.h"

#include <string.h>

static const char *const LANES[] = {"Master", "Slave", "Broker"};
static const char *const VARIABLES[] = {"level", "stock", "phase"};
static const char *const COMMITMENTS[] = {"offer", "deal", "bond"};
static const char *const TITLES[] = {"Ship", "Pay", "Timeout", "Send bill", "Announce"};
static const char *const ACTS[] = {"Create", "Withdraw", "Delegate", "Release",   "Assign",
                                   "Accept", "Refuse",   "Defend",   "Challenge", "Justify",
                                   "Attack", "Bid",      "Inspect"};
static const char *const BOUND_NAMES[] = {"s", "t"};

/* Tightest last. */
typedef enum {
    BINDS_AS_QUANTIFIER,
    BINDS_AS_IFF,
    BINDS_AS_IMPLIES,
    BINDS_AS_SO,
    BINDS_AS_OR,
    BINDS_AS_AND,
    BINDS_AS_UNTIL,
    BINDS_AS_PREFIX,
    BINDS_AS_COMPARISON,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_ATOM,
} Binding;

typedef struct {
    const char *spellings[2];
    Binding binding;
} Operator;

static const Operator OPERATORS[TERM_DEADLOCK + 1] = {
    [TERM_PLUS] = {{"+"}, BINDS_AS_SUM},
    [TERM_MINUS] = {{"-"}, BINDS_AS_SUM},
    [TERM_TIMES] = {{"*"}, BINDS_AS_PRODUCT},
    [TERM_DIVIDED] = {{"/"}, BINDS_AS_PRODUCT},
    [TERM_REMAINDER] = {{"%"}, BINDS_AS_PRODUCT},
    [TERM_EQUAL] = {{"=", "=="}, BINDS_AS_COMPARISON},
    [TERM_UNEQUAL] = {{"!="}, BINDS_AS_COMPARISON},
    [TERM_LESS] = {{"<"}, BINDS_AS_COMPARISON},
    [TERM_AT_MOST] = {{"<="}, BINDS_AS_COMPARISON},
    [TERM_GREATER] = {{">"}, BINDS_AS_COMPARISON},
    [TERM_AT_LEAST] = {{">="}, BINDS_AS_COMPARISON},
    [TERM_NOT] = {{"not", "!"}, BINDS_AS_PREFIX},
    [TERM_AND] = {{"and", "&&"}, BINDS_AS_AND},
    [TERM_OR] = {{"or", "||"}, BINDS_AS_OR},
    [TERM_IMPLIES] = {{"->"}, BINDS_AS_IMPLIES},
    [TERM_IFF] = {{"<->"}, BINDS_AS_IFF},
    [TERM_FORALL] = {{"forall"}, BINDS_AS_QUANTIFIER},
    [TERM_EXISTS] = {{"exists"}, BINDS_AS_QUANTIFIER},
    [TERM_ALL_PATHS] = {{"A"}, BINDS_AS_PREFIX},
    [TERM_SOME_PATH] = {{"E"}, BINDS_AS_PREFIX},
    [TERM_NEXT] = {{"X", "X+"}, BINDS_AS_PREFIX},
    [TERM_EVENTUALLY] = {{"F", "F+"}, BINDS_AS_PREFIX},
    [TERM_ALWAYS] = {{"G", "G+"}, BINDS_AS_PREFIX},
    [TERM_PREVIOUSLY] = {{"X-"}, BINDS_AS_PREFIX},
    [TERM_ONCE] = {{"F-"}, BINDS_AS_PREFIX},
    [TERM_SO_FAR] = {{"G-"}, BINDS_AS_PREFIX},
    [TERM_UNTIL] = {{"U", "U+"}, BINDS_AS_UNTIL},
    [TERM_WEAK_UNTIL] = {{"W"}, BINDS_AS_UNTIL},
    [TERM_SINCE] = {{"U-"}, BINDS_AS_UNTIL},
    [TERM_SO] = {{"so", "∴"}, BINDS_AS_SO},
};

static const char *const KEYWORDS[TERM_DEADLOCK + 1] = {
    [TERM_KNOWS] = "K",           [TERM_EVERYONE_KNOWS] = "GK",   [TERM_DISTRIBUTED] = "DK",
    [TERM_COMMON] = "GCK",        [TERM_COMMITTED] = "PC",        [TERM_BINDS] = "binds",
    [TERM_VIOLATED] = "violated", [TERM_FULFILLED] = "fulfilled", [TERM_DEFINED] = "notable",
    [TERM_DONE] = "done",         [TERM_FINAL] = "final",         [TERM_DEADLOCK] = "deadlock",
};

typedef struct {
    Arena *arena;
    const Protocol *protocol;
    Text text;
    int lane;
} Printer;

static const char *indexed(Arena *arena, const char *name, bool per_session, SessionIndex index)
{
    if (!per_session || index.kind == INDEX_NONE)
        return name;
    if (index.kind == INDEX_POINTER)
        return string_format(arena, "%s[%s]", name, VARIABLES[POINTER]);
    if (index.kind == INDEX_ALL)
        return string_format(arena, "%s[*]", name);
    if (index.kind == INDEX_BOUND)
        return string_format(arena, "%s[%s]", name, BOUND_NAMES[index.value]);
    return string_format(arena, "%s[%d]", name, index.value + 1);
}

const char *protocol_agent_name(Arena *arena, const Protocol *protocol, int lane, int session)
{
    return indexed(arena, LANES[lane], protocol->replicated[lane],
                   (SessionIndex){INDEX_FIXED, session});
}

const char *protocol_variable_name(Arena *arena, const Protocol *protocol, int variable,
                                   int session)
{
    return indexed(arena, VARIABLES[variable], protocol_variable_per_session(protocol, variable),
                   (SessionIndex){INDEX_FIXED, session});
}

static const char *term_text(const Printer *printer, const Term *term, Binding loosest);

static const char *agent_text(const Printer *printer, int lane, SessionIndex index)
{
    return indexed(printer->arena, LANES[lane], printer->protocol->replicated[lane], index);
}

static const char *commitment_text(const Printer *printer, const Term *term)
{
    return indexed(printer->arena, COMMITMENTS[term->value],
                   protocol_commitment_per_session(printer->protocol, term->value), term->index);
}

static const char *knowledge_text(const Printer *printer, const Term *term)
{
    Text group = {.arena = printer->arena};
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (term->value >> lane & 1)
            text_addf(&group, "%s%s", group.length ? ", " : "",
                      agent_text(printer, lane, term->index));
    return string_format(printer->arena, term->kind == TERM_KNOWS ? "%s(%s, %s)" : "%s({%s}, %s)",
                         KEYWORDS[term->kind], text_string(&group),
                         term_text(printer, term->left, BINDS_AS_QUANTIFIER));
}

static const char *public_commitment_text(const Printer *printer, const Term *term)
{
    const Promise *promise = &printer->protocol->commitments.items[term->value];
    if (term->index.kind != INDEX_NONE || term->spelling % 4 != 0)
        return string_format(printer->arena, "PC(%s)", commitment_text(printer, term));
    return string_format(printer->arena, "PC(%s, %s, %s, %s)", LANES[promise->debtor],
                         LANES[promise->creditor], COMMITMENTS[term->value],
                         term_text(printer, promise->content, BINDS_AS_QUANTIFIER));
}

static const char *atom_text(const Printer *printer, const Term *term)
{
    Arena *arena = printer->arena;
    switch (term->kind) {
    case TERM_NUMBER:
    case TERM_BOOLEAN:
    case TERM_COLOUR:
        return literal_text(arena, (Sort)(term->kind - TERM_NUMBER), term->value);
    case TERM_VARIABLE:
        return indexed(arena, VARIABLES[term->value], true, term->index);
    case TERM_SESSION:
        if (term->index.kind == INDEX_FIXED)
            return literal_text(arena, SORT_INTEGER, term->index.value + 1);
        return term->index.kind == INDEX_BOUND ? BOUND_NAMES[term->index.value] : "self";
    case TERM_COUNT:
        return string_format(arena, "count(%s in Slave: %s)", BOUND_NAMES[term->value],
                             term_text(printer, term->left, BINDS_AS_QUANTIFIER));
    case TERM_KNOWS:
    case TERM_EVERYONE_KNOWS:
    case TERM_DISTRIBUTED:
    case TERM_COMMON:
        return knowledge_text(printer, term);
    case TERM_COMMITTED:
        return public_commitment_text(printer, term);
    case TERM_BINDS:
    case TERM_VIOLATED:
    case TERM_FULFILLED:
        return string_format(arena, "%s(%s)", KEYWORDS[term->kind], commitment_text(printer, term));
    case TERM_ACT_ON:
        return string_format(arena, "%s(%s, %s)", ACTS[term->act],
                             agent_text(printer, term->agent, term->index),
                             term->spelling % 3 == 0 ? public_commitment_text(printer, term)
                                                     : commitment_text(printer, term));
    case TERM_ACT:
        return indexed(arena, ACTS[term->act], true, term->index);
    case TERM_ACTION: {
        const char *title = TITLES[term->value];
        if (term->spelling % 4 == 0 || strchr(title, ' '))
            title = string_format(arena, "\"%s\"", title);
        return indexed(arena, title, true, term->index);
    }
    default:
        return indexed(arena, KEYWORDS[term->kind], true, term->index);
    }
}

static const char *operator_text(const Printer *printer, const Term *term)
{
    const Operator *entry = &OPERATORS[term->kind];
    Binding binding = entry->binding;
    const char *symbol = entry->spellings[entry->spellings[1] && term->spelling % 5 == 0];
    const Term *left = term->left;
    if (binding == BINDS_AS_QUANTIFIER)
        return string_format(printer->arena, "%s %s in Slave: %s", symbol, BOUND_NAMES[term->value],
                             term_text(printer, left, binding));
    if (binding == BINDS_AS_PREFIX) {
        bool runs_together = (term->kind == TERM_ALL_PATHS || term->kind == TERM_SOME_PATH) &&
                             left->kind >= TERM_NEXT && left->kind <= TERM_ALWAYS &&
                             term->spelling % 4 != 0;
        if (runs_together)
            return string_format(printer->arena, "%s%s %s", symbol,
                                 OPERATORS[left->kind].spellings[0],
                                 term_text(printer, left->left, binding));
        return string_format(printer->arena, "%s %s", symbol, term_text(printer, left, binding));
    }
    bool groups_left = binding == BINDS_AS_OR || binding == BINDS_AS_AND || binding >= BINDS_AS_SUM;
    return string_format(printer->arena, "%s %s %s",
                         term_text(printer, left, binding + !groups_left), symbol,
                         term_text(printer, term->right, binding + (binding != BINDS_AS_IMPLIES)));
}

/* Writes only the parentheses that the stated order of binding needs. */
static const char *term_text(const Printer *printer, const Term *term, Binding loosest)
{
    if (!OPERATORS[term->kind].spellings[0])
        return atom_text(printer, term);
    const char *text = operator_text(printer, term);
    return OPERATORS[term->kind].binding < loosest ? string_format(printer->arena, "(%s)", text)
                                                   : text;
}

static const char *formula_text(const Printer *printer, const Term *term)
{
    return term_text(printer, term, BINDS_AS_QUANTIFIER);
}

static const char *act_line_text(Arena *arena, ActLine line)
{
    const char *act = ACTS[line.act];
    const char *commitment = COMMITMENTS[line.commitment];
    if (line.act == ACT_DELEGATE || line.act == ACT_ASSIGN)
        return string_format(arena, "%s %s to %s", act, commitment, COMMITMENTS[line.successor]);
    return string_format(arena, line.parenthesised ? "%s(%s)" : "%s %s", act, commitment);
}

const char *protocol_first_line(Arena *arena, const Statement *action)
{
    return action->title == TITLE_NONE ? act_line_text(arena, action->acts.items[0])
                                       : TITLES[action->title];
}

static void enter_lane(Printer *printer, int lane)
{
    if (printer->lane != lane)
        text_addf(&printer->text, "|%s|\n", LANES[lane]);
    printer->lane = lane;
}

static void print_action(Printer *printer, const Statement *action, const char *prefix)
{
    Text *text = &printer->text;
    enter_lane(printer, action->lane);
    text_addf(text, "%s:%s", prefix, protocol_first_line(printer->arena, action));
    for (size_t i = action->title == TITLE_NONE; i < action->acts.count; i++)
        text_addf(text, "\n%s", act_line_text(printer->arena, action->acts.items[i]));
    for (size_t i = 0; i < action->effects.count; i++) {
        EffectLine effect = action->effects.items[i];
        text_addf(text, "\n%s := %s",
                  indexed(printer->arena, VARIABLES[effect.variable], effect.through_pointer,
                          (SessionIndex){INDEX_POINTER, 0}),
                  formula_text(printer, effect.value));
    }
    text_add(text, ";\n");
}

/* " KEYWORD (label)", or nothing for a label that is left unwritten. */
static const char *label_text(const Printer *printer, const Statement *statement, size_t number,
                              const char *keyword)
{
    static const char *const PROSE[] = {"first way", "second way", "third way"};
    static const char *const FIXED[] = {[LABEL_ELSE] = "[else]", "yes", "no"};
    const Branch *branch = &statement->branches.items[number];
    if (branch->unwritten)
        return "";
    if (branch->label == LABEL_GUARD)
        return string_format(printer->arena, "%s ([%s])", keyword,
                             formula_text(printer, branch->guard));
    return string_format(printer->arena, "%s (%s)", keyword,
                         branch->label == LABEL_PROSE ? PROSE[number] : FIXED[branch->label]);
}

static const char *question_text(const Printer *printer, const Statement *statement)
{
    const Term *condition = statement->condition;
    if (!condition)
        return "which way?";
    return string_format(printer->arena, "%s%s", formula_text(printer, condition),
                         condition->spelling % 2 ? "?" : "");
}

static void print_block(Printer *printer, const Block *block);

static void print_if(Printer *printer, const Statement *statement, const char *keyword)
{
    text_addf(&printer->text, "%s (%s) then%s\n", keyword, question_text(printer, statement),
              label_text(printer, statement, 0, ""));
    print_block(printer, &statement->branches.items[0].body);
    const Branch *second = &statement->branches.items[1];
    if (branch_elseif(second)) {
        print_if(printer, branch_elseif(second), "elseif");
        return;
    }
    if (!second->unwritten || second->body.count > 0)
        text_addf(&printer->text, "else%s\n", label_text(printer, statement, 1, ""));
    print_block(printer, &second->body);
    text_add(&printer->text, "endif\n");
}

static void print_loop(Printer *printer, const Statement *loop)
{
    Text *text = &printer->text;
    const char *question = question_text(printer, loop);
    const char *again = label_text(printer, loop, 0, " is");
    if (loop->kind == STATEMENT_WHILE) {
        text_addf(text, "while (%s)%s\n", question, again);
        print_block(printer, &loop->branches.items[0].body);
        text_addf(text, "endwhile%s\n", label_text(printer, loop, 1, ""));
        return;
    }
    text_add(text, "repeat\n");
    print_block(printer, &loop->branches.items[0].body);
    if (loop->branches.items[1].body.count > 0)
        print_action(printer, loop->branches.items[1].body.items[0], "backward ");
    text_addf(text, "repeat while (%s)%s%s\n", question, again,
              label_text(printer, loop, 1, " not"));
}

static void print_statement(Printer *printer, const Statement *statement)
{
    static const char *const CLOSERS[] = {[STATEMENT_SWITCH] = "endswitch",
                                          [STATEMENT_FORK_JOIN] = "end fork",
                                          [STATEMENT_FORK_MERGE] = "end merge",
                                          [STATEMENT_BREAK] = "break",
                                          [STATEMENT_STOP] = "stop",
                                          [STATEMENT_END] = "end",
                                          [STATEMENT_DETACH] = "detach"};
    Text *text = &printer->text;
    if (statement->kind == STATEMENT_ACTION) {
        print_action(printer, statement, "");
    } else if (statement->kind == STATEMENT_IF) {
        print_if(printer, statement, "if");
    } else if (statement->kind == STATEMENT_WHILE || statement->kind == STATEMENT_REPEAT) {
        print_loop(printer, statement);
    } else {
        if (statement->kind == STATEMENT_SWITCH)
            text_addf(text, "switch (%s)\n", question_text(printer, statement));
        for (size_t i = 0; i < statement->branches.count; i++) {
            if (statement->kind == STATEMENT_SWITCH)
                text_addf(text, "%s\n", label_text(printer, statement, i, "case"));
            else
                text_add(text, i == 0 ? "fork\n" : "fork again\n");
            print_block(printer, &statement->branches.items[i].body);
        }
        text_addf(text, "%s\n", CLOSERS[statement->kind]);
    }
}

static void print_block(Printer *printer, const Block *block)
{
    for (size_t i = 0; i < block->count; i++)
        print_statement(printer, block->items[i]);
}

static const char *diagram_text(Arena *arena, const Protocol *protocol)
{
    Printer printer = {arena, protocol, {.arena = arena}, PUBLIC};
    text_add(&printer.text, "@startuml\n");
    for (int lane = 0; lane < protocol->lane_count; lane++)
        enter_lane(&printer, lane);
    text_add(&printer.text, "start\n");
    print_block(&printer, &protocol->body);
    text_add(&printer.text, "@enduml\n");
    return text_string(&printer.text);
}

static void declare_agents(Printer *printer)
{
    const Protocol *protocol = printer->protocol;
    if (protocol_is_community(protocol))
        text_addf(&printer->text, "const N = %d\n", protocol->sessions);
    for (int lane = 0; lane < protocol->lane_count; lane++)
        if (protocol->replicated[lane])
            text_addf(&printer->text, "agent %s[N]\n", LANES[lane]);
    ActionList actions = {};
    block_collect_actions(printer->arena, &protocol->body, &actions);
    bool has_together = false;
    for (size_t i = 0; i < actions.count; i++)
        has_together |= actions.items[i]->title == TITLE_TOGETHER;
    if (has_together)
        text_addf(&printer->text, "together \"%s\"\n", TITLES[TITLE_TOGETHER]);
}

static void declare_variables(Printer *printer)
{
    for (size_t i = 0; i < printer->protocol->variables.count; i++) {
        const ProtocolVariable *variable = &printer->protocol->variables.items[i];
        text_add(&printer->text, "var ");
        if (variable->owner != PUBLIC)
            text_addf(&printer->text, "%s.", LANES[variable->owner]);
        text_addf(&printer->text, "%s : %s = %s\n", VARIABLES[i],
                  domain_text(printer->arena, variable->domain, "bool"),
                  variable->starts_anywhere
                      ? "any"
                      : literal_text(printer->arena, variable->domain.sort, variable->initial));
    }
}

static void declare_commitments(Printer *printer)
{
    const Protocol *protocol = printer->protocol;
    if (protocol->commitments.count > 0)
        text_addf(&printer->text, "act %s\nact %s by %s\n", ACTS[ACT_BID], ACTS[ACT_INSPECT],
                  LANES[protocol->lane_count - 1]);
    for (size_t i = 0; i < protocol->commitments.count; i++) {
        const Promise *promise = &protocol->commitments.items[i];
        text_addf(&printer->text, "commitment %s = PC(%s, %s, %s)%s%s\n", COMMITMENTS[i],
                  LANES[promise->debtor], LANES[promise->creditor],
                  formula_text(printer, promise->content), promise->when ? " when " : "",
                  promise->when ? formula_text(printer, promise->when) : "");
    }
}

ProtocolText protocol_text(Arena *arena, const Protocol *protocol)
{
    Printer printer = {arena, protocol, {.arena = arena}, PUBLIC};
    declare_agents(&printer);
    declare_variables(&printer);
    declare_commitments(&printer);
    if (protocol->definitions.count > 0)
        text_addf(&printer.text, "define %s = %s\n", KEYWORDS[TERM_DEFINED],
                  formula_text(&printer, protocol->definitions.items[0]));
    if (protocol->fair_progress)
        text_add(&printer.text, "fair progress\n");
    if (protocol->fair_choices)
        text_add(&printer.text, "fair choices\n");
    for (size_t i = 0; i < protocol->fair_conditions.count; i++)
        text_addf(&printer.text, "fair %s\n",
                  formula_text(&printer, protocol->fair_conditions.items[i]));
    ProtocolText text = {diagram_text(arena, protocol), text_string(&printer.text), {}};
    for (size_t i = 0; i < protocol->properties.count; i++) {
        const char *formula = formula_text(&printer, protocol->properties.items[i]);
        LIST_PUSH(arena, &text.properties, formula);
    }
    return text;
}
