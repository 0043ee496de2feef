/* What work that only the new run has is held against. It may be old work under a new name, so the
 * removed work that the same limit covers is shared out among it, by size. With none removed, and
 * for shaders' figures, the base is 0. */
#ifndef GTALLY_COMPARE_CHECK_ADDED_WORK_H
#define GTALLY_COMPARE_CHECK_ADDED_WORK_H

#include "compare/check/limits.h"
#include "compare/comparison.h"

/* Set the first three in a zeroed one. */
typedef struct gtally_added_work {
    const gtally_comparison *comparison;
    const gtally_limit *limit;
    gtally_arena *arena;
    gtally_map sums; /* by total and measure */
} gtally_added_work;

/* A copy, in the arena, of the item's measure at `place` with such a base. NULL when memory runs
 * out. */
const gtally_measure *gtally_measure_added_work(gtally_added_work *added, const gtally_item *item,
                                                uint32_t place);
void gtally_added_work_release(gtally_added_work *added);

#endif
