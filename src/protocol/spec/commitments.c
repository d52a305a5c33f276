/* What the logic says of commitments, written out with steps and past operators. */
#include "protocol/spec/reader.h"

void commitments_declare(SpecReader *reader)
{
    for (size_t i = 0; i < reader->commitments.count; i++) {
        const DeclaredCommitment *declared = &reader->commitments.items[i];
        const Token *name = declared->content.name;
        size_t earlier = map_get(&reader->commitment_by_name, name->value);
        if (earlier != NONE)
            scope_fail_repeated(&reader->scope, name,
                                reader->commitments.items[earlier].content.name);
        map_put(reader->arena, &reader->commitment_by_name, name->value, i);
        Commitment commitment = {.name = name->value};
        commitment.debtor = agents_require(reader, declared->debtor);
        commitment.creditor = agents_require(reader, declared->creditor);
        commitment.content_text = syntax_text(reader->arena, declared->content.body);
        LIST_PUSH(reader->arena, &reader->spec->commitments, commitment);
    }
}

size_t commitments_find(const SpecReader *reader, const Token *name, const char *hint)
{
    size_t commitment = map_get(&reader->commitment_by_name, name->value);
    if (commitment != NONE)
        return commitment;
    StringList names = {};
    for (size_t i = 0; i < reader->commitments.count; i++)
        LIST_PUSH(reader->arena, &names, reader->commitments.items[i].content.name->text);
    scope_fail_unknown(&reader->scope, name, "commitment", names, hint);
}

static const Expr *expand(SpecReader *reader, Definition *definition)
{
    return scope_require_type(&reader->scope, definition->body,
                              scope_expand(&reader->scope, definition), TYPE_BOOL);
}

const Expr *commitments_content(SpecReader *reader, size_t commitment)
{
    Definition *content = &reader->commitments.items[commitment].content;
    if (content->is_expanding)
        diagnostics_fail(reader->diagnostics, content->name->position,
                         "`PC`, and an act with arguments, depend on the content; in it, name the "
                         "act alone, as in `F Accept`",
                         "`%s` depends on itself", content->name->text);
    return expand(reader, content);
}

const Expr *commitments_made(const SpecReader *reader, size_t commitment)
{
    return variables_term(reader, reader->spec->commitments.items[commitment].made).expr;
}

static bool is_per_session(const SpecReader *reader, size_t commitment)
{
    const Spec *spec = reader->spec;
    return spec->base.variables.items[spec->commitments.items[commitment].made].per_session;
}

static const Expr *written(const SpecReader *reader, const char *word, size_t commitment,
                           const Expr *meaning)
{
    const Token *name = reader->commitments.items[commitment].content.name;
    return expr_written(reader->arena, string_format(reader->arena, "%s(%s)", word, name->text),
                        name->position, meaning);
}

/* Appends the nodes at which `agent`, or anyone if that is NONE, performs an act. */
static void add_performers(const SpecReader *reader, size_t commitment, size_t kind, size_t agent,
                           IndexList *nodes)
{
    IndexList acts = reader->commitments.items[commitment].acts;
    for (size_t i = 0; i < acts.count; i++) {
        size_t node = reader->spec->acts.items[acts.items[i]].node;
        if (reader->kind_of_act.items[acts.items[i]] == kind &&
            (agent == NONE || reader->spec->nodes[node].agent == agent))
            LIST_PUSH(reader->arena, nodes, node);
    }
}

/* Every session acts on the one copy of a commitment that is shared. */
const Expr *commitments_step(const SpecReader *reader, size_t commitment, IndexList nodes)
{
    return vocabulary_step(reader, nodes, is_per_session(reader, commitment));
}

static const Expr *act_step(const SpecReader *reader, size_t commitment, size_t kind, size_t agent)
{
    IndexList nodes = {};
    add_performers(reader, commitment, kind, agent, &nodes);
    return vocabulary_step(
        reader, nodes, is_per_session(reader, commitment) || agents_is_replicated(reader, agent));
}

const Expr *commitments_holds(SpecReader *reader, size_t commitment)
{
    const Expr *possible = scope_quantify_paths(&reader->scope, EXPR_SOME_PATH,
                                                commitments_content(reader, commitment));
    return expr_binary(reader->arena, EXPR_AND, commitments_made(reader, commitment), possible);
}

const Expr *commitments_act(SpecReader *reader, size_t commitment, size_t kind, size_t agent)
{
    const Expr *step = act_step(reader, commitment, kind, agent);
    if (kind == ACT_CREATE)
        return step;
    const Expr *holds = written(reader, "PC", commitment, commitments_holds(reader, commitment));
    const Expr *meaning =
        expr_binary(reader->arena, EXPR_AND, step, expr_unary(reader->arena, EXPR_ONCE, holds));
    return expr_make(reader->arena, (Expr){.kind = EXPR_WRITTEN,
                                           .id = WRITTEN_ACT,
                                           .count = 1,
                                           .operands = &meaning,
                                           .text = reader->act_kinds.items[kind].name});
}

/* Some earlier step met `start`, and `meanwhile` has held in every state since, until this one. */
static const Expr *ever_since(Arena *arena, const Expr *meanwhile, const Expr *start)
{
    return expr_unary(arena, EXPR_PREVIOUSLY, expr_binary(arena, EXPR_SINCE, meanwhile, start));
}

static const Expr *creation(const SpecReader *reader, size_t commitment)
{
    return commitments_step(reader, commitment, reader->commitments.items[commitment].creators);
}

static const Expr *trigger(SpecReader *reader, size_t commitment)
{
    Definition *when = &reader->commitments.items[commitment].when;
    if (when->body)
        return expand(reader, when);
    size_t creditor = reader->spec->commitments.items[commitment].creditor;
    return expr_unary(reader->arena, EXPR_PREVIOUSLY,
                      act_step(reader, commitment, ACT_ACCEPT, creditor));
}

const Expr *commitments_binds(SpecReader *reader, size_t commitment)
{
    Arena *arena = reader->arena;
    const Expr *waits = expr_not(arena, trigger(reader, commitment));
    const Expr *withdrawal = act_step(reader, commitment, ACT_WITHDRAW, NONE);
    if (withdrawal->ids.count)
        waits = expr_and(arena, waits, expr_not(arena, withdrawal));
    return expr_binary(arena, EXPR_AND, trigger(reader, commitment),
                       ever_since(arena, waits, creation(reader, commitment)));
}

/* An excuse counts from the latest Create on, whether it comes before the binding or after. */
const Expr *commitments_honoured(SpecReader *reader, size_t commitment)
{
    Arena *arena = reader->arena;
    IndexList nodes = {};
    for (size_t kind = ACT_RELEASE; kind <= ACT_ASSIGN; kind++)
        add_performers(reader, commitment, kind, NONE, &nodes);
    const Expr *content = commitments_content(reader, commitment);
    if (nodes.count == 0)
        return content;
    const Expr *excuse = commitments_step(reader, commitment, nodes);
    const Expr *ways[] = {ever_since(arena, expr_not(arena, creation(reader, commitment)), excuse),
                          content, expr_unary(arena, EXPR_EVENTUALLY, excuse)};
    return expr_any(arena, ways, COUNT_OF(ways));
}

const Expr *commitments_written_binds(SpecReader *reader, size_t commitment)
{
    return written(reader, "binds", commitment, commitments_binds(reader, commitment));
}

static const Expr *binds_and(SpecReader *reader, size_t commitment, const Expr *outcome)
{
    return expr_binary(reader->arena, EXPR_AND, commitments_written_binds(reader, commitment),
                       outcome);
}

const Expr *commitments_violated(SpecReader *reader, size_t commitment)
{
    return binds_and(reader, commitment,
                     expr_not(reader->arena, commitments_honoured(reader, commitment)));
}

const Expr *commitments_fulfilled(SpecReader *reader, size_t commitment)
{
    return binds_and(reader, commitment, commitments_content(reader, commitment));
}
