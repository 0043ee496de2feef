#include "run/read/contents.h"
#include "run/series.h"
#include "run/series/gaps.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct series_list {
    gtally_run *run;
    gtally_series_visitor visit;
    void *user_data;
} series_list;

typedef struct point_scan {
    gtally_run *run;
    gtally_calculator *calculator;
    gtally_pass columns; /* the series' own */
    gtally_sum *sums;
    uint64_t step_ns;
    gtally_series_point point; /* being gathered; `end_ns` is 0 while it is empty */
    bool is_gap;
    gtally_point_visitor visit;
    void *user_data;
} point_scan;

/* Those that are not missing for want of a sample when only this sampler's columns have one. */
static uint32_t find_counters(gtally_calculator *calculator, const gtally_pass_sampler *sampler,
                              uint32_t *counters)
{
    for (uint32_t i = 0; i < calculator->column_count; i++)
        calculator->row[i] = i - sampler->first_column < sampler->column_count
                                 ? 1
                                 : gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
    gtally_evaluate(calculator->evaluator, calculator->row, NULL, calculator->values);
    uint32_t count = 0;
    for (uint32_t i = 0; i < calculator->counter_count; i++)
        if (calculator->values[i].missing <= GTALLY_MISSING_UNDEFINED)
            counters[count++] = i;
    return count;
}

static gtally_status visit_series(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    const series_list *list = user_data;
    gtally_run_series series = {.id = sqlite3_column_int64(row, 0),
                                .plan = (uint32_t)sqlite3_column_int64(row, 1),
                                .pass = (uint32_t)sqlite3_column_int64(row, 2),
                                .start_ns = (uint64_t)sqlite3_column_int64(row, 4),
                                .end_ns = (uint64_t)sqlite3_column_int64(row, 5)};
    const uint32_t sampler = (uint32_t)sqlite3_column_int64(row, 3);
    const gtally_plan *plan = gtally_run_plan(list->run, series.plan);
    const gtally_pass *pass = plan ? gtally_plan_pass(plan, series.pass) : NULL;
    if (!pass || sampler >= pass->sampler_count || series.end_ns < series.start_ns)
        return gtally_run_damaged(list->run, "a series makes no sense", error);
    series.sampler = &pass->samplers[sampler];

    gtally_calculator *calculator = &list->run->plans.items[series.plan];
    uint32_t *counters = calloc(calculator->counter_count + 1, sizeof *counters);
    if (!counters)
        return GTALLY_FAIL_MEMORY(error);
    series.counters = counters;
    series.counter_count = find_counters(calculator, series.sampler, counters);
    const gtally_status status =
        series.counter_count ? list->visit(list->user_data, &series, error) : GTALLY_OK;
    free(counters);
    return status;
}

gtally_status gtally_run_list_series(gtally_run *run, uint32_t repeat, gtally_series_visitor visit,
                                     void *user_data, gtally_error *error)
{
    return gtally_run_select(
        run,
        "SELECT id, plan, pass, sampler_index,"
        " (SELECT start_ns FROM intervals WHERE series = s.id ORDER BY number LIMIT 1),"
        " (SELECT start_ns + duration_ns FROM intervals WHERE series = s.id"
        " ORDER BY number DESC LIMIT 1) FROM series s WHERE repeat = ? ORDER BY id",
        (const int64_t[]){repeat}, visit_series, &(series_list){run, visit, user_data}, error);
}

static gtally_status finish_point(point_scan *scan, gtally_error *error)
{
    if (!scan->point.end_ns)
        return GTALLY_OK;
    scan->point.values = gtally_sums_evaluate(scan->calculator, scan->sums);
    const gtally_status status = scan->visit(scan->user_data, &scan->point, error);
    memset(scan->sums + scan->columns.first_column, 0,
           scan->columns.column_count * sizeof *scan->sums);
    scan->point = (gtally_series_point){0};
    return status;
}

static gtally_status add_row(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    point_scan *scan = user_data;
    const int64_t start_ns = sqlite3_column_int64(row, 0);
    const int64_t duration_ns = sqlite3_column_int64(row, 1);
    const void *raw = sqlite3_column_blob(row, 3);
    if (start_ns < 0 || duration_ns <= 0 || !raw ||
        (size_t)sqlite3_column_bytes(row, 3) != scan->columns.column_count * sizeof(double))
        return gtally_run_damaged(scan->run, "a row of a series makes no sense", error);

    gtally_series_point *point = &scan->point;
    const bool gap = gtally_is_gap(raw, scan->columns.column_count);
    if (gap != scan->is_gap || (uint64_t)start_ns != point->end_ns ||
        point->end_ns - point->start_ns + (uint64_t)duration_ns / 2 > scan->step_ns) {
        const gtally_status status = finish_point(scan, error);
        if (status != GTALLY_OK)
            return status;
        point->start_ns = (uint64_t)start_ns;
    }
    point->end_ns = (uint64_t)start_ns + (uint64_t)duration_ns;
    scan->is_gap = gap;
    const gtally_sum weighing = {.weight = (double)duration_ns,
                                 .quality = (uint16_t)sqlite3_column_int(row, 2)};
    gtally_sums_add_raw(scan->calculator, scan->sums, &scan->columns, raw, weighing);
    return GTALLY_OK;
}

gtally_status gtally_run_series_points(gtally_run *run, const gtally_run_series *series,
                                       uint64_t step_ns, gtally_point_visitor visit,
                                       void *user_data, gtally_error *error)
{
    gtally_calculator *calculator = &run->plans.items[series->plan];
    point_scan scan = {.run = run,
                       .calculator = calculator,
                       .columns = {.first_column = series->sampler->first_column,
                                   .column_count = series->sampler->column_count},
                       .sums = calloc(calculator->column_count + 1, sizeof *scan.sums),
                       .step_ns = step_ns,
                       .visit = visit,
                       .user_data = user_data};
    if (!scan.sums)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = gtally_run_select(run,
                                             "SELECT start_ns, duration_ns, quality, raw FROM "
                                             "intervals WHERE series = ? ORDER BY number",
                                             &series->id, add_row, &scan, error);
    if (status == GTALLY_OK)
        status = finish_point(&scan, error);
    free(scan.sums);
    return status;
}
