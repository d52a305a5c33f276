#include "export/names.h"

#include "base/text.h"

#include <string.h>

static bool is_keyword(const char *word)
{
    static const char keywords[] =
        " Semantics MultiAssignment SingleAssignment MA SA Agent Environment Obsvars Lobsvars Vars"
        " RedStates GreenStates Actions Action Protocol Other Evolution Evaluation InitStates"
        " Groups Fairness Formulae end boolean true false if and or LTL CTL AG EG AX EX AF EF A E X"
        " F G U K GK GCK DK O ";
    for (const char *at = strstr(keywords, word); at; at = strstr(at + 1, word))
        if (at[-1] == ' ' && at[strlen(word)] == ' ')
            return true;
    return false;
}

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) || (text[length] >= '0' && text[length] <= '9'))
        length++;
    return length;
}

static void add_word(Text *name, const char *word, size_t length)
{
    if (name->length > 0)
        text_add_char(name, '_');
    text_add_bytes(name, word, length);
}

static void add_words(Text *name, const char *text)
{
    enum { LONGEST = 48 };
    static const struct {
        const char *symbol;
        const char *word;
    } symbols[] = {{"->", "implies"}, {"!=", "is_not"}, {"<=", "at_most"}, {">=", "at_least"},
                   {"==", "is"},      {"=", "is"},      {"<", "below"},    {">", "above"},
                   {"!", "not"},      {"+", "plus"}};
    while (*text && name->length < LONGEST) {
        size_t length = word_length(text);
        if (length > 0)
            add_word(name, text, length < LONGEST ? length : LONGEST);
        for (size_t i = 0; length == 0 && i < COUNT_OF(symbols); i++) {
            if (string_starts_with(text, symbols[i].symbol)) {
                add_word(name, symbols[i].word, strlen(symbols[i].word));
                length = strlen(symbols[i].symbol);
            }
        }
        text += length ? length : 1;
    }
}

const char *ispl_identifier(Arena *arena, Map *taken, const char *text, size_t session,
                            const char *fallback)
{
    Text name = {.arena = arena};
    add_words(&name, text ? text : "");
    if (!is_letter(*text_string(&name))) {
        const char *rest = text_string(&name);
        name = (Text){.arena = arena};
        text_addf(&name, "%s%s%s", fallback, *rest ? "_" : "", rest);
    }
    if (session != 0)
        text_addf(&name, "_%zu", session);
    if (is_keyword(text_string(&name)))
        text_add_char(&name, '_');
    /* Under a name that is taken lies the last number that was tried after it. */
    const char *stem = text_string(&name);
    const char *identifier = stem;
    for (size_t number = map_get(taken, stem); map_get(taken, identifier) != NONE;) {
        identifier = string_format(arena, "%s_v%zu", stem, ++number);
        map_put(arena, taken, stem, number);
    }
    map_put(arena, taken, identifier, 1);
    return identifier;
}

const char *ispl_comment(Arena *arena, const char *text)
{
    char *line = string_copy(arena, text);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    return line;
}
