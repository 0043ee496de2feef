#include "launch/streams/device_streams.h"

#include "core/context/binding.h"
#include "core/stream/one_frame.h"
#include "records/environment.h"
#include "records/settings.h"
#include "util/error.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum { DRAIN_PERIOD_US = 20000, USUAL_INTERVAL_NS = 100000 };

static void drain(gtally_device_streams *streams)
{
    for (size_t i = 0; i < streams->open.count; i++) {
        const gtally_open_stream *open = &streams->open.items[i];
        for (const gtally_stream_row *row; (row = gtally_stream_next(open->stream));)
            gtally_spool_add(&streams->spools.items[open->first_spool + row->series], row);
    }
}

static void *keep_draining(void *user_data)
{
    gtally_device_streams *streams = user_data;
    while (!streams->should_stop) {
        usleep(DRAIN_PERIOD_US);
        drain(streams);
    }
    return NULL;
}

static gtally_status start_drainer(gtally_device_streams *streams, gtally_error *error)
{
    /* The launcher waits for signals on its own thread. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int result = pthread_create(&streams->drainer, NULL, keep_draining, streams);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    streams->is_draining = result == 0;
    return result ? GTALLY_FAIL(error, GTALLY_ERROR_MEMORY, "cannot start a thread: %s",
                                strerror(result))
                  : GTALLY_OK;
}

/* 0 unless the window is one frame, and presents are what ends frames. */
static uint64_t only_frame(const gtally_environment *environment)
{
    const char *frames = gtally_environment_get(environment, GTALLY_ENV_FRAMES);
    uint64_t first = 0, last = 0;
    if (!frames || gtally_environment_get(environment, GTALLY_ENV_FRAME_EVERY) ||
        gtally_environment_get(environment, GTALLY_ENV_FRAME_LABEL) ||
        gtally_parse_frames(frames, &first, &last, NULL) != GTALLY_OK)
        return 0;
    return first == last ? first : 0;
}

static gtally_status open_stream(gtally_device_streams *streams, const gtally_adapter_plan *planned,
                                 const gtally_stream_request *request,
                                 const gtally_environment *environment, gtally_error *error)
{
    const uint32_t series_count = gtally_plan_series_count(planned->plan, request->pass);
    if (series_count == 0)
        return GTALLY_OK;
    if (!GTALLY_RESERVE(&streams->open, 1) || !GTALLY_RESERVE(&streams->spools, series_count))
        return GTALLY_FAIL_MEMORY(error);
    gtally_kept_log_begin(&streams->log, gtally_adapter_context(planned->adapter));
    const gtally_stream_params params = {
        .struct_size = sizeof params,
        .flags = GTALLY_STREAM_WATCH_OTHERS | (request->sets_pause ? GTALLY_STREAM_THROUGHOUT : 0),
        .pass = request->pass,
        .interval_ns = request->interval_ns};
    gtally_stream *stream;
    gtally_status status = gtally_stream_open_for_frame(planned->adapter, planned->plan, &params,
                                                        only_frame(environment), &stream, error);
    if (status != GTALLY_OK)
        return status;
    streams->open.items[streams->open.count++] =
        (gtally_open_stream){stream, streams->spools.count};
    for (uint32_t i = 0; status == GTALLY_OK && i < series_count; i++)
        status = gtally_spool_open(&streams->spools.items[streams->spools.count++],
                                   request->scratch_folder, planned->plan, request->pass,
                                   gtally_stream_series(stream, i), error);
    return status;
}

static const char *conflict_with(const char *entry, const gtally_stream *other)
{
    const size_t name_length = strcspn(entry, "=") + 1;
    for (const char *const *theirs = gtally_stream_environment(other); *theirs; theirs++)
        if (strncmp(entry, *theirs, name_length) == 0 && strcmp(entry, *theirs) != 0)
            return *theirs;
    return NULL;
}

static gtally_status set_environment(const gtally_device_streams *streams,
                                     gtally_environment *environment, gtally_error *error)
{
    for (size_t i = 0; i < streams->open.count; i++) {
        const char *const *entries = gtally_stream_environment(streams->open.items[i].stream);
        for (const char *const *entry = entries; *entry; entry++)
            for (size_t j = 0; j < i; j++) {
                const char *theirs = conflict_with(*entry, streams->open.items[j].stream);
                if (theirs)
                    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                                       "two adapters' samplers need %s and %s; choose one with "
                                       "--adapter",
                                       theirs, *entry);
            }
        gtally_environment_put(environment, entries);
    }
    return environment->out_of_memory ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

uint64_t gtally_pause_for(uint64_t interval_ns)
{
    const uint64_t pause_ns =
        (interval_ns ? interval_ns : USUAL_INTERVAL_NS) + 3 * GTALLY_CLOCK_TOLERANCE_NS;
    return MIN(pause_ns, GTALLY_LONGEST_PAUSE_NS);
}

static void lengthen_pause(const gtally_device_streams *streams, uint64_t interval_ns,
                           gtally_environment *environment)
{
    uint64_t pause_ns = gtally_pause_for(interval_ns);
    for (size_t i = 0; i < streams->spools.count; i++) {
        const uint64_t taken_ns = streams->spools.items[i].interval_ns;
        if (taken_ns && taken_ns <= GTALLY_LONGEST_ISOLATED_INTERVAL_NS)
            pause_ns = MAX(pause_ns, gtally_pause_for(taken_ns));
    }
    gtally_environment_set(environment, GTALLY_ENV_ISOLATE, "%" PRIu64 "ns", pause_ns);
}

/* What the samples alone will not show. */
static void describe_layer(gtally_device_streams *streams, const gtally_environment *environment)
{
    const char *pause = gtally_environment_get(environment, GTALLY_ENV_ISOLATE);
    for (size_t i = 0; i < streams->spools.count; i++) {
        gtally_spool *spool = &streams->spools.items[i];
        spool->has_unlisted_work = gtally_environment_get(environment, GTALLY_ENV_PIPELINE);
        if (pause)
            gtally_parse_pause(pause, &spool->pause_ns, NULL);
    }
}

gtally_status gtally_device_streams_start(gtally_device_streams *streams,
                                          const gtally_stream_request *request,
                                          gtally_environment *environment, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < request->plans->list.count; i++)
        status = open_stream(streams, &request->plans->list.items[i], request, environment, error);
    if (status == GTALLY_OK && request->sets_pause)
        lengthen_pause(streams, request->interval_ns, environment);
    describe_layer(streams, environment);
    if (status == GTALLY_OK)
        status = set_environment(streams, environment, error);
    for (size_t i = 0; status == GTALLY_OK && i < streams->open.count; i++)
        status = gtally_stream_start(streams->open.items[i].stream, error);
    return status == GTALLY_OK && streams->open.count ? start_drainer(streams, error) : status;
}

static void finish_spools(gtally_device_streams *streams, const gtally_open_stream *open)
{
    const gtally_series *series;
    for (uint32_t i = 0; (series = gtally_stream_series(open->stream, i)); i++) {
        gtally_spool *spool = &streams->spools.items[open->first_spool + i];
        gtally_spool_map(spool);
        if (series->unavailable)
            spool->absence = series->unavailable;
    }
}

static void close_streams(gtally_device_streams *streams)
{
    for (; streams->open.count; streams->open.count--)
        gtally_stream_close(streams->open.items[streams->open.count - 1].stream);
    gtally_kept_log_end(&streams->log);
}

void gtally_device_streams_stop(gtally_device_streams *streams)
{
    if (!streams->is_draining)
        return;
    streams->should_stop = true;
    pthread_join(streams->drainer, NULL);
    streams->is_draining = false;
    for (size_t i = 0; i < streams->open.count; i++)
        gtally_stream_stop(streams->open.items[i].stream, NULL);
    drain(streams);
    for (size_t i = 0; i < streams->open.count; i++)
        finish_spools(streams, &streams->open.items[i]);
    close_streams(streams);
}

void gtally_device_streams_release(gtally_device_streams *streams)
{
    gtally_device_streams_stop(streams);
    close_streams(streams);
    for (size_t i = 0; i < streams->spools.count; i++)
        gtally_spool_close(&streams->spools.items[i]);
    gtally_kept_log_release(&streams->log);
    free(streams->spools.items);
    free(streams->open.items);
}
