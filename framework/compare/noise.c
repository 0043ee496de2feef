#include "compare/noise.h"

#include <math.h>
#include <sys/param.h>

/* The most by which one run is taken to differ from another of the same build. A hiccup falls in
 * one row whatever its size, so there is a share of the total too. */
typedef struct allowance {
    double of_row;
    double of_total;
    double amount;
} allowance;

static const allowance for_counts = {0.05, 0.005, 0};
static const allowance for_gpus = {0.5, 0.1, 0};
static const allowance for_cpus = {2, 0.25, 0};
/* A thread that loses its core stays in its zone for the scheduler's slices, however short the run.
 */
static const allowance for_cpu_zones = {2, 0.25, 100e6};
/* One frame, or the driver's cache, decides these. */
static const allowance for_stutter = {4, 0, 0};

/* On top of that, for the noise that the repeats do show. */
enum { DEVIATIONS = 5 };

gtally_estimate gtally_estimate_measure(gtally_family *family, const gtally_measure *measure,
                                        bool of_change, double base_weight)
{
    const gtally_moments *base = of_change ? &measure->sides[GTALLY_BASE].moments : NULL;
    const gtally_moments *changed = &measure->sides[GTALLY_NEW].moments;
    if (measure->exact)
        return (gtally_estimate){.value = changed->mean - (base ? base->mean : 0), .bounded = true};
    return gtally_estimate_change(family, base, changed, base_weight);
}

static allowance allowance_of(const gtally_item *item, const gtally_measure *measure)
{
    const gtally_quality quality =
        measure->sides[GTALLY_BASE].quality | measure->sides[GTALLY_NEW].quality;
    if (measure->repeatable)
        return quality & GTALLY_ESTIMATED ? for_gpus : for_counts;
    if (measure->is_stutter)
        return for_stutter;
    if (item->level == GTALLY_BY_CPU_ZONE)
        return for_cpu_zones;
    return item->on_cpu ? for_cpus : for_gpus;
}

double gtally_large_change(const gtally_item *item, const gtally_measure *measure, double whole,
                           bool of_change)
{
    const gtally_moments *changed = &measure->sides[GTALLY_NEW].moments;
    const gtally_moments *base = of_change ? &measure->sides[GTALLY_BASE].moments : changed;
    const allowance allowed = allowance_of(item, measure);
    /* The lesser, so that a fall is as large as the rise that undoes it. */
    const double size = fmin(fabs(base->mean), fabs(changed->mean));
    return (allowed.of_row * size + allowed.of_total * fabs(whole) + allowed.amount) /
               MAX(MIN(base->count, changed->count), 1) +
           DEVIATIONS * sqrt(gtally_variance(base) + gtally_variance(changed));
}
