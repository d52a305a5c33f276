#include "ispl/syntax.h"

typedef struct {
    Text text;
    const Words *words;
    Logic logic;
} Echo;

static void echo_phrase(Echo *echo, const Phrase *phrase);

static void echo_around(Echo *echo, const char *before, const Phrase *phrase, const char *after)
{
    text_add(&echo->text, before);
    echo_phrase(echo, phrase);
    text_add(&echo->text, after);
}

static void echo_chain(Echo *echo, const Phrase *phrase, const char *connective)
{
    for (size_t i = 1; i < phrase->count; i++)
        text_add_char(&echo->text, '(');
    echo_phrase(echo, phrase->operands[0]);
    for (size_t i = 1; i < phrase->count; i++)
        echo_around(echo, connective, phrase->operands[i], ")");
}

static void echo_phrase(Echo *echo, const Phrase *phrase)
{
    const char *owner = phrase->owner ? ispl_name(echo->words, phrase->owner) : nullptr;
    switch (phrase->kind) {
    case WORD_NAME:
        text_add(&echo->text, ispl_name(echo->words, phrase->word));
        return;
    case WORD_RED_STATES:
    case WORD_GREEN_STATES:
        text_addf(&echo->text, "%s.%s", owner, ispl_spelling(phrase->kind));
        return;
    case WORD_AND:
        echo_chain(echo, phrase, " && ");
        return;
    case WORD_OR:
        echo_chain(echo, phrase, " || ");
        return;
    case WORD_IMPLIES:
        echo_chain(echo, phrase, " -> ");
        return;
    case WORD_U:
        if (owner)
            text_addf(&echo->text, "<%s>", owner);
        echo_chain(echo, phrase, " U ");
        return;
    case WORD_K:
    case WORD_GK:
    case WORD_GCK:
    case WORD_DK:
    case WORD_O:
        text_addf(&echo->text, "%s(%s, ", ispl_spelling(phrase->kind), owner);
        if (echo->logic == LOGIC_LTL)
            echo_around(echo, "(A ", phrase->operands[0], "))");
        else
            echo_around(echo, "", phrase->operands[0], ")");
        return;
    default:
        break;
    }
    if (echo->logic == LOGIC_CTL && (phrase->kind == WORD_A || phrase->kind == WORD_E)) {
        echo_around(echo, ispl_spelling(phrase->kind), phrase->operands[0], "");
        return;
    }
    text_add_char(&echo->text, '(');
    if (owner)
        text_addf(&echo->text, "<%s>", owner);
    text_add(&echo->text, ispl_spelling(phrase->kind));
    echo_around(echo, " ", phrase->operands[0], ")");
}

static const char *echo_formula(Arena *arena, const Words *words, const FormulaSyntax *formula)
{
    Echo echo = {{.arena = arena}, words, formula->logic};
    if (formula->logic == LOGIC_LTL)
        echo_around(&echo, "(A ", formula->body, ")");
    else
        echo_phrase(&echo, formula->body);
    return text_string(&echo.text);
}

StringList ispl_echoes(Arena *arena, const IsplSyntax *syntax)
{
    StringList echoes = {};
    for (size_t i = 0; i < syntax->formulae.count; i++)
        LIST_PUSH(arena, &echoes, echo_formula(arena, &syntax->words, &syntax->formulae.items[i]));
    return echoes;
}
