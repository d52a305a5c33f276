#include "oracle/term.h"

#include "support/fixture.h"

#include <stdlib.h>

int dice_below(Dice *dice, int bound)
{
    return (int)random_below(&dice->seed, (size_t)bound);
}

int dice_between(Dice *dice, int low, int high)
{
    return low + dice_below(dice, high - low + 1);
}

bool dice_percent(Dice *dice, int percent)
{
    return dice_below(dice, 100) < percent;
}

Term *dice_term(Dice *dice, TermKind kind, int value)
{
    Term *term = ARENA_NEW(dice->arena, Term);
    *term = (Term){.kind = kind, .value = value, .spelling = dice_below(dice, 60)};
    return term;
}

Term *dice_over(Dice *dice, TermKind kind, Term *operand)
{
    Term *term = dice_term(dice, kind, 0);
    term->left = operand;
    return term;
}

Domain dice_domain(Dice *dice)
{
    if (dice_percent(dice, 30))
        return (Domain){SORT_BOOLEAN, 0, 1};
    if (dice_percent(dice, 25))
        return (Domain){SORT_COLOUR, 0, 2};
    int low = dice_percent(dice, 65) ? 0 : dice_between(dice, -2, 1);
    return (Domain){SORT_INTEGER, low, low + dice_between(dice, 1, dice_percent(dice, 80) ? 2 : 4)};
}

Term *dice_literal(Dice *dice, Domain domain)
{
    static const TermKind KINDS[] = {TERM_NUMBER, TERM_BOOLEAN, TERM_COLOUR};
    return dice_term(dice, KINDS[domain.sort], dice_between(dice, domain.low, domain.high));
}

const char *literal_text(Arena *arena, Sort sort, int value)
{
    static const char *const COLOURS[] = {"cyan", "teal", "plum"};
    if (sort == SORT_INTEGER)
        return string_format(arena, "%d", value);
    if (sort == SORT_BOOLEAN)
        return value ? "true" : "false";
    return COLOURS[value];
}

const char *domain_text(Arena *arena, Domain domain, const char *boolean_name)
{
    if (domain.sort == SORT_INTEGER)
        return string_format(arena, "%d..%d", domain.low, domain.high);
    return domain.sort == SORT_BOOLEAN ? boolean_name : "{cyan, teal, plum}";
}

bool comparison_holds(TermKind kind, long difference)
{
    switch (kind) {
    case TERM_EQUAL:
        return difference == 0;
    case TERM_UNEQUAL:
        return difference != 0;
    case TERM_LESS:
        return difference < 0;
    case TERM_AT_MOST:
        return difference <= 0;
    case TERM_GREATER:
        return difference > 0;
    case TERM_AT_LEAST:
        return difference >= 0;
    default:
        abort();
    }
}

static Claim *implication(Arena *arena, Claim *premise, Claim *conclusion)
{
    return claim_or(arena, claim_not(arena, premise), conclusion);
}

Claim *operator_claim(Arena *arena, TermKind kind, Claim *left, Claim *right)
{
    switch (kind) {
    case TERM_NOT:
        return claim_not(arena, left);
    case TERM_AND:
        return claim_and(arena, left, right);
    case TERM_OR:
        return claim_or(arena, left, right);
    case TERM_IMPLIES:
        return implication(arena, left, right);
    case TERM_IFF:
        return claim_and(arena, implication(arena, left, right), implication(arena, right, left));
    case TERM_ALL_PATHS:
        return claim_all_paths(arena, left);
    case TERM_SOME_PATH:
        return claim_some_path(arena, left);
    case TERM_NEXT:
        return claim_new(arena, CLAIM_NEXT, left, nullptr);
    case TERM_EVENTUALLY:
        return claim_eventually(arena, left);
    case TERM_ALWAYS:
        return claim_always(arena, left);
    case TERM_PREVIOUSLY:
        return claim_new(arena, CLAIM_PREVIOUS, left, nullptr);
    case TERM_ONCE:
        return claim_once(arena, left);
    case TERM_SO_FAR:
        return claim_not(arena, claim_once(arena, claim_not(arena, left)));
    case TERM_UNTIL:
        return claim_new(arena, CLAIM_UNTIL, left, right);
    case TERM_WEAK_UNTIL:
        return claim_or(arena, claim_new(arena, CLAIM_UNTIL, left, right),
                        claim_always(arena, left));
    case TERM_SINCE:
        return claim_new(arena, CLAIM_SINCE, left, right);
    case TERM_SO:
        return claim_and(arena, left,
                         claim_new(arena, CLAIM_NEXT, implication(arena, left, right), nullptr));
    default:
        abort();
    }
}

size_t number_of_key(Arena *arena, Map *numbers, const void *key, size_t size)
{
    size_t number = map_get_bytes(numbers, key, size);
    if (number == NONE) {
        number = numbers->count;
        map_put_bytes(arena, numbers, key, size, number);
    }
    return number;
}

const size_t *pooled_view(Arena *arena, Views members, size_t state_count)
{
    size_t *pooled = ARENA_ARRAY(arena, size_t, state_count);
    size_t *seen = ARENA_ARRAY(arena, size_t, members.count);
    Map numbers = {};
    for (size_t state = 0; state < state_count; state++) {
        for (size_t i = 0; i < members.count; i++)
            seen[i] = members.items[i][state];
        pooled[state] = number_of_key(arena, &numbers, seen, members.count * sizeof *seen);
    }
    return pooled;
}

Claim *knowledge_claim(Arena *arena, TermKind kind, Views members, size_t state_count, Claim *fact)
{
    Claim *claim =
        claim_new(arena, kind == TERM_COMMON ? CLAIM_COMMONLY_KNOWN : CLAIM_KNOWN, fact, nullptr);
    if (kind == TERM_DISTRIBUTED) {
        const size_t *pooled = pooled_view(arena, members, state_count);
        LIST_PUSH(arena, &claim->views, pooled);
    } else {
        claim->views = members;
    }
    return claim;
}
