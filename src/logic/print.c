#include "logic/print.h"

#include "base/text.h"
#include "logic/operators.h"

#include <inttypes.h>

static void print(Text *text, const Expr *expr, Level loosest);

static Level level_of(const Expr *expr)
{
    const Operator *operation = operator_of(expr->kind);
    if (operation)
        return operation->level;
    if (expr->kind == EXPR_CAN_ENFORCE)
        return LEVEL_PREFIX;
    /* Such text may be a comparison of conditions. */
    return expr->kind == EXPR_WRITTEN && expr->type == TYPE_BOOL ? LEVEL_COMPARISON : LEVEL_ATOM;
}

static void print_list(Text *text, const Expr *expr, size_t first, const char *opening,
                       const char *closing)
{
    text_add(text, opening);
    for (size_t i = first; i < expr->count; i++) {
        text_add(text, i > first ? ", " : "");
        print(text, expr->operands[i], LEVEL_QUANTIFIER);
    }
    text_add(text, closing);
}

static void print_knowledge(Text *text, const Expr *expr)
{
    bool is_single =
        expr->kind == EXPR_EVERYONE_KNOWS && expr->count == 2 &&
        !(expr->operands[1]->count && expr_is_constant(expr->operands[1]->operands[0], 0));
    text_add(text, is_single ? "K" : operator_of(expr->kind)->text);
    print_list(text, expr, 1, is_single ? "(" : "({", is_single ? ", " : "}, ");
    print(text, expr->operands[0], LEVEL_QUANTIFIER);
    text_add_char(text, ')');
}

static void print_binder(Text *text, const Expr *expr)
{
    bool is_count = expr->kind == EXPR_COUNT;
    text_addf(text, "%s%c", operator_of(expr->kind)->text, is_count ? '(' : ' ');
    if (expr->text)
        text_addf(text, "%s: ", expr->text);
    else
        text_addf(text, "session#%zu: ", expr->id);
    print(text, expr->operands[0], LEVEL_QUANTIFIER);
    text_add(text, is_count ? ")" : "");
}

static void print_prefix(Text *text, const Expr *expr)
{
    const Expr *operand = expr->operands[0];
    if (expr->kind == EXPR_CAN_ENFORCE)
        print_list(text, expr, 1, "<", ">");
    else
        text_add(text, operator_of(expr->kind)->text);
    bool runs_together = (expr->kind == EXPR_ALL_PATHS || expr->kind == EXPR_SOME_PATH) &&
                         operand->kind >= EXPR_NEXT && operand->kind <= EXPR_ALWAYS;
    text_add(text, runs_together ? "" : " ");
    print(text, operand, LEVEL_PREFIX);
}

static void print_infix(Text *text, const Expr *expr, const Operator *operation)
{
    if (expr->count == 0)
        text_add(text, expr->kind == EXPR_AND ? "true" : "false");
    for (size_t i = 0; i < expr->count; i++) {
        bool may_be_level = operation->grouping == (i == 0 ? GROUPS_LEFT : GROUPS_RIGHT);
        if (i > 0)
            text_addf(text, " %s ", operation->text);
        print(text, expr->operands[i], (Level)(operation->level + !may_be_level));
    }
}

static void print_unnamed(Text *text, const Expr *expr)
{
    static const char *const WORDS[EXPR_WRITTEN + 1] = {
        [EXPR_VARIABLE] = "variable",
        [EXPR_PREDICATE] = "predicate",
        [EXPR_BOUND] = "session",
        [EXPR_CHOSEN] = "choice",
        [EXPR_AGENT] = "agent",
        [EXPR_SELF] = "self",
        [EXPR_STUCK] = "stuck",
        [EXPR_STEP] = "step",
        [EXPR_IF] = "if",
        [EXPR_EVERYWHERE] = "everywhere",
        [EXPR_WRITTEN] = "",
    };
    ExprKind kind = expr->kind;
    text_add(text, WORDS[kind]);
    if (kind == EXPR_VARIABLE || kind == EXPR_PREDICATE || kind == EXPR_BOUND ||
        kind == EXPR_CHOSEN || kind == EXPR_AGENT)
        text_addf(text, "#%zu", expr->id);
    for (size_t i = 0; i < expr->ids.count; i++)
        text_addf(text, "#%zu", expr->ids.items[i]);
    if (expr->count)
        print_list(text, expr, 0, expr->per_session ? "[" : "(", expr->per_session ? "]" : ")");
}

static void print_bare(Text *text, const Expr *expr)
{
    const Operator *operation = operator_of(expr->kind);
    if (expr_is_binder(expr))
        print_binder(text, expr);
    else if (expr->text)
        text_add(text, expr->text);
    else if (expr->kind == EXPR_CONSTANT && expr->type == TYPE_BOOL)
        text_add(text, expr->low ? "true" : "false");
    else if (expr->kind == EXPR_CONSTANT)
        text_addf(text, "%" PRId64, expr->low);
    else if (level_of(expr) == LEVEL_PREFIX)
        print_prefix(text, expr);
    else if (!operation)
        print_unnamed(text, expr);
    else if (operation->level == LEVEL_ATOM)
        print_knowledge(text, expr);
    else
        print_infix(text, expr, operation);
}

static void print(Text *text, const Expr *expr, Level loosest)
{
    bool needs_parentheses = level_of(expr) < loosest;
    text_add(text, needs_parentheses ? "(" : "");
    print_bare(text, expr);
    text_add(text, needs_parentheses ? ")" : "");
}

const char *expr_print(Arena *arena, const Expr *expr)
{
    Text text = {.arena = arena};
    print(&text, expr, LEVEL_QUANTIFIER);
    return text_string(&text);
}
