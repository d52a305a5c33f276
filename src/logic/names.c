#include "logic/names.h"

#include "logic/operators.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

void scope_require_unreserved(const Scope *scope, const Token *name)
{
    if (token_is_reserved(name))
        diagnostics_fail(scope->diagnostics, name->position, "choose another name",
                         "`%s` is a word of the language", name->text);
}

void scope_recover(Scope *scope)
{
    scope->bindings = nullptr;
    scope->depth = 0;
}

Definition *scope_find(const Scope *scope, const char *name)
{
    size_t index = map_get(&scope->definition_by_name, name);
    return index == NONE ? nullptr : &scope->definitions.items[index];
}

void scope_define(Scope *scope, const Token *name, const Syntax *body, bool is_constant)
{
    scope_require_unreserved(scope, name);
    const Definition *earlier = scope_find(scope, name->value);
    if (earlier)
        scope_fail_repeated(scope, name, earlier->name);
    map_put(scope->arena, &scope->definition_by_name, name->value, scope->definitions.count);
    LIST_PUSH(scope->arena, &scope->definitions,
              (Definition){.name = name, .body = body, .is_constant = is_constant});
}

void scope_check_definitions(Scope *scope)
{
    for (size_t i = 0; i < scope->definitions.count; i++)
        scope_expand(scope, &scope->definitions.items[i]);
}

/* A meaning is kept for the next use unless it holds a quantifier, whose binder must be unique. */
Term scope_expand(Scope *scope, Definition *definition)
{
    if (scope->depth == 0)
        scope->node_count = 0;
    if (definition->known.expr) {
        scope->node_count += definition->node_count;
        return definition->known;
    }
    if (definition->is_expanding)
        diagnostics_fail(scope->diagnostics, definition->name->position,
                         "nothing can be defined in terms of itself", "`%s` depends on itself",
                         definition->name->text);
    Scope before = *scope;
    definition->is_expanding = true;
    scope->bindings = nullptr;
    Term term = definition->is_constant ? (Term){scope_constant(scope, definition->body), nullptr}
                                        : scope_term(scope, definition->body);
    scope->bindings = before.bindings;
    definition->is_expanding = false;
    if (definition->is_constant)
        scope->node_count = before.node_count;
    definition->node_count = scope->node_count - before.node_count;
    if (scope->binder_count == before.binder_count)
        definition->known = term;
    return term;
}

void scope_fail_repeated(const Scope *scope, const Token *name, const Token *earlier)
{
    Position first = earlier->position;
    const char *hint = string_format(scope->arena, "rename one of them; the other is at %s:%u",
                                     first.source ? first.source->path : "line", first.line);
    diagnostics_fail(scope->diagnostics, name->position, hint, "`%s` is declared twice",
                     name->text);
}

static const char *suggestion(const Scope *scope, const Token *name, StringList candidates)
{
    const char *written = name_as_written(scope->arena, name->value);
    const char *best = nullptr;
    for (size_t i = 0; i < candidates.count; i++) {
        const char *candidate = candidates.items[i];
        if (string_equal(candidate, written))
            continue;
        if (strcasecmp(candidate, written) == 0) {
            best = candidate;
            break;
        }
        bool is_its_start = *candidate == '"' && string_starts_with(candidate + 1, name->value);
        bool is_slip = strlen(candidate) > 2 && string_one_edit_apart(candidate, written);
        if (!best && (is_its_start || is_slip))
            best = candidate;
    }
    return best ? string_format(scope->arena, "did you mean `%s`?", best) : nullptr;
}

void scope_fail_unknown(const Scope *scope, const Token *name, const char *what,
                        StringList candidates, const char *other_hint)
{
    const char *hint = suggestion(scope, name, candidates);
    diagnostics_fail(scope->diagnostics, name->position, hint ? hint : other_hint,
                     "unknown %s `%s`", what, name->text);
}

static StringList known_names(Scope *scope)
{
    StringList names = {};
    for (const Binding *binding = scope->bindings; binding; binding = binding->outer)
        LIST_PUSH(scope->arena, &names, binding->name);
    for (size_t i = 0; i < scope->definitions.count; i++)
        LIST_PUSH(scope->arena, &names, scope->definitions.items[i].name->text);
    scope->vocabulary.list_names(scope->vocabulary.context, scope, &names);
    LIST_PUSH(scope->arena, &names, "true");
    LIST_PUSH(scope->arena, &names, "false");
    return names;
}

void names_fail_unknown(Scope *scope, const Syntax *name)
{
    const Vocabulary *vocabulary = &scope->vocabulary;
    const char *hint =
        vocabulary->advise ? vocabulary->advise(vocabulary->context, scope, name) : nullptr;
    if (!hint && token_is_operator_letters(name->name))
        hint = "as an operator it needs a formula after it, and is not for guards or constants";
    if (!hint && name->owner) {
        const char *full =
            string_format(scope->arena, "%s.%s", name->owner->text, name->name->text);
        StringList names = known_names(scope);
        hint = "check the agent's name and the variable's";
        for (size_t i = 0; i < names.count; i++)
            if (string_one_edit_apart(names.items[i], full))
                hint = string_format(scope->arena, "did you mean `%s`?", names.items[i]);
        diagnostics_fail(scope->diagnostics, name->first->position, hint, "unknown name `%s`",
                         full);
    }
    scope_fail_unknown(scope, name->name, "name", hint ? (StringList){} : known_names(scope),
                       hint ? hint : "declare it, or check its spelling against the model");
}

static const Expr *session_number(const Scope *scope, ExprKind kind, size_t binder)
{
    Expr shape = {.kind = kind, .id = binder, .low = 1, .high = (int64_t)scope->session_count};
    return expr_make(scope->arena, shape);
}

static void require_sessions(const Scope *scope, const Syntax *syntax)
{
    if (scope->session_count == 0)
        diagnostics_fail(scope->diagnostics, syntax->first->position,
                         "a diagram has them once a lane is replicated: `agent Slave[3]`",
                         "`%s` names a session, but this model has no sessions",
                         syntax_text(scope->arena, syntax));
}

const Expr *scope_session(Scope *scope, const Syntax *index)
{
    require_sessions(scope, index);
    const Expr *session = scope_require_type(scope, index, scope_term(scope, index), TYPE_INT);
    if (session->uses & USES_MODALITY)
        diagnostics_fail(scope->diagnostics, index->first->position, "use `exists` or `forall`",
                         "an index cannot depend on actions, time or knowledge");
    if (session->kind == EXPR_CONSTANT &&
        (session->low < 1 || session->low > (int64_t)scope->session_count))
        diagnostics_fail(
            scope->diagnostics, index->first->position,
            string_format(scope->arena, "sessions count from 1 to %zu", scope->session_count),
            "there is no session %" PRId64, session->low);
    return session;
}

/* An index that varies is read here and now, and not again at each moment that `expr` looks at. */
const Expr *scope_in_session(Scope *scope, const Expr *expr, const Syntax *index)
{
    Arena *arena = scope->arena;
    const Expr *session = scope_session(scope, index);
    if (!(session->uses & USES_STATE) || !(expr->uses & USES_MODALITY) || expr->type != TYPE_BOOL)
        return expr_in_session(arena, expr, session);
    const Expr *bound = session_number(scope, EXPR_BOUND, scope->binder_count++);
    const Expr *body = expr_binary(arena, EXPR_AND, expr_binary(arena, EXPR_EQUAL, bound, session),
                                   expr_in_session(arena, expr, bound));
    return expr_make(arena,
                     (Expr){.kind = EXPR_EXISTS, .id = bound->id, .count = 1, .operands = &body});
}

static ExprList find_agents(Scope *scope, const Token *name)
{
    ExprList agents = {};
    if (!scope->vocabulary.agents(scope->vocabulary.context, scope, name->value, &agents))
        scope_fail_unknown(scope, name, "agent", known_names(scope),
                           "name one of the model's agents");
    return agents;
}

void names_require_community(Scope *scope, const Token *agent)
{
    ExprList agents = find_agents(scope, agent);
    if (agents.count != 1 || !agents.items[0]->per_session)
        diagnostics_fail(
            scope->diagnostics, agent->position,
            string_format(scope->arena, "in a diagram, declare `agent %s[N]`", agent->text),
            "`%s` is not a replicated agent", agent->text);
}

const Syntax *scope_spell_out_agent(const Scope *scope, const Syntax *agent)
{
    const Binding *binding = syntax_is_plain_name(agent) ? scope->bindings : nullptr;
    while (binding && !string_equal(binding->name, agent->name->value))
        binding = binding->outer;
    if (!binding)
        return agent;
    Syntax *member = arena_copy(scope->arena, agent, 1, sizeof *agent);
    member->name = binding->community;
    member->index = agent;
    return member;
}

static void add_agents(Scope *scope, const Syntax *member, bool means_all, ExprList *agents)
{
    Arena *arena = scope->arena;
    if (member->kind == SYNTAX_GROUP) {
        for (size_t i = 0; i < member->operands.count; i++)
            add_agents(scope, member->operands.items[i], false, agents);
        return;
    }
    member = scope_spell_out_agent(scope, member);
    if (member->kind != SYNTAX_NAME || member->owner || member->is_call)
        diagnostics_fail(scope->diagnostics, member->first->position,
                         "as in `K(Slave, p)` or `GK({Master, Slave[1]}, p)`", "expected an agent");
    if (member->index)
        names_require_community(scope, member->name);
    const Expr *session = nullptr;
    if (member->index ? member->index->kind == SYNTAX_EVERY : means_all)
        session = expr_int(arena, 0);
    else if (member->index)
        session = scope_session(scope, member->index);
    if (session && (session->uses & USES_STATE))
        diagnostics_fail(scope->diagnostics, member->index->first->position,
                         "write `exists s in Slave: s = winner and K(Slave[s], p)`",
                         "who knows cannot depend on a variable");
    ExprList found = find_agents(scope, member->name);
    for (size_t i = 0; i < found.count; i++) {
        Expr agent = *(session ? expr_in_session(arena, found.items[i], session) : found.items[i]);
        if (found.count == 1)
            agent.text = syntax_text(arena, member);
        if (means_all && agent.per_session && !member->index)
            agent.text = string_format(arena, "%s[*]", agent.text);
        LIST_PUSH(arena, agents, expr_make(arena, agent));
    }
}

static const Expr *apply_to_agents(Scope *scope, ExprKind kind, const Expr *formula,
                                   const Syntax *const *members, size_t count, bool means_all)
{
    ExprList operands = {};
    LIST_PUSH(scope->arena, &operands, formula);
    for (size_t i = 0; i < count; i++)
        add_agents(scope, members[i], means_all, &operands);
    return expr_make(scope->arena,
                     (Expr){.kind = kind, .count = operands.count, .operands = operands.items});
}

const Expr *names_coalition(Scope *scope, const Expr *goal, const Syntax *group)
{
    return apply_to_agents(scope, EXPR_CAN_ENFORCE, goal, &group, 1, false);
}

static const Expr *knowledge(Scope *scope, ExprKind kind, const Syntax *call)
{
    size_t count = call->operands.count - 1;
    bool is_single = token_is(call->name, "K");
    if (count == 0)
        diagnostics_fail(scope->diagnostics, call->first->position,
                         string_format(scope->arena, "as in `%s(Slave, p)`", call->name->text),
                         "`%s` takes who knows, and a formula", call->name->text);
    const Expr *formula = scope_formula(scope, call->operands.items[count]);
    const Expr *result = apply_to_agents(scope, kind, formula, call->operands.items, count,
                                         !is_single && count == 1);
    if (is_single && result->count != 2)
        diagnostics_fail(scope->diagnostics, call->first->position,
                         "for a group, write `GK`, `DK` or `GCK`", "`K` takes one agent");
    return result;
}

static const Expr *own_word(Scope *scope, const Syntax *syntax)
{
    const Token *name = syntax->name;
    if (syntax->is_call) {
        const Operator *operation =
            name->kind == TOKEN_WORD ? operator_spelt(name->value) : nullptr;
        bool is_knowledge = operation && operation->kind >= EXPR_EVERYONE_KNOWS &&
                            operation->kind <= EXPR_COMMON_KNOWLEDGE;
        return is_knowledge ? knowledge(scope, operation->kind, syntax) : nullptr;
    }
    if (token_is(name, "true") || token_is(name, "false"))
        return expr_bool(token_is(name, "true"));
    if (token_is(name, "self")) {
        require_sessions(scope, syntax);
        return session_number(scope, EXPR_SELF, 0);
    }
    for (const Binding *binding = scope->bindings; binding; binding = binding->outer)
        if (string_equal(binding->name, name->value))
            return names_mark_written(scope, syntax,
                                      session_number(scope, EXPR_BOUND, binding->binder));
    return nullptr;
}

const Expr *names_mark_written(Scope *scope, const Syntax *syntax, const Expr *expr)
{
    Expr shape = *expr;
    shape.text = syntax_text(scope->arena, syntax);
    shape.position = syntax->first->position;
    return expr_make(scope->arena, shape);
}

/* Quotes prefer the front end's names, so that a define may be named after an action. */
static Term declared_term(Scope *scope, const Syntax *syntax, bool *is_defined)
{
    Definition *definition =
        syntax->owner || syntax->is_call ? nullptr : scope_find(scope, syntax->name->value);
    Term term = {};
    if (!definition || syntax->name->kind == TOKEN_QUOTED)
        term = scope->vocabulary.name(scope->vocabulary.context, scope, syntax);
    *is_defined = definition && !term.expr;
    return *is_defined ? scope_expand(scope, definition) : term;
}

static void require_no_index(const Scope *scope, const Syntax *syntax)
{
    if (syntax->index)
        diagnostics_fail(scope->diagnostics, syntax->index->first->position, "remove the index",
                         "`%s` does not belong to a session", syntax->name->text);
}

static const Expr *as_written(Scope *scope, const Syntax *syntax, const Expr *meaning,
                              bool is_defined)
{
    ExprKind kind = meaning->kind;
    bool is_leaf = kind == EXPR_VARIABLE || kind == EXPR_PREDICATE || kind == EXPR_STEP;
    if (!is_defined && (is_leaf || (kind == EXPR_WRITTEN && meaning->id == WRITTEN_ACT)))
        return names_mark_written(scope, syntax, meaning);
    if (kind == EXPR_CONSTANT && meaning->type != TYPE_BOOL)
        return meaning;
    Expr shape = {.kind = EXPR_WRITTEN, .count = 1, .operands = &meaning};
    shape.id = is_defined ? WRITTEN_DEFINE : WRITTEN_ATOM;
    return names_mark_written(scope, syntax, &shape);
}

Term names_find(Scope *scope, const Syntax *syntax)
{
    Term term = {syntax->owner ? nullptr : own_word(scope, syntax), nullptr};
    if (term.expr) {
        require_no_index(scope, syntax);
        return term;
    }
    bool is_defined;
    term = declared_term(scope, syntax, &is_defined);
    if (!term.expr)
        return term;
    if (!(term.expr->uses & USES_SELF))
        require_no_index(scope, syntax);
    if (syntax->index)
        term.expr = scope_in_session(scope, term.expr, syntax->index);
    term.expr = as_written(scope, syntax, term.expr, is_defined);
    return term;
}
