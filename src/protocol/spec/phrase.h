/* A label's text as tokens, and the tests that tell a guard or an effect from prose. */
#ifndef TROTH_PROTOCOL_SPEC_PHRASE_H
#define TROTH_PROTOCOL_SPEC_PHRASE_H

#include "protocol/spec/reader.h"

typedef struct {
    Token *tokens; /* followed by a TOKEN_END */
    size_t count;
    bool is_bracketed; /* phrase_unwrap removed brackets */
} Phrase;

/* `count` is at least 1. */
Phrase phrase_of(const SpecReader *reader, const LabelLine *lines, size_t count);
/* Removes a closing `?`, and brackets around the whole. */
void phrase_unwrap(Phrase *phrase);
Parser phrase_parser(const SpecReader *reader, const Phrase *phrase);

/* Whether it is this one word, in any case. */
bool phrase_is_word(const Phrase *phrase, const char *word);
bool phrase_contains(const Phrase *phrase, const char *symbol);
/* Whether it has brackets, a comparison or `:=`. */
bool phrase_looks_formal(const Phrase *phrase);
/* The first name of a variable, a constant, a define or a session; nullptr if there is none. */
const Token *phrase_declared_name(const SpecReader *reader, const Phrase *phrase);

/* Reads a phrase as one kind of thing, or refuses it. */
typedef void PhraseReading(SpecReader *reader, const Phrase *phrase);
/* Whether `reading` accepts the phrase. Nothing is reported. */
bool phrase_reads_as(SpecReader *reader, const Phrase *phrase, PhraseReading *reading);
/* Refuses a phrase that `reading` would accept if the names that it nearly spells were mended. */
void phrase_refuse_near_miss(SpecReader *reader, const Phrase *phrase, PhraseReading *reading);

/* Whether a token can stand for a name in a label, where quotes otherwise mean prose. */
bool token_is_label_name(const Token *token);
/* Whether `word` is one edit from `name`, and that is long enough for this to be a slip. */
bool name_is_near_miss(const char *word, const char *name);
[[noreturn]] void fail_near_miss(const SpecReader *reader, const Token *word, const char *name);

/* Refuses a guard or an effect's value that is not about the present state alone. */
void require_present_state(const SpecReader *reader, const Syntax *syntax, const Expr *expr);

/* Adds a line to `--explain`. */
void record_reading(const SpecReader *reader, const LabelLine *lines, size_t count,
                    const char *reading);

#endif
