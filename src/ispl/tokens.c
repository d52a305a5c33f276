#include "ispl/tokens.h"

#include <string.h>

#define SPELLING(name, spelling) spelling,
static const char *const spellings[] = {ISPL_KEYWORDS(SPELLING) ISPL_SIGNS(SPELLING)};

enum { FIRST_SIGN = WORD_EQUAL };

typedef struct {
    Arena *arena;
    Words result;
    Map symbols;
    size_t offset;
    size_t line_start;
    uint32_t line;
} Lexer;

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static void skip_blanks_and_comments(Lexer *lexer)
{
    const Source *source = lexer->result.source;
    for (;;) {
        const char *here = source->text + lexer->offset;
        if (*here == ' ' || *here == '\t') {
            lexer->offset++;
        } else if (*here == '\n') {
            lexer->line++;
            lexer->line_start = ++lexer->offset;
        } else if (here[0] == '-' && here[1] == '-') {
            const char *end = memchr(here, '\n', source->length - lexer->offset);
            lexer->offset = end ? (size_t)(end - source->text) : source->length;
        } else {
            return;
        }
    }
}

static size_t intern(Lexer *lexer, const char *start, size_t length)
{
    size_t symbol = map_get_bytes(&lexer->symbols, start, length);
    if (symbol == NONE) {
        symbol = lexer->result.spellings.count;
        map_put_bytes(lexer->arena, &lexer->symbols, start, length, symbol);
        LIST_PUSH(lexer->arena, &lexer->result.spellings,
                  string_slice(lexer->arena, start, length));
    }
    return symbol;
}

static void read_name(Lexer *lexer, const char *start, Word *word)
{
    while (is_letter(start[word->length]) || is_digit(start[word->length]) ||
           start[word->length] == '_')
        word->length++;
    if (start[word->length] == '*' && string_starts_with(start, spellings[WORD_CTL_STAR]))
        word->length++;
    word->symbol = (uint32_t)intern(lexer, start, word->length);
    word->kind = word->symbol < FIRST_SIGN ? (WordKind)word->symbol : WORD_NAME;
}

static void read_sign(const char *start, Word *word)
{
    for (size_t kind = FIRST_SIGN; kind < COUNT_OF(spellings); kind++) {
        const char *sign = spellings[kind];
        if (sign[0] == start[0] && (!sign[1] || sign[1] == start[1])) {
            word->kind = (WordKind)kind;
            word->length = sign[1] ? 2 : 1;
            return;
        }
    }
    word->kind = WORD_STRAY;
    for (word->length = 1; (start[word->length] & 0xc0) == 0x80;)
        word->length++;
}

/* Only comments and stray characters leave ASCII, so up to the first error a byte is a column. */
static Word read_word(Lexer *lexer)
{
    skip_blanks_and_comments(lexer);
    const char *start = lexer->result.source->text + lexer->offset;
    Word word = {.offset = (uint32_t)lexer->offset,
                 .line = lexer->line,
                 .column = (uint32_t)(lexer->offset - lexer->line_start + 1)};
    if (lexer->offset == lexer->result.source->length) {
        word.kind = WORD_END_OF_FILE;
    } else if (is_letter(*start)) {
        read_name(lexer, start, &word);
    } else if (is_digit(*start)) {
        for (word.kind = WORD_NUMBER; is_digit(start[word.length]);)
            word.length++;
    } else {
        read_sign(start, &word);
    }
    lexer->offset += word.length;
    return word;
}

Words ispl_split(Arena *arena, const Source *source)
{
    Lexer lexer = {.arena = arena, .result.source = source, .line = 1};
    for (size_t kind = 0; kind < FIRST_SIGN; kind++)
        intern(&lexer, spellings[kind], strlen(spellings[kind]));
    Word word;
    do {
        word = read_word(&lexer);
        LIST_PUSH(arena, &lexer.result.words, word);
    } while (word.kind != WORD_END_OF_FILE);
    return lexer.result;
}

void ispl_require_clear_comments(const Source *source, Diagnostics *diagnostics)
{
    const char *bytes = source->bytes;
    if (!memchr(bytes, '\r', source->byte_count))
        return;
    Position position = {source, 1, 1};
    bool in_comment = false;
    for (size_t i = 0; i < source->byte_count; i++) {
        in_comment = bytes[i] != '\n' && (in_comment || (bytes[i] == '-' && bytes[i + 1] == '-'));
        if (in_comment && bytes[i] == '\r' && is_letter(bytes[i + strspn(bytes + i, "\r\t ")]))
            diagnostics_fail(diagnostics, position, "save the file with LF or CR LF line ends",
                             "this line ends in a bare carriage return, which does not end an "
                             "ISPL comment");
        position.line += bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n');
    }
}

const char *ispl_spelling(WordKind kind)
{
    return spellings[kind];
}

bool ispl_is_keyword(WordKind kind)
{
    return (size_t)kind < FIRST_SIGN;
}

const char *ispl_name(const Words *words, const Word *word)
{
    return words->spellings.items[word->symbol];
}

Position ispl_position(const Words *words, const Word *word)
{
    return (Position){words->source, word->line, word->column};
}

const char *ispl_quote(Arena *arena, const Words *words, const Word *first, const Word *last)
{
    char *quote = arena_alloc(arena, last->offset + last->length - first->offset + 1, 1);
    char *end = quote;
    for (const Word *word = first; word <= last; word++) {
        if (word > first && word[-1].offset + word[-1].length < word->offset)
            *end++ = ' ';
        memcpy(end, words->source->text + word->offset, word->length);
        end += word->length;
    }
    return quote;
}
