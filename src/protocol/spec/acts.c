/* The kinds of act, and the lines of actions that perform them: `Accept join`. */
#include "protocol/spec/phrase.h"

static const ActKind BUILT_IN[] = {
    [ACT_CREATE] = {.name = "Create", .by_debtor = true},
    [ACT_ACCEPT] = {.name = "Accept", .by_debtor = true, .by_creditor = true},
    [ACT_WITHDRAW] = {.name = "Withdraw", .by_debtor = true},
    [ACT_RELEASE] = {.name = "Release", .by_creditor = true},
    [ACT_DELEGATE] = {.name = "Delegate", .by_debtor = true},
    [ACT_ASSIGN] = {.name = "Assign", .by_creditor = true},
    {.name = "Refuse", .by_debtor = true, .by_creditor = true},
    {.name = "Defend", .by_debtor = true, .by_creditor = true},
    {.name = "Challenge", .by_debtor = true, .by_creditor = true},
    {.name = "Justify", .by_debtor = true, .by_creditor = true},
    {.name = "Attack", .by_debtor = true, .by_creditor = true},
};

size_t acts_find_kind(const SpecReader *reader, const char *name)
{
    return map_get(&reader->act_kind_by_name, string_lower_case(reader->arena, name));
}

static size_t add_kind(SpecReader *reader, ActKind kind)
{
    size_t index = acts_find_kind(reader, kind.name);
    if (index != NONE)
        return index;
    map_put(reader->arena, &reader->act_kind_by_name, string_lower_case(reader->arena, kind.name),
            reader->act_kinds.count);
    LIST_PUSH(reader->arena, &reader->act_kinds, kind);
    return reader->act_kinds.count - 1;
}

void acts_declare(SpecReader *reader)
{
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++)
        add_kind(reader, BUILT_IN[i]);
    for (size_t i = 0; i < reader->acts.count; i++) {
        const DeclaredAct *act = &reader->acts.items[i];
        scope_require_unreserved(&reader->scope, act->name);
        size_t kind = add_kind(
            reader, (ActKind){.name = act->name->value, .by_debtor = true, .by_creditor = true});
        for (size_t j = 0; j < act->third_parties.count; j++)
            LIST_PUSH(reader->arena, &reader->act_kinds.items[kind].third_parties,
                      agents_require(reader, act->third_parties.items[j]));
    }
}

/* The names in `act commitment [to heir]`, where parentheses and a comma may stand in. */
typedef struct {
    const Token *act;
    const Token *commitment;
    const Token *heir;
} ActWords;

static bool split_act(const Phrase *phrase, ActWords *words)
{
    const Token *next = phrase->tokens;
    if (!token_is_label_name(next))
        return false;
    *words = (ActWords){.act = next++};
    bool is_enclosed = token_is(next, "(");
    next += is_enclosed;
    if (!token_is_label_name(next))
        return false;
    words->commitment = next++;
    if ((token_is(next, "to") || token_is(next, "To") || token_is(next, ",")) &&
        token_is_label_name(next + 1)) {
        words->heir = next + 1;
        next += 2;
    }
    return (!is_enclosed || token_is(next++, ")")) && next->kind == TOKEN_END;
}

static size_t nearest_kind(const SpecReader *reader, const Token *word)
{
    size_t kind = acts_find_kind(reader, word->value);
    const char *lower = string_lower_case(reader->arena, word->value);
    for (size_t i = 0; kind == NONE && i < reader->act_kinds.count; i++)
        if (name_is_near_miss(lower,
                              string_lower_case(reader->arena, reader->act_kinds.items[i].name)))
            kind = i;
    return kind;
}

static size_t nearest_commitment(const SpecReader *reader, const Token *word)
{
    size_t commitment = map_get(&reader->commitment_by_name, word->value);
    for (size_t i = 0; commitment == NONE && i < reader->spec->commitments.count; i++)
        if (name_is_near_miss(word->value, reader->spec->commitments.items[i].name))
            commitment = i;
    return commitment;
}

static bool passes_on(size_t kind)
{
    return kind == ACT_DELEGATE || kind == ACT_ASSIGN;
}

static void make(SpecReader *reader, size_t node, size_t commitment)
{
    IndexList *creators = &reader->commitments.items[commitment].creators;
    if (creators->count && creators->items[creators->count - 1] == node)
        return;
    LIST_PUSH(reader->arena, creators, node);
    Assignment made = {reader->spec->commitments.items[commitment].made, nullptr, expr_bool(true)};
    LIST_PUSH(reader->arena, &reader->spec->nodes[node].assignments, made);
}

static size_t require_heir(SpecReader *reader, const ActWords *words, size_t commitment)
{
    const char *hint =
        string_format(reader->arena,
                      "write `%s %s to d`, where d is the declared commitment that takes its place",
                      words->act->text, words->commitment->text);
    if (!words->heir)
        diagnostics_fail(reader->diagnostics, token_end(words->commitment), hint,
                         "`%s` needs a second commitment", words->act->text);
    size_t heir = commitments_find(reader, words->heir, hint);
    if (heir == commitment)
        diagnostics_fail(reader->diagnostics, words->heir->position, hint,
                         "a commitment cannot take its own place");
    return heir;
}

static void record_act(SpecReader *reader, size_t node, size_t kind, size_t commitment)
{
    Spec *spec = reader->spec;
    LIST_PUSH(reader->arena, &reader->commitments.items[commitment].acts, spec->acts.count);
    LIST_PUSH(reader->arena, &reader->kind_of_act, kind);
    LIST_PUSH(reader->arena, &reader->act_kinds.items[kind].nodes, node);
    LIST_PUSH(reader->arena, &spec->acts,
              (Act){node, reader->act_kinds.items[kind].name, commitment});
    if (kind == ACT_CREATE)
        make(reader, node, commitment);
}

/* Prose by the rules, but probably not by intent: `Accept(Slave, join)`, `Accept JOIN`. */
static void warn_of_lookalike(const SpecReader *reader, const Phrase *phrase)
{
    const Token *act = phrase->tokens;
    if (phrase->count < 2 || act->kind != TOKEN_WORD || acts_find_kind(reader, act->value) == NONE)
        return;
    bool is_call = token_is(act + 1, "(");
    for (size_t i = 1; i < phrase->count; i++) {
        const Token *word = &phrase->tokens[i];
        if (word->kind != TOKEN_WORD || (!is_call && (i > 1 || word[1].kind == TOKEN_WORD)))
            continue;
        const char *name = word->value;
        if (map_get(&reader->commitment_by_name, name) == NONE)
            name = string_lower_case(reader->arena, name);
        if (map_get(&reader->commitment_by_name, name) != NONE)
            diagnostics_warn(reader->diagnostics, act->position,
                             string_format(reader->arena,
                                           "for the act, write `%s %s` on a line of "
                                           "its own; for prose, use double quotes",
                                           act->text, name),
                             "this line is read as prose, not as an act");
    }
}

bool acts_read_line(SpecReader *reader, size_t node, const LabelLine *line)
{
    Phrase phrase = phrase_of(reader, line, 1);
    ActWords words = {};
    size_t kind = split_act(&phrase, &words) ? nearest_kind(reader, words.act) : NONE;
    size_t commitment = kind == NONE || (words.heir && !passes_on(kind))
                            ? NONE
                            : nearest_commitment(reader, words.commitment);
    if (commitment == NONE) {
        warn_of_lookalike(reader, &phrase);
        return false;
    }
    const char *act = reader->act_kinds.items[kind].name;
    const Commitment *commitments = reader->spec->commitments.items;
    if (acts_find_kind(reader, words.act->value) == NONE)
        fail_near_miss(reader, words.act, act);
    if (!string_equal(words.commitment->value, commitments[commitment].name))
        fail_near_miss(reader, words.commitment, commitments[commitment].name);
    record_act(reader, node, kind, commitment);
    const char *reading = string_format(reader->arena, "act: %s by %s on commitment %s", act,
                                        agents_name(reader, reader->spec->nodes[node].agent),
                                        commitments[commitment].name);
    if (passes_on(kind)) {
        size_t heir = require_heir(reader, &words, commitment);
        make(reader, node, heir);
        reading =
            string_format(reader->arena, "%s, which creates %s", reading, commitments[heir].name);
    }
    record_reading(reader, line, 1, reading);
    return true;
}
