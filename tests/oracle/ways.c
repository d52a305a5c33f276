#include "oracle/ways.h"

#include "check/thresholds.h"

static Thresholds chosen;
static const Thresholds *in_force = &USUAL_THRESHOLDS;

const Thresholds *thresholds(void)
{
    return in_force;
}

void engine_take_way(Way way)
{
    chosen = USUAL_THRESHOLDS;
    in_force = &chosen;
    if (way != WAY_USUAL)
        chosen.least_goal_for_short_wins = 0;
    if (way == WAY_OF_CASES)
        chosen.least_tangle = 0;
    if (way == WAY_OF_CLUSTERS) {
        chosen.largest_cluster = chosen.largest_whole = 0;
        chosen.joins_within_states = false;
    }
    if (way == WAY_OF_HASTE) {
        chosen.first_allowance = chosen.shortest_run_allowance = 1;
        chosen.largest_cluster = 20;
        chosen.least_work_to_sift = chosen.work_per_sifted_node = 0;
    }
}
