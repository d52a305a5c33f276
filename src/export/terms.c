#include "export/terms.h"

#include "base/text.h"

const Expr *term_make(Terms *terms, Expr shape)
{
    int64_t header[] = {shape.kind, (int64_t)shape.id, shape.kind == EXPR_CONSTANT ? shape.low : 0};
    Text key = {.arena = terms->arena};
    text_add_bytes(&key, (const char *)header, sizeof header);
    text_add_bytes(&key, (const char *)shape.operands, shape.count * sizeof *shape.operands);
    text_add_bytes(&key, (const char *)shape.ids.items, shape.ids.count * sizeof(size_t));
    size_t index = map_get_bytes(&terms->by_shape, key.bytes, key.length);
    if (index == NONE) {
        budget_poll(arena_budget(terms->arena));
        index = terms->all.count;
        LIST_PUSH(terms->arena, &terms->all, expr_make(terms->arena, shape));
        map_put_bytes(terms->arena, &terms->by_shape, key.bytes, key.length, index);
    }
    arena_free_block(terms->arena, key.bytes);
    return terms->all.items[index];
}

static const Expr *make_binary(Terms *terms, ExprKind kind, const Expr *left, const Expr *right)
{
    const Expr *operands[] = {left, right};
    return term_make(terms, (Expr){.kind = kind, .count = right ? 2 : 1, .operands = operands});
}

const Expr *term_int(Terms *terms, int64_t value)
{
    return term_make(terms, (Expr){.kind = EXPR_CONSTANT, .type = TYPE_INT, .low = value});
}

const Expr *term_variable(Terms *terms, size_t variable)
{
    const Variable *declared = &terms->system->variables.items[variable];
    if (declared->low == declared->high)
        return term_int(terms, declared->low);
    Expr shape = {.kind = EXPR_VARIABLE, .type = declared->type, .id = variable};
    shape.low = declared->low;
    shape.high = declared->high;
    return term_make(terms, shape);
}

const Expr *term_is(Terms *terms, size_t variable, int64_t value)
{
    return term_apply(terms, EXPR_EQUAL, term_variable(terms, variable), term_int(terms, value));
}

static const Expr *arithmetic(Terms *terms, ExprKind kind, const Expr *left, const Expr *right)
{
    int64_t neutral = kind == EXPR_MULTIPLY;
    if (expr_is_constant(right, neutral))
        return left;
    if (expr_is_constant(left, neutral) && kind != EXPR_SUBTRACT)
        return right;
    const Expr *term = make_binary(terms, kind, left, right);
    return term->low == term->high ? term_int(terms, term->low) : term;
}

static ExprKind mirrored(ExprKind kind)
{
    if (kind == EXPR_EQUAL)
        return kind;
    return (ExprKind)(kind <= EXPR_LESS_EQUAL ? kind + 2 : kind - 2);
}

/* An order between a term that is not an integer and a constant, value by value. */
static const Expr *spell_out(Terms *terms, ExprKind kind, const Expr *variable, int64_t bound)
{
    ExprList values = {};
    for (int64_t value = variable->low; value <= variable->high; value++)
        if (expr_apply(kind, value, bound))
            LIST_PUSH(terms->arena, &values, term_is(terms, variable->id, value));
    return term_any(terms, values);
}

/* Brings equivalent comparisons with a constant to one form, so that repetitions can be dropped. */
static const Expr *compare_with_constant(Terms *terms, ExprKind kind, const Expr *left,
                                         int64_t bound)
{
    if ((left->kind == EXPR_ADD || left->kind == EXPR_SUBTRACT) &&
        left->operands[1]->kind == EXPR_CONSTANT) {
        int64_t offset = left->operands[1]->low;
        return term_apply(
            terms, kind, left->operands[0],
            term_int(terms, left->kind == EXPR_ADD ? bound - offset : bound + offset));
    }
    if (kind == EXPR_LESS_EQUAL)
        return term_apply(terms, EXPR_LESS, left, term_int(terms, bound + 1));
    if (kind == EXPR_GREATER_EQUAL)
        return term_apply(terms, EXPR_GREATER, left, term_int(terms, bound - 1));
    if (left->type != TYPE_INT && kind != EXPR_EQUAL)
        return spell_out(terms, kind, left, bound);
    if (left->type == TYPE_BOOL && bound == 0)
        return term_not(terms, term_is(terms, left->id, true));
    return make_binary(terms, kind, left, term_int(terms, bound));
}

const Expr *term_apply(Terms *terms, ExprKind kind, const Expr *left, const Expr *right)
{
    if (kind < EXPR_EQUAL)
        return arithmetic(terms, kind, left, right);
    if (kind == EXPR_NOT_EQUAL)
        return term_not(terms, term_apply(terms, EXPR_EQUAL, left, right));
    bool at_one_extreme = expr_apply(kind, left->low, right->high);
    bool at_the_other = expr_apply(kind, left->high, right->low);
    bool apart = left->high < right->low || right->high < left->low;
    if (at_one_extreme == at_the_other && (kind != EXPR_EQUAL || at_one_extreme || apart))
        return expr_bool(at_one_extreme);
    if (left->kind == EXPR_CONSTANT)
        return term_apply(terms, mirrored(kind), right, left);
    if (right->kind == EXPR_CONSTANT)
        return compare_with_constant(terms, kind, left, right->low);
    return make_binary(terms, kind, left, right);
}

const Expr *term_not(Terms *terms, const Expr *operand)
{
    if (operand->kind == EXPR_CONSTANT)
        return expr_bool(!operand->low);
    return operand->kind == EXPR_NOT ? operand->operands[0]
                                     : make_binary(terms, EXPR_NOT, operand, nullptr);
}

typedef struct {
    Terms *terms;
    Arena *scratch;
    ExprKind kind;
    Map signs; /* by operand without its `not`: whether it had one */
    ExprList kept;
} Junction;

/* Returns false if the operand settles the junction. */
static bool add_operand(Junction *junction, const Expr *operand)
{
    if (operand->kind == EXPR_CONSTANT)
        return operand->low == (junction->kind == EXPR_AND);
    if (operand->kind == junction->kind && !term_meaning(junction->terms, operand)) {
        for (size_t i = 0; i < operand->count; i++)
            if (!add_operand(junction, operand->operands[i]))
                return false;
        return true;
    }
    bool negated = operand->kind == EXPR_NOT;
    const Expr *bare = negated ? operand->operands[0] : operand;
    size_t sign = map_get_bytes(&junction->signs, &bare, sizeof bare);
    if (sign != NONE)
        return sign == negated;
    map_put_bytes(junction->scratch, &junction->signs, &bare, sizeof bare, negated);
    LIST_PUSH(junction->scratch, &junction->kept, operand);
    return true;
}

/* Whether an operand such as `a and b` adds nothing beside another, `a`. */
static bool is_absorbed(const Junction *junction, const Expr *operand)
{
    if (operand->kind != (junction->kind == EXPR_AND ? EXPR_OR : EXPR_AND))
        return false;
    for (size_t i = 0; i < operand->count; i++) {
        bool negated = operand->operands[i]->kind == EXPR_NOT;
        const Expr *bare = negated ? operand->operands[i]->operands[0] : operand->operands[i];
        if (map_get_bytes(&junction->signs, &bare, sizeof bare) == negated)
            return true;
    }
    return false;
}

static const Expr *join(Terms *terms, ExprKind kind, ExprList operands)
{
    Junction junction = {terms, arena_new(terms->arena), kind, {}, {}};
    bool open = true;
    for (size_t i = 0; open && i < operands.count; i++)
        open = add_operand(&junction, operands.items[i]);
    ExprList kept = {junction.kept.items, 0, 0};
    for (size_t i = 0; i < junction.kept.count; i++)
        if (!is_absorbed(&junction, junction.kept.items[i]))
            kept.items[kept.count++] = junction.kept.items[i];
    const Expr *result = expr_bool(open == (kind == EXPR_AND));
    if (open && kept.count == 1)
        result = kept.items[0];
    else if (open && kept.count > 1)
        result =
            term_make(terms, (Expr){.kind = kind, .count = kept.count, .operands = kept.items});
    arena_free(junction.scratch);
    return result;
}

const Expr *term_all(Terms *terms, ExprList operands)
{
    return join(terms, EXPR_AND, operands);
}

const Expr *term_any(Terms *terms, ExprList operands)
{
    return join(terms, EXPR_OR, operands);
}

const Expr *term_and(Terms *terms, const Expr *left, const Expr *right)
{
    return term_all(terms, (ExprList){(const Expr *[]){left, right}, 2, 0});
}

const Expr *term_or(Terms *terms, const Expr *left, const Expr *right)
{
    return term_any(terms, (ExprList){(const Expr *[]){left, right}, 2, 0});
}

const Expr *term_implies(Terms *terms, const Expr *left, const Expr *right)
{
    if (left->kind == EXPR_CONSTANT || right->kind == EXPR_CONSTANT)
        return term_or(terms, term_not(terms, left), right);
    return make_binary(terms, EXPR_IMPLIES, left, right);
}

const Expr *term_if(Terms *terms, const Expr *condition, const Expr *then, const Expr *otherwise)
{
    if (then == otherwise)
        return then;
    return term_or(terms, term_and(terms, condition, then),
                   term_and(terms, term_not(terms, condition), otherwise));
}

/* Every state that a formula is read in starts a fair infinite path, so a constant is its own
 * future. */
const Expr *term_modal(Terms *terms, ExprKind kind, const Expr *left, const Expr *right)
{
    if (kind >= EXPR_ALL_PATHS && !expr_is_path_formula(left))
        return left;
    const Expr *last = right ? right : left;
    if (last->kind == EXPR_CONSTANT && kind != EXPR_WEAK_UNTIL &&
        (kind != EXPR_PREVIOUSLY || !last->low))
        return last;
    if (kind == EXPR_UNTIL && left->kind == EXPR_CONSTANT)
        return left->low ? term_modal(terms, EXPR_EVENTUALLY, right, nullptr) : right;
    if (kind == EXPR_WEAK_UNTIL)
        return term_not(terms, term_modal(terms, EXPR_UNTIL, term_not(terms, right),
                                          term_not(terms, term_or(terms, left, right))));
    return make_binary(terms, kind, left, right);
}

const Expr *term_infinitely_often(Terms *terms, const Expr *formula)
{
    return term_modal(terms, EXPR_ALWAYS, term_modal(terms, EXPR_EVENTUALLY, formula, nullptr),
                      nullptr);
}

const Expr *term_rebuild(Terms *terms, const Expr *original, ExprList operands)
{
    const Expr *first = operands.items[0];
    const Expr *second = operands.count > 1 ? operands.items[1] : nullptr;
    switch (original->kind) {
    case EXPR_NOT:
        return term_not(terms, first);
    case EXPR_AND:
    case EXPR_OR:
        return join(terms, original->kind, operands);
    case EXPR_IMPLIES:
        return term_implies(terms, first, second);
    case EXPR_IFF:
        return term_if(terms, first, second, term_not(terms, second));
    case EXPR_IF:
        return term_if(terms, first, second, operands.items[2]);
    case EXPR_SO:
        return term_and(terms, first,
                        term_modal(terms, EXPR_NEXT, term_implies(terms, first, second), nullptr));
    case EXPR_EVERYONE_KNOWS:
    case EXPR_DISTRIBUTED_KNOWLEDGE:
    case EXPR_COMMON_KNOWLEDGE:
        if (first->kind == EXPR_CONSTANT)
            return first;
        return term_make(
            terms,
            (Expr){.kind = original->kind, .count = operands.count, .operands = operands.items});
    default:
        return term_modal(terms, original->kind, first, second);
    }
}

const Expr *term_rewrite_operands(Terms *terms, const Expr *term, Rewrite *rewrite, void *context)
{
    ExprList operands = {};
    for (size_t i = 0; i < term->count; i++)
        LIST_PUSH(terms->arena, &operands, rewrite(context, term->operands[i]));
    return term_rebuild(terms, term, operands);
}

typedef struct {
    Terms *terms;
    const Expr *atom;
    bool holds;
    ExprMemo done;
} Supposition;

static const Expr *suppose(void *context, const Expr *term)
{
    Supposition *given = context;
    if (term == given->atom)
        return expr_bool(given->holds);
    const Expr *result = expr_recall(&given->done, term);
    if (result || term->kind < EXPR_NOT || term->kind > EXPR_IFF)
        return result ? result : term;
    return expr_remember(given->terms->arena, &given->done, term,
                         term_rewrite_operands(given->terms, term, suppose, given));
}

const Expr *term_assuming(Terms *terms, const Expr *condition, const Expr *atom, bool holds)
{
    return suppose(&(Supposition){.terms = terms, .atom = atom, .holds = holds}, condition);
}

const Expr *term_explain(Terms *terms, const Expr *term, const char *meaning)
{
    if (meaning && term->kind != EXPR_CONSTANT && !term_meaning(terms, term)) {
        map_put_bytes(terms->arena, &terms->meaning_by_term, &term, sizeof term,
                      terms->meanings.count);
        LIST_PUSH(terms->arena, &terms->meanings, meaning);
    }
    return term;
}

const char *term_meaning(const Terms *terms, const Expr *term)
{
    size_t index = map_get_bytes(&terms->meaning_by_term, &term, sizeof term);
    return index == NONE ? nullptr : terms->meanings.items[index];
}
