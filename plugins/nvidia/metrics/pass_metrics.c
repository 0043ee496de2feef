#include "metrics/pass_metrics.h"

#include <math.h>

gtally_status pass_metrics_add(pass_metrics *list, const chip_metrics *chip, const char *name,
                               size_t *index, gtally_error *error)
{
    found_metric found;
    if (!chip_metrics_find(chip, name, &found))
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "%s has no metric %s; 'gputally counters' lists those that it has",
                           chip->chip, name);
    for (*index = 0; *index < list->count; ++*index)
        if (strcmp(list->names[*index], found.name) == 0)
            return GTALLY_OK;
    list->names[list->count++] = memcpy(list->texts[*index], found.name, NAME_BYTES);
    return GTALLY_OK;
}

gtally_status pass_metrics_list(pass_metrics *list, const chip_metrics *chip,
                                const gtally_sampler_pass *pass, gtally_error *error)
{
    if (pass->raw_count == 0 || pass->raw_count > MOST_PARTS_IN_A_PASS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "a pass holds 1 to %d metrics",
                           MOST_PARTS_IN_A_PASS);
    list->count = 0;
    list->part_count = pass->raw_count;
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < pass->raw_count; i++) {
        part_factors factors;
        split_part(pass->raws[i].event_name ? pass->raws[i].event_name : "", &factors);
        status = pass_metrics_add(list, chip, factors.metric, &list->parts[i].metric, error);
        list->parts[i].weight = list->parts[i].metric;
        if (status == GTALLY_OK && factors.weight[0])
            status = pass_metrics_add(list, chip, factors.weight, &list->parts[i].weight, error);
    }
    return status;
}

void pass_metrics_to_parts(const pass_metrics *list, const double *values, double *raw)
{
    for (uint32_t i = 0; i < list->part_count; i++) {
        double value = values[list->parts[i].metric];
        /* A ratio of nothing to nothing adds nothing to the top. */
        if (list->parts[i].weight != list->parts[i].metric)
            value = isfinite(value) ? value * values[list->parts[i].weight] : 0;
        raw[i] = isfinite(value) ? value : gtally_raw_missing(GTALLY_MISSING_UNDEFINED);
    }
}
