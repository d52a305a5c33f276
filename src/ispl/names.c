#include "ispl/translator.h"

typedef struct {
    uint32_t space;
    uint32_t owner;
    uint32_t symbol;
} NameKey;

static size_t find_symbol(const Translator *translator, Namespace space, size_t owner,
                          size_t symbol)
{
    NameKey key = {space, (uint32_t)owner, (uint32_t)symbol};
    return map_get_bytes(&translator->names, &key, sizeof key);
}

size_t ispl_find(const Translator *translator, Namespace space, size_t owner, const Word *name)
{
    return find_symbol(translator, space, owner, name->symbol);
}

void ispl_declare(Translator *translator, Namespace space, size_t owner, const Word *name,
                  size_t meaning)
{
    NameKey key = {space, (uint32_t)owner, name->symbol};
    map_put_bytes(translator->scratch, &translator->names, &key, sizeof key, meaning);
}

static const char *hint_for_unknown(const Translator *translator, Namespace space, size_t owner,
                                    const char *name)
{
    static const char *const hints[] = {
        [NAMES_AGENT] = "name an agent of this file; K and O take no group",
        [NAMES_GROUP] = "declare it in the Groups section; only K and O take an agent",
        [NAMES_PROPOSITION] = "define it in the Evaluation section",
        [NAMES_VARIABLE] = "declare it in Vars; the Environment's are read as `Environment.name`",
        [NAMES_ACTION] = "add it to that agent's Actions",
        [NAMES_VALUE] = "add it to the variable's type; another agent's variable needs a prefix",
    };
    const StringList *spellings = &translator->syntax->words.spellings;
    for (size_t symbol = 0; symbol < spellings->count; symbol++)
        if (find_symbol(translator, space, owner, symbol) != NONE &&
            string_one_edit_apart(name, spellings->items[symbol]))
            return string_format(translator->scratch, "did you mean `%s`?",
                                 spellings->items[symbol]);
    return hints[space];
}

size_t ispl_require(Translator *translator, Namespace space, size_t owner, const Word *name)
{
    static const char *const nouns[] = {
        [NAMES_AGENT] = "an agent",
        [NAMES_GROUP] = "a group",
        [NAMES_PROPOSITION] = "a proposition",
        [NAMES_VARIABLE] = "a variable of ",
        [NAMES_ACTION] = "an action of ",
        [NAMES_VALUE] = "a value of this variable",
    };
    size_t meaning = ispl_find(translator, space, owner, name);
    if (meaning != NONE)
        return meaning;
    const char *text = ispl_name(&translator->syntax->words, name);
    bool of_agent = space == NAMES_VARIABLE || space == NAMES_ACTION;
    ispl_fail(translator, name, hint_for_unknown(translator, space, owner, text),
              "`%s` is not %s%s", text, nouns[space],
              of_agent ? translator->system->agents.items[owner].name : "");
}

void ispl_fail(Translator *translator, const Word *at, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_vformat(translator->scratch, format, arguments);
    va_end(arguments);
    diagnostics_fail(translator->diagnostics, ispl_position(&translator->syntax->words, at), hint,
                     "%s", message);
}

const char *ispl_text(const Translator *translator, const Phrase *phrase)
{
    return ispl_quote(translator->arena, &translator->syntax->words, phrase->first, phrase->last);
}

const Expr *ispl_within_limits(Translator *translator, const Phrase *at, const Expr *expr)
{
    /* The checks that are built from a condition add a few levels to it. */
    enum { DEEPEST = EXPR_MAX_DEPTH - 10 };
    if (expr->depth > DEEPEST)
        ispl_fail(translator, at->word, "split it into smaller parts",
                  "this is nested more than %d deep", DEEPEST);
    if (expr->low <= -EXPR_MAX_MAGNITUDE || expr->high >= EXPR_MAX_MAGNITUDE)
        ispl_fail(translator, at->word, "narrow the ranges, so that it stays below 2^62",
                  "this calculation can grow too large");
    return expr;
}

const Expr *ispl_share(Translator *translator, const Phrase *at, Expr shape)
{
    uint64_t key[] = {(uint64_t)shape.kind << 8 | shape.type, (uint64_t)shape.low ^ shape.id,
                      (uintptr_t)shape.text ^ shape.action};
    for (size_t i = 0; i < shape.count; i++)
        key[1 + i] = (uintptr_t)shape.operands[i];
    size_t index = map_get_bytes(&translator->shared_by_shape, key, sizeof key);
    if (index != NONE)
        return translator->shared.items[index];
    const Expr *expr = ispl_within_limits(translator, at, expr_make(translator->arena, shape));
    map_put_bytes(translator->scratch, &translator->shared_by_shape, key, sizeof key,
                  translator->shared.count);
    LIST_PUSH(translator->scratch, &translator->shared, expr);
    return expr;
}

const Expr *ispl_binary(Translator *translator, const Phrase *at, ExprKind kind, const Expr *left,
                        const Expr *right)
{
    const Expr *operands[] = {left, right};
    return ispl_share(translator, at, (Expr){.kind = kind, .count = 2, .operands = operands});
}

static void add_links(Arena *arena, const Phrase *phrase, WordKind connective, PhraseList *links)
{
    if (phrase->kind != connective)
        LIST_PUSH(arena, links, phrase);
    else
        for (size_t i = 0; i < phrase->count; i++)
            add_links(arena, phrase->operands[i], connective, links);
}

PhraseList ispl_links(Translator *translator, const Phrase *chain, WordKind connective)
{
    PhraseList links = {};
    add_links(translator->scratch, chain, connective, &links);
    return links;
}
