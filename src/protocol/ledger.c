#include "protocol/ledger.h"

/* Stations visited and places touched, over all the steps of a diagram. */
enum { MAX_WORK = 30000000 };

Ledger ledger_new(Arena *scratch, Diagnostics *diagnostics, const Flow *flow)
{
    return (Ledger){.scratch = scratch,
                    .diagnostics = diagnostics,
                    .flow = flow,
                    .used_in = ARENA_ARRAY(scratch, size_t, flow->stations.count),
                    .use_index = ARENA_ARRAY(scratch, size_t, flow->stations.count),
                    .started_in = ARENA_ARRAY(scratch, size_t, flow->session + 1)};
}

void ledger_begin(Ledger *ledger, size_t source)
{
    ledger->run++;
    ledger->source = source;
    ledger->answers_used = ledger->uses.count = ledger->clauses.count = 0;
}

bool ledger_next_variant(Ledger *ledger)
{
    while (ledger->answers.count > 0 && ledger->answers.items[ledger->answers.count - 1])
        ledger->answers.count--;
    if (ledger->answers.count == 0)
        return false;
    ledger->answers.items[ledger->answers.count - 1] = true;
    return true;
}

void ledger_note_idle(Ledger *ledger, size_t realm)
{
    ledger->started_in[realm] = ledger->run;
}

void ledger_spend(Ledger *ledger, size_t work)
{
    ledger->work += work;
    if (ledger->work <= MAX_WORK)
        return;
    size_t source = ledger->source;
    bool is_drawn = source != NONE && flow_station(ledger->flow, source)->node != NONE;
    diagnostics_fail(ledger->diagnostics,
                     is_drawn ? flow_node(ledger->flow, source)->position
                              : ledger->flow->graph->position,
                     "put an action into long runs of decisions, or of forks and joins",
                     "the diagram has too many different steps to list");
}

const PlaceUse *ledger_find(const Ledger *ledger, size_t place)
{
    return ledger->used_in[place] == ledger->run ? &ledger->uses.items[ledger->use_index[place]]
                                                 : nullptr;
}

PlaceUse *ledger_use(Ledger *ledger, size_t place)
{
    if (ledger->used_in[place] != ledger->run) {
        ledger->used_in[place] = ledger->run;
        ledger->use_index[place] = ledger->uses.count;
        LIST_PUSH(ledger->scratch, &ledger->uses, (PlaceUse){.place = place, .at_most = ANY_COUNT});
    }
    return &ledger->uses.items[ledger->use_index[place]];
}

bool ledger_surely_holds(const Ledger *ledger, size_t place)
{
    const PlaceUse *use = ledger_find(ledger, place);
    return use && (use->is_cleared ? 0 : use->at_least) + use->change > 0;
}

bool ledger_may_hold(const Ledger *ledger, size_t place)
{
    const PlaceUse *use = ledger_find(ledger, place);
    if (ledger->from_nothing || (use && (use->is_cleared || use->at_most <= -use->change)))
        return false;
    const Station *other = flow_station(ledger->flow, place);
    if (ledger->started_in[other->realm] == ledger->run)
        return false;
    if (ledger->source == NONE)
        return true;
    const Station *source = flow_station(ledger->flow, ledger->source);
    return source->realm != other->realm || other->weight <= FULL_WEIGHT - source->weight;
}

static bool next_answer(Ledger *ledger)
{
    if (ledger->answers_used == ledger->answers.count)
        LIST_PUSH(ledger->scratch, &ledger->answers, false);
    return ledger->answers.items[ledger->answers_used++];
}

static void note_one_holds(Ledger *ledger, IndexList places)
{
    if (places.count == 1) {
        PlaceUse *use = ledger_use(ledger, places.items[0]);
        use->at_least = 1 - use->change;
        return;
    }
    Clause clause = {ARENA_ARRAY(ledger->flow->arena, PlaceUse, places.count), places.count, 0};
    for (size_t i = 0; i < places.count; i++) {
        const PlaceUse *use = ledger_find(ledger, places.items[i]);
        clause.items[i] = (PlaceUse){.place = places.items[i],
                                     .at_least = 1 - (use ? use->change : 0),
                                     .at_most = ANY_COUNT};
    }
    LIST_PUSH(ledger->scratch, &ledger->clauses, clause);
}

bool ledger_any_holds(Ledger *ledger, IndexList places, Wanted wanted)
{
    ledger_spend(ledger, places.count);
    IndexList *open = &ledger->candidates;
    open->count = 0;
    for (size_t i = 0; i < places.count; i++) {
        if (ledger_surely_holds(ledger, places.items[i]))
            return true;
        if (ledger_may_hold(ledger, places.items[i]))
            LIST_PUSH(ledger->scratch, open, places.items[i]);
    }
    if (open->count == 0)
        return false;
    if (wanted == EITHER ? next_answer(ledger) : wanted == YES) {
        note_one_holds(ledger, *open);
        return true;
    }
    for (size_t i = 0; i < open->count; i++) {
        PlaceUse *use = ledger_use(ledger, open->items[i]);
        use->at_most = -use->change;
    }
    return false;
}

bool ledger_holds(Ledger *ledger, size_t place, Wanted wanted)
{
    return ledger_any_holds(ledger, (IndexList){&place, 1, 0}, wanted);
}

void ledger_clear_all(Ledger *ledger, IndexList places)
{
    ledger_spend(ledger, places.count);
    for (size_t i = 0; i < places.count; i++)
        ledger_clear(ledger, places.items[i]);
}

void ledger_clear(Ledger *ledger, size_t place)
{
    PlaceUse *use = ledger_use(ledger, place);
    if (use->is_cleared && use->change == 0)
        return;
    use->is_cleared = true;
    use->change = 0;
    const Station *here = flow_station(ledger->flow, place);
    ledger_clear_all(ledger, here->lapses);
    if (here->kind == STATION_RUNNING)
        ledger_clear_all(ledger, flow_body(ledger->flow, place));
}

void ledger_take(Ledger *ledger, size_t place)
{
    PlaceUse *use = ledger_use(ledger, place);
    use->change--;
    if (!use->is_cleared && use->at_least < -use->change)
        use->at_least = -use->change;
    ledger_clear_all(ledger, flow_station(ledger->flow, place)->lapses);
}
