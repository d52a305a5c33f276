/* Exact counts. Each edge's weight, the number of ways to reach it, flows from the top down, so
 * only the frontier holds numbers. Where all of it passes through one edge the diagram factors:
 * that weight is set aside, and the factors are multiplied as a balanced tree at the end. */
#include "base/map.h"
#include "bdd/blocks.h"

#include <gmp.h>
#include <string.h>

/* A bound on GMP's working memory for a product or a conversion, in multiples of the number. */
enum { GMP_WORKSPACE_FACTOR = 16, SMALL_NUMBER_LIMBS = 64, VISITS_BETWEEN_POLLS = 1024 };

/* The top limb is not zero; zero has none. */
typedef struct {
    mp_limb_t *limbs;
    size_t size;
    size_t capacity;
} Number;

/* A node of the frontier, whose link is its visit's index. */
typedef struct {
    uint32_t node;
    uint32_t next;     /* in the level's list or the idle list; 0 ends it */
    Number weights[2]; /* of the plain edge and of the complemented one */
} Visit;

typedef struct {
    uint32_t rank;  /* the number of the cube's variables above */
    uint32_t width; /* the number in the row itself */
    Dd columns;     /* at a block: their cube */
    uint32_t visits;
} Row;

typedef struct {
    DdKernel *kernel;
    Arena *arena;
    Level first_level;
    size_t row_count; /* a last row after these stands for the constants */
    Row *rows;
    LIST(Visit) visits; /* the first is the constant's */
    uint32_t idle;
    size_t edges; /* how many have weight */
    Number shifted;
    Number multiplied;
    LIST(Number) factors;
    Map label_index; /* by label and columns */
    LIST(Number) label_counts;
} Counter;

/* ---- Numbers ---- */

static void reserve_limbs(Arena *arena, Number *number, size_t size)
{
    if (size <= number->capacity)
        return;
    number->limbs = arena_resize_block(arena, number->limbs, 2 * size, sizeof(mp_limb_t));
    number->capacity = 2 * size;
}

static void trim(Number *number)
{
    while (number->size > 0 && number->limbs[number->size - 1] == 0)
        number->size--;
}

static void shift_left(Arena *arena, Number *result, Number number, size_t bits)
{
    size_t whole = bits / GMP_NUMB_BITS;
    unsigned part = bits % GMP_NUMB_BITS;
    result->size = whole + number.size + 1;
    reserve_limbs(arena, result, result->size);
    mp_limb_t *limbs = result->limbs + whole;
    memset(result->limbs, 0, whole * sizeof *limbs);
    if (part == 0)
        memcpy(limbs, number.limbs, number.size * sizeof *limbs);
    limbs[number.size] = part ? mpn_lshift(limbs, number.limbs, (mp_size_t)number.size, part) : 0;
    trim(result);
}

static void add(Arena *arena, Number *sum, Number number)
{
    size_t size = sum->size > number.size ? sum->size : number.size;
    reserve_limbs(arena, sum, size + 1);
    memset(sum->limbs + sum->size, 0, (size - sum->size) * sizeof(mp_limb_t));
    sum->limbs[size] =
        mpn_add(sum->limbs, sum->limbs, (mp_size_t)size, number.limbs, (mp_size_t)number.size);
    sum->size = size + (sum->limbs[size] != 0);
}

/* GMP aborts if it cannot get working memory, so first make sure that there is some to get. */
static void prove_workspace(Arena *arena, size_t limbs)
{
    if (limbs > SMALL_NUMBER_LIMBS)
        arena_free_block(arena, arena_resize_block(arena, nullptr, GMP_WORKSPACE_FACTOR * limbs,
                                                   sizeof(mp_limb_t)));
}

static void multiply(Arena *arena, Number *result, Number a, Number b)
{
    Number longer = a.size > b.size ? a : b;
    Number shorter = a.size > b.size ? b : a;
    result->size = a.size + b.size;
    reserve_limbs(arena, result, result->size);
    if (shorter.size > 1)
        prove_workspace(arena, result->size);
    mpn_mul(result->limbs, longer.limbs, (mp_size_t)longer.size, shorter.limbs,
            (mp_size_t)shorter.size);
    trim(result);
}

static Number multiply_all(Arena *arena, const Number *factors, size_t count)
{
    if (count == 1)
        return factors[0];
    Number first = multiply_all(arena, factors, count / 2);
    Number result = {};
    multiply(arena, &result, first, multiply_all(arena, factors + count / 2, count - count / 2));
    budget_poll(arena_budget(arena));
    return result;
}

static Number copy_number(Arena *arena, Number number)
{
    return (Number){arena_copy(arena, number.limbs, number.size, sizeof(mp_limb_t)), number.size,
                    number.size};
}

/* Destroys the number, which is not zero. */
static const char *to_decimal(Arena *arena, Number number)
{
    unsigned char *digits = arena_alloc(arena, number.size * GMP_NUMB_BITS / 3 + 3, 1);
    prove_workspace(arena, number.size);
    size_t length = mpn_get_str(digits, 10, number.limbs, (mp_size_t)number.size);
    for (size_t i = 0; i < length; i++)
        digits[i] += '0';
    digits[length] = '\0';
    return (char *)digits + strspn((char *)digits, "0");
}

/* ---- The flow of weight ---- */

/* The variables at the top level of a cube, and as the first child the cube of the rest. */
static Piece split_cube(const DdKernel *kernel, Dd cube)
{
    Level top = level_of(kernel, cube);
    if (is_block(kernel, top))
        return cube_at_block(kernel, cube, top);
    return (Piece){DD_TRUE, {branches_of(kernel, cube).high}};
}

static void lay_out_rows(Counter *counter, Dd cube)
{
    const DdKernel *kernel = counter->kernel;
    counter->first_level = level_of(kernel, cube);
    for (Dd rest = cube; !is_constant(rest); rest = split_cube(kernel, rest).children[0])
        counter->row_count = level_of(kernel, rest) - counter->first_level + 1;
    Row *rows = counter->rows = ARENA_ARRAY(counter->arena, Row, counter->row_count + 1);
    for (Dd rest = cube; !is_constant(rest); rest = split_cube(kernel, rest).children[0]) {
        Row *row = &rows[level_of(kernel, rest) - counter->first_level];
        row->columns = split_cube(kernel, rest).label;
        row->width = row->columns == DD_TRUE;
        for (Dd column = row->columns; column != DD_TRUE; column = branches_of(kernel, column).high)
            row->width++;
    }
    for (size_t i = 0; i < counter->row_count; i++)
        rows[i + 1].rank = rows[i].rank + rows[i].width;
}

static Row *row_of(const Counter *counter, Dd f)
{
    if (is_constant(f))
        return &counter->rows[counter->row_count];
    size_t row = level_of(counter->kernel, f) - counter->first_level;
    assert(row < counter->row_count && counter->rows[row].width > 0);
    return &counter->rows[row];
}

/* A link may be left over from anything, so it counts only if its visit points back. */
static Visit *visit_of(Counter *counter, Dd f)
{
    uint32_t *link = &counter->kernel->nodes[f >> 1].link;
    if (is_constant(f))
        return &counter->visits.items[0];
    if (*link < counter->visits.count && counter->visits.items[*link].node == f >> 1)
        return &counter->visits.items[*link];
    if (!counter->idle) {
        LIST_PUSH(counter->arena, &counter->visits, (Visit){});
        counter->idle = (uint32_t)counter->visits.count - 1;
    }
    Row *row = row_of(counter, f);
    Visit *visit = &counter->visits.items[counter->idle];
    *link = counter->idle;
    counter->idle = visit->next;
    visit->node = f >> 1;
    visit->next = row->visits;
    row->visits = *link;
    return visit;
}

/* `weight` counts the valuations of the first `rank` variables that lead to `f`. */
static void send(Counter *counter, Dd f, Number weight, size_t rank)
{
    if (f == DD_FALSE)
        return;
    size_t skipped = row_of(counter, f)->rank - rank;
    Number *sum = &visit_of(counter, f)->weights[f & 1];
    if (sum->size == 0) {
        counter->edges++;
        shift_left(counter->arena, sum, weight, skipped);
    } else if (skipped == 0) {
        add(counter->arena, sum, weight);
    } else {
        shift_left(counter->arena, &counter->shifted, weight, skipped);
        add(counter->arena, sum, counter->shifted);
    }
}

static void set_factor_aside(Counter *counter, Number *weight)
{
    if (weight->size == 1 && weight->limbs[0] == 1)
        return;
    LIST_PUSH(counter->arena, &counter->factors, copy_number(counter->arena, *weight));
    weight->size = 1;
    weight->limbs[0] = 1;
}

static Number count_in(DdKernel *kernel, Arena *arena, Dd f, Dd cube);

static Number count_label(Counter *counter, Dd label, Dd columns)
{
    Dd key[] = {label, columns};
    size_t index = map_get_bytes(&counter->label_index, key, sizeof key);
    if (index == NONE) {
        Arena *inner = arena_new(counter->arena);
        Number count =
            copy_number(counter->arena, count_in(counter->kernel, inner, label, columns));
        arena_free(inner);
        index = counter->label_counts.count;
        LIST_PUSH(counter->arena, &counter->label_counts, count);
        map_put_bytes(counter->arena, &counter->label_index, key, sizeof key, index);
    }
    return counter->label_counts.items[index];
}

static void send_to_children(Counter *counter, Dd f, Number weight, const Row *row)
{
    const DdKernel *kernel = counter->kernel;
    size_t rank = row->rank + row->width;
    if (row->columns == DD_TRUE) {
        send(counter, branches_of(kernel, f).low, weight, rank);
        send(counter, branches_of(kernel, f).high, weight, rank);
        return;
    }
    Piece piece;
    for (PieceReader reader = piece_reader(kernel, f); read_piece(kernel, &reader, &piece);) {
        if (piece.children[0] == DD_FALSE)
            continue;
        Number ways = count_label(counter, piece.label, row->columns);
        multiply(counter->arena, &counter->multiplied, weight, ways);
        send(counter, piece.children[0], counter->multiplied, rank);
    }
}

static void pass_on(Counter *counter, uint32_t index, const Row *row)
{
    for (Dd complement = 0; complement < 2; complement++) {
        Visit *visit = &counter->visits.items[index];
        Number weight = visit->weights[complement];
        if (weight.size == 0)
            continue;
        visit->weights[complement].size = 0;
        if (--counter->edges == 0)
            set_factor_aside(counter, &weight);
        send_to_children(counter, visit->node << 1 | complement, weight, row);
    }
}

static void drain_rows(Counter *counter)
{
    size_t visited = 0;
    for (Row *row = counter->rows; row < counter->rows + counter->row_count; row++) {
        while (row->visits) {
            uint32_t index = row->visits;
            pass_on(counter, index, row);
            row->visits = counter->visits.items[index].next;
            counter->visits.items[index].next = counter->idle;
            counter->idle = index;
            if (++visited % VISITS_BETWEEN_POLLS == 0)
                budget_poll(counter->kernel->budget);
        }
    }
}

/* `f` is not false. */
static Number count_in(DdKernel *kernel, Arena *arena, Dd f, Dd cube)
{
    Counter counter = {.kernel = kernel, .arena = arena};
    mp_limb_t one = 1;
    lay_out_rows(&counter, cube);
    LIST_PUSH(arena, &counter.visits, (Visit){});
    send(&counter, f, (Number){&one, 1, 1}, 0);
    drain_rows(&counter);
    LIST_PUSH(arena, &counter.factors, counter.visits.items[0].weights[DD_TRUE]);
    return multiply_all(arena, counter.factors.items, counter.factors.count);
}

typedef struct {
    Dd f;
    Dd cube;
    Arena *arena;
    const char **decimal;
} Count;

static Dd run_count(DdKernel *kernel, const void *operands)
{
    const Count *count = operands;
    Number total = count_in(kernel, kernel_scratch(kernel), count->f, count->cube);
    *count->decimal = to_decimal(count->arena, total);
    return DD_TRUE;
}

const char *dd_count(DdKernel *kernel, Arena *arena, Dd f, Dd cube)
{
    const char *decimal = "0";
    if (f != DD_FALSE)
        kernel_run(kernel, run_count, &(Count){f, cube, arena, &decimal});
    return decimal;
}
