#include "check/layout.h"

#include <assert.h>

size_t field_of_choice(const System *system, size_t component)
{
    return system_slot_count(system) + component;
}

size_t field_of_marks(const System *system, size_t session)
{
    return field_of_choice(system, system->components.count) + session - 1;
}

size_t field_count(const System *system)
{
    return field_of_marks(system, system->session_count) + 1;
}

static unsigned digits_for(uint64_t largest)
{
    return largest ? 64 - (unsigned)__builtin_clzll(largest) : 0;
}

bool field_is_pointer(const System *system, size_t field)
{
    return field < system->variables.count && system->variables.items[field].is_pointer;
}

unsigned field_width(const System *system, size_t field)
{
    if (field_is_pointer(system, field))
        return (unsigned)system->session_count;
    if (field >= field_of_marks(system, 1))
        return system->session_count > 1 ? MARK_KINDS : 0;
    if (field >= field_of_choice(system, 0)) {
        size_t actions = system->components.items[field - field_of_choice(system, 0)].actions.count;
        return actions ? digits_for(actions - 1) : 0;
    }
    const Variable *variable = &system->variables.items[system_slot_variable(system, field)];
    unsigned copies = variable->is_broadcast ? (unsigned)system->session_count : 1;
    uint64_t span = (uint64_t)variable->high - (uint64_t)variable->low;
    return system_slot_is_used(system, field) ? copies * digits_for(span) : 0;
}

static bool field_is_broadcast(const System *system, size_t field)
{
    return field < system->variables.count && system->variables.items[field].is_broadcast;
}

DigitRange field_digits_for(const System *system, size_t field, size_t session)
{
    unsigned width = field_width(system, field);
    if (!field_is_broadcast(system, field))
        return (DigitRange){0, width};
    width /= (unsigned)system->session_count;
    return (DigitRange){session ? (unsigned)(session - 1) * width : 0, width};
}

static bool lies_in_sessions(const Variable *variable)
{
    return variable->per_session || variable->is_pointer || variable->is_broadcast;
}

/* The digits that a variable has among a session's bits, or for session 0 among the shared ones. */
static DigitRange digits_in(const System *system, size_t variable, size_t session)
{
    if (lies_in_sessions(&system->variables.items[variable]) != (session != 0))
        return (DigitRange){0, 0};
    if (system->variables.items[variable].is_pointer)
        return (DigitRange){(unsigned)session - 1, 1};
    return field_digits_for(system, system_slot(system, variable, session), session);
}

void digit_order_add(Arena *arena, const System *system, DigitOrder *order, size_t field)
{
    for (unsigned weight = field_width(system, field); weight-- > 0;)
        LIST_PUSH(arena, order, (Digit){(uint32_t)field, weight});
}

static void add_digit(Arena *arena, const System *system, DigitOrder *order, size_t variable,
                      size_t session, unsigned weight)
{
    DigitRange digits = digits_in(system, variable, session);
    if (weight < digits.count)
        LIST_PUSH(arena, order,
                  (Digit){(uint32_t)system_slot(system, variable, session), digits.first + weight});
}

/* Wide numbers come last, digit by digit, since relating two that lie apart takes a node per value.
 * Session 0 stands for the shared variables. */
static void add_variables(Arena *arena, const System *system, DigitOrder *order, size_t session)
{
    enum { WIDEST_KEPT_TOGETHER = 6 };
    IndexList wide = {};
    for (size_t i = 0; i < system->variables.count; i++) {
        size_t index = system->variable_order.count ? system->variable_order.items[i] : i;
        unsigned count = digits_in(system, index, session).count;
        if (system->variables.items[index].role == ROLE_DATA && count > WIDEST_KEPT_TOGETHER)
            LIST_PUSH(arena, &wide, index);
        else
            while (count-- > 0)
                add_digit(arena, system, order, index, session, count);
    }
    for (unsigned weight = 64; wide.count > 0 && weight-- > 0;)
        for (size_t i = 0; i < wide.count; i++)
            add_digit(arena, system, order, wide.items[i], session, weight);
}

DigitOrder digit_order_by_session(Arena *arena, const System *system)
{
    DigitOrder order = {};
    if (field_count(system) > UINT32_MAX)
        budget_stop(arena_budget(arena), STOP_LIMIT);
    for (size_t component = 0; component < system->components.count; component++)
        digit_order_add(arena, system, &order, field_of_choice(system, component));
    for (size_t session = system->session_count; session > 0; session--) {
        digit_order_add(arena, system, &order, field_of_marks(system, session));
        add_variables(arena, system, &order, session);
    }
    add_variables(arena, system, &order, 0);
    return order;
}

static unsigned widest_data(const System *system, size_t session)
{
    unsigned widest = 0;
    for (size_t i = 0; i < system->variables.count; i++) {
        unsigned width = digits_in(system, i, session).count;
        if (system->variables.items[i].role == ROLE_DATA && width > widest)
            widest = width;
    }
    return widest;
}

/* A block's node has a piece for each value that matters to the bits below it, and operations take
 * the square of their number. So a session must not be able to pass on a wide value. */
static bool suits_blocks(const System *system)
{
    enum { WIDEST_PASSED_ON = 6, WIDEST_COMPARED = 10 };
    if (system->session_count < 2 || system->components.count > 0)
        return false;
    unsigned own = widest_data(system, 1);
    return own <= WIDEST_PASSED_ON ||
           (own <= WIDEST_COMPARED && widest_data(system, 0) <= WIDEST_PASSED_ON);
}

static size_t session_width(const System *system)
{
    size_t width = field_width(system, field_of_marks(system, 1));
    for (size_t i = 0; i < system->variables.count; i++)
        width += digits_in(system, i, 1).count;
    return width;
}

size_t layout_depth(const System *system)
{
    enum { SPARE_BITS_PER_SESSION = 8, DEPTH_OF_BLOCK = 2 };
    size_t bits = 0;
    for (size_t field = 0; field < field_count(system); field++)
        bits += field_width(system, field);
    if (!suits_blocks(system))
        return bits + SPARE_BITS_PER_SESSION * system->session_count;
    return bits - (system->session_count - 1) * session_width(system) +
           DEPTH_OF_BLOCK * system->session_count;
}

static Layout *lay_out(Arena *arena, const System *system, DigitOrder order, bool in_blocks)
{
    size_t fields = field_count(system);
    Layout *layout = ARENA_NEW(arena, Layout);
    *layout = (Layout){.arena = arena, .system = system, .kernel = dd_new(arena), .digits = order};
    layout->roots = dd_roots_new(layout->kernel, arena);
    layout->borrowed = ARENA_ARRAY(arena, size_t, system->session_count + 1);
    layout->first = ARENA_ARRAY(arena, size_t, fields + 1);
    for (size_t field = 0; field < fields; field++)
        layout->first[field + 1] = layout->first[field] + field_width(system, field);
    assert(layout->first[fields] == order.count);
    layout->bits = ARENA_ARRAY(arena, DdBit, order.count);
    for (size_t bit = 0; bit < order.count; bit++)
        layout->bits[layout->first[order.items[bit].field] + order.items[bit].weight] = (DdBit)bit;
    layout->in_blocks = in_blocks;
    if (in_blocks)
        dd_add_blocks(layout->kernel, system->session_count, session_width(system));
    dd_add_bits(layout->kernel, order.count - dd_bit_count(layout->kernel), nullptr);
    size_t slot_bits = layout->first[system_slot_count(system)];
    layout->state_bits = dd_keep(layout->roots, dd_cube(layout->kernel, layout->bits, slot_bits));
    return layout;
}

Layout *layout_new(Arena *arena, const System *system, DigitOrder order)
{
    return lay_out(arena, system, order, false);
}

Layout *layout_by_session(Arena *arena, const System *system)
{
    return lay_out(arena, system, digit_order_by_session(arena, system), suits_blocks(system));
}

/* Blocks, and the bits of a spare row, are numbered from the top, where the last session is. */
static size_t row_of(const Layout *layout, size_t session)
{
    return layout->system->session_count - session;
}

bool layout_can_copy(const Layout *layout, Dd f)
{
    if (!layout->in_blocks)
        return false;
    DdBit top = dd_top_bit(layout->kernel, f);
    return top == DD_NO_BIT || layout_session_of(layout, top) <= 1;
}

Dd layout_copy(const Layout *layout, Dd f, size_t session)
{
    return dd_copy_to_block(layout->kernel, f, row_of(layout, session));
}

unsigned layout_width(const Layout *layout, size_t field)
{
    return (unsigned)(layout->first[field + 1] - layout->first[field]);
}

DdBit layout_bit(const Layout *layout, size_t field, unsigned weight)
{
    return layout->bits[layout->first[field] + weight];
}

uint64_t layout_read(const Layout *layout, size_t field, const bool *valuation)
{
    uint64_t number = 0;
    for (unsigned weight = field_digits_for(layout->system, field, 1).count; weight-- > 0;)
        number |= (uint64_t)valuation[layout_bit(layout, field, weight)] << weight;
    return number;
}

int64_t layout_value(const Layout *layout, size_t slot, const bool *valuation)
{
    size_t variable = system_slot_variable(layout->system, slot);
    if (field_is_pointer(layout->system, slot)) {
        unsigned session = layout_width(layout, slot);
        while (session > 0 && !valuation[layout_bit(layout, slot, session - 1)])
            session--;
        return session;
    }
    return layout->system->variables.items[variable].low +
           (int64_t)layout_read(layout, slot, valuation);
}

int64_t *layout_state(const Layout *layout, Arena *arena, const bool *valuation)
{
    const System *system = layout->system;
    int64_t *state = ARENA_ARRAY(arena, int64_t, system_slot_count(system));
    for (size_t slot = 0; slot < system_slot_count(system); slot++)
        if (system_slot_is_used(system, slot))
            state[slot] = layout_value(layout, slot, valuation);
    return state;
}

size_t layout_slot_of(const Layout *layout, DdBit bit)
{
    if (bit >= layout->digits.count)
        return NONE;
    size_t field = layout->digits.items[bit].field;
    return field < system_slot_count(layout->system) ? field : NONE;
}

size_t layout_session_of(const Layout *layout, DdBit bit)
{
    if (bit >= layout->digits.count)
        return layout->spare_homes.items[bit - layout->digits.count];
    size_t field = layout->digits.items[bit].field;
    size_t first_marks = field_of_marks(layout->system, 1);
    if (field_is_pointer(layout->system, field) || field_is_broadcast(layout->system, field))
        return layout->digits.items[bit].weight / digits_in(layout->system, field, 1).count + 1;
    if (field >= first_marks)
        return field - first_marks + 1;
    return layout_slot_of(layout, bit) == NONE ? 0 : system_slot_session(layout->system, field);
}

DdBit layout_mark(const Layout *layout, MarkKind kind, size_t session)
{
    return layout_bit(layout, field_of_marks(layout->system, session), kind);
}

static void build_marks(Layout *layout, MarkKind kind)
{
    DdKernel *kernel = layout->kernel;
    if (layout->one_mark[kind] != DD_FALSE)
        return;
    Dd all = DD_TRUE;
    Dd none = DD_TRUE;
    Dd one = DD_FALSE;
    for (size_t session = 1; session <= layout->system->session_count; session++) {
        Dd mark = dd_current(kernel, layout_mark(layout, kind, session));
        all = dd_and(kernel, mark, all);
        one = dd_ite(kernel, mark, none, one);
        none = dd_and_not(kernel, none, mark);
    }
    layout->mark_bits[kind] = dd_keep(layout->roots, all);
    layout->one_mark[kind] = dd_keep(layout->roots, one);
}

Dd layout_mark_bits(Layout *layout, MarkKind kind)
{
    build_marks(layout, kind);
    return layout->mark_bits[kind];
}

Dd layout_one_mark(Layout *layout, MarkKind kind)
{
    build_marks(layout, kind);
    return layout->one_mark[kind];
}

/* The list of homes is filled first, so that a stop leaves it no shorter than the kernel's. */
static void note_homes(Layout *layout, size_t highest, size_t count)
{
    layout->spare_homes.count = dd_bit_count(layout->kernel) - layout->digits.count;
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(layout->arena, &layout->spare_homes, (uint32_t)(highest - i));
}

static DdBit add_bottom_spare(Layout *layout)
{
    note_homes(layout, 0, 1);
    return dd_add_bits(layout->kernel, 1, nullptr);
}

static DdBit add_spare_row(Layout *layout)
{
    size_t sessions = layout->system->session_count;
    note_homes(layout, sessions, sessions);
    if (layout->in_blocks)
        return dd_widen_blocks(layout->kernel);
    Arena *scratch = arena_new(layout->arena);
    DdBit *anchors = ARENA_ARRAY(scratch, DdBit, sessions);
    for (DdBit bit = 0; bit < layout->digits.count; bit++)
        if (layout_session_of(layout, bit) != 0)
            anchors[row_of(layout, layout_session_of(layout, bit))] = bit;
    DdBit first = dd_add_bits(layout->kernel, sessions, anchors);
    arena_free(scratch);
    return first;
}

DdBit layout_borrow(Layout *layout, size_t session)
{
    if (session <= BOTTOM_SESSIONS)
        session = 0;
    DdBitList *pool = session ? &layout->spare_rows : &layout->bottom_spares;
    if (layout->borrowed[session] == 0)
        LIST_PUSH(layout->arena, &layout->borrowers, session);
    if (layout->borrowed[session] == pool->count)
        LIST_PUSH(layout->arena, pool, session ? add_spare_row(layout) : add_bottom_spare(layout));
    return pool->items[layout->borrowed[session]++] +
           (DdBit)(session ? row_of(layout, session) : 0);
}

void layout_return_spares(Layout *layout)
{
    while (layout->borrowers.count > 0)
        layout->borrowed[layout->borrowers.items[--layout->borrowers.count]] = 0;
}

static void retire(DdBitList *pool, size_t count)
{
    if (count == 0)
        return;
    *pool = (DdBitList){pool->items + count, pool->count - count, pool->capacity - count};
}

void layout_retire_spares(Layout *layout)
{
    size_t rows = 0;
    for (size_t i = 0; i < layout->borrowers.count; i++) {
        size_t session = layout->borrowers.items[i];
        if (session != 0 && layout->borrowed[session] > rows)
            rows = layout->borrowed[session];
    }
    retire(&layout->bottom_spares, layout->borrowed[0]);
    retire(&layout->spare_rows, rows);
    layout_return_spares(layout);
}
