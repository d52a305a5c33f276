/* `fair progress` and `fair choices` as conditions on paths. */
#include "protocol/seating.h"

static void list_once(Arena *arena, IndexList *list, size_t transition)
{
    if (list->count == 0 || list->items[list->count - 1] != transition)
        LIST_PUSH(arena, list, transition);
}

/* A thread has one token at a time, so one condition serves all of its places: again and again its
 * token cannot move, or moves, or gives way to a new one. */
static void add_progress(Arena *arena, const Protocol *protocol, FairnessList *fairness)
{
    const Net *net = protocol->net;
    const Seating *seating = protocol->seating;
    Arena *scratch = arena_new(arena);
    IndexList *moves = ARENA_ARRAY(scratch, IndexList, seating->stores.count);
    IndexList *renewals = ARENA_ARRAY(scratch, IndexList, seating->stores.count);
    for (size_t i = 0; i < net->transitions.count; i++) {
        const Transition *transition = &net->transitions.items[i];
        for (size_t j = 0; j < transition->uses.count; j++) {
            const PlaceUse *use = &transition->uses.items[j];
            size_t store = seating->seats[use->place].store;
            if (store == NONE)
                continue;
            bool is_counter = seating->stores.items[store].is_counter;
            bool renews = is_counter ? use->change < 0 || (use->is_cleared && use->change > 0)
                                     : use->change > 0;
            if (use->place == transition->source)
                list_once(scratch, &moves[store], i);
            if (use->place == transition->source || renews)
                list_once(scratch, &renewals[store], i);
        }
    }
    for (size_t store = 0; store < seating->stores.count; store++) {
        if (moves[store].count == 0)
            continue;
        const Expr *rests = expr_not(arena, protocol_can_take(arena, protocol, moves[store]));
        const Expr *response =
            expr_or(arena, rests, protocol_takes(arena, protocol, renewals[store]));
        LIST_PUSH(arena, fairness, (Fairness){.response = response, .text = "fair progress"});
    }
    arena_free(scratch);
}

static void add_choices(Arena *arena, const Protocol *protocol, FairnessList *fairness)
{
    const Net *net = protocol->net;
    for (size_t station = 0; station < net->flow->stations.count; station++) {
        if (!flow_station(net->flow, station)->is_branch)
            continue;
        const Expr *request = protocol_can_take(arena, protocol, net->travellers[station]);
        if (!expr_is_constant(request, false))
            LIST_PUSH(
                arena, fairness,
                (Fairness){.request = request,
                           .response = protocol_takes(arena, protocol, net->travellers[station]),
                           .text = "fair choices"});
    }
}

FairnessList protocol_fairness(Arena *arena, const Protocol *protocol, bool progress, bool choices)
{
    FairnessList fairness = {};
    if (progress)
        add_progress(arena, protocol, &fairness);
    if (choices)
        add_choices(arena, protocol, &fairness);
    return fairness;
}
