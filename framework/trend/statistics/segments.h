/* A noisy series as segments that are level or sloped, and that tests have confirmed. PELT proposes
 * them; then the weakest boundary is removed until all that are left are significant.
 * docs/trend.md has the method, and its error rates. */
#ifndef GTALLY_TREND_STATISTICS_SEGMENTS_H
#define GTALLY_TREND_STATISTICS_SEGMENTS_H

#include "util/array.h"

#include <stdint.h>

typedef struct gtally_series_segment {
    uint32_t start;
    uint32_t end; /* one past its last value */
    double first; /* the fitted value at each of its ends; they are equal if it is level */
    double last;
    bool steps; /* from the segment before; otherwise only the slope changes there */
} gtally_series_segment;

/* Starts zeroed. Release it with free(list.items). */
typedef struct gtally_segments {
    GTALLY_ARRAY(gtally_series_segment) list;
    /* The standard deviation from one value to the next, as a share of them. NaN unless there are
     * several, and all are positive. */
    double noise;
} gtally_segments;

/* Replaces `segments` with those of one or more finite values. A series that never changes gets a
 * step or a slope with a chance of about `false_alarm`. False when memory runs out. */
bool gtally_find_segments(const double *values, uint32_t count, double false_alarm,
                          gtally_segments *segments);

#endif
