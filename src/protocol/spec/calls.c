/* The forms that take a commitment: PC, binds, violated, fulfilled and action formulae. */
#include "logic/same.h"
#include "protocol/spec/reader.h"

/* An index on any argument picks the session that the whole atom is about. */
typedef struct {
    SpecReader *reader;
    const Syntax *index;
} Call;

static const Token *argument_name(Call *call, const Syntax *argument, const char *what)
{
    SpecReader *reader = call->reader;
    if (argument->kind != SYNTAX_NAME || argument->owner || argument->is_call)
        diagnostics_fail(reader->diagnostics, argument->first->position,
                         "as in `Accept(Slave, join)`, `PC(join)` or `binds(join)`", "expected %s",
                         what);
    if (argument->index && call->index &&
        !expr_same(scope_session(&reader->scope, argument->index),
                   scope_session(&reader->scope, call->index)))
        diagnostics_fail(reader->diagnostics, argument->index->first->position,
                         "an agent acts only on its own session's commitments",
                         "these indexes differ");
    if (argument->index)
        call->index = argument->index;
    return argument->name;
}

static size_t agent_argument(Call *call, const Syntax *argument)
{
    argument = scope_spell_out_agent(&call->reader->scope, argument);
    size_t agent = agents_require(call->reader, argument_name(call, argument, "an agent"));
    if (argument->index && !agents_is_replicated(call->reader, agent))
        diagnostics_fail(call->reader->diagnostics, argument->index->first->position,
                         "remove the index", "`%s` is not a replicated agent",
                         argument->name->text);
    return agent;
}

static size_t named_commitment(Call *call, const Syntax *argument)
{
    const Token *name = argument_name(call, argument, "a commitment's name");
    bool is_agent = map_get(&call->reader->agent_by_name, name->value) != NONE;
    return commitments_find(call->reader, name,
                            is_agent
                                ? "the commitment comes last, as in `Accept(Slave, join)`"
                                : "declare it: `commitment join = PC(Master, Slave, F joined)`");
}

/* The argument of `PC(debtor, creditor, [name,] content)` that disagrees with a declaration. */
static const Syntax *disagreement(Call *call, const Syntax *full, size_t index)
{
    SpecReader *reader = call->reader;
    const Commitment *commitment = &reader->spec->commitments.items[index];
    const Syntax *const *arguments = full->operands.items;
    if (agent_argument(call, arguments[0]) != commitment->debtor)
        return arguments[0];
    if (agent_argument(call, arguments[1]) != commitment->creditor)
        return arguments[1];
    const Syntax *content = arguments[full->operands.count - 1];
    const Expr *given = scope_formula(&reader->scope, content);
    const Expr *declared = commitments_content(reader, index);
    if (call->index) {
        const Expr *session = scope_session(&reader->scope, call->index);
        given = expr_in_session(reader->arena, given, session);
        declared = expr_in_session(reader->arena, declared, session);
    }
    return expr_same(given, declared) ? nullptr : content;
}

static size_t commitment_in_full(Call *call, const Syntax *full)
{
    SpecReader *reader = call->reader;
    size_t index = named_commitment(call, full->operands.items[2]);
    const Syntax *wrong = disagreement(call, full, index);
    const DeclaredCommitment *declared = &reader->commitments.items[index];
    if (wrong)
        diagnostics_fail(
            reader->diagnostics, wrong->first->position,
            string_format(
                reader->arena, "write `PC(%s, %s, %s, %s)`, or just `PC(%s)`",
                declared->debtor->text, declared->creditor->text, declared->content.name->text,
                reader->spec->commitments.items[index].content_text, declared->content.name->text),
            "`%s` disagrees with the declaration of `%s`", syntax_text(reader->arena, wrong),
            declared->content.name->text);
    return index;
}

static bool is_call_of(const Syntax *syntax, const char *word)
{
    return syntax->kind == SYNTAX_NAME && syntax->is_call && !syntax->owner &&
           token_is(syntax->name, word);
}

/* A commitment's name, or `PC(...)` in either form. */
static size_t commitment_argument(Call *call, const Syntax *argument)
{
    if (!is_call_of(argument, "PC"))
        return named_commitment(call, argument);
    if (argument->operands.count == 4)
        return commitment_in_full(call, argument);
    if (argument->operands.count != 1)
        diagnostics_fail(call->reader->diagnostics, argument->first->position,
                         "write `PC(name)` or `PC(debtor, creditor, name, content)`",
                         "in a formula, `PC` needs the commitment's name");
    return named_commitment(call, argument->operands.items[0]);
}

/* As commitment_argument, and with the index of `PC(join)[s]`. */
static size_t inner_commitment(Call *call, const Syntax *argument)
{
    if (is_call_of(argument, "PC")) {
        Syntax name = *argument;
        name.is_call = false;
        argument_name(call, &name, "a commitment");
    }
    return commitment_argument(call, argument);
}

static const Expr *action_formula(Call *call, const Syntax *syntax, size_t kind)
{
    size_t count = syntax->operands.count;
    if (count > 2)
        diagnostics_fail(call->reader->diagnostics, syntax->operands.items[2]->first->position,
                         "as in `Accept(Slave, join)`", "an act takes an agent and one commitment");
    size_t agent = count == 2 ? agent_argument(call, syntax->operands.items[0]) : NONE;
    return commitments_act(call->reader, inner_commitment(call, syntax->operands.items[count - 1]),
                           kind, agent);
}

static const Expr *unindexed_formula(Call *call, const Syntax *syntax)
{
    static const struct {
        const char *word;
        const Expr *(*meaning)(SpecReader *reader, size_t commitment);
    } STATUSES[] = {{"binds", commitments_binds},
                    {"violated", commitments_violated},
                    {"fulfilled", commitments_fulfilled}};
    SpecReader *reader = call->reader;
    if (is_call_of(syntax, "PC"))
        return commitments_holds(reader, commitment_argument(call, syntax));
    for (size_t i = 0; i < COUNT_OF(STATUSES); i++) {
        if (!is_call_of(syntax, STATUSES[i].word))
            continue;
        if (syntax->operands.count > 1)
            diagnostics_fail(reader->diagnostics, syntax->operands.items[1]->first->position,
                             "give only the commitment's name", "`%s` takes one commitment",
                             STATUSES[i].word);
        return STATUSES[i].meaning(reader, inner_commitment(call, syntax->operands.items[0]));
    }
    size_t kind = syntax->owner ? NONE : acts_find_kind(reader, syntax->name->value);
    return kind == NONE ? nullptr : action_formula(call, syntax, kind);
}

const Expr *calls_formula(SpecReader *reader, const Syntax *syntax)
{
    Call call = {reader, nullptr};
    const Expr *formula = unindexed_formula(&call, syntax);
    if (!formula || !call.index)
        return formula;
    if (!(formula->uses & USES_SELF))
        diagnostics_fail(reader->diagnostics, call.index->first->position, "remove the index",
                         "this commitment names no replicated agent, so all sessions share it");
    return scope_in_session(&reader->scope, formula, call.index);
}
