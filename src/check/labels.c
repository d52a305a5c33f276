#include "check/labels.h"

#include <stdlib.h>

TagIndex tag_index_new(Arena *arena, const System *system)
{
    TagIndex index = {};
    for (size_t event = 0; event < system->events.count; event++) {
        IndexList tags = system->events.items[event].tags;
        for (size_t i = 0; i < tags.count; i++) {
            size_t entry = map_get_bytes(&index.by_tag, &tags.items[i], sizeof(size_t));
            if (entry == NONE) {
                entry = index.events.count;
                LIST_PUSH(arena, &index.events, (IndexList){});
                map_put_bytes(arena, &index.by_tag, &tags.items[i], sizeof(size_t), entry);
            }
            LIST_PUSH(arena, &index.events.items[entry], event);
        }
    }
    return index;
}

static void add_label(Labels *labels, Label label)
{
    map_put_bytes(labels->arena, &labels->by_bit, &label.bit, sizeof label.bit, labels->list.count);
    LIST_PUSH(labels->arena, &labels->list, label);
}

Labels labels_extending(Arena *arena, const Labels *original)
{
    Labels labels = {.arena = arena, .layout = original->layout, .tags = original->tags};
    for (size_t i = 0; i < original->list.count; i++)
        add_label(&labels, original->list.items[i]);
    return labels;
}

static void add_meaning(Text *key, const Expr *step, Session session)
{
    size_t header[] = {step->per_session, session.number, session.number ? 0 : session.mark,
                       step->ids.count};
    text_add_bytes(key, (const char *)header, sizeof header);
    text_add_bytes(key, (const char *)step->ids.items, step->ids.count * sizeof(size_t));
}

static Dd label_for(Labels *labels, const Expr *step, Session session)
{
    Text key = {.arena = labels->arena};
    add_meaning(&key, step, session);
    size_t index = map_get_bytes(&labels->by_meaning, key.bytes, key.length);
    if (index == NONE) {
        index = labels->list.count;
        add_label(labels, (Label){layout_borrow(labels->layout, session.number), step, session});
        map_put_bytes(labels->arena, &labels->by_meaning, key.bytes, key.length, index);
    }
    arena_free_block(labels->arena, key.bytes);
    return dd_current(labels->layout->kernel, labels->list.items[index].bit);
}

Dd labels_encode(Labels *labels, const Encoder *encoder, const Expr *step)
{
    const Expr *named = expr_session(step);
    if (!step->per_session)
        return label_for(labels, step, (Session){.number = 1});
    if (!named || expr_meaning(named)->kind == EXPR_SELF)
        return label_for(labels, step, encoder->self);
    DdKernel *kernel = labels->layout->kernel;
    int64_t sessions = (int64_t)labels->layout->system->session_count;
    Dd value = DD_FALSE;
    for (int64_t i = named->low > 1 ? named->low : 1; i <= named->high && i <= sessions; i++) {
        Dd label = label_for(labels, step, (Session){.number = (size_t)i});
        value = dd_ite(kernel, encode_session_is(encoder, named, (size_t)i), label, value);
    }
    return value;
}

/* The labels that a condition reads, and the conjunction of their negations. */
typedef struct {
    IndexList labels;
    Dd all_false;
} Reading;

static Reading read_labels(Labels *labels, Arena *arena, Dd condition)
{
    DdKernel *kernel = labels->layout->kernel;
    Reading reading = {.all_false = DD_TRUE};
    if (labels->list.count == 0)
        return reading;
    DdBitList support = dd_support(kernel, arena, condition);
    for (size_t i = support.count; i-- > 0;) {
        size_t label = map_get_bytes(&labels->by_bit, &support.items[i], sizeof(DdBit));
        if (label == NONE)
            continue;
        LIST_PUSH(arena, &reading.labels, label);
        reading.all_false =
            dd_and_not(kernel, reading.all_false, dd_current(kernel, support.items[i]));
    }
    return reading;
}

Dd labels_in(Labels *labels, Dd condition)
{
    Arena *scratch = arena_new(labels->arena);
    IndexList read = read_labels(labels, scratch, condition).labels;
    DdBit *bits = ARENA_ARRAY(scratch, DdBit, read.count);
    for (size_t i = 0; i < read.count; i++)
        bits[i] = labels->list.items[read.items[i]].bit;
    Dd cube = dd_cube(labels->layout->kernel, bits, read.count);
    arena_free(scratch);
    return cube;
}

void labels_describe(Labels *labels, Dd condition, Text *meaning)
{
    IndexList read = read_labels(labels, meaning->arena, condition).labels;
    for (size_t i = 0; i < read.count; i++) {
        const Label *label = &labels->list.items[read.items[i]];
        add_meaning(meaning, label->step, label->session);
    }
}

static Dd substitute(DdKernel *kernel, Dd condition, DdBit bit, Dd value)
{
    Dd label = dd_current(kernel, bit);
    if (value == DD_FALSE || value == DD_TRUE)
        return dd_restrict(kernel, condition, value == DD_TRUE ? label : dd_not(label));
    return dd_ite(kernel, value, dd_restrict(kernel, condition, label),
                  dd_restrict(kernel, condition, dd_not(label)));
}

/* Sets a label whose tags the event has. */
static void apply_label(Labels *labels, const Label *label, size_t event, size_t session,
                        MoveCase *result)
{
    Layout *layout = labels->layout;
    DdKernel *kernel = layout->kernel;
    const Expr *takes_part = layout->system->events.items[event].takes_part;
    Dd value = DD_TRUE;
    if (label->step->per_session && session != 0 && label->session.number == 0) {
        result->mark = dd_current(kernel, layout_mark(layout, label->session.mark, session));
        result->marked = substitute(kernel, result->marked, label->bit, DD_TRUE);
        return;
    }
    if (label->step->per_session && session != 0)
        value = session == label->session.number ? DD_TRUE : DD_FALSE;
    else if (label->step->per_session && takes_part)
        value = encode_condition(&(Encoder){.layout = layout, .self = label->session}, takes_part);
    result->marked = substitute(kernel, result->marked, label->bit, value);
    result->unmarked = substitute(kernel, result->unmarked, label->bit, value);
}

static void clear_other_labels(DdKernel *kernel, const Reading *reading, MoveCase *result)
{
    result->marked = dd_restrict(kernel, result->marked, reading->all_false);
    result->unmarked = dd_restrict(kernel, result->unmarked, reading->all_false);
}

Dd labels_apply(Labels *labels, Dd condition, size_t event, size_t session)
{
    Arena *scratch = arena_new(labels->arena);
    Reading reading = read_labels(labels, scratch, condition);
    MoveCase result = {NONE, DD_TRUE, condition, condition};
    for (size_t i = 0; event != NONE && i < reading.labels.count; i++) {
        const Label *label = &labels->list.items[reading.labels.items[i]];
        if (system_event_matches(&labels->layout->system->events.items[event], label->step))
            apply_label(labels, label, event, session, &result);
    }
    clear_other_labels(labels->layout->kernel, &reading, &result);
    arena_free(scratch);
    return dd_ite(labels->layout->kernel, result.mark, result.marked, result.unmarked);
}

typedef struct {
    size_t move;
    size_t label;
} Match;
typedef LIST(Match) MatchList;

static void match_event(const Labels *labels, Arena *arena, const Moves *moves, size_t label,
                        size_t event, MatchList *matches)
{
    const Label *entry = &labels->list.items[label];
    bool per_session = labels->layout->system->events.items[event].per_session;
    size_t only = per_session && entry->step->per_session ? entry->session.number : 0;
    size_t end = only ? moves_find(moves, event, only + 1) : moves_find(moves, event + 1, 0);
    for (size_t move = moves_find(moves, event, only); move < end; move++)
        LIST_PUSH(arena, matches, (Match){move, label});
}

static int compare_matches(const void *left, const void *right)
{
    size_t first = ((const Match *)left)->move;
    size_t second = ((const Match *)right)->move;
    return (first > second) - (first < second);
}

static MatchList match_moves(const Labels *labels, Arena *arena, const Moves *moves, IndexList read)
{
    MatchList matches = {};
    for (size_t i = 0; i < read.count; i++) {
        IndexList tags = labels->list.items[read.items[i]].step->ids;
        for (size_t t = 0; t < tags.count; t++) {
            size_t entry = map_get_bytes(&labels->tags->by_tag, &tags.items[t], sizeof(size_t));
            IndexList events = entry == NONE ? (IndexList){} : labels->tags->events.items[entry];
            for (size_t e = 0; e < events.count; e++)
                match_event(labels, arena, moves, read.items[i], events.items[e], &matches);
        }
    }
    if (matches.count > 1)
        qsort(matches.items, matches.count, sizeof(Match), compare_matches);
    return matches;
}

MoveCases labels_cases(Labels *labels, Arena *arena, const Moves *moves, Dd condition)
{
    DdKernel *kernel = labels->layout->kernel;
    Reading reading = read_labels(labels, arena, condition);
    MatchList matches = match_moves(labels, arena, moves, reading.labels);
    MoveCases result = {.otherwise = dd_restrict(kernel, condition, reading.all_false)};
    for (size_t i = 0; i < matches.count;) {
        MoveCase entry = {matches.items[i].move, DD_TRUE, condition, condition};
        const Move *move = &moves->list.items[entry.move];
        for (; i < matches.count && matches.items[i].move == entry.move; i++)
            apply_label(labels, &labels->list.items[matches.items[i].label], move->event,
                        move->session, &entry);
        clear_other_labels(kernel, &reading, &entry);
        LIST_PUSH(arena, &result.cases, entry);
    }
    return result;
}

Dd labels_possible(Labels *labels, const Moves *moves, Dd bits)
{
    DdKernel *kernel = labels->layout->kernel;
    Arena *scratch = arena_new(labels->arena);
    Reading reading = read_labels(labels, scratch, bits);
    MatchList matches = match_moves(labels, scratch, moves, reading.labels);
    Dd possible = reading.all_false;
    for (size_t i = 0; i < matches.count;) {
        Dd others_false = reading.all_false;
        for (size_t move = matches.items[i].move;
             i < matches.count && matches.items[i].move == move; i++)
            others_false =
                dd_exists(kernel, others_false,
                          dd_current(kernel, labels->list.items[matches.items[i].label].bit));
        possible = dd_or(kernel, possible, others_false);
    }
    arena_free(scratch);
    return possible;
}
