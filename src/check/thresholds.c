#include "check/thresholds.h"

const Thresholds *thresholds(void)
{
    return &USUAL_THRESHOLDS;
}
