/* One record file's samples, from their records into the run's rows. Events that shared a timestamp
 * each get a row with their part of its time, and a render pass that was timed whole gets one row.
 */
#ifndef GTALLY_RUN_IMPORT_SAMPLES_H
#define GTALLY_RUN_IMPORT_SAMPLES_H

#include "run/import/estimates.h"
#include "run/import/sample_rows.h"
#include "run/import/whole_pass.h"

/* What measuring added to one of the file's devices. */
typedef struct gtally_overhead {
    uint64_t readings;
    double added_ns;
    bool is_bound;     /* `added_ns` is an upper bound */
    bool is_taken_out; /* of the times of events that may share them */
} gtally_overhead;

typedef struct gtally_sample_importer {
    gtally_sample_rows rows;
    gtally_estimator estimator;

    /* Of the present submit. */
    const gtally_plan *plan;
    gtally_overhead *overhead;
    uint64_t last_end_ns;
    gtally_timed_span span;
    GTALLY_ARRAY(gtally_sample_row) span_rows; /* one for each of its events */
    GTALLY_ARRAY(double) span_values;          /* theirs, row after row */
    int time_column;                           /* of those values */
    gtally_whole_pass pass;
} gtally_sample_importer;

/* `plan` and `overhead` are those of the submit's device. */
void gtally_samples_begin_submit(gtally_sample_importer *samples, uint32_t device,
                                 const gtally_plan *plan, gtally_overhead *overhead);

/* For a record that fits its pass. Returns what is wrong with it, or NULL. */
const char *gtally_samples_add(gtally_sample_importer *samples, const gtally_sample_record *record,
                               int64_t label);

/* Writes what is known only at the file's end, and frees all. */
void gtally_samples_finish(gtally_sample_importer *samples);

#endif
