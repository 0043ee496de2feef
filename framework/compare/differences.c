#include "compare/differences.h"

#include "compare/noise.h"

#include <math.h>

const char *gtally_trend_name(gtally_trend trend)
{
    static const char *const names[] = {
        [GTALLY_TREND_SAME] = "same",
        [GTALLY_TREND_HIGHER] = "higher",
        [GTALLY_TREND_LOWER] = "lower",
        [GTALLY_TREND_WITHIN_NOISE] = "within_noise",
        [GTALLY_TREND_INCONCLUSIVE] = "inconclusive",
        [GTALLY_TREND_ADDED] = "added",
        [GTALLY_TREND_REMOVED] = "removed",
        [GTALLY_TREND_MISSING] = "missing",
    };
    return names[trend];
}

static gtally_trend trend_of(const gtally_difference *difference, double whole)
{
    const gtally_item *item = difference->item;
    const gtally_measure *measure = difference->measure;
    const gtally_estimate *change = &difference->change;
    if (!item->present[GTALLY_BASE] || !item->present[GTALLY_NEW])
        return item->present[GTALLY_NEW] ? GTALLY_TREND_ADDED : GTALLY_TREND_REMOVED;
    if (!gtally_measure_has_both(measure))
        return GTALLY_TREND_MISSING;
    const bool is_large = fabs(change->value) > gtally_large_change(item, measure, whole, true);
    if ((!change->bounded && !is_large) || gtally_why_incomparable(item, measure))
        return GTALLY_TREND_INCONCLUSIVE;
    if (!is_large && fabs(change->value) <= change->margin)
        return measure->exact ? GTALLY_TREND_SAME : GTALLY_TREND_WITHIN_NOISE;
    return change->value > 0 ? GTALLY_TREND_HIGHER : GTALLY_TREND_LOWER;
}

static uint64_t count_intervals(const gtally_comparison *comparison)
{
    uint64_t count = 0;
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        for (uint32_t each = 0; !item->only_child && each < item->measure_count; each++)
            count += !item->measures[each].exact && gtally_measure_has_both(&item->measures[each]);
    }
    return count;
}

gtally_status gtally_visit_differences(const gtally_comparison *comparison,
                                       gtally_difference_visitor visit, void *user_data,
                                       gtally_error *error)
{
    gtally_family family;
    gtally_family_init(&family, count_intervals(comparison));
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        for (uint32_t each = 0; status == GTALLY_OK && each < item->measure_count; each++) {
            gtally_difference difference = {.item = item, .measure = &item->measures[each]};
            if (!gtally_measure_applies(difference.measure))
                continue;
            if (gtally_measure_has_both(difference.measure))
                difference.change = gtally_estimate_measure(&family, difference.measure, true, 1);
            difference.trend = trend_of(&difference, gtally_base_total(item, each));
            status = visit(user_data, &difference, error);
        }
    }
    return status;
}
