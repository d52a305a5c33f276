/* The Boolean connectives. */
#include "bdd/kernel.h"

ALWAYS_INLINE Key unordered_key(Dd f, Dd g)
{
    return f < g ? (Key){f, g, 0} : (Key){g, f, 0};
}

ALWAYS_INLINE Level top_of_both(const DdKernel *kernel, Dd f, Dd g)
{
    return upper_level(level_of(kernel, f), level_of(kernel, g));
}

/* NO_DD unless the conjunction is plain from the handles alone. */
ALWAYS_INLINE Dd plain_conjunction(Dd f, Dd g)
{
    if (is_constant(f))
        return f == DD_TRUE ? g : DD_FALSE;
    if (is_constant(g))
        return g == DD_TRUE ? f : DD_FALSE;
    if ((f ^ g) <= 1)
        return f == g ? f : DD_FALSE;
    return NO_DD;
}

static Dd conjoin_nodes(DdKernel *kernel, Dd f, Dd g);

ALWAYS_INLINE Dd conjoin_branches(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = plain_conjunction(f, g);
    return result != NO_DD ? result : conjoin_nodes(kernel, f, g);
}

static Dd conjoin_nodes(DdKernel *kernel, Dd f, Dd g)
{
    Key key = unordered_key(f, g);
    Level top = top_of_both(kernel, f, g);
    Dd result = cache_find(kernel, key, TAG_AND);
    if (result != NO_DD)
        return result;
    Branches fs = branches_at(kernel, f, top);
    Branches gs = branches_at(kernel, g, top);
    Dd low = conjoin_branches(kernel, fs.low, gs.low);
    Dd high = conjoin_branches(kernel, fs.high, gs.high);
    if (low == fs.low && high == fs.high)
        result = f;
    else if (low == gs.low && high == gs.high)
        result = g;
    else
        result = make_node(kernel, top, low, high);
    return cache_store(kernel, key, TAG_AND, result);
}

Dd conjoin(DdKernel *kernel, Dd f, Dd g)
{
    return conjoin_branches(kernel, f, g);
}

static Dd differ(DdKernel *kernel, Dd f, Dd g)
{
    if (is_constant(f) || is_constant(g) || (f ^ g) <= 1)
        return f ^ g;
    Dd complement = (f ^ g) & 1;
    Key key = unordered_key(f & ~(Dd)1, g & ~(Dd)1);
    Dd result = cache_find(kernel, key, TAG_XOR);
    if (result != NO_DD)
        return result ^ complement;
    Level top = top_of_both(kernel, f, g);
    Branches fs = branches_at(kernel, key.f, top);
    Branches gs = branches_at(kernel, key.g, top);
    Dd low = differ(kernel, fs.low, gs.low);
    Dd high = differ(kernel, fs.high, gs.high);
    return cache_store(kernel, key, TAG_XOR, make_node(kernel, top, low, high)) ^ complement;
}

static Dd choose(DdKernel *kernel, Dd condition, Dd then, Dd otherwise)
{
    if (condition & 1)
        return choose(kernel, dd_not(condition), otherwise, then);
    if (condition == DD_FALSE || then == otherwise)
        return otherwise;
    if (then & 1)
        return dd_not(choose(kernel, condition, dd_not(then), dd_not(otherwise)));
    if (then == DD_FALSE)
        return conjoin(kernel, dd_not(condition), otherwise);
    if (then == condition)
        return disjoin(kernel, condition, otherwise);
    if (otherwise == DD_FALSE || otherwise == condition)
        return conjoin(kernel, condition, then);
    if (otherwise == DD_TRUE || otherwise == dd_not(condition))
        return disjoin(kernel, dd_not(condition), then);
    Key key = {condition, then, otherwise};
    Dd result = cache_find(kernel, key, TAG_ITE);
    if (result != NO_DD)
        return result;
    Level top = upper_level(level_of(kernel, condition), top_of_both(kernel, then, otherwise));
    Branches conditions = branches_at(kernel, condition, top);
    Branches thens = branches_at(kernel, then, top);
    Branches otherwises = branches_at(kernel, otherwise, top);
    Dd low = choose(kernel, conditions.low, thens.low, otherwises.low);
    Dd high = choose(kernel, conditions.high, thens.high, otherwises.high);
    return cache_store(kernel, key, TAG_ITE, make_node(kernel, top, low, high));
}

bool intersects(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = plain_conjunction(f, g);
    if (result != NO_DD)
        return result != DD_FALSE;
    Key key = unordered_key(f, g);
    result = cache_find(kernel, key, TAG_INTERSECTS);
    if (result != NO_DD)
        return result;
    Level top = top_of_both(kernel, f, g);
    Branches fs = branches_at(kernel, f, top);
    Branches gs = branches_at(kernel, g, top);
    result = intersects(kernel, fs.low, gs.low) || intersects(kernel, fs.high, gs.high);
    return cache_store(kernel, key, TAG_INTERSECTS, result);
}

/* Coudert and Madre's restrict. */
static Dd simplify(DdKernel *kernel, Dd f, Dd care)
{
    if (is_constant(f) || is_constant(care))
        return f;
    if ((f ^ care) <= 1)
        return f == care ? DD_TRUE : DD_FALSE;
    if (f & 1)
        return dd_not(simplify(kernel, dd_not(f), care));
    Key key = {f, care, 0};
    Dd result = cache_find(kernel, key, TAG_RESTRICT);
    if (result != NO_DD)
        return result;
    Level top = top_of_both(kernel, f, care);
    Branches fs = branches_at(kernel, f, top);
    Branches cares = branches_at(kernel, care, top);
    if (fs.low == fs.high) {
        result = simplify(kernel, f, disjoin(kernel, cares.low, cares.high));
    } else if (cares.low == DD_FALSE) {
        result = simplify(kernel, fs.high, cares.high);
    } else if (cares.high == DD_FALSE) {
        result = simplify(kernel, fs.low, cares.low);
    } else {
        Dd low = simplify(kernel, fs.low, cares.low);
        result = make_node(kernel, top, low, simplify(kernel, fs.high, cares.high));
    }
    return cache_store(kernel, key, TAG_RESTRICT, result);
}

/* ---- The public calls ---- */

typedef struct {
    DdBit bit;
    Level copy;
} Variable;

static Dd run_variable(DdKernel *kernel, const void *operands)
{
    const Variable *variable = operands;
    Level level = 2 * (Level)dd_bit_position(kernel, variable->bit) + variable->copy;
    return table_node(kernel, level, DD_FALSE, DD_TRUE);
}

Dd dd_current(DdKernel *kernel, DdBit bit)
{
    return kernel_run(kernel, run_variable, &(Variable){bit, 0});
}

Dd dd_next(DdKernel *kernel, DdBit bit)
{
    return kernel_run(kernel, run_variable, &(Variable){bit, 1});
}

static Dd run_and(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return conjoin_nodes(kernel, key->f, key->g);
}

Dd dd_and(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = plain_conjunction(f, g);
    if (result != NO_DD)
        return kernel_hold(kernel, result);
    return kernel_run(kernel, run_and, &(Key){f, g, 0});
}

Dd dd_or(DdKernel *kernel, Dd f, Dd g)
{
    return dd_not(dd_and(kernel, dd_not(f), dd_not(g)));
}

Dd dd_and_not(DdKernel *kernel, Dd f, Dd g)
{
    return dd_and(kernel, f, dd_not(g));
}

static Dd run_xor(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return differ(kernel, key->f, key->g);
}

Dd dd_xor(DdKernel *kernel, Dd f, Dd g)
{
    return kernel_run(kernel, run_xor, &(Key){f, g, 0});
}

Dd dd_iff(DdKernel *kernel, Dd f, Dd g)
{
    return dd_not(dd_xor(kernel, f, g));
}

static Dd run_ite(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return choose(kernel, key->f, key->g, key->h);
}

Dd dd_ite(DdKernel *kernel, Dd condition, Dd then, Dd otherwise)
{
    return kernel_run(kernel, run_ite, &(Key){condition, then, otherwise});
}

typedef struct {
    const Dd *operands;
    size_t count;
    Dd complement; /* applied to each operand */
} Conjunction;

static Dd run_and_all(DdKernel *kernel, const void *operands)
{
    const Conjunction *all = operands;
    Ranked few[32];
    Ranked *sorted =
        all->count <= COUNT_OF(few) ? few : ARENA_ARRAY(kernel_scratch(kernel), Ranked, all->count);
    for (size_t i = 0; i < all->count; i++)
        sorted[i] = (Ranked){level_of(kernel, all->operands[i]), all->operands[i]};
    sort_by_level(kernel, sorted, all->count);
    Frame frame = {NULL, {DD_TRUE}};
    kernel->frames = &frame;
    for (size_t i = all->count; i-- > 0;) {
        kernel_collect_if_due(kernel);
        frame.held[0] = conjoin(kernel, frame.held[0], sorted[i].item ^ all->complement);
    }
    kernel->frames = NULL;
    return frame.held[0];
}

Dd dd_and_all(DdKernel *kernel, const Dd *operands, size_t count)
{
    return kernel_run(kernel, run_and_all, &(Conjunction){operands, count, 0});
}

Dd dd_or_all(DdKernel *kernel, const Dd *operands, size_t count)
{
    return dd_not(kernel_run(kernel, run_and_all, &(Conjunction){operands, count, 1}));
}

bool dd_intersects(DdKernel *kernel, Dd f, Dd g)
{
    kernel->cache.stores_in_operation = 0;
    return intersects(kernel, f, g);
}

bool dd_implies(DdKernel *kernel, Dd f, Dd g)
{
    return !dd_intersects(kernel, f, dd_not(g));
}

static Dd run_restrict(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return simplify(kernel, key->f, key->g);
}

Dd dd_restrict(DdKernel *kernel, Dd f, Dd care)
{
    return kernel_run(kernel, run_restrict, &(Key){f, care, 0});
}
