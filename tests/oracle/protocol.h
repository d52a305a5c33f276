/* A protocol as a syntax tree: what the generator builds, and the naive checker interprets. */
#ifndef TROTH_TESTS_ORACLE_PROTOCOL_H
#define TROTH_TESTS_ORACLE_PROTOCOL_H

#include "oracle/random_protocol.h"
#include "oracle/term.h"

enum { MASTER, SLAVE, BROKER, LANE_COUNT, PUBLIC = -1 };
enum { MAX_SESSIONS = 5, MAX_VARIABLES = 3, MAX_COMMITMENTS = 3, MAX_QUANTIFIERS = 2 };

enum { POINTER = 0 };

typedef enum {
    ACT_CREATE, /* the debtor's */
    ACT_WITHDRAW,
    ACT_DELEGATE,
    ACT_RELEASE, /* the creditor's */
    ACT_ASSIGN,
    ACT_ACCEPT, /* either party's */
    ACT_REFUSE,
    ACT_DEFEND,
    ACT_CHALLENGE,
    ACT_JUSTIFY,
    ACT_ATTACK,
    ACT_BID,     /* declared */
    ACT_INSPECT, /* declared, and open to the last lane too */
    ACT_COUNT,
} Act;

/* First lines of actions. The last is declared `together`. */
enum { TITLE_NONE = -1, TITLE_TOGETHER = 4 };

typedef struct {
    Domain domain;
    int owner; /* a lane, or PUBLIC */
    int initial;
    bool starts_anywhere;
} ProtocolVariable;

typedef struct {
    int debtor;
    int creditor;
    Term *content;
    Term *when; /* may be nullptr */
} Promise;

typedef struct {
    Act act;
    int commitment;
    int successor; /* the commitment that a Delegate or an Assign creates */
    bool parenthesised;
} ActLine;

typedef struct {
    int variable;
    Term *value;
    bool through_pointer; /* it sets the copy of the session that the pointer names */
} EffectLine;

typedef enum {
    STATEMENT_ACTION,
    STATEMENT_IF,
    STATEMENT_SWITCH,
    STATEMENT_WHILE,  /* the first branch holds the body; the second leaves */
    STATEMENT_REPEAT, /* the same, and the second holds a `backward` action or nothing */
    STATEMENT_FORK_JOIN,
    STATEMENT_FORK_MERGE,
    STATEMENT_BREAK, /* from here on, no token gets past the statement */
    STATEMENT_STOP,
    STATEMENT_END,
    STATEMENT_DETACH,
} StatementKind;

typedef enum {
    LABEL_PROSE,
    LABEL_GUARD,
    LABEL_ELSE,
    LABEL_YES, /* these two go with a statement's condition */
    LABEL_NO,
} LabelKind;

typedef LIST(struct Statement *) Block;

typedef struct {
    LabelKind label;
    Term *guard;
    bool unwritten; /* the label is left for the reader to infer */
    Block body;
} Branch;

typedef struct Statement {
    StatementKind kind;
    int lane;
    int title;
    LIST(ActLine) acts;
    LIST(EffectLine) effects;
    Term *condition; /* nullptr: the decision's own text is prose */
    LIST(Branch) branches;
    bool is_elseif; /* so it is all that the second branch of another `if` holds */
} Statement;

/* The `elseif` that a branch consists of, or nullptr. */
const Statement *branch_elseif(const Branch *branch);

typedef struct {
    int lane_count;
    bool replicated[LANE_COUNT];
    int sessions;
    LIST(ProtocolVariable) variables;
    bool has_pointer; /* the variable POINTER is shared, and holds 0 or a session's number */
    LIST(Promise) commitments;
    Block body;
    TermList definitions;
    bool fair_progress;
    bool fair_choices;
    TermList fair_conditions;
    TermList properties;
} Protocol;

Protocol *protocol_generate(Arena *arena, uint64_t seed);
ProtocolText protocol_text(Arena *arena, const Protocol *protocol);

const char *protocol_first_line(Arena *arena, const Statement *action);
/* These two add the session's index, from 1, where there is one of them for each session. */
const char *protocol_agent_name(Arena *arena, const Protocol *protocol, int lane, int session);
const char *protocol_variable_name(Arena *arena, const Protocol *protocol, int variable,
                                   int session);

enum { NO_COMMITMENT = -1 };
int act_line_creates(ActLine line);

bool protocol_is_community(const Protocol *protocol);
bool protocol_variable_per_session(const Protocol *protocol, int variable);
bool protocol_commitment_per_session(const Protocol *protocol, int commitment);
/* Whether a token can get past the block's last statement, were every branch open. */
bool block_falls_through(const Block *block);

typedef LIST(const Statement *) ActionList;
void block_collect_actions(Arena *arena, const Block *block, ActionList *actions);

/* ---- For the generator's two halves ---- */

/* What a term that is being generated may refer to. */
typedef struct {
    Dice *dice;
    const Protocol *protocol;
    ActionList actions;
    bool has_session;     /* a session is in hand, so its names need no index */
    bool in_label;        /* so `self` has a meaning */
    int quantifiers;      /* how many enclose the term */
    int commitment_count; /* those declared so far */
} Vocabulary;

Term *generate_condition(Vocabulary vocabulary, int depth);
Term *generate_value_for(Vocabulary vocabulary, int variable);
Term *generate_formula(Vocabulary vocabulary, int depth);
Term *generate_content(Vocabulary vocabulary);
Term *generate_property(Vocabulary vocabulary);

#endif
