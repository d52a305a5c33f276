/* What the passes of spec_read share. spec.c runs them. */
#ifndef TROTH_PROTOCOL_SPEC_READER_H
#define TROTH_PROTOCOL_SPEC_READER_H

#include "protocol/spec.h"

typedef LIST(const Token *) NameList;

typedef struct {
    const Token *name;
    const Syntax *size; /* nullptr: not replicated */
} DeclaredAgent;

typedef struct {
    const Token *owner; /* nullptr: public */
    const Token *name;
    Type type;
    const Syntax *low;
    const Syntax *high;
    NameList values;
    const Syntax *initial; /* nullptr: any */
    size_t variable;
    size_t namesake; /* the previous one with this name, or NONE */
} DeclaredVariable;

typedef struct {
    const Token *name;
    NameList third_parties;
} DeclaredAct;

typedef struct {
    const Token *debtor;
    const Token *creditor;
    Definition content;  /* bears the commitment's name */
    Definition when;     /* has no body if there is none */
    const Token *remedy; /* the commitment after `else`; may be nullptr */
    IndexList acts;      /* those performed on it, in Spec.acts */
    IndexList creators;  /* the nodes that make it */
} DeclaredCommitment;

/* `together`, `merge`, `join`, `fork` or `choice`, and one name after it. */
typedef struct {
    const Token *keyword;
    const Token *name;
} DeclaredNode;

/* The built-in acts that the definitions mention. Others follow them in SpecReader.act_kinds. */
enum { ACT_CREATE, ACT_ACCEPT, ACT_WITHDRAW, ACT_RELEASE, ACT_DELEGATE, ACT_ASSIGN };

typedef struct {
    const char *name;
    bool by_debtor;
    bool by_creditor;
    IndexList third_parties;
    IndexList nodes;  /* that perform it */
    const Expr *step; /* of those nodes; made on first use */
} ActKind;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Graph *graph;
    Spec *spec;
    Scope scope;

    LIST(DeclaredAgent) agents;
    LIST(DeclaredVariable) variables;
    LIST(DeclaredAct) acts;
    LIST(DeclaredCommitment) commitments; /* parallel to Spec.commitments */
    LIST(DeclaredNode) nodes;

    LIST(ActKind) act_kinds;
    IndexList kind_of_act; /* parallel to Spec.acts */
    Map agent_by_name;
    Map variable_by_name; /* the last declared one */
    Map value_names;      /* of every enumeration, to a declared variable that has it */
    Map commitment_by_name;
    Map act_kind_by_name; /* in lower case */
    Map nodes_by_name;    /* into `namesakes`; filled on first use */
    LIST(IndexList) namesakes;
    bool has_variables; /* until then, only constants mean anything */
} SpecReader;

/* grammar.c: the `read_other` of Declarations. */
bool grammar_read_declaration(void *context, Parser *parser, const Token *keyword);

/* agents.c */
void agents_declare(SpecReader *reader);
size_t agents_require(const SpecReader *reader, const Token *name);
bool agents_is_replicated(const SpecReader *reader, size_t agent);
const char *agents_name(const SpecReader *reader, size_t agent);

/* nodes.c */
void nodes_settle(SpecReader *reader);
/* The nodes whose first line, or whole name, is `name`. */
IndexList nodes_named(SpecReader *reader, const char *name);
void nodes_list_actions(const SpecReader *reader, StringList *names);

/* acts.c */
void acts_declare(SpecReader *reader);
/* An index into `act_kinds`, or NONE. */
size_t acts_find_kind(const SpecReader *reader, const char *name);
/* Records the act that a line of an action spells, if it spells one. */
bool acts_read_line(SpecReader *reader, size_t node, const LabelLine *line);

/* commitments.c */
void commitments_declare(SpecReader *reader);
/* Refuses a name that is not a commitment's. */
size_t commitments_find(const SpecReader *reader, const Token *name, const char *hint);
const Expr *commitments_content(SpecReader *reader, size_t commitment);
const Expr *commitments_holds(SpecReader *reader, size_t commitment); /* PC */
const Expr *commitments_binds(SpecReader *reader, size_t commitment);
const Expr *commitments_violated(SpecReader *reader, size_t commitment);
const Expr *commitments_fulfilled(SpecReader *reader, size_t commitment);
/* An action formula. `agent` is NONE for anyone. */
const Expr *commitments_act(SpecReader *reader, size_t commitment, size_t kind, size_t agent);
const Expr *commitments_made(const SpecReader *reader, size_t commitment);
/* The next step is the action of one of `nodes`, in a session that has this copy of it. */
const Expr *commitments_step(const SpecReader *reader, size_t commitment, IndexList nodes);
/* Its content holds on this path, or it is excused. */
const Expr *commitments_honoured(SpecReader *reader, size_t commitment);
/* As the atom `binds(c)`, by which the vacuity check finds it. */
const Expr *commitments_written_binds(SpecReader *reader, size_t commitment);

/* checks.c */
void checks_add(SpecReader *reader);

/* calls.c: `PC`, `binds`, `violated`, `fulfilled` or an action formula; nullptr for any other call.
 */
const Expr *calls_formula(SpecReader *reader, const Syntax *syntax);

/* variables.c */
void variables_declare(SpecReader *reader);
void variables_initialise(SpecReader *reader);
/* The variable that a name stands for, or NONE. */
size_t variables_find(const SpecReader *reader, const Syntax *name);
Term variables_term(const SpecReader *reader, size_t variable);

/* vocabulary.c */
Vocabulary vocabulary_of_diagram(SpecReader *reader);
/* The next step is the action of one of `nodes`: in session `self`, or else in any. */
const Expr *vocabulary_step(const SpecReader *reader, IndexList nodes, bool in_own_session);

/* effects.c: records the effects that a line of an action spells, if it spells any. */
bool effects_read_line(SpecReader *reader, size_t node, const LabelLine *line);

/* branches.c: the meaning of every edge out of a node. */
void branches_read(SpecReader *reader, size_t index);

#endif
