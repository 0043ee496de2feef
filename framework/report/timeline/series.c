/* A lane for each counter of the time series that were sampled beside the events shown. */
#include "run/series.h"
#include "report/timeline/walk.h"

/* Longer series are drawn coarser. `gputally series` prints every row. */
enum { MOST_POINTS = 20000 };

typedef struct series_walk {
    gtally_walk *walk;
    const gtally_run_series *series;
    uint32_t first_lane;
} series_walk;

static gtally_status add_point(void *user_data, const gtally_series_point *point,
                               gtally_error *error)
{
    const series_walk *lanes = user_data;
    const gtally_plan *plan = gtally_run_plan(lanes->walk->run, lanes->series->plan);
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < lanes->series->counter_count; i++) {
        const uint32_t counter = lanes->series->counters[i];
        const gtally_lane_span span = {.lane = lanes->first_lane + i,
                                       .name = gtally_plan_counter(plan, counter)->name,
                                       .start_ns = point->start_ns,
                                       .end_ns = point->end_ns,
                                       .plan = plan,
                                       .values = &point->values[counter]};
        status = gtally_walk_span(lanes->walk, &span, error);
    }
    return status;
}

static gtally_status add_series(void *user_data, const gtally_run_series *series,
                                gtally_error *error)
{
    gtally_walk *walk = user_data;
    /* Another pass is another launch of the program, at another time. */
    if (series->pass != 0)
        return GTALLY_OK;
    const gtally_plan *plan = gtally_run_plan(walk->run, series->plan);
    series_walk lanes = {walk, series, walk->lane_count};
    for (uint32_t i = 0; i < series->counter_count; i++) {
        gtally_lane lane = {.name = gtally_plan_counter(plan, series->counters[i])->name,
                            .kind = GTALLY_LANE_COUNTER,
                            .counter = series->counters[i]};
        const gtally_status status =
            gtally_walk_open_device_lane(walk, &(gtally_work){.plan = series->plan}, &lane, error);
        if (status != GTALLY_OK)
            return status;
    }
    const uint64_t step_ns = (series->end_ns - series->start_ns) / MOST_POINTS;
    return gtally_run_series_points(walk->run, series, step_ns, add_point, &lanes, error);
}

gtally_status gtally_walk_series(gtally_walk *walk, gtally_error *error)
{
    return gtally_run_list_series(walk->run, walk->repeat, add_series, walk, error);
}
