#include "ispl/parser.h"

/* Generators wrap every link of a chain in parentheses, and those add nothing to an Expr. */
enum { MAX_NESTING = 4 * EXPR_MAX_DEPTH, LONGEST_QUOTED_WORD = 60 };

const Word *ispl_accept(IsplParser *parser, WordKind kind)
{
    return parser->next->kind == kind ? parser->next++ : nullptr;
}

static const char *stray_hint(const char *text)
{
    if (*text == '_')
        return "a name starts with a letter";
    if (*text == '#' || *text == '%')
        return "a comment starts with `--`";
    return "outside comments, ISPL has only ASCII letters, digits, blanks and operators; retype it";
}

static const char *describe(const IsplParser *parser, const Word *word)
{
    const char *text = parser->words->source->text + word->offset;
    if (word->kind == WORD_END_OF_FILE)
        return "the end of the file";
    if (string_starts_with(text, "\xc2\xa0"))
        return "a no-break space";
    if ((unsigned char)*text < ' ' || utf8_valid_prefix(text, word->length) < word->length)
        return string_format(parser->arena, "byte 0x%02x", (unsigned char)*text);
    int length = word->length < LONGEST_QUOTED_WORD ? (int)word->length : LONGEST_QUOTED_WORD;
    return string_format(parser->arena, "`%.*s`", length, text);
}

void ispl_unexpected(IsplParser *parser, const char *wanted, const char *hint)
{
    ispl_refuse_dialect(parser->words, parser->diagnostics);
    const Word *word = parser->next;
    const char *text = parser->words->source->text + word->offset;
    if (word->kind == WORD_STRAY)
        hint = stray_hint(text);
    else if (string_starts_with(text, "/*") || string_starts_with(text, "//"))
        hint = "a comment starts with `--`";
    else if (!hint)
        hint = string_format(parser->arena, "write %s here", wanted);
    diagnostics_fail(parser->diagnostics, ispl_position(parser->words, word), hint,
                     "expected %s, found %s", wanted, describe(parser, word));
}

const Word *ispl_expect(IsplParser *parser, WordKind kind)
{
    if (parser->next->kind != kind)
        ispl_unexpected(parser, string_format(parser->arena, "`%s`", ispl_spelling(kind)), nullptr);
    return parser->next++;
}

const Word *ispl_expect_name(IsplParser *parser, const char *what)
{
    if (parser->next->kind != WORD_NAME)
        ispl_unexpected(parser, string_format(parser->arena, "the name of %s", what),
                        ispl_is_keyword(parser->next->kind) ? "a reserved word cannot be a name"
                                                            : nullptr);
    return parser->next++;
}

const Word *ispl_expect_agent(IsplParser *parser)
{
    const Word *environment = ispl_accept(parser, WORD_ENVIRONMENT);
    return environment ? environment : ispl_expect_name(parser, "an agent");
}

int64_t ispl_expect_integer(IsplParser *parser)
{
    bool is_negative = ispl_accept(parser, WORD_MINUS);
    const Word *word = ispl_accept(parser, WORD_NUMBER);
    if (!word)
        ispl_unexpected(parser, "a number", is_negative ? "to negate x, write `0 - x`" : nullptr);
    int64_t value = 0;
    for (size_t i = 0; i < word->length; i++) {
        int digit = parser->words->source->text[word->offset + i] - '0';
        if (value > (EXPR_MAX_MAGNITUDE - 1 - digit) / 10)
            diagnostics_fail(parser->diagnostics, ispl_position(parser->words, word),
                             "numbers must stay below 2^62", "this number is too large");
        value = 10 * value + digit;
    }
    return is_negative ? -value : value;
}

static void require_shallow(const IsplParser *parser, unsigned depth)
{
    if (depth > MAX_NESTING)
        diagnostics_fail(parser->diagnostics, ispl_position(parser->words, parser->next),
                         "split it into smaller parts", "this is nested more than %d deep",
                         MAX_NESTING);
}

void ispl_descend(IsplParser *parser)
{
    require_shallow(parser, ++parser->nesting);
}

void ispl_ascend(IsplParser *parser)
{
    parser->nesting--;
}

const Phrase *ispl_phrase(IsplParser *parser, Phrase shape)
{
    for (size_t i = 0; i < shape.count; i++)
        if (shape.operands[i]->depth >= shape.depth)
            shape.depth = shape.operands[i]->depth + 1;
    require_shallow(parser, shape.depth);
    if (shape.count)
        shape.operands = arena_copy(parser->arena, shape.operands, shape.count, sizeof(Phrase *));
    shape.last = parser->next - 1;
    return arena_copy(parser->arena, &shape, 1, sizeof shape);
}

const Phrase *ispl_prefix_phrase(IsplParser *parser, const Word *word, const Phrase *operand)
{
    return ispl_phrase(parser, (Phrase){word->kind, .word = word, .first = word, .count = 1,
                                        .operands = &operand});
}

const Phrase *ispl_infix_phrase(IsplParser *parser, const Word *word, const Phrase *left,
                                const Phrase *right)
{
    const Phrase *operands[] = {left, right};
    return ispl_phrase(parser, (Phrase){word->kind, .word = word, .first = left->first, .count = 2,
                                        .operands = operands});
}

const Phrase *ispl_close_group(IsplParser *parser, const Word *open, const Phrase *inner)
{
    Phrase *group = (Phrase *)inner; /* nothing else refers to it yet */
    group->first = open;
    group->last = ispl_expect(parser, WORD_CLOSE);
    return group;
}
