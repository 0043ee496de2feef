#include "launch/streams/device_streams.h"

#include "core/context/binding.h"
#include "launch/streams/api_switch.h"
#include "records/environment.h"
#include "records/settings.h"
#include "util/error.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum { DRAIN_PERIOD_US = 20000, USUAL_INTERVAL_NS = 100000 };

static void *keep_draining(void *user_data)
{
    gtally_device_streams *streams = user_data;
    while (!streams->should_stop) {
        usleep(DRAIN_PERIOD_US);
        gtally_api_switch_serve(streams);
        for (size_t i = 0; i < streams->samplers.count; i++)
            gtally_sampler_stream_drain(&streams->samplers.items[i]);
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

static gtally_status list_samplers(gtally_device_streams *streams,
                                   const gtally_adapter_plan *planned, gtally_error *error)
{
    const gtally_pass *pass = gtally_plan_pass(planned->plan, streams->request.pass);
    for (uint32_t i = 0; pass && i < pass->sampler_count; i++) {
        const gtally_sampler_stream each = {planned, streams->request.pass,
                                            .sampler = &pass->samplers[i]};
        const gtally_delivery delivery = each.sampler->delivery;
        if (delivery != GTALLY_DELIVERY_STREAM && delivery != GTALLY_DELIVERY_FILE)
            continue;
        gtally_kept_log_begin(&streams->log, gtally_adapter_context(planned->adapter));
        if (!GTALLY_APPEND(&streams->samplers, each) ||
            !GTALLY_RESERVE(&streams->spools, streams->samplers.count))
            return GTALLY_FAIL_MEMORY(error);
    }
    return GTALLY_OK;
}

gtally_status gtally_device_streams_open(gtally_device_streams *streams,
                                         gtally_sampler_stream *sampler, gtally_error *error)
{
    const gtally_stream_request *request = &streams->request;
    const gtally_stream_params params = {
        .struct_size = sizeof params,
        .flags = GTALLY_STREAM_WATCH_OTHERS | (request->sets_pause ? GTALLY_STREAM_THROUGHOUT : 0),
        .pass = request->pass,
        .interval_ns = request->interval_ns};
    sampler->first_message = gtally_kept_log_count(&streams->log);
    const gtally_status status = gtally_sampler_stream_open(
        sampler, &params, sampler->planned->api ? 0 : streams->only_frame, request->scratch_folder,
        error);
    sampler->end_message = gtally_kept_log_count(&streams->log);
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
    for (size_t i = 0; i < streams->samplers.count && streams->samplers.items[i].stream; i++) {
        const char *const *entries = gtally_stream_environment(streams->samplers.items[i].stream);
        for (const char *const *entry = entries; *entry; entry++)
            for (size_t j = 0; j < i; j++) {
                const char *theirs = conflict_with(*entry, streams->samplers.items[j].stream);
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
    for (size_t i = 0; i < streams->samplers.count; i++) {
        const uint64_t taken_ns = streams->samplers.items[i].spool.interval_ns;
        if (taken_ns && taken_ns <= GTALLY_LONGEST_ISOLATED_INTERVAL_NS)
            pause_ns = MAX(pause_ns, gtally_pause_for(taken_ns));
    }
    gtally_environment_set(environment, GTALLY_ENV_ISOLATE, "%" PRIu64 "ns", pause_ns);
}

/* What the samples alone will not show. */
static void describe_layer(gtally_device_streams *streams, const gtally_environment *environment)
{
    const char *pause = gtally_environment_get(environment, GTALLY_ENV_ISOLATE);
    const char *records = gtally_environment_get(environment, GTALLY_ENV_OUTPUT);
    if (pause)
        gtally_parse_pause(pause, &streams->pause_ns, NULL);
    streams->has_unlisted_work = gtally_environment_get(environment, GTALLY_ENV_PIPELINE);
    snprintf(streams->records_folder, sizeof streams->records_folder, "%s", records ? records : "");
}

/* Those that open now come first in `samplers`, as their plans do. */
static gtally_status open_first(gtally_device_streams *streams, gtally_error *error)
{
    const gtally_adapter_plans *plans = streams->request.plans;
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < plans->list.count; i++)
        status = list_samplers(streams, &plans->list.items[i], error);
    for (size_t i = 0; status == GTALLY_OK && i < streams->samplers.count; i++) {
        if (!streams->samplers.items[i].planned->api)
            status = gtally_device_streams_open(streams, &streams->samplers.items[i], error);
    }
    return status;
}

gtally_status gtally_device_streams_start(gtally_device_streams *streams,
                                          const gtally_stream_request *request,
                                          gtally_environment *environment, gtally_error *error)
{
    streams->request = *request;
    streams->only_frame = only_frame(environment);
    gtally_status status = open_first(streams, error);
    if (status == GTALLY_OK && request->sets_pause)
        lengthen_pause(streams, request->interval_ns, environment);
    describe_layer(streams, environment);
    if (status == GTALLY_OK)
        status = set_environment(streams, environment, error);
    if (status == GTALLY_OK)
        status = gtally_api_switch_invite(streams, error);
    for (size_t i = 0; status == GTALLY_OK && i < streams->samplers.count; i++) {
        if (streams->samplers.items[i].stream)
            status = gtally_stream_start(streams->samplers.items[i].stream, error);
    }
    return status == GTALLY_OK && streams->samplers.count ? start_drainer(streams, error) : status;
}

static void keep_spool(gtally_device_streams *streams, const gtally_sampler_stream *each)
{
    gtally_spool *spool = &streams->spools.items[streams->spools.count++];
    *spool = each->spool;
    spool->has_unlisted_work = streams->has_unlisted_work;
    spool->pause_ns = each->planned->api ? 0 : streams->pause_ns;
    spool->yields_to_isolation = each->planned->can_isolate;
}

void gtally_device_streams_stop(gtally_device_streams *streams)
{
    streams->should_stop = true;
    if (streams->is_draining)
        pthread_join(streams->drainer, NULL);
    streams->is_draining = false;
    for (size_t i = 0; i < streams->samplers.count; i++) {
        if (streams->samplers.items[i].stream)
            gtally_stream_stop(streams->samplers.items[i].stream, NULL);
    }
    for (size_t i = 0; i < streams->samplers.count; i++)
        gtally_sampler_stream_end(&streams->samplers.items[i]);
    gtally_api_switch_finish(streams);
    for (size_t i = 0; i < streams->samplers.count; i++) {
        if (streams->samplers.items[i].spool.plan)
            keep_spool(streams, &streams->samplers.items[i]);
    }
    streams->samplers.count = 0;
    gtally_kept_log_end(&streams->log);
}

void gtally_device_streams_release(gtally_device_streams *streams)
{
    gtally_device_streams_stop(streams);
    for (size_t i = 0; i < streams->spools.count; i++)
        gtally_spool_close(&streams->spools.items[i]);
    gtally_kept_log_release(&streams->log);
    free(streams->spools.items);
    free(streams->samplers.items);
    free(streams->invited.items);
}
