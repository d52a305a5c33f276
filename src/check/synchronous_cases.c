/* Splits a relation by cases, for models in which a scheduler or a turn says who acts.
 *
 * Once such a field has a value, most updates do nothing and most choices go unread. So each case
 * is a small local relation, where the conjunction of all factors would have to provide for every
 * combination of choices. */
#include "check/synchronous.h"

#include "check/effort.h"
#include "check/encode.h"

enum {
    WIDEST_CHOICE = 12,
    WIDEST_VARIABLE = 4,
    CANDIDATES = 4,
    EASY_WORK_PER_CASE = 8000,
    MOST_WORK_PER_CASE = 50000,
};
static constexpr long double MOST_TANGLE = 100000; /* of a case that is worth conjoining */

/* What is left of an update in some case. */
typedef struct {
    Dd relation;
    const Factor *factor;
    IndexList fields; /* that it reads */
} Part;
typedef LIST(Part) PartList;

typedef struct {
    Dd guard;
    PartList parts; /* only those that may change something */
} Case;
typedef LIST(Case) CaseList;

typedef struct {
    Arena *arena;
    Synchronous *synchronous;
    Layout *layout;
    DdKernel *kernel;
    size_t *readers; /* by field; 0 between uses */
    EventList events;
} Splitter;

static IndexList fields_of(Splitter *splitter, Dd f)
{
    DdBitList support = dd_support(splitter->kernel, splitter->arena, f);
    IndexList fields = {};
    for (size_t i = 0; i < support.count; i++) {
        size_t field = splitter->layout->digits.items[support.items[i]].field;
        if (splitter->readers[field]++ == 0)
            LIST_PUSH(splitter->arena, &fields, field);
    }
    for (size_t i = 0; i < fields.count; i++)
        splitter->readers[fields.items[i]] = 0;
    return fields;
}

/* Counts into `readers`, and lists the fields that any part reads. */
static IndexList count_readers(Splitter *splitter, PartList parts)
{
    IndexList read = {};
    for (size_t i = 0; i < parts.count; i++)
        for (size_t j = 0; j < parts.items[i].fields.count; j++)
            if (splitter->readers[parts.items[i].fields.items[j]]++ == 0)
                LIST_PUSH(splitter->arena, &read, parts.items[i].fields.items[j]);
    return read;
}

static size_t chooser_of(const Splitter *splitter, size_t field)
{
    size_t first = field_of_choice(splitter->layout->system, 0);
    return field < first ? NONE : field - first;
}

/* The joint actions that the parts tell apart, times the number of parts. */
static long double tangle_of(Splitter *splitter, PartList parts)
{
    IndexList read = count_readers(splitter, parts);
    long double tangle = parts.count;
    for (size_t i = 0; i < read.count; i++) {
        size_t chooser = chooser_of(splitter, read.items[i]);
        if (chooser != NONE)
            tangle *= splitter->layout->system->components.items[chooser].actions.count;
        splitter->readers[read.items[i]] = 0;
    }
    return tangle;
}

/* The cases of one field. Values that leave the same parts share a case. */
typedef struct {
    Splitter *splitter;
    size_t field;
    Dd possible;
    PartList bystanders; /* the parts that do not read it */
    CaseList cases;
    Map case_by_parts;
} Division;

static void add_case(Division *division, Dd guard, PartList parts)
{
    Splitter *splitter = division->splitter;
    Dd *key = ARENA_ARRAY(splitter->arena, Dd, 2 * parts.count + 1);
    for (size_t i = 0; i < parts.count; i++) {
        key[2 * i] = parts.items[i].relation;
        key[2 * i + 1] = parts.items[i].factor->writes;
    }
    size_t key_bytes = (2 * parts.count + 1) * sizeof *key;
    size_t known = map_get_bytes(&division->case_by_parts, key, key_bytes);
    if (known != NONE) {
        Case *same = &division->cases.items[known];
        same->guard = dd_or(splitter->kernel, same->guard, guard);
        return;
    }
    Case fresh = {guard, {division->bystanders.items, division->bystanders.count, 0}};
    for (size_t i = 0; i < parts.count; i++) {
        Part part = parts.items[i];
        part.fields = fields_of(splitter, part.relation);
        LIST_PUSH(splitter->arena, &fresh.parts, part);
    }
    map_put_bytes(splitter->arena, &division->case_by_parts, key, key_bytes, division->cases.count);
    LIST_PUSH(splitter->arena, &division->cases, fresh);
}

/* Fixes the field's digits below `weight`. */
static void divide_digits(Division *division, unsigned weight, Dd guard, PartList parts)
{
    Splitter *splitter = division->splitter;
    DdKernel *kernel = splitter->kernel;
    if (!dd_intersects(kernel, guard, division->possible))
        return;
    if (weight == 0 || parts.count == 0) {
        add_case(division, guard, parts);
        return;
    }
    Dd digit = dd_current(kernel, layout_bit(splitter->layout, division->field, weight - 1));
    for (int value = 0; value < 2; value++) {
        Dd literal = value ? digit : dd_not(digit);
        PartList left = {};
        for (size_t i = 0; i < parts.count; i++) {
            Part part = parts.items[i];
            part.relation = dd_restrict(kernel, part.relation, literal);
            if (part.relation != part.factor->idle)
                LIST_PUSH(splitter->arena, &left, part);
        }
        divide_digits(division, weight - 1, dd_and(kernel, guard, literal), left);
    }
}

typedef struct {
    Division *division;
    Case readers;
} Dividing;

static void divide_readers(void *context)
{
    const Dividing *job = context;
    unsigned width = layout_width(job->division->splitter->layout, job->division->field);
    divide_digits(job->division, width, job->readers.guard, job->readers.parts);
}

/* A field that says who acts takes the parts apart. One that has them copied for each of its values
 * is not of that kind, and gives no cases. */
static CaseList divide(Splitter *splitter, Case whole, size_t field)
{
    enum { WORK_PER_NODE = 3, WORK_PER_VALUE = 30, LEAST_WORK = 1000 };
    uint64_t allowance =
        LEAST_WORK + ((uint64_t)WORK_PER_VALUE << layout_width(splitter->layout, field));
    size_t chooser = chooser_of(splitter, field);
    Division division = {splitter, field,
                         .possible = chooser == NONE ? encode_in_range(splitter->layout, field)
                                                     : splitter->synchronous->protocols[chooser]};
    PartList readers = {};
    for (size_t i = 0; i < whole.parts.count; i++) {
        bool reads = index_list_find(&whole.parts.items[i].fields, field) != NONE;
        LIST_PUSH(splitter->arena, reads ? &readers : &division.bystanders, whole.parts.items[i]);
        allowance +=
            reads ? WORK_PER_NODE * dd_size(splitter->kernel, whole.parts.items[i].relation) : 0;
    }
    bool is_divided = effort_try(splitter->kernel, arena_budget(splitter->arena), allowance,
                                 divide_readers, &(Dividing){&division, {whole.guard, readers}});
    return is_divided ? division.cases : (CaseList){};
}

/* The narrow fields that most parts read. Among equals, those nearer the top come first. */
static IndexList candidates_in(Splitter *splitter, PartList parts)
{
    IndexList read = count_readers(splitter, parts);
    IndexList candidates = {};
    size_t *readers = splitter->readers;
    while (candidates.count < CANDIDATES) {
        size_t best = NONE;
        for (size_t i = 0; i < read.count; i++) {
            size_t field = read.items[i];
            unsigned widest = chooser_of(splitter, field) == NONE ? WIDEST_VARIABLE : WIDEST_CHOICE;
            if (readers[field] > (best == NONE ? 0 : readers[best]) &&
                layout_width(splitter->layout, field) <= widest)
                best = field;
        }
        if (best == NONE)
            break;
        LIST_PUSH(splitter->arena, &candidates, best);
        readers[best] = 0;
    }
    for (size_t i = 0; i < read.count; i++)
        readers[read.items[i]] = 0;
    return candidates;
}

/* No cases, unless some field brings the tangle below `least`. */
static CaseList best_division(Splitter *splitter, Case whole, long double least)
{
    CaseList best = {};
    IndexList candidates = candidates_in(splitter, whole.parts);
    for (size_t i = 0; i < candidates.count; i++) {
        CaseList cases = divide(splitter, whole, candidates.items[i]);
        long double tangle = 0;
        for (size_t j = 0; j < cases.count && tangle < least; j++)
            tangle += tangle_of(splitter, cases.items[j].parts);
        if (cases.count > 0 && tangle < least) {
            best = cases;
            least = tangle;
        }
    }
    return best;
}

static CaseList halving_division(Splitter *splitter, Case whole)
{
    long double tangle = tangle_of(splitter, whole.parts);
    return tangle < thresholds()->least_tangle ? (CaseList){}
                                               : best_division(splitter, whole, tangle / 2);
}

typedef struct {
    Splitter *splitter;
    Case leaf;
} Conjunction;

static void add_event(void *context)
{
    const Conjunction *job = context;
    Splitter *splitter = job->splitter;
    DdKernel *kernel = splitter->kernel;
    DdList conjuncts = {};
    DdList writes = {};
    for (size_t i = 0; i < job->leaf.parts.count; i++) {
        LIST_PUSH(splitter->arena, &conjuncts, job->leaf.parts.items[i].relation);
        LIST_PUSH(splitter->arena, &writes, job->leaf.parts.items[i].factor->writes);
    }
    Dd relation =
        dd_and(kernel, job->leaf.guard, dd_and_all(kernel, conjuncts.items, conjuncts.count));
    IndexList fields = fields_of(splitter, relation);
    for (size_t i = 0; i < fields.count; i++) {
        size_t chooser = chooser_of(splitter, fields.items[i]);
        if (chooser != NONE)
            relation = dd_and(kernel, relation, splitter->synchronous->protocols[chooser]);
    }
    DdEvent event = {dd_and(kernel, relation, splitter->synchronous->all_can_choose),
                     dd_and_all(kernel, writes.items, writes.count)};
    if (event.relation != DD_FALSE)
        LIST_PUSH(splitter->arena, &splitter->events, event);
}

static bool conjoins_within(Splitter *splitter, Case leaf, uint64_t allowance)
{
    return effort_try(splitter->kernel, arena_budget(splitter->arena), allowance, add_event,
                      &(Conjunction){splitter, leaf});
}

/* Parts that every action changes, such as records of the last one, keep the tangle high. They are
 * still far easier to conjoin for one action at a time. */
static bool conjoins_in_pieces(Splitter *splitter, Case leaf)
{
    size_t events = splitter->events.count;
    CaseList pieces = best_division(splitter, leaf, tangle_of(splitter, leaf.parts));
    bool are_easy = pieces.count > 0;
    for (size_t i = 0; i < pieces.count && are_easy; i++)
        are_easy = conjoins_within(splitter, pieces.items[i], EASY_WORK_PER_CASE);
    if (!are_easy)
        splitter->events.count = events;
    return are_easy;
}

static bool conjoin_case(Splitter *splitter, Case leaf)
{
    return tangle_of(splitter, leaf.parts) <= MOST_TANGLE &&
           (conjoins_within(splitter, leaf, EASY_WORK_PER_CASE) ||
            conjoins_in_pieces(splitter, leaf) ||
            conjoins_within(splitter, leaf, MOST_WORK_PER_CASE));
}

static bool split_all(Splitter *splitter, CaseList cases)
{
    for (size_t i = 0; i < cases.count; i++) {
        CaseList finer = halving_division(splitter, cases.items[i]);
        if (finer.count > 0 ? !split_all(splitter, finer) : !conjoin_case(splitter, cases.items[i]))
            return false;
    }
    return true;
}

EventList synchronous_cases(Synchronous *synchronous)
{
    Layout *layout = synchronous->layout;
    DdMark mark = dd_mark(layout->kernel);
    Arena *scratch = arena_new(layout->arena);
    Splitter splitter = {scratch, synchronous, layout, layout->kernel,
                         .readers = ARENA_ARRAY(scratch, size_t, field_count(layout->system))};
    Case whole = {.guard = DD_TRUE};
    for (size_t i = 0; i < synchronous->factors.count; i++) {
        const Factor *factor = &synchronous->factors.items[i];
        if (factor->is_update && factor->relation != factor->idle)
            LIST_PUSH(scratch, &whole.parts,
                      (Part){factor->relation, factor, fields_of(&splitter, factor->relation)});
    }
    EventList events = {};
    bool is_split = split_all(&splitter, halving_division(&splitter, whole));
    for (size_t i = 0; is_split && i < splitter.events.count; i++)
        LIST_PUSH(layout->arena, &events,
                  (DdEvent){dd_keep(layout->roots, splitter.events.items[i].relation),
                            dd_keep(layout->roots, splitter.events.items[i].writes)});
    arena_free(scratch);
    dd_release(layout->kernel, mark, nullptr, 0);
    return events;
}
