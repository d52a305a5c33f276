/* What the parsers of sections, conditions and formulae share. */
#ifndef TROTH_ISPL_PARSER_H
#define TROTH_ISPL_PARSER_H

#include "ispl/syntax.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Words *words;
    const Word *next;
    unsigned nesting;
    Logic logic; /* of the formula being read */
} IsplParser;

/* Takes the next word if it is of this kind; otherwise returns nullptr. */
const Word *ispl_accept(IsplParser *parser, WordKind kind);
const Word *ispl_expect(IsplParser *parser, WordKind kind);
/* `what` says what the name is of: "a variable". */
const Word *ispl_expect_name(IsplParser *parser, const char *what);
/* An agent's name or `Environment`. */
const Word *ispl_expect_agent(IsplParser *parser);
int64_t ispl_expect_integer(IsplParser *parser);

/* Refuses the next word, or the file's dialect if it is written in one. `hint` may be nullptr. */
[[noreturn]] void ispl_unexpected(IsplParser *parser, const char *wanted, const char *hint);

/* Every recursion of a parser passes between these two, which bound its depth. */
void ispl_descend(IsplParser *parser);
void ispl_ascend(IsplParser *parser);

/* Copies `shape` and its operands. It ends at the last word taken. */
const Phrase *ispl_phrase(IsplParser *parser, Phrase shape);
const Phrase *ispl_prefix_phrase(IsplParser *parser, const Word *word, const Phrase *operand);
const Phrase *ispl_infix_phrase(IsplParser *parser, const Word *word, const Phrase *left,
                                const Phrase *right);
/* Takes the closing parenthesis and widens the phrase to both. */
const Phrase *ispl_close_group(IsplParser *parser, const Word *open, const Phrase *inner);

/* Conditions, values and assignments share one grammar, and are told apart when they are typed. */
const Phrase *ispl_parse_condition(IsplParser *parser);
FormulaSyntax ispl_parse_formula(IsplParser *parser, bool is_fairness);

/* Fails if the words are those of one of MCMAS's relatives. */
void ispl_refuse_dialect(const Words *words, Diagnostics *diagnostics);

#endif
