/* The languages of MCMAS's relatives. Their words are ordinary names in ISPL, so they are looked
 * for only once a file has failed to parse. */
#include "ispl/parser.h"

static const char *const commitment_operators[] = {"C",   "Fu",  "WCC", "SCC", "FuW",
                                                   "FuS", "CaS", "ReS", "DeS", "AsS"};
static const char *const trust_operators[] = {"Tr", "Tp", "Tc"};

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(name, names[i]))
            return true;
    return false;
}

static const char *dialect_of_name(const char *name, WordKind before, WordKind after)
{
    bool starts_line = before == WORD_SEMICOLON || before == WORD_FORMULAE;
    if (after == WORD_OPEN && is_among(name, commitment_operators, COUNT_OF(commitment_operators)))
        return "a commitment operator of MCMAS-C, MCMAS+ or MCMAS-SC";
    if (after == WORD_OPEN && is_among(name, trust_operators, COUNT_OF(trust_operators)))
        return "a trust operator of MCMAS-T or MCMAS-G";
    if (string_equal(name, "StrType") && before == WORD_END)
        return "a strategy type of MCMAS-ACGS";
    if (string_equal(name, "Formulae_ast"))
        return "an ATL* section of MCMAS-ACGS";
    if (string_equal(name, "LDL") && starts_line && after != WORD_SEMICOLON)
        return "linear dynamic logic, from MCMAS-LDLK";
    return nullptr;
}

static const char *dialect_at(const Words *words, const Word *word)
{
    const char *text = words->source->text + word->offset;
    if (string_starts_with(text, "<<") || string_starts_with(text, "[["))
        return "a strategy quantifier of MCMAS-SLK or MCMAS-SL[1G]";
    return word->kind == WORD_NAME
               ? dialect_of_name(ispl_name(words, word), word[-1].kind, word[1].kind)
               : nullptr;
}

void ispl_refuse_dialect(const Words *words, Diagnostics *diagnostics)
{
    for (size_t i = 1; i + 1 < words->words.count; i++) {
        const Word *word = &words->words.items[i];
        const char *dialect = dialect_at(words, word);
        if (dialect)
            diagnostics_fail(diagnostics, ispl_position(words, word),
                             "troth reads the ISPL of MCMAS 1.3.0; remove what the dialect adds",
                             "this is %s, a dialect that troth does not read", dialect);
    }
}
