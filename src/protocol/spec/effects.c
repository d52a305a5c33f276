/* The lines of actions that assign: `x := e`. */
#include "logic/same.h"
#include "protocol/spec/phrase.h"

typedef struct {
    const Syntax *target;
    const Syntax *value;
} Effect;
typedef LIST(Effect) EffectList;

static EffectList parse_effects(SpecReader *reader, const Phrase *phrase)
{
    const char *hint = "an effect is `x := e`, and a guard belongs on a branch; "
                       "if this is prose, put it in double quotes";
    Parser parser = phrase_parser(reader, phrase);
    EffectList effects = {};
    do {
        if (!token_is_name(parser.next))
            parser_fail_expecting(&parser, "a variable", hint);
        Effect effect = {.target = parser_name_with_index(&parser)};
        parser_expect(&parser, ":=", hint);
        effect.value = parser_formula(&parser);
        LIST_PUSH(reader->arena, &effects, effect);
    } while ((parser_accept(&parser, ";") || parser_accept(&parser, ",")) &&
             !parser_at_end(&parser));
    parser_expect_end(&parser);
    return effects;
}

static void parse_only(SpecReader *reader, const Phrase *phrase)
{
    parse_effects(reader, phrase);
}

static const Expr *lies_within(Arena *arena, const Expr *value, int64_t low, int64_t high)
{
    const Expr *within = expr_bool(value->high >= low && value->low <= high);
    if (value->low < low)
        within = expr_and(arena, within,
                          expr_binary(arena, EXPR_GREATER_EQUAL, value, expr_int(arena, low)));
    if (value->high > high)
        within = expr_and(arena, within,
                          expr_binary(arena, EXPR_LESS_EQUAL, value, expr_int(arena, high)));
    return within;
}

/* What an operator itself asks of its operands. */
static const Expr *own_precondition(const SpecReader *reader, const Expr *expr)
{
    Arena *arena = reader->arena;
    if (expr->per_session && expr_session(expr))
        return lies_within(arena, expr_session(expr), 1, (int64_t)reader->scope.session_count);
    if (expr->kind != EXPR_DIVIDE && expr->kind != EXPR_REMAINDER)
        return expr_bool(true);
    const Expr *divisor = expr->operands[1];
    if (divisor->low > 0 || divisor->high < 0)
        return expr_bool(true);
    return expr_binary(arena, EXPR_NOT_EQUAL, divisor, expr_int(arena, 0));
}

/* That it divides by no zero and names no missing session. `and`, `or` and `->` read from the left,
 * and stop once the answer is known. */
static const Expr *is_defined(const SpecReader *reader, const Expr *expr)
{
    Arena *arena = reader->arena;
    const Expr *defined = own_precondition(reader, expr);
    for (size_t i = expr->count; i-- > 0;) {
        const Expr *operand = expr->operands[i];
        if (expr->kind == EXPR_OR)
            defined = expr_or(arena, operand, defined);
        else if (expr->kind == EXPR_AND || expr->kind == EXPR_IMPLIES)
            defined = expr_or(arena, expr_not(arena, operand), defined);
        defined = expr_and(arena, is_defined(reader, operand), defined);
    }
    if (!expr_is_binder(expr) || defined->kind == EXPR_CONSTANT)
        return defined;
    return expr_make(arena,
                     (Expr){.kind = EXPR_FORALL, .id = expr->id, .count = 1, .operands = &defined});
}

static void require_one_value(const SpecReader *reader, const Effect *effect, const Expr *target,
                              const Assignment *assignment)
{
    if (target->per_session && !assignment->session)
        return;
    if ((assignment->value->uses | (assignment->session ? assignment->session->uses : 0)) &
        USES_SELF)
        diagnostics_fail(reader->diagnostics, effect->target->first->position,
                         "give each session's name an index, or use `count`, `exists` or `forall`",
                         "this action happens once for all sessions, but `%s` would get a value "
                         "from each",
                         syntax_text(reader->arena, effect->target));
}

/* Two effects on one variable can agree only if they are for different sessions' copies. */
static const Expr *avoids_clash(const SpecReader *reader, const Effect *effect,
                                const NodeMeaning *node, const Assignment *added)
{
    Arena *arena = reader->arena;
    const Expr *safe = expr_bool(true);
    for (size_t i = 0; i < node->assignments.count; i++) {
        const Assignment *other = &node->assignments.items[i];
        if (other->variable != added->variable)
            continue;
        const Expr *self = system_self_expr(arena, &reader->spec->base);
        const Expr *one = other->session ? other->session : self;
        const Expr *another = added->session ? added->session : self;
        if (expr_same(one, another))
            diagnostics_fail(reader->diagnostics, effect->target->first->position,
                             "all lines of an action happen at once; use two actions",
                             "this action assigns `%s` twice", syntax_text(arena, effect->target));
        ExprKind equal = added->value->type == TYPE_BOOL ? EXPR_IFF : EXPR_EQUAL;
        safe = expr_and(arena, safe,
                        expr_or(arena, expr_binary(arena, EXPR_NOT_EQUAL, one, another),
                                expr_binary(arena, equal, other->value, added->value)));
    }
    return safe;
}

static void require_declared_target(const SpecReader *reader, const Syntax *target)
{
    const Token *name = target->name;
    if (map_get(&reader->variable_by_name, name->value) != NONE ||
        scope_find(&reader->scope, name->value))
        return;
    StringList variables = {};
    for (size_t i = 0; i < reader->variables.count; i++)
        LIST_PUSH(reader->arena, &variables, reader->variables.items[i].name->text);
    scope_fail_unknown(&reader->scope, name, "variable", variables,
                       "declare it with `var`; if this is prose, put it in double quotes");
}

static void add_effect(SpecReader *reader, NodeMeaning *node, const Effect *effect)
{
    Arena *arena = reader->arena;
    require_declared_target(reader, effect->target);
    Term target = scope_term(&reader->scope, effect->target);
    if (target.expr->kind != EXPR_VARIABLE)
        diagnostics_fail(reader->diagnostics, effect->target->first->position,
                         "only what is declared with `var` can change", "`%s` is not a variable",
                         syntax_text(arena, effect->target));
    Assignment assignment = {target.expr->id, expr_session(target.expr),
                             scope_value_like(&reader->scope, effect->value, target)};
    require_present_state(reader, effect->value, assignment.value);
    if (assignment.session && expr_meaning(assignment.session)->kind == EXPR_SELF)
        assignment.session = nullptr;
    if (node->together)
        require_one_value(reader, effect, target.expr, &assignment);
    const Expr *conditions[] = {
        node->in_range,
        is_defined(reader, target.expr),
        is_defined(reader, assignment.value),
        lies_within(arena, assignment.value, target.expr->low, target.expr->high),
        avoids_clash(reader, effect, node, &assignment),
    };
    node->in_range = expr_all(arena, conditions, COUNT_OF(conditions));
    scope_require_depth(&reader->scope, effect->value, node->in_range->depth);
    LIST_PUSH(arena, &node->assignments, assignment);
}

/* `x++` and `x--` look like no effect by the rules. */
static void warn_of_increment(const SpecReader *reader, const Phrase *phrase)
{
    const Token *name = phrase->tokens;
    if (phrase->count == 3 && (token_is(name + 1, "+") || token_is(name + 1, "-")) &&
        token_is(name + 2, name[1].value))
        diagnostics_warn(reader->diagnostics, name->position,
                         string_format(reader->arena, "write `%s := %s %s 1`", name->text,
                                       name->text, name[1].value),
                         "this line is read as prose, not as an effect");
}

bool effects_read_line(SpecReader *reader, size_t node, const LabelLine *line)
{
    Phrase phrase = phrase_of(reader, line, 1);
    if (!phrase_declared_name(reader, &phrase)) {
        if (phrase_contains(&phrase, ":="))
            phrase_refuse_near_miss(reader, &phrase, parse_only);
        return false;
    }
    if (!phrase_looks_formal(&phrase)) {
        warn_of_increment(reader, &phrase);
        return false;
    }
    EffectList effects = parse_effects(reader, &phrase);
    Text reading = {.arena = reader->arena};
    for (size_t i = 0; i < effects.count; i++) {
        add_effect(reader, &reader->spec->nodes[node], &effects.items[i]);
        text_addf(&reading, "%s%s", i ? ", " : "effect: assigns ",
                  syntax_text(reader->arena, effects.items[i].target));
    }
    record_reading(reader, line, 1, text_string(&reading));
    return true;
}
