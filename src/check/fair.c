#include "check/fair.h"

FairSearch fair_search_new(Arena *arena, Labels *labels, Moves *moves, ConditionList conditions)
{
    FairSearch search = {labels, moves_on_cycles(moves), conditions,
                         ARENA_ARRAY(arena, PieceList, conditions.count)};
    for (size_t i = 0; i < conditions.count; i++)
        search.responses[i] =
            moves_meeting(arena, labels, search.moves, conditions.items[i].response);
    return search;
}

/* Some one session moves for ever on an infinite run. Marking it, and counting only its steps, ends
 * the fixpoint after as many rounds as one session has steps, rather than all together. */
static Dd endless_by_session(const FairSearch *search, Dd set)
{
    Layout *layout = search->labels->layout;
    DdKernel *kernel = layout->kernel;
    Arena *scratch = arena_new(search->labels->arena);
    Moves *counted = moves_of_marked(scratch, layout, search->moves, MARK_FAIRNESS);
    DdMark mark = dd_mark(kernel);
    set = dd_and(kernel, set, layout_one_mark(layout, MARK_FAIRNESS));
    for (Dd before = DD_FALSE; set != before;) {
        before = set;
        set = moves_closure(search->moves, DD_BACKWARD, moves_image(counted, DD_BACKWARD, set, set),
                            set);
        dd_release(kernel, mark, (Dd[]){set, before}, 2);
    }
    arena_free(scratch);
    return dd_exists(kernel, set, layout_mark_bits(layout, MARK_FAIRNESS));
}

/* The states from which some run stays in `set` for ever. */
static Dd endless(const FairSearch *search, Dd set)
{
    enum { FEW_SESSIONS = 2, ROUNDS_BEFORE_MARKING = 2 };
    DdKernel *kernel = search->moves->kernel;
    bool many = search->labels->layout->system->session_count > FEW_SESSIONS;
    DdMark mark = dd_mark(kernel);
    for (size_t round = 0; !many || round < ROUNDS_BEFORE_MARKING; round++) {
        Dd staying = moves_image(search->moves, DD_BACKWARD, set, set);
        if (staying == set)
            return set;
        set = dd_release_but(kernel, mark, staying);
    }
    return endless_by_session(search, set);
}

/* Removes the states that make a request from which no response can be reached inside `set`. */
static Dd answerable(const FairSearch *search, size_t index, Dd set)
{
    Layout *layout = search->labels->layout;
    DdKernel *kernel = layout->kernel;
    const Condition *condition = &search->conditions.items[index];
    Dd marked =
        condition->per_session ? dd_and(kernel, set, layout_one_mark(layout, MARK_FAIRNESS)) : set;
    if (!dd_intersects(kernel, marked, condition->request))
        return set;
    Dd responding = pieces_into(kernel, search->responses[index], marked, marked);
    Dd answered = moves_closure(search->moves, DD_BACKWARD, responding, marked);
    Dd marks = condition->per_session ? layout_mark_bits(layout, MARK_FAIRNESS) : DD_TRUE;
    Dd unanswered =
        dd_and_exists(kernel, dd_and_not(kernel, marked, answered), condition->request, marks);
    return dd_and_not(kernel, set, unanswered);
}

Dd fair_core(const FairSearch *search, Dd within)
{
    DdKernel *kernel = search->moves->kernel;
    DdMark mark = dd_mark(kernel);
    /* The set is final once it passes every test in a row. What the first leaves, it passes. */
    size_t tests = search->conditions.count + 1;
    Dd set = within;
    for (size_t test = 0, passed = 0; passed < tests && set != DD_FALSE;
         test = (test + 1) % tests) {
        Dd kept = test == 0 ? endless(search, set) : answerable(search, test - 1, set);
        passed = kept == set ? passed + 1 : test == 0;
        set = dd_release_but(kernel, mark, kept);
    }
    return set;
}

Dd fair_approaches(const FairSearch *search, Moves *moves, Dd core, Dd within)
{
    /* Only a request that is not always made removes states from which a fair run starts. */
    bool is_whole = search->moves == moves;
    for (size_t i = 0; i < search->conditions.count; i++)
        is_whole &= search->conditions.items[i].request == DD_TRUE;
    return is_whole ? core : moves_closure(moves, DD_BACKWARD, core, within);
}

Dd fair_states(Labels *labels, Moves *moves, ConditionList conditions, Dd within)
{
    Arena *scratch = arena_new(labels->arena);
    FairSearch search = fair_search_new(scratch, labels, moves, conditions);
    Dd states = fair_approaches(&search, moves, fair_core(&search, within), within);
    arena_free(scratch);
    return states;
}
