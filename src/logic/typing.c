/* The half of a scope that deals with operators and types; names.c has the other. */
#include "logic/names.h"

#include "logic/operators.h"

/* Front ends put a few operators of their own around what is read here. */
enum { DEEPEST_TERM = EXPR_MAX_DEPTH - 500 };

static const char *describe_type(const Scope *scope, Type type, const StringList *values)
{
    enum { MOST_SHOWN = 12 };
    if (type != TYPE_ENUM)
        return type == TYPE_BOOL ? "true or false" : "a number";
    Text text = {.arena = scope->arena};
    for (size_t i = 0; i < values->count && i < MOST_SHOWN; i++)
        text_addf(&text, "%s%s", i ? ", " : "one of {", values->items[i]);
    text_add(&text, values->count > MOST_SHOWN ? ", ...}" : "}");
    return text_string(&text);
}

[[noreturn]] static void fail_type(const Scope *scope, const Syntax *syntax, Term found, Type type,
                                   const StringList *values)
{
    const char *text = syntax_text(scope->arena, syntax);
    const char *hint = "numbers, conditions and the values of an enumeration do not mix";
    if (type == TYPE_BOOL)
        hint = string_format(scope->arena, "compare it, as in `%s = %s`", text,
                             found.values ? found.values->items[0] : "1");
    else if (found.expr->type == TYPE_ENUM && type == TYPE_INT)
        hint = "the values of an enumeration can only be compared with `=` and `!=`";
    diagnostics_fail(scope->diagnostics, syntax->first->position, hint,
                     "`%s` is %s, but this place needs %s", text,
                     describe_type(scope, found.expr->type, found.values),
                     describe_type(scope, type, values));
}

const Expr *scope_require_type(const Scope *scope, const Syntax *syntax, Term term, Type type)
{
    if (term.expr->type != type)
        fail_type(scope, syntax, term, type, nullptr);
    return term.expr;
}

const Expr *scope_formula(Scope *scope, const Syntax *syntax)
{
    return scope_require_type(scope, syntax, scope_term(scope, syntax), TYPE_BOOL);
}

static const Expr *number(Scope *scope, const Syntax *syntax)
{
    return scope_require_type(scope, syntax, scope_term(scope, syntax), TYPE_INT);
}

static size_t find_value(const StringList *values, const char *name)
{
    for (size_t i = 0; i < values->count; i++)
        if (string_equal(values->items[i], name))
            return i;
    return NONE;
}

static const Expr *enumeration_value(const Scope *scope, const StringList *values, size_t index)
{
    Expr shape = {.kind = EXPR_CONSTANT, .type = TYPE_ENUM, .low = -1};
    if (index != NONE) {
        shape.low = (int64_t)index;
        shape.text = values->items[index];
    }
    return expr_make(scope->arena, shape);
}

/* A search tree over the values `low` to `high` of `from`, so that its depth stays small. */
static const Expr *renumber(const Scope *scope, Term from, const StringList *values, size_t low,
                            size_t high)
{
    if (low == high)
        return enumeration_value(scope, values, find_value(values, from.values->items[low]));
    size_t middle = low + (high - low) / 2;
    const Expr *is_lower = expr_binary(scope->arena, EXPR_LESS_EQUAL, from.expr,
                                       enumeration_value(scope, from.values, middle));
    return expr_if(scope->arena, is_lower, renumber(scope, from, values, low, middle),
                   renumber(scope, from, values, middle + 1, high));
}

static const Expr *convert(const Scope *scope, const Syntax *syntax, Term term, Term like)
{
    if (term.expr->type != like.expr->type)
        fail_type(scope, syntax, term, like.expr->type, like.values);
    if (like.expr->type != TYPE_ENUM)
        return term.expr;
    size_t agreeing = 0;
    while (agreeing < term.values->count && agreeing < like.values->count &&
           string_equal(term.values->items[agreeing], like.values->items[agreeing]))
        agreeing++;
    if (agreeing == term.values->count)
        return term.expr;
    const Expr *value = renumber(scope, term, like.values, 0, term.values->count - 1);
    if (value->high < 0)
        fail_type(scope, syntax, term, TYPE_ENUM, like.values);
    return expr_written(scope->arena, syntax_text(scope->arena, syntax), syntax->first->position,
                        value);
}

const Expr *scope_value_like(Scope *scope, const Syntax *syntax, Term like)
{
    if (like.expr->type != TYPE_ENUM || !syntax_is_plain_name(syntax))
        return convert(scope, syntax, scope_term(scope, syntax), like);
    size_t index = find_value(like.values, syntax->name->value);
    if (index != NONE)
        return enumeration_value(scope, like.values, index);
    Term term = names_find(scope, syntax);
    if (!term.expr)
        scope_fail_unknown(scope, syntax->name, "value", *like.values,
                           string_format(scope->arena, "this place needs %s",
                                         describe_type(scope, TYPE_ENUM, like.values)));
    return convert(scope, syntax, term, like);
}

/* An enumeration's value is known only by what it is compared with, as in `open = outcome`. */
static bool is_value_first(Scope *scope, const Syntax *left, const Syntax *right)
{
    if (!syntax_is_plain_name(left) || right->kind != SYNTAX_NAME || right->is_call)
        return false;
    Term first = names_find(scope, left);
    if (first.expr && first.expr->type == TYPE_ENUM)
        return false;
    Syntax unindexed = *right;
    unindexed.index = nullptr;
    Term second = names_find(scope, &unindexed);
    return second.expr && second.expr->type == TYPE_ENUM &&
           find_value(second.values, left->name->value) != NONE;
}

static const Expr *equality(Scope *scope, const Syntax *syntax)
{
    const Syntax *const *sides = syntax->operands.items;
    size_t typed = is_value_first(scope, sides[0], sides[1]);
    Term like = scope_term(scope, sides[typed]);
    const Expr *values[2];
    values[typed] = like.expr;
    values[!typed] = scope_value_like(scope, sides[!typed], like);
    if (like.expr->type != TYPE_BOOL)
        return names_mark_written(
            scope, syntax, expr_binary(scope->arena, syntax->operation, values[0], values[1]));
    const Expr *same = expr_binary(scope->arena, EXPR_IFF, values[0], values[1]);
    if (syntax->operation == EXPR_NOT_EQUAL)
        same = expr_unary(scope->arena, EXPR_NOT, same);
    return same->uses & USES_MODALITY
               ? same
               : expr_written(scope->arena, syntax_text(scope->arena, syntax),
                              syntax->first->position, same);
}

static const Expr *arithmetic(Scope *scope, const Syntax *syntax)
{
    ExprKind kind = syntax->operation;
    const Expr *left = number(scope, syntax->operands.items[0]);
    const Expr *right = number(scope, syntax->operands.items[1]);
    const Expr *result = expr_binary(scope->arena, kind, left, right);
    if (result->type == TYPE_BOOL)
        return names_mark_written(scope, syntax, result);
    if (left->kind != EXPR_CONSTANT || right->kind != EXPR_CONSTANT)
        return result;
    /* It stays unfolded, for `in-range` or scope_constant to find. */
    if ((kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && right->low == 0)
        return result;
    return expr_int(scope->arena, result->low);
}

static bool is_future_over_states(const Expr *expr)
{
    if (expr->kind < EXPR_NEXT || expr->kind > EXPR_WEAK_UNTIL)
        return false;
    for (size_t i = 0; i < expr->count; i++)
        if (expr_is_path_formula(expr->operands[i]))
            return false;
    return true;
}

const Expr *scope_quantify_paths(Scope *scope, ExprKind kind, const Expr *formula)
{
    PathRange range = is_future_over_states(expr_meaning(formula)) ? PATHS_MAY_END : PATHS_INFINITE;
    return expr_make(scope->arena,
                     (Expr){.kind = kind, .id = range, .count = 1, .operands = &formula});
}

static const Expr *strategy(Scope *scope, const Syntax *syntax)
{
    if (!scope->vocabulary.has_strategies)
        diagnostics_fail(scope->diagnostics, syntax->first->position,
                         "ask about some run with `E`, or about all runs with `A`",
                         "strategies are for ISPL models only");
    const Expr *goal = expr_meaning(scope_formula(scope, syntax->operands.items[0]));
    if (!is_future_over_states(goal) || goal->kind == EXPR_WEAK_UNTIL)
        diagnostics_fail(scope->diagnostics, syntax->operands.items[0]->first->position,
                         "as in `<group> F p` or `<group> (p U q)`",
                         "a group can enforce only X, F, G or U over state formulae");
    return names_coalition(scope, goal, syntax->operands.items[1]);
}

/* In `E p U q` the quantifier has only `p`, which is seldom meant unless `p` looks ahead. */
static void warn_of_narrow_quantifier(const Scope *scope, const Syntax *left, const Expr *expr)
{
    if (left->kind == SYNTAX_OPERATOR && !left->is_enclosed &&
        (expr->kind == EXPR_ALL_PATHS || expr->kind == EXPR_SOME_PATH) &&
        !(expr->operands[0]->uses & USES_OPEN_FUTURE))
        diagnostics_warn(scope->diagnostics, left->first->position,
                         "to quantify the whole, write `E (p U q)` or `A (p U q)`",
                         "this path quantifier covers only `%s`",
                         syntax_text(scope->arena, left->operands.items[0]));
}

static const Expr *connective(Scope *scope, const Syntax *syntax)
{
    ExprKind kind = syntax->operation;
    size_t count = syntax->operands.count;
    const Expr **operands = ARENA_ARRAY(scope->arena, const Expr *, count);
    for (size_t i = 0; i < count; i++)
        operands[i] = scope_formula(scope, syntax->operands.items[i]);
    if (kind == EXPR_ALL_PATHS || kind == EXPR_SOME_PATH)
        return scope_quantify_paths(scope, kind, operands[0]);
    if (kind == EXPR_UNTIL || kind == EXPR_WEAK_UNTIL)
        warn_of_narrow_quantifier(scope, syntax->operands.items[0], operands[0]);
    Expr shape = {.kind = kind, .count = count, .operands = operands};
    shape.position = syntax->first->position;
    return expr_make(scope->arena, shape);
}

static const Expr *operation(Scope *scope, const Syntax *syntax)
{
    ExprKind kind = syntax->operation;
    if (kind == EXPR_CAN_ENFORCE)
        return strategy(scope, syntax);
    if (kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL)
        return equality(scope, syntax);
    return operator_of(kind)->level >= LEVEL_COMPARISON ? arithmetic(scope, syntax)
                                                        : connective(scope, syntax);
}

/* A quantifier's `text` is its heading, as in `s in Slave`. */
static const Expr *quantifier(Scope *scope, const Syntax *syntax)
{
    names_require_community(scope, syntax->owner);
    scope_require_unreserved(scope, syntax->name);
    Binding binding = {syntax->name->value, scope->binder_count++, syntax->owner, scope->bindings};
    scope->bindings = arena_copy(scope->arena, &binding, 1, sizeof binding);
    const Expr *body = scope_formula(scope, syntax->operands.items[0]);
    scope->bindings = binding.outer;
    Expr shape = {.kind = syntax->operation, .id = binding.binder, .count = 1, .operands = &body};
    shape.high = (int64_t)scope->session_count;
    shape.text = string_format(scope->arena, "%s in %s", syntax->name->text, syntax->owner->text);
    shape.position = syntax->first->position;
    return expr_make(scope->arena, shape);
}

static Term unchecked_term(Scope *scope, const Syntax *syntax)
{
    Term term = {};
    switch (syntax->kind) {
    case SYNTAX_NUMBER:
        term.expr = expr_int(scope->arena, syntax->number);
        break;
    case SYNTAX_NAME:
        term = names_find(scope, syntax);
        if (!term.expr)
            names_fail_unknown(scope, syntax);
        break;
    case SYNTAX_OPERATOR:
        term.expr = operation(scope, syntax);
        break;
    case SYNTAX_QUANTIFIER:
        term.expr = quantifier(scope, syntax);
        break;
    default:
        diagnostics_fail(scope->diagnostics, syntax->first->position,
                         "elsewhere, use `forall` or `exists`",
                         "`%s` can only stand for the agents of `GK`, `DK` or `GCK`",
                         syntax_text(scope->arena, syntax));
    }
    return term;
}

void scope_require_depth(const Scope *scope, const Syntax *syntax, size_t depth)
{
    if (depth > DEEPEST_TERM || scope->node_count > SCOPE_MAX_NODES)
        diagnostics_fail(scope->diagnostics, syntax->first->position,
                         "split it into several properties, or nest fewer defines",
                         "written out, this has more than %d parts or is more than %d deep",
                         SCOPE_MAX_NODES, DEEPEST_TERM);
}

Term scope_term(Scope *scope, const Syntax *syntax)
{
    budget_poll(arena_budget(scope->arena));
    scope->node_count = scope->depth ? scope->node_count + 1 : 1;
    scope_require_depth(scope, syntax, ++scope->depth);
    Term term = unchecked_term(scope, syntax);
    scope->depth--;
    scope_require_depth(scope, syntax, term.expr->depth);
    if (term.expr->low <= -EXPR_MAX_MAGNITUDE || term.expr->high >= EXPR_MAX_MAGNITUDE)
        diagnostics_fail(scope->diagnostics, syntax->first->position,
                         "numbers must stay below 2^62 in size", "`%s` can be too large",
                         syntax_text(scope->arena, syntax));
    return term;
}

static int64_t evaluate(const Scope *scope, const Syntax *syntax, const Expr *expr)
{
    expr = expr_meaning(expr);
    if (expr->kind == EXPR_CONSTANT)
        return expr->low;
    if (expr->uses || expr->kind < EXPR_ADD || expr->kind > EXPR_IFF || expr->kind == EXPR_IF)
        diagnostics_fail(scope->diagnostics, syntax->first->position,
                         "only numbers and constants can stand here", "`%s` is not constant",
                         syntax_text(scope->arena, syntax));
    int64_t left = evaluate(scope, syntax, expr->operands[0]);
    if (expr->kind == EXPR_NOT)
        return !left;
    if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
        for (size_t i = 1; i < expr->count && left == (expr->kind == EXPR_AND); i++)
            left = evaluate(scope, syntax, expr->operands[i]);
        return left;
    }
    int64_t right = evaluate(scope, syntax, expr->operands[1]);
    if ((expr->kind == EXPR_DIVIDE || expr->kind == EXPR_REMAINDER) && right == 0)
        diagnostics_fail(scope->diagnostics, syntax->first->position, "check the divisor",
                         "`%s` divides by zero", syntax_text(scope->arena, syntax));
    if (expr->kind == EXPR_IMPLIES || expr->kind == EXPR_IFF)
        return expr->kind == EXPR_IFF ? left == right : left <= right;
    return expr_apply(expr->kind, left, right);
}

const Expr *scope_constant(Scope *scope, const Syntax *syntax)
{
    const Expr *expr = scope_term(scope, syntax).expr;
    int64_t value = evaluate(scope, syntax, expr);
    return expr->type == TYPE_BOOL ? expr_bool(value) : expr_int(scope->arena, value);
}

int64_t scope_constant_number(Scope *scope, const Syntax *syntax)
{
    Term term = {scope_constant(scope, syntax), nullptr};
    return scope_require_type(scope, syntax, term, TYPE_INT)->low;
}
