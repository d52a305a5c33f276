#include "ispl/parser.h"

typedef enum {
    BINDS_NOTHING,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_BIT_OR,
    BINDS_BIT_AND,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_ATOM,
} Binding;

static Binding binding_of(WordKind kind)
{
    switch (kind) {
    case WORD_OR:
        return BINDS_OR;
    case WORD_AND:
        return BINDS_AND;
    case WORD_EQUAL:
    case WORD_NOT_EQUAL:
    case WORD_BANG_EQUAL:
    case WORD_LESS:
    case WORD_LESS_EQUAL:
    case WORD_GREATER:
    case WORD_GREATER_EQUAL:
        return BINDS_COMPARISON;
    case WORD_BIT_OR:
    case WORD_BIT_XOR:
        return BINDS_BIT_OR;
    case WORD_BIT_AND:
        return BINDS_BIT_AND;
    case WORD_PLUS:
    case WORD_MINUS:
        return BINDS_SUM;
    case WORD_TIMES:
    case WORD_DIVIDE:
        return BINDS_PRODUCT;
    default:
        return BINDS_NOTHING;
    }
}

static const Phrase *parse_from(IsplParser *parser, Binding loosest);

static const Phrase *parse_reference(IsplParser *parser)
{
    Phrase reference = {.first = parser->next};
    if (parser->next->kind == WORD_ENVIRONMENT || parser->next[1].kind == WORD_DOT) {
        reference.owner = ispl_expect_agent(parser);
        ispl_expect(parser, WORD_DOT);
    }
    reference.word = ispl_accept(parser, WORD_ACTION);
    if (!reference.word)
        reference.word = ispl_expect_name(parser, "a variable");
    reference.kind = reference.word->kind;
    return ispl_phrase(parser, reference);
}

static const Phrase *parse_operand(IsplParser *parser)
{
    const Word *word = parser->next;
    switch (word->kind) {
    case WORD_NOT:
        parser->next++;
        return ispl_prefix_phrase(parser, word, parse_from(parser, BINDS_COMPARISON));
    case WORD_BIT_NOT:
        if ((++parser->next)->kind == WORD_BIT_NOT)
            ispl_unexpected(parser, "a value", "`~` cannot be doubled; leave both out");
        return ispl_prefix_phrase(parser, word, parse_from(parser, BINDS_SUM));
    case WORD_OPEN:
        parser->next++;
        return ispl_close_group(parser, word, parse_from(parser, BINDS_OR));
    case WORD_TRUE:
    case WORD_FALSE:
        parser->next++;
        return ispl_phrase(parser, (Phrase){word->kind, .word = word, .first = word});
    case WORD_MINUS:
    case WORD_NUMBER:
        return ispl_phrase(parser, (Phrase){WORD_NUMBER, .word = word, .first = word,
                                            .number = ispl_expect_integer(parser)});
    case WORD_NAME:
    case WORD_ENVIRONMENT:
    case WORD_ACTION:
        return parse_reference(parser);
    default:
        ispl_unexpected(parser, "a variable or a value",
                        word->kind == WORD_EQUAL ? "ISPL compares with a single `=`" : nullptr);
    }
}

static const Phrase *parse_chain(IsplParser *parser, const Phrase *first)
{
    const Word *word = parser->next;
    LIST(const Phrase *) links = {};
    LIST_PUSH(parser->arena, &links, first);
    while (ispl_accept(parser, word->kind))
        LIST_PUSH(parser->arena, &links, parse_from(parser, binding_of(word->kind) + 1));
    return ispl_phrase(parser, (Phrase){word->kind, .word = word, .first = first->first,
                                        .count = links.count, .operands = links.items});
}

static const Phrase *parse_from(IsplParser *parser, Binding loosest)
{
    ispl_descend(parser);
    const Phrase *left = parse_operand(parser);
    for (Binding binding; (binding = binding_of(parser->next->kind)) >= loosest;) {
        if (binding <= BINDS_AND) {
            left = parse_chain(parser, left);
        } else {
            const Word *word = parser->next++;
            left = ispl_infix_phrase(parser, word, left, parse_from(parser, binding + 1));
        }
    }
    ispl_ascend(parser);
    return left;
}

const Phrase *ispl_parse_condition(IsplParser *parser)
{
    budget_poll(arena_budget(parser->arena));
    return parse_from(parser, BINDS_OR);
}
