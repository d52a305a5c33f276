#include "protocol/spec/phrase.h"

#include <strings.h>

Phrase phrase_of(const SpecReader *reader, const LabelLine *lines, size_t count)
{
    TokenList tokens = {};
    for (size_t i = 0; i < count; i++)
        lexer_add(reader->arena, &tokens, lines[i].text, lines[i].position, LEX_LABEL);
    lexer_finish(reader->arena, &tokens, lines[0].position);
    return (Phrase){.tokens = tokens.items, .count = tokens.count - 1};
}

static void drop_last(Phrase *phrase)
{
    Token *last = &phrase->tokens[--phrase->count];
    *last = (Token){.kind = TOKEN_END, .value = "", .text = "", .position = last->position};
}

static void drop_question_mark(Phrase *phrase)
{
    if (phrase->count && token_is(&phrase->tokens[phrase->count - 1], "?"))
        drop_last(phrase);
}

/* Whether the first token opens a bracket that the last one closes. */
static bool is_in_brackets(const Phrase *phrase)
{
    size_t open = 0;
    for (size_t i = 0; i < phrase->count; i++) {
        open += token_is(&phrase->tokens[i], "[");
        if (open == 0)
            return false;
        open -= token_is(&phrase->tokens[i], "]");
        if (open == 0)
            return i + 1 == phrase->count;
    }
    return false;
}

void phrase_unwrap(Phrase *phrase)
{
    drop_question_mark(phrase);
    if (!is_in_brackets(phrase))
        return;
    drop_last(phrase);
    phrase->tokens++;
    phrase->count--;
    phrase->is_bracketed = true;
    drop_question_mark(phrase);
}

Parser phrase_parser(const SpecReader *reader, const Phrase *phrase)
{
    Parser parser = {.arena = reader->arena, .diagnostics = reader->diagnostics};
    parser.next = phrase->tokens;
    parser.is_timeless = true;
    return parser;
}

bool phrase_is_word(const Phrase *phrase, const char *word)
{
    return phrase->count == 1 && phrase->tokens->kind == TOKEN_WORD &&
           strcasecmp(phrase->tokens->value, word) == 0;
}

bool phrase_contains(const Phrase *phrase, const char *symbol)
{
    for (size_t i = 0; i < phrase->count; i++)
        if (token_is(&phrase->tokens[i], symbol))
            return true;
    return false;
}

bool phrase_looks_formal(const Phrase *phrase)
{
    for (size_t i = 0; i < phrase->count; i++)
        if (token_is_comparison(&phrase->tokens[i]))
            return true;
    return phrase->is_bracketed || phrase_contains(phrase, "[") || phrase_contains(phrase, "]") ||
           phrase_contains(phrase, ":=");
}

bool token_is_label_name(const Token *token)
{
    return token->kind == TOKEN_WORD ||
           (token->kind == TOKEN_QUOTED && !name_is_word(token->value));
}

static bool is_declared(const SpecReader *reader, const char *name)
{
    return map_get(&reader->variable_by_name, name) != NONE || scope_find(&reader->scope, name);
}

/* `self` as an operand, or the agent in `s in Slave:`. */
static bool names_sessions(const SpecReader *reader, const Phrase *phrase, size_t index)
{
    const Token *token = &phrase->tokens[index];
    if (!reader->spec->has_community)
        return false;
    if (token_is(token, "self"))
        return token[1].kind == TOKEN_SYMBOL
                   ? !token_is(token + 1, "-") || token[2].kind != TOKEN_WORD
                   : index > 0 && token[-1].kind == TOKEN_SYMBOL;
    return index > 0 && token_is(token - 1, "in") && token_is_name(token) &&
           token_is(token + 1, ":") &&
           agents_is_replicated(reader, map_get(&reader->agent_by_name, token->value));
}

const Token *phrase_declared_name(const SpecReader *reader, const Phrase *phrase)
{
    if (phrase->count == 1 && phrase->tokens->kind == TOKEN_QUOTED)
        return nullptr;
    for (size_t i = 0; i < phrase->count; i++) {
        const Token *token = &phrase->tokens[i];
        if ((token_is_label_name(token) && is_declared(reader, token->value)) ||
            names_sessions(reader, phrase, i))
            return token;
    }
    return nullptr;
}

typedef struct {
    SpecReader *reader;
    const Phrase *phrase;
    PhraseReading *reading;
} Attempt;

static void run_attempt(void *context)
{
    const Attempt *attempt = context;
    attempt->reading(attempt->reader, attempt->phrase);
}

bool phrase_reads_as(SpecReader *reader, const Phrase *phrase, PhraseReading *reading)
{
    Budget *budget = arena_budget(reader->arena);
    Diagnostics *reported = reader->diagnostics;
    Diagnostics unreported = {.arena = arena_new(reader->arena)};
    reader->diagnostics = reader->scope.diagnostics = &unreported;
    Stop stop = budget_try(budget, run_attempt, &(Attempt){reader, phrase, reading});
    reader->diagnostics = reader->scope.diagnostics = reported;
    scope_recover(&reader->scope);
    arena_free(unreported.arena);
    if (stop != STOP_NONE && stop != STOP_BAD_INPUT)
        budget_stop(budget, stop);
    return stop == STOP_NONE;
}

bool name_is_near_miss(const char *word, const char *name)
{
    enum { SHORTEST_NAME = 4 };
    return string_one_edit_apart(word, name) && *utf8_skip(name, SHORTEST_NAME - 1);
}

void fail_near_miss(const SpecReader *reader, const Token *word, const char *name)
{
    diagnostics_fail(reader->diagnostics, word->position,
                     string_format(reader->arena,
                                   "did you mean `%s`? If this is prose, put it in "
                                   "double quotes",
                                   name),
                     "`%s` is not declared, but is one edit from a name that is", word->text);
}

/* The variable, constant or define that a word with no meaning of its own nearly spells. */
static const char *nearly_spelt(const SpecReader *reader, const Token *word)
{
    if (word->kind != TOKEN_WORD || token_is_reserved(word) || is_declared(reader, word->value) ||
        map_get(&reader->value_names, word->value) != NONE ||
        (token_is(word + 1, ".") && map_get(&reader->agent_by_name, word->value) != NONE))
        return nullptr;
    for (size_t i = 0; i < reader->variables.count; i++)
        if (name_is_near_miss(word->value, reader->variables.items[i].name->value))
            return reader->variables.items[i].name->value;
    for (size_t i = 0; i < reader->scope.definitions.count; i++)
        if (name_is_near_miss(word->value, reader->scope.definitions.items[i].name->value))
            return reader->scope.definitions.items[i].name->value;
    return nullptr;
}

void phrase_refuse_near_miss(SpecReader *reader, const Phrase *phrase, PhraseReading *reading)
{
    Phrase mended = *phrase;
    size_t first = NONE;
    for (size_t i = 0; i < phrase->count; i++) {
        budget_poll(arena_budget(reader->arena));
        const char *name = nearly_spelt(reader, &phrase->tokens[i]);
        if (!name)
            continue;
        if (first == NONE) {
            first = i;
            mended.tokens =
                arena_copy(reader->arena, phrase->tokens, phrase->count + 1, sizeof(Token));
        }
        mended.tokens[i].value = name;
    }
    if (first != NONE && phrase_reads_as(reader, &mended, reading))
        fail_near_miss(reader, &phrase->tokens[first], mended.tokens[first].value);
}

void require_present_state(const SpecReader *reader, const Syntax *syntax, const Expr *expr)
{
    if (expr->uses & USES_MODALITY)
        diagnostics_fail(
            reader->diagnostics, syntax->first->position,
            "record what has happened in a variable, and test that",
            "a label can read variables, but not actions, commitments, time or knowledge");
}

void record_reading(const SpecReader *reader, const LabelLine *lines, size_t count,
                    const char *reading)
{
    Reading entry = {lines[0].position, lines[0].text, reading};
    if (count > 1) {
        Text text = {.arena = reader->arena};
        for (size_t i = 0; i < count; i++)
            text_addf(&text, "%s%s", i ? " " : "", lines[i].text);
        entry.text = text_string(&text);
    }
    LIST_PUSH(reader->arena, &reader->spec->readings, entry);
}
