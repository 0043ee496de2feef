/* Running a plugin's samplers, on an adapter that is present. */
#include "launch/known_run.h"
#include "plugin_check/checker.h"

#include <gputally/abi/helpers.h>
#include <gputally/abi/stream.h>
#include <stdlib.h>
#include <unistd.h>

enum { CAPACITY = 4, ROOM = 4 * CAPACITY, UNWRITTEN = 0xff };

typedef struct stream_trial {
    const gtally_ext_stream *calls;
    gtally_stream_sampler *stream;
    size_t row_bytes;
    double *values; /* ROOM rows */
    uint64_t opened_ns;
    uint64_t last_start_ns;
    uint64_t row_count;
} stream_trial;

static bool is_unwritten(const void *start, size_t count)
{
    const unsigned char *bytes = start;
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != UNWRITTEN)
            return false;
    return true;
}

static gtally_status check_interval(stream_trial *trial, const gtally_interval *interval,
                                    gtally_error *detail)
{
    if (interval->end_ns + GTALLY_NS_PER_S < trial->opened_ns ||
        interval->end_ns > gtally_monotonic_ns() + GTALLY_NS_PER_S)
        return GTALLY_FAULT(detail, "its intervals are not in nanoseconds of CLOCK_MONOTONIC");
    if (interval->start_ns > interval->end_ns || interval->start_ns < trial->last_start_ns)
        return GTALLY_FAULT(detail, "its intervals are not in order of time");
    trial->last_start_ns = interval->start_ns;
    trial->row_count++;
    return GTALLY_OK;
}

static gtally_status drain_once(stream_trial *trial, uint32_t *written, gtally_error *detail)
{
    gtally_interval intervals[ROOM];
    memset(intervals, UNWRITTEN, sizeof intervals);
    memset(trial->values, UNWRITTEN, ROOM * trial->row_bytes);
    gtally_error said = {""};
    *written = UINT32_MAX;
    if (trial->calls->drain(trial->stream, CAPACITY, intervals, trial->values, written, &said) !=
        GTALLY_OK)
        return gtally_skip_if_explained("drain", &said, detail);
    if (*written > CAPACITY || !is_unwritten(&intervals[CAPACITY], sizeof *intervals) ||
        !is_unwritten((char *)trial->values + CAPACITY * trial->row_bytes, trial->row_bytes))
        return GTALLY_FAULT(detail, "drain wrote past its capacity, or did not set `written`");
    for (size_t i = 0; i < *written * trial->row_bytes / sizeof(double); i++)
        if (is_unwritten(&trial->values[i], sizeof(double)))
            return GTALLY_FAULT(detail, "drain left a value unwritten; use gtally_raw_missing()");
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < *written && status == GTALLY_OK; i++)
        status = check_interval(trial, &intervals[i], detail);
    return status;
}

static gtally_status run_stream(stream_trial *trial, gtally_error *detail)
{
    gtally_error said = {""};
    if (trial->calls->start(trial->stream, &said) != GTALLY_OK)
        return gtally_skip_if_explained("start", &said, detail);
    gtally_status status = GTALLY_OK;
    uint32_t written = 0;
    const uint64_t end_ns = gtally_monotonic_ns() + GTALLY_NS_PER_S / 3;
    while (status == GTALLY_OK && gtally_monotonic_ns() < end_ns) {
        status = drain_once(trial, &written, detail);
        if (!written)
            usleep(10000);
    }
    if (status == GTALLY_OK && trial->calls->stop(trial->stream, &said) != GTALLY_OK)
        return gtally_skip_if_explained("stop", &said, detail);
    const uint64_t most_rows = trial->row_count + UINT64_C(10) * GTALLY_LONGEST_PLUGIN_LIST;
    for (written = 1; status == GTALLY_OK && written;)
        status = trial->row_count < most_rows
                     ? drain_once(trial, &written, detail)
                     : GTALLY_FAULT(detail, "after stop, drain never runs empty");
    return status == GTALLY_OK
               ? GTALLY_FAIL(detail, GTALLY_OK, "%llu rows", (unsigned long long)trial->row_count)
               : status;
}

static gtally_raw raw_of(const gtally_counter_table *table, const gtally_column *column,
                         uint32_t *sampler)
{
    uint32_t block = 0;
    while (strcmp(table->blocks[block].name, column->block) != 0)
        block++;
    *sampler = table->blocks[block].sampler;
    return (gtally_raw){block, column->instance, column->event, column->event_name};
}

gtally_status gtally_test_stream(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_pass_sampler *share = checker->sampler;
    gtally_raw *raws = calloc(share->column_count, sizeof *raws);
    stream_trial trial = {.calls = checker->binding->plugin->extension(GTALLY_EXT_STREAM),
                          .row_bytes = share->column_count * sizeof(double),
                          .values = calloc((size_t)ROOM * share->column_count, sizeof(double)),
                          .opened_ns = gtally_monotonic_ns()};
    gtally_sampler_pass pass = {sizeof pass, .mode = share->mode, .raw_count = share->column_count,
                                .raws = raws};
    for (uint32_t i = 0; raws && i < pass.raw_count; i++)
        raws[i] = raw_of(checker->table, gtally_plan_column(checker->plan, share->first_column + i),
                         &pass.sampler);
    const gtally_stream_config config = {sizeof config, .pass = &pass};
    gtally_error said = {""};
    gtally_status status = GTALLY_OK;
    if (!raws || !trial.values) {
        status = GTALLY_FAIL_MEMORY(detail);
    } else if (trial.calls->open(checker->binding->source, &config, &trial.stream, &said) !=
               GTALLY_OK) {
        status = gtally_skip_if_explained("open", &said, detail);
    } else {
        status = run_stream(&trial, detail);
        trial.calls->close(trial.stream);
    }
    free(trial.values);
    free(raws);
    return status;
}

gtally_status gtally_test_measuring(gtally_plugin_checker *checker, gtally_error *detail)
{
    static const char *const scenarios[] = {"one-dispatch", "one-draw"};
    gtally_known_run run = {.launcher = checker->launcher,
                            .timeout_ns = checker->timeout_ns / (2 * GTALLY_COUNT_OF(scenarios)),
                            .adapter_index = checker->adapter_index,
                            .counters = gtally_plan_counter(checker->plan, 0)->name,
                            .by = "total",
                            .plugin_path = checker->folder};
    gtally_status status = GTALLY_CHECK_SKIPPED;
    for (size_t i = 0; i < GTALLY_COUNT_OF(scenarios); i++) {
        run.scenario = scenarios[i];
        json_t *result = NULL;
        if (gtally_known_run_measure(&run, &result, detail) != GTALLY_OK)
            return GTALLY_ERROR_DRIVER;
        double value = 0;
        const gtally_missing reason =
            gtally_known_run_value(gtally_known_run_row(result, 0), run.counters, &value);
        const bool is_fault = reason && !gtally_known_run_may_skip(reason);
        if (!reason) {
            status = GTALLY_FAIL(detail, GTALLY_OK, "%s has a value", run.counters);
        } else if (is_fault || status != GTALLY_OK) {
            gtally_known_run_explain(result, reason, detail);
            gtally_error_format(detail, "%s of %s is %s", run.counters, run.scenario,
                                detail->message);
        }
        json_decref(result);
        if (is_fault)
            return GTALLY_ERROR_DRIVER;
    }
    return status;
}
