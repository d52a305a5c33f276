/* What the parts of an ISPL file share while it is written. */
#ifndef TROTH_EXPORT_WRITER_H
#define TROTH_EXPORT_WRITER_H

#include "export/history.h"
#include "protocol/spec.h"

/* Who reads a condition decides how its names are written. Any other reader is an agent's index. */
#define READER_ENVIRONMENT NONE
#define READER_OUTSIDE (NONE - 1)
#define READER_INITIAL (NONE - 2) /* which may only test for equality */
#define READER_NAMING (NONE - 3)  /* the text is only to make a name from */

typedef struct {
    const char *name;
    StringList values;
    size_t keeper;      /* the debtor of a commitment, and otherwise READER_ENVIRONMENT */
    bool is_duplicated; /* someone else reads a commitment, so the Environment has a copy */
} VariableName;

typedef struct {
    const char *name;
    const char *turn; /* the Environment's action that lets it move */
    IndexList events;
    IndexList reads;
    const char *observer; /* the agent that stands for it in knowledge formulae, if any does */
} AgentName;

typedef struct {
    Arena *arena;
    const Spec *spec;
    Flat *flat;
    History history;
    LIST(VariableName) variables;
    AgentName *agents;
    const char **actions; /* by event */
    Map agent_names;
    Map variable_names;
    Map reads;               /* pairs of reader and variable */
    const char *placeholder; /* the variable of an agent that needs none */
} Writer;

/* Names the agents and the events. */
void writer_name_agents(Writer *writer);
/* Names the variables that have been added since the last call. */
void writer_name_variables(Writer *writer);

/* Notes that an agent, or the Environment, must be able to see a variable. */
void writer_lets_read(Writer *writer, size_t reader, size_t variable);

/* A number, or a condition whose only modality is EXPR_STEP. */
const char *writer_term(Writer *writer, const Expr *term, size_t reader);
const char *writer_value(Writer *writer, size_t variable, const Expr *value, size_t reader);
/* The condition that the joint action is this event. */
const char *writer_event(Writer *writer, size_t event, size_t reader);

/* Shared subterms are written out each time, so a small term can make a text of any size. */
void writer_check_length(const Writer *writer, const Text *text);

/* Appends a line, folded at its operators if it is long. */
[[gnu::format(printf, 3, 4)]] void writer_line(Text *text, unsigned indent, const char *format,
                                               ...);

/* The Environment and the agents. */
void write_agents(Writer *writer, Text *text);
void write_initial_states(Writer *writer, Text *text);

/* The sections that follow the agents, in two parts since InitStates goes between them. They decide
 * which history variables and observers there are, so they are written first. */
typedef struct {
    Text evaluation;
    Text formulae;
} Questions;

Questions write_questions(Writer *writer, FairnessList fairness, RequirementList properties);

#endif
