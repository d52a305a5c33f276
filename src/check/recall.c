#include "check/recall.h"

enum { MOST_MEMORIES = 1 << 12 };

typedef struct {
    Dd when; /* a step condition */
    size_t target;
} Transition;

typedef struct {
    Dd function; /* of the prophecies' current copies */
    Dd value;    /* the same, with each prophecy's formula in its place */
    LIST(Transition) transitions;
} Memory;

typedef struct {
    Query *query;
    Arena *arena;
    Dd guesses;  /* the cube of the prophecies' current copies */
    Dd laws;     /* each equals its formula */
    Dd letters;  /* the cube of all else that an update reads */
    Dd possible; /* holds of the letters of every step */
    Map by_function;
    LIST(Memory) memories;
} Automaton;

static size_t memory_of(Automaton *automaton, Dd function)
{
    size_t index = map_get_bytes(&automaton->by_function, &function, sizeof function);
    if (index != NONE)
        return index;
    index = automaton->memories.count;
    if (index == MOST_MEMORIES)
        budget_stop(arena_budget(automaton->arena), STOP_LIMIT);
    Dd value =
        dd_and_exists(automaton->query->kernel, function, automaton->laws, automaton->guesses);
    map_put_bytes(automaton->arena, &automaton->by_function, &function, sizeof function, index);
    LIST_PUSH(automaton->arena, &automaton->memories, (Memory){function, value, {}});
    return index;
}

/* `now` is the operator's value at this position: of the letters, and of the prophecies at the
 * next. */
static void add_transitions(Automaton *automaton, size_t source, Dd now, bool *letter)
{
    DdKernel *kernel = automaton->query->kernel;
    Dd next_guesses = dd_to_next(kernel, automaton->guesses);
    for (Dd untried = automaton->possible; untried != DD_FALSE;) {
        dd_pick(kernel, untried, letter);
        Dd function = dd_restrict(kernel, now, dd_minterm(kernel, automaton->letters, letter));
        Dd elsewhere = dd_exists(kernel, dd_xor(kernel, now, function), next_guesses);
        Transition transition = {dd_not(elsewhere),
                                 memory_of(automaton, dd_to_current(kernel, function))};
        LIST_PUSH(automaton->arena, &automaton->memories.items[source].transitions, transition);
        untried = dd_and(kernel, untried, elsewhere);
    }
}

static Automaton start_automaton(Query *query, Dd hold, Dd event, IndexList future)
{
    DdKernel *kernel = query->kernel;
    Automaton automaton = {query, arena_new(query->arena), .guesses = DD_TRUE, .laws = DD_TRUE};
    Dd read = dd_and(kernel, query_bits_read(query, hold), query_bits_read(query, event));
    for (size_t i = 0; i < future.count; i++) {
        const Prophecy *prophecy = &query->prophecies.items[future.items[i]];
        Dd guess = dd_current(kernel, prophecy->bit);
        automaton.guesses = dd_and(kernel, automaton.guesses, guess);
        automaton.laws = dd_and(kernel, automaton.laws, dd_iff(kernel, guess, prophecy->value));
        if (hold != DD_FALSE)
            read = dd_and(kernel, read, query_bits_read(query, prophecy->value));
    }
    automaton.letters = dd_exists(kernel, read, automaton.guesses);
    Dd unread = dd_exists(kernel, query->bits, automaton.letters);
    automaton.possible = dd_and(kernel, dd_exists(kernel, query->states, unread),
                                labels_possible(&query->labels, query->moves, automaton.letters));
    return automaton;
}

static Dd spells(DdKernel *kernel, DdBitList bits, size_t number)
{
    Dd result = DD_TRUE;
    for (size_t i = bits.count; i-- > 0;) {
        Dd digit = dd_current(kernel, bits.items[i]);
        result = dd_and(kernel, result, number >> i & 1 ? digit : dd_not(digit));
    }
    return result;
}

static Dd install(Query *query, const Automaton *automaton)
{
    DdKernel *kernel = query->kernel;
    DdBitList bits = {};
    while ((automaton->memories.count - 1) >> bits.count)
        LIST_PUSH(automaton->arena, &bits, query_borrow(query, automaton->letters));
    Dd *updates = ARENA_ARRAY(automaton->arena, Dd, bits.count);
    Dd value = DD_FALSE;
    for (size_t index = 0; index < automaton->memories.count; index++) {
        const Memory *memory = &automaton->memories.items[index];
        Dd is_here = spells(kernel, bits, index);
        value = dd_ite(kernel, is_here, memory->value, value);
        for (size_t digit = 0; digit < bits.count; digit++) {
            Dd sets = DD_FALSE;
            for (size_t i = 0; i < memory->transitions.count; i++)
                if (memory->transitions.items[i].target >> digit & 1)
                    sets = dd_or(kernel, sets, memory->transitions.items[i].when);
            updates[digit] = dd_ite(kernel, is_here, sets, updates[digit]);
        }
    }
    query_remember_together(query, bits, updates);
    return value;
}

Dd recall_past(Query *query, Dd hold, Dd event, IndexList future)
{
    DdKernel *kernel = query->kernel;
    Automaton automaton = start_automaton(query, hold, event, future);
    bool *letter = ARENA_ARRAY(automaton.arena, bool, dd_bit_count(kernel));
    memory_of(&automaton, DD_FALSE);
    for (size_t index = 0; index < automaton.memories.count; index++) {
        Dd earlier = automaton.memories.items[index].value;
        add_transitions(&automaton, index, dd_or(kernel, event, dd_and(kernel, hold, earlier)),
                        letter);
    }
    Dd value = install(query, &automaton);
    arena_free(automaton.arena);
    return value;
}
