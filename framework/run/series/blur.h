/* Withholds the counts of rows whose work is too short for a device-wide sampler.
 *
 * An interval's counts are shared out by time, as if all the work in it were alike. That leaves a
 * row right only if its work had its intervals nearly to itself, which depends on the grouping: a
 * frame may be right where none of its events is. So a run keeps every share, and each grouping is
 * judged when it is read. Telemetry and levels, such as a clock, are of the whole device, and stay.
 *
 *     find, evaluate..., release */
#ifndef GTALLY_RUN_SERIES_BLUR_H
#define GTALLY_RUN_SERIES_BLUR_H

#include "run/label_folding.h"
#include "run/rows.h"
#include "run/store/map.h"
#include "run/sums.h"

typedef struct gtally_blur_series {
    uint32_t plan;
    uint32_t first_column;
    uint32_t column_count;
    bool has_blurred_row;
    gtally_map tallies; /* by row; by event, only of those that are long enough */
} gtally_blur_series;

typedef struct gtally_blur_params {
    uint32_t repeat;
    gtally_grouping by;                  /* the default: by both label and pipeline */
    const gtally_label_folding *folding; /* may be NULL */
} gtally_blur_params;

/* Zeroed, it is released. */
typedef struct gtally_blur {
    gtally_run *run;
    gtally_grouping by;
    GTALLY_ARRAY(gtally_blur_series) series;
    GTALLY_ARRAY(gtally_sum) scratch;
} gtally_blur;

/* It costs nothing for a run with no series of counts. Release it even if this fails. */
gtally_status gtally_blur_find(gtally_blur *blur, gtally_run *run, const gtally_blur_params *params,
                               gtally_error *error);
void gtally_blur_release(gtally_blur *blur);

/* gtally_sums_evaluate, for the row that has this work. What rests on its blurred counts is missing
 * as too short, with no partial number. A row that the grouping does not have, such as the sum of
 * several, is taken to be blurred if any is. */
const gtally_value *gtally_blur_evaluate(gtally_blur *blur, const gtally_work *work,
                                         const gtally_sum *sums);

#endif
