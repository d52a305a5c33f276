#include "check/shadows.h"

static Dd shadow_from(Shadows *shadows, DdBit top)
{
    Layout *layout = shadows->layout;
    size_t known = map_get_bytes(&shadows->by_top, &top, sizeof top);
    if (known != NONE)
        return (Dd)known;
    /* The layout numbers its bits from the top. Starting from the nearest shadow above saves work.
     */
    DdBit first = top;
    while (first > 0 && known == NONE) {
        first--;
        known = map_get_bytes(&shadows->by_top, &first, sizeof first);
    }
    Arena *scratch = arena_new(layout->arena);
    DdBit *bits = ARENA_ARRAY(scratch, DdBit, top - first);
    for (DdBit bit = first; bit < top; bit++)
        bits[bit - first] = bit;
    Dd shadow = dd_exists(layout->kernel, known == NONE ? shadows->reachable : (Dd)known,
                          dd_cube(layout->kernel, bits, top - first));
    arena_free(scratch);
    map_put_bytes(layout->arena, &shadows->by_top, &top, sizeof top,
                  dd_keep(layout->roots, shadow));
    return shadow;
}

bool shadows_meet(Shadows *shadows, Dd condition)
{
    DdKernel *kernel = shadows->layout->kernel;
    if (condition == DD_FALSE || condition == DD_TRUE)
        return dd_intersects(kernel, condition, shadows->reachable);
    return dd_intersects(kernel, condition, shadow_from(shadows, dd_top_bit(kernel, condition)));
}
