#include "trend/statistics/pelt.h"

#include <math.h>
#include <stdlib.h>

/* A place at which the last segment may start. */
typedef struct candidate {
    uint32_t start;
    uint32_t beaten_at; /* the end at which it was first too costly, or 0 */
    double cost_before;
    double cost;
} candidate;

void gtally_sum_series(const double *values, uint32_t count, gtally_running_sums *sums)
{
    sums[0] = (gtally_running_sums){0};
    for (uint32_t i = 0; i < count; i++) {
        /* The squares of large values would drown their noise. */
        const double value = values[i] - values[0];
        sums[i + 1] = (gtally_running_sums){sums[i].values + value, sums[i].squares + value * value,
                                            sums[i].moments + value * i};
    }
}

double gtally_slope_gain(const gtally_running_sums *sums, uint32_t start, uint32_t end)
{
    const double length = end - start;
    if (length < GTALLY_SHORTEST_SLOPE)
        return 0;
    const double middle = (start + end - 1.0) / 2;
    const double covariance =
        sums[end].moments - sums[start].moments - middle * (sums[end].values - sums[start].values);
    return 12 * covariance * covariance / (length * (length * length - 1));
}

static double cost_of(const gtally_running_sums *sums, uint32_t start, uint32_t end, double penalty)
{
    const double sum = sums[end].values - sums[start].values;
    const double level = sums[end].squares - sums[start].squares - sum * sum / (end - start);
    const double saved = gtally_slope_gain(sums, start, end) - penalty;
    return saved > 0 ? level - saved : level;
}

bool gtally_pelt(const gtally_running_sums *sums, uint32_t count, double penalty, uint32_t *starts)
{
    candidate *candidates = calloc(count + 1, sizeof *candidates);
    if (!candidates)
        return false;
    uint32_t candidate_count = 1;
    for (uint32_t end = GTALLY_SHORTEST_SEGMENT; end <= count; end++) {
        double least = INFINITY;
        starts[end] = 0;
        for (uint32_t i = 0; i < candidate_count; i++) {
            candidate *each = &candidates[i];
            each->cost = each->cost_before + cost_of(sums, each->start, end, penalty);
            if (end - each->start >= GTALLY_SHORTEST_SEGMENT && each->cost < least) {
                least = each->cost;
                starts[end] = each->start;
            }
        }
        /* Cutting a line in two costs a segment and a slope. A start that is worse by more never
         * wins again, if both parts are long enough to be lines. */
        uint32_t kept = 0;
        for (uint32_t i = 0; i < candidate_count; i++) {
            candidate each = candidates[i];
            if (!each.beaten_at && end - each.start >= GTALLY_SHORTEST_SLOPE &&
                each.cost > least + 2 * penalty)
                each.beaten_at = end;
            if (!each.beaten_at || end - each.beaten_at < GTALLY_SHORTEST_SLOPE)
                candidates[kept++] = each;
        }
        candidates[kept] = (candidate){.start = end, .cost_before = least + penalty};
        candidate_count = kept + 1;
    }
    free(candidates);
    return true;
}
