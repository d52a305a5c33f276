#include "check/describe.h"

#include "check/encode.h"

/* The condition must be true in `inside` and false in `outside`; elsewhere it may be either. */
typedef struct {
    Dd inside;
    Dd outside;
} Divide;

typedef struct {
    int64_t low;
    int64_t high;
} Interval;

/* Values of one variable after which one condition serves. */
typedef struct {
    Divide rest;
    LIST(Interval) values;
} Group;
typedef LIST(Group) GroupList;

static Divide forgetting(Layout *layout, Divide divide, size_t slot, Dd value)
{
    Dd bits = encode_field_bits(layout, slot);
    return (Divide){dd_and_exists(layout->kernel, divide.inside, value, bits),
                    dd_and_exists(layout->kernel, divide.outside, value, bits)};
}

static Divide united(DdKernel *kernel, Divide left, Divide right)
{
    return (Divide){dd_or(kernel, left.inside, right.inside),
                    dd_or(kernel, left.outside, right.outside)};
}

static bool is_possible(DdKernel *kernel, Divide divide)
{
    return !dd_intersects(kernel, divide.inside, divide.outside);
}

static GroupList group_values(Arena *arena, Layout *layout, Divide divide, size_t slot)
{
    DdKernel *kernel = layout->kernel;
    const Variable *variable = &layout->system->variables.items[slot];
    GroupList groups = {};
    for (int64_t value = variable->low; value <= variable->high; value++) {
        Dd has_value = encode_field_is(layout, slot, (uint64_t)(value - variable->low));
        Divide rest = forgetting(layout, divide, slot, has_value);
        size_t index = 0;
        while (index < groups.count &&
               !is_possible(kernel, united(kernel, groups.items[index].rest, rest)))
            index++;
        if (index == groups.count)
            LIST_PUSH(arena, &groups, (Group){.rest = rest});
        Group *group = &groups.items[index];
        group->rest = united(kernel, group->rest, rest);
        if (group->values.count > 0 &&
            group->values.items[group->values.count - 1].high == value - 1)
            group->values.items[group->values.count - 1].high = value;
        else
            LIST_PUSH(arena, &group->values, (Interval){value, value});
    }
    return groups;
}

static const Expr *has_a_value(Arena *arena, const Expr *variable, const Group *group)
{
    ExprList choices = {};
    for (size_t i = 0; i < group->values.count; i++) {
        const Expr *low = expr_int(arena, group->values.items[i].low);
        const Expr *high = expr_int(arena, group->values.items[i].high);
        LIST_PUSH(arena, &choices,
                  low->low == high->low
                      ? expr_binary(arena, EXPR_EQUAL, variable, low)
                      : expr_and(arena, expr_binary(arena, EXPR_GREATER_EQUAL, variable, low),
                                 expr_binary(arena, EXPR_LESS_EQUAL, variable, high)));
    }
    return expr_any(arena, choices.items, choices.count);
}

static const Expr *describe(Arena *arena, Layout *layout, Divide divide, IndexList slots)
{
    if (divide.inside == DD_FALSE || divide.outside == DD_FALSE)
        return expr_bool(divide.inside != DD_FALSE);
    budget_poll(arena_budget(arena));
    const Expr *variable = system_variable_expr(arena, layout->system, slots.items[0], nullptr);
    GroupList groups = group_values(arena, layout, divide, slots.items[0]);
    IndexList later = {slots.items + 1, slots.count - 1, 0};
    ExprList cases = {};
    for (size_t i = 0; i < groups.count; i++) {
        const Expr *rest = describe(arena, layout, groups.items[i].rest, later);
        if (groups.count > 1)
            rest = expr_and(arena, has_a_value(arena, variable, &groups.items[i]), rest);
        LIST_PUSH(arena, &cases, rest);
    }
    return expr_any(arena, cases.items, cases.count);
}

const Expr *describe_states(Arena *arena, Layout *layout, Dd set, Dd care)
{
    DdKernel *kernel = layout->kernel;
    Divide divide = {dd_and(kernel, care, set), dd_and_not(kernel, care, set)};
    /* Variables are forgotten from the top down, which keeps a shared counter rather than all that
     * it counts. */
    IndexList needed = {};
    DdMark mark = dd_mark(kernel);
    for (DdBit bit = 0; bit < layout->digits.count; bit++) {
        size_t slot = layout_slot_of(layout, bit);
        if (slot == NONE || layout->digits.items[bit].weight != 0)
            continue;
        Divide without = forgetting(layout, divide, slot, DD_TRUE);
        if (is_possible(kernel, without))
            divide = without;
        else
            LIST_PUSH(arena, &needed, slot);
        dd_release(kernel, mark, (Dd[]){divide.inside, divide.outside}, 2);
    }
    return describe(arena, layout, divide, needed);
}
