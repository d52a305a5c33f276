/* The words of ISPL. */
#ifndef TROTH_ISPL_TOKENS_H
#define TROTH_ISPL_TOKENS_H

#include "base/diagnostics.h"

/* clang-format off */
#define ISPL_KEYWORDS(W)                                                                           \
    W(SEMANTICS, "Semantics") W(MULTI_ASSIGNMENT, "MultiAssignment")                               \
    W(SINGLE_ASSIGNMENT, "SingleAssignment") W(MA, "MA") W(SA, "SA") W(AGENT, "Agent")             \
    W(ENVIRONMENT, "Environment") W(OBSVARS, "Obsvars") W(LOBSVARS, "Lobsvars") W(VARS, "Vars")    \
    W(RED_STATES, "RedStates") W(GREEN_STATES, "GreenStates") W(ACTIONS, "Actions")                \
    W(ACTION, "Action") W(PROTOCOL, "Protocol") W(OTHER, "Other") W(EVOLUTION, "Evolution")        \
    W(EVALUATION, "Evaluation") W(INIT_STATES, "InitStates") W(GROUPS, "Groups")                   \
    W(FAIRNESS, "Fairness") W(FORMULAE, "Formulae") W(END, "end") W(BOOLEAN, "boolean")            \
    W(TRUE, "true") W(FALSE, "false") W(IF, "if") W(AND, "and") W(OR, "or") W(LTL, "LTL")          \
    W(CTL_STAR, "CTL*") W(AG, "AG") W(EG, "EG") W(AX, "AX") W(EX, "EX") W(AF, "AF") W(EF, "EF")    \
    W(A, "A") W(E, "E") W(X, "X") W(F, "F") W(G, "G") W(U, "U") W(K, "K") W(GK, "GK")              \
    W(GCK, "GCK") W(DK, "DK") W(O, "O")

/* A sign comes before those that are its prefixes. */
#define ISPL_SIGNS(W)                                                                              \
    W(EQUAL, "=") W(SEMICOLON, ";") W(OPEN, "(") W(CLOSE, ")") W(RANGE, "..") W(DOT, ".")          \
    W(COMMA, ",") W(COLON, ":") W(OPEN_SET, "{") W(CLOSE_SET, "}") W(NOT_EQUAL, "<>")              \
    W(BANG_EQUAL, "!=") W(LESS_EQUAL, "<=") W(LESS, "<") W(GREATER_EQUAL, ">=") W(GREATER, ">")    \
    W(NOT, "!") W(IMPLIES, "->") W(MINUS, "-") W(PLUS, "+") W(TIMES, "*") W(DIVIDE, "/")           \
    W(BIT_NOT, "~") W(BIT_AND, "&") W(BIT_OR, "|") W(BIT_XOR, "^")

#define ISPL_WORD_KIND(name, spelling) WORD_##name,
typedef enum {
    ISPL_KEYWORDS(ISPL_WORD_KIND)
    ISPL_SIGNS(ISPL_WORD_KIND)
    WORD_NAME,
    WORD_NUMBER,
    WORD_STRAY, /* a character that ISPL does not use */
    WORD_END_OF_FILE,
} WordKind;
/* clang-format on */

typedef struct {
    WordKind kind;
    uint32_t symbol; /* of a name or keyword: equal where the spelling is */
    uint32_t offset;
    uint32_t length;
    uint32_t line;
    uint32_t column;
} Word;

typedef struct {
    const Source *source;
    LIST(Word) words;     /* the last is WORD_END_OF_FILE */
    StringList spellings; /* by symbol; a keyword's symbol is its kind */
} Words;

/* It refuses nothing: the parser reports stray characters. */
Words ispl_split(Arena *arena, const Source *source);

/* Refuses a comment that ends for an editor, at a bare carriage return, but not for MCMAS. */
void ispl_require_clear_comments(const Source *source, Diagnostics *diagnostics);

/* Of a keyword or a sign. */
const char *ispl_spelling(WordKind kind);
bool ispl_is_keyword(WordKind kind);
/* Of a name or a keyword. */
const char *ispl_name(const Words *words, const Word *word);
Position ispl_position(const Words *words, const Word *word);

/* The words from `first` to `last`, with one space for each run of blanks and comments. */
const char *ispl_quote(Arena *arena, const Words *words, const Word *first, const Word *last);

#endif
