/* The claims of `commitments-well-used` and `commitments-kept`. */
#include "protocol/spec/reader.h"

static void claim_never(SpecReader *reader, const Act *act, const Expr *condition, const char *why)
{
    size_t agent = reader->spec->nodes[act->node].agent;
    Claim claim = {.kind = CLAIM_NEVER, .formula = condition, .node = act->node, .agent = agent};
    claim.position = reader->graph->nodes.items[act->node].position;
    claim.failure =
        string_format(reader->arena, "%s performs %s on %s%s", agents_name(reader, agent),
                      act->name, reader->spec->commitments.items[act->commitment].name, why);
    LIST_PUSH(reader->arena, &reader->spec->commitments_well_used.claims, claim);
}

/* Why the act's agent may not perform it; nullptr if it may. */
static const char *objection(const SpecReader *reader, const Act *act, const ActKind *kind)
{
    const Commitment *commitment = &reader->spec->commitments.items[act->commitment];
    size_t agent = reader->spec->nodes[act->node].agent;
    if ((kind->by_debtor && agent == commitment->debtor) ||
        (kind->by_creditor && agent == commitment->creditor) ||
        index_list_find(&kind->third_parties, agent) != NONE)
        return nullptr;
    if (kind->by_debtor && kind->by_creditor)
        return ", but is neither its debtor nor its creditor";
    return string_format(
        reader->arena, ", which only its %s, %s, may do", kind->by_debtor ? "debtor" : "creditor",
        agents_name(reader, kind->by_debtor ? commitment->debtor : commitment->creditor));
}

static void require_well_used(SpecReader *reader, size_t index)
{
    Arena *arena = reader->arena;
    const Act *act = &reader->spec->acts.items[index];
    size_t kind = reader->kind_of_act.items[index];
    IndexList node = {};
    LIST_PUSH(arena, &node, act->node);
    const Expr *step = commitments_step(reader, act->commitment, node);
    const char *why = objection(reader, act, &reader->act_kinds.items[kind]);
    if (why)
        claim_never(reader, act, step, why);
    else if (kind != ACT_CREATE)
        claim_never(
            reader, act,
            expr_and(arena, step, expr_not(arena, commitments_made(reader, act->commitment))),
            " before it is created");
}

/* The commitment after `else`, or NONE. A circle of them would excuse every violation. */
static size_t remedy_of(const SpecReader *reader, size_t index)
{
    const DeclaredCommitment *declared = reader->commitments.items;
    const char *hint = "after `else`, name the commitment that makes up for a violation";
    const Token *name = declared[index].remedy;
    for (size_t steps = 0; name; steps++) {
        if (steps == reader->commitments.count)
            diagnostics_fail(reader->diagnostics, declared[index].remedy->position,
                             "the last remedy must have no `else`",
                             "these remedies go round in a circle");
        name = declared[commitments_find(reader, name, hint)].remedy;
    }
    return declared[index].remedy ? commitments_find(reader, declared[index].remedy, hint) : NONE;
}

static void require_kept(SpecReader *reader, size_t index)
{
    Arena *arena = reader->arena;
    Commitment *commitment = &reader->spec->commitments.items[index];
    const Expr *binds = commitment->binds = commitments_written_binds(reader, index);
    const Expr *honoured = commitment->honoured = commitments_honoured(reader, index);
    commitment->content = commitments_content(reader, index);
    size_t remedy = remedy_of(reader, index);
    if (remedy != NONE)
        honoured =
            expr_or(arena, honoured,
                    expr_unary(arena, EXPR_EVENTUALLY, commitments_written_binds(reader, remedy)));
    const Expr *kept = expr_binary(arena, EXPR_IMPLIES, binds, honoured);
    Claim claim = {.kind = CLAIM_HOLDS, .node = NONE, .agent = commitment->debtor};
    claim.formula =
        scope_quantify_paths(&reader->scope, EXPR_ALL_PATHS, expr_unary(arena, EXPR_ALWAYS, kept));
    claim.position = binds->position;
    claim.failure = string_format(
        arena, "%s violates its commitment %s to %s: %s", agents_name(reader, commitment->debtor),
        commitment->name, agents_name(reader, commitment->creditor), commitment->content_text);
    if (remedy != NONE)
        claim.failure = string_format(arena, "%s, and %s does not bind in its place", claim.failure,
                                      reader->spec->commitments.items[remedy].name);
    LIST_PUSH(arena, &reader->spec->commitments_kept.claims, claim);
}

void checks_add(SpecReader *reader)
{
    Spec *spec = reader->spec;
    spec->commitments_well_used =
        (Requirement){.name = "commitments-well-used", .kind = REQUIREMENT_CHECK};
    spec->commitments_kept = (Requirement){.name = "commitments-kept", .kind = REQUIREMENT_CHECK};
    for (size_t i = 0; i < spec->acts.count; i++)
        require_well_used(reader, i);
    for (size_t i = 0; i < spec->commitments.count; i++)
        require_kept(reader, i);
}
