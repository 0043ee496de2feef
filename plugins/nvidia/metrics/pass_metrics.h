/* The metrics that CUPTI must evaluate for the parts of one pass. */
#ifndef NVIDIA_METRICS_PASS_METRICS_H
#define NVIDIA_METRICS_PASS_METRICS_H

#include "metrics/catalog.h"

enum { MOST_METRICS = 2 * MOST_PARTS_IN_A_PASS + 1 };

/* It points into itself, so it must not move. */
typedef struct pass_metrics {
    const char *names[MOST_METRICS];
    size_t count;
    char texts[MOST_METRICS][NAME_BYTES];
    struct {
        size_t metric;
        size_t weight; /* the same as `metric` unless the part is a product */
    } parts[MOST_PARTS_IN_A_PASS];
    uint32_t part_count;
} pass_metrics;

/* GTALLY_ERROR_LIMIT if the chip lacks one of them. */
gtally_status pass_metrics_list(pass_metrics *list, const chip_metrics *chip,
                                const gtally_sampler_pass *pass, gtally_error *error);

/* Gives its place in the list. There is room for one beyond those of the parts. */
gtally_status pass_metrics_add(pass_metrics *list, const chip_metrics *chip, const char *name,
                               size_t *index, gtally_error *error);

/* From a value for each metric to a raw value for each part. */
void pass_metrics_to_parts(const pass_metrics *list, const double *values, double *raw);

#endif
