/* Cuts declarations, formulae and labels into tokens. Any text can be cut, prose included. */
#ifndef TROTH_LOGIC_LEXER_H
#define TROTH_LOGIC_LEXER_H

#include "base/source.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED,
    TOKEN_NUMBER,
    TOKEN_SYMBOL, /* an operator, or any other single character */
} TokenKind;

typedef struct {
    TokenKind kind;
    /* What it stands for: a quoted name without its quotes, `<=` for `≤`, and `and` for `&&`. */
    const char *value;
    const char *text; /* as written */
    Position position;
    bool follows_space;
    bool starts_line;
    bool starts_declaration; /* so no formula runs on into it; left for the caller to set */
} Token;
typedef LIST(Token) TokenList;

typedef enum { LEX_LABEL, LEX_WITH_COMMENTS } LexMode;

/* Appends the tokens of `text`, which starts at `position` and may hold several lines. */
void lexer_add(Arena *arena, TokenList *tokens, const char *text, Position position, LexMode mode);

/* Closes the list with a TOKEN_END, which stands at `position` if there are no other tokens. */
void lexer_finish(Arena *arena, TokenList *tokens, Position position);

/* Whether it is this word or symbol, unquoted. */
bool token_is(const Token *token, const char *value);
bool token_is_name(const Token *token);
/* Includes `=>`, which is no operator but may be meant as one. */
bool token_is_comparison(const Token *token);
/* Whether it is a word that nothing may be named. */
bool token_is_reserved(const Token *token);

/* Where the character after the token stands. */
Position token_end(const Token *token);

/* The tokens from `first` up to `end` as written, on one line. */
const char *tokens_text(Arena *arena, const Token *first, const Token *end);

/* Whether a name can be written without quotes. */
bool name_is_word(const char *name);
/* The name, in quotes if it needs them. */
const char *name_as_written(Arena *arena, const char *name);

#endif
