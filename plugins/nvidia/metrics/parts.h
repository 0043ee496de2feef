/* Writing NVIDIA's metrics as formulas over parts that add up through time, so that a ratio over an
 * event or a whole run is recomputed and never averaged.
 *
 * A part is an event of the block "pm". Its name is a metric's, or "A.times.B" for the product of
 * two in each sample: that recovers the top of a ratio of which CUPTI shows only the bottom. */
#ifndef NVIDIA_METRICS_PARTS_H
#define NVIDIA_METRICS_PARTS_H

#include "metrics/chip_metrics.h"

#include <gputally/abi/stream.h>

#define PM_BLOCK "pm"
/* Stands in the formula of a metric that the chip cannot sample. It is never available. */
#define REPLAY_BLOCK "replay"

enum { FORMULA_BYTES = 2048 };

/* Returns the quality that its values have. */
gtally_quality write_formula(const chip_metrics *metrics, const found_metric *metric,
                             char formula[FORMULA_BYTES]);

typedef struct part_factors {
    char metric[NAME_BYTES];
    char weight[NAME_BYTES]; /* empty unless it is a product */
} part_factors;

void split_part(const char *name, part_factors *factors);

/* Sets `combine` and `flags`. */
void classify_part(const part_factors *factors, gtally_block_event *event);

#endif
