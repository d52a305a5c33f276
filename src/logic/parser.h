/* The grammar of expressions and formulae. The tree keeps names as written: see scope.h. */
#ifndef TROTH_LOGIC_PARSER_H
#define TROTH_LOGIC_PARSER_H

#include "base/diagnostics.h"
#include "logic/expr.h"
#include "logic/lexer.h"

enum { PARSER_MAX_DEPTH = 2000 };

typedef enum {
    SYNTAX_NUMBER,
    SYNTAX_NAME,       /* `owner.name[index](operands)`, of which only the name is required */
    SYNTAX_OPERATOR,   /* `operation` over operands; for ATL, the formula and then a group */
    SYNTAX_QUANTIFIER, /* `operation name in owner: operand` */
    SYNTAX_GROUP,      /* `{operands}` */
    SYNTAX_EVERY,      /* the index in `Slave[*]` */
} SyntaxKind;

typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    ExprKind operation;
    int64_t number;
    const Token *name;
    const Token *owner;  /* may be nullptr */
    const Syntax *index; /* may be nullptr */
    bool is_call;
    bool is_enclosed; /* in parentheses, which lie outside `first` and `end` */
    LIST(const Syntax *) operands;
    unsigned depth;
    const Token *first;
    const Token *end; /* the token after the last */
};

/* Start one on a finished list of tokens, which must outlive the trees. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Token *next;
    bool is_timeless; /* no temporal operator is expected, so `X+Y` is a sum */
    unsigned depth;
} Parser;

/* The longest formula or expression that starts here. */
const Syntax *parser_formula(Parser *parser);
/* The same, but it stops in front of a comparison or anything that binds less tightly. */
const Syntax *parser_sum(Parser *parser);

/* Just a SYNTAX_NAME. */
const Syntax *parser_name_with_index(Parser *parser);

/* Whether the tokens, or the declaration that is being read, end here. */
bool parser_at_end(const Parser *parser);
bool parser_accept(Parser *parser, const char *value);
void parser_expect(Parser *parser, const char *value, const char *hint);
void parser_expect_end(Parser *parser);
/* A word or a quoted name. `what` completes "expected ...". */
const Token *parser_name(Parser *parser, const char *what, const char *hint);
[[noreturn]] void parser_fail_expecting(const Parser *parser, const char *what, const char *hint);

/* Whether it is a word such as `AG`, which is an operator in front of an operand. */
bool token_is_operator_letters(const Token *token);

/* Whether it is a name with no owner, index or arguments. */
bool syntax_is_plain_name(const Syntax *syntax);
/* Whether it is this plain name, unquoted. */
bool syntax_is_word(const Syntax *syntax, const char *word);
const char *syntax_text(Arena *arena, const Syntax *syntax);

#endif
