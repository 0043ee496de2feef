#include "vulkan/queries/streamed.h"

#include "core/plan/pieces.h"
#include "util/array.h"
#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Work that lasts this many rows, between other work, has nine tenths of its counts right. */
    FEWEST_ROWS = 4,
    SLIVER_NS = 10000,    /* that rows may leave uncovered */
    MOST_BYTES = 32 << 20 /* of one series */
};

/* How long after its end a sampler may hand a row over. */
static const uint64_t longest_delay_ns = GTALLY_NS_PER_S;

typedef struct gtally_recent_rows {
    const gtally_pass_sampler *sampler;
    uint64_t interval_ns;
    gtally_missing failure;
    uint64_t overflowed_ns; /* rows before it were dropped for lack of room */
    GTALLY_ARRAY(gtally_interval) intervals;
    GTALLY_ARRAY(double) values;
} recent_rows;

static bool has_stream(const gtally_pass *pass)
{
    for (uint32_t i = 0; i < pass->sampler_count; i++) {
        if (pass->samplers[i].delivery == GTALLY_DELIVERY_STREAM)
            return true;
    }
    return false;
}

static void warn_of_files(gtally_adapter *adapter, const gtally_pass *pass)
{
    for (uint32_t i = 0; i < pass->sampler_count; i++) {
        if (pass->samplers[i].delivery == GTALLY_DELIVERY_FILE)
            gtally_log(gtally_adapter_context(adapter), GTALLY_LOG_WARNING,
                       "no values from %s/%s: it must be set up before the program starts; "
                       "collect its counters with `gputally record`",
                       pass->samplers[i].plugin, pass->samplers[i].sampler);
    }
}

gtally_status gtally_streamed_open(gtally_streamed *streamed, gtally_adapter *adapter,
                                   const gtally_plan *plan, uint32_t pass, gtally_error *error)
{
    const gtally_pass *columns = gtally_plan_pass(plan, pass);
    warn_of_files(adapter, columns);
    if (!has_stream(columns))
        return GTALLY_OK;
    const gtally_stream_params params = {
        .struct_size = sizeof params, .flags = GTALLY_STREAM_THROUGHOUT, .pass = pass};
    const uint32_t count = gtally_plan_series_count(plan, pass);
    *streamed = (gtally_streamed){.plan = plan,
                                  .first_column = columns->first_column,
                                  .series = calloc(count, sizeof *streamed->series)};
    if (!streamed->series)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status =
        gtally_stream_open(adapter, plan, &params, &streamed->stream, error);
    if (status != GTALLY_OK)
        return status;
    for (; streamed->series_count < count; streamed->series_count++) {
        const gtally_series *series =
            gtally_stream_series(streamed->stream, streamed->series_count);
        const bool by_file = series->sampler->delivery == GTALLY_DELIVERY_FILE;
        streamed->series[streamed->series_count] =
            (recent_rows){.sampler = series->sampler,
                          .interval_ns = series->interval_ns,
                          .failure = by_file ? GTALLY_MISSING_NOT_SAMPLED : series->unavailable};
    }
    return gtally_stream_start(streamed->stream, error);
}

void gtally_streamed_close(gtally_streamed *streamed)
{
    gtally_stream_close(streamed->stream);
    for (uint32_t i = 0; i < streamed->series_count; i++) {
        free(streamed->series[i].intervals.items);
        free(streamed->series[i].values.items);
    }
    free(streamed->series);
}

static uint64_t end_of(const recent_rows *rows)
{
    return rows->intervals.count ? rows->intervals.items[rows->intervals.count - 1].end_ns : 0;
}

static void drop_oldest(recent_rows *rows, size_t count)
{
    const size_t value_count = count * rows->sampler->column_count;
    rows->intervals.count -= count;
    rows->values.count -= value_count;
    memmove(rows->intervals.items, rows->intervals.items + count,
            rows->intervals.count * sizeof *rows->intervals.items);
    memmove(rows->values.items, rows->values.items + value_count,
            rows->values.count * sizeof *rows->values.items);
}

static void keep_row(recent_rows *rows, const gtally_stream_row *row)
{
    const uint32_t columns = rows->sampler->column_count;
    if (row->interval.end_ns <= row->interval.start_ns || row->interval.end_ns <= end_of(rows))
        return;
    if (rows->intervals.count * (sizeof row->interval + columns * sizeof *row->raw) > MOST_BYTES) {
        rows->overflowed_ns = rows->intervals.items[rows->intervals.count / 2].start_ns;
        drop_oldest(rows, rows->intervals.count / 2);
    }
    if (!GTALLY_RESERVE(&rows->values, columns) || !GTALLY_APPEND(&rows->intervals, row->interval))
        return;
    memcpy(rows->values.items + rows->values.count, row->raw, columns * sizeof *row->raw);
    rows->values.count += columns;
}

void gtally_streamed_drain(gtally_streamed *streamed)
{
    if (!streamed->stream)
        return;
    for (const gtally_stream_row *row; (row = gtally_stream_next(streamed->stream));)
        keep_row(&streamed->series[row->series], row);
    for (uint32_t i = 0; i < streamed->series_count; i++) {
        if (!streamed->series[i].failure)
            streamed->series[i].failure = gtally_stream_series(streamed->stream, i)->unavailable;
    }
}

void gtally_streamed_stop(gtally_streamed *streamed)
{
    if (!streamed->stream)
        return;
    gtally_stream_stop(streamed->stream, NULL);
    gtally_streamed_drain(streamed);
    gtally_stream_close(streamed->stream);
    streamed->stream = NULL;
}

static bool awaits_row(const gtally_streamed *streamed, const recent_rows *rows, uint64_t time_ns)
{
    return streamed->stream && !rows->failure && end_of(rows) < time_ns &&
           gtally_monotonic_ns() < time_ns + rows->interval_ns + longest_delay_ns;
}

bool gtally_streamed_has_passed(const gtally_streamed *streamed, uint64_t time_ns)
{
    for (uint32_t i = 0; i < streamed->series_count; i++) {
        if (awaits_row(streamed, &streamed->series[i], time_ns))
            return false;
    }
    return true;
}

static size_t first_ending_after(const recent_rows *rows, uint64_t time_ns)
{
    size_t low = 0;
    for (size_t high = rows->intervals.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (rows->intervals.items[middle].end_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Only once half can go, so that each row is moved a bounded number of times. */
void gtally_streamed_forget(gtally_streamed *streamed, uint64_t time_ns)
{
    for (uint32_t i = 0; i < streamed->series_count; i++) {
        recent_rows *rows = &streamed->series[i];
        const size_t count = first_ending_after(rows, time_ns);
        if (count > rows->intervals.count / 2)
            drop_oldest(rows, count);
    }
}

static gtally_combine rule_of(const gtally_streamed *streamed, const recent_rows *rows,
                              uint32_t column)
{
    return gtally_plan_column(streamed->plan, rows->sampler->first_column + column)->combine;
}

/* Gives how much of the work the rows cover. A sum goes to it for the time that it ran. */
static uint64_t combine_rows(const gtally_streamed *streamed, const recent_rows *rows,
                             gtally_time_bounds work, double *values, gtally_quality *quality)
{
    const uint32_t columns = rows->sampler->column_count;
    uint64_t covered_ns = 0;
    for (size_t index = first_ending_after(rows, work.earliest_ns);
         index < rows->intervals.count && rows->intervals.items[index].start_ns < work.latest_ns;
         index++) {
        const gtally_interval *row = &rows->intervals.items[index];
        const uint64_t overlap_ns =
            MIN(row->end_ns, work.latest_ns) - MAX(row->start_ns, work.earliest_ns);
        for (uint32_t i = 0; i < columns; i++) {
            const gtally_combine rule = rule_of(streamed, rows, i);
            double piece = rows->values.items[index * columns + i];
            if (rule == GTALLY_COMBINE_SUM && !gtally_raw_reason(piece))
                piece *= (double)overlap_ns / (double)(row->end_ns - row->start_ns);
            values[i] =
                covered_ns
                    ? gtally_combine_raw(rule, values[i], piece,
                                         (double)overlap_ns / (double)(covered_ns + overlap_ns))
                    : piece;
            quality[i] |= row->quality;
        }
        covered_ns += overlap_ns;
    }
    return covered_ns;
}

static gtally_missing why_uncovered(const gtally_streamed *streamed, const recent_rows *rows,
                                    gtally_time_bounds work)
{
    if (rows->failure)
        return rows->failure;
    if (work.earliest_ns && work.earliest_ns < rows->overflowed_ns)
        return GTALLY_MISSING_OVERFLOW;
    return awaits_row(streamed, rows, work.latest_ns) ? GTALLY_MISSING_UNFINISHED
                                                      : GTALLY_MISSING_NOT_SAMPLED;
}

void gtally_streamed_take(const gtally_streamed *streamed, gtally_time_bounds work, double *values,
                          gtally_quality *quality)
{
    work.latest_ns = MAX(work.latest_ns, work.earliest_ns + 1);
    const uint64_t work_ns = work.latest_ns - work.earliest_ns;
    for (uint32_t index = 0; index < streamed->series_count; index++) {
        const recent_rows *rows = &streamed->series[index];
        const uint32_t first = rows->sampler->first_column - streamed->first_column;
        const uint64_t covered_ns =
            combine_rows(streamed, rows, work, values + first, quality + first);
        const bool is_covered = covered_ns && covered_ns + SLIVER_NS >= work_ns;
        const bool is_too_short = (rows->sampler->flags & GTALLY_SAMPLER_COUNTS_WORK) &&
                                  work_ns < FEWEST_ROWS * rows->interval_ns;
        for (uint32_t i = 0; i < rows->sampler->column_count; i++) {
            quality[first + i] |= GTALLY_ESTIMATED;
            if (!is_covered)
                values[first + i] = gtally_raw_missing(why_uncovered(streamed, rows, work));
            else if (is_too_short && rule_of(streamed, rows, i) == GTALLY_COMBINE_SUM)
                values[first + i] = gtally_raw_missing(GTALLY_MISSING_TOO_SHORT);
        }
    }
}
