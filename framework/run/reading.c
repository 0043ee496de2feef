/* The calls of gputally/run.h that give rows and points, with names in place of a run's ids. */
#include "run/rows.h"
#include "run/series.h"
#include "run/summary/summary.h"
#include "run/zone_rows.h"
#include "util/array.h"
#include "util/params.h"

typedef struct run_reader {
    gtally_run *run;
    gtally_reading_params params; /* `repeat` is set even with no flag */
    gtally_row_callback on_row;
    gtally_point_callback on_point;
    void *user_data;
    gtally_run_point point;
} run_reader;

int gtally_run_is_complete(const gtally_run *run)
{
    return run && gtally_run_describe(run)->complete;
}

uint32_t gtally_run_repeat_count(const gtally_run *run)
{
    return run ? gtally_run_describe(run)->repeat_count : 0;
}

const char *gtally_run_warning(const gtally_run *run, uint32_t index)
{
    const gtally_run_note *note = run ? gtally_run_note_at(run, index) : NULL;
    return note ? note->text : NULL;
}

static gtally_status choose_repeat(run_reader *reader, gtally_error *error)
{
    const gtally_run_facts *facts = gtally_run_describe(reader->run);
    if (!(reader->params.flags & GTALLY_READ_ONE_REPEAT))
        reader->params.repeat = gtally_run_first_whole_repeat(reader->run);
    return reader->params.repeat < facts->repeat_count
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                             "there is no repeat %u: %s has %u, numbered from 0",
                             reader->params.repeat, facts->name, facts->repeat_count);
}

static gtally_status heed(gtally_status status, gtally_error *error)
{
    return status == GTALLY_OK ? GTALLY_OK
                               : GTALLY_FAIL(error, status, "the callback ended the reading");
}

static gtally_status give_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    const run_reader *reader = user_data;
    const gtally_work *work = &row->work;
    const gtally_run_row given = {.struct_size = sizeof given,
                                  .plan = gtally_run_plan(reader->run, work->plan),
                                  .values = row->values,
                                  .zone_time_ns.missing = GTALLY_MISSING_NOT_APPLICABLE,
                                  .count = work->events,
                                  .label = gtally_run_label_path(reader->run, work->label),
                                  .pipeline =
                                      gtally_run_pipeline_at(reader->run, work->pipeline)->name,
                                  .kind = work->kind ? work->kind : "",
                                  .frame = work->frame,
                                  .submit = work->submit,
                                  .event = work->event,
                                  .start_ns = work->start_ns,
                                  .end_ns = work->end_ns,
                                  .process = work->process,
                                  .device = work->device,
                                  .queue = work->queue};
    return heed(reader->on_row(reader->user_data, &given), error);
}

static gtally_status give_zone(void *user_data, const gtally_zone_row *row, gtally_error *error)
{
    const run_reader *reader = user_data;
    const gtally_run_row given = {.struct_size = sizeof given,
                                  .is_cpu_zone = !row->gpu,
                                  .plan = row->values ? gtally_run_zone_plan(reader->run, row->plan)
                                                      : NULL,
                                  .values = row->values,
                                  .zone_time_ns = row->time_ns,
                                  .count = row->calls,
                                  .label = row->label,
                                  .pipeline = "",
                                  .kind = ""};
    return row->depth ? heed(reader->on_row(reader->user_data, &given), error) : GTALLY_OK;
}

gtally_status gtally_run_read_rows(gtally_run *run, const gtally_reading_params *params,
                                   gtally_row_callback callback, void *user_data,
                                   gtally_error *error)
{
    static const gtally_grouping groupings[] = {
        [GTALLY_ROWS_BY_DEFAULT] = GTALLY_BY_DEFAULT,   [GTALLY_ROWS_BY_TOTAL] = GTALLY_BY_TOTAL,
        [GTALLY_ROWS_BY_FRAME] = GTALLY_BY_FRAME,       [GTALLY_ROWS_BY_LABEL] = GTALLY_BY_LABEL,
        [GTALLY_ROWS_BY_PIPELINE] = GTALLY_BY_PIPELINE, [GTALLY_ROWS_BY_SUBMIT] = GTALLY_BY_SUBMIT,
        [GTALLY_ROWS_BY_EVENT] = GTALLY_BY_EVENT,       [GTALLY_ROWS_BY_ZONE] = GTALLY_BY_ZONE};
    if (!run || !callback)
        return GTALLY_FAIL_NULL(error);
    run_reader reader = {run, .on_row = callback, .user_data = user_data};
    gtally_status status = GTALLY_READ_PARAMS(&reader.params, params, error);
    if (status == GTALLY_OK)
        status = choose_repeat(&reader, error);
    if (status != GTALLY_OK)
        return status;
    if (reader.params.by >= GTALLY_COUNT_OF(groupings))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "`by` is %u, which is no GTALLY_ROWS_BY_...", reader.params.by);
    if (!reader.params.by && gtally_run_has_only_totals(run))
        reader.params.by = GTALLY_ROWS_BY_TOTAL;
    const gtally_query query = {groupings[reader.params.by],
                                reader.params.flags & GTALLY_READ_ONE_REPEAT,
                                .repeat = reader.params.repeat};
    if (query.by != GTALLY_BY_ZONE && (query.by || gtally_run_describe(run)->process_count))
        return gtally_run_rows(run, &query, give_row, &reader, error);
    status = query.one_repeat ? GTALLY_OK : gtally_run_note_one_repeat(run, query.repeat, error);
    const gtally_zone_query zones = {query.repeat, .frames = GTALLY_ALL_ZONE_FRAMES};
    return status == GTALLY_OK ? gtally_run_zone_rows(run, &zones, give_zone, &reader, error)
                               : status;
}

static gtally_status give_point(void *user_data, const gtally_series_point *point,
                                gtally_error *error)
{
    run_reader *reader = user_data;
    reader->point.values = point->values;
    reader->point.start_ns = point->start_ns;
    reader->point.end_ns = point->end_ns;
    return heed(reader->on_point(reader->user_data, &reader->point), error);
}

static gtally_status give_series(void *user_data, const gtally_run_series *series,
                                 gtally_error *error)
{
    run_reader *reader = user_data;
    reader->point.plan = gtally_run_plan(reader->run, series->plan);
    reader->point.pass = series->pass;
    const gtally_status status = gtally_run_series_points(
        reader->run, series, reader->params.step_ns, give_point, reader, error);
    reader->point.series++;
    return status;
}

gtally_status gtally_run_read_points(gtally_run *run, const gtally_reading_params *params,
                                     gtally_point_callback callback, void *user_data,
                                     gtally_error *error)
{
    if (!run || !callback)
        return GTALLY_FAIL_NULL(error);
    run_reader reader = {run, .on_point = callback, .user_data = user_data,
                         .point.struct_size = sizeof reader.point};
    gtally_status status = GTALLY_READ_PARAMS(&reader.params, params, error);
    if (status == GTALLY_OK)
        status = choose_repeat(&reader, error);
    return status == GTALLY_OK
               ? gtally_run_list_series(run, reader.params.repeat, give_series, &reader, error)
               : status;
}
