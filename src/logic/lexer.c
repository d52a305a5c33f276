#include "logic/lexer.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    const char *text;
    const char *value;
} Spelling;

/* Longer spellings come before their prefixes. */
static const Spelling SYMBOLS[] = {
    {"<->", "<->"}, {"<=>", "<->"}, {"->", "->"}, {"<=", "<="}, {">=", ">="},  {"!=", "!="},
    {"<>", "!="},   {"==", "="},    {"=>", "=>"}, {":=", ":="}, {"&&", "and"}, {"||", "or"},
    {"..", ".."},   {"!", "not"},   {"∴", "so"},  {"≤", "<="},  {"≥", ">="},   {"≠", "!="},
    {"¬", "not"},   {"∧", "and"},   {"∨", "or"},  {"→", "->"},  {"⇒", "->"},   {"↔", "<->"},
    {"⇔", "<->"},   {"−", "-"},     {"–", "-"},   {"≔", ":="},  {"？", "?"},
};

static const char *const BLANKS[] = {" ",  "\t", "\r",       "\n",           "\f",
                                     "\v", "　", "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf"};
static const char *const QUOTES[] = {"\"", "“", "”"};

static size_t prefix_length(const char *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (*text == *prefixes[i] && string_starts_with(text, prefixes[i]))
            return strlen(prefixes[i]);
    return 0;
}

static size_t blank_length(const char *text)
{
    return prefix_length(text, BLANKS, COUNT_OF(BLANKS));
}

static size_t quote_length(const char *text)
{
    return prefix_length(text, QUOTES, COUNT_OF(QUOTES));
}

static const Spelling *find_symbol(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++)
        if (*text == *SYMBOLS[i].text && string_starts_with(text, SYMBOLS[i].text))
            return &SYMBOLS[i];
    return nullptr;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Beyond ASCII, whatever is no blank, quote or operator counts as a letter. */
static bool starts_letter(const char *text)
{
    if (*text & 0x80)
        return !blank_length(text) && !quote_length(text) && !find_symbol(text);
    return (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z') || *text == '_';
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (starts_letter(text + length) || (length && is_digit(text[length])))
        length++;
    return length;
}

static Position advanced(Position position, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n' && position.line) {
            position.line++;
            position.column = position.column ? 1 : 0;
        } else if (position.column && !utf8_continues(text[i])) {
            position.column++;
        }
    }
    return position;
}

static bool starts_escape(const char *text)
{
    return text[0] == '\\' && (text[1] == '"' || text[1] == '\\');
}

/* Returns the length with both quotes, or 0 if the line ends first. A straight quote is closed only
 * by another, so that a name may hold curly ones. */
static size_t read_quoted(Arena *arena, const char *text, Token *token)
{
    size_t start = quote_length(text);
    size_t end = start;
    while (*text == '"' ? text[end] != '"' : !quote_length(text + end)) {
        if (!text[end] || text[end] == '\n')
            return 0;
        end += starts_escape(text + end) ? 2 : 1;
    }
    char *name = arena_alloc(arena, end, 1);
    token->kind = TOKEN_QUOTED;
    token->value = name;
    for (size_t at = start; at < end; at++) {
        at += starts_escape(text + at);
        *name++ = text[at];
    }
    return end + quote_length(text + end);
}

/* Sets the kind, and the value where that is not the text. Returns the length. */
static size_t read_token(Arena *arena, const char *text, Token *token)
{
    size_t length = word_length(text);
    token->kind = TOKEN_WORD;
    if (length)
        return length;
    token->kind = TOKEN_NUMBER;
    while (is_digit(text[length]))
        length++;
    if (length)
        return length;
    token->kind = TOKEN_SYMBOL;
    if (quote_length(text)) {
        length = read_quoted(arena, text, token);
        if (length)
            return length;
        token->value = "\"";
        return quote_length(text);
    }
    const Spelling *symbol = find_symbol(text);
    token->value = symbol ? symbol->value : nullptr;
    return symbol ? strlen(symbol->text) : 1;
}

void lexer_add(Arena *arena, TokenList *tokens, const char *text, Position position, LexMode mode)
{
    Token token = {.follows_space = true, .starts_line = true};
    while (*text) {
        bool is_comment = mode == LEX_WITH_COMMENTS && text[0] == '/' && text[1] == '/';
        size_t length = is_comment ? strcspn(text, "\n") : blank_length(text);
        if (length) {
            token.follows_space = true;
            token.starts_line |= *text == '\n';
        } else {
            length = read_token(arena, text, &token);
            token.text = string_slice(arena, text, length);
            token.value = token.value ? token.value : token.text;
            token.position = position;
            LIST_PUSH(arena, tokens, token);
            token = (Token){};
        }
        position = advanced(position, text, length);
        text += length;
    }
}

void lexer_finish(Arena *arena, TokenList *tokens, Position position)
{
    Token end = {.kind = TOKEN_END, .value = "", .text = "", .position = position};
    end.starts_line = true;
    if (tokens->count)
        end.position = token_end(&tokens->items[tokens->count - 1]);
    LIST_PUSH(arena, tokens, end);
}

bool token_is(const Token *token, const char *value)
{
    return token->kind != TOKEN_QUOTED && *token->value == *value &&
           string_equal(token->value, value);
}

bool token_is_name(const Token *token)
{
    return token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED;
}

bool token_is_comparison(const Token *token)
{
    return token_is(token, "=") || token_is(token, "!=") || token_is(token, "<") ||
           token_is(token, "<=") || token_is(token, ">") || token_is(token, ">=") ||
           token_is(token, "=>");
}

bool token_is_reserved(const Token *token)
{
    static const char *const RESERVED[] = {"true", "false", "self",   "not",    "and",
                                           "or",   "so",    "forall", "exists", "else"};
    for (size_t i = 0; i < COUNT_OF(RESERVED); i++)
        if (token_is(token, RESERVED[i]))
            return true;
    return false;
}

Position token_end(const Token *token)
{
    return advanced(token->position, token->text, strlen(token->text));
}

const char *tokens_text(Arena *arena, const Token *first, const Token *end)
{
    if (end == first + 1)
        return first->text;
    size_t size = 1;
    for (const Token *token = first; token < end; token++)
        size += strlen(token->text) + 1;
    char *text = arena_alloc(arena, size, 1);
    char *next = text;
    for (const Token *token = first; token < end; token++) {
        if (token->follows_space && token != first)
            *next++ = ' ';
        next = stpcpy(next, token->text);
    }
    return text;
}

bool name_is_word(const char *name)
{
    return *name && !name[word_length(name)];
}

const char *name_as_written(Arena *arena, const char *name)
{
    if (name_is_word(name))
        return name;
    Text text = {.arena = arena};
    text_add_char(&text, '"');
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            text_add_char(&text, '\\');
        text_add_char(&text, *name);
    }
    text_add_char(&text, '"');
    return text_string(&text);
}
