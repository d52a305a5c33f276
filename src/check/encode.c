#include "check/encode.h"

#include <assert.h>

/* Shallower expressions are quicker to encode again than to look up. */
enum { SHALLOWEST_REMEMBERED = 6 };

enum { DEEPEST_COUNT_BY_CASES = 4 };

typedef struct Binding {
    const struct Binding *outer;
    size_t binder;
    size_t session;
} Binding;

/* What was encoded under one meaning of `self` and of the bound sessions. */
typedef struct {
    Map conditions;
    Map numbers;
    LIST(Word) words;
} Memo;

typedef struct {
    const Encoder *encoder;
    DdKernel *kernel;
    Arena **scratch; /* made on first use */
    Session self;
    const Binding *bindings;
    bool hooked;
    const Expr *fixed_count; /* an EXPR_COUNT that is taken to be `count` */
    size_t count;
    Memo memo;
} Scope;

static Dd condition_of(Scope *scope, const Expr *expr);
static Word number_of(Scope *scope, const Expr *expr);

static Arena *scratch_of(const Scope *scope)
{
    if (!*scope->scratch)
        *scope->scratch = arena_new(scope->encoder->layout->arena);
    return *scope->scratch;
}

static Scope inner_scope(const Scope *outer, Session self, const Binding *bindings)
{
    return (Scope){outer->encoder, outer->kernel, outer->scratch, self, bindings, .hooked = false};
}

static size_t bound_session(const Scope *scope, size_t binder)
{
    const Binding *binding = scope->bindings;
    while (binding->binder != binder)
        binding = binding->outer;
    return binding->session;
}

/* The session that an operand names in every state: 0 if that varies, NONE if there is none such.
 */
static size_t fixed_session(const Scope *scope, const Expr *session)
{
    session = session ? expr_meaning(session) : nullptr;
    if (!session || session->kind == EXPR_SELF)
        return scope->self.number;
    if (session->kind == EXPR_BOUND)
        return bound_session(scope, session->id);
    if (session->low != session->high)
        return 0;
    size_t sessions = scope->encoder->layout->system->session_count;
    return session->low >= 1 && (size_t)session->low <= sessions ? (size_t)session->low : NONE;
}

static bool is_pointer(const Scope *scope, const Expr *expr)
{
    expr = expr_meaning(expr);
    return expr->kind == EXPR_VARIABLE &&
           field_is_pointer(scope->encoder->layout->system, expr->id);
}

static Dd session_is(Scope *scope, const Expr *session, size_t number)
{
    size_t fixed = fixed_session(scope, session);
    if (fixed != 0)
        return fixed == number ? DD_TRUE : DD_FALSE;
    if (!session || expr_meaning(session)->kind == EXPR_SELF)
        return dd_current(scope->kernel,
                          layout_mark(scope->encoder->layout, scope->self.mark, number));
    if (is_pointer(scope, session))
        return slot_is(scope->encoder->layout, expr_meaning(session)->id, 0, (int64_t)number);
    Word value = number_of(scope, session);
    return word_is(scope->kernel, &value, (int64_t)number);
}

/* A variable, a predicate or `self`, in one session. */
static Word value_in_session(const Scope *scope, const Expr *expr, size_t session)
{
    Layout *layout = scope->encoder->layout;
    if (expr->kind == EXPR_SELF)
        return word_constant((int64_t)session);
    if (expr->kind == EXPR_VARIABLE)
        return slot_value(layout, system_slot(layout->system, expr->id, session),
                          scope->self.number);
    Scope inner = inner_scope(scope, (Session){.number = session}, nullptr);
    return word_of_truth(condition_of(&inner, layout->system->predicates.items[expr->id]));
}

static Word value_in_named_session(Scope *scope, const Expr *expr)
{
    bool per_session = expr->per_session || expr->kind == EXPR_SELF;
    size_t fixed = per_session ? fixed_session(scope, expr_session(expr)) : 1;
    if (fixed != 0 && fixed != NONE)
        return value_in_session(scope, expr, fixed);
    Word value = word_constant(expr->low);
    for (size_t session = 1; session <= scope->encoder->layout->system->session_count; session++) {
        Word there = value_in_session(scope, expr, session);
        Dd named = session_is(scope, expr_session(expr), session);
        value = word_if(scope->kernel, named, &there, &value);
    }
    return value;
}

/* The operands' values or, for a quantifier, its body's in each session. */
static DdList parts_of(Scope *scope, const Expr *expr)
{
    bool quantifies = expr_is_binder(expr);
    size_t count = quantifies ? scope->encoder->layout->system->session_count : expr->count;
    DdList parts = {ARENA_ARRAY(scratch_of(scope), Dd, count), count, count};
    for (size_t i = 0; i < count; i++) {
        Binding binding = {scope->bindings, expr->id, i + 1};
        Scope inner = inner_scope(scope, scope->self, &binding);
        parts.items[i] = quantifies ? condition_of(&inner, expr->operands[0])
                                    : condition_of(scope, expr->operands[i]);
    }
    return parts;
}

/* Summing halves takes each digit's diagram through log n additions rather than n. */
static Word count_true(DdKernel *kernel, const Dd *parts, size_t count)
{
    if (count == 1)
        return word_of_truth(parts[0]);
    Word lower = count_true(kernel, parts, count / 2);
    Word upper = count_true(kernel, parts + count / 2, count - count / 2);
    return word_add(kernel, &lower, &upper, word_width(0, (int64_t)count));
}

static Word arithmetic(Scope *scope, const Expr *expr)
{
    Word left = number_of(scope, expr->operands[0]);
    Word right = number_of(scope, expr->operands[1]);
    unsigned width = word_width(expr->low, expr->high);
    switch (expr->kind) {
    case EXPR_ADD:
        return word_add(scope->kernel, &left, &right, width);
    case EXPR_SUBTRACT:
        return word_subtract(scope->kernel, &left, &right, width);
    case EXPR_MULTIPLY:
        return word_multiply(scope->kernel, &left, &right, width);
    case EXPR_DIVIDE:
        return word_divide(scope->kernel, &left, &right, width);
    default:
        assert(expr->kind == EXPR_REMAINDER);
        return word_remainder(scope->kernel, &left, &right, width);
    }
}

static Word compute_number(Scope *scope, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_SELF:
        return value_in_named_session(scope, expr);
    case EXPR_BOUND:
        return word_constant((int64_t)bound_session(scope, expr->id));
    case EXPR_IF: {
        Word then = number_of(scope, expr->operands[1]);
        Word otherwise = number_of(scope, expr->operands[2]);
        return word_if(scope->kernel, condition_of(scope, expr->operands[0]), &then, &otherwise);
    }
    case EXPR_COUNT: {
        if (expr == scope->fixed_count)
            return word_constant((int64_t)scope->count);
        DdList parts = parts_of(scope, expr);
        return count_true(scope->kernel, parts.items, parts.count);
    }
    default:
        return arithmetic(scope, expr);
    }
}

static const Word *stand_in(const Scope *scope, const Expr *expr)
{
    const StandIns *stand_ins = scope->encoder->stand_ins;
    size_t index = stand_ins ? map_get_bytes(&stand_ins->indexes, &expr, sizeof expr) : NONE;
    return index == NONE ? nullptr : &stand_ins->values.items[index];
}

static Word number_of(Scope *scope, const Expr *expr)
{
    expr = expr_meaning(expr);
    if (expr->low == expr->high)
        return word_constant(expr->low);
    if (expr->type == TYPE_BOOL)
        return word_of_truth(condition_of(scope, expr));
    if (stand_in(scope, expr))
        return *stand_in(scope, expr);
    if (expr->depth < SHALLOWEST_REMEMBERED)
        return compute_number(scope, expr);
    Memo *memo = &scope->memo;
    size_t known = map_get_bytes(&memo->numbers, &expr, sizeof expr);
    if (known != NONE)
        return memo->words.items[known];
    Word word = compute_number(scope, expr);
    map_put_bytes(scratch_of(scope), &memo->numbers, &expr, sizeof expr, memo->words.count);
    LIST_PUSH(scratch_of(scope), &memo->words, word);
    return word;
}

static Dd equality(Scope *scope, const Expr *left, const Expr *right)
{
    Layout *layout = scope->encoder->layout;
    if (left->kind == EXPR_VARIABLE && right->kind == EXPR_CONSTANT) {
        size_t session = left->per_session ? fixed_session(scope, expr_session(left)) : 1;
        if (session != 0 && session != NONE)
            return slot_is(layout, system_slot(layout->system, left->id, session),
                           scope->self.number, right->low);
    }
    const Expr *other = is_pointer(scope, left) ? right : is_pointer(scope, right) ? left : nullptr;
    size_t named = other ? fixed_session(scope, other) : 0;
    if (named != 0 && named != NONE)
        return session_is(scope, other == left ? right : left, named);
    Word first = number_of(scope, left);
    Word second = number_of(scope, right);
    return word_equal(scope->kernel, &first, &second);
}

static Dd inequality(Scope *scope, const Expr *smaller, const Expr *larger)
{
    if (smaller->high < larger->low || smaller->low >= larger->high)
        return smaller->high < larger->low ? DD_TRUE : DD_FALSE;
    Word first = number_of(scope, smaller);
    Word second = number_of(scope, larger);
    return word_less(scope->kernel, &first, &second);
}

static Dd comparison(Scope *scope, const Expr *expr)
{
    const Expr *left = expr_meaning(expr->operands[0]);
    const Expr *right = expr_meaning(expr->operands[1]);
    switch (expr->kind) {
    case EXPR_EQUAL:
        return equality(scope, left, right);
    case EXPR_NOT_EQUAL:
        return dd_not(equality(scope, left, right));
    case EXPR_LESS:
        return inequality(scope, left, right);
    case EXPR_LESS_EQUAL:
        return dd_not(inequality(scope, right, left));
    case EXPR_GREATER:
        return inequality(scope, right, left);
    default:
        assert(expr->kind == EXPR_GREATER_EQUAL);
        return dd_not(inequality(scope, left, right));
    }
}

/* An EXPR_COUNT that a number is computed from by arithmetic alone, or nullptr. */
static const Expr *count_in(const Expr *number, unsigned depth)
{
    number = expr_meaning(number);
    if (number->kind == EXPR_COUNT)
        return number;
    if (depth == 0 || number->kind < EXPR_ADD || number->kind > EXPR_GREATER_EQUAL ||
        number->kind == EXPR_IF)
        return nullptr;
    const Expr *found = count_in(number->operands[0], depth - 1);
    return found ? found : count_in(number->operands[1], depth - 1);
}

/* Builds a comparison with a count from the bottom up, without the count's digits, which are far
 * larger. After each session, given[k] is its value if k of the sessions above are counted. */
static Dd comparison_by_cases(Scope *scope, const Expr *expr, const Expr *count)
{
    DdList parts = parts_of(scope, count);
    Dd *given = ARENA_ARRAY(scratch_of(scope), Dd, parts.count + 1);
    /* Outside first..end, one more counted session makes no difference. */
    size_t first = NONE;
    size_t end = 0;
    for (size_t k = 0; k <= parts.count; k++) {
        Scope inner = inner_scope(scope, scope->self, scope->bindings);
        inner.hooked = scope->hooked;
        inner.fixed_count = count;
        inner.count = k;
        given[k] = comparison(&inner, expr);
        if (k > 0 && given[k] != given[k - 1]) {
            first = first == NONE ? k - 1 : first;
            end = k;
        }
    }
    for (size_t session = 0; session < parts.count && first != NONE; session++) {
        for (size_t k = first; k < end && k < parts.count - session; k++)
            given[k] = dd_ite(scope->kernel, parts.items[session], given[k + 1], given[k]);
        first -= first > 0;
    }
    return given[0];
}

static Dd connective(Scope *scope, const Expr *expr)
{
    DdKernel *kernel = scope->kernel;
    Dd first = condition_of(scope, expr->operands[0]);
    if (expr->kind == EXPR_NOT || expr->kind == EXPR_WRITTEN)
        return expr->kind == EXPR_NOT ? dd_not(first) : first;
    Dd second = condition_of(scope, expr->operands[1]);
    if (expr->kind == EXPR_IF)
        return dd_ite(kernel, first, second, condition_of(scope, expr->operands[2]));
    return expr->kind == EXPR_IFF ? dd_iff(kernel, first, second)
                                  : dd_or(kernel, dd_not(first), second);
}

static Dd compute_condition(Scope *scope, const Expr *expr)
{
    Layout *layout = scope->encoder->layout;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return expr->low ? DD_TRUE : DD_FALSE;
    case EXPR_VARIABLE:
    case EXPR_PREDICATE:
        return value_in_named_session(scope, expr).digits[0];
    case EXPR_CHOSEN:
        return encode_field_is(layout, field_of_choice(layout->system, expr->id), expr->action);
    case EXPR_STUCK:
        return scope->encoder->stuck;
    case EXPR_AND:
    case EXPR_FORALL: {
        DdList parts = parts_of(scope, expr);
        return dd_and_all(scope->kernel, parts.items, parts.count);
    }
    case EXPR_OR:
    case EXPR_EXISTS: {
        DdList parts = parts_of(scope, expr);
        return dd_or_all(scope->kernel, parts.items, parts.count);
    }
    case EXPR_NOT:
    case EXPR_WRITTEN:
    case EXPR_IMPLIES:
    case EXPR_IFF:
    case EXPR_IF:
        return connective(scope, expr);
    default: {
        assert(expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_GREATER_EQUAL);
        const Expr *count = count_in(expr, DEEPEST_COUNT_BY_CASES);
        return count && !stand_in(scope, count) ? comparison_by_cases(scope, expr, count)
                                                : comparison(scope, expr);
    }
    }
}

static Dd condition_of(Scope *scope, const Expr *expr)
{
    Dd value;
    if (scope->hooked && scope->encoder->hook(scope->encoder->context, expr, &value))
        return value;
    if (stand_in(scope, expr))
        return stand_in(scope, expr)->digits[0];
    if (expr->depth < SHALLOWEST_REMEMBERED)
        return compute_condition(scope, expr);
    size_t known = map_get_bytes(&scope->memo.conditions, &expr, sizeof expr);
    if (known != NONE)
        return (Dd)known;
    value = compute_condition(scope, expr);
    map_put_bytes(scratch_of(scope), &scope->memo.conditions, &expr, sizeof expr, value);
    return value;
}

static Scope outer_scope(const Encoder *encoder, Arena **scratch)
{
    return (Scope){encoder, encoder->layout->kernel, scratch, encoder->self,
                   .hooked = encoder->hook != nullptr};
}

Encoder encoder_plain(Layout *layout)
{
    return (Encoder){.layout = layout, .self = {.number = 1}};
}

Dd encode_condition(const Encoder *encoder, const Expr *condition)
{
    Arena *scratch = nullptr;
    Scope scope = outer_scope(encoder, &scratch);
    DdMark mark = dd_mark(scope.kernel);
    Dd value = dd_release_but(scope.kernel, mark, condition_of(&scope, condition));
    arena_free(scratch);
    return value;
}

Word encode_number(const Encoder *encoder, const Expr *expr)
{
    Arena *scratch = nullptr;
    Scope scope = outer_scope(encoder, &scratch);
    Word value = number_of(&scope, expr);
    arena_free(scratch);
    return value;
}

Dd encode_session_is(const Encoder *encoder, const Expr *session, size_t number)
{
    Arena *scratch = nullptr;
    Scope scope = outer_scope(encoder, &scratch);
    Dd value = session_is(&scope, session, number);
    arena_free(scratch);
    return value;
}

Dd encode_assignment(const Encoder *encoder, size_t slot, const Expr *value)
{
    Word number = encode_number(encoder, value);
    return slot_becomes(encoder->layout, slot, &number, value->low, value->high);
}

Dd encode_initial(Layout *layout)
{
    const System *system = layout->system;
    DdKernel *kernel = layout->kernel;
    DdMark mark = dd_mark(kernel);
    Arena *scratch = arena_new(layout->arena);
    Encoder encoder = encoder_plain(layout);
    DdList parts = {};
    size_t sessions = system->initial->uses & USES_SELF ? system->session_count : 1;
    for (encoder.self.number = 1; encoder.self.number <= sessions; encoder.self.number++)
        LIST_PUSH(scratch, &parts, encode_condition(&encoder, system->initial));
    for (size_t slot = 0; slot < system_slot_count(system); slot++)
        LIST_PUSH(scratch, &parts, encode_in_range(layout, slot));
    Dd initial = dd_release_but(kernel, mark, dd_and_all(kernel, parts.items, parts.count));
    arena_free(scratch);
    return initial;
}
