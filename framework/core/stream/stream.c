#include "core/stream/feed.h"
#include "core/stream/one_frame.h"
#include "core/stream/series_evaluator.h"
#include "util/array.h"
#include "util/params.h"

#include <stdlib.h>

struct gtally_stream {
    enum { OPENED, STARTED, STOPPED } state;
    gtally_feed *feeds;
    uint32_t feed_count;
    GTALLY_ARRAY(const char *) environment;
    gtally_series_evaluator evaluator;
    gtally_stream_row row;
    uint64_t asked_ns; /* when the caller began to take rows; 0 once it has had them all */
};

static bool gives_series(const gtally_pass_sampler *sampler)
{
    return sampler->delivery == GTALLY_DELIVERY_STREAM || sampler->delivery == GTALLY_DELIVERY_FILE;
}

uint32_t gtally_plan_series_count(const gtally_plan *plan, uint32_t pass)
{
    const gtally_pass *found = plan ? gtally_plan_pass(plan, pass) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; found && i < found->sampler_count; i++)
        count += gives_series(&found->samplers[i]);
    return count;
}

static bool open_feeds(gtally_stream *stream, gtally_adapter *adapter, const gtally_plan *plan,
                       const gtally_stream_params *params, const gtally_pass_sampler *only,
                       uint64_t frame)
{
    const gtally_pass *pass = gtally_plan_pass(plan, params->pass);
    stream->feeds = calloc(pass->sampler_count + 1, sizeof *stream->feeds);
    if (!stream->feeds)
        return false;
    for (uint32_t i = 0; i < pass->sampler_count; i++) {
        if (!gives_series(&pass->samplers[i]) || (only && only != &pass->samplers[i]))
            continue;
        gtally_feed *feed = &stream->feeds[stream->feed_count++];
        if (!gtally_feed_open(feed, adapter, plan, &pass->samplers[i], params, frame))
            return false;
        for (const char *const *entry = gtally_feed_environment(feed); entry && *entry; entry++)
            if (!GTALLY_APPEND(&stream->environment, *entry))
                return false;
    }
    return GTALLY_APPEND(&stream->environment, NULL);
}

gtally_status gtally_stream_open(gtally_adapter *adapter, const gtally_plan *plan,
                                 const gtally_stream_params *params, gtally_stream **stream,
                                 gtally_error *error)
{
    if (!adapter || !plan || !stream)
        return GTALLY_FAIL_NULL(error);
    return gtally_stream_open_for_frame(adapter, plan, params, NULL, 0, stream, error);
}

gtally_status gtally_stream_open_for_frame(gtally_adapter *adapter, const gtally_plan *plan,
                                           const gtally_stream_params *params,
                                           const gtally_pass_sampler *only, uint64_t frame,
                                           gtally_stream **stream, gtally_error *error)
{
    *stream = NULL;
    gtally_stream_params settings;
    gtally_status status = GTALLY_READ_PARAMS(&settings, params, error);
    if (status != GTALLY_OK)
        return status;
    if (!gtally_plan_pass(plan, settings.pass))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the plan has no pass %u; it has %u",
                           settings.pass, gtally_plan_pass_count(plan));

    gtally_stream *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->row.struct_size = sizeof made->row;
    status = gtally_series_evaluator_init(&made->evaluator, plan, error);
    if (status == GTALLY_OK && !open_feeds(made, adapter, plan, &settings, only, frame))
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        *stream = made;
    else
        gtally_stream_close(made);
    return status;
}

void gtally_stream_close(gtally_stream *stream)
{
    if (!stream)
        return;
    for (uint32_t i = 0; i < stream->feed_count; i++)
        gtally_feed_close(&stream->feeds[i]);
    gtally_series_evaluator_release(&stream->evaluator);
    free(stream->environment.items);
    free(stream->feeds);
    free(stream);
}

const gtally_series *gtally_stream_series(const gtally_stream *stream, uint32_t index)
{
    return stream && index < stream->feed_count ? &stream->feeds[index].series : NULL;
}

const char *const *gtally_stream_environment(const gtally_stream *stream)
{
    return stream ? stream->environment.items : NULL;
}

gtally_status gtally_stream_start(gtally_stream *stream, gtally_error *error)
{
    if (!stream)
        return GTALLY_FAIL_NULL(error);
    if (stream->state != OPENED)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "a stream starts only once; open another");
    stream->state = STARTED;
    for (uint32_t i = 0; i < stream->feed_count; i++)
        gtally_feed_start(&stream->feeds[i]);
    return GTALLY_OK;
}

gtally_status gtally_stream_stop(gtally_stream *stream, gtally_error *error)
{
    if (!stream)
        return GTALLY_FAIL_NULL(error);
    if (stream->state != STARTED)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the stream is not running");
    stream->state = STOPPED;
    for (uint32_t i = 0; i < stream->feed_count; i++)
        gtally_feed_stop(&stream->feeds[i]);
    return GTALLY_OK;
}

const gtally_stream_row *gtally_stream_next(gtally_stream *stream)
{
    if (!stream || stream->state == OPENED)
        return NULL;
    if (!stream->asked_ns)
        stream->asked_ns = gtally_monotonic_ns();
    /* The series take turns, so that a fast one cannot starve the others. */
    for (uint32_t i = 0; i < stream->feed_count; i++) {
        stream->row.series = (stream->row.series + 1) % stream->feed_count;
        if (gtally_feed_next(&stream->feeds[stream->row.series], stream->asked_ns, &stream->row))
            return &stream->row;
    }
    stream->asked_ns = 0;
    return NULL;
}

void gtally_stream_evaluate(gtally_stream *stream, const gtally_stream_row *row,
                            gtally_value *values)
{
    const gtally_pass_sampler *sampler = stream->feeds[row->series].series.sampler;
    gtally_series_evaluate(&stream->evaluator, sampler->first_column, sampler->column_count,
                           row->raw, row->interval.quality, values);
}
