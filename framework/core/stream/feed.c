#include "core/stream/feed.h"

#include "core/plan/planned.h"
#include "util/error.h"

#include <stdlib.h>

enum { ROWS_PER_DRAIN = 256 };

static void fail(gtally_feed *feed, gtally_status status)
{
    gtally_series *series = &feed->series;
    if (!series->unavailable)
        series->unavailable = gtally_missing_from_status(status);
    series->problem = feed->problem.message;
    gtally_log(gtally_adapter_context(feed->adapter), GTALLY_LOG_WARNING,
               "no %svalues from %s/%s: %s", feed->open ? "more " : "", series->sampler->plugin,
               series->sampler->sampler, series->problem);
}

static uint32_t flags_of(const gtally_planned_sampler *found, const gtally_raw *raw)
{
    const gtally_block_info *block = &found->table->blocks[raw->block];
    for (uint32_t i = 0; raw->event_name && i < block->event_count; i++)
        if (strcmp(block->events[i].name, raw->event_name) == 0)
            return block->events[i].flags;

    const gtally_ext_counters *counters = found->binding->plugin->extension(GTALLY_EXT_COUNTERS);
    const gtally_block_event *event =
        raw->event_name && counters->find_event
            ? counters->find_event(found->binding->source, raw->block, raw->event_name)
            : NULL;
    return event ? event->flags : 0;
}

static gtally_status open_found(gtally_feed *feed, const gtally_planned_sampler *found,
                                const gtally_raw *raws, const gtally_stream_params *params)
{
    const gtally_pass_sampler *planned = feed->series.sampler;
    for (uint32_t i = 0; i < planned->column_count; i++)
        feed->event_flags[i] = flags_of(found, &raws[i]);

    const bool by_file = planned->delivery == GTALLY_DELIVERY_FILE;
    gtally_status status =
        by_file ? gtally_scratch_create(&feed->scratch, &feed->problem) : GTALLY_OK;
    if (status != GTALLY_OK)
        return status;
    const gtally_sampler_pass pass = {sizeof pass, found->index, planned->mode,
                                      planned->column_count, raws};
    const gtally_stream_config config = {.struct_size = sizeof config,
                                         .pass = &pass,
                                         .interval_ns = params->interval_ns,
                                         .scratch_directory = by_file ? feed->scratch.path : NULL,
                                         .flags = params->flags,
                                         .process_id = params->process_id};
    gtally_stream_sampler *open;
    gtally_source *source = found->binding->source;
    const gtally_ext_stream_frame *by_frame =
        feed->only_frame ? found->binding->plugin->extension(GTALLY_EXT_STREAM_FRAME) : NULL;
    status = by_frame ? by_frame->open(source, &config, feed->only_frame, &open, &feed->problem)
                      : feed->extension->open(source, &config, &open, &feed->problem);
    if (status != GTALLY_OK)
        return status;
    feed->open = open;
    if (feed->extension->interval_ns)
        feed->series.interval_ns = feed->extension->interval_ns(open);
    return GTALLY_OK;
}

static gtally_status open_sampler(gtally_feed *feed, const gtally_plan *plan,
                                  const gtally_stream_params *params)
{
    const gtally_pass_sampler *planned = feed->series.sampler;
    gtally_error *error = &feed->problem;
    gtally_planned_sampler found;
    gtally_status status = gtally_planned_find(feed->adapter, planned, &found, error);
    if (status == GTALLY_OK)
        status = gtally_planned_check(&found, &feed->series.unavailable, error);
    if (status != GTALLY_OK)
        return status;
    feed->extension = found.binding->plugin->extension(GTALLY_EXT_STREAM);
    if (!feed->extension)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "the plugin lists the sampler but cannot stream; tell its author");

    gtally_raw *raws;
    status = gtally_planned_raws(plan, planned, found.table, &raws, error);
    if (status != GTALLY_OK)
        return status;
    status = open_found(feed, &found, raws, params);
    free(raws);
    return status;
}

bool gtally_feed_open(gtally_feed *feed, gtally_adapter *adapter, const gtally_plan *plan,
                      const gtally_pass_sampler *sampler, const gtally_stream_params *params,
                      uint64_t only_frame)
{
    *feed = (gtally_feed){
        .series = {.struct_size = sizeof feed->series, .sampler = sampler},
        .adapter = adapter,
        .only_frame = only_frame,
        .problem = {"the plugin gave no reason"},
        .event_flags = calloc(sampler->column_count, sizeof *feed->event_flags),
        .intervals = calloc(ROWS_PER_DRAIN, sizeof *feed->intervals),
        .values = calloc((size_t)ROWS_PER_DRAIN * sampler->column_count, sizeof *feed->values)};
    feed->series.event_flags = feed->event_flags;
    if (!feed->event_flags || !feed->intervals || !feed->values)
        return false;
    const gtally_status status = open_sampler(feed, plan, params);
    if (status != GTALLY_OK)
        fail(feed, status);
    return true;
}

void gtally_feed_close(gtally_feed *feed)
{
    if (feed->open)
        feed->extension->close(feed->open);
    gtally_scratch_remove(&feed->scratch);
    free(feed->event_flags);
    free(feed->intervals);
    free(feed->values);
}

const char *const *gtally_feed_environment(const gtally_feed *feed)
{
    return feed->open && feed->extension->environment ? feed->extension->environment(feed->open)
                                                      : NULL;
}

void gtally_feed_start(gtally_feed *feed)
{
    if (feed->series.unavailable)
        return;
    const gtally_status status = feed->extension->start(feed->open, &feed->problem);
    if (status != GTALLY_OK)
        fail(feed, status);
}

void gtally_feed_stop(gtally_feed *feed)
{
    if (feed->series.unavailable)
        return;
    const gtally_status status = feed->extension->stop(feed->open, &feed->problem);
    if (status != GTALLY_OK)
        fail(feed, status);
}

static void drain(gtally_feed *feed)
{
    uint32_t written = 0;
    const gtally_status status = feed->extension->drain(feed->open, ROWS_PER_DRAIN, feed->intervals,
                                                        feed->values, &written, &feed->problem);
    feed->rows_taken = 0;
    feed->row_count = status == GTALLY_OK && written <= ROWS_PER_DRAIN ? written : 0;
    if (status < 0)
        fail(feed, status);
}

bool gtally_feed_next(gtally_feed *feed, gtally_stream_row *row)
{
    if (feed->rows_taken == feed->row_count && !feed->series.unavailable)
        drain(feed);
    if (feed->rows_taken == feed->row_count)
        return false;
    const size_t index = feed->rows_taken++;
    row->interval = feed->intervals[index];
    row->raw = feed->values + index * feed->series.sampler->column_count;
    return true;
}
