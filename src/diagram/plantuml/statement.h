/* The statements of PlantUML's current activity syntax. */
#ifndef TROTH_DIAGRAM_PLANTUML_STATEMENT_H
#define TROTH_DIAGRAM_PLANTUML_STATEMENT_H

#include "diagram/plantuml/scan.h"

typedef enum {
    STATEMENT_ACTION,
    STATEMENT_START,
    STATEMENT_STOP,
    STATEMENT_END,
    STATEMENT_DETACH,
    STATEMENT_DECISION, /* `if`, `switch` or `while` */
    STATEMENT_REPEAT,
    STATEMENT_PARALLEL, /* `fork` or `split` */
    STATEMENT_ELSE_IF,
    STATEMENT_BRANCH, /* `else`, `case`, `fork again` or `split again` */
    STATEMENT_CLOSE,
    STATEMENT_END_MERGE,
    STATEMENT_BACKWARD,
    STATEMENT_BREAK,
    STATEMENT_LANE,
    STATEMENT_ARROW,
    STATEMENT_CONNECTOR,
    STATEMENT_LABEL,
    STATEMENT_GOTO,
    STATEMENT_BOX, /* opens or closes a partition or group, which is only drawn */
} StatementKind;

typedef enum {
    BLOCK_IF,
    BLOCK_SWITCH,
    BLOCK_WHILE,
    BLOCK_REPEAT,
    BLOCK_FORK,
    BLOCK_SPLIT,
    BLOCK_NONE
} BlockKind;

typedef enum { SHAPE_PLAIN, SHAPE_SEND, SHAPE_RECEIVE, SHAPE_TIMER } Shape;

typedef struct {
    StatementKind kind;
    BlockKind block; /* that it opens, continues or closes */
    const char *start;
    const char *next; /* the line after it; nullptr if its action is never closed */
    Span text;        /* of an action or arrow; a test; a name; a join's condition */
    Span yes;         /* the label of the branch that it opens, or a lane's title */
    Span no;          /* the label of the other branch, or of the way out of a loop */
    Shape shape;
    bool has_action;
    bool is_hidden; /* an arrow that is not drawn */
    /* A line of its action that looks like a statement, as when a semicolon was forgotten. */
    const char *swallowed;
} Statement;

/* Reads the statement on the line that starts at `at`, if that is one. */
bool statement_parse(const char *at, Statement *statement);

#endif
