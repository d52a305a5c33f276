/* The Boolean connectives. */
#include "bdd/blocks.h"

static Dd conjoin_nodes(DdKernel *kernel, Dd f, Dd g);

ALWAYS_INLINE Dd conjoin_branches(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = obvious_conjunction(f, g);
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

Dd plain_and(DdKernel *kernel, Dd f, Dd g)
{
    return conjoin_branches(kernel, f, g);
}

Dd plain_xor(DdKernel *kernel, Dd f, Dd g)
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
    Dd low = plain_xor(kernel, fs.low, gs.low);
    Dd high = plain_xor(kernel, fs.high, gs.high);
    return cache_store(kernel, key, TAG_XOR, make_node(kernel, top, low, high)) ^ complement;
}

Dd plain_ite(DdKernel *kernel, Dd condition, Dd then, Dd otherwise)
{
    if (condition & 1)
        return plain_ite(kernel, dd_not(condition), otherwise, then);
    if (condition == DD_FALSE || then == otherwise)
        return otherwise;
    if (then & 1)
        return dd_not(plain_ite(kernel, condition, dd_not(then), dd_not(otherwise)));
    if (then == DD_FALSE)
        return plain_and(kernel, dd_not(condition), otherwise);
    if (then == condition)
        return plain_or(kernel, condition, otherwise);
    if (otherwise == DD_FALSE || otherwise == condition)
        return plain_and(kernel, condition, then);
    if (otherwise == DD_TRUE || otherwise == dd_not(condition))
        return plain_or(kernel, dd_not(condition), then);
    Key key = {condition, then, otherwise};
    Dd result = cache_find(kernel, key, TAG_ITE);
    if (result != NO_DD)
        return result;
    Level top = upper_level(level_of(kernel, condition), top_of_both(kernel, then, otherwise));
    Branches conditions = branches_at(kernel, condition, top);
    Branches thens = branches_at(kernel, then, top);
    Branches otherwises = branches_at(kernel, otherwise, top);
    Dd low = plain_ite(kernel, conditions.low, thens.low, otherwises.low);
    Dd high = plain_ite(kernel, conditions.high, thens.high, otherwises.high);
    return cache_store(kernel, key, TAG_ITE, make_node(kernel, top, low, high));
}

bool plain_intersect(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = obvious_conjunction(f, g);
    if (result != NO_DD)
        return result != DD_FALSE;
    Key key = unordered_key(f, g);
    result = cache_find(kernel, key, TAG_INTERSECTS);
    if (result != NO_DD)
        return result;
    Level top = top_of_both(kernel, f, g);
    Branches fs = branches_at(kernel, f, top);
    Branches gs = branches_at(kernel, g, top);
    result = plain_intersect(kernel, fs.low, gs.low) || plain_intersect(kernel, fs.high, gs.high);
    return cache_store(kernel, key, TAG_INTERSECTS, result);
}

/* Coudert and Madre's restrict. */
Dd plain_restrict(DdKernel *kernel, Dd f, Dd care)
{
    if (is_constant(f) || is_constant(care))
        return f;
    if ((f ^ care) <= 1)
        return f == care ? DD_TRUE : DD_FALSE;
    if (f & 1)
        return dd_not(plain_restrict(kernel, dd_not(f), care));
    Key key = {f, care, 0};
    Dd result = cache_find(kernel, key, TAG_RESTRICT);
    if (result != NO_DD)
        return result;
    Level top = top_of_both(kernel, f, care);
    Branches fs = branches_at(kernel, f, top);
    Branches cares = branches_at(kernel, care, top);
    if (fs.low == fs.high) {
        result = plain_restrict(kernel, f, plain_or(kernel, cares.low, cares.high));
    } else if (cares.low == DD_FALSE) {
        result = plain_restrict(kernel, fs.high, cares.high);
    } else if (cares.high == DD_FALSE) {
        result = plain_restrict(kernel, fs.low, cares.low);
    } else {
        Dd low = plain_restrict(kernel, fs.low, cares.low);
        result = make_node(kernel, top, low, plain_restrict(kernel, fs.high, cares.high));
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
    assert(variable->bit < kernel->bit_count);
    Place place = kernel->by_bit[variable->bit];
    Dd plain = table_node(kernel, 2 * place.column + variable->copy, DD_FALSE, DD_TRUE);
    return place.column == place.position
               ? plain
               : block_of_one(kernel, 2 * place.position, plain, DD_TRUE);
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
    return blocks_and_alike(kernel, key->f, key->g);
}

Dd dd_and(DdKernel *kernel, Dd f, Dd g)
{
    Dd result = obvious_conjunction(f, g);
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
    return blocks_xor(kernel, key->f, key->g);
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
    return blocks_ite(kernel, key->f, key->g, key->h);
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
    Frame frame = {nullptr, {DD_TRUE}};
    kernel->frames = &frame;
    for (size_t i = all->count; i-- > 0;) {
        kernel_collect_if_due(kernel);
        frame.held[0] = blocks_and(kernel, frame.held[0], sorted[i].item ^ all->complement);
    }
    kernel->frames = nullptr;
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

static Dd run_intersects(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return blocks_intersect(kernel, key->f, key->g);
}

bool dd_intersects(DdKernel *kernel, Dd f, Dd g)
{
    return kernel_run(kernel, run_intersects, &(Key){f, g, 0}) == DD_TRUE;
}

bool dd_implies(DdKernel *kernel, Dd f, Dd g)
{
    return !dd_intersects(kernel, f, dd_not(g));
}

static Dd run_restrict(DdKernel *kernel, const void *operands)
{
    const Key *key = operands;
    return blocks_restrict(kernel, key->f, key->g);
}

Dd dd_restrict(DdKernel *kernel, Dd f, Dd care)
{
    return kernel_run(kernel, run_restrict, &(Key){f, care, 0});
}
