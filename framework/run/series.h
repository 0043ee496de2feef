/* A run's time series: what each device-wide sampler gave in each launch, on the events' clock. */
#ifndef GTALLY_RUN_SERIES_H
#define GTALLY_RUN_SERIES_H

#include "run/run.h"

typedef struct gtally_run_series {
    int64_t id;
    uint32_t plan;
    uint32_t pass;
    const gtally_pass_sampler *sampler;
    uint64_t start_ns; /* of its first row */
    uint64_t end_ns;   /* of its last */
    /* The plan's counters that need nothing but this series. */
    const uint32_t *counters;
    uint32_t counter_count;
} gtally_run_series;

typedef struct gtally_series_point {
    uint64_t start_ns;
    uint64_t end_ns;
    const gtally_value *values; /* one for each counter of the plan */
} gtally_series_point;

/* What a visitor is given lasts only for the call. A failure ends the scan, which returns it. */
typedef gtally_status (*gtally_series_visitor)(void *user_data, const gtally_run_series *series,
                                               gtally_error *error);
typedef gtally_status (*gtally_point_visitor)(void *user_data, const gtally_series_point *point,
                                              gtally_error *error);

/* The series of one repeat that give any counter. */
gtally_status gtally_run_list_series(gtally_run *run, uint32_t repeat, gtally_series_visitor visit,
                                     void *user_data, gtally_error *error);

/* In order of time. Neighbouring rows are combined until they cover `step_ns`, which may be 0, but
 * never with a gap. */
gtally_status gtally_run_series_points(gtally_run *run, const gtally_run_series *series,
                                       uint64_t step_ns, gtally_point_visitor visit,
                                       void *user_data, gtally_error *error);

#endif
